//! Polygons, convex or not, to triangles.

use bevy::math::{DVec3, Vec3};

use crate::base::{Result, msg};
use crate::geometry::Triangles;

impl Triangles {
    /// Adds n − 2 triangles that wind as the polygon does.
    pub(super) fn add_polygon(&mut self, corners: &[u32]) -> Result<()> {
        corners.iter().try_for_each(|&corner| super::check_index(corner, self.positions.len()))?;
        match *corners {
            [] | [_] | [_, _] => return Err(msg!("face-too-short").into()),
            [a, b, c] => self.indices.push([a, b, c]),
            _ => {
                let points: Vec<Vec3> = corners.iter().map(|&corner| self.positions[corner as usize]).collect();
                self.indices.extend(triangulate(&points).into_iter().map(|triangle| triangle.map(|i| corners[i])));
            }
        }
        Ok(())
    }
}

pub(super) fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.windows(3).enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]])
}

fn triangulate(points: &[Vec3]) -> Vec<[usize; 3]> {
    let at = |index: usize| points[index].as_dvec3() - points[0].as_dvec3();
    let area = |[a, b, c]: [usize; 3]| (at(b) - at(a)).cross(at(c) - at(a));
    let fan: Vec<[usize; 3]> = (2..points.len()).map(|last| [0, last - 1, last]).collect();
    let normal = fan.iter().copied().map(area).sum::<DVec3>().try_normalize();
    let Some(normal) = normal.filter(|normal| fan.iter().any(|triangle| area(*triangle).dot(*normal) < 0.0)) else {
        return fan;
    };
    let (u, v) = normal.any_orthonormal_pair();
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(
        (0..points.len()).map(|index| [at(index).dot(u), at(index).dot(v)]),
        &[],
        &mut indices,
    );
    let facing = |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    let mut triangles: Vec<[usize; 3]> = indices.as_chunks().0.iter().map(facing).collect();
    // Ear clipping drops corners on a straight edge. Empty triangles keep the count that other tools report.
    triangles.resize(fan.len().max(triangles.len()), [0; 3]);
    triangles
}
