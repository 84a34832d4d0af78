//! A lecturer's own course: the lesson files of one folder, in the order of their names.

use std::collections::VecDeque;

use super::{Lesson, pack, read::SceneFile, schema::FileKind};
use crate::base::{Diagnostic, Result, Source, limits, msg};

/// With 2 before 10, and without what systems and editors hide there.
pub fn listing(folder: &Source) -> Vec<Source> {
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

/// The scene that a hand-out's folder holds, at the top or as near the top as there is one.
fn scene_below(top: &Source) -> Option<Source> {
    let is_scene =
        |file: &Source| FileKind::of(file) == FileKind::Scene && file.extension() != "zip" && !file.stamp().is_folder;
    let mut folders = VecDeque::from([top.clone()]);
    while let Some(folder) = folders.pop_front() {
        let files = listing(&folder);
        let found = (Some(folder.join(pack::SCENE)).filter(Source::exists))
            .or_else(|| lessons_in(&folder).next().map(|(file, _)| file))
            .or_else(|| files.iter().find(|file| is_scene(file)).cloned());
        if found.is_some() {
            return found;
        }
        folders.extend(files.into_iter().filter(|file| file.stamp().is_folder));
    }
    None
}

/// The scene that a folder or a zip file opens at. None for any other file.
pub fn first_in(file: &Source) -> Option<Result<Source>> {
    let first_lesson = |folder: &Source| lessons_in(folder).next().map(|(file, _)| file);
    if file.stamp().is_folder {
        return Some(first_lesson(file).ok_or_else(|| Diagnostic::new(file, msg!("folder-without-lessons"))));
    }
    (file.extension() == "zip").then(|| {
        scene_below(file).ok_or_else(|| {
            let unreadable = file.read(limits::DATA_FILE_BYTES).and_then(|_| file.join(pack::SCENE).read(0)).err();
            let is_fault = |problem: &Diagnostic| problem.file == Some(file.to_string());
            unreadable.filter(is_fault).unwrap_or(Diagnostic::new(file, msg!("zip-without-scene")))
        })
    })
}
