//! Rounds in which the player works out one pixel by hand. The answer comes from the renderer's own probe.
//!
//! | From level | The round adds |
//! | --- | --- |
//! | 1 | Ambient and diffuse light on a grey surface, with N and L given |
//! | 2 | Phong's or Blinn's highlight |
//! | 3 | Colours, and sometimes a light that is behind the surface |
//! | 4 | Positions, from which L and V must be found |
//! | 5 | Attenuation |

use bevy::math::{UVec2, Vec3};

use super::{Dice, Task};
use crate::base::Result;
use crate::cpu::{Probe, Tracer};
use crate::optics::lighting::{LightKind, LightModel, Specular, highlight_cosine, saturate};
use crate::scene::{AssetCache, ResolvedScene, Scene};

pub(super) const LEVEL_WITH_HIGHLIGHT: u32 = 2;
pub(super) const LEVEL_WITH_COLOR: u32 = 3;
pub(super) const LEVEL_WITH_POSITIONS: u32 = 4;
pub(super) const LEVEL_WITH_ATTENUATION: u32 = 5;
/// An answer may be this far off in each channel. That allows for rounding to two decimals along the way.
const TOLERANCE: f32 = 0.02;

/// Unit vectors whose coordinates are short decimals. Each is also used mirrored in x.
const UNIT_VECTORS: [Vec3; 7] = [
    Vec3::new(0.0, 0.0, 1.0),
    Vec3::new(0.0, 0.6, 0.8),
    Vec3::new(0.0, 0.8, 0.6),
    Vec3::new(0.6, 0.0, 0.8),
    Vec3::new(0.8, 0.0, 0.6),
    Vec3::new(0.6, 0.8, 0.0),
    Vec3::new(0.8, 0.6, 0.0),
];
/// The light and the eye are this far from the point, so that their coordinates are whole numbers.
const DISTANCES: [f32; 2] = [5.0, 10.0];
/// The surface faces the eye, and a light that is in front of it, with at least this cosine.
const MIN_FACING_COSINE: f32 = 0.45;
/// N, L and V are different vectors: the cosine between any two is below this.
const MAX_COSINE: f32 = 0.99;
const SHININESSES: [f32; 4] = [2.0, 3.0, 4.0, 5.0];
/// The cosine's power is in this range, so that an answer which forgets the highlight, or the power, is wrong.
const TELLING_POWERS: std::ops::Range<f32> = 0.3..0.8;
/// The light is behind the surface in one round of this many.
const ROUNDS_PER_BACKLIT: usize = 8;
/// The picture shows this many units of height at the point. The sphere's radius is 1.
const VIEW_HEIGHT: f32 = 4.2;

pub struct PixelQuestion {
    /// The probe of the pixel at the picture's centre.
    pub probe: Probe,
    /// The camera's position.
    pub(super) eye: Vec3,
    pub(super) level: u32,
    /// The pixel's colour, before it is rounded to bytes.
    pub color: Vec3,
}

/// The unit vectors at the point, and the highlight's exponent.
#[derive(Clone, Copy)]
struct Arrangement {
    n: Vec3,
    l: Vec3,
    v: Vec3,
    shininess: f32,
}

impl Arrangement {
    /// All the arrangements that make a fair question.
    fn all(model: &LightModel, is_backlit: bool) -> Vec<Self> {
        let mirrored = UNIT_VECTORS.iter().filter(|vector| vector.x != 0.0).map(|vector| vector.with_x(-vector.x));
        let vectors: Vec<Vec3> = UNIT_VECTORS.into_iter().chain(mirrored).collect();
        let mut all = Vec::new();
        for &n in &vectors {
            for &l in &vectors {
                for &v in &vectors {
                    all.extend(SHININESSES.map(|shininess| Self { n, l, v, shininess }));
                }
            }
        }
        all.retain(|arrangement| arrangement.is_fair(model, is_backlit));
        all
    }

