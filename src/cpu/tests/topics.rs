//! Shadow maps, normal maps, linear light, microfacets, shading for each object, and users' shaders.

use std::{path::Path, sync::Arc};

use bevy::math::{UVec2, Vec3};
use image::RgbImage;
use proptest::prelude::*;

use crate::base::Source;
use crate::cpu::Tracer;
use crate::scene::{ResolvedScene, Scene, builtin, read::SceneFile};
use crate::testing::measure::{agreement, share_off};
use crate::testing::{Folder, any_scene, assemble, on_gpu, parse, plain_png, seeded};

const SIZE: UVec2 = UVec2::new(400, 300);
const MAP: &str = "shadows.mode=map";

fn lesson(name: &str, settings: &[&str]) -> Arc<ResolvedScene> {
    assemble(SceneFile::read(builtin::source(&format!("lesson-{name}"))).unwrap().scene, settings)
}

fn both(resolved: &Arc<ResolvedScene>, size: UVec2) -> [RgbImage; 2] {
    [on_gpu(resolved, 0.0, size), Tracer::new(resolved, 0.0, size).picture()]
}

/// A white square that faces the camera and fills the picture, with no ambient light.
fn square(toward_light: [f32; 3]) -> Scene {
    parse(&format!(
        "camera = {{ position = [0, 0, 1], look_at = [0, 0, 0] }}\nlighting = {{ ambient = 0 }}\n\
         light = [{{ kind = 'directional', direction = {:?} }}]\nmaterial.a = {{ diffuse = 1 }}\n\
         object = [{{ shape = 'quad', material = 'a', corners = [[-2, -2, 0], [2, -2, 0], [2, 2, 0], [-2, 2, 0]] }}]",
        toward_light.map(|it| -it)
    ))
}

#[track_caller]
fn assert_middle(resolved: &Arc<ResolvedScene>, level: u8) {
    for picture in both(resolved, UVec2::splat(9)) {
        assert!(picture[(4, 4)][0].abs_diff(level) <= 1, "{:?} is not {level}", picture[(4, 4)]);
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
        let [gpu, cpu] = both(&lesson(name, settings), 2 * SIZE);
        assert_eq!(agreement(&cpu, &gpu), Ok(()), "{name} {settings:?}");
    }
}

#[test]
fn mapped_shadows_are_within_a_hundredth_of_another_ray_tracers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/homework");
    for (scene, right) in [("room.toml", "room-000.png"), ("yard.toml", "yard-061.png")] {
        let scene = SceneFile::read(Source::disk(&folder.join(scene))).unwrap().scene;
        let right = image::open(folder.join(right)).unwrap().into_rgb8();
        let off = |settings: &[&str]| {
            let resolved = assemble(scene.clone(), &[&[MAP, "render.antialias=false"], settings].concat());
            both(&resolved, SIZE).map(|picture| share_off(&right, &picture, 8))
        };
        assert!(off(&[]).iter().all(|share| *share < 0.01), "{:?}", off(&[]));
        let acne = off(&["shadows.bias=0", "shadows.filter=none"]);
        assert!(acne.iter().all(|share| *share > 0.1), "{acne:?}");
    }
}

#[test]
fn the_probe_gives_the_two_depths_and_too_much_bias_lets_the_light_in() {
    let mut scene = square([0.0, 0.0, 1.0]);
    scene.objects.extend(parse("object = [{ shape = 'box', size = [1, 1, 0.2], position = [0, 0, 1.9] }]").objects);
    let probe = |bias: &str| {
        let resolved = assemble(scene.clone(), &[MAP, "shadows.resolution=100", bias]);
        Tracer::new(&resolved, 0.0, UVec2::splat(9)).probe(UVec2::splat(4))
    };
    let (shadowed, loose) = (probe("shadows.bias=1"), probe("shadows.bias=200"));
    assert_eq!((shadowed.color, loose.color), ([0; 3], [255; 3]));
    let answer = shadowed.to_json();
    let number = |key: &str| answer["shadow_maps"][0][key].as_f64().unwrap();
    // The map spans the sphere around the box, whose diameter is √2.04.
    assert!(
        (number("depth") - number("map_depth") - 2.0).abs() < 1e-4 && (number("bias") - 0.01428).abs() < 1e-4,
        "{answer}"
    );
    assert_eq!(answer["shadows"][0]["caster"], "box");
}

#[test]
fn a_larger_light_has_a_wider_penumbra() {
    let unshadowed = Tracer::new(&lesson("shadow-maps", &["shadows.mode=off"]), 0.0, SIZE).picture();
    let partly_lit = |size: &str| {
        both(&lesson("shadow-maps", &["shadows.filter=soft", size]), SIZE).map(|picture| {
            picture
                .pixels()
                .zip(unshadowed.pixels())
                .filter(|(now, lit)| now[0] > 60 && lit[0].saturating_sub(now[0]) > 9)
                .count()
        })
    };
    let (small, large) = (partly_lit("light.0.size=0.1"), partly_lit("light.0.size=1.5"));
    assert!(large[0] > 2 * small[0] && large[1] > 2 * small[1], "{small:?} {large:?}");
}

