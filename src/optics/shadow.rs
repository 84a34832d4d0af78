//! Planar shadows: the matrix that flattens a caster onto a plane.

use bevy::math::{Affine3A, DMat4, DVec4, Vec3, Vec4};

/// The plane (A, B, C, D), with a unit normal, through a point and with a normal given in an object's own space.
pub fn plane_in_world(world_from_local: Affine3A, point: Vec3, normal: Vec3) -> Vec4 {
    let linear = world_from_local.as_daffine3().matrix3;
    let normal = (linear.inverse().transpose() * normal.as_dvec3()).normalize_or_zero().as_vec3();
    normal.extend(-normal.dot(world_from_local.transform_point3(point)))
}

/// M = (N·L) I − L Nᵀ, for a plane N and a homogeneous light L.
pub fn shadow_matrix(plane: DVec4, light: DVec4) -> DMat4 {
    let outer = DMat4::from_cols(light * plane.x, light * plane.y, light * plane.z, light * plane.w);
    DMat4::IDENTITY * plane.dot(light) - outer
}

/// How far from a plane a point near `place` can seem to be through rounding alone.
pub fn rounding_margin(plane: Vec4, place: Vec3) -> f32 {
    4e-6 * (plane.w.abs() + place.abs().max_element())
}

/// A light behind a plane, or on it, casts no shadow there.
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
