//! Draws the labels that a scene gives its objects and lights.

use bevy_egui::egui::{Align2, Color32, Ui, vec2};

use super::handles::marker_point;
use super::overlay::Overlay;
use crate::app::prelude::*;
use crate::app::viewport::ComparedScene;
use crate::scene::{Item, Object};

/// At most this many objects get their label, since more could not be read.
const MAX_OBJECT_LABELS: usize = 200;
/// The gap between the top of an object and its label.
const OBJECT_GAP: f32 = 8.0;
/// The gap between a light and its label, which leaves room for the light's marker.
const LIGHT_GAP: f32 = 14.0;

pub fn show(_: InMut<Ui>, overlay: Res<Overlay>, active: Res<ActiveScene>, compared: Res<ComparedScene>) {
    draw(&overlay, compared.own_side(&active));
}

pub fn draw(overlay: &Overlay, resolved: &ResolvedScene) {
    let scene = &resolved.scene;
    let labelled_objects = scene.objects.iter().filter(|object| !object.caption.in_current_language().is_empty());
    for object in labelled_objects.take(MAX_OBJECT_LABELS) {
        if let Some(top) = top_of(object, resolved)
            && let Some(position) = overlay.project(top)
        {
            let text = object.caption.in_current_language().to_owned();
            overlay.tag(position - vec2(0.0, OBJECT_GAP), Align2::CENTER_BOTTOM, text, Color32::WHITE);
        }
    }

    let labelled_lights =
        scene.lights.iter().filter(|light| light.enabled && !light.caption.in_current_language().is_empty());
    for light in labelled_lights {
        if let Some(position) = overlay.project(marker_point(&light.optics, &scene.camera)) {
            overlay.painter.circle_filled(position, 3.5, Color32::WHITE);
            let text = light.caption.in_current_language().to_owned();
            overlay.tag(position - vec2(0.0, LIGHT_GAP), Align2::CENTER_BOTTOM, text, Color32::WHITE);
        }
    }
}

/// The point above an object's centre that is level with the top of its bounding box. For a flat object it is the
/// centre itself. The spin is left out, since it would make the label sway.
fn top_of(object: &Object, resolved: &ResolvedScene) -> Option<Vec3> {
    let body = resolved.body(object.id())?;
    let corners = body.bounds().corners().map(|corner| body.world_from_mesh(0.0).transform_point3(corner));
    // The first corner and the last are opposite each other.
    let center = corners[0].midpoint(corners[7]);
    if body.is_flat {
        return Some(center);
    }
    let up = resolved.scene.camera.up.normalize();
    let height = corners.iter().map(|corner| up.dot(corner - center)).fold(0.0, f32::max);
    Some(center + up * height)
}
