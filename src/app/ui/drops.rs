//! Files that are dropped together are taken one by one, each when the last has loaded.

use std::collections::VecDeque;

use super::ActiveDialog;
use super::actions::{Action, Purpose};
use super::{Tab, UiState};
use crate::app::document::{CurrentScene, Document, Loading, Open, SceneAssets};
use crate::app::prelude::*;
use crate::scene::{lessons::lessons_in, pack::each_file, schema::FileKind};

pub(super) fn plugin(app: &mut App) {
    let is_free = |dialog: Res<ActiveDialog>, loading: Loading| dialog.is_none() && loading.time().is_none();
    app.init_resource::<Drops>();
    app.add_systems(Update, take_next.run_if(is_free.and_eager(not(on_message::<Action>))).in_set(AppSystems::Play));
}

#[derive(Resource, Default)]
pub struct Drops {
    waiting: VecDeque<Source>,
    /// The scene or model that the waiting files came with.
    leader: Option<Source>,
    /// Whether none of the waiting files has been taken yet.
    is_new: bool,
}

fn leads(file: &Source) -> bool {
    matches!(FileKind::of(file), FileKind::Scene | FileKind::Model)
}

/// A folder that is no course stands for the scene or model in it.
fn unfolded(file: Source) -> Source {
    let is_plain = file.stamp().is_folder && lessons_in(&file).next().is_none();
    let inside = is_plain.then(|| {
        file.children()
            .into_iter()
            .filter(|it| leads(it) && !it.stamp().is_folder)
            .min_by_key(|it| FileKind::of(it) != FileKind::Scene)
    });
    inside.flatten().unwrap_or(file)
}

impl Drops {
    /// Scenes go first and models next, since they may use the files that follow.
    pub fn add(&mut self, files: impl IntoIterator<Item = Source>) {
        self.waiting.extend(files.into_iter().map(unfolded));
        self.waiting.make_contiguous().sort_by_key(|file| (!leads(file), FileKind::of(file) != FileKind::Scene));
        self.is_new |= !self.waiting.is_empty();
    }

    fn take_if(&mut self, is_wanted: impl Fn(&Source) -> bool) -> Vec<Source> {
        let (taken, left): (Vec<Source>, Vec<Source>) = self.waiting.drain(..).partition(is_wanted);
        self.waiting = left.into();
        taken
    }

    /// If files have come that a scene lacked when it failed to open, it is opened again with them.
    fn complete_scene(&mut self, loading: &Loading) -> Option<Open> {
        let incomplete = loading.incomplete_scene()?;
        let supplied = self.take_if(|file| incomplete.missing.iter().any(|missing| missing.is_namesake_of(file)));
        if supplied.is_empty() {
            return None;
        }
        self.leader = Some(incomplete.request.target.clone());
        Some(Open { supplied: [&incomplete.request.supplied[..], &supplied].concat(), ..incomplete.request.clone() })
    }
}

/// The open scene, as far as it decides what a dropped file is for.
#[derive(SystemParam)]
struct Destination<'w> {
    document: Res<'w, Document>,
    scene: Res<'w, CurrentScene>,
    assets: Res<'w, SceneAssets>,
    loading: Loading<'w>,
    state: Res<'w, UiState>,
}

