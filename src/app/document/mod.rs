//! The open scene: its edits and their history, its file, and the reloading of all that it uses.

mod editing;
mod history;
mod lesson_folder;
mod current_scene;
mod opening;
mod recovery;
mod reloading;
mod resolving;
mod restoring;
mod saving;
#[cfg(test)]
mod tests;
mod typing;

use std::time::Duration;

pub use {editing::*, history::*, lesson_folder::*, current_scene::*, opening::*, recovery::*, saving::*, typing::*};

use super::prelude::*;
use crate::base::{CAPABILITIES, FileStamp};
use crate::scene::{AssetCache, builtin, read::SceneFile, schema::FileKind};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        lesson_folder::plugin,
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
    /// For each kind of [`Text`].
    unapplied: [Option<UnappliedText>; 2],
    /// Counts the changes that typing has made to either text.
    keystrokes: u64,
    /// The user's version has replaced some of the file's changes, so Save asks first.
    save_needs_confirmation: bool,
    stamp: FileStamp,
    /// Why the file on disk is not the one that shows.
    problem: Option<Diagnostic>,
}

#[derive(Resource, Deref)]
pub struct SceneAssets(AssetCache);

impl Document {
    fn new(target: Source, file: SceneFile, saved: Arc<Scene>, stamp: FileStamp) -> Self {
        Self {
            target,
            saved,
            file: file.into(),
            typed: None,
            unapplied: default(),
            keystrokes: 0,
            save_needs_confirmation: false,
            stamp,
            problem: None,
        }
    }

    /// Whether closing the scene would lose work. The title, the recovery copy and every way of leaving go by this.
    ///
    /// All typed text is work, with an error or without. Looking around is not, and nor is steering the objects of a
    /// scene that is not the user's own.
    pub fn is_dirty(&self, scene: &CurrentScene) -> bool {
        if self.has_typed_text() {
            return true;
        }
        let authored = scene.authored();
        if self.is_users_own() { authored != self.saved } else { authored.differs_beyond_steering(&self.saved) }
    }

    /// False for a scene that is built in or set up for a show, or that comes from a hand-out or the page's site.
    fn is_users_own(&self) -> bool {
        let source = self.source();
        let is_from_user = match source {
            Source::Builtin(_) => false,
            Source::Disk(_) => CAPABILITIES.has_disk,
            Source::Memory(_) => true,
        };
        is_from_user && source.packed().is_none()
    }

    /// Whether it is a scene that students' programs are meant to draw.
    pub fn is_homework(&self) -> bool {
        self.file.is_course() || builtin::TUTORIALS.map(builtin::source).contains(&self.target)
    }

    /// Where Save writes. None for a built-in scene, a course's, a hand-out, and a model on show; and in a
    /// browser, where every save is a new download.
    pub fn own_file(&self) -> Option<&Source> {
        Some(&self.file.source).filter(|file| {
            CAPABILITIES.has_disk
                && !matches!(file, Source::Builtin(_))
                && !self.file.is_course()
                && file.packed().is_none()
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

    pub fn source(&self) -> &Source {
        &self.file.source
    }

    #[cfg(test)]
    pub fn text_as_read(&self) -> &str {
        &self.file.text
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
        self.opening.job.as_ref().map(Job::elapsed).max(self.reloading.job.as_ref().map(Job::elapsed))
    }

    pub fn percent(&self) -> Option<u8> {
        self.opening.job.as_ref().map(Job::percent).or(self.reloading.job.as_ref().map(Job::percent))
    }

    /// What is open stays, and a file that was reloading keeps its last good version.
    pub fn cancel(&self) {
        self.opening.job.iter().for_each(Job::cancel);
        self.reloading.job.iter().for_each(Job::cancel);
    }

    /// Every file that the open scene, or a newer version of its file, has read or looked for.
    pub fn wanted_files(&self) -> &[Source] {
        &self.reloading.watched
    }

    /// The scene that last failed to open, if that was for lack of files.
    pub fn incomplete_scene(&self) -> Option<&Incomplete> {
        self.opening.incomplete.as_ref()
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
        .chain(document.layout().warnings_for(&active.scene))
        .chain(assets.problems())
        .cloned()
        .chain(active.advice())
        .collect()
}
