//! Everything in the scene, and all the keys of what is selected.

use bevy_egui::egui::{self, Button, RichText, ScrollArea, TextEdit, Ui};

use crate::{
    choice::Choice,
    limits,
    locale::tr,
    optics::lighting::LightKind,
    scene::{Section, ShapeKind},
    ui::{Action, Lab, dialogs::Purpose, fields, theme, widgets},
};

const LIST_HEIGHT: f32 = 190.0;

pub fn show(ui: &mut Ui, lab: &mut Lab) {
    ui.horizontal(|ui| {
        widgets::menu(ui, "add", |ui| new_items(ui, lab));
        for (key, action) in [("menu-duplicate", Action::Duplicate), ("menu-delete", Action::Delete)] {
            if ui.add_enabled(lab.document.selection.is_some(), Button::new(tr(key))).clicked() {
                lab.act(action);
            }
        }
    });
    egui::Frame::new().fill(theme::BACKDROP).corner_radius(4).inner_margin(4).show(ui, |ui| list(ui, lab));
    ui.add_space(2.0);
    match lab.document.selection.and_then(|id| lab.scene.find(id)) {
        Some(section) => {
            if let Section::Material(index) = section {
                material_name(ui, lab, index);
            }
            fields::all(ui, lab, section);
        }
        None => widgets::note(ui, tr("outline-hint")),
    }
}

fn new_items(ui: &mut Ui, lab: &mut Lab) {
    for &shape in ShapeKind::ALL.iter().filter(|shape| **shape != ShapeKind::Mesh) {
        if ui.button(shape.label()).clicked() {
            lab.document.selection = Some(lab.scene.add_object(shape, None));
        }
    }
    if ui.button(tr("add-model")).clicked() {
        lab.act(Action::Choose(Purpose::NewModel));
    }
    ui.separator();
    new_lights(ui, lab);
    ui.separator();
    if ui.button(tr("tab-material")).clicked() {
        lab.document.selection = Some(lab.scene.add_material("material"));
    }
}

pub fn new_lights(ui: &mut Ui, lab: &mut Lab) {
    for &kind in LightKind::ALL {
        if ui
            .add_enabled(lab.scene.lights.len() < limits::LIGHTS, Button::new(tr(&format!("add-{}", kind.name()))))
            .clicked()
        {
            lab.document.selection = Some(lab.scene.add_light(kind));
        }
    }
}

fn list(ui: &mut Ui, lab: &mut Lab) {
    let scene = &lab.scene;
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
    let (id, selection) = (ui.id().with("followed"), lab.document.selection);
    if ui.data(|data| data.get_temp(id)) != Some(selection)
        && let Some(row) =
            sections.iter().position(|section| selection.is_some() && lab.scene.id_of(*section) == selection)
    {
        area = area.vertical_scroll_offset(((row as f32 + 1.5) * row_height - LIST_HEIGHT).max(0.0));
    }
    area.show_rows(ui, row_height, sections.len(), |ui, rows| {
        for section in &sections[rows] {
            ui.push_id(section, |ui| widgets::from_right(ui, |ui| row(ui, lab, *section)));
        }
    });
    ui.data_mut(|data| data.insert_temp(id, lab.document.selection));
}

/// From right to left.
fn row(ui: &mut Ui, lab: &mut Lab, section: Section) {
    let id = lab.scene.id_of(section);
    let (name, kind, shown) = match section {
        Section::Object(index) => {
            let object = &mut lab.scene.objects[index];
            (object.label(), object.shape.label(), Some(&mut object.visible))
        }
        Section::Light(index) => {
            (lab.scene.lights[index].label(index), tr("tab-light"), Some(&mut lab.scene.lights[index].enabled))
        }
        Section::Material(index) => (lab.scene.materials[index].name.clone(), tr("tab-material"), None),
        _ => (tr("scene-sphere-chart"), String::new(), None),
    };
    let name = widgets::brief(&name);
    let hidden = shown.as_ref().is_some_and(|shown| !**shown);
    match shown {
        Some(shown) => {
            *shown ^= widgets::icon(ui, if hidden { "○" } else { "●" }, if hidden { "show" } else { "hide" }).clicked()
        }
        None if section == Section::Chart => {
            _ = lab.scene.chart.take_if(|_| widgets::icon(ui, "×", "remove").clicked())
        }
        None => ui.add_space(24.0),
    }
    let text = if hidden { RichText::new(&name).weak() } else { RichText::new(&name) };
    let selected = id.is_some() && lab.document.selection == id;
    let kind = if selected { RichText::new(kind) } else { RichText::new(kind).weak() };
    let button = Button::selectable(selected, text).right_text(kind.small()).truncate();
    if ui.add_sized(ui.available_size(), button).clicked() {
        lab.document.selection = id;
        if section == Section::Chart {
            lab.desk.tab = super::Tab::Material;
        }
    }
}

/// The text may be empty or taken while it is being typed, which a material's name may not.
fn material_name(ui: &mut Ui, lab: &mut Lab, index: usize) {
    fields::labelled(ui, tr("object-name"), |ui, label| {
        let id = ui.id().with(lab.document.selection);
        let typed = ui.data(|data| data.get_temp(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
        let mut text: String = typed.unwrap_or_else(|| lab.scene.materials[index].name.clone());
        widgets::text(ui, &mut text, |ui, text| {
            if ui.add(TextEdit::singleline(text).id(id).desired_width(f32::INFINITY)).labelled_by(label.id).changed() {
                lab.scene.rename_material(index, text.trim());
            }
        });
        ui.data_mut(|data| data.insert_temp(id, text));
    });
}
