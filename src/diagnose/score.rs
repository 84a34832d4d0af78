//! Gives a picture its score, from 0 to 100. `docs/diagnosis.md` states the rule and its numbers to teachers.

use super::drawing::Drawing;
use super::grid;

/// The score of a match, in points. This is a fact of the report's format.
pub const FULL_SCORE: u8 = 100;
/// The highest score of a picture that does not match, in points. It leaves a gap that a teacher can see.
const BEST_SCORE_WITHOUT_MATCH: f64 = 95.0;
/// A correct pixel counts only if the colour changes within this many pixels, so that a plain background earns nothing.
const DETAIL_RADIUS: usize = 8;
/// A pixel's credit falls from 1 to 0 over this many levels beyond the tolerance, so that a small error costs little.
const NO_CREDIT_EXCESS: f32 = 32.0;

/// The score of the picture that `correct` was judged against. It follows the mean credit of the pixels that count.
pub fn score(correct: &Drawing) -> u8 {
    if correct.difference.passes {
        return FULL_SCORE;
    }
    let contrast = grid::contrast(&correct.pixels, DETAIL_RADIUS);
    let mut total_credit = 0.0;
    let mut counted_pixels: usize = 0;
    for (&contrast, &excess) in contrast.values.iter().zip(&correct.difference.excess.values) {
        if contrast > 0 || excess > 0 {
            let credit = (1.0 - f32::from(excess) / NO_CREDIT_EXCESS).max(0.0);
            total_credit += f64::from(credit);
            counted_pixels += 1;
        }
    }
    (BEST_SCORE_WITHOUT_MATCH * total_credit / counted_pixels.max(1) as f64) as u8
}
