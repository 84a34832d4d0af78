//! Small controls that several panels share. They know nothing of scenes.
//!
//! A parameter called `key` is a key of the locale files. One called `label` is the id of the label that names the
//! control for screen readers and tests.

mod answers;
mod choices;
mod entry;
mod menu;

pub use answers::{Verdict, answer_button, answer_field, parse_answer};
use bevy::math::Vec3;
use bevy_egui::egui::{
    Align, Align2, Button, CollapsingHeader, Color32, FontId, Label, Layout, Response, RichText, Sense, Stroke,
    StrokeKind, TextStyle, Ui, WidgetInfo, WidgetType, vec2,
};
pub use choices::{choice, segments};
pub use entry::{color, color_with_strength, edit_unless_long, number, numbers, text_line, whole_number};
pub use menu::{ARROW_KEYS, handle_menu_bar_keys, menu, menu_with_button};

use super::theme;
use crate::base::{tr, tr_help};
use crate::optics::lighting::saturate;
use crate::optics::to_bytes;

pub const ICON_WIDTH: f32 = 18.0;
/// The room that an icon takes in a row, with the gap beside it.
pub const ICON_ROOM: f32 = 24.0;
const ICON_HEIGHT: f32 = 20.0;
/// The font size of the cross on a button that removes something.
const CROSS_FONT_SIZE: f32 = 20.0;
const SWATCH_SIDE: f32 = 16.0;
/// Longer texts are cut. Laying text out takes some 250 bytes a character, and a scene may hold a name of megabytes.
const MAX_SHOWN_CHARS: usize = 600;

/// Converts a colour to egui's type, clamping each channel to the range from 0 to 1.
pub fn color32(color: Vec3) -> Color32 {
    let [red, green, blue] = to_bytes(saturate(color));
    Color32::from_rgb(red, green, blue)
}

/// Shows a small square of a colour.
pub fn swatch(ui: &mut Ui, color: Vec3) {
    let (rect, _) = ui.allocate_exact_size(vec2(SWATCH_SIDE, SWATCH_SIDE), Sense::hover());
    ui.painter().rect(rect, 3, color32(color), Stroke::new(1.0, theme::SWATCH_RIM), StrokeKind::Inside);
}

/// The width of each of `count` controls that share the rest of a row.
pub fn equal_width(ui: &Ui, count: usize) -> f32 {
    let gaps = ui.spacing().item_spacing.x * (count - 1) as f32;
    ((ui.available_width() - gaps) / count as f32).floor()
}

/// The width of a text on a button, without any padding.
pub fn button_text_width(ui: &Ui, text: String) -> f32 {
    let font = TextStyle::Button.resolve(ui.style());
    ui.painter().layout_no_wrap(text, font, Color32::WHITE).size().x
}

/// Adds one row, which `contents` fills from its right end.
pub fn row_from_right<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}

/// Gives a control its key's help text as a tooltip, if the key has one.
pub fn with_help(response: Response, key: &str) -> Response {
    match tr_help(key) {
        Some(help) => response.on_hover_text(help),
        None => response,
    }
}

/// Cuts a text down to [`MAX_SHOWN_CHARS`]. Any text that comes from a file goes through this before it is shown.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Shows a hint in dim text.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

/// Shows a text in one of the theme's colours.
pub fn colored(ui: &mut Ui, color: Color32, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).color(theme::ink(ui, color))).wrap())
}

pub fn warning(ui: &mut Ui, text: impl Into<String>) {
    colored(ui, theme::WARNING, text);
}

/// Adds a part of a panel that folds away.
pub fn section(ui: &mut Ui, key: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    let header = CollapsingHeader::new(RichText::new(tr(key)).strong()).id_salt(key).default_open(starts_open);
    header.show_unindented(ui, contents);
}

/// Adds a small button without a frame. Screen readers and tests know it by `key`'s text.
pub fn icon(ui: &mut Ui, symbol: &str, key: &str) -> Response {
    let button = Button::new(RichText::new(symbol).size(theme::FONT_SIZE)).frame(false);
    let response = ui.add_sized([ICON_WIDTH, ICON_HEIGHT], button).on_hover_text(tr(key));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), tr(key)));
    response
}

/// Adds the [`icon`] that removes something.
pub fn remove_icon(ui: &mut Ui) -> Response {
    let response = icon(ui, "", "remove");
    // As the button's own text, a cross of this size would make its row taller than the others.
    let font = FontId::proportional(CROSS_FONT_SIZE);
    let color = ui.style().interact(&response).text_color();
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, "×", font, color);
    response
}
