//! Cuts polygons, convex or not, into triangles.

use bevy::math::{DVec3, Vec3};

use super::check_indices;
use crate::base::{Result, msg};
use crate::geometry::Triangles;

impl Triangles {
    /// Adds a polygon of n corners as n − 2 triangles that wind as the polygon does.
    pub(super) fn add_polygon(&mut self, corners: &[u32]) -> Result<()> {
        check_indices(corners, self.positions.len())?;
        match *corners {
            [] | [_] | [_, _] => return Err(msg!("face-too-short").into()),
            [a, b, c] => self.indices.push([a, b, c]),
            _ => {
                let points: Vec<Vec3> = corners.iter().map(|&corner| self.positions[corner as usize]).collect();
                let triangles = triangulate(&points).into_iter();
                self.indices.extend(triangles.map(|triangle| triangle.map(|point| corners[point])));
            }
        }
        Ok(())
    }
}

/// Returns the triangles of a triangle strip. Every second one has two corners swapped, so that all wind alike.
pub(super) fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(3).enumerate().map(|(index, window)| {
        if index.is_multiple_of(2) { [window[0], window[1], window[2]] } else { [window[0], window[2], window[1]] }
    })
}

/// Returns triangles as indices into `points`. They form a fan around the first point, unless a triangle of that fan
/// would face backward, as can happen in a concave polygon. Such a polygon is cut by ear clipping.
fn triangulate(points: &[Vec3]) -> Vec<[usize; 3]> {
    let fan: Vec<[usize; 3]> = (2..points.len()).map(|last| [0, last - 1, last]).collect();
    let polygon_area: DVec3 = fan.iter().map(|&triangle| area_vector(points, triangle)).sum();
    let Some(normal) = polygon_area.try_normalize() else { return fan };
    if !fan.iter().any(|&triangle| faces_backward(points, triangle, normal)) {
        return fan;
    }

    let mut triangles = clip_ears(points, normal);
    // Ear clipping drops corners on a straight edge. Empty triangles keep the count that other tools report.
    triangles.resize(fan.len().max(triangles.len()), [0; 3]);
    triangles
}

/// Triangulates the polygon by ear clipping, in the plane that has the given normal.
fn clip_ears(points: &[Vec3], normal: DVec3) -> Vec<[usize; 3]> {
    let (u, v) = normal.any_orthonormal_pair();
    let offsets = (0..points.len()).map(|index| offset_from_first(points, index));
    let points_in_plane = offsets.map(|offset| [offset.dot(u), offset.dot(v)]);
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(points_in_plane, &[], &mut indices);

    let (triangles, _) = indices.as_chunks::<3>();
    let facing_forward =
        |&[a, b, c]: &[usize; 3]| if faces_backward(points, [a, b, c], normal) { [a, c, b] } else { [a, b, c] };
    triangles.iter().map(facing_forward).collect()
}

fn offset_from_first(points: &[Vec3], index: usize) -> DVec3 {
    points[index].as_dvec3() - points[0].as_dvec3()
}

/// A vector along the triangle's normal, whose length is twice the triangle's area.
fn area_vector(points: &[Vec3], triangle: [usize; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|index| offset_from_first(points, index));
    (b - a).cross(c - a)
}

fn faces_backward(points: &[Vec3], triangle: [usize; 3], polygon_normal: DVec3) -> bool {
    area_vector(points, triangle).dot(polygon_normal) < 0.0
}
