//! STL, binary or text.

use std::io::{Cursor, Read, Seek};

use bevy::math::Vec3;

use super::{Import, Pieces, check_triangle_count, damaged, text::text_of};
use crate::base::{Result, msg};
use crate::geometry::Triangles;
use crate::optics::TexturedMaterial;

const HEADER: usize = 80;
const RECORD: usize = 50;

pub fn read(bytes: &[u8], import: &mut Import) -> Result<Pieces> {
    let mut mesh = Triangles::default();
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(512)]);
    // Binary files may start with "solid" too, but the count that follows their header has a zero byte.
    if start.trim_start().to_lowercase().starts_with("solid") && !start.contains('\0') {
        let text = text_of(bytes).to_ascii_lowercase();
        check_triangle_count(text.matches("endfacet").count() as u64)?;
        // `stl_io` reads one solid, and only under a plain heading.
        let facets =
            text.lines().map(str::trim).filter(|line| !line.starts_with("solid") && !line.starts_with("endsolid"));
        let plain: Vec<&str> = ["solid model"].into_iter().chain(facets).chain(["endsolid model"]).collect();
        if !text.contains("endsolid") {
            return Err(msg!("file-cut-off").into());
        }
        collect(Cursor::new(plain.join("\n")), &mut mesh)?;
    } else {
        let (count, records) = bytes.get(HEADER..).and_then(<[u8]>::split_first_chunk).ok_or(msg!("file-cut-off"))?;
        let count = u32::from_le_bytes(*count);
        check_triangle_count(count.into())?;
        let records = records.get(..count as usize * RECORD).ok_or(msg!("file-cut-off"))?;
        if records.chunks(RECORD).any(|record| record[RECORD - 2..] != records[RECORD - 2..RECORD]) {
            import.ignore("facet colours");
        }
        let mut unlabelled = bytes.to_vec();
        unlabelled[0] = 0;
        collect(Cursor::new(unlabelled), &mut mesh)?;
    }
    Ok(vec![(mesh, TexturedMaterial::default())])
}

/// The file's normals are one to a face, and often zero; those made from the geometry are better.
fn collect(mut source: impl Read + Seek, mesh: &mut Triangles) -> Result<()> {
    for triangle in stl_io::create_stl_reader(&mut source).map_err(damaged)? {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(triangle.map_err(damaged)?.vertices.map(|vertex| Vec3::from(vertex.0)));
        mesh.indices.push([first, first + 1, first + 2]);
    }
    Ok(())
}
