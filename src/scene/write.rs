//! A [`Scene`] back to text, changing no more of the user's file than it must.

use std::collections::HashMap;

use toml_edit::{ArrayOfTables, DocumentMut, Item as Toml, Table as TomlTable, TableLike, Value};

use super::read::{SceneFile, datum};
use super::schema::{KeyValue, Table};
use super::{FORMAT, Id, Item, Material, Scene, Section, import::courses::Remarks};
use crate::base::{Diagnostic, Result, Source, limits, msg};

impl SceneFile {
    /// Refuses what could not be opened again.
    pub fn write(&self) -> Result<()> {
        if self.text.len() as u64 > limits::SCENE_FILE_BYTES {
            return Err(Diagnostic::new(&self.source, msg!("file-too-large", limit = limits::SCENE_FILE_BYTES >> 20)));
        }
        self.source.write(self.text.as_bytes())
    }
    /// Seen from here, every file is spelt in full.
    pub fn nowhere() -> Source {
        super::builtin::source("nowhere")
    }

    /// A text for the scene that means the same wherever it is read.
    #[cfg(any(test, has_web_page))]
    pub fn standalone(scene: &Scene) -> Self {
        let empty =
            Self { source: Self::nowhere(), text: String::new(), scene: Scene::default(), remarks: Remarks::default() };
        empty.rewritten(scene, Self::nowhere())
    }

    /// This file as it becomes when `scene` is saved at `destination`.
    pub fn rewritten(&self, scene: &Scene, destination: Source) -> Self {
        let mut scene = scene.clone();
        let mut document = with_format(if self.is_course() { "" } else { &self.text });
        let root = document.as_table_mut();
        for section in Section::SINGLE {
            if section == Section::Chart && scene.chart.is_none() {
                root.remove(section.key());
                continue;
            }
            let existed = root.contains_key(section.key());
            if let Some(written) = root.entry(section.key()).or_insert_with(toml_edit::table).as_table_like_mut() {
                update(written, scene.table(section), &destination);
                if written.is_empty() && !existed && section != Section::Chart {
                    root.remove(section.key());
                }
            }
        }
        update_list(root, "light", &self.scene.lights, &mut scene.lights, &destination);
        update_materials(root, &self.scene.materials, &mut scene.materials, &destination);
        update_list(root, "object", &self.scene.objects, &mut scene.objects, &destination);
        let text = document.to_string();
        Self { source: destination, text, scene, remarks: Remarks::default() }.with_comments_kept(self)
    }
}

/// A missing `format` goes below the comments that the file starts with.
fn with_format(text: &str) -> DocumentMut {
    let document: DocumentMut = text.parse().unwrap_or_default();
    if document.contains_key("format") {
        return document;
    }
    let (heading, rest) =
        text.split_at(text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum());
    format!("{heading}format = {FORMAT}\n\n{}", rest.trim_start()).parse().unwrap_or(document)
}

fn value(datum: &KeyValue, home: &Source) -> Value {
    match datum {
        KeyValue::Flag(flag) => (*flag).into(),
        // Through the shortest decimal that gives this `f32`, or 0.1 would be saved as 0.10000000149011612.
        KeyValue::Number(number) => number.to_string().parse().unwrap_or_else(|_| f64::from(*number).into()),
        KeyValue::Text(text) => text.into(),
        KeyValue::File(Some(file)) => file.spelt_from(home).into(),
        KeyValue::File(None) | KeyValue::Other => "".into(),
        KeyValue::List(items) => items.iter().map(|item| value(item, home)).collect(),
        KeyValue::Table(items) => items.iter().map(|(name, item)| (name, value(item, home))).collect(),
        KeyValue::Rows(rows) => {
            let row =
                |row: &bevy::math::Vec3| Value::from_iter(row.to_array().map(|it| value(&KeyValue::Number(it), home)));
            let mut rows: toml_edit::Array = rows.iter().map(row).collect();
            rows.iter_mut().step_by(3).skip(1).for_each(|row| row.decor_mut().set_prefix("\n    "));
            rows.into()
        }
    }
}

fn remove_all_but(written: &mut dyn TableLike, keys: &[&str]) {
    let stale: Vec<String> =
        written.iter().map(|(key, _)| key).filter(|key| !keys.contains(key)).map(Into::into).collect();
    for key in stale {
        written.remove(&key);
    }
}

