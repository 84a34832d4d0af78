//! The meshes that are made from a few numbers.

use std::f64::consts::{PI, TAU};
use std::hash::{Hash, Hasher};

use bevy::math::{DVec2, DVec3, Quat, Vec2, Vec3};

use super::solid::{Solid, face_axes};
use super::{TriMesh, Triangles};

/// Numbers in threes, shared between the versions of a scene.
pub type Rows = std::sync::Arc<[Vec3]>;

/// How far the mesh that stands for an endless plane reaches.
const PLANE_REACH: f32 = 2_000.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Sphere {
        radius: f32,
        slices: u32,
        stacks: u32,
    },
    Quad {
        corners: [Vec3; 4],
    },
    Box {
        size: Vec3,
    },
    /// A cylinder, or with a top radius of 0 a cone.
    Frustum {
        radius: f32,
        top_radius: f32,
        height: f32,
        slices: u32,
        stacks: u32,
    },
    Torus {
        radius: f32,
        tube_radius: f32,
        slices: u32,
        stacks: u32,
    },
    /// A globe's two rods, each from `start` to `start + length` along y.
    Axis {
        radius: f32,
        start: f32,
        length: f32,
    },
    LampShade,
    /// A shade's lining, ribs and cord.
    LampFrame,
    Plane {
        normal: Vec3,
    },
    /// With no faces, each three vertices are one. Normals and colours are for each vertex, or absent.
    Triangles {
        vertices: Rows,
        normals: Rows,
        colors: Rows,
        faces: Rows,
    },
}

// Scenes hold no NaN, so equality is total.
impl Eq for Shape {}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let numbers: Vec3 = match *self {
            Self::Sphere { radius, slices, stacks } => Vec3::new(radius, slices as f32, stacks as f32),
            Self::Quad { corners } => corners[0] + corners[2] * 0.37,
            Self::Box { size } => size,
            Self::Frustum { radius, height, slices, .. } => Vec3::new(radius, height, slices as f32),
            Self::Torus { radius, tube_radius, slices, .. } => Vec3::new(radius, tube_radius, slices as f32),
            Self::Axis { radius, start, length } => Vec3::new(radius, start, length),
            Self::LampShade | Self::LampFrame => Vec3::ZERO,
            Self::Plane { normal } => normal,
            Self::Triangles { ref vertices, .. } => vertices.iter().take(3).sum(),
        };
        // Adding zero turns -0 into 0, which it equals.
        (numbers + 0.0).to_array().map(f32::to_bits).hash(state);
    }
}

const AXIS_SLICES: u32 = 50;
const ROD_SLICES: u32 = 6;

impl Shape {
    /// Known without building it.
    pub fn triangle_count(&self) -> u64 {
        let grid = |slices: u32, stacks: u32| 2 * u64::from(slices) * u64::from(stacks);
        match *self {
            Self::Sphere { slices, stacks, .. } | Self::Torus { slices, stacks, .. } => grid(slices, stacks),
            Self::Frustum { slices, stacks, top_radius, .. } => grid(slices, stacks + 1 + u32::from(top_radius > 0.0)),
            Self::Axis { .. } => 2 * grid(AXIS_SLICES, 3),
            Self::Quad { .. } | Self::Plane { .. } => 2,
            Self::Triangles { ref vertices, ref faces, .. } => corners(vertices, faces).len() as u64 / 3,
            Self::Box { .. } => 12,
            Self::LampShade => 4,
            Self::LampFrame => 4 + 9 * grid(ROD_SLICES, 3),
        }
    }

    pub fn solid(&self) -> Option<Solid> {
        Some(match *self {
            Self::Sphere { radius, .. } => Solid::Sphere { radius },
            Self::Box { size } => Solid::Box { half_size: size / 2.0 },
            Self::Frustum { radius, top_radius, height, .. } => {
                Solid::Frustum { radius, top_radius, half_height: height / 2.0 }
            }
            Self::Plane { normal } => Solid::Plane { normal: normal.normalize() },
            _ => return None,
        })
    }

