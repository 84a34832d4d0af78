//! Rounds in which the player names the mistake that a picture was drawn with.

use std::sync::Arc;

use bevy::math::Vec3;

use super::{Dice, Task};
use crate::base::Result;
use crate::optics::mistakes::Property;
use crate::scene::{Mistake, Scene};

/// The mistakes that are asked for at each level. On the round's stage each can be seen, and no two look alike.
pub(super) const MISTAKES_BY_LEVEL: [&[&str]; 5] = [
    &[
        "no-specular",
        "no-diffuse",
        "no-ambient",
        "no-shadows",
        "swapped-channels",
        "upside-down",
        "normals-as-colours",
        "mirrored",
    ],
    &["gamma", "reversed-light", "per-vertex", "wraparound", "shadow-acne", "tinted-highlight", "shadow-hides-ambient"],
    &[
        "negative-diffuse",
        "unnormalized-light",
        "other-specular",
        "ambient-untinted",
        "no-attenuation",
        "unnormalized-view",
    ],
    &[
        "untransformed-normals",
        "object-space-normals",
        "light-as-direction",
        "light-in-eye-space",
        "inverted-attenuation",
    ],
    &[
        "untransformed-normals",
        "object-space-normals",
        "light-in-eye-space",
        "other-specular",
        "other-viewer",
        "unnormalized-view",
    ],
];
/// How many choices there are at each level.
const CHOICE_COUNTS: [usize; 5] = [3, 4, 4, 5, 6];
/// The colours that the stage's objects can have. Each has much more red than blue, or the other way round.
const COLORS: [Vec3; 5] = [
    Vec3::new(0.8, 0.2, 0.12),
    Vec3::new(0.15, 0.35, 0.8),
    Vec3::new(0.75, 0.55, 0.1),
    Vec3::new(0.1, 0.55, 0.6),
    Vec3::new(0.75, 0.3, 0.3),
];

pub struct MistakeQuestion {
    /// The round's scene, with the mistake made.
    pub faulty: Arc<Scene>,
    pub choices: Vec<Mistake>,
    pub right_index: usize,
}

pub(super) fn deal(scene: &mut Scene, dice: &mut Dice, level: u32) -> Result<Task> {
    let painted = scene.materials.iter_mut().filter(|material| material.name != "ground");
    for (material, color) in painted.zip(dice.pick_several(&COLORS, COLORS.len())) {
        material.optics.ambient = color;
        material.optics.diffuse = color;
    }
    for light in &mut scene.lights {
        light.optics.position.x *= dice.pick(&[-1.0, 1.0]);
    }

    // The wrong choices come from this level and the one before, so that none is too easily ruled out.
    let level_index = level as usize - 1;
    let right_name = dice.pick(MISTAKES_BY_LEVEL[level_index]);
    let mut others = MISTAKES_BY_LEVEL[level_index.saturating_sub(1)..=level_index].concat();
    others.retain(|name| *name != right_name);
    others.sort_unstable();
    others.dedup();
    let mut names = dice.pick_several(&others, CHOICE_COUNTS[level_index] - 1);
    let right_index = dice.pick(&Vec::from_iter(0..=names.len()));
    names.insert(right_index, right_name);

    let mut faulty = scene.clone();
    faulty.render.mistakes.extend(named(right_name));
    let choices = names.into_iter().filter_map(named).collect();
    Ok(Task::NameMistake(MistakeQuestion { faulty: faulty.into(), choices, right_index }))
}

/// A mistake that changes the far side of an object shows only if that side is not in the object's own shadow.
fn named(name: &str) -> Option<Mistake> {
    let mistake = Mistake::named(name)?;
    Some(if mistake.has(Property::LightsFarSide) { mistake.sparing_far_side() } else { mistake })
}
