//! glTF 2.0 and GLB: the default scene at rest, with node transforms and skins applied.

use std::{borrow::Cow, collections::BTreeMap};

use bevy::math::{DMat3, DMat4, Mat4, Vec2, Vec4Swizzles};
use gltf::{Document, Glb, Node, Primitive, Semantic, buffer, mesh::Mode};

use super::gltf_accessor::Accessor;
use super::gltf_uri::{Buffers, embedded, path_of};
use super::{Import, Pieces, check_index, check_triangle_count, companions::locate, damaged, damaged_because};
use super::{gltf_json, gltf_material, polygon, text::without_bom};
use crate::base::{Result, limits, msg, report_progress};
use crate::geometry::{Sides, Triangles};
use crate::optics::encoded;

/// A mesh's place: one matrix, or one for each joint of its skin.
enum MeshPlacement {
    Rigid(DMat4),
    Skinned(Vec<DMat4>),
}

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let Glb { json, bin: mut blob, .. } = match bytes {
        [b'g', b'l', b'T', b'F', _, _, _, _, 0..20, 0, 0, 0, ..] => return Err(msg!("file-cut-off").into()),
        [b'g', b'l', b'T', b'F', ..] => Glb::from_slice(bytes).map_err(damaged)?,
        _ => Glb {
            header: gltf::binary::Header { magic: [0; 4], version: 2, length: 0 },
            json: without_bom(bytes),
            bin: None,
        },
    };
    let document = gltf_json::document(&json, import)?;
    let world_from_node = node_matrices(&document)?;
    let shown = shown_meshes(&document);
    let counts: Vec<u64> =
        document.meshes().map(|mesh| mesh.primitives().map(|it| triangle_count(&it)).sum()).collect();
    check_triangle_count(shown.iter().map(|(mesh, _)| counts[mesh.index()]).sum())?;

    let mut buffers: Vec<Cow<[u8]>> = Vec::new();
    for buffer in document.buffers() {
        buffers.push(match buffer.source() {
            buffer::Source::Bin => blob.take().unwrap_or_default(),
            buffer::Source::Uri(uri) => match embedded(uri) {
                Some(data) => data?.into(),
                None => import.read(&locate(&import.file, &path_of(uri)?))?,
            },
        });
        // A buffer with no bytes at all is one that only compressed data would fill.
        if (1..buffer.length()).contains(&buffers[buffer.index()].len()) {
            return Err(msg!("file-cut-off").into());
        }
    }

    // Primitives with the same material and attributes become one piece.
    let mut pieces: BTreeMap<(Option<usize>, [bool; 3]), (Triangles, gltf::Material)> = BTreeMap::new();
    for (done, (mesh, node)) in shown.iter().enumerate() {
        report_progress(done, shown.len())?;
        let placing = match node.as_ref().and_then(Node::skin) {
            Some(skin) => MeshPlacement::Skinned(joint_matrices(&skin, &world_from_node, &buffers)?),
            None => MeshPlacement::Rigid(node.as_ref().map_or(DMat4::IDENTITY, |node| world_from_node[node.index()])),
        };
        for primitive in mesh.primitives() {
            if primitive.morph_targets().len() > 0 {
                import.warn_ignored("targets");
            }
            if primitive.get(&Semantic::Tangents).is_some() && primitive.material().normal_texture().is_some() {
                import.warn_ignored("TANGENT");
            }
            if matches!(primitive.mode(), Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) {
                import.warn_ignored("POINTS, LINES");
                continue;
            }
            let triangles = triangles(&primitive, &placing, &buffers, import)?;
            let attributes = [triangles.normals.is_empty(), triangles.uvs.is_empty(), triangles.colors.is_empty()];
            let piece = pieces.entry((primitive.material().index(), attributes));
            piece.or_insert_with(|| (Triangles::default(), primitive.material())).0.append(triangles);
        }
    }
    let mut materials = gltf_material::MaterialConverter::new(&buffers, import);
    let dress = |(triangles, material): (Triangles, gltf::Material)| {
        let material = materials.convert(&material, &triangles.uvs);
        (triangles, material)
    };
    Ok(pieces.into_values().map(dress).collect())
}

/// Also makes sure that the nodes are trees.
fn node_matrices(document: &Document) -> Result<Vec<DMat4>> {
    let mut is_child = vec![false; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()) {
        if std::mem::replace(&mut is_child[child.index()], true) {
            return Err(msg!("node-cycle", index = child.index()).into());
        }
    }
    let mut matrices = vec![None; is_child.len()];
    let mut pending: Vec<_> =
        document.nodes().filter(|it| !is_child[it.index()]).map(|it| (it, DMat4::IDENTITY)).collect();
    while let Some((node, world_from_parent)) = pending.pop() {
        let world_from_node = world_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        matrices[node.index()] = Some(world_from_node);
        pending.extend(node.children().map(|child| (child, world_from_node)));
    }
    matrices
        .into_iter()
        .enumerate()
        .map(|(index, it)| it.ok_or_else(|| msg!("node-cycle", index = index).into()))
        .collect()
}

/// Those of the default scene, or of the first that is not empty, or else all.
fn shown_meshes(document: &Document) -> Vec<(gltf::Mesh<'_>, Option<Node<'_>>)> {
    let Some(scene) = document.default_scene().into_iter().chain(document.scenes()).find(|it| it.nodes().len() > 0)
    else {
        return document.meshes().map(|mesh| (mesh, None)).collect();
    };
    let (mut shown, mut visited) = (Vec::new(), vec![false; document.nodes().len()]);
    let mut pending: Vec<Node> = scene.nodes().collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut visited[node.index()], true) {
            pending.extend(node.children());
            shown.extend(node.mesh().map(|mesh| (mesh, Some(node))));
        }
    }
    shown
}