fn update(written: &mut dyn TableLike, table: &mut dyn Table, home: &Source) {
    remove_all_but(written, &table.keys());
    let mut scratch = table.defaults();
    for (field, mut scratch) in table.fields().into_iter().zip(scratch.fields()) {
        let wanted = field.slot.get();
        if let (Some(old), KeyValue::Table(items)) =
            (written.get_mut(field.key).and_then(Toml::as_table_like_mut), &wanted)
        {
            update_named(old, items, home);
            continue;
        }
        match written.get_mut(field.key).and_then(Toml::as_value_mut) {
            // Read back as the reader would, so that "#ff8000" or "Gouraud" stays as the user spelt it.
            Some(old) if scratch.slot.set(&datum(old), home).is_ok() && scratch.slot.get() == wanted => {}
            Some(old) => overwrite(old, &wanted, home),
            None if field.required || scratch.slot.get() != wanted => {
                written.insert(field.key, Toml::Value(value(&wanted, home)));
            }
            None => {}
        }
    }
}

fn overwrite(old: &mut Value, wanted: &KeyValue, home: &Source) {
    let comments = old.decor().clone();
    *old = value(wanted, home);
    *old.decor_mut() = comments;
}

fn update_named(written: &mut dyn TableLike, items: &[(String, KeyValue)], home: &Source) {
    remove_all_but(written, &items.iter().map(|(name, _)| &**name).collect::<Vec<_>>());
    for (name, wanted) in items {
        match written.get_mut(name).and_then(Toml::as_value_mut) {
            Some(old) if datum(old) == *wanted => {}
            Some(old) => overwrite(old, wanted, home),
            None => _ = written.insert(name, Toml::Value(value(wanted, home))),
        }
    }
}

/// Gives each item the table that it was read from, or a new one. The tables of deleted items are dropped.
fn carried_over<T: Item>(
    old: &[T],
    tables: impl IntoIterator<Item = TomlTable>,
    new: &mut [T],
    home: &Source,
) -> Vec<TomlTable> {
    let mut by_id: HashMap<Id, TomlTable> = old.iter().map(Item::id).zip(tables).collect();
    let mut last_position = None;
    let carry = |item: &mut T| {
        let mut table = by_id.remove(&item.id()).unwrap_or_default();
        // Tables print in order of position; one without a position follows its predecessor.
        if table.position() < last_position {
            table.set_position(last_position);
        }
        last_position = table.position();
        table.set_implicit(false);
        update(&mut table, item, home);
        if table.is_empty() {
            table.set_dotted(false);
        }
        table
    };
    new.iter_mut().map(carry).collect()
}

fn update_list<T: Item>(root: &mut TomlTable, key: &str, old: &[T], new: &mut [T], home: &Source) {
    let tables = root.get(key).cloned().and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let tables: ArrayOfTables = carried_over(old, tables, new, home).into_iter().collect();
    replace(root, key, Toml::ArrayOfTables(tables));
}

fn update_materials(root: &mut TomlTable, old: &[Material], new: &mut [Material], home: &Source) {
    let mut named = root.get("material").cloned().and_then(|item| item.into_table().ok()).unwrap_or_default();
    let (keys, tables): (Vec<_>, Vec<_>) =
        old.iter().filter_map(|old| named.remove_entry(&old.name)).map(|(key, item)| (key, item.into_table())).unzip();
    let tables = carried_over(old, tables.into_iter().map(Result::unwrap_or_default), new, home);
    let comments: HashMap<&str, _> = keys.iter().map(|key| (key.get(), key.leaf_decor().prefix())).collect();
    for (material, mut table) in new.iter().zip(tables) {
        // A material that was written inline kept its comment on its key.
        if let Some(Some(comment)) = comments.get(material.name.as_str())
            && table.decor().prefix().is_none()
        {
            table.decor_mut().set_prefix(format!("\n{}", comment.as_str().unwrap_or_default()));
        }
        table.set_dotted(false);
        named.insert(&material.name, Toml::Table(table));
    }
    named.set_implicit(named.position().is_none());
    replace(root, "material", Toml::Table(named));
}

/// Puts tables where an inline value may have been, and moves that value's comment onto the first of them.
fn replace(root: &mut TomlTable, key: &str, mut tables: Toml) {
    if root.get(key).is_some_and(Toml::is_value)
        && let Some((old_key, _)) = root.remove_entry(key)
    {
        let first = match &mut tables {
            Toml::ArrayOfTables(list) => list.get_mut(0),
            named => named.as_table_mut().and_then(|named| named.iter_mut().next()?.1.as_table_mut()),
        };
        if let (Some(first), Some(comment)) = (first, old_key.leaf_decor().prefix()) {
            first.decor_mut().set_prefix(format!("\n{}", comment.as_str().unwrap_or_default()));
        }
    }
    root[key] = tables;
}
