//! The control for each type of value that a key of the scene can have.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Button, ComboBox, Slider, SliderClamping, TextEdit, Ui};

use crate::app::prelude::*;
use crate::app::ui::{theme, widgets};
use crate::base::limits;
use crate::scene::schema::{NumberRange, Slot};
use crate::scene::{Mistake, Mistakes};

/// The width of the number beside a slider.
pub const NUMBER_WIDTH: f32 = 58.0;
/// A longer list is edited in the file.
const MAX_LIST_ROWS: usize = 24;
/// A slider for a count ends here, if the count may be far larger.
const MAX_USUAL_COUNT: f32 = 128.0;
/// A slider for positive values is logarithmic if it reaches beyond this.
const LOGARITHMIC_ABOVE: f32 = 1000.0;
/// Dragging a number by this many points takes it from one end of its slider to the other.
const DRAG_ACROSS_SLIDER: f32 = 400.0;
/// How much a coordinate of a point changes for each point that it is dragged.
const COORDINATE_STEP: f32 = 0.05;
/// The same for either number of a pair.
const PAIR_STEP: f32 = 0.02;
/// The same for a scale factor or an entry of a matrix.
const FACTOR_STEP: f32 = 0.01;

/// Shows the control for a slot. `materials` are the names of the scene's materials, as shown and as stored.
pub fn show(ui: &mut Ui, slot: &mut Slot, label: egui::Id, materials: &[(String, String)]) {
    match slot {
        Slot::Real(value, range) => slider_and_number(ui, value, range, label),
        Slot::Count(value, range) => count(ui, value, range, label),
        Slot::Pair(pair) => widgets::numbers(ui, pair.as_mut(), NumberRange::ANY, PAIR_STEP, label),
        Slot::Vector(vector, step) => widgets::numbers(ui, vector.as_mut(), NumberRange::ANY, *step, label),
        Slot::Size(size) => linked_size(ui, size, label),
        Slot::Color(color) => widgets::color(ui, color, label),
        Slot::Corners(corners) => list(ui, &mut corners[..], |ui, corner| coordinates(ui, corner.as_mut(), label)),
        Slot::Pixels(size) => picture_size(ui, size, label),
        Slot::Matrix(matrix) => affine_matrix(ui, matrix, label),
        // This is checked here, before `make_mut` copies a long list.
        Slot::Rows(rows) if rows.len() > MAX_LIST_ROWS => {
            ui.weak(msg!("list-in-file", count = rows.len()).to_string());
        }
        Slot::Rows(rows) => list(ui, Arc::make_mut(rows), |ui, row| coordinates(ui, row.as_mut(), label)),
        Slot::Choice(choice) => widgets::choice(ui, *choice, ui.available_width()),
        Slot::Line(text) => widgets::edit_unless_long(ui, text, |ui, text| {
            widgets::text_line(ui, text, None, label);
        }),
        Slot::Prose(text) => widgets::edit_unless_long(ui, text, |ui, text| {
            let edit = TextEdit::multiline(text).desired_rows(3).desired_width(f32::INFINITY);
            ui.vertical(|ui| ui.add(edit).labelled_by(label));
        }),
        Slot::MaterialName(name) => material_choice(ui, name, materials),
        Slot::MaterialNames(names) => list(ui, names, |ui, name| material_choice(ui, name, materials)),
        // The row itself shows these.
        Slot::Flag(_) | Slot::Mistakes(_) | Slot::File(..) | Slot::Named(_) => {}
        // The chart's panel has its own controls for these.
        Slot::Reals(_) | Slot::Colors(_) => {}
        // Only a step has these, and steps are edited as text.
        Slot::Lines(_) | Slot::Interval(_) => {}
    }
}

/// Adds a slider for the usual values, and a number into which any allowed value can be typed.
pub fn slider_and_number(ui: &mut Ui, value: &mut f32, range: &NumberRange, label: egui::Id) {
    let is_logarithmic = *range.usual.start() > 0.0 && *range.usual.end() > LOGARITHMIC_ABOVE;
    let slider = Slider::new(value, range.usual.clone())
        .logarithmic(is_logarithmic)
        .show_value(false)
        .clamping(SliderClamping::Never);
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    ui.add(slider).labelled_by(label);
    *value = value.clamp(*range.allowed.start(), *range.allowed.end());

    let step = (range.usual.end() - range.usual.start()) / DRAG_ACROSS_SLIDER;
    widgets::number(ui, value, range.allowed.clone(), step, NUMBER_WIDTH).labelled_by(label);
}

