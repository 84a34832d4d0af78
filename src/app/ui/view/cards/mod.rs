//! The cards: the keys, an offer to restore edits, and problems.
//!
//! Only the keys lie over the picture. The others are in the panel, unless that is hidden or folded.

mod help;
mod problems;
mod recovery;

use bevy_egui::egui::{Align2, Area, Frame, Margin, Order, Panel, Rect, Ui};
pub use help::{ResetHelpCard, ToggleHelpCard};

use crate::app::document::Recovery;
use crate::app::prelude::*;
use crate::app::ui::panels::RIGHT_MARGIN;
use crate::app::ui::{Action, UiState, run, theme};

/// The gap between a card and the edge of the view.
pub const GAP: f32 = 10.0;
/// The widest that a card of problems gets over the picture.
const MAX_WIDTH: f32 = 540.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(help::plugin);
}

/// Shows the offer at the top of the panel, and the problems at its foot, where they move no control as they come.
pub fn show_in_panel(world: &mut World, ui: &mut Ui) {
    let frame = Frame::new().inner_margin(Margin { right: RIGHT_MARGIN, bottom: 8, ..Margin::ZERO });
    // The scope counts as one widget whether or not there are cards, so the fields after it keep their ids.
    ui.scope(|ui| {
        if world.resource::<Recovery>().offer.is_some() {
            frame.show(ui, |ui| framed(ui, |ui| run(world, ui, recovery::show)));
        }
    });
    let height = ui.available_height();
    let problems = problems::current(world);
    let foot = Panel::bottom("problems").resizable(false).show_separator_line(false);
    if problems.is_empty() {
        foot.exact_size(0.0).frame(Frame::NONE).show(ui, |_| ());
    } else {
        foot.frame(frame).show(ui, |ui| framed(ui, |ui| problems::show(world, ui, &problems, height)));
    }
}

/// Shows the cards that lie over the picture. `has_shown_cards` says whether [`show_in_panel`] has shown the others.
pub fn show_over_picture(world: &mut World, ui: &mut Ui, has_shown_cards: bool) {
    let room = ui.max_rect().shrink(GAP);
    let state = world.resource::<UiState>();
    let is_embedded = state.is_embedded;
    if state.hides_panels && !is_embedded {
        // Without a keyboard, this is the only way back.
        area("way back", Align2::LEFT_TOP, room).show(ui.ctx(), |ui| {
            if ui.button(tr("panels-show")).clicked() {
                world.write_message(Action::TogglePanels);
            }
        });
    }

    let problems = if has_shown_cards { Vec::new() } else { problems::current(world) };
    let has_offer = !has_shown_cards && world.resource::<Recovery>().offer.is_some();
    if has_offer || !problems.is_empty() {
        area("messages", Align2::LEFT_BOTTOM, room).show(ui.ctx(), |ui| {
            ui.set_width(room.width().clamp(0.0, MAX_WIDTH));
            if has_offer {
                framed(ui, |ui| run(world, ui, recovery::show));
            }
            if !problems.is_empty() {
                framed(ui, |ui| problems::show(world, ui, &problems, room.height()));
            }
        });
    } else if !is_embedded {
        run(world, ui, help::show);
    }
}

/// A layer over the picture, in one corner of `room`.
pub fn area(name: &'static str, corner: Align2, room: Rect) -> Area {
    Area::new(name.into()).order(Order::Middle).pivot(corner).fixed_pos(corner.pos_in_rect(&room)).fade_in(false)
}

/// Adds a card that is as wide as there is room for.
fn framed(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}
