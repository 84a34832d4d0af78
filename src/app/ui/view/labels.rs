//! What the scene writes above its objects and lights.

use bevy_egui::egui::{Align2, Color32, Ui, vec2};

use super::{handles::marker, overlay::Overlay};
use crate::app::{prelude::*, viewport::ComparedScene};
use crate::scene::Item;

/// More could not be read.
const MOST_SHOWN: usize = 200;

pub fn show(_: InMut<Ui>, overlay: Res<Overlay>, active: Res<ActiveScene>, compared: Res<ComparedScene>) {
    draw(&overlay, compared.own_side(&active));
}

pub fn draw(overlay: &Overlay, resolved: &ResolvedScene) {
    let (scene, up) = (&resolved.scene, resolved.scene.camera.up.normalize());
    let objects = scene.objects.iter().filter(|it| !it.caption.spoken().is_empty()).take(MOST_SHOWN);
    let objects = objects.filter_map(|object| {
        // Without the spin, which would make it sway.
        let body = resolved.body(object.id())?;
        let corners = body.bounds().corners().map(|corner| body.world_from_mesh(0.0).transform_point3(corner));
        let center = corners[0].midpoint(corners[7]);
        let height = corners.iter().map(|corner| up.dot(corner - center)).fold(0.0, f32::max);
        Some((center + up * if body.is_flat { 0.0 } else { height }, false, &object.caption))
    });
    let lights = scene.lights.iter().filter(|it| it.enabled && !it.caption.spoken().is_empty());
    for (point, is_light, caption) in
        objects.chain(lights.map(|it| (marker(&it.optics, &scene.camera), true, &it.caption)))
    {
        if let Some(at) = overlay.project(point) {
            if is_light {
                overlay.painter.circle_filled(at, 3.5, Color32::WHITE);
            }
            overlay.tag(
                at - vec2(0.0, if is_light { 14.0 } else { 8.0 }),
                Align2::CENTER_BOTTOM,
                caption.spoken().to_owned(),
                Color32::WHITE,
            );
        }
    }
}
