//! A light's frustum in the scene, and its depth map in a corner of the picture.

use bevy_egui::egui::{self, Align2, Color32, ColorImage, Rect, Stroke, TextureHandle, TextureOptions, Ui, pos2, vec2};

use super::overlay::Overlay;
use crate::app::viewport::{DepthMaps, DepthView, Prober};
use crate::app::{prelude::*, ui::theme};
use crate::cpu::{FACE_NAMES, Probe};
use crate::optics::shadow_map::{Frustum, needs_cube};

const GAP: f32 = 10.0;
/// Leaves room for a comparison's captions.
const TOP: f32 = 62.0;

pub fn show(
    _: InMut<Ui>,
    (overlay, active, view, prober): (Res<Overlay>, Res<ActiveScene>, Res<DepthView>, Res<Prober>),
    mut loaded: Local<Option<(Arc<DepthMaps>, Vec<TextureHandle>)>>,
) {
    loaded.take_if(|(old, _)| view.maps.as_ref().is_none_or(|new| !Arc::ptr_eq(old, new)));
    if let Some(maps) = &view.maps {
        let (_, textures) = loaded.get_or_insert_with(|| (maps.clone(), textures(overlay.painter.ctx(), maps)));
        draw(&overlay, &active, maps, textures, prober.probe.as_ref());
    }
}

pub fn textures(context: &egui::Context, maps: &DepthMaps) -> Vec<TextureHandle> {
    let images = maps.faces.iter().map(|it| ColorImage::from_gray([it.picture.width() as usize; 2], &it.picture));
    images.map(|image| context.load_texture("depths", image, TextureOptions::NEAREST)).collect()
}

pub fn draw(
    overlay: &Overlay,
    resolved: &ResolvedScene,
    maps: &DepthMaps,
    textures: &[TextureHandle],
    probe: Option<&Probe>,
) {
    let Some((index, light)) = resolved.lights.get(maps.light) else { return };
    maps.faces.iter().for_each(|face| frustum(overlay, &face.frustum));
    let across = if maps.faces.len() > 1 { 2 } else { 1 };
    let side = (overlay.rect.size().min_elem() * if across > 1 { 0.16 } else { 0.26 }).round();
    let corner = overlay.rect.min + vec2(GAP, TOP);
    let title = msg!("depth-map-of", light = resolved.scene.lights[*index].label(*index));
    overlay.tag(corner - vec2(0.0, 3.0), Align2::LEFT_BOTTOM, title.to_string(), Color32::WHITE);
    let reading = probe.and_then(|it| it.surface.as_ref()?.map_readings.iter().find(|it| it.light == maps.light));
    for (place, (face, texture)) in maps.faces.iter().zip(textures).enumerate() {
        let cell = vec2((place % across) as f32, (place / across) as f32) * (side + 3.0);
        let rect = Rect::from_min_size(corner + cell, vec2(side, side));
        overlay.painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        overlay.painter.rect_stroke(rect, 0, Stroke::new(1.0, theme::ACCENT), egui::StrokeKind::Outside);
        if needs_cube(light) {
            overlay.tag(rect.min + vec2(2.0, 2.0), Align2::LEFT_TOP, FACE_NAMES[face.face].into(), Color32::WHITE);
        }
        if let Some(reading) = reading.filter(|it| it.face.unwrap_or(0) == face.face) {
            let place = reading.lookup.place / resolved.scene.shadows.maps.resolution as f32;
            overlay.painter.circle(
                rect.lerp_inside(place.to_array()),
                3.5,
                theme::ERROR,
                Stroke::new(1.0, Color32::BLACK),
            );
        }
    }
}

fn frustum(overlay: &Overlay, frustum: &Frustum) {
    const PIECES: usize = 24;
    let rays = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| frustum.ray(corner));
    let (near, far) = (rays.map(|ray| ray.origin), rays.map(|ray| ray.at(frustum.far)));
    let edges =
        (0..4).flat_map(|it| [(near[it], far[it]), (near[it], near[(it + 1) % 4]), (far[it], far[(it + 1) % 4])]);
    for (from, to) in edges.filter(|(from, to)| from != to) {
        // In pieces, since a part of it may be behind the camera.
        let points = (0..=PIECES).filter_map(|piece| overlay.project(from.lerp(to, piece as f32 / PIECES as f32)));
        overlay.painter.add(egui::Shape::line(points.collect(), Stroke::new(1.0, theme::ACCENT)));
    }
}
