//! Files to meshes and images: a file for each format.

mod companions;
pub mod courses;
mod gltf;
mod gltf_material;
mod gltf_uri;
pub mod image;
mod mtl;
mod obj;
mod ply;
mod polygon;
mod stl;
#[cfg(test)]
mod tests;
mod text;
pub mod wgsl;
mod wgsl_size;

use std::sync::Arc;

pub use companions::Import;
pub use text::text_of;

use crate::base::{Diagnostic, Result, catch_panic, limits, msg};
use crate::geometry::{TriMesh, Triangles, check_triangle_count};
use crate::optics::{Bounds, TexturedMaterial};

#[derive(Debug)]
pub struct Model {
    /// One for each material.
    pub parts: Vec<(Arc<TriMesh>, TexturedMaterial)>,
    pub bounds: Bounds,
    /// Of the sphere around it, about the centre of `bounds`.
    pub radius: f32,
}

/// What a format's reader returns.
type Pieces = Vec<(Triangles, TexturedMaterial)>;

impl Model {
    pub fn triangle_count(&self) -> u64 {
        self.parts.iter().map(|(mesh, _)| mesh.indices.len() as u64).sum()
    }
}

impl Import {
    pub fn model(&mut self) -> Result<Model> {
        let file = self.file.clone();
        let read = match file.extension().as_str() {
            "obj" => obj::read,
            "gltf" | "glb" => gltf::read,
            "stl" => stl::read,
            "ply" => ply::read,
            _ => return Err(Diagnostic::new(file, msg!("unknown-format"))),
        };
        let bytes = file.read(limits::DATA_FILE_BYTES)?;
        let pieces = catch_panic(|| read(&bytes, self)).unwrap_or_else(|detail| Err(damaged(detail)));
        drop(bytes);
        pieces.and_then(finish).map_err(|problem| problem.in_file(file))
    }
}

fn damaged(detail: impl ToString) -> Diagnostic {
    msg!("model-damaged", detail = detail).into()
}

fn check_index(index: u32, vertices: usize) -> Result<()> {
    if (index as usize) < vertices {
        Ok(())
    } else {
        Err(msg!("index-out-of-range", index = index, count = vertices).into())
    }
}

fn finish(pieces: Pieces) -> Result<Model> {
    let mut parts = Vec::new();
    for (triangles, material) in pieces.into_iter().filter(|(triangles, _)| !triangles.indices.is_empty()) {
        for &index in triangles.indices.as_flattened() {
            check_index(index, triangles.positions.len())?;
        }
        let sane =
            triangles.positions.iter().all(|point| point.is_finite() && point.abs().max_element() <= limits::MAGNITUDE)
                && triangles.uvs.iter().all(|uv| uv.is_finite())
                && triangles.colors.iter().all(|color| color.is_finite());
        if !sane {
            return Err(msg!("vertex-not-finite", limit = limits::MAGNITUDE).into());
        }
        parts.push((Arc::new(TriMesh::from(triangles)), material));
    }
    let bounds = parts.iter().map(|(mesh, _)| mesh.bounds).reduce(Bounds::union).ok_or(msg!("model-without-faces"))?;
    let used = parts.iter().flat_map(|(mesh, _)| mesh.used_positions());
    let radius = used.map(|point| point.distance_squared(bounds.center())).fold(0.0, f32::max).sqrt();
    Ok(Model { parts, bounds, radius })
}
