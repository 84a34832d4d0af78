//! Normal maps. `host_bumped`, in `plugin/shader/surface.wgsl`, is their twin.

use bevy::math::{Vec2, Vec3};

/// A normal map's work at one point.
#[derive(Clone, Copy, Debug)]
pub struct Bump {
    /// The ways in which u and v grow, at right angles to `plain`.
    pub tangent: Vec3,
    pub bitangent: Vec3,
    /// The surface's own normal.
    pub plain: Vec3,
    /// The map's normal, along those three.
    pub local: Vec3,
}

impl Bump {
    /// `steps` are any two across the surface, each with the change in uv. None where the image has no area there.
    pub fn new(plain: Vec3, steps: [(Vec3, Vec2); 2], texel: Vec3, strength: f32) -> Option<Self> {
        let [(first, first_uv), (second, second_uv)] = steps;
        let sign = Some(first_uv.perp_dot(second_uv)).filter(|area| *area != 0.0)?.signum();
        let along_u = (first * second_uv.y - second * first_uv.y) * sign;
        let along_v = (second * first_uv.x - first * second_uv.x) * sign;
        let tangent = along_u.reject_from_normalized(plain).try_normalize()?;
        let bitangent = plain.cross(tangent) * plain.cross(tangent).dot(along_v).signum();
        Some(Self { tangent, bitangent, plain, local: (2.0 * texel - 1.0) * Vec3::new(strength, strength, 1.0) })
    }

    pub fn normal(&self) -> Vec3 {
        (self.tangent * self.local.x + self.bitangent * self.local.y + self.plain * self.local.z).normalize_or_zero()
    }
}
