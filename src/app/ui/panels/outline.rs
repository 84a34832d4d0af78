//! The Outline tab: a list of everything in the scene, and all the keys of the selected item.

use bevy_egui::egui::style::ScrollStyle;
use bevy_egui::egui::{Button, Frame, RichText, ScrollArea, Ui};

use crate::app::document::{Edit, Selection};
use crate::app::prelude::*;
use crate::app::ui::actions::{Action, Purpose};
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::{Tab, UiState, theme, widgets};
use crate::base::{Choice, limits};
use crate::optics::lighting::LightKind;
use crate::scene::{Section, ShapeKind};

/// These keys of an object are in a section that starts folded.
const TRANSFORM_KEYS: [&str; 3] = ["axis", "angle", "matrix"];
const LIST_HEIGHT: f32 = 190.0;
/// When the list scrolls to a row, this many rows' height shows from that row's top down. Half of the next row shows
/// that the list goes on.
const ROWS_REVEALED: f32 = 1.5;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut editor: TableEditor,
    mut selection: ResMut<Selection>,
    mut state: ResMut<UiState>,
) {
    let editor = &mut editor;
    let selection = &mut *selection;
    ui.horizontal(|ui| toolbar(ui, editor, selection));

    let frame = Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(theme::CORNER_RADIUS).inner_margin(4);
    frame.show(ui, |ui| item_list(ui, &mut editor.scene, selection, &mut state.tab));
    ui.add_space(2.0);

    match selection.0.and_then(|id| editor.scene.find(id)) {
        Some(section) => item_keys(ui, editor, section),
        None => widgets::note(ui, tr("outline-hint")),
    }
}

/// Shows Add, Duplicate and Delete.
fn toolbar(ui: &mut Ui, editor: &mut TableEditor, selection: &mut Selection) {
    widgets::menu(ui, "add", |ui| add_menu(ui, editor, selection));
    for (text, edit) in [(tr("menu-duplicate"), Edit::Duplicate), (tr("menu-delete"), Edit::Delete)] {
        if ui.add_enabled(selection.0.is_some(), Button::new(text)).clicked() {
            editor.actions.write(Action::Edit(edit));
        }
    }
}

fn add_menu(ui: &mut Ui, editor: &mut TableEditor, selection: &mut Selection) {
    for &shape in ShapeKind::ALL.iter().filter(|shape| **shape != ShapeKind::Mesh) {
        if ui.button(shape.label()).clicked() {
            selection.0 = Some(editor.scene.add_object(shape, None));
        }
    }
    if ui.button(tr("add-model")).clicked() {
        editor.actions.write(Action::ChooseFile(Purpose::NewModel));
    }
    ui.separator();
    add_light_buttons(ui, &mut editor.scene, selection);
    ui.separator();
    if ui.button(tr("tab-material")).clicked() {
        selection.0 = Some(editor.scene.add_material("material"));
    }
}

/// Shows a button for each kind of light, which adds such a light and selects it.
pub fn add_light_buttons(ui: &mut Ui, scene: &mut Scene, selection: &mut Selection) {
    for &kind in LightKind::ALL {
        let button = Button::new(tr(&format!("add-{}", kind.name())));
        if ui.add_enabled(scene.lights.len() < limits::LIGHTS, button).clicked() {
            selection.0 = Some(scene.add_light(kind));
        }
    }
}

/// An entry of the list. The indices are into the scene's own lists.
#[derive(Clone, Copy, PartialEq)]
enum ListItem {
    Chart,
    Object(usize),
    Light(usize),
    Material(usize),
}

impl ListItem {
    fn all(scene: &Scene) -> Vec<Self> {
        let mut items = Vec::new();
        if scene.chart.is_some() {
            items.push(Self::Chart);
        }
        items.extend((0..scene.objects.len()).map(Self::Object));
        items.extend((0..scene.lights.len()).map(Self::Light));
        items.extend((0..scene.materials.len()).map(Self::Material));
        items
    }

    fn section(self) -> Section {
        match self {
            Self::Chart => Section::Chart,
            Self::Object(index) => Section::Object(index),
            Self::Light(index) => Section::Light(index),
            Self::Material(index) => Section::Material(index),
        }
    }

    fn name(self, scene: &Scene) -> String {
        match self {
            Self::Chart => tr("scene-sphere-chart"),
            Self::Object(index) => scene.objects[index].label(),
            Self::Light(index) => scene.lights[index].label(index),
            Self::Material(index) => scene.materials[index].name.clone(),
        }
    }

    /// The word that says what kind of thing the item is.
    fn kind_label(self, scene: &Scene) -> String {
        match self {
            Self::Chart => String::new(),
            Self::Object(index) => scene.objects[index].shape.label(),
            Self::Light(_) => tr("tab-light"),
            Self::Material(_) => tr("tab-material"),
        }
    }

