//! `phong-lab new` copies the built-in scenes, textures and shader into a folder, where the user can edit them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::output::print_result;
use crate::base::{Diagnostic, Result, Source, machine::EMBEDDED, msg};
use crate::scene::builtin;

#[derive(clap::Args)]
pub struct Options {
    /// The folder to fill, which is created if necessary. Files that are there already are left as they are
    folder: PathBuf,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let files = starter_files();
        let mut written_count = 0;
        for (relative_path, contents) in &files {
            let path = self.folder.join(relative_path);
            match create_new_file(&path, contents) {
                Ok(()) => written_count += 1,
                Err(error) => {
                    let exists_already = path.symlink_metadata().is_ok();
                    if !exists_already {
                        return Err(Diagnostic::new(path.display(), msg!("file-unwritable", detail = error)));
                    }
                }
            }
        }

        let kept_count = files.len() - written_count;
        let first_scene = self.folder.join(builtin::source(builtin::DEFAULT).path());
        print_result(msg!("new-done", written = written_count, kept = kept_count, scene = first_scene.display()));
        Ok(())
    }
}

/// Returns the relative path and the contents of each file to write.
fn starter_files() -> Vec<(PathBuf, Vec<u8>)> {
    let folders = ["textures", "shaders"].into_iter().filter_map(|folder| EMBEDDED.get_dir(folder));
    let exact_copies = folders.flat_map(|folder| folder.files()).chain(EMBEDDED.get_file("CREDITS.md"));

    let mut files = Vec::new();
    for file in exact_copies {
        files.push((file.path().to_path_buf(), file.contents().to_vec()));
    }
    for scene in builtin::names().map(builtin::source) {
        files.push((scene.path().to_path_buf(), text_with_copied_shader(&scene).into_bytes()));
    }
    files
}

/// Returns a built-in scene's text, changed to name the copy of the shader, so that edits of that copy take effect.
fn text_with_copied_shader(scene: &Source) -> String {
    let text = EMBEDDED.get_file(scene.path()).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let mut document: toml_edit::DocumentMut = text.parse().unwrap_or_default();
    let lighting = document.entry("lighting").or_insert_with(toml_edit::table);
    lighting["shader"].or_insert(toml_edit::value("../shaders/lighting.wgsl"));
    document.to_string()
}

/// Creates a file, and fails if one exists. It is written under a temporary name, so it never appears half written.
fn create_new_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents)?;
    file.persist_noclobber(path)?;
    Ok(())
}
