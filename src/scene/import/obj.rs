//! Reads Wavefront OBJ. We have our own reader because no maintained crate keeps smoothing groups, names as bytes, and
//! positions in double precision.

use std::{borrow::Cow, collections::HashMap};

use bevy::math::{DVec2, DVec3, Vec2, Vec3};

use super::obj_numbers::{FaceCorner, ListIndex, parse_corners, parse_numbers};
use super::text::{error_at_byte, keyword_and_rest, parse_number, statements, without_bom, words};
use super::{DEFAULT_VERTEX_COLOR, Import, Pieces, check_triangle_count, mtl};
use crate::base::{Result, report_progress};
use crate::geometry::{Triangles, normals::Smoothing};

/// Progress is reported once for this many statements, so that the reports take no noticeable time.
const STATEMENTS_PER_REPORT: usize = 4096;
/// A part of the file of this size stays in the processor's cache while it is searched several times.
const CACHED_BYTES: usize = 16 << 10;
/// The search for a vertex to reuse looks at this many at most. That bounds the work at a position that very many
/// different corners share.
const MAX_VERTICES_SEARCHED: usize = 12;
/// If any channel of a vertex colour is above this, the file's colours run from 0 to 255, and not from 0 to 1.
const MAX_UNIT_COLOR: f32 = 2.0;
/// The number of the material that faces have before any `usemtl`. Named materials are numbered from 1.
const DEFAULT_MATERIAL: usize = 0;

/// Faces that agree in all of these go into the same piece. The pieces are sorted by these fields, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct PieceKey {
    material: usize,
    has_uvs: bool,
    has_normals: bool,
}

/// Remembers the vertex that a piece has made for a corner, so that equal corners can share it. The records of one
/// position form a linked list, newest first.
struct VertexRecord {
    piece: u32,
    uv: Option<ListIndex>,
    normal: Option<ListIndex>,
    /// The vertex's index in the piece's mesh.
    vertex: u32,
    /// The record that was made before this one for the same position.
    previous: Option<ListIndex>,
}

/// A face that names vertices which come later in the file. It is read again at the end.
struct DeferredFace<'a> {
    /// The offset of the statement in the file, in bytes.
    start: usize,
    statement: Cow<'a, [u8]>,
    material: usize,
    smoothing: Smoothing,
}

/// Everything that has been read from the file so far.
#[derive(Default)]
struct ObjReader {
    positions: Vec<Vec3>,
    /// The colour of each position, up to the last one that has a colour. A position without one has NaN.
    colors: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// The text of each `mtllib` statement.
    libraries: Vec<Vec<u8>>,
    /// The number of each material that `usemtl` has named.
    material_numbers: HashMap<Vec<u8>, usize>,
    current_material: usize,
    current_smoothing: Smoothing,

    pieces: Vec<(PieceKey, Triangles)>,
    piece_indices: HashMap<PieceKey, usize>,
    current_piece: usize,

    records: Vec<VertexRecord>,
    /// For each position, the newest of its `records`.
    newest_record: Vec<Option<ListIndex>>,

    /// The corners of the face that is being read. All faces reuse this list and the next, to avoid allocations.
    face_corners: Vec<FaceCorner>,
    face_vertices: Vec<u32>,
}

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let bytes = &*without_bom(bytes);
    check_size(bytes)?;

    let mut reader = ObjReader::default();
    reader.read_statements(bytes, import)?;

    let materials = mtl::load_materials(&reader.libraries, &reader.material_numbers, import);
    let are_colors_bytes = reader.colors.iter().any(|color| color.max_element() > MAX_UNIT_COLOR);
    let white = if are_colors_bytes { 255.0 } else { 1.0 };
    reader.pieces.sort_by_key(|(key, _)| *key);

    let mut pieces = Pieces::new();
    for (key, mut mesh) in reader.pieces {
        finish_colors(&mut mesh, white);
        pieces.push((mesh, materials[key.material].clone()));
    }
    Ok(pieces)
}

