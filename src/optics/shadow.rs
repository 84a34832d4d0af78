//! Planar shadows: the matrix that flattens a caster onto a plane.
//!
//! A plane is the vector (A, B, C, D) of its equation Ax + By + Cz + D = 0. A light is its homogeneous position.

use bevy::math::{Affine3A, DMat4, DVec4, Vec3, Vec4};

/// How far rounding can move a point, as a share of the coordinates involved. It is about 30 times `f32::EPSILON`.
const RELATIVE_ROUNDING_ERROR: f32 = 4e-6;

/// The plane in world space, with a unit normal, for a point and a normal that are given in an object's own space.
pub fn plane_in_world(world_from_local: Affine3A, point: Vec3, normal: Vec3) -> Vec4 {
    let normal_matrix = world_from_local.as_daffine3().matrix3.inverse().transpose();
    let normal = (normal_matrix * normal.as_dvec3()).normalize_or_zero().as_vec3();
    normal.extend(-normal.dot(world_from_local.transform_point3(point)))
}

/// M = (N·L) I − L Nᵀ, which projects a point from the light L onto the plane N.
pub fn shadow_matrix(plane: DVec4, light: DVec4) -> DMat4 {
    let outer_product = DMat4::from_cols(light * plane.x, light * plane.y, light * plane.z, light * plane.w);
    DMat4::IDENTITY * plane.dot(light) - outer_product
}

/// How far from a plane a point on it can seem to be through rounding alone, near `position`.
pub fn rounding_margin(plane: Vec4, position: Vec3) -> f32 {
    RELATIVE_ROUNDING_ERROR * (plane.w.abs() + position.abs().max_element())
}

/// Whether the light is in front of the plane. A light behind a plane, or on it, casts no shadow there.
pub fn faces_light(plane: Vec4, light: Vec4) -> bool {
    plane.dot(light) > rounding_margin(plane * light.w, light.truncate())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FLOOR: DVec4 = DVec4::new(0.0, 1.0, 0.0, 2.0);

    #[test]
    fn a_lamp_spreads_a_shadow_and_the_sun_shifts_it() {
        let point = bevy::math::DVec3::new(1.0, 4.0, 0.0);
        let flatten = |light| shadow_matrix(FLOOR, light).project_point3(point).to_array();
        assert_eq!(flatten(DVec4::new(0.0, 10.0, 0.0, 1.0)), [2.0, -2.0, 0.0]);
        assert_eq!(flatten(DVec4::new(1.0, 1.0, 0.0, 0.0)), [-5.0, -2.0, 0.0]);
    }

    #[test]
    fn only_a_light_in_front_casts() {
        let faces = |y| faces_light(FLOOR.as_vec4(), Vec4::new(0.0, y, 0.0, 1.0));
        assert_eq!([faces(-1.999), faces(-2.0), faces(-3.0)], [true, false, false]);
    }
}
