//! Finds how far the scene had spun when a picture was taken. A student cannot know the time of a screenshot.
//!
//! Angles are scored by the correlation of brightness at the pixels that the spin changes. Unlike a difference, that
//! survives most mistakes in the lighting.

use bevy::math::UVec2;

use super::Target;
use crate::optics::mistakes::{Mistake, Mistakes, Property};

/// Pixels that are looked at to find those that the spin changes, and how many of those are then used.
const SEARCHED_PIXELS: usize = 12_000;
const MOST_SAMPLES: usize = 900;
const FEWEST_SAMPLES: usize = 8;
/// In degrees. They are uneven, so that no symmetry of a shape hides its turning.
const TRIAL_ANGLES: [f32; 3] = [47.0, 131.0, 260.0];
/// In degrees. It is small enough not to skip a texture's features. The best few steps are then refined by halving.
const COARSE_STEP: f32 = 5.0;
const REFINED_ANGLES: usize = 3;
const HALVINGS: i32 = 8;
/// A correlation below this is no sign of the angle, and above the second there is no need to look further.
const WEAK_CORRELATION: f32 = 0.5;
const STRONG_CORRELATION: f32 = 0.95;
/// Another angle is believed only if its 1 − correlation is less than this share of the starting angle's.
const MOST_LEFT_UNEXPLAINED: f32 = 0.7;

#[derive(Clone, Copy)]
struct AngleScore {
    degrees: f32,
    correlation: f32,
}

fn brightness(color: [u8; 3]) -> f32 {
    color.into_iter().map(f32::from).sum()
}

/// Pearson's, from −1 to 1.
fn correlation(one: &[f32], other: &[f32]) -> f32 {
    let centred = |values: &[f32]| {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        values.iter().map(|value| f64::from(value - mean)).collect::<Vec<f64>>()
    };
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
    let [one, other] = [one, other].map(centred);
    (dot(&one, &other) / (dot(&one, &one) * dot(&other, &other)).sqrt().max(1.0)) as f32
}

/// The best angle and the fit at the start, for a program that makes `mistakes`. None if the spin does not show.
fn search(target: &Target, mistakes: &Mistakes) -> Option<(AngleScore, f32)> {
    let draw = |degrees: f32, pixels: &[UVec2]| -> Vec<f32> {
        let mut tracer = target.tracer_at(&target.resolved, degrees);
        tracer.make_mistakes(&target.resolved.scene.render.mistakes | mistakes);
        tracer.pixels(pixels).into_iter().map(brightness).collect()
    };
    let searched = target.spread_pixels(SEARCHED_PIXELS);
    let at_start = draw(0.0, &searched);
    let turned = TRIAL_ANGLES.map(|degrees| draw(degrees, &searched));
    // Brightness is the sum of three channels.
    let least_change = 3.0 * f32::from(target.tolerance.levels.max(1));
    let changes = |index: &usize| turned.iter().any(|drawn| (drawn[*index] - at_start[*index]).abs() > least_change);
    let changing: Vec<UVec2> = (0..searched.len()).filter(changes).map(|index| searched[index]).collect();
    if changing.len() < FEWEST_SAMPLES {
        return None;
    }
    let pixels = with_neighbours(&changing, target.size());
    let seen: Vec<f32> = pixels.iter().map(|pixel| brightness(target.seen[(pixel.x, pixel.y)].0)).collect();
    let fit = |degrees: f32| AngleScore { degrees, correlation: correlation(&draw(degrees, &pixels), &seen) };
    let by_correlation = |one: &AngleScore, other: &AngleScore| one.correlation.total_cmp(&other.correlation);

    let mut coarse: Vec<AngleScore> =
        (0..(360.0 / COARSE_STEP) as usize).map(|step| fit(step as f32 * COARSE_STEP)).collect();
    let start = coarse[0].correlation;
    coarse.sort_by(|one, other| by_correlation(other, one));
    let refine = |mut best: AngleScore| {
        for halving in 1..=HALVINGS {
            let step = COARSE_STEP / 2f32.powi(halving);
            let nearby = [fit(best.degrees - step), fit(best.degrees + step), best];
            best = nearby.into_iter().max_by(by_correlation).unwrap_or(best);
        }
        best
    };
    Some((coarse.into_iter().take(REFINED_ANGLES).map(refine).max_by(by_correlation)?, start))
}

/// A fair share of the pixels, or where they are few, the pixels around them too.
fn with_neighbours(pixels: &[UVec2], size: UVec2) -> Vec<UVec2> {
    /// In pixels. A wider square would mostly hold what does not turn.
    const WIDEST_SQUARE: usize = 5;
    let side = (MOST_SAMPLES / pixels.len()).isqrt().clamp(1, WIDEST_SQUARE) as u32;
    let around = |index: usize| {
        let corner = pixels[index].saturating_sub(UVec2::splat(side / 2));
        (0..side * side).map(move |step| (corner + UVec2::new(step % side, step / side)).min(size - 1))
    };
    super::samples::spread(pixels.len(), MOST_SAMPLES).flat_map(around).collect()
}

/// In degrees. None if nothing spins, or if the picture shows no other angle than the start.
pub fn find(target: &Target) -> Option<f32> {
    if !target.resolved.bodies.iter().any(|body| body.spins) {
        return None;
    }
    let (mut best, mut at_start) = search(target, &Mistakes::new())?;
    for mistake in Mistake::every_form().filter(|form| form.has(Property::HidesSpin)) {
        if best.correlation > STRONG_CORRELATION || target.is_cancelled() {
            break;
        }
        if let Some((fit, start)) = search(target, &[mistake].into()) {
            at_start = at_start.max(start);
            best = if fit.correlation > best.correlation { fit } else { best };
        }
    }
    let is_better = 1.0 - best.correlation < MOST_LEFT_UNEXPLAINED * (1.0 - at_start);
    (is_better && best.correlation > WEAK_CORRELATION).then_some(best.degrees.rem_euclid(360.0))
}
