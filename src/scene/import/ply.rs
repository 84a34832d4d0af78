//! Reads Stanford PLY, as text or in binary of either byte order.

use bevy::math::{DVec3, Vec2, Vec3};
use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Property, PropertyAccess, PropertyAccessResult};

use super::ply_text::{CleanHeader, clean_body};
use super::{Import, Pieces, check_indices, check_triangle_count, damaged, polygon, text::without_bom};
use crate::base::{Diagnostic, Result, msg, report_progress};
use crate::geometry::Triangles;
use crate::optics::TexturedMaterial;

/// The index that ends one triangle strip and starts the next, as OpenGL's primitive restart does. Files write it as
/// -1, and any negative index is stored as this. In an ordinary face it is out of range, and so is refused.
const RESTART_INDEX: u32 = u32::MAX;

/// A vertex or a face. The parser fills in whichever properties the file has.
#[derive(Default)]
struct PlyElement {
    position: DVec3,
    normal: Vec3,
    uv: Vec2,
    color: Vec3,
    /// The vertex indices of a face, or of a list of triangle strips.
    corners: Vec<u32>,
    /// A face's own texture coordinates, two for each corner, as MeshLab writes them.
    corner_uvs: Vec<f32>,
}

impl PropertyAccess for PlyElement {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        // The type of a number decides which value stands for white, if that number is a colour channel.
        let (value, white): (f64, f32) = match property {
            Property::Char(value) => (value.into(), 127.0),
            Property::UChar(value) => (value.into(), 255.0),
            Property::Short(value) => (value.into(), 255.0),
            Property::UShort(value) => (value.into(), 65_535.0),
            Property::Int(value) => (value.into(), 255.0),
            Property::UInt(value) => (value.into(), 255.0),
            Property::Float(value) => (value.into(), 1.0),
            Property::Double(value) => (value, 1.0),
            list => return self.set_list(name, list),
        };
        self.set_number(name, value, white)
    }
}

impl PlyElement {
    #[inline]
    fn set_number(&mut self, name: &str, exact_value: f64, white: f32) -> PropertyAccessResult {
        let value = exact_value as f32;
        match name.trim_start_matches("diffuse_").trim_start_matches("texture_") {
            "x" => self.position.x = exact_value,
            "y" => self.position.y = exact_value,
            "z" => self.position.z = exact_value,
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

    #[inline]
    fn set_list(&mut self, name: &str, list: Property) -> PropertyAccessResult {
        // Both `vertex_indices` and `vertex_index` are in use.
        if name.starts_with("vertex_ind") {
            self.corners = match list {
                Property::ListChar(list) => to_indices(list),
                Property::ListUChar(list) => to_indices(list),
                Property::ListShort(list) => to_indices(list),
                Property::ListUShort(list) => to_indices(list),
                Property::ListInt(list) => to_indices(list),
                Property::ListUInt(list) => list,
                _ => return PropertyAccessResult::UnsupportedType,
            };
            return PropertyAccessResult::Set;
        }
        if name == "texcoord"
            && let Property::ListFloat(uvs) = list
        {
            self.corner_uvs = uvs;
            return PropertyAccessResult::Set;
        }
        PropertyAccessResult::Ignored
    }
}

fn to_indices<T: TryInto<u32>>(list: Vec<T>) -> Vec<u32> {
    list.into_iter().map(|index| index.try_into().unwrap_or(RESTART_INDEX)).collect()
}

/// Collects the elements of a file, which may come in any order, into a mesh.
#[derive(Default)]
struct PlyMeshBuilder {
    mesh: Triangles,
    /// The faces wait here until all the vertices are known.
    faces: Vec<PlyElement>,
    has_face_colors: bool,
}

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let bytes = &*without_bom(bytes);
    let clean_header = CleanHeader::read(bytes)?;
    let body = &bytes[clean_header.body_start..];
    let cleaned_body = if clean_header.is_ascii() { Some(clean_body(body)?) } else { None };

    let parser = Parser::<PlyElement>::new();
    let header = parser.read_header(&mut Reader::new(clean_header.text.as_bytes())).map_err(damaged)?;
    check_triangle_count(header.elements.get("face").map_or(0, |faces| faces.count as u64))?;
    // A file cannot hold more elements than it has bytes.
    if header.elements.values().any(|definition| definition.count > bytes.len()) {
        return Err(msg!("file-cut-off").into());
    }

    let mut reader = Reader::new(cleaned_body.as_deref().unwrap_or(body));
    let mut builder = PlyMeshBuilder::default();
    for (done, definition) in header.elements.values().enumerate() {
        report_progress(done, header.elements.len())?;
        let elements = parser.read_payload_for_element(&mut reader, definition, &header).map_err(body_error)?;
        builder.add_elements(definition, elements, import);
    }
    let mesh = builder.finish()?;

    let mut material = TexturedMaterial::default();
    if let [first_path, other_paths @ ..] = &clean_header.texture_paths[..]
        && !mesh.uvs.is_empty()
    {
        material.texture = import.load_texture(&import.file.clone(), first_path);
        for path in other_paths {
            import.warn_ignored(&format!("TextureFile {}", String::from_utf8_lossy(path)));
        }
    }
    Ok(vec![(mesh, material)])
}

fn body_error(error: ParseError) -> Diagnostic {
    if error.kind() == std::io::ErrorKind::UnexpectedEof { msg!("file-cut-off").into() } else { damaged(error) }
}

impl PlyMeshBuilder {
    /// Takes all the elements of one kind, such as the vertices.
    fn add_elements(&mut self, definition: &ElementDef, elements: Vec<PlyElement>, import: &mut Import) {
        let has_positions = ["x", "y", "z"].iter().all(|axis| definition.properties.contains_key(*axis));
        match definition.name.as_str() {
            "vertex" if has_positions => self.set_vertices(definition, &elements, import),
            "face" => {
                self.faces = elements;
                self.has_face_colors = definition.properties.contains_key("red");
            }
            "tristrips" => {
                for strips in &elements {
                    self.mesh.indices.extend(strip_triangles(&strips.corners));
                }
            }
            name => {
                if !elements.is_empty() {
                    import.warn_ignored(&format!("element {name}"));
                }
            }
        }
    }