/// The specification has the joints alone place a skinned mesh, and not its own node.
fn joint_matrices(skin: &gltf::Skin, world_from_node: &[DMat4], buffers: &Buffers) -> Result<Vec<DMat4>> {
    let bindings = skin.inverse_bind_matrices().map(|it| Accessor::new(&it, &[16], buffers)).transpose()?;
    let joint = |(index, joint): (usize, Node)| {
        let binding =
            bindings.as_ref().filter(|it| index < it.count).map(|it| DMat4::from_cols_array(&it.array(index)));
        world_from_node[joint.index()] * binding.unwrap_or(DMat4::IDENTITY)
    };
    Ok(skin.joints().enumerate().map(joint).collect())
}

/// At least 1, so that the limit also bounds the primitives that draw nothing.
fn triangle_count(primitive: &Primitive) -> u64 {
    let corners =
        primitive.indices().or_else(|| primitive.get(&Semantic::Positions)).map_or(0, |list| list.count() as u64);
    let count = match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        _ => 0,
    };
    count.clamp(1, limits::TRIANGLES + 1)
}

/// The vertices that a primitive uses, and its corners as indices of those. Many primitives may share one list.
fn used_vertices(primitive: &Primitive, count: usize, buffers: &Buffers) -> Result<(Vec<u32>, Vec<u32>)> {
    let Some(accessor) = primitive.indices() else {
        return Ok(((0..count as u32).collect(), (0..count as u32).collect()));
    };
    let indices = Accessor::new(&accessor, &[1], buffers)?;
    if !indices.is_unsigned() {
        return Err(damaged_because(msg!("accessor-type", index = accessor.index())));
    }
    let corners: Vec<u32> = (0..indices.count).map(|index| indices.array::<1>(index)[0] as u32).collect();
    corners.iter().try_for_each(|&corner| check_index(corner, count))?;
    Ok(match corners.iter().min().zip(corners.iter().max()) {
        Some((&first, &last)) if ((last - first) as usize) < corners.len() => {
            ((first..=last).collect(), corners.iter().map(|corner| corner - first).collect())
        }
        _ => (corners, (0..indices.count as u32).collect()),
    })
}

fn triangles(
    primitive: &Primitive,
    placing: &MeshPlacement,
    buffers: &Buffers,
    import: &mut Import,
) -> Result<Triangles> {
    let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    let attribute = |semantic: Semantic, lengths: &[usize]| {
        let read = |it: gltf::Accessor| match it.count() {
            found if found < count => Err(damaged_because(msg!("accessor-outside"))),
            _ => Accessor::new(&it, lengths, buffers),
        };
        primitive.get(&semantic).map(read).transpose()
    };
    let material = primitive.material();
    let ((set, image_from_uv), tint) =
        (gltf_material::texture_coordinates(&material), gltf_material::base_color(&material));
    let (positions, normals) = (attribute(Semantic::Positions, &[3])?, attribute(Semantic::Normals, &[3])?);
    let (uvs, colors) = (attribute(Semantic::TexCoords(set), &[2])?, attribute(Semantic::Colors(0), &[3, 4])?);
    let (colors, mut influences) = (colors.map(Accessor::normalized), Vec::new());
    for set in 0..4 {
        let weights = attribute(Semantic::Weights(set), &[4])?.map(Accessor::normalized);
        influences.extend(attribute(Semantic::Joints(set), &[4])?.zip(weights));
    }
    let with_normal_matrix = |matrix: DMat4| (matrix, DMat3::from_mat4(matrix).inverse().transpose());
    let whole = with_normal_matrix(match placing {
        MeshPlacement::Rigid(matrix) => *matrix,
        MeshPlacement::Skinned(joints) => joints.first().copied().unwrap_or_default(),
    });
    let matrices = |vertex: usize| {
        let MeshPlacement::Skinned(joints) = placing else { return whole };
        let pulls =
            influences.iter().flat_map(|(joints, weights)| joints.components(vertex).zip(weights.components(vertex)));
        let sum: DMat4 = pulls.filter_map(|(joint, weight)| Some(*joints.get(joint as usize)? * weight)).sum();
        if sum.w_axis.w > 0.0 { with_normal_matrix(sum / sum.w_axis.w) } else { whole }
    };

    let (vertices, corners) = used_vertices(primitive, count, buffers)?;
    let mut mesh = Triangles {
        sides: if material.double_sided() { Sides::EachLit } else { Sides::Front },
        ..Triangles::default()
    };
    for vertex in vertices.into_iter().map(|vertex| vertex as usize) {
        let ((world_from_local, normal_from_local), of) = (matrices(vertex), |it: &Accessor| it.vector(vertex));
        let point =
            |point: bevy::math::DVec4| import.relative_to_origin(world_from_local.transform_point3(point.xyz()));
        mesh.positions.extend(positions.as_ref().map(of).map(point));
        mesh.normals
            .extend(normals.as_ref().map(|it| (normal_from_local * of(it).xyz()).normalize_or_zero().as_vec3()));
        mesh.uvs.extend(
            uvs.as_ref()
                .map(|it| image_from_uv.transform_point2(of(it).xy().as_vec2()))
                .map(|uv| Vec2::new(uv.x, 1.0 - uv.y)),
        );
        mesh.colors.extend(colors.as_ref().map(|it| encoded(of(it).xyz().as_vec3() * tint)));
    }
    mesh.indices = match primitive.mode() {
        Mode::TriangleStrip => polygon::strip(&corners).collect(),
        Mode::TriangleFan => corners.windows(3).map(|run| [corners[0], run[1], run[2]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    };
    if whole.0.determinant() < 0.0 {
        mesh.indices.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok(mesh)
}
