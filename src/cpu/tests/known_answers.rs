//! Pictures whose right answer is known without either renderer. Each check runs on the CPU here, and again on the GPU
//! in `gpu::known_answers`.

use std::path::Path;
use std::sync::Arc;

use bevy::math::{DVec3, UVec2, Vec3};
use image::RgbImage;

use super::{HALF, MAPPED_SHADOWS, TINY, TINY_MIDDLE, lesson, on_cpu, probe_middle, square};
use crate::base::Source;
use crate::scene::{ResolvedScene, read::SceneFile};
use crate::testing::{FULL, Folder, assemble, built_in, measure::share_off, plain_png};

/// Either `on_cpu` or `on_gpu`.
type Renderer = fn(&Arc<ResolvedScene>, f32, UVec2) -> RgbImage;

/// The kd of each column of the sphere chart, and the shininess of each row.
const CHART_DIFFUSE: [[f64; 3]; 6] =
    [[1.0, 1.0, 1.0], [0.8, 0.6, 0.4], [0.6, 0.8, 1.0], [0.4, 0.4, 0.4], [0.2, 0.4, 0.6], [0.0, 0.0, 0.0]];
const CHART_SHININESS: [i32; 5] = [1, 5, 10, 20, 40];
/// A ball of the chart has a radius of 50 pixels. It is checked out to this radius, which leaves out its edge.
const CHECKED_RADIUS: i32 = 47;

/// Texels of a normal map, each with the axis that it leans toward. They store (0.6, 0, 0.8) and (0, 0.6, 0.8).
const LEANING_TEXELS: [([u8; 3], Vec3); 2] = [([204, 128, 230], Vec3::X), ([128, 204, 230], Vec3::Y)];

#[track_caller]
fn assert_middle_level(render: Renderer, resolved: &Arc<ResolvedScene>, level: u8) {
    let middle = render(resolved, 0.0, TINY)[TINY_MIDDLE.into()];
    assert!(middle[0].abs_diff(level) <= 1, "{middle:?} is not {level}");
}

/// The chart's own formula, for the pixel at an offset from the centre of one ball.
fn chart_color(row: usize, column: usize, dx: i32, dy: i32) -> [u8; 3] {
    let l = DVec3::new(-0.5, -0.5, 0.5f64.sqrt());
    let h = (l + DVec3::Z).normalize();
    let n = DVec3::new(dx.into(), dy.into(), f64::from(2500 - dx * dx - dy * dy).sqrt()) / 50.0;
    let highlight = 125.0 * 0.2 * column as f64 * n.dot(h).max(0.0).powi(CHART_SHININESS[row]);
    CHART_DIFFUSE[column].map(|kd| (55.0 + 100.0 * kd * n.dot(l).max(0.0) + highlight) as u8)
}

/// Checks that no channel of the chart is more than `tolerance` levels from its formula.
pub fn check_chart(render: Renderer, tolerance: u8) {
    let picture = render(&built_in("sphere-chart").resolved().into(), 0.0, FULL);
    let span = || -CHECKED_RADIUS..=CHECKED_RADIUS;
    let square = span().flat_map(|dx| span().map(move |dy| (dx, dy)));
    let disc: Vec<(i32, i32)> = square.filter(|(dx, dy)| dx * dx + dy * dy <= CHECKED_RADIUS.pow(2)).collect();
    for row in 0..CHART_SHININESS.len() {
        for column in 0..CHART_DIFFUSE.len() {
            for &(dx, dy) in &disc {
                let x = (100 + 120 * column as i32 + dx) as u32;
                let y = (60 + 120 * row as i32 + dy) as u32;
                for (drawn, expected) in picture[(x, y)].0.into_iter().zip(chart_color(row, column, dx, dy)) {
                    assert!(drawn.abs_diff(expected) <= tolerance, "at {x}, {y}");
                }
            }
        }
    }
}

/// Checks that mapped shadows match another ray tracer's pictures, and that without a bias they have shadow acne.
pub fn check_mapped_shadows(render: Renderer) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/homework");
    for (scene_file, picture_file) in [("room.toml", "room-000.png"), ("yard.toml", "yard-061.png")] {
        let scene = SceneFile::read(Source::disk(&folder.join(scene_file))).unwrap().scene;
        let expected = image::open(folder.join(picture_file)).unwrap().into_rgb8();
        let share_off_with = |settings: &[&str]| {
            let resolved = assemble(scene.clone(), &[&[MAPPED_SHADOWS, "render.antialias=false"], settings].concat());
            share_off(&expected, &render(&resolved, 0.0, HALF), 8)
        };

        let with_bias = share_off_with(&[]);
        assert!(with_bias < 0.01, "{scene_file}: {with_bias}");
        let without_bias = share_off_with(&["shadows.bias=0", "shadows.filter=none"]);
        assert!(without_bias > 0.1, "{scene_file}: {without_bias}");
    }
}

