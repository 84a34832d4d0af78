//! [`Source`], the name of a file on the disk, in memory or built into the program.
//!
//! This file works with names. `files.rs` reads and writes what they name.

use std::path::{Component, Path, PathBuf};
use std::{env, fmt};

use path_clean::PathClean;
use serde::{Deserialize, Serialize};

use super::{CAPABILITIES, machine, network_shares};

/// A scene file puts this before the path of a built-in asset.
const BUILTIN_PREFIX: &str = "builtin:";
/// A scene file puts this before the path of a file in memory.
const MEMORY_PREFIX: &str = "memory:";

/// Where a file or a folder is. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    /// An absolute path on the disk. In a browser, it is a path on the page's own site.
    Disk(PathBuf),
    /// An asset that is built into the program. The path is relative to `assets/`.
    Builtin(PathBuf),
    /// Bytes that are kept in memory under a path, such as a file that was dropped on the web page.
    Memory(PathBuf),
}

impl Source {
    /// A file on the disk that the user has named, and that is therefore [trusted](Self::trusted). A relative path
    /// starts at the current directory.
    ///
    /// The folder's links are resolved, so that `..` means what it does to the system. The file's own link is kept,
    /// so that pointing it elsewhere is seen as a change.
    pub fn disk(path: &Path) -> Self {
        Self::absolute(path).trusted().with_folder_links_resolved()
    }

    /// Like [`Self::disk`], for a path that may come from a file's text. It gives no trust to a network share.
    pub fn untrusted_disk(path: &Path) -> Self {
        let absolute = Self::absolute(path);
        if absolute.is_on_forbidden_share() { absolute } else { absolute.with_folder_links_resolved() }
    }

    fn absolute(path: &Path) -> Self {
        Self::Disk(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    }

    /// A drive's letter or a link may stand for a network share. The user has set those up, so that share is trusted.
    fn with_folder_links_resolved(&self) -> Self {
        Self::Disk(resolve_folder_links(self.path()).unwrap_or_else(|| self.path().clean())).trusted()
    }

    /// Notes that the user or the system has chosen this file. If it is on a network share, every file on that share may
    /// be opened from now on.
    pub fn trusted(self) -> Self {
        network_shares::trust(self.path());
        self
    }

    /// Whether it is on a network share that only some file's text has named. Such a file is never touched.
    pub fn is_on_forbidden_share(&self) -> bool {
        network_shares::is_forbidden(self.path())
    }

    pub fn builtin(path: &str) -> Self {
        Self::Builtin(path.into())
    }

    /// Stands in for a scene's file where no relative path needs to be resolved against it.
    pub fn nowhere() -> Self {
        Self::builtin("")
    }

    /// Reads a path that the user has typed or pasted. It may be in quotes, or start with `~` for the home folder.
    pub fn typed(text: &str) -> Self {
        let path = Path::new(text.trim().trim_matches('"'));
        if let Ok(path_in_home) = path.strip_prefix("~")
            && let Some(home) = machine::home_dir()
        {
            return Self::disk(&home.join(path_in_home));
        }
        Self::disk(path)
    }

    /// A source of the same kind, with another path.
    pub fn with_path(&self, path: PathBuf) -> Self {
        match self {
            Self::Disk(_) => Self::Disk(path),
            Self::Builtin(_) => Self::Builtin(path),
            Self::Memory(_) => Self::Memory(path),
        }
    }

    /// The file or folder of that name inside this folder.
    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        self.with_path(self.path().join(name))
    }

    /// The folder that this lies in.
    pub fn folder(&self) -> Self {
        self.with_path(self.path().parent().unwrap_or(Path::new("")).into())
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) | Self::Builtin(path) | Self::Memory(path) => path,
        }
    }

    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether two files have the same name, ignoring their folders and letter case.
    pub fn is_namesake_of(&self, other: &Self) -> bool {
        self.file_name().to_lowercase() == other.file_name().to_lowercase()
    }

    /// The file's extension in lower case, without the dot. It is empty if there is none.
    pub fn extension(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Returns the file that a path written inside this file refers to, such as a scene's texture.
    ///
    /// A path that would lead out of a hand-out is looked for inside the hand-out.
    pub fn resolve(&self, written_path: &str) -> Self {
        let written_path = written_path.replace('\\', "/");
        let target = self.resolve_anywhere(&written_path);
        match self.packed() {
            Some((archive, _)) if !self.may_name(&target) => archive.join(plain_parts(Path::new(&written_path))),
            _ => target,
        }
    }

    /// Like [`Self::resolve`], but without the rule for hand-outs.
    fn resolve_anywhere(&self, written_path: &str) -> Self {
        let path = Path::new(written_path);
        // In a browser, Rust does not count a path that starts with a slash as absolute.
        let is_absolute = path.is_absolute() || (!CAPABILITIES.has_disk && written_path.starts_with('/'));
        if let Some(name) = written_path.strip_prefix(BUILTIN_PREFIX) {
            Self::Builtin(Path::new(name).clean())
        } else if let Some(name) = written_path.strip_prefix(MEMORY_PREFIX) {
            Self::Memory(Path::new(name).clean())
        } else if is_absolute {
            Self::Disk(path.clean())
        } else {
            self.with_path(self.folder().path().join(path).clean())
        }
    }

    /// Returns the path to write inside the file `referrer`, to refer to this file. It is relative where that is
    /// possible. This is the inverse of [`Self::resolve`].
    pub fn spelt_from(&self, referrer: &Self) -> String {
        match (self, referrer) {
            (Self::Disk(path), Self::Disk(_)) | (Self::Memory(path), Self::Memory(_)) => {
                let relative = pathdiff::diff_paths(path, referrer.folder().path());
                with_forward_slashes(relative.as_ref().unwrap_or(path))
            }
            (Self::Disk(path), _) => with_forward_slashes(path),
            (Self::Memory(path), _) => format!("{MEMORY_PREFIX}{}", with_forward_slashes(path)),
            (Self::Builtin(_), _) => self.to_string(),
        }
    }
}

/// Writes the name for a message. A file under the current directory is shown by its relative path.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(path) => write!(f, "{BUILTIN_PREFIX}{}", with_forward_slashes(path)),
            Self::Memory(path) => path.display().fmt(f),
            Self::Disk(path) => relative_to_current_directory(path).unwrap_or(path).display().fmt(f),
        }
    }
}

/// Returns a path without its root and without any `..`, so that it cannot lead out of a folder that it is joined to.
pub fn plain_parts(path: &Path) -> PathBuf {
    path.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

/// The last name in a path that may have been written on any system.
pub fn last_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// Resolves the links in all of a path but its last part. Returns `None` if the folder does not exist.
fn resolve_folder_links(path: &Path) -> Option<PathBuf> {
    let folder = network_shares::canonicalize(path.parent()?)?;
    Some(folder.join(path.file_name()?))
}

/// Returns `None` unless the path lies below the current directory.
fn relative_to_current_directory(path: &Path) -> Option<&Path> {
    let relative = path.strip_prefix(env::current_dir().ok()?).ok()?;
    if relative.as_os_str().is_empty() { None } else { Some(relative) }
}

fn with_forward_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}
