//! Reads one primitive of a glTF mesh as triangles in world coordinates.

use bevy::math::{DMat3, DMat4, Vec2, Vec4Swizzles};
use gltf::{Primitive, Semantic, mesh::Mode};

use super::{
    Import, check_indices, damaged_because, gltf_accessor::Accessor, gltf_material, gltf_uri::Buffers, polygon,
};
use crate::base::{Result, limits, msg};
use crate::geometry::{Sides, Triangles};
use crate::optics::encoded;

/// The attributes `JOINTS_n` and `WEIGHTS_n` are read for each n below this. Each pair binds a vertex to four joints.
const MAX_JOINT_SETS: u32 = 4;

/// What takes a mesh's coordinates to the world's.
pub enum MeshPlacement {
    /// One matrix moves all the vertices.
    Rigid(DMat4),
    /// Each joint of the mesh's skin has a matrix, and each vertex blends several of them.
    Skinned(Vec<DMat4>),
}

/// The matrices that take a vertex's position and its normal to the world.
#[derive(Clone, Copy)]
struct VertexTransform {
    for_positions: DMat4,
    for_normals: DMat3,
}

impl VertexTransform {
    fn new(world_from_mesh: DMat4) -> Self {
        Self { for_positions: world_from_mesh, for_normals: DMat3::from_mat4(world_from_mesh).inverse().transpose() }
    }
}

/// Four joints for each vertex, and how strongly each moves it.
struct JointSet<'a> {
    joints: Accessor<'a>,
    weights: Accessor<'a>,
}

/// The vertex attributes of a primitive that we use.
struct VertexAttributes<'a> {
    vertex_count: usize,
    positions: Option<Accessor<'a>>,
    normals: Option<Accessor<'a>>,
    uvs: Option<Accessor<'a>>,
    colors: Option<Accessor<'a>>,
    joint_sets: Vec<JointSet<'a>>,
}

impl<'a> VertexAttributes<'a> {
    /// `uv_set` says which of the primitive's sets of texture coordinates to use.
    fn new(primitive: &Primitive, uv_set: u32, buffers: &'a Buffers) -> Result<Self> {
        let vertex_count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
        let attribute = |semantic: Semantic, component_counts: &[usize]| match primitive.get(&semantic) {
            None => Ok(None),
            Some(accessor) if accessor.count() < vertex_count => Err(damaged_because(msg!("accessor-outside"))),
            Some(accessor) => Accessor::new(&accessor, component_counts, buffers).map(Some),
        };

        let positions = attribute(Semantic::Positions, &[3])?;
        let normals = attribute(Semantic::Normals, &[3])?;
        let uvs = attribute(Semantic::TexCoords(uv_set), &[2])?;
        let colors = attribute(Semantic::Colors(0), &[3, 4])?.map(Accessor::normalized);
        let mut joint_sets = Vec::new();
        for set in 0..MAX_JOINT_SETS {
            let weights = attribute(Semantic::Weights(set), &[4])?;
            let joints = attribute(Semantic::Joints(set), &[4])?;
            if let Some((joints, weights)) = joints.zip(weights) {
                joint_sets.push(JointSet { joints, weights: weights.normalized() });
            }
        }
        Ok(Self { vertex_count, positions, normals, uvs, colors, joint_sets })
    }

    /// Does linear blend skinning: returns the weighted average of the matrices of a vertex's joints. Returns `None` if
    /// no joint moves the vertex.
    fn skinned_transform(&self, vertex: usize, joint_matrices: &[DMat4]) -> Option<VertexTransform> {
        let mut sum = DMat4::ZERO;
        for set in &self.joint_sets {
            for (joint, weight) in set.joints.components(vertex).zip(set.weights.components(vertex)) {
                if let Some(matrix) = joint_matrices.get(joint as usize) {
                    sum += *matrix * weight;
                }
            }
        }
        // The last entry of an affine matrix is 1, so there the sum holds the total of the weights.
        let total_weight = sum.w_axis.w;
        if total_weight > 0.0 { Some(VertexTransform::new(sum / total_weight)) } else { None }
    }
}

/// The vertices that a primitive uses. Many primitives may share one long list, of which each uses only a part.
struct UsedVertices {
    /// The index of each used vertex in the primitive's attributes.
    vertices: Vec<u32>,
    /// The corners of the triangles, as indices into `vertices`.
    corners: Vec<u32>,
}

