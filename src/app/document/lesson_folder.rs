//! Lists the other lessons in the open lesson's folder, so that the user can step through them.

use super::Document;
use crate::app::prelude::*;
use crate::scene::{Lesson, builtin, lessons::lessons_in, read::SceneFile};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LessonFolder>().add_systems(Update, list_lessons.in_set(AppSystems::Resolve));
}

#[derive(Resource, Default)]
pub struct LessonFolder {
    /// The lessons in the open lesson's folder, each with its file. The list is empty for a built-in scene.
    pub own: Vec<(Source, Lesson)>,
    listing: Option<Job<Vec<(Source, Lesson)>>>,
}

impl LessonFolder {
    /// Returns the lesson before `current` and the lesson after it.
    pub fn neighbours(&self, current: &Source) -> [Option<Source>; 2] {
        let lessons: Vec<Source> = match current {
            Source::Builtin(_) => builtin::LESSONS.map(builtin::source).into(),
            Source::Disk(_) | Source::Memory(_) => self.own.iter().map(|(file, _)| file.clone()).collect(),
        };
        let Some(index) = lessons.iter().position(|file| file == current) else { return [None, None] };
        let previous = lessons[..index].last().cloned();
        let next = lessons.get(index + 1).cloned();
        [previous, next]
    }

    /// Starts to list the document's folder, if the document is a lesson that is not built in.
    fn start_listing(&mut self, document: &Document) {
        let is_built_in = matches!(document.source(), Source::Builtin(_));
        let is_lesson = document.saved.lesson != Lesson::default();
        if is_built_in || !is_lesson {
            self.own.clear();
            self.listing = None;
            return;
        }
        // The old list stays until the new one is ready, if it is of the same folder.
        let folder = document.source().folder();
        self.own.retain(|(file, _)| file.folder() == folder);
        self.listing = Some(Job::start(move |_| Ok(lessons_in(&folder))));
    }
}

/// Lists the folder again whenever the scene's file has been opened, reloaded or saved.
fn list_lessons(
    mut lesson_folder: ResMut<LessonFolder>,
    document: Res<Document>,
    mut listed_for: Local<Option<Arc<SceneFile>>>,
) {
    // `document.is_changed()` would also be true after typing, which does not change the folder.
    if listed_for.as_ref().is_none_or(|file| !Arc::ptr_eq(file, &document.file)) {
        *listed_for = Some(document.file.clone());
        lesson_folder.start_listing(&document);
    }
    if let Some(lessons) = Job::finished(&mut lesson_folder.listing) {
        lesson_folder.own = lessons.unwrap_or_default();
    }
}
