//! Rounds in which the player matches a target: a picture, or the outline of the globe's shadow.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::math::{UVec2, Vec3};
use image::RgbImage;

use super::{Dice, Knob, Task};
use crate::base::{Message, Result, msg};
use crate::cpu::Tracer;
use crate::optics::Ray;
use crate::scene::{AssetCache, ResolvedScene, Scene, ShadowMode, ShapeKeys};

/// The meter shows this much when the error is just small enough to win.
pub const WINNING_CLOSENESS: f32 = 0.9;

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

/// The largest [`Cone::error_from`] that wins, at each level.
const SHADOW_TOLERANCES: [f32; 5] = [0.2, 0.18, 0.15, 0.12, 0.1];
/// From this level on, the globe must also rise or sink, which changes the size of its shadow.
const LEVEL_WITH_HEIGHT: u32 = 2;
/// From this level on, the globe must go so far that its shadow climbs a wall.
const LEVEL_WITH_WALLS: u32 = 3;
/// The keys move the globe by this many units a second, which is slow enough to aim.
const AIMING_SPEED: f32 = 3.0;
const OUTLINE_POINTS: u32 = 96;

/// A target, and the sliders with which the player reaches it.
pub struct Fitting {
    pub knobs: Vec<Knob>,
    pub target: Arc<Scene>,
    measure: Measure,
    /// The largest error that wins.
    tolerance: f32,
}

/// What the player's scene is measured against.
enum Measure {
    Picture { target_pixels: RgbImage, assets: AssetCache },
    Shadow(Cone),
}

