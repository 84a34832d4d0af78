//! Where what is written goes: settings and recovery copies into the browser's storage, and all else into a download.

use std::io;
use std::path::{Path, PathBuf};

use super::page::{self, NamedFiles};
use crate::base::{Source, forget, hold};

/// No name that the user brings starts at the root.
const KEPT: &str = "/kept";

pub fn configuration_folder() -> Option<Source> {
    Some(Source::Memory(KEPT.into()))
}

/// Takes in what earlier visits have stored.
pub fn restore(stored: NamedFiles) {
    stored.0.into_iter().for_each(|(name, bytes)| hold(PathBuf::from(name), bytes));
}

pub fn put(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.starts_with(KEPT) {
        let stored = page::store(&path.to_string_lossy(), Some(&String::from_utf8_lossy(bytes)));
        stored.map_err(|error| io::Error::other(page::describe(&error)))?;
    } else {
        page::download(&path.to_string_lossy(), bytes);
    }
    // A picture is not kept, or an export would replace a texture of the same name.
    if path.starts_with(KEPT) || path.extension().is_some_and(|it| it == "toml") {
        hold(path.into(), bytes.into());
    }
    Ok(())
}

/// A folder that no other tab will touch.
pub struct FolderLock {
    pub folder: Source,
}

impl FolderLock {
    pub fn acquire(folder: Source) -> io::Result<Self> {
        if page::claim(&folder.file_name()) { Ok(Self { folder }) } else { Err(io::ErrorKind::WouldBlock.into()) }
    }

    pub fn new_in(root: &Source) -> io::Result<Self> {
        Self::acquire(root.join(format!("{}-{}", js_sys::Date::now(), js_sys::Math::random())))
    }

    pub fn remove(self) {
        for file in self.folder.children() {
            _ = page::store(&file.path().to_string_lossy(), None);
            forget(file.path());
        }
    }
}
