//! The card that lists the keys and the uses of the mouse.
//!
//! At first it only says how to move the globe and how to look around. Each of those hints goes once it has been used.

use bevy_egui::egui::{Align2, Grid, RichText, TextStyle, TextWrapMode, Ui};

use super::{GAP, area};
use crate::app::document::Document;
use crate::app::prelude::*;
use crate::app::progress::Progress;
use crate::app::ui::{UiState, layout, theme};
use crate::app::viewport::Comparison;
use crate::app::world::Steering;
use crate::base::tr_help;

/// The hints show only if the view is at least this wide. In a narrower one they would reach the globe.
const MIN_VIEW_WIDTH: f32 = 320.0;
/// The picture shows through the card by this much.
const OPACITY: f32 = 0.8;
/// The locale keys of the rows that show only in a scene with something to steer.
const STEERING_ROWS: [&str; 5] = ["help-x", "help-y", "help-z", "help-turn", "help-tip"];
const GENERAL_ROWS: [&str; 9] = [
    "help-pause",
    "help-step",
    "help-reset",
    "help-orbit",
    "help-pan",
    "help-zoom",
    "help-hide",
    "help-panels",
    "help-menus",
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HelpCard>();
    app.add_observer(toggle);
    app.add_observer(reset);
    app.add_systems(Update, note_steering.after(AppSystems::Play));
}

/// A request to show the whole list of keys, or to hide the card if it shows that.
#[derive(Event)]
pub struct ToggleHelpCard;

/// A request to forget that the user asked for the card, because another scene is about to open. A card that the user
/// has hidden stays hidden.
#[derive(Event)]
pub struct ResetHelpCard;

#[derive(Resource, Default)]
pub struct HelpCard {
    /// Whether the user wants the whole list of keys. It is `None` until the user has said, and the hints show then.
    is_wanted: Option<bool>,
}

fn toggle(_: On<ToggleHelpCard>, mut card: ResMut<HelpCard>) {
    card.is_wanted = Some(card.is_wanted != Some(true));
}

fn reset(_: On<ResetHelpCard>, mut card: ResMut<HelpCard>) {
    if card.is_wanted == Some(true) {
        card.is_wanted = None;
    }
}

fn note_steering(steering: Res<Steering>, active: Res<ActiveScene>, mut progress: ResMut<Progress>) {
    if steering.is_active() && active.has_steered() && !progress.has_steered {
        progress.has_steered = true;
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    active: Res<ActiveScene>,
    comparison: Res<Comparison>,
    document: Res<Document>,
    progress: Res<Progress>,
    state: Res<UiState>,
    card: Res<HelpCard>,
) {
    let can_steer = active.has_steered();
    let steering_rows: &[&str] = if can_steer { &STEERING_ROWS } else { &[] };
    if card.is_wanted == Some(true) {
        return see_through_card(ui, |ui| table_of_keys(ui, &[steering_rows, &GENERAL_ROWS].concat()));
    }

    // The hints show only where there is something to steer, and they would cover nothing important.
    let is_busy = active.scene.lesson != default()
        || document.is_practice()
        || *comparison != Comparison::None
        || state.tab.probes();
    if card.is_wanted.is_some() || !can_steer || is_busy || ui.max_rect().width() < MIN_VIEW_WIDTH {
        return;
    }
    // An upright window is most likely a phone's, which has no keys.
    let hints_at_keys = !progress.has_steered && !layout::is_upright(ui.ctx());
    if hints_at_keys || !progress.has_orbited {
        see_through_card(ui, |ui| {
            if hints_at_keys {
                ui.label(RichText::new(tr("hint-keys")).strong());
                table_of_keys(ui, steering_rows);
            }
            if !progress.has_orbited {
                ui.label(RichText::new(tr("hint-orbit")).strong());
            }
        });
    }
}

/// Adds a card in a corner of the view. The picture behind it takes the clicks.
fn see_through_card(ui: &Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = theme::card(ui).multiply_with_opacity(OPACITY);
    // In an upright window the top right is too near the lamp.
    let corner = if layout::is_upright(ui.ctx()) { Align2::LEFT_BOTTOM } else { Align2::RIGHT_TOP };
    area("help", corner, ui.max_rect().shrink(GAP)).interactable(false).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        frame.show(ui, contents);
    });
}

fn table_of_keys(ui: &mut Ui, rows: &[&str]) {
    Grid::new(rows.len()).min_row_height(0.0).spacing([10.0, 1.0]).show(ui, |ui| {
        ui.style_mut().override_text_style = Some(TextStyle::Small);
        for key in rows {
            ui.colored_label(theme::ink(ui, theme::ACCENT), tr(key));
            ui.label(tr_help(key).unwrap_or_default());
            ui.end_row();
        }
    });
}
