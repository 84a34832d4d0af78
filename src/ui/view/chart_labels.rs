//! n beside each row of the sphere chart, and kd and ks between its first rows.

use bevy::math::Vec3;
use bevy_egui::egui::{Align2, Color32, FontId};

use super::Overlay;
use crate::{trace::explanation::number, ui::Lab};

pub fn show(lab: &Lab, overlay: &Overlay) {
    let scene = &lab.assembly.scene;
    let Some(chart) = &scene.chart else { return };
    let is_dark =
        scene.render.background.element_sum() < 1.5 || (lab.screen.shows_difference && lab.screen.rival().is_some());
    let color = if is_dark { Color32::from_gray(230) } else { Color32::from_gray(35) };
    // Letters keep their size against the spheres, within what can be read.
    let size = (chart.spacing() / overlay.length_at(Vec3::ZERO, 1.0) * 0.1).min(24.0).round();
    let write = |point: Vec3, anchor: Align2, text: String| {
        if let Some(at) = overlay.place(point).filter(|_| size >= 6.0) {
            overlay.painter.text(at, anchor, text, FontId::proportional(size), color);
        }
    };
    for (row, shininess) in chart.shininess.iter().enumerate() {
        write(
            chart.center(row, 0) - Vec3::X * chart.radius() * 1.08,
            Align2::RIGHT_CENTER,
            format!("n = {}", number(*shininess)),
        );
    }
    let below = |row: usize, column: usize| chart.center(row, column) - Vec3::Y * chart.spacing() / 2.0;
    for (column, (diffuse, specular)) in chart.diffuse.iter().zip(&chart.specular).enumerate() {
        write(below(0, column), Align2::CENTER_CENTER, format!("kd = {}", diffuse.to_array().map(number).join(", ")));
        write(below(1, column), Align2::CENTER_CENTER, format!("ks = {}", number(*specular)));
    }
}
