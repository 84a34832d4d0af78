//! The spin, which goes by the clock and not by frames.

use super::Pose;
use crate::app::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<Spin>)
        .add_systems(Update, (advance.in_set(AppSystems::Play), place.in_set(AppSystems::Place)));
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Spin {
    pub degrees: f32,
    /// What a user's shader is told.
    pub seconds: f32,
    pub paused: bool,
}

/// Turns about its own y axis.
#[derive(Component)]
pub struct Spins;

impl Spin {
    const STEP: f32 = 4.0;

    pub fn at(seconds: f64, speed: f32) -> Self {
        Self { degrees: (seconds * f64::from(speed)).rem_euclid(360.0) as f32, seconds: seconds as f32, paused: true }
    }

    pub fn step(&mut self) {
        *self = Self {
            degrees: (self.degrees + Self::STEP).rem_euclid(360.0),
            seconds: self.seconds + Self::STEP / 60.0,
            paused: true,
        };
    }

    pub fn is_turning(&self, resolved: &ResolvedScene) -> bool {
        !self.paused && resolved.moves()
    }
}

fn advance(mut spin: ResMut<Spin>, active: Res<ActiveScene>, time: Res<Time>) {
    if spin.is_turning(&active) {
        spin.degrees = (spin.degrees + active.scene.motion.spin_speed * time.delta_secs()).rem_euclid(360.0);
        spin.seconds += time.delta_secs();
    }
}

fn place(spin: Res<Spin>, mut bodies: Query<(&Pose, Has<Spins>, &mut Transform)>) {
    let turn = Quat::from_rotation_y(spin.degrees.to_radians());
    for (pose, spins, mut transform) in &mut bodies {
        let rotation = if spins { pose.rotation * turn } else { pose.rotation };
        transform.set_if_neq(Transform { translation: pose.position, rotation, scale: transform.scale });
    }
}
