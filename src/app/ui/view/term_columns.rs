//! Paints "ambient + diffuse + specular = pixel" as a row of columns, each with a name, a swatch and three numbers.
//! The Probe tab and exported figures both show it.

use bevy::math::Vec3;
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind, pos2, vec2};

use crate::app::ui::{theme, widgets};
use crate::base::{msg, tr};
use crate::cpu::explanation::{TermSum, format_color};

pub const HEIGHT: f32 = 70.0;
/// The room between two columns, which holds a plus or an equals sign.
const SIGN_WIDTH: f32 = 13.0;
const PADDING: f32 = 4.0;
const NAME_HEIGHT: f32 = 19.0;
const NAME_FONT: FontId = FontId::proportional(12.5);
const NUMBER_FONT: FontId = FontId::monospace(11.5);
const SIGN_FONT: FontId = FontId::proportional(16.0);
/// The room for the numbers, to the right of the swatch.
const NUMBERS_WIDTH: f32 = 39.0;
/// A number of this size or more is written with fewer decimals, so that it fits.
const LARGE_NUMBER: f32 = 10.0;

/// The rectangle of each term's column, and last that of the total.
pub fn columns(rect: Rect, sum: &TermSum) -> Vec<Rect> {
    let count = sum.terms.len() + 1;
    let stride = (rect.width() + SIGN_WIDTH) / count as f32;
    let size = vec2(stride - SIGN_WIDTH, rect.height());
    (0..count).map(|index| Rect::from_min_size(rect.min + vec2(stride * index as f32, 0.0), size)).collect()
}

pub fn paint(painter: &Painter, rect: Rect, sum: &TermSum, text_color: Color32) {
    let total_name = if sum.other_pixel.is_some() { tr("probe-total") } else { tr("probe-pixel") };
    let entries = sum.terms.iter().map(|(term, color)| (term.label(), *color)).chain([(total_name, sum.total)]);
    for (index, ((name, color), column)) in entries.zip(columns(rect, sum)).enumerate() {
        paint_column(painter, column.shrink(PADDING), name, color, text_color);
        if index > 0 {
            let sign = if index == sum.terms.len() { "=" } else { "+" };
            let position = pos2(column.left() - SIGN_WIDTH / 2.0, column.center().y + NAME_HEIGHT / 2.0);
            painter.text(position, Align2::CENTER_CENTER, sign, SIGN_FONT, text_color);
        }
    }
}

fn paint_column(painter: &Painter, rect: Rect, name: String, color: Vec3, text_color: Color32) {
    painter.text(rect.center_top(), Align2::CENTER_TOP, name, NAME_FONT, text_color);

    let body = rect.with_min_y(rect.top() + NAME_HEIGHT);
    let swatch = body.with_max_x(body.right() - NUMBERS_WIDTH);
    painter.rect(swatch, 3, widgets::color32(color), Stroke::new(1.0, theme::SWATCH_RIM), StrokeKind::Inside);
    for (row, channel) in color.to_array().into_iter().enumerate() {
        // It is rounded as the formulas' numbers are, so that the two agree.
        let channel = (channel * 1e3).round() / 1e3;
        let text = if channel.abs() < LARGE_NUMBER { format!("{channel:.3}") } else { format!("{channel:.0}") };
        let y = body.top() + body.height() * (row as f32 + 0.5) / 3.0;
        painter.text(pos2(body.right(), y), Align2::RIGHT_CENTER, text, NUMBER_FONT, text_color);
    }
}

/// Says how the total became the pixel, if the two differ.
pub fn later_stages(sum: &TermSum) -> Option<String> {
    let stages: Vec<String> = sum.later_stages.iter().map(|key| tr(key)).collect();
    Some(
        msg!("probe-after", stages = stages.join(&tr("agrees-comma")), color = format_color(sum.other_pixel?))
            .to_string(),
    )
}
