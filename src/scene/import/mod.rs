//! Reads the files that a scene names: models, images and shaders. Each format has a module of its own.

mod bmp;
mod companions;
mod context;
pub mod courses;
pub mod glsl;
mod gltf;
mod gltf_accessor;
mod gltf_json;
mod gltf_material;
mod gltf_primitive;
mod gltf_uri;
pub mod image;
mod mtl;
mod mtl_maps;
mod mtl_material;
mod obj;
mod obj_numbers;
mod ply;
mod ply_text;
mod polygon;
mod ppm;
mod stl;
#[cfg(test)]
mod tests;
mod text;
pub mod wgsl;
mod wgsl_comments;
mod wgsl_errors;
mod wgsl_inspect;
mod wgsl_size;

use std::sync::{Arc, OnceLock};

use bevy::math::{Vec2, Vec3};
pub use context::Import;
pub use text::decode_text;

use crate::base::{Diagnostic, Message, Result, catch_own_fault, limits, msg, report_progress};
use crate::geometry::{TriMesh, Triangles, backing, check_triangle_count};
use crate::optics::{Bounds, TexturedMaterial, decoded};

/// The light grey of a vertex that has no usable colour, in a mesh whose other vertices have colours.
const DEFAULT_VERTEX_COLOR: Vec3 = Vec3::splat(0.8);

/// What a format's reader returns: triangles that are not yet checked, each group with its material.
type Pieces = Vec<(Triangles, TexturedMaterial)>;

/// A finished mesh of a model, and its material.
type ModelPart = (Arc<TriMesh>, TexturedMaterial);

/// A model file, loaded and ready to draw.
#[derive(Debug)]
pub struct Model {
    /// The meshes. Each has a single material.
    pub parts: Vec<ModelPart>,
    /// The point, in the file's own coordinates, from which the meshes and `bounds` are measured.
    pub origin: Vec3,
    pub bounds: Bounds,
    /// The radius of the bounding sphere whose centre is the centre of `bounds`.
    pub radius: f32,
    /// These are made from `parts` when a scene in linear light first needs them.
    linear_parts: OnceLock<Vec<ModelPart>>,
}

impl Model {
    /// The parts for a scene that is lit in linear light. If the file gives linear colours, as glTF does, these parts
    /// have the file's own values.
    pub fn linear_parts(&self) -> &[ModelPart] {
        self.linear_parts.get_or_init(|| self.parts.iter().map(with_linear_colors).collect())
    }

    pub fn triangle_count(&self) -> u64 {
        self.parts.iter().map(|(mesh, _)| mesh.indices.len() as u64).sum()
    }
}

/// Returns the part with the linear colours that its file gave, or unchanged if the file's colours were not linear.
fn with_linear_colors((mesh, material): &ModelPart) -> ModelPart {
    let Some(base) = material.linear_base else { return (mesh.clone(), material.clone()) };
    let material = TexturedMaterial { base, ..material.clone() };
    if mesh.colors.is_empty() {
        return (mesh.clone(), material);
    }

    let colors = mesh.colors.iter().copied().map(decoded).collect();
    let linear_mesh = TriMesh::from(Triangles { colors, ..Triangles::clone(mesh) });
    (Arc::new(linear_mesh), material)
}

