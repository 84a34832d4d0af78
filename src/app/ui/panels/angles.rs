//! A diagram of the probed point from the side, in the plane of L and N. It shows the angles whose cosines the lighting
//! equation uses.

use bevy::math::Vec3;
use bevy_egui::egui::emath::normalized_angle;
use bevy_egui::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use crate::app::ui::view::{LightingVector, draw_arrow};
use crate::app::ui::{theme, widgets};
use crate::base::tr;
use crate::cpu::Probe;
use crate::cpu::explanation::format_number;

/// The length of a unit vector that lies in the diagram's plane.
const RADIUS: f32 = 78.0;
/// The room around the arrows, for the letters at their tips.
const MARGIN: f32 = 20.0;
/// The diagram gets a lower half once an arrow reaches further than this below the surface.
const MAX_DEPTH_IN_UPPER_HALF: f32 = 4.0;
/// The room below the surface in a diagram that has no lower half.
const ROOM_BELOW_SURFACE: f32 = 12.0;
/// A unit vector whose part along the surface is shorter than this counts as parallel to the normal.
const MIN_TANGENT_LENGTH: f32 = 1e-4;
/// V and H are drawn shorter than 1, so that they do not hide an arrow that points the same way.
const VIEW_ARROW_LENGTH: f32 = 0.82;
const HALFWAY_ARROW_LENGTH: f32 = 0.62;

const FIRST_ARC_RADIUS: f32 = 22.0;
/// Each arc's radius is this much larger than the one before it.
const ARC_GAP: f32 = 9.0;
const ARC_SEGMENTS: u32 = 24;
/// The height of the two lines of text about one angle.
const CAPTION_HEIGHT: f32 = 34.0;
const FONT: FontId = FontId::proportional(12.0);

/// The distance from a letter to its arrow's tip, and the least distance from it to anything else.
const LETTER_GAP: f32 = 11.0;
/// How far the letters L and R move sideways when their arrows are upright.
const LETTER_SHIFT: f32 = 9.0;
/// Letters also keep away from the points of an arrow that are this far, and twice this far, from its tip.
const SHAFT_STEP: f32 = 14.0;

/// One vector in the diagram.
#[derive(Clone, Copy)]
struct Arrow {
    vector: LightingVector,
    in_scene: Vec3,
    /// The vector projected into the diagram's plane, with y pointing down.
    projected: Vec2,
    /// The factor by which the arrow is shortened.
    length: f32,
}

/// Projects a vector into the diagram, which has N pointing up and L on the left. A vector that leaves the plane
/// becomes shorter.
fn project(vector: Vec3, n: Vec3, l: Vec3, v: Vec3) -> Vec2 {
    let along_surface = |direction: Vec3| {
        let tangent = direction.reject_from_normalized(n);
        if tangent.length() > MIN_TANGENT_LENGTH { Some(tangent.normalize()) } else { None }
    };
    let right = along_surface(-l).or(along_surface(v)).unwrap_or(n.any_orthonormal_vector());
    vec2(vector.dot(right), -vector.dot(n))
}

/// Shows the diagram for the light that is shown. It shows nothing if the probe has no surface or no light.
pub fn show(ui: &mut Ui, probe: &Probe) {
    let Some(surface) = &probe.surface else { return };
    let Some(light) = surface.light() else { return };
    let normal = surface.n.normalize_or(Vec3::Y);
    let arrow = |vector, in_scene, length| {
        let projected = project(in_scene, normal, light.l, surface.v);
        Arrow { vector, in_scene, projected, length }
    };
    let l = arrow(LightingVector::ToLight, light.l, 1.0);
    let r = arrow(LightingVector::Reflection, light.r, 1.0);
    let n = arrow(LightingVector::Normal, normal, 1.0);
    let v = arrow(LightingVector::ToViewer, surface.v, VIEW_ARROW_LENGTH);
    let h = arrow(LightingVector::Halfway, light.h, HALFWAY_ARROW_LENGTH);
    let arrows = [l, r, n, v, h];

    let diagram = Diagram::allocate(ui, &arrows);
    diagram.draw_surface();
    diagram.draw_angle(0, n, l);
    diagram.draw_angle(1, n, h);
    diagram.draw_angle(2, r, v);
    diagram.draw_arrows(&arrows);
}

struct Diagram {
    painter: Painter,
    rect: Rect,
    /// Where the probed point is drawn.
    origin: Pos2,
}

