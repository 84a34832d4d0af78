//! The Light tab: one light at a time, the ambient light, and the shadows.

use bevy_egui::egui::{ComboBox, Ui};

use super::outline;
use crate::app::document::Selection;
use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::widgets;
use crate::optics::shadow_map::ShadowFilter;
use crate::scene::{Item, Section};

/// The room for the Add menu, to the right of the list of lights.
const ADD_MENU_ROOM: f32 = 64.0;
/// These keys of a light come after all its others.
const SWITCH_KEYS: [&str; 2] = ["enabled", "casts_shadows"];
/// These keys of a light are left to the Outline tab. `size` also shows among the shadows, while they are soft.
const OMITTED_KEYS: [&str; 6] = ["name", "name_zh", "cap_attenuation", "size", "label", "label_zh"];

pub fn show(InMut(ui): InMut<Ui>, mut editor: TableEditor, mut selection: ResMut<Selection>) {
    let editor = &mut editor;
    let current = editor.scene.light_of(selection.0);
    fields::labelled(ui, tr("item-being-edited"), |ui, _| {
        light_choice(ui, &editor.scene, current, &mut selection);
        widgets::menu(ui, "add", |ui| outline::add_light_buttons(ui, &mut editor.scene, &mut selection));
    });
    ui.separator();

    if let Some(index) = current {
        let light = Section::Light(index);
        fields::all_keys_except(ui, editor, light, &[&SWITCH_KEYS[..], &OMITTED_KEYS].concat());
        fields::only_keys(ui, editor, light, &SWITCH_KEYS);
        widgets::note(ui, tr("light-hint"));
    } else {
        widgets::note(ui, tr("light-none"));
    }
    ui.separator();

    fields::only_keys(ui, editor, Section::Lighting, &["ambient"]);
    widgets::section(ui, "section-shadows", true, |ui| shadow_controls(ui, editor, current));
}

/// Shows the list that selects the light to edit.
fn light_choice(ui: &mut Ui, scene: &Scene, current: Option<usize>, selection: &mut Selection) {
    let name_of = |index: usize| widgets::shortened(&scene.translated_name(&scene.lights[index].label(index)));
    let current_name = match current {
        Some(index) => name_of(index),
        None => "–".to_owned(),
    };
    let width = ui.available_width() - ADD_MENU_ROOM;
    ComboBox::from_id_salt("light").width(width).truncate().selected_text(current_name).show_ui(ui, |ui| {
        for (index, light) in scene.lights.iter().enumerate() {
            if ui.selectable_label(current == Some(index), name_of(index)).clicked() {
                selection.0 = Some(light.id());
            }
        }
    });
}

fn shadow_controls(ui: &mut Ui, editor: &mut TableEditor, current_light: Option<usize>) {
    fields::all_keys(ui, editor, Section::Shadows);

    let shadows = &editor.scene.shadows;
    let are_soft = shadows.mode.uses_depth_maps() && shadows.maps.filter == ShadowFilter::Soft;
    if are_soft && let Some(index) = current_light {
        fields::only_keys(ui, editor, Section::Light(index), &["size"]);
    }
}
