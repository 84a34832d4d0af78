//! Notices when files change, by polling their stamps.
//!
//! The system's own notifications miss saves by slow rename, files behind links and network folders. Polling misses
//! nothing, and for a scene's few files it costs almost nothing. It never ends, so it has a thread and not a task.

use std::sync::{Arc, Mutex};
use std::{thread, time::Duration};

use crate::base::{FileStamp, Source, locked, wake};

/// The pause between two polls.
const POLL_INTERVAL: Duration = Duration::from_millis(30);
/// This is added to the pause for each file, which bounds the cost of watching thousands.
const POLL_INTERVAL_PER_FILE: Duration = Duration::from_micros(200);
/// A file counts as saved once it has stayed the same for this long.
const SETTLING_TIME: Duration = Duration::from_millis(15);

/// The state that a watcher shares with its thread.
#[derive(Default)]
struct WatchState {
    files: Arc<[(Source, FileStamp)]>,
    has_changed: bool,
}

/// Watches a list of files, and wakes the window when one of them changes.
pub struct Watcher(Arc<Mutex<WatchState>>);

impl Default for Watcher {
    fn default() -> Self {
        let state = Arc::<Mutex<WatchState>>::default();
        // The thread has only a weak reference, so it ends when the watcher is dropped.
        let weak_state = Arc::downgrade(&state);
        thread::spawn(move || {
            while let Some(state) = weak_state.upgrade() {
                poll(&state);
            }
        });
        Self(state)
    }
}

impl Watcher {
    /// Replaces the list of files. Each file comes with its stamp from just before it was read.
    pub fn watch(&self, files: Vec<(Source, FileStamp)>) {
        *locked(&self.0) = WatchState { files: files.into(), has_changed: false };
    }

    /// Whether one of the files has changed. It stays true until [`Self::watch`] is called again.
    pub fn has_changed(&self) -> bool {
        locked(&self.0).has_changed
    }
}

/// Checks the files once. It always sleeps for a while before it returns.
fn poll(state: &Mutex<WatchState>) {
    let files = locked(state).files.clone();
    let stamps = current_stamps(&files);
    let is_reported = locked(state).has_changed;
    let known_stamps = files.iter().map(|(_, stamp)| stamp);
    if is_reported || known_stamps.eq(&stamps) {
        thread::sleep(POLL_INTERVAL + POLL_INTERVAL_PER_FILE * files.len() as u32);
        return;
    }

    thread::sleep(SETTLING_TIME);
    let has_settled = current_stamps(&files) == stamps;
    let mut state = locked(state);
    // The list may have been replaced while this thread slept.
    if has_settled && Arc::ptr_eq(&state.files, &files) {
        state.has_changed = true;
        wake();
    }
}

fn current_stamps(files: &[(Source, FileStamp)]) -> Vec<FileStamp> {
    files.iter().map(|(file, _)| file.stamp()).collect()
}