fn count(ui: &mut Ui, count: &mut u32, allowed: &RangeInclusive<u32>, label: egui::Id) {
    let min = *allowed.start() as f32;
    let max = *allowed.end() as f32;
    let usual_max = if max <= limits::SHADOW_MAP_SIDE as f32 { max } else { max.min(MAX_USUAL_COUNT) };

    let mut value = *count as f32;
    slider_and_number(ui, &mut value, &NumberRange { allowed: min..=max, usual: min..=usual_max }, label);
    *count = value.round() as u32;
}

fn coordinates(ui: &mut Ui, values: &mut [f32], label: egui::Id) {
    widgets::numbers(ui, values, NumberRange::ANY, COORDINATE_STEP, label);
}

/// Edits a width and a height in pixels. Either both are 0, which means that no size is set, or neither is.
fn picture_size(ui: &mut Ui, size: &mut UVec2, label: egui::Id) {
    let had_size = *size != UVec2::ZERO;
    let mut sides = size.as_vec2();
    widgets::numbers(ui, sides.as_mut(), 0.0..=limits::RENDER_SIDE as f32, 1.0, label);

    let sides = sides.round().as_uvec2();
    *size = if sides.min_element() > 0 {
        sides
    } else if had_size {
        UVec2::ZERO
    } else {
        UVec2::splat(sides.max_element())
    };
}

/// Edits the first three rows of a matrix.
fn affine_matrix(ui: &mut Ui, matrix: &mut Mat4, label: egui::Id) {
    let mut rows = matrix.transpose().to_cols_array_2d();
    list(ui, &mut rows[..3], |ui, row| widgets::numbers(ui, row, NumberRange::ANY, FACTOR_STEP, label));
    *matrix = Mat4::from_cols_array_2d(&rows).transpose();
}

/// Shows a row for each item. A list that is empty or long gets a note that it is edited in the file.
fn list<T>(ui: &mut Ui, items: &mut [T], show_row: impl Fn(&mut Ui, &mut T)) {
    if items.is_empty() || items.len() > MAX_LIST_ROWS {
        widgets::note(ui, msg!("list-in-file", count = items.len()).to_string());
        return;
    }
    ui.vertical(|ui| {
        for (index, item) in items.iter_mut().enumerate() {
            ui.push_id(index, |ui| ui.horizontal(|ui| show_row(ui, item)));
        }
    });
}

/// Edits a size along x, y and z. One number stands for all three, until a button separates them.
fn linked_size(ui: &mut Ui, size: &mut Vec3, label: egui::Id) {
    let id = ui.id().with("apart");
    let was_separated = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let mut is_separate = was_separated || *size != Vec3::splat(size.x);

    let button = ui.add_sized([30.0, theme::ROW_HEIGHT], Button::new("xyz").small().selected(is_separate));
    if widgets::with_help(button, "size-apart").clicked() {
        is_separate = !is_separate;
        *size = Vec3::splat(size.x);
        ui.data_mut(|data| data.insert_temp(id, is_separate));
    }

    if is_separate {
        widgets::numbers(ui, size.as_mut(), NumberRange::ANY, FACTOR_STEP, label);
    } else {
        widgets::numbers(ui, std::slice::from_mut(&mut size.x), NumberRange::ANY, FACTOR_STEP, label);
        *size = Vec3::splat(size.x);
    }
}

/// Chooses a material by its name. The empty name stands for the object's own material.
fn material_choice(ui: &mut Ui, name: &mut String, materials: &[(String, String)]) {
    let text_for = |name: &str| match materials.iter().find(|(_, stored)| stored == name) {
        Some((shown, _)) => widgets::shortened(shown),
        None => tr("material-own"),
    };
    let combo_box =
        ComboBox::from_id_salt("material").width(ui.available_width()).truncate().selected_text(text_for(name));
    combo_box.show_ui(ui, |ui| {
        ui.selectable_value(name, String::new(), text_for(""));
        for (_, material) in materials {
            ui.selectable_value(name, material.clone(), text_for(material));
        }
    });
}

/// Shows a checkbox for each classic mistake, with advice under those that are on.
pub fn mistakes(ui: &mut Ui, chosen: &mut Mistakes) {
    for mistake in Mistake::all() {
        let mut is_on = chosen.contains(&mistake);
        let is_clicked = ui.checkbox(&mut is_on, mistake.title()).on_hover_text(mistake.advice()).clicked();
        if is_clicked && is_on {
            chosen.insert(mistake);
        } else if is_clicked {
            chosen.remove(&mistake);
        } else if is_on {
            ui.indent(mistake, |ui| widgets::note(ui, mistake.advice()));
        }
    }
}
