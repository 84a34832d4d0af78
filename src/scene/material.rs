//! A material of a scene.

use bevy::math::Vec2;

use super::{Tag, item::impl_item};
use crate::base::Source;
use crate::optics::{TracedMaterial, lighting};

/// One `[material.NAME]` of a scene file. Objects refer to it by its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub tag: Tag,
    pub name: String,
    /// The name that the window shows in Chinese, if it is not empty.
    pub chinese_name: String,
    /// The values that the lighting equation reads.
    pub optics: lighting::Material,
    /// Whether the lights have any effect on the material.
    pub lit: bool,
    pub texture: Option<Source>,
    pub specular_map: Option<Source>,
    pub emission_map: Option<Source>,
    pub normal_map: Option<Source>,
    /// Scales how far the normal map tilts the normals.
    pub normal_strength: f32,
    /// Texture coordinates are multiplied by this, and then `texture_offset` is added.
    pub texture_repeat: Vec2,
    pub texture_offset: Vec2,
    /// The values that the ray tracer reads, such as reflection and transmission.
    pub traced: TracedMaterial,
    /// The surface has a hole wherever its texture's alpha is below this.
    pub alpha_cutoff: f32,
}

impl_item!(Material);

impl Default for Material {
    fn default() -> Self {
        Self {
            tag: Tag::default(),
            name: String::new(),
            chinese_name: String::new(),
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

impl Material {
    /// Whether its specular colour is brighter than black.
    pub(super) fn has_highlight(&self) -> bool {
        self.optics.specular.max_element() > 0.0
    }
}
