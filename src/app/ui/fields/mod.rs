//! Makes a panel's row for any key of the scene format from the schema: its label, tooltip, control and reset button.

mod controls;
mod file;
mod texture_menu;

use std::collections::BTreeMap;

use bevy_egui::egui::{self, Align, Button, Label, Layout, Rect, Response, RichText, Sense, Ui, UiBuilder, pos2, vec2};
pub use controls::{NUMBER_WIDTH, slider_and_number};
use file::FileChoice;
pub use file::Previews;

use super::actions::{Action, FileKey, Purpose};
use super::lesson::GoalKeys;
use super::{Draft, widgets};
use crate::app::document::{Document, SceneAssets};
use crate::app::prelude::*;
use crate::app::settings::Settings;
use crate::base::{Choice, tr_help};
use crate::plugin::shader;
use crate::scene::schema::{Field, FileKind, KeyValue, NumberRange, Slot};
use crate::scene::{Id, Section, ShapeKind};

const LABEL_WIDTH: f32 = 96.0;
/// The room for the reset button at the right end of each row.
const RESET_WIDTH: f32 = widgets::ICON_WIDTH;
/// The gap between a row's control and its reset button.
const RESET_GAP: f32 = 2.0;

/// A light's slider reaches this strength, which the room's lamp has. Any other colour's reaches 1.
const MAX_LIGHT_STRENGTH: f32 = 2.0;

/// What a panel needs in order to edit the tables of the scene.
#[derive(SystemParam)]
pub struct TableEditor<'w> {
    pub scene: ResMut<'w, Draft>,
    pub actions: MessageWriter<'w, Action>,
    document: Res<'w, Document>,
    assets: Res<'w, SceneAssets>,
    active: Res<'w, ActiveScene>,
    previews: ResMut<'w, Previews>,
    pub settings: ResMut<'w, Settings>,
    pub goal_keys: ResMut<'w, GoalKeys>,
}

/// Shows a row for each key of a table.
pub fn all_keys(ui: &mut Ui, editor: &mut TableEditor, section: Section) {
    show_keys(ui, editor, section, |_| true);
}

/// Shows a row for each of these keys, in the order of the table.
pub fn only_keys(ui: &mut Ui, editor: &mut TableEditor, section: Section, keys: &[&str]) {
    show_keys(ui, editor, section, |key| keys.contains(&key));
}

/// Shows a row for each key of a table that is not among these.
pub fn all_keys_except(ui: &mut Ui, editor: &mut TableEditor, section: Section, keys: &[&str]) {
    show_keys(ui, editor, section, |key| !keys.contains(&key));
}

/// Shows the wanted keys of a table, but leaves out those that have no effect at present.
fn show_keys(ui: &mut Ui, editor: &mut TableEditor, section: Section, is_wanted: impl Fn(&str) -> bool) {
    let owner = editor.scene.id_of(section);
    let material_names = editor.scene.materials.iter().map(|material| material.name.clone()).collect::<Vec<_>>();
    let material_names = material_names.into_iter().map(|name| (editor.scene.translated_name(&name), name)).collect();
    let table = editor.scene.table(section);
    let mut rows = TableRows {
        section,
        owner,
        saved_values: saved_values(&editor.document.saved, section, owner),
        default_values: table.defaults().values(),
        material_names,
        shows_color_numbers: editor.settings.color_numbers,
        assets: &editor.assets,
        previews: &mut editor.previews,
    };

    for mut field in table.fields() {
        if !field.applies || !is_wanted(field.key) {
            continue;
        }
        if let Slot::Named(values) = &mut field.slot {
            for slider in editor.active.sliders.iter() {
                let row = ui.scope(|ui| shader_slider(ui, slider, values));
                editor.goal_keys.mark(ui, section, &slider.name, row.response.rect);
            }
        } else {
            let row = ui.scope(|ui| rows.show(ui, &mut field));
            editor.goal_keys.mark(ui, section, field.key, row.response.rect);
            editor.actions.write_batch(row.inner);
        }
    }
    table.settle();
}

