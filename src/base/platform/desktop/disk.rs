//! Writing to the disk without ever losing a file, and folders that belong to one window.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::Source;

/// Replaces a file whole or not at all, through links and keeping its permissions.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = follow_links(path)?;
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Such as /dev/null, which a rename would destroy.
        return fs::write(path, bytes);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let folder = target.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    if let Some(old) = old {
        fail_only_on_data_loss(file.as_file().set_permissions(old.permissions()))?;
    }
    fail_only_on_data_loss(file.as_file().sync_all())?;
    file.persist(target)?;
    Ok(())
}

/// Unlike `canonicalize`, it also follows a link to a file that is not there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    fs::canonicalize(path)
}

/// Network shares refuse `fsync` and `chmod`, each with an error of its own. Only lost data is a failure.
fn fail_only_on_data_loss(outcome: io::Result<()>) -> io::Result<()> {
    const EIO: i32 = 5;
    let loses_data = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
            || (cfg!(unix) && error.raw_os_error() == Some(EIO))
    };
    outcome.or_else(|error| if loses_data(&error) { Err(error) } else { Ok(()) })
}

/// A folder that no other window will touch. The system frees its lock however the window ends.
pub struct FolderLock {
    pub folder: Source,
    _lock: fs::File,
}

impl FolderLock {
    pub fn acquire(folder: Source) -> io::Result<Self> {
        let lock = fs::File::create(folder.path().join("lock"))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // Where the file system has no locks, a folder that is claimed twice is better than none.
            _ => Ok(Self { folder, _lock: lock }),
        }
    }

    pub fn new_in(root: &Source) -> io::Result<Self> {
        fs::create_dir_all(root.path())?;
        Self::acquire(Source::disk(&tempfile::Builder::new().prefix("").tempdir_in(root.path())?.keep()))
    }

    pub fn remove(self) {
        drop(self._lock);
        _ = fs::remove_dir_all(self.folder.path());
    }
}
