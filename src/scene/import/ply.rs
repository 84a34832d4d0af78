//! Stanford PLY, in text and both byte orders.

use bevy::math::{DVec3, Vec2, Vec3};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Property, PropertyAccess, PropertyAccessResult};

use super::text::{keyword_and_rest, number, statements, without_bom, words};
use super::{Import, Pieces, check_index, check_triangle_count, damaged};
use crate::base::{Result, msg, report_progress};
use crate::geometry::Triangles;
use crate::optics::TexturedMaterial;

/// A vertex or a face: whichever properties it turns out to have.
#[derive(Default)]
struct PlyElement {
    position: DVec3,
    normal: Vec3,
    uv: Vec2,
    color: Vec3,
    corners: Vec<u32>,
    /// A face's, two for each corner, as MeshLab writes them.
    corner_uvs: Vec<f32>,
}

impl PropertyAccess for PlyElement {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn indices<T: TryInto<u32>>(list: Vec<T>) -> Vec<u32> {
            list.into_iter().map(|index| index.try_into().unwrap_or(u32::MAX)).collect()
        }
        let (exact, white): (f64, f32) = match property {
            Property::Char(value) => (value.into(), 127.0),
            Property::UChar(value) => (value.into(), 255.0),
            Property::Short(value) => (value.into(), 255.0),
            Property::UShort(value) => (value.into(), 65_535.0),
            Property::Int(value) => (value.into(), 255.0),
            Property::UInt(value) => (value.into(), 255.0),
            Property::Float(value) => (value.into(), 1.0),
            Property::Double(value) => (value, 1.0),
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
        let value = exact as f32;
        match name.trim_start_matches("diffuse_").trim_start_matches("texture_") {
            "x" => self.position.x = exact,
            "y" => self.position.y = exact,
            "z" => self.position.z = exact,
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

/// The header as the parser expects it, with no comments or blank lines; the textures that MeshLab's comments name;
/// and the byte at which the elements start.
fn plain_header(bytes: &[u8]) -> Result<(String, Vec<Vec<u8>>, usize)> {
    let (mut header, mut textures) = (String::new(), Vec::new());
    for (start, line) in statements(bytes) {
        match keyword_and_rest(&line) {
            (b"end_header", _) => {
                let end = start + memchr::memchr2(b'\n', b'\r', &bytes[start..]).ok_or(msg!("file-cut-off"))?;
                // A text file's numbers have all the digits that are written, whatever their type is called.
                for axis in ["x", "y", "z"].iter().filter(|_| header.contains("format ascii")).collect::<Vec<_>>() {
                    header = header.replace(&format!("property float {axis}\n"), &format!("property double {axis}\n"));
                }
                return Ok((
                    header + "end_header\n",
                    textures,
                    end + 1 + usize::from(bytes[end..].starts_with(b"\r\n")),
                ));
            }
            (b"comment", rest) => textures.extend(rest.strip_prefix(b"TextureFile ").map(Vec::from)),
            (b"obj_info", _) => {}
            _ => header += &(words(&line).map(String::from_utf8_lossy).collect::<Vec<_>>().join(" ") + "\n"),
        }
    }
    Err(msg!("file-cut-off").into())
}

/// With no blank lines, and each number as Rust spells it.
fn plain_lines(text: &[u8]) -> Result<Vec<u8>> {
    let mut plain = Vec::with_capacity(text.len());
    for (start, line) in statements(text) {
        report_progress(start, text.len())?;
        for word in words(&line) {
            // The parser wants a digit on each side of a point.
            let mut parts = word.strip_prefix(b"-").unwrap_or(word).split(|byte| *byte == b'.');
            let is_plain = parts.all(|part| !part.is_empty() && part.iter().all(u8::is_ascii_digit));
            match Some(word).filter(|_| !is_plain).and_then(number) {
                // The parser takes no NaN, but this overflows to what is no number either.
                Some(number) if !number.is_finite() => plain.extend(b"1e999"),
                Some(number) => plain.extend(number.to_string().bytes()),
                None => plain.extend(word),
            }
            plain.push(b' ');
        }
        plain.pop();
        plain.push(b'\n');
    }
    Ok(plain)
}

/// -1 parts one strip from the next, and a repeated index makes a triangle that is not meant.
fn strip_triangles(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let strips = corners.split(|corner| *corner == u32::MAX);
    strips.flat_map(super::polygon::strip).filter(|[a, b, c]| a != b && b != c && a != c)
}

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let (bytes, parser) = (&*without_bom(bytes), Parser::<PlyElement>::new());
    let (header, textures, start) = plain_header(bytes)?;
    let lines = header.contains("format ascii").then(|| plain_lines(&bytes[start..])).transpose()?;
    let header = parser.read_header(&mut Reader::new(header.as_bytes())).map_err(damaged)?;
    let mut reader = Reader::new(lines.as_deref().unwrap_or(&bytes[start..]));
    check_triangle_count(header.elements.get("face").map_or(0, |faces| faces.count as u64))?;
    if header.elements.values().any(|element| element.count > bytes.len()) {
        return Err(msg!("file-cut-off").into());
    }
    let mut mesh = Triangles::default();
    let (mut faces, mut has_face_colors) = (Vec::<PlyElement>::new(), false);
    let mut material = TexturedMaterial::default();
    for (done, definition) in header.elements.values().enumerate() {
        report_progress(done, header.elements.len())?;
        let elements =
            parser.read_payload_for_element(&mut reader, definition, &header).map_err(|error| match error.kind() {
                std::io::ErrorKind::UnexpectedEof => msg!("file-cut-off").into(),
                _ => damaged(error),
            })?;
        match definition.name.as_str() {
            "vertex" if ["x", "y", "z"].iter().all(|axis| has(definition, &[axis])) => {
                let all_if = |names: &[&str]| elements.iter().take(if has(definition, names) { usize::MAX } else { 0 });
                mesh.positions = elements.iter().map(|vertex| import.relative_to_origin(vertex.position)).collect();
                mesh.normals = all_if(&["nx"]).map(|vertex| vertex.normal).collect();
                mesh.uvs = all_if(&["s", "u", "texture_u", "texture_s"]).map(|vertex| vertex.uv).collect();
                mesh.colors = all_if(&["red", "r", "diffuse_red"]).map(|vertex| vertex.color).collect();
            }
            "face" => {
                faces = elements;
                has_face_colors = has(definition, &["red"]);
            }
            "tristrips" => mesh.indices.extend(elements.iter().flat_map(|strips| strip_triangles(&strips.corners))),
            other if !elements.is_empty() => import.warn_ignored(&format!("element {other}")),
            _ => {}
        }
    }
    let in_faces = faces.iter().map(|face| face.corners.len().saturating_sub(2));
    check_triangle_count((in_faces.sum::<usize>() + mesh.indices.len()) as u64)?;
    let has_face_colors = has_face_colors && mesh.colors.is_empty();
    if has_face_colors || faces.iter().any(|face| !face.corner_uvs.is_empty()) {
        mesh = unshared(&mesh, &mut faces, has_face_colors)?;
    }
    faces.iter().try_for_each(|face| mesh.add_polygon(&face.corners))?;
    if let Some(written) = textures.first().filter(|_| !mesh.uvs.is_empty()) {
        material.texture = import.load_texture(&import.file.clone(), written);
        textures[1..]
            .iter()
            .for_each(|other| import.warn_ignored(&format!("TextureFile {}", String::from_utf8_lossy(other))));
    }
    Ok(vec![(mesh, material)])
}

/// Gives each face vertices of its own, to hold its colour and its corners' texture coordinates.
fn unshared(shared: &Triangles, faces: &mut [PlyElement], has_face_colors: bool) -> Result<Triangles> {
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