/// The keys of a table, each with a value.
type TableValues = Vec<(&'static str, KeyValue)>;

/// The values that a table has in the saved scene. There are none if its owner has been added since.
fn saved_values(saved: &Scene, section: Section, owner: Option<Id>) -> TableValues {
    let saved_section = match owner {
        Some(id) => saved.find(id),
        None => Some(section),
    };
    saved_section.map(|section| saved.values(section)).unwrap_or_default()
}

fn value_of(values: &TableValues, wanted_key: &str) -> Option<KeyValue> {
    let (_, value) = values.iter().find(|(key, _)| *key == wanted_key)?;
    Some(value.clone())
}

/// What all the rows of one table share.
struct TableRows<'a> {
    section: Section,
    /// The object, light or material that the table describes, if it is one of those.
    owner: Option<Id>,
    saved_values: TableValues,
    default_values: TableValues,
    /// Each material's name as it is shown, and as the scene has it.
    material_names: Vec<(String, String)>,
    shows_color_numbers: bool,
    assets: &'a SceneAssets,
    previews: &'a mut Previews,
}

impl TableRows<'_> {
    /// Shows the row of one key. Returns the action that gives the key a file, if the user wants that.
    fn show(&mut self, ui: &mut Ui, field: &mut Field) -> Option<Action> {
        let before = field.slot.get();
        let resets = self.resets(field, &before);
        let locale_key = format!("{}-{}", self.section.key(), field.key);

        let mut wanted_file = None;
        ui.push_id((self.section.key(), self.owner, field.key), |ui| {
            let reset_corner = pos2(ui.max_rect().right() - RESET_WIDTH, ui.cursor().top());
            let label = match &mut field.slot {
                Slot::Flag(flag) => ui.checkbox(flag, tr(&locale_key)),
                Slot::Mistakes(mistakes) => {
                    controls::mistakes(ui, mistakes);
                    ui.response()
                }
                slot => labelled(ui, tr(&locale_key), |ui, label| {
                    wanted_file = self.control(ui, field.key, slot, label.id);
                }),
            };
            let label = label.on_hover_ui(|ui| tooltip(ui, &locale_key, field.opengl));
            if let Some(value) = resets.show(ui, reset_corner, &label) {
                put_back(&mut field.slot, &value);
            }
        });

        // A mesh must have a file. So the old shape is put back, and the shape changes once a file has been chosen.
        if field.key == "shape" && has_become_mesh(&before, &field.slot.get()) {
            put_back(&mut field.slot, &before);
            let key = FileKey { owner: self.owner, name: "file", kind: FileKind::Model };
            return Some(Action::ChooseFile(Purpose::Key(key)));
        }
        wanted_file
    }

    fn resets(&self, field: &Field, current: &KeyValue) -> Resets {
        let has_default = !field.required && field.key != "name";
        let default = if has_default { value_of(&self.default_values, field.key) } else { None };
        let saved = value_of(&self.saved_values, field.key).or_else(|| default.clone());
        Resets { saved: saved.filter(|value| value != current), default: default.filter(|value| value != current) }
    }

    /// Shows the control to the right of a label. Returns the action that gives the key a file, if the user wants that.
    fn control(&mut self, ui: &mut Ui, key: &'static str, slot: &mut Slot, label: egui::Id) -> Option<Action> {
        if let Slot::Color(color) = slot
            && !self.shows_color_numbers
        {
            let max_strength = if matches!(self.section, Section::Light(_)) { MAX_LIGHT_STRENGTH } else { 1.0 };
            widgets::color_with_strength(ui, color, max_strength, label);
            return None;
        }
        let Slot::File(file, kind) = slot else {
            controls::show(ui, slot, label, &self.material_names);
            return None;
        };
        let texture = file.as_ref().and_then(|file| self.assets.texture(file));
        let preview = texture.map(|texture| self.previews.get_or_make(ui.ctx(), texture));
        let purpose = Purpose::Key(FileKey { owner: self.owner, name: key, kind: *kind });
        Some(match file::show(ui, file, *kind, preview, &mut self.previews.built_in)? {
            FileChoice::Browse => Action::ChooseFile(purpose),
            FileChoice::BuiltIn(file) => Action::UseFile(purpose, file),
        })
    }
}

