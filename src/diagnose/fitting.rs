//! Finds the value of one key with which the scene looks most like the picture, by least squares.

use std::cmp::Ordering;

use bevy::math::Vec3;

use super::Fault;
use super::fittable_keys::{FittableKey, KeyEffect};
use super::grid::pixel_center;
use super::samples::Samples;
use super::solver::LeastSquares;
use super::target::Target;
use crate::optics::mistakes::Mistakes;
use crate::scene::{Item, Origin, ResolvedScene, Section};

/// The most rounds of the solver. An edge is felt only from nearby, so it is approached in many short moves.
const MAX_ROUNDS: usize = 14;
/// The solver's first step in fitting a key again, as a share of its large step. The value is already nearly right.
const REFITTING_STEP_SHARE: f32 = 0.15;

/// A move of less than this share of the key's large step only imitates another program's rounding or shadow bias.
const NEGLIGIBLE_STEP_SHARE: f32 = 0.12;
/// If a move leaves less than this share of an object in the picture, the object is missing and not moved.
const MIN_VISIBLE_SHARE: f32 = 0.1;
/// The number of pixels at which that share is measured. It is enough to hit a small object.
const VISIBILITY_SAMPLES: usize = 5_000;

/// A key with the value that fits the picture best.
#[derive(Clone)]
pub struct FittedKey {
    pub key: FittableKey,
    pub found: Vec<f32>,
    /// The mistakes that were made while it was fitted.
    pub mistakes: Mistakes,
    pub loss: f32,
    /// The share of the samples that are still clearly off.
    pub off_share: f32,
}

/// Fits a key for a program that makes `mistakes`, starting from the scene's own value.
pub fn fit(target: &Target, samples: &Samples, key: &FittableKey, mistakes: &Mistakes) -> Option<FittedKey> {
    FitProblem { target, samples, key, mistakes }.solve(&key.expected, key.step)
}

impl FittedKey {
    /// Fits the key again, starting from the value that was found.
    pub fn refit(&self, target: &Target, samples: &Samples, mistakes: &Mistakes) -> Option<Self> {
        FitProblem { target, samples, key: &self.key, mistakes }
            .solve(&self.found, self.key.step * REFITTING_STEP_SHARE)
    }

    pub fn compare_loss(&self, other: &Self) -> Ordering {
        self.loss.total_cmp(&other.loss)
    }

    pub fn to_fault(&self) -> Fault {
        Fault::Value { key: self.key.path.clone(), expected: self.key.expected.clone(), found: self.found.clone() }
    }

    /// Whether it takes an object out of sight. Any position far enough away does that, so the value means nothing.
    pub fn hides_object(&self, target: &Target) -> bool {
        let [Section::Object(index)] = self.key.sections[..] else { return false };
        let Some(moved) = self.key.scene_with(target, &self.found) else { return false };

        let origin = Origin::Object(target.resolved.scene.objects[index].id());
        let pixels = target.spread_pixels(VISIBILITY_SAMPLES);
        let visible_count = |resolved: &ResolvedScene| {
            let tracer = target.tracer(resolved);
            let hits = pixels.iter().filter_map(|pixel| tracer.hit(pixel_center(*pixel)));
            hits.filter(|hit| tracer.origin(hit) == origin).count() as f32
        };
        visible_count(&moved) < MIN_VISIBLE_SHARE * visible_count(&target.resolved)
    }

    /// Whether it moves something by too little to be a cause.
    pub fn is_negligible(&self) -> bool {
        let mut changes = self.found.iter().zip(&self.key.expected).map(|(found, expected)| (found - expected).abs());
        self.key.moves_edges() && changes.all(|change| change < NEGLIGIBLE_STEP_SHARE * self.key.step)
    }
}

/// One key to fit, and what to fit it to.
struct FitProblem<'a> {
    target: &'a Target<'a>,
    samples: &'a Samples,
    key: &'a FittableKey,
    mistakes: &'a Mistakes,
}

impl FitProblem<'_> {
    /// Improves the value `start`. `step` is the solver's first step.
    fn solve(&self, start: &[f32], step: f32) -> Option<FittedKey> {
        let predict = |numbers: &[f32]| self.predict(&self.key.value_from_solver(numbers));
        let problem = LeastSquares { wanted: &self.samples.levels, weights: &self.samples.weights, predict: &predict };
        let solution = problem.minimize(self.key.value_for_solver(start), step, MAX_ROUNDS)?;
        Some(FittedKey {
            key: self.key.clone(),
            found: self.key.value_from_solver(&solution.numbers),
            mistakes: self.mistakes.clone(),
            loss: self.samples.loss(&solution.predicted),
            off_share: self.samples.off_share(&solution.predicted),
        })
    }

    /// The colours at the samples when the key has this value. Returns None if the value is not allowed.
    fn predict(&self, value: &[f32]) -> Option<Vec<Vec3>> {
        let resolved = self.key.scene_with(self.target, value)?;
        let tracer = self.target.tracer_with_mistakes(&resolved, self.mistakes);
        Some(match self.key.effect {
            KeyEffect::Shading | KeyEffect::Exponent => self.samples.predict(&tracer),
            KeyEffect::Tracing | KeyEffect::Geometry => self.samples.predict_with_new_rays(&tracer),
        })
    }
}
