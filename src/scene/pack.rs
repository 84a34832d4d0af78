//! Makes a hand-out: one zip file with a scene, or with a folder of lessons, and every file that they use.

use std::path::{Path, PathBuf};

use super::{AssetCache, Scene, read::SceneFile};
use crate::base::{Diagnostic, Message, Result, Source, limits, msg, plain_parts, zipped};

/// The name of the scene in a hand-out that has only one.
pub const SCENE: &str = "scene.toml";
/// The folder of a hand-out that holds its copies of built-in files.
const BUILT_IN_FOLDER: &str = "built-in";

/// One scene of a hand-out.
pub struct Packed<'a> {
    /// The comments are copied from this file. In a hand-out of several lessons, so is its name.
    pub file: &'a SceneFile,
    pub scene: &'a Scene,
    pub assets: &'a AssetCache,
}

impl Packed<'_> {
    /// The files that the scene names, and the user's files that its models name. Fails if one could not be loaded.
    fn used_files(&self) -> Result<Vec<Source>> {
        if let Some((failed, problem)) = self.assets.first_error() {
            return Err(self.file.locate_error(failed, problem.clone()));
        }
        let mut used = Vec::new();
        for_each_file(&mut self.scene.clone(), |file| used.push(file.clone()));
        used.extend(self.assets.made_from().filter(|file| !is_built_in(file)).cloned());
        Ok(used)
    }

    /// The scene's text as the entry `name` of the zip file `output`. Its keys name the copies in that zip file.
    fn text_in_zip(&self, name: &str, root: &Path, output: &Source) -> String {
        let mut scene = self.scene.clone();
        for_each_file(&mut scene, |file| *file = output.join(path_in_zip(file, root)));
        self.file.rewritten(&scene, output.join(name)).text
    }
}

/// Writes the scenes and all their files into the zip file `output`.
pub fn pack(scenes: &[Packed], output: &Source) -> Result<()> {
    if output.extension() != "zip" {
        return Err(Diagnostic::new(output, msg!("not-zip")));
    }
    let files = files_to_pack(scenes, output)?;
    let root = common_folder(&files, output);

    let mut texts: Vec<(String, Vec<u8>)> = Vec::new();
    for packed in scenes {
        // Lessons keep their names, which give their order.
        let name = if scenes.len() == 1 { SCENE.to_owned() } else { packed.file.source.file_name() };
        let text = packed.text_in_zip(&name, &root, output);
        texts.push((name, text.into_bytes()));
    }
    let has_oversized_text = texts.iter().any(|(_, text)| text.len() as u64 > limits::SCENE_FILE_BYTES);
    if has_oversized_text || files.len() + texts.len() > limits::PACKED_FILES {
        return Err(Diagnostic::new(output, too_large()));
    }

    // Each file is read only when its turn comes, so they are never all in memory uncompressed.
    let mut total_bytes: u64 = texts.iter().map(|(_, text)| text.len() as u64).sum();
    let read_entry = |file: &Source| {
        let path = path_in_zip(file, &root);
        let name = path.to_str().ok_or_else(|| Diagnostic::new(file, msg!("name-not-utf8")))?.replace('\\', "/");
        let bytes = file.read(limits::DATA_FILE_BYTES)?.into_owned();
        total_bytes += bytes.len() as u64;
        if total_bytes > limits::DATA_FILE_BYTES { Err(too_large().into()) } else { Ok((name, bytes)) }
    };
    let entries = texts.into_iter().map(Ok).chain(files.iter().map(read_entry));
    let zip = zipped(entries).map_err(|problem| problem.in_file(output))?;
    output.write(&zip)
}

/// Lists the files that the scenes use, once each. Fails if `output` would overwrite one of them, or a scene.
fn files_to_pack(scenes: &[Packed], output: &Source) -> Result<Vec<Source>> {
    let mut files = Vec::new();
    for packed in scenes {
        files.extend(packed.used_files()?);
    }
    output.check_not_among(scenes.iter().map(|packed| &packed.file.source).chain(&files))?;
    // Copies of built-in files must come with their credits.
    if files.iter().any(is_built_in) {
        files.push(Source::builtin("CREDITS.md"));
    }
    files.sort();
    files.dedup();
    Ok(files)
}

/// The deepest folder that holds all of the user's files. They keep their places below it, because a model names its
/// own files by relative paths.
fn common_folder(files: &[Source], output: &Source) -> PathBuf {
    let user_files: Vec<&Source> = files.iter().filter(|file| !is_built_in(file)).collect();
    let first_folder = user_files.first().copied().unwrap_or(output).folder();
    let holds_all = |folder: &&Path| user_files.iter().all(|file| file.path().starts_with(folder));
    first_folder.path().ancestors().find(holds_all).map(Path::to_owned).unwrap_or_default()
}

/// The path of a file's copy in the zip file. `root` is the user's folder that the top of the zip file stands for.
fn path_in_zip(file: &Source, root: &Path) -> PathBuf {
    match file {
        Source::Builtin(path) => Path::new(BUILT_IN_FOLDER).join(path),
        _ => plain_parts(file.path().strip_prefix(root).unwrap_or(file.path())),
    }
}

fn is_built_in(file: &Source) -> bool {
    matches!(file, Source::Builtin(_))
}

fn too_large() -> Message {
    const BYTES_PER_MEGABYTE: u64 = 1 << 20;
    msg!("zip-too-large", files = limits::PACKED_FILES, limit = limits::DATA_FILE_BYTES / BYTES_PER_MEGABYTE)
}

/// Calls `visit` for each file that a key of the scene names.
pub fn for_each_file(scene: &mut Scene, mut visit: impl FnMut(&mut Source)) {
    scene.for_each_file_key(|value| {
        if let Some(file) = value {
            visit(file);
        }
    });
}
