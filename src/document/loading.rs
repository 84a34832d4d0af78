//! Opening and reloading. Files are read on another thread, and the scene changes only once they have proved good.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::Document;
use crate::{
    assembly::{Opened, Resources},
    diagnostic::{Diagnostic, Result},
    files::{Source, Stamp},
    job::Job,
    limits,
    locale::msg,
    scene::{Id, Scene, builtin, read::SceneFile},
};

/// An edit that names a new file. It returns what to select.
type Attachment = Box<dyn Fn(&mut Scene) -> Option<Id> + Send + Sync>;

pub(super) enum Loaded {
    /// With the scene that was open when it was asked for.
    Opened(Source, Arc<Scene>, Result<Opened>),
    Attached(Attachment, Result<Resources>),
    /// What was open in a window that ended, and the edits that it left.
    Restored(Source, Arc<Scene>, Result<Opened>, Box<Scene>),
    Refreshed(Refresh),
}

pub(super) struct Refresh {
    stamp: Stamp,
    /// None if the file's text is as it was.
    file: Result<Option<SceneFile>>,
    resources: Result<Resources>,
    /// What a refused version of the file asked for. Mending one of them may mend it.
    awaited: Vec<(Source, Stamp)>,
}

impl Document {
    /// Replaces the scene, and all its history, if `target` can be opened.
    pub fn open(&mut self, target: Source) {
        let (before, known) = (self.scene.clone(), self.resources.clone());
        self.opening = Some(Job::start(&self.waker, move |_| {
            let opened = Opened::new(&target, &[], &known);
            Loaded::Opened(target, before, opened)
        }));
    }

    /// Opens `target`, or a blank scene if that is gone, and makes `edited` its first edit.
    pub(super) fn restore(&mut self, target: Source, edited: Scene) {
        let before = self.scene.clone();
        self.restored = false;
        self.opening = Some(Job::start(&self.waker, move |_| {
            let open = |target: Source| (target.clone(), Opened::new(&target, &[], &Resources::default()));
            let (target, opened) = match open(target) {
                (_, Err(_)) => open(builtin::source(builtin::BLANK)),
                opened => opened,
            };
            Loaded::Restored(target, before, opened, edited.into())
        }));
    }

    pub(super) fn has_restored(&self) -> bool {
        self.restored
    }

    fn replace(&mut self, target: Source, opened: Opened) {
        let (revision, openings) = (self.revision + 1, self.openings + 1);
        *self = Self { revision, openings, ..Self::new(target, opened, self.waker.clone()) };
    }

    /// Makes an edit that brings in `file`, if that can be read.
    pub fn attach(&mut self, file: Source, edit: impl Fn(&mut Scene) -> Option<Id> + Send + Sync + 'static) {
        let (mut trial, known) = (Scene::clone(&self.scene), self.resources.clone());
        self.opening = Some(Job::start(&self.waker, move |_| {
            edit(&mut trial);
            let resources = known.loaded_for(&trial).and_then(|resources| {
                let failure =
                    resources.failures().find(|(failed, _)| **failed == file).map(|(_, problem)| problem.clone());
                failure.map_or(Ok(resources), Err)
            });
            Loaded::Attached(Box::new(edit), resources)
        }));
    }

    pub fn is_loading(&self) -> bool {
        self.opening.is_some() || self.refreshing.is_some()
    }

    /// For how long some file has been loading.
    pub fn loading_time(&self) -> Option<Duration> {
        self.loading_since.map(|start| start.elapsed())
    }

