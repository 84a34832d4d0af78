//! Whether a drawing passes as a picture, but for the ways in which renderers and formats differ.
//!
//! Antialiasing, resizing and a shift of a pixel leave a pixel within the range of its neighbours in the other picture.
//! What is outside that range is off, and off pixels count where they lie together, however few of the whole they are.

use bevy::math::{UVec2, Vec2};
use image::RgbImage;
use rayon::prelude::*;

use super::grid::{PixelGrid, contrast};
use crate::optics::{decoded, encoded, from_bytes, to_bytes};

/// Off pixels that lie together, of which a match may have this share of the picture, and this many in any case.
const MOST_CLUMPED: (f32, usize) = (4e-5, 5);
/// Off pixels of any kind, as a share of those that are not on flat ground in both.
const MOST_SCATTERED: f32 = 0.01;
/// The radius of a window's rounded corners, as a share of its shorter side. It covers macOS's 26 points in a window
/// that is 300 high.
const CORNER_RADIUS_SHARE: f32 = 0.09;
/// A conversion between colour profiles mixes the channels, so the rounding of a bright one shows in a dark one. This
/// is how much, in linear light and as a share of the brightest.
const CONVERSION_ERROR: f32 = 0.004;

#[derive(Clone, Copy)]
pub struct Tolerance {
    pub levels: u8,
    pub lossy: bool,
    /// Pixels at each side, into which what was around the picture may have bled.
    pub margin: u32,
    /// Whether the picture's colours have been through another colour profile.
    pub is_converted: bool,
}

impl Tolerance {
    /// False for the margin of a part of a screenshot, and for its lower corners, which a window may have rounded.
    pub fn judges(self, pixel: UVec2, size: UVec2) -> bool {
        if self.margin == 0 {
            return true;
        }
        let from_far_side = size - 1 - pixel;
        let from_side = pixel.min(from_far_side);
        let radius = (CORNER_RADIUS_SHARE * size.min_element() as f32).max(self.margin as f32);
        let into_corner = (radius - UVec2::new(from_side.x, from_far_side.y).as_vec2()).max(Vec2::ZERO);
        from_side.min_element() >= self.margin && into_corner.length() <= radius - self.margin as f32
    }
}

pub struct Difference {
    /// By how many levels each pixel is beyond what is allowed.
    pub excess: PixelGrid,
    /// The off pixels that lie together.
    pub clumped: PixelGrid<bool>,
    pub passes: bool,
}

/// Brightness, and the two differences of hue that JPEG keeps.
fn jpeg_channel(pixel: [u8; 3], channel: usize) -> u8 {
    let [red, green, blue] = pixel.map(i32::from);
    let [r, g, b, offset] = [[77, 150, 29, 0], [-43, -85, 128, 128], [128, -107, -21, 128]][channel];
    (((r * red + g * green + b * blue + 128) >> 8) + offset).clamp(0, 255) as u8
}

/// By how many levels a conversion between colour profiles can change one channel of a colour.
fn conversion_error(color: [u8; 3], channel: usize) -> u8 {
    let linear = decoded(from_bytes(color));
    to_bytes(encoded(linear + CONVERSION_ERROR * linear.max_element()))[channel].saturating_sub(color[channel])
}

fn excess(drawn: &RgbImage, seen: &RgbImage, channel: usize, tolerance: Tolerance) -> PixelGrid {
    let excess = excess_beyond_neighbours(drawn, seen, channel, tolerance);
    if !tolerance.is_converted || tolerance.lossy {
        return excess;
    }
    let less_error = |excess: u8, color: [u8; 3]| {
        if excess == 0 { 0 } else { excess.saturating_sub(conversion_error(color, channel)) }
    };
    excess.zip(&PixelGrid::of(drawn, |color| color), less_error)
}

