//! A lecturer's own course: the lesson files of one folder, in the order of their names.

use super::{Lesson, pack, read::SceneFile, schema::FileKind};
use crate::base::{Diagnostic, Result, Source, limits, msg};

/// With 2 before 10, and without what systems and editors hide there.
fn listing(folder: &Source) -> Vec<Source> {
    let mut files = folder.children();
    files.retain(|file| !file.file_name().starts_with('.') && file.file_name() != "__MACOSX");
    files.sort_by(|one, other| {
        alphanumeric_sort::compare_str(one.file_name().to_lowercase(), other.file_name().to_lowercase())
    });
    files
}

/// One with a typo keeps its place, so that opening it shows the typo.
fn lesson_in(file: &Source) -> Option<Lesson> {
    let text = String::from_utf8_lossy(&file.read(limits::SCENE_FILE_BYTES).ok()?).into_owned();
    match SceneFile::read(file.clone()) {
        Ok(read) => Some(read.scene.lesson).filter(|lesson| *lesson != Lesson::default()),
        Err(_) => text.contains("[lesson]").then(Lesson::default),
    }
}

pub fn lessons_in(folder: &Source) -> impl Iterator<Item = (Source, Lesson)> + use<> {
    let files = listing(folder).into_iter().filter(|file| file.extension() == "toml").take(limits::LESSONS);
    files.filter_map(|file| Some((file.clone(), lesson_in(&file)?)))
}

/// The scene that a folder or a zip file opens at. None for any other file.
pub fn first_in(file: &Source) -> Option<Result<Source>> {
    let first_lesson = |folder: &Source| lessons_in(folder).next().map(|(file, _)| file);
    if file.stamp().is_folder {
        return Some(first_lesson(file).ok_or_else(|| Diagnostic::new(file, msg!("folder-without-lessons"))));
    }
    (file.extension() == "zip").then(|| {
        // Zipping a folder puts everything one level down.
        let only_child = |folder: &Source| <[Source; 1]>::try_from(listing(folder)).ok().map(|[only]| only);
        let folders = std::iter::successors(Some(file.clone()), |it| only_child(it).filter(|it| it.stamp().is_folder));
        let top = folders.last().unwrap_or(file.clone());
        let is_scene =
            |it: &Source| FileKind::of(it) == FileKind::Scene && it.extension() != "zip" && !it.stamp().is_folder;
        let found = Some(top.join(pack::SCENE)).filter(Source::exists).or_else(|| first_lesson(&top));
        found.or_else(|| listing(&top).into_iter().find(is_scene)).ok_or_else(|| {
            let unreadable = file.read(limits::DATA_FILE_BYTES).and_then(|_| file.join(pack::SCENE).read(0)).err();
            let is_fault = |problem: &Diagnostic| problem.file == Some(file.to_string());
            unreadable.filter(is_fault).unwrap_or(Diagnostic::new(file, msg!("zip-without-scene")))
        })
    })
}
