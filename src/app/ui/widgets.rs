//! Small controls that several panels share. They know nothing of scenes.

use std::ops::RangeInclusive;

use bevy::math::Vec3;
use bevy_egui::egui::{
    self, Align, Button, CollapsingHeader, Color32, ComboBox, DragValue, Layout, Response, RichText, Sense, Stroke, Ui,
    vec2,
};

use crate::base::{Choice, tr, tr_help};
use crate::cpu::explanation;
use crate::optics::{from_bytes, lighting::saturate, to_bytes};

pub fn color32(color: Vec3) -> Color32 {
    let [red, green, blue] = to_bytes(saturate(color));
    Color32::from_rgb(red, green, blue)
}

pub fn swatch(ui: &mut Ui, color: Vec3) {
    let (rect, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
    ui.painter().rect(rect, 3, color32(color), Stroke::new(1.0, Color32::from_gray(95)), egui::StrokeKind::Inside);
}

/// The width of each of `count` controls that share the rest of a row.
pub fn equal_width(ui: &Ui, count: usize) -> f32 {
    ((ui.available_width() - ui.spacing().item_spacing.x * (count - 1) as f32) / count as f32).floor()
}

/// One row, filled from its right end.
pub fn row_from_right<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}

/// Gives a control its key's explanation as a tooltip.
pub fn with_help(response: Response, key: &str) -> Response {
    match tr_help(key) {
        Some(help) => response.on_hover_text(help),
        None => response,
    }
}

/// Laying text out takes some 250 bytes a character, and a scene may hold a name of megabytes.
pub fn shortened(text: &str) -> String {
    const MOST: usize = 600;
    text.char_indices().nth(MOST).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Shows the start of a text that is too long to edit in a panel.
pub fn edit_unless_long(ui: &mut Ui, text: &mut String, edit: impl FnOnce(&mut Ui, &mut String)) {
    const MOST_BYTES: usize = 50_000;
    if text.len() <= MOST_BYTES {
        edit(ui, text);
    } else {
        ui.add(egui::Label::new(shortened(text)).truncate().show_tooltip_when_elided(false))
            .on_hover_text(tr("too-long-to-edit"));
    }
}

/// The most that a menu or list may take of a small window.
pub fn popup_height(ui: &Ui) -> f32 {
    ui.ctx().content_rect().height() - 52.0
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).weak()).wrap());
}

/// Its items touch, so that no click falls between two.
pub fn menu(ui: &mut Ui, key: &str, contents: impl FnOnce(&mut Ui)) {
    ui.menu_button(tr(key), |ui| {
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.interact_size.y, spacing.button_padding.x) = (vec2(6.0, 0.0), 26.0, 8.0);
        ui.set_min_width(150.0);
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        let height = popup_height(ui);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
    });
}

/// A part of a panel that folds away.
pub fn section(ui: &mut Ui, key: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    CollapsingHeader::new(RichText::new(tr(key)).strong())
        .id_salt(key)
        .default_open(open)
        .show_unindented(ui, contents);
}

/// What a field held when the user began to type in it.
struct Original<T> {
    id: egui::Id,
    value: T,
}

impl<T: Clone + Send + Sync + 'static> Original<T> {
    /// For the field that is about to be added, and holds `current`.
    fn of_next_field(ui: &Ui, current: &T) -> Self {
        let id = ui.next_auto_id().with("original");
        Self { id, value: ui.data(|data| data.get_temp(id)).unwrap_or_else(|| current.clone()) }
    }

    /// Returns the original value if Esc has just cancelled the typing.
    fn value_if_cancelled(self, ui: &Ui, field: &Response) -> Option<T> {
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(self.id, self.value));
            return None;
        }
        ui.data_mut(|data| data.remove::<T>(self.id));
        (field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(self.value)
    }
}

/// One line of text, which Esc puts back as it was. Returns whether it has changed.
pub fn text_line(ui: &mut Ui, text: &mut String, id: Option<egui::Id>, label: egui::Id) -> bool {
    let original = Original::of_next_field(ui, text);
    let edit = egui::TextEdit::singleline(text).desired_width(f32::INFINITY);
    let field = ui.add(if let Some(id) = id { edit.id(id) } else { edit }).labelled_by(label);
    let cancelled = original.value_if_cancelled(ui, &field).map(|original| *text = original);
    field.changed() || cancelled.is_some()
}

pub fn whole_number(ui: &mut Ui, value: &mut u32, range: RangeInclusive<u32>, step: f32, width: f32) -> Response {
    let mut real = *value as f32;
    let response = field_for_number(ui, &mut real, *range.start() as f32..=*range.end() as f32, step, width, 0);
    *value = real.round() as u32;
    response
}

/// A number to drag or type. Only finite ones inside `range` are taken.
pub fn number(ui: &mut Ui, value: &mut f32, range: RangeInclusive<f32>, step: f32, width: f32) -> Response {
    field_for_number(ui, value, range, step, width, 6)
}

