//! `--set table.key=value`.

use std::path::Path;

use toml_edit::Value;

use super::schema::{KeyValue, NumberRange, Slot, nearest, unknown_key};
use super::{Item, Scene, Section, read::datum};
use crate::base::{Diagnostic, Message, Result, Source, msg};

impl Scene {
    /// Applies each assignment in turn. `home` is the scene's file.
    pub fn overridden(mut self, assignments: &[String], home: &Source) -> Result<Self> {
        for assignment in assignments {
            let (path, written) = (assignment.split_once('='))
                .ok_or_else(|| Diagnostic::new("--set", msg!("set-syntax")).for_key(assignment))?;
            self.assign(path.trim(), written.trim(), home)
                .map_err(|cause| Diagnostic::new("--set", cause).for_key(path))?;
        }
        self.validate().map_err(|fault| fault.describe(&self).in_file("--set"))?;
        Ok(self)
    }

    fn assign(&mut self, path: &str, written: &str, home: &Source) -> Result<(), Message> {
        let (table, key) = path.rsplit_once('.').ok_or_else(|| msg!("set-syntax"))?;
        if table == "lighting.sliders" {
            let given = written.parse::<Value>().as_ref().map_or(KeyValue::Other, datum);
            self.lighting.sliders.insert(key.to_owned(), given.number(&NumberRange::ANY)?);
            return Ok(());
        }
        self.sections_at(table)?.into_iter().try_for_each(|section| self.assign_in(section, key, written, home))
    }

    /// `material.*`, `light.*` and `object.*` name every one.
    pub fn sections_at(&self, path: &str) -> Result<Vec<Section>, Message> {
        let every = path.strip_suffix(".*").map(|key| self.sections().filter(|it| it.key() == key).collect::<Vec<_>>());
        self.section_at(path)
            .map(|section| vec![section])
            .or_else(|cause| every.filter(|all| !all.is_empty()).ok_or(cause))
    }

    /// A table as `--set` takes it, by name wherever that leads back to it.
    pub fn named_path(&self, section: Section) -> String {
        let name = match section {
            Section::Light(index) => &self.lights[index].name,
            Section::Object(index) => &self.objects[index].name,
            _ => "",
        };
        Some(format!("{}.{name}", section.key()))
            .filter(|path| !path.contains('=') && self.section_at(path) == Ok(section))
            .unwrap_or_else(|| self.path(section))
    }

    fn assign_in(&mut self, section: Section, key: &str, written: &str, home: &Source) -> Result<(), Message> {
        let table = self.table(section);
        let parsed = written.parse::<Value>().ok().as_ref().map(datum);
        let value = match (table.fields().iter().find(|field| field.key == key).map(|field| &field.slot), parsed) {
            (Some(Slot::File(..)), parsed) => {
                let path = if let Some(KeyValue::Text(quoted)) = &parsed { quoted } else { written };
                // Beside the scene, like any path in it; else where the command was typed.
                let beside_scene = home.resolve(path);
                let from_here = !path.starts_with("builtin:") && !beside_scene.exists();
                let from_here =
                    from_here && (matches!(home, Source::Builtin(_)) || Source::disk(Path::new(path)).exists());
                KeyValue::File(
                    (!path.is_empty()).then(|| if from_here { Source::disk(Path::new(path)) } else { beside_scene }),
                )
            }
            (_, Some(KeyValue::Text(quoted))) => KeyValue::Text(quoted),
            (Some(Slot::Line(_) | Slot::Prose(_) | Slot::MaterialName(_)), _) | (_, None) => {
                KeyValue::Text(written.into())
            }
            (_, Some(value)) => value,
        };
        table.set(key, &value, home)
    }

    /// `camera`, `material.gold`, `light.0`, `light[0]` or `object.globe`.
    fn section_at(&self, path: &str) -> Result<Section, Message> {
        fn index<T: Item>(items: &[T], name: &str, numbered: bool) -> Result<usize, Message> {
            let by_number = name.parse().ok().filter(|index| numbered && *index < items.len());
            by_number.or_else(|| items.iter().position(|item| !name.is_empty() && item.name() == name)).ok_or_else(
                || msg!("set-no-such-item", name = name, nearest = nearest(name, items.iter().map(Item::name))),
            )
        }
        let (top, name) = path.split_once(['.', '[']).unwrap_or((path, ""));
        let name = name.trim_end_matches(']').trim_matches('"');
        match top {
            "light" => index(&self.lights, name, true).map(Section::Light),
            "object" => index(&self.objects, name, true).map(Section::Object),
            "material" => index(&self.materials, name, false).map(Section::Material),
            _ => (Section::SINGLE.into_iter().find(|section| section.key() == path))
                .ok_or_else(|| unknown_key(path, Section::all_keys().collect())),
        }
    }
}