#[test]
fn a_normal_map_has_red_to_the_right_and_green_up() {
    let folder = Folder::new();
    // (0.6, 0, 0.8) and (0, 0.6, 0.8).
    for (texel, along) in [([204, 128, 230], Vec3::X), ([128, 204, 230], Vec3::Y)] {
        let map = format!("material.a.normal_map={}", folder.write("n.png", plain_png(2, texel)).path().display());
        let lit_from = |side: f32, more: &[&str]| {
            assemble(square((0.6 * side * along + 0.8 * Vec3::Z).into()), &[&[&*map], more].concat())
        };
        assert_middle(&lit_from(1.0, &[]), 255);
        assert_middle(&lit_from(-1.0, &[]), 72);
        assert_middle(&lit_from(1.0, &["material.a.normal_strength=0"]), 204);
        let pixel = |resolved: Arc<ResolvedScene>| Tracer::new(&resolved, 0.0, UVec2::splat(9)).probe(UVec2::splat(4));
        let bump = pixel(lit_from(1.0, &[])).surface.unwrap().log.bump.unwrap();
        assert!(bump.tangent.abs_diff_eq(Vec3::X, 1e-5) && bump.bitangent.abs_diff_eq(Vec3::Y, 1e-5));
        assert_eq!(pixel(lit_from(1.0, &["render.mistakes=flipped-green"])).color[0] < 80, along == Vec3::Y);
    }
}

#[test]
fn an_exact_shape_has_the_bumps_of_its_mesh() {
    let picture =
        |exact: &str| Tracer::new(&lesson("normal-maps", &[exact, "render.antialias=false"]), 0.0, SIZE).picture();
    assert!(share_off(&picture("object.ball.exact=true"), &picture("object.ball.exact=false"), 8) < 0.001);
}

#[test]
fn linear_light_decodes_the_texture_and_encodes_the_result() {
    let folder = Folder::new();
    let texture = format!("material.a.texture={}", folder.write("t.png", plain_png(2, [188; 3])).path().display());
    let scene = square([0.8, 0.0, 0.6]);
    assert_middle(&assemble(scene.clone(), &[&texture]), 113);
    // 188 is 0.503 of the light; 0.6 of that is encoded as 149.
    assert_middle(&assemble(scene, &[&texture, "lighting.linear=true"]), 149);
}

#[test]
fn the_microfacet_highlight_head_on_is_f0_over_four_alpha_squared() {
    let settings = [
        "lighting.specular=cook-torrance",
        "material.a.diffuse=0",
        "material.a.specular=0.1",
        "material.a.roughness=0.5",
    ];
    assert_middle(&assemble(square([0.0, 0.0, 1.0]), &settings), 102);
}

#[test]
fn an_object_with_its_own_shading_looks_as_it_does_in_a_scene_with_that_shading() {
    for shading in ["flat", "gouraud", "per-pixel"] {
        let own = lesson("shading", &[&format!("object.*.shading={shading}")]);
        let scenes = lesson("shading", &["object.*.shading=scene", &format!("lighting.shading={shading}")]);
        assert!(both(&own, SIZE) == both(&scenes, SIZE), "{shading}");
    }
}

#[test]
fn a_shader_is_given_uv_time_and_its_sliders() {
    let ours = "return Terms(strength * ambient, strength * diffuse, strength * specular);";
    let text = crate::plugin::shader::BUILT_IN
        .replace(ours, "return Terms(vec3f(surface.uv.y, surface.time, blue), vec3f(), vec3f());")
        + "var<private> other: f32 = 9.0; // slider 0..9\nvar<private> blue: f32 = 0.2; // slider 0..1\n";
    let folder = Folder::new();
    let shader = format!("lighting.shader={}", folder.write("a.wgsl", text).path().display());
    for (setting, blue) in
        [("lighting.shading=per-pixel", 51), ("lighting.shading=gouraud", 51), ("lighting.sliders.blue=0.8", 204)]
    {
        let resolved = assemble(square([0.0, 0.0, 1.0]), &[&shader, "object.0.position=[0,-1,0]", setting]);
        assert!(resolved.moves());
        assert_eq!(on_gpu(&resolved, 0.4, UVec2::splat(9))[(4, 4)].0, [191, 102, blue], "{setting}");
    }
    for example in ["toon", "gooch"] {
        let resolved = lesson("shaders", &[&format!("lighting.shader=builtin:shaders/{example}.wgsl")]);
        let [own, built_in] = both(&resolved, SIZE);
        assert!(resolved.sliders.len() == 3 && share_off(&own, &built_in, 8) > 0.02, "{example}");
    }
}

proptest! {
    #![proptest_config(seeded(5))]
    #[test]
    fn maps_give_nearly_the_ray_traced_shadows_of_any_lights(scene in any_scene()) {
        let with = |mode: &str| assemble(scene.clone(), &[mode, "lighting.shading=per-pixel", "render.textures=false"]);
        let (traced, [gpu, cpu]) = (Tracer::new(&with("shadows.mode=ray-traced"), 0.0, SIZE).picture(), both(&with(MAP), SIZE));
        let shares = [share_off(&gpu, &cpu, 8), share_off(&traced, &cpu, 8)];
        prop_assert!(shares[0] < 0.001 && shares[1] < 0.01, "{shares:?}");
    }
}
