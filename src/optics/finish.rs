//! A material with its images loaded: all that decides how a surface looks.

use std::sync::Arc;

use bevy::math::{Affine2, Vec3};

use super::{lighting::Material, texture::Texture};

#[derive(Clone, Debug)]
pub struct Finish {
    pub material: Material,
    pub lit: bool,
    pub texture: Option<Arc<Texture>>,
    pub specular_map: Option<Arc<Texture>>,
    pub emission_map: Option<Arc<Texture>>,
    pub image_from_uv: Affine2,
    /// Texels whose alpha is below this are holes.
    pub alpha_cutoff: f32,
}

impl From<Material> for Finish {
    fn from(material: Material) -> Self {
        Self {
            material,
            lit: true,
            texture: None,
            specular_map: None,
            emission_map: None,
            image_from_uv: Affine2::IDENTITY,
            alpha_cutoff: 0.0,
        }
    }
}

impl Default for Finish {
    fn default() -> Self {
        Material::default().into()
    }
}

impl Finish {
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

/// Which sides of a mesh's triangles are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Faces {
    /// Both. As in OpenGL, the back is lit with the front's normal.
    #[default]
    Both,
    /// The front only: the mesh is invisible from behind.
    Front,
    /// Both, with a promise that the mesh is closed. Hidden faces of it and of its shadow are then skipped.
    Closed,
}