    fn is_hidden(self, scene: &Scene) -> bool {
        match self {
            Self::Object(index) => !scene.objects[index].visible,
            Self::Light(index) => !scene.lights[index].enabled,
            Self::Chart | Self::Material(_) => false,
        }
    }

    fn is_selected(self, scene: &Scene, selection: &Selection) -> bool {
        selection.0.is_some() && selection.0 == scene.id_of(self.section())
    }
}

fn item_list(ui: &mut Ui, scene: &mut Scene, selection: &mut Selection, tab: &mut Tab) {
    let items = ListItem::all(scene);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().scroll = ScrollStyle::solid();
    let row_height = ui.spacing().interact_size.y;
    let mut area = ScrollArea::vertical()
        .id_salt("outline")
        .max_height(LIST_HEIGHT)
        .min_scrolled_height(LIST_HEIGHT)
        .auto_shrink(false);

    // An item that has been selected outside the list is scrolled into sight.
    let last_selection_id = ui.id().with("followed");
    let has_selection_changed = ui.data(|data| data.get_temp(last_selection_id)) != Some(selection.0);
    if has_selection_changed && let Some(row) = items.iter().position(|item| item.is_selected(scene, selection)) {
        area = area.vertical_scroll_offset(((row as f32 + ROWS_REVEALED) * row_height - LIST_HEIGHT).max(0.0));
    }

    area.show_rows(ui, row_height, items.len(), |ui, visible_rows| {
        for &item in &items[visible_rows] {
            ui.push_id(item.section(), |ui| {
                widgets::row_from_right(ui, |ui| item_row(ui, item, scene, selection, tab));
            });
        }
    });
    ui.data_mut(|data| data.insert_temp(last_selection_id, selection.0));
}

/// Shows one row from right to left: an icon, and then the button that selects the item.
fn item_row(ui: &mut Ui, item: ListItem, scene: &mut Scene, selection: &mut Selection, tab: &mut Tab) {
    let is_selected = item.is_selected(scene, selection);
    let mut name = RichText::new(widgets::shortened(&scene.translated_name(&item.name(scene))));
    if item.is_hidden(scene) {
        name = name.weak();
    }
    let mut kind = RichText::new(item.kind_label(scene)).small();
    if !is_selected {
        kind = kind.weak();
    }

    match item {
        ListItem::Object(index) => visibility_icon(ui, &mut scene.objects[index].visible),
        ListItem::Light(index) => visibility_icon(ui, &mut scene.lights[index].enabled),
        ListItem::Material(_) => ui.add_space(widgets::ICON_ROOM),
        ListItem::Chart => {
            if widgets::remove_icon(ui).clicked() {
                scene.chart = None;
            }
        }
    }

    let button = Button::selectable(is_selected, name).right_text(kind).truncate();
    if ui.add_sized(ui.available_size(), button).clicked() {
        selection.0 = scene.id_of(item.section());
        // The chart is edited in the Material tab, while nothing is selected.
        if item == ListItem::Chart {
            *tab = Tab::Material;
        }
    }
}

fn visibility_icon(ui: &mut Ui, is_visible: &mut bool) {
    let icon = if *is_visible { widgets::icon(ui, "●", "hide") } else { widgets::icon(ui, "○", "show") };
    if icon.clicked() {
        *is_visible = !*is_visible;
    }
}

/// Shows every key of the selected item.
fn item_keys(ui: &mut Ui, editor: &mut TableEditor, section: Section) {
    if let Section::Material(index) = section {
        material_name(ui, editor, index);
    }
    fields::all_keys_except(ui, editor, section, &TRANSFORM_KEYS);
    if let Section::Object(_) = section {
        widgets::section(ui, "section-transform", false, |ui| fields::only_keys(ui, editor, section, &TRANSFORM_KEYS));
    }
}

/// Edits a material's name. The typed text is kept in egui's memory, because for a moment it may be empty or the name
/// of another material, which a material's name may not be.
fn material_name(ui: &mut Ui, editor: &mut TableEditor, index: usize) {
    fields::labelled(ui, tr("object-name"), |ui, label| {
        let field_id = ui.id().with(editor.scene.id_of(Section::Material(index)));
        let is_typing = ui.memory(|memory| memory.has_focus(field_id));
        let typed: Option<String> = if is_typing { ui.data(|data| data.get_temp(field_id)) } else { None };
        let mut text = typed.unwrap_or_else(|| editor.scene.materials[index].name.clone());

        widgets::edit_unless_long(ui, &mut text, |ui, text| {
            if widgets::text_line(ui, text, Some(field_id), label.id) {
                editor.scene.rename_material(index, text.trim());
            }
        });
        ui.data_mut(|data| data.insert_temp(field_id, text));
    });
}
