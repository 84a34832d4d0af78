//! A glTF file's JSON, put into the form that the `gltf` crate takes. That refuses some valid files, and trusts some
//! damaged ones far enough to panic.

use gltf::Document;
use serde_json::{Value, json};

use super::{Import, damaged, damaged_because};
use crate::base::{Result, msg};

/// The extensions that are read, and those that change nothing that we draw.
const SERVED: [&str; 14] = [
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "EXT_lights_image_based",
    "EXT_lights_ies",
    "KHR_materials_variants",
    "KHR_animation_pointer",
    "KHR_xmp_json_ld",
    "KHR_xmp",
    "EXT_mesh_manifold",
];

fn items<'a>(parent: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    parent.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter(|item| item.is_object())
}

pub fn document(text: &[u8], import: &mut Import) -> Result<Document> {
    let mut root: Value = serde_json::from_slice(text.trim_ascii_end()).map_err(damaged)?;
    if root["asset"]["version"].as_str().is_none_or(|version| !version.starts_with('2')) {
        return Err(msg!("gltf-version").into());
    }
    check_extensions(&root, import)?;
    if root["animations"].get(0).is_some() {
        import.warn_ignored("animations");
    }
    for material in root["materials"].as_array().into_iter().flatten() {
        check_texture_coordinates(material, import);
    }
    for unread in ["extensionsRequired", "extensions", "animations", "cameras"] {
        root.as_object_mut().map(|root| root.remove(unread));
    }
    items(&mut root, "nodes").for_each(|node| node["camera"] = Value::Null);
    items(&mut root, "scenes").filter(|scene| scene["nodes"].is_null()).for_each(|scene| scene["nodes"] = json!([]));
    // Bounds are demanded, and never used.
    let accessors =
        items(&mut root, "accessors").map(|it| (it["min"], it["max"]) = (json!([0, 0, 0]), json!([0, 0, 0]))).count();
    for mesh in items(&mut root, "meshes") {
        // The specification says to skip these.
        let has_positions = |primitive: &Value| !primitive["attributes"]["POSITION"].is_null();
        mesh["primitives"].as_array_mut().into_iter().for_each(|primitives| primitives.retain(has_positions));
        for attributes in items(mesh, "primitives").filter_map(|it| it["attributes"].as_object_mut()) {
            attributes.retain(|name, _| !name.starts_with('_'));
            if let Some(index) = attributes.values().filter_map(Value::as_u64).find(|index| *index >= accessors as u64)
            {
                return Err(damaged_because(msg!(
                    "index-out-of-range",
                    index = format!("accessors[{index}]"),
                    count = accessors
                )));
            }
        }
    }
    // An image is known by its contents. One more, which is empty, stands in for those that we cannot read.
    let images = root["images"].as_array().map_or(0, Vec::len);
    root["images"] = root["images"].as_array().into_iter().flatten().cloned().chain([json!({})]).collect();
    for image in items(&mut root, "images") {
        image["mimeType"] = "image/png".into();
        if image["uri"].is_null() {
            image["uri"] = "data:,".into();
        }
    }
    for texture in items(&mut root, "textures").filter(|texture| texture["source"].is_null()) {
        texture["source"] = texture["extensions"]["EXT_texture_webp"].get("source").cloned().unwrap_or(images.into());
    }
    Document::from_json(serde_json::from_value(root).map_err(damaged)?).map_err(damaged)
}

/// All the maps of one of our materials share their coordinates: those of the base colour's texture, or else of the
/// emissive one. This warns of any map that has others.
fn check_texture_coordinates(material: &Value, import: &mut Import) {
    let transform = |texture: &Value| {
        let given = |key: &str, default: Value| {
            let value = texture["extensions"]["KHR_texture_transform"].get(key).cloned().unwrap_or(default);
            let numbers = value.as_array().cloned().unwrap_or_else(|| vec![value]);
            numbers.iter().map(Value::as_f64).collect::<Vec<_>>()
        };
        [given("offset", json!([0, 0])), given("rotation", json!(0)), given("scale", json!([1, 1]))]
    };
    let set = |texture: &Value| {
        let replaced = texture["extensions"]["KHR_texture_transform"]["texCoord"].as_u64();
        replaced.or(texture["texCoord"].as_u64()).unwrap_or(0)
    };
    let leaders = [
        &material["extensions"]["KHR_materials_pbrSpecularGlossiness"]["diffuseTexture"],
        &material["pbrMetallicRoughness"]["baseColorTexture"],
        &material["emissiveTexture"],
    ];
    let leader = leaders.into_iter().find(|texture| texture.is_object());
    for name in ["emissiveTexture", "normalTexture"] {
        let Some(texture) = material.get(name) else { continue };
        if leader.is_some_and(|leader| set(leader) != set(texture)) {
            import.warn_ignored(&format!("{name}.texCoord"));
        }
        if transform(leader.unwrap_or(&Value::Null)) != transform(texture) {
            import.warn_ignored(&format!("{name}.KHR_texture_transform"));
        }
    }
}

/// A file cannot be shown without an extension that it requires. One that changes only materials or images still
/// leaves the shape, and a warning.
fn check_extensions(root: &Value, import: &mut Import) -> Result<()> {
    let unserved = |key: &str| {
        root[key].as_array().into_iter().flatten().filter_map(Value::as_str).filter(|it| !SERVED.contains(it))
    };
    let is_look = |name: &str| name.contains("_materials_") || name.contains("_texture_");
    match unserved("extensionsRequired").find(|name| !is_look(name)) {
        Some(name) if name.contains("draco") => Err(msg!("gltf-compressed", method = "Draco").into()),
        Some(name) if name.contains("meshopt") => Err(msg!("gltf-compressed", method = "meshopt").into()),
        Some(name) => Err(msg!("gltf-extension", name = name).into()),
        None => {
            // Compression that is not required comes with plain data beside it.
            unserved("extensionsUsed")
                .filter(|name| !name.ends_with("_compression"))
                .for_each(|name| import.warn_ignored(name));
            Ok(())
        }
    }
}
