//! The grid of preset materials, each of which is shown as a small lit sphere.

use std::f32::consts::TAU;

use bevy::math::Vec3;
use bevy_egui::egui::{Color32, Mesh, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};

use crate::app::ui::{theme, widgets};
use crate::base::tr;
use crate::optics::lighting::{Light, LightKind, LightModel, Material, Surface, light_terms};
use crate::scene::{Scene, presets::PRESETS};

const COLUMNS: usize = 8;
const FAVOURITES: [&str; COLUMNS] =
    ["emerald", "pearl", "ruby", "turquoise", "chrome", "copper", "gold", "red-plastic"];
const MAX_BUTTON_SIDE: f32 = 44.0;
/// The gap between a sphere and the edge of its button.
const SPHERE_MARGIN: f32 = 3.0;
/// A sphere is drawn as a disc, with this many rings of vertices around its centre.
const RINGS: u32 = 10;
const VERTICES_PER_RING: u32 = 28;
/// The light comes from the upper left and from the front. As in egui, y points down.
const LIGHT_DIRECTION: Vec3 = Vec3::new(0.5, 0.6, -0.8);

/// Shows one row of the best-known presets, for the material at this index.
pub fn show_favourites(ui: &mut Ui, scene: &mut Scene, index: usize) {
    show(ui, scene, index, true);
}

pub fn show_others(ui: &mut Ui, scene: &mut Scene, index: usize) {
    show(ui, scene, index, false);
}

/// Shows a button for each preset that is, or is not, a favourite. A click makes the material look like that preset. So
/// it also takes the texture off, which would multiply the preset's colours.
fn show(ui: &mut Ui, scene: &mut Scene, index: usize, are_favourites: bool) {
    let presets: Vec<_> = PRESETS.iter().filter(|(name, _)| FAVOURITES.contains(name) == are_favourites).collect();
    let side = widgets::equal_width(ui, COLUMNS).min(MAX_BUTTON_SIDE);
    for row in presets.chunks(COLUMNS) {
        ui.horizontal(|ui| {
            for (name, preset) in row {
                if preset_button(ui, name, preset, side, scene.materials[index].optics == *preset) {
                    scene.materials[index].optics = *preset;
                    scene.remove_texture(index);
                }
            }
        });
    }
}

/// Adds a square button, and returns whether it was clicked.
fn preset_button(ui: &mut Ui, name: &str, preset: &Material, side: f32, is_current: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
    let label = tr(&format!("preset-{name}"));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));

    let fill = if is_current { ui.visuals().selection.bg_fill } else { ui.style().interact(&response).bg_fill };
    ui.painter().rect_filled(rect, theme::CORNER_RADIUS, fill);
    ui.painter().add(sphere_mesh(rect.shrink(SPHERE_MARGIN), preset));
    response.on_hover_text(label).clicked()
}

/// A disc that fills `rect`, and looks like a sphere of the material with Gouraud shading.
fn sphere_mesh(rect: Rect, material: &Material) -> Mesh {
    let mut mesh = Mesh::default();
    for ring in 0..=RINGS {
        for step in 0..VERTICES_PER_RING {
            let direction = Vec2::angled(TAU * step as f32 / VERTICES_PER_RING as f32);
            let on_disc = direction * ring as f32 / RINGS as f32;
            let normal = Vec3::new(on_disc.x, on_disc.y, (1.0 - on_disc.length_sq()).max(0.0).sqrt());
            mesh.colored_vertex(rect.center() + on_disc * rect.width() / 2.0, shade(material, normal));

            if ring < RINGS {
                // Two triangles join this vertex and the next one to the ring outside them.
                let this = ring * VERTICES_PER_RING + step;
                let next = ring * VERTICES_PER_RING + (step + 1) % VERTICES_PER_RING;
                mesh.add_triangle(this, next, next + VERTICES_PER_RING);
                mesh.add_triangle(this, next + VERTICES_PER_RING, this + VERTICES_PER_RING);
            }
        }
    }
    mesh
}

/// The colour of the point of a unit sphere that has this normal.
fn shade(material: &Material, normal: Vec3) -> Color32 {
    let light =
        Light { kind: LightKind::Directional, direction: LIGHT_DIRECTION, ambient: Vec3::ONE, ..Light::default() };
    let surface = Surface { position: normal, normal, toward_viewer: Vec3::Z, material: *material };
    let terms = light_terms(&light, &surface, &LightModel::default());
    widgets::color32(terms.ambient + terms.diffuse + terms.specular)
}
