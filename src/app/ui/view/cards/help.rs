//! The card that lists the keys and the uses of the mouse.

use bevy_egui::egui::{Align2, Grid, TextStyle, Ui};

use super::Card;
use crate::app::prelude::*;
use crate::app::ui::theme;
use crate::app::viewport::Comparison;
use crate::base::tr_help;

const CARD: Card = Card { name: "help", corner: Align2::RIGHT_TOP, is_see_through: true };
/// The card shows by default only if both sides of the view are longer than this.
const MIN_VIEW_SIDE: f32 = 240.0;
/// The locale keys of the rows that show only in a scene with something to steer.
const STEERING_ROWS: [&str; 5] = ["help-x", "help-y", "help-z", "help-turn", "help-tip"];
const GENERAL_ROWS: [&str; 7] =
    ["help-pause", "help-step", "help-reset", "help-orbit", "help-pan", "help-zoom", "help-hide"];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HelpCard>();
    app.add_observer(toggle);
    app.add_observer(reset);
}

/// A request to show the card if it is hidden, and to hide it if it shows.
#[derive(Event)]
pub struct ToggleHelpCard;

/// A request to forget that the user asked for the card, because another scene is about to open. A card that the user
/// has hidden stays hidden.
#[derive(Event)]
pub struct ResetHelpCard;

#[derive(Resource, Default)]
pub struct HelpCard {
    /// Whether the user wants the card. It is `None` until the user has said.
    is_wanted: Option<bool>,
    shows_by_default: bool,
}

impl HelpCard {
    fn is_shown(&self) -> bool {
        self.is_wanted.unwrap_or(self.shows_by_default)
    }
}

fn toggle(_: On<ToggleHelpCard>, mut card: ResMut<HelpCard>) {
    card.is_wanted = Some(!card.is_shown());
}

fn reset(_: On<ResetHelpCard>, mut card: ResMut<HelpCard>) {
    if card.is_wanted == Some(true) {
        card.is_wanted = None;
    }
}

pub fn show(InMut(ui): InMut<Ui>, active: Res<ActiveScene>, comparison: Res<Comparison>, mut card: ResMut<HelpCard>) {
    // By default it shows only where there is something to steer, and it would cover nothing important.
    let can_steer = active.has_steered();
    let has_room = ui.max_rect().size().min_elem() > MIN_VIEW_SIDE;
    let has_lesson = active.scene.lesson != default();
    card.shows_by_default = can_steer && has_room && !has_lesson && *comparison == Comparison::None;

    if card.is_shown() {
        CARD.show(ui, |ui, _| table_of_keys(ui, can_steer));
    }
}

fn table_of_keys(ui: &mut Ui, can_steer: bool) {
    let steering_rows: &[&str] = if can_steer { &STEERING_ROWS } else { &[] };
    ui.style_mut().override_text_style = Some(TextStyle::Small);
    Grid::new("keys").min_row_height(0.0).spacing([10.0, 1.0]).show(ui, |ui| {
        for key in steering_rows.iter().chain(&GENERAL_ROWS) {
            ui.colored_label(theme::ACCENT, tr(key));
            ui.label(tr_help(key).unwrap_or_default());
            ui.end_row();
        }
    });
}
