//! Turns the planar shadow of a ball into one polygon, which is quicker to draw on a software renderer.
//!
//! A software renderer shades sixteen pixels for even the smallest triangle, so the shadow of a fine sphere takes
//! over a tenth of the time of a frame. A real GPU draws all the triangles in less time than it takes to find the polygon.

use bevy::prelude::*;

use super::planar_shadows::FlattenedCaster;

/// One of the caster's vertices, after it has been flattened and projected onto the screen.
#[derive(Clone, Copy)]
struct ProjectedVertex {
    position: Vec2,
    /// Its index in the caster's mesh.
    index: u32,
}

/// Returns triangles that cover exactly the shadow, as a list of indices into the caster's own vertices.
///
/// Returns `None` unless the caster is a ball, all of it is between the plane and the light, and all of its shadow
/// is in front of the camera.
pub fn triangle_fan(shadow: &FlattenedCaster) -> Option<Vec<u32>> {
    let positions = shadow.caster.ball.as_ref()?.positions();
    let clip_from_local = shadow.clip_from_local.as_mat4();
    let height_from_local = shadow.height_from_local.as_vec4();
    let w_from_local = shadow.w_from_local.as_vec4();

    let mut vertices = Vec::with_capacity(positions.len());
    for (position, index) in positions.iter().zip(0..) {
        let point = position.extend(1.0);
        let clip = clip_from_local * point;
        let is_between_plane_and_light = height_from_local.dot(point) > 0.0 && w_from_local.dot(point) > 0.0;
        let is_in_front_of_camera = clip.w > 0.0;
        if !is_between_plane_and_light || !is_in_front_of_camera {
            return None;
        }
        vertices.push(ProjectedVertex { position: clip.xy() / clip.w, index });
    }

    let hull = convex_hull(vertices);
    if hull.len() < 3 {
        return None;
    }
    Some(hull[1..].windows(2).flat_map(|edge| [hull[0], edge[0], edge[1]]).collect())
}

/// Returns the mesh indices of the vertices on the convex hull, in order around it (Andrew's monotone chain).
fn convex_hull(mut vertices: Vec<ProjectedVertex>) -> Vec<u32> {
    vertices.sort_unstable_by(|a, b| a.position.x.total_cmp(&b.position.x).then(a.position.y.total_cmp(&b.position.y)));
    let lower = half_hull(vertices.iter());
    let upper = half_hull(vertices.iter().rev());
    lower.iter().chain(&upper).map(|vertex| vertex.index).collect()
}

/// Returns the chain through sorted vertices that only turns left. Its last vertex is left out, because the other
/// half of the hull starts there.
fn half_hull<'a>(sorted: impl Iterator<Item = &'a ProjectedVertex>) -> Vec<ProjectedVertex> {
    let mut chain: Vec<ProjectedVertex> = Vec::new();
    for &vertex in sorted {
        while let [.., before_last, last] = chain[..]
            && left_turn(before_last.position, last.position, vertex.position) <= 0.0
        {
            chain.pop();
        }
        chain.push(vertex);
    }
    chain.pop();
    chain
}

/// Returns a number that is positive if the path through three points turns left, and negative if it turns right.
fn left_turn(first: Vec2, second: Vec2, third: Vec2) -> f64 {
    (second - first).as_dvec2().perp_dot((third - first).as_dvec2())
}
