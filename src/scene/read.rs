//! Scene text to a [`Scene`], with the line and column of whatever is wrong.

use std::ops::Range;

use toml_edit::{Document, Item as Toml, TableLike, Value};

use super::import::courses::{self, Remarks};
use super::schema::{KeyValue, Slot, unknown_key};
use super::typed::syntax_fault;
use super::{FORMAT, Light, Material, Object, Scene, Section};
use crate::base::{Diagnostic, Message, Result, Source, limits, msg};

/// A scene with the text that it came from, which saving keeps as far as it can.
#[derive(Clone, Debug)]
pub struct SceneFile {
    pub source: Source,
    pub text: String,
    pub scene: Scene,
    pub remarks: Remarks,
}

impl SceneFile {
    pub fn read(source: Source) -> Result<Self> {
        let text = Self::text_of(&source)?;
        Self::parse(source, text)
    }

    /// A course's file is never written back, so a comment in another encoding does no harm.
    pub fn text_of(source: &Source) -> Result<String> {
        if courses::is_course(source) {
            Ok(super::import::text_of(&source.read(limits::SCENE_FILE_BYTES)?).into_owned())
        } else {
            source.read_text(limits::SCENE_FILE_BYTES)
        }
    }

    pub fn parse(source: Source, text: String) -> Result<Self> {
        let (scene, remarks) = match courses::is_course(&source) {
            true => courses::read(&source, &text)?,
            false => {
                let reader = Reader::new(&source, &text)?;
                let scene = reader.scene()?;
                let without_shininess = reader.highlights_without_shininess(&scene);
                (scene, Remarks { without_shininess, ..Remarks::default() })
            }
        };
        Ok(Self { source, text, scene, remarks })
    }

    /// The warnings about this text that still hold for `scene`, which may have been edited since.
    pub fn warnings_for<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a Diagnostic> {
        let is_washed_out = |name: &str| {
            let material = scene.materials.iter().find(|material| material.name == name);
            // Cook–Torrance has a roughness in place of a shininess.
            !scene.lighting.model.specular.uses_microfacets()
                && material.is_some_and(|material| material.optics.shininess == 0.0 && has_highlight(material))
        };
        let washed_out = self.remarks.without_shininess.iter().filter(move |(name, _)| is_washed_out(name));
        self.remarks.warnings.iter().chain(washed_out.map(|(_, warning)| warning))
    }

    pub fn is_course(&self) -> bool {
        courses::is_course(&self.source)
    }

    /// Turns the complaint about a file that cannot be opened into one about the key that names it.
    pub fn blame(&self, file: &Source, problem: Diagnostic) -> Diagnostic {
        if let Some((_, at_its_line)) = self.remarks.missing_models.iter().find(|(missing, _)| missing == file) {
            return at_its_line.clone();
        }
        let mut scene = self.scene.clone();
        let naming = self.scene.sections().find_map(|section| {
            let mut fields = scene.table(section).fields().into_iter();
            let found = fields.find(|field| matches!(&field.slot, Slot::File(Some(named), _) if named == file))?;
            Some((section, found.key))
        });
        match (naming, Reader::new(&self.source, &self.text)) {
            (Some((section, key)), Ok(reader)) if problem.cause.key == "file-missing" => {
                reader.fault(&scene, section, key, msg!("named-file-missing", file = file))
            }
            (Some((section, key)), _) => problem.for_key(format!("{}.{key}", scene.path(section))),
            (None, _) => problem,
        }
    }
}

fn has_highlight(material: &Material) -> bool {
    material.optics.specular.max_element() > 0.0
}

pub fn datum(value: &Value) -> KeyValue {
    match value {
        Value::Boolean(flag) => KeyValue::Flag(*flag.value()),
        Value::Integer(integer) => KeyValue::Number(*integer.value() as f32),
        Value::Float(real) => KeyValue::Number(*real.value() as f32),
        Value::String(text) => KeyValue::Text(text.value().clone()),
        Value::Array(items) => KeyValue::List(items.iter().map(datum).collect()),
        Value::InlineTable(table) => {
            KeyValue::Table(table.iter().map(|(key, it)| (key.to_owned(), datum(it))).collect())
        }
        Value::Datetime(_) => KeyValue::Other,
    }
}

