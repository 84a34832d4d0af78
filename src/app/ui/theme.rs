//! Fonts, colours and spacing.

use std::sync::Arc;

use bevy_egui::egui::{
    self, Button, Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, RichText,
    Stroke, TextStyle, Theme, vec2,
};

use crate::base::machine;

pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 84);
pub const WARNING: Color32 = Color32::from_rgb(255, 190, 90);
pub const ERROR: Color32 = Color32::from_rgb(255, 125, 115);
pub const GOOD: Color32 = Color32::from_rgb(125, 220, 140);
/// For x, y and z.
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(255, 105, 100), Color32::from_rgb(120, 225, 110), Color32::from_rgb(110, 165, 255)];
pub const BACKDROP: Color32 = Color32::from_rgb(18, 19, 22);
const PANEL: Color32 = Color32::from_rgb(31, 33, 38);
const BAR: Color32 = Color32::from_rgb(25, 26, 30);
const SELECTED: Color32 = Color32::from_rgb(48, 98, 168);

pub fn install(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let bytes = machine::embedded(machine::FONT.as_ref()).expect("the font is embedded");
    fonts.font_data.insert("sans".into(), Arc::new(FontData::from_static(bytes)));
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "sans".into());
    fonts.families.entry(FontFamily::Monospace).or_default().insert(1, "sans".into());
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(style);
}

fn style(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(16.0)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Monospace, FontId::monospace(11.5)),
    ]);
    style.interaction.selectable_labels = false;
    // Any animation keeps the window drawing.
    style.animation_time = 0.0;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(6.0, 5.0), vec2(7.0, 0.5), vec2(40.0, 22.0));
    (spacing.indent, spacing.tooltip_width, spacing.combo_height) = (16.0, 320.0, 420.0);
    // Of the colour picker.
    spacing.slider_width = 160.0;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BACKDROP);
    visuals.weak_text_color = Some(Color32::from_gray(155));
    (visuals.selection.bg_fill, visuals.selection.stroke.color) = (SELECTED, Color32::WHITE);
    (visuals.slider_trailing_fill, visuals.indent_has_left_vline, visuals.text_cursor.blink) = (true, false, false);
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = Color32::from_gray(212);
    widgets.noninteractive.bg_stroke.color = Color32::from_gray(54);
    widgets.inactive.fg_stroke.color = Color32::from_gray(224);
    for (state, fill) in [
        (&mut widgets.inactive, [52, 55, 63]),
        (&mut widgets.hovered, [70, 74, 85]),
        (&mut widgets.active, [84, 89, 102]),
    ] {
        state.bg_fill = Color32::from_rgb(fill[0], fill[1], fill[2]);
        (state.weak_bg_fill, state.corner_radius, state.expansion) = (state.bg_fill, CornerRadius::same(4), 0.0);
    }
}

pub fn bar() -> Frame {
    Frame::new().fill(BAR).inner_margin(Margin::symmetric(8, 0))
}

pub fn side() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin { left: 12, right: 0, top: 8, bottom: 0 })
}

/// Over the picture.
pub fn card() -> Frame {
    Frame::new()
        .fill(Color32::from_rgba_unmultiplied(16, 17, 20, 205))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(11, 8))
}

pub fn dialog() -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, Color32::from_gray(70))).corner_radius(8).inner_margin(18)
}

pub fn primary(text: String) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE)).fill(SELECTED).min_size(vec2(64.0, 0.0))
}
