use bevy::time::TimeUpdateStrategy;
use proptest::prelude::*;

use super::*;
use crate::app::world::Spin;
use crate::testing::{room, seeded};

/// The stage alone, with a clock and a keyboard that the test works.
struct Player(App);

impl Player {
    fn new(resolved: &Arc<ResolvedScene>, frames_a_second: u32) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), crate::app::plugin))
            .init_asset::<Mesh>()
            .init_asset::<Image>();
        let frame = Duration::from_secs_f64(1.0 / STEPS_A_SECOND) * (240 / frames_a_second);
        app.init_resource::<ButtonInput<KeyCode>>().insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        app.insert_resource(ActiveScene(resolved.clone())).update();
        Self(app)
    }

    /// The keys change at the instant between two frames.
    fn hold(&mut self, keys: &[KeyCode], frames: u32) {
        let mut input = self.0.world_mut().resource_mut::<ButtonInput<KeyCode>>();
        input.release_all();
        keys.iter().for_each(|key| input.press(*key));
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
fn each_key_goes_its_way_and_a_shortcut_moves_nothing() {
    let resolved = room(&["motion.spin_speed=0"]);
    for (key, way, axis) in KEYS {
        let mut player = Player::new(&resolved, 60);
        let start = player.globe();
        player.hold(&[key, KeyCode::ControlLeft], 10);
        assert_eq!(player.globe(), start);
        player.hold(&[], 1);
        player.hold(&[key], 6);
        assert!(player.globe().translation.abs_diff_eq(start.translation + way * 0.6, 1e-4), "{key:?}");
        assert!(
            (player.globe().rotation * start.rotation.inverse())
                .to_scaled_axis()
                .abs_diff_eq(axis * 9f32.to_radians(), 1e-3)
        );
    }
}

#[test]
fn it_slides_along_a_wall() {
    let mut player = Player::new(&room(&["object.globe.position=[-20,2,0]", "object.globe.rotation=[0,0,0]"]), 60);
    player.hold(&[KeyCode::KeyA, KeyCode::KeyW], 60);
    assert!(player.globe().translation.abs_diff_eq(Vec3::new(-8.0, 2.0, -6.0), 1e-3));
}

#[test]
fn the_spin_goes_by_the_clock_and_steps_by_four_degrees() {
    for rate in [15, 240] {
        let mut player = Player::new(&room(&[]), rate);
        player.hold(&[], rate);
        let mut spin = *player.0.world().resource::<Spin>();
        assert!((spin.degrees - 60.0).abs() < 0.01);
        spin.step();
        assert!(spin.paused && (spin.degrees - 64.0).abs() < 0.01);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn the_globe_stays_inside_and_takes_one_path_at_any_frame_rate(
        presses in prop::collection::vec((prop::sample::subsequence(KEYS.map(|(key, ..)| key).to_vec(), 1..5), 1..12u32), 8),
    ) {
        let resolved = room(&["motion.move_speed=25", "motion.turn_speed=200"]);
        let (mut slow, mut fast) = (Player::new(&resolved, 15), Player::new(&resolved, 240));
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
