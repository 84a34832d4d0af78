//! Whether a picture has been a JPEG, whatever its file is now.
//!
//! JPEG rounds the discrete cosine transform (DCT) of each 8×8 block, so each term is either zero or fairly large. That
//! still holds in the decoded picture, but only for blocks that lie on JPEG's own grid.

use std::f32::consts::PI;
use std::sync::LazyLock;

use bevy::math::UVec2;
use image::RgbImage;

use super::grid::PixelGrid;
use super::samples::spread;

const SIDE: usize = 8;
/// A block tells nothing unless its brightness ranges over this many levels, since a flat one is all zeros anyway.
const LEAST_CONTRAST: f32 = 24.0;
/// Places at which each of the 64 possible grids is tried. More only take longer, and fewer agree by chance.
const MOST_PLACES: usize = 200;
const FEWEST_PLACES: usize = 12;
/// A term counts as zero below this. Rounding the decoded pixels to bytes leaves about 0.3.
const ZERO: f32 = 0.65;
/// Even at high quality, JPEG's terms are multiples of at least this.
const SMALLEST_STEP: f32 = 2.0;
/// How far the best grid's mean score must be ahead of the next. Pictures that were never JPEGs stay below this, even
/// when enlarged, and most JPEGs have twice as much.
const LEAST_LEAD: f32 = 7.0;

type Block = [[f32; SIDE]; SIDE];

static COSINES: LazyLock<Block> = LazyLock::new(|| {
    let scale = |frequency: usize| if frequency == 0 { 0.125f32 } else { 0.25 }.sqrt();
    let cosine = |frequency: usize, at: usize| (PI * frequency as f32 * (at as f32 + 0.5) / SIDE as f32).cos();
    std::array::from_fn(|frequency| std::array::from_fn(|at| scale(frequency) * cosine(frequency, at)))
});

/// Transforms each row, and transposes the result.
fn transform_rows(block: Block) -> Block {
    COSINES.map(|wave| block.map(|row| row.iter().zip(wave).map(|(value, cosine)| value * cosine).sum()))
}

fn block_at(luma: &PixelGrid<f32>, corner: UVec2) -> Block {
    std::array::from_fn(|y| std::array::from_fn(|x| luma.at(corner + UVec2::new(x as u32, y as u32))))
}

fn contrast(block: Block) -> f32 {
    let values = block.as_flattened().iter().copied();
    values.clone().fold(0.0, f32::max) - values.fold(f32::MAX, f32::min)
}

/// The number of terms that are zero, less the number that are too small for JPEG to have stored.
fn score(block: Block) -> f32 {
    let points = |term: &f32| match term.abs() {
        ..ZERO => 1.0,
        ..SMALLEST_STEP => -1.0,
        _ => 0.0,
    };
    transform_rows(transform_rows(block)).as_flattened().iter().map(points).sum()
}

pub fn has_blocks(pixels: &RgbImage) -> bool {
    let luma = PixelGrid::of(pixels, |[red, green, blue]| {
        0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)
    });
    let side = SIDE as u32;
    // The picture may have been cropped since, so each place has room for a block on any grid.
    let cells = (luma.size / side).saturating_sub(UVec2::ONE);
    let places = (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| UVec2::new(x, y) * side));
    let busy: Vec<UVec2> =
        places.filter(|place| contrast(block_at(&luma, *place + side / 2)) >= LEAST_CONTRAST).collect();
    if busy.len() < FEWEST_PLACES {
        return false;
    }
    let places: Vec<UVec2> = spread(busy.len(), MOST_PLACES).map(|index| busy[index]).collect();
    let mean_score = |grid: UVec2| {
        places.iter().map(|place| score(block_at(&luma, *place + grid))).sum::<f32>() / places.len() as f32
    };
    let mut scores: Vec<f32> =
        (0..side * side).map(|index| mean_score(UVec2::new(index % side, index / side))).collect();
    scores.sort_by(|one, other| other.total_cmp(one));
    scores[0] - scores[1] > LEAST_LEAD
}
