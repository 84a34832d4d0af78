//! Everything in the scene, and all the keys of what is selected.

use bevy_egui::egui::{self, Button, RichText, ScrollArea, Ui};

use crate::app::document::{Edit, Selection};
use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::{Action, Tab, UiState, actions::Purpose, theme, widgets};
use crate::base::{Choice, limits};
use crate::optics::lighting::LightKind;
use crate::scene::{Section, ShapeKind};

const TRANSFORM: [&str; 3] = ["axis", "angle", "matrix"];
const LIST_HEIGHT: f32 = 190.0;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut editor: TableEditor,
    mut selection: ResMut<Selection>,
    mut state: ResMut<UiState>,
) {
    let (editor, selection) = (&mut editor, &mut *selection);
    ui.horizontal(|ui| {
        widgets::menu(ui, "add", |ui| new_items(ui, editor, selection));
        for (key, action) in
            [("menu-duplicate", Action::Edit(Edit::Duplicate)), ("menu-delete", Action::Edit(Edit::Delete))]
        {
            if ui.add_enabled(selection.0.is_some(), Button::new(tr(key))).clicked() {
                editor.actions.write(action);
            }
        }
    });
    egui::Frame::new()
        .fill(theme::BACKDROP)
        .corner_radius(4)
        .inner_margin(4)
        .show(ui, |ui| list(ui, &mut editor.scene, selection, &mut state.tab));
    ui.add_space(2.0);
    match selection.0.and_then(|id| editor.scene.find(id)) {
        Some(section) => {
            if let Section::Material(index) = section {
                material_name(ui, editor, index);
            }
            fields::all_keys_except(ui, editor, section, &TRANSFORM);
            if let Section::Object(_) = section {
                widgets::section(ui, "section-transform", false, |ui| {
                    fields::only_keys(ui, editor, section, &TRANSFORM)
                });
            }
        }
        None => widgets::note(ui, tr("outline-hint")),
    }
}

fn new_items(ui: &mut Ui, editor: &mut TableEditor, selection: &mut Selection) {
    for &shape in ShapeKind::ALL.iter().filter(|shape| **shape != ShapeKind::Mesh) {
        if ui.button(shape.label()).clicked() {
            selection.0 = Some(editor.scene.add_object(shape, None));
        }
    }
    if ui.button(tr("add-model")).clicked() {
        editor.actions.write(Action::ChooseFile(Purpose::NewModel));
    }
    ui.separator();
    new_lights(ui, &mut editor.scene, selection);
    ui.separator();
    if ui.button(tr("tab-material")).clicked() {
        selection.0 = Some(editor.scene.add_material("material"));
    }
}

pub fn new_lights(ui: &mut Ui, scene: &mut Scene, selection: &mut Selection) {
    for &kind in LightKind::ALL {
        let button = Button::new(tr(&format!("add-{}", kind.name())));
        if ui.add_enabled(scene.lights.len() < limits::LIGHTS, button).clicked() {
            selection.0 = Some(scene.add_light(kind));
        }
    }
}

fn list(ui: &mut Ui, scene: &mut Scene, selection: &mut Selection, tab: &mut Tab) {
    let sections: Vec<Section> = (scene.chart.iter().map(|_| Section::Chart))
        .chain((0..scene.objects.len()).map(Section::Object))
        .chain((0..scene.lights.len()).map(Section::Light))
        .chain((0..scene.materials.len()).map(Section::Material))
        .collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    let row_height = ui.spacing().interact_size.y;
    let mut area = ScrollArea::vertical()
        .id_salt("outline")
        .max_height(LIST_HEIGHT)
        .min_scrolled_height(LIST_HEIGHT)
        .auto_shrink(false);

    // Something selected elsewhere is scrolled into sight.
    let id = ui.id().with("followed");
    if ui.data(|data| data.get_temp(id)) != Some(selection.0)
        && let Some(row) =
            sections.iter().position(|section| selection.0.is_some() && scene.id_of(*section) == selection.0)
    {
        area = area.vertical_scroll_offset(((row as f32 + 1.5) * row_height - LIST_HEIGHT).max(0.0));
    }
    area.show_rows(ui, row_height, sections.len(), |ui, rows| {
        for section in &sections[rows] {
            ui.push_id(section, |ui| widgets::row_from_right(ui, |ui| row(ui, scene, *section, selection, tab)));
        }
    });
    ui.data_mut(|data| data.insert_temp(id, selection.0));
}

/// From right to left.
fn row(ui: &mut Ui, scene: &mut Scene, section: Section, selection: &mut Selection, tab: &mut Tab) {
    let id = scene.id_of(section);
    let (name, kind, shown) = match section {
        Section::Object(index) => {
            let object = &mut scene.objects[index];
            (object.label(), object.shape.label(), Some(&mut object.visible))
        }
        Section::Light(index) => {
            (scene.lights[index].label(index), tr("tab-light"), Some(&mut scene.lights[index].enabled))
        }
        Section::Material(index) => (scene.materials[index].name.clone(), tr("tab-material"), None),
        _ => (tr("scene-sphere-chart"), String::new(), None),
    };
    let name = widgets::shortened(&name);
    let hidden = shown.as_ref().is_some_and(|shown| !**shown);
    match shown {
        Some(shown) => {
            *shown ^= widgets::icon(ui, if hidden { "○" } else { "●" }, if hidden { "show" } else { "hide" }).clicked()
        }
        None if section == Section::Chart => _ = scene.chart.take_if(|_| widgets::icon(ui, "×", "remove").clicked()),
        None => ui.add_space(24.0),
    }
    let text = if hidden { RichText::new(&name).weak() } else { RichText::new(&name) };
    let selected = id.is_some() && selection.0 == id;
    let kind = if selected { RichText::new(kind) } else { RichText::new(kind).weak() };
    let button = Button::selectable(selected, text).right_text(kind.small()).truncate();
    if ui.add_sized(ui.available_size(), button).clicked() {
        selection.0 = id;
        if section == Section::Chart {
            *tab = Tab::Material;
        }
    }
}

/// The text may be empty or taken while it is being typed, which a material's name may not.
fn material_name(ui: &mut Ui, editor: &mut TableEditor, index: usize) {
    fields::labelled(ui, tr("object-name"), |ui, label| {
        let id = ui.id().with(editor.scene.id_of(Section::Material(index)));
        let typed = ui.data(|data| data.get_temp(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
        let mut text: String = typed.unwrap_or_else(|| editor.scene.materials[index].name.clone());
        widgets::edit_unless_long(ui, &mut text, |ui, text| {
            if widgets::text_line(ui, text, Some(id), label.id) {
                editor.scene.rename_material(index, text.trim());
            }
        });
        ui.data_mut(|data| data.insert_temp(id, text));
    });
}
