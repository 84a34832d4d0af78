//! The markers of the lights, and the handles by which a light or the selected object is dragged.

use std::f32::consts::FRAC_PI_4;

use bevy_egui::egui::{self, Color32, CursorIcon, Pos2, Rect, Response, Sense, Stroke, Ui, vec2};

use super::overlay::Overlay;
use crate::app::document::Selection;
use crate::app::prelude::*;
use crate::app::ui::{Draft, Tab, UiState, theme, widgets};
use crate::base::limits;
use crate::optics::Camera;
use crate::optics::lighting::Light;
use crate::scene::{Item, Section};

/// The length of the arrow for an axis that is not foreshortened.
const AXIS_LENGTH: f32 = 58.0;
/// An axis that would look shorter than this points nearly at the viewer, and is drawn slanting.
const MIN_AXIS_LENGTH: f32 = AXIS_LENGTH / 2.5;
/// The side of the square in which the pointer can take hold of a handle.
const GRIP_SIDE: f32 = 20.0;
/// The length of the arrow that shows which way a light shines.
const AIM_LENGTH: f32 = 46.0;
/// The marker of a light that is out of sight stays this far inside the picture's edge.
const EDGE_MARGIN: f32 = 12.0;
/// A directional light's marker is this share of the view's height away from the point that the camera looks at.
const DIRECTIONAL_MARKER_DISTANCE: f32 = 0.4;
/// A marker has its light's colour at full brightness. This is the smallest divisor for that, so black stays black.
const MIN_BRIGHTNESS: f32 = 0.01;
/// A dragged position is rounded to thousandths of a unit, which read well in a panel and in the file.
const POSITION_STEPS_PER_UNIT: f32 = 1000.0;
/// A move of at most this many units is not rounded, since rounding could undo it.
const MAX_UNROUNDED_SHIFT: f32 = 0.005;

pub fn show(
    InMut(ui): InMut<Ui>,
    overlay: Res<Overlay>,
    active: Res<ActiveScene>,
    state: Res<UiState>,
    mut scene: ResMut<Draft>,
    mut selection: ResMut<Selection>,
) {
    if state.hides_panels || state.tab.probes() {
        return;
    }
    let selected = selection.0.and_then(|id| scene.find(id));
    if let Some(Section::Object(index)) = selected {
        object_handle(ui, &overlay, &mut scene, index, &active);
    }

    let shows_all_lights = matches!(state.tab, Tab::Light | Tab::Outline);
    for index in 0..scene.lights.len() {
        if shows_all_lights || selected == Some(Section::Light(index)) {
            light_handle(ui, &overlay, &mut scene, index, &mut selection);
        }
    }
}

