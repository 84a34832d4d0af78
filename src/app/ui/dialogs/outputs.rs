//! The dialogs for what the user takes out of the lab: a figure, a link and OpenGL code.

use bevy::render::renderer::RenderDevice;
use bevy_egui::egui::{Label, RichText, ScrollArea, Ui};

use super::{buttons, fit_to_window, heading_for};
use crate::app::prelude::*;
use crate::app::ui::actions::{Action, Purpose};
use crate::app::ui::{theme, widgets};
use crate::base::limits;

const SIDE_FIELD_WIDTH: f32 = 64.0;

/// Asks for a figure's size. Once the user has accepted it, this returns the action that asks for the file.
pub fn figure_size(ui: &mut Ui, size: &mut UVec2, device: Option<&RenderDevice>) -> Option<Action> {
    let max_side = match device {
        Some(device) => limits::RENDER_SIDE.min(device.limits().max_texture_dimension_2d),
        None => limits::RENDER_SIDE,
    };
    // The suggested size has the view's shape, so a very narrow view suggests a height that cannot be drawn.
    *size = shrunk_to_fit(*size, max_side);

    ui.heading(heading_for("menu-figure"));
    ui.label(tr("figure-text"));
    ui.horizontal(|ui| {
        side_field(ui, tr("figure-width"), &mut size.x, max_side);
        side_field(ui, tr("figure-height"), &mut size.y, max_side);
    });

    let exports = buttons::row(ui, "cancel", |ui| buttons::default_button(ui, theme::primary(tr("figure-export"))));
    exports.then_some(Action::ChooseFile(Purpose::Figure(*size)))
}

/// Reduces a size, and keeps its shape, until neither side is longer than `max_side`.
fn shrunk_to_fit(size: UVec2, max_side: u32) -> UVec2 {
    let scale = (max_side as f32 / size.max_element() as f32).min(1.0);
    (size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE)
}

fn side_field(ui: &mut Ui, name: String, pixels: &mut u32, max_side: u32) {
    let label = ui.label(name);
    widgets::whole_number(ui, pixels, 1..=max_side, 1.0, SIDE_FIELD_WIDTH).labelled_by(label.id);
    ui.add_space(10.0);
}

/// Shows a link to the scene. The link is copied when the dialog opens, and again at each click on Copy.
pub fn link(ui: &mut Ui, address: &str, left_out: &[String], is_copied: &mut bool) {
    ui.heading(heading_for("menu-share"));
    ui.label(msg!("share-text", count = address.len()).to_string());
    let start_of_address = RichText::new(widgets::shortened(address)).monospace().weak();
    ui.add(Label::new(start_of_address).truncate().show_tooltip_when_elided(false));
    if !left_out.is_empty() {
        let names = widgets::shortened(&left_out.join(", "));
        ui.colored_label(theme::WARNING, msg!("share-left-out", names = names).to_string());
    }

    buttons::row(ui, "close", |ui| {
        if ui.add(theme::primary(tr("copy"))).clicked() || !*is_copied {
            ui.ctx().copy_text(address.to_owned());
            *is_copied = true;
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
