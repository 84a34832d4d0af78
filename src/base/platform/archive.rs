//! A zip file as a folder that can only be read: `week1.zip/scene.toml` is a [`Source`] like any other.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use path_clean::PathClean;
use unicode_normalization::UnicodeNormalization;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{FileStamp, Source, locked, plain_parts};
use crate::base::{Diagnostic, Result, limits, msg};

/// Each is looked into many times a second while its files are watched.
static RECENT: Mutex<Vec<(Source, FileStamp, Result<Arc<Archive>>)>> = Mutex::new(Vec::new());
const MOST_RECENT: usize = 2;

pub struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// Each file's number and length.
    files: BTreeMap<PathBuf, (usize, u64)>,
    /// The same files by their [`folded`] names, for a name that none has exactly.
    folded: BTreeMap<PathBuf, (usize, u64)>,
}

/// A name as Windows and macOS compare it: whatever its letter case, and however its accents are stored.
fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().nfc().collect::<String>().to_lowercase().into()
}

/// Chinese Windows writes names in GBK, and nothing in the file says so. Everyday Chinese takes two bytes from 0xA1
/// up, which the accented letters of a Western code page almost never are.
fn is_gbk(name: &[u8]) -> bool {
    str::from_utf8(name).is_err() && name.windows(2).any(|pair| pair.iter().all(|byte| *byte >= 0xa1))
}

fn damaged(detail: impl ToString) -> Diagnostic {
    msg!("zip-damaged", detail = detail).into()
}

impl Archive {
    pub fn open(file: &Source) -> Result<Arc<Self>> {
        let (stamp, mut recent) = (file.stamp(), locked(&RECENT));
        if let Some((.., archive)) = recent.iter().find(|(known, then, _)| known == file && *then == stamp) {
            return archive.clone();
        }
        let archive = Self::read(file).map(Arc::new).map_err(|problem| problem.in_file(file));
        recent.retain(|(known, ..)| known != file);
        recent.insert(0, (file.clone(), stamp, archive.clone()));
        recent.truncate(MOST_RECENT);
        archive
    }

    fn read(file: &Source) -> Result<Self> {
        let bytes: Arc<[u8]> = file.read(limits::DATA_FILE_BYTES)?.into();
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let too_large = || msg!("zip-too-large", files = limits::PACKED_FILES, limit = limits::DATA_FILE_BYTES >> 20);
        if zip.len() > limits::PACKED_FILES {
            return Err(too_large().into());
        }
        let (mut files, mut total) = (BTreeMap::new(), 0u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            total = total.saturating_add(entry.size());
            // A name that would lead out of the archive is left out.
            let Some(mut name) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
            if is_gbk(entry.name_raw()) {
                name = plain_parts(Path::new(&encoding_rs::GBK.decode(entry.name_raw()).0.replace('\\', "/")));
            }
            files.insert(name.clean(), (index, entry.size()));
        }
        if total > limits::DATA_FILE_BYTES {
            return Err(too_large().into());
        }
        let folded = files.iter().map(|(path, entry)| (folded(path), *entry)).collect();
        Ok(Self { zip, files, folded })
    }

    fn entry(&self, path: &Path) -> Option<(usize, u64)> {
        self.files.get(path).or_else(|| self.folded.get(&folded(path))).copied()
    }

    pub fn has_folder(&self, path: &Path) -> bool {
        let folder = folded(path);
        self.folded.keys().any(|file| file.starts_with(&folder))
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    pub fn length(&self, path: &Path) -> Option<u64> {
        self.entry(path).map(|(_, length)| length)
    }

    /// No more is unpacked than the archive has said that there is.
    pub fn unpack(&self, path: &Path) -> Result<Vec<u8>> {
        let (index, length) = self.entry(path).ok_or(msg!("file-missing"))?;
        let (mut zip, mut bytes) = (self.zip.clone(), Vec::new());
        zip.by_index(index).map_err(damaged)?.take(length + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 == length {
            Ok(bytes)
        } else {
            Err(msg!("zip-damaged", detail = msg!("file-cut-off")).into())
        }
    }
}

pub fn zipped(files: impl IntoIterator<Item = Result<(String, Vec<u8>)>>) -> Result<Vec<u8>> {
    let unwritable = |detail: &dyn ToString| msg!("file-unwritable", detail = detail);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let (name, bytes) = file?;
        zip.start_file(name, SimpleFileOptions::default()).map_err(|error| unwritable(&error))?;
        zip.write_all(&bytes).map_err(|error| unwritable(&error))?;
    }
    Ok(zip.finish().map_err(|error| unwritable(&error))?.into_inner())
}

impl Source {
    /// The zip file that this is or lies in, and the path inside that.
    pub fn packed(&self) -> Option<(Self, &Path)> {
        let named =
            self.path().ancestors().filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")));
        let is_file =
            |it: &Self| Some(it.stamp_outside_archives()).is_some_and(|stamp| stamp != FileStamp::default() && !stamp.is_folder);
        let archive = named.map(|path| self.with_path(path.into())).filter(is_file).last()?;
        let inner = self.path().strip_prefix(archive.path()).ok()?;
        Some((archive, inner))
    }

    /// What is in a hand-out may name only the hand-out's own files, and those that are built in.
    pub fn may_name(&self, other: &Self) -> bool {
        let is_inside = |(archive, _): (Self, &Path)| other.packed().is_some_and(|(its, _)| its == archive);
        matches!(other, Self::Builtin(_)) || self.packed().is_none_or(is_inside)
    }
}
