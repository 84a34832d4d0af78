//! Fetches files from the page's own site.
//!
//! A fetch takes time, but the readers of scenes and models expect their files at once. So a read of a file that has
//! not been fetched fails, and marks the file as wanted. [`with_files`] then fetches it and runs the work again.

use std::{cell::RefCell, collections::BTreeMap, io};

use js_sys::Uint8Array;

use super::page;
use crate::base::{FileStamp, Source, limits, task_pool};

enum FetchState {
    /// Some work has asked for the file, and it has not arrived yet.
    Wanted,
    /// The site has no such file.
    Missing,
    /// The fetch failed, for the reason given.
    Failed(String),
    Fetched(Vec<u8>),
}

thread_local! {
    /// Every file that has been asked for.
    static FILES: RefCell<BTreeMap<Source, FetchState>> = RefCell::default();
}

/// Looks at a file's state. A file that nothing has asked for before becomes wanted.
fn with_state<T>(file: &Source, inspect: impl FnOnce(&FetchState) -> T) -> T {
    FILES.with_borrow_mut(|files| inspect(files.entry(file.clone()).or_insert(FetchState::Wanted)))
}

/// Makes up a stamp for a file on the site. The stamp changes when the file arrives.
///
/// A file that has not arrived yet is taken to exist, because other names would otherwise be tried for it.
pub fn file_stamp(file: &Source) -> FileStamp {
    if !matches!(file, Source::Disk(_)) {
        return FileStamp::default();
    }
    let version: u64 = with_state(file, |state| match state {
        FetchState::Missing => 0,
        FetchState::Wanted | FetchState::Failed(_) => 1,
        FetchState::Fetched(_) => 2,
    });
    FileStamp { length: version, ..FileStamp::default() }
}

/// Returns the bytes of a file that has been fetched. One that has not arrived yet is reported as not found.
pub fn read_from_site(file: &Source) -> io::Result<Vec<u8>> {
    with_state(file, |state| match state {
        FetchState::Fetched(bytes) => Ok(bytes.clone()),
        FetchState::Failed(detail) => Err(io::Error::other(detail.clone())),
        FetchState::Wanted | FetchState::Missing => Err(io::ErrorKind::NotFound.into()),
    })
}

/// Runs work that reads files, fetches the files that it wanted, and repeats that until it wants no more.
pub async fn with_files<T>(work: impl Fn() -> T) -> T {
    // Fetches that have failed are tried again, because the network may be back.
    FILES.with_borrow_mut(|files| files.retain(|_, state| !matches!(state, FetchState::Failed(_))));
    loop {
        let outcome = work();
        let wanted = wanted_files();
        if wanted.is_empty() {
            return outcome;
        }

        // All the fetches start before any is awaited, so that they run at the same time.
        let fetches: Vec<_> = wanted.into_iter().map(|file| task_pool().spawn(fetch(file))).collect();
        for fetch in fetches {
            fetch.await;
        }
    }
}

fn wanted_files() -> Vec<Source> {
    FILES.with_borrow(|files| {
        let wanted = files.iter().filter(|(_, state)| matches!(state, FetchState::Wanted));
        wanted.map(|(file, _)| file.clone()).collect()
    })
}

async fn fetch(file: Source) {
    let path = file.path().to_string_lossy().into_owned();
    let is_asset = matches!(file, Source::Builtin(_));
    let state = match page::fetch_file(&path, is_asset, limits::DATA_FILE_BYTES as f64).await {
        Ok(response) if response.is_null() => FetchState::Missing,
        Ok(bytes) => FetchState::Fetched(Uint8Array::new(&bytes).to_vec()),
        Err(error) => FetchState::Failed(page::describe(&error)),
    };
    FILES.with_borrow_mut(|files| files.insert(file, state));
}
