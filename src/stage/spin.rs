//! The spin, which goes by the clock and not by frames.

use bevy::prelude::*;

use super::{Pose, Staged, Step};
use crate::assembly::Assembly;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Spin>().add_systems(Update, (advance.in_set(Step::Play), place.in_set(Step::Place)));
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Spin {
    pub degrees: f32,
    pub paused: bool,
}

/// Turns about its own y axis.
#[derive(Component)]
pub struct Spins;

impl Spin {
    const STEP: f32 = 4.0;

    pub fn at(seconds: f64, speed: f32) -> Self {
        Self { degrees: (seconds * f64::from(speed)).rem_euclid(360.0) as f32, paused: true }
    }

    pub fn step(&mut self) {
        *self = Self { degrees: (self.degrees + Self::STEP).rem_euclid(360.0), paused: true };
    }

    pub fn is_turning(&self, assembly: &Assembly) -> bool {
        !self.paused && assembly.scene.motion.spin_speed != 0.0 && assembly.bodies.iter().any(|body| body.spins)
    }
}

fn advance(mut spin: ResMut<Spin>, staged: Res<Staged>, time: Res<Time>) {
    if spin.is_turning(&staged) {
        spin.degrees = (spin.degrees + staged.scene.motion.spin_speed * time.delta_secs()).rem_euclid(360.0);
    }
}

fn place(spin: Res<Spin>, mut bodies: Query<(&Pose, Has<Spins>, &mut Transform)>) {
    let turn = Quat::from_rotation_y(spin.degrees.to_radians());
    for (pose, spins, mut transform) in &mut bodies {
        let rotation = if spins { pose.rotation * turn } else { pose.rotation };
        transform.set_if_neq(Transform { translation: pose.position, rotation, scale: transform.scale });
    }
}
