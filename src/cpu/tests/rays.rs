//! Tests of shadow rays, mirrors, glass, the lighting that they add up, and hits that are kept.

use bevy::math::{UVec2, Vec3};

use super::{HALF, lesson, on_cpu, probe_middle};
use crate::cpu::{Probe, Tracer};
use crate::scene::Mistake;
use crate::testing::{FULL, assemble, measure::share_off, parse, room};

/// Probes the middle of a scene that is seen from +z, with no ambient light and no antialiasing.
fn probe_from_front(text: &str, settings: &[&str]) -> Probe {
    let camera = "camera = { position = [0, 0, 5], look_at = [0, 0, 0] }\nlighting.ambient = [0, 0, 0]\n";
    let scene = parse(&format!("{camera}{text}"));
    probe_middle(&assemble(scene, &[&["render.antialias=false"], settings].concat()))
}

#[test]
fn the_three_terms_add_up_to_the_picture() {
    let red_in = |view: &str| {
        let resolved = room(&[
            "render.textures=false",
            "material.earth.ambient=[0.1,0.1,0.1]",
            "material.earth.diffuse=[0.2,0.1,0.1]",
            view,
        ]);
        let [red, _, _] = Tracer::new(&resolved, 0.0, FULL).probe(UVec2::new(390, 262)).color;
        i32::from(red)
    };
    let terms = ["render.view=ambient", "render.view=diffuse", "render.view=specular"].map(red_in);
    assert!(terms.iter().all(|&term| term > 0));
    assert!((terms.iter().sum::<i32>() - red_in("render.view=lit")).abs() <= 1);
}

#[test]
fn a_ray_traced_shadow_falls_on_a_sphere_and_leaves_its_ambient() {
    let text = "camera = { position = [0, 3, 6], look_at = [0, 1, 0] }\nlight = [{ position = [0, 10, 0] }]\n\
        object = [{ shape = 'sphere' }, { shape = 'box', name = 'roof', position = [0, 5, 0] }]";
    let probe_top = |mode: &str| Tracer::new(&assemble(parse(text), &[mode]), 0.0, FULL).probe(UVec2::new(400, 305));
    assert!(probe_top("shadows.mode=planar").color[0] > 150);

    let probe = probe_top("shadows.mode=ray-traced");
    assert_eq!(probe.color, [10; 3]);
    assert_eq!(probe.surface.unwrap().shadows[0].caster, "roof");
}

#[test]
fn kept_hits_shade_as_fresh_ones_under_any_mistake_that_moves_no_ray() {
    let resolved = room(&["render.antialias=false"]);
    let size = UVec2::new(40, 30);
    let pixels: Vec<UVec2> = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))).collect();
    let mut tracer = Tracer::new(&resolved, 0.0, size);
    let hit_cache = tracer.cache_hits(&pixels);

    let mut times_reused = 0;
    for mistake in Mistake::all() {
        tracer.make_mistakes([mistake].into());
        let Some(kept_levels) = tracer.shade_cached_hits(&hit_cache) else { continue };
        for (kept, fresh) in kept_levels.iter().zip(tracer.picture().pixels()) {
            assert!(kept.abs_diff_eq(fresh.0.map(f32::from).into(), 0.501), "{mistake:?}");
        }
        times_reused += 1;
    }
    assert!(times_reused > 10);
}

#[test]
fn glass_bends_a_ray_by_snells_law_and_is_not_shaded_on_the_way_out() {
    let slab = "render.background = [0, 0, 1]\n\
        material.glass = { transmission = [0.6, 0.6, 0.6], emission = [0.2, 0, 0] }\n\
        object = [{ shape = 'box', exact = true, size = [9, 9, 1], material = 'glass', axis = [0, 2, 0], angle = 45 }]";
    let normal = Vec3::new(1.0, 0.0, 1.0).normalize();
    let probe = probe_from_front(slab, &[]);
    let bounces = probe.surface.unwrap().bounces;
    assert_eq!(bounces.len(), 2);
    let sine_inside = bounces[0].direction.cross(normal).length();
    assert!((sine_inside * 1.5 - 45f32.to_radians().sin()).abs() < 1e-5);
    assert!(bounces[1].direction.abs_diff_eq(Vec3::NEG_Z, 1e-5));
    assert_eq!(probe.color, [51, 0, 153]);

    // At this angle, a ray cannot pass into a thinner medium, so it is totally reflected.
    let reflected = probe_from_front(slab, &["material.glass.refractive_index=0.5"]).surface.unwrap().bounces;
    assert!(reflected[0].direction.abs_diff_eq(Vec3::X, 1e-5));
}

#[test]
fn mirrors_add_up_to_their_depth_and_clamp_where_they_are_told_to() {
    let two_mirrors = "material.near = { reflection = [0.5, 0.5, 0.5], emission = [0.4, 0, 0] }\n\
        material.far = { reflection = [0.5, 0.5, 0.5], emission = [0, 1.6, 0] }\n\
        object = [{ shape = 'plane', normal = [0, 0, 1], material = 'near' },\
        { shape = 'plane', normal = [0, 0, -1], position = [0, 0, 9], material = 'far' }]";
    let probe = |settings: &[&str]| probe_from_front(two_mirrors, settings);
    assert_eq!(probe(&["render.bounces=0"]).color, [102, 0, 0]);
    assert_eq!(probe(&["render.bounces=1"]).color, [102, 128, 0]);
    assert_eq!(probe(&["render.bounces=2", "render.clamp=pixel", "render.rounding=down"]).color, [127, 204, 0]);

    let bounces = probe(&["render.bounces=3"]).surface.unwrap().bounces;
    let weights: Vec<f32> = bounces.iter().map(|bounce| bounce.weight.x).collect();
    assert_eq!(weights, [0.5, 0.25, 0.125]);
}

#[test]
fn a_soft_spot_is_at_half_in_the_middle_of_its_edge_and_any_number_of_lights_add_up() {
    let wall =
        "material.a.diffuse = [0.8, 0.8, 0.8]\nobject = [{ shape = 'plane', normal = [0, 0, 1], material = 'a' }]\n";
    let spot = "[[light]]\nkind = 'spot'\nposition = [0, 0, 1]\ndirection = [1, 0, -1]\n\
        spot_cutoff = 55\nspot_penumbra = 20\n";
    assert_eq!(probe_from_front(&format!("{wall}{spot}"), &[]).color, [102; 3]);

    let faint =
        "[[light]]\nposition = [0, 0, 1]\ndiffuse = [0.05, 0, 0]\nattenuation = [0.1, 0, 0]\ncap_attenuation = true\n";
    assert_eq!(probe_from_front(&format!("{wall}{}", faint.repeat(20)), &[]).color, [204, 0, 0]);
}

#[test]
fn an_exact_shape_has_the_bumps_of_its_mesh() {
    let picture = |exact: &str| on_cpu(&lesson("normal-maps", &[exact, "render.antialias=false"]), 0.0, HALF);
    assert!(share_off(&picture("object.ball.exact=true"), &picture("object.ball.exact=false"), 8) < 0.001);
}
