//! Shows a light's shadow map in a corner of the picture, and the map's frustum in the scene.

use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, Rect, Shape, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, vec2,
};

use super::overlay::{Overlay, WHOLE_TEXTURE};
use crate::app::prelude::*;
use crate::app::ui::theme;
use crate::app::viewport::{DepthMaps, DepthView, Prober};
use crate::cpu::{FACE_NAMES, MapReading, Probe};
use crate::optics::shadow_map::{Frustum, needs_cube};

/// Where the maps start, from the picture's top left corner. It leaves room above for a comparison's captions.
const OFFSET: egui::Vec2 = vec2(10.0, 62.0);
/// The gap between two faces, and between the title and the faces.
const GAP: f32 = 3.0;
/// The side of a single map, as a share of the picture's shorter side.
const SINGLE_MAP_SHARE: f32 = 0.26;
/// The same for each of several faces of a cube map.
const CUBE_FACE_SHARE: f32 = 0.16;
/// The faces of a cube map are laid out in this many columns.
const CUBE_COLUMNS: usize = 2;
/// An edge of a frustum is drawn in this many pieces, since a part of it may be behind the camera.
const EDGE_PIECES: usize = 24;

/// The maps that egui has textures for.
pub struct UploadedMaps {
    maps: Arc<DepthMaps>,
    /// There is one for each face.
    textures: Vec<TextureHandle>,
}

impl UploadedMaps {
    pub fn new(context: &egui::Context, maps: Arc<DepthMaps>) -> Self {
        let mut textures = Vec::new();
        for face in &maps.faces {
            let side = face.picture.width() as usize;
            let image = ColorImage::from_gray([side, side], &face.picture);
            textures.push(context.load_texture("depths", image, TextureOptions::NEAREST));
        }
        Self { maps, textures }
    }
}

pub fn show(
    _: InMut<Ui>,
    overlay: Res<Overlay>,
    active: Res<ActiveScene>,
    view: Res<DepthView>,
    prober: Res<Prober>,
    mut cache: Local<Option<UploadedMaps>>,
) {
    let Some(maps) = &view.maps else {
        *cache = None;
        return;
    };
    if cache.as_ref().is_some_and(|uploaded| !Arc::ptr_eq(&uploaded.maps, maps)) {
        *cache = None;
    }
    let uploaded = cache.get_or_insert_with(|| UploadedMaps::new(overlay.painter.ctx(), maps.clone()));
    draw(&overlay, &active, uploaded, prober.probe.as_ref());
}

/// Draws the frustums and the maps. A dot marks the place in a map at which the probed point is looked up.
pub fn draw(overlay: &Overlay, resolved: &ResolvedScene, uploaded: &UploadedMaps, probe: Option<&Probe>) {
    let maps = &uploaded.maps;
    let Some((light_index, light)) = resolved.lights.get(maps.light) else { return };
    for face in &maps.faces {
        draw_frustum(overlay, &face.frustum);
    }

    let top_left = overlay.rect.min + OFFSET;
    let title = msg!(
        "depth-map-of",
        light = resolved.scene.translated_name(&resolved.scene.lights[*light_index].label(*light_index))
    );
    overlay.tag(top_left - vec2(0.0, GAP), Align2::LEFT_BOTTOM, title.to_string(), Color32::WHITE);

    let has_several_faces = maps.faces.len() > 1;
    let columns = if has_several_faces { CUBE_COLUMNS } else { 1 };
    let share = if has_several_faces { CUBE_FACE_SHARE } else { SINGLE_MAP_SHARE };
    let side = (overlay.rect.size().min_elem() * share).round();
    let reading = probe.and_then(|probe| map_reading(probe, maps.light));

    for (index, (face, texture)) in maps.faces.iter().zip(&uploaded.textures).enumerate() {
        let cell = vec2((index % columns) as f32, (index / columns) as f32);
        let rect = Rect::from_min_size(top_left + cell * (side + GAP), vec2(side, side));
        overlay.painter.image(texture.id(), rect, WHOLE_TEXTURE, Color32::WHITE);
        overlay.painter.rect_stroke(rect, 0, Stroke::new(1.0, theme::ACCENT), StrokeKind::Outside);
        if needs_cube(light) {
            overlay.tag(rect.min + vec2(2.0, 2.0), Align2::LEFT_TOP, FACE_NAMES[face.face].into(), Color32::WHITE);
        }
        if let Some(reading) = reading
            && reading.face.unwrap_or(0) == face.face
        {
            let uv = reading.lookup.position / resolved.scene.shadows.maps.resolution as f32;
            overlay.red_dot(rect.lerp_inside(uv.to_array()));
        }
    }
}

/// How the probed point was looked up in the map of one of the lights that are on.
fn map_reading(probe: &Probe, light: usize) -> Option<&MapReading> {
    probe.surface.as_ref()?.map_readings.iter().find(|reading| reading.light == light)
}

fn draw_frustum(overlay: &Overlay, frustum: &Frustum) {
    let rays = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| frustum.ray(corner));
    let near = rays.map(|ray| ray.origin);
    let far = rays.map(|ray| ray.at(frustum.far));
    for corner in 0..rays.len() {
        let next = (corner + 1) % rays.len();
        draw_edge(overlay, near[corner], far[corner]);
        draw_edge(overlay, near[corner], near[next]);
        draw_edge(overlay, far[corner], far[next]);
    }
}

fn draw_edge(overlay: &Overlay, from: Vec3, to: Vec3) {
    if from == to {
        return;
    }
    let points = (0..=EDGE_PIECES).map(|piece| from.lerp(to, piece as f32 / EDGE_PIECES as f32));
    let positions = points.filter_map(|point| overlay.project(point)).collect();
    overlay.painter.add(Shape::line(positions, Stroke::new(1.0, theme::ACCENT)));
}
