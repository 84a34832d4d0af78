//! Tests of what the probe reports.

use bevy::math::{UVec2, Vec3};

use super::{HALF, MAPPED_SHADOWS, probe_middle, square};
use crate::base::Choice;
use crate::cpu::Tracer;
use crate::optics::to_bytes;
use crate::scene::{ResolvedScene, View};
use crate::testing::{FULL, assemble, built_in, parse, room};

#[test]
fn the_probe_of_a_shadow_gives_the_matrix_that_lands_the_caster_there() {
    let resolved = room(&[]);
    let surface = Tracer::new(&resolved, 0.0, FULL).probe(UVec2::new(420, 448)).surface.unwrap();
    let shadow = &surface.shadows[0];
    assert_eq!(surface.object, "floor");
    assert_eq!(shadow.caster, "globe");
    assert_eq!(surface.lights[shadow.light].name, "bulb");
    assert!(shadow.planar.unwrap().matrix.project_point3(shadow.point).abs_diff_eq(surface.point, 1e-3));
}

#[test]
fn a_gouraud_probe_has_three_weighted_vertices() {
    let resolved = room(&["lighting.shading=gouraud"]);
    let log = Tracer::new(&resolved, 0.0, FULL).probe(UVec2::new(300, 200)).surface.unwrap().log;
    assert_eq!(log.points.len(), 3);
    let interpolated: Vec3 = log.points.iter().map(|point| point.primary * point.weight).sum();
    assert!(interpolated.abs_diff_eq(log.primary, 1e-6));
}

#[test]
fn the_probe_goes_with_its_point() {
    let loaded = built_in("globe-room");
    let pixel = UVec2::new(400, 300);
    let before = loaded.resolved();
    let tracer_before = Tracer::new(&before, 0.0, FULL);
    let anchor = tracer_before.anchor(pixel).unwrap();
    let moved_point = tracer_before.probe(pixel).surface.unwrap().point + Vec3::X * 3.0;

    let mut moved_scene = (*loaded.scene).clone();
    moved_scene.objects[0].position.x = 3.0;
    let after = ResolvedScene::new(moved_scene.into(), &loaded.assets, None);
    let tracer_after = Tracer::new(&after, 0.0, FULL);

    let followed = tracer_after.follow(&anchor).unwrap();
    assert_eq!(followed.pixel, tracer_after.lens.project(moved_point).unwrap().as_uvec2());
    assert_eq!(followed.to_json(), tracer_after.probe(followed.pixel).to_json());
}

#[test]
fn the_probe_gives_the_two_depths_and_too_much_bias_lets_the_light_in() {
    let mut scene = square([0.0, 0.0, 1.0]);
    scene.objects.extend(parse("object = [{ shape = 'box', size = [1, 1, 0.2], position = [0, 0, 1.9] }]").objects);
    let probe = |bias: &str| probe_middle(&assemble(scene.clone(), &[MAPPED_SHADOWS, "shadows.resolution=100", bias]));
    assert_eq!(probe("shadows.bias=200").color, [255; 3]);

    let shadowed = probe("shadows.bias=1");
    assert_eq!(shadowed.color, [0; 3]);
    let answer = shadowed.to_json();
    let number = |key: &str| answer["shadow_maps"][0][key].as_f64().unwrap();
    assert!((number("depth") - number("map_depth") - 2.0).abs() < 1e-4, "{answer}");
    // The map spans the sphere around the box, whose diameter is √2.04.
    assert!((number("bias") - 0.01428).abs() < 1e-4, "{answer}");
    assert_eq!(answer["shadows"][0]["caster"], "box");
}

#[test]
fn the_probes_last_sum_is_the_pixel_in_every_view() {
    for view in View::ALL {
        let resolved =
            room(&[&format!("render.view={}", view.name()), "render.antialias=false", "object.globe.slices=9"]);
        let tracer = Tracer::new(&resolved, 0.0, HALF);
        for probe in (170..230).map(|x| tracer.probe(UVec2::new(x, 140))) {
            let steps = probe.chapters().into_iter().flat_map(|chapter| chapter.steps);
            let swatches: Vec<[u8; 3]> = steps.filter_map(|step| step.swatch).map(to_bytes).collect();
            // The very last step only turns the sum before it into bytes.
            assert_eq!(swatches[swatches.len() - 2], probe.color, "{view:?} at {}", probe.pixel);
        }
    }
}
