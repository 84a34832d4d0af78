//! Lets ten keys move and turn the steered bodies, and keeps those bodies inside the scene's bounds.

use std::time::Duration;

use super::Pose;
use crate::app::prelude::*;
use crate::optics::SweptVolume;

/// Steps of a fixed length make a body's path the same at any frame rate, even where it slides along a wall.
const STEPS_PER_SECOND: f64 = 240.0;
/// The most time that one frame may advance the clock. With Bevy's default, motion would slow down below four frames
/// a second.
const MAX_FRAME_TIME: Duration = Duration::from_secs(2);

/// The keys are identified by their physical positions, so they are in the same places in any keyboard layout.
const KEYS: [SteeringKey; 10] = [
    SteeringKey::moving(KeyCode::KeyA, Vec3::NEG_X),
    SteeringKey::moving(KeyCode::KeyD, Vec3::X),
    SteeringKey::moving(KeyCode::KeyQ, Vec3::NEG_Y),
    SteeringKey::moving(KeyCode::KeyE, Vec3::Y),
    SteeringKey::moving(KeyCode::KeyW, Vec3::NEG_Z),
    SteeringKey::moving(KeyCode::KeyS, Vec3::Z),
    SteeringKey::turning(KeyCode::ArrowLeft, Vec3::NEG_Y),
    SteeringKey::turning(KeyCode::ArrowRight, Vec3::Y),
    SteeringKey::turning(KeyCode::ArrowUp, Vec3::NEG_X),
    SteeringKey::turning(KeyCode::ArrowDown, Vec3::X),
];
/// While one of these is down, other keys are part of a shortcut, and do not steer.
const MODIFIERS: [KeyCode; 6] = [
    KeyCode::ControlLeft,
    KeyCode::ControlRight,
    KeyCode::AltLeft,
    KeyCode::AltRight,
    KeyCode::SuperLeft,
    KeyCode::SuperRight,
];

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(STEPS_PER_SECOND));
    app.insert_resource(Time::<Virtual>::from_max_delta(MAX_FRAME_TIME));
    app.init_resource::<Steering>();
    app.add_systems(Update, read_keys.in_set(AppSystems::Play));
    app.add_systems(FixedUpdate, steer.run_if(|steering: Res<Steering>| steering.is_active()));
}

/// A key, and what it does to a body while it is held.
#[derive(Clone, Copy)]
struct SteeringKey {
    code: KeyCode,
    /// The direction in which it moves the body. This is zero for a key that turns.
    direction: Vec3,
    /// The axis about which it turns the body. This is zero for a key that moves.
    axis: Vec3,
}

impl SteeringKey {
    const fn moving(code: KeyCode, direction: Vec3) -> Self {
        Self { code, direction, axis: Vec3::ZERO }
    }

    const fn turning(code: KeyCode, axis: Vec3) -> Self {
        Self { code, direction: Vec3::ZERO, axis }
    }
}

/// The state of the steering keys.
#[derive(Resource, Default)]
pub struct Steering {
    /// Whether the keyboard is needed for something else, such as a text field.
    pub blocked: bool,
    /// Whether each of [`KEYS`] was held in the previous frame. A frame's fixed steps cover time that had passed
    /// before that frame's own key events arrived, so they use the previous frame's keys.
    held: [bool; KEYS.len()],
}

impl Steering {
    /// Whether any steering key is held.
    pub fn is_active(&self) -> bool {
        self.held.contains(&true)
    }

    fn held_keys(&self) -> impl Iterator<Item = &SteeringKey> {
        KEYS.iter().zip(self.held).filter(|(_, is_held)| *is_held).map(|(key, _)| key)
    }
}

/// Marks a body that the keys move.
#[derive(Component)]
pub struct Steered {
    /// The space that the body takes up as it spins, which must stay inside the scene's bounds.
    pub hull: Arc<SweptVolume>,
    /// Whether the keys have moved the body since its pose was last written into the scene.
    pub moved: bool,
}

/// Notes which steering keys are held. None can get stuck, as Bevy releases every key when the window loses focus.
fn read_keys(mut steering: ResMut<Steering>, keyboard: Res<ButtonInput<KeyCode>>) {
    let can_steer = !steering.blocked && !keyboard.any_pressed(MODIFIERS);
    for (is_held, key) in steering.held.iter_mut().zip(KEYS) {
        // A key that went down as part of a shortcut is ignored until it is pressed again. A key that was pressed and
        // released within one frame counts for that frame.
        let is_still_held = *is_held && keyboard.pressed(key.code);
        *is_held = can_steer && (keyboard.just_pressed(key.code) || is_still_held);
    }
}

/// Moves and turns the steered bodies by one fixed step.
fn steer(
    steering: Res<Steering>,
    active: Res<ActiveScene>,
    time: Res<Time>,
    mut bodies: Query<(&mut Pose, &mut Steered)>,
) {
    let motion = &active.scene.motion;
    let direction: Vec3 = steering.held_keys().map(|key| key.direction).sum();
    let axis: Vec3 = steering.held_keys().map(|key| key.axis).sum();
    let translation = direction * motion.move_speed * time.delta_secs();
    let rotation = Quat::from_scaled_axis(axis * motion.turn_speed.to_radians() * time.delta_secs());

    for (mut pose, mut steered) in &mut bodies {
        pose.rotation = (rotation * pose.rotation).normalize();
        pose.position = steered.hull.clamp(pose.position + translation, pose.rotation, motion.bounds);
        steered.moved = true;
    }
}

#[cfg(test)]
mod tests;
