//! Markers for the lights, and the handles that drag a light or the selected object.

use crate::app::{document::Selection, prelude::*};
use bevy_egui::egui::{self, Color32, CursorIcon, Pos2, Rect, Response, Sense, Stroke, Ui, vec2};

use super::overlay::Overlay;
use crate::app::ui::{Draft, Tab, UiState, theme, widgets};
use crate::base::limits;
use crate::optics::Camera;
use crate::optics::lighting::Light;
use crate::scene::{Item, Section};

/// In points.
const ARM: f32 = 58.0;
const GRIP: f32 = 20.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    (overlay, active, state): (Res<Overlay>, Res<ActiveScene>, Res<UiState>),
    (mut scene, mut selection): (ResMut<Draft>, ResMut<Selection>),
) {
    if state.hides_panels || state.tab.probes() {
        return;
    }
    let selected = selection.0.and_then(|id| scene.find(id));
    if let Some(Section::Object(index)) = selected {
        object(ui, &mut scene, &active, &overlay, index);
    }
    for index in 0..scene.lights.len() {
        let is_selected = selected == Some(Section::Light(index));
        if is_selected || matches!(state.tab, Tab::Light | Tab::Outline) {
            light(ui, &mut scene, &mut selection, &overlay, index);
        }
    }
}

fn object(ui: &Ui, scene: &mut Scene, resolved: &ResolvedScene, overlay: &Overlay, index: usize) {
    let object = &mut scene.objects[index];
    let Some(body) = resolved.body(object.id()) else { return };
    let middle = body.world_from_mesh(0.0).transform_point3(body.bounds().center());
    let Some(at) = overlay.project(middle) else { return };
    let id = ui.id().with(object.id());
    let along_axes = arms(ui, overlay, id, middle, at);
    let grip = grip(ui, id, at);
    overlay.painter.circle(
        at,
        if grip.hovered() { 6.5 } else { 5.0 },
        Color32::WHITE,
        Stroke::new(1.5, Color32::from_black_alpha(170)),
    );
    let shift = along_axes + across_view(overlay, &grip, middle);
    if shift == Vec3::ZERO {
        return;
    }
    if let Some(light) = object.lamp_light() {
        return nudge(&mut scene.lights[light].optics.position, shift);
    }
    nudge(&mut object.position, shift);
    if let Some(hull) = &body.hull {
        object.position = hull.clamp(object.position, body.rotation, scene.motion.bounds);
    }
}

/// A directional light has no place, so its marker stands off from what the camera looks at.
pub fn marker(light: &Light, camera: &Camera) -> Vec3 {
    let distance = 0.4 * camera.height_at(camera.position.distance(camera.look_at));
    if !light.kind.has_position() {
        camera.look_at - light.direction.normalize_or_zero() * distance
    } else {
        light.position
    }
}

fn light(ui: &Ui, scene: &mut Scene, selection: &mut Selection, overlay: &Overlay, index: usize) {
    let selected = selection.0 == Some(scene.lights[index].id());
    let (camera, item) = (scene.camera, &mut scene.lights[index]);
    let (id, name) = (item.id(), widgets::shortened(&item.label(index)));
    let light = &mut item.optics;
    let point = marker(light, &camera);
    let Some(true_place) = overlay.project(point) else { return };
    // One that is out of sight waits at the edge, where it can still be taken hold of.
    let at = overlay.rect.shrink(12.0_f32.min(overlay.rect.size().min_elem() / 2.0)).clamp(true_place);
    let aim = overlay.project(point + light.direction.normalize_or_zero() * overlay.length_at(point, 46.0));
    if let Some(tip) = aim.filter(|_| light.kind.has_direction()) {
        overlay.arrow(at, at + (tip - true_place), theme::ACCENT);
    }
    let along_axes =
        if selected && light.kind.has_position() { arms(ui, overlay, ui.id().with(id), point, at) } else { Vec3::ZERO };
    let grip = grip(ui, ui.id().with(id), at).on_hover_text(name);
    let color = if item.enabled {
        widgets::color32(light.diffuse / light.diffuse.max_element().max(0.01))
    } else {
        Color32::GRAY
    };
    sun(overlay, at, color, selected || grip.hovered());

    if grip.clicked() || grip.drag_started() {
        selection.0 = Some(id);
    }
    match along_axes + across_view(overlay, &grip, point) {
        Vec3::ZERO => {}
        shift if !light.kind.has_position() => {
            light.direction = (camera.look_at - point - shift).normalize_or(light.direction)
        }
        shift => nudge(&mut light.position, shift),
    }
}

fn sun(overlay: &Overlay, at: Pos2, color: Color32, lit: bool) {
    overlay.painter.circle(
        at,
        11.0,
        Color32::from_black_alpha(170),
        Stroke::new(1.5, if lit { theme::ACCENT } else { Color32::TRANSPARENT }),
    );
    overlay.painter.circle_filled(at, 3.5, color);
    for ray in (0..8).map(|step| egui::Vec2::angled(step as f32 * std::f32::consts::FRAC_PI_4)) {
        overlay.painter.line_segment([at + ray * 5.5, at + ray * 8.5], Stroke::new(1.3, color));
    }
}

/// Keeps to thousandths, which read well in a panel and in the file.
fn nudge(position: &mut Vec3, shift: Vec3) {
    let moved = *position + shift;
    let tidy = if shift.length() > 0.005 { (moved * 1e3).round() / 1e3 } else { moved };
    *position = tidy.clamp(Vec3::splat(-limits::MAGNITUDE), Vec3::splat(limits::MAGNITUDE));
}

fn grip(ui: &Ui, id: egui::Id, at: Pos2) -> Response {
    ui.interact(Rect::from_center_size(at, vec2(GRIP, GRIP)), id, Sense::CLICK | Sense::DRAG)
        .on_hover_cursor(CursorIcon::Grab)
}

/// With the way that the pointer went before it counted as a drag, so that the grip stays under it.
fn dragged(grip: &Response) -> egui::Vec2 {
    if grip.drag_started() { grip.total_drag_delta().unwrap_or_default() } else { grip.drag_delta() }
}

fn across_view(overlay: &Overlay, grip: &Response, point: Vec3) -> Vec3 {
    let drag = dragged(grip) * overlay.length_at(point, 1.0);
    overlay.lens.axes * Vec3::new(drag.x, if overlay.upside_down { drag.y } else { -drag.y }, 0.0)
}

/// An arrow for each axis. Returns how far they were dragged.
fn arms(ui: &Ui, overlay: &Overlay, id: egui::Id, point: Vec3, at: Pos2) -> Vec3 {
    let length = overlay.length_at(point, ARM);
    let arm = |axis: usize| {
        let seen = overlay.project(point + Vec3::AXES[axis] * length)? - overlay.project(point)?;
        // An axis that points at the viewer is drawn slanting, as on a blackboard.
        let slant = vec2(-0.5, 0.5) * ARM * Vec3::AXES[axis].dot(overlay.lens.axes.z_axis).signum();
        let seen = if seen.length() < ARM / 2.5 { slant } else { seen };
        let grip = grip(ui, id.with(axis), at + seen);
        overlay.arrow(at, at + seen, if grip.hovered() || grip.dragged() { Color32::WHITE } else { theme::AXES[axis] });
        Some(Vec3::AXES[axis] * length * dragged(&grip).dot(seen) / seen.length_sq())
    };
    (0..3).filter_map(arm).sum()
}
