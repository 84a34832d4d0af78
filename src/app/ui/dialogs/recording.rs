//! The dialog that shows the progress of a series of pictures.

use bevy_egui::egui::{Key, ProgressBar, Ui};

use super::{ActiveDialog, Dialog};
use crate::app::prelude::*;
use crate::app::ui::export::Exporting;
use crate::app::ui::widgets;

/// Keeps [`Dialog::Recording`] open for as long as a series is being drawn, since the view then shows other scenes.
pub fn follow_recording(_: InMut<Ui>, mut active: ResMut<ActiveDialog>, exporting: Res<Exporting>) {
    match (&active.0, exporting.recorded_share()) {
        (None, Some(_)) => active.0 = Some(Dialog::Recording),
        (Some(Dialog::Recording), None) => active.0 = None,
        _ => {}
    }
}

/// Shows how far a series has come, and lets the user give it up.
pub fn show(ui: &mut Ui, exporting: &mut Exporting) {
    ui.label(tr("status-exporting"));
    ui.add(ProgressBar::new(exporting.recorded_share().unwrap_or(1.0)).show_percentage());
    let is_clicked = widgets::row_from_right(ui, |ui| ui.button(tr("cancel")).clicked());
    if is_clicked || ui.input(|input| input.key_pressed(Key::Escape)) {
        *exporting = default();
    }
}
