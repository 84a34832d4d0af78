//! Which of the frames in a screenshot holds the scene.

use bevy::math::{Rect, URect, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::framing::{Edges, Outline};
use super::{Examination, Picture, field::levels};
use crate::cpu::Tracer;
use crate::optics::FovAxis;

fn area(part: &URect) -> u32 {
    part.size().element_product()
}

pub fn locate(examination: &Examination, picture: &Picture) -> URect {
    let (edges, whole) = (Edges::of(&picture.pixels), picture.whole());
    let mut frames = edges.frames();
    // Among a few pixels, any outline finds edges.
    frames.retain(|part| part.height() >= (whole.height() / 2).min(120));
    if frames.len() == 1 {
        return whole;
    }
    // A frame's shape decides only how much is seen at its sides, so one wide drawing serves them all.
    let (scene, wide) = (&examination.resolved.scene, Vec2::new(720.0, 400.0));
    let mut tracer = Tracer::new(&examination.resolved, examination.spin, wide.as_uvec2());
    tracer.antialias = false;
    let outline = Outline::of(&tracer.picture(), Rect::from_corners(Vec2::ZERO, wide));
    let view_of = |part: URect| {
        let size = match scene.camera.fov_axis {
            _ if scene.camera.aspect > 0.0 => part.size().as_vec2(),
            FovAxis::Vertical => wide * part.height() as f32 / wide.y,
            FovAxis::Horizontal => wide * part.width() as f32 / wide.x,
        };
        Rect::from_center_size(part.as_rect().center(), size)
    };
    let outlines = [outline.flipped(0), outline.flipped(1), outline];
    let fit = |part: &URect| outlines.iter().map(|outline| edges.under(outline, view_of(*part))).fold(0.0, f32::max);
    let fits = frames.par_iter().take(1_500).map(|part| (*part, fit(part)));
    let Some((anchor, best)) = fits.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, best)| *best > 0.15) else {
        return window_in(picture);
    };
    // Lines in the scene itself make frames too, with only its background around them.
    let corners = [UVec2::ZERO, whole.max - 1, UVec2::X * (whole.max - 1), UVec2::Y * (whole.max - 1)];
    let is_background = |at: &UVec2| levels(&picture.pixels, *at).abs_diff_eq(scene.render.background * 255.0, 6.0);
    if fit(&whole) > 0.9 * best && corners.iter().all(is_background) {
        return whole;
    }
    // Of frames that fit alike the innermost is taken, since the others still have some of the border in them.
    let apart = |one: UVec2, other: UVec2| one.as_ivec2().chebyshev_distance(other.as_ivec2());
    let is_close = |part: &URect| apart(part.min, anchor.min).max(apart(part.max, anchor.max)) <= 4;
    frames.into_iter().filter(is_close).min_by_key(area).unwrap_or(anchor)
}

/// For where the outlines are no guide, as under another camera. A title bar still is.
pub fn window_in(picture: &Picture) -> URect {
    let is_window = |part: &URect| {
        area(part) * 4 > area(&picture.whole())
            && (1.0..2.0).contains(&(part.width() as f32 / part.height() as f32))
            && has_title_bar(picture, *part)
    };
    Edges::of(&picture.pixels).frames().into_iter().filter(is_window).min_by_key(area).unwrap_or(picture.whole())
}

/// Whether the rows just above a part are all one colour, which the part's own first row is not.
fn has_title_bar(picture: &Picture, part: URect) -> bool {
    let share_like = |y: u32, color: Vec3| {
        (part.min.x..part.max.x).filter(|x| levels(&picture.pixels, UVec2::new(*x, y)).abs_diff_eq(color, 12.0)).count()
            as f32
            / part.width() as f32
    };
    let Some(above) = part.min.y.checked_sub(3).filter(|above| *above >= 9) else { return false };
    let color = levels(&picture.pixels, part.center().with_y(above));
    share_like(above, color) > 0.95 && share_like(part.min.y + 2, color) < 0.1 && color != Vec3::ZERO
}
