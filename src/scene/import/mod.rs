//! Files to meshes and images: a file for each format.

mod bmp;
mod companions;
pub mod courses;
mod gltf;
mod gltf_accessor;
mod gltf_json;
mod gltf_material;
mod gltf_uri;
pub mod image;
mod mtl;
mod obj;
mod ply;
mod polygon;
mod ppm;
mod stl;
#[cfg(test)]
mod tests;

mod text;
pub mod wgsl;
mod wgsl_size;

use std::sync::{Arc, OnceLock};

use bevy::math::{Vec2, Vec3};
pub use companions::Import;
pub use text::text_of;

use crate::base::{Diagnostic, Message, Result, catch_own_fault, limits, msg, report_progress};
use crate::geometry::{TriMesh, Triangles, backing, check_triangle_count};
use crate::optics::{Bounds, TexturedMaterial, decoded};

#[derive(Debug)]
pub struct Model {
    /// One for each material.
    pub parts: Vec<(Arc<TriMesh>, TexturedMaterial)>,
    /// The place in the file's own coordinates from which the meshes and `bounds` are measured.
    pub origin: Vec3,
    pub bounds: Bounds,
    /// Of the sphere around it, about the centre of `bounds`.
    pub radius: f32,
    /// Made from `parts` when linear light first needs them.
    linear_parts: OnceLock<Vec<(Arc<TriMesh>, TexturedMaterial)>>,
}

/// What a format's reader returns.
type Pieces = Vec<(Triangles, TexturedMaterial)>;

impl Model {
    /// The parts with their colours as the file has them, where that is linear light, as in glTF.
    pub fn linear_parts(&self) -> &[(Arc<TriMesh>, TexturedMaterial)] {
        let linear = |(mesh, material): &(Arc<TriMesh>, TexturedMaterial)| {
            let Some(base) = material.linear_base else { return (mesh.clone(), material.clone()) };
            let material = TexturedMaterial { base, ..material.clone() };
            if mesh.colors.is_empty() {
                return (mesh.clone(), material);
            }
            let colors = mesh.colors.iter().copied().map(decoded).collect();
            (Arc::new(TriMesh::from(Triangles { colors, ..Triangles::clone(mesh) })), material)
        };
        self.linear_parts.get_or_init(|| self.parts.iter().map(linear).collect())
    }

    pub fn triangle_count(&self) -> u64 {
        self.parts.iter().map(|(mesh, _)| mesh.indices.len() as u64).sum()
    }
}

impl Import {
    pub fn model(&mut self) -> Result<Model> {
        let file = self.file.clone();
        let bytes = file.read(limits::DATA_FILE_BYTES)?;
        catch_own_fault(|| self.decode(&bytes)).map_err(|problem| problem.in_file(file))
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Model> {
        let read = match self.file.extension().as_str() {
            "obj" => obj::read,
            "gltf" | "glb" => gltf::read,
            "stl" => stl::read,
            "ply" => ply::read,
            _ => return Err(msg!("unknown-format").into()),
        };
        read(bytes, self).and_then(|pieces| self.finish(pieces))
    }

    fn finish(&mut self, mut pieces: Pieces) -> Result<Model> {
        let origin = self.origin.unwrap_or_default();
        let dropped = pieces.iter_mut().map(|(mesh, _)| repair(mesh, origin)).sum::<Result<usize>>()?;
        let backed = backing::backed(&pieces.iter().map(|(mesh, _)| mesh).collect::<Vec<_>>());
        let mut parts = Vec::new();
        for ((mut mesh, material), backed) in pieces.into_iter().zip(backed) {
            report_progress(1, 1)?;
            let meshes = mesh.take_backed(&backed).into_iter().chain([mesh]).filter(|mesh| !mesh.indices.is_empty());
            parts.extend(meshes.map(|mesh| (Arc::new(TriMesh::from(mesh)), material.clone())));
        }
        let nothing = if dropped > 0 {
            msg!("vertex-not-finite", limit = limits::MAGNITUDE)
        } else {
            msg!("model-without-faces")
        };
        let bounds = parts.iter().map(|(mesh, _)| mesh.bounds).reduce(Bounds::union).ok_or(nothing)?;
        if dropped > 0 {
            self.warn(msg!("faces-dropped", count = dropped, limit = limits::MAGNITUDE));
        }
        let used = parts.iter().flat_map(|(mesh, _)| mesh.used_positions());
        let radius = used.map(|point| point.distance_squared(bounds.center())).fold(0.0, f32::max).sqrt();
        Ok(Model { parts, origin, bounds, radius, linear_parts: OnceLock::new() })
    }
}

fn damaged(detail: impl ToString) -> Diagnostic {
    msg!("model-damaged", detail = detail).into()
}

/// The same for a cause that we word ourselves, and so can give in the user's language.
fn damaged_because(cause: Message) -> Diagnostic {
    msg!("model-damaged", detail = cause).into()
}

fn check_index(index: u32, vertices: usize) -> Result<()> {
    if (index as usize) < vertices {
        Ok(())
    } else {
        Err(msg!("index-out-of-range", index = index, count = vertices).into())
    }
}

/// Replaces what is no number, and drops the triangles that have no place. Returns how many those were.
fn repair(mesh: &mut Triangles, origin: Vec3) -> Result<usize> {
    mesh.indices.as_flattened().iter().try_for_each(|&index| check_index(index, mesh.positions.len()))?;
    mesh.uvs.iter_mut().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Vec2::ZERO);
    mesh.colors.iter_mut().filter(|color| !color.is_finite()).for_each(|color| *color = Vec3::splat(0.8));
    let is_placed = |point: &Vec3| (*point + origin).abs().cmple(Vec3::splat(limits::MAGNITUDE)).all();
    if mesh.positions.iter().all(is_placed) {
        return Ok(0);
    }
    let kept: Vec<bool> =
        (0..mesh.indices.len()).map(|triangle| mesh.corners(triangle).iter().all(is_placed)).collect();
    mesh.keep_triangles(kept.iter().copied());
    mesh.positions.iter_mut().filter(|point| !is_placed(point)).for_each(|point| *point = Vec3::ZERO);
    Ok(kept.len() - mesh.indices.len())
}
