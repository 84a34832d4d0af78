//! Notices when files change, by asking for their stamps.
//!
//! The system's own notifications miss saves by slow rename, files behind links and network folders. Asking misses
//! nothing, and for a scene's few files it costs next to nothing. It never ends, so it has a thread and not a task.

use std::sync::{Arc, Mutex, Weak};
use std::{thread, time::Duration};

use crate::base::{FileStamp, Source, locked, wake};

const INTERVAL: Duration = Duration::from_millis(30);
/// Added to the interval for each file, which bounds the cost of watching thousands.
const INTERVAL_PER_FILE: Duration = Duration::from_micros(200);
/// A file counts as saved once it has stayed the same for this long.
const SETTLING: Duration = Duration::from_millis(15);

#[derive(Default)]
struct Shared {
    files: Arc<[(Source, FileStamp)]>,
    changed: bool,
}

pub struct Watcher(Arc<Mutex<Shared>>);

impl Default for Watcher {
    fn default() -> Self {
        let shared = Arc::default();
        let weak = Arc::downgrade(&shared);
        thread::spawn(move || while look(&weak).is_some() {});
        Self(shared)
    }
}

impl Watcher {
    /// Each file comes with its stamp from just before it was read.
    pub fn watch(&self, files: Vec<(Source, FileStamp)>) {
        *locked(&self.0) = Shared { files: files.into(), changed: false };
    }

    /// Stays true until [`Self::watch`] is called again.
    pub fn has_changed(&self) -> bool {
        locked(&self.0).changed
    }
}

/// None once the watcher is gone.
fn look(shared: &Weak<Mutex<Shared>>) -> Option<()> {
    let shared = shared.upgrade()?;
    let files = locked(&shared).files.clone();
    let stamps = || files.iter().map(|(file, _)| file.stamp()).collect::<Vec<_>>();
    let found = stamps();
    if !locked(&shared).changed && files.iter().map(|(_, stamp)| stamp).ne(&found) {
        thread::sleep(SETTLING);
        let settled = stamps() == found;
        let mut shared = locked(&shared);
        if settled && Arc::ptr_eq(&shared.files, &files) {
            shared.changed = true;
            wake();
        }
    } else {
        thread::sleep(INTERVAL + INTERVAL_PER_FILE * files.len() as u32);
    }
    Some(())
}
