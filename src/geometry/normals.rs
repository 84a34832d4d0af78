//! Generates normals for meshes that come without them: smooth over curves, and sharp at creases.

use bevy::math::Vec3;
use bevy::platform::collections::HashMap;

pub use super::triangles::Smoothing;
use super::triangles::{PositionKey, Triangles, position_key};

/// Faces that meet at more than this many degrees keep a sharp edge.
const CREASE_DEGREES: f32 = 40.0;
/// Even within a smoothing group, the cosine between two faces must be above this, which is about 135°. A face that
/// lies at the back of another would cancel its normal.
const LOWEST_COSINE_IN_GROUP: f32 = -0.7;
/// The most faces or vertices that are looked at around one position. It bounds the work where very many faces meet.
const MAX_NEIGHBORS: usize = 32;

/// Gives every vertex a unit normal, and keeps the usable normals that the mesh has.
pub fn complete(mut mesh: Triangles) -> Triangles {
    for normal in &mut mesh.normals {
        *normal = normal.normalize_or_zero();
    }
    if mesh.normals.iter().all(|normal| *normal == Vec3::ZERO) {
        return generate(&mesh);
    }

    for triangle in 0..mesh.indices.len() {
        for index in mesh.indices[triangle] {
            if mesh.normals[index as usize] == Vec3::ZERO {
                mesh.normals[index as usize] = mesh.face_normal(triangle);
            }
        }
    }
    mesh
}

/// A copy of the mesh with angle-weighted normals. A vertex is split where the faces around it need different normals.
fn generate(mesh: &Triangles) -> Triangles {
    let mut generator = NormalGenerator {
        mesh,
        face_normals: (0..mesh.indices.len()).map(|triangle| mesh.face_normal(triangle)).collect(),
        crease_cosine: CREASE_DEGREES.to_radians().cos(),
        neighbors: Vec::new(),
        new_vertices: Vec::new(),
        result: Triangles { indices: mesh.indices.clone(), sides: mesh.sides, ..Triangles::default() },
    };
    for fan in corners_by_position(mesh).chunk_by(|left, right| left.position == right.position) {
        generator.add_fan(fan);
    }
    generator.result
}

/// One corner of one triangle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Corner {
    /// The index of the first vertex that has the corner's position. Vertices that were split for a seam share it.
    position: u32,
    /// The corner's place in the flattened list of indices.
    flat_index: u32,
}

impl Corner {
    fn triangle(self) -> usize {
        self.flat_index as usize / 3
    }

    /// Which of its triangle's corners this is: 0, 1 or 2.
    fn number(self) -> usize {
        self.flat_index as usize % 3
    }
}

/// Every corner of the mesh, sorted so that those at one position are together.
fn corners_by_position(mesh: &Triangles) -> Vec<Corner> {
    let mut first_vertex_at: HashMap<PositionKey, u32> = HashMap::default();
    let mut first_vertices = Vec::with_capacity(mesh.positions.len());
    for (position, vertex) in mesh.positions.iter().zip(0..) {
        first_vertices.push(*first_vertex_at.entry(position_key(*position)).or_insert(vertex));
    }

    let mut corners = Vec::with_capacity(3 * mesh.indices.len());
    for (&vertex, flat_index) in mesh.indices.as_flattened().iter().zip(0..) {
        corners.push(Corner { position: first_vertices[vertex as usize], flat_index });
    }
    corners.sort_unstable();
    corners
}

/// A triangle that touches the position that is being worked on.
struct Neighbor {
    triangle: usize,
    /// The triangle's angle at that position, in radians.
    angle: f32,
}

/// A vertex of the result, at the position that is being worked on.
struct NewVertex {
    /// Its index in the result.
    index: u32,
    /// The index of the vertex in the original mesh that it is a copy of.
    original: usize,
    normal: Vec3,
}

/// The state of [`generate`], which works through the mesh one position at a time.
struct NormalGenerator<'a> {
    mesh: &'a Triangles,
    face_normals: Vec<Vec3>,
    crease_cosine: f32,
    /// This and `new_vertices` are refilled for each position. They are kept to reuse their memory.
    neighbors: Vec<Neighbor>,
    new_vertices: Vec<NewVertex>,
    result: Triangles,
}

