//! A scene as plain data, and its file: reading, checking, merging and writing. No ECS.

pub mod animation;
pub mod builtin;
mod chart;
mod comments;
mod cpu_reasons;
pub mod edits;
pub mod import;
pub mod lessons;
#[cfg(any(test, has_web_page))]
pub mod link;
pub mod merge;
mod object;
mod object_table;
pub mod opengl;
pub mod overrides;
pub mod pack;
pub mod picture_file;
pub mod presets;
pub mod read;
mod resolve;
pub mod schema;
mod section;
mod shape_keys;
pub mod sweep;
mod tables;
#[cfg(test)]
pub mod tests;
pub mod typed;
pub mod validate;
pub mod write;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

pub use crate::optics::mistakes::{Mistake, Mistakes};
use bevy::math::{UVec2, Vec2, Vec3};
pub use chart::Chart;
pub use cpu_reasons::CpuReason;
pub use object::Object;
pub use resolve::*;
use schema::Table;
pub use section::Section;
pub use shape_keys::{CylinderKeys, MeshKeys, ShapeKeys, ShapeKind, SphereKeys, TriangleKeys, Up};

use crate::base::{Language, Source, choices};
use crate::optics::{Bounds, Camera, TracedMaterial, lighting, shadow_map::ShadowMaps};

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

impl Scene {
    /// An object's meshes, with the colours that stand in on the GPU for a material at each vertex.
    pub fn shapes(&self, object: &Object) -> Vec<crate::geometry::shapes::Shape> {
        let mut shapes = object.shapes();
        if let [crate::geometry::shapes::Shape::Triangles { colors, .. }] = &mut shapes[..] {
            *colors = self.vertex_materials(object).iter().map(|material| material.diffuse).collect();
        }
        shapes
    }

    pub fn vertex_materials(&self, object: &Object) -> Vec<lighting::Material> {
        let named =
            |name: &String| self.materials.iter().find(|it| it.name == *name).map(|it| it.optics).unwrap_or_default();
        object.vertex_material_names().iter().map(named).collect()
    }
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

choices! {
    pub enum Rounding { Nearest = "nearest", Down = "down" }
}

choices! {
    /// Where a colour is cut at 1: at each surface that a ray meets, or only in the finished pixel.
    pub enum Clamp { Surface = "surface", Pixel = "pixel" }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Render {
    /// In pixels; zero where the scene has none of its own.
    pub size: UVec2,
    pub bounces: u32,
    pub clamp: Clamp,
    pub rounding: Rounding,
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
            size: UVec2::ZERO,
            bounces: 5,
            clamp: Clamp::Surface,
            rounding: Rounding::Nearest,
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
    pub model: lighting::LightModel,
    pub shader: Option<Source>,
    /// A shader that the scene holds itself, in place of a file.
    pub shader_text: String,
    /// The values of the shader's own numbers, by name.
    pub sliders: BTreeMap<String, f32>,
}

impl Lighting {
    pub fn has_own_shader(&self) -> bool {
        self.shader.is_some() || !self.shader_text.is_empty()
    }

    pub fn use_shader(&mut self, file: Source) {
        (self.shader, self.shader_text) = (Some(file), String::new());
    }
}

choices! {
    pub enum ShadowMode { Planar = "planar", Off = "off", RayTraced = "ray-traced", Map = "map" }
}

impl ShadowMode {
    pub fn is_on(self) -> bool {
        match self {
            Self::Planar | Self::RayTraced | Self::Map => true,
            Self::Off => false,
        }
    }

    /// Whether a caster is flattened onto a plane, and darkens the colour that is already there.
    pub fn is_projected(self) -> bool {
        match self {
            Self::Planar => true,
            Self::Off | Self::RayTraced | Self::Map => false,
        }
    }

    /// Whether a shadow ray goes from each lit point to each light.
    pub fn casts_rays(self) -> bool {
        match self {
            Self::RayTraced => true,
            Self::Off | Self::Planar | Self::Map => false,
        }
    }

    /// Whether each lit point is tested against a depth map that was drawn from the light.
    pub fn uses_depth_maps(self) -> bool {
        match self {
            Self::Map => true,
            Self::Off | Self::Planar | Self::RayTraced => false,
        }
    }

    /// Whether curved surfaces receive shadows, as well as flat ones.
    pub fn falls_on_everything(self) -> bool {
        match self {
            Self::RayTraced | Self::Map => true,
            Self::Off | Self::Planar => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shadows {
    pub mode: ShadowMode,
    pub color: Vec3,
    pub opacity: f32,
    pub maps: ShadowMaps,
    /// Whether the view shows a light's depth map and frustum.
    pub show_map: bool,
}

impl Default for Shadows {
    fn default() -> Self {
        Self { mode: ShadowMode::Planar, color: Vec3::ZERO, opacity: 0.5, maps: ShadowMaps::default(), show_map: false }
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

impl Lesson {
    /// One part of the card, in the user's language if it has been written in that.
    pub fn part(&self, of: fn(&Card) -> &str) -> &str {
        spoken(of(&self.card), of(&self.chinese))
    }
}

/// What is written beside a light or an object in the view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    pub text: String,
    pub chinese: String,
}

impl Caption {
    pub fn spoken(&self) -> &str {
        spoken(&self.text, &self.chinese)
    }
}

fn spoken<'a>(text: &'a str, chinese: &'a str) -> &'a str {
    let prefers_chinese = Language::current() == Language::Chinese && !chinese.is_empty();
    if prefers_chinese || text.is_empty() { chinese.trim() } else { text.trim() }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub tag: Tag,
    pub name: String,
    pub caption: Caption,
    pub enabled: bool,
    pub optics: lighting::Light,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            tag: Tag::default(),
            name: String::new(),
            caption: Caption::default(),
            enabled: true,
            optics: lighting::Light::default(),
        }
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
    pub normal_map: Option<Source>,
    pub normal_strength: f32,
    pub texture_repeat: Vec2,
    pub texture_offset: Vec2,
    pub traced: TracedMaterial,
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
            normal_map: None,
            normal_strength: 1.0,
            texture_repeat: Vec2::ONE,
            texture_offset: Vec2::ZERO,
            traced: TracedMaterial::default(),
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
