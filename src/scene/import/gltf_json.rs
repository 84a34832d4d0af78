//! Checks a glTF file's JSON, and rewrites it into the form that the `gltf` crate accepts. That crate refuses some
//! valid files, and panics on some damaged ones.

use gltf::Document;
use serde_json::{Value, json};

use super::{Import, damaged, damaged_because};
use crate::base::{Result, msg};

/// The extensions that we read, and those that change nothing that we draw.
const SUPPORTED_EXTENSIONS: [&str; 14] = [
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

pub fn parse_document(text: &[u8], import: &mut Import) -> Result<Document> {
    let mut root: Value = serde_json::from_slice(text.trim_ascii_end()).map_err(damaged)?;
    if root["asset"]["version"].as_str().is_none_or(|version| !version.starts_with('2')) {
        return Err(msg!("gltf-version").into());
    }
    check_extensions(&root, import)?;
    if root["animations"].get(0).is_some() {
        import.warn_ignored("animations");
    }
    for material in array_items(&root, "materials") {
        warn_of_separate_texture_coordinates(material, import);
    }

    remove_unused_parts(&mut root);
    add_required_fields(&mut root);
    clean_primitives(&mut root)?;
    clean_images(&mut root);
    Document::from_json(serde_json::from_value(root).map_err(damaged)?).map_err(damaged)
}

/// Returns the items of the array `parent[key]`, or none if that is not an array.
fn array_items<'a>(parent: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    parent[key].as_array().into_iter().flatten()
}

/// Returns the objects in the array `parent[key]`. Other items are skipped, because to set a key in one could panic.
fn objects_mut<'a>(parent: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    parent.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter(|item| item.is_object())
}

/// Removes what we do not read, so that the crate cannot refuse the file because of it.
fn remove_unused_parts(root: &mut Value) {
    if let Some(root) = root.as_object_mut() {
        for key in ["extensionsRequired", "extensions", "animations", "cameras"] {
            root.remove(key);
        }
    }
    for node in objects_mut(root, "nodes") {
        node["camera"] = Value::Null;
    }
}

fn add_required_fields(root: &mut Value) {
    for scene in objects_mut(root, "scenes") {
        if scene["nodes"].is_null() {
            scene["nodes"] = json!([]);
        }
    }
    // The crate requires these bounds, but we never use them.
    for accessor in objects_mut(root, "accessors") {
        accessor["min"] = json!([0, 0, 0]);
        accessor["max"] = json!([0, 0, 0]);
    }
}

/// Removes the primitives and attributes that are not drawn, and checks that the other attributes name accessors that
/// exist.
fn clean_primitives(root: &mut Value) -> Result<()> {
    let accessor_count = objects_mut(root, "accessors").count();
    for mesh in objects_mut(root, "meshes") {
        // The specification says to skip a primitive that has no positions.
        if let Some(primitives) = mesh["primitives"].as_array_mut() {
            primitives.retain(|primitive| !primitive["attributes"]["POSITION"].is_null());
        }
        for primitive in objects_mut(mesh, "primitives") {
            let Some(attributes) = primitive["attributes"].as_object_mut() else { continue };
            // A name that starts with an underscore belongs to some other application.
            attributes.retain(|name, _| !name.starts_with('_'));

            let mut indices = attributes.values().filter_map(Value::as_u64);
            if let Some(index) = indices.find(|index| *index >= accessor_count as u64) {
                let cause = msg!("index-out-of-range", index = format!("accessors[{index}]"), count = accessor_count);
                return Err(damaged_because(cause));
            }
        }
    }
    Ok(())
}

/// Gives every image a type and a URI, and every texture an image.
fn clean_images(root: &mut Value) {
    // One more image, which is empty, stands in for those that we cannot read.
    let mut images: Vec<Value> = array_items(root, "images").cloned().collect();
    let empty_image_index = images.len();
    images.push(json!({}));
    root["images"] = images.into();

    for image in objects_mut(root, "images") {
        // Any type will do, because we recognise an image's format by its contents.
        image["mimeType"] = "image/png".into();
        if image["uri"].is_null() {
            image["uri"] = "data:,".into();
        }
    }
    for texture in objects_mut(root, "textures") {
        if texture["source"].is_null() {
            let webp_image = texture["extensions"]["EXT_texture_webp"].get("source").cloned();
            texture["source"] = webp_image.unwrap_or(empty_image_index.into());
        }
    }
}

/// All the maps of one of our materials share their texture coordinates. They take those of the base colour's texture,
/// or else those of the emissive one. This warns of any map that has others.
fn warn_of_separate_texture_coordinates(material: &Value, import: &mut Import) {
    let candidates = [
        &material["extensions"]["KHR_materials_pbrSpecularGlossiness"]["diffuseTexture"],
        &material["pbrMetallicRoughness"]["baseColorTexture"],
        &material["emissiveTexture"],
    ];
    let main_texture = candidates.into_iter().find(|texture| texture.is_object());

    for name in ["emissiveTexture", "normalTexture"] {
        let Some(texture) = material.get(name) else { continue };
        if main_texture.is_some_and(|main_texture| uv_set(main_texture) != uv_set(texture)) {
            import.warn_ignored(&format!("{name}.texCoord"));
        }
        if UvTransform::of(main_texture.unwrap_or(&Value::Null)) != UvTransform::of(texture) {
            import.warn_ignored(&format!("{name}.KHR_texture_transform"));
        }
    }
}

/// The number of the set of texture coordinates that a texture uses.
fn uv_set(texture: &Value) -> u64 {
    let overridden = texture["extensions"]["KHR_texture_transform"]["texCoord"].as_u64();
    overridden.or(texture["texCoord"].as_u64()).unwrap_or(0)
}

/// A texture's `KHR_texture_transform`, in a form that can be compared. `None` marks a value that is not a number.
#[derive(PartialEq)]
struct UvTransform {
    offset: Vec<Option<f64>>,
    rotation: Vec<Option<f64>>,
    scale: Vec<Option<f64>>,
}

impl UvTransform {
    fn of(texture: &Value) -> Self {
        let extension = &texture["extensions"]["KHR_texture_transform"];
        let numbers = |key: &str, default: Value| match extension.get(key).unwrap_or(&default) {
            Value::Array(items) => items.iter().map(Value::as_f64).collect(),
            single => vec![single.as_f64()],
        };
        Self {
            offset: numbers("offset", json!([0, 0])),
            rotation: numbers("rotation", json!(0)),
            scale: numbers("scale", json!([1, 1])),
        }
    }
}

/// Refuses a file that requires an extension which we do not support. An extension that changes only materials or
/// images gets a warning instead, because the shape can still be shown.
fn check_extensions(root: &Value, import: &mut Import) -> Result<()> {
    let unsupported = |key: &str| {
        array_items(root, key).filter_map(Value::as_str).filter(|name| !SUPPORTED_EXTENSIONS.contains(name))
    };
    let changes_only_appearance = |name: &str| name.contains("_materials_") || name.contains("_texture_");

    if let Some(name) = unsupported("extensionsRequired").find(|name| !changes_only_appearance(name)) {
        let cause = if name.contains("draco") {
            msg!("gltf-compressed", method = "Draco")
        } else if name.contains("meshopt") {
            msg!("gltf-compressed", method = "meshopt")
        } else {
            msg!("gltf-extension", name = name)
        };
        return Err(cause.into());
    }
    for name in unsupported("extensionsUsed") {
        // If compression is not required, the file has the plain data as well.
        if !name.ends_with("_compression") {
            import.warn_ignored(name);
        }
    }
    Ok(())
}
