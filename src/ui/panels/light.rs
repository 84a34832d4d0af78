//! The lights, one at a time, and the shadows that they throw.

use bevy_egui::egui::{ComboBox, Ui};

use super::outline;
use crate::{
    locale::tr,
    scene::{Item, Section},
    ui::{Lab, fields, widgets},
};

pub fn show(ui: &mut Ui, lab: &mut Lab) {
    let current = lab.scene.light_of(lab.document.selection);
    fields::labelled(ui, tr("material-editing"), |ui, _| {
        let shown = current.map_or_else(|| "–".into(), |index| widgets::brief(&lab.scene.lights[index].label(index)));
        ComboBox::from_id_salt("light").width(ui.available_width() - 64.0).truncate().selected_text(shown).show_ui(
            ui,
            |ui| {
                for (index, light) in lab.scene.lights.iter().enumerate() {
                    if ui.selectable_label(current == Some(index), widgets::brief(&light.label(index))).clicked() {
                        lab.document.selection = Some(light.id());
                    }
                }
            },
        );
        widgets::menu(ui, "add", |ui| outline::new_lights(ui, lab));
    });
    ui.separator();
    if let Some(index) = current {
        fields::all_but(ui, lab, Section::Light(index), &["name", "enabled", "casts_shadows"]);
        fields::only(ui, lab, Section::Light(index), &["enabled", "casts_shadows"]);
        widgets::note(ui, tr("light-hint"));
    } else {
        widgets::note(ui, tr("light-none"));
    }
    ui.separator();
    fields::only(ui, lab, Section::Lighting, &["ambient"]);
    widgets::section(ui, "section-shadows", true, |ui| fields::all(ui, lab, Section::Shadows));
}
