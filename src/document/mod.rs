//! The open scene: its edits and their history, its file, and the reloading of all that it uses.

mod history;
mod loading;
mod recovery;
mod saving;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Instant};

pub use history::{Gesture, History};
use loading::Loaded;
pub use recovery::Recovery;
pub use saving::Saving;

use crate::{
    assembly::{Opened, Resources},
    diagnostic::Diagnostic,
    files::{Source, Stamp},
    job::{Job, Waker},
    scene::{Id, Scene, read::SceneFile, schema::FileKind},
    watch::Watcher,
};

#[derive(bevy::prelude::Resource)]
pub struct Document {
    /// What was opened: a scene, or a model or image on show.
    pub target: Source,
    /// As last read or saved.
    file: Arc<SceneFile>,
    /// What there would be no need to save.
    saved: Arc<Scene>,
    scene: Arc<Scene>,
    resources: Resources,
    /// Counts changes to the scene and to its resources.
    revision: u64,
    /// Counts the files opened.
    pub openings: u64,
    pub history: History,
    pub selection: Option<Id>,
    /// Why the file on disk is not the one that shows.
    file_problem: Option<Diagnostic>,
    /// Events to tell of, until they are dismissed.
    pub notices: Vec<Diagnostic>,
    /// How the last save went, until that is out of date.
    pub saving: Option<Saving>,
    restored: bool,
    /// Why the last edit was not taken.
    pub refusal: Option<Diagnostic>,
    /// A file that was not opened after all, because the scene was edited while it loaded.
    pub interrupted: Option<Source>,
    /// Reads what the user has asked for.
    opening: Option<Job<Loaded>>,
    /// Reads what has changed on disk, or what an edit has come to need.
    refreshing: Option<Job<Loaded>>,
    needs_refresh: bool,
    lacks_resources: bool,
    loading_since: Option<Instant>,
    file_stamp: Stamp,
    watcher: Watcher,
    waker: Waker,
}

impl Document {
    pub fn new(target: Source, opened: Opened, waker: Waker) -> Self {
        let Opened { file, scene, resources, stamp } = opened;
        let mut document = Self {
            target,
            file: file.into(),
            saved: scene.clone(),
            scene,
            resources,
            revision: 0,
            openings: 0,
            history: History::default(),
            selection: None,
            file_problem: None,
            notices: Vec::new(),
            saving: None,
            restored: false,
            refusal: None,
            interrupted: None,
            opening: None,
            refreshing: None,
            needs_refresh: false,
            lacks_resources: false,
            loading_since: None,
            file_stamp: stamp,
            watcher: Watcher::new(waker.clone()),
            waker,
        };
        document.watch(Vec::new());
        document
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// The scene as its file has it.
    pub fn saved(&self) -> &Scene {
        &self.saved
    }

    /// Whether the scene uses something that has not loaded yet.
    pub fn lacks_resources(&self) -> bool {
        self.lacks_resources
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Takes an edited copy of the scene, unless that is no longer valid.
    pub fn commit(&mut self, edited: Scene, gesture: Option<Gesture>) {
        if edited == *self.scene {
            return;
        }
        let checked = edited.validate().map_err(|fault| fault.describe(&edited));
        self.refusal = checked.and_then(|()| self.resources.check_size(&edited)).err();
        if self.refusal.is_none() {
            self.history.record(std::mem::replace(&mut self.scene, edited.into()), gesture);
            self.scene_changed();
        }
    }

    pub fn edit<T>(&mut self, gesture: Option<Gesture>, change: impl FnOnce(&mut Scene) -> T) -> T {
        let mut edited = Scene::clone(&self.scene);
        let result = change(&mut edited);
        self.commit(edited, gesture);
        result
    }

    pub fn undo(&mut self) {
        self.history.undo(&mut self.scene);
        self.scene_changed();
    }

    pub fn redo(&mut self) {
        self.history.redo(&mut self.scene);
        self.scene_changed();
    }

    /// Goes back to the file's scene, as an edit that can be undone.
    pub fn revert(&mut self) {
        self.commit(Scene::clone(&self.saved), None);
    }

    /// Puts the camera and the steered objects back where the file has them.
    pub fn reset_places(&mut self) {
        let saved = self.saved.clone();
        self.edit(None, |scene| scene.copy_places_from(&saved));
    }

    fn scene_changed(&mut self) {
        self.revision += 1;
        let dirty = self.is_dirty();
        self.saving.take_if(|saving| matches!(saving, Saving::Done) == dirty);
        self.selection = self.selection.filter(|id| self.scene.find(*id).is_some());
        self.lacks_resources = !self.resources.adapt_quickly(&self.scene);
        self.needs_refresh |= self.lacks_resources;
    }

    /// Merely playing a scene that has no file of its own leaves nothing to save.
    pub fn is_dirty(&self) -> bool {
        self.scene != self.saved && (self.path().is_some() || self.scene.differs_beyond_play(&self.saved))
    }

    /// Whether the scene comes from a scene file, and was not set up to show something.
    fn follows_file(&self) -> bool {
        self.target == self.file.source || FileKind::of(&self.target) == FileKind::Scene
    }

    /// What is wrong now, and stays so until it is mended.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let unsaved = if let Some(Saving::Failed(problem)) = &self.saving { Some(problem) } else { None };
        unsaved
            .into_iter()
            .chain(&self.file_problem)
            .chain(self.resources.problems())
            .cloned()
            .chain(self.scene.advice())
            .collect()
    }

    pub fn notify(&mut self, notice: Diagnostic) {
        self.notices.retain(|old| *old != notice);
        self.notices.push(notice);
    }
}
