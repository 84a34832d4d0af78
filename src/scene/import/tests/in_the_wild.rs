//! Files as real exporters, C libraries and shells write them.

use bevy::math::UVec2;
use serde_json::{Value, json};

use super::*;
use crate::cpu::Tracer;
use crate::geometry::Sides;
use crate::scene::{AssetCache, LoadedScene};
use crate::testing::{measure::agreement, on_gpu};

const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
const CORNERS: [[f32; 3]; 3] = [[0., 0., 0.], [2., 0., 0.], [0., 2., 0.]];

fn good(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    load(&Folder::new(), name, bytes).0.unwrap()
}

fn keys(problems: &[Diagnostic]) -> Vec<&'static str> {
    problems.iter().map(|problem| problem.cause.key).collect()
}

fn material(statements: &str) -> (TexturedMaterial, Vec<&'static str>) {
    let folder = Folder::new();
    folder.write("a.png", plain_png(1, [9; 3]));
    folder.write("a.mtl", format!("newmtl a\n{}", statements.replace("; ", "\n")));
    let (model, warnings) = load(&folder, "a.obj", format!("mtllib a.mtl\n{SQUARE}usemtl a\nf 1 2 3"));
    (model.unwrap().parts.remove(0).1, keys(&warnings))
}

fn ply(properties: &str, faces: &str, body: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n{properties}element {faces} 1\nproperty list int int vertex_indices\nend_header\n{body}"
    )
}

fn triangle_with(change: impl FnOnce(&mut Value)) -> String {
    let mut root: Value =
        serde_json::from_str(&gltf_json(&data_uri(&floats(CORNERS, f32::to_le_bytes)), 4, 3, "")).unwrap();
    change(&mut root);
    root.to_string()
}

/// Returns the accessor's index.
fn add_accessor(root: &mut Value, bytes: &[u8], mut accessor: Value) -> usize {
    let mut push = |key: &str, item: Value| {
        root[key].as_array_mut().unwrap().push(item);
        root[key].as_array().unwrap().len() - 1
    };
    let buffer = push(
        "buffers",
        serde_json::from_str(&format!("{{{}\"byteLength\":{}}}", data_uri(bytes), bytes.len())).unwrap(),
    );
    accessor["bufferView"] = push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() })).into();
    push("accessors", accessor)
}

