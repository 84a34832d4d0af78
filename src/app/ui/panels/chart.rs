//! The sphere chart's two tables, and the light that falls on it.

use bevy_egui::egui::{Button, RichText, Ui};

use super::plot;
use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::widgets;
use crate::base::limits;
use crate::scene::{Chart, Section, schema::NumberRange};

pub fn show(ui: &mut Ui, editor: &mut TableEditor, probe: Option<&crate::cpu::Probe>) {
    let Some(chart) = &mut editor.scene.chart else { return };
    rows(ui, chart);
    ui.separator();
    columns(ui, chart);
    let first = chart.material(0, 0);

    widgets::section(ui, "chart-light", true, |ui| {
        intensity(ui, "chart-ambient-intensity", &mut editor.scene.lighting.model.ambient);
        if let Some(light) = editor.scene.lights.first_mut().map(|light| &mut light.optics) {
            intensity(ui, "chart-diffuse-intensity", &mut light.diffuse);
            intensity(ui, "chart-specular-intensity", &mut light.specular);
            let key = if !light.kind.has_position() { "direction" } else { "position" };
            fields::only_keys(ui, editor, Section::Light(0), &[key]);
        }
    });
    widgets::section(ui, "lighting-specular", false, |ui| {
        fields::only_keys(ui, editor, Section::Lighting, &["shading", "specular"]);
        plot::show(
            ui,
            &probe.and_then(|probe| probe.material()).unwrap_or(first),
            editor.scene.lighting.model.specular,
            probe,
        );
    });
}

/// A table's title, with buttons that add and remove its last entry. Returns the new count.
fn heading(ui: &mut Ui, keys: [&str; 3], count: usize) -> (bevy_egui::egui::Id, usize) {
    let row = ui.horizontal(|ui| {
        let label = widgets::with_help(ui.label(RichText::new(tr(keys[0])).strong()), keys[0]);
        let [fewer, more] = widgets::row_from_right(ui, |ui| {
            [(count > 1, keys[2]), (count < limits::CHART_SIDE, keys[1])]
                .map(|(enabled, key)| ui.add_enabled(enabled, Button::new(tr(key))).clicked())
        });
        (label.id, count + usize::from(more) - usize::from(fewer))
    });
    row.inner
}

fn rows(ui: &mut Ui, chart: &mut Chart) {
    const ACROSS: usize = 5;
    let (label, count) = heading(ui, ["chart-shininess", "chart-add-row", "chart-remove-row"], chart.shininess.len());
    let next = chart.shininess.last().map_or(1.0, |last| (last * 2.0).min(1e3));
    chart.shininess.resize(count, next);
    let width = widgets::equal_width(ui, ACROSS);
    for line in chart.shininess.chunks_mut(ACROSS) {
        ui.horizontal(|ui| {
            line.iter_mut()
                .for_each(|n| _ = widgets::number(ui, n, NumberRange::NOT_NEGATIVE, 0.2, width).labelled_by(label))
        });
    }
}

fn columns(ui: &mut Ui, chart: &mut Chart) {
    const KS_WIDTH: f32 = 58.0;
    let (label, count) = heading(ui, ["chart-diffuse", "chart-add-column", "chart-remove-column"], chart.diffuse.len());
    chart.diffuse.resize(count, Vec3::splat(0.5));
    chart.specular.resize(count, 0.5);
    for (index, (diffuse, specular)) in chart.diffuse.iter_mut().zip(&mut chart.specular).enumerate() {
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                ui.weak("kd");
                ui.allocate_ui([ui.available_width() - KS_WIDTH - 36.0, 22.0].into(), |ui| {
                    widgets::color(ui, diffuse, label)
                });
                widgets::row_from_right(ui, |ui| {
                    widgets::number(ui, specular, NumberRange::NOT_NEGATIVE, 0.005, KS_WIDTH);
                    widgets::with_help(ui.weak("ks"), "chart-specular");
                });
            });
        });
    }
}

/// A grey light in levels of 255, as the exercise states them.
fn intensity(ui: &mut Ui, key: &str, color: &mut Vec3) {
    let before = (color.max_element() * 255.0 * 1e2).round() / 1e2;
    let mut level = before;
    fields::labelled(ui, tr(key), |ui, label| {
        fields::real(ui, &mut level, &NumberRange { allowed: 0.0..=2550.0, usual: 0.0..=255.0 }, label.id)
    });
    if level != before {
        *color = Vec3::splat(level / 255.0);
    }
}
