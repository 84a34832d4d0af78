//! Detects whether a picture has been a JPEG, whatever the format of its file is.
//!
//! JPEG rounds the discrete cosine transform (DCT) of each 8×8 block, so each coefficient is either zero or fairly
//! large. That still holds in the decoded picture, but only for blocks that lie on JPEG's own grid.

use std::f32::consts::PI;
use std::sync::LazyLock;

use bevy::math::UVec2;
use image::RgbImage;

use super::grid::{PixelGrid, all_pixels};
use super::spread;

/// The side of a block, in pixels. This is a fact of the JPEG standard.
const BLOCK_SIDE: usize = 8;
/// The weights of red, green and blue in luma. This is a fact of the JFIF standard.
const LUMA_WEIGHTS: [f32; 3] = [0.299, 0.587, 0.114];

/// A block is used only if its luma ranges over this many levels. A flat block's coefficients are zero on any grid.
const MIN_CONTRAST: f32 = 24.0;
/// The most blocks with which each of the 64 possible grids is tried. More would only take longer.
const MAX_BLOCKS: usize = 200;
/// With fewer usable blocks than this, a grid could score well by chance.
const MIN_BLOCKS: usize = 12;
/// A coefficient counts as zero below this many levels. Rounding the decoded pixels to bytes leaves about 0.3.
const ZERO_COEFFICIENT: f32 = 0.65;
/// Even at high quality, JPEG's coefficients are multiples of at least this many levels.
const SMALLEST_QUANTIZATION_STEP: f32 = 2.0;
/// How far the best grid's mean score must be ahead of the next, in coefficients per block. Pictures that were never
/// JPEGs stay below this, even when enlarged, and most JPEGs have twice as much.
const MIN_LEAD: f32 = 7.0;

/// A block's values, row by row.
type Block = [[f32; BLOCK_SIDE]; BLOCK_SIDE];

/// The basis of the orthonormal DCT-II, with one row for each frequency.
static DCT_BASIS: LazyLock<Block> =
    LazyLock::new(|| std::array::from_fn(|frequency| std::array::from_fn(|x| dct_basis(frequency, x))));

fn dct_basis(frequency: usize, x: usize) -> f32 {
    let squared_scale = if frequency == 0 { 1.0 / BLOCK_SIDE as f32 } else { 2.0 / BLOCK_SIDE as f32 };
    squared_scale.sqrt() * (PI * frequency as f32 * (x as f32 + 0.5) / BLOCK_SIDE as f32).cos()
}

/// Takes the DCT of each row, and transposes the result. Doing that twice gives the two-dimensional DCT.
fn transform_rows(block: Block) -> Block {
    DCT_BASIS.map(|wave| block.map(|row| row.iter().zip(wave).map(|(value, cosine)| value * cosine).sum()))
}

fn block_at(luma: &PixelGrid<f32>, top_left: UVec2) -> Block {
    std::array::from_fn(|y| std::array::from_fn(|x| luma.at(top_left + UVec2::new(x as u32, y as u32))))
}

fn contrast(block: Block) -> f32 {
    let values = block.as_flattened().iter().copied();
    let highest = values.clone().fold(0.0, f32::max);
    let lowest = values.fold(f32::INFINITY, f32::min);
    highest - lowest
}

/// The number of coefficients that are zero, minus the number that are too small for JPEG to have stored.
fn score(block: Block) -> f32 {
    let coefficients = transform_rows(transform_rows(block));
    let mut score = 0.0;
    for coefficient in coefficients.as_flattened() {
        if coefficient.abs() < ZERO_COEFFICIENT {
            score += 1.0;
        } else if coefficient.abs() < SMALLEST_QUANTIZATION_STEP {
            score -= 1.0;
        }
    }
    score
}

/// Whether one of the 64 possible grids of blocks looks much more like JPEG's than any other does.
pub fn has_jpeg_blocks(pixels: &RgbImage) -> bool {
    let [from_red, from_green, from_blue] = LUMA_WEIGHTS;
    let luma = PixelGrid::from_image(pixels, |[red, green, blue]| {
        from_red * f32::from(red) + from_green * f32::from(green) + from_blue * f32::from(blue)
    });
    let side = BLOCK_SIDE as u32;

    // The picture may have been cropped, so each corner leaves room for a block at any offset from it.
    let block_counts = (luma.size / side).saturating_sub(UVec2::ONE);
    let all_corners = all_pixels(block_counts).map(|block| block * side);
    let has_detail = |corner: &UVec2| contrast(block_at(&luma, *corner + side / 2)) >= MIN_CONTRAST;
    let usable_corners: Vec<UVec2> = all_corners.filter(has_detail).collect();
    if usable_corners.len() < MIN_BLOCKS {
        return false;
    }

    let corners = spread::among(&usable_corners, MAX_BLOCKS);
    let mean_score = |offset: UVec2| {
        let total: f32 = corners.iter().map(|corner| score(block_at(&luma, *corner + offset))).sum();
        total / corners.len() as f32
    };
    let mut scores: Vec<f32> = all_pixels(UVec2::splat(side)).map(mean_score).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    scores[0] - scores[1] > MIN_LEAD
}
