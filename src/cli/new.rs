//! `phong-lab new`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::print_result;
use crate::base::{Diagnostic, Result, Source, machine::EMBEDDED, msg};
use crate::scene::builtin;

#[derive(clap::Args)]
pub struct Options {
    /// Created if need be. Files that are there already are left as they are
    folder: PathBuf,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let folders = ["textures", "shaders"].into_iter().filter_map(|folder| EMBEDDED.get_dir(folder));
        let plain = folders.flat_map(|folder| folder.files()).chain(EMBEDDED.get_file("CREDITS.md"));
        let mut files: Vec<(PathBuf, Vec<u8>)> =
            plain.map(|file| (file.path().into(), file.contents().into())).collect();
        for scene in builtin::names().map(builtin::source) {
            files.push((scene.path().into(), with_own_shader(&scene).into()));
        }
        let mut written = 0;
        for (name, contents) in &files {
            let path = self.folder.join(name);
            match create(&path, contents) {
                Ok(()) => written += 1,
                Err(_) if path.symlink_metadata().is_ok() => {}
                Err(error) => return Err(Diagnostic::new(path.display(), msg!("file-unwritable", detail = error))),
            }
        }
        let scene = self.folder.join(builtin::source(builtin::DEFAULT).path());
        print_result(msg!("new-done", written = written, kept = files.len() - written, scene = scene.display()));
        Ok(())
    }
}

/// The scene's text, naming the copy of the shader so that edits to that show.
fn with_own_shader(scene: &Source) -> String {
    let text = EMBEDDED.get_file(scene.path()).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let mut document: toml_edit::DocumentMut = text.parse().unwrap_or_default();
    document.entry("lighting").or_insert_with(toml_edit::table)["shader"]
        .or_insert(toml_edit::value("../shaders/lighting.wgsl"));
    document.to_string()
}

fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents)?;
    file.persist_noclobber(path)?;
    Ok(())
}
