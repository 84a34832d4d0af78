//! The selected material: its terms, maps, presets and highlight.

use crate::app::viewport::Prober;
use crate::app::{document::Selection, prelude::*};
use bevy_egui::egui::{self, Color32, ComboBox, Mesh, Sense, Ui, vec2};

use super::{chart, plot, shader};
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::widgets;
use crate::optics::lighting::{Light, LightKind, LightModel, Material, Surface, light_terms};
use crate::scene::{Item, Section, ShapeKind, presets::PRESETS};

const TERMS: [&str; 6] = ["ambient", "diffuse", "specular", "emission", "shininess", "roughness"];

const TRACED: [&str; 3] = ["reflection", "transmission", "refractive_index"];

pub fn show(InMut(ui): InMut<Ui>, mut editor: TableEditor, mut selected: ResMut<Selection>, prober: Res<Prober>) {
    let (editor, selection, probe) = (&mut editor, selected.0, prober.probe.as_ref());
    if editor.scene.lighting.has_own_shader() {
        shader::show(ui, editor);
        ui.separator();
    }
    if editor.scene.chart.is_some() && selection.is_none() {
        return chart::show(ui, editor, probe);
    }
    let is_light = |id| matches!(editor.scene.find(id), Some(Section::Light(_)));
    let selection = selection.filter(|id| !is_light(*id));
    let current = editor.scene.material_of(selection);
    chooser(ui, &editor.scene.materials, current, &mut selected);
    let object = editor.scene.object_of(selection);
    // A model on show opens on this tab, and one that lies on its side should take one click.
    if let Some(index) = object.filter(|index| editor.scene.objects[*index].shape == ShapeKind::Mesh) {
        fields::only_keys(ui, editor, Section::Object(index), &["up"]);
        ui.separator();
    }
    let Some(index) = current else { return offer_material(ui, editor, object) };

    fields::only_keys(ui, editor, Section::Material(index), &[&TERMS[..4], &[width_key(&editor.scene)]].concat());
    let is_bumped = editor.scene.materials[index].normal_map.is_some();
    widgets::section(ui, "section-maps", is_bumped, |ui| {
        fields::all_keys_except(ui, editor, Section::Material(index), &[&TERMS[..], &TRACED].concat())
    });
    widgets::section(ui, "section-mirror", false, |ui| {
        fields::only_keys(ui, editor, Section::Material(index), &TRACED)
    });
    widgets::section(ui, "section-presets", false, |ui| presets(ui, &mut editor.scene.materials[index].optics));
    widgets::section(ui, "section-highlight", true, |ui| {
        fields::only_keys(ui, editor, Section::Lighting, &["shading", "specular"]);
        if let Some(object) = object.filter(|it| editor.scene.objects[*it].shading.chosen().is_some()) {
            fields::only_keys(ui, editor, Section::Object(object), &["shading"]);
        }
        plot::show(ui, &editor.scene.materials[index].optics, editor.scene.lighting.model.specular, probe);
    });
}

/// The key that sets the width of the scene's kind of highlight.
pub fn width_key(scene: &Scene) -> &'static str {
    if scene.lighting.model.specular.uses_microfacets() { "roughness" } else { "shininess" }
}

fn chooser(ui: &mut Ui, materials: &[crate::scene::Material], current: Option<usize>, selection: &mut Selection) {
    fields::labelled(ui, tr("material-editing"), |ui, _| {
        let shown = widgets::shortened(current.map_or("–", |index| &materials[index].name));
        ComboBox::from_id_salt("editing").width(ui.available_width()).truncate().selected_text(shown).show_ui(
            ui,
            |ui| {
                for (index, material) in materials.iter().enumerate() {
                    if ui.selectable_label(current == Some(index), widgets::shortened(&material.name)).clicked() {
                        selection.0 = Some(material.id());
                    }
                }
            },
        );
    });
    ui.separator();
}

fn offer_material(ui: &mut Ui, editor: &mut TableEditor, object: Option<usize>) {
    let Some(index) = object.filter(|index| editor.scene.objects[*index].shape != ShapeKind::Lamp) else {
        return widgets::note(ui, tr("material-none"));
    };
    widgets::note(
        ui,
        msg!("material-not-named", name = widgets::shortened(&editor.scene.objects[index].label())).to_string(),
    );
    if ui.button(tr("material-give")).clicked() {
        editor.scene.give_material(index);
    }
}

fn presets(ui: &mut Ui, material: &mut Material) {
    const COLUMNS: usize = 8;
    let side = widgets::equal_width(ui, COLUMNS);
    for row in PRESETS.chunks(COLUMNS) {
        ui.horizontal(|ui| {
            for (name, preset) in row {
                let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
                let name = tr(&format!("preset-{name}"));
                response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
                let fill = if material == preset {
                    ui.visuals().selection.bg_fill
                } else {
                    ui.style().interact(&response).bg_fill
                };
                ui.painter().rect_filled(rect, 4, fill);
                ui.painter().add(ball(rect.shrink(3.0), preset));
                if response.on_hover_text(name).clicked() {
                    *material = *preset;
                }
            }
        });
    }
}

/// A small sphere of the material, lit at its vertices.
fn ball(rect: egui::Rect, material: &Material) -> Mesh {
    const RINGS: u32 = 10;
    const SPOKES: u32 = 28;
    let light = Light {
        kind: LightKind::Directional,
        direction: Vec3::new(0.5, 0.6, -0.8),
        ambient: Vec3::ONE,
        ..Light::default()
    };
    let shade = |normal: Vec3| -> Color32 {
        let surface = Surface { position: normal, normal, toward_viewer: Vec3::Z, material: *material };
        let terms = light_terms(&light, &surface, &LightModel::default());
        widgets::color32(terms.ambient + terms.diffuse + terms.specular)
    };
    let mut mesh = Mesh::default();
    for (ring, spoke) in (0..=RINGS).flat_map(|ring| (0..SPOKES).map(move |spoke| (ring, spoke))) {
        let out = egui::Vec2::angled(std::f32::consts::TAU * spoke as f32 / SPOKES as f32) * ring as f32 / RINGS as f32;
        mesh.colored_vertex(
            rect.center() + out * rect.width() / 2.0,
            shade(Vec3::new(out.x, out.y, (1.0 - out.length_sq()).max(0.0).sqrt())),
        );
        if ring < RINGS {
            let (here, next) = (ring * SPOKES + spoke, ring * SPOKES + (spoke + 1) % SPOKES);
            mesh.indices.extend([here, next, next + SPOKES, here, next + SPOKES, here + SPOKES]);
        }
    }
    mesh
}
