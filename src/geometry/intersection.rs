//! Where a ray passes through a surface, and the watertight ray-triangle test that finds it.

use bevy::math::Vec3;

use crate::optics::Ray;

/// A point at which a ray passes through a mesh or an exact solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intersection {
    /// The index of the triangle. On an exact solid, it is the number of the face.
    pub triangle: usize,
    /// The ray's parameter.
    pub t: f32,
    /// The barycentric coordinates in the triangle. On an exact solid, it is the point in the solid's own space.
    pub weights: Vec3,
    /// Whether the ray arrives at the front of the surface.
    pub is_front: bool,
}

/// A ray that is prepared for the watertight ray-triangle test of Woop, Benthin and Wald (2013), in which no ray can
/// slip between two triangles that share an edge.
///
/// The test shears space so that the ray runs along the z axis. What is left is to ask, in 2D, whether the triangle
/// covers the origin.
pub struct ShearedRay {
    origin: Vec3,
    /// The rows of the shear matrix. None has more than two non-zero entries, so equal vertices give equal results.
    rows: [Vec3; 3],
}

impl ShearedRay {
    #[inline]
    pub fn new(ray: Ray) -> Self {
        // The axis along which the ray moves fastest becomes z. If the ray moves backward along it, the other two are
        // swapped, which keeps the winding of triangles.
        let direction = ray.direction;
        let z = direction.abs().max_position();
        let mut x = (z + 1) % 3;
        let mut y = (z + 2) % 3;
        if direction[z] < 0.0 {
            std::mem::swap(&mut x, &mut y);
        }

        let z_row = Vec3::AXES[z] / direction[z];
        let x_row = Vec3::AXES[x] - z_row * direction[x];
        let y_row = Vec3::AXES[y] - z_row * direction[y];
        Self { origin: ray.origin, rows: [x_row, y_row, z_row] }
    }

    /// Returns the triangle's three edge functions, and the ray's parameter at the depth of each corner.
    ///
    /// An edge function is twice the signed area of the triangle that the edge forms with the ray.
    #[inline]
    fn edge_functions_and_depths(&self, corners: [Vec3; 3]) -> (Vec3, Vec3) {
        let a = corners[0] - self.origin;
        let b = corners[1] - self.origin;
        let c = corners[2] - self.origin;
        let sheared = |row: Vec3| Vec3::new(row.dot(a), row.dot(b), row.dot(c));
        (sheared(self.rows[1]).cross(sheared(self.rows[0])), sheared(self.rows[2]))
    }

    /// The barycentric coordinates of the point where the ray meets the triangle's plane, inside the triangle or not.
    pub fn weights(&self, corners: [Vec3; 3]) -> Vec3 {
        let (areas, _) = self.edge_functions_and_depths(corners);
        areas / areas.element_sum()
    }

    /// Intersects the ray's whole line with a triangle, so t may be negative. `triangle` is only copied to the result.
    #[inline(always)]
    pub(super) fn intersect(&self, triangle: usize, corners: [Vec3; 3]) -> Option<Intersection> {
        let (areas, depths) = self.edge_functions_and_depths(corners);
        let total_area = areas.element_sum();
        // The ray misses if it sees the triangle edge on, or if the edge functions differ in sign.
        if total_area == 0.0 || (areas.cmplt(Vec3::ZERO).any() && areas.cmpgt(Vec3::ZERO).any()) {
            return None;
        }
        let weights = areas / total_area;
        Some(Intersection { triangle, t: weights.dot(depths), weights, is_front: total_area > 0.0 })
    }
}
