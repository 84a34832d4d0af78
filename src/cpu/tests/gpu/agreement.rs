//! Checks that the CPU and the GPU draw the same picture.

use std::sync::Arc;

use bevy::math::UVec2;
use image::RgbImage;
use proptest::prelude::*;

use crate::base::Choice;
use crate::cpu::Tracer;
use crate::cpu::tests::awkward::{AWKWARD_ROOMS, shadow_on_a_seam};
use crate::cpu::tests::{HALF, MAPPED_SHADOWS, lesson, on_cpu, untextured_room};
use crate::scene::{ResolvedScene, View};
use crate::testing::measure::{agreement, share_off};
use crate::testing::{FULL, any_scene, assemble, on_gpu, parse, room, seeded};

/// The angle of the spinning bodies, in degrees.
const SPIN: f32 = 30.0;

#[track_caller]
fn assert_renderers_agree(resolved: &Arc<ResolvedScene>, size: UVec2, what: &str) {
    assert_eq!(agreement(&on_cpu(resolved, SPIN, size), &on_gpu(resolved, SPIN, size)), Ok(()), "{what}");
}

#[test]
fn the_renderers_agree_under_every_switch_and_view() {
    let coarse = ["render.antialias=false", "object.globe.slices=20", "object.globe.stacks=10"];
    let unchanged = on_gpu(&room(&coarse), SPIN, FULL);
    assert!(on_gpu(&room(&coarse), SPIN, FULL) == unchanged, "only a switch changes the picture");

    let switches = ["antialias=true", "lighting=false", "textures=false", "depth_test=false"]
        .map(|switch| format!("render.{switch}"));
    let views = View::ALL[1..].iter().map(|view| format!("render.view={}", view.name()));
    for setting in switches.into_iter().chain(views).chain(["shadows.mode=off".into()]) {
        let resolved = room(&[&coarse[..], &[&setting]].concat());
        assert_renderers_agree(&resolved, FULL, &setting);
        assert!(on_gpu(&resolved, SPIN, FULL) != unchanged, "{setting} does nothing");
    }
}

#[test]
fn the_renderers_agree_on_shadows_in_awkward_places() {
    for room in AWKWARD_ROOMS {
        assert_renderers_agree(&untextured_room(room.settings), HALF, room.name);
    }
}

#[test]
fn the_renderers_agree_on_a_soft_shadow_at_the_seam_of_a_cube_map() {
    assert_renderers_agree(&shadow_on_a_seam(), HALF, "the seam");
}

#[test]
fn more_receivers_than_a_stencil_can_number_all_get_their_shadows() {
    let mut text = "camera.position = [0, 14, 14]\nlight = [{ position = [0, 6, 0] }]\n\
        [[object]]\nshape = 'torus'\nradius = 3\ntube_radius = 1\nposition = [0, 3, 0]\n"
        .to_owned();
    let corners = "[[0, 0, 1], [1, 0, 1], [1, 0, 0], [0, 0, 0]]";
    for x in -10..10 {
        for z in -10..10 {
            let y = f64::from(x + z) * 0.01;
            text += &format!("[[object]]\nshape = 'quad'\ncorners = {corners}\nposition = [{x}, {y}, {z}]\n");
        }
    }
    assert_renderers_agree(&assemble(parse(&text), &[]), HALF, "400 tiles");
}

#[test]
fn the_gpu_draws_soft_spots_matrices_triangles_and_every_camera_as_the_cpu_does() {
    let soft_spot = [
        "light.0.kind=spot",
        "light.0.spot_penumbra=25",
        "light.0.attenuation=[0,0.1,0]",
        "light.0.cap_attenuation=true",
    ];
    let sheared = [
        "object.globe.matrix=[[1,0.6,0,0],[0,1,0,0.5],[0,0,-1,0],[0,0,0,1]]",
        "object.globe.axis=[1,1,0]",
        "object.globe.angle=50",
    ];
    let triangles = ["object.globe.shape=triangles", "object.globe.material=brass", "object.globe.scale=3"];
    let unusual_camera = [
        "camera.fov_axis=horizontal",
        "camera.aspect=0.8",
        "camera.left_handed=true",
        "camera.far=2",
        "camera.clipping=near",
    ];

    let unchanged = on_gpu(&untextured_room(&[]), SPIN, HALF);
    for settings in [&soft_spot[..], &sheared, &triangles, &unusual_camera] {
        let resolved = untextured_room(settings);
        assert_renderers_agree(&resolved, HALF, settings[0]);
        assert!(resolved.scene.cpu_reasons().is_empty());
        assert!(on_gpu(&resolved, SPIN, HALF) != unchanged);
    }
}

