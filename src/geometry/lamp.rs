//! Builds the shade and the frame of the lamp that marks a light's position. They are unlit, and have their colours
//! at their vertices.

use bevy::math::{Quat, Vec3};

use super::tessellation;
use super::triangles::Triangles;

/// The shade is a pyramid over the origin, which is open below.
const APEX: Vec3 = Vec3::Y;
const RIM: [Vec3; 4] = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X];
const APEX_COLOR: Vec3 = Vec3::new(0.8, 0.0, 0.0);
const RIM_COLOR: Vec3 = Vec3::new(0.8, 0.8, 0.0);

/// The size of the lining as a share of the shade's, which puts it just inside.
const LINING_SCALE: f32 = 0.98;
/// The colour of the lining at the rim. At the apex it is half as bright.
const LINING_COLOR: Vec3 = Vec3::new(0.62, 0.36, 0.1);
/// The brightness of every other side of the lining, so that its sides can be told apart.
const DARKER_SIDE: f32 = 0.72;

/// A pendant's lining looks lit by the bulb. A dark lining around the pale bulb looks like an eye.
const PENDANT_LINING_COLOR: Vec3 = Vec3::new(1.0, 0.8, 0.36);
/// The socket joins a pendant's shade to its cord. These are its radius and its two ends, in heights of the shade.
const SOCKET_RADIUS: f32 = 0.13;
const SOCKET_BOTTOM: f32 = 0.82;
const SOCKET_TOP: f32 = 1.28;

/// The radius of the ribs and the cord, in heights of the shade.
const ROD_RADIUS: f32 = 0.022;
const ROD_SLICES: u32 = 6;
const ROD_COLOR: Vec3 = Vec3::new(0.24, 0.15, 0.07);
/// The height at which the cord ends, in heights of the shade.
const CORD_TOP: f32 = 10.4;

pub const SHADE_TRIANGLE_COUNT: u64 = RIM.len() as u64;

/// The shade, which is red at the apex and yellow at the rim.
pub fn shade() -> Triangles {
    Triangles {
        positions: [APEX].into_iter().chain(RIM).collect(),
        colors: vec![APEX_COLOR, RIM_COLOR, RIM_COLOR, RIM_COLOR, RIM_COLOR],
        indices: vec![[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]],
        ..Triangles::default()
    }
}

pub fn frame_triangle_count(is_pendant: bool) -> u64 {
    // Each side has one triangle of lining and two ribs. The cord is one more rod, and so is a socket.
    let sides = RIM.len() as u64;
    sides + (2 * sides + 1 + u64::from(is_pendant)) * tessellation::rod_triangle_count(ROD_SLICES)
}

/// The shade's lining, ribs and cord. Without them, an unlit shade has the same colours inside and out, and nothing
/// shows its edges.
pub fn frame(is_pendant: bool) -> Triangles {
    let mut mesh = rod_between(APEX, Vec3::Y * CORD_TOP, ROD_RADIUS);
    if is_pendant {
        mesh.append(rod_between(Vec3::Y * SOCKET_BOTTOM, Vec3::Y * SOCKET_TOP, SOCKET_RADIUS));
    }
    for (side, corner) in RIM.into_iter().enumerate() {
        let next_corner = RIM[(side + 1) % RIM.len()];
        let color = if side % 2 == 0 { LINING_COLOR } else { LINING_COLOR * DARKER_SIDE };
        let colors = if is_pendant { vec![PENDANT_LINING_COLOR; 3] } else { vec![color * 0.5, color, color] };
        mesh.append(Triangles {
            positions: vec![APEX * LINING_SCALE, next_corner * LINING_SCALE, corner * LINING_SCALE],
            colors,
            indices: vec![[0, 1, 2]],
            ..Triangles::default()
        });
        mesh.append(rod_between(corner, next_corner, ROD_RADIUS));
        mesh.append(rod_between(corner, APEX, ROD_RADIUS));
    }
    mesh
}

/// A rib, the cord or the socket. Like the lining that it is joined to, it has colours but no normals or texture coordinates.
fn rod_between(from: Vec3, to: Vec3, radius: f32) -> Triangles {
    let upright = tessellation::rod(radius, 0.0, from.distance(to), ROD_SLICES);
    let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
    Triangles {
        positions: upright.positions.iter().map(|&position| from + rotation * position).collect(),
        colors: vec![ROD_COLOR; upright.positions.len()],
        indices: upright.indices,
        ..Triangles::default()
    }
}
