//! Waits for a file that another program has open.
//!
//! Windows refuses to replace such a file, and may refuse to read it. A virus scanner, a sync client or an editor that is
//! saving lets go within moments, so it is enough to try again.

use std::{io, thread, time::Duration};

/// The pauses between the tries, in milliseconds. They add up to two seconds, which outlasts a scanner.
const PAUSES: [u64; 10] = [2, 5, 10, 20, 50, 100, 200, 400, 600, 600];
/// Windows' error numbers for a file that is open elsewhere, and for one of which a part is locked.
const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;
/// Windows gives this error number for a rename over an open file, as it does for a true lack of permission.
#[cfg(not(target_arch = "wasm32"))]
const ACCESS_DENIED: i32 = 5;

pub fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Repeats a read while it fails because the file is in use.
pub fn read_when_free<T>(read: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(read, is_in_use, thread::sleep)
}

/// Repeats a rename while it fails because one of the files is in use. The caller must have been able to create a file
/// in the folder, so that a refusal most likely means that the old file is open.
#[cfg(not(target_arch = "wasm32"))]
pub fn replace_when_free(mut rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let denial_as_in_use = |error: io::Error| match error.raw_os_error() {
        Some(ACCESS_DENIED) if cfg!(windows) => io::Error::from_raw_os_error(SHARING_VIOLATION),
        _ => error,
    };
    retry(|| rename().map_err(denial_as_in_use), is_in_use, thread::sleep)
}

fn retry<T>(
    mut attempt: impl FnMut() -> io::Result<T>,
    may_pass: impl Fn(&io::Error) -> bool,
    mut sleep: impl FnMut(Duration),
) -> io::Result<T> {
    for milliseconds in PAUSES {
        match attempt() {
            Err(error) if may_pass(&error) => sleep(Duration::from_millis(milliseconds)),
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{NotFound, ResourceBusy};

    use super::*;

    #[test]
    fn only_an_error_that_may_pass_is_waited_for_and_not_for_ever() {
        let outcome_after = |failures: usize, kind: io::ErrorKind| {
            let mut errors = std::iter::repeat_n(kind, failures);
            let mut waited = 0;
            let attempt = || errors.next().map_or(Ok(()), |kind| Err(kind.into()));
            let outcome = retry(attempt, |error| error.kind() == ResourceBusy, |pause| waited += pause.as_millis());
            (outcome.is_ok(), waited)
        };
        assert_eq!(outcome_after(0, ResourceBusy), (true, 0));
        assert_eq!(outcome_after(3, ResourceBusy), (true, 17));
        assert_eq!(outcome_after(99, ResourceBusy), (false, 1987));
        assert_eq!(outcome_after(1, NotFound), (false, 0));
    }
}
