//! Finds how far the scene had spun when a picture was taken. A student cannot know the time of a screenshot.
//!
//! Angles are scored by the correlation of brightness at the pixels that the spin changes. Unlike a difference, a
//! correlation survives most mistakes in the lighting.

use std::cmp::Ordering;

use bevy::math::UVec2;

use super::grid::{all_pixels, color_at};
use super::spread;
use super::target::Target;
use crate::optics::mistakes::{Mistake, Mistakes, Property};

/// A full turn, in degrees. This is a fact of mathematics.
const FULL_TURN: f32 = 360.0;

/// The number of pixels among which those that the spin changes are looked for. What spins may be small.
const SEARCHED_PIXELS: usize = 12_000;
/// The most pixels at which an angle is scored, which keeps each of the many angles quick.
const MAX_SAMPLES: usize = 900;
/// If the spin changes fewer pixels than this, their correlation would be chance.
const MIN_SAMPLES: usize = 8;
/// The side of the largest square of samples around a changing pixel. A wider one would mostly hold what does not turn.
const WIDEST_SQUARE: usize = 5;

/// The first of three angles, in degrees, at which the scene is drawn to see which pixels change. They are unevenly
/// spaced, so that no symmetry of a shape hides its turning.
const FIRST_TEST_ANGLE: f32 = 47.0;
/// The second of those angles, in degrees.
const SECOND_TEST_ANGLE: f32 = 131.0;
/// The third of those angles, in degrees.
const THIRD_TEST_ANGLE: f32 = 260.0;

/// The spacing of the angles that are scored first, in degrees. It is small enough not to skip a texture's features.
const COARSE_STEP: f32 = 5.0;
/// The number of best coarse angles that are refined. The true angle may lie between two steps and not come first.
const REFINED_ANGLES: usize = 3;
/// How many times refining halves the step. That ends near a fiftieth of a degree, which moves no pixel.
const HALVINGS: i32 = 8;

/// A correlation that is not above this is no sign of the angle.
const WEAK_CORRELATION: f32 = 0.5;
/// Above this correlation, the angle is found, and there is no need to try it together with mistakes.
const STRONG_CORRELATION: f32 = 0.95;
/// Another angle is believed only if its 1 − correlation is less than this share of the starting angle's.
const MAX_LEFT_UNEXPLAINED: f32 = 0.7;

/// An angle of the spin, and how well the scene at that angle correlates with the picture.
#[derive(Clone, Copy)]
struct AngleScore {
    degrees: f32,
    correlation: f32,
}

impl AngleScore {
    fn compare(&self, other: &Self) -> Ordering {
        self.correlation.total_cmp(&other.correlation)
    }
}

/// The outcome of one search over all angles.
struct AngleSearch {
    best: AngleScore,
    /// The correlation of the scene before it has spun.
    correlation_at_start: f32,
}

/// The angle of the spin, in degrees. Returns None if nothing spins, or if the picture shows the starting angle.
pub fn find(target: &Target) -> Option<f32> {
    if !target.resolved.bodies.iter().any(|body| body.spins) {
        return None;
    }
    let AngleSearch { mut best, mut correlation_at_start } = search_angles(target, &Mistakes::new())?;

    for mistake in Mistake::every_form().filter(|form| form.has(Property::HidesSpin)) {
        if best.correlation > STRONG_CORRELATION || target.is_cancelled() {
            break;
        }
        let Some(with_mistake) = search_angles(target, &Mistakes::from([mistake])) else { continue };
        correlation_at_start = correlation_at_start.max(with_mistake.correlation_at_start);
        if with_mistake.best.correlation > best.correlation {
            best = with_mistake.best;
        }
    }

    let beats_start = 1.0 - best.correlation < MAX_LEFT_UNEXPLAINED * (1.0 - correlation_at_start);
    (beats_start && best.correlation > WEAK_CORRELATION).then_some(best.degrees.rem_euclid(FULL_TURN))
}

