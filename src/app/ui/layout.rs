//! Shares the window among the bars, the panel, the lesson and the view.
//!
//! The panel is at the right, and a lesson is below the picture. In an upright window, such as a phone's, the panel is
//! at the bottom, and can be folded.

use bevy_egui::egui::{self, CentralPanel, Frame, Margin, Panel, Ui, Vec2};

use super::text_editor::{self, TextEditor};
use super::view::cards;
use super::{UiState, lesson, menus, panels, run, status_line, theme, view};
use crate::app::document::Document;
use crate::app::prelude::*;

const PANEL_WIDTH: f32 = 372.0;
/// In a narrow window the side panel takes half of the width, but never less than this.
const NARROW_PANEL_WIDTH: f32 = 324.0;
/// The text editor and the review of shaders take this share of the window's width, up to [`MAX_TEXT_EDITOR_WIDTH`].
const TEXT_EDITOR_SHARE: f32 = 0.42;
const MAX_TEXT_EDITOR_WIDTH: f32 = 720.0;
const MENU_HEIGHT: f32 = 32.0;
const STATUS_HEIGHT: f32 = 24.0;
/// The window's first size, which leaves 800×600 for the view.
pub const WINDOW_SIZE: Vec2 = Vec2::new(800.0 + PANEL_WIDTH, 600.0 + MENU_HEIGHT + STATUS_HEIGHT);

/// A window counts as upright if it is higher than it is wide, and narrower than this. Beside a side panel, its picture
/// would be a strip.
const MAX_UPRIGHT_WIDTH: f32 = 840.0;
/// The shares of an upright window's height that the panel takes: usually, under a lesson, and for practice or text.
const BOTTOM_PANEL_SHARE: f32 = 0.5;
const BOTTOM_PANEL_SHARE_IN_LESSON: f32 = 0.42;
const TALL_BOTTOM_PANEL_SHARE: f32 = 0.58;
/// A folded panel has only its row of tabs.
const FOLDED_PANEL_HEIGHT: f32 = 42.0;

/// The interface is enlarged only as far as leaves this much room in a window that lies on its side.
const MIN_ROOM: Vec2 = Vec2::new(500.0, 270.0);
/// The same for an upright window.
const MIN_UPRIGHT_ROOM: Vec2 = Vec2::new(335.0, 480.0);
/// In a window as narrow as this, which is a phone's, the interface is enlarged for fingers by [`PHONE_ZOOM`].
const MAX_PHONE_WIDTH: f32 = 500.0;
const PHONE_ZOOM: f32 = 1.15;
/// The largest zoom that fits is rounded down to a step of 5%.
const ZOOM_STEPS_PER_UNIT: f32 = 20.0;
/// The fraction of a step that is added first, so that a rounding error does not cost a whole step.
const ZOOM_STEP_TOLERANCE: f32 = 0.01;

pub fn is_upright(context: &egui::Context) -> bool {
    let size = context.content_rect().size();
    size.x < MAX_UPRIGHT_WIDTH && size.y > size.x
}

/// The zoom of the interface: the one that the user wants, or the largest that fits. A small window never reduces it
/// below 1.
pub fn zoom_for(context: &egui::Context, wanted: f32) -> f32 {
    let unzoomed_size = context.content_rect().size() * context.zoom_factor();
    let is_portrait = unzoomed_size.y > unzoomed_size.x;
    let wanted = if is_portrait && unzoomed_size.x < MAX_PHONE_WIDTH { wanted * PHONE_ZOOM } else { wanted };

    let fitting_zoom = (unzoomed_size / if is_portrait { MIN_UPRIGHT_ROOM } else { MIN_ROOM }).min_elem();
    let steps = (fitting_zoom * ZOOM_STEPS_PER_UNIT + ZOOM_STEP_TOLERANCE).floor();
    wanted.min((steps / ZOOM_STEPS_PER_UNIT).max(1.0))
}

pub fn show(world: &mut World, ui: &mut Ui) {
    let mut has_shown_cards = false;
    if !world.resource::<UiState>().hides_panels {
        show_bars(world, ui);
        has_shown_cards = show_panel(world, ui);
    }
    if !world.resource::<UiState>().is_embedded {
        lesson::show(world, ui);
    }
    CentralPanel::no_frame().show(ui, |ui| {
        view::show(world, ui);
        cards::show_over_picture(world, ui, has_shown_cards);
    });
}

fn show_bars(world: &mut World, ui: &mut Ui) {
    let menu_bar = Panel::top("menus").exact_size(MENU_HEIGHT).frame(theme::bar(ui));
    menu_bar.show(ui, |ui| menus::show(world, ui));

    let status_bar = Panel::bottom("status").exact_size(STATUS_HEIGHT).frame(theme::bar(ui));
    status_bar.show(ui, |ui| run(world, ui, status_line::show));
}

/// Shows the tabs, or the text editor in their place. Returns whether the panel has also shown the cards.
fn show_panel(world: &mut World, ui: &mut Ui) -> bool {
    let is_editing_text = world.resource::<TextEditor>().open.is_some();
    let is_folded = is_upright(ui.ctx()) && world.resource::<UiState>().is_panel_folded && !is_editing_text;
    let panel = if is_folded {
        Panel::bottom("panel").exact_size(FOLDED_PANEL_HEIGHT)
    } else if is_upright(ui.ctx()) {
        Panel::bottom("panel").exact_size((ui.available_height() * bottom_panel_share(world)).round())
    } else {
        Panel::right("side")
            .exact_size(side_panel_width(ui.available_width(), is_editing_text || panels::review::is_shown(world)))
    };

    panel.resizable(false).frame(theme::side(ui)).show(ui, |ui| {
        if !is_folded {
            cards::show_in_panel(world, ui);
        }
        if is_editing_text {
            let margin = Margin { right: panels::RIGHT_MARGIN, ..Margin::ZERO };
            Frame::new().inner_margin(margin).show(ui, |ui| text_editor::show(world, ui));
        } else {
            panels::show(world, ui, is_folded);
        }
    });
    !is_folded
}

fn side_panel_width(window_width: f32, shows_code: bool) -> f32 {
    let tabs_width = (window_width / 2.0).clamp(NARROW_PANEL_WIDTH, PANEL_WIDTH);
    let editor_width = (window_width * TEXT_EDITOR_SHARE).clamp(tabs_width, MAX_TEXT_EDITOR_WIDTH);
    if shows_code { editor_width.round() } else { tabs_width.round() }
}

fn bottom_panel_share(world: &World) -> f32 {
    if world.resource::<TextEditor>().open.is_some() || world.resource::<Document>().is_practice() {
        TALL_BOTTOM_PANEL_SHARE
    } else if world.resource::<ActiveScene>().scene.lesson != default() {
        BOTTOM_PANEL_SHARE_IN_LESSON
    } else {
        BOTTOM_PANEL_SHARE
    }
}