#[test]
fn both_renderers_agree_on_each_topic() {
    let cases: [(&str, &[&str]); _] = [
        ("shadow-maps", &[]),
        ("shadow-maps", &["shadows.filter=soft", "light.0.kind=point"]),
        ("shadow-maps", &["shadows.filter=none", "light.0.kind=directional", "shadows.resolution=100"]),
        ("shadow-maps", &["lighting.shading=gouraud", "light.0.kind=point", "camera.left_handed=true"]),
        ("shadow-maps", &["object.ball.shading=flat", "object.floor.receives_shadow=false"]),
        ("normal-maps", &[]),
        ("normal-maps", &["object.wall.scale=[-1,1,1]", "material.tiles.texture_repeat=[1,-1]"]),
        ("linear", &[]),
        ("shadows", &["lighting.linear=true"]),
        ("cook-torrance", &[]),
        ("shading", &[]),
    ];
    for (name, settings) in cases {
        let resolved = lesson(name, settings);
        let gpu = on_gpu(&resolved, 0.0, FULL);
        let cpu = on_cpu(&resolved, 0.0, FULL);
        assert_eq!(agreement(&cpu, &gpu), Ok(()), "{name} {settings:?}");
    }
}

/// Whether no channel of two colours differs by more than two levels.
fn are_close(one: [u8; 3], other: [u8; 3]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= 2)
}

/// Whether a pixel's colour differs from that of any of its eight neighbours.
fn is_on_edge(picture: &RgbImage, x: u32, y: u32) -> bool {
    let mut neighbors = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| picture[(x, y)]));
    neighbors.any(|neighbor| !are_close(neighbor.0, picture[(x, y)].0))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_cpu_and_its_probe_agree_with_the_gpu_on_any_scene(scene in any_scene()) {
        let resolved = assemble(scene, &["render.textures=false"]);
        let tracer = Tracer::new(&resolved, 0.0, FULL);
        let gpu = on_gpu(&resolved, 0.0, FULL);
        let cpu = tracer.picture();
        prop_assert_eq!(agreement(&cpu, &gpu), Ok(()));

        let mut compared = 0;
        for x in (10..790).step_by(37) {
            for y in (10..590).step_by(41) {
                if !is_on_edge(&cpu, x, y) {
                    prop_assert!(are_close(tracer.probe(UVec2::new(x, y)).color, gpu[(x, y)].0), "at {x}, {y}");
                    compared += 1;
                }
            }
        }
        prop_assert!(compared > 100);
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn maps_give_nearly_the_ray_traced_shadows_of_any_lights(scene in any_scene()) {
        let with = |mode: &str| assemble(scene.clone(), &[mode, "lighting.shading=per-pixel", "render.textures=false"]);
        let ray_traced = on_cpu(&with("shadows.mode=ray-traced"), 0.0, HALF);
        let mapped = with(MAPPED_SHADOWS);
        let mapped_on_gpu = on_gpu(&mapped, 0.0, HALF);
        let mapped_on_cpu = on_cpu(&mapped, 0.0, HALF);

        let between_renderers = share_off(&mapped_on_gpu, &mapped_on_cpu, 8);
        prop_assert!(between_renderers < 0.001, "{between_renderers}");
        let between_methods = share_off(&ray_traced, &mapped_on_cpu, 8);
        prop_assert!(between_methods < 0.01, "{between_methods}");
    }
}