impl NormalGenerator<'_> {
    /// Gives a vertex of the result to each corner of a fan, which is all the corners at one position.
    fn add_fan(&mut self, fan: &[Corner]) {
        self.neighbors.clear();
        for corner in fan.iter().step_by(fan.len().div_ceil(MAX_NEIGHBORS)) {
            let triangle = corner.triangle();
            self.neighbors.push(Neighbor { triangle, angle: angle_at(self.mesh.corners(triangle), corner.number()) });
        }

        self.new_vertices.clear();
        for corner in fan {
            let original = self.mesh.indices[corner.triangle()][corner.number()] as usize;
            let normal = self.smoothed_normal(corner.triangle());
            let index = self.find_vertex(original, normal).unwrap_or_else(|| self.add_vertex(original, normal));
            self.result.indices[corner.triangle()][corner.number()] = index;
        }
    }

    fn smoothing(&self, triangle: usize) -> Smoothing {
        self.mesh.smoothing.get(triangle).copied().unwrap_or_default()
    }

    /// The mean normal of the neighbours that a triangle is smoothed with. Weighting them by their angles makes the
    /// result independent of how the faces were cut into triangles.
    fn smoothed_normal(&self, triangle: usize) -> Vec3 {
        let face_normal = self.face_normals[triangle];
        let smoothing = self.smoothing(triangle);
        let lowest_cosine = match smoothing {
            Smoothing::ByAngle => self.crease_cosine,
            Smoothing::Off => f32::INFINITY,
            Smoothing::Group(_) => LOWEST_COSINE_IN_GROUP,
        };

        let mut sum = Vec3::ZERO;
        for neighbor in &self.neighbors {
            let neighbor_normal = self.face_normals[neighbor.triangle];
            if self.smoothing(neighbor.triangle) == smoothing && neighbor_normal.dot(face_normal) > lowest_cosine {
                sum += neighbor_normal * neighbor.angle;
            }
        }
        sum.normalize_or(face_normal)
    }

    /// Looks for a recent vertex of this fan that has the normal, and the original vertex's uv and colour.
    fn find_vertex(&self, original: usize, normal: Vec3) -> Option<u32> {
        let Triangles { uvs, colors, .. } = self.mesh;
        let is_same = |vertex: &&NewVertex| {
            vertex.normal == normal
                && uvs.get(vertex.original) == uvs.get(original)
                && colors.get(vertex.original) == colors.get(original)
        };
        let mut recent = self.new_vertices.iter().rev().take(MAX_NEIGHBORS);
        recent.find(is_same).map(|vertex| vertex.index)
    }

    /// Copies a vertex to the result with a normal, and returns its index there.
    fn add_vertex(&mut self, original: usize, normal: Vec3) -> u32 {
        let index = self.result.positions.len() as u32;
        self.new_vertices.push(NewVertex { index, original, normal });
        self.result.positions.push(self.mesh.positions[original]);
        self.result.normals.push(normal.normalize_or(Vec3::Y));
        self.result.uvs.extend(self.mesh.uvs.get(original));
        self.result.colors.extend(self.mesh.colors.get(original));
        index
    }
}

/// A triangle's angle at one of its corners, in radians.
fn angle_at(corners: [Vec3; 3], corner: usize) -> f32 {
    let edge = |step: usize| (corners[(corner + step) % 3] - corners[corner]).normalize_or_zero();
    edge(1).dot(edge(2)).clamp(-1.0, 1.0).acos()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::shapes::Shape;

    fn regenerated(shape: Shape) -> Triangles {
        complete(Triangles { normals: Vec::new(), ..Triangles::clone(&shape.build()) })
    }

    #[test]
    fn a_box_stays_sharp() {
        let mesh = regenerated(Shape::Box { size: Vec3::ONE });
        for (triangle, indices) in mesh.indices.iter().enumerate() {
            assert!(indices.iter().all(|&index| mesh.normals[index as usize] == mesh.face_normal(triangle)));
        }
    }

    #[test]
    fn a_torus_becomes_smooth_across_its_seams() {
        let mesh = regenerated(Shape::Torus { radius: 1.0, tube_radius: 0.3, slices: 24, stacks: 24 });
        for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
            let outward = (*position - position.with_y(0.0).normalize()).normalize();
            assert!(normal.dot(outward) > 0.999, "{normal} at {position}");
        }
    }
}
