//! A material, with the parameters of OpenGL's `glMaterial`.

use bevy::math::Vec3;

/// How a surface responds to light. Textbooks call the four colours ka, kd, ks and ke.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
    pub emission: Vec3,
    /// The exponent of Blinn's and Phong's highlights. A larger one makes the highlight smaller.
    pub shininess: f32,
    /// The width of Cook and Torrance's highlight, from 0 to 1.
    pub roughness: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            ambient: Vec3::splat(0.2),
            diffuse: Vec3::splat(0.8),
            specular: Vec3::ZERO,
            emission: Vec3::ZERO,
            shininess: 0.0,
            roughness: Self::ROUGHNESS,
        }
    }
}

impl Material {
    /// The roughness of a material that does not state one.
    pub const ROUGHNESS: f32 = 0.5;
}
