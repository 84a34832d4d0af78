//! The ten keys, which move and turn a body inside the scene's bounds.

use std::time::Duration;

use super::Pose;
use crate::app::prelude::*;
use crate::optics::SweptVolume;

/// Steps of a fixed length make the path the same at any frame rate, along walls too.
const STEPS_A_SECOND: f64 = 240.0;

/// By physical position: the key, the way it moves, and the axis it turns about.
const KEYS: [(KeyCode, Vec3, Vec3); 10] = [
    (KeyCode::KeyA, Vec3::NEG_X, Vec3::ZERO),
    (KeyCode::KeyD, Vec3::X, Vec3::ZERO),
    (KeyCode::KeyQ, Vec3::NEG_Y, Vec3::ZERO),
    (KeyCode::KeyE, Vec3::Y, Vec3::ZERO),
    (KeyCode::KeyW, Vec3::NEG_Z, Vec3::ZERO),
    (KeyCode::KeyS, Vec3::Z, Vec3::ZERO),
    (KeyCode::ArrowLeft, Vec3::ZERO, Vec3::NEG_Y),
    (KeyCode::ArrowRight, Vec3::ZERO, Vec3::Y),
    (KeyCode::ArrowUp, Vec3::ZERO, Vec3::NEG_X),
    (KeyCode::ArrowDown, Vec3::ZERO, Vec3::X),
];
const MODIFIERS: [KeyCode; 6] = [
    KeyCode::ControlLeft,
    KeyCode::ControlRight,
    KeyCode::AltLeft,
    KeyCode::AltRight,
    KeyCode::SuperLeft,
    KeyCode::SuperRight,
];

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(STEPS_A_SECOND))
        // Bevy's default would slow the motion down below four frames a second.
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_secs(2)))
        .init_resource::<Steering>()
        .add_systems(Update, read_keys.in_set(AppSystems::Play))
        .add_systems(FixedUpdate, steer.run_if(|steering: Res<Steering>| steering.is_active()));
}

#[derive(Resource, Default)]
pub struct Steering {
    /// The keyboard is needed for something else, such as a text field.
    pub blocked: bool,
    /// Those of the last frame: the time that a frame's steps cover has passed before its own keys arrive.
    held: [bool; KEYS.len()],
}

impl Steering {
    pub fn is_active(&self) -> bool {
        self.held.contains(&true)
    }
}

#[derive(Component)]
pub struct Steered {
    pub hull: Arc<SweptVolume>,
    /// The keys have moved it since the scene last took its pose.
    pub moved: bool,
}

/// Bevy releases every key when the window loses focus.
fn read_keys(mut steering: ResMut<Steering>, keys: Res<ButtonInput<KeyCode>>) {
    let free = !steering.blocked && !keys.any_pressed(MODIFIERS);
    for (held, (key, ..)) in steering.held.iter_mut().zip(KEYS) {
        // A key that went down for a shortcut stays out until it is pressed anew; a tap counts for one frame.
        *held = free && (keys.just_pressed(key) || (*held && keys.pressed(key)));
    }
}

fn steer(
    steering: Res<Steering>,
    active: Res<ActiveScene>,
    time: Res<Time>,
    mut bodies: Query<(&mut Pose, &mut Steered)>,
) {
    let held = || KEYS.iter().zip(steering.held).filter(|(_, held)| *held).map(|(key, _)| key);
    let motion = &active.scene.motion;
    let shift = held().map(|(_, way, _)| way).sum::<Vec3>() * motion.move_speed * time.delta_secs();
    let turn = held().map(|(.., axis)| axis).sum::<Vec3>() * motion.turn_speed.to_radians() * time.delta_secs();
    for (mut pose, mut steered) in &mut bodies {
        pose.rotation = (Quat::from_scaled_axis(turn) * pose.rotation).normalize();
        pose.position = steered.hull.clamp(pose.position + shift, pose.rotation, motion.bounds);
        steered.moved = true;
    }
}

#[cfg(test)]
mod tests;
