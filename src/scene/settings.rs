//! The tables `[render]`, `[lighting]` and `[motion]`, which hold settings for the whole scene.

use std::collections::BTreeMap;

use bevy::math::{UVec2, Vec3};

use super::Mistakes;
use crate::base::{Source, choices};
use crate::optics::{Bounds, lighting::LightModel};

choices! {
    /// What the picture shows: the whole lighting equation, one of its terms, or the geometry.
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
    /// How a colour between 0 and 1 becomes a byte.
    pub enum Rounding { Nearest = "nearest", Down = "down" }
}

choices! {
    /// Where a colour is clamped to 1: at each surface that a ray meets, or only in the finished pixel.
    pub enum Clamp { Surface = "surface", Pixel = "pixel" }
}

/// The table `[render]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Render {
    /// The picture's size in pixels. It is zero if the scene does not ask for a size.
    pub size: UVec2,
    /// The most times that a ray is reflected or refracted.
    pub bounces: u32,
    pub clamp: Clamp,
    pub rounding: Rounding,
    pub background: Vec3,
    pub antialias: bool,
    pub textures: bool,
    pub lighting: bool,
    pub depth_test: bool,
    pub view: View,
    /// The classic mistakes that the CPU renderer makes on purpose.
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

/// The table `[lighting]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lighting {
    pub model: LightModel,
    /// A shader's file, which replaces the built-in shader.
    pub shader: Option<Source>,
    /// A shader that the scene holds itself, in place of a file.
    pub shader_text: String,
    /// The values of the sliders that the shader declares, by name.
    pub sliders: BTreeMap<String, f32>,
}

impl Lighting {
    /// Whether the scene replaces the built-in shader.
    pub fn has_own_shader(&self) -> bool {
        self.shader.is_some() || !self.shader_text.is_empty()
    }

    /// Changes to the shader in this file, and drops any shader that the scene held itself.
    pub fn use_shader(&mut self, file: Source) {
        self.shader = Some(file);
        self.shader_text = String::new();
    }
}

/// The table `[motion]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// How fast objects spin, in degrees per second.
    pub spin_speed: f32,
    /// How fast the keys move a steered object, in units per second.
    pub move_speed: f32,
    /// How fast the keys turn a steered object, in degrees per second.
    pub turn_speed: f32,
    /// A steered object stays inside this box.
    pub bounds: Bounds,
}

impl Default for Motion {
    fn default() -> Self {
        let bounds = Bounds { min: Vec3::splat(-100.0), max: Vec3::splat(100.0) };
        Self { spin_speed: 60.0, move_speed: 6.0, turn_speed: 90.0, bounds }
    }
}
