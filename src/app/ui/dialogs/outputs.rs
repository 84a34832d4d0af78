//! The dialogs for what the user takes out of the lab: a link and OpenGL code.

use bevy_egui::egui::{Label, RichText, ScrollArea, Ui};

use super::{buttons, fit_to_window, heading_for};
use crate::app::prelude::*;
use crate::app::ui::{theme, widgets};
use crate::base::{Message, machine};

/// Shows a link. The link is copied when the dialog opens, and again at each click on Copy.
pub fn link(ui: &mut Ui, address: &str, description: &Message, left_out: &[String], has_tried_copy: &mut bool) {
    ui.heading(heading_for("menu-share"));
    let has_copied = *has_tried_copy && machine::has_copied(address);
    ui.label(RichText::new(if has_copied { tr("share-copied") } else { tr("share-not-copied") }).strong());
    ui.label(description.to_string());
    let start_of_address = RichText::new(widgets::shortened(address)).monospace().weak();
    ui.add(Label::new(start_of_address).truncate().show_tooltip_when_elided(false));
    if !left_out.is_empty() {
        let names = widgets::shortened(&left_out.join(", "));
        widgets::warning(ui, msg!("share-left-out", names = names).to_string());
    }

    buttons::row(ui, "close", |ui| {
        if ui.add(theme::primary(tr("copy"))).clicked() || !*has_tried_copy {
            ui.ctx().copy_text(address.to_owned());
            *has_tried_copy = true;
        }
        // Copying leaves the dialog open.
        false
    });
}

pub fn opengl_code(ui: &mut Ui, code: &str) {
    ui.heading(heading_for("menu-export"));
    fit_to_window(ui, ScrollArea::both()).show(ui, |ui| {
        ui.add(Label::new(RichText::new(code).monospace()).selectable(true).extend());
    });

    let copies = buttons::row(ui, "close", |ui| buttons::default_button(ui, theme::primary(tr("copy"))));
    if copies {
        ui.ctx().copy_text(code.to_owned());
    }
}
