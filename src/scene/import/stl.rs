//! STL, binary or text. Its normals are one to a face, and often zero; those made from the geometry are better.

use bevy::math::{DVec3, Vec3};

use super::text::{error_at_byte, keyword_and_rest, number, statements, without_bom, words};
use super::{Import, Pieces, check_triangle_count};
use crate::base::{Result, msg, report_progress};
use crate::geometry::Triangles;
use crate::optics::{TexturedMaterial, from_bytes};

const HEADER: usize = 80;
const RECORD: usize = 50;

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(512)]);
    // Binary files may start with "solid" too, but the count that follows their header has a zero byte.
    let is_text = start.trim_start().to_lowercase().starts_with("solid") && !start.contains('\0');
    let mut mesh = if is_text { text(&without_bom(bytes), import)? } else { binary(bytes)? };
    mesh.indices = (0..mesh.positions.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
    Ok(vec![(mesh, TexturedMaterial::default())])
}

fn text(bytes: &[u8], import: &mut Import) -> Result<Triangles> {
    let (mut mesh, mut has_ended, mut facet_start) = (Triangles::default(), false, 0);
    for (start, statement) in statements(bytes) {
        let (keyword, rest) = keyword_and_rest(&statement);
        let is = |wanted: &str| keyword.eq_ignore_ascii_case(wanted.as_bytes());
        if is("vertex") {
            let mut numbers = words(rest).map_while(number);
            let [Some(x), Some(y), Some(z)] = [(); 3].map(|()| numbers.next()) else {
                return Err(error_at_byte(msg!("line-unreadable", detail = msg!("expected-number")), bytes, start));
            };
            mesh.positions.push(import.relative_to_origin(DVec3::new(x, y, z)));
        } else if is("endfacet") {
            if mesh.positions.len() != facet_start + 3 {
                return Err(error_at_byte(msg!("facet-not-triangle"), bytes, start));
            }
            facet_start += 3;
            check_triangle_count(facet_start as u64 / 3)?;
            report_progress(start, bytes.len())?;
        }
        has_ended = is("endsolid") || (has_ended && !is("facet"));
    }
    if has_ended && mesh.positions.len() == facet_start { Ok(mesh) } else { Err(msg!("file-cut-off").into()) }
}

fn binary(bytes: &[u8]) -> Result<Triangles> {
    let (count, records) = bytes.get(HEADER..).and_then(<[u8]>::split_first_chunk).ok_or(msg!("file-cut-off"))?;
    let count = u32::from_le_bytes(*count);
    check_triangle_count(count.into())?;
    let (records, _) = records.get(..count as usize * RECORD).ok_or(msg!("file-cut-off"))?.as_chunks::<RECORD>();
    let point =
        |bytes: &[u8; 12]| Vec3::from_array(std::array::from_fn(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis])));
    let positions = records.iter().flat_map(|record| record[12..48].as_chunks().0.iter().map(point)).collect();
    let attributes: Vec<u16> = records.iter().map(|record| u16::from_le_bytes([record[48], record[49]])).collect();
    let colors = facet_colors(&bytes[..HEADER], &attributes).into_iter().flat_map(|color| [color; 3]).collect();
    Ok(Triangles { positions, colors, ..Triangles::default() })
}

/// Materialise's have red in the low bits, with the top bit set for the header's colour. VisCAM's have blue there,
/// with the top bit set for a colour of the facet's own.
fn facet_colors(header: &[u8], attributes: &[u16]) -> Vec<Vec3> {
    let color = |bits: u16, shifts: [u16; 3]| Vec3::from(shifts.map(|shift| f32::from(bits >> shift & 31) / 31.0));
    let whole =
        memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk().copied()).map(from_bytes);
    let (all_unset, any_marked) =
        (attributes.iter().all(|bits| *bits == 0), attributes.iter().any(|bits| bits >> 15 == 1));
    let facet = |&bits: &u16| match (whole, bits >> 15 == 1) {
        (Some(whole), is_marked) if is_marked || all_unset => whole,
        (Some(_), _) => color(bits, [0, 5, 10]),
        (None, true) => color(bits, [10, 5, 0]),
        (None, false) => Vec3::splat(0.8),
    };
    attributes.iter().filter(|_| whole.is_some() || any_marked).map(facet).collect()
}
