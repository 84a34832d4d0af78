//! The Material tab: the selected material's terms, maps, presets and highlight.

use bevy_egui::egui::{ComboBox, Ui};

use super::{chart, plot, presets, shader};
use crate::app::document::Selection;
use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::widgets;
use crate::app::viewport::Prober;
use crate::cpu::Probe;
use crate::scene::{Item, Material, Section, ShapeKind};

/// The colours in the lighting equation.
const COLOR_KEYS: [&str; 4] = ["ambient", "diffuse", "specular", "emission"];
/// Only one of these has an effect at a time. See [`highlight_width_key`].
const HIGHLIGHT_WIDTH_KEYS: [&str; 2] = ["shininess", "roughness"];
/// The keys for mirrors and glass.
const RAY_TRACING_KEYS: [&str; 3] = ["reflection", "transmission", "refractive_index"];

pub fn show(InMut(ui): InMut<Ui>, mut editor: TableEditor, mut selection: ResMut<Selection>, prober: Res<Prober>) {
    let editor = &mut editor;
    let probe = prober.probe.as_ref();
    if editor.scene.lighting.has_own_shader() {
        shader::show(ui, editor);
        ui.separator();
    }
    if editor.scene.chart.is_some() && selection.0.is_none() {
        chart::show(ui, editor, probe);
        return;
    }

    // A selected light has no material, so the tab is then the same as with no selection.
    let selected = selection.0.filter(|id| !matches!(editor.scene.find(*id), Some(Section::Light(_))));
    let material = editor.scene.material_of(selected);
    let object = editor.scene.object_of(selected);
    fields::labelled(ui, tr("item-being-edited"), |ui, _| {
        material_choice(ui, &editor.scene.materials, material, &mut selection);
    });
    ui.separator();

    // A model opens on this tab. If it lies on its side, one click here sets it upright.
    if let Some(index) = object
        && editor.scene.objects[index].shape == ShapeKind::Mesh
    {
        fields::only_keys(ui, editor, Section::Object(index), &["up"]);
        ui.separator();
    }

    let Some(material) = material else {
        offer_material(ui, editor, object);
        return;
    };
    material_controls(ui, editor, material);
    widgets::section(ui, "section-highlight", true, |ui| highlight_controls(ui, editor, material, object, probe));
}

/// The key that sets the width of the scene's kind of highlight.
pub fn highlight_width_key(scene: &Scene) -> &'static str {
    if scene.lighting.model.specular.uses_microfacets() { "roughness" } else { "shininess" }
}

/// Shows the list that selects the material to edit.
fn material_choice(ui: &mut Ui, materials: &[Material], current: Option<usize>, selection: &mut Selection) {
    let current_name = widgets::shortened(current.map_or("–", |index| &materials[index].name));
    let width = ui.available_width();
    ComboBox::from_id_salt("editing").width(width).truncate().selected_text(current_name).show_ui(ui, |ui| {
        for (index, material) in materials.iter().enumerate() {
            if ui.selectable_label(current == Some(index), widgets::shortened(&material.name)).clicked() {
                selection.0 = Some(material.id());
            }
        }
    });
}

/// Says that there is no material to edit. If the selected object can have one, a button gives it one.
fn offer_material(ui: &mut Ui, editor: &mut TableEditor, object: Option<usize>) {
    let Some(index) = object.filter(|index| editor.scene.objects[*index].shape != ShapeKind::Lamp) else {
        widgets::note(ui, tr("material-none"));
        return;
    };
    let name = widgets::shortened(&editor.scene.objects[index].label());
    widgets::note(ui, msg!("material-not-named", name = name).to_string());
    if ui.button(tr("material-give")).clicked() {
        editor.scene.give_material(index);
    }
}

/// Shows the material's own keys, and the presets.
fn material_controls(ui: &mut Ui, editor: &mut TableEditor, index: usize) {
    let section = Section::Material(index);
    let main_keys = [&COLOR_KEYS[..], &[highlight_width_key(&editor.scene)]].concat();
    fields::only_keys(ui, editor, section, &main_keys);

    let has_normal_map = editor.scene.materials[index].normal_map.is_some();
    widgets::section(ui, "section-maps", has_normal_map, |ui| {
        let shown_elsewhere = [&COLOR_KEYS[..], &HIGHLIGHT_WIDTH_KEYS, &RAY_TRACING_KEYS].concat();
        fields::all_keys_except(ui, editor, section, &shown_elsewhere);
    });
    widgets::section(ui, "section-mirror", false, |ui| fields::only_keys(ui, editor, section, &RAY_TRACING_KEYS));
    widgets::section(ui, "section-presets", false, |ui| presets::show(ui, &mut editor.scene.materials[index].optics));
}

/// Shows the choices of shading and of highlight, and plots the material's highlight.
fn highlight_controls(
    ui: &mut Ui,
    editor: &mut TableEditor,
    material: usize,
    object: Option<usize>,
    probe: Option<&Probe>,
) {
    fields::only_keys(ui, editor, Section::Lighting, &["shading", "specular"]);
    // An object's own shading overrules the scene's, so it must be in sight.
    if let Some(index) = object
        && editor.scene.objects[index].shading.chosen().is_some()
    {
        fields::only_keys(ui, editor, Section::Object(index), &["shading"]);
    }
    plot::show(ui, &editor.scene.materials[material].optics, editor.scene.lighting.model.specular, probe);
}
