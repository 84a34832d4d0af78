//! Checks that a picture of which only the moving part was drawn again is the picture that a whole drawing gives.

use std::sync::Arc;

use bevy::math::UVec2;
use proptest::prelude::*;

use crate::app::world::Spin;
use crate::cli::offscreen::Offscreen;
use crate::scene::ResolvedScene;
use crate::testing::{any_scene, assemble, on_gpu, room, seeded};

/// The sides are odd, so that a patch may end in the middle of a block.
const SIZE: UVec2 = UVec2::new(401, 301);
/// A shifted viewport may round a vertex the other way, which moves a sample or two across an edge.
const MAX_DIFFERENT_PIXELS: usize = 12;

/// Draws a spin frame by frame, and compares each frame with one that is drawn alone. `gpu` must be the test's own,
/// or another test's picture would come between two frames.
#[track_caller]
fn assert_spin_is_drawn_whole(gpu: &mut Offscreen, resolved: &Arc<ResolvedScene>) {
    gpu.is_playing = true;
    for degrees in [0.0, 10.0, 95.0, 200.0, 201.0] {
        let patched = gpu.draw(resolved, Spin { degrees, ..Default::default() }, SIZE).unwrap();
        let whole = on_gpu(&Arc::new(resolved.with_settings_of(resolved.scene.clone())), degrees, SIZE);
        let is_different = |(one, other): &(&image::Rgb<u8>, &image::Rgb<u8>)| {
            one.0.iter().zip(other.0).any(|(level, other_level)| level.abs_diff(other_level) > 1)
        };
        let count = patched.pixels().zip(whole.pixels()).filter(is_different).count();
        assert!(count <= MAX_DIFFERENT_PIXELS, "{count} pixels at {degrees}°");
    }
    gpu.is_playing = false;
    let at_rest = gpu.draw(resolved, Spin::default(), SIZE).unwrap();
    assert!(at_rest == on_gpu(resolved, 0.0, SIZE), "a picture that stays is exact");
}

#[test]
fn a_spinning_room_leaves_no_trace_of_its_last_frame() {
    let mut gpu = Offscreen::new().unwrap();
    for settings in [
        &[][..],
        &["render.antialias=false"],
        &["object.globe.scale=[1.6,0.4,0.6]"],
        &["object.globe.position=[9,2,3]", "object.lamp.spins=false", "light.bulb.position=[12,9,5]"],
        &["object.globe.scale=[1.6,0.4,0.6]", "shadows.mode=map"],
    ] {
        assert_spin_is_drawn_whole(&mut gpu, &room(settings));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn any_scene_with_one_spinning_object_leaves_none(mut scene in any_scene()) {
        for (index, object) in scene.objects.iter_mut().enumerate() {
            object.spins = index == 0;
        }
        assert_spin_is_drawn_whole(&mut Offscreen::new().unwrap(), &assemble(scene, &[]));
    }
}