/// Finds the best angle for a program that makes `mistakes`. Returns None if the spin does not show.
fn search_angles(target: &Target, mistakes: &Mistakes) -> Option<AngleSearch> {
    let changing = changing_pixels(target, mistakes);
    if changing.len() < MIN_SAMPLES {
        return None;
    }
    let pixels = samples_around(&changing, target.size());
    let seen: Vec<f32> = pixels.iter().map(|pixel| brightness(color_at(&target.seen, *pixel))).collect();
    let score = |degrees: f32| {
        let drawn = draw_brightness(target, mistakes, degrees, &pixels);
        AngleScore { degrees, correlation: correlation(&drawn, &seen) }
    };

    let step_count = (FULL_TURN / COARSE_STEP) as usize;
    let mut coarse: Vec<AngleScore> = (0..step_count).map(|step| score(step as f32 * COARSE_STEP)).collect();
    let correlation_at_start = coarse[0].correlation;
    coarse.sort_by(|a, b| b.compare(a));

    let refined = coarse.into_iter().take(REFINED_ANGLES).map(|angle| refine(angle, score));
    Some(AngleSearch { best: refined.max_by(AngleScore::compare)?, correlation_at_start })
}

/// Climbs from a coarse angle to the best one near it, halving the step each time.
fn refine(mut best: AngleScore, score: impl Fn(f32) -> AngleScore) -> AngleScore {
    for halving in 1..=HALVINGS {
        let step = COARSE_STEP / 2f32.powi(halving);
        let nearby = [score(best.degrees - step), score(best.degrees + step), best];
        best = nearby.into_iter().max_by(AngleScore::compare).unwrap_or(best);
    }
    best
}

/// A sample of the pixels whose brightness changes by more than the tolerance as the scene spins.
fn changing_pixels(target: &Target, mistakes: &Mistakes) -> Vec<UVec2> {
    let pixels = target.spread_pixels(SEARCHED_PIXELS);
    let at_start = draw_brightness(target, mistakes, 0.0, &pixels);
    let test_angles = [FIRST_TEST_ANGLE, SECOND_TEST_ANGLE, THIRD_TEST_ANGLE];
    let turned = test_angles.map(|degrees| draw_brightness(target, mistakes, degrees, &pixels));

    let least_change = brightness([target.tolerance.levels.max(1); 3]);
    let changes = |index: usize| turned.iter().any(|drawn| (drawn[index] - at_start[index]).abs() > least_change);
    (0..pixels.len()).filter(|index| changes(*index)).map(|index| pixels[index]).collect()
}

/// An even sample of `pixels`. If they are few, it has the square of pixels around each of them too.
fn samples_around(pixels: &[UVec2], picture_size: UVec2) -> Vec<UVec2> {
    let side = (MAX_SAMPLES / pixels.len()).isqrt().clamp(1, WIDEST_SQUARE) as u32;
    let mut samples = Vec::new();
    for center in spread::among(pixels, MAX_SAMPLES) {
        let top_left = center.saturating_sub(UVec2::splat(side / 2));
        samples.extend(all_pixels(UVec2::splat(side)).map(|offset| (top_left + offset).min(picture_size - 1)));
    }
    samples
}

fn draw_brightness(target: &Target, mistakes: &Mistakes, degrees: f32, pixels: &[UVec2]) -> Vec<f32> {
    let mut tracer = target.tracer_at_spin(&target.resolved, degrees);
    tracer.make_mistakes(&target.resolved.scene.render.mistakes | mistakes);
    tracer.pixels(pixels).into_iter().map(brightness).collect()
}

/// The sum of the three channels.
fn brightness(color: [u8; 3]) -> f32 {
    color.into_iter().map(f32::from).sum()
}

/// Pearson's correlation coefficient, from −1 to 1. It is 0 if either list is constant.
fn correlation(first: &[f32], second: &[f32]) -> f32 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let first = deviations_from_mean(first);
    let second = deviations_from_mean(second);
    let lengths = (dot(&first, &first) * dot(&second, &second)).sqrt();
    (dot(&first, &second) / lengths.max(1.0)) as f32
}

fn deviations_from_mean(values: &[f32]) -> Vec<f64> {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    values.iter().map(|value| f64::from(value - mean)).collect()
}
