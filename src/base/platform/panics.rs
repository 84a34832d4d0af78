//! Turns panics into errors, so that a bad file or a bug does not end the program.

use std::panic::{self, AssertUnwindSafe};
use std::{any::Any, cell::Cell, sync::Once};

use crate::base::{Result, msg};

thread_local! {
    /// Whether this thread is inside [`catch_panic`].
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs our own code. If that panics, it returns an error which says that the fault is the program's.
pub fn catch_own_fault<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    match catch_panic(work) {
        Ok(outcome) => outcome,
        Err(detail) => Err(msg!("own-fault", detail = detail).into()),
    }
}

/// Runs code that may panic, as other crates do on bad input or a missing display. It returns the panic's text, and
/// prints nothing.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(install_quiet_hook);

    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.map_err(panic_text)
}

/// Wraps the panic hook, so that it prints only the panics that [`catch_panic`] will not catch.
fn install_quiet_hook() {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_CATCHING.get() {
            previous_hook(info);
        }
    }));
}

/// The message of a caught panic. It is empty if the panic carried something other than text.
pub fn panic_text(payload: Box<dyn Any + Send>) -> String {
    match payload.downcast::<String>() {
        Ok(text) => *text,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or_default().to_owned(),
    }
}
