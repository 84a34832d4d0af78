//! Which triangles a ray passes through.

use std::ops::Range;

use bevy::math::Vec3;
use obvhs::{BvhBuildParams, aabb::Aabb, ray::RayHit};
use obvhs::{bvh2::Bvh2, ploc::PlocBuilder};

use super::TriMesh;
use crate::optics::{Bounds, Ray};

pub struct Bvh(Bvh2);

/// As a visitor's answer: look no further.
pub const STOP: f32 = f32::NEG_INFINITY;
/// As a visitor's answer: go on as before.
pub const CONTINUE: f32 = f32::INFINITY;

impl Bvh {
    pub fn new(items: impl Iterator<Item = Bounds>) -> Self {
        let boxes: Vec<Aabb> = items
            .map(Bounds::padded)
            .map(|bounds| Aabb::new(bounds.min.to_array().into(), bounds.max.to_array().into()))
            .collect();
        if boxes.is_empty() {
            return Self(Bvh2::default());
        }
        // As `build_bvh2` does it, but for reading a clock that a browser lacks.
        let (how, order) = (BvhBuildParams::fastest_build(), (0..boxes.len() as u32).collect());
        let mut builder = PlocBuilder::with_capacity(boxes.len());
        Self(builder.build(how.ploc_search_distance, &boxes, order, how.sort_precision, how.search_depth_threshold))
    }

    /// Visits the items whose boxes the ray meets between 0 and `end`, nearer ones first. The visitor is told the
    /// current end, and answers with a nearer one, [`CONTINUE`] or [`STOP`]. Returns the last end.
    pub fn traverse(&self, ray: Ray, mut end: f32, mut visit: impl FnMut(usize, f32) -> f32) -> f32 {
        let inverse = ray.direction.recip().clamp(Vec3::splat(-1e28), Vec3::splat(1e28));
        let (origin, direction) = (ray.origin.to_array().into(), ray.direction.to_array().into());
        let inv_direction = inverse.to_array().into();
        let ray = obvhs::ray::Ray { origin, direction, inv_direction, tmin: 0.0, tmax: end };
        self.0.ray_traverse(ray, &mut RayHit::none(), |_, slot| {
            if end > STOP {
                end = end.min(visit(self.0.primitive_indices[slot] as usize, end));
            }
            end
        });
        end
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intersection {
    pub triangle: usize,
    pub t: f32,
    /// Barycentric.
    pub weights: Vec3,
    pub front: bool,
}

/// A ray in the sheared space of Woop, Benthin and Wald's watertight test: none slips between two triangles.
pub struct ShearedRay {
    origin: Vec3,
    /// Rows of the shear. Each has two non-zero entries, so equal vertices give equal results.
    rows: [Vec3; 3],
}

impl ShearedRay {
    #[inline]
    pub fn new(ray: Ray) -> Self {
        let direction = ray.direction;
        let z = direction.abs().max_position();
        let (x, y) = if direction[z] < 0.0 { ((z + 2) % 3, (z + 1) % 3) } else { ((z + 1) % 3, (z + 2) % 3) };
        let along = Vec3::AXES[z] / direction[z];
        Self {
            origin: ray.origin,
            rows: [Vec3::AXES[x] - along * direction[x], Vec3::AXES[y] - along * direction[y], along],
        }
    }

    /// Twice the areas that the ray cuts the triangle into, negative where it passes outside, and its corners' depths.
    #[inline]
    fn areas(&self, corners: [Vec3; 3]) -> (Vec3, Vec3) {
        let [a, b, c] = [corners[0] - self.origin, corners[1] - self.origin, corners[2] - self.origin];
        let along = |row: Vec3| Vec3::new(row.dot(a), row.dot(b), row.dot(c));
        (along(self.rows[1]).cross(along(self.rows[0])), along(self.rows[2]))
    }

    /// Barycentric weights where the ray meets the triangle's plane, inside the triangle or not.
    pub fn weights(&self, corners: [Vec3; 3]) -> Vec3 {
        let (areas, _) = self.areas(corners);
        areas / areas.element_sum()
    }

    #[inline(always)]
    fn cross(&self, triangle: usize, corners: [Vec3; 3]) -> Option<Intersection> {
        let (areas, depths) = self.areas(corners);
        let total = areas.element_sum();
        if total == 0.0 || (areas.cmplt(Vec3::ZERO).any() && areas.cmpgt(Vec3::ZERO).any()) {
            return None;
        }
        let weights = areas / total;
        Some(Intersection { triangle, t: weights.dot(depths), weights, front: total > 0.0 })
    }
}

impl TriMesh {
    /// Visits the ray's crossings within `range`, as [`Bvh::traverse`] does.
    pub fn intersect(&self, ray: Ray, range: Range<f32>, mut visit: impl FnMut(Intersection) -> f32) -> f32 {
        let sheared = ShearedRay::new(ray);
        let mut test = |triangle: usize, end: f32| match sheared.cross(triangle, self.corners(triangle)) {
            Some(crossing) if (range.start..end).contains(&crossing.t) => visit(crossing),
            _ => CONTINUE,
        };
        // Walls fill most pixels, and a tree over two triangles only costs time.
        if self.indices.len() <= 2 {
            return (0..self.indices.len()).fold(range.end, |end, triangle| end.min(test(triangle, end)));
        }
        self.bvh().traverse(ray, range.end, test)
    }
}