impl Diagram {
    /// Takes room in the panel. There are only two heights, or the numbers below would shake as the point moves.
    fn allocate(ui: &mut Ui, arrows: &[Arrow]) -> Self {
        let depth = arrows.iter().map(|arrow| arrow.projected.y * arrow.length * RADIUS).fold(0.0, f32::max);
        let room_below = if depth > MAX_DEPTH_IN_UPPER_HALF { RADIUS + MARGIN } else { ROOM_BELOW_SURFACE };
        let size = vec2(ui.available_width(), RADIUS + MARGIN + room_below);

        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, tr("probe-side-view")));
        widgets::with_help(response, "probe-side-view");
        Self { painter: ui.painter_at(rect), rect, origin: rect.min + Vec2::splat(RADIUS + MARGIN) }
    }

    /// Draws the background, and the surface as a horizontal line.
    fn draw_surface(&self) {
        self.painter.rect_filled(self.rect, theme::CORNER_RADIUS, theme::BACKDROP);
        let span = self.origin.x - RADIUS..=self.origin.x + RADIUS;
        self.painter.hline(span, self.origin.y, Stroke::new(2.0, Color32::from_gray(120)));
    }

    /// Draws an arc between two arrows, and writes their dot product in a row of the list at the right.
    fn draw_angle(&self, row: usize, from: Arrow, to: Arrow) {
        let color = to.vector.color();
        let radius = FIRST_ARC_RADIUS + ARC_GAP * row as f32;
        let start = from.projected.angle();
        let sweep = normalized_angle(to.projected.angle() - start);
        let arc = (0..=ARC_SEGMENTS)
            .map(|step| self.origin + Vec2::angled(start + sweep * step as f32 / ARC_SEGMENTS as f32) * radius);
        self.painter.add(Shape::line(arc.collect(), Stroke::new(1.5, color)));

        let cosine = from.in_scene.dot(to.in_scene);
        let degrees = cosine.clamp(-1.0, 1.0).acos().to_degrees();
        let text =
            format!("{}·{} = cos {degrees:.0}°\n= {}", from.vector.symbol(), to.vector.symbol(), format_number(cosine));
        let corner = self.rect.min + vec2(2.0 * (RADIUS + MARGIN) + 6.0, 3.0 + CAPTION_HEIGHT * row as f32);
        self.painter.text(corner, Align2::LEFT_TOP, text, FONT, color);
    }

    /// Draws each arrow, and puts its letter where no earlier arrow or letter is.
    fn draw_arrows(&self, arrows: &[Arrow]) {
        let mut occupied = Vec::new();
        for arrow in arrows {
            let color = arrow.vector.color();
            let tip = self.origin + arrow.projected * RADIUS * arrow.length;
            draw_arrow(&self.painter, self.origin, tip, color);

            let position = letter_position(arrow, tip, &occupied);
            self.painter.text(position, Align2::CENTER_CENTER, arrow.vector.symbol(), FONT, color);

            let outward = arrow.projected.normalized();
            occupied.extend([position, tip, tip - outward * SHAFT_STEP, tip - outward * (2.0 * SHAFT_STEP)]);
        }
    }
}

/// Finds a free position for an arrow's letter: beyond its tip, or else on either side of the tip.
fn letter_position(arrow: &Arrow, tip: Pos2, occupied: &[Pos2]) -> Pos2 {
    let outward = arrow.projected.normalized();
    // The letters L and R move away from N, which they may be very near.
    let away_from_normal = match arrow.vector {
        LightingVector::ToLight => -Vec2::X,
        LightingVector::Reflection => Vec2::X,
        _ => Vec2::ZERO,
    };
    let shift = away_from_normal * LETTER_SHIFT * outward.y.abs();
    let candidates = [outward, outward.rot90(), -outward.rot90()].map(|side| tip + side * LETTER_GAP + shift);

    // A longer arrow may pass beyond the tip of a short one.
    let preferred = if arrow.length < 1.0 { &candidates[1..] } else { &candidates[..] };
    let is_free = |position: &Pos2| occupied.iter().all(|other| other.distance(*position) > LETTER_GAP);
    preferred.iter().copied().find(is_free).unwrap_or(candidates[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_light_is_on_the_left_at_its_true_angle_and_its_mirror_image_on_the_right() {
        let n = Vec3::Z;
        let l = Vec3::new(0.36, -0.48, 0.8);
        let r = l * Vec3::new(-1.0, -1.0, 1.0);
        for (vector, expected) in [(n, vec2(0.0, -1.0)), (l, vec2(-0.6, -0.8)), (r, vec2(0.6, -0.8))] {
            assert!((project(vector, n, l, Vec3::Z) - expected).length() < 1e-5, "{vector}");
        }
        assert_eq!(project(n, n, n, n), vec2(0.0, -1.0));
    }
}
