//! Wavefront OBJ. `tobj` parses the geometry, from lines that are first put into the plain form that it expects.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufReader, Read, Write};

use bevy::math::{Vec2, Vec3};
use tobj::LoadError;

use super::text::{before_comment, keyword_and_rest, statements, text_of, words};
use super::{Import, Pieces, check_triangle_count, mtl};
use crate::base::{Diagnostic, Result, msg};
use crate::geometry::Triangles;

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let text = text_of(bytes);
    check_size(&text)?;
    let mut feed = Feed::new(statements(&text));
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    // `Feed` gives a line for each read, so it knows which one failed.
    let loaded = tobj::load_obj_buf(&mut BufReader::new(&mut feed), &options, |_| Err(LoadError::OpenFileFailed));
    let (groups, _) = loaded.map_err(|error| explain(error, &text, feed.line))?;
    if let Some(line) = feed.short_face {
        return Err(Diagnostic::from(msg!("face-too-short")).at_line(&text, line));
    }
    feed.ignored.iter().for_each(|feature| import.ignore(feature));

    // Groups with the same material and attributes become one piece.
    let mut pieces: BTreeMap<(usize, [bool; 3]), Triangles> = BTreeMap::new();
    for group in groups {
        let triangles = triangles(group.mesh)?;
        let attributes = [triangles.normals.is_empty(), triangles.uvs.is_empty(), triangles.colors.is_empty()];
        pieces.entry((group.name.parse().unwrap_or(0), attributes)).or_default().append(triangles);
    }
    let materials = mtl::materials(&feed.libraries, &feed.materials, import);
    Ok(pieces.into_iter().map(|((material, _), triangles)| (triangles, materials[material].clone())).collect())
}

/// Refuses too many triangles before any is stored.
fn check_size(text: &str) -> Result<()> {
    // A face has fewer triangles than spaces, and counting those is far quicker.
    let spaces = text
        .as_bytes()
        .chunks(255)
        .map(|chunk| u64::from(chunk.iter().map(|byte| u8::from(matches!(byte, b' ' | b'\t' | b'\\'))).sum::<u8>()));
    if check_triangle_count(spaces.sum()).is_ok() {
        return Ok(());
    }
    let mut count = 0;
    for (_, face) in statements(text).filter(|(_, statement)| keyword_and_rest(statement).0 == "f") {
        count += words(&face).count().saturating_sub(3) as u64;
        check_triangle_count(count)?;
    }
    Ok(())
}

/// Passes on the geometry and keeps the rest. Each group that it starts is named by its material's number.
struct Feed<I> {
    statements: I,
    line: usize,
    pending: io::Cursor<Vec<u8>>,
    libraries: Vec<String>,
    /// By name, from 1; 0 is no material.
    materials: HashMap<String, usize>,
    material: usize,
    /// The material, and whether faces have texture coordinates and normals. A group cannot mix these.
    group: Option<(usize, bool, bool)>,
    has_colors: Option<bool>,
    short_face: Option<usize>,
    ignored: Vec<&'static str>,
}

impl<'a, I: Iterator<Item = (usize, Cow<'a, str>)>> Feed<I> {
    fn new(statements: I) -> Self {
        Self {
            statements,
            line: 0,
            pending: io::Cursor::default(),
            libraries: Vec::new(),
            materials: HashMap::new(),
            material: 0,
            group: None,
            has_colors: None,
            short_face: None,
            ignored: Vec::new(),
        }
    }

    fn ignore(&mut self, feature: &'static str) {
        if !self.ignored.contains(&feature) {
            self.ignored.push(feature);
        }
    }