impl UsedVertices {
    fn new(primitive: &Primitive, vertex_count: usize, buffers: &Buffers) -> Result<Self> {
        let Some(accessor) = primitive.indices() else {
            return Ok(Self::one_for_each_corner((0..vertex_count as u32).collect()));
        };
        let index_accessor = Accessor::new(&accessor, &[1], buffers)?;
        if !index_accessor.holds_unsigned_integers() {
            return Err(damaged_because(msg!("accessor-type", index = accessor.index())));
        }
        let indices: Vec<u32> =
            (0..index_accessor.count).map(|corner| index_accessor.array::<1>(corner)[0] as u32).collect();
        check_indices(&indices, vertex_count)?;

        // Take the whole range that the indices span, unless that makes more vertices than there are corners.
        if let Some(&first) = indices.iter().min()
            && let Some(&last) = indices.iter().max()
            && ((last - first) as usize) < indices.len()
        {
            let corners = indices.iter().map(|index| index - first).collect();
            return Ok(Self { vertices: (first..=last).collect(), corners });
        }
        Ok(Self::one_for_each_corner(indices))
    }

    fn one_for_each_corner(vertices: Vec<u32>) -> Self {
        Self { corners: (0..vertices.len() as u32).collect(), vertices }
    }
}

/// Counts a primitive's triangles, for the check against the limit. The count is at least 1, so that the limit also
/// bounds the number of primitives that draw nothing.
pub fn triangle_count(primitive: &Primitive) -> u64 {
    let corner_list = primitive.indices().or_else(|| primitive.get(&Semantic::Positions));
    let corner_count = corner_list.map_or(0, |accessor| accessor.count() as u64);
    let count = match primitive.mode() {
        Mode::Triangles => corner_count / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corner_count.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    };
    count.clamp(1, limits::TRIANGLES + 1)
}

/// Reads a primitive that is a list, a strip or a fan of triangles.
pub fn read_triangles(
    primitive: &Primitive,
    placement: &MeshPlacement,
    buffers: &Buffers,
    import: &mut Import,
) -> Result<Triangles> {
    let material = primitive.material();
    let (uv_set, image_from_uv) = gltf_material::texture_coordinates(&material);
    let base_color = gltf_material::base_color(&material);
    let attributes = VertexAttributes::new(primitive, uv_set, buffers)?;
    let UsedVertices { vertices, corners } = UsedVertices::new(primitive, attributes.vertex_count, buffers)?;
    let mesh_transform = VertexTransform::new(match placement {
        MeshPlacement::Rigid(matrix) => *matrix,
        MeshPlacement::Skinned(joints) => joints.first().copied().unwrap_or_default(),
    });

    let sides = if material.double_sided() { Sides::EachLit } else { Sides::Front };
    let mut mesh = Triangles { sides, ..Triangles::default() };
    for vertex in vertices.into_iter().map(|vertex| vertex as usize) {
        let transform = match placement {
            MeshPlacement::Rigid(_) => mesh_transform,
            MeshPlacement::Skinned(joints) => attributes.skinned_transform(vertex, joints).unwrap_or(mesh_transform),
        };
        if let Some(positions) = &attributes.positions {
            let position = transform.for_positions.transform_point3(positions.vector(vertex).xyz());
            mesh.positions.push(import.relative_to_origin(position));
        }
        if let Some(normals) = &attributes.normals {
            let normal = transform.for_normals * normals.vector(vertex).xyz();
            mesh.normals.push(normal.normalize_or_zero().as_vec3());
        }
        if let Some(uvs) = &attributes.uvs {
            let uv = image_from_uv.transform_point2(uvs.vector(vertex).xy().as_vec2());
            // glTF measures from the top of the image, and we measure from its bottom.
            mesh.uvs.push(Vec2::new(uv.x, 1.0 - uv.y));
        }
        if let Some(colors) = &attributes.colors {
            mesh.colors.push(encoded(colors.vector(vertex).xyz().as_vec3() * base_color));
        }
    }

    mesh.indices = assemble_triangles(primitive.mode(), &corners);
    // A transform that mirrors the mesh reverses the winding of its triangles.
    if mesh_transform.for_positions.determinant() < 0.0 {
        for triangle in &mut mesh.indices {
            triangle.swap(1, 2);
        }
    }
    Ok(mesh)
}

fn assemble_triangles(mode: Mode, corners: &[u32]) -> Vec<[u32; 3]> {
    match mode {
        Mode::Triangles => {
            let (triangles, _) = corners.as_chunks();
            triangles.to_vec()
        }
        Mode::TriangleStrip => polygon::strip(corners).collect(),
        Mode::TriangleFan => corners.windows(3).map(|window| [corners[0], window[1], window[2]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    }
}