impl Destination<'_> {
    /// Whether the scene has the file already. In a browser a file is found by its name alone, and dropping it again
    /// is how it is reloaded.
    fn has(&self, file: &Source, came_with_scene: bool) -> bool {
        let wanted = || self.loading.wanted_files().iter().filter(|wanted| **wanted != self.document.target);
        let is_for_checking = self.state.tab == Tab::Compare && FileKind::of(file) == FileKind::Image;
        match file {
            Source::Memory(_) if came_with_scene || !is_for_checking => {
                wanted().any(|wanted| matches!(wanted, Source::Memory(_)) && wanted.file_name() == file.file_name())
            }
            _ => came_with_scene && wanted().any(|wanted| wanted == file),
        }
    }

    /// The missing file that this one would be, if it lay in the right folder.
    fn missing_namesake(&self, file: &Source) -> Option<&Source> {
        let wanted = self.loading.wanted_files().iter().filter(|wanted| !matches!(wanted, Source::Builtin(_)));
        wanted
            .filter(|wanted| *wanted != self.document.source())
            .find(|wanted| wanted.is_namesake_of(file) && !wanted.exists())
    }

    fn names(&self, file: &Source) -> bool {
        let mut is_named = false;
        each_file(&mut Scene::clone(&self.scene), |named| is_named |= named == file);
        is_named
    }

    /// Chooses a use for an extra picture that was dropped with a scene or a model. With a scene, it is taken for the
    /// student's own picture. With a model that has no texture, it becomes the texture.
    fn purpose_of_spare_picture(&self) -> Option<Purpose> {
        match self.assets.model(&self.document.target) {
            Some(model) => model.parts.iter().all(|(_, material)| material.texture.is_none()).then_some(Purpose::Open),
            None => Some(Purpose::StudentPicture),
        }
    }
}

/// Deals with the images and other files that came with a scene or a model, and are no part of it.
fn take_spare_files(drops: &mut Drops, destination: &Destination, notices: &mut Notices) -> Option<Action> {
    let is_spare =
        |file: &Source| FileKind::of(file) == FileKind::Image && destination.missing_namesake(file).is_none();
    let mut pictures = drops.take_if(is_spare);
    pictures.retain(|file| FileKind::Image.extensions().contains(&&*file.extension()));
    if let ([only], Some(purpose)) = (&pictures[..], destination.purpose_of_spare_picture()) {
        return Some(Action::UseFile(purpose, only.clone()));
    }
    if !pictures.is_empty() {
        let names = pictures.iter().map(Source::file_name).collect::<Vec<_>>().join(", ");
        let cause = msg!("drop-unused", name = destination.document.target.file_name(), names = names);
        notices.post(Activity::Opening, Diagnostic::from(cause).warning());
    }
    None
}

fn take_next(
    mut drops: ResMut<Drops>,
    destination: Destination,
    mut notices: ResMut<Notices>,
    mut actions: MessageWriter<Action>,
) {
    let completed = drops.complete_scene(&destination.loading);
    if std::mem::take(&mut drops.is_new) || completed.is_some() {
        notices.set(Activity::Opening, None);
    }
    if let Some(request) = completed {
        actions.write(Action::Open(request));
        return;
    }
    let joins = drops.leader.as_ref() == Some(&destination.document.target);
    if drops.leader.is_some() && !joins {
        // What came with a file that did not open has nowhere to go.
        drops.waiting.retain(leads);
    }
    // A scene that is next in line may want the same files.
    if drops.waiting.front().is_none_or(|next| FileKind::of(next) != FileKind::Scene) {
        drops.waiting.retain(|file| !destination.has(file, joins));
    }
    if joins
        && !drops.waiting.iter().any(leads)
        && let Some(action) = take_spare_files(&mut drops, &destination, &mut notices)
    {
        actions.write(action);
        return;
    }
    let Some(file) = drops.waiting.pop_front() else { return drops.leader = None };
    if let Some(missing) = destination.missing_namesake(&file) {
        if destination.names(missing) {
            actions.write(Action::UseFile(Purpose::Supply(missing.clone()), file));
        } else {
            notices.post(Activity::Opening, Diagnostic::new(&file, msg!("drop-elsewhere", file = missing)).warning());
        }
        return;
    }
    let is_added = joins && FileKind::of(&file) == FileKind::Model;
    if leads(&file) && !is_added {
        drops.leader = Some(file.clone());
    }
    actions.write(Action::UseFile(if is_added { Purpose::NewModel } else { Purpose::Open }, file));
}
