//! Spins bodies about their own y axes. The angle follows the clock, so it does not depend on the frame rate.

use super::Pose;
use crate::app::prelude::*;

/// How far a single step turns the bodies, in degrees.
const STEP_DEGREES: f32 = 4.0;
/// How far a single step advances a shader's time, in seconds. A spin of 60° a second takes this long for one step.
const STEP_SECONDS: f32 = STEP_DEGREES / 60.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<Spin>);
    app.add_systems(Update, advance_spin.in_set(AppSystems::Play));
    app.add_systems(Update, update_transforms.in_set(AppSystems::Place));
}

/// How far the scene's animation has run.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Spin {
    /// The angle by which the spinning bodies are turned, from 0 to 360.
    pub degrees: f32,
    /// The time that a user's shader is given.
    pub seconds: f32,
    pub paused: bool,
}

/// Marks a body that turns about its own y axis.
#[derive(Component)]
pub struct Spins;

impl Spin {
    /// Returns the spin after some time, paused there.
    pub fn at(seconds: f64, degrees_per_second: f32) -> Self {
        let degrees = (seconds * f64::from(degrees_per_second)).rem_euclid(360.0);
        Self { degrees: degrees as f32, seconds: seconds as f32, paused: true }
    }

    /// A time at which a spin of this speed has the present angle. Without a spin, it is the shader's time.
    pub fn seconds_for_angle(&self, degrees_per_second: f32) -> f64 {
        f64::from(if degrees_per_second == 0.0 { self.seconds } else { self.degrees / degrees_per_second })
    }

    /// Advances by a single step, and pauses.
    pub fn step(&mut self) {
        self.advance(STEP_DEGREES, STEP_SECONDS);
        self.paused = true;
    }

    /// Whether the picture is changing with time.
    pub fn is_turning(&self, resolved: &ResolvedScene) -> bool {
        !self.paused && resolved.moves()
    }

    fn advance(&mut self, degrees: f32, seconds: f32) {
        self.degrees = (self.degrees + degrees).rem_euclid(360.0);
        self.seconds += seconds;
    }
}

fn advance_spin(mut spin: ResMut<Spin>, active: Res<ActiveScene>, time: Res<Time>) {
    if spin.is_turning(&active) {
        spin.advance(active.scene.motion.spin_speed * time.delta_secs(), time.delta_secs());
    }
}

/// Sets each body's `Transform` from its pose and the spin.
fn update_transforms(spin: Res<Spin>, mut bodies: Query<(&Pose, Has<Spins>, &mut Transform)>) {
    let spin_rotation = Quat::from_rotation_y(spin.degrees.to_radians());
    for (pose, spins, mut transform) in &mut bodies {
        let rotation = if spins { pose.rotation * spin_rotation } else { pose.rotation };
        transform.set_if_neq(Transform { translation: pose.position, rotation, scale: transform.scale });
    }
}
