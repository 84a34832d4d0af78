//! Files on the page's own site. They come only later, while readers expect them at once; so work that has asked for
//! one is done again when it has come.

use std::{cell::RefCell, collections::BTreeMap, io};

use js_sys::Uint8Array;

use super::page;
use crate::base::{Source, limits};

#[derive(Clone)]
enum File {
    Wanted,
    Missing,
    Failed(String),
    Here(Vec<u8>),
}

thread_local!(static FILES: RefCell<BTreeMap<Source, File>> = RefCell::default());

fn with_file<T>(file: &Source, look: impl FnOnce(&File) -> T) -> T {
    FILES.with_borrow_mut(|files| look(files.entry(file.clone()).or_insert(File::Wanted)))
}

/// None for a file that is missing. One that has yet to come is taken to exist, or other names would be tried for it.
pub fn is_fetched(file: &Source) -> Option<bool> {
    with_file(file, |file| (!matches!(file, File::Missing)).then_some(matches!(file, File::Here(_))))
}

pub fn fetched(file: &Source) -> io::Result<Vec<u8>> {
    with_file(file, |file| match file {
        File::Here(bytes) => Ok(bytes.clone()),
        File::Failed(detail) => Err(io::Error::other(detail.clone())),
        File::Wanted | File::Missing => Err(io::ErrorKind::NotFound.into()),
    })
}

async fn fetch(file: Source) {
    let (path, is_asset) = (file.path().to_string_lossy().into_owned(), matches!(file, Source::Builtin(_)));
    let outcome = match page::fetch_file(&path, is_asset, limits::DATA_FILE_BYTES as f64).await {
        Ok(nothing) if nothing.is_null() => File::Missing,
        Ok(bytes) => File::Here(Uint8Array::new(&bytes).to_vec()),
        Err(error) => File::Failed(page::describe(&error)),
    };
    FILES.with_borrow_mut(|files| files.insert(file, outcome));
}

pub async fn with_files<T>(work: impl Fn() -> T) -> T {
    // The network may be back.
    FILES.with_borrow_mut(|files| files.retain(|_, file| !matches!(file, File::Failed(_))));
    loop {
        let outcome = work();
        let wanted: Vec<Source> = FILES.with_borrow(|files| {
            files.iter().filter(|(_, it)| matches!(it, File::Wanted)).map(|it| it.0.clone()).collect()
        });
        if wanted.is_empty() {
            return outcome;
        }
        let fetches: Vec<_> = wanted.into_iter().map(|file| crate::base::task_pool().spawn(fetch(file))).collect();
        for fetch in fetches {
            fetch.await;
        }
    }
}
