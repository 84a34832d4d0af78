//! Builds the triangles of the basic shapes. Each is centred on the origin, and the round ones stand along y.
//!
//! As in GLU, `slices` counts the divisions around the axis, and `stacks` counts those along it.

use std::f64::consts::{PI, TAU};

use bevy::math::{DVec2, DVec3, Vec2, Vec3};

use super::solid::face_axes;
use super::triangles::Triangles;

/// How far the mesh that stands for an infinite plane reaches from its centre, in scene units.
const PLANE_REACH: f32 = 2_000.0;

/// A point of the curve that [`lathe`] turns. In both vectors, x is outward from the axis and y is up.
struct ProfilePoint {
    position: DVec2,
    normal: DVec2,
}

/// The number of triangles in a grid of slices and stacks, which has two in each cell.
pub fn grid_triangle_count(slices: u32, stacks: u32) -> u64 {
    2 * u64::from(slices) * u64::from(stacks)
}

/// A surface of revolution: turns a curve about the y axis. `profile` gives the curve's point for v from 0 to 1.
fn lathe(slices: u32, stacks: u32, profile: impl Fn(f64) -> ProfilePoint) -> Triangles {
    let mut mesh = Triangles::default();
    for stack in 0..=stacks {
        let v = f64::from(stack) / f64::from(stacks);
        let point = profile(v);
        for slice in 0..=slices {
            let u = f64::from(slice) / f64::from(slices);
            // `fract` gives the last slice exactly the angle of the first, which closes the seam.
            let (sin, cos) = ((u.fract() - 0.5) * TAU).sin_cos();
            let rotated = |vector: DVec2| DVec3::new(vector.x * sin, vector.y, vector.x * cos).as_vec3();
            mesh.positions.push(rotated(point.position));
            mesh.normals.push(rotated(point.normal));
            mesh.uvs.push(DVec2::new(u, v).as_vec2());

            if stack < stacks && slice < slices {
                let lower = stack * (slices + 1) + slice;
                let upper = lower + slices + 1;
                mesh.indices.extend([[lower, lower + 1, upper + 1], [lower, upper + 1, upper]]);
            }
        }
    }
    mesh
}

pub fn sphere(radius: f32, slices: u32, stacks: u32) -> Triangles {
    lathe(slices, stacks, |v| {
        let normal = DVec2::from_angle((v - 0.5) * PI);
        ProfilePoint { position: normal * f64::from(radius), normal }
    })
}

pub fn torus(radius: f32, tube_radius: f32, slices: u32, stacks: u32) -> Triangles {
    lathe(slices, stacks, |v| {
        let normal = DVec2::from_angle((v.fract() - 0.5) * TAU);
        ProfilePoint { position: DVec2::X * f64::from(radius) + normal * f64::from(tube_radius), normal }
    })
}

/// A cylinder or a cone, closed at both ends. For each end, x is the radius and y is the height.
pub fn frustum(bottom: Vec2, top: Vec2, slices: u32, stacks: u32) -> Triangles {
    let mut mesh = band(bottom, top, slices, stacks);
    mesh.append(band(bottom.with_x(0.0), bottom, slices, 1));
    if top.x > 0.0 {
        mesh.append(band(top, top.with_x(0.0), slices, 1));
    }
    mesh
}

/// The surface that a straight line sweeps as it turns about the y axis.
fn band(from: Vec2, to: Vec2, slices: u32, stacks: u32) -> Triangles {
    let from = from.as_dvec2();
    let to = to.as_dvec2();
    let normal = -(to - from).normalize_or_zero().perp();
    lathe(slices, stacks, |v| ProfilePoint { position: from.lerp(to, v), normal })
}

/// A thin, closed cylinder that reaches up the y axis from the height `bottom` to the height `top`.
pub fn rod(radius: f32, bottom: f32, top: f32, slices: u32) -> Triangles {
    frustum(Vec2::new(radius, bottom), Vec2::new(radius, top), slices, 1)
}

/// The number of triangles in a [`rod`], which has one stack for its side and one for each cap.
pub fn rod_triangle_count(slices: u32) -> u64 {
    grid_triangle_count(slices, 3)
}

/// Two triangles that show a whole image. The corners go counter-clockwise from the image's bottom left.
pub fn quad(corners: [Vec3; 4]) -> Triangles {
    let mut mesh = Triangles {
        positions: corners.to_vec(),
        uvs: vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y],
        indices: vec![[0, 1, 2], [0, 2, 3]],
        ..Triangles::default()
    };
    mesh.normals = vec![mesh.face_normal(0); 4];
    mesh
}

/// A large square that stands for an infinite plane. An image repeats once in each unit of the scene.
pub fn plane(normal: Vec3) -> Triangles {
    let [right, up] = face_axes(normal.normalize());
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let uvs = corners.map(|corner| Vec2::from(corner) * PLANE_REACH);
    Triangles { uvs: uvs.into(), ..quad(uvs.map(|uv| right * uv.x + up * uv.y)) }
}

/// A box, with a whole image on each face.
pub fn cuboid(size: Vec3) -> Triangles {
    let mut mesh = Triangles::default();
    for (normal, up) in [
        (Vec3::X, Vec3::Y),
        (Vec3::NEG_X, Vec3::Y),
        (Vec3::Z, Vec3::Y),
        (Vec3::NEG_Z, Vec3::Y),
        (Vec3::Y, Vec3::NEG_Z),
        (Vec3::NEG_Y, Vec3::Z),
    ] {
        let right = up.cross(normal);
        let corners = [-right - up, right - up, right + up, up - right];
        mesh.append(quad(corners.map(|corner| (normal + corner) * size / 2.0)));
    }
    mesh
}
