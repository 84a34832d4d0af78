//! Weighs one explanation of a picture against another.
//!
//! Antialiasing, resizing and JPEG all do their harm at edges, so pixels count for less the more contrast there is
//! around them. What noise remains is unrelated to any mistake, and so favours none.

use bevy::math::{UVec2, Vec3};

use super::field::Field;
use crate::cpu::{Survey, Tracer};

/// Contrast, in levels within two pixels, at which a pixel counts half.
const HALF_WEIGHT_CONTRAST: f32 = 24.0;
/// A mistake may make edges of its own, as values that wrap round do.
const LEAST_WEIGHT: f32 = 0.02;
/// Explanations must differ by this many levels at a pixel for it to tell them apart.
const TELLING_LEVELS: f32 = 3.0;
/// And they must do so at this many full-weight samples.
const FEWEST_TELLING: f32 = 5.0;
const ROUGH_SHARE: usize = 13;

struct Sample {
    pixel: UVec2,
    color: Vec3,
    weight: f32,
}

pub struct Evidence {
    samples: Vec<Sample>,
    /// Of all the samples, and of a thin share of them.
    surveys: [Survey; 2],
}

/// What an explanation says each sample should be, and how wrong that is.
pub struct Prediction {
    pub colors: Vec<[u8; 3]>,
    pub loss: f32,
}

fn levels(bytes: [u8; 3]) -> Vec3 {
    bytes.map(f32::from).into()
}

/// Squared for small errors, which averages noise away, and linear for large ones, so that a few do not decide all.
fn loss(one: Vec3, other: Vec3) -> f32 {
    const KNEE: f32 = 12.0;
    let error = one.distance(other);
    if error < KNEE { error * error } else { KNEE * (2.0 * error - KNEE) }
}

fn survey(samples: &[Sample], step: usize, tracer: &Tracer) -> Survey {
    tracer.survey(&samples.iter().step_by(step).map(|sample| sample.pixel).collect::<Vec<_>>())
}

impl Evidence {
    /// Fewer samples are taken where each must ask many lights.
    pub fn new(seen: &Field, lights: usize, tracer: &Tracer) -> Self {
        let contrast = seen.contrast(2);
        let wanted = 120_000 / lights.div_ceil(3).max(1);
        // An odd step, so that the samples do not line up with JPEG's blocks.
        let step = (seen.values.len() / wanted) | 1;
        let sample = |index: usize| Sample {
            pixel: seen.pixel(index),
            color: seen.values[index],
            weight: (1.0 + (contrast.values[index].max_element() / HALF_WEIGHT_CONTRAST).powi(4))
                .recip()
                .max(LEAST_WEIGHT),
        };
        // Shifting each row keeps them from lining up in columns.
        let chosen = (0..seen.values.len())
            .filter(|&index| (seen.pixel(index).dot(UVec2::new(1, 2)) as usize).is_multiple_of(step));
        let samples: Vec<Sample> = chosen.map(sample).collect();
        Self { surveys: [1, ROUGH_SHARE].map(|step| survey(&samples, step, tracer)), samples }
    }

    fn predict_every(&self, step: usize, tracer: &Tracer) -> Prediction {
        let kept = tracer.colors(&self.surveys[usize::from(step > 1)]);
        let colors = kept.or_else(|| tracer.colors(&survey(&self.samples, step, tracer))).unwrap_or_default();
        let samples = self.samples.iter().step_by(step).zip(&colors);
        let losses = samples.map(|(sample, color)| sample.weight * loss(sample.color, levels(*color)));
        Prediction { loss: losses.map(f64::from).sum::<f64>() as f32, colors }
    }

    pub fn predict(&self, tracer: &Tracer) -> Prediction {
        self.predict_every(1, tracer)
    }

    pub fn rough_loss(&self, tracer: &Tracer) -> f32 {
        self.predict_every(ROUGH_SHARE, tracer).loss
    }

    /// Whether, where the two differ, the picture sides clearly with `candidate`.
    pub fn prefers(&self, candidate: &Prediction, rival: &Prediction) -> bool {
        let (mut telling, mut gained, mut possible) = (0.0, 0.0, 0.0);
        for ((sample, candidate), rival) in self.samples.iter().zip(&candidate.colors).zip(&rival.colors) {
            let (candidate, rival) = (levels(*candidate), levels(*rival));
            if (candidate - rival).abs().max_element() >= TELLING_LEVELS {
                telling += sample.weight;
                gained += sample.weight * (loss(sample.color, rival) - loss(sample.color, candidate));
                possible += sample.weight * loss(candidate, rival);
            }
        }
        telling >= FEWEST_TELLING && gained > 0.5 * possible
    }
}
