//! Reads a scene's file, in our own format or in a course's, and keeps the scene together with its text.

use super::import::courses::{self, Remarks};
use super::schema::Slot;
use super::toml_reader::TomlReader;
use super::{Scene, Section};
use crate::base::{Diagnostic, Result, Source, limits, msg};

/// A scene with the text that it came from. Saving keeps as much of that text as it can.
#[derive(Clone, Debug)]
pub struct SceneFile {
    pub source: Source,
    pub text: String,
    pub scene: Scene,
    /// The problems that were noticed in the text, and that did not stop it from being read.
    pub remarks: Remarks,
}

impl SceneFile {
    pub fn read(source: Source) -> Result<Self> {
        let text = Self::text_of(&source)?;
        Self::parse(source, text)
    }

    /// Reads a scene file's text. A course's file need not be UTF-8: it is never written back, so a comment in another
    /// encoding does no harm.
    pub fn text_of(source: &Source) -> Result<String> {
        if courses::is_course(source) {
            let bytes = source.read(limits::SCENE_FILE_BYTES)?;
            Ok(super::import::decode_text(&bytes).into_owned())
        } else {
            source.read_text(limits::SCENE_FILE_BYTES)
        }
    }

    /// Makes a scene from `text`. The name of `source` decides the format, and paths are relative to it.
    pub fn parse(source: Source, text: String) -> Result<Self> {
        if courses::is_course(&source) {
            let (scene, remarks) = courses::read(&source, &text)?;
            return Ok(Self { source, text, scene, remarks });
        }
        let reader = TomlReader::new(&source, &text)?;
        let scene = reader.read_scene()?;
        let remarks = Remarks {
            warnings: reader.step_warnings(&scene),
            without_shininess: reader.missing_shininess_warnings(&scene),
            ..Remarks::default()
        };
        Ok(Self { source, text, scene, remarks })
    }

    /// The warnings about this text that still hold for `scene`, which may have been edited since.
    pub fn warnings_for<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a Diagnostic> {
        let still_missing = self.remarks.without_shininess.iter().filter(|(name, _)| lacks_shininess(scene, name));
        self.remarks.warnings.iter().chain(still_missing.map(|(_, warning)| warning))
    }

    /// Whether the file is in a course's format, and not in ours.
    pub fn is_course(&self) -> bool {
        courses::is_course(&self.source)
    }

    /// Takes the error of a file that cannot be loaded, and points it at the key of this scene that names the file.
    pub fn locate_error(&self, file: &Source, problem: Diagnostic) -> Diagnostic {
        if let Some((_, located)) = self.remarks.missing_models.iter().find(|(missing, _)| missing == file) {
            return located.clone();
        }
        let Some((section, key)) = key_that_names(&self.scene, file) else { return problem };
        if problem.cause.key == "file-missing"
            && let Ok(reader) = TomlReader::new(&self.source, &self.text)
        {
            return reader.error_at_key(&self.scene, section, key, msg!("named-file-missing", file = file));
        }
        problem.for_key(format!("{}.{key}", self.scene.path(section)))
    }
}

/// Whether a material has a highlight with a shininess of 0, which spreads it over the whole lit side.
fn lacks_shininess(scene: &Scene, material_name: &str) -> bool {
    // Cook-Torrance has a roughness in place of a shininess.
    if scene.lighting.model.specular.uses_microfacets() {
        return false;
    }
    scene
        .material_named(material_name)
        .is_some_and(|material| material.optics.shininess == 0.0 && material.has_highlight())
}

/// Finds the first key whose value is this file.
fn key_that_names(scene: &Scene, file: &Source) -> Option<(Section, &'static str)> {
    // A table lists its fields only through a mutable reference.
    let mut scene = scene.clone();
    for section in scene.sections() {
        for field in scene.table(section).fields() {
            if matches!(&field.slot, Slot::File(Some(named), _) if named == file) {
                return Some((section, field.key));
            }
        }
    }
    None
}
