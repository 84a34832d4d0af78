//! The meshes, images and shader that a scene uses, loaded once and kept only while it uses them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::base::{Diagnostic, FileStamp, Result, Severity, Source};
use crate::geometry::{TriMesh, check_triangle_count, shapes::Shape};
use crate::optics::Texture;
use crate::plugin::shader::CheckedShader;
use crate::scene::import::wgsl;
use crate::scene::import::{Import, Model, image};
use crate::scene::{Chart, Scene, schema::FileKind};

#[derive(Clone)]
enum Content {
    Texture(Arc<Texture>),
    Model(Arc<Model>),
    Shader(Arc<CheckedShader>),
}

struct Loaded {
    /// The last good version, if there has been one.
    content: Option<Content>,
    stamps: Vec<(Source, FileStamp)>,
    /// The files that `content` was made from.
    made_from: Vec<Source>,
    problems: Vec<Diagnostic>,
}

impl Loaded {
    fn error(&self) -> Option<&Diagnostic> {
        self.problems.iter().find(|problem| problem.severity == Severity::Error)
    }
}

type FileKey = (Source, FileKind);

#[derive(Clone, Default)]
pub struct AssetCache {
    files: Vec<(FileKey, Arc<Loaded>)>,
    index: HashMap<FileKey, usize>,
    shapes: HashMap<Shape, Arc<TriMesh>>,
}

pub fn shader_of(scene: &Scene) -> Source {
    scene.lighting.shader.clone().unwrap_or_else(|| Source::builtin("shaders/lighting.wgsl"))
}

fn files_of(scene: &Scene) -> Vec<FileKey> {
    let maps = scene.materials.iter().flat_map(|it| [&it.texture, &it.specular_map, &it.emission_map, &it.normal_map]);
    let mut seen = HashSet::new();
    (scene.objects.iter().filter_map(|object| Some((object.model()?, FileKind::Model))))
        .chain(maps.flatten().map(|map| (map.clone(), FileKind::Image)))
        .chain([(shader_of(scene), FileKind::Shader)])
        .filter(|key| seen.insert(key.clone()))
        .collect()
}

fn shapes_of(scene: &Scene) -> HashSet<Shape> {
    scene
        .objects
        .iter()
        .flat_map(|object| scene.shapes(object))
        .chain(scene.chart.as_ref().map(|_| Chart::SPHERE))
        .collect()
}

impl AssetCache {
    /// All that `scene` needs. What is here already is used again, unless its files have changed. This is the slow
    /// step, and it goes on past a bad file: see [`Self::problems`].
    pub fn loaded_for(&self, scene: &Scene) -> Result<Self> {
        let mut loaded = Self::default();
        let mut model_triangles = 0;
        for key in files_of(scene) {
            let old = self.index.get(&key).map(|&index| &self.files[index].1);
            let unchanged = old.filter(|old| old.stamps.iter().all(|(file, stamp)| file.stamp() == *stamp));
            let file = unchanged.cloned().unwrap_or_else(|| Arc::new(load(&key, old.map(|old| &**old))));
            if let Some(Content::Model(model)) = &file.content {
                model_triangles += model.triangle_count();
                check_triangle_count(model_triangles)?;
            }
            loaded.insert(key, file);
        }
        loaded.check_size(scene)?;
        loaded.shapes = shapes_of(scene).into_iter().map(|shape| (shape.clone(), self.mesh_for(shape))).collect();
        Ok(loaded)
    }

    /// Does what takes less than a frame: builds small shapes, and drops what is no longer used. Returns whether
    /// that was all.
    pub fn adapt_quickly(&mut self, scene: &Scene) -> bool {
        const QUICK_TRIANGLES: u64 = 200_000;
        let (files, shapes) = (files_of(scene), shapes_of(scene));
        let new_shapes = shapes.iter().filter(|shape| !self.shapes.contains_key(shape));
        let quick = new_shapes.map(Shape::triangle_count).sum::<u64>() <= QUICK_TRIANGLES;
        let ready = shapes.into_iter().filter(|shape| quick || self.shapes.contains_key(shape));
        let mut kept =
            Self { shapes: ready.map(|shape| (shape.clone(), self.mesh_for(shape))).collect(), ..Self::default() };
        for (key, &index) in files.iter().filter_map(|key| self.index.get_key_value(key)) {
            kept.insert(key.clone(), self.files[index].1.clone());
        }
        *self = kept;
        quick && self.files.len() == files.len()
    }