    fn set_vertices(&mut self, definition: &ElementDef, vertices: &[PlyElement], import: &mut Import) {
        let has_any = |names: &[&str]| names.iter().any(|name| definition.properties.contains_key(*name));
        self.mesh.positions = vertices.iter().map(|vertex| import.relative_to_origin(vertex.position)).collect();
        if has_any(&["nx"]) {
            self.mesh.normals = vertices.iter().map(|vertex| vertex.normal).collect();
        }
        if has_any(&["s", "u", "texture_u", "texture_s"]) {
            self.mesh.uvs = vertices.iter().map(|vertex| vertex.uv).collect();
        }
        if has_any(&["red", "r", "diffuse_red"]) {
            self.mesh.colors = vertices.iter().map(|vertex| vertex.color).collect();
        }
    }

    /// Cuts the faces into triangles, and returns the mesh.
    fn finish(self) -> Result<Triangles> {
        let Self { mut mesh, mut faces, has_face_colors } = self;
        let triangles_in_faces: usize = faces.iter().map(|face| face.corners.len().saturating_sub(2)).sum();
        check_triangle_count((triangles_in_faces + mesh.indices.len()) as u64)?;

        // The colours of vertices take precedence over those of faces.
        let uses_face_colors = has_face_colors && mesh.colors.is_empty();
        if uses_face_colors || faces.iter().any(|face| !face.corner_uvs.is_empty()) {
            mesh = duplicate_vertices(&mesh, &mut faces, uses_face_colors)?;
        }
        for face in &faces {
            mesh.add_polygon(&face.corners)?;
        }
        Ok(mesh)
    }
}

/// Returns the triangles of a list of strips. A triangle with a repeated index has no area, and is left out.
fn strip_triangles(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let strips = corners.split(|corner| *corner == RESTART_INDEX);
    strips.flat_map(polygon::strip).filter(|[a, b, c]| a != b && b != c && a != c)
}

/// Gives each face vertices of its own, to hold its colour and its corners' texture coordinates. Returns those
/// vertices, and changes the faces' corners to refer to them.
fn duplicate_vertices(shared: &Triangles, faces: &mut [PlyElement], uses_face_colors: bool) -> Result<Triangles> {
    let mut mesh = Triangles::default();
    for face in faces {
        check_indices(&face.corners, shared.positions.len())?;
        let (corner_uvs, _) = face.corner_uvs.as_chunks::<2>();
        for (index, corner) in face.corners.iter_mut().enumerate() {
            let shared_vertex = *corner as usize;
            *corner = mesh.positions.len() as u32;

            mesh.positions.push(shared.positions[shared_vertex]);
            if let Some(normal) = shared.normals.get(shared_vertex) {
                mesh.normals.push(*normal);
            }
            mesh.uvs.push(match corner_uvs.get(index) {
                Some(uv) => Vec2::from_array(*uv),
                None => shared.uvs.get(shared_vertex).copied().unwrap_or_default(),
            });
            if uses_face_colors {
                mesh.colors.push(face.color);
            } else if let Some(color) = shared.colors.get(shared_vertex) {
                mesh.colors.push(*color);
            }
        }
    }
    Ok(mesh)
}
