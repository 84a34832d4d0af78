//! Rounds in which the player moves the room's globe until its shadow fills an outline.

use std::f32::consts::TAU;

use bevy::math::Vec3;

use super::fitting::Measure;
use super::knob::{X_AXIS, Y_AXIS, Z_AXIS};
use super::{Dice, Fitting, Knob, Task};
use crate::base::{Result, msg};
use crate::optics::Ray;
use crate::scene::walls::{Wall, nearest_hit};
use crate::scene::{Scene, ShapeKeys};

/// The largest [`Cone::error_from`] that wins, at each level.
const SHADOW_TOLERANCES: [f32; 5] = [0.2, 0.18, 0.15, 0.12, 0.1];
/// From this level on, the globe must also rise or sink, which changes the size of its shadow.
const LEVEL_WITH_HEIGHT: u32 = 2;
/// From this level on, the globe must go so far that its shadow climbs a wall.
const LEVEL_WITH_WALLS: u32 = 3;
/// The keys move the globe by this many units a second, which is slow enough to aim.
const AIMING_SPEED: f32 = 3.0;
const OUTLINE_POINTS: u32 = 96;

// The globe starts at (0, 2, 0). These are the coordinates that its target can have, all at stops of the sliders.

/// Distances to either side, and values of z, at which the shadow is mostly on the floor.
const NEAR_SIDES: [f32; 4] = [2.0, 2.5, 3.0, 3.5];
const NEAR_DEPTHS: [f32; 4] = [-3.0, -2.0, -1.0, 1.0];
/// The same for a shadow that climbs a wall.
const FAR_SIDES: [f32; 4] = [4.0, 4.5, 5.0, 5.5];
const FAR_DEPTHS: [f32; 4] = [-5.0, -4.0, -3.0, -1.5];
const HEIGHTS: [f32; 4] = [1.0, 3.0, 3.5, 4.0];

pub(super) fn deal(room: &mut Scene, dice: &mut Dice, level: u32) -> Result<Task> {
    // From above, the floor is seen well enough to aim at.
    room.camera.position = Vec3::new(0.0, 11.0, 17.0);
    room.camera.look_at = Vec3::new(0.0, 3.0, 0.0);
    room.camera.aspect = 4.0 / 3.0;
    room.motion.move_speed = AIMING_SPEED;

    let mut target = room.clone();
    let (sides, depths) = if level >= LEVEL_WITH_WALLS { (FAR_SIDES, FAR_DEPTHS) } else { (NEAR_SIDES, NEAR_DEPTHS) };
    Knob::Globe(X_AXIS).set(&mut target, dice.pick(&sides) * dice.pick(&[-1.0, 1.0]));
    Knob::Globe(Z_AXIS).set(&mut target, dice.pick(&depths));
    if level >= LEVEL_WITH_HEIGHT {
        Knob::Globe(Y_AXIS).set(&mut target, dice.pick(&HEIGHTS));
    }

    let cone = Cone::of(&target).ok_or_else(|| msg!("own-fault", detail = "the room has no globe"))?;
    Ok(Task::Fit(Fitting {
        // The height has a slider even where it is right from the start, because the keys can change it.
        knobs: [X_AXIS, Y_AXIS, Z_AXIS].map(Knob::Globe).into(),
        measure: Measure::Shadow { cone, outline: cone.outline_on(&target.walls()) },
        target: target.into(),
        tolerance: SHADOW_TOLERANCES[level as usize - 1],
    }))
}

/// The cone of rays that the globe hides from the light. Its shadow is where this cone meets the room.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    apex: Vec3,
    axis: Vec3,
    /// The angle from the axis to the cone's surface, in radians.
    half_angle: f32,
}

impl Cone {
    /// Returns `None` unless the scene has a light, and its first object is a globe that is outside that light.
    pub fn of(scene: &Scene) -> Option<Self> {
        let (apex, object) = (scene.lights.first()?.optics.position, scene.objects.first()?);
        let ShapeKeys::Globe(globe) = &object.shape_keys else { return None };
        let (axis, distance) = (object.position - apex).normalize_and_length();
        (distance > globe.radius).then(|| Self { apex, axis, half_angle: (globe.radius / distance).asin() })
    }

    /// The closed line in which the cone meets the nearest walls.
    fn outline_on(self, walls: &[Wall]) -> Vec<Vec3> {
        let (first, second) = self.axis.any_orthonormal_pair();
        let edge_point = |index: u32| {
            let turn = TAU * index as f32 / OUTLINE_POINTS as f32;
            let direction = self.axis + (first * turn.cos() + second * turn.sin()) * self.half_angle.tan();
            nearest_hit(walls, Ray { origin: self.apex, direction })
        };
        (0..=OUTLINE_POINTS).filter_map(edge_point).collect()
    }

    /// The widest gap between this shadow's edge and the target's, as a share of the target's radius.
    pub fn error_from(self, target: Self) -> f32 {
        (self.axis.angle_between(target.axis) + (self.half_angle - target.half_angle).abs()) / target.half_angle
    }
}
