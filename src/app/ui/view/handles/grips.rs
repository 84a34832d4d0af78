//! The parts that every handle is made of: grips that take the pointer, and an arrow for each axis.

use bevy::math::Vec3;
use bevy_egui::egui::{self, Color32, CursorIcon, Pos2, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::app::ui::theme;
use crate::app::ui::view::overlay::Overlay;
use crate::base::limits;

/// The length of the arrow for an axis that is not foreshortened.
pub const AXIS_LENGTH: f32 = 58.0;
/// An axis that would look shorter than this points nearly at the viewer, and is drawn slanting.
const MIN_AXIS_LENGTH: f32 = AXIS_LENGTH / 2.5;
/// The side of the square in which the pointer can take hold of a handle.
const GRIP_SIDE: f32 = 20.0;
/// A dragged position is rounded to thousandths of a unit, which read well in a panel and in the file.
const POSITION_STEPS_PER_UNIT: f32 = 1000.0;
/// A move of at most this many units is not rounded, since rounding could undo it.
const MAX_UNROUNDED_SHIFT: f32 = 0.005;
pub const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

/// Moves a position, rounds it, and keeps it within what a scene file can hold.
pub fn move_by(position: &mut Vec3, shift: Vec3) {
    let mut moved = *position + shift;
    if shift.length() > MAX_UNROUNDED_SHIFT {
        moved = (moved * POSITION_STEPS_PER_UNIT).round() / POSITION_STEPS_PER_UNIT;
    }
    *position = moved.clamp(Vec3::splat(-limits::MAGNITUDE), Vec3::splat(limits::MAGNITUDE));
}

/// Adds an invisible square that can be clicked and dragged. Screen readers and tests know it by `name`.
pub fn add_grip(ui: &Ui, id: egui::Id, center: Pos2, name: &str) -> Response {
    let rect = Rect::from_center_size(center, vec2(GRIP_SIDE, GRIP_SIDE));
    let grip = ui.interact(rect, id.with(name), Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    grip.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    grip
}

/// The colour of the handle for an axis. It is white while the pointer is on it.
pub fn axis_color(grip: &Response, axis_index: usize) -> Color32 {
    if grip.hovered() || grip.dragged() { Color32::WHITE } else { theme::AXES[axis_index] }
}

/// How far a grip was dragged along a vector on the screen in this frame, in lengths of that vector.
pub fn drag_along(grip: &Response, vector: egui::Vec2) -> f32 {
    drag_delta(grip).dot(vector) / vector.length_sq()
}

/// How far a grip was dragged in this frame. The first frame of a drag includes the way that the pointer went before
/// it counted as a drag, so that the grip stays under the pointer.
pub fn drag_delta(grip: &Response) -> egui::Vec2 {
    if grip.drag_started() { grip.total_drag_delta().unwrap_or_default() } else { grip.drag_delta() }
}

/// Converts a grip's drag to a move of `point` that is parallel to the picture.
pub fn shift_in_view_plane(overlay: &Overlay, grip: &Response, point: Vec3) -> Vec3 {
    let drag = drag_delta(grip) * overlay.scene_length(point, 1.0);
    let upward = if overlay.upside_down { drag.y } else { -drag.y };
    overlay.lens.axes * Vec3::new(drag.x, upward, 0.0)
}

/// Shows an arrow for each axis through `point`, drawn from `origin`. Returns the move by which they were dragged.
pub fn axis_arrows(ui: &Ui, overlay: &Overlay, id: egui::Id, point: Vec3, origin: Pos2) -> Vec3 {
    let length = overlay.scene_length(point, AXIS_LENGTH);
    let mut shift = Vec3::ZERO;
    for (index, axis) in Vec3::AXES.into_iter().enumerate() {
        let Some(arrow) = axis_on_screen(overlay, point, axis, length) else { continue };
        let grip = add_grip(ui, id, origin + arrow, AXIS_NAMES[index]);
        overlay.arrow(origin, origin + arrow, axis_color(&grip, index));
        shift += axis * length * drag_along(&grip, arrow);
    }
    shift
}

/// The arrow on the screen for a piece of an axis that starts at `point`, and is `length` long in the scene.
pub fn axis_on_screen(overlay: &Overlay, point: Vec3, axis: Vec3, length: f32) -> Option<egui::Vec2> {
    let arrow = overlay.project(point + axis * length)? - overlay.project(point)?;
    if arrow.length() < MIN_AXIS_LENGTH {
        // As on a blackboard, an axis toward the viewer goes to the lower left.
        let toward_viewer = axis.dot(overlay.lens.axes.z_axis).signum();
        return Some(vec2(-0.5, 0.5) * AXIS_LENGTH * toward_viewer);
    }
    Some(arrow)
}
