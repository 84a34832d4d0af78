//! Wakes the window from the background. While nothing changes, the window sleeps and draws no frames.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// The function that makes the window run a frame. The window sets it when it opens.
pub static WAKE_WINDOW: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

static WAS_WOKEN: AtomicBool = AtomicBool::new(false);

/// Makes the window run a frame, if there is a window. Any thread may call this.
pub fn wake() {
    WAS_WOKEN.store(true, Ordering::Relaxed);
    if let Some(wake_window) = WAKE_WINDOW.get() {
        wake_window();
    }
}

/// Whether [`wake`] has been called since this function was last called.
pub fn was_woken() -> bool {
    WAS_WOKEN.swap(false, Ordering::Relaxed)
}
