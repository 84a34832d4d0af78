//! The disk of a desktop: the stamps of files, writes that never lose a file, and folders that belong to one window.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::platform::{files_in_use, stamp::FileIdentity};
use crate::base::{FileStamp, Source};

/// The longest chain of links that is followed, since links may form a loop. Linux has the same limit.
const MAX_LINKS: usize = 40;
/// The Unix error number for a failure of the device. `io::ErrorKind` has no variant for it.
const EIO: i32 = 5;

/// Reads a file's stamp from its metadata on the disk.
pub fn file_stamp(file: &Source) -> FileStamp {
    let Some(Ok(metadata)) = file.disk_path().map(fs::metadata) else { return FileStamp::default() };
    FileStamp {
        modified: metadata.modified().ok(),
        length: metadata.len(),
        identity: file_identity(&metadata),
        is_folder: metadata.is_dir(),
    }
}

#[cfg(unix)]
fn file_identity(metadata: &fs::Metadata) -> FileIdentity {
    use std::os::unix::fs::MetadataExt;

    FileIdentity {
        inode: metadata.ino(),
        changed_seconds: metadata.ctime(),
        changed_nanoseconds: metadata.ctime_nsec(),
    }
}

#[cfg(not(unix))]
fn file_identity(_metadata: &fs::Metadata) -> FileIdentity {
    FileIdentity::default()
}

/// Replaces a file atomically: it writes a temporary file in the same folder, and renames that over the old one.
///
/// If the path is a link, the file behind the link is replaced. The file keeps its permissions.
pub fn write_disk_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = follow_links(path)?;
    let old_metadata = fs::metadata(&target).ok();
    if let Some(old_metadata) = &old_metadata {
        if !old_metadata.is_file() {
            // A rename would destroy a special file, such as /dev/null.
            return fs::write(path, bytes);
        }
        if old_metadata.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
    }

    let folder = target.parent().unwrap_or(Path::new("."));
    let mut temporary = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    temporary.write_all(bytes)?;
    if let Some(old_metadata) = old_metadata {
        fail_only_on_data_loss(temporary.as_file().set_permissions(old_metadata.permissions()))?;
    }
    fail_only_on_data_loss(temporary.as_file().sync_all())?;

    // Unlike tempfile's own `persist`, this can replace a file on Windows while our watcher is looking at it.
    let mut temporary = temporary.into_temp_path();
    files_in_use::replace_when_free(|| fs::rename(&temporary, &target))?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// Returns the path at the end of a chain of links. Unlike `canonicalize`, it also follows a link to a file that does
/// not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(link_target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(link_target);
    }
    fs::canonicalize(path)
}

/// Ignores any error that does not mean lost data. Network shares refuse `fsync` and `chmod`, each with an error of
/// its own.
fn fail_only_on_data_loss(outcome: io::Result<()>) -> io::Result<()> {
    let Err(error) = outcome else { return Ok(()) };
    let is_full = matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded);
    let is_device_failure = cfg!(unix) && error.raw_os_error() == Some(EIO);
    if is_full || is_device_failure { Err(error) } else { Ok(()) }
}

/// A folder that no other window will touch. The system releases the lock however the program ends.
pub struct FolderLock {
    pub folder: Source,
    /// The folder is locked for as long as this file is open.
    lock_file: fs::File,
}

impl FolderLock {
    /// Locks an existing folder. It fails if another window has the lock.
    pub fn acquire(folder: Source) -> io::Result<Self> {
        let lock_file = fs::File::create(folder.path().join("lock"))?;
        match lock_file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // Where the file system has no locks, a folder that is claimed twice is better than none.
            Ok(()) | Err(fs::TryLockError::Error(_)) => Ok(Self { folder, lock_file }),
        }
    }

    /// Creates a folder with a random name in `root`, and locks it.
    pub fn new_in(root: &Source) -> io::Result<Self> {
        fs::create_dir_all(root.path())?;
        let path = tempfile::Builder::new().prefix("").tempdir_in(root.path())?.keep();
        Self::acquire(Source::disk(&path))
    }

    /// Releases the lock, and deletes the folder with all that is in it, if it can.
    pub fn remove(self) {
        drop(self.lock_file);
        let _ = fs::remove_dir_all(self.folder.path());
    }
}
