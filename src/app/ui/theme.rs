//! The look of the interface: its fonts, colours and spacing.

use bevy_egui::egui::style::{Spacing, WidgetVisuals};
use bevy_egui::egui::{
    self, Button, Color32, CornerRadius, FontId, Frame, Margin, Rect, RichText, Stroke, StrokeKind, TextStyle, Theme,
    Ui, Visuals, vec2,
};

// These colours are made for a dark background, such as a tag over the picture. In a panel, they go through `ink`.
pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 84);
pub const WARNING: Color32 = Color32::from_rgb(255, 190, 90);
pub const ERROR: Color32 = Color32::from_rgb(255, 125, 115);
pub const GOOD: Color32 = Color32::from_rgb(125, 220, 140);
pub const RED: Color32 = Color32::from_rgb(255, 105, 100);
pub const GREEN: Color32 = Color32::from_rgb(120, 225, 110);
pub const BLUE: Color32 = Color32::from_rgb(110, 165, 255);
/// The colours of the x, y and z axes.
pub const AXES: [Color32; 3] = [RED, GREEN, BLUE];
/// The darkest background, which lies behind the picture, lists and labels.
pub const BACKDROP: Color32 = Color32::from_rgb(18, 19, 22);
/// The dark rim that makes a line over the picture visible against any colour.
pub const LINE_RIM: Color32 = Color32::from_black_alpha(150);
/// The same kind of rim around a round marker.
pub const MARKER_RIM: Color32 = Color32::from_black_alpha(170);
pub const SWATCH_RIM: Color32 = Color32::from_gray(110);
const SELECTED: Color32 = Color32::from_rgb(48, 98, 168);
/// On a light panel, each channel of a colour is squared, which makes it purer, and then multiplied by this. Text then
/// has a contrast of 4.5 or more.
const LIGHT_THEME_INK: f32 = 0.58;

/// The colours that differ between the dark theme and the light one.
struct Palette {
    panel: Color32,
    bar: Color32,
    /// The background of lists, plots and fields.
    well: Color32,
    line: Color32,
    text: Color32,
    weak_text: Color32,
    /// The fill of a control at rest, under the pointer, and while it is pressed.
    controls: [Color32; 3],
    selected: Color32,
    selected_text: Color32,
}

const DARK: Palette = Palette {
    panel: Color32::from_rgb(31, 33, 38),
    bar: Color32::from_rgb(25, 26, 30),
    well: BACKDROP,
    line: Color32::from_gray(54),
    text: Color32::from_gray(218),
    weak_text: Color32::from_gray(155),
    controls: [Color32::from_rgb(52, 55, 63), Color32::from_rgb(70, 74, 85), Color32::from_rgb(84, 89, 102)],
    selected: SELECTED,
    selected_text: Color32::WHITE,
};

const LIGHT: Palette = Palette {
    panel: Color32::from_rgb(246, 247, 249),
    bar: Color32::from_rgb(234, 236, 240),
    well: Color32::WHITE,
    line: Color32::from_gray(200),
    text: Color32::from_gray(30),
    weak_text: Color32::from_gray(92),
    controls: [Color32::from_rgb(220, 223, 229), Color32::from_rgb(203, 208, 217), Color32::from_rgb(188, 194, 206)],
    selected: Color32::from_rgb(160, 196, 245),
    selected_text: Color32::BLACK,
};

impl Palette {
    fn of(visuals: &Visuals) -> &'static Self {
        if visuals.dark_mode { &DARK } else { &LIGHT }
    }
}

/// The height of a button, a field, or a row of them.
pub const ROW_HEIGHT: f32 = 22.0;
/// The vertical gap between two rows.
pub const ROW_GAP: f32 = 5.0;
pub const CORNER_RADIUS: u8 = 4;
pub const CARD_SIDE_MARGIN: i8 = 11;
pub const FONT_SIZE: f32 = 13.0;
const SMALL_FONT_SIZE: f32 = 11.5;
const HEADING_FONT_SIZE: f32 = 16.0;

