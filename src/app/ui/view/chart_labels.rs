//! n beside each row of the sphere chart, and kd and ks above each column.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Ui};

use super::overlay::Overlay;
use crate::app::prelude::*;
use crate::app::ui::widgets;
use crate::app::viewport::{Comparison, Viewport};
use crate::cpu::explanation::number;

/// The spheres reach the top of the picture, so the headings need a band above it.
pub fn heading_height(room: Rect) -> f32 {
    (room.height().min(room.width() * 0.75) * 0.055).min(64.0).round()
}

pub fn show(
    InMut(ui): InMut<Ui>,
    overlay: Res<Overlay>,
    active: Res<ActiveScene>,
    viewport: Res<Viewport>,
    comparison: Res<Comparison>,
) {
    let shows_difference = viewport.shows_difference && *comparison != Comparison::None;
    draw(&overlay, &active.scene, heading_height(ui.max_rect()), shows_difference);
}

pub fn draw(overlay: &Overlay, scene: &Scene, heading: f32, shows_difference: bool) {
    let Some(chart) = &scene.chart else { return };
    let background = if shows_difference { Vec3::ZERO } else { scene.render.background };
    let mut painter = overlay.painter.clone();
    painter.set_clip_rect(overlay.rect.with_min_y(overlay.rect.top() - heading));
    painter.rect_filled(painter.clip_rect().with_max_y(overlay.rect.top()), 0, widgets::color32(background));
    let is_dark = background.element_sum() < 1.5;
    let color = if is_dark { Color32::from_gray(230) } else { Color32::from_gray(35) };
    // Letters keep their size against the spheres, within what can be read.
    let size = (chart.spacing() / overlay.length_at(Vec3::ZERO, 1.0) * 0.1).min(24.0).round();
    let write = |point: Vec3, anchor: Align2, text: String| {
        if let Some(at) = overlay.project(point).filter(|_| size >= 6.0) {
            painter.text(at, anchor, text, FontId::proportional(size), color);
        }
    };
    for (row, shininess) in chart.shininess.iter().enumerate() {
        write(
            chart.center(row, 0) - Vec3::X * chart.radius() * 1.08,
            Align2::RIGHT_CENTER,
            format!("n = {}", number(*shininess)),
        );
    }
    let line = Vec3::Y * overlay.length_at(Vec3::ZERO, size * 1.3);
    for (column, (diffuse, specular)) in chart.diffuse.iter().zip(&chart.specular).enumerate() {
        let top = chart.center(0, column) + Vec3::Y * chart.radius() * 1.06;
        write(top + line, Align2::CENTER_BOTTOM, format!("kd = {}", diffuse.to_array().map(number).join(", ")));
        write(top, Align2::CENTER_BOTTOM, format!("ks = {}", number(*specular)));
    }
}