/// Refuses a file that has too many triangles, before any is stored.
fn check_size(bytes: &[u8]) -> Result<()> {
    // A face has fewer triangles than separators, and those are far quicker to count.
    let count_in = |chunk: &[u8]| b" \t\\".map(|separator| memchr::memchr_iter(separator, chunk).count() as u64);
    let separator_count = bytes.chunks(CACHED_BYTES).flat_map(count_in).sum();
    if check_triangle_count(separator_count).is_ok() {
        return Ok(());
    }

    let mut triangle_count = 0;
    for (_, statement) in statements(bytes) {
        let (keyword, corners) = keyword_and_rest(&statement);
        if keyword == b"f" {
            triangle_count += words(corners).count().saturating_sub(2) as u64;
            check_triangle_count(triangle_count)?;
        }
    }
    Ok(())
}

/// Scales the vertex colours so that `white` becomes 1, and fills in the missing ones, which are NaN until here. If all
/// are missing, the mesh gets no colours.
fn finish_colors(mesh: &mut Triangles, white: f32) {
    if mesh.colors.iter().all(|color| color.is_nan()) {
        mesh.colors = Vec::new();
        return;
    }
    mesh.colors.resize(mesh.positions.len(), Vec3::NAN);
    for color in &mut mesh.colors {
        *color = if color.is_nan() { DEFAULT_VERTEX_COLOR } else { *color / white };
    }
}

/// Parses what follows `s`. A group that has a name in place of a number counts as group 1.
fn parse_smoothing(text: &[u8]) -> Smoothing {
    match words(text).next() {
        None | Some(b"off" | b"0") => Smoothing::Off,
        Some(group) => Smoothing::Group(parse_number(group).unwrap_or(1.0) as u32),
    }
}

impl ObjReader {
    fn read_statements(&mut self, bytes: &[u8], import: &mut Import) -> Result<()> {
        let mut deferred_faces = Vec::new();
        for (count, (start, statement)) in statements(bytes).enumerate() {
            if count.is_multiple_of(STATEMENTS_PER_REPORT) {
                report_progress(start, bytes.len())?;
            }
            let Err(problem) = self.read_statement(&statement, import) else { continue };

            // A face may name vertices that come later in the file. But a negative index counts back from where the
            // face stands, so it would mean another vertex at the end.
            let may_succeed_later = problem.cause.key == "index-out-of-range" && !statement.contains(&b'-');
            if !may_succeed_later {
                return Err(error_at_byte(problem, bytes, start));
            }
            deferred_faces.push(DeferredFace {
                start,
                statement,
                material: self.current_material,
                smoothing: self.current_smoothing,
            });
        }

        for face in deferred_faces {
            self.current_material = face.material;
            self.current_smoothing = face.smoothing;
            self.read_statement(&face.statement, import)
                .map_err(|problem| error_at_byte(problem, bytes, face.start))?;
        }
        Ok(())
    }

    fn read_statement(&mut self, statement: &[u8], import: &mut Import) -> Result<()> {
        let (keyword, rest) = keyword_and_rest(statement);
        match keyword {
            b"v" => self.read_position(rest, import)?,
            b"vt" => {
                let (uv, _) = parse_numbers(rest, 1)?;
                self.uvs.push(DVec2::from_array(uv).as_vec2());
            }
            b"vn" => {
                let (normal, _) = parse_numbers(rest, 3)?;
                self.normals.push(DVec3::from_array(normal).as_vec3());
            }
            b"f" => self.read_face(rest)?,
            b"s" => self.current_smoothing = parse_smoothing(rest),
            b"mtllib" if !rest.is_empty() => self.libraries.push(rest.into()),
            b"usemtl" => self.current_material = self.material_number(rest),
            b"l" | b"p" => import.warn_ignored("l, p"),
            b"curv" | b"surf" => import.warn_ignored("curv, surf"),
            _ => {}
        }
        Ok(())
    }

