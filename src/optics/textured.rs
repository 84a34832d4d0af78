//! A material with its images loaded: all that decides how a surface looks.

use std::sync::Arc;

use bevy::math::{Affine2, Vec3};

use super::{lighting::Material, texture::Texture};

#[derive(Clone, Debug)]
pub struct TexturedMaterial {
    pub base: Material,
    pub lit: bool,
    pub texture: Option<Arc<Texture>>,
    pub specular_map: Option<Arc<Texture>>,
    pub emission_map: Option<Arc<Texture>>,
    pub image_from_uv: Affine2,
    /// Texels whose alpha is below this are holes.
    pub alpha_cutoff: f32,
}

impl From<Material> for TexturedMaterial {
    fn from(base: Material) -> Self {
        Self {
            base,
            lit: true,
            texture: None,
            specular_map: None,
            emission_map: None,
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

    pub fn maps(&self) -> [Option<&Arc<Texture>>; 3] {
        [&self.texture, &self.specular_map, &self.emission_map].map(Option::as_ref)
    }

    pub fn has_holes(&self) -> bool {
        self.alpha_cutoff > 0.0 && self.texture.is_some()
    }
}
