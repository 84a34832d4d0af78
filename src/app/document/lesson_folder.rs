//! The lessons that the open one belongs with.

use super::Document;
use crate::app::prelude::*;
use crate::scene::{Lesson, builtin, lessons::lessons_in, read::SceneFile};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LessonFolder>().add_systems(Update, follow.in_set(AppSystems::Resolve));
}

#[derive(Resource, Default)]
pub struct LessonFolder {
    /// Those in the open lesson's folder. Empty for a built-in scene.
    pub own: Vec<(Source, Lesson)>,
    listing: Option<Job<Vec<(Source, Lesson)>>>,
}

impl LessonFolder {
    /// The lessons before and after this one.
    pub fn neighbours(&self, current: &Source) -> [Option<Source>; 2] {
        let all: Vec<Source> = match current {
            Source::Builtin(_) => builtin::LESSONS.map(builtin::source).into(),
            _ => self.own.iter().map(|(file, _)| file.clone()).collect(),
        };
        let index = all.iter().position(|file| file == current);
        [-1, 1].map(|step| all.get(index?.checked_add_signed(step)?).cloned())
    }
}

fn follow(
    mut lesson_folder: ResMut<LessonFolder>,
    document: Res<Document>,
    mut listed_for: Local<Option<Arc<SceneFile>>>,
) {
    // Typing changes the document too, but not its folder.
    if listed_for.as_ref().is_none_or(|file| !Arc::ptr_eq(file, &document.file)) {
        *listed_for = Some(document.file.clone());
        let is_own = !matches!(document.source(), Source::Builtin(_)) && document.saved.lesson != default();
        let folder = document.source().folder();
        lesson_folder.own.retain(|(file, _)| is_own && file.folder() == folder);
        lesson_folder.listing = is_own.then(|| Job::start(move |_| Ok(lessons_in(&folder).collect())));
    }
    if let Some(found) = Job::finished(&mut lesson_folder.listing) {
        lesson_folder.own = found.unwrap_or_default();
    }
}
