//! Tests of the readers. Many of the files here are written as real exporters, C libraries and shells write them.

mod all_formats;
mod gltf_files;
mod gpu;
mod images;
mod mutations;
mod obj_files;
mod ply_and_stl_files;
mod samples;

use super::{Import, Model};
use crate::base::{Diagnostic, Result};
use crate::testing::Folder;

/// Writes a model into a folder and imports it. Returns the outcome and the warnings.
fn load(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) -> (Result<Model>, Vec<Diagnostic>) {
    let mut import = Import::new(folder.write(name, bytes));
    (import.read_model(), import.into_warnings())
}

/// Imports a model that needs no other file, and that must load.
fn load_valid(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    let (model, _) = load(&Folder::new(), name, bytes);
    model.unwrap()
}

/// Imports a model that must be refused, and returns the key of the error.
fn error_key(name: &str, bytes: impl AsRef<[u8]>) -> &'static str {
    let (model, _) = load(&Folder::new(), name, bytes);
    model.unwrap_err().cause.key
}

fn warning_keys(warnings: &[Diagnostic]) -> Vec<&'static str> {
    warnings.iter().map(|warning| warning.cause.key).collect()
}
