//! Fields into which the user types text, numbers and colours. In a field of one line, Esc puts the old value back.

use std::ops::RangeInclusive;

use bevy::math::Vec3;
use bevy_egui::egui::{self, DragValue, Event, Key, Label, Response, Slider, TextEdit, Ui};

use super::{equal_width, shortened};
use crate::base::tr;
use crate::cpu::explanation;
use crate::optics::lighting::saturate;
use crate::optics::{from_bytes, to_bytes};

/// A longer text is not edited in a panel.
const MAX_EDITABLE_BYTES: usize = 50_000;
/// The decimals that a dragged number keeps.
const MAX_DECIMALS: usize = 6;
/// Numbers whose size is outside this range are written with an exponent.
const PLAIN_MAGNITUDES: std::ops::Range<f64> = 1e-3..1e6;
/// Numbers of at least this size are shown with one decimal.
const ONE_DECIMAL_FROM: f64 = 100.0;
const COLOR_PICKER_WIDTH: f32 = 30.0;
/// The largest value that can be typed for a channel of a colour.
const MAX_CHANNEL: f32 = 1000.0;
/// How much a channel changes for each point that it is dragged.
const CHANNEL_STEP: f32 = 0.005;
/// A picked colour is rounded to thousandths.
const PICKED_STEPS_PER_UNIT: f32 = 1000.0;

/// What a field held when the user began to type in it.
struct Original<T> {
    /// The value is kept in egui's memory under this id while the field has the focus.
    id: egui::Id,
    value: T,
}

impl<T: Clone + Send + Sync + 'static> Original<T> {
    /// Looks up the original value of the field that is about to be added, and that holds `current`.
    fn of_next_field(ui: &Ui, current: &T) -> Self {
        let id = ui.next_auto_id().with("original");
        let value = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| current.clone());
        Self { id, value }
    }

    /// Returns the original value if Esc has just cancelled the typing.
    fn value_if_cancelled(self, ui: &Ui, field: &Response) -> Option<T> {
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(self.id, self.value));
            return None;
        }
        ui.data_mut(|data| data.remove::<T>(self.id));
        let is_cancelled = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        is_cancelled.then_some(self.value)
    }
}

/// Lets `edit` add a field for the text. If the text is too long to edit in a panel, this shows its start instead.
pub fn edit_unless_long(ui: &mut Ui, text: &mut String, edit: impl FnOnce(&mut Ui, &mut String)) {
    if text.len() <= MAX_EDITABLE_BYTES {
        edit(ui, text);
    } else {
        let start = Label::new(shortened(text)).truncate().show_tooltip_when_elided(false);
        ui.add(start).on_hover_text(tr("too-long-to-edit"));
    }
}

/// Adds a field for one line of text, and returns whether the text has changed.
pub fn text_line(ui: &mut Ui, text: &mut String, id: Option<egui::Id>, label: egui::Id) -> bool {
    let original = Original::of_next_field(ui, text);
    let mut edit = TextEdit::singleline(text).desired_width(f32::INFINITY);
    if let Some(id) = id {
        edit = edit.id(id);
    }
    let field = ui.add(edit).labelled_by(label);

    if let Some(original_text) = original.value_if_cancelled(ui, &field) {
        *text = original_text;
        return true;
    }
    field.changed()
}

/// Adds a [`number`] field that takes only whole numbers.
pub fn whole_number(ui: &mut Ui, value: &mut u32, range: RangeInclusive<u32>, step: f32, width: f32) -> Response {
    let mut real = *value as f32;
    let real_range = *range.start() as f32..=*range.end() as f32;
    let response = number_field(ui, &mut real, real_range, step, width, 0);
    *value = real.round() as u32;
    response
}

/// Adds a number to drag or type. It takes only finite numbers inside `range`, and a drag of one point changes it by
/// `step`.
pub fn number(ui: &mut Ui, value: &mut f32, range: RangeInclusive<f32>, step: f32, width: f32) -> Response {
    number_field(ui, value, range, step, width, MAX_DECIMALS)
}

