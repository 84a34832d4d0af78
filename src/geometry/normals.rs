//! Normals for meshes that come without them: smooth over curves, sharp at creases.

use bevy::{math::Vec3, platform::collections::HashMap};

use super::{Triangles, position_key};

/// Faces that meet at more than this many degrees keep a sharp edge.
const CREASE: f32 = 40.0;
/// Bounds the work at a vertex that very many faces share.
const MOST_NEIGHBOURS: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Smoothing {
    #[default]
    ByAngle,
    Off,
    /// Smooth with the others of this group, at any angle.
    Group(u32),
}

/// Gives every vertex a unit normal, keeping the usable ones that it has.
pub fn complete(mut mesh: Triangles) -> Triangles {
    mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    if mesh.normals.iter().all(|normal| *normal == Vec3::ZERO) {
        return generate(&mesh);
    }
    for triangle in 0..mesh.indices.len() {
        for index in mesh.indices[triangle] {
            if mesh.normals[index as usize] == Vec3::ZERO {
                mesh.normals[index as usize] = mesh.face_normal(triangle);
            }
        }
    }
    mesh
}

fn generate(mesh: &Triangles) -> Triangles {
    let faces: Vec<Vec3> = (0..mesh.indices.len()).map(|triangle| mesh.face_normal(triangle)).collect();
    let mut result = Triangles { indices: mesh.indices.clone(), sides: mesh.sides, ..Triangles::default() };
    let smoothing = |triangle: usize| mesh.smoothing.get(triangle).copied().unwrap_or_default();
    let smooth_above = CREASE.to_radians().cos();
    let mut neighbours: Vec<(usize, f32)> = Vec::new();
    let mut made: Vec<(usize, Vec3, u32)> = Vec::new();
    for fan in corners_by_place(mesh).chunk_by(|a, b| a.0 == b.0) {
        let corners = || fan.iter().map(|&(_, corner)| (corner as usize / 3, corner as usize % 3));
        neighbours.clear();
        neighbours.extend(
            corners()
                .step_by(fan.len().div_ceil(MOST_NEIGHBOURS))
                .map(|(triangle, corner)| (triangle, angle_at(mesh.corners(triangle), corner))),
        );
        made.clear();
        for (triangle, corner) in corners() {
            let own = faces[triangle];
            let least_cosine = match smoothing(triangle) {
                Smoothing::ByAngle => smooth_above,
                Smoothing::Off => f32::INFINITY,
                // A face at its back would cancel it.
                Smoothing::Group(_) => -0.7,
            };
            let is_alike =
                |other: usize| smoothing(other) == smoothing(triangle) && faces[other].dot(own) > least_cosine;
            let alike = neighbours.iter().filter(|(other, _)| is_alike(*other));
            let normal = alike.map(|(other, angle)| faces[*other] * *angle).sum::<Vec3>().normalize_or(own);
            let old = mesh.indices[triangle][corner] as usize;
            let same = |other: usize| {
                mesh.uvs.get(other) == mesh.uvs.get(old) && mesh.colors.get(other) == mesh.colors.get(old)
            };
            let known = made.iter().rev().take(MOST_NEIGHBOURS).find(|made| made.1 == normal && same(made.0));
            result.indices[triangle][corner] = known.map(|made| made.2).unwrap_or_else(|| {
                let new = result.positions.len() as u32;
                made.push((old, normal, new));
                result.positions.push(mesh.positions[old]);
                result.normals.push(normal.normalize_or(Vec3::Y));
                result.uvs.extend(mesh.uvs.get(old));
                result.colors.extend(mesh.colors.get(old));
                new
            });
        }
    }
    result
}

/// Every corner as (place, 3 × triangle + corner), sorted. Vertices split for a seam share their place.
fn corners_by_place(mesh: &Triangles) -> Vec<(u32, u32)> {
    let mut known: HashMap<[u32; 3], u32> = HashMap::default();
    let places: Vec<u32> = (mesh.positions.iter().zip(0..))
        .map(|(position, index)| *known.entry(position_key(*position)).or_insert(index))
        .collect();
    let mut corners: Vec<(u32, u32)> =
        mesh.indices.as_flattened().iter().map(|&index| places[index as usize]).zip(0..).collect();
    corners.sort_unstable();
    corners
}

/// Weighting by angle makes a normal independent of how the faces around it were cut into triangles.
fn angle_at(corners: [Vec3; 3], corner: usize) -> f32 {
    let edge = |step: usize| (corners[(corner + step) % 3] - corners[corner]).normalize_or_zero();
    edge(1).dot(edge(2)).clamp(-1.0, 1.0).acos()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::shapes::Shape;

    fn regenerated(shape: Shape) -> Triangles {
        complete(Triangles { normals: Vec::new(), ..Triangles::clone(&shape.build()) })
    }

    #[test]
    fn a_box_stays_sharp() {
        let mesh = regenerated(Shape::Box { size: Vec3::ONE });
        for (triangle, indices) in mesh.indices.iter().enumerate() {
            assert!(indices.iter().all(|&index| mesh.normals[index as usize] == mesh.face_normal(triangle)));
        }
    }

    #[test]
    fn a_torus_becomes_smooth_across_its_seams() {
        let mesh = regenerated(Shape::Torus { radius: 1.0, tube_radius: 0.3, slices: 24, stacks: 24 });
        for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
            let outward = (*position - position.with_y(0.0).normalize()).normalize();
            assert!(normal.dot(outward) > 0.999, "{normal} at {position}");
        }
    }
}
