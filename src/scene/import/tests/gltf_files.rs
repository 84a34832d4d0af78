//! Tests of glTF files.

use bevy::math::{UVec2, Vec3};
use serde_json::{Value, json};

use super::samples::{
    GLTF_FLOAT, GLTF_TRIANGLE_STRIP, GLTF_TRIANGLES, GLTF_UNSIGNED_BYTE, TRIANGLE_CORNERS, add_accessor,
    data_uri_field, feature_rich_gltf, gltf_text, gltf_triangle_with, point_bytes,
};
use super::{error_key, load, load_valid};
use crate::cpu::Tracer;
use crate::scene::{AssetCache, LoadedScene};
use crate::testing::{Folder, plain_png};

#[test]
fn gltf_strips_nodes_and_materials_are_read() {
    let folder = Folder::new();
    folder.write("my data.bin", point_bytes(&[[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]]));
    let mirrored_node = r#","translation":[5,0,0],"scale":[-2,1,1]"#;
    let (model, _) =
        load(&folder, "a.gltf", gltf_text(r#""uri":"my%20data.bin","#, GLTF_TRIANGLE_STRIP, 4, mirrored_node));

    let model = model.unwrap();
    let (mesh, material) = &model.parts[0];
    assert_eq!(model.bounds.min.x, 3.0);
    assert_eq!(model.bounds.max.x, 5.0);
    assert_eq!(mesh.face_normal(0), Vec3::Z);
    assert_eq!(mesh.face_normal(1), Vec3::Z);
    assert!(material.base.diffuse.abs_diff_eq(Vec3::new(1.0, 128.0 / 255.0, 0.0), 1e-3));
    assert_eq!(material.base.shininess, 30.0);
}

#[test]
fn a_gltf_sampler_is_reported_only_where_it_would_show() {
    let clamping = json!({ "wrapS": gltf::json::texture::CLAMP_TO_EDGE });
    let repeating = json!({});
    let nearest = json!({ "magFilter": gltf::json::texture::NEAREST });
    for (max_u, sampler, warning_count) in
        [(2.0, &clamping, 1), (1.0, &clamping, 0), (2.0, &repeating, 0), (1.0, &nearest, 1)]
    {
        let corners = point_bytes(&[[max_u, 0., 0.], [0., 1., 0.], [0., 0., 0.]]);
        let mut root: Value =
            serde_json::from_str(&gltf_text(&data_uri_field(&corners), GLTF_TRIANGLES, 3, "")).unwrap();
        // The positions serve as texture coordinates too.
        let uvs = json!({ "bufferView": 0, "componentType": GLTF_FLOAT, "count": 3, "type": "VEC2" });
        root["accessors"].as_array_mut().unwrap().push(uvs);
        root["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = 1.into();
        root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        root["images"] = json!([{ "uri": "a.png" }]);
        root["samplers"] = json!([sampler]);
        root["textures"] = json!([{ "source": 0, "sampler": 0 }]);

        let folder = Folder::new();
        folder.write("a.png", plain_png(2, [9, 9, 9]));
        let (model, warnings) = load(&folder, "a.gltf", root.to_string());
        let (_, material) = &model.unwrap().parts[0];
        assert!(material.texture.is_some(), "{max_u} {sampler}");
        assert_eq!(warnings.len(), warning_count, "{max_u} {sampler}");
    }
}

#[test]
fn a_skinned_quantised_gltf_with_webp_is_placed_by_its_joints() {
    let (model, warnings) = load(&Folder::new(), "a.gltf", feature_rich_gltf());
    let model = model.unwrap();
    let (_, material) = &model.parts[0];
    assert_eq!(model.bounds.min, Vec3::new(4.0, 0.0, 0.0));
    assert_eq!(model.bounds.max, Vec3::new(7.0, 0.0, 1.0));
    assert_eq!(warnings, []);
    assert!(material.texture.is_some());
}

#[test]
fn a_gltf_that_cannot_be_shown_says_why() {
    let error_after = |change: fn(&mut Value)| error_key("a.gltf", gltf_triangle_with(change));
    assert_eq!(
        error_after(|root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])),
        "gltf-compressed"
    );
    assert_eq!(error_after(|root| root["extensionsRequired"] = json!(["ACME_geometry"])), "gltf-extension");
    assert_eq!(error_after(|root| root["meshes"][0]["primitives"][0]["indices"] = 0.into()), "model-damaged");
    assert_eq!(
        error_after(|root| root["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = 9.into()),
        "model-damaged"
    );
    assert_eq!(error_after(|root| root["nodes"][1]["children"] = json!([0])), "node-cycle");
}

#[test]
fn primitives_that_share_a_vertex_list_keep_only_their_own_vertices() {
    let text = gltf_triangle_with(|root| {
        let positions = add_accessor(root, &point_bytes(&TRIANGLE_CORNERS.repeat(80)), GLTF_FLOAT, 240, "VEC3");
        let mut primitive = |corners: [u8; 3]| {
            let indices = add_accessor(root, &corners, GLTF_UNSIGNED_BYTE, 3, "SCALAR");
            json!({ "attributes": { "POSITION": positions, "NORMAL": positions }, "indices": indices })
        };
        root["meshes"][0]["primitives"] = json!([primitive([3, 4, 5]), primitive([0, 100, 239])]);
    });
    let (mesh, _) = &load_valid("a.gltf", text).parts[0];
    assert_eq!(mesh.positions, TRIANGLE_CORNERS.map(Vec3::from).repeat(2));
}

#[test]
fn a_gltf_normal_map_is_read_with_its_strength() {
    let folder = Folder::new();
    folder.write("n.png", plain_png(2, [150, 128, 250]));
    folder.write("a.bin", point_bytes(&[[0., 0., 0.], [1., 0., 0.], [0., 1., 0.]]));
    let text = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"normalTexture": {"index": 0, "scale": 2}}],
        "textures": [{"source": 0}], "images": [{"uri": "n.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#;
    let (model, warnings) = load(&folder, "a.gltf", text);
    let (_, material) = &model.unwrap().parts[0];
    assert!(material.normal_map.is_some());
    assert_eq!(material.normal_strength, 2.0);
    assert_eq!(warnings, []);
}

#[test]
fn a_gltf_factor_is_encoded_once_with_linear_light_or_without() {
    let folder = Folder::new();
    folder.write("a.gltf", gltf_triangle_with(|_| ()));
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
fn a_gltf_map_with_coordinates_of_its_own_gets_a_warning() {
    let tiled = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [4, 4] } } });
    for (name, map, feature) in [
        ("normalTexture", tiled, "normalTexture.KHR_texture_transform"),
        ("normalTexture", json!({ "index": 0, "texCoord": 1 }), "normalTexture.texCoord"),
        ("emissiveTexture", json!({ "index": 0, "texCoord": 1 }), "emissiveTexture.texCoord"),
    ] {
        let mut root: Value = serde_json::from_str(&feature_rich_gltf()).unwrap();
        root["materials"][0][name] = map;
        let (_, warnings) = load(&Folder::new(), "a.gltf", root.to_string());
        assert_eq!(warnings.iter().filter(|warning| warning.to_string().contains(feature)).count(), 1, "{feature}");
    }
}