/// A table counts the same however it is written.
pub fn item_datum(item: &Toml) -> KeyValue {
    match item {
        Toml::Table(table) => KeyValue::Table(table.iter().map(|(key, it)| (key.to_owned(), item_datum(it))).collect()),
        _ => item.as_value().map_or(KeyValue::Other, datum),
    }
}

/// A table of the file, and where it starts.
type Located<'a> = (&'a dyn TableLike, Option<Range<usize>>);

/// The tables of `[[key]]`, or of `key = [{…}, …]`.
fn listed(item: &Toml) -> Option<Vec<Located<'_>>> {
    match item {
        Toml::ArrayOfTables(tables) => Some(tables.iter().map(|table| (table as _, table.span())).collect()),
        _ => item.as_array()?.iter().map(|value| Some((value.as_inline_table()? as _, value.span()))).collect(),
    }
}

/// Each of a scene's tables that its text has.
pub(super) fn tables_of<'a>(document: &'a Document<&str>, scene: &Scene) -> Vec<(Section, Located<'a>)> {
    let located = |item: &'a Toml| Some((item.as_table_like()?, item.span()));
    let list = |key: &str| document.get(key).and_then(listed).unwrap_or_default();
    let singles =
        Section::SINGLE.into_iter().filter_map(|section| Some((section, located(document.get(section.key())?)?)));
    let materials = scene.materials.iter().enumerate().filter_map(|(index, material)| {
        Some((Section::Material(index), located(document.get("material")?.get(&material.name)?)?))
    });
    singles
        .chain(materials)
        .chain((0..scene.lights.len()).map(Section::Light).zip(list("light")))
        .chain((0..scene.objects.len()).map(Section::Object).zip(list("object")))
        .collect()
}