    fn is_fair(self, model: &LightModel, is_backlit: bool) -> bool {
        let Self { n, l, v, shininess } = self;
        let are_different = n.dot(l).max(n.dot(v)).max(l.dot(v)) < MAX_COSINE;
        let power = highlight_cosine(n, l, v, model).max(0.0).powi(shininess as i32);
        let suits_light =
            if is_backlit { n.dot(l) < 0.0 } else { n.dot(l) > MIN_FACING_COSINE && TELLING_POWERS.contains(&power) };
        are_different && n.dot(v) > MIN_FACING_COSINE && suits_light
    }
}

pub(super) fn deal(scene: &mut Scene, dice: &mut Dice, level: u32) -> Result<Task> {
    scene.lighting.model.specular = dice.pick(&[Specular::Phong, Specular::Blinn]);
    scene.lighting.model.ambient = Vec3::splat(dice.pick(&[0.2, 0.3, 0.4]));
    let is_backlit = level >= LEVEL_WITH_COLOR && dice.once_in(ROUNDS_PER_BACKLIT);
    let Arrangement { n, l, v, shininess } = dice.pick(&Arrangement::all(&scene.lighting.model, is_backlit));
    let point = Vec3::from_array([(); 3].map(|()| dice.pick(&[0.0, 1.0, 2.0])));

    let eye_distance = dice.pick(&DISTANCES);
    scene.camera.position = (point + v * eye_distance).round();
    scene.camera.look_at = point;
    scene.camera.fov = (VIEW_HEIGHT / 2.0 / eye_distance).atan().to_degrees() * 2.0;
    for sphere in &mut scene.objects {
        sphere.position = point - n;
    }
    for material in scene.materials.iter_mut().map(|material| &mut material.optics) {
        let channels = dice.pick_several(&[0.2, 0.3, 0.4, 0.5, 0.6], 3);
        material.diffuse =
            if level >= LEVEL_WITH_COLOR { Vec3::from_slice(&channels) } else { Vec3::splat(channels[0]) };
        material.ambient = Vec3::splat(dice.pick(&[0.2, 0.3, 0.5]));
        material.specular = Vec3::splat(if level >= LEVEL_WITH_HIGHLIGHT { dice.pick(&[0.3, 0.4, 0.5]) } else { 0.0 });
        material.shininess = shininess;
    }
    for light in scene.lights.iter_mut().map(|light| &mut light.optics) {
        let distance = dice.pick(&DISTANCES);
        light.kind = if level >= LEVEL_WITH_POSITIONS { LightKind::Point } else { LightKind::Directional };
        light.position = (point + l * distance).round();
        light.direction = -l;
        light.diffuse = Vec3::splat(dice.pick(&[0.8, 1.0]));
        light.specular = light.diffuse;
        if level >= LEVEL_WITH_ATTENUATION {
            light.attenuation = Vec3::new(0.5, dice.pick(&[0.25, 0.5]) / distance, 0.5 / distance.powi(2));
        }
    }

    let resolved = ResolvedScene::new(scene.clone().into(), &AssetCache::default().loaded_for(scene)?, None);
    // The centre of a picture of one pixel is exactly the point that the camera looks at.
    let probe = Tracer::new(&resolved, 0.0, UVec2::ONE).probe(UVec2::ZERO);
    let color = saturate(probe.path_color);
    Ok(Task::WorkOutPixel(Box::new(PixelQuestion { probe, eye: scene.camera.position, level, color })))
}

impl PixelQuestion {
    /// How many numbers the answer has: one for a grey, and three for a colour.
    pub fn channel_count(&self) -> usize {
        if self.level >= LEVEL_WITH_COLOR { 3 } else { 1 }
    }

    pub(super) fn accepts(&self, channels: &[f32]) -> bool {
        let is_close = |(given, right): (&f32, f32)| (given - right).abs() <= TOLERANCE;
        channels.len() == self.channel_count() && channels.iter().zip(self.color.to_array()).all(is_close)
    }
}
