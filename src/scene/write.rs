//! Turns a [`Scene`] back into text, and changes no more of the user's file than it must.

use std::collections::HashMap;

use bevy::math::Vec3;
use toml_edit::{
    Array, ArrayOfTables, DocumentMut, Item as TomlItem, RawString, Table as TomlTable, TableLike, Value as TomlValue,
};

use super::read::SceneFile;
use super::schema::{KeyValue, Table};
use super::{FORMAT, Id, Item, Material, Scene, Section, import::courses::Remarks};
use crate::base::{Diagnostic, Result, Source, limits, msg};

/// A long list of rows, such as a mesh's vertices, is written with this many on each line.
const ROWS_PER_LINE: usize = 3;

impl SceneFile {
    /// Writes the text to its file. A text that is too large to be opened again is refused.
    pub fn write(&self) -> Result<()> {
        if self.text.len() as u64 > limits::SCENE_FILE_BYTES {
            let megabytes = limits::SCENE_FILE_BYTES >> 20;
            return Err(Diagnostic::new(&self.source, msg!("file-too-large", limit = megabytes)));
        }
        self.source.write(self.text.as_bytes())
    }

    /// A source in no real folder. A text that is written for it spells every path in full.
    pub fn nowhere() -> Source {
        super::builtin::source("nowhere")
    }

    /// Makes a text for the scene that means the same wherever it is read.
    #[cfg(any(test, has_web_page))]
    pub fn standalone(scene: &Scene) -> Self {
        let empty =
            Self { source: Self::nowhere(), text: String::new(), scene: Scene::default(), remarks: Remarks::default() };
        empty.rewritten(scene, Self::nowhere())
    }

    /// Returns this file as it becomes when `scene` is saved at `destination`. Nothing is written to the disk.
    pub fn rewritten(&self, scene: &Scene, destination: Source) -> Self {
        let mut scene = scene.clone();
        // A course's text is not in our format, so none of it is kept.
        let mut document = parse_with_format_key(if self.is_course() { "" } else { &self.text });
        let root = document.as_table_mut();
        for section in Section::SINGLE {
            update_single_table(root, &mut scene, section, &destination);
        }
        update_list(root, "light", &self.scene.lights, &mut scene.lights, &destination);
        update_materials(root, &self.scene.materials, &mut scene.materials, &destination);
        update_list(root, "object", &self.scene.objects, &mut scene.objects, &destination);
        update_list(root, "step", &self.scene.lesson.steps, &mut scene.lesson.steps, &destination);
        let text = document.to_string();
        Self { source: destination, text, scene, remarks: Remarks::default() }.with_comments_kept(self)
    }
}

/// Parses a text. If it lacks the key `format`, that is added below the comments that the text starts with.
fn parse_with_format_key(text: &str) -> DocumentMut {
    let document: DocumentMut = text.parse().unwrap_or_default();
    if document.contains_key("format") {
        return document;
    }
    let heading_lines = text.split_inclusive('\n').take_while(|line| line.starts_with('#'));
    let (heading, rest) = text.split_at(heading_lines.map(str::len).sum());
    format!("{heading}format = {FORMAT}\n\n{}", rest.trim_start()).parse().unwrap_or(document)
}

/// Updates a table of which a scene has at most one. A table that would be empty is not added, unless it is the chart,
/// which exists only if its table does.
fn update_single_table(root: &mut TomlTable, scene: &mut Scene, section: Section, destination: &Source) {
    let is_chart = section == Section::Chart;
    if is_chart && scene.chart.is_none() {
        root.remove(section.key());
        return;
    }
    let existed = root.contains_key(section.key());
    let Some(written) = root.entry(section.key()).or_insert_with(toml_edit::table).as_table_like_mut() else { return };
    update_table(written, scene.table(section), destination);
    if written.is_empty() && !existed && !is_chart {
        root.remove(section.key());
    }
}

/// Updates the lights, the objects or the steps. `old` has the items that the text was read into.
fn update_list<T: Item>(root: &mut TomlTable, key: &str, old: &[T], new: &mut [T], destination: &Source) {
    let old_tables = root.get(key).cloned().and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let tables: ArrayOfTables = updated_item_tables(old, old_tables, new, destination).into_iter().collect();
    set_tables(root, key, TomlItem::ArrayOfTables(tables));
}

/// Updates the materials. `old` has those that the text was read into.
fn update_materials(root: &mut TomlTable, old: &[Material], new: &mut [Material], destination: &Source) {
    let mut by_name = root.get("material").cloned().and_then(|item| item.into_table().ok()).unwrap_or_default();
    let mut old_tables = Vec::new();
    // A material that was written inline has its comment on its key.
    let mut key_comments: HashMap<&str, RawString> = HashMap::new();
    for material in old {
        let Some((key, item)) = by_name.remove_entry(&material.name) else { continue };
        old_tables.push(item.into_table().unwrap_or_default());
        if let Some(comment) = key.leaf_decor().prefix() {
            key_comments.insert(&material.name, comment.clone());
        }
    }

    let tables = updated_item_tables(old, old_tables, new, destination);
    for (material, mut table) in new.iter().zip(tables) {
        if let Some(comment) = key_comments.get(material.name.as_str())
            && table.decor().prefix().is_none()
        {
            put_comment_above(&mut table, comment);
        }
        table.set_dotted(false);
        by_name.insert(&material.name, TomlItem::Table(table));
    }
    // The header `[material]` is printed only if the text had it.
    by_name.set_implicit(by_name.position().is_none());
    set_tables(root, "material", TomlItem::Table(by_name));
}

