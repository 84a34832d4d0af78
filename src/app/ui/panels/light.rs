//! The lights, one at a time, and the shadows that they throw.

use bevy_egui::egui::{ComboBox, Ui};

use super::outline;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::widgets;
use crate::app::{document::Selection, prelude::*};
use crate::optics::shadow_map::ShadowFilter;
use crate::scene::{Item, Section};

pub fn show(InMut(ui): InMut<Ui>, mut form: TableEditor, mut selection: ResMut<Selection>) {
    let form = &mut form;
    let current = form.scene.light_of(selection.0);
    fields::labelled(ui, tr("material-editing"), |ui, _| {
        let shown = current.map_or_else(|| "–".into(), |index| widgets::brief(&form.scene.lights[index].label(index)));
        ComboBox::from_id_salt("light").width(ui.available_width() - 64.0).truncate().selected_text(shown).show_ui(
            ui,
            |ui| {
                for (index, light) in form.scene.lights.iter().enumerate() {
                    if ui.selectable_label(current == Some(index), widgets::brief(&light.label(index))).clicked() {
                        selection.0 = Some(light.id());
                    }
                }
            },
        );
        widgets::menu(ui, "add", |ui| outline::new_lights(ui, &mut form.scene, &mut selection));
    });
    ui.separator();
    if let Some(index) = current {
        fields::all_but(
            ui,
            form,
            Section::Light(index),
            &["name", "enabled", "casts_shadows", "cap_attenuation", "size", "label", "label_zh"],
        );
        fields::only(ui, form, Section::Light(index), &["enabled", "casts_shadows"]);
        widgets::note(ui, tr("light-hint"));
    } else {
        widgets::note(ui, tr("light-none"));
    }
    ui.separator();
    fields::only(ui, form, Section::Lighting, &["ambient"]);
    widgets::section(ui, "section-shadows", true, |ui| {
        fields::all(ui, form, Section::Shadows);
        let shadows = &form.scene.shadows;
        if let Some(index) =
            current.filter(|_| shadows.mode.uses_depth_maps() && shadows.maps.filter == ShadowFilter::Soft)
        {
            fields::only(ui, form, Section::Light(index), &["size"]);
        }
    });
}
