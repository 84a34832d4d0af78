//! The questions that are asked before work is lost. Each returns the action that the user has answered with.

use bevy_egui::egui::Ui;

use super::buttons::{self, Answer};
use super::{ActiveDialog, Dialog};
use crate::app::document::{Document, Edit};
use crate::app::prelude::*;
use crate::app::ui::actions::{Action, Purpose};
use crate::app::ui::export::Exporting;
use crate::app::ui::scene_name;
use crate::scene::schema::FileKind;

/// Offers to save before `next` leaves the scene. Text with an error cannot be saved, so then it offers to show that
/// text instead.
pub fn unsaved(ui: &mut Ui, document: &Document, next: &Action) -> Option<Action> {
    let name = scene_name(&document.target);
    let keep = if let Some(kind) = document.first_unapplied() {
        ui.heading(msg!("unapplied-title", name = name).to_string());
        ui.label(msg!("unapplied-text", text = kind.title()).to_string());
        Answer { key: "unapplied-show", action: Action::EditText(kind) }
    } else {
        // What is saved is the scene around a student's shaders, and never their files.
        let is_glsl = FileKind::of(&document.target) == FileKind::Glsl;
        ui.heading(if is_glsl { tr("unsaved-scene-title") } else { msg!("unsaved-title", name = name).to_string() });
        ui.label(tr("unsaved-text"));
        Answer { key: "menu-save", action: Action::Save(Some(Box::new(next.clone()))) }
    };
    let discard = Answer { key: "unsaved-discard", action: Action::Confirmed(Box::new(next.clone())) };
    buttons::two_answers(ui, keep, discard)
}

/// Offers to abandon the export that `next` waits for.
pub fn wait_for_export(ui: &mut Ui, exporting: &mut Exporting, next: &Action) -> Option<Action> {
    ui.label(tr("exporting-text"));
    let abandons = buttons::row(ui, "cancel", |ui| ui.button(tr("exporting-abandon")).clicked());
    if !abandons {
        return None;
    }
    *exporting = default();
    Some(next.clone())
}

/// Closes [`Dialog::WaitForExport`] when the export has ended, and sends the action that was waiting.
pub fn continue_after_export(
    InMut(ui): InMut<Ui>,
    mut active: ResMut<ActiveDialog>,
    exporting: Res<Exporting>,
    mut actions: MessageWriter<Action>,
) {
    let Some(Dialog::WaitForExport { next }) = &active.0 else { return };
    if exporting.is_busy() {
        return;
    }
    // After a failure the scene stays open, so that the user can read the notice.
    if exporting.done.is_some() {
        actions.write(next.clone());
    }
    active.0 = None;
    ui.ctx().request_repaint();
}

pub fn revert(ui: &mut Ui, document: &Document) -> Option<Action> {
    ui.heading(msg!("revert-title", name = scene_name(&document.target)).to_string());
    ui.label(tr("revert-text"));
    let reverts = buttons::row(ui, "cancel", |ui| ui.button(tr("menu-revert")).clicked());
    reverts.then(|| Action::Confirmed(Box::new(Action::Edit(Edit::Revert))))
}

/// Asks whether to replace a file that has changes of its own, or to save under another name.
pub fn overwrite(ui: &mut Ui, document: &Document, file: &Source, next: Option<Box<Action>>) -> Option<Action> {
    ui.heading(msg!("overwrite-title", name = scene_name(&document.target)).to_string());
    ui.label(tr("overwrite-text"));
    let purpose = Purpose::SaveAs(next);
    let save_as = Answer { key: "menu-save-as", action: Action::ChooseFile(purpose.clone()) };
    let replace = Answer { key: "dialog-replace", action: Action::UseFile(purpose, file.clone()) };
    buttons::two_answers(ui, save_as, replace)
}
