//! Reads, writes and lists the files that a [`Source`] names, wherever they are kept.

use std::path::{Path, PathBuf};
use std::{borrow::Cow, env, ffi::OsString, fs, io, sync::LazyLock};

use super::{CAPABILITIES, Source, archive::Archive, files_in_use, machine, memory, network_shares};
use crate::base::{Diagnostic, Message, Result, msg};

/// When Git LFS is not installed, Git leaves a note in place of each large file. The note starts with these bytes.
const LFS_POINTER: &[u8] = b"version https://git-lfs";
const BYTES_PER_MEGABYTE: f64 = 1024.0 * 1024.0;

/// Under `cargo run` in a checkout, this `assets/` folder replaces the embedded copies, so that edits to it reload.
static CHECKOUT_ASSETS: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).join("assets");
    let is_this_crate = env::var("CARGO_PKG_NAME").as_deref() == Ok(env!("CARGO_PKG_NAME"));
    if is_this_crate && folder.is_dir() { Some(folder) } else { None }
});

impl Source {
    /// The path to give to the operating system. Returns `None` for a file that is not kept on a disk.
    pub(super) fn disk_path(&self) -> Option<PathBuf> {
        if !CAPABILITIES.has_disk || self.is_on_forbidden_share() {
            return None;
        }
        match self {
            Self::Disk(path) => Some(path.clone()),
            Self::Builtin(path) => Some(CHECKOUT_ASSETS.as_ref()?.join(path)),
            Self::Memory(_) => None,
        }
    }

    /// Where a file or folder on the disk really is, behind any links. Returns `None` if it is not there.
    pub fn real_path(&self) -> Option<PathBuf> {
        network_shares::canonicalize(&self.disk_path()?)
    }

    pub fn is_link(&self) -> bool {
        self.disk_path().is_some_and(|path| path.is_symlink())
    }

