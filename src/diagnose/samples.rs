//! Weighs one explanation of a picture against another, at a sample of its pixels.
//!
//! Antialiasing, resizing and JPEG all do their harm at edges, so pixels count for less the more contrast there is
//! around them. Half of the samples are where the picture is off, so that a small fault is not lost among the rest.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bevy::math::{UVec2, Vec3};
use image::RgbImage;

use super::grid::{PixelGrid, levels};
use crate::base::locked;
use crate::cpu::{HitCache, RayKey, Tracer};

/// Contrast, in levels among a pixel's neighbours, at which it counts half.
const HALF_WEIGHT_CONTRAST: f32 = 30.0;
const LEAST_WEIGHT: f32 = 0.05;

pub struct Samples {
    pub pixels: Vec<UVec2>,
    pub levels: Vec<Vec3>,
    pub weights: Vec<f32>,
    /// Differences of about this many levels mean nothing.
    pub noise: f32,
    hit_caches: Mutex<HashMap<RayKey, Arc<HitCache>>>,
}

/// Up to `count` of the items, evenly spread but in no pattern that a picture could share.
pub fn spread(length: usize, count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(length);
    (0..count)
        .map(move |step| ((step as f64 + (step as f64 * 0.618_034).fract()) * length as f64 / count as f64) as usize)
}

impl Samples {
    pub fn new(seen: &RgbImage, contrast: &PixelGrid, off: &PixelGrid<bool>, count: usize, noise: f32) -> Self {
        let off: Vec<usize> = (0..off.values.len()).filter(|index| off.values[*index]).collect();
        let indices: Vec<usize> =
            spread(contrast.values.len(), count / 2).chain(spread(off.len(), count / 2).map(|it| off[it])).collect();
        let pixels: Vec<UVec2> = indices.iter().map(|index| contrast.pixel(*index)).collect();
        let weight = |pixel: &UVec2| {
            (1.0 + (f32::from(contrast.at(*pixel)) / HALF_WEIGHT_CONTRAST).powi(4)).recip().max(LEAST_WEIGHT)
        };
        let levels = pixels.iter().map(|pixel| levels(seen, *pixel)).collect();
        Self { weights: pixels.iter().map(weight).collect(), levels, pixels, noise, hit_caches: Mutex::default() }
    }

    /// For a tracer whose objects, lights and camera are where they were for every earlier call.
    pub fn predict(&self, tracer: &Tracer) -> Vec<Vec3> {
        const MOST_KEPT: usize = 48;
        let kept = locked(&self.hit_caches).get(&tracer.ray_key()).cloned();
        let hit_cache = kept.unwrap_or_else(|| tracer.cache_hits(&self.pixels).into());
        let levels = tracer.levels(&hit_cache).unwrap_or_default();
        let mut hit_caches = locked(&self.hit_caches);
        if hit_caches.len() < MOST_KEPT {
            hit_caches.insert(tracer.ray_key(), hit_cache);
        }
        levels
    }

    pub fn predict_afresh(&self, tracer: &Tracer) -> Vec<Vec3> {
        tracer.levels(&tracer.cache_hits(&self.pixels)).unwrap_or_default()
    }

    /// For each sample. It grows ever more slowly, so that getting some pixels exactly right beats getting all nearer.
    pub fn losses(&self, predicted: &[Vec3]) -> impl Iterator<Item = f32> {
        let loss = |((seen, predicted), weight): ((&Vec3, &Vec3), &f32)| {
            weight * (seen.distance_squared(*predicted) / (3.0 * self.noise * self.noise)).min(1e5).ln_1p()
        };
        self.levels.iter().zip(predicted).zip(&self.weights).map(loss)
    }

    pub fn loss(&self, predicted: &[Vec3]) -> f32 {
        self.losses(predicted).sum::<f32>() / self.weights.iter().sum::<f32>()
    }

    /// The share of the samples that are plainly not as predicted. A drawing with many cannot pass.
    pub fn off_share(&self, predicted: &[Vec3]) -> f32 {
        let samples = self.levels.iter().zip(predicted).zip(&self.weights).filter(|(_, weight)| **weight > 0.5);
        let off = samples.filter(|((seen, predicted), _)| !seen.abs_diff_eq(**predicted, 4.0 * self.noise + 2.0));
        off.count() as f32 / self.pixels.len() as f32
    }
}
