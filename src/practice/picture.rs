//! Rounds in which the player adjusts a material and a light until the picture looks like a target.

use std::sync::Arc;

use bevy::math::UVec2;
use image::RgbImage;

use super::fitting::Measure;
use super::{Dice, Fitting, Knob, Task};
use crate::base::Result;
use crate::cpu::Tracer;
use crate::scene::{AssetCache, ResolvedScene, Scene, ShadowMode, View};

/// Pictures are compared at this size, which is quick enough to draw at every move of a slider.
const MEASURED_SIZE: UVec2 = UVec2::splat(64);
/// The largest [`picture_error`] that wins, at each level. The first is about two stops of a colour's slider.
const PICTURE_TOLERANCES: [f32; 5] = [7.0, 7.0, 6.0, 6.0, 5.0];
/// How many groups of sliders a picture round has, at each level.
const GROUP_COUNTS: [usize; 5] = [1, 2, 2, 3, 4];
const COLOR: &[Knob] = &[Knob::Diffuse(0), Knob::Diffuse(1), Knob::Diffuse(2)];
const HIGHLIGHT: &[Knob] = &[Knob::Specular, Knob::Shininess];
const LIGHT: &[Knob] = &[Knob::LightAzimuth, Knob::LightElevation];
const AMBIENT: &[Knob] = &[Knob::Ambient];
/// A slider starts at least this share of its stops away from its target, so that no round begins as good as won.
const MIN_START_DISTANCE: f32 = 0.3;

pub(super) fn deal(scene: &mut Scene, dice: &mut Dice, level: u32) -> Result<Task> {
    let all_groups = [COLOR, HIGHLIGHT, AMBIENT, LIGHT];
    for knob in all_groups.concat() {
        knob.set(scene, dice.pick(&likely_targets(knob)));
    }
    let target = Arc::new(scene.clone());

    // The ambient light alone would be no task.
    let offered: &[&[Knob]] = if level == 1 { &[COLOR, HIGHLIGHT, LIGHT] } else { &all_groups };
    let groups = dice.pick_several(offered, GROUP_COUNTS[level as usize - 1]);
    let knobs: Vec<Knob> = all_groups.into_iter().filter(|group| groups.contains(group)).flatten().copied().collect();
    for knob in &knobs {
        let stops = knob.stops();
        let target_index = knob.nearest_stop(knob.get(&target).unwrap_or_default());
        let is_far = |index: &usize| index.abs_diff(target_index) as f32 >= MIN_START_DISTANCE * stops.len() as f32;
        knob.set(scene, stops[dice.pick(&Vec::from_iter((0..stops.len()).filter(is_far)))]);
    }

    let assets = AssetCache::default().loaded_for(&target)?;
    let measure = Measure::Picture { target_pixels: measured_picture(&target, &assets), assets };
    Ok(Task::Fit(Fitting { knobs, target, measure, tolerance: PICTURE_TOLERANCES[level as usize - 1] }))
}

/// The stops that make a good target: one that is neither black nor burnt out, and has a highlight to see.
fn likely_targets(knob: Knob) -> Vec<f32> {
    let range = match knob {
        Knob::Diffuse(_) => 0.1..=0.7,
        Knob::Specular => 0.4..=0.8,
        Knob::Shininess => 6.0..=48.0,
        Knob::Ambient => 0.1..=0.4,
        Knob::LightAzimuth => -65.0..=65.0,
        Knob::LightElevation => 25.0..=60.0,
        Knob::Globe(_) => f32::MIN..=f32::MAX,
    };
    knob.stops().into_iter().filter(|stop| range.contains(stop)).collect()
}

/// Draws a scene small, and without its shadows. Those follow from the light, and their hard edges would outweigh
/// everything else.
pub(super) fn measured_picture(scene: &Scene, assets: &AssetCache) -> RgbImage {
    let mut scene = scene.clone();
    scene.shadows.mode = ShadowMode::Off;
    scene.render.antialias = false;
    // The player may be looking at one term alone, which is a fair way to work.
    scene.render.view = View::Lit;
    Tracer::new(&ResolvedScene::new(scene.into(), assets, None), 0.0, MEASURED_SIZE).picture()
}

/// How much two pictures differ, in steps of 1/255. It is the 4-norm over the pixels: under a plain mean, a wrong highlight
/// would count for nothing, because it is small.
pub(super) fn picture_error(one: &RgbImage, other: &RgbImage) -> f32 {
    let largest_difference = |a: [u8; 3], b: [u8; 3]| (0..3).map(|channel| a[channel].abs_diff(b[channel])).max();
    let differences = one.pixels().zip(other.pixels()).filter_map(|(a, b)| largest_difference(a.0, b.0));
    let sum: f32 = differences.map(|difference| f32::from(difference).powi(4)).sum();
    (sum / one.pixels().len() as f32).sqrt().sqrt()
}