/// Shows the handle at the centre of an object, and moves the object as far as that is dragged.
fn object_handle(ui: &Ui, overlay: &Overlay, scene: &mut Scene, index: usize, resolved: &ResolvedScene) {
    let object = &mut scene.objects[index];
    let Some(body) = resolved.body(object.id()) else { return };
    let center = body.world_from_mesh(0.0).transform_point3(body.bounds().center());
    let Some(position) = overlay.project(center) else { return };

    let id = ui.id().with(object.id());
    let shift_along_axes = axis_arrows(ui, overlay, id, center, position);
    let grip = add_grip(ui, id, position);
    let radius = if grip.hovered() { 6.5 } else { 5.0 };
    overlay.painter.circle(position, radius, Color32::WHITE, Stroke::new(1.5, theme::MARKER_RIM));

    let shift = shift_along_axes + shift_in_view_plane(overlay, &grip, center);
    if shift == Vec3::ZERO {
        return;
    }
    // A lamp is wherever its light is.
    if let Some(light) = object.lamp_light() {
        move_by(&mut scene.lights[light].optics.position, shift);
        return;
    }
    move_by(&mut object.position, shift);
    if let Some(hull) = &body.hull {
        object.position = hull.clamp(object.position, body.rotation, scene.motion.bounds);
    }
}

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
fn light_handle(ui: &Ui, overlay: &Overlay, scene: &mut Scene, index: usize, selection: &mut Selection) {
    let camera = scene.camera;
    let light = &mut scene.lights[index];
    let is_selected = selection.0 == Some(light.id());
    let point = marker_point(&light.optics, &camera);
    let Some(true_position) = overlay.project(point) else { return };
    // A light that is out of sight has its marker at the edge, where it can still be dragged.
    let margin = EDGE_MARGIN.min(overlay.rect.size().min_elem() / 2.0);
    let position = overlay.rect.shrink(margin).clamp(true_position);

    if light.optics.kind.has_direction() {
        let aim = light.optics.direction.normalize_or_zero() * overlay.scene_length(point, AIM_LENGTH);
        if let Some(tip) = overlay.project(point + aim) {
            overlay.arrow(position, position + (tip - true_position), theme::ACCENT);
        }
    }

    let id = ui.id().with(light.id());
    let has_axes = is_selected && light.optics.kind.has_position();
    let shift_along_axes = if has_axes { axis_arrows(ui, overlay, id, point, position) } else { Vec3::ZERO };
    let grip = add_grip(ui, id, position).on_hover_text(widgets::shortened(&light.label(index)));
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

/// Moves a position, rounds it, and keeps it within what a scene file can hold.
fn move_by(position: &mut Vec3, shift: Vec3) {
    let mut moved = *position + shift;
    if shift.length() > MAX_UNROUNDED_SHIFT {
        moved = (moved * POSITION_STEPS_PER_UNIT).round() / POSITION_STEPS_PER_UNIT;
    }
    *position = moved.clamp(Vec3::splat(-limits::MAGNITUDE), Vec3::splat(limits::MAGNITUDE));
}

/// Adds an invisible square that can be clicked and dragged.
fn add_grip(ui: &Ui, id: egui::Id, center: Pos2) -> Response {
    let rect = Rect::from_center_size(center, vec2(GRIP_SIDE, GRIP_SIDE));
    ui.interact(rect, id, Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::Grab)
}

/// How far a grip was dragged in this frame. The first frame of a drag includes the way that the pointer went before
/// it counted as a drag, so that the grip stays under the pointer.
fn drag_delta(grip: &Response) -> egui::Vec2 {
    if grip.drag_started() { grip.total_drag_delta().unwrap_or_default() } else { grip.drag_delta() }
}

/// Converts a grip's drag to a move of `point` that is parallel to the picture.
fn shift_in_view_plane(overlay: &Overlay, grip: &Response, point: Vec3) -> Vec3 {
    let drag = drag_delta(grip) * overlay.scene_length(point, 1.0);
    let upward = if overlay.upside_down { drag.y } else { -drag.y };
    overlay.lens.axes * Vec3::new(drag.x, upward, 0.0)
}

/// Shows an arrow for each axis through `point`, drawn from `origin`. Returns the move by which they were dragged.
fn axis_arrows(ui: &Ui, overlay: &Overlay, id: egui::Id, point: Vec3, origin: Pos2) -> Vec3 {
    let length = overlay.scene_length(point, AXIS_LENGTH);
    let mut shift = Vec3::ZERO;
    for (index, axis) in Vec3::AXES.into_iter().enumerate() {
        let Some(arrow) = axis_on_screen(overlay, point, axis, length) else { continue };
        let grip = add_grip(ui, id.with(index), origin + arrow);
        let color = if grip.hovered() || grip.dragged() { Color32::WHITE } else { theme::AXES[index] };
        overlay.arrow(origin, origin + arrow, color);

        // Only the part of the drag that is along the arrow counts.
        shift += axis * length * drag_delta(&grip).dot(arrow) / arrow.length_sq();
    }
    shift
}

/// The arrow on the screen for a piece of an axis that starts at `point`, and is `length` long in the scene.
fn axis_on_screen(overlay: &Overlay, point: Vec3, axis: Vec3, length: f32) -> Option<egui::Vec2> {
    let arrow = overlay.project(point + axis * length)? - overlay.project(point)?;
    if arrow.length() < MIN_AXIS_LENGTH {
        // As on a blackboard, an axis toward the viewer goes to the lower left.
        let toward_viewer = axis.dot(overlay.lens.axes.z_axis).signum();
        return Some(vec2(-0.5, 0.5) * AXIS_LENGTH * toward_viewer);
    }
    Some(arrow)
}
