//! Which of the frames in a screenshot holds the scene.

use bevy::math::{Rect, URect, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::framing::{EdgeMap, Outline};
use super::samples::spread;
use super::surroundings::cuts_off_scene;
use super::{Examination, Picture, grid::levels};
use crate::cpu::Tracer;
use crate::optics::FovAxis;

/// Frames that fit the outlines and are then looked at more closely. Those of a scene's own lines are seldom more.
const MOST_PROVED_FRAMES: usize = 200;
/// In levels: how even the part of a window is that its program has only cleared.
const CLEARED_LEVELS: f32 = 6.0;

/// Frames whose fits are within this share of each other fit alike.
const SAME_FIT: f32 = 0.9;

fn area(part: &URect) -> u32 {
    part.size().element_product()
}

/// The part of the picture that holds the scene.
pub fn locate(examination: &Examination, picture: &Picture) -> URect {
    if let Some(window) = picture.window {
        let inside = locate(examination, &Picture::plain(picture.part(window)));
        return URect::from_corners(window.min + inside.min, window.min + inside.max);
    }
    if examination.options.free_camera { window_in(picture) } else { by_outlines(examination, picture) }
}

/// Whether `part` is the lower left quarter of a window, the rest of which is one colour. That is what a program draws
/// on a Retina screen if it gives `glViewport` the window's size in points.
pub fn is_quarter(picture: &Picture, part: URect) -> bool {
    /// Pixels of the window's rim and of the quarter's own edges, which are not looked at.
    const RIM: u32 = 3;
    let Some(top) = part.min.y.checked_sub(part.height()) else { return false };
    let window = URect::new(part.min.x, top, part.max.x + part.width(), part.max.y);
    if window.max.x > picture.size().x + 1 || part.size().min_element() < super::LEAST_SIDE {
        return false;
    }
    // The lower right corner may be rounded, so the last rows are left out.
    let rows = window.min.y + RIM..window.max.y - part.height() / 4;
    let pixels = rows.flat_map(|y| (window.min.x + RIM..window.max.x - RIM).map(move |x| UVec2::new(x, y)));
    let cleared = levels(&picture.pixels, window.center().with_y(window.min.y + RIM));
    // If that colour goes on to the left or above, this is a picture on a plain ground.
    let beyond = [
        window.min.x.checked_sub(RIM).map(|x| UVec2::new(x, window.min.y + RIM)),
        top.checked_sub(RIM).map(|y| window.center().with_y(y)),
    ];
    if beyond.into_iter().flatten().any(|pixel| levels(&picture.pixels, pixel).abs_diff_eq(cleared, CLEARED_LEVELS)) {
        return false;
    }
    let mut outside = pixels.filter(|pixel| pixel.x >= part.max.x + RIM || pixel.y + RIM < part.min.y);
    outside.all(|pixel| levels(&picture.pixels, pixel).abs_diff_eq(cleared, CLEARED_LEVELS))
}

/// Whether `inner` lies in `outer`, with one colour all around it there.
fn has_plain_border(picture: &Picture, outer: URect, inner: URect) -> bool {
    /// Enough to find anything that is more than a speck.
    const SAMPLES: usize = 2_000;
    /// JPEG's ringing spoils the rest.
    const LEAST_PLAIN_SHARE: f32 = 0.9;
    let pixel = |index: usize| outer.min + UVec2::new(index as u32 % outer.width(), index as u32 / outer.width());
    let is_inside = |pixel: &UVec2| pixel.cmpge(inner.min).all() && pixel.cmplt(inner.max).all();
    let around = spread(area(&outer) as usize, SAMPLES).map(pixel).filter(|pixel| !is_inside(pixel));
    let colors: Vec<Vec3> = around.map(|pixel| levels(&picture.pixels, pixel)).collect();
    let plain = colors.iter().filter(|color| color.abs_diff_eq(colors[0], CLEARED_LEVELS)).count();
    outer.union(inner) == outer && plain as f32 > LEAST_PLAIN_SHARE * colors.len() as f32
}

fn lower_left_quarter(frame: &URect) -> URect {
    URect::new(frame.min.x, frame.max.y - frame.height() / 2, frame.min.x + frame.width() / 2, frame.max.y)
}

fn by_outlines(examination: &Examination, picture: &Picture) -> URect {
    let (edges, whole) = (EdgeMap::of(&picture.pixels), picture.whole());
    let mut frames = edges.frames();
    // Among a few pixels, any outline finds edges.
    frames.retain(|part| part.height() >= (whole.height() / 2).min(120));
    let quarters: Vec<URect> =
        frames.iter().map(lower_left_quarter).filter(|part| is_quarter(picture, *part)).collect();
    frames.extend(&quarters);
    if frames.len() == 1 {
        return whole;
    }
    // A frame's shape decides only how much is seen at its sides, so one wide drawing serves them all.
    let (scene, wide) = (&examination.resolved.scene, Vec2::new(720.0, 400.0));
    let mut tracer = Tracer::new(&examination.resolved, examination.spin.unwrap_or(0.0), wide.as_uvec2());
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
    let mut fits: Vec<(URect, f32)> = frames.par_iter().take(1_500).map(|part| (*part, fit(part))).collect();
    fits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let is_proved = |part: URect| {
        let is_window = quarters.contains(&part) || has_title_bar(picture, part);
        part == whole || !cuts_off_scene(examination, picture, part, is_window)
    };
    let mut fitting = fits.into_iter().take(MOST_PROVED_FRAMES).take_while(|(_, fit)| *fit > 0.15);
    let Some((anchor, best)) = fitting.find(|(part, _)| is_proved(*part)) else {
        return Some(window_in(picture)).filter(|window| is_proved(*window)).unwrap_or(whole);
    };
    // The sides of a border leave the fit as it is, so a frame with those still in it may have come first.
    let is_inside_border = |(part, fit): &(URect, f32)| {
        *fit > SAME_FIT * best && has_plain_border(picture, anchor, *part) && is_proved(*part)
    };
    let anchor = fitting.filter(is_inside_border).map(|(part, _)| part).min_by_key(area).unwrap_or(anchor);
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
fn window_in(picture: &Picture) -> URect {
    let is_window = |part: &URect| {
        area(part) * 4 > area(&picture.whole())
            && (1.0..2.0).contains(&(part.width() as f32 / part.height() as f32))
            && has_title_bar(picture, *part)
    };
    EdgeMap::of(&picture.pixels).frames().into_iter().filter(is_window).min_by_key(area).unwrap_or(picture.whole())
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
