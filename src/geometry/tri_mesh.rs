//! A finished triangle mesh, which can be drawn and can have rays cast at it.

use std::ops::Range;
use std::sync::OnceLock;

use bevy::math::{Vec2, Vec3};

use super::bvh::{Bvh, CONTINUE};
use super::intersection::{Intersection, ShearedRay};
use super::normals;
use super::triangles::Triangles;
use crate::optics::{Bounds, Ray};

/// Building the BVH of more triangles than this takes longer than a frame.
const MAX_TRIANGLES_FOR_QUICK_BVH: usize = 50_000;
/// A mesh with no more triangles than this is tested without a BVH. Walls fill most pixels, and a tree over their two
/// triangles would only cost time.
const MAX_TRIANGLES_WITHOUT_BVH: usize = 2;

/// Finished triangles: every vertex has a unit normal and texture coordinates.
#[derive(bevy::prelude::Deref)]
pub struct TriMesh {
    #[deref]
    triangles: Triangles,
    pub bounds: Bounds,
    bvh: OnceLock<Bvh>,
}

impl From<Triangles> for TriMesh {
    fn from(triangles: Triangles) -> Self {
        let mut triangles = normals::complete(triangles);
        triangles.uvs.resize(triangles.positions.len(), Vec2::ZERO);
        let bounds = Bounds::around(triangles.used_positions());
        Self { triangles, bounds, bvh: OnceLock::new() }
    }
}

impl AsRef<[Vec3]> for TriMesh {
    fn as_ref(&self) -> &[Vec3] {
        &self.positions
    }
}

impl std::fmt::Debug for TriMesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "TriMesh({} triangles)", self.indices.len())
    }
}

impl TriMesh {
    /// Whether the first ray would have to wait longer than a frame for the BVH to be built.
    pub fn needs_slow_bvh_build(&self) -> bool {
        self.indices.len() > MAX_TRIANGLES_FOR_QUICK_BVH && self.bvh.get().is_none()
    }

    /// The BVH over the triangles. It is built on first use.
    pub fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| {
            let boxes = (0..self.indices.len()).map(|triangle| Bounds::around(self.corners(triangle)));
            Bvh::new(boxes)
        })
    }

    /// Calls `visit` for each intersection whose t is in `range`. The result of `visit`, and of this function, is a new
    /// end for the range, as in [`Bvh::traverse`].
    #[inline(never)]
    pub fn intersect(&self, ray: Ray, range: Range<f32>, mut visit: impl FnMut(Intersection) -> f32) -> f32 {
        let sheared = ShearedRay::new(ray);
        let mut test = |triangle: usize, t_max: f32| match sheared.intersect(triangle, self.corners(triangle)) {
            Some(intersection) if (range.start..t_max).contains(&intersection.t) => visit(intersection),
            Some(_) | None => CONTINUE,
        };
        if self.indices.len() > MAX_TRIANGLES_WITHOUT_BVH {
            return self.bvh().traverse(ray, range.end, test);
        }

        let mut t_max = range.end;
        for triangle in 0..self.indices.len() {
            t_max = t_max.min(test(triangle, t_max));
        }
        t_max
    }
}
