//! Tests that draw imported models on both renderers, and so need a GPU.

use bevy::math::UVec2;

use super::samples::{OBJ_SQUARE, gltf_triangle_with};
use crate::cpu::Tracer;
use crate::scene::{AssetCache, LoadedScene};
use crate::testing::{Folder, measure::agreement, on_gpu};

/// Where the camera stands on the z axis to see each side of a model.
const FRONT: i32 = 5;
const BACK: i32 = -5;

/// Returns the colour of a model's middle under a light at the eye, and checks that both renderers agree.
fn color_seen_from(camera_z: i32, folder: &Folder, model: &str) -> [u8; 3] {
    let scene = format!(
        "camera = {{ position = [0.5, 0.5, {camera_z}], look_at = [0.5, 0.5, 0] }}\nlighting.ambient = 0\n\
         light = [{{ kind = 'directional', direction = [0, 0, {}], specular = 0 }}]\n\
         object = [{{ shape = 'mesh', file = '{model}' }}]",
        -camera_z
    );
    let loaded = LoadedScene::new(&folder.write("a.toml", scene), &[], &AssetCache::default()).unwrap();
    let resolved = loaded.resolved().into();
    let gpu_picture = on_gpu(&resolved, 0.0, UVec2::splat(200));
    let cpu_picture = Tracer::new(&resolved, 0.0, UVec2::splat(200)).picture();
    assert_eq!(agreement(&cpu_picture, &gpu_picture), Ok(()));
    cpu_picture[(100, 100)].0
}

#[test]
fn each_side_shows_what_the_file_gives_it() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl back\nKd 0 0 1\nnewmtl front\nKd 1 0 0");
    folder.write("a.obj", format!("mtllib a.mtl\n{OBJ_SQUARE}usemtl back\nf 4 3 2 1\nusemtl front\nf 1 2 3 4"));
    assert_eq!(color_seen_from(FRONT, &folder, "a.obj"), [255, 0, 0]);
    assert_eq!(color_seen_from(BACK, &folder, "a.obj"), [0, 0, 255]);

    for (double_sided, back_color) in [(false, [0; 3]), (true, [255, 128, 0])] {
        folder.write("a.gltf", gltf_triangle_with(|root| root["materials"][0]["doubleSided"] = double_sided.into()));
        assert_eq!(color_seen_from(FRONT, &folder, "a.gltf"), [255, 128, 0]);
        assert_eq!(color_seen_from(BACK, &folder, "a.gltf"), back_color);
    }
}
