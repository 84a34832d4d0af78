//! The built-in shapes: descriptions of a few numbers each, from which meshes and exact solids are made.

use std::hash::{Hash, Hasher};

use bevy::math::{Vec2, Vec3};

use super::lamp;
use super::solid::Solid;
use super::tessellation::{self, grid_triangle_count, rod_triangle_count};
use super::tri_mesh::TriMesh;
use super::triangles::{Triangles, position_key};

/// The number of slices around the rods of a globe's axis.
const AXIS_SLICES: u32 = 50;
/// An arbitrary factor for one corner in the hash of a quad, so that quads with the same centre hash differently.
const QUAD_HASH_FACTOR: f32 = 0.37;

/// A list of rows of three numbers, which the versions of a scene share.
pub type Rows = std::sync::Arc<[Vec3]>;

/// Everything that is needed to build a mesh. It is also the key under which that mesh is cached.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Sphere {
        radius: f32,
        slices: u32,
        stacks: u32,
    },
    Quad {
        corners: [Vec3; 4],
    },
    Box {
        size: Vec3,
    },
    /// A cylinder if the two radii are equal, and a cone if the top radius is 0.
    Frustum {
        radius: f32,
        top_radius: f32,
        height: f32,
        slices: u32,
        stacks: u32,
    },
    Torus {
        radius: f32,
        tube_radius: f32,
        slices: u32,
        stacks: u32,
    },
    /// A globe's two rods. One reaches from `start` to `start + length` along y, and the other mirrors it below.
    Axis {
        radius: f32,
        start: f32,
        length: f32,
    },
    LampShade,
    /// A lamp shade's lining, ribs and cord. A pendant's lining is bright, and it also has a socket.
    LampFrame {
        is_pendant: bool,
    },
    /// An infinite plane through the origin.
    Plane {
        normal: Vec3,
    },
    /// Triangles that are listed in the scene file. If `faces` is empty, each three vertices make one triangle.
    /// `normals` and `colors` are each empty, or have one row for each vertex.
    Triangles {
        vertices: Rows,
        normals: Rows,
        colors: Rows,
        faces: Rows,
    },
}

// Scenes hold no NaN, so every shape is equal to itself.
impl Eq for Shape {}

impl Hash for Shape {
    /// Hashes three numbers, which are enough to tell most shapes apart.
    fn hash<H: Hasher>(&self, state: &mut H) {
        let numbers: Vec3 = match *self {
            Self::Sphere { radius, slices, stacks } => Vec3::new(radius, slices as f32, stacks as f32),
            Self::Quad { corners } => corners[0] + corners[2] * QUAD_HASH_FACTOR,
            Self::Box { size } => size,
            Self::Frustum { radius, height, slices, .. } => Vec3::new(radius, height, slices as f32),
            Self::Torus { radius, tube_radius, slices, .. } => Vec3::new(radius, tube_radius, slices as f32),
            Self::Axis { radius, start, length } => Vec3::new(radius, start, length),
            Self::LampShade | Self::LampFrame { .. } => Vec3::ZERO,
            Self::Plane { normal } => normal,
            Self::Triangles { ref vertices, .. } => vertices.iter().take(3).sum(),
        };
        position_key(numbers).hash(state);
    }
}

impl Shape {
    /// The number of triangles that its mesh has, found without building the mesh.
    pub fn triangle_count(&self) -> u64 {
        match *self {
            Self::Sphere { slices, stacks, .. } | Self::Torus { slices, stacks, .. } => {
                grid_triangle_count(slices, stacks)
            }
            Self::Frustum { slices, stacks, top_radius, .. } => {
                let caps = if top_radius > 0.0 { 2 } else { 1 };
                grid_triangle_count(slices, stacks + caps)
            }
            Self::Axis { .. } => 2 * rod_triangle_count(AXIS_SLICES),
            Self::Quad { .. } | Self::Plane { .. } => 2,
            Self::Triangles { ref vertices, ref faces, .. } => corners(vertices, faces).len() as u64 / 3,
            Self::Box { .. } => 12,
            Self::LampShade => lamp::SHADE_TRIANGLE_COUNT,
            Self::LampFrame { is_pendant } => lamp::frame_triangle_count(is_pendant),
        }
    }

    /// The exact solid that its mesh approximates, if the CPU renderer has one for it.
    pub fn solid(&self) -> Option<Solid> {
        match *self {
            Self::Sphere { radius, .. } => Some(Solid::Sphere { radius }),
            Self::Box { size } => Some(Solid::Box { half_size: size / 2.0 }),
            Self::Frustum { radius, top_radius, height, .. } => {
                Some(Solid::Frustum { radius, top_radius, half_height: height / 2.0 })
            }
            Self::Plane { normal } => Some(Solid::Plane { normal: normal.normalize() }),
            Self::Quad { .. }
            | Self::Torus { .. }
            | Self::Axis { .. }
            | Self::LampShade
            | Self::LampFrame { .. }
            | Self::Triangles { .. } => None,
        }
    }

