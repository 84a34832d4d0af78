//! Finds the lessons of a lecturer's own course, and the scene that a folder or a zip file opens at.

use std::collections::VecDeque;

use super::{Lesson, pack, read::SceneFile, schema::FileKind};
use crate::base::{Diagnostic, Result, Source, limits, msg};

/// Lists a folder in natural order, in which 2 comes before 10. The files that systems and editors hide are left out.
pub fn listing(folder: &Source) -> Vec<Source> {
    let mut files = folder.children();
    files.retain(|file| !file.file_name().starts_with('.') && file.file_name() != "__MACOSX");
    files.sort_by(|one, other| {
        alphanumeric_sort::compare_str(one.file_name().to_lowercase(), other.file_name().to_lowercase())
    });
    files
}

/// The scene files of a folder that have a lesson, each with that lesson. They are sorted by the key `order`, and then
/// by their names.
pub fn lessons_in(folder: &Source) -> Vec<(Source, Lesson)> {
    let files = listing(folder).into_iter().filter(|file| file.extension() == "toml").take(limits::LESSONS);
    let mut lessons: Vec<(Source, Lesson)> =
        files.filter_map(|file| read_lesson(&file).map(|lesson| (file, lesson))).collect();
    lessons.sort_by_key(|(_, lesson)| if lesson.order == 0 { u32::MAX } else { lesson.order });
    lessons
}

/// Reads a scene file's lesson. A lesson with an error counts as an empty one, so it stays in the list, and opening it
/// shows the error.
fn read_lesson(file: &Source) -> Option<Lesson> {
    let bytes = file.read(limits::SCENE_FILE_BYTES).ok()?;
    match SceneFile::read(file.clone()) {
        Ok(read) if read.scene.lesson != Lesson::default() => Some(read.scene.lesson),
        Err(_) if String::from_utf8_lossy(&bytes).contains("[lesson]") => Some(Lesson::default()),
        _ => None,
    }
}

fn first_lesson(folder: &Source) -> Option<Source> {
    lessons_in(folder).into_iter().next().map(|(file, _)| file)
}

/// The scene file to read when the user opens `target`. A folder opens at its first lesson, a zip file at a scene
/// inside it, and any other file is the scene itself.
pub(super) fn scene_to_open(target: &Source) -> Result<Source> {
    if target.stamp().is_folder {
        first_lesson(target).ok_or_else(|| Diagnostic::new(target, msg!("folder-without-lessons")))
    } else if target.extension() == "zip" {
        shallowest_scene(target).ok_or_else(|| no_scene_error(target))
    } else {
        Ok(target.clone())
    }
}

/// Searches a hand-out for a scene, breadth first. In each folder it prefers `scene.toml`, then the first lesson, and
/// then any scene.
fn shallowest_scene(top: &Source) -> Option<Source> {
    let is_scene =
        |file: &&Source| FileKind::of(file) == FileKind::Scene && file.extension() != "zip" && !file.stamp().is_folder;
    let mut folders = VecDeque::from([top.clone()]);
    while let Some(folder) = folders.pop_front() {
        let files = listing(&folder);
        let packed_scene = folder.join(pack::SCENE);
        if packed_scene.exists() {
            return Some(packed_scene);
        }
        if let Some(scene) = first_lesson(&folder).or_else(|| files.iter().find(is_scene).cloned()) {
            return Some(scene);
        }
        folders.extend(files.into_iter().filter(|file| file.stamp().is_folder));
    }
    None
}

/// Says why no scene was found in a zip file: either the zip file itself cannot be read, or it holds no scene.
fn no_scene_error(zip: &Source) -> Diagnostic {
    // Asking for an entry opens the zip file, which shows whether it is damaged.
    match zip.read(limits::DATA_FILE_BYTES).and_then(|_| zip.join(pack::SCENE).read(0)) {
        Err(problem) if problem.file == Some(zip.to_string()) => problem,
        _ => Diagnostic::new(zip, msg!("zip-without-scene")),
    }
}