/// Quantised, with its last vertex replaced, indexed, textured, and bound to a joint that stands at x = 5.
fn rich_gltf() -> String {
    triangle_with(|root| {
        let mut add = |bytes: &[u8], kind: u32, shape: &str| {
            add_accessor(root, bytes, json!({ "componentType": kind, "count": 3, "type": shape }))
        };
        let (positions, indices) = (add(&[0, 0, 0, 255, 0, 0, 0, 9, 0], 5120, "VEC3"), add(&[2, 0, 1], 5121, "SCALAR"));
        let (joints, weights) = (add(&[0; 12], 5121, "VEC4"), add(&[255, 0, 0, 0].repeat(3), 5121, "VEC4"));
        root["accessors"][positions]["sparse"] = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": indices } });
        let primitive = &mut root["meshes"][0]["primitives"][0];
        primitive["attributes"] =
            json!({ "POSITION": positions, "JOINTS_0": joints, "WEIGHTS_0": weights, "_BATCHID": 0 });
        primitive["indices"] = indices.into();
        root["nodes"] = json!([{ "mesh": 0, "skin": 0, "scale": [100, 100, 100] }, { "translation": [5, 0, 0] }]);
        (root["skins"], root["scenes"]) =
            (json!([{ "joints": [1] }]), json!([{ "name": "empty" }, { "nodes": [0, 1] }]));
        let webp = data_uri(&encoded(::image::RgbImage::new(2, 2), ::image::ImageFormat::WebP));
        root["images"] = serde_json::from_str(&format!("[{{{webp}\"name\":\"\"}}]")).unwrap();
        root["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
        root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        root["extensionsRequired"] = json!(["KHR_mesh_quantization", "EXT_texture_webp", "KHR_lights_punctual"]);
        root["extensionsUsed"] = root["extensionsRequired"].clone();
    })
}

pub fn rich_files() -> Vec<(&'static str, Vec<u8>)> {
    let obj = format!(
        "{SQUARE}v 0 0 1 1 0 0\nvt 0 1\nvn 0 0 1\ns 1\nusemtl a\nf 1/1/1 2/1/1 3/1/1 5/1/1\ns off\nf 3 2 1\nf -1 -2 -3\n"
    );
    let mtl = "newmtl a\nKd 1 0 0\nKs 0.5\nNs 9\nillum 7\nd 0.5\nNi 1.5\nmap_Kd -s 2 2 a.png\n";
    let strips = ply("", "tristrips", "0 0 0\n1 0 0\n0 1 0\n1 1 0\n5 0 1 2 3 -1\n");
    let files =
        [("a.gltf", rich_gltf()), ("b.gltf", rich_gltf()), ("a.obj", obj), ("a.mtl", mtl.into()), ("a.ply", strips)];
    let pictures = [("a.ppm", "P3\n# c\n1 1\n255\n1 2 3\n".into()), ("b.ppm", "P6\r\n1 1\r\n255\r\nabc".into())];
    files.into_iter().chain(pictures).map(|(name, text): (_, String)| (name, text.into_bytes())).collect()
}

#[test]
fn an_mtl_means_what_its_exporter_meant() {
    assert_eq!(material("Kd 0 0 0; map_Kd a.png").0.base.diffuse, Vec3::ONE);
    assert_eq!(material("Kd 0,5 0,5 0,5").0.base.diffuse, Vec3::splat(0.5));
    assert_eq!(material("Ks 1 1 1; Ns 2; illum 1").0.base.specular, Vec3::ZERO);
    assert!(!material("illum 0").0.lit);
    assert_eq!(material("Ks 1 1 1; Ns 0").1, ["ns-zero"]);
    for (statements, expected) in [
        ("Ks 0.5; Ns 9; illum 4; Tf 1 1 1; Ni 1.5", [0.0, 0.0, 1.0]),
        ("Ks 0.5; Ns 9; illum 5", [0.5, 0.0, 1.0]),
        ("Ks 0.25; Ns 9; illum 7; Ni 1.5", [0.25, 0.75, 1.5]),
        ("Tf 0.125; illum 6", [0.0, 0.875, 1.0]),
        ("d 0.25; Ni 1.5", [0.0, 0.75, 1.0]),
    ] {
        let traced = material(statements).0.traced;
        assert_eq!([traced.reflection.x, traced.transmission.x, traced.refractive_index], expected, "{statements}");
    }
}

#[test]
fn names_in_another_encoding_stay_apart_and_a_lost_file_says_why() {
    let folder = Folder::new();
    folder.write("a.mtl", b"newmtl \xb4\xf3\nKd 1 0 0\nnewmtl \xd0\x5c\nKd 0 1 0\nmap_Kd \xb4\xf3.png");
    let obj =
        [b"mtllib untitled.mtl\n", SQUARE.as_bytes(), b"usemtl \xb4\xf3\nf 1 2 3\nusemtl \xd0\x5c\nf 1 3 4"].concat();
    let (model, warnings) = load(&folder, "a.obj", obj);
    assert_eq!(model.unwrap().parts.iter().map(|it| it.1.base.diffuse).collect::<Vec<_>>(), [Vec3::X, Vec3::Y]);
    assert_eq!(keys(&warnings), ["name-not-utf8", "library-by-name"]);
}

#[test]
fn smoothing_groups_decide_the_normals() {
    let is_smooth = |height: f32, [first, second]: [&str; 2]| {
        let mesh =
            &good("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 {height}\n{first}\nf 1 2 3\n{second}\nf 1 3 4"))
                .parts[0]
                .0;
        mesh.normals[mesh.indices[0][0] as usize] != Vec3::Z
    };
    let groups = [["", ""], ["s off", ""], ["s 1", ""], ["s 1", "s 2"]];
    assert_eq!(
        [0.2, 5.0].map(|height| groups.map(|it| is_smooth(height, it))),
        [[true, false, true, false], [false, false, true, false]]
    );
}

#[test]
fn survey_coordinates_keep_their_digits_in_every_format() {
    let points =
        ["500000.01 5400000.01 3", "500000.04 5400000.01 3", "500000.01 5400000.05 3", "500000.01 5400000.01 3"];
    let lines =
        |prefix: &str, count| points[..count].iter().map(|point| format!("{prefix}{point}\n")).collect::<String>();
    let far = json!({ "mesh": 0, "translation": [500_000, 5_400_000, 3], "scale": [0.015, 0.02, 1] });
    for (name, text) in [
        ("a.obj", lines("v ", 3) + "f 1 2 3"),
        ("a.ply", ply("", "face", &(lines("", 4) + "3 0 1 2"))),
        ("a.stl", format!("solid\nfacet normal nan nan nan\n{}endfacet\nendsolid", lines("vertex ", 3))),
        ("a.gltf", triangle_with(|root| root["nodes"][1] = far)),
    ] {
        let model = good(name, text);
        assert!(model.bounds.size().abs_diff_eq(Vec3::new(0.03, 0.04, 0.0), 1e-6) && model.origin.y == 5.4e6, "{name}");
    }
}

