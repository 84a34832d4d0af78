//! Normal mapping in tangent space. `host_bumped`, in `plugin/shader/surface.wgsl`, is its twin.

use bevy::math::{Vec2, Vec3};

/// A short move across a surface, and the change in texture coordinates that goes with it.
#[derive(Clone, Copy)]
pub struct SurfaceStep {
    pub position: Vec3,
    pub uv: Vec2,
}

/// The tangent frame at one point of a surface, and the normal that a normal map gives there.
#[derive(Clone, Copy, Debug)]
pub struct Bump {
    /// T, the direction in which u grows. It is at right angles to `surface_normal`.
    pub tangent: Vec3,
    /// B, which is at right angles to T and `surface_normal`, on the side toward which v grows.
    pub bitangent: Vec3,
    /// The surface's normal without the normal map.
    pub surface_normal: Vec3,
    /// The map's normal in tangent space: its parts along `tangent`, `bitangent` and `surface_normal`.
    pub local: Vec3,
}

impl Bump {
    /// Finds the tangent frame from any two steps in different directions across the surface. Returns None where the
    /// steps cover no area of the image, because u and v then have no directions.
    pub fn new(surface_normal: Vec3, steps: [SurfaceStep; 2], texel: Vec3, strength: f32) -> Option<Self> {
        let [first, second] = steps;
        let determinant = first.uv.perp_dot(second.uv);
        if determinant == 0.0 {
            return None;
        }

        // This is Cramer's rule. Only the directions matter, so the determinant's sign is enough.
        let along_u = (first.position * second.uv.y - second.position * first.uv.y) * determinant.signum();
        let along_v = (second.position * first.uv.x - first.position * second.uv.x) * determinant.signum();

        // Gram-Schmidt makes the frame orthogonal. The bitangent is reversed where the image is mirrored.
        let tangent = along_u.reject_from_normalized(surface_normal).try_normalize()?;
        let right_handed = surface_normal.cross(tangent);
        let bitangent = right_handed * right_handed.dot(along_v).signum();

        // A texel stores the range from −1 to 1 as the range from 0 to 1.
        let local = (2.0 * texel - 1.0) * Vec3::new(strength, strength, 1.0);
        Some(Self { tangent, bitangent, surface_normal, local })
    }

    /// The map's normal in world space, with unit length.
    pub fn normal(&self) -> Vec3 {
        (self.tangent * self.local.x + self.bitangent * self.local.y + self.surface_normal * self.local.z)
            .normalize_or_zero()
    }
}