/// It takes effect as it is typed. Text that is no number stands for the original value, and so does Esc.
fn field_for_number(
    ui: &mut Ui,
    value: &mut f32,
    range: RangeInclusive<f32>,
    step: f32,
    width: f32,
    decimals: usize,
) -> Response {
    let original = Original::of_next_field(ui, value);
    let fallback = f64::from(original.value);
    let mut edited = *value;
    let drag =
        DragValue::new(&mut edited).range(range).clamp_existing_to_range(false).speed(step).max_decimals(decimals);
    let drag = drag.custom_parser(move |text| {
        let number = text.trim().replace(['，', ',', '。'], ".").parse().ok();
        Some(number.filter(|number: &f64| number.is_finite()).unwrap_or(fallback))
    });
    let drag = drag.custom_formatter(|value, _| match value.abs() {
        size if size >= 1e6 || (size > 0.0 && size < 1e-3) => format!("{value:.1e}"),
        size if size >= 100.0 => explanation::number((value as f32 * 10.0).round() / 10.0),
        _ => explanation::number(value as f32),
    });
    let response = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        ui.add_sized([width, ui.spacing().interact_size.y], drag)
    });
    // Leaving the field hands back the rounded text, which is no edit unless something was typed.
    if !response.inner.lost_focus()
        || ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(_))))
    {
        *value = edited;
    }
    *value = original.value_if_cancelled(ui, &response.inner).unwrap_or(*value);
    response.inner
}

pub fn numbers(ui: &mut Ui, values: &mut [f32], range: RangeInclusive<f32>, step: f32, label: egui::Id) {
    let width = equal_width(ui, values.len());
    for value in values {
        number(ui, value, range.clone(), step, width).labelled_by(label);
    }
}

/// A picker and three numbers. The picker keeps the strength of a colour that is above 1.
pub fn color(ui: &mut Ui, color: &mut Vec3, label: egui::Id) {
    let strength = color.max_element().max(1.0);
    let shown = to_bytes(saturate(*color / strength));
    let mut picked = shown;
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.x = 30.0;
        ui.color_edit_button_srgb(&mut picked);
    });
    if picked != shown {
        *color = (from_bytes(picked) * strength * 1e3).round() / 1e3;
    }
    numbers(ui, color.as_mut(), 0.0..=1e3, 0.005, label);
}

/// Buttons side by side, of which one is on. Returns the one that was clicked.
pub fn segments(
    ui: &mut Ui,
    labels: impl IntoIterator<Item = String>,
    current: Option<usize>,
    width: f32,
) -> Option<usize> {
    let labels: Vec<String> = labels.into_iter().collect();
    let row = ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 2.0);
        let (font, count) = (egui::TextStyle::Button.resolve(ui.style()), labels.len() as f32);
        let needed =
            |label: &String| ui.painter().layout_no_wrap(label.clone(), font.clone(), Color32::WHITE).size().x + 6.0;
        let needed: Vec<f32> = labels.iter().map(needed).collect();
        // They are equally wide, unless a label would not fit.
        let (even, spare) = ((width + 2.0) / count, (width + 2.0 - needed.iter().sum::<f32>()) / count);
        let fits = needed.iter().all(|needed| *needed <= even);
        let clicks = labels.into_iter().enumerate().filter(|(index, label)| {
            let size = vec2((if fits { even } else { needed[*index] + spare } - 2.0).floor().max(0.0), 22.0);
            ui.add_sized(size, Button::new(label).selected(current == Some(*index))).clicked()
        });
        clicks.fold(None, |_, (index, _)| Some(index))
    });
    row.inner
}

pub fn choice(ui: &mut Ui, choice: &mut dyn Choice, width: f32) {
    let keys = || choice.names().iter().map(|name| format!("choice-{name}"));
    let clicked = if choice.names().len() <= 3 {
        segments(ui, keys().map(|key| tr(&key)), Some(choice.index()), width)
    } else {
        let list =
            ComboBox::from_id_salt(choice.names()).width(width).selected_text(choice.label()).show_ui(ui, |ui| {
                let clicks = keys()
                    .enumerate()
                    .filter(|(index, key)| ui.selectable_label(*index == choice.index(), tr(key)).clicked());
                clicks.fold(None, |_, (index, _)| Some(index))
            });
        list.inner.flatten()
    };
    if let Some(index) = clicked {
        choice.select(index);
    }
}

/// A small button without a frame, which screen readers and tests know by `key`'s text.
pub fn icon(ui: &mut Ui, symbol: &str, key: &str) -> Response {
    let response = ui
        .add_sized(
            [18.0, 20.0],
            Button::new(RichText::new(symbol).size(if symbol == "×" { 20.0 } else { 13.0 })).frame(false),
        )
        .on_hover_text(tr(key));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, ui.is_enabled(), tr(key)));
    response
}
