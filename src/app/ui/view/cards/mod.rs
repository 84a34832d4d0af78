//! The cards that lie over the picture: the keys, a lesson, an offer to restore edits, and problems.

mod help;
mod lesson;
mod problems;
mod recovery;

use bevy_egui::egui::{Align2, Area, Order, Rect, Ui};
pub use help::{ResetHelpCard, ToggleHelpCard};

use crate::app::prelude::*;
use crate::app::ui::{UiState, run, theme};

/// The gap between a card and the edge of the view.
const GAP: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((help::plugin, lesson::plugin));
}

pub fn show(world: &mut World, ui: &mut Ui) {
    if !world.resource::<UiState>().is_embedded {
        run(world, ui, help::show);
        run(world, ui, lesson::show);
        run(world, ui, recovery::show);
    }
    problems::show(world, ui);
}

/// Where a card lies, and how it looks.
struct Card {
    /// egui remembers the card's state under this name.
    name: &'static str,
    corner: Align2,
    /// Whether the picture shows through the card, and takes the clicks on it.
    is_see_through: bool,
}

impl Card {
    /// Draws the card. `contents` is also given the part of the view that cards may cover.
    fn show(&self, ui: &Ui, contents: impl FnOnce(&mut Ui, Rect)) {
        let room = ui.max_rect().shrink(GAP);
        let frame = if self.is_see_through { theme::card() } else { theme::card().fill(theme::BACKDROP) };
        Area::new(self.name.into())
            .order(Order::Middle)
            .pivot(self.corner)
            .fixed_pos(self.corner.pos_in_rect(&room))
            .fade_in(false)
            .interactable(!self.is_see_through)
            .show(ui.ctx(), |ui| frame.show(ui, |ui| contents(ui, room)));
    }
}

/// The width for a card's contents: `wanted`, or less if the card would not fit in `room`.
fn content_width(room: Rect, wanted: f32) -> f32 {
    let side_margins = 2.0 * f32::from(theme::CARD_SIDE_MARGIN);
    (room.width() - side_margins).clamp(0.0, wanted)
}
