//! The probed point from the side, in the plane of L and N, with the angles that the equation takes its cosines of.

use bevy::math::Vec3;
use bevy_egui::egui::{self, Align2, Color32, FontId, Sense, Shape, Stroke, Ui, vec2};

use crate::app::ui::view::{arrow, vector_color};
use crate::app::ui::{theme, widgets};
use crate::base::tr;
use crate::cpu::{Probe, explanation::number};

const RADIUS: f32 = 78.0;
/// For the letters at the arrows' tips.
const MARGIN: f32 = 20.0;

/// Where a vector points in the diagram, with L on the left. One that leaves the plane is shorter.
fn flattened(vector: Vec3, n: Vec3, l: Vec3, v: Vec3) -> egui::Vec2 {
    let across = |way: Vec3| Some(way.reject_from_normalized(n)).filter(|it| it.length() > 1e-4).map(Vec3::normalize);
    let right = across(-l).or(across(v)).unwrap_or(n.any_orthonormal_vector());
    vec2(vector.dot(right), -vector.dot(n))
}

pub fn show(ui: &mut Ui, probe: &Probe) {
    let Some((surface, light)) = probe.surface.as_ref().and_then(|it| Some((it, it.lights.first()?))) else { return };
    let (n, v) = (surface.n.normalize_or(Vec3::Y), surface.v);
    let flat = |vector: Vec3| flattened(vector, n, light.l, v);
    let arrows = [("L", light.l, 1.0), ("R", light.r, 1.0), ("N", n, 1.0), ("V", v, 0.82), ("H", light.h, 0.62)];
    let below = arrows.iter().map(|(_, way, length)| flat(*way).y * length * RADIUS).fold(0.0, f32::max);
    // In two sizes only, or the numbers would shake as the point moves.
    let height = RADIUS + MARGIN + if below > 4.0 { RADIUS + MARGIN } else { 12.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, tr("probe-side-view")));
    widgets::with_help(response, "probe-side-view");
    let (painter, font) = (ui.painter_at(rect), FontId::proportional(12.0));
    let origin = rect.min + vec2(RADIUS + MARGIN, RADIUS + MARGIN);
    let color = |name: &str| vector_color(name).unwrap_or(Color32::WHITE);
    painter.rect_filled(rect, 4, theme::BACKDROP);
    painter.hline(origin.x - RADIUS..=origin.x + RADIUS, origin.y, Stroke::new(2.0, Color32::from_gray(120)));

    let angles = [("N", "L", n, light.l), ("N", "H", n, light.h), ("R", "V", light.r, v)];
    for (row, (first, second, one, other)) in angles.into_iter().enumerate() {
        let (start, radius) = (flat(one).angle(), 22.0 + 9.0 * row as f32);
        let turn = egui::emath::normalized_angle(flat(other).angle() - start);
        let arc = (0..=24).map(|step| origin + egui::Vec2::angled(start + turn * step as f32 / 24.0) * radius);
        painter.add(Shape::line(arc.collect(), Stroke::new(1.5, color(second))));
        let degrees = one.dot(other).clamp(-1.0, 1.0).acos().to_degrees();
        let text = format!("{first}·{second} = cos {degrees:.0}°\n= {}", number(one.dot(other)));
        let corner = rect.min + vec2(2.0 * (RADIUS + MARGIN) + 6.0, 3.0 + 34.0 * row as f32);
        painter.text(corner, Align2::LEFT_TOP, text, font.clone(), color(second));
    }
    let mut taken: Vec<egui::Pos2> = Vec::new();
    for (name, way, length) in arrows {
        let (tip, outward) = (origin + flat(way) * RADIUS * length, flat(way).normalized());
        arrow(&painter, origin, tip, color(name));
        let is_free = |spot: &egui::Pos2| taken.iter().all(|other| other.distance(*spot) > 11.0);
        // L and R lean away from N, which they may be very near.
        let lean = vec2(f32::from(name == "R") - f32::from(name == "L"), 0.0) * 9.0 * outward.y.abs();
        let spots = [outward, outward.rot90(), -outward.rot90()].map(|side| tip + side * 11.0 + lean);
        let spot = spots.into_iter().skip(usize::from(length < 1.0)).find(is_free).unwrap_or(spots[0]);
        painter.text(spot, Align2::CENTER_CENTER, name, font.clone(), color(name));
        taken.extend([spot, tip, tip - outward * 14.0, tip - outward * 28.0]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_light_is_on_the_left_at_its_true_angle_and_its_mirror_image_on_the_right() {
        let (n, l) = (Vec3::Z, Vec3::new(0.36, -0.48, 0.8));
        let flat = |way| flattened(way, n, l, Vec3::Z);
        for (way, wanted) in
            [(n, vec2(0.0, -1.0)), (l, vec2(-0.6, -0.8)), (l * Vec3::new(-1.0, -1.0, 1.0), vec2(0.6, -0.8))]
        {
            assert!((flat(way) - wanted).length() < 1e-5, "{way}");
        }
        assert_eq!(flattened(n, n, n, n), vec2(0.0, -1.0));
    }
}
