//! Reads STL, in binary or as text. The file's normals are not used: it has only one for each face, and that is often
//! zero. Normals that are computed from the geometry are better.

use std::ops::Range;

use bevy::math::{DVec3, Vec3};

use super::text::{error_at_byte, expected_number, keyword_and_rest, parse_number, statements, without_bom, words};
use super::{DEFAULT_VERTEX_COLOR, Import, Pieces, check_triangle_count};
use crate::base::{Result, msg, report_progress};
use crate::geometry::Triangles;
use crate::optics::{TexturedMaterial, from_bytes};

/// This many bytes at the start of a file are examined to tell text from binary.
const SAMPLED_BYTES: usize = 512;
/// A binary file has a header of this length, then the number of facets, and then a record for each facet.
const HEADER_BYTES: usize = 80;
/// A record holds a normal, three corners, and 16 attribute bits.
const RECORD_BYTES: usize = 50;
/// Where a record has its corners and its attribute bits, in bytes from its start.
const CORNER_BYTES: Range<usize> = 12..48;
const ATTRIBUTE_OFFSET: usize = 48;
/// The attribute bits may hold a colour, with this many bits for each channel. The top bit is then a flag.
const CHANNEL_BITS: u16 = 5;
const CHANNEL_MASK: u16 = (1 << CHANNEL_BITS) - 1;
const COLOR_FLAG: u16 = 1 << 15;
/// In a header from Materialise's programs, the colour of the whole model follows this text.
const COLOR_MARKER: &[u8] = b"COLOR=";

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let mut mesh = if is_text(bytes) { read_text(&without_bom(bytes), import)? } else { read_binary(bytes)? };
    // Facets share no vertices, so every three positions are a triangle.
    let facet_count = mesh.positions.len() as u32 / 3;
    mesh.indices = (0..facet_count).map(|facet| [3 * facet, 3 * facet + 1, 3 * facet + 2]).collect();
    Ok(vec![(mesh, TexturedMaterial::default())])
}

fn is_text(bytes: &[u8]) -> bool {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(SAMPLED_BYTES)]);
    // A binary file may start with "solid" too, but the count that follows its header has a zero byte.
    start.trim_start().to_lowercase().starts_with("solid") && !start.contains('\0')
}

fn read_text(bytes: &[u8], import: &mut Import) -> Result<Triangles> {
    let mut mesh = Triangles::default();
    let mut facet_count = 0;
    let mut has_ended = false;
    for (start, statement) in statements(bytes) {
        let (keyword, rest) = keyword_and_rest(&statement);
        if keyword.eq_ignore_ascii_case(b"vertex") {
            let point = parse_point(rest).ok_or_else(|| error_at_byte(expected_number(), bytes, start))?;
            mesh.positions.push(import.relative_to_origin(point));
        } else if keyword.eq_ignore_ascii_case(b"endfacet") {
            facet_count += 1;
            if mesh.positions.len() != 3 * facet_count {
                return Err(error_at_byte(msg!("facet-not-triangle"), bytes, start));
            }
            check_triangle_count(facet_count as u64)?;
            report_progress(start, bytes.len())?;
        } else if keyword.eq_ignore_ascii_case(b"endsolid") {
            has_ended = true;
        } else if keyword.eq_ignore_ascii_case(b"facet") {
            // Another solid may follow one that has ended.
            has_ended = false;
        }
    }
    if has_ended && mesh.positions.len() == 3 * facet_count { Ok(mesh) } else { Err(msg!("file-cut-off").into()) }
}

fn parse_point(text: &[u8]) -> Option<DVec3> {
    let mut numbers = words(text).map_while(parse_number);
    Some(DVec3::new(numbers.next()?, numbers.next()?, numbers.next()?))
}

fn read_binary(bytes: &[u8]) -> Result<Triangles> {
    let (header, rest) = bytes.split_at_checked(HEADER_BYTES).ok_or(msg!("file-cut-off"))?;
    let (count_bytes, rest) = rest.split_first_chunk().ok_or(msg!("file-cut-off"))?;
    let facet_count = u32::from_le_bytes(*count_bytes);
    check_triangle_count(facet_count.into())?;

    let record_bytes = rest.get(..facet_count as usize * RECORD_BYTES).ok_or(msg!("file-cut-off"))?;
    let (records, _) = record_bytes.as_chunks::<RECORD_BYTES>();
    let positions = records.iter().flat_map(corners_of).collect();
    let attributes: Vec<u16> = records.iter().map(attribute_bits_of).collect();
    let colors = facet_colors(header, &attributes).into_iter().flat_map(|color| [color; 3]).collect();
    Ok(Triangles { positions, colors, ..Triangles::default() })
}

fn corners_of(record: &[u8; RECORD_BYTES]) -> [Vec3; 3] {
    let (floats, _) = record[CORNER_BYTES].as_chunks::<{ size_of::<f32>() }>();
    let float = |index: usize| f32::from_le_bytes(floats[index]);
    [0, 3, 6].map(|first| Vec3::new(float(first), float(first + 1), float(first + 2)))
}

fn attribute_bits_of(record: &[u8; RECORD_BYTES]) -> u16 {
    u16::from_le_bytes([record[ATTRIBUTE_OFFSET], record[ATTRIBUTE_OFFSET + 1]])
}

/// Returns the colour of each facet, or nothing if the file has no colours. There are two conventions for them, and
/// only Materialise's puts a colour in the header.
fn facet_colors(header: &[u8], attributes: &[u16]) -> Vec<Vec3> {
    if let Some(model_color) = header_color(header) {
        if attributes.iter().all(|bits| *bits == 0) {
            return vec![model_color; attributes.len()];
        }
        attributes.iter().map(|&bits| materialise_color(bits, model_color)).collect()
    } else if attributes.iter().any(|bits| bits & COLOR_FLAG != 0) {
        attributes.iter().map(|&bits| viscam_color(bits)).collect()
    } else {
        Vec::new()
    }
}

fn header_color(header: &[u8]) -> Option<Vec3> {
    let start = memchr::memmem::find(header, COLOR_MARKER)? + COLOR_MARKER.len();
    header[start..].first_chunk().copied().map(from_bytes)
}

/// Materialise puts red in the low bits, and sets the flag for a facet that has the colour of the whole model.
fn materialise_color(bits: u16, model_color: Vec3) -> Vec3 {
    if bits & COLOR_FLAG != 0 { model_color } else { Vec3::new(channel(bits, 0), channel(bits, 1), channel(bits, 2)) }
}

/// VisCAM puts blue in the low bits, and sets the flag for a facet that has a colour of its own.
fn viscam_color(bits: u16) -> Vec3 {
    if bits & COLOR_FLAG != 0 {
        Vec3::new(channel(bits, 2), channel(bits, 1), channel(bits, 0))
    } else {
        DEFAULT_VERTEX_COLOR
    }
}

/// Returns one channel of a packed colour, from 0 to 1. Channel 0 is in the lowest bits.
fn channel(bits: u16, index: u16) -> f32 {
    f32::from((bits >> (index * CHANNEL_BITS)) & CHANNEL_MASK) / f32::from(CHANNEL_MASK)
}
