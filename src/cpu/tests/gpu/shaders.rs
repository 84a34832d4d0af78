//! Tests of users' own shaders, which only the GPU runs.

use bevy::math::UVec2;
use image::RgbImage;

use crate::cpu::tests::{HALF, TINY, TINY_MIDDLE, lesson, on_cpu, square};
use crate::plugin::shader::BUILT_IN;
use crate::scene::Scene;
use crate::testing::{Folder, assemble, measure::share_off, on_gpu, room};

#[test]
fn a_shader_is_given_uv_time_and_its_sliders() {
    let built_in_result = "return Terms(strength * ambient, strength * diffuse, strength * specular);";
    let text = BUILT_IN
        .replace(built_in_result, "return Terms(vec3f(surface.uv.y, surface.time, blue), vec3f(), vec3f());")
        + "var<private> other: f32 = 9.0; // slider 0..9\nvar<private> blue: f32 = 0.2; // slider 0..1\n";
    let folder = Folder::new();
    let shader = format!("lighting.shader={}", folder.write("a.wgsl", text).path().display());
    for (setting, blue) in
        [("lighting.shading=per-pixel", 51), ("lighting.shading=gouraud", 51), ("lighting.sliders.blue=0.8", 204)]
    {
        let resolved = assemble(square([0.0, 0.0, 1.0]), &[&shader, "object.0.position=[0,-1,0]", setting]);
        assert!(resolved.moves());
        assert_eq!(on_gpu(&resolved, 0.4, TINY)[TINY_MIDDLE.into()].0, [191, 102, blue], "{setting}");
    }
}

#[test]
fn the_example_shaders_have_sliders_and_differ_from_the_built_in_model() {
    for example in ["toon", "gooch"] {
        let resolved = lesson("shaders", &[&format!("lighting.shader=builtin:shaders/{example}.wgsl")]);
        assert_eq!(resolved.sliders.len(), 3, "{example}");
        let with_shader = on_gpu(&resolved, 0.0, HALF);
        let with_built_in_model = on_cpu(&resolved, 0.0, HALF);
        assert!(share_off(&with_shader, &with_built_in_model, 8) > 0.02, "{example}");
    }
}

/// Draws the room with a statement added to the built-in shader. Returns the picture, and whether a loop was stopped.
/// If one was, the warning must name the statement's line.
fn draw_with_statement(statement: &str) -> (RgbImage, bool) {
    let header = "fn power(base: f32, exponent: f32) -> f32 {";
    let text = BUILT_IN.replace(header, &format!("{header} var i = 0; {statement}"));
    let line_number = text.lines().position(|line| line.starts_with(header)).unwrap() + 1;
    let mut scene = Scene::clone(&room(&[]).scene);
    scene.lighting.shader_text = text;
    scene.validate().unwrap();

    let resolved = assemble(scene, &[]);
    let picture = on_gpu(&resolved, 0.0, UVec2::splat(41));
    let warning = resolved.stopped_loop_warning(&picture);
    if let Some(warning) = &warning {
        assert!(warning.headline().contains(&format!("line {line_number};")));
    }
    (picture, warning.is_some())
}

#[test]
fn a_shaders_endless_loop_is_stopped_and_named_and_one_that_ends_is_left_alone() {
    let (without_loop, _) = draw_with_statement("");
    let (with_loop, was_stopped) = draw_with_statement("for (; i < 64; i++) { for (var j = 0; j < 64; j++) {} }");
    assert_eq!(with_loop, without_loop);
    assert!(!was_stopped);

    for endless in
        ["loop {}", "while base > -1.0 { i++; }", "for (; i < 9; i = i) { loop { if i > 0 { return 1.0; } } }"]
    {
        let (_, was_stopped) = draw_with_statement(endless);
        assert!(was_stopped, "{endless}");
    }
}
