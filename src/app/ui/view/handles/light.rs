//! A light's marker, and the handles that move it and aim it.

use std::f32::consts::FRAC_PI_4;

use bevy_egui::egui::{self, Color32, Pos2, Shape, Stroke, Ui};

use super::grips::{add_grip, axis_arrows, drag_delta, move_by, shift_in_view_plane};
use crate::app::document::Selection;
use crate::app::prelude::*;
use crate::app::ui::view::overlay::Overlay;
use crate::app::ui::{theme, widgets};
use crate::optics::lighting::Light;
use crate::optics::{Camera, Ray};
use crate::scene::Item;
use crate::scene::walls::{Wall, nearest_hit};

/// The length of the arrow that shows which way a light shines.
const AIM_LENGTH: f32 = 46.0;
/// The marker of a light that is out of sight stays this far inside the picture's edge.
const EDGE_MARGIN: f32 = 12.0;
/// A directional light's marker is this share of the view's height away from the point that the camera looks at.
const DIRECTIONAL_MARKER_DISTANCE: f32 = 0.4;
/// A marker has its light's colour at full brightness. This is the smallest divisor for that, so black stays black.
const MIN_BRIGHTNESS: f32 = 0.01;
/// If a spot points at no wall that is in sight, its aiming ring is this far from its marker.
const AIM_RING_DISTANCE: f32 = 90.0;
/// An aimed direction is rounded to thousandths, which read well in a panel and in the file.
const DIRECTION_STEPS_PER_UNIT: f32 = 1000.0;

/// The point in the scene at which a light's marker stands. A directional light has no position, so its marker is on
/// the side of the view that it shines from.
pub fn marker_point(light: &Light, camera: &Camera) -> Vec3 {
    if light.kind.has_position() {
        return light.position;
    }
    let view_height = camera.height_at(camera.position.distance(camera.look_at));
    camera.look_at - light.direction.normalize_or_zero() * (DIRECTIONAL_MARKER_DISTANCE * view_height)
}

/// Shows a light's marker. A click on it selects the light, and a drag moves the light or turns a directional one.
pub fn show(ui: &Ui, overlay: &Overlay, scene: &mut Scene, index: usize, selection: &mut Selection) {
    let camera = scene.camera;
    let is_selected = selection.0 == Some(scene.lights[index].id());
    let walls_to_aim_at = (is_selected && scene.lights[index].optics.kind.has_cone()).then(|| scene.walls());
    let name = widgets::shortened(&scene.translated_name(&scene.lights[index].label(index)));
    let light = &mut scene.lights[index];
    let point = marker_point(&light.optics, &camera);
    let Some(true_position) = overlay.project(point) else { return };
    // A light beside the picture has its marker at the edge, where it can still be dragged. One behind the camera has none.
    let margin = EDGE_MARGIN.min(overlay.rect.size().min_elem() / 2.0);
    let position = overlay.rect.shrink(margin).clamp(true_position);

    let id = ui.id().with(light.id());
    if let Some(walls) = walls_to_aim_at {
        aim_handle(ui, overlay, id, &mut light.optics, position, &walls);
    } else if light.optics.kind.has_direction() {
        let aim = light.optics.direction.normalize_or_zero() * overlay.scene_length(point, AIM_LENGTH);
        if let Some(tip) = overlay.project(point + aim) {
            overlay.arrow(position, position + (tip - true_position), theme::ACCENT);
        }
    }

    let has_axes = is_selected && light.optics.kind.has_position();
    let shift_along_axes = if has_axes { axis_arrows(ui, overlay, id, point, position) } else { Vec3::ZERO };
    let grip =
        add_grip(ui, id.with("marker"), position, &msg!("handle-light", name = name).to_string()).on_hover_text(name);
    let color = if light.enabled { marker_color(&light.optics) } else { Color32::GRAY };
    draw_sun_icon(overlay, position, color, is_selected || grip.hovered());
    if grip.clicked() || grip.drag_started() {
        selection.0 = Some(light.id());
    }

    let shift = shift_along_axes + shift_in_view_plane(overlay, &grip, point);
    if shift == Vec3::ZERO {
        return;
    }
    if light.optics.kind.has_position() {
        move_by(&mut light.optics.position, shift);
    } else {
        light.optics.direction = (camera.look_at - point - shift).normalize_or(light.optics.direction);
    }
}

fn marker_color(light: &Light) -> Color32 {
    widgets::color32(light.diffuse / light.diffuse.max_element().max(MIN_BRIGHTNESS))
}

/// Draws a dot with eight rays on a dark disc.
fn draw_sun_icon(overlay: &Overlay, center: Pos2, color: Color32, is_highlighted: bool) {
    let ring_color = if is_highlighted { theme::ACCENT } else { Color32::TRANSPARENT };
    overlay.painter.circle(center, 11.0, theme::MARKER_RIM, Stroke::new(1.5, ring_color));
    overlay.painter.circle_filled(center, 3.5, color);
    for ray in 0..8 {
        let direction = egui::Vec2::angled(ray as f32 * FRAC_PI_4);
        overlay.painter.line_segment([center + direction * 5.5, center + direction * 8.5], Stroke::new(1.3, color));
    }
}

/// Shows a ring where a spot's axis meets the floor or a wall. Dragging the ring aims the spot.
fn aim_handle(ui: &Ui, overlay: &Overlay, id: egui::Id, light: &mut Light, marker: Pos2, walls: &[Wall]) {
    let on_wall = |ray: Ray| nearest_hit(walls, ray);
    let axis = Ray { origin: light.position, direction: light.direction.normalize_or_zero() };
    let lit_point =
        on_wall(axis).filter(|point| overlay.project(*point).is_some_and(|position| overlay.rect.contains(position)));
    let point = lit_point.unwrap_or(axis.at(overlay.scene_length(light.position, AIM_RING_DISTANCE)));
    let Some(position) = overlay.project(point) else { return };

    let grip = add_grip(ui, id, position, &tr("handle-aim")).on_hover_text(tr("handle-aim"));
    let color = if grip.hovered() || grip.dragged() { Color32::WHITE } else { theme::ACCENT };
    overlay.painter.extend(Shape::dashed_line(&[marker, position], Stroke::new(1.0, color), 5.0, 4.0));
    overlay.painter.circle_stroke(position, 7.0, Stroke::new(4.0, theme::MARKER_RIM));
    overlay.painter.circle_stroke(position, 8.0, Stroke::new(2.0, color));
    if drag_delta(&grip) == egui::Vec2::ZERO {
        return;
    }
    let under_pointer = lit_point.and_then(|_| on_wall(overlay.ray_through(position + drag_delta(&grip))));
    let target = under_pointer.unwrap_or(point + shift_in_view_plane(overlay, &grip, point));
    let direction = (target - light.position).normalize_or(axis.direction);
    light.direction = (direction * DIRECTION_STEPS_PER_UNIT).round() / DIRECTION_STEPS_PER_UNIT;
}