/// Deals a round in which the material and the light must match a picture.
pub(super) fn deal_picture(scene: &mut Scene, dice: &mut Dice, level: u32) -> Result<Task> {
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
fn measured_picture(scene: &Scene, assets: &AssetCache) -> RgbImage {
    let mut scene = scene.clone();
    scene.shadows.mode = ShadowMode::Off;
    scene.render.antialias = false;
    Tracer::new(&ResolvedScene::new(scene.into(), assets, None), 0.0, MEASURED_SIZE).picture()
}

/// How much two pictures differ, in levels. It is the 4-norm over the pixels: under a plain mean, a wrong highlight
/// would count for nothing, because it is small.
fn picture_error(one: &RgbImage, other: &RgbImage) -> f32 {
    let largest_difference = |a: [u8; 3], b: [u8; 3]| (0..3).map(|channel| a[channel].abs_diff(b[channel])).max();
    let differences = one.pixels().zip(other.pixels()).filter_map(|(a, b)| largest_difference(a.0, b.0));
    let sum: f32 = differences.map(|difference| f32::from(difference).powi(4)).sum();
    (sum / one.pixels().len() as f32).sqrt().sqrt()
}

/// Deals a round in which the room's globe must be moved until its shadow fills an outline.
pub(super) fn deal_shadow(room: &mut Scene, dice: &mut Dice, level: u32) -> Result<Task> {
    // From above, the floor is seen well enough to aim at.
    room.camera.position = Vec3::new(0.0, 11.0, 17.0);
    room.camera.look_at = Vec3::new(0.0, 3.0, 0.0);
    room.camera.aspect = 4.0 / 3.0;
    room.motion.move_speed = AIMING_SPEED;

    let mut target = room.clone();
    let sideways: &[f32] = if level >= LEVEL_WITH_WALLS { &[4.0, 4.5, 5.0, 5.5] } else { &[2.0, 2.5, 3.0, 3.5] };
    Knob::Globe(0).set(&mut target, dice.pick(sideways) * dice.pick(&[-1.0, 1.0]));
    let depths: &[f32] = if level >= LEVEL_WITH_WALLS { &[-5.0, -4.0, -3.0, -1.5] } else { &[-3.0, -2.0, -1.0, 1.0] };
    Knob::Globe(2).set(&mut target, dice.pick(depths));
    if level >= LEVEL_WITH_HEIGHT {
        Knob::Globe(1).set(&mut target, dice.pick(&[1.0, 3.0, 3.5, 4.0]));
    }

    let cone = Cone::of(&target).ok_or_else(|| msg!("own-fault", detail = "the room has no globe"))?;
    Ok(Task::Fit(Fitting {
        knobs: (0..3).filter(|axis| *axis != 1 || level >= LEVEL_WITH_HEIGHT).map(Knob::Globe).collect(),
        target: target.into(),
        measure: Measure::Shadow(cone),
        tolerance: SHADOW_TOLERANCES[level as usize - 1],
    }))
}

/// The cone of rays that the globe hides from the light. Its shadow is where this cone meets the room.
#[derive(Clone, Copy)]
struct Cone {
    apex: Vec3,
    axis: Vec3,
    /// The angle from the axis to the cone's surface, in radians.
    half_angle: f32,
}

impl Cone {
    /// Returns `None` unless the scene has a light, and its first object is a globe that is outside that light.
    fn of(scene: &Scene) -> Option<Self> {
        let (apex, object) = (scene.lights.first()?.optics.position, scene.objects.first()?);
        let ShapeKeys::Globe(globe) = &object.shape_keys else { return None };
        let (axis, distance) = (object.position - apex).normalize_and_length();
        (distance > globe.radius).then(|| Self { apex, axis, half_angle: (globe.radius / distance).asin() })
    }

    /// The widest gap between this shadow's edge and the target's, as a share of the target's radius.
    fn error_from(self, target: Self) -> f32 {
        (self.axis.angle_between(target.axis) + (self.half_angle - target.half_angle).abs()) / target.half_angle
    }
}

impl Fitting {
    /// The target, if it is to be shown as a picture.
    pub fn target_picture(&self) -> Option<&Arc<Scene>> {
        match self.measure {
            Measure::Picture { .. } => Some(&self.target),
            Measure::Shadow(_) => None,
        }
    }

    /// The closed line that the shadow must fill, on the floor and the walls. A picture round has none.
    pub fn outline(&self) -> Vec<Vec3> {
        let Measure::Shadow(cone) = self.measure else { return Vec::new() };
        let walls = self.target.walls();
        let (first, second) = cone.axis.any_orthonormal_pair();
        let edge_point = |index: u32| {
            let turn = TAU * index as f32 / OUTLINE_POINTS as f32;
            let direction = cone.axis + (first * turn.cos() + second * turn.sin()) * cone.half_angle.tan();
            let ray = Ray { origin: cone.apex, direction };
            Some(ray.at(walls.iter().filter_map(|wall| wall.hit_by(ray)).reduce(f32::min)?))
        };
        (0..=OUTLINE_POINTS).filter_map(edge_point).collect()
    }

    /// How close a scene is to the target. It is 1 for no error, and falls toward 0 as the error grows.
    pub fn closeness(&self, scene: &Scene) -> f32 {
        let error = match &self.measure {
            Measure::Picture { target_pixels, assets } => {
                picture_error(&measured_picture(scene, assets), target_pixels)
            }
            Measure::Shadow(target) => Cone::of(scene).map_or(f32::INFINITY, |cone| cone.error_from(*target)),
        };
        (1.0 + error / self.tolerance * (WINNING_CLOSENESS.recip() - 1.0)).recip()
    }

    /// Says which slider is furthest from its target, and which way it must go. It is `None` once all are there.
    pub fn hint(&self, scene: &Scene) -> Option<Message> {
        let shortfall = |knob: Knob| {
            let [wanted, current] =
                [&*self.target, scene].map(|scene| Some(knob.nearest_stop(knob.get(scene)?) as f32));
            Some((knob, (wanted? - current?) / knob.stops().len() as f32))
        };
        let shortfalls = self.knobs.iter().filter_map(|knob| shortfall(*knob)).filter(|(_, share)| *share != 0.0);
        let (knob, share) = shortfalls.max_by(|(_, one), (_, other)| one.abs().total_cmp(&other.abs()))?;
        let name = knob.label();
        Some(if share > 0.0 { msg!("practice-raise", name = name) } else { msg!("practice-lower", name = name) })
    }
}
