//! Gets and sets a scene's keys by their paths, as the command line's `--set table.key=value` and a lesson's steps do.

use std::path::Path;

use super::schema::{KeyValue, NumberRange, Slot, nearest, unknown_key};
use super::{Item, Scene, Section};
use crate::base::{Diagnostic, Message, Result, Source, msg};

/// The path of the table that holds the values of a shader's sliders.
pub(super) const SLIDERS: &str = "lighting.sliders";

impl Scene {
    /// Applies each assignment in turn, and validates the result. Paths are relative to `scene_file`.
    pub fn overridden(mut self, assignments: &[String], scene_file: &Source) -> Result<Self> {
        for assignment in assignments {
            let Some((path, written)) = assignment.split_once('=') else {
                return Err(Diagnostic::new("--set", msg!("set-syntax")).for_key(assignment));
            };
            self.assign(path.trim(), written.trim(), scene_file)
                .map_err(|cause| Diagnostic::new("--set", cause).for_key(path))?;
        }
        self.validate().map_err(|invalid| invalid.describe(&self).in_file("--set"))?;
        Ok(self)
    }

    /// Sets the key that `path` names, such as `camera.fov`, to a value as the user wrote it.
    pub(super) fn assign(&mut self, path: &str, written: &str, scene_file: &Source) -> Result<(), Message> {
        let (table_path, key) = path.rsplit_once('.').ok_or_else(|| msg!("set-syntax"))?;
        if table_path == SLIDERS {
            let value = KeyValue::parse_toml(written).unwrap_or(KeyValue::Other);
            self.lighting.sliders.insert(key.to_owned(), value.to_number(&NumberRange::ANY)?);
            return Ok(());
        }
        for section in self.sections_at(table_path)? {
            let table = self.table(section);
            let slot = table.fields().into_iter().find(|field| field.key == key).map(|field| field.slot);
            let value = parse_value(written, slot, scene_file);
            table.set(key, &value, scene_file)?;
        }
        Ok(())
    }

    /// The value of the key that `path` names, in each table that it names. A slider that has not been moved has none.
    pub fn values_at(&self, path: &str) -> Result<Vec<KeyValue>, Message> {
        let (table_path, key) = path.rsplit_once('.').ok_or_else(|| msg!("condition-syntax"))?;
        if table_path == SLIDERS {
            return Ok(self.lighting.sliders.get(key).copied().map(KeyValue::Number).into_iter().collect());
        }
        let mut found = Vec::new();
        for section in self.sections_at(table_path)? {
            let values = self.values(section);
            let Some((_, value)) = values.iter().find(|(name, _)| *name == key) else {
                return Err(unknown_key(key, values.iter().map(|(name, _)| *name).collect()));
            };
            found.push(value.clone());
        }
        Ok(found)
    }

    /// Gives the key that `path` names the value that it has in `other`. It does nothing if either scene lacks it.
    pub(super) fn copy_value(&mut self, path: &str, other: &Self) {
        let Some((table_path, key)) = path.rsplit_once('.') else { return };
        let Ok(values) = other.values_at(path) else { return };
        if table_path == SLIDERS {
            self.lighting.sliders.remove(key);
            self.lighting.sliders.extend(other.lighting.sliders.get(key).map(|value| (key.to_owned(), *value)));
        }
        for (section, value) in self.sections_at(table_path).unwrap_or_default().into_iter().zip(values) {
            self.table(section).set(key, &value, &Source::nowhere()).ok();
        }
    }

    /// The tables that a path names. `material.*`, `light.*` and `object.*` name all the tables of their kind.
    pub fn sections_at(&self, path: &str) -> Result<Vec<Section>, Message> {
        let cause = match self.section_at(path) {
            Ok(section) => return Ok(vec![section]),
            Err(cause) => cause,
        };
        let Some(key) = path.strip_suffix(".*") else { return Err(cause) };
        let sections: Vec<Section> = self.sections().filter(|section| section.key() == key).collect();
        if sections.is_empty() { Err(cause) } else { Ok(sections) }
    }

    /// The table that a path names, such as `camera`, `material.gold`, `light.0`, `light[0]` or `object.globe`.
    fn section_at(&self, path: &str) -> Result<Section, Message> {
        let (key, name) = path.split_once(['.', '[']).unwrap_or((path, ""));
        let name = name.trim_end_matches(']').trim_matches('"');
        match key {
            "light" => index_by_number_or_name(&self.lights, name).map(Section::Light),
            "object" => index_by_number_or_name(&self.objects, name).map(Section::Object),
            "step" => index_by_number_or_name(&self.lesson.steps, name).map(Section::Step),
            "material" => index_by_name(&self.materials, name).map(Section::Material),
            _ => {
                let section = Section::SINGLE.into_iter().find(|section| section.key() == path);
                section.ok_or_else(|| unknown_key(path, Section::all_keys().collect()))
            }
        }
    }

    /// Like [`Self::path`], but gives a light or an object by its name, if `--set` would find it by that name.
    pub fn named_path(&self, section: Section) -> String {
        let name = match section {
            Section::Light(index) => &self.lights[index].name,
            Section::Object(index) => &self.objects[index].name,
            _ => "",
        };
        let path = format!("{}.{name}", section.key());
        if !path.contains('=') && self.section_at(&path) == Ok(section) { path } else { self.path(section) }
    }
}

fn index_by_number_or_name<T: Item>(items: &[T], name: &str) -> Result<usize, Message> {
    match name.parse() {
        Ok(index) if index < items.len() => Ok(index),
        _ => index_by_name(items, name),
    }
}

fn index_by_name<T: Item>(items: &[T], name: &str) -> Result<usize, Message> {
    let index = items.iter().position(|item| !name.is_empty() && item.name() == name);
    index.ok_or_else(|| msg!("set-no-such-item", name = name, nearest = nearest(name, items.iter().map(Item::name))))
}

/// Reads a value for a key. It is TOML, except that a text or a path needs no quotes. `slot` is `None` if the table has
/// no such key.
fn parse_value(written: &str, slot: Option<Slot>, scene_file: &Source) -> KeyValue {
    let parsed = KeyValue::parse_toml(written);
    let text = if let Some(KeyValue::Text(unquoted)) = &parsed { unquoted } else { written };
    match slot {
        Some(Slot::File(..)) => KeyValue::File(locate_file(text, scene_file)),
        Some(Slot::Line(_) | Slot::Prose(_) | Slot::MaterialName(_)) => KeyValue::Text(text.to_owned()),
        _ => parsed.unwrap_or_else(|| KeyValue::Text(written.to_owned())),
    }
}

/// Looks for a file beside the scene, like any path in it, and then in the folder where the command was typed. An
/// empty path names no file.
fn locate_file(path: &str, scene_file: &Source) -> Option<Source> {
    if path.is_empty() {
        return None;
    }
    let beside_scene = scene_file.resolve(path);
    if path.starts_with("builtin:") || beside_scene.exists() {
        return Some(beside_scene);
    }
    // The path may come from a lesson's step, which anyone can have written.
    let in_working_folder = Source::untrusted_disk(Path::new(path));
    // A built-in scene has no folder of the user's, so a missing file is reported in the working folder.
    if matches!(scene_file, Source::Builtin(_)) || in_working_folder.exists() {
        Some(in_working_folder)
    } else {
        Some(beside_scene)
    }
}
