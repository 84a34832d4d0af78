//! Scenes in which two features meet badly.

use super::*;
use crate::base::limits;
use crate::optics::to_bytes;
use crate::scene::Mistake;

const SIDE: UVec2 = UVec2::splat(41);
const MIDDLE: UVec2 = UVec2::splat(20);
const CAMERA: &str = "camera = { position = [0, 0, 8], look_at = [0, 0, 0] }\n";

fn scene(text: &str) -> std::sync::Arc<ResolvedScene> {
    assemble(parse(text), &[])
}

fn middle(resolved: &ResolvedScene) -> Probe {
    Tracer::new(resolved, 0.0, SIDE).probe(MIDDLE)
}

#[test]
fn rays_that_double_at_every_pane_are_bounded_and_the_probe_says_so() {
    let pane =
        |z: i32| format!("{{ shape = 'box', size = [30, 30, 0.1], position = [0, 0, {z}], material = 'glass' }}");
    let panes: Vec<String> = (-5..0).map(pane).collect();
    let probe = middle(&scene(&format!(
        "{CAMERA}render.bounces = 60\nmaterial.glass = {{ reflection = 1, transmission = 1 }}\nobject = [{}]",
        panes.join(", ")
    )));
    assert!(probe.notes().iter().any(|note| note.contains(&limits::RAYS_PER_SAMPLE.to_string())));
    assert_eq!(probe.surface.unwrap().bounces.len(), limits::RAYS_PER_SAMPLE);
}

#[test]
fn a_ray_that_a_normal_map_traps_in_glass_ends() {
    let resolved = scene(&format!(
        "{CAMERA}object = [{{ shape = 'teapot', material = 'gem', scale = 3, rotation = [70, 60, 10] }}]\n\
         [material.gem]\ntransmission = 1\nrefractive_index = 2.5\nnormal_strength = 3\n\
         normal_map = 'builtin:textures/tiles_normal.png'"
    ));
    let tracer = Tracer::new(&resolved, 0.0, UVec2::splat(160));
    let pixels = (0..160).flat_map(|x| (0..160).map(move |y| UVec2::new(x, y)));
    let rays = pixels.filter_map(|pixel| Some(tracer.probe(pixel).surface?.bounces.len()));
    assert!((3..=limits::RAYS_PER_SAMPLE).contains(&rays.max().unwrap()));
}

#[test]
fn a_bubble_in_glass_does_not_make_its_transmission_count_twice() {
    let resolved = scene(&format!(
        "{CAMERA}render.background = 1\nlighting.ambient = 0\n\
         material.glass = {{ transmission = 0.4 }}\nmaterial.air = {{ transmission = 1, refractive_index = 1 }}\n\
         object = [{{ shape = 'sphere', exact = true, radius = 2, material = 'glass' }},\n\
         {{ shape = 'sphere', exact = true, material = 'air' }}]"
    ));
    assert_eq!(middle(&resolved).color, [102; 3]);
}

#[test]
fn only_a_mistake_about_mirrors_removes_a_mirror() {
    let resolved = scene(&format!(
        "{CAMERA}render.background = [0, 1, 0]\nmaterial.mirror.reflection = 1\n\
         object = [{{ shape = 'box', material = 'mirror' }}]"
    ));
    let mirrors = |name: &str| {
        let mistaken = assemble(Scene::clone(&resolved.scene), &[&format!("render.mistakes={name}")]);
        middle(&mistaken).surface.is_some_and(|surface| !surface.bounces.is_empty())
    };
    let without_mirror: Vec<&str> = Mistake::all().map(Mistake::name).filter(|name| !mirrors(name)).collect();
    // A program that still shows its normals has no lighting at all.
    assert_eq!(without_mirror, ["no-reflections", "normals-as-colours"]);
}

