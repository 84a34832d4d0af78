//! Draws the rays that leave the probed point: shadow rays that are blocked, and reflected and refracted rays.

use bevy::math::Vec3;
use bevy_egui::egui::{Align2, Color32, Pos2, Shape, Stroke, vec2};

use super::overlay::Overlay;
use super::vectors::UNIT_LENGTH;
use crate::app::ui::theme;
use crate::cpu::ProbedSurface;
use crate::cpu::explanation::format_number;

/// A directional light has no position, so the ray to it ends this far beyond the caster.
const DIRECTIONAL_RAY_LENGTH: f32 = 2.0 * UNIT_LENGTH;
/// The length of a bounced ray that hits nothing.
const ESCAPING_RAY_LENGTH: f32 = 1.5 * UNIT_LENGTH;
/// The gap between the point at which a shadow ray is blocked and the caster's name.
const CASTER_NAME_GAP: f32 = 24.0;
const REFLECTED_COLOR: Color32 = Color32::from_rgb(110, 230, 235);
const REFRACTED_COLOR: Color32 = Color32::from_rgb(255, 245, 170);
/// How many ever shorter lengths are tried for a ray whose end is behind the camera.
const SHORTENING_TRIES: i32 = 12;
/// At most this many bounces get a tag.
const MAX_TAGS: usize = 6;
/// The distance from the end of a ray to its tag.
const TAG_DISTANCE: f32 = 30.0;
/// A tag that would be this near to another, or nearer, is left out.
const TAG_CLEARANCE: f32 = 40.0;

/// Draws each blocked ray to a light: dashed as far as the caster, and solid from there to the light.
pub fn draw_shadow_rays(overlay: &Overlay, surface: &ProbedSurface, origin: Pos2) {
    for shadow in &surface.shadows {
        let Some(blocked) = overlay.project(shadow.point) else { continue };
        let light = &surface.lights[shadow.light];
        let light_point = if light.light.kind.has_position() {
            light.light.position
        } else {
            shadow.point + light.l * overlay.scene_length(shadow.point, DIRECTIONAL_RAY_LENGTH)
        };

        overlay.painter.extend(Shape::dashed_line(&[origin, blocked], Stroke::new(1.5, Color32::WHITE), 5.0, 4.0));
        if let Some(light_position) = overlay.project(light_point) {
            overlay.painter.line_segment([blocked, light_position], Stroke::new(1.5, theme::ACCENT));
        }
        overlay.red_dot(blocked);

        // The name goes on the side that is away from the vectors, which lean from L toward R.
        let gap = vec2(CASTER_NAME_GAP, 0.0);
        if blocked.x <= origin.x {
            overlay.tag(blocked - gap, Align2::RIGHT_CENTER, shadow.caster.clone(), Color32::WHITE);
        } else {
            overlay.tag(blocked + gap, Align2::LEFT_CENTER, shadow.caster.clone(), Color32::WHITE);
        }
    }
}

/// The text at the end of a bounced ray.
struct BounceTag {
    position: Pos2,
    text: String,
    color: Color32,
}

/// Draws each reflected or refracted ray. A tag at its end gives its depth, and its weight in the pixel.
pub fn draw_bounces(overlay: &Overlay, surface: &ProbedSurface) {
    let mut tags: Vec<BounceTag> = Vec::new();
    for bounce in &surface.bounces {
        let end = match &bounce.hit {
            Some(hit) => hit.point,
            None => bounce.from + bounce.direction * overlay.scene_length(bounce.from, ESCAPING_RAY_LENGTH).abs(),
        };
        let Some(from) = overlay.project(bounce.from) else { continue };
        let Some(to) = project_end(overlay, bounce.from, end) else { continue };
        let color = if bounce.is_mirrored { REFLECTED_COLOR } else { REFRACTED_COLOR };
        overlay.arrow(from, to, color);

        let position = to + (to - from).normalized() * TAG_DISTANCE;
        if tags.len() < MAX_TAGS && tags.iter().all(|tag| tag.position.distance(position) > TAG_CLEARANCE) {
            let text = format!("{}: ×{}", bounce.depth, format_number(bounce.weight.max_element()));
            tags.push(BounceTag { position, text, color });
        }
    }

    // The tags are drawn last, so that no ray crosses one.
    for tag in tags {
        overlay.tag(tag.position, Align2::CENTER_CENTER, tag.text, tag.color);
    }
}

/// Projects the end of a ray. An end behind the camera has no position, so the ray is halved until its end has one.
fn project_end(overlay: &Overlay, start: Vec3, end: Vec3) -> Option<Pos2> {
    (0..SHORTENING_TRIES).find_map(|halvings| overlay.project(start.lerp(end, 0.5_f32.powi(halvings))))
}
