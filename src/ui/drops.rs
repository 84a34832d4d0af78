//! Files that are dropped together are taken one by one, each when the last has loaded.

use std::collections::VecDeque;

use super::{Action, Lab};
use crate::{files::Source, scene::schema::FileKind};

#[derive(Default)]
pub struct Drops {
    waiting: VecDeque<Source>,
    /// The scene or model that the waiting files came with.
    leader: Option<Source>,
}

fn leads(file: &Source) -> bool {
    matches!(FileKind::of(file), FileKind::Scene | FileKind::Model)
}

impl Drops {
    /// Scenes go first and models next, since they may use the files that follow.
    pub fn add(&mut self, files: impl IntoIterator<Item = Source>) {
        self.waiting.extend(files);
        self.waiting.make_contiguous().sort_by_key(|file| (!leads(file), FileKind::of(file) != FileKind::Scene));
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }
}

pub fn take_next(lab: &mut Lab) {
    let (drops, document) = (&mut lab.desk.drops, &*lab.document);
    if document.is_loading() || lab.desk.dialog.is_some() || !lab.desk.actions.is_empty() {
        return;
    }
    let joins = drops.leader.as_ref() == Some(&document.target);
    if drops.leader.is_some() {
        // What came with a file that did not open has nowhere to go.
        let is_used = |file: &Source| document.resources().stamps().any(|(used, _)| used == file);
        drops.waiting.retain(|file| if joins { !is_used(file) } else { leads(file) });
    }
    let Some(file) = drops.waiting.pop_front() else { return drops.leader = None };
    if joins && FileKind::of(&file) == FileKind::Model {
        return lab.act(Action::AddModel(file));
    }
    if leads(&file) {
        drops.leader = Some(file.clone());
    }
    lab.act(Action::Receive(file.path().into()));
}
