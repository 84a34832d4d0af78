//! Wavefront OBJ. No kept crate reads smoothing groups, names as bytes, and positions in double precision.

use std::collections::HashMap;

use bevy::math::{DVec3, Vec2, Vec3};

use super::text::{error_at_byte, keyword_and_rest, number, statements, without_bom, words};
use super::{Import, Pieces, check_triangle_count, mtl};
use crate::base::{Result, msg, report_progress};
use crate::geometry::{Triangles, normals::Smoothing};

const NONE: u32 = u32::MAX;
const UNPAINTED: Vec3 = Vec3::splat(0.8);

/// Indices of a position, texture coordinates and a normal.
type Corner = [u32; 3];
/// The material's number, and whether the faces have texture coordinates and normals.
type PieceKey = (usize, [bool; 2]);

/// The vertex that a piece has made for a corner.
struct VertexRecord {
    piece: u32,
    attributes: [u32; 2],
    vertex: u32,
    /// The one made before it at the same position.
    earlier: u32,
}

#[derive(Default)]
struct ObjReader {
    positions: Vec<Vec3>,
    /// As far as the last position that has one.
    colors: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    libraries: Vec<Vec<u8>>,
    /// By name, from 1; 0 is no material.
    materials: HashMap<Vec<u8>, usize>,
    material: usize,
    smoothing: Smoothing,
    pieces: Vec<(PieceKey, Triangles)>,
    piece_numbers: HashMap<PieceKey, usize>,
    piece: usize,
    /// For each position, the latest in `made`.
    latest: Vec<u32>,
    made: Vec<VertexRecord>,
    corners: Vec<Corner>,
    vertices: Vec<u32>,
}

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let bytes = &*without_bom(bytes);
    check_size(bytes)?;
    let (mut reader, mut early_faces) = (ObjReader::default(), Vec::new());
    for (count, (start, statement)) in statements(bytes).enumerate() {
        if count % 4096 == 0 {
            report_progress(start, bytes.len())?;
        }
        match reader.take(&statement, import) {
            // A face may name vertices that come later in the file.
            Err(problem) if problem.cause.key == "index-out-of-range" && !statement.contains(&b'-') => {
                early_faces.push((start, statement, reader.material, reader.smoothing));
            }
            outcome => outcome.map_err(|problem| error_at_byte(problem, bytes, start))?,
        }
    }
    for (start, statement, material, smoothing) in early_faces {
        (reader.material, reader.smoothing) = (material, smoothing);
        reader.take(&statement, import).map_err(|problem| error_at_byte(problem, bytes, start))?;
    }
    let materials = mtl::materials(&reader.libraries, &reader.materials, import);
    let in_bytes = reader.colors.iter().any(|color| color.max_element() > 2.0);
    reader.pieces.sort_by_key(|(key, _)| *key);
    let dress = |((material, _), mut mesh): (PieceKey, Triangles)| {
        // Those that are not painted are NaN so far.
        if mesh.colors.iter().all(|color| color.is_nan()) {
            mesh.colors = Vec::new();
        } else {
            mesh.colors.resize(mesh.positions.len(), Vec3::NAN);
        }
        let painted = |color: Vec3| if color.is_nan() { UNPAINTED } else { color / if in_bytes { 255.0 } else { 1.0 } };
        mesh.colors.iter_mut().for_each(|color| *color = painted(*color));
        (mesh, materials[material].clone())
    };
    Ok(reader.pieces.into_iter().map(dress).collect())
}

/// Refuses too many triangles before any is stored.
fn check_size(bytes: &[u8]) -> Result<()> {
    // A face has fewer triangles than spaces, and counting those is far quicker.
    if check_triangle_count(b" \t\\".iter().map(|space| memchr::memchr_iter(*space, bytes).count() as u64).sum())
        .is_ok()
    {
        return Ok(());
    }
    let mut count = 0;
    for (_, face) in statements(bytes).filter(|(_, statement)| keyword_and_rest(statement).0 == b"f") {
        count += words(&face).count().saturating_sub(3) as u64;
        check_triangle_count(count)?;
    }
    Ok(())
}

/// Up to `N`, and how many there were.
fn numbers<const N: usize>(rest: &[u8], least: usize) -> Result<([f64; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for (slot, word) in numbers.iter_mut().zip(words(rest)) {
        let Some(number) = number(word) else { break };
        (*slot, count) = (number, count + 1);
    }
    if count < least {
        Err(msg!("line-unreadable", detail = msg!("expected-number")).into())
    } else {
        Ok((numbers, count))
    }
}

/// From 1, or back from the end.
fn index(written: &[u8], count: usize) -> Result<u32> {
    let (is_negative, digits) = match written {
        [] => return Ok(NONE),
        [sign @ (b'-' | b'+'), digits @ ..] => (*sign == b'-', digits),
        digits => (false, digits),
    };
    let digit = |sum: u32, byte: &u8| sum.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?);
    match digits.iter().try_fold(0, digit) {
        Some(number) if (1..=count).contains(&(number as usize)) => {
            Ok(if is_negative { count as u32 - number } else { number - 1 })
        }
        Some(_) => Err(msg!("index-out-of-range", index = written.escape_ascii(), count = count).into()),
        None => Err(msg!("line-unreadable", detail = msg!("expected-whole-number")).into()),
    }
}

