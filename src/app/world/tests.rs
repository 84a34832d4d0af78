//! Tests that the GPU draws the keys `rounding`, `two_sided` and `texture_filter` as the CPU renderer does.

use crate::scene::CpuReason;
use crate::testing::room;

const ROUND_DOWN: &str = "render.rounding=down";
const TWO_SIDED: &str = "lighting.two_sided=true";
const NEAREST_TEXELS: &str = "material.*.texture_filter=nearest";

#[test]
fn only_two_sides_without_a_depth_test_need_the_cpu() {
    assert!(!room(&[ROUND_DOWN, TWO_SIDED, NEAREST_TEXELS]).needs_cpu());
    let reasons = room(&[TWO_SIDED, "render.depth_test=false"]).cpu_reasons();
    assert_eq!(reasons, [CpuReason::TwoSidedWithoutDepthTest].into());
}

mod gpu {
    use bevy::math::UVec2;
    use image::{ImageFormat, RgbImage, Rgba, RgbaImage};

    use super::*;
    use crate::cpu::Tracer;
    use crate::scene::Scene;
    use crate::testing::measure::{agreement, share_off};
    use crate::testing::{Folder, assemble, encoded, on_gpu, parse};

    const SIZE: UVec2 = UVec2::new(400, 300);

    /// Two triangles, of which the camera sees one's front and the other's back. Behind them is a quad that faces away.
    /// The light is on the camera's side, and a ball casts a shadow on each triangle.
    const FRONT_AND_BACK: &str = "
        camera = { position = [0.3, 0.4, 6], look_at = [0, 0, 0] }
        render = { antialias = false, background = [0.1, 0.2, 0.3] }
        light = [{ position = [0.5, 1, 5] }]
        material.paint = { diffuse = [0.7, 0.5, 0.3], specular = 0.4, shininess = 8 }

        [[object]]
        name = 'sheet'
        shape = 'triangles'
        material = 'paint'
        vertices = [[-3, -2, 0], [0, -2, 0.5], [-0.2, 2, 0], [0.1, -2, 0.5], [0.2, 2, 0], [3, -2, 0]]
        faces = [[0, 1, 2], [3, 4, 5]]

        [[object]]
        shape = 'quad'
        corners = [[-3, 3, -1], [3, 3, -1], [3, -3, -1], [-3, -3, -1]]

        [[object]]
        name = 'ball'
        shape = 'sphere'
        material = 'paint'
        radius = 0.5
        position = [0.2, -0.3, 2]";

    /// A floor that reaches into the distance, so that its texels are both larger and smaller than a pixel.
    const FLOOR: &str = "
        camera = { position = [0.3, 1.7, 4], look_at = [0, 0, 0] }
        render = { antialias = false }
        light = [{ position = [0.5, 3, -4] }]

        [material.paint]
        diffuse = 0.8
        specular = 0.5
        shininess = 4
        texture_repeat = [9, 19]
        texture_offset = [-3.3, -7.1]

        [[object]]
        shape = 'quad'
        material = 'paint'
        corners = [[-9, 0, 4], [9, 0, 4], [9, 0, -30], [-9, 0, -30]]";

    /// Returns the GPU's picture, after checking that it agrees with the CPU's.
    #[track_caller]
    fn agreed_picture(scene: &Scene, settings: &[&str]) -> RgbImage {
        let resolved = assemble(scene.clone(), settings);
        let gpu = on_gpu(&resolved, 0.0, SIZE);
        let cpu = Tracer::new(&resolved, 0.0, SIZE).picture();
        assert!(!resolved.needs_cpu(), "{settings:?}");
        assert_eq!(agreement(&cpu, &gpu), Ok(()), "{settings:?}");
        gpu
    }

    /// Checks that the renderers agree on a scene with a key, and that the key plainly changes the GPU's picture.
    #[track_caller]
    fn assert_key_is_drawn(scene: &Scene, key: &str, settings: &[&str]) {
        let with_key = agreed_picture(scene, &[settings, &[key]].concat());
        let without_key = on_gpu(&assemble(scene.clone(), settings), 0.0, SIZE);
        let changed_share = share_off(&with_key, &without_key, 8);
        assert!(changed_share > 0.01, "{key} changes {changed_share} of the pixels with {settings:?}");
    }