    pub fn build(&self) -> TriMesh {
        let triangles = match *self {
            Self::Sphere { radius, slices, stacks } => tessellation::sphere(radius, slices, stacks),
            Self::Torus { radius, tube_radius, slices, stacks } => {
                tessellation::torus(radius, tube_radius, slices, stacks)
            }
            Self::Frustum { radius, top_radius, height, slices, stacks } => {
                let bottom = Vec2::new(radius, -height / 2.0);
                let top = Vec2::new(top_radius, height / 2.0);
                tessellation::frustum(bottom, top, slices, stacks)
            }
            Self::Axis { radius, start, length } => {
                let rod_from = |bottom: f32| tessellation::rod(radius, bottom, bottom + length, AXIS_SLICES);
                let mut rods = rod_from(start);
                rods.append(rod_from(-start - length));
                rods
            }
            Self::Quad { corners } => tessellation::quad(corners),
            Self::Box { size } => tessellation::cuboid(size),
            Self::LampShade => lamp::shade(),
            Self::LampFrame { is_pendant } => lamp::frame(is_pendant),
            Self::Plane { normal } => tessellation::plane(normal),
            Self::Triangles { ref vertices, ref normals, ref colors, ref faces } => {
                listed_triangles(vertices, normals, colors, faces)
            }
        };
        TriMesh::from(triangles)
    }
}

/// The index of the vertex at each corner of each triangle of a [`Shape::Triangles`].
pub fn corners<'a>(vertices: &Rows, faces: &'a Rows) -> impl ExactSizeIterator<Item = usize> + use<'a> {
    let corner_count = if faces.is_empty() { vertices.len() } else { 3 * faces.len() };
    (0..corner_count).map(|corner| match faces.get(corner / 3) {
        Some(face) => face[corner % 3] as usize,
        None => corner,
    })
}

/// The mesh of a [`Shape::Triangles`]. Each corner gets a vertex of its own. Without normals, the triangles are flat.
fn listed_triangles(vertices: &Rows, normals: &Rows, colors: &Rows, faces: &Rows) -> Triangles {
    let at_corners = |rows: &Rows| corners(vertices, faces).filter_map(|vertex| rows.get(vertex).copied()).collect();
    let triangle_count = (corners(vertices, faces).len() / 3) as u32;
    let mut mesh = Triangles {
        positions: at_corners(vertices),
        normals: at_corners(normals),
        colors: at_corners(colors),
        indices: (0..triangle_count).map(|triangle| [3 * triangle, 3 * triangle + 1, 3 * triangle + 2]).collect(),
        ..Triangles::default()
    };
    if normals.is_empty() {
        mesh.normals = (0..mesh.indices.len()).flat_map(|triangle| [mesh.face_normal(triangle); 3]).collect();
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frame's lining faces inward, so the frame has no volume to test.
    #[test]
    fn a_lamps_frame_has_its_stated_count() {
        for frame in [false, true].map(|is_pendant| Shape::LampFrame { is_pendant }) {
            assert_eq!(frame.build().indices.len() as u64, frame.triangle_count(), "{frame:?}");
        }
    }

    #[test]
    fn shapes_have_their_stated_counts_and_wind_as_their_normals_point() {
        let frustum = |top_radius| Shape::Frustum { radius: 1.0, top_radius, height: 2.0, slices: 9, stacks: 3 };
        for shape in [
            Shape::Sphere { radius: 2.0, slices: 12, stacks: 7 },
            Shape::Torus { radius: 1.0, tube_radius: 0.3, slices: 12, stacks: 7 },
            Shape::Box { size: Vec3::new(1.0, 2.0, 3.0) },
            Shape::Axis { radius: 0.05, start: 2.0, length: 1.0 },
            Shape::LampShade,
            frustum(1.0),
            frustum(0.0),
        ] {
            let mesh = shape.build();
            assert_eq!(mesh.indices.len() as u64, shape.triangle_count(), "{shape:?}");
            let triangles = (0..mesh.indices.len()).map(|triangle| mesh.corners(triangle));
            let volume: f32 = triangles.map(|[a, b, c]| a.dot(b.cross(c))).sum();
            assert!(volume > 0.0, "{shape:?} is inside out");
            for (triangle, indices) in mesh.indices.iter().enumerate() {
                assert!(mesh.normals[indices[0] as usize].dot(mesh.face_normal(triangle)) >= 0.0, "{shape:?}");
            }
        }
    }
}
