//! A material with its images loaded: all that decides how a surface looks.

use std::sync::Arc;

use bevy::math::{Affine2, Vec3};

use super::{lighting::Material, texture::Texture};

use crate::base::choices;

choices! {
    pub enum TextureMode { Multiply = "multiply", Diffuse = "diffuse" }
}

choices! {
    pub enum TextureFilter { Smooth = "smooth", Nearest = "nearest" }
}

/// What a material has beyond OpenGL's, which only the CPU renderer draws in full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TracedMaterial {
    /// The weights of what is seen in the surface, and through it.
    pub reflection: Vec3,
    pub transmission: Vec3,
    pub refractive_index: f32,
    pub texture_mode: TextureMode,
    pub texture_blend: f32,
    pub texture_filter: TextureFilter,
}

impl Default for TracedMaterial {
    fn default() -> Self {
        Self {
            reflection: Vec3::ZERO,
            transmission: Vec3::ZERO,
            refractive_index: 1.5,
            texture_mode: TextureMode::Multiply,
            texture_blend: 1.0,
            texture_filter: TextureFilter::Smooth,
        }
    }
}

#[derive(Clone, Debug)]
pub struct TexturedMaterial {
    pub base: Material,
    /// What stands for `base` under linear light, if a model's file gives its colours in that.
    pub linear_base: Option<Material>,
    pub traced: TracedMaterial,
    pub lit: bool,
    pub texture: Option<Arc<Texture>>,
    pub specular_map: Option<Arc<Texture>>,
    pub emission_map: Option<Arc<Texture>>,
    pub normal_map: Option<Arc<Texture>>,
    pub normal_strength: f32,
    pub image_from_uv: Affine2,
    /// Texels whose alpha is below this are holes.
    pub alpha_cutoff: f32,
}

impl From<Material> for TexturedMaterial {
    fn from(base: Material) -> Self {
        Self {
            base,
            linear_base: None,
            traced: TracedMaterial::default(),
            lit: true,
            texture: None,
            specular_map: None,
            emission_map: None,
            normal_map: None,
            normal_strength: 1.0,
            image_from_uv: Affine2::IDENTITY,
            alpha_cutoff: 0.0,
        }
    }
}

impl Default for TexturedMaterial {
    fn default() -> Self {
        Material::default().into()
    }
}

impl TexturedMaterial {
    pub fn unlit(color: Vec3) -> Self {
        Self { lit: false, ..Material { diffuse: color, ..Material::default() }.into() }
    }

    pub fn maps(&self) -> [Option<&Arc<Texture>>; 4] {
        [&self.texture, &self.specular_map, &self.emission_map, &self.normal_map].map(Option::as_ref)
    }

    /// How much of the diffuse colour is the texture's, if that is how the texture is used.
    pub fn diffuse_texel_share(&self) -> Option<f32> {
        (self.traced.texture_mode == TextureMode::Diffuse && self.texture.is_some())
            .then_some(self.traced.texture_blend)
    }

    pub fn has_holes(&self) -> bool {
        self.alpha_cutoff > 0.0 && self.texture.is_some()
    }
}
