//! The example, drawn by a game's own camera.

#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../examples/game.rs"]
mod example;

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use phong_lab::PhongPlugin;

use crate::headless;

#[test]
fn the_example_has_phong_light_and_shadows_beside_a_standard_material_at_any_size() {
    let stop_clock = |app: &mut App| _ = app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    let mut app = headless::start((PhongPlugin::new(), example::game, stop_clock));
    for (size, samples) in [
        (UVec2::new(400, 300), Msaa::Sample4),
        (UVec2::new(733, 411), Msaa::Sample4),
        (UVec2::new(500, 300), Msaa::Off),
    ] {
        *app.world_mut().query::<&mut Msaa>().single_mut(app.world_mut()).unwrap() = samples;
        let picture = headless::picture(&mut app, size);
        let (camera, eye) = app.world_mut().query::<(&Camera, &GlobalTransform)>().single(app.world()).unwrap();
        let seen = |point: Vec3| picture[camera.world_to_viewport(eye, point).unwrap().as_uvec2().into()].0;

        let light = Vec3::new(0.0, 7.0, 2.0);
        let floor = |point: Vec3| 255.0 * 0.7 * (0.3 + (light - point).normalize().y);
        for (point, share) in
            [(Vec3::new(0.0, 0.0, 2.0), 1.0), (Vec3::new(-2.8, 0.0, -0.6), 0.5), (Vec3::new(2.8, 0.0, -0.6), 0.5)]
        {
            assert!((f32::from(seen(point)[0]) - floor(point) * share).abs() <= 2.0, "{point} is {:?}", seen(point));
        }
        let (ball, cube) = (seen(Vec3::new(-2.0, 2.0, 0.0)), seen(Vec3::new(2.0, 2.75, 0.0)));
        assert!(ball[0] / 3 > ball[2] && cube[2] / 2 > cube[0], "{ball:?} {cube:?}");
    }
}
