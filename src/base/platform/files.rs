//! Where bytes come from and go to: the disk, memory, and the assets built into the program.

use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{borrow::Cow, collections::BTreeMap, env, fmt, fs, io, time::SystemTime};

use path_clean::PathClean;

use super::{CAPABILITIES, archive::Archive, locked, machine};
use crate::base::{Diagnostic, Message, Result, msg};

/// Each file's bytes, and how often it has been written.
static MEMORY: Mutex<BTreeMap<PathBuf, (Vec<u8>, u64)>> = Mutex::new(BTreeMap::new());

/// How a scene file names an embedded asset.
const BUILTIN_PREFIX: &str = "builtin:";
const MEMORY_PREFIX: &str = "memory:";

/// How the note starts that Git leaves in place of a large file when Git LFS is not installed.
const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// Under `cargo run` in a checkout, `assets/` stands in for the embedded copies, so that edits to it reload.
static CHECKOUT_ASSETS: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).join("assets");
    (env::var("CARGO_PKG_NAME").as_deref() == Ok(env!("CARGO_PKG_NAME")) && folder.is_dir()).then_some(folder)
});

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// Absolute. In a browser, on the page's own site.
    Disk(PathBuf),
    /// Relative to `assets/`.
    Builtin(PathBuf),
    /// For bytes that have no file, as in a browser.
    Memory(PathBuf),
}

/// Differs whenever a file has been written, replaced, deleted or created.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileStamp {
    modified: Option<SystemTime>,
    pub length: u64,
    /// Inode and time of change, which tell apart files that were copied with their times.
    identity: (u64, i64, i64),
    pub is_folder: bool,
}

