//! Decides whether a drawing passes as the picture, allowing for the ways in which renderers and formats differ.
//!
//! Antialiasing, resizing and a shift of a pixel leave a pixel within the range of its neighbours in the other picture.
//! A pixel outside that range is "off". Off pixels that lie together count, even if they are very few.

use bevy::math::{UVec2, Vec2};
use image::RgbImage;
use rayon::prelude::*;

use super::grid::{self, PixelGrid, TOUCHING};
use crate::optics::{decoded, encoded, from_bytes, to_bytes};

/// An off pixel is clumped if this many of the 3×3 pixels around it are off. A line that is one pixel wide has fewer.
const MIN_OFF_PIXELS_IN_CLUMP: u8 = 6;
/// The share of the picture that may be clumped in a match. It is tiny, because even a small highlight matters.
const MAX_CLUMPED_SHARE: f32 = 4e-5;
/// The number of clumped pixels that a match may have however small the picture is.
const ALWAYS_ALLOWED_CLUMPED_PIXELS: usize = 5;
/// The off pixels of any kind that a match may have, as a share of the drawing's pixels that are not on flat colour.
const MAX_OFF_SHARE: f32 = 0.01;
/// A lossy picture may have this many times as many, since its noise is scattered everywhere.
const LOSSY_OFF_MULTIPLE: f32 = 4.0;
/// At least this share of a drawing counts as not flat, so that a nearly empty one may still have some off pixels.
const MIN_DETAILED_SHARE: f32 = 0.05;

/// The radius of a window's rounded corners, as a share of its shorter side. It covers macOS's 26 points in a window
/// that is 300 high.
const CORNER_RADIUS_SHARE: f32 = 0.09;
/// A conversion between colour profiles mixes the channels, so the rounding of a bright one shows in a dark one. This
/// is how much, in linear light and as a share of the brightest.
const CONVERSION_ERROR: f32 = 0.004;

/// How far a colour may have moved, in pixels. Antialiasing and resizing mix it with its direct neighbours.
const BLUR_RADIUS: usize = 1;
/// The same for JPEG's chroma, in pixels. It is stored at half the resolution.
const CHROMA_BLUR_RADIUS: usize = 3;
/// How far from an edge a resizing filter rings, in pixels.
const LOSSLESS_RINGING_RADIUS: usize = 2;
/// How far from an edge JPEG's luma rings, in pixels. That is most of a block of 8.
const LUMA_RINGING_RADIUS: usize = 6;
/// How far from an edge JPEG's chroma rings, in pixels. Its blocks are twice as wide.
const CHROMA_RINGING_RADIUS: usize = 12;
/// An edge's contrast, divided by this, is the ringing that a resizing filter may leave beside it.
const LOSSLESS_RINGING_DIVISOR: u8 = 8;
/// An edge's contrast, divided by this, is the ringing that JPEG may leave in the luma beside it.
const LUMA_RINGING_DIVISOR: u8 = 10;
/// An edge's contrast, divided by this, is the ringing that JPEG may leave in the chroma, which is coarser.
const CHROMA_RINGING_DIVISOR: u8 = 6;
/// The error that JPEG leaves in the luma of a smooth area, in levels.
const LUMA_NOISE: u8 = 2;
/// The error that JPEG leaves in the chroma of a smooth area, in levels.
const CHROMA_NOISE: u8 = 3;
/// Antialiasing flattens what is thin, so a drawn pixel may stand out by its own contrast divided by this.
const THIN_DETAIL_DIVISOR: u8 = 2;

/// The index of luma among JPEG's channels. This is a fact of the JFIF standard.
const LUMA: usize = 0;
/// The weights of red, green and blue in Y, Cb and Cr, in fixed point. This is a fact of the JFIF standard.
const YCBCR_WEIGHTS: [[i32; 3]; 3] = [[77, 150, 29], [-43, -85, 128], [128, -107, -21]];
/// The number of bits after the point in those weights. This is a fact of how they are written.
const WEIGHT_BITS: u32 = 8;
/// The level of Cb and Cr for a grey. This is a fact of the JFIF standard.
const NEUTRAL_CHROMA: i32 = 128;

/// How far a picture may be from a drawing and still pass.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// The levels by which any pixel may differ.
    pub levels: u8,
    /// Whether the picture is a JPEG or has been one.
    pub lossy: bool,
    /// The pixels at each side that are not judged, because what was around the picture may have bled into them.
    pub margin: u32,
    /// Whether the picture's colours have been through another colour profile.
    pub is_converted: bool,
}

