//! Stanford PLY, in text and both byte orders.

use bevy::math::{Vec2, Vec3};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Property, PropertyAccess, PropertyAccessResult};

use super::{Import, Pieces, check_index, check_triangle_count, damaged};
use crate::base::{Result, msg};
use crate::geometry::Triangles;
use crate::optics::TexturedMaterial;

/// A vertex or a face: whichever properties it turns out to have.
#[derive(Default)]
struct Element {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    color: Vec3,
    corners: Vec<u32>,
    /// A face's, two for each corner, as MeshLab writes them.
    corner_uvs: Vec<f32>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn indices<T: TryInto<u32>>(list: Vec<T>) -> Vec<u32> {
            list.into_iter().map(|index| index.try_into().unwrap_or(u32::MAX)).collect()
        }
        let (value, white) = match property {
            Property::Char(value) => (value.into(), 127.0),
            Property::UChar(value) => (value.into(), 255.0),
            Property::Short(value) => (value.into(), 255.0),
            Property::UShort(value) => (value.into(), 65_535.0),
            Property::Int(value) => (value as f32, 255.0),
            Property::UInt(value) => (value as f32, 255.0),
            Property::Float(value) => (value, 1.0),
            Property::Double(value) => (value as f32, 1.0),
            Property::ListFloat(list) if name == "texcoord" => {
                self.corner_uvs = list;
                return PropertyAccessResult::Set;
            }
            list if name.starts_with("vertex_ind") => {
                self.corners = match list {
                    Property::ListChar(list) => indices(list),
                    Property::ListUChar(list) => indices(list),
                    Property::ListShort(list) => indices(list),
                    Property::ListUShort(list) => indices(list),
                    Property::ListInt(list) => indices(list),
                    Property::ListUInt(list) => list,
                    _ => return PropertyAccessResult::UnsupportedType,
                };
                return PropertyAccessResult::Set;
            }
            _ => return PropertyAccessResult::Ignored,
        };
        match name.trim_start_matches("diffuse_").trim_start_matches("texture_") {
            "x" => self.position.x = value,
            "y" => self.position.y = value,
            "z" => self.position.z = value,
            "nx" => self.normal.x = value,
            "ny" => self.normal.y = value,
            "nz" => self.normal.z = value,
            "s" | "u" => self.uv.x = value,
            "t" | "v" => self.uv.y = value,
            "red" | "r" => self.color.x = value / white,
            "green" | "g" => self.color.y = value / white,
            "blue" | "b" => self.color.z = value / white,
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

fn has(element: &ElementDef, names: &[&str]) -> bool {
    names.iter().any(|name| element.properties.contains_key(*name))
}

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let parser = Parser::<Element>::new();
    let mut reader = Reader::new(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    let header = parser.read_header(&mut reader).map_err(damaged)?;
    check_triangle_count(header.elements.get("face").map_or(0, |faces| faces.count as u64))?;
    if header.elements.values().any(|element| element.count > bytes.len()) {
        return Err(msg!("file-cut-off").into());
    }
    let mut mesh = Triangles::default();
    let (mut faces, mut has_face_colors) = (Vec::<Element>::new(), false);
    let mut material = TexturedMaterial::default();
    for definition in header.elements.values() {
        let elements =
            parser.read_payload_for_element(&mut reader, definition, &header).map_err(|error| match error.kind() {
                std::io::ErrorKind::UnexpectedEof => msg!("file-cut-off").into(),
                _ => damaged(error),
            })?;
        match definition.name.as_str() {
            "vertex" if ["x", "y", "z"].iter().all(|axis| has(definition, &[axis])) => {
                let all_if = |names: &[&str]| elements.iter().take(if has(definition, names) { usize::MAX } else { 0 });
                mesh.positions = elements.iter().map(|vertex| vertex.position).collect();
                mesh.normals = all_if(&["nx"]).map(|vertex| vertex.normal).collect();
                mesh.uvs = all_if(&["s", "u", "texture_u", "texture_s"]).map(|vertex| vertex.uv).collect();
                mesh.colors = all_if(&["red", "r", "diffuse_red"]).map(|vertex| vertex.color).collect();
            }
            "face" => {
                faces = elements;
                has_face_colors = has(definition, &["red"]);
            }
            other if !elements.is_empty() => import.ignore(&format!("element {other}")),
            _ => {}
        }
    }
    check_triangle_count(faces.iter().map(|face| face.corners.len().saturating_sub(2) as u64).sum())?;
    let has_face_colors = has_face_colors && mesh.colors.is_empty();
    if has_face_colors || faces.iter().any(|face| !face.corner_uvs.is_empty()) {
        mesh = unshared(&mesh, &mut faces, has_face_colors)?;
    }
    faces.iter().try_for_each(|face| mesh.add_polygon(&face.corners))?;
    // MeshLab's way of naming a texture.
    let mut textures = header.comments.iter().filter_map(|comment| comment.trim().strip_prefix("TextureFile "));
    if let Some(written) = textures.next().filter(|_| !mesh.uvs.is_empty()) {
        material.texture = import.texture(&import.file.clone(), written);
        textures.for_each(|other| import.ignore(&format!("TextureFile {other}")));
    }
    Ok(vec![(mesh, material)])
}

/// Gives each face vertices of its own, to hold its colour and its corners' texture coordinates.
fn unshared(shared: &Triangles, faces: &mut [Element], has_face_colors: bool) -> Result<Triangles> {
    let mut mesh = Triangles::default();
    for face in faces {
        let mut uvs = face.corner_uvs.as_chunks().0.iter().copied().map(Vec2::from);
        for corner in &mut face.corners {
            check_index(*corner, shared.positions.len())?;
            let old = std::mem::replace(corner, mesh.positions.len() as u32) as usize;
            mesh.positions.push(shared.positions[old]);
            mesh.normals.extend(shared.normals.get(old));
            mesh.uvs.push(uvs.next().or(shared.uvs.get(old).copied()).unwrap_or_default());
            mesh.colors.extend(if has_face_colors { Some(&face.color) } else { shared.colors.get(old) });
        }
    }
    Ok(mesh)
}
