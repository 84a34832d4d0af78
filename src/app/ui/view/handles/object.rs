//! The handles that move, turn and scale an object. It turns and grows about its own centre.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use bevy_egui::egui::{self, Color32, Pos2, Rect, Response, Shape, Stroke, StrokeKind, Ui, vec2};

use super::Tool;
use super::grips::{
    AXIS_LENGTH, AXIS_NAMES, add_grip, axis_arrows, axis_color, axis_on_screen, drag_along, move_by,
    shift_in_view_plane,
};
use crate::app::prelude::*;
use crate::app::ui::theme;
use crate::app::ui::view::overlay::Overlay;
use crate::scene::{Item, Object};

/// The radius of the rings that turn an object.
const RING_RADIUS: f32 = 64.0;
/// A ring's dot is on this side, in the camera's axes: toward the viewer and, where that leaves a tie, right and up.
const DOT_SIDE: Vec3 = Vec3::new(0.2, 0.1, 1.0);
const RING_SEGMENTS: u32 = 48;
/// A handle cannot make a scale factor smaller or larger than this. Any factor can still be typed.
const SCALE_RANGE: std::ops::RangeInclusive<f32> = 0.02..=500.0;
/// A dragged scale factor is rounded to this many steps in 1.
const SCALE_STEPS_PER_UNIT: f32 = 10_000.0;
/// An object whose origin is within this many units of its centre is not moved to keep that centre still.
const NEGLIGIBLE_OFFSET: f32 = 1e-3;

/// Where an object's handles are.
struct Handles<'a> {
    ui: &'a Ui,
    overlay: &'a Overlay,
    id: egui::Id,
    /// The object's centre in the scene.
    center: Vec3,
    /// That centre on the screen.
    position: Pos2,
}

pub fn show(ui: &Ui, overlay: &Overlay, scene: &mut Scene, index: usize, resolved: &ResolvedScene, tool: Tool) {
    let object = &mut scene.objects[index];
    let Some(body) = resolved.body(object.id()) else { return };
    let center = body.center();
    let Some(position) = overlay.project(center) else { return };
    let handles = Handles { ui, overlay, id: ui.id().with(object.id()), center, position };

    let before = object.clone();
    let to_origin =
        Some(body.position - center).filter(|offset| offset.length() > NEGLIGIBLE_OFFSET).unwrap_or_default();
    let shift = match tool {
        Tool::Move => handles.drag_to_move(),
        Tool::Turn => handles.drag_to_turn(object).map_or(Vec3::ZERO, |turn| turn * to_origin - to_origin),
        Tool::Scale => {
            let factors = handles.drag_to_scale(object);
            body.rotation * ((factors - 1.0) * (body.rotation.inverse() * to_origin))
        }
    };
    if shift == Vec3::ZERO && *object == before {
        return;
    }
    // A lamp is wherever its light is.
    if let Some(light) = object.lamp_light().filter(|_| tool == Tool::Move) {
        move_by(&mut scene.lights[light].optics.position, shift);
        return;
    }
    move_by(&mut object.position, shift);
    if let Some(hull) = &body.hull {
        object.position = hull.clamp(object.position, object.orientation(), scene.motion.bounds);
    }
}