impl Import {
    /// Reads the file as a model. Its extension decides the format.
    pub fn read_model(&mut self) -> Result<Model> {
        let file = self.file.clone();
        let bytes = file.read(limits::DATA_FILE_BYTES)?;
        catch_own_fault(|| self.decode(&bytes)).map_err(|problem| problem.in_file(file))
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Model> {
        let pieces = match self.file.extension().as_str() {
            "obj" => obj::read(bytes, self)?,
            "gltf" | "glb" => gltf::read(bytes, self)?,
            "stl" => stl::read(bytes, self)?,
            "ply" => ply::read(bytes, self)?,
            _ => return Err(msg!("unknown-format").into()),
        };
        self.build_model(pieces)
    }

    /// Does the steps that all formats share: repairs the pieces, makes meshes of them, and measures the whole.
    fn build_model(&mut self, mut pieces: Pieces) -> Result<Model> {
        let origin = self.origin.unwrap_or_default();
        let mut dropped_triangles = 0;
        for (mesh, _) in &mut pieces {
            dropped_triangles += repair(mesh, origin)?;
        }

        let parts = build_parts(pieces)?;
        let Some(bounds) = parts.iter().map(|(mesh, _)| mesh.bounds).reduce(Bounds::union) else {
            if dropped_triangles > 0 {
                return Err(msg!("vertex-not-finite", limit = limits::MAGNITUDE).into());
            }
            return Err(msg!("model-without-faces").into());
        };
        if dropped_triangles > 0 {
            self.warn(msg!("faces-dropped", count = dropped_triangles, limit = limits::MAGNITUDE));
        }

        let positions = parts.iter().flat_map(|(mesh, _)| mesh.used_positions());
        let squared_radius = positions.map(|point| point.distance_squared(bounds.center())).fold(0.0, f32::max);
        Ok(Model { parts, origin, bounds, radius: squared_radius.sqrt(), linear_parts: OnceLock::new() })
    }
}

/// Makes a mesh of each piece that has triangles. Triangles that lie back to back with others get a separate mesh,
/// which shows only its front.
fn build_parts(pieces: Pieces) -> Result<Vec<ModelPart>> {
    let all_triangles: Vec<&Triangles> = pieces.iter().map(|(triangles, _)| triangles).collect();
    let is_backed_by_piece = backing::backed(&all_triangles);

    let mut parts = Vec::new();
    for ((mut triangles, material), is_backed) in pieces.into_iter().zip(is_backed_by_piece) {
        // The reading is complete, but this lets the user cancel between pieces.
        report_progress(1, 1)?;
        let front_only = triangles.take_backed(&is_backed);
        for group in front_only.into_iter().chain([triangles]) {
            if !group.indices.is_empty() {
                parts.push((Arc::new(TriMesh::from(group)), material.clone()));
            }
        }
    }
    Ok(parts)
}

/// Replaces texture coordinates and colours that are not finite, and drops each triangle that has a corner that is
/// not finite or is too far away. Returns the number of dropped triangles.
fn repair(mesh: &mut Triangles, origin: Vec3) -> Result<usize> {
    check_indices(mesh.indices.as_flattened(), mesh.positions.len())?;
    for uv in &mut mesh.uvs {
        if !uv.is_finite() {
            *uv = Vec2::ZERO;
        }
    }
    for color in &mut mesh.colors {
        if !color.is_finite() {
            *color = DEFAULT_VERTEX_COLOR;
        }
    }

    // NaN fails this comparison too.
    let is_in_range = |point: &Vec3| (*point + origin).abs().cmple(Vec3::splat(limits::MAGNITUDE)).all();
    if mesh.positions.iter().all(is_in_range) {
        return Ok(0);
    }

    let is_kept: Vec<bool> =
        (0..mesh.indices.len()).map(|triangle| mesh.corners(triangle).iter().all(is_in_range)).collect();
    mesh.keep_triangles(is_kept.iter().copied());
    for point in &mut mesh.positions {
        if !is_in_range(point) {
            *point = Vec3::ZERO;
        }
    }
    Ok(is_kept.len() - mesh.indices.len())
}

/// The error for a damaged model, with a library's own description of the damage.
fn damaged(detail: impl ToString) -> Diagnostic {
    msg!("model-damaged", detail = detail).into()
}

/// The error for a damaged model, with a cause of ours, which can be shown in the user's language.
fn damaged_because(cause: Message) -> Diagnostic {
    msg!("model-damaged", detail = cause).into()
}

/// Fails if any index names a vertex that does not exist.
fn check_indices(indices: &[u32], vertex_count: usize) -> Result<()> {
    match indices.iter().find(|&&index| index as usize >= vertex_count) {
        Some(&index) => Err(msg!("index-out-of-range", index = index, count = vertex_count).into()),
        None => Ok(()),
    }
}
