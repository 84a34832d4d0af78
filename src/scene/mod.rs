//! A scene as plain data, and its file: reading, checking, merging and writing. No ECS.

pub mod builtin;
pub mod edits;
pub mod merge;
mod mistake;
mod object;
pub mod overrides;
pub mod presets;
pub mod read;
pub mod schema;
mod tables;
#[cfg(test)]
pub mod tests;
pub mod validate;
pub mod write;

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::math::{Vec2, Vec3};
pub use mistake::{Mistake, Mistakes};
pub use object::{Object, ShapeKind};
use schema::Table;

use crate::{
    choice::choices,
    files::Source,
    optics::{bounds::Bounds, camera::Camera, lighting},
};

/// The newest version of the file format.
pub const FORMAT: i64 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub camera: Camera,
    pub render: Render,
    pub lighting: Lighting,
    pub shadows: Shadows,
    pub motion: Motion,
    pub lesson: Lesson,
    pub chart: Option<Chart>,
    pub lights: Vec<Light>,
    pub materials: Vec<Material>,
    pub objects: Vec<Object>,
}

/// Follows a light, material or object through edits and reloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u64);

/// An item's [`Id`]. Identity is not content, so all tags compare equal.
#[derive(Clone, Copy, Debug)]
pub struct Tag(pub Id);

impl Default for Tag {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(Id(NEXT.fetch_add(1, Ordering::Relaxed)))
    }
}

