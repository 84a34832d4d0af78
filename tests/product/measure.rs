//! The measure of agreement between two pictures, as `tests/opengl/compare.py` has it.

use image::RgbImage;

/// A pixel is off if a channel differs by more than this many levels. Drivers round differently by about that much.
const TOLERATED_LEVELS: u8 = 2;
/// Two pictures agree if at most this share of their pixels is off, and their mean error is at most this many levels.
const MAX_OFF_SHARE: f64 = 0.001;
const MAX_MEAN_ERROR: f64 = 0.6;

/// Whether a channel lies more than so many levels outside the range of the other picture's 3×3 neighbourhood.
fn is_outside(picture: &RgbImage, other: &RgbImage, x: u32, y: u32, levels: u8) -> bool {
    let near = |at: u32, size: u32| at.saturating_sub(1)..=(at + 1).min(size - 1);
    (0..3).any(|channel| {
        let around =
            || near(x, other.width()).flat_map(|x| near(y, other.height()).map(move |y| other[(x, y)][channel]));
        let value = picture[(x, y)][channel];
        let is_above = around().all(|neighbour| neighbour.saturating_add(levels) < value);
        is_above || around().all(|neighbour| value.saturating_add(levels) < neighbour)
    })
}

/// The share of pixels that are off by more than `levels`. The neighbourhood forgives edges that fall a pixel apart.
pub fn share_off(one: &RgbImage, other: &RgbImage, levels: u8) -> f64 {
    assert_eq!(one.dimensions(), other.dimensions());
    let off = one
        .enumerate_pixels()
        .filter(|&(x, y, _)| is_outside(other, one, x, y, levels) || is_outside(one, other, x, y, levels));
    off.count() as f64 / one.pixels().len() as f64
}

/// If the pictures do not agree, the error says by how much.
pub fn agreement(reference: &RgbImage, picture: &RgbImage) -> Result<(), String> {
    let off = share_off(reference, picture, TOLERATED_LEVELS);
    let error = reference.iter().zip(picture.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>()
        / reference.len() as f64;
    if off <= MAX_OFF_SHARE && error <= MAX_MEAN_ERROR {
        Ok(())
    } else {
        Err(format!("{:.3}% off, mean error {error:.2}", off * 100.0))
    }
}