struct Reader<'a> {
    source: &'a Source,
    text: &'a str,
    document: Document<&'a str>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, text: &'a str) -> Result<Self> {
        let document = Document::parse(text).map_err(|error| {
            let placed = |cause: Message| Diagnostic::new(source, cause).at(text, error.span());
            let (detail, place) = (error.message(), placed(msg!("path-has-escape")).place);
            placed(match place.and_then(|place| super::typed::mended(&place.line_text)) {
                _ if detail.contains("escape") || detail.contains("unicode") => msg!("path-has-escape"),
                Some(line) => msg!("toml-mended", detail = syntax_fault(detail), line = line),
                None => msg!("toml-syntax", detail = syntax_fault(detail)),
            })
        })?;
        Ok(Self { source, text, document })
    }

    fn error(&self, key: impl Into<String>, span: Option<Range<usize>>, cause: Message) -> Diagnostic {
        Diagnostic::new(self.source, cause).for_key(key).at(self.text, span)
    }

    fn scene(&self) -> Result<Scene> {
        let root = self.document.as_table();
        if root.is_empty() {
            return Err(Diagnostic::new(self.source, msg!("file-empty")));
        }
        self.check_format()?;
        let mut scene = Scene::default();
        for (key, item) in root.iter().filter(|(key, _)| *key != "format") {
            let wrong = |cause: Message| self.error(key, root.key(key).and_then(|key| key.span()), cause);
            let list = || listed(item).ok_or_else(|| wrong(msg!("expected-table-list", key = key)));
            let tables: Vec<(Section, Located)> = match key {
                "light" => {
                    let tables = list()?;
                    scene.lights.resize_with(tables.len().min(limits::LIGHTS + 1), Light::default);
                    (0..scene.lights.len()).map(Section::Light).zip(tables).collect()
                }
                "object" => {
                    let tables = list()?;
                    scene.objects.resize_with(tables.len().min(limits::OBJECTS + 1), Object::default);
                    (0..scene.objects.len()).map(Section::Object).zip(tables).collect()
                }
                "material" => {
                    let named = item.as_table_like().ok_or_else(|| wrong(msg!("expected-named-tables")))?;
                    let mut tables = Vec::new();
                    for (name, item) in named.iter() {
                        let table = item.as_table_like().filter(|_| !name.is_empty());
                        let table = table.ok_or_else(|| wrong(msg!("expected-named-tables")))?;
                        tables.push((Section::Material(tables.len()), (table, item.span())));
                        scene.materials.push(Material { name: name.to_owned(), ..Material::default() });
                    }
                    tables
                }
                _ => {
                    let section = Section::SINGLE.into_iter().find(|section| section.key() == key);
                    let section = section
                        .ok_or_else(|| wrong(unknown_key(key, Section::all_keys().chain(["format"]).collect())))?;
                    let table = item.as_table_like().ok_or_else(|| wrong(msg!("expected-table", key = key)))?;
                    vec![(section, (table, item.span()))]
                }
            };
            for (section, table) in tables {
                self.fill(&mut scene, section, table)?;
            }
        }
        scene.validate().map_err(|fault| self.fault(&scene, fault.section, fault.key, fault.cause))?;
        Ok(scene)
    }

    /// The default of 0 washes the whole lit side out. A file that states it is taken at its word.
    fn highlights_without_shininess(&self, scene: &Scene) -> Vec<(String, Diagnostic)> {
        let states =
            |name: &str| self.document.get("material").and_then(|all| all.get(name)?.get("shininess")).is_some();
        let washed = scene.materials.iter().enumerate().filter(|(_, it)| has_highlight(it) && !states(&it.name));
        let warning = |(index, material): (usize, &Material)| {
            let warning = self.fault(scene, Section::Material(index), "specular", msg!("shininess-missing")).warning();
            (material.name.clone(), warning)
        };
        washed.take(8).map(warning).collect()
    }

    /// First, because a newer file may well have keys that this version does not know.
    fn check_format(&self) -> Result<()> {
        let Some(item) = self.document.get("format") else { return Ok(()) };
        let cause = match item.as_value().map(datum) {
            Some(KeyValue::Number(version)) if version == FORMAT as f32 => return Ok(()),
            Some(KeyValue::Number(version)) if version > FORMAT as f32 => msg!("format-newer", version = version),
            _ => msg!("format-invalid", version = FORMAT),
        };
        Err(self.error("format", item.span(), cause))
    }

    fn fill(&self, scene: &mut Scene, section: Section, (written, start): Located) -> Result<()> {
        let path = scene.path(section);
        let error = |key: &str, span, cause| self.error(format!("{path}.{key}"), span, cause);
        let table = scene.table(section);
        // The shape decides which other keys there are.
        let mut entries: Vec<(&str, &Toml)> = written.iter().collect();
        entries.sort_by_key(|(key, _)| *key != "shape");
        if matches!(section, Section::Object(_)) && !written.contains_key("shape") {
            let misspelt =
                entries.iter().position(|(key, _)| super::schema::nearest(key, ["shape", "name", "scale"]) == "shape");
            let Some(misspelt) = misspelt else { return Err(error("shape", start, msg!("missing-key"))) };
            entries.swap(0, misspelt);
        }
        for (key, item) in entries {
            table.set(key, &item_datum(item), self.source).map_err(|cause| {
                let key_span = written.key(key).and_then(|key| key.span());
                error(key, if cause.key == "unknown-key" { key_span } else { item.span().or(key_span) }, cause)
            })?;
        }
        let missing = table.fields().into_iter().find(|field| field.required && !written.contains_key(field.key));
        missing.map_or(Ok(()), |field| Err(error(field.key, start, msg!("missing-key"))))
    }

    /// Points at the key's value, or at its table where the key is left at its default.
    fn fault(&self, scene: &Scene, section: Section, key: &str, cause: Message) -> Diagnostic {
        let span = || {
            let (_, (table, start)) = tables_of(&self.document, scene).into_iter().find(|(its, _)| *its == section)?;
            table.get(key).and_then(Toml::span).or(start)
        };
        self.error(format!("{}.{key}", scene.path(section)), span(), cause)
    }
}
