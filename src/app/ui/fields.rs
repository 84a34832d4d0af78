//! A row for any key of the scene format, made from the schema: label, tooltip, control and reset.

use std::collections::BTreeMap;

use bevy_egui::egui::{
    self, Align, ComboBox, Label, Layout, Response, RichText, Sense, Slider, SliderClamping, TextEdit, Ui, vec2,
};

use super::actions::{Action, Purpose};
use super::{Draft, file_field, widgets};
use crate::app::document::{Document, SceneAssets};
use crate::app::prelude::*;
use crate::base::{Choice, limits, tr_help};
use crate::plugin::shader::sliders;
use crate::scene::schema::{Field, FileKind, KeyValue, NumberRange, Slot};
use crate::scene::{Mistake, Mistakes, Section, ShapeKind};

const LABEL_WIDTH: f32 = 96.0;
const RESET_WIDTH: f32 = 18.0;
const NUMBER_WIDTH: f32 = 58.0;
/// A longer list is edited in the file.
const MOST_ROWS: usize = 24;

/// What the rows of a panel need.
#[derive(SystemParam)]
pub struct TableEditor<'w> {
    pub scene: ResMut<'w, Draft>,
    pub actions: MessageWriter<'w, Action>,
    document: Res<'w, Document>,
    assets: Res<'w, SceneAssets>,
    pub active: Res<'w, ActiveScene>,
    previews: ResMut<'w, file_field::Previews>,
}

pub fn all_keys(ui: &mut Ui, editor: &mut TableEditor, section: Section) {
    some(ui, editor, section, |_| true);
}

pub fn only_keys(ui: &mut Ui, editor: &mut TableEditor, section: Section, keys: &[&str]) {
    some(ui, editor, section, |key| keys.contains(&key));
}

pub fn all_keys_except(ui: &mut Ui, editor: &mut TableEditor, section: Section, keys: &[&str]) {
    some(ui, editor, section, |key| !keys.contains(&key));
}

fn some(ui: &mut Ui, editor: &mut TableEditor, section: Section, wanted: impl Fn(&str) -> bool) {
    let owner = editor.scene.id_of(section);
    let saved = &editor.document.saved;
    let saved =
        owner.map_or(Some(section), |id| saved.find(id)).map(|section| saved.values(section)).unwrap_or_default();
    let materials: Vec<String> = editor.scene.materials.iter().map(|material| material.name.clone()).collect();
    let table = editor.scene.table(section);
    let defaults = table.defaults().values();
    let value_in = |values: &[(&str, KeyValue)], key: &str| {
        values.iter().find(|(known, _)| *known == key).map(|(_, value)| value.clone())
    };

    for mut field in table.fields().into_iter().filter(|field| field.applies && wanted(field.key)) {
        if let Slot::Named(values) = &mut field.slot {
            editor.active.sliders.iter().for_each(|slider| shader_slider(ui, slider, values));
            continue;
        }
        let (key, before) = (field.key, field.slot.get());
        let default = value_in(&defaults, key).filter(|_| !field.required && key != "name");
        let resets =
            [value_in(&saved, key).or(default.clone()), default].map(|value| value.filter(|value| *value != before));
        let mut ask = None;
        ui.push_id((section.key(), owner, key), |ui| {
            row(ui, &format!("{}-{key}", section.key()), &mut field, resets, |ui, slot, label| match slot {
                Slot::MaterialName(name) => material_name(ui, name, &materials),
                Slot::MaterialNames(names) => list(ui, names, |ui, name| material_name(ui, name, &materials)),
                Slot::File(file, kind) => {
                    let texture = file.as_ref().and_then(|file| editor.assets.texture(file));
                    let preview = texture.map(|texture| editor.previews.of(ui.ctx(), texture));
                    ask = file_field::show(ui, file, *kind, preview).then_some((key, *kind));
                }
                _ => control(ui, slot, label),
            });
        });
        // A mesh cannot be without its file, so that is asked for first.
        if key == "shape"
            && field.slot.get() != before
            && field.slot.get() == KeyValue::Text(ShapeKind::Mesh.name().into())
        {
            _ = field.slot.set(&before, &Source::builtin(""));
            ask = Some(("file", FileKind::Model));
        }
        editor.actions.write_batch(ask.map(|(key, kind)| Action::ChooseFile(Purpose::Key(owner, key, kind))));
    }
    table.settle();
}

