//! Reads glTF 2.0, and its binary form GLB. The result is the default scene without animation, with the transforms of
//! its nodes and its skins applied.

use std::{borrow::Cow, collections::BTreeMap};

use bevy::math::{DMat4, Mat4};
use gltf::{Document, Glb, Node, Primitive, Semantic, buffer, mesh::Mode};

use super::gltf_accessor::Accessor;
use super::gltf_material::MaterialConverter;
use super::gltf_primitive::{self, MeshPlacement};
use super::gltf_uri::{Buffers, decode_data_uri, local_path};
use super::{Import, Pieces, check_triangle_count, companions::locate, damaged, gltf_json, text::without_bom};
use crate::base::{Result, msg, report_progress};
use crate::geometry::Triangles;

/// A GLB file starts with this signature, then its version, and then its length in bytes.
const GLB_SIGNATURE: &[u8] = b"glTF";
const GLB_LENGTH_OFFSET: usize = 8;
/// No GLB file is shorter than its own header and the header of its JSON chunk, in bytes.
const MIN_GLB_BYTES: u32 = 20;

/// The two parts of a file. Only a GLB file can have the second.
struct GltfChunks<'a> {
    json: Cow<'a, [u8]>,
    binary: Option<Cow<'a, [u8]>>,
}

/// A mesh that is shown. It has no node if the file has no scene.
struct MeshInstance<'a> {
    mesh: gltf::Mesh<'a>,
    node: Option<Node<'a>>,
}

/// Primitives that agree in all of these become one piece. The pieces are sorted by these fields, in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PrimitiveKey {
    material: Option<usize>,
    has_no_normals: bool,
    has_no_uvs: bool,
    has_no_colors: bool,
}

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let chunks = split_chunks(bytes)?;
    let document = gltf_json::parse_document(&chunks.json, import)?;
    let world_from_node = node_matrices(&document)?;
    let instances = shown_meshes(&document);
    check_size(&document, &instances)?;
    let buffers = load_buffers(&document, chunks.binary, import)?;

    let mut groups: BTreeMap<PrimitiveKey, (Triangles, gltf::Material)> = BTreeMap::new();
    for (done, instance) in instances.iter().enumerate() {
        report_progress(done, instances.len())?;
        let placement = placement_of(instance, &world_from_node, &buffers)?;
        for primitive in instance.mesh.primitives() {
            warn_of_ignored_attributes(&primitive, import);
            if matches!(primitive.mode(), Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) {
                import.warn_ignored("POINTS, LINES");
                continue;
            }
            let triangles = gltf_primitive::read_triangles(&primitive, &placement, &buffers, import)?;
            let key = PrimitiveKey {
                material: primitive.material().index(),
                has_no_normals: triangles.normals.is_empty(),
                has_no_uvs: triangles.uvs.is_empty(),
                has_no_colors: triangles.colors.is_empty(),
            };
            let (group, _) = groups.entry(key).or_insert_with(|| (Triangles::default(), primitive.material()));
            group.append(triangles);
        }
    }

    let mut converter = MaterialConverter::new(&buffers, import);
    let mut pieces = Pieces::new();
    for (triangles, gltf_material) in groups.into_values() {
        let material = converter.convert(&gltf_material, &triangles.uvs);
        pieces.push((triangles, material));
    }
    Ok(pieces)
}

fn split_chunks(bytes: &[u8]) -> Result<GltfChunks<'_>> {
    if !bytes.starts_with(GLB_SIGNATURE) {
        return Ok(GltfChunks { json: without_bom(bytes), binary: None });
    }
    if let Some(length_bytes) = bytes.get(GLB_LENGTH_OFFSET..).and_then(|rest| rest.first_chunk())
        && u32::from_le_bytes(*length_bytes) < MIN_GLB_BYTES
    {
        return Err(msg!("file-cut-off").into());
    }
    let glb = Glb::from_slice(bytes).map_err(damaged)?;
    Ok(GltfChunks { json: glb.json, binary: glb.bin })
}

/// Refuses a file that has too many triangles, before any is read.
fn check_size(document: &Document, instances: &[MeshInstance]) -> Result<()> {
    let count_in_mesh =
        |mesh: gltf::Mesh| mesh.primitives().map(|primitive| gltf_primitive::triangle_count(&primitive)).sum();
    let triangles_by_mesh: Vec<u64> = document.meshes().map(count_in_mesh).collect();
    check_triangle_count(instances.iter().map(|instance| triangles_by_mesh[instance.mesh.index()]).sum())
}