#[test]
fn what_is_no_number_is_rebuilt_or_dropped() {
    for nan in ["nan", "-nan(ind)", "1.#QNAN0", "-1.#IND00", "1.#INF", "NaNQ", "-inf"] {
        let (model, warnings) = load(
            &Folder::new(),
            "a.obj",
            format!("{SQUARE}v 0 {nan} 0\nvn {nan} 0 0\nvt {nan} 0\nf 1/1/1 2/1/1 3/1/1\nf 1 2 5"),
        );
        assert_eq!(
            (&model.unwrap().parts[0].0.normals[..], keys(&warnings)),
            (&[Vec3::Z; 3][..], vec!["faces-dropped"]),
            "{nan}"
        );
        let body = format!("0 0 0 {nan}\n1 0 0 {nan}\n0 1 0 {nan}\n{nan} 0 0 0\n3 0 1 2");
        assert_eq!(good("a.ply", ply("property float nx\n", "face", &body)).parts[0].0.normals[0], Vec3::Z, "{nan}");
    }
}

#[test]
fn ply_strips_blank_lines_and_any_comments_are_read() {
    let text = ply("\n", "tristrips", "0 0 0\n\n1 0 0\n0 1 0\n1 1 0\n\n9 0 1 2 3 -1 0 0 1 1\n\n").replace('\n', "\r\n");
    let mesh = &good("a.ply", [b"ply\r\ncomment \xb4\xf3", &text.as_bytes()[3..]].concat()).parts[0].0;
    assert_eq!((mesh.indices.len(), mesh.face_normal(0), mesh.face_normal(1)), (2, Vec3::Z, Vec3::Z));
}

#[test]
fn both_kinds_of_stl_colour_are_read() {
    for (header, bits, colors) in [
        (&b"COLOR=\0\xff\0\xff"[..], 31u16, vec![Vec3::X; 3]),
        (b"COLOR=\0\xff\0\xff", 0x8000, vec![Vec3::Y; 3]),
        (b"", 0x801f, vec![Vec3::Z; 3]),
        (b"", 0x2020, vec![]),
    ] {
        let bytes = [
            header,
            &vec![0; 80 - header.len()],
            &[1, 0, 0, 0],
            &[0; 12],
            &floats(CORNERS, f32::to_le_bytes),
            &bits.to_le_bytes(),
        ];
        assert_eq!(good("a.stl", bytes.concat()).parts[0].0.colors, colors);
    }
}

#[test]
fn a_skinned_quantised_gltf_with_webp_is_placed_by_its_joints() {
    let (model, warnings) = load(&Folder::new(), "a.gltf", rich_gltf());
    let model = model.unwrap();
    assert_eq!(
        (model.bounds.min, model.bounds.max, warnings),
        (Vec3::new(4.0, 0.0, 0.0), Vec3::new(7.0, 0.0, 1.0), vec![])
    );
    assert!(model.parts[0].1.texture.is_some());
}

#[test]
fn a_gltf_that_cannot_be_shown_says_why() {
    let changes: [(fn(&mut Value), _); _] = [
        (|root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]), "gltf-compressed"),
        (|root| root["extensionsRequired"] = json!(["ACME_geometry"]), "gltf-extension"),
        (|root| root["meshes"][0]["primitives"][0]["indices"] = 0.into(), "model-damaged"),
        (|root| root["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = 9.into(), "model-damaged"),
        (|root| root["nodes"][1]["children"] = json!([0]), "node-cycle"),
    ];
    for (change, cause) in changes {
        assert_eq!(load(&Folder::new(), "a.gltf", triangle_with(change)).0.unwrap_err().cause.key, cause);
    }
}