/// Checks that a larger light leaves many more pixels in partial shadow.
pub fn check_penumbra(render: Renderer) {
    let unshadowed = on_cpu(&lesson("shadow-maps", &["shadows.mode=off"]), 0.0, HALF);
    let count_partly_lit = |light_size: &str| {
        let picture = render(&lesson("shadow-maps", &["shadows.filter=soft", light_size]), 0.0, HALF);
        let pairs = picture.pixels().zip(unshadowed.pixels());
        pairs.filter(|(pixel, lit)| pixel[0] > 60 && lit[0].saturating_sub(pixel[0]) > 9).count()
    };
    let small = count_partly_lit("light.0.size=0.1");
    let large = count_partly_lit("light.0.size=1.5");
    assert!(large > 2 * small, "{small} {large}");
}

/// The square, with a normal map of one colour. Its light leans toward `light_side`, as far as the map's normal leans.
fn normal_mapped_square(texel: [u8; 3], light_side: Vec3, settings: &[&str]) -> Arc<ResolvedScene> {
    let folder = Folder::new();
    let map = format!("material.a.normal_map={}", folder.write("n.png", plain_png(2, texel)).path().display());
    let toward_light = 0.6 * light_side + 0.8 * Vec3::Z;
    assemble(square(toward_light.into()), &[&[&*map], settings].concat())
}

/// Checks that a normal map's red leans to the right, and that its green leans up.
pub fn check_normal_map(render: Renderer) {
    for (texel, axis) in LEANING_TEXELS {
        assert_middle_level(render, &normal_mapped_square(texel, axis, &[]), 255);
        assert_middle_level(render, &normal_mapped_square(texel, -axis, &[]), 72);
        assert_middle_level(render, &normal_mapped_square(texel, axis, &["material.a.normal_strength=0"]), 204);
    }
}

/// Checks that linear light decodes the texture and encodes the result.
pub fn check_linear_light(render: Renderer) {
    let folder = Folder::new();
    let texture = format!("material.a.texture={}", folder.write("t.png", plain_png(2, [188; 3])).path().display());
    let scene = square([0.8, 0.0, 0.6]);
    assert_middle_level(render, &assemble(scene.clone(), &[&texture]), 113);
    // Level 188 is 0.503 of the light, and 0.6 of that is encoded as level 149.
    assert_middle_level(render, &assemble(scene, &[&texture, "lighting.linear=true"]), 149);
}

/// Checks that the Cook-Torrance highlight is F0 / (4 α²) where N, L and V are the same.
pub fn check_microfacet_highlight(render: Renderer) {
    let settings = [
        "lighting.specular=cook-torrance",
        "material.a.diffuse=0",
        "material.a.specular=0.1",
        "material.a.roughness=0.5",
    ];
    assert_middle_level(render, &assemble(square([0.0, 0.0, 1.0]), &settings), 102);
}

/// Checks that a shading mode gives the same picture whether each object or the whole scene asks for it.
pub fn check_shading_of_each_object(render: Renderer) {
    for shading in ["flat", "gouraud", "per-pixel"] {
        let set_on_objects = lesson("shading", &[&format!("object.*.shading={shading}")]);
        let set_on_scene = lesson("shading", &["object.*.shading=scene", &format!("lighting.shading={shading}")]);
        assert!(render(&set_on_objects, 0.0, HALF) == render(&set_on_scene, 0.0, HALF), "{shading}");
    }
}

#[test]
fn the_chart_follows_the_integer_formula() {
    check_chart(on_cpu, 1);
}

#[test]
fn mapped_shadows_are_within_a_hundredth_of_another_ray_tracers() {
    check_mapped_shadows(on_cpu);
}

#[test]
fn a_larger_light_has_a_wider_penumbra() {
    check_penumbra(on_cpu);
}

#[test]
fn a_normal_map_has_red_to_the_right_and_green_up() {
    check_normal_map(on_cpu);
}

#[test]
fn linear_light_decodes_the_texture_and_encodes_the_result() {
    check_linear_light(on_cpu);
}

#[test]
fn the_microfacet_highlight_head_on_is_f0_over_four_alpha_squared() {
    check_microfacet_highlight(on_cpu);
}

#[test]
fn an_object_with_its_own_shading_looks_as_it_does_in_a_scene_with_that_shading() {
    check_shading_of_each_object(on_cpu);
}

#[test]
fn the_probe_gives_the_tangent_frame_and_a_flipped_green_changes_only_the_bitangents_part() {
    for (texel, axis) in LEANING_TEXELS {
        let bump = probe_middle(&normal_mapped_square(texel, axis, &[])).surface.unwrap().log.bump.unwrap();
        assert!(bump.tangent.abs_diff_eq(Vec3::X, 1e-5));
        assert!(bump.bitangent.abs_diff_eq(Vec3::Y, 1e-5));

        let flipped = probe_middle(&normal_mapped_square(texel, axis, &["render.mistakes=flipped-green"]));
        assert_eq!(flipped.color[0] < 80, axis == Vec3::Y);
    }
}
