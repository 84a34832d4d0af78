//! Keeps the user's work: it asks before work is lost, and serves the requests to save and to restore.

use super::actions::{Action, Purpose};
use super::dialogs::{ActiveDialog, Dialog};
use super::export::Exporting;
use crate::app::document::{AbandonedEdits, CurrentScene, Document, Edit, Recovery, Restore, Save, SaveStatus};
use crate::app::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(save_scene);
    app.add_observer(save_scene_as);
    app.add_observer(restore_edits);
}

/// Everything that an action might lose.
#[derive(SystemParam)]
pub struct UnsavedWork<'w> {
    document: Res<'w, Document>,
    scene: Res<'w, CurrentScene>,
    exporting: Res<'w, Exporting>,
}

impl UnsavedWork<'_> {
    /// The question to ask first, if the action would lose work. There is none for an [`Action::Confirmed`].
    pub fn question_before(&self, action: &Action) -> Option<Dialog> {
        if action.leaves_scene() && self.exporting.is_busy() {
            Some(Dialog::WaitForExport { next: action.clone() })
        } else if action.leaves_scene() && self.document.is_dirty(&self.scene) {
            Some(Dialog::Unsaved { next: action.clone() })
        } else if *action == Action::Edit(Edit::Revert) && self.document.has_typed_text() {
            Some(Dialog::Revert)
        } else {
            None
        }
    }
}

/// A request to save the scene in its own file. The user is asked first if it has none, or if that file has changed.
#[derive(Event)]
pub struct SaveScene {
    /// The action that follows if the save works.
    pub next: Option<Box<Action>>,
}

/// A request to save the scene in this file, whatever the file holds.
#[derive(Event)]
pub struct SaveSceneAs {
    pub file: Source,
    /// The action that follows if the save works.
    pub next: Option<Box<Action>>,
}

/// A request to restore the unsaved edits that an earlier window left behind.
#[derive(Event)]
pub struct RestoreEdits;

fn save_scene(
    request: On<SaveScene>,
    mut commands: Commands,
    document: Res<Document>,
    mut dialog: ResMut<ActiveDialog>,
) {
    let next = request.next.clone();
    let Some(file) = document.own_file().cloned() else {
        dialog.0 = Some(Dialog::ChooseFile { purpose: Purpose::SaveAs(next), job: None });
        return;
    };
    if document.save_would_overwrite() {
        dialog.0 = Some(Dialog::Overwrite { file, next });
    } else {
        commands.trigger(SaveSceneAs { file, next });
    }
}

fn save_scene_as(request: On<SaveSceneAs>, mut commands: Commands) {
    commands.trigger(Save(request.file.clone()));
    if let Some(next) = request.next.as_deref() {
        // Commands run in order, so this one sees how the save went.
        commands.run_system_cached_with(continue_if_saved, next.clone());
    }
}

fn continue_if_saved(In(next): In<Action>, status: Res<SaveStatus>, mut actions: MessageWriter<Action>) {
    if *status == SaveStatus::Done {
        actions.write(next);
    }
}

fn restore_edits(_: On<RestoreEdits>, mut commands: Commands, recovery: Res<Recovery>, mut notices: ResMut<Notices>) {
    let outcome = recovery.offer.as_ref().map(AbandonedEdits::work);
    if let Some(work) = notices.unless_failed(Activity::Opening, outcome) {
        commands.trigger(Restore(work.into()));
    }
}
