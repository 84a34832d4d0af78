//! The open scene: its edits and their history, its file, and the reloading of all that it uses.

mod course;
mod editing;
mod history;
mod opening;
mod recovery;
mod reloading;
mod resolving;
mod saving;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use {course::*, editing::*, history::*, opening::*, recovery::*, saving::*};

use super::prelude::*;
use crate::base::{IN_BROWSER, Stamp};
use crate::scene::{AssetCache, read::SceneFile, schema::FileKind};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        course::plugin,
        editing::plugin,
        opening::plugin,
        reloading::plugin,
        resolving::plugin,
        saving::plugin,
        recovery::plugin,
    ));
}

/// The scene's file.
#[derive(Resource)]
pub struct Document {
    /// What was opened: a scene, or a model or image on show.
    pub target: Source,
    /// What there would be no need to save.
    pub saved: Arc<Scene>,
    /// As last read or saved.
    file: Arc<SceneFile>,
    /// As it has been typed in the window since, comments and all.
    typed: Option<Arc<SceneFile>>,
    stamp: Stamp,
    /// Why the file on disk is not the one that shows.
    problem: Option<Diagnostic>,
}

#[derive(Resource, Deref)]
pub struct SceneAssets(AssetCache);

impl Document {
    /// Merely playing a scene that has no file of its own leaves nothing to save.
    pub fn is_dirty(&self, scene: &Scene) -> bool {
        self.typed.is_some()
            || (*scene != *self.saved && (self.own_file().is_some() || scene.differs_beyond_play(&self.saved)))
    }

    /// Where Save writes. None for a built-in scene, a course's, a hand-out, and a model on show; and in a
    /// browser, where every save is a new download.
    pub fn own_file(&self) -> Option<&Source> {
        Some(&self.file.source).filter(|file| {
            !IN_BROWSER && !matches!(file, Source::Builtin(_)) && !self.file.is_course() && file.packed().is_none()
        })
    }

    /// The text that lends its comments and order to whatever is written.
    fn layout(&self) -> &Arc<SceneFile> {
        self.typed.as_ref().unwrap_or(&self.file)
    }

    /// The scene as Save would write it.
    pub fn text_of(&self, scene: &Scene) -> SceneFile {
        let home = &self.file.source;
        self.layout().rewritten(
            scene,
            if self.file.is_course() { home.with_path(home.path().with_extension("toml")) } else { home.clone() },
        )
    }

    pub fn take_typed(&mut self, typed: SceneFile) {
        self.typed = Some(Arc::new(typed)).filter(|typed| typed.text != self.file.text);
    }

    pub fn source(&self) -> &Source {
        &self.file.source
    }

    /// Whether the scene comes from a scene file, and was not set up to show something.
    fn follows_file(&self) -> bool {
        self.target == self.file.source || FileKind::of(&self.target) == FileKind::Scene
    }
}

#[derive(SystemParam)]
pub struct Loading<'w> {
    opening: Res<'w, Opening>,
    reloading: Res<'w, reloading::Reloading>,
}

impl Loading<'_> {
    /// For how long some file has been loading, if one is.
    pub fn time(&self) -> Option<Duration> {
        self.opening.0.as_ref().map(Job::elapsed).max(self.reloading.job.as_ref().map(Job::elapsed))
    }

    pub fn percent(&self) -> Option<u8> {
        self.opening.0.as_ref().map(Job::percent).or(self.reloading.job.as_ref().map(Job::percent))
    }

    /// What is open stays, and a file that was reloading keeps its last good version.
    pub fn cancel(&self) {
        self.opening.0.iter().for_each(Job::cancel);
        self.reloading.job.iter().for_each(Job::cancel);
    }
}

/// What is wrong now, and stays so until it is mended.
pub fn problems(
    document: Res<Document>,
    active: Res<ActiveScene>,
    assets: Res<SceneAssets>,
    status: Res<SaveStatus>,
) -> Vec<Diagnostic> {
    let unsaved = if let SaveStatus::Failed(problem) = &*status { Some(problem) } else { None };
    unsaved
        .into_iter()
        .chain(&document.problem)
        .chain(&document.file.remarks.warnings)
        .chain(assets.problems())
        .cloned()
        .chain(active.advice())
        .collect()
}
