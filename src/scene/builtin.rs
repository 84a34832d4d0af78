//! The scenes that come with the program, and what the user may name in a scene's place.

use std::path::Path;

use super::read::SceneFile;
use super::schema::{FileKind, nearest};
use crate::base::{Diagnostic, Result, Source, msg};

pub const DEFAULT: &str = "globe-room";
pub const SCENES: [&str; 3] = [DEFAULT, "sphere-chart", "materials"];
pub const LESSONS: [&str; 11] = [
    "lesson-terms",
    "lesson-shininess",
    "lesson-shading",
    "lesson-phong-blinn",
    "lesson-lights",
    "lesson-shadows",
    "lesson-shadow-maps",
    "lesson-normal-maps",
    "lesson-linear",
    "lesson-cook-torrance",
    "lesson-shaders",
];
/// Scenes that a tutorial has only in its code.
pub const TUTORIALS: [&str; 2] = ["learnopengl-basic-lighting", "learnopengl-materials"];
/// What File ▸ New starts from.
pub const BLANK: &str = "blank";

pub fn names() -> impl Iterator<Item = &'static str> {
    SCENES.into_iter().chain(LESSONS).chain(TUTORIALS).chain([BLANK])
}

pub fn source(name: &str) -> Source {
    Source::builtin(&format!("scenes/{name}.toml"))
}

pub fn named(name: &str) -> Result<Source> {
    let all = names().collect::<Vec<_>>();
    let unknown =
        || Diagnostic::new(name, msg!("unknown-scene", nearest = nearest(name, names()), all = all.join(", ")));
    all.contains(&name).then(|| source(name)).ok_or_else(unknown)
}

/// The built-in scene or the file that a command-line argument names.
pub fn resolve(argument: &Path) -> Result<Source> {
    match argument.to_str() {
        Some(name) if names().any(|known| known == name) => named(name),
        Some(name) if argument.extension().is_none() && !Source::disk(argument).exists() => named(name),
        _ => Ok(Source::disk(argument)),
    }
}

impl FileKind {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Scene => &["toml", "json", "test", "scene", "rt", "zip"],
            Self::Model => &["obj", "gltf", "glb", "stl", "ply"],
            Self::Image => &["png", "jpg", "jpeg", "bmp", "tga", "webp", "gif", "ppm", "pgm", "pbm", "pnm"],
            Self::Shader => &["wgsl"],
        }
    }

    /// Images are known by their contents, so any other name is tried as one.
    pub fn of(file: &Source) -> Self {
        let extension = file.extension();
        let by_name =
            [Self::Scene, Self::Model, Self::Shader].into_iter().find(|kind| kind.extensions().contains(&&*extension));
        by_name.unwrap_or_else(|| if file.stamp().is_folder { Self::Scene } else { Self::Image })
    }
}

impl SceneFile {
    /// Reads a scene, or sets one up to show a model, an image or a shader.
    pub fn open(file: &Source) -> Result<Self> {
        let kind = FileKind::of(file);
        let stage = match kind {
            FileKind::Scene => return Self::read(super::lessons::first_in(file).unwrap_or(Ok(file.clone()))?),
            FileKind::Model => Self::read(source("model-show"))?,
            FileKind::Image | FileKind::Shader => Self::read(source(DEFAULT))?,
        };
        let mut scene = stage.scene.clone();
        match (kind, scene.object_of(None)) {
            (FileKind::Model, Some(exhibit)) => {
                if let super::ShapeKeys::Mesh(mesh) = &mut scene.objects[exhibit].shape_keys {
                    mesh.file = Some(file.clone());
                }
                scene.objects[exhibit].name = file.file_name();
            }
            (FileKind::Shader, _) => scene.lighting.shader = Some(file.clone()),
            _ => drop(scene.paint(None, file.clone())),
        }
        Ok(stage.rewritten(&scene, stage.source.clone()))
    }
}
