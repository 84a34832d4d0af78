//! Triangle meshes: the built-in shapes, normals for meshes without them, and ray casting.

pub mod backing;
pub mod bvh;
pub mod normals;
pub mod shapes;
pub mod solid;

use std::sync::OnceLock;

use bevy::math::{Vec2, Vec3};

use crate::base::{Result, limits, msg};
use crate::optics::Bounds;

/// A point as a key. Adding zero turns -0 into 0.
fn position_key(point: Vec3) -> [u32; 3] {
    (point + 0.0).to_array().map(f32::to_bits)
}

pub fn check_triangle_count(count: u64) -> Result<()> {
    if count > limits::TRIANGLES { Err(msg!("too-many-triangles", limit = limits::TRIANGLES).into()) } else { Ok(()) }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sides {
    /// As in OpenGL, the back is lit with the front's normal.
    #[default]
    Both,
    Front,
    EachLit,
}

/// Indexed triangles under construction. Each attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// From the image's bottom left.
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    /// Counter-clockwise seen from the front.
    pub indices: Vec<[u32; 3]>,
    /// None, or one for each triangle. They decide the normals, where there are none.
    pub smoothing: Vec<normals::Smoothing>,
    pub sides: Sides,
}

impl Triangles {
    /// Both must have the same attributes and sides, and no smoothing groups.
    pub fn append(&mut self, other: Self) {
        if self.positions.is_empty() {
            *self = other;
            return;
        }
        let offset = self.positions.len() as u32;
        self.indices.extend(other.indices.iter().map(|triangle| triangle.map(|index| index + offset)));
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.uvs.extend(other.uvs);
        self.colors.extend(other.colors);
    }

    /// A file may hold vertices that no face has.
    pub fn used_positions(&self) -> impl Iterator<Item = Vec3> + Clone {
        let mut used = vec![false; self.positions.len()];
        self.indices.as_flattened().iter().for_each(|&index| used[index as usize] = true);
        self.positions.iter().zip(used).filter(|(_, used)| *used).map(|(position, _)| *position)
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.indices[triangle];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    /// Zero for a triangle without area.
    pub fn face_normal(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3()).normalize_or_zero().as_vec3()
    }
}

/// Finished triangles: every vertex has a unit normal and texture coordinates.
#[derive(bevy::prelude::Deref)]
pub struct TriMesh {
    #[deref]
    triangles: Triangles,
    pub bounds: Bounds,
    bvh: OnceLock<bvh::Bvh>,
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
    /// Whether casting a ray at it would first take longer than a frame.
    pub fn is_cold(&self) -> bool {
        self.indices.len() > 50_000 && self.bvh.get().is_none()
    }

    /// Built on first use.
    pub fn bvh(&self) -> &bvh::Bvh {
        self.bvh.get_or_init(|| bvh::Bvh::new((0..self.indices.len()).map(|index| Bounds::around(self.corners(index)))))
    }
}