    /// Takes in what has finished loading, and starts on what has changed. Call it every frame.
    pub fn poll(&mut self) {
        for loaded in [Job::finished(&mut self.refreshing), Job::finished(&mut self.opening)].into_iter().flatten() {
            let Ok(loaded) = loaded.map_err(|problem| self.notify(problem)) else {
                // Or the same file would be read again, for ever.
                self.watcher.watch(Vec::new());
                continue;
            };
            match loaded {
                Loaded::Restored(_, before, ..) if self.scene.differs_beyond_play(&before) => {}
                Loaded::Restored(target, _, Ok(opened), mut edited) => {
                    edited.adopt_identities(&opened.scene);
                    self.replace(target, opened);
                    self.commit(*edited, None);
                    self.restored = self.refusal.is_none();
                }
                Loaded::Opened(target, before, Ok(_)) if self.is_dirty() && self.scene.differs_beyond_play(&before) => {
                    self.interrupted = Some(target)
                }
                Loaded::Opened(target, _, Ok(opened)) => self.replace(target, opened),
                Loaded::Attached(edit, Ok(resources)) => {
                    self.resources = resources;
                    self.selection = self.edit(None, edit).or(self.selection);
                    self.scene_changed();
                    // For the new file to be watched, with nothing that was under way forgotten.
                    (self.refreshing, self.needs_refresh) = (None, true);
                }
                Loaded::Opened(.., Err(problem))
                | Loaded::Restored(_, _, Err(problem), _)
                | Loaded::Attached(_, Err(problem)) => self.notify(problem),
                Loaded::Refreshed(refresh) => self.take_in(refresh),
            }
        }
        if self.refreshing.is_none() && (std::mem::take(&mut self.needs_refresh) | self.watcher.has_changed()) {
            let (file, scene, known) = (self.file.clone(), self.scene.clone(), self.resources.clone());
            let follows = self.follows_file();
            self.refreshing =
                Some(Job::start(&self.waker, move |_| Loaded::Refreshed(refresh(&file, follows, &scene, &known))));
        }
        self.loading_since = self.is_loading().then(|| self.loading_since.unwrap_or_else(Instant::now));
    }

    fn take_in(&mut self, Refresh { stamp, file, resources, awaited }: Refresh) {
        if std::mem::replace(&mut self.file_stamp, stamp) != stamp {
            self.saving = None;
        }
        self.file_problem = file.as_ref().err().or(resources.as_ref().err()).cloned();
        if let Ok(Some(file)) = file {
            // Merged anew, because the scene may have been edited or steered in the meantime.
            let merged = self.scene.merged(&self.file.scene, &file.scene);
            if merged.conflict && self.is_dirty() {
                self.notify(Diagnostic::new(&file.source, msg!("reload-conflict")).warning());
            }
            self.saved = self.saved.merged(&self.file.scene, &file.scene).scene.into();
            self.file = file.into();
            let before = std::mem::replace(&mut self.scene, merged.scene.into());
            if before != self.scene {
                self.history.record(before, None);
            }
        }
        let loaded = resources.map(|resources| self.resources = resources);
        self.scene_changed();
        // What is too large would be so again.
        self.needs_refresh &= loaded.is_ok();
        self.watch(awaited);
    }

    pub(super) fn watch(&mut self, mut files: Vec<(Source, Stamp)>) {
        files.extend(self.resources.stamps().cloned());
        files.extend(self.follows_file().then(|| (self.file.source.clone(), self.file_stamp)));
        self.watcher.watch(files);
    }
}

fn refresh(old: &SceneFile, follows_file: bool, scene: &Arc<Scene>, known: &Resources) -> Refresh {
    let stamp = old.source.stamp();
    let mut awaited = Vec::new();
    let mut read = || -> Result<Option<(SceneFile, Resources)>> {
        let text = old.source.read_text(limits::SCENE_FILE_BYTES)?;
        if text == old.text {
            return Ok(None);
        }
        let mut file = SceneFile::parse(old.source.clone(), text)?;
        file.scene.adopt_identities(&old.scene);
        let merged = scene.merged(&old.scene, &file.scene).scene;
        let resources = known.loaded_for(&merged).map_err(|problem| problem.in_file(&old.source))?;
        if let Some((failed, problem)) =
            resources.failures().find(|(failed, _)| known.failures().all(|(old, _)| old != *failed))
        {
            awaited.extend(resources.stamps().cloned());
            return Err(file.blame(failed, problem.clone()));
        }
        Ok(Some((file, resources)))
    };
    match if follows_file { read() } else { Ok(None) } {
        Ok(Some((file, resources))) => Refresh { stamp, file: Ok(Some(file)), resources: Ok(resources), awaited },
        unchanged => Refresh { stamp, file: unchanged.map(|_| None), resources: known.loaded_for(scene), awaited },
    }
}