impl Source {
    /// The folder's links are resolved, so that `..` means what it does to the system. The file's own link is kept,
    /// so that pointing it elsewhere is seen as a change.
    pub fn disk(path: &Path) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let resolved = || Some(dunce::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?));
        Self::Disk(resolved().unwrap_or_else(|| absolute.clean()))
    }

    pub fn builtin(path: &str) -> Self {
        Self::Builtin(path.into())
    }

    /// A path as someone has typed or pasted it.
    pub fn typed(text: &str) -> Self {
        let path = Path::new(text.trim().trim_matches('"'));
        Self::disk(
            &path
                .strip_prefix("~")
                .ok()
                .zip(machine::home_dir())
                .map_or(path.to_owned(), |(rest, home)| home.join(rest)),
        )
    }

    pub fn with_path(&self, path: PathBuf) -> Self {
        match self {
            Self::Disk(_) => Self::Disk(path),
            Self::Builtin(_) => Self::Builtin(path),
            Self::Memory(_) => Self::Memory(path),
        }
    }

    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        self.with_path(self.path().join(name))
    }

    pub fn folder(&self) -> Self {
        self.with_path(self.path().parent().unwrap_or(Path::new("")).into())
    }

    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::Builtin(path) | Self::Memory(path)) = self;
        path
    }

    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether two files have one name, in whatever folders and letter case.
    pub fn is_namesake_of(&self, other: &Self) -> bool {
        self.file_name().to_lowercase() == other.file_name().to_lowercase()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The file that this one means by `written`.
    pub fn resolve(&self, written: &str) -> Self {
        let written = written.replace('\\', "/");
        let named = match (written.strip_prefix(BUILTIN_PREFIX), written.strip_prefix(MEMORY_PREFIX)) {
            (Some(name), _) => Self::Builtin(Path::new(name).clean()),
            (_, Some(name)) => Self::Memory(Path::new(name).clean()),
            _ if Path::new(&written).is_absolute() || (!CAPABILITIES.has_disk && written.starts_with('/')) => {
                Self::Disk(Path::new(&written).clean())
            }
            _ => self.with_path(self.folder().path().join(&written).clean()),
        };
        match self.packed() {
            Some((archive, _)) if !self.may_name(&named) => archive.join(plain_parts(Path::new(&written))),
            _ => named,
        }
    }

    /// How the file `from` must spell this one: the inverse of [`Self::resolve`].
    pub fn spelt_from(&self, from: &Self) -> String {
        let path = match (self, from) {
            (Self::Disk(path), Self::Disk(_)) | (Self::Memory(path), Self::Memory(_)) => {
                pathdiff::diff_paths(path, from.folder().path())
            }
            (Self::Disk(_), _) => None,
            (Self::Memory(path), _) => return format!("{MEMORY_PREFIX}{}", path.to_string_lossy().replace('\\', "/")),
            (Self::Builtin(_), _) => return self.to_string(),
        };
        path.as_deref().unwrap_or(self.path()).to_string_lossy().replace('\\', "/")
    }

    fn on_disk(&self) -> Option<PathBuf> {
        match self {
            _ if !CAPABILITIES.has_disk => None,
            Self::Disk(path) => Some(path.clone()),
            Self::Builtin(path) => Some(CHECKOUT_ASSETS.as_ref()?.join(path)),
            Self::Memory(_) => None,
        }
    }

    pub fn exists(&self) -> bool {
        self.stamp() != FileStamp::default()
    }

    /// Where a file or folder on the disk really is, behind any links. None if it is not there.
    pub fn real_path(&self) -> Option<PathBuf> {
        dunce::canonicalize(self.on_disk()?).ok()
    }

    pub fn is_link(&self) -> bool {
        self.on_disk().is_some_and(|path| path.is_symlink())
    }

    /// Fails if writing this file would replace one of the files that it is made from, or the zip file of one.
    pub fn check_not_among<'a>(&self, inputs: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let Some(output) = self.real_path() else { return Ok(()) };
        for input in inputs {
            let file = input.packed().map_or(input.clone(), |(archive, _)| archive);
            if file.real_path().is_some_and(|path| path == output) {
                return Err(Diagnostic::new(self, msg!("output-is-input")));
            }
        }
        Ok(())
    }

    /// What a folder holds; nothing for any other file.
    pub fn children(&self) -> Vec<Self> {
        let name_in = |folder: &Path, path: &Path| Some(path.strip_prefix(folder).ok()?.iter().next()?.to_owned());
        let mut names: Vec<_> = match (self, self.packed()) {
            (_, Some((archive, folder))) => Archive::open(&archive)
                .iter()
                .flat_map(|it| it.paths())
                .filter_map(|path| name_in(folder, path))
                .collect(),
            (Self::Memory(folder), _) => locked(&MEMORY).keys().filter_map(|path| name_in(folder, path)).collect(),
            _ => {
                self.on_disk().into_iter().flat_map(fs::read_dir).flatten().flatten().map(|it| it.file_name()).collect()
            }
        };
        names.sort();
        names.dedup();
        names.into_iter().map(|name| self.join(name)).collect()
    }

    pub fn make_folder(&self) {
        // Writing into it will say what is wrong.
        _ = self.on_disk().map(fs::create_dir_all);
    }

    /// Replaces the file whole or not at all.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let outcome = match self {
            Self::Disk(path) => machine::write(path, bytes),
            Self::Builtin(_) => Err(io::ErrorKind::PermissionDenied.into()),
            #[cfg(target_arch = "wasm32")]
            Self::Memory(path) => machine::put(path, bytes),
            #[cfg(not(target_arch = "wasm32"))]
            Self::Memory(path) => {
                hold(path.clone(), bytes.into());
                Ok(())
            }
        };
        outcome.map_err(|error| Diagnostic::new(self, msg!("file-unwritable", detail = Message::from_io(&error))))
    }

    pub fn stamp(&self) -> FileStamp {
        let Some((file, inner)) = self.packed().filter(|(file, _)| file != self) else { return self.stamp_outside_archives() };
        match Archive::open(&file) {
            Ok(archive) if archive.length(inner).is_some() => file.stamp_outside_archives(),
            Ok(archive) if archive.has_folder(inner) => FileStamp { is_folder: true, ..file.stamp_outside_archives() },
            _ => FileStamp::default(),
        }
    }

    /// Without looking into any zip file.
    pub(super) fn stamp_outside_archives(&self) -> FileStamp {
        if let Self::Memory(path) = self {
            let is_folder = locked(&MEMORY).keys().any(|held| held != path && held.starts_with(path));
            return FileStamp {
                length: held(path, |(_, writes)| *writes).unwrap_or(0),
                is_folder,
                ..FileStamp::default()
            };
        }
        #[cfg(target_arch = "wasm32")]
        if let Self::Disk(_) = self {
            return FileStamp {
                length: machine::is_fetched(self).map_or(0, |has_come| 1 + u64::from(has_come)),
                ..FileStamp::default()
            };
        }
        let Some(Ok(metadata)) = self.on_disk().map(fs::metadata) else { return FileStamp::default() };
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = (0, 0, 0);
        FileStamp { length: metadata.len(), modified: metadata.modified().ok(), identity, is_folder: metadata.is_dir() }
    }

    /// Reads an ordinary, non-empty file of at most `limit` bytes. Pipes and devices are never opened.
    pub fn read(&self, limit: u64) -> Result<Cow<'static, [u8]>> {
        let bytes = self.bytes(limit)?;
        if bytes.starts_with(LFS_POINTER) { Err(Diagnostic::new(self, msg!("file-is-lfs-pointer"))) } else { Ok(bytes) }
    }

    fn bytes(&self, limit: u64) -> Result<Cow<'static, [u8]>> {
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => Diagnostic::new(self, msg!("file-missing")),
            _ => Diagnostic::new(self, msg!("file-unreadable", detail = Message::from_io(&error))),
        };
        let check = |is_file: bool, length: u64| match length {
            _ if !is_file => Err(Diagnostic::new(self, msg!("file-not-ordinary"))),
            0 => Err(Diagnostic::new(self, msg!("file-empty"))),
            _ if length > limit => {
                Err(Diagnostic::new(self, msg!("file-too-large", limit = limit as f64 / f64::from(1 << 20))))
            }
            _ => Ok(()),
        };
        if let Some((file, inner)) = self.packed().filter(|(file, _)| file != self) {
            let archive = Archive::open(&file)?;
            archive.length(inner).map_or(Ok(()), |length| check(true, length))?;
            return Ok(archive.unpack(inner).map_err(|problem| problem.in_file(self))?.into());
        }
        let found: Option<Cow<[u8]>> = match (self, self.on_disk()) {
            (_, Some(path)) => {
                fs::metadata(&path).map_err(unreadable).and_then(|file| check(file.is_file(), file.len()))?;
                return Ok(fs::read(path).map_err(unreadable)?.into());
            }
            (Self::Memory(path), None) => held(path, |(bytes, _)| bytes.clone().into()),
            (Self::Builtin(path), None) if let Some(bytes) = machine::embedded(path) => Some(bytes.into()),
            #[cfg(target_arch = "wasm32")]
            _ => Some(machine::fetched(self).map_err(unreadable)?.into()),
            #[cfg(not(target_arch = "wasm32"))]
            _ => None,
        };
        let bytes = found.ok_or_else(|| unreadable(io::ErrorKind::NotFound.into()))?;
        check(true, bytes.len() as u64).map(|()| bytes)
    }

    pub fn read_text(&self, limit: u64) -> Result<String> {
        let bytes = self.read(limit)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            let span = text.find(char::REPLACEMENT_CHARACTER).map(|start| start..start);
            return Err(Diagnostic::new(self, msg!("file-not-utf8")).at(&text, span));
        }
        Ok(text.into_owned())
    }
}

pub fn hold(path: PathBuf, bytes: Vec<u8>) {
    let mut memory = locked(&MEMORY);
    let (held, writes) = memory.entry(path).or_default();
    (*held, *writes) = (bytes, *writes + 1);
}

#[cfg(target_arch = "wasm32")]
pub fn forget(path: &Path) {
    locked(&MEMORY).remove(path);
}

/// Files that are dropped on a page come without their folders, so one at the top stands in for any of its name.
fn held<T>(path: &Path, look: impl FnOnce(&(Vec<u8>, u64)) -> T) -> Option<T> {
    let memory = locked(&MEMORY);
    memory.get(path).or_else(|| memory.get(Path::new(path.file_name().filter(|_| !path.has_root())?))).map(look)
}

/// A path without its root, or any step up.
pub fn plain_parts(path: &Path) -> PathBuf {
    path.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(path) => write!(f, "{BUILTIN_PREFIX}{}", path.to_string_lossy().replace('\\', "/")),
            Self::Memory(path) => path.display().fmt(f),
            Self::Disk(path) => {
                let nearby = env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
                nearby.filter(|path| !path.as_os_str().is_empty()).unwrap_or(path).display().fmt(f)
            }
        }
    }
}
