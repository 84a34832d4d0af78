//! The selected material: its terms, maps, presets and highlight.

use bevy::math::Vec3;
use bevy_egui::egui::{self, Color32, ComboBox, Mesh, Sense, Ui, vec2};

use super::{chart, plot};
use crate::{
    locale::{msg, tr},
    optics::lighting::{Light, LightKind, Material, Model, Surface, light_terms},
    scene::{Item, Section, ShapeKind, presets::PRESETS},
    ui::{Lab, fields, widgets},
};

const TERMS: [&str; 5] = ["ambient", "diffuse", "specular", "emission", "shininess"];

pub fn show(ui: &mut Ui, lab: &mut Lab) {
    let selection = lab.document.selection;
    if lab.scene.chart.is_some() && selection.is_none() {
        return chart::show(ui, lab);
    }
    let is_light = |id| matches!(lab.scene.find(id), Some(Section::Light(_)));
    let selection = selection.filter(|id| !is_light(*id));
    let current = lab.scene.material_of(selection);
    chooser(ui, lab, current);
    let Some(index) = current else { return offer_material(ui, lab, lab.scene.object_of(selection)) };

    fields::only(ui, lab, Section::Material(index), &TERMS);
    widgets::section(ui, "section-maps", false, |ui| fields::all_but(ui, lab, Section::Material(index), &TERMS));
    widgets::section(ui, "section-presets", false, |ui| presets(ui, &mut lab.scene.materials[index].optics));
    widgets::section(ui, "section-highlight", true, |ui| {
        fields::only(ui, lab, Section::Lighting, &["shading", "specular"]);
        plot::show(ui, lab.scene.materials[index].optics.shininess, lab.desk.prober.probe.as_ref());
    });
}

fn chooser(ui: &mut Ui, lab: &mut Lab, current: Option<usize>) {
    let materials = &lab.scene.materials;
    fields::labelled(ui, tr("material-editing"), |ui, _| {
        let shown = widgets::brief(current.map_or("–", |index| &materials[index].name));
        ComboBox::from_id_salt("editing").width(ui.available_width()).truncate().selected_text(shown).show_ui(
            ui,
            |ui| {
                for (index, material) in materials.iter().enumerate() {
                    if ui.selectable_label(current == Some(index), widgets::brief(&material.name)).clicked() {
                        lab.document.selection = Some(material.id());
                    }
                }
            },
        );
    });
    ui.separator();
}

fn offer_material(ui: &mut Ui, lab: &mut Lab, object: Option<usize>) {
    let Some(index) = object.filter(|index| lab.scene.objects[*index].shape != ShapeKind::Lamp) else {
        return widgets::note(ui, tr("material-none"));
    };
    widgets::note(ui, msg!("material-not-named", name = widgets::brief(&lab.scene.objects[index].label())).to_string());
    if ui.button(tr("material-give")).clicked() {
        lab.scene.give_material(index);
    }
}

fn presets(ui: &mut Ui, material: &mut Material) {
    const COLUMNS: usize = 8;
    let side = widgets::share(ui, COLUMNS);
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
        let terms = light_terms(&light, &surface, &Model::default());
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
