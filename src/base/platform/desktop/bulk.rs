//! What grading a whole class needs of the machine: zip files too large for memory, a folder for temporary copies, and
//! several threads.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::Mutex;

use tempfile::TempDir;
use zip::ZipArchive;

use crate::base::platform::archive::{damaged, has_gbk_names, path_of};
use crate::base::{Diagnostic, FileStamp, Message, Result, Source, locked, msg};

/// A zip file that stays on the disk while it is read.
pub struct LargeZip(Mutex<ZipArchive<BufReader<File>>>);

/// A file or a folder in a [`LargeZip`].
pub struct ZippedEntry {
    pub path: PathBuf,
    pub index: usize,
    /// Its unpacked length in bytes, as the zip file states it.
    pub length: u64,
    pub is_folder: bool,
}

impl LargeZip {
    /// Opens a zip file, and lists its first `most_entries` files and folders.
    pub fn open(file: &Source, most_entries: usize) -> Result<(Self, Vec<ZippedEntry>)> {
        let opened = File::open(file.path()).map_err(|error| file.read_error(&error))?;
        let in_file = |error: zip::result::ZipError| damaged(error).in_file(file);
        let mut zip = ZipArchive::new(BufReader::new(opened)).map_err(in_file)?;
        let has_gbk_names = has_gbk_names(&mut zip);
        let mut entries = Vec::new();
        for index in 0..zip.len().min(most_entries) {
            let entry = zip.by_index_raw(index).map_err(in_file)?;
            let (length, is_folder) = (entry.size(), entry.is_dir());
            entries.extend(path_of(&entry, has_gbk_names).map(|path| ZippedEntry { path, index, length, is_folder }));
        }
        Ok((Self(zip.into()), entries))
    }

    /// Unpacks one file. It fails, and stops unpacking, if the file is longer than the zip file states.
    pub fn unpack(&self, index: usize, target: &Source) -> Result<()> {
        let mut zip = locked(&self.0);
        let entry = zip.by_index(index).map_err(damaged)?;
        let length = entry.size();
        let copied = io::copy(&mut entry.take(length.saturating_add(1)), &mut create(target)?);
        match copied {
            Ok(copied_length) if copied_length == length => Ok(()),
            Ok(_) => Err(msg!("zip-damaged", detail = msg!("file-cut-off")).into()),
            Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(unwritable(target, &error)),
            Err(error) => Err(damaged(error)),
        }
    }
}

/// A folder that is deleted when this is dropped.
pub struct TemporaryFolder(TempDir);

impl TemporaryFolder {
    pub fn new() -> Result<Self> {
        TempDir::new().map(Self).map_err(|error| unwritable(&Source::Disk(std::env::temp_dir()), &error))
    }

    pub fn folder(&self) -> Source {
        Source::Disk(self.0.path().into()).trusted()
    }
}

fn unwritable(file: &Source, error: &io::Error) -> Diagnostic {
    Diagnostic::new(file, msg!("file-unwritable", detail = Message::from_io(error)))
}

fn create(file: &Source) -> Result<File> {
    file.folder().make_folder();
    File::create(file.path()).map_err(|error| unwritable(file, &error))
}

/// Copies an ordinary file into a temporary folder.
pub fn copy_file(file: &Source, target: &Source) -> Result<()> {
    if !file.path().is_file() {
        return Err(Diagnostic::new(file, msg!("file-not-ordinary")));
    }
    let mut original = File::open(file.path()).map_err(|error| file.read_error(&error))?;
    io::copy(&mut original, &mut create(target)?).map(drop).map_err(|error| unwritable(target, &error))
}

/// Deletes a file of our own that is no longer needed, if it can.
pub fn delete_file(file: &Source) {
    let _ = fs::remove_file(file.path());
}

/// The stamp of the running program, which changes with every build of it.
pub fn program_stamp() -> FileStamp {
    std::env::current_exe().map(|path| Source::Disk(path).trusted().stamp()).unwrap_or_default()
}

/// Runs `work` on several threads at once, and returns what each has returned.
pub fn on_threads<T: Send>(thread_count: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..thread_count).map(|_| scope.spawn(&work)).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
