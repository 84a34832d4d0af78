//! Labels a sphere chart: n beside each row, and kd and ks above each column.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Ui};

use super::overlay::Overlay;
use crate::app::prelude::*;
use crate::app::ui::widgets;
use crate::app::viewport::{Comparison, Viewport};
use crate::cpu::explanation::format_number;

/// A chart's height over its width.
const CHART_TALLNESS: f32 = 0.75;
/// The band for the columns' labels takes this share of the chart's height, up to [`MAX_HEADING_HEIGHT`].
const HEADING_SHARE: f32 = 0.055;
const MAX_HEADING_HEIGHT: f32 = 64.0;
/// The font size is this share of the distance between two spheres, up to [`MAX_FONT_SIZE`].
const FONT_SHARE: f32 = 0.1;
const MAX_FONT_SIZE: f32 = 24.0;
/// Smaller labels could not be read, and are left out.
const MIN_FONT_SIZE: f32 = 6.0;
/// The distance between two lines of text, in font sizes.
const LINE_SPACING: f32 = 1.3;
/// The distance from a sphere's centre to the label of its row, in radii.
const ROW_LABEL_DISTANCE: f32 = 1.08;
/// The same for the label of its column.
const COLUMN_LABEL_DISTANCE: f32 = 1.06;
/// A background whose channels add up to less than this, which is the sum for mid-grey, gets light text.
const DARK_BELOW: f32 = 1.5;

/// The height of the band above the picture that holds the columns' labels. The spheres reach the top of the picture
/// itself.
pub fn heading_height(room: Rect) -> f32 {
    let chart_height = room.height().min(room.width() * CHART_TALLNESS);
    (chart_height * HEADING_SHARE).min(MAX_HEADING_HEIGHT).round()
}

pub fn show(
    InMut(ui): InMut<Ui>,
    overlay: Res<Overlay>,
    active: Res<ActiveScene>,
    viewport: Res<Viewport>,
    comparison: Res<Comparison>,
) {
    let shows_difference = viewport.shows_difference && *comparison != Comparison::None;
    let background = if shows_difference { Vec3::ZERO } else { active.scene.render.background };
    draw(&overlay, &active.scene, heading_height(ui.max_rect()), background);
}

/// Draws the band above the picture and all the labels, if the scene has a chart. `background` is the colour behind
/// the spheres.
pub fn draw(overlay: &Overlay, scene: &Scene, heading_height: f32, background: Vec3) {
    let Some(chart) = &scene.chart else { return };
    let mut painter = overlay.painter.clone();
    painter.set_clip_rect(overlay.rect.with_min_y(overlay.rect.top() - heading_height));
    let band = painter.clip_rect().with_max_y(overlay.rect.top());
    painter.rect_filled(band, 0, widgets::color32(background));

    let color = if background.element_sum() < DARK_BELOW { Color32::from_gray(230) } else { Color32::from_gray(35) };
    let spacing_on_screen = chart.spacing() / overlay.scene_length(Vec3::ZERO, 1.0);
    let font_size = (spacing_on_screen * FONT_SHARE).min(MAX_FONT_SIZE).round();
    let write = |point: Vec3, anchor: Align2, text: String| {
        if font_size >= MIN_FONT_SIZE
            && let Some(position) = overlay.project(point)
        {
            painter.text(position, anchor, text, FontId::proportional(font_size), color);
        }
    };

    for (row, shininess) in chart.shininess.iter().enumerate() {
        let left_of_row = chart.center(row, 0) - Vec3::X * chart.radius() * ROW_LABEL_DISTANCE;
        write(left_of_row, Align2::RIGHT_CENTER, format!("n = {}", format_number(*shininess)));
    }

    let one_line_up = Vec3::Y * overlay.scene_length(Vec3::ZERO, font_size * LINE_SPACING);
    for (column, (diffuse, specular)) in chart.diffuse.iter().zip(&chart.specular).enumerate() {
        let above_column = chart.center(0, column) + Vec3::Y * chart.radius() * COLUMN_LABEL_DISTANCE;
        let channels = diffuse.to_array().map(format_number).join(", ");
        write(above_column + one_line_up, Align2::CENTER_BOTTOM, format!("kd = {channels}"));
        write(above_column, Align2::CENTER_BOTTOM, format!("ks = {}", format_number(*specular)));
    }
}