impl PartialEq for Tag {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

choices! {
    pub enum View {
        Lit = "lit",
        Ambient = "ambient",
        Diffuse = "diffuse",
        Specular = "specular",
        Normals = "normals",
        Wireframe = "wireframe",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Render {
    pub background: Vec3,
    pub antialias: bool,
    pub textures: bool,
    pub lighting: bool,
    pub depth_test: bool,
    pub view: View,
    pub mistakes: Mistakes,
}

impl Default for Render {
    fn default() -> Self {
        Self {
            background: Vec3::ZERO,
            antialias: true,
            textures: true,
            lighting: true,
            depth_test: true,
            view: View::Lit,
            mistakes: Mistakes::default(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lighting {
    pub model: lighting::Model,
    pub shader: Option<Source>,
}

choices! {
    pub enum ShadowMode { Planar = "planar", Off = "off", RayTraced = "ray-traced" }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shadows {
    pub mode: ShadowMode,
    pub color: Vec3,
    pub opacity: f32,
}

impl Default for Shadows {
    fn default() -> Self {
        Self { mode: ShadowMode::Planar, color: Vec3::ZERO, opacity: 0.5 }
    }
}

/// Speeds are a second's worth.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    pub spin_speed: f32,
    pub move_speed: f32,
    pub turn_speed: f32,
    pub bounds: Bounds,
}

impl Default for Motion {
    fn default() -> Self {
        let bounds = Bounds { min: Vec3::splat(-100.0), max: Vec3::splat(100.0) };
        Self { spin_speed: 60.0, move_speed: 6.0, turn_speed: 90.0, bounds }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub title: String,
    pub text: String,
    pub task: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    pub card: Card,
    pub chinese: Card,
}

/// A grid of spheres: a row for each shininess, and a column for each pair of diffuse and specular.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub shininess: Vec<f32>,
    pub diffuse: Vec<Vec3>,
    pub specular: Vec<f32>,
}

impl Default for Chart {
    fn default() -> Self {
        Self { shininess: vec![10.0], diffuse: vec![Vec3::ONE], specular: vec![0.5] }
    }
}

impl Chart {
    /// The distance between centres: 120, or less where that keeps the grid inside 720×600.
    pub fn spacing(&self) -> f32 {
        (720.0 / self.diffuse.len() as f32).min(600.0 / self.shininess.len() as f32).min(120.0)
    }

    pub fn radius(&self) -> f32 {
        self.spacing() * 50.0 / 120.0
    }

    pub fn center(&self, row: usize, column: usize) -> Vec3 {
        let from_middle = |index: usize, count: usize| index as f32 - (count as f32 - 1.0) / 2.0;
        Vec3::new(from_middle(column, self.diffuse.len()), -from_middle(row, self.shininess.len()), 0.0)
            * self.spacing()
    }

    pub fn material(&self, row: usize, column: usize) -> lighting::Material {
        lighting::Material {
            ambient: Vec3::ONE,
            diffuse: self.diffuse[column],
            specular: Vec3::splat(self.specular[column]),
            emission: Vec3::ZERO,
            shininess: self.shininess[row],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub tag: Tag,
    pub name: String,
    pub enabled: bool,
    pub optics: lighting::Light,
}

impl Default for Light {
    fn default() -> Self {
        Self { tag: Tag::default(), name: String::new(), enabled: true, optics: lighting::Light::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub tag: Tag,
    pub name: String,
    pub optics: lighting::Material,
    pub lit: bool,
    pub texture: Option<Source>,
    pub specular_map: Option<Source>,
    pub emission_map: Option<Source>,
    pub texture_repeat: Vec2,
    pub alpha_cutoff: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            tag: Tag::default(),
            name: String::new(),
            optics: lighting::Material::default(),
            lit: true,
            texture: None,
            specular_map: None,
            emission_map: None,
            texture_repeat: Vec2::ONE,
            alpha_cutoff: 0.0,
        }
    }
}

/// A light, material or object.
pub trait Item: Table + Clone + Default + PartialEq {
    fn tag(&mut self) -> &mut Tag;
    fn id(&self) -> Id;
    fn name(&self) -> &str;
    fn rename(&mut self, name: &str);
}

macro_rules! items {
    ($($item:ty),+) => {$(
        impl Item for $item {
            fn tag(&mut self) -> &mut Tag {
                &mut self.tag
            }
            fn id(&self) -> Id {
                self.tag.0
            }
            fn name(&self) -> &str {
                &self.name
            }
            fn rename(&mut self, name: &str) {
                name.clone_into(&mut self.name);
            }
        }
    )+};
}
items!(Light, Material, Object);

/// Names one table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Camera,
    Render,
    Lighting,
    Shadows,
    Motion,
    Lesson,
    Chart,
    Light(usize),
    Material(usize),
    Object(usize),
}

impl Section {
    /// The tables of which a scene has at most one.
    pub const SINGLE: [Self; 7] =
        [Self::Camera, Self::Render, Self::Lighting, Self::Shadows, Self::Motion, Self::Lesson, Self::Chart];

    /// Its key at the top of the file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Camera => "camera",
            Self::Render => "render",
            Self::Lighting => "lighting",
            Self::Shadows => "shadows",
            Self::Motion => "motion",
            Self::Lesson => "lesson",
            Self::Chart => "chart",
            Self::Light(_) => "light",
            Self::Material(_) => "material",
            Self::Object(_) => "object",
        }
    }

    pub fn all_keys() -> impl Iterator<Item = &'static str> + Clone {
        Self::SINGLE.into_iter().chain([Self::Light(0), Self::Material(0), Self::Object(0)]).map(Self::key)
    }
}

impl Scene {
    /// Asking for the chart creates it.
    pub fn table(&mut self, section: Section) -> &mut dyn Table {
        match section {
            Section::Camera => &mut self.camera,
            Section::Render => &mut self.render,
            Section::Lighting => &mut self.lighting,
            Section::Shadows => &mut self.shadows,
            Section::Motion => &mut self.motion,
            Section::Lesson => &mut self.lesson,
            Section::Chart => self.chart.get_or_insert_default(),
            Section::Light(index) => &mut self.lights[index],
            Section::Material(index) => &mut self.materials[index],
            Section::Object(index) => &mut self.objects[index],
        }
    }

    /// The tables that this scene has.
    pub fn sections(&self) -> impl Iterator<Item = Section> + use<> {
        let has_chart = self.chart.is_some();
        (Section::SINGLE.into_iter().filter(move |section| has_chart || *section != Section::Chart))
            .chain((0..self.lights.len()).map(Section::Light))
            .chain((0..self.materials.len()).map(Section::Material))
            .chain((0..self.objects.len()).map(Section::Object))
    }

    pub fn find(&self, id: Id) -> Option<Section> {
        fn index<T: Item>(items: &[T], id: Id) -> Option<usize> {
            items.iter().position(|item| item.id() == id)
        }
        (index(&self.lights, id).map(Section::Light))
            .or_else(|| index(&self.materials, id).map(Section::Material))
            .or_else(|| index(&self.objects, id).map(Section::Object))
    }

    pub fn id_of(&self, section: Section) -> Option<Id> {
        match section {
            Section::Light(index) => Some(self.lights[index].id()),
            Section::Material(index) => Some(self.materials[index].id()),
            Section::Object(index) => Some(self.objects[index].id()),
            _ => None,
        }
    }

    /// The keys and values of one table.
    pub fn values(&self, section: Section) -> Vec<(&'static str, schema::Datum)> {
        // Tables lend their fields only for editing.
        let mut copy: Box<dyn Table> = match section {
            Section::Camera => Box::new(self.camera),
            Section::Render => Box::new(self.render.clone()),
            Section::Lighting => Box::new(self.lighting.clone()),
            Section::Shadows => Box::new(self.shadows.clone()),
            Section::Motion => Box::new(self.motion.clone()),
            Section::Lesson => Box::new(self.lesson.clone()),
            Section::Chart => Box::new(self.chart.clone().unwrap_or_default()),
            Section::Light(index) => Box::new(self.lights[index].clone()),
            Section::Material(index) => Box::new(self.materials[index].clone()),
            Section::Object(index) => Box::new(self.objects[index].clone()),
        };
        copy.values()
    }

    /// A table as `--set` spells it.
    pub fn path(&self, section: Section) -> String {
        match section {
            Section::Light(index) | Section::Object(index) => format!("{}.{index}", section.key()),
            Section::Material(index) => format!("material.{}", self.materials[index].name),
            _ => section.key().to_owned(),
        }
    }

    /// Ray-traced shadows and the classic mistakes exist only in the CPU renderer. Returns the key that asks for one.
    pub fn needs_cpu(&self) -> Option<&'static str> {
        (self.shadows.mode == ShadowMode::RayTraced)
            .then_some("shadows.mode")
            .or((!self.render.mistakes.is_empty()).then_some("render.mistakes"))
    }
}
