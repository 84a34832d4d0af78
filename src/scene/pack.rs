//! A hand-out: one zip file with a scene, or a course's lessons, and every file that they use.

use std::path::{Path, PathBuf};

use super::{AssetCache, Scene, read::SceneFile, schema::Slot};
use crate::base::{Diagnostic, Result, Source, limits, msg, plain_parts, zipped};

pub const SCENE: &str = "scene.toml";

/// One scene of a hand-out.
pub struct Packed<'a> {
    /// The comments are copied from this file. In a course, so is its name.
    pub file: &'a SceneFile,
    pub scene: &'a Scene,
    pub assets: &'a AssetCache,
}

impl Packed<'_> {
    fn used_files(&self) -> Result<Vec<Source>> {
        if let Some((failed, problem)) = self.assets.first_error() {
            return Err(self.file.blame(failed, problem.clone()));
        }
        let mut used = Vec::new();
        each_file(&mut self.scene.clone(), |named| used.push(named.clone()));
        used.extend(self.assets.made_from().filter(|it| !matches!(it, Source::Builtin(_))).cloned());
        Ok(used)
    }
}

pub fn pack(scenes: &[Packed], output: &Source) -> Result<()> {
    if output.extension() != "zip" {
        return Err(Diagnostic::new(output, msg!("not-zip")));
    }
    let mut used = scenes.iter().map(Packed::used_files).collect::<Result<Vec<_>>>()?.concat();
    output.check_not_among(scenes.iter().map(|packed| &packed.file.source).chain(&used))?;
    if used.iter().any(|it| matches!(it, Source::Builtin(_))) {
        used.push(Source::builtin("CREDITS.md"));
    }
    used.sort();
    used.dedup();

    // Files keep their places relative to one another, since models name their own.
    let own = || used.iter().filter(|it| !matches!(it, Source::Builtin(_)));
    let first = own().next().map(Source::folder).unwrap_or(output.folder());
    let root =
        first.path().ancestors().find(|root| own().all(|it| it.path().starts_with(root))).unwrap_or(Path::new(""));
    let place = |file: &Source| -> PathBuf {
        match file {
            Source::Builtin(path) => Path::new("built-in").join(path),
            _ => plain_parts(file.path().strip_prefix(root).unwrap_or(file.path())),
        }
    };
    let scene_entry = |packed: &Packed| {
        // Lessons keep their names, which give their order.
        let name = if scenes.len() == 1 { SCENE.to_owned() } else { packed.file.source.file_name() };
        let mut scene = packed.scene.clone();
        each_file(&mut scene, |named| *named = output.join(place(named)));
        let text = packed.file.rewritten(&scene, output.join(&name)).text;
        (name, text.into_bytes())
    };
    let texts: Vec<(String, Vec<u8>)> = scenes.iter().map(scene_entry).collect();

    let too_large = || msg!("zip-too-large", files = limits::PACKED_FILES, limit = limits::DATA_FILE_BYTES >> 20);
    let lengths = texts.iter().map(|(_, text)| text.len() as u64);
    let mut total: u64 = lengths.clone().sum();
    if used.len() + texts.len() > limits::PACKED_FILES || lengths.max() > Some(limits::SCENE_FILE_BYTES) {
        return Err(Diagnostic::new(output, too_large()));
    }
    let entry = |file: &Source| {
        let name = place(file).to_str().ok_or_else(|| Diagnostic::new(file, msg!("name-not-utf8")))?.replace('\\', "/");
        let bytes = file.read(limits::DATA_FILE_BYTES)?.into_owned();
        total += bytes.len() as u64;
        if total > limits::DATA_FILE_BYTES { Err(too_large().into()) } else { Ok((name, bytes)) }
    };
    let entries = texts.into_iter().map(Ok).chain(used.iter().map(entry));
    output.write(&zipped(entries).map_err(|problem| problem.in_file(output))?)
}

pub fn each_file(scene: &mut Scene, mut visit: impl FnMut(&mut Source)) {
    for section in scene.sections() {
        for field in scene.table(section).fields() {
            if let Slot::File(Some(named), _) = field.slot {
                visit(named);
            }
        }
    }
}