pub fn install(context: &egui::Context) {
    context.set_fonts(super::fonts::built_in());
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(set_style);
}

fn set_style(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(HEADING_FONT_SIZE)),
        (TextStyle::Body, FontId::proportional(FONT_SIZE)),
        (TextStyle::Button, FontId::proportional(FONT_SIZE)),
        (TextStyle::Small, FontId::proportional(SMALL_FONT_SIZE)),
        (TextStyle::Monospace, FontId::monospace(SMALL_FONT_SIZE)),
    ]);
    style.interaction.selectable_labels = false;
    // Any animation would keep the window drawing.
    style.animation_time = 0.0;
    set_spacing(&mut style.spacing);
    set_visuals(&mut style.visuals);
}

fn set_spacing(spacing: &mut Spacing) {
    spacing.item_spacing = vec2(6.0, ROW_GAP);
    spacing.button_padding = vec2(7.0, 0.5);
    spacing.interact_size = vec2(40.0, ROW_HEIGHT);
    spacing.indent = 16.0;
    spacing.tooltip_width = 320.0;
    spacing.combo_height = 420.0;
    // This is for the sliders of the colour picker.
    spacing.slider_width = 160.0;
}

fn set_visuals(visuals: &mut Visuals) {
    let palette = Palette::of(visuals);
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.extreme_bg_color = palette.well;
    visuals.weak_text_color = Some(palette.weak_text);
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke.color = palette.selected_text;
    visuals.slider_trailing_fill = true;
    visuals.indent_has_left_vline = false;
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = palette.text;
    widgets.noninteractive.bg_stroke.color = palette.line;
    widgets.inactive.fg_stroke.color = palette.text;
    for (widget, fill) in
        [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active].into_iter().zip(palette.controls)
    {
        set_widget_fill(widget, fill);
    }
}

fn set_widget_fill(widget: &mut WidgetVisuals, fill: Color32) {
    widget.bg_fill = fill;
    widget.weak_bg_fill = fill;
    widget.corner_radius = CornerRadius::same(CORNER_RADIUS);
    widget.expansion = 0.0;
}

/// One of the colours above, made readable on a panel: it is darkened in the light theme.
pub fn ink(ui: &Ui, color: Color32) -> Color32 {
    if ui.visuals().dark_mode {
        return color;
    }
    let [red, green, blue, _] =
        color.to_array().map(|level| (f32::from(level).powi(2) / 255.0 * LIGHT_THEME_INK) as u8);
    Color32::from_rgb(red, green, blue)
}

/// Draws attention to a part of a panel.
pub fn outline(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, CORNER_RADIUS, Stroke::new(1.5, ink(ui, ACCENT)), StrokeKind::Inside);
}

/// The frame of the menu bar and of the status line.
pub fn bar(ui: &Ui) -> Frame {
    Frame::new().fill(Palette::of(ui.visuals()).bar).inner_margin(Margin::symmetric(8, 0))
}

/// The frame of the side panel.
pub fn side(ui: &Ui) -> Frame {
    Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin { left: 12, right: 0, top: 8, bottom: 0 })
}

/// The frame of a card, in a panel or over the picture.
pub fn card(ui: &Ui) -> Frame {
    Frame::new()
        .fill(ui.visuals().extreme_bg_color)
        .corner_radius(6)
        .inner_margin(Margin::symmetric(CARD_SIDE_MARGIN, 8))
}

pub fn dialog(ui: &Ui) -> Frame {
    let visuals = ui.visuals();
    Frame::new().fill(visuals.panel_fill).stroke(visuals.window_stroke).corner_radius(8).inner_margin(18)
}

/// The highlighted button that gives the usual answer to a question.
pub fn primary(text: String) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE)).fill(SELECTED).min_size(vec2(64.0, 0.0))
}
