//! Tests of what all the formats of model have in common.

use bevy::math::Vec3;
use serde_json::json;

use super::samples::{GLTF_TRIANGLES, OBJ_SQUARE, gltf_text, gltf_triangle_with, l_shape_files, ply_text};
use super::{error_key, load, load_valid, warning_keys};
use crate::scene::{AssetCache, LoadedScene};
use crate::testing::Folder;

#[test]
fn every_format_gives_the_same_model() {
    for (name, bytes) in l_shape_files() {
        let (model, warnings) = load(&Folder::new(), name, bytes);
        let model = model.unwrap();
        let (mesh, _) = &model.parts[0];
        let triangles = (0..4).map(|index| mesh.corners(index));
        let area: f32 = triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();

        assert_eq!(model.triangle_count(), 4, "{name}");
        assert_eq!(area, 3.0, "{name}");
        assert_eq!(model.bounds.max, Vec3::new(2.0, 2.0, 0.0), "{name}");
        assert_eq!(warnings, [], "{name}");
        assert!(mesh.normals.iter().all(|normal| *normal == Vec3::Z), "{name}");
    }
}

#[test]
fn a_cut_off_model_is_refused() {
    // The first file is the OBJ, which has nothing that marks its end.
    for (name, bytes) in l_shape_files().into_iter().skip(1) {
        let (model, _) = load(&Folder::new(), name, &bytes[..bytes.len() - 9]);
        assert!(model.is_err(), "{name}");
    }
}

#[test]
fn bad_models_get_their_cause() {
    assert_eq!(error_key("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3"), "index-out-of-range");
    assert_eq!(error_key("a.obj", "v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3"), "vertex-not-finite");
    assert_eq!(error_key("a.obj", "v 0 0 0"), "model-without-faces");
    assert_eq!(error_key("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2"), "face-too-short");

    let huge_stl = [&[0; 80][..], &20_000_000u32.to_le_bytes(), &[0; 50]].concat();
    assert_eq!(error_key("a.stl", huge_stl), "too-many-triangles");

    let gltf_with_buffer_at = |uri: &str| gltf_text(&format!(r#""uri":"{uri}","#), GLTF_TRIANGLES, 3, "");
    assert_eq!(error_key("a.gltf", gltf_with_buffer_at("https://example.invalid/a.bin")), "not-local");
    assert_eq!(error_key("a.gltf", gltf_with_buffer_at(".")), "file-not-ordinary");
}

#[test]
fn a_git_lfs_pointer_is_named_as_one() {
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 4321\n", "a".repeat(64));
    for name in ["a.glb", "a.obj", "a.stl"] {
        assert_eq!(error_key(name, &pointer), "file-is-lfs-pointer");
    }
}

#[test]
fn survey_coordinates_keep_their_digits_in_every_format() {
    let points =
        ["500000.01 5400000.01 3", "500000.04 5400000.01 3", "500000.01 5400000.05 3", "500000.01 5400000.01 3"];
    let lines =
        |prefix: &str, count| points[..count].iter().map(|point| format!("{prefix}{point}\n")).collect::<String>();
    let far_node = json!({ "mesh": 0, "translation": [500_000, 5_400_000, 3], "scale": [0.015, 0.02, 1] });
    for (name, text) in [
        ("a.obj", lines("v ", 3) + "f 1 2 3"),
        ("a.ply", ply_text("", "face", &(lines("", 4) + "3 0 1 2"))),
        ("a.stl", format!("solid\nfacet normal nan nan nan\n{}endfacet\nendsolid", lines("vertex ", 3))),
        ("a.gltf", gltf_triangle_with(|root| root["nodes"][1] = far_node)),
    ] {
        let model = load_valid(name, text);
        assert!(model.bounds.size().abs_diff_eq(Vec3::new(0.03, 0.04, 0.0), 1e-6), "{name}");
        assert_eq!(model.origin.y, 5.4e6, "{name}");
    }
}

#[test]
fn values_that_are_not_finite_are_rebuilt_or_dropped() {
    for nan in ["nan", "-nan(ind)", "1.#QNAN0", "-1.#IND00", "1.#INF", "NaNQ", "-inf"] {
        let obj = format!("{OBJ_SQUARE}v 0 {nan} 0\nvn {nan} 0 0\nvt {nan} 0\nf 1/1/1 2/1/1 3/1/1\nf 1 2 5");
        let (model, warnings) = load(&Folder::new(), "a.obj", obj);
        let (mesh, _) = &model.unwrap().parts[0];
        assert_eq!(mesh.normals, [Vec3::Z; 3], "{nan}");
        assert_eq!(warning_keys(&warnings), ["faces-dropped"], "{nan}");

        let body = format!("0 0 0 {nan}\n1 0 0 {nan}\n0 1 0 {nan}\n{nan} 0 0 0\n3 0 1 2");
        let (mesh, _) = &load_valid("a.ply", ply_text("property float nx\n", "face", &body)).parts[0];
        assert_eq!(mesh.normals[0], Vec3::Z, "{nan}");
    }
}

#[test]
fn a_model_whose_z_is_up_can_be_stood_up() {
    let folder = Folder::new();
    let scene = folder.write("a.toml", "object = [{ shape = 'mesh', file = 'a.obj', up = 'z' }]");
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3");
    let resolved = LoadedScene::new(&scene, &[], &AssetCache::default()).unwrap().resolved();
    let world_from_mesh = resolved.bodies[0].world_from_mesh(0.0);
    assert_eq!(world_from_mesh.transform_point3(Vec3::new(1.0, 2.0, 3.0)), Vec3::new(1.0, 3.0, -2.0));
}
