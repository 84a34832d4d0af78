//! A hand-out: one zip file with a scene and every file that it uses.

use std::path::{Path, PathBuf};

use super::{AssetCache, Scene, read::SceneFile, schema::Slot};
use crate::base::{Diagnostic, Result, Source, limits, msg, plain_parts, zipped};

pub const SCENE: &str = "scene.toml";

/// `file` lends its comments.
pub fn pack(file: &SceneFile, scene: &Scene, assets: &AssetCache, output: &Source) -> Result<()> {
    if output.extension() != "zip" {
        return Err(Diagnostic::new(output, msg!("not-zip")));
    }
    if let Some((failed, problem)) = assets.first_error() {
        return Err(file.blame(failed, problem.clone()));
    }
    let (mut scene, mut used) = (scene.clone(), Vec::<Source>::new());
    each_file(&mut scene, |named| used.push(named.clone()));
    used.extend(assets.made_from().filter(|it| !matches!(it, Source::Builtin(_))).cloned());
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
    each_file(&mut scene, |named| *named = output.join(place(named)));
    let text = file.rewritten(&scene, output.join(SCENE)).text;

    let too_large = || msg!("zip-too-large", files = limits::PACKED_FILES, limit = limits::DATA_FILE_BYTES >> 20);
    let mut total = text.len() as u64;
    if used.len() >= limits::PACKED_FILES || total > limits::SCENE_FILE_BYTES {
        return Err(Diagnostic::new(output, too_large()));
    }
    let entry = |file: &Source| {
        let name = place(file).to_str().ok_or_else(|| Diagnostic::new(file, msg!("name-not-utf8")))?.replace('\\', "/");
        let bytes = file.read(limits::DATA_FILE_BYTES)?.into_owned();
        total += bytes.len() as u64;
        if total > limits::DATA_FILE_BYTES { Err(too_large().into()) } else { Ok((name, bytes)) }
    };
    let entries = [Ok((SCENE.to_owned(), text.into_bytes()))].into_iter().chain(used.iter().map(entry));
    output.write(&zipped(entries).map_err(|problem| problem.in_file(output))?)
}

pub(super) fn each_file(scene: &mut Scene, mut visit: impl FnMut(&mut Source)) {
    for section in scene.sections() {
        for field in scene.table(section).fields() {
            if let Slot::File(Some(named), _) = field.slot {
                visit(named);
            }
        }
    }
}
