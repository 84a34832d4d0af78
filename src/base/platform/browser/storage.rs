//! Writes files in a browser. Settings and recovery copies go into its local storage, and all else becomes a download.

use std::io;
use std::path::{Path, PathBuf};

use super::page::{self, NamedFiles};
use crate::base::Source;
use crate::base::platform::memory;

/// Files in this folder are kept in local storage between visits. None of the user's own files can be in it, because
/// their paths never start at the root.
const STORED_FOLDER: &str = "/kept";

/// The folder for what the window keeps between visits.
pub fn configuration_folder() -> Option<Source> {
    Some(Source::Memory(STORED_FOLDER.into()))
}

/// Puts the files that earlier visits have stored back into memory.
pub fn restore(stored: NamedFiles) {
    for (name, bytes) in stored.0 {
        memory::hold(PathBuf::from(name), bytes);
    }
}

/// Writes a [`Source::Memory`], to local storage or as a download.
pub fn write_memory_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let is_stored = path.starts_with(STORED_FOLDER);
    if is_stored {
        let outcome = page::store(&path.to_string_lossy(), Some(&String::from_utf8_lossy(bytes)));
        outcome.map_err(|error| io::Error::other(page::describe(&error)))?;
    } else {
        page::download(&path.to_string_lossy(), bytes);
    }

    // A picture is not kept in memory, because an export would then replace a texture of the same name.
    let is_scene = path.extension().is_some_and(|extension| extension == "toml");
    if is_stored || is_scene {
        memory::hold(path.into(), bytes.into());
    }
    Ok(())
}

/// A page cannot write to its site, so this always fails.
pub fn write_disk_file(_path: &Path, _bytes: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::ReadOnlyFilesystem.into())
}

/// A folder that no other tab will touch. The browser releases the lock when the tab closes.
pub struct FolderLock {
    pub folder: Source,
}

impl FolderLock {
    /// Locks an existing folder. It fails if a tab has the lock already.
    pub fn acquire(folder: Source) -> io::Result<Self> {
        if page::claim(&folder.file_name()) { Ok(Self { folder }) } else { Err(io::ErrorKind::WouldBlock.into()) }
    }

    /// Locks a new folder in `root`. Its name starts with the time, so sorting the folders by name sorts them by age.
    pub fn new_in(root: &Source) -> io::Result<Self> {
        let name = format!("{}-{}", js_sys::Date::now(), js_sys::Math::random());
        Self::acquire(root.join(name))
    }

    /// Deletes the folder's files from local storage and from memory.
    pub fn remove(self) {
        for file in self.folder.children() {
            let _ = page::store(&file.path().to_string_lossy(), None);
            memory::remove(file.path());
        }
    }
}
