//! A point that is to be lit, and the two directions, R and H, that the models of a highlight are built on.
//!
//! Here and in the lighting equation, `n` is the normal, `l` points to the light and `v` points to the viewer. All
//! three have unit length.

use bevy::math::Vec3;

use super::material::Material;

/// A point that is to be lit, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub position: Vec3,
    pub normal: Vec3,
    pub toward_viewer: Vec3,
    pub material: Material,
}

/// R = 2 (N·L) N − L, which is L mirrored about the normal.
pub fn mirror_direction(n: Vec3, l: Vec3) -> Vec3 {
    2.0 * n.dot(l) * n - l
}

/// H = (L + V) / |L + V|, the half vector.
///
/// Where L and V are opposite, their sum has no direction, and H is zero.
pub fn halfway(l: Vec3, v: Vec3) -> Vec3 {
    (l + v).normalize_or_zero()
}

impl Material {
    /// The material at a point of a triangle that has a material at each of its three corners. `weights` are the
    /// point's barycentric coordinates.
    pub fn blend(corners: &[Self], weights: Vec3) -> Self {
        let color = |field: fn(&Self) -> Vec3| (0..3).map(|corner| field(&corners[corner]) * weights[corner]).sum();
        let number = |field: fn(&Self) -> f32| (0..3).map(|corner| field(&corners[corner]) * weights[corner]).sum();
        Self {
            ambient: color(|material| material.ambient),
            diffuse: color(|material| material.diffuse),
            specular: color(|material| material.specular),
            emission: color(|material| material.emission),
            shininess: number(|material| material.shininess),
            roughness: number(|material| material.roughness),
        }
    }
}