#[test]
fn primitives_that_share_a_vertex_list_keep_only_their_own_vertices() {
    let text = triangle_with(|root| {
        let positions = add_accessor(
            root,
            &floats(CORNERS.repeat(80), f32::to_le_bytes),
            json!({ "componentType": 5126, "count": 240, "type": "VEC3" }),
        );
        let mut primitive = |corners: [u8; 3]| {
            let indices = add_accessor(root, &corners, json!({ "componentType": 5121, "count": 3, "type": "SCALAR" }));
            json!({ "attributes": { "POSITION": positions, "NORMAL": positions }, "indices": indices })
        };
        root["meshes"][0]["primitives"] = json!([primitive([3, 4, 5]), primitive([0, 100, 239])]);
    });
    assert_eq!(
        good("a.gltf", text).parts[0].0.positions,
        CORNERS.repeat(2).into_iter().map(Vec3::from).collect::<Vec<_>>()
    );
}

/// The colour of a model's middle from the front and from behind, under a light at the eye, on both renderers.
fn both_sides(folder: &Folder, model: &str) -> [[u8; 3]; 2] {
    [5, -5].map(|z| {
        let scene = format!(
            "camera = {{ position = [0.5, 0.5, {z}], look_at = [0.5, 0.5, 0] }}\nlighting.ambient = 0\n\
             light = [{{ kind = 'directional', direction = [0, 0, {}], specular = 0 }}]\nobject = [{{ shape = 'mesh', file = '{model}' }}]",
            -z
        );
        let resolved = LoadedScene::new(&folder.write("a.toml", scene), &[], &AssetCache::default()).unwrap().resolved().into();
        let (gpu, cpu) = (on_gpu(&resolved, 0.0, UVec2::splat(200)), Tracer::new(&resolved, 0.0, UVec2::splat(200)).picture());
        assert_eq!(agreement(&cpu, &gpu), Ok(()));
        cpu[(100, 100)].0
    })
}

#[test]
fn each_side_shows_what_the_file_gives_it() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl back\nKd 0 0 1\nnewmtl front\nKd 1 0 0");
    folder.write("a.obj", format!("mtllib a.mtl\n{SQUARE}usemtl back\nf 4 3 2 1\nusemtl front\nf 1 2 3 4"));
    assert_eq!(both_sides(&folder, "a.obj"), [[255, 0, 0], [0, 0, 255]]);
    for (double_sided, back) in [(false, [0; 3]), (true, [255, 128, 0])] {
        folder.write("a.gltf", triangle_with(|root| root["materials"][0]["doubleSided"] = double_sided.into()));
        assert_eq!(both_sides(&folder, "a.gltf"), [[255, 128, 0], back]);
    }
    assert_eq!(good("a.obj", format!("{SQUARE}v 0 0 0.3\nf 1 2 3\nf 3 2 5")).parts[0].0.sides, Sides::Both);
}

#[test]
fn a_model_whose_z_is_up_can_be_stood_up() {
    let file = Folder::new();
    let scene = file.write("a.toml", "object = [{ shape = 'mesh', file = 'a.obj', up = 'z' }]");
    file.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3");
    let resolved = LoadedScene::new(&scene, &[], &AssetCache::default()).unwrap().resolved();
    assert_eq!(
        resolved.bodies[0].world_from_mesh(0.0).transform_point3(Vec3::new(1.0, 2.0, 3.0)),
        Vec3::new(1.0, 3.0, -2.0)
    );
}

#[test]
fn a_spoilt_ppm_is_named_for_what_spoilt_it() {
    let utf16: Vec<u8> = "\u{feff}P3 1 1 255 0 0 0".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(image::decode(&utf16).unwrap_err().cause.key, "ppm-utf16");
    assert_eq!(image::decode(b"P6\r\n1 1\r\n255\r\n\x01\r\n\x03").unwrap_err().cause.key, "ppm-text-mode");
    for value in ["256", "-3", "0.5", "-nan(ind)"] {
        let problem = image::decode(format!("P3\n1 1\n255\n0 {value} 0").as_bytes()).unwrap_err();
        assert_eq!((problem.cause.key, problem.place.unwrap().line), ("ppm-value", 4));
    }
    for right in
        [&b"P6\n1 1\n255\n\r\n\x03"[..], b"P6 1 1 255 \r\n\x03", b"\xef\xbb\xbfP3\r\n# 999\r\n1 1 255\r\n13 10 3\r\n"]
    {
        assert_eq!(image::decode(right).unwrap()[(0, 0)].0, [13, 10, 3, 255]);
    }
}