fn has_become_mesh(before: &KeyValue, after: &KeyValue) -> bool {
    after != before && *after == KeyValue::Text(ShapeKind::Mesh.name().into())
}

/// Gives a slot a value that was read from a slot for the same key. Such a value is valid, and any file in it is
/// already resolved, so the scene's folder is not needed.
fn put_back(slot: &mut Slot, value: &KeyValue) {
    slot.set(value, &Source::nowhere()).ok();
}

/// Shows a key's help, its name in the scene file and its name in OpenGL.
fn tooltip(ui: &mut Ui, locale_key: &str, opengl_name: &str) {
    ui.label(tr_help(locale_key).unwrap_or_default());
    let name_in_file = locale_key.replacen('-', ".", 1);
    let opengl_name = if opengl_name.is_empty() { tr("not-in-opengl") } else { opengl_name.to_owned() };
    ui.label(RichText::new(format!("{name_in_file}  ·  {opengl_name}")).monospace().weak());
}

/// The values that a key can be reset to. Each is `None` if the key has that value already.
struct Resets {
    /// The value in the saved scene, or the default if that scene does not have the key.
    saved: Option<KeyValue>,
    default: Option<KeyValue>,
}

impl Resets {
    /// Offers the saved value with a button at `corner`, and the default in the label's context menu. Returns the
    /// value that the user chose.
    fn show(self, ui: &mut Ui, corner: egui::Pos2, label: &Response) -> Option<KeyValue> {
        let mut chosen = None;
        if self.saved.is_some() {
            let rect = Rect::from_min_size(corner, vec2(RESET_WIDTH, ui.spacing().interact_size.y));
            let mut corner_ui = ui.new_child(UiBuilder::new().max_rect(rect));
            if widgets::icon(&mut corner_ui, "↺", "reset").clicked() {
                chosen = self.saved;
            }
        }
        label.context_menu(|ui| {
            if ui.add_enabled(self.default.is_some(), Button::new(tr("reset-default"))).clicked() {
                chosen = self.default;
            }
        });
        chosen
    }
}

/// Shows a slider that the user's shader declares. The scene stores its value only once it has been moved.
fn shader_slider(ui: &mut Ui, slider: &shader::Slider, values: &mut BTreeMap<String, f32>) {
    let before = values.get(&slider.name).copied().unwrap_or(slider.default);
    let range = NumberRange { allowed: NumberRange::ANY, usual: slider.range.clone() };
    let mut value = before;
    ui.push_id(&slider.name, |ui| {
        labelled(ui, widgets::shortened(&slider.name), |ui, label| slider_and_number(ui, &mut value, &range, label.id))
    });
    if value != before {
        values.insert(slider.name.clone(), value);
    }
}

/// Adds a row with a label in the left column, and returns that label. `contents` fills the rest of the row.
pub fn labelled(ui: &mut Ui, text: String, contents: impl FnOnce(&mut Ui, &Response)) -> Response {
    let height = ui.spacing().interact_size.y;
    let layout = Layout::left_to_right(Align::Center);
    let row = ui.horizontal_top(|ui| {
        let left_column = ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, height), layout, |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(Label::new(text).truncate().show_tooltip_when_elided(false).sense(Sense::CLICK))
        });
        let label = left_column.inner;
        let size = vec2(ui.available_width() - RESET_WIDTH - RESET_GAP, height);
        ui.allocate_ui_with_layout(size, layout, |ui| contents(ui, &label));
        label
    });
    row.inner
}