#[test]
fn a_camera_that_lies_in_a_plane_sees_what_is_above_it() {
    let resolved = scene(
        "camera = { position = [0, 0, 8], look_at = [0, 1, 0] }\n\
         object = [{ shape = 'plane' }, { name = 'ball', shape = 'sphere', position = [0, 1, 0] }]",
    );
    assert_eq!(middle(&resolved).surface.unwrap().object, "ball");
}

#[test]
fn a_giant_ball_for_a_floor_takes_the_shadow_of_a_small_one() {
    let resolved = scene(
        "camera = { position = [0, 0.1, 3], look_at = [0, 0, 0] }\nshadows.mode = 'ray-traced'\n\
         light = [{ position = [0, 9, 0] }]\n\
         object = [{ shape = 'sphere', exact = true, radius = 4000, position = [0, -4000, 0] },\n\
         { shape = 'sphere', exact = true, radius = 0.1, position = [0, 0.15, 0] }]",
    );
    assert_eq!(middle(&resolved).surface.unwrap().shadows.len(), 1);
}

#[test]
fn a_soft_shadow_is_as_soft_at_the_seam_of_a_cube_map_as_beside_it() {
    // The edge of the slab lies on the 45° seam below the lamp, and so does the edge of its shadow.
    let resolved = scene(
        "camera = { position = [6, 3, 0], look_at = [6, 0, 0], up = [0, 0, -1], fov = 10 }\n\
         shadows = { mode = 'map', filter = 'soft' }\nlight = [{ position = [0, 6, 0], size = 1 }]\n\
         object = [{ shape = 'quad', corners = [[0, 0, 9], [12, 0, 9], [12, 0, -9], [0, 0, -9]] },\n\
         { shape = 'box', size = [2, 0.01, 4], position = [1.99, 3, 0] }]",
    );
    let tracer = Tracer::new(&resolved, 0.0, SIDE);
    for x in [16, 24] {
        let visibility = tracer.probe(MIDDLE.with_x(x)).surface.unwrap().map_readings[0].visibility;
        assert!((0.2..0.8).contains(&visibility), "{visibility} at {x}");
    }
    assert_renderers_agree(&resolved, HALF, "the seam");
}

#[test]
fn a_shadow_map_that_is_spread_too_thin_is_warned_of() {
    let advice = |height: u32| {
        let resolved = scene(&format!(
            "{CAMERA}shadows.mode = 'map'\nlight = [{{ position = [0, {height}, 0] }}]\nobject = [{{ shape = 'sphere' }}]"
        ));
        resolved.advice().iter().map(|advice| advice.cause.key).collect::<Vec<_>>()
    };
    assert_eq!([advice(9), advice(9000)], [vec![], vec!["shadow-map-too-coarse"]]);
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

#[test]
fn a_shaders_endless_loop_is_stopped_and_named_and_one_that_ends_is_left_alone() {
    let with_loop = |statement: &str| {
        let header = "fn power(base: f32, exponent: f32) -> f32 {";
        let text = crate::plugin::shader::BUILT_IN.replace(header, &format!("{header} var i = 0; {statement}"));
        let line = text.lines().position(|line| line.starts_with(header)).unwrap() + 1;
        let mut scene = Scene::clone(&room(&[]).scene);
        scene.lighting.shader_text = text;
        scene.validate().unwrap();
        let resolved = assemble(scene, &[]);
        let picture = on_gpu(&resolved, 0.0, SIDE);
        let stopped = resolved.stopped_loop(&picture).map(|warning| warning.headline());
        assert!(stopped.as_ref().is_none_or(|told| told.contains(&format!("line {line};"))));
        (picture, stopped.is_some())
    };
    assert_eq!(with_loop("for (; i < 64; i++) { for (var j = 0; j < 64; j++) {} }"), (with_loop("").0, false));
    for endless in
        ["loop {}", "while base > -1.0 { i++; }", "for (; i < 9; i = i) { loop { if i > 0 { return 1.0; } } }"]
    {
        assert!(with_loop(endless).1, "{endless}");
    }
}