/// The number takes effect as it is typed. Text that is not a number stands for the original value, and so does Esc.
fn number_field(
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
    let drag_value = DragValue::new(&mut edited)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(step)
        .max_decimals(decimals)
        .custom_parser(move |text| Some(parse_number(text).unwrap_or(fallback)))
        .custom_formatter(|value, _| format_number(value));
    let scope = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        ui.add_sized([width, ui.spacing().interact_size.y], drag_value)
    });
    let field = scope.inner;

    // Leaving the field hands back the rounded text, which is not an edit unless something was typed.
    if !field.lost_focus() || was_text_typed(ui) {
        *value = edited;
    }
    if let Some(original_value) = original.value_if_cancelled(ui, &field) {
        *value = original_value;
    }
    field
}

fn was_text_typed(ui: &Ui) -> bool {
    ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))))
}

/// Reads a finite number. Its decimal point may also be a comma, or a Chinese comma or full stop.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    let number: f64 = text.trim().replace(['，', ',', '。'], ".").parse().ok()?;
    number.is_finite().then_some(number)
}

/// Writes a number briefly enough for a narrow field.
fn format_number(value: f64) -> String {
    let size = value.abs();
    if size > 0.0 && !PLAIN_MAGNITUDES.contains(&size) {
        format!("{value:.1e}")
    } else if size >= ONE_DECIMAL_FROM {
        explanation::format_number((value as f32 * 10.0).round() / 10.0)
    } else {
        explanation::format_number(value as f32)
    }
}

/// Fills the rest of a row with a [`number`] field for each value.
pub fn numbers(ui: &mut Ui, values: &mut [f32], range: RangeInclusive<f32>, step: f32, label: egui::Id) {
    let width = equal_width(ui, values.len());
    for value in values {
        number(ui, value, range.clone(), step, width).labelled_by(label);
    }
}

/// Adds a colour picker and three numbers.
pub fn color(ui: &mut Ui, color: &mut Vec3, label: egui::Id) {
    color_picker(ui, color, label);
    numbers(ui, color.as_mut(), 0.0..=MAX_CHANNEL, CHANNEL_STEP, label);
}

/// Adds a colour picker, and a slider from 0 to `max_strength` for the colour's strongest channel.
pub fn color_with_strength(ui: &mut Ui, color: &mut Vec3, max_strength: f32, label: egui::Id) {
    color_picker(ui, color, label);

    // Black has no hue, so the last one is remembered for when the slider comes up again.
    let hue_id = ui.id().with("hue");
    let before = color.max_element();
    let remembered_hue = ui.data(|data| data.get_temp(hue_id)).unwrap_or(Vec3::ONE);
    let is_dragging = ui.input(|input| input.pointer.is_decidedly_dragging());
    let was_hue_changed = !(remembered_hue * before).abs_diff_eq(*color, 1.0 / PICKED_STEPS_PER_UNIT);
    let hue = if before > 0.0 && (was_hue_changed || !is_dragging) { *color / before } else { remembered_hue };
    ui.data_mut(|data| data.insert_temp(hue_id, hue));

    let mut strength = before;
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = Slider::new(&mut strength, 0.0..=max_strength).show_value(false).clamping(egui::SliderClamping::Never);
    ui.add(slider).labelled_by(label).on_hover_text(explanation::format_tuple(color.as_ref()));
    if strength != before {
        *color = rounded(hue * strength.max(0.0));
    }
}

/// The picker keeps the strength of a colour that is above 1.
fn color_picker(ui: &mut Ui, color: &mut Vec3, label: egui::Id) {
    let strength = color.max_element().max(1.0);
    let shown = to_bytes(saturate(*color / strength));
    let mut picked = shown;
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.x = COLOR_PICKER_WIDTH;
        ui.color_edit_button_srgb(&mut picked).labelled_by(label);
    });
    if picked != shown {
        *color = rounded(from_bytes(picked) * strength);
    }
}

fn rounded(color: Vec3) -> Vec3 {
    (color * PICKED_STEPS_PER_UNIT).round() / PICKED_STEPS_PER_UNIT
}