    pub fn build(&self) -> TriMesh {
        TriMesh::from(match *self {
            Self::Sphere { radius, slices, stacks } => lathe(slices, stacks, |v| {
                let normal = DVec2::from_angle((v - 0.5) * PI);
                (normal * f64::from(radius), normal)
            }),
            Self::Torus { radius, tube_radius, slices, stacks } => lathe(slices, stacks, |v| {
                let normal = DVec2::from_angle((v.fract() - 0.5) * TAU);
                (DVec2::X * f64::from(radius) + normal * f64::from(tube_radius), normal)
            }),
            Self::Frustum { radius, top_radius, height, slices, stacks } => {
                frustum(Vec2::new(radius, -height / 2.0), Vec2::new(top_radius, height / 2.0), slices, stacks)
            }
            Self::Axis { radius, start, length } => {
                let rod = |low: f32| frustum(Vec2::new(radius, low), Vec2::new(radius, low + length), AXIS_SLICES, 1);
                let mut rods = rod(start);
                rods.append(rod(-start - length));
                rods
            }
            Self::Quad { corners } => quad(corners),
            Self::Box { size } => cuboid(size),
            Self::LampShade => lamp_shade(),
            Self::LampFrame => lamp_frame(),
            Self::Plane { normal } => {
                let [right, up] = face_axes(normal.normalize());
                let uvs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|it| Vec2::from(it) * PLANE_REACH);
                Triangles { uvs: uvs.into(), ..quad(uvs.map(|uv| right * uv.x + up * uv.y)) }
            }
            Self::Triangles { ref vertices, ref normals, ref colors, ref faces } => {
                let each =
                    |rows: &Rows| corners(vertices, faces).filter_map(|vertex| rows.get(vertex).copied()).collect();
                let indices = (0..self.triangle_count() as u32).map(|face| [0, 1, 2].map(|it| 3 * face + it)).collect();
                let mut mesh = Triangles {
                    positions: each(vertices),
                    normals: each(normals),
                    colors: each(colors),
                    indices,
                    ..Triangles::default()
                };
                if normals.is_empty() {
                    mesh.normals = (0..mesh.indices.len()).flat_map(|face| [mesh.face_normal(face); 3]).collect();
                }
                mesh
            }
        })
    }
}

/// The vertex at each corner of each triangle.
pub fn corners<'a>(vertices: &Rows, faces: &'a Rows) -> impl ExactSizeIterator<Item = usize> + use<'a> {
    let count = if faces.is_empty() { vertices.len() } else { 3 * faces.len() };
    (0..count).map(|corner| faces.get(corner / 3).map_or(corner, |face| face[corner % 3] as usize))
}

/// Turns a profile about y. For v from 0 to 1, `profile` gives a point and its normal as (outward, up).
fn lathe(slices: u32, stacks: u32, profile: impl Fn(f64) -> (DVec2, DVec2)) -> Triangles {
    let mut mesh = Triangles::default();
    for stack in 0..=stacks {
        let v = f64::from(stack) / f64::from(stacks);
        let (point, normal) = profile(v);
        for slice in 0..=slices {
            let u = f64::from(slice) / f64::from(slices);
            // `fract` closes the seam exactly.
            let (sin, cos) = ((u.fract() - 0.5) * TAU).sin_cos();
            let turn = |flat: DVec2| DVec3::new(flat.x * sin, flat.y, flat.x * cos).as_vec3();
            mesh.positions.push(turn(point));
            mesh.normals.push(turn(normal));
            mesh.uvs.push(DVec2::new(u, v).as_vec2());
            if stack < stacks && slice < slices {
                let low = stack * (slices + 1) + slice;
                let high = low + slices + 1;
                mesh.indices.extend([[low, low + 1, high + 1], [low, high + 1, high]]);
            }
        }
    }
    mesh
}

/// Closed at both ends, which are given as (radius, y).
fn frustum(bottom: Vec2, top: Vec2, slices: u32, stacks: u32) -> Triangles {
    let band = |from: Vec2, to: Vec2, stacks: u32| {
        let (from, to) = (from.as_dvec2(), to.as_dvec2());
        lathe(slices, stacks, |v| (from.lerp(to, v), -(to - from).normalize_or_zero().perp()))
    };
    let mut mesh = band(bottom, top, stacks);
    mesh.append(band(bottom.with_x(0.0), bottom, 1));
    if top.x > 0.0 {
        mesh.append(band(top, top.with_x(0.0), 1));
    }
    mesh
}

