//! Tests of steering and of the spin, in an app without a window.

use bevy::time::TimeUpdateStrategy;
use proptest::prelude::*;

use super::*;
use crate::app::world::Spin;
use crate::testing::{room, seeded};

/// An app that has only the scene's entities, with a clock and a keyboard that the test controls.
struct Player(App);

impl Player {
    fn new(resolved: &Arc<ResolvedScene>, frames_per_second: u32) -> Self {
        let steps_per_frame = STEPS_PER_SECOND as u32 / frames_per_second;
        let frame_time = Duration::from_secs_f64(1.0 / STEPS_PER_SECOND) * steps_per_frame;

        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), crate::app::plugin));
        app.init_asset::<Mesh>();
        app.init_asset::<Image>();
        app.init_resource::<ButtonInput<KeyCode>>();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame_time));
        app.insert_resource(ActiveScene(resolved.clone()));
        app.update();
        Self(app)
    }

    /// Holds exactly these keys for some frames. The keys change at the instant between two frames.
    fn hold(&mut self, keys: &[KeyCode], frames: u32) {
        let mut keyboard = self.0.world_mut().resource_mut::<ButtonInput<KeyCode>>();
        keyboard.release_all();
        for key in keys {
            keyboard.press(*key);
        }
        self.0.world_mut().run_system_cached(read_keys).unwrap();

        for _ in 0..frames {
            self.0.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
            self.0.update();
        }
    }

    fn globe(&mut self) -> Transform {
        *self.0.world_mut().query_filtered::<&Transform, With<Steered>>().single(self.0.world()).unwrap()
    }
}

#[test]
fn each_key_moves_or_turns_the_globe_and_a_shortcut_does_not() {
    let resolved = room(&["motion.spin_speed=0"]);
    for SteeringKey { code, direction, axis } in KEYS {
        let mut player = Player::new(&resolved, 60);
        let start = player.globe();
        player.hold(&[code, KeyCode::ControlLeft], 10);
        assert_eq!(player.globe(), start);

        player.hold(&[], 1);
        player.hold(&[code], 6);
        let end = player.globe();
        assert!(end.translation.abs_diff_eq(start.translation + direction * 0.6, 1e-4), "{code:?}");
        let rotation = (end.rotation * start.rotation.inverse()).to_scaled_axis();
        assert!(rotation.abs_diff_eq(axis * 9f32.to_radians(), 1e-3), "{code:?}");
    }
}

#[test]
fn the_globe_slides_along_a_wall() {
    let mut player = Player::new(&room(&["object.globe.position=[-20,2,0]", "object.globe.rotation=[0,0,0]"]), 60);
    player.hold(&[KeyCode::KeyA, KeyCode::KeyW], 60);
    assert!(player.globe().translation.abs_diff_eq(Vec3::new(-8.0, 2.0, -6.0), 1e-3));
}

#[test]
fn the_spin_follows_the_clock_and_steps_by_four_degrees() {
    for rate in [15, 240] {
        let mut player = Player::new(&room(&[]), rate);
        player.hold(&[], rate);
        let mut spin = *player.0.world().resource::<Spin>();
        assert!((spin.degrees - 60.0).abs() < 0.01);
        spin.step();
        assert!(spin.paused && (spin.degrees - 64.0).abs() < 0.01);
    }
}

/// Generates some keys to hold together, and for how long, in fifteenths of a second.
fn any_press() -> impl Strategy<Value = (Vec<KeyCode>, u32)> {
    let codes = KEYS.map(|key| key.code).to_vec();
    (prop::sample::subsequence(codes, 1..5), 1..12u32)
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn the_globe_stays_inside_and_takes_one_path_at_any_frame_rate(
        presses in prop::collection::vec(any_press(), 8),
    ) {
        let resolved = room(&["motion.move_speed=25", "motion.turn_speed=200"]);
        let mut slow = Player::new(&resolved, 15);
        let mut fast = Player::new(&resolved, 240);
        for (keys, fifteenths) in presses {
            slow.hold(&keys, fifteenths);
            fast.hold(&keys, 16 * fifteenths);
            let globe = slow.globe();
            prop_assert!(globe.translation.abs_diff_eq(fast.globe().translation, 1e-4));
            prop_assert!(globe.rotation.dot(fast.globe().rotation).abs() > 0.99999);
            let mut points = resolved.bodies[0].parts.iter().flat_map(|part| &part.mesh.positions);
            prop_assert!(points.all(|point| resolved.scene.motion.bounds.padded().contains(globe * *point)));
        }
    }
}