    /// Writes a small image whose neighbouring texels differ a lot. A few of its texels are transparent.
    fn coarse_image(folder: &Folder) -> String {
        let texel = |x: u32, y: u32| {
            let alpha = if x == y { 0 } else { 255 };
            Rgba([(40 + 150 * (x % 2)) as u8, (60 + 80 * y) as u8, (250 - 20 * x) as u8, alpha])
        };
        let file = folder.write("coarse.png", encoded(RgbaImage::from_fn(5, 3, texel), ImageFormat::Png));
        file.path().display().to_string()
    }

    fn share_of_equal_bytes(one: &RgbImage, other: &RgbImage) -> f64 {
        let equal = one.iter().zip(other.iter()).filter(|(one, other)| one == other);
        equal.count() as f64 / one.len() as f64
    }

    #[test]
    fn rounding_down_gives_the_cpus_own_bytes() {
        let scene = Scene::clone(&room(&["render.textures=false"]).scene);
        for setting in ["render.antialias=false", "render.antialias=true", "lighting.linear=true"] {
            let rounded_down = agreed_picture(&scene, &[setting, ROUND_DOWN]);
            let nearest = on_gpu(&assemble(scene.clone(), &[setting]), 0.0, SIZE);
            // The usual tolerance is more than one level, so it alone would not notice a wrong rounding.
            let cpu = Tracer::new(&assemble(scene.clone(), &[setting, ROUND_DOWN]), 0.0, SIZE).picture();
            assert!(share_of_equal_bytes(&rounded_down, &cpu) > 0.95, "{setting}");
            assert!(share_of_equal_bytes(&rounded_down, &nearest) < 0.75, "{setting}");
        }
    }

    #[test]
    fn rounding_down_keeps_whole_levels_in_surfaces_and_in_the_background() {
        // These are 127.5, 51 and 229.5 levels.
        let color = "[0.5, 0.2, 0.9]";
        let background = format!("render.background={color}");
        let paint = format!("material.paint.diffuse={color}");
        let settings = [ROUND_DOWN, &background, &paint, "render.lighting=false", "shadows.mode=off"];
        let picture = agreed_picture(&parse(FLOOR), &settings);
        assert!(picture.pixels().all(|pixel| pixel.0 == [127, 51, 229]));
    }

    #[test]
    fn both_sides_are_lit_as_on_the_cpu() {
        let scene = parse(FRONT_AND_BACK);
        let folder = Folder::new();
        let image = coarse_image(&folder);
        let texture = format!("material.paint.texture={image}");
        let normal_map = format!("material.paint.normal_map={image}");
        for settings in [
            &["lighting.shading=per-pixel"][..],
            &["lighting.shading=gouraud"],
            &["lighting.shading=flat"],
            &["render.antialias=true"],
            &["shadows.mode=map"],
            &["object.sheet.scale=[-1,1,1]"],
            &["camera.left_handed=true"],
            // The ball's inside shows through holes, and where the near plane cuts it open.
            &[&texture, "material.paint.alpha_cutoff=0.5"],
            &["camera.near=3.8"],
            &["camera.near=3.8", &normal_map],
        ] {
            assert_key_is_drawn(&scene, TWO_SIDED, settings);
        }
    }

    #[test]
    fn every_map_takes_the_nearest_texel_as_on_the_cpu() {
        let scene = parse(FLOOR);
        let folder = Folder::new();
        let image = coarse_image(&folder);
        let [texture, specular_map, emission_map, normal_map] =
            ["texture", "specular_map", "emission_map", "normal_map"]
                .map(|map| format!("material.paint.{map}={image}"));
        for settings in [
            &[texture.as_str()][..],
            &[&texture, "render.antialias=true"],
            &[&texture, "lighting.linear=true"],
            &[&texture, "material.paint.alpha_cutoff=0.3"],
            &[&specular_map],
            &[&emission_map, "material.paint.emission=0.4"],
            &[&normal_map],
        ] {
            assert_key_is_drawn(&scene, NEAREST_TEXELS, settings);
        }
    }

    #[test]
    fn a_shader_of_the_first_interface_is_drawn_with_all_three_keys() {
        let folder = Folder::new();
        let texture = format!("material.paint.texture={}", coarse_image(&folder));
        let mut scene = parse(FRONT_AND_BACK);
        scene.lighting.shader_text = include_str!("../../../tests/released/2b4dfcb/shaders/lighting.wgsl").to_owned();
        scene.validate().unwrap();
        agreed_picture(&scene, &[&texture, ROUND_DOWN, TWO_SIDED, NEAREST_TEXELS]);
    }
}