impl Handles<'_> {
    /// Shows three arrows and a dot. Returns the move by which they were dragged.
    fn drag_to_move(&self) -> Vec3 {
        let shift_along_axes = axis_arrows(self.ui, self.overlay, self.id, self.center, self.position);
        let grip = add_grip(self.ui, self.id, self.position, &tr("handle-center"));
        self.draw_dot(&grip, self.position, Color32::WHITE);
        shift_along_axes + shift_in_view_plane(self.overlay, &grip, self.center)
    }

    /// Shows a ring about each of the scene's axes, with a dot to drag along it. Turns the object, and returns the turn.
    fn drag_to_turn(&self, object: &mut Object) -> Option<Quat> {
        let radius = self.overlay.scene_length(self.center, RING_RADIUS);
        let mut turn = None;
        for (index, axis) in Vec3::AXES.into_iter().enumerate() {
            let spoke = |angle: f32| Quat::from_axis_angle(axis, angle) * Vec3::AXES[(index + 1) % 3] * radius;
            let ring = (0..=RING_SEGMENTS)
                .filter_map(|step| self.overlay.project(self.center + spoke(TAU * step as f32 / RING_SEGMENTS as f32)));
            let ring: Vec<Pos2> = ring.collect();

            // The dot is midway between two axes, where no other ring passes, and on the side that faces the viewer.
            let nearness = |spoke: &Vec3| spoke.dot(self.overlay.lens.axes * DOT_SIDE);
            let spokes = (0..4).map(|quarter| spoke(FRAC_PI_4 + FRAC_PI_2 * quarter as f32));
            let spoke = spokes.max_by(|one, other| nearness(one).total_cmp(&nearness(other)))?;
            let dot = self.overlay.project(self.center + spoke)?;
            let tangent =
                axis_on_screen(self.overlay, self.center + spoke, axis.cross(spoke).normalize_or_zero(), radius)?;

            let grip = add_grip(self.ui, self.id, dot, AXIS_NAMES[index]);
            let color = axis_color(&grip, index);
            // Separate segments have no mitred corners, which would spike where a ring is seen edge-on.
            self.overlay
                .painter
                .extend(ring.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], Stroke::new(2.0, color))));
            self.draw_dot(&grip, dot, color);

            let radians = drag_along(&grip, tangent);
            if radians != 0.0 {
                let ring_turn = Quat::from_axis_angle(axis, radians);
                object.set_orientation(ring_turn * object.orientation());
                turn = Some(ring_turn);
            }
        }
        turn
    }

    /// Shows a square on each of the object's own axes, and one at the centre for all three. Scales the object, and
    /// returns the factors by which it did.
    fn drag_to_scale(&self, object: &mut Object) -> Vec3 {
        let length = self.overlay.scene_length(self.center, AXIS_LENGTH);
        // A drag as long as an axis's line doubles the size.
        let mut doublings = Vec3::ZERO;
        for (index, axis) in Vec3::AXES.into_iter().enumerate() {
            let Some(line) = axis_on_screen(self.overlay, self.center, object.orientation() * axis, length) else {
                continue;
            };
            let grip = add_grip(self.ui, self.id, self.position + line, AXIS_NAMES[index]);
            let color = axis_color(&grip, index);
            self.overlay.painter.line_segment([self.position, self.position + line], Stroke::new(2.0, color));
            self.draw_square(self.position + line, color);
            doublings[index] = drag_along(&grip, line);
        }
        let grip = add_grip(self.ui, self.id, self.position, &tr("handle-center"));
        self.draw_square(self.position, Color32::WHITE);
        doublings += drag_along(&grip, vec2(1.0, -1.0) * AXIS_LENGTH / 2.0);
        if doublings == Vec3::ZERO {
            return Vec3::ONE;
        }

        let wanted = (object.scale * doublings.map(f32::exp2) * SCALE_STEPS_PER_UNIT).round() / SCALE_STEPS_PER_UNIT;
        let is_allowed = |index: usize| {
            let (size, doubling) = (wanted[index].abs(), doublings[index]);
            size > 0.0
                && (doubling >= 0.0 || size >= *SCALE_RANGE.start())
                && (doubling <= 0.0 || size <= *SCALE_RANGE.end())
        };
        let old_scale = object.scale;
        if (0..3).all(is_allowed) {
            object.scale = Vec3::select(doublings.cmpeq(Vec3::ZERO), old_scale, wanted);
        }
        object.scale / old_scale
    }

    fn draw_dot(&self, grip: &Response, position: Pos2, color: Color32) {
        let radius = if grip.hovered() { 6.5 } else { 5.0 };
        self.overlay.painter.circle(position, radius, color, Stroke::new(1.5, theme::MARKER_RIM));
    }

    fn draw_square(&self, position: Pos2, color: Color32) {
        let square = Rect::from_center_size(position, vec2(10.0, 10.0));
        self.overlay.painter.rect(square, 1, color, Stroke::new(1.5, theme::MARKER_RIM), StrokeKind::Outside);
    }
}