/// Returns a table for each item of `new`: the one that it was read from, updated, or else a new one. `old_tables` has
/// the table of each item of `old`. The tables of deleted items are dropped.
fn updated_item_tables<T: Item>(
    old: &[T],
    old_tables: impl IntoIterator<Item = TomlTable>,
    new: &mut [T],
    destination: &Source,
) -> Vec<TomlTable> {
    let mut old_tables: HashMap<Id, TomlTable> = old.iter().map(Item::id).zip(old_tables).collect();
    let mut tables = Vec::new();
    let mut last_position = None;
    for item in new {
        let mut table = old_tables.remove(&item.id()).unwrap_or_default();
        // Tables are printed in the order of their positions, so none may have a lower one than the table before it.
        if table.position() < last_position {
            table.set_position(last_position);
        }
        last_position = table.position();
        table.set_implicit(false);
        update_table(&mut table, item, destination);
        if table.is_empty() {
            table.set_dotted(false);
        }
        tables.push(table);
    }
    tables
}

/// Sets a top-level key to some tables. If its old value was written inline, that value's comment moves to the first
/// of the tables.
fn set_tables(root: &mut TomlTable, key: &str, mut tables: TomlItem) {
    if root.get(key).is_some_and(TomlItem::is_value)
        && let Some((old_key, _)) = root.remove_entry(key)
        && let Some(comment) = old_key.leaf_decor().prefix()
        && let Some(first) = first_table(&mut tables)
    {
        put_comment_above(first, comment);
    }
    root[key] = tables;
}

/// The first table of a list of tables, or of a table of named tables.
fn first_table(tables: &mut TomlItem) -> Option<&mut TomlTable> {
    if let TomlItem::ArrayOfTables(list) = tables {
        return list.get_mut(0);
    }
    let (_, first) = tables.as_table_mut()?.iter_mut().next()?;
    first.as_table_mut()
}

fn put_comment_above(table: &mut TomlTable, comment: &RawString) {
    table.decor_mut().set_prefix(format!("\n{}", comment.as_str().unwrap_or_default()));
}

/// Makes a written table say what `table` holds. A key is added only if it is required or differs from its default.
fn update_table(written: &mut dyn TableLike, table: &mut dyn Table, destination: &Source) {
    keep_only_keys(written, &table.keys());
    let mut defaults = table.defaults();
    for (field, mut default) in table.fields().into_iter().zip(defaults.fields()) {
        let wanted = field.slot.get();
        if let KeyValue::Table(entries) = &wanted
            && let Some(inner) = written.get_mut(field.key).and_then(TomlItem::as_table_like_mut)
        {
            update_inner_table(inner, entries, destination);
        } else if let Some(old) = written.get_mut(field.key).and_then(TomlItem::as_value_mut) {
            // The old value is read as the reader would read it, so that "#ff8000" or "Gouraud" keeps its spelling.
            let scratch = &mut default.slot;
            let is_same = scratch.set(&KeyValue::from_toml_value(old), destination).is_ok() && scratch.get() == wanted;
            if !is_same {
                overwrite(old, &wanted, destination);
            }
        } else if field.required || default.slot.get() != wanted {
            written.insert(field.key, TomlItem::Value(to_toml(&wanted, destination)));
        }
    }
}

/// Updates a key whose value is itself a table, such as the sliders.
fn update_inner_table(written: &mut dyn TableLike, entries: &[(String, KeyValue)], destination: &Source) {
    let names: Vec<&str> = entries.iter().map(|(name, _)| name.as_str()).collect();
    keep_only_keys(written, &names);
    for (name, wanted) in entries {
        match written.get_mut(name).and_then(TomlItem::as_value_mut) {
            Some(old) if KeyValue::from_toml_value(old) == *wanted => {}
            Some(old) => overwrite(old, wanted, destination),
            None => {
                written.insert(name, TomlItem::Value(to_toml(wanted, destination)));
            }
        }
    }
}

fn keep_only_keys(written: &mut dyn TableLike, keys: &[&str]) {
    let written_keys = written.iter().map(|(key, _)| key);
    let stale: Vec<String> = written_keys.filter(|key| !keys.contains(key)).map(String::from).collect();
    for key in stale {
        written.remove(&key);
    }
}

/// Replaces a value, and keeps the spaces and comments around it.
fn overwrite(old: &mut TomlValue, wanted: &KeyValue, destination: &Source) {
    let decor = old.decor().clone();
    *old = to_toml(wanted, destination);
    *old.decor_mut() = decor;
}

/// Converts a value to TOML. Paths are made relative to `destination`.
fn to_toml(value: &KeyValue, destination: &Source) -> TomlValue {
    match value {
        KeyValue::Flag(flag) => (*flag).into(),
        KeyValue::Number(number) => number_to_toml(*number),
        KeyValue::Text(text) => text.into(),
        KeyValue::File(Some(file)) => file.spelt_from(destination).into(),
        KeyValue::File(None) | KeyValue::Other => "".into(),
        KeyValue::List(items) => items.iter().map(|item| to_toml(item, destination)).collect(),
        KeyValue::Table(entries) => entries.iter().map(|(name, item)| (name, to_toml(item, destination))).collect(),
        KeyValue::Rows(rows) => rows_to_toml(rows),
    }
}

/// Writes the shortest decimal that gives this `f32`. Through an `f64`, 0.1 would be saved as 0.10000000149011612.
fn number_to_toml(number: f32) -> TomlValue {
    number.to_string().parse().unwrap_or_else(|_| f64::from(number).into())
}

fn rows_to_toml(rows: &[Vec3]) -> TomlValue {
    let mut array: Array = rows.iter().map(|row| TomlValue::from_iter(row.to_array().map(number_to_toml))).collect();
    for first_of_line in array.iter_mut().step_by(ROWS_PER_LINE).skip(1) {
        first_of_line.decor_mut().set_prefix("\n    ");
    }
    array.into()
}
