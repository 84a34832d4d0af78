//! The lights, one at a time, and the shadows that they throw.

use bevy_egui::egui::{ComboBox, Ui};

use super::outline;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::widgets;
use crate::app::{document::Selection, prelude::*};
use crate::optics::shadow_map::ShadowFilter;
use crate::scene::{Item, Section};

pub fn show(InMut(ui): InMut<Ui>, mut editor: TableEditor, mut selection: ResMut<Selection>) {
    let editor = &mut editor;
    let current = editor.scene.light_of(selection.0);
    fields::labelled(ui, tr("material-editing"), |ui, _| {
        let shown =
            current.map_or_else(|| "–".into(), |index| widgets::shortened(&editor.scene.lights[index].label(index)));
        ComboBox::from_id_salt("light").width(ui.available_width() - 64.0).truncate().selected_text(shown).show_ui(
            ui,
            |ui| {
                for (index, light) in editor.scene.lights.iter().enumerate() {
                    if ui.selectable_label(current == Some(index), widgets::shortened(&light.label(index))).clicked() {
                        selection.0 = Some(light.id());
                    }
                }
            },
        );
        widgets::menu(ui, "add", |ui| outline::new_lights(ui, &mut editor.scene, &mut selection));
    });
    ui.separator();
    if let Some(index) = current {
        fields::all_keys_except(
            ui,
            editor,
            Section::Light(index),
            &["name", "enabled", "casts_shadows", "cap_attenuation", "size", "label", "label_zh"],
        );
        fields::only_keys(ui, editor, Section::Light(index), &["enabled", "casts_shadows"]);
        widgets::note(ui, tr("light-hint"));
    } else {
        widgets::note(ui, tr("light-none"));
    }
    ui.separator();
    fields::only_keys(ui, editor, Section::Lighting, &["ambient"]);
    widgets::section(ui, "section-shadows", true, |ui| {
        fields::all_keys(ui, editor, Section::Shadows);
        let shadows = &editor.scene.shadows;
        if let Some(index) =
            current.filter(|_| shadows.mode.uses_depth_maps() && shadows.maps.filter == ShadowFilter::Soft)
        {
            fields::only_keys(ui, editor, Section::Light(index), &["size"]);
        }
    });
}
