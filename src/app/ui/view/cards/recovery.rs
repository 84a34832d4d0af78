//! The card that offers to restore the edits that an earlier window left unsaved.

use bevy_egui::egui::{Key, Ui};

use crate::app::document::Recovery;
use crate::app::prelude::*;
use crate::app::ui::{Action, scene_name, theme, widgets};

pub fn show(InMut(ui): InMut<Ui>, mut recovery: ResMut<Recovery>, mut actions: MessageWriter<Action>) {
    let Some(offer) = &recovery.offer else { return };
    let name = scene_name(&offer.target);
    widgets::colored(ui, theme::ACCENT, tr("recovery-title"));
    ui.label(msg!("recovery-text", name = name).to_string());
    ui.add_space(4.0);
    widgets::row_from_right(ui, |ui| {
        let is_entered = is_unclaimed_enter_pressed(ui);
        if ui.add(theme::primary(tr("recovery-restore"))).clicked() || is_entered {
            actions.write(Action::Restore);
        }
        if ui.button(tr("recovery-discard")).clicked() {
            recovery.discard_offer();
        }
    });
}

/// The card takes no focus, since the scene can be played behind it. So it takes an Enter that nothing else wants.
fn is_unclaimed_enter_pressed(ui: &Ui) -> bool {
    let is_keyboard_free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
    is_keyboard_free && ui.input(|input| input.key_pressed(Key::Enter))
}