fn shader_slider(ui: &mut Ui, slider: &sliders::Slider, values: &mut BTreeMap<String, f32>) {
    let before = values.get(&slider.name).copied().unwrap_or(slider.default);
    let (mut value, span) = (before, NumberRange { allowed: NumberRange::ANY, usual: slider.range.clone() });
    ui.push_id(&slider.name, |ui| {
        labelled(ui, widgets::shortened(&slider.name), |ui, label| real(ui, &mut value, &span, label.id))
    });
    if value != before {
        values.insert(slider.name.clone(), value);
    }
}

/// A label in the left column, and the rest of the row for `contents`.
pub fn labelled(ui: &mut Ui, text: String, contents: impl FnOnce(&mut Ui, &Response)) -> Response {
    let (height, layout) = (ui.spacing().interact_size.y, Layout::left_to_right(Align::Center));
    let row = ui.horizontal_top(|ui| {
        let label = ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, height), layout, |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(Label::new(text).truncate().show_tooltip_when_elided(false).sense(Sense::CLICK))
        });
        let size = vec2(ui.available_width() - RESET_WIDTH - 2.0, height);
        ui.allocate_ui_with_layout(size, layout, |ui| contents(ui, &label.inner));
        label.inner
    });
    row.inner
}

/// `resets` are the file's value and the default, where they differ from the present one.
fn row(
    ui: &mut Ui,
    key: &str,
    field: &mut Field,
    resets: [Option<KeyValue>; 2],
    contents: impl FnOnce(&mut Ui, &mut Slot, egui::Id),
) {
    let corner = egui::pos2(ui.max_rect().right() - RESET_WIDTH, ui.cursor().top());
    let label = match &mut field.slot {
        Slot::Flag(flag) => ui.checkbox(flag, tr(key)),
        Slot::Mistakes(all) => {
            mistakes(ui, all);
            ui.response()
        }
        slot => labelled(ui, tr(key), |ui, label| contents(ui, slot, label.id)),
    };
    let label = label.on_hover_ui(|ui| {
        ui.label(tr_help(key).unwrap_or_default());
        let opengl = if field.opengl.is_empty() { tr("not-in-opengl") } else { field.opengl.to_owned() };
        ui.label(RichText::new(format!("{}  ·  {opengl}", key.replacen('-', ".", 1))).monospace().weak());
    });

    let [saved, default] = resets;
    let mut chosen = None;
    let place = egui::Rect::from_min_size(corner, vec2(RESET_WIDTH, ui.spacing().interact_size.y));
    if saved.is_some()
        && widgets::icon(&mut ui.new_child(egui::UiBuilder::new().max_rect(place)), "↺", "reset").clicked()
    {
        chosen = saved;
    }
    label.context_menu(|ui| {
        if ui.add_enabled(default.is_some(), egui::Button::new(tr("reset-default"))).clicked() {
            chosen = default;
        }
    });
    if let Some(value) = chosen {
        _ = field.slot.set(&value, &Source::builtin(""));
    }
}

