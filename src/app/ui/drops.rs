//! Files that are dropped together are taken one by one, each when the last has loaded.

use std::collections::VecDeque;

use super::ActiveDialog;
use super::actions::{Action, Purpose};
use crate::app::document::{Document, Loading, SceneAssets};
use crate::scene::{lessons::lessons_in, schema::FileKind};
use crate::{app::prelude::*, base::IN_BROWSER};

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
    }
}

fn take_next(
    mut drops: ResMut<Drops>,
    document: Res<Document>,
    assets: Res<SceneAssets>,
    mut actions: MessageWriter<Action>,
) {
    let joins = drops.leader.as_ref() == Some(&document.target);
    if drops.leader.is_some() {
        // What came with a file that did not open has nowhere to go.
        let is_used = |file: &Source| assets.stamps().any(|(used, _)| used == file);
        drops.waiting.retain(|file| if joins { !is_used(file) } else { leads(file) });
    }
    // A file that the scene has been looking for, as in a browser, is taken in by the reload.
    if IN_BROWSER {
        drops
            .waiting
            .retain(|file| assets.stamps().all(|(used, _)| used.file_name() != file.file_name()) || leads(file));
    }
    let Some(file) = drops.waiting.pop_front() else { return drops.leader = None };
    let is_added = joins && FileKind::of(&file) == FileKind::Model;
    if leads(&file) && !is_added {
        drops.leader = Some(file.clone());
    }
    actions.write(Action::Use(if is_added { Purpose::NewModel } else { Purpose::Open }, file));
}
