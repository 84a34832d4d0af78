//! The Material tab for a sphere chart: the values of its rows and columns, and the light that falls on it.

use bevy_egui::egui::{self, Button, RichText, Ui, vec2};

use super::plot;
use crate::app::prelude::*;
use crate::app::ui::fields::{self, NUMBER_WIDTH, TableEditor};
use crate::app::ui::{theme, widgets};
use crate::base::limits;
use crate::cpu::Probe;
use crate::scene::schema::NumberRange;
use crate::scene::{Chart, Section};

/// The number of shininess fields on one line of the panel.
const FIELDS_PER_LINE: usize = 5;
/// A new row has twice the shininess of the last one, but no more than this.
const MAX_NEW_SHININESS: f32 = 1000.0;
/// A new column has this value for ks, and for each channel of kd.
const NEW_COLUMN_VALUE: f32 = 0.5;
/// How much a shininess changes for each point that it is dragged.
const SHININESS_STEP: f32 = 0.2;
/// The same for ks.
const SPECULAR_STEP: f32 = 0.005;
/// The room for the label "ks", with the gaps beside it.
const SPECULAR_LABEL_ROOM: f32 = 36.0;
/// The level that stands for an intensity of 1.
const FULL_LEVEL: f32 = 255.0;
/// The largest level that can be typed, which is an intensity of 10.
const MAX_LEVEL: f32 = 2550.0;

pub fn show(ui: &mut Ui, editor: &mut TableEditor, probe: Option<&Probe>) {
    let Some(chart) = &mut editor.scene.chart else { return };
    row_values(ui, chart);
    ui.separator();
    column_values(ui, chart);
    let first_material = chart.material(0, 0);

    widgets::section(ui, "chart-light", true, |ui| light_controls(ui, editor));
    widgets::section(ui, "lighting-specular", false, |ui| {
        fields::only_keys(ui, editor, Section::Lighting, &["shading", "specular"]);
        let material = probe.and_then(Probe::material).unwrap_or(first_material);
        plot::show(ui, &material, editor.scene.lighting.model.specular, probe);
    });
}

/// The locale keys of the heading of a list: its title, and the buttons that add and remove its last entry.
struct ListHeading {
    title: &'static str,
    add: &'static str,
    remove: &'static str,
}

impl ListHeading {
    /// Shows the heading, and changes `count` when a button is clicked. Returns the id of the title.
    fn show(&self, ui: &mut Ui, count: &mut usize) -> egui::Id {
        let can_remove = *count > 1;
        let can_add = *count < limits::CHART_SIDE;
        let row = ui.horizontal(|ui| {
            let title = widgets::with_help(ui.label(RichText::new(tr(self.title)).strong()), self.title);
            widgets::row_from_right(ui, |ui| {
                if ui.add_enabled(can_remove, Button::new(tr(self.remove))).clicked() {
                    *count -= 1;
                }
                if ui.add_enabled(can_add, Button::new(tr(self.add))).clicked() {
                    *count += 1;
                }
            });
            title.id
        });
        row.inner
    }
}

/// Edits the shininess of each row of spheres.
fn row_values(ui: &mut Ui, chart: &mut Chart) {
    let heading = ListHeading { title: "chart-shininess", add: "chart-add-row", remove: "chart-remove-row" };
    let mut count = chart.shininess.len();
    let label = heading.show(ui, &mut count);
    let new_shininess = chart.shininess.last().map_or(1.0, |last| (last * 2.0).min(MAX_NEW_SHININESS));
    chart.shininess.resize(count, new_shininess);

    let width = widgets::equal_width(ui, FIELDS_PER_LINE);
    for line in chart.shininess.chunks_mut(FIELDS_PER_LINE) {
        ui.horizontal(|ui| {
            for shininess in line {
                widgets::number(ui, shininess, NumberRange::NOT_NEGATIVE, SHININESS_STEP, width).labelled_by(label);
            }
        });
    }
}

/// Edits kd and ks of each column of spheres.
fn column_values(ui: &mut Ui, chart: &mut Chart) {
    let heading = ListHeading { title: "chart-diffuse", add: "chart-add-column", remove: "chart-remove-column" };
    let mut count = chart.diffuse.len();
    let label = heading.show(ui, &mut count);
    chart.diffuse.resize(count, Vec3::splat(NEW_COLUMN_VALUE));
    chart.specular.resize(count, NEW_COLUMN_VALUE);

    for (index, (diffuse, specular)) in chart.diffuse.iter_mut().zip(&mut chart.specular).enumerate() {
        ui.push_id(index, |ui| ui.horizontal(|ui| one_column(ui, diffuse, specular, label)));
    }
}

fn one_column(ui: &mut Ui, diffuse: &mut Vec3, specular: &mut f32, label: egui::Id) {
    ui.weak("kd");
    let color_width = ui.available_width() - NUMBER_WIDTH - SPECULAR_LABEL_ROOM;
    ui.allocate_ui(vec2(color_width, theme::ROW_HEIGHT), |ui| widgets::color(ui, diffuse, label));
    widgets::row_from_right(ui, |ui| {
        widgets::number(ui, specular, NumberRange::NOT_NEGATIVE, SPECULAR_STEP, NUMBER_WIDTH);
        widgets::with_help(ui.weak("ks"), "chart-specular");
    });
}

/// Edits the ambient light and the scene's first light.
fn light_controls(ui: &mut Ui, editor: &mut TableEditor) {
    intensity(ui, tr("chart-ambient-intensity"), &mut editor.scene.lighting.model.ambient);
    let Some(light) = editor.scene.lights.first_mut() else { return };
    intensity(ui, tr("chart-diffuse-intensity"), &mut light.optics.diffuse);
    intensity(ui, tr("chart-specular-intensity"), &mut light.optics.specular);

    let key = if light.optics.kind.has_position() { "position" } else { "direction" };
    fields::only_keys(ui, editor, Section::Light(0), &[key]);
}

/// Edits a light as one level from 0 to 255, which is how the chart's formula takes it. A change makes the light grey.
fn intensity(ui: &mut Ui, name: String, color: &mut Vec3) {
    // The level is shown to two decimals.
    let before = (color.max_element() * FULL_LEVEL * 100.0).round() / 100.0;
    let range = NumberRange { allowed: 0.0..=MAX_LEVEL, usual: 0.0..=FULL_LEVEL };
    let mut level = before;
    fields::labelled(ui, name, |ui, label| fields::slider_and_number(ui, &mut level, &range, label.id));
    if level != before {
        *color = Vec3::splat(level / FULL_LEVEL);
    }
}