fn excess_beyond_neighbours(drawn: &RgbImage, seen: &RgbImage, channel: usize, tolerance: Tolerance) -> PixelGrid {
    let Tolerance { levels, lossy, .. } = tolerance;
    let value = |pixel: [u8; 3]| if lossy { jpeg_channel(pixel, channel) } else { pixel[channel] };
    let (drawn, seen) = (PixelGrid::of(drawn, value), PixelGrid::of(seen, value));
    // JPEG keeps hue at half the resolution, and rings across a block.
    let (reach, block, ringing, noise) = match (lossy, channel) {
        (false, _) => (1, 2, 8, 0),
        (true, 0) => (1, 6, 10, 2),
        (true, _) => (3, 12, 6, 3),
    };
    let outside = |one: &PixelGrid, other: &PixelGrid| {
        let above = one.zip(&other.around(reach, u8::max), u8::saturating_sub);
        above.zip(&other.around(reach, u8::min).zip(one, u8::saturating_sub), u8::max)
    };
    let slack = drawn.contrast(block).map(|contrast| (contrast / ringing + noise).saturating_add(levels));
    // Antialiasing flattens what is thin, so a drawn pixel may stand out by much more.
    let thin = drawn.contrast(1).map(|contrast| contrast / 2);
    outside(&seen, &drawn)
        .zip(&outside(&drawn, &seen).zip(&thin, u8::saturating_sub), u8::max)
        .zip(&slack, u8::saturating_sub)
}

pub fn judge(drawn: &RgbImage, seen: &RgbImage, tolerance: Tolerance) -> Difference {
    let channels = (0..3).into_par_iter().map(|channel| excess(drawn, seen, channel, tolerance));
    let excess =
        channels.reduce_with(|one, other| one.zip(&other, u8::max)).unwrap_or_else(|| PixelGrid::of(drawn, |_| 0));
    Difference::of(excess, drawn, tolerance)
}

impl Difference {
    pub fn of(mut excess: PixelGrid, drawn: &RgbImage, tolerance: Tolerance) -> Self {
        let lossy = tolerance.lossy;
        for index in 0..excess.values.len() {
            if excess.values[index] > 0 && !tolerance.judges(excess.pixel(index), excess.size) {
                excess.values[index] = 0;
            }
        }
        let off = excess.map(|excess| u8::from(excess > 0));
        let clumped = off.around(1, u8::wrapping_add).zip(&off, |neighbours, own| own > 0 && neighbours >= 6);
        let count = |plane: &PixelGrid<bool>| plane.count() as f32;
        let pixels = off.values.len() as f32;
        let busy = count(&contrast(drawn, 1).map(|contrast| contrast > 0)).max(0.05 * pixels);
        let passes = count(&clumped) <= (MOST_CLUMPED.0 * pixels).max(MOST_CLUMPED.1 as f32)
            && count(&off.map(|it| it > 0)) <= MOST_SCATTERED * busy * if lossy { 4.0 } else { 1.0 };
        Self { excess, clumped, passes }
    }
}

/// Whether `seen` is `lit` with speckles of `dark`. Acne differs from program to program, so it is known by its kind.
pub fn is_acne(lit: &RgbImage, dark: &RgbImage, seen: &RgbImage, tolerance: Tolerance) -> bool {
    let [lit, dark, seen] = [lit, dark, seen].map(|image| PixelGrid::of(image, |pixel| jpeg_channel(pixel, 0)));
    let slack = tolerance.levels.saturating_add(if tolerance.lossy { 14 } else { 2 });
    let count = |one: &PixelGrid, other: &PixelGrid| one.zip(other, |one, other| one > other.saturating_add(slack));
    let (high, low, brightest) = (lit.around(1, u8::max), lit.around(1, u8::min), seen.around(3, u8::max));
    let (darker, is_rough) = (count(&low, &seen), seen.contrast(1).zip(&lit.contrast(1), u8::saturating_sub));
    let total = |plane: &PixelGrid<bool>| plane.count() as f32;
    let strays = total(&count(&seen, &high)) + total(&count(&dark.around(1, u8::min), &seen));
    let speckled = total(
        &darker.zip(&low.zip(&seen, u8::saturating_sub).zip(&is_rough, |lost, rough| rough > lost / 2), |a, b| a && b),
    );
    // Between the speckles the right colour shows, or under antialiasing most of it.
    let mostly_lit = lit.around(3, u8::min).zip(&dark, |lit, dark| lit - lit.saturating_sub(dark) / 3);
    let never_lit = total(&darker.zip(&count(&mostly_lit, &brightest), |a, b| a && b));
    let darker = total(&darker);
    darker > 2e-3 * lit.values.len() as f32
        && strays < 0.02 * darker
        && speckled > 0.8 * darker
        && never_lit < 0.15 * darker
}
