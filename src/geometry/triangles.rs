//! Indexed triangles, as importers and the built-in shapes put them together.

use bevy::math::{Vec2, Vec3};

use crate::base::{Result, limits, msg};

/// Returns an error if there are more triangles than the program accepts.
pub fn check_triangle_count(count: u64) -> Result<()> {
    if count > limits::TRIANGLES {
        return Err(msg!("too-many-triangles", limit = limits::TRIANGLES).into());
    }
    Ok(())
}

/// A position in a form that can be hashed.
pub(super) type PositionKey = [u32; 3];

/// Equal positions have equal keys. Adding zero turns −0 into 0, which is equal to it but has other bits.
pub(super) fn position_key(position: Vec3) -> PositionKey {
    (position + 0.0).to_array().map(f32::to_bits)
}

/// Which sides of a mesh's triangles are drawn, and how their backs are lit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sides {
    /// Both sides are drawn. As in OpenGL, the back is lit with the front's normal.
    #[default]
    Both,
    /// Only the front is drawn.
    Front,
    /// Both sides are drawn, and the back is lit with the reversed normal.
    EachLit,
}

/// Which of its neighbours a triangle is smoothed with, when normals are generated for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Smoothing {
    /// It is smoothed with those that meet it at a shallow angle.
    #[default]
    ByAngle,
    /// It is flat.
    Off,
    /// It is smoothed with the others of this OBJ smoothing group, even at sharp angles.
    Group(u32),
}

/// Indexed triangles under construction. Each vertex attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Texture coordinates, which start at the image's bottom left.
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    /// The vertices of each triangle, counter-clockwise when seen from the front.
    pub indices: Vec<[u32; 3]>,
    /// This is empty, or has one entry for each triangle. It is used only if `normals` is empty.
    pub smoothing: Vec<Smoothing>,
    pub sides: Sides,
}

impl Triangles {
    /// Adds another mesh's triangles. Both meshes must have the same attributes and sides, and no smoothing groups.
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

    /// Removes each triangle for which `kept` yields false. The vertices stay.
    pub fn keep_triangles(&mut self, kept: impl Iterator<Item = bool> + Clone) {
        let mut kept_indices = kept.clone();
        self.indices.retain(|_| kept_indices.next() == Some(true));

        let mut kept_smoothing = kept;
        self.smoothing.retain(|_| kept_smoothing.next() == Some(true));
    }

    /// The positions of the vertices that belong to a triangle. A file may also hold vertices that no face uses.
    pub fn used_positions(&self) -> impl Iterator<Item = Vec3> + Clone {
        let mut is_used = vec![false; self.positions.len()];
        for &index in self.indices.as_flattened() {
            is_used[index as usize] = true;
        }
        self.positions.iter().zip(is_used).filter(|(_, is_used)| *is_used).map(|(position, _)| *position)
    }

    /// The positions of a triangle's three corners.
    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.indices[triangle];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    /// The unit normal of a triangle's plane. It is zero for a triangle without area.
    pub fn face_normal(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3()).normalize_or_zero().as_vec3()
    }
}