    /// Fails if writing this file would replace one of the files that it is made from, or the zip file of one.
    pub fn check_not_among<'a>(&self, inputs: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let Some(output) = self.real_path() else { return Ok(()) };
        for input in inputs {
            let input_path = match input.packed() {
                Some((archive, _)) => archive.real_path(),
                None => input.real_path(),
            };
            if input_path.is_some_and(|path| path == output) {
                return Err(Diagnostic::new(self, msg!("output-is-input")));
            }
        }
        Ok(())
    }

    /// The files and folders directly inside a folder or a zip file, sorted by name. Any other file has none.
    pub fn children(&self) -> Vec<Self> {
        let mut names = self.child_names();
        names.sort();
        names.dedup();
        names.into_iter().map(|name| self.join(name)).collect()
    }

    /// The names are in no order, and a subfolder's name may be repeated.
    fn child_names(&self) -> Vec<OsString> {
        if let Some((zip_file, folder)) = self.packed() {
            let Ok(archive) = Archive::open(&zip_file) else { return Vec::new() };
            return names_in_folder(folder, archive.paths());
        }
        if let Self::Memory(folder) = self {
            return memory::child_names(folder);
        }
        let Some(Ok(entries)) = self.disk_path().map(fs::read_dir) else { return Vec::new() };
        entries.flatten().map(|entry| entry.file_name()).collect()
    }

    /// Creates this folder, and any folders above it that are missing.
    pub fn make_folder(&self) {
        if let Some(path) = self.disk_path() {
            // If this fails, writing into the folder will report what is wrong.
            let _ = fs::create_dir_all(path);
        }
    }

    /// Writes the file atomically: it is replaced whole or not at all.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let outcome = match self {
            Self::Disk(_) if self.is_on_forbidden_share() => return Err(Diagnostic::new(self, msg!("file-on-share"))),
            Self::Disk(path) => machine::write_disk_file(path, bytes),
            Self::Builtin(_) => Err(io::ErrorKind::PermissionDenied.into()),
            Self::Memory(path) => machine::write_memory_file(path, bytes),
        };
        outcome.map_err(|error| Diagnostic::new(self, msg!("file-unwritable", detail = Message::from_io(&error))))
    }

    /// Reads an ordinary, non-empty file of at most `limit` bytes. Pipes and devices are never opened.
    pub fn read(&self, limit: u64) -> Result<Cow<'static, [u8]>> {
        if self.is_on_forbidden_share() {
            return Err(Diagnostic::new(self, msg!("file-on-share")));
        }
        let bytes = if let Some((zip_file, inner_path)) = self.enclosing_archive() {
            Cow::Owned(self.read_from_archive(&zip_file, inner_path, limit)?)
        } else if let Some(path) = self.disk_path() {
            Cow::Owned(self.read_from_disk(&path, limit)?)
        } else {
            let bytes = self.read_without_disk().map_err(|error| self.read_error(&error))?;
            self.check_length(bytes.len() as u64, limit)?;
            bytes
        };
        if bytes.starts_with(LFS_POINTER) {
            return Err(Diagnostic::new(self, msg!("file-is-lfs-pointer")));
        }
        Ok(bytes)
    }

    /// Reads a text file of at most `limit` bytes. It must be in UTF-8, or in UTF-16 with a byte order mark.
    pub fn read_text(&self, limit: u64) -> Result<String> {
        let bytes = self.read(limit)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            let span = text.find(char::REPLACEMENT_CHARACTER).map(|start| start..start);
            return Err(Diagnostic::new(self, msg!("file-not-utf8")).at(&text, span));
        }
        Ok(text.into_owned())
    }

    fn read_from_archive(&self, zip_file: &Self, inner_path: &Path, limit: u64) -> Result<Vec<u8>> {
        let archive = Archive::open(zip_file)?;
        if let Some(length) = archive.length(inner_path) {
            self.check_length(length, limit)?;
        }
        archive.unpack(inner_path).map_err(|problem| problem.in_file(self))
    }

    fn read_from_disk(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        let metadata = fs::metadata(path).map_err(|error| self.read_error(&error))?;
        if !metadata.is_file() {
            return Err(Diagnostic::new(self, msg!("file-not-ordinary")));
        }
        self.check_length(metadata.len(), limit)?;
        files_in_use::read_when_free(|| fs::read(path)).map_err(|error| self.read_error(&error))
    }

    /// Reads a file that is in memory, embedded in the program, or on the web page's site.
    fn read_without_disk(&self) -> io::Result<Cow<'static, [u8]>> {
        match self {
            Self::Memory(path) => memory::read(path).map(Cow::Owned).ok_or_else(|| io::ErrorKind::NotFound.into()),
            Self::Builtin(path) if let Some(bytes) = machine::embedded(path) => Ok(Cow::Borrowed(bytes)),
            Self::Builtin(_) | Self::Disk(_) => machine::read_from_site(self).map(Cow::Owned),
        }
    }

    /// Fails if the file is empty, or longer than `limit`. Both numbers are in bytes.
    fn check_length(&self, length: u64, limit: u64) -> Result<()> {
        if length == 0 {
            return Err(Diagnostic::new(self, msg!("file-empty")));
        }
        if length > limit {
            return Err(Diagnostic::new(self, msg!("file-too-large", limit = limit as f64 / BYTES_PER_MEGABYTE)));
        }
        Ok(())
    }

    pub(super) fn read_error(&self, error: &io::Error) -> Diagnostic {
        if error.kind() == io::ErrorKind::NotFound {
            Diagnostic::new(self, msg!("file-missing"))
        } else {
            Diagnostic::new(self, msg!("file-unreadable", detail = Message::from_io(error)))
        }
    }
}

/// Lists a folder of a store that has only files, as a zip file and the memory do. For each of the `paths` below the
/// folder, it returns the first name after the folder's own.
pub(super) fn names_in_folder<'a>(folder: &Path, paths: impl Iterator<Item = &'a PathBuf>) -> Vec<OsString> {
    let paths_below = paths.filter_map(|path| path.strip_prefix(folder).ok());
    paths_below.filter_map(|path| path.iter().next()).map(OsString::from).collect()
}
