//! A bounding volume hierarchy (BVH), which finds the few items that a ray may hit without testing them all.

use bevy::math::Vec3;
use obvhs::{BvhBuildParams, aabb::Aabb, bvh2::Bvh2, ploc::PlocBuilder, ray::RayHit};

use crate::optics::{Bounds, Ray};

/// A visitor returns this to end the traversal.
pub const STOP: f32 = f32::NEG_INFINITY;
/// A visitor returns this to go on with the ray as long as it was.
pub const CONTINUE: f32 = f32::INFINITY;

/// The limit on the reciprocal of a ray's direction. With an infinite one, the box test could compute 0 × ∞ = NaN.
const LARGEST_RECIPROCAL: f32 = 1e28;

/// A binary tree of bounding boxes. It knows its items only by their indices.
pub struct Bvh(Bvh2);

impl Bvh {
    /// Builds the tree over the items' boxes, by parallel locally-ordered clustering (PLOC).
    pub fn new(items: impl Iterator<Item = Bounds>) -> Self {
        let boxes: Vec<Aabb> = items
            .map(Bounds::padded)
            .map(|bounds| Aabb::new(bounds.min.to_array().into(), bounds.max.to_array().into()))
            .collect();
        if boxes.is_empty() {
            return Self(Bvh2::default());
        }

        // The crate's `build_bvh2` does the same, but it also reads a clock that a browser does not have.
        let params = BvhBuildParams::fastest_build();
        let indices = (0..boxes.len() as u32).collect();
        let tree = PlocBuilder::with_capacity(boxes.len()).build(
            params.ploc_search_distance,
            &boxes,
            indices,
            params.sort_precision,
            params.search_depth_threshold,
        );
        Self(tree)
    }

    /// Calls `visit` for each item whose box the ray passes through between 0 and `t_max`, nearer ones first.
    ///
    /// `visit` takes the item's index and the current `t_max`. It returns a smaller `t_max` to shorten the ray, or
    /// [`CONTINUE`], or [`STOP`]. This function returns the final `t_max`.
    pub fn traverse(&self, ray: Ray, mut t_max: f32, mut visit: impl FnMut(usize, f32) -> f32) -> f32 {
        let reciprocal = ray.direction.recip().clamp(Vec3::splat(-LARGEST_RECIPROCAL), Vec3::splat(LARGEST_RECIPROCAL));
        let ray = obvhs::ray::Ray {
            origin: ray.origin.to_array().into(),
            direction: ray.direction.to_array().into(),
            inv_direction: reciprocal.to_array().into(),
            tmin: 0.0,
            tmax: t_max,
        };
        self.0.ray_traverse(ray, &mut RayHit::none(), |_, primitive| {
            if t_max > STOP {
                let item = self.0.primitive_indices[primitive] as usize;
                t_max = t_max.min(visit(item, t_max));
            }
            t_max
        });
        t_max
    }
}
