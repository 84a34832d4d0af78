//! Picks samples that cover a list or a rectangle evenly, but in no regular pattern that a picture could share.
//!
//! This is stratified sampling. The jitter within each stratum comes from the golden ratio sequence and not from random
//! numbers, so a diagnosis always gives the same answer.

use bevy::math::{URect, UVec2};

use super::grid::pixel_at_index;

/// The fractional part of the golden ratio, whose multiples cover the range from 0 to 1 evenly. This is a fact of
/// mathematics.
const GOLDEN_RATIO_FRACTION: f64 = 0.618_034;

/// Up to `count` indices below `length`, in rising order.
fn indices(length: usize, count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(length);
    (0..count).map(move |stratum| {
        let jitter = (stratum as f64 * GOLDEN_RATIO_FRACTION).fract();
        ((stratum as f64 + jitter) * length as f64 / count as f64) as usize
    })
}

/// Up to `count` of the given pixels.
pub fn among(pixels: &[UVec2], count: usize) -> Vec<UVec2> {
    indices(pixels.len(), count).map(|index| pixels[index]).collect()
}

/// Up to `count` pixels of a rectangle.
pub fn over_rect(rect: URect, count: usize) -> Vec<UVec2> {
    let area = rect.size().element_product() as usize;
    indices(area, count).map(|index| rect.min + pixel_at_index(index, rect.width())).collect()
}

/// Up to `count` pixels of a whole picture of this size.
pub fn over_picture(size: UVec2, count: usize) -> Vec<UVec2> {
    over_rect(URect::from_corners(UVec2::ZERO, size), count)
}