#[test]
fn normal_maps_come_from_mtl_and_gltf_and_a_height_map_is_not_taken_for_one() {
    let folder = Folder::new();
    folder.write("n.png", crate::testing::plain_png(2, [150, 128, 250]));
    folder.write("h.png", crate::testing::plain_png(2, [150; 3]));
    let read = |file: crate::base::Source| {
        let mut import = Import::new(file);
        let material = import.model().unwrap().parts[0].1.clone();
        (material.normal_map.map(|_| material.normal_strength), import.problems().len())
    };
    for (statement, wanted) in
        [("norm n.png", (Some(1.0), 0)), ("map_Bump -bm 0.5 n.png", (Some(0.5), 0)), ("bump h.png", (None, 1))]
    {
        folder.write("a.mtl", format!("newmtl a\n{statement}"));
        assert_eq!(
            read(folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")),
            wanted,
            "{statement}"
        );
    }
    folder.write("a.bin", [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat());
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"normalTexture": {"index": 0, "scale": 2}}], "textures": [{"source": 0}], "images": [{"uri": "n.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#;
    assert_eq!(read(folder.write("a.gltf", gltf)), (Some(2.0), 0));
}

#[test]
fn a_ply_may_write_numbers_with_a_bare_point() {
    let model = good("a.ply", ply("", "face", "0. 0. 0.\n1. 0 0\n1 1 0\n-.5 .5 0\n4 0 1 2 3\n"));
    assert_eq!(model.parts[0].0.bounds.min.x, -0.5);
}

#[test]
fn a_students_own_picture_writer_is_read_or_told_how_to_fix_it() {
    let pixels = [b' ', 200, 10].repeat(6);
    let mut unpadded = encoded(RgbImage::new(3, 2), ImageFormat::Bmp);
    unpadded.truncate(unpadded.len() - 6);
    for (bytes, outcome) in [
        ([b"P6 3 2 255 ", &pixels[..]].concat(), Ok([b' ', 200, 10, 255])),
        (format!("P3 3 2 255\n{}Done.\n", "1 2 3\n".repeat(6)).into_bytes(), Ok([1, 2, 3, 255])),
        ([b"P6\n255\n3 2\n", &pixels[..]].concat(), Err("ppm-header-order")),
        ([b"P3\n3 2\n255\n", &pixels[..]].concat(), Err("ppm-bytes-under-p3")),
        (unpadded, Err("bmp-unpadded")),
    ] {
        let decoded = super::super::image::decode(&bytes);
        assert_eq!(decoded.map(|image| image[(2, 1)].0).map_err(|problem| problem.cause.key), outcome);
    }
}

#[test]
fn a_git_lfs_pointer_is_named_as_one() {
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 4321\n", "a".repeat(64));
    for name in ["a.glb", "a.obj", "a.stl"] {
        assert_eq!(load(&Folder::new(), name, &pointer).0.err().unwrap().cause.key, "file-is-lfs-pointer");
    }
}

#[test]
fn a_gltf_factor_is_encoded_once_with_linear_light_or_without() {
    let folder = Folder::new();
    folder.write("a.gltf", triangle_with(|_| ()));
    for linear in [false, true] {
        let text = format!(
            "camera = {{ position = [0.5, 0.5, 5], look_at = [0.5, 0.5, 0] }}\nrender.lighting = false\n\
             lighting.linear = {linear}\nobject = [{{ shape = 'mesh', file = 'a.gltf' }}]"
        );
        let loaded = LoadedScene::new(&folder.write("a.toml", text), &[], &AssetCache::default()).unwrap();
        assert_eq!(Tracer::new(&loaded.resolved(), 0.0, UVec2::splat(9)).probe(UVec2::splat(4)).color, [255, 128, 0]);
    }
}

#[test]
fn a_gltf_map_with_coordinates_of_its_own_is_warned_of() {
    let tiled = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [4, 4] } } });
    for (name, map, feature) in [
        ("normalTexture", tiled, "normalTexture.KHR_texture_transform"),
        ("normalTexture", json!({ "index": 0, "texCoord": 1 }), "normalTexture.texCoord"),
        ("emissiveTexture", json!({ "index": 0, "texCoord": 1 }), "emissiveTexture.texCoord"),
    ] {
        let mut root: Value = serde_json::from_str(&rich_gltf()).unwrap();
        root["materials"][0][name] = map;
        let (_, warnings) = load(&Folder::new(), "a.gltf", root.to_string());
        assert_eq!(warnings.iter().filter(|warning| warning.to_string().contains(feature)).count(), 1, "{feature}");
    }
}