fn quad(corners: [Vec3; 4]) -> Triangles {
    let mut mesh = Triangles {
        positions: corners.to_vec(),
        uvs: vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y],
        indices: vec![[0, 1, 2], [0, 2, 3]],
        ..Triangles::default()
    };
    mesh.normals = vec![mesh.face_normal(0); 4];
    mesh
}

fn cuboid(size: Vec3) -> Triangles {
    let mut mesh = Triangles::default();
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::Y));
    for (normal, up) in sides.into_iter().chain([(Vec3::Y, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::Z)]) {
        let right = up.cross(normal);
        mesh.append(quad(
            [-right - up, right - up, right + up, up - right].map(|corner| (normal + corner) * size / 2.0),
        ));
    }
    mesh
}

/// A pyramid over the origin, open below, red at the apex and yellow at the base.
fn lamp_shade() -> Triangles {
    let rim = Vec3::new(0.8, 0.8, 0.0);
    Triangles {
        positions: vec![Vec3::Y, Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X],
        colors: vec![Vec3::new(0.8, 0.0, 0.0), rim, rim, rim, rim],
        indices: vec![[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]],
        ..Triangles::default()
    }
}

/// An unlit shade has the same colours inside and out, and nothing to show its edges.
fn lamp_frame() -> Triangles {
    const METAL: Vec3 = Vec3::new(0.24, 0.15, 0.07);
    let corners = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X];
    let mut mesh = Triangles::default();
    let rod = |from: Vec3, to: Vec3| {
        let mut rod = frustum(Vec2::new(0.022, 0.0), Vec2::new(0.022, from.distance(to)), ROD_SLICES, 1);
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        rod.positions.iter_mut().for_each(|point| *point = from + turn * *point);
        Triangles { colors: vec![METAL; rod.positions.len()], normals: Vec::new(), uvs: Vec::new(), ..rod }
    };
    mesh.append(rod(Vec3::Y, Vec3::Y * 10.4));
    for (side, (corner, next)) in corners.into_iter().zip(corners.into_iter().cycle().skip(1)).enumerate() {
        let rim = Vec3::new(0.62, 0.36, 0.1) * if side % 2 == 0 { 1.0 } else { 0.72 };
        let positions = vec![Vec3::Y * 0.98, next * 0.98, corner * 0.98];
        mesh.append(Triangles {
            positions,
            colors: vec![rim * 0.5, rim, rim],
            indices: vec![[0, 1, 2]],
            ..Triangles::default()
        });
        mesh.append(rod(corner, next));
        mesh.append(rod(corner, Vec3::Y));
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_have_their_stated_counts_and_wind_as_their_normals_point() {
        let frustum = |top_radius| Shape::Frustum { radius: 1.0, top_radius, height: 2.0, slices: 9, stacks: 3 };
        for shape in [
            Shape::Sphere { radius: 2.0, slices: 12, stacks: 7 },
            Shape::Torus { radius: 1.0, tube_radius: 0.3, slices: 12, stacks: 7 },
            Shape::Box { size: Vec3::new(1.0, 2.0, 3.0) },
            Shape::Axis { radius: 0.05, start: 2.0, length: 1.0 },
            Shape::LampShade,
            frustum(1.0),
            frustum(0.0),
        ] {
            let mesh = shape.build();
            assert_eq!(mesh.indices.len() as u64, shape.triangle_count(), "{shape:?}");
            let volume: f32 = (0..mesh.indices.len()).map(|i| mesh.corners(i)).map(|[a, b, c]| a.dot(b.cross(c))).sum();
            assert!(volume > 0.0, "{shape:?} is inside out");
            for (triangle, indices) in mesh.indices.iter().enumerate() {
                assert!(mesh.normals[indices[0] as usize].dot(mesh.face_normal(triangle)) >= 0.0, "{shape:?}");
            }
        }
    }
}