impl Tolerance {
    /// Whether a pixel counts. In a part of a screenshot, the margin does not, and nor do the lower corners, which a
    /// window may have rounded.
    pub fn judges(self, pixel: UVec2, size: UVec2) -> bool {
        if self.margin == 0 {
            return true;
        }
        let from_bottom_right = size - 1 - pixel;
        let from_nearest_sides = pixel.min(from_bottom_right);
        let from_lower_corner = UVec2::new(from_nearest_sides.x, from_bottom_right.y);

        let radius = (CORNER_RADIUS_SHARE * size.min_element() as f32).max(self.margin as f32);
        let into_corner = (radius - from_lower_corner.as_vec2()).max(Vec2::ZERO);
        from_nearest_sides.min_element() >= self.margin && into_corner.length() <= radius - self.margin as f32
    }
}

/// Where a drawing and the picture differ, and whether that is little enough for a match.
#[derive(Clone)]
pub struct Difference {
    /// By how many levels each pixel is beyond what is allowed. A pixel is off if this is not 0.
    pub excess: PixelGrid,
    /// The off pixels that lie together.
    pub clumped: PixelGrid<bool>,
    pub passes: bool,
}

impl Difference {
    /// Compares our drawing with the picture, which has the same size.
    pub fn between(drawn: &RgbImage, seen: &RgbImage, tolerance: Tolerance) -> Self {
        let channels = (0..3).into_par_iter().map(|channel| channel_excess(drawn, seen, channel, tolerance));
        let excess = channels.reduce_with(|first, second| first.zip(&second, u8::max));
        Self::from_excess(excess.unwrap_or_else(|| PixelGrid::from_image(drawn, |_| 0)), drawn, tolerance)
    }

    /// Finds the clumps among the off pixels, and decides whether the drawing passes.
    pub fn from_excess(mut excess: PixelGrid, drawn: &RgbImage, tolerance: Tolerance) -> Self {
        for index in 0..excess.values.len() {
            if excess.values[index] > 0 && !tolerance.judges(excess.pixel(index), excess.size) {
                excess.values[index] = 0;
            }
        }
        let is_off = excess.map(|excess| excess > 0);
        let off_nearby = is_off.map(u8::from).combine_nearby(TOUCHING, u8::wrapping_add);
        let clumped = is_off.zip(&off_nearby, |is_off, count| is_off && count >= MIN_OFF_PIXELS_IN_CLUMP);

        let area = excess.values.len() as f32;
        let is_detailed = grid::contrast(drawn, TOUCHING).map(|contrast| contrast > 0);
        let detailed_area = (is_detailed.count() as f32).max(MIN_DETAILED_SHARE * area);
        let mut most_off = MAX_OFF_SHARE * detailed_area;
        if tolerance.lossy {
            most_off *= LOSSY_OFF_MULTIPLE;
        }

        let passes = clumped.count() as f32 <= most_clumped_in_match(area) && is_off.count() as f32 <= most_off;
        Self { excess, clumped, passes }
    }

    /// Whether it has more clumped pixels than chance gives. If so, the scattered off pixels are mostly noise.
    pub fn has_clumps(&self) -> bool {
        self.clumped.count() > ALWAYS_ALLOWED_CLUMPED_PIXELS
    }

    pub fn off_pixels(&self) -> Vec<UVec2> {
        self.excess.pixels_where(|excess| excess > 0)
    }
}

/// The most clumped pixels that a picture of `area` pixels may have, and still match.
pub fn most_clumped_in_match(area: f32) -> f32 {
    (MAX_CLUMPED_SHARE * area).max(ALWAYS_ALLOWED_CLUMPED_PIXELS as f32)
}

/// What resizing and compression may do to one channel of a picture. The constants above explain each field.
struct Distortion {
    blur_radius: usize,
    ringing_radius: usize,
    ringing_divisor: u8,
    noise: u8,
}