    fn translate(&mut self, statement: &str) -> io::Result<()> {
        let (keyword, whole) = keyword_and_rest(statement);
        let mut rest = before_comment(whole);
        let mut words = rest.split_ascii_whitespace();
        let padding = match keyword {
            "v" => {
                let (third, colored) = (words.nth(2), words.nth(2).is_some());
                let has_colors = *self.has_colors.get_or_insert(colored);
                if colored && !has_colors {
                    self.ignore("v … r g b");
                }
                // `tobj` would take a fourth number for the start of a colour.
                if let Some(third) = third.filter(|_| !(colored && has_colors)) {
                    rest = &rest[..third.as_ptr().addr() - rest.as_ptr().addr() + third.len()];
                }
                if has_colors && !colored { " 0.8 0.8 0.8\n" } else { "\n" }
            }
            "vt" => " 0\n",
            "vn" => "\n",
            "f" => {
                let first = words.next().unwrap_or_default().as_bytes();
                let mut indices = first.split(|byte| *byte == b'/').skip(1).map(|index| !index.is_empty());
                let group = (self.material, indices.next() == Some(true), indices.next() == Some(true));
                if self.group.replace(group) != Some(group) {
                    writeln!(self.pending.get_mut(), "g {}", self.material)?;
                }
                if words.nth(1).is_none() {
                    self.short_face.get_or_insert(self.line);
                }
                "\n"
            }
            _ => {
                self.note(keyword, whole);
                return Ok(());
            }
        };
        [keyword, " ", rest, padding]
            .into_iter()
            .for_each(|piece| self.pending.get_mut().extend_from_slice(piece.as_bytes()));
        Ok(())
    }

    fn note(&mut self, keyword: &str, rest: &str) {
        match keyword {
            "mtllib" if !rest.is_empty() => self.libraries.push(rest.to_owned()),
            "usemtl" if rest.is_empty() || rest == "(null)" => self.material = 0,
            "usemtl" => {
                let next = self.materials.len() + 1;
                self.material = *self.materials.entry(rest.to_owned()).or_insert(next);
            }
            "l" | "p" => self.ignore("l, p"),
            "curv" | "surf" => self.ignore("curv, surf"),
            _ => {}
        }
    }
}

impl<'a, I: Iterator<Item = (usize, Cow<'a, str>)>> Read for Feed<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.pending.position() as usize == self.pending.get_ref().len() {
            let Some((line, statement)) = self.statements.next() else { return Ok(0) };
            self.line = line;
            self.pending.set_position(0);
            self.pending.get_mut().clear();
            self.translate(&statement)?;
        }
        self.pending.read(buffer)
    }
}

fn triangles(mesh: tobj::Mesh) -> Result<Triangles> {
    let count = mesh.positions.len() / 3;
    // An attribute that only some corners of a face have cannot be used.
    let vectors = |numbers: &[f32]| -> Vec<Vec3> {
        if numbers.len() == 3 * count { numbers.chunks(3).map(Vec3::from_slice).collect() } else { Vec::new() }
    };
    let has_uvs = mesh.texcoords.len() == 2 * count;
    let mut triangles = Triangles {
        positions: vectors(&mesh.positions),
        normals: vectors(&mesh.normals),
        colors: vectors(&mesh.vertex_color),
        uvs: mesh.texcoords.chunks(2).filter(|_| has_uvs).map(Vec2::from_slice).collect(),
        indices: Vec::new(),
    };
    if triangles.colors.iter().any(|color| color.max_element() > 2.0) {
        triangles.colors.iter_mut().for_each(|color| *color /= 255.0);
    }
    if mesh.face_arities.is_empty() {
        triangles.indices = mesh.indices.as_chunks().0.to_vec();
    }
    let mut corners = &mesh.indices[..];
    for arity in mesh.face_arities {
        let face;
        (face, corners) = corners.split_at(arity as usize);
        triangles.add_polygon(face)?;
    }
    Ok(triangles)
}

fn explain(error: LoadError, text: &str, line: usize) -> Diagnostic {
    let (keyword, slot) = match error {
        LoadError::FaceVertexOutOfBounds => ("v", 0),
        LoadError::FaceTexCoordOutOfBounds => ("vt", 1),
        LoadError::FaceNormalOutOfBounds => ("vn", 2),
        _ => return Diagnostic::from(msg!("line-unreadable", detail = error)).at_line(text, line),
    };
    // `tobj` checks indices only at a group's end, so find the face again.
    let mut count: i64 = 0;
    for (line, statement) in statements(text) {
        let (found, rest) = keyword_and_rest(&statement);
        count += i64::from(found == keyword);
        let corners = words(rest).filter(|_| found == "f");
        let mut indices = corners.filter_map(|corner| corner.split('/').nth(slot)?.parse::<i64>().ok());
        if let Some(index) = indices.find(|index| !(1..=count).contains(&index.saturating_abs())) {
            return Diagnostic::from(msg!("index-out-of-range", index = index, count = count)).at_line(text, line);
        }
    }
    super::damaged(error)
}