    /// Reads `x y z`, which a colour may follow.
    fn read_position(&mut self, text: &[u8], import: &mut Import) -> Result<()> {
        let (numbers, count) = parse_numbers(text, 3)?;
        let [x, y, z, red, green, blue] = numbers;
        let has_color = count == numbers.len();
        if has_color {
            self.colors.resize(self.positions.len(), Vec3::NAN);
            self.colors.push(DVec3::new(red, green, blue).as_vec3());
        }
        self.positions.push(import.relative_to_origin(DVec3::new(x, y, z)));
        self.newest_record.push(None);
        Ok(())
    }

    /// Returns the number of the named material. A new name gets the next number.
    fn material_number(&mut self, name: &[u8]) -> usize {
        if name.is_empty() || name == b"(null)" {
            return DEFAULT_MATERIAL;
        }
        let next_number = self.material_numbers.len() + 1;
        *self.material_numbers.entry(name.into()).or_insert(next_number)
    }

    fn read_face(&mut self, text: &[u8]) -> Result<()> {
        parse_corners(text, [self.positions.len(), self.uvs.len(), self.normals.len()], &mut self.face_corners)?;
        // An attribute that only some corners have cannot be used.
        self.select_piece(PieceKey {
            material: self.current_material,
            has_uvs: self.face_corners.iter().all(|corner| corner.uv.is_some()),
            has_normals: self.face_corners.iter().all(|corner| corner.normal.is_some()),
        });

        self.face_vertices.clear();
        for index in 0..self.face_corners.len() {
            let corner = self.face_corners[index];
            let vertex = self.find_vertex(corner).unwrap_or_else(|| self.add_vertex(corner));
            self.face_vertices.push(vertex);
        }

        let (_, mesh) = &mut self.pieces[self.current_piece];
        let earlier_triangles = mesh.indices.len();
        mesh.add_polygon(&self.face_vertices)?;
        // A mesh has no list of smoothing groups until a face needs one.
        if self.current_smoothing != Smoothing::ByAngle {
            mesh.smoothing.resize(earlier_triangles, Smoothing::ByAngle);
            mesh.smoothing.resize(mesh.indices.len(), self.current_smoothing);
        }
        Ok(())
    }

    /// Makes the piece with this key the current one, and creates it if there is none.
    fn select_piece(&mut self, key: PieceKey) {
        // Most faces go into the same piece as the face before, and need no lookup.
        if self.pieces.get(self.current_piece).is_some_and(|(current_key, _)| *current_key == key) {
            return;
        }
        self.current_piece = *self.piece_indices.entry(key).or_insert(self.pieces.len());
        if self.current_piece == self.pieces.len() {
            self.pieces.push((key, Triangles::default()));
        }
    }

    /// Looks for a vertex that the current piece has already made for an equal corner.
    fn find_vertex(&self, corner: FaceCorner) -> Option<u32> {
        let mut next_record = self.newest_record[corner.position.get()];
        for _ in 0..MAX_VERTICES_SEARCHED {
            let record = &self.records[next_record?.get()];
            if record.piece == self.current_piece as u32 && record.uv == corner.uv && record.normal == corner.normal {
                return Some(record.vertex);
            }
            next_record = record.previous;
        }
        None
    }

    /// Adds a vertex for the corner to the current piece, and returns its index there.
    fn add_vertex(&mut self, corner: FaceCorner) -> u32 {
        let (key, mesh) = &mut self.pieces[self.current_piece];
        let position = corner.position.get();
        let vertex = mesh.positions.len() as u32;

        let previous = self.newest_record[position].replace(ListIndex::new(self.records.len()));
        self.records.push(VertexRecord {
            piece: self.current_piece as u32,
            uv: corner.uv,
            normal: corner.normal,
            vertex,
            previous,
        });

        if let Some(color) = self.colors.get(position) {
            mesh.colors.resize(vertex as usize, Vec3::NAN);
            mesh.colors.push(*color);
        }
        mesh.positions.push(self.positions[position]);
        if key.has_uvs
            && let Some(uv) = corner.uv
        {
            mesh.uvs.push(self.uvs[uv.get()]);
        }
        if key.has_normals
            && let Some(normal) = corner.normal
        {
            mesh.normals.push(self.normals[normal.get()]);
        }
        vertex
    }
}