impl Distortion {
    const LOSSLESS: Self = Self {
        blur_radius: BLUR_RADIUS,
        ringing_radius: LOSSLESS_RINGING_RADIUS,
        ringing_divisor: LOSSLESS_RINGING_DIVISOR,
        noise: 0,
    };
    const JPEG_LUMA: Self = Self {
        blur_radius: BLUR_RADIUS,
        ringing_radius: LUMA_RINGING_RADIUS,
        ringing_divisor: LUMA_RINGING_DIVISOR,
        noise: LUMA_NOISE,
    };
    const JPEG_CHROMA: Self = Self {
        blur_radius: CHROMA_BLUR_RADIUS,
        ringing_radius: CHROMA_RINGING_RADIUS,
        ringing_divisor: CHROMA_RINGING_DIVISOR,
        noise: CHROMA_NOISE,
    };

    fn of_channel(channel: usize, is_lossy: bool) -> Self {
        if !is_lossy {
            Self::LOSSLESS
        } else if channel == LUMA {
            Self::JPEG_LUMA
        } else {
            Self::JPEG_CHROMA
        }
    }
}

/// One channel of a colour in YCbCr, which is what JPEG stores.
fn ycbcr_channel(color: [u8; 3], channel: usize) -> u8 {
    let [red, green, blue] = color.map(i32::from);
    let [from_red, from_green, from_blue] = YCBCR_WEIGHTS[channel];
    let offset = if channel == LUMA { 0 } else { NEUTRAL_CHROMA };
    let one_half = 1 << (WEIGHT_BITS - 1);
    let rounded = (from_red * red + from_green * green + from_blue * blue + one_half) >> WEIGHT_BITS;
    (rounded + offset).clamp(0, u8::MAX.into()) as u8
}

/// The brightness of each pixel, as JPEG computes it.
pub fn luma(image: &RgbImage) -> PixelGrid {
    PixelGrid::from_image(image, |color| ycbcr_channel(color, LUMA))
}

/// By how many levels a conversion between colour profiles can change one channel of a colour.
fn conversion_error(color: [u8; 3], channel: usize) -> u8 {
    let linear = decoded(from_bytes(color));
    let with_error = to_bytes(encoded(linear + CONVERSION_ERROR * linear.max_element()));
    with_error[channel].saturating_sub(color[channel])
}

/// By how many levels one channel of each pixel is beyond what is allowed. A lossy picture is compared in YCbCr, and
/// any other in RGB.
fn channel_excess(drawn: &RgbImage, seen: &RgbImage, channel: usize, tolerance: Tolerance) -> PixelGrid {
    let value_of = |color: [u8; 3]| if tolerance.lossy { ycbcr_channel(color, channel) } else { color[channel] };
    let excess = excess_beyond_distortion(
        &PixelGrid::from_image(drawn, value_of),
        &PixelGrid::from_image(seen, value_of),
        &Distortion::of_channel(channel, tolerance.lossy),
        tolerance.levels,
    );
    if !tolerance.is_converted || tolerance.lossy {
        return excess;
    }

    // The conversion's error is slow to compute, so it is skipped for the many pixels that are not off.
    let without_conversion_error = |excess: u8, color: [u8; 3]| {
        if excess == 0 { 0 } else { excess.saturating_sub(conversion_error(color, channel)) }
    };
    excess.zip(&PixelGrid::from_image(drawn, |color| color), without_conversion_error)
}

fn excess_beyond_distortion(drawn: &PixelGrid, seen: &PixelGrid, distortion: &Distortion, levels: u8) -> PixelGrid {
    let Distortion { blur_radius, ringing_radius, ringing_divisor, noise } = *distortion;

    let seen_error = distance_outside_neighbours(seen, drawn, blur_radius);
    let flattening = drawn.contrast(TOUCHING).map(|contrast| contrast / THIN_DETAIL_DIVISOR);
    let drawn_error = distance_outside_neighbours(drawn, seen, blur_radius).zip(&flattening, u8::saturating_sub);

    let allowed_at = |contrast: u8| (contrast / ringing_divisor + noise).saturating_add(levels);
    let allowed = drawn.contrast(ringing_radius).map(allowed_at);
    seen_error.zip(&drawn_error, u8::max).zip(&allowed, u8::saturating_sub)
}

/// How far each value lies outside the range that `neighbours` has within `radius` pixels of the same place.
fn distance_outside_neighbours(values: &PixelGrid, neighbours: &PixelGrid, radius: usize) -> PixelGrid {
    let above = values.zip(&neighbours.highest_nearby(radius), u8::saturating_sub);
    let below = neighbours.lowest_nearby(radius).zip(values, u8::saturating_sub);
    above.zip(&below, u8::max)
}