/// Returns the bytes of each buffer, which come from the GLB's binary chunk, a `data:` URI, or another file.
fn load_buffers<'a>(
    document: &Document,
    mut binary_chunk: Option<Cow<'a, [u8]>>,
    import: &mut Import,
) -> Result<Vec<Cow<'a, [u8]>>> {
    let mut buffers = Vec::new();
    for buffer in document.buffers() {
        let bytes = match buffer.source() {
            buffer::Source::Bin => binary_chunk.take().unwrap_or_default(),
            buffer::Source::Uri(uri) => match decode_data_uri(uri) {
                Some(data) => data?.into(),
                None => import.read(&locate(&import.file, &local_path(uri)?))?,
            },
        };
        // A buffer with no bytes at all is not cut off. It is one that only compressed data would fill.
        if !bytes.is_empty() && bytes.len() < buffer.length() {
            return Err(msg!("file-cut-off").into());
        }
        buffers.push(bytes);
    }
    Ok(buffers)
}

fn warn_of_ignored_attributes(primitive: &Primitive, import: &mut Import) {
    if primitive.morph_targets().len() > 0 {
        import.warn_ignored("targets");
    }
    if primitive.get(&Semantic::Tangents).is_some() && primitive.material().normal_texture().is_some() {
        import.warn_ignored("TANGENT");
    }
}

/// Returns the matrix that takes each node's coordinates to the world's. Fails unless the nodes form trees.
fn node_matrices(document: &Document) -> Result<Vec<DMat4>> {
    let mut has_parent = vec![false; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()) {
        if has_parent[child.index()] {
            return Err(msg!("node-cycle", index = child.index()).into());
        }
        has_parent[child.index()] = true;
    }

    let roots = document.nodes().filter(|node| !has_parent[node.index()]);
    let mut pending: Vec<(Node, DMat4)> = roots.map(|root| (root, DMat4::IDENTITY)).collect();
    let mut matrices = vec![None; has_parent.len()];
    while let Some((node, world_from_parent)) = pending.pop() {
        let parent_from_node = Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        let world_from_node = world_from_parent * parent_from_node;
        matrices[node.index()] = Some(world_from_node);
        pending.extend(node.children().map(|child| (child, world_from_node)));
    }

    // If no root leads to a node, then that node is part of a cycle, or hangs from one.
    if let Some(index) = matrices.iter().position(Option::is_none) {
        return Err(msg!("node-cycle", index = index).into());
    }
    Ok(matrices.into_iter().flatten().collect())
}

/// Returns the meshes of the default scene, or else of the first scene that is not empty, or else all the meshes.
fn shown_meshes(document: &Document) -> Vec<MeshInstance<'_>> {
    let mut scenes = document.default_scene().into_iter().chain(document.scenes());
    let Some(scene) = scenes.find(|scene| scene.nodes().len() > 0) else {
        return document.meshes().map(|mesh| MeshInstance { mesh, node: None }).collect();
    };

    let mut instances = Vec::new();
    let mut is_visited = vec![false; document.nodes().len()];
    let mut pending: Vec<Node> = scene.nodes().collect();
    while let Some(node) = pending.pop() {
        if is_visited[node.index()] {
            continue;
        }
        is_visited[node.index()] = true;
        pending.extend(node.children());
        if let Some(mesh) = node.mesh() {
            instances.push(MeshInstance { mesh, node: Some(node) });
        }
    }
    instances
}

fn placement_of(instance: &MeshInstance, world_from_node: &[DMat4], buffers: &Buffers) -> Result<MeshPlacement> {
    let Some(node) = &instance.node else { return Ok(MeshPlacement::Rigid(DMat4::IDENTITY)) };
    Ok(match node.skin() {
        // The specification says that the joints alone place a skinned mesh. Its own node has no effect.
        Some(skin) => MeshPlacement::Skinned(joint_matrices(&skin, world_from_node, buffers)?),
        None => MeshPlacement::Rigid(world_from_node[node.index()]),
    })
}

/// Returns, for each joint of a skin, the matrix that takes the mesh's coordinates to the world's.
fn joint_matrices(skin: &gltf::Skin, world_from_node: &[DMat4], buffers: &Buffers) -> Result<Vec<DMat4>> {
    let inverse_bind_matrices = match skin.inverse_bind_matrices() {
        Some(accessor) => Some(Accessor::new(&accessor, &[4 * 4], buffers)?),
        None => None,
    };
    let mut matrices = Vec::new();
    for (index, joint) in skin.joints().enumerate() {
        let joint_from_mesh = match &inverse_bind_matrices {
            Some(accessor) if index < accessor.count => DMat4::from_cols_array(&accessor.array(index)),
            _ => DMat4::IDENTITY,
        };
        matrices.push(world_from_node[joint.index()] * joint_from_mesh);
    }
    Ok(matrices)
}
