//! Finds the backdrops: the walls and floors that cannot hide anything else.
//!
//! If they are drawn first, they need no depth test. On a software renderer that saves a sixth of the time of an
//! antialiased frame.

use bevy::{math::DVec4, prelude::*};

use super::{frame::Drawable, view::RenderView};
use crate::optics::Faces;

/// With more planes than this, we do not look for backdrops, because each plane is tested against every mesh.
const MAX_PLANES: usize = 16;
/// The largest share of the picture that the foreground may cover. Beyond it, shading the hidden parts of the
/// backdrops costs more than the depth test does.
const MAX_COVERED_SHARE: f32 = 0.2;
/// How far a corner of a padded bounding box may be from the mesh, as a share of the box's diagonal. It is twice the
/// margin of `Bounds::padded`.
const TOLERANCE_PER_SIZE: f64 = 2e-5;
/// The tolerance that is added for each unit of the box's largest coordinate. It too is twice that margin.
const TOLERANCE_PER_COORDINATE: f64 = 2e-6;

/// Splits the visible meshes into the backdrops and the foreground. Both keep their order.
pub fn split<'a>(visible: &[&'a Drawable], view: &RenderView) -> (Vec<&'a Drawable>, Vec<&'a Drawable>) {
    let no_backdrops = || (Vec::new(), visible.to_vec());
    let plane_count = visible.iter().filter(|drawable| drawable.receiver_plane.is_some()).count();
    if view.shares_depth || !view.tests_depth() || plane_count > MAX_PLANES {
        return no_backdrops();
    }

    let (backdrops, foreground): (Vec<&Drawable>, Vec<&Drawable>) =
        visible.iter().partition(|drawable| is_backdrop(drawable, visible));
    let covered_pixels: f32 =
        foreground.iter().map(|drawable| pixel_count(view.pixels_under(&drawable.clip_corners(view)))).sum();
    if covered_pixels <= MAX_COVERED_SHARE * pixel_count(view.viewport) {
        (backdrops, foreground)
    } else {
        no_backdrops()
    }
}

fn pixel_count(area: URect) -> f32 {
    area.size().as_vec2().element_product()
}

/// Whether a mesh is flat, is drawn only from the front, and has all other meshes wholly on that side. Such a mesh
/// can never be between the camera and one of the others.
fn is_backdrop(candidate: &Drawable, visible: &[&Drawable]) -> bool {
    let Some(plane) = candidate.receiver_plane.map(Vec4::as_dvec4) else { return false };
    if candidate.faces() != Faces::Front || side_of_plane(candidate, plane) != PlaneSide::InPlane {
        return false;
    }
    let mut others = visible.iter().filter(|drawable| !std::ptr::eq(**drawable, candidate));
    others.all(|drawable| side_of_plane(drawable, plane) == PlaneSide::InFront)
}

/// Where a bounding box is, relative to a plane.
#[derive(PartialEq)]
enum PlaneSide {
    /// The box is flat, and lies in the plane.
    InPlane,
    /// The box is in front of the plane. It may touch it.
    InFront,
    /// Some or all of the box is behind the plane.
    Behind,
}

fn side_of_plane(drawable: &Drawable, plane: DVec4) -> PlaneSide {
    let corners = drawable.corners(drawable.world_from_local);
    let [first, .., opposite] = corners;
    let tolerance = TOLERANCE_PER_SIZE * first.distance(opposite)
        + TOLERANCE_PER_COORDINATE * first.abs().max(opposite.abs()).max_element();

    // The heights above the plane are measured in tolerances.
    let heights = corners.map(|corner| plane.dot(corner) / tolerance);
    if heights.iter().any(|height| *height < -1.0) {
        PlaneSide::Behind
    } else if heights.iter().any(|height| *height > 1.0) {
        PlaneSide::InFront
    } else {
        PlaneSide::InPlane
    }
}
