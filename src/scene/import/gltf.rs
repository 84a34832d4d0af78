//! glTF 2.0 and GLB: the default scene, with node transforms applied.

use std::{borrow::Cow, collections::BTreeMap};

use bevy::math::{Mat3, Mat4, Vec2, Vec3};
use gltf::{Document, Gltf, Primitive, Semantic, buffer, mesh::Mode};

use super::gltf_uri::{Buffers, embedded, path_of};
use super::{Import, Pieces, check_index, check_triangle_count, companions::locate, damaged, gltf_material};
use crate::base::{Result, limits, msg};
use crate::geometry::Triangles;

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, mut blob } = Gltf::from_slice(bytes).map_err(damaged)?;
    let placed = placed_primitives(&document)?;
    check_triangle_count(placed.iter().map(|(primitive, _)| triangle_count(primitive)).sum())?;
    let mut buffers = Vec::new();
    for buffer in document.buffers() {
        let data: Cow<[u8]> = match buffer.source() {
            buffer::Source::Bin => blob.take().unwrap_or_default().into(),
            buffer::Source::Uri(uri) => match embedded(uri) {
                Some(data) => data?.into(),
                None => import.read(&locate(&import.file, &path_of(uri)?))?,
            },
        };
        if data.len() < buffer.length() {
            return Err(msg!("file-cut-off").into());
        }
        buffers.push(data);
    }
    note_ignored(&document, import);

    // Primitives with the same material and attributes become one piece.
    let mut pieces: BTreeMap<(Option<usize>, [bool; 3]), (Triangles, gltf::Material)> = BTreeMap::new();
    for (primitive, world_from_local) in placed {
        if matches!(primitive.mode(), Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) {
            import.ignore("POINTS, LINES");
            continue;
        }
        let triangles = triangles(&primitive, world_from_local, &buffers)?;
        let attributes = [triangles.normals.is_empty(), triangles.uvs.is_empty(), triangles.colors.is_empty()];
        let piece = pieces.entry((primitive.material().index(), attributes));
        piece.or_insert_with(|| (Triangles::default(), primitive.material())).0.append(triangles);
    }
    let mut materials = gltf_material::Materials::new(&buffers, import);
    let dress = |(triangles, material): (Triangles, gltf::Material)| {
        let material = materials.convert(&material, &triangles.uvs);
        (triangles, material)
    };
    Ok(pieces.into_values().map(dress).collect())
}

fn placed_primitives(document: &Document) -> Result<Vec<(Primitive<'_>, Mat4)>> {
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().flat_map(|mesh| mesh.primitives()).map(|one| (one, Mat4::IDENTITY)).collect());
    };
    let mut placed = Vec::new();
    let mut visited = vec![false; document.nodes().len()];
    let mut pending: Vec<(gltf::Node, Mat4)> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, world_from_parent)) = pending.pop() {
        if std::mem::replace(&mut visited[node.index()], true) {
            return Err(msg!("node-cycle", index = node.index()).into());
        }
        let world_from_local = world_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        placed.extend(node.mesh().into_iter().flat_map(|mesh| mesh.primitives()).map(|one| (one, world_from_local)));
        check_triangle_count(placed.len() as u64)?;
        pending.extend(node.children().map(|child| (child, world_from_local)));
    }
    Ok(placed)
}

fn triangle_count(primitive: &Primitive) -> u64 {
    let corners =
        primitive.indices().or_else(|| primitive.get(&Semantic::Positions)).map_or(0, |list| list.count() as u64);
    let count = match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        _ => 0,
    };
    count.min(limits::TRIANGLES + 1)
}

fn note_ignored(document: &Document, import: &mut Import) {
    let morphs = document.meshes().flat_map(|mesh| mesh.primitives()).any(|one| one.morph_targets().len() > 0);
    let features =
        [("animations", document.animations().len() > 0), ("skins", document.skins().len() > 0), ("targets", morphs)];
    let present = features.into_iter().filter(|(_, present)| *present).map(|(feature, _)| feature);
    let unread = document.extensions_used().filter(|name| !gltf_material::EXTENSIONS.contains(name));
    present.chain(unread).for_each(|feature| import.ignore(feature));
}

fn triangles(primitive: &Primitive, world_from_local: Mat4, buffers: &Buffers) -> Result<Triangles> {
    let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    // A sparse accessor can claim any count without holding the bytes.
    check_triangle_count(count as u64 / 3)?;
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &**data));
    let outside = || damaged(msg!("accessor-outside"));
    let normal_from_local = Mat3::from_mat4(world_from_local).inverse().transpose();
    let (set, image_from_uv) = gltf_material::texture_coordinates(&primitive.material());
    let tint = gltf_material::base_color(&primitive.material());
    let mut mesh = Triangles {
        positions: reader
            .read_positions()
            .ok_or_else(outside)?
            .map(|p| world_from_local.transform_point3(p.into()))
            .collect(),
        normals: reader
            .read_normals()
            .into_iter()
            .flatten()
            .take(count)
            .map(|n| normal_from_local * Vec3::from(n))
            .collect(),
        uvs: (reader.read_tex_coords(set).into_iter().flat_map(|uvs| uvs.into_f32()).take(count))
            .map(|uv| image_from_uv.transform_point2(uv.into()))
            .map(|uv| Vec2::new(uv.x, 1.0 - uv.y))
            .collect(),
        colors: (reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32()).take(count))
            .map(|color| gltf_material::display(Vec3::from(color) * tint))
            .collect(),
        indices: Vec::new(),
    };
    let count = mesh.positions.len();
    if [mesh.normals.len(), mesh.uvs.len(), mesh.colors.len()].iter().any(|length| ![0, count].contains(length)) {
        return Err(outside());
    }
    let corners: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices().ok_or_else(outside)?.into_u32().collect(),
        None => (0..count as u32).collect(),
    };
    corners.iter().try_for_each(|&corner| check_index(corner, count))?;
    let runs = corners.windows(3);
    mesh.indices = match primitive.mode() {
        Mode::TriangleStrip => runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect(),
        Mode::TriangleFan => runs.map(|run| [corners[0], run[1], run[2]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    };
    if world_from_local.determinant() < 0.0 {
        mesh.indices.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok(mesh)
}