impl ObjReader {
    fn take(&mut self, statement: &[u8], import: &mut Import) -> Result<()> {
        let (keyword, rest) = keyword_and_rest(statement);
        match keyword {
            b"v" => {
                let ([x, y, z, red, green, blue], count) = numbers(rest, 3)?;
                if count == 6 {
                    self.colors.resize(self.positions.len(), Vec3::NAN);
                    self.colors.push(DVec3::new(red, green, blue).as_vec3());
                }
                self.positions.push(import.relative_to_origin(DVec3::new(x, y, z)));
                self.latest.push(NONE);
            }
            b"vt" => self.uvs.push(numbers(rest, 1)?.0.map(|it| it as f32).into()),
            b"vn" => self.normals.push(DVec3::from(numbers(rest, 3)?.0).as_vec3()),
            b"f" => self.face(rest)?,
            b"s" => {
                self.smoothing = match words(rest).next().unwrap_or_default() {
                    b"off" | b"0" | b"" => Smoothing::Off,
                    group => Smoothing::Group(number(group).unwrap_or(1.0) as u32),
                }
            }
            b"mtllib" if !rest.is_empty() => self.libraries.push(rest.into()),
            b"usemtl" if rest.is_empty() || rest == b"(null)" => self.material = 0,
            b"usemtl" => {
                let next = self.materials.len() + 1;
                self.material = *self.materials.entry(rest.into()).or_insert(next);
            }
            b"l" | b"p" => import.warn_ignored("l, p"),
            b"curv" | b"surf" => import.warn_ignored("curv, surf"),
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, rest: &[u8]) -> Result<()> {
        let counts = [self.positions.len(), self.uvs.len(), self.normals.len()];
        self.corners.clear();
        for word in words(rest) {
            let mut corner = [NONE; 3];
            for (slot, written) in word.split(|byte| *byte == b'/').take(3).enumerate() {
                // Some exporters write 0 for an attribute that a face lacks.
                corner[slot] = if slot > 0 && written == b"0" { NONE } else { index(written, counts[slot])? };
            }
            self.corners.push(corner);
        }
        if self.corners.len() < 3 || self.corners.iter().any(|corner| corner[0] == NONE) {
            return Err(msg!("face-too-short").into());
        }
        // An attribute that only some corners have cannot be used.
        let key = (self.material, [1, 2].map(|slot| self.corners.iter().all(|corner| corner[slot] != NONE)));
        if self.pieces.get(self.piece).is_none_or(|(current, _)| *current != key) {
            self.piece = *self.piece_numbers.entry(key).or_insert(self.pieces.len());
            self.pieces.extend((self.piece == self.pieces.len()).then(|| (key, Triangles::default())));
        }
        self.vertices.clear();
        for corner in 0..self.corners.len() {
            let vertex = self.vertex(self.corners[corner]);
            self.vertices.push(vertex);
        }
        let mesh = &mut self.pieces[self.piece].1;
        let before = mesh.indices.len();
        mesh.add_polygon(&self.vertices)?;
        if self.smoothing != Smoothing::ByAngle {
            mesh.smoothing.resize(before, Smoothing::ByAngle);
            mesh.smoothing.resize(mesh.indices.len(), self.smoothing);
        }
        Ok(())
    }

    fn vertex(&mut self, [position, uv, normal]: Corner) -> u32 {
        /// Bounds the work at a position that very many different corners share.
        const MOST_LOOKED_AT: usize = 12;
        let (piece, latest) = (self.piece as u32, &mut self.latest[position as usize]);
        let known = std::iter::successors(self.made.get(*latest as usize), |made| self.made.get(made.earlier as usize));
        if let Some(made) =
            known.take(MOST_LOOKED_AT).find(|made| made.piece == piece && made.attributes == [uv, normal])
        {
            return made.vertex;
        }
        let ((_, [has_uvs, has_normals]), mesh) = &mut self.pieces[self.piece];
        let (vertex, earlier) = (mesh.positions.len() as u32, std::mem::replace(latest, self.made.len() as u32));
        self.made.push(VertexRecord { piece, attributes: [uv, normal], vertex, earlier });
        if let Some(color) = self.colors.get(position as usize) {
            mesh.colors.resize(vertex as usize, Vec3::NAN);
            mesh.colors.push(*color);
        }
        mesh.positions.push(self.positions[position as usize]);
        mesh.uvs.extend(has_uvs.then(|| self.uvs[uv as usize]));
        mesh.normals.extend(has_normals.then(|| self.normals[normal as usize]));
        vertex
    }
}