fn control(ui: &mut Ui, slot: &mut Slot, label: egui::Id) {
    match slot {
        Slot::Real(value, span) => real(ui, value, span, label),
        Slot::Count(count, range) => {
            let (start, end) = (*range.start() as f32, *range.end() as f32);
            let mut value = **count as f32;
            let usual = if end <= limits::SHADOW_MAP_SIDE as f32 { end } else { end.min(128.0) };
            real(ui, &mut value, &NumberRange { allowed: start..=end, usual: start..=usual }, label);
            **count = value.round() as u32;
        }
        Slot::Pair(pair) => widgets::numbers(ui, pair.as_mut(), NumberRange::ANY, 0.02, label),
        Slot::Vector(vector, step) => widgets::numbers(ui, vector.as_mut(), NumberRange::ANY, *step, label),
        Slot::Size(size) => self::size(ui, size, label),
        Slot::Color(color) => widgets::color(ui, color, label),
        Slot::Corners(corners) => list(ui, &mut corners[..], |ui, corner| {
            widgets::numbers(ui, corner.as_mut(), NumberRange::ANY, 0.05, label)
        }),
        Slot::Pixels(size) => {
            let mut sides = size.as_vec2();
            widgets::numbers(ui, sides.as_mut(), 0.0..=limits::RENDER_SIDE as f32, 1.0, label);
            // Either both sides are 0 or neither is.
            let (sides, had_size) = (sides.round().as_uvec2(), **size != UVec2::ZERO);
            **size = if sides.min_element() > 0 {
                sides
            } else {
                UVec2::splat(if had_size { 0 } else { sides.max_element() })
            };
        }
        Slot::Matrix(matrix) => {
            let mut rows = matrix.transpose().to_cols_array_2d();
            list(ui, &mut rows[..3], |ui, row| widgets::numbers(ui, row, NumberRange::ANY, 0.01, label));
            **matrix = Mat4::from_cols_array_2d(&rows).transpose();
        }
        Slot::Rows(rows) if rows.len() > MOST_ROWS => _ = ui.weak(msg!("list-in-file", count = rows.len()).to_string()),
        Slot::Rows(rows) => {
            list(ui, Arc::make_mut(rows), |ui, row| widgets::numbers(ui, row.as_mut(), NumberRange::ANY, 0.05, label))
        }
        Slot::Choice(choice) => widgets::choice(ui, *choice, ui.available_width()),
        Slot::Line(text) => {
            widgets::edit_unless_long(ui, text, |ui, text| _ = widgets::text_line(ui, text, None, label))
        }
        Slot::Prose(text) => widgets::edit_unless_long(ui, text, |ui, text| {
            let edit = TextEdit::multiline(text).desired_rows(3).desired_width(f32::INFINITY);
            ui.vertical(|ui| ui.add(edit).labelled_by(label));
        }),
        // Rows and the chart's panel have controls of their own for these.
        Slot::Flag(_)
        | Slot::Mistakes(_)
        | Slot::MaterialName(_)
        | Slot::MaterialNames(_)
        | Slot::File(..)
        | Slot::Named(_)
        | Slot::Reals(_)
        | Slot::Colors(_) => {}
    }
}

fn list<T>(ui: &mut Ui, items: &mut [T], row: impl Fn(&mut Ui, &mut T)) {
    if !(1..=MOST_ROWS).contains(&items.len()) {
        return widgets::note(ui, msg!("list-in-file", count = items.len()).to_string());
    }
    ui.vertical(|ui| {
        for (index, item) in items.iter_mut().enumerate() {
            ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, item)));
        }
    });
}

/// The slider covers the usual values; any allowed one can be typed.
pub fn real(ui: &mut Ui, value: &mut f32, span: &NumberRange, label: egui::Id) {
    let length = span.usual.end() - span.usual.start();
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    let is_vast = *span.usual.start() > 0.0 && *span.usual.end() > 1000.0;
    ui.add(
        Slider::new(value, span.usual.clone()).logarithmic(is_vast).show_value(false).clamping(SliderClamping::Never),
    )
    .labelled_by(label);
    *value = value.clamp(*span.allowed.start(), *span.allowed.end());
    widgets::number(ui, value, span.allowed.clone(), length / 400.0, NUMBER_WIDTH).labelled_by(label);
}

/// The three numbers change together while they are linked.
fn size(ui: &mut Ui, size: &mut Vec3, label: egui::Id) {
    let id = ui.id().with("apart");
    let mut apart = ui.data(|data| data.get_temp(id)).unwrap_or(false) || *size != Vec3::splat(size.x);
    if widgets::with_help(ui.add_sized([30.0, 22.0], egui::Button::new("xyz").small().selected(apart)), "size-apart")
        .clicked()
    {
        (apart, *size) = (!apart, Vec3::splat(size.x));
        ui.data_mut(|data| data.insert_temp(id, apart));
    }
    widgets::numbers(ui, &mut size.as_mut()[..if apart { 3 } else { 1 }], NumberRange::ANY, 0.01, label);
    if !apart {
        *size = Vec3::splat(size.x);
    }
}

fn material_name(ui: &mut Ui, name: &mut String, materials: &[String]) {
    let shown = |name: &str| if name.is_empty() { tr("material-own") } else { widgets::shortened(name) };
    ComboBox::from_id_salt("material").width(ui.available_width()).truncate().selected_text(shown(name)).show_ui(
        ui,
        |ui| {
            for option in std::iter::once(&String::new()).chain(materials) {
                ui.selectable_value(name, option.clone(), shown(option));
            }
        },
    );
}

fn mistakes(ui: &mut Ui, all: &mut Mistakes) {
    for mistake in Mistake::all() {
        if ui.checkbox(&mut all.contains(&mistake), mistake.title()).on_hover_text(mistake.advice()).clicked() {
            *all = &*all ^ &[mistake].into();
        } else if all.contains(&mistake) {
            ui.indent(mistake, |ui| widgets::note(ui, mistake.advice()));
        }
    }
}