    fn insert(&mut self, key: FileKey, file: Arc<Loaded>) {
        self.index.insert(key.clone(), self.files.len());
        self.files.push((key, file));
    }

    fn mesh_for(&self, shape: Shape) -> Arc<TriMesh> {
        self.shape(&shape).cloned().unwrap_or_else(|| Arc::new(shape.build()))
    }

    /// Counts a model once for each object that shows it.
    pub fn check_size(&self, scene: &Scene) -> Result<()> {
        let objects = scene.objects.iter().map(|object| {
            let model = object.model().and_then(|file| self.model(&file)).map_or(0, |model| model.triangle_count());
            model + object.triangle_count()
        });
        check_triangle_count(objects.sum::<u64>() + scene.chart.as_ref().map_or(0, Chart::triangle_count))
    }

    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.files.iter().flat_map(|(_, file)| &file.problems)
    }

    /// The files of which there is no good version at all.
    pub fn failures(&self) -> impl Iterator<Item = (&Source, &Diagnostic)> {
        let failed = self.files.iter().filter(|(_, file)| file.content.is_none());
        failed.filter_map(|((source, _), file)| Some((source, file.error()?)))
    }

    /// The first file that is bad now, even if there has been a good version of it.
    pub fn first_error(&self) -> Option<(&Source, &Diagnostic)> {
        self.files.iter().find_map(|((source, _), file)| Some((source, file.error()?)))
    }

    /// Every file that was read or looked for, as it was then.
    pub fn stamps(&self) -> impl Iterator<Item = &(Source, FileStamp)> {
        self.files.iter().flat_map(|(_, file)| &file.stamps)
    }

    /// Every file that went into what is loaded.
    pub fn made_from(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().flat_map(|(_, file)| &file.made_from)
    }

    fn content(&self, file: &Source, kind: FileKind) -> Option<&Content> {
        self.files[*self.index.get(&(file.clone(), kind))?].1.content.as_ref()
    }

    pub fn shape(&self, shape: &Shape) -> Option<&Arc<TriMesh>> {
        self.shapes.get(shape)
    }

    pub fn texture(&self, file: &Source) -> Option<&Arc<Texture>> {
        let Content::Texture(texture) = self.content(file, FileKind::Image)? else { return None };
        Some(texture)
    }

    pub fn model(&self, file: &Source) -> Option<&Arc<Model>> {
        let Content::Model(model) = self.content(file, FileKind::Model)? else { return None };
        Some(model)
    }

    pub fn shader(&self, file: &Source) -> Option<&Arc<CheckedShader>> {
        let Content::Shader(shader) = self.content(file, FileKind::Shader)? else { return None };
        Some(shader)
    }
}

fn load((file, kind): &FileKey, old: Option<&Loaded>) -> Loaded {
    let mut import = Import::new(file.clone());
    let content = match kind {
        FileKind::Model => import.model().map(|model| Content::Model(model.into())),
        FileKind::Shader => wgsl::read(file).map(Content::Shader),
        FileKind::Image | FileKind::Scene => {
            image::read(file).map(|pixels| Content::Texture(Texture::new(pixels).into()))
        }
    };
    let (stamps, unusable) = (import.stamps.clone(), &import.unusable);
    // A model's MTL or texture that was good, and now is not, is most likely in the middle of being saved.
    let spoilt = old.is_some_and(|old| unusable.iter().any(|(file, _)| old.made_from.contains(file)));
    let usable = stamps.iter().map(|(file, _)| file).filter(|file| unusable.iter().all(|(bad, _)| bad != *file));
    let made_from = usable.cloned().collect();
    let mut problems = import.problems();
    match content {
        Ok(content) if !spoilt => return Loaded { content: Some(content), stamps, made_from, problems },
        Ok(_) => {}
        Err(problem) => problems = vec![problem],
    }
    let (content, made_from) = old.map(|old| (old.content.clone(), old.made_from.clone())).unwrap_or_default();
    Loaded { content, stamps, made_from, problems }
}
