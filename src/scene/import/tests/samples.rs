//! Builds the small files that the tests read.

use base64::{Engine, engine::general_purpose::STANDARD};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use crate::testing::encoded;

/// A file's name and its contents.
pub type SampleFile = (&'static str, Vec<u8>);

/// An L shape of area 3. It is concave, so a fan around its first corner would not cover it exactly.
const L_CORNERS: [[f32; 3]; 6] = [[2., 0., 0.], [2., 1., 0.], [1., 1., 0.], [1., 2., 0.], [0., 2., 0.], [0., 0., 0.]];
const L_TRIANGLES: [[usize; 3]; 4] = [[0, 1, 2], [0, 2, 5], [2, 3, 4], [2, 4, 5]];
pub const TRIANGLE_CORNERS: [[f32; 3]; 3] = [[0., 0., 0.], [2., 0., 0.], [0., 2., 0.]];
/// The four vertices of a square, as OBJ writes them.
pub const OBJ_SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";

/// glTF's codes for the modes of primitives, and for the types of components.
pub const GLTF_TRIANGLES: u32 = 4;
pub const GLTF_TRIANGLE_STRIP: u32 = 5;
pub const GLTF_BYTE: u32 = 5120;
pub const GLTF_UNSIGNED_BYTE: u32 = 5121;
pub const GLTF_FLOAT: u32 = 5126;

/// Returns the coordinates of the points in little-endian binary.
pub fn point_bytes(points: &[[f32; 3]]) -> Vec<u8> {
    points.as_flattened().iter().flat_map(|coordinate| coordinate.to_le_bytes()).collect()
}

/// Returns a line of text for each point.
fn point_lines(prefix: &str, points: &[[f32; 3]]) -> String {
    points.iter().map(|[x, y, z]| format!("{prefix}{x} {y} {z}\n")).collect()
}

/// Returns the L shape in every format of model.
pub fn l_shape_files() -> Vec<SampleFile> {
    let triangles = L_TRIANGLES.map(|triangle| triangle.map(|corner| L_CORNERS[corner]));
    let triangle_bytes = point_bytes(triangles.as_flattened());

    let obj = format!("\u{feff}# 模型\n{}f -6 -5 -4 \\\n -3 -2 -1\n", point_lines("v ", &L_CORNERS));
    let stl_facet = |corners: &[[f32; 3]; 3]| {
        format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", point_lines("vertex ", corners))
    };
    let stl_facets: String = triangles.iter().map(stl_facet).collect();
    let stl_records = triangle_bytes.chunks(36).flat_map(|corners| [&[0; 12], corners, &[0; 2]].concat());
    vec![
        ("a.OBJ", obj.replace('\n', "\r\n").into()),
        ("text.stl", format!("solid an L\n{stl_facets}endsolid").into()),
        ("binary.STL", format!("{:<80}\x04\0\0\0", "solid, but binary").bytes().chain(stl_records).collect()),
        ("text.ply", format!("{}{}6 0 1 2 3 4 5\n", l_shape_ply_header("ascii"), point_lines("", &L_CORNERS)).into()),
        ("little.ply", l_shape_binary_ply("binary_little_endian", f32::to_le_bytes)),
        ("big.ply", l_shape_binary_ply("binary_big_endian", f32::to_be_bytes)),
        ("a.gltf", gltf_text(&data_uri_field(&triangle_bytes), GLTF_TRIANGLES, 12, "").into()),
        ("a.glb", glb(&gltf_text("", GLTF_TRIANGLES, 12, ""), &triangle_bytes)),
    ]
}

fn l_shape_ply_header(format: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty float z\n\
         element face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
    )
}

fn l_shape_binary_ply(format: &str, to_bytes: fn(f32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = l_shape_ply_header(format).into_bytes();
    bytes.extend(L_CORNERS.into_iter().flatten().flat_map(to_bytes));
    bytes.extend([6, 0, 1, 2, 3, 4, 5]);
    bytes
}

/// Returns a text PLY that has four vertices, and one element named `face_element` with a list of indices.
pub fn ply_text(extra_vertex_properties: &str, face_element: &str, body: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
         {extra_vertex_properties}element {face_element} 1\nproperty list int int vertex_indices\nend_header\n{body}"
    )
}

fn glb(json: &str, binary: &[u8]) -> Vec<u8> {
    let json = format!("{json:<1000}");
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + binary.len())].concat();
    let json_chunk = [&word(json.len())[..], b"JSON", json.as_bytes()].concat();
    let binary_chunk = [&word(binary.len())[..], b"BIN\0", binary].concat();
    [header, json_chunk, binary_chunk].concat()
}

/// Returns a glTF file with one orange primitive. `uri_field` goes into its buffer, and `node_fields` into the parent
/// of the mesh's node.
pub fn gltf_text(uri_field: &str, mode: u32, count: usize, node_fields: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],
        "nodes":[{{"children":[1]{node_fields}}},{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"mode":{mode},"material":0}}]}}],
        "materials":[{{"pbrMetallicRoughness":{{"baseColorFactor":[1,0.2158605,0,1],"roughnessFactor":0.5}}}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":{count},"type":"VEC3","min":[0,0,0],"max":[2,2,0]}}],
        "bufferViews":[{{"buffer":0,"byteLength":{length}}}],"buffers":[{{{uri_field}"byteLength":{length}}}]}}"#,
        length = count * 12
    )
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes))
}

/// Returns the field of a JSON object that embeds these bytes, with a comma after it.
pub fn data_uri_field(bytes: &[u8]) -> String {
    format!(r#""uri":"{}","#, data_uri(bytes))
}

/// Returns a glTF file of one triangle, after a change to its JSON.
pub fn gltf_triangle_with(change: impl FnOnce(&mut Value)) -> String {
    let text = gltf_text(&data_uri_field(&point_bytes(&TRIANGLE_CORNERS)), GLTF_TRIANGLES, 3, "");
    let mut root: Value = serde_json::from_str(&text).unwrap();
    change(&mut root);
    root.to_string()
}

/// Adds an item to the array `root[key]`, and returns its index.
fn push_item(root: &mut Value, key: &str, item: Value) -> usize {
    let items = root[key].as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}

/// Adds an accessor with a buffer of its own, and returns the accessor's index.
pub fn add_accessor(root: &mut Value, bytes: &[u8], component_type: u32, count: usize, shape: &str) -> usize {
    let buffer = push_item(root, "buffers", json!({ "uri": data_uri(bytes), "byteLength": bytes.len() }));
    let view = push_item(root, "bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
    let accessor = json!({ "componentType": component_type, "count": count, "type": shape, "bufferView": view });
    push_item(root, "accessors", accessor)
}

/// Returns a triangle that is quantised, indexed and textured. A sparse accessor replaces its last vertex, and it is
/// bound to a joint that stands at x = 5.
pub fn feature_rich_gltf() -> String {
    gltf_triangle_with(|root| {
        let positions = add_accessor(root, &[0, 0, 0, 255, 0, 0, 0, 9, 0], GLTF_BYTE, 3, "VEC3");
        let indices = add_accessor(root, &[2, 0, 1], GLTF_UNSIGNED_BYTE, 3, "SCALAR");
        let joints = add_accessor(root, &[0; 12], GLTF_UNSIGNED_BYTE, 3, "VEC4");
        let weights = add_accessor(root, &[255, 0, 0, 0].repeat(3), GLTF_UNSIGNED_BYTE, 3, "VEC4");
        root["accessors"][positions]["sparse"] = json!({
            "count": 1,
            "indices": { "bufferView": indices, "componentType": GLTF_UNSIGNED_BYTE },
            "values": { "bufferView": indices },
        });

        let primitive = &mut root["meshes"][0]["primitives"][0];
        primitive["attributes"] =
            json!({ "POSITION": positions, "JOINTS_0": joints, "WEIGHTS_0": weights, "_BATCHID": 0 });
        primitive["indices"] = indices.into();
        root["nodes"] = json!([{ "mesh": 0, "skin": 0, "scale": [100, 100, 100] }, { "translation": [5, 0, 0] }]);
        root["skins"] = json!([{ "joints": [1] }]);
        root["scenes"] = json!([{ "name": "empty" }, { "nodes": [0, 1] }]);

        let webp = encoded(RgbImage::new(2, 2), ImageFormat::WebP);
        root["images"] = json!([{ "uri": data_uri(&webp), "name": "" }]);
        root["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
        root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        root["extensionsRequired"] = json!(["KHR_mesh_quantization", "EXT_texture_webp", "KHR_lights_punctual"]);
        root["extensionsUsed"] = root["extensionsRequired"].clone();
    })
}

/// Returns files that use many features of their formats, so that a mutation can reach much of each reader.
pub fn feature_rich_files() -> Vec<SampleFile> {
    let obj = format!(
        "{OBJ_SQUARE}v 0 0 1 1 0 0\nvt 0 1\nvn 0 0 1\ns 1\nusemtl a\nf 1/1/1 2/1/1 3/1/1 5/1/1\n\
         s off\nf 3 2 1\nf -1 -2 -3\n"
    );
    vec![
        ("a.gltf", feature_rich_gltf().into()),
        ("b.gltf", feature_rich_gltf().into()),
        ("a.obj", obj.into()),
        ("a.mtl", "newmtl a\nKd 1 0 0\nKs 0.5\nNs 9\nillum 7\nd 0.5\nNi 1.5\nmap_Kd -s 2 2 a.png\n".into()),
        ("a.ply", ply_text("", "tristrips", "0 0 0\n1 0 0\n0 1 0\n1 1 0\n5 0 1 2 3 -1\n").into()),
        ("a.ppm", "P3\n# c\n1 1\n255\n1 2 3\n".into()),
        ("b.ppm", "P6\r\n1 1\r\n255\r\nabc".into()),
    ]
}

/// Returns a picture of 24×16 pixels whose top half is red, and whose bottom half is blue.
pub fn red_over_blue() -> RgbImage {
    RgbImage::from_fn(24, 16, |_, y| Rgb(if y < 8 { [250, 10, 10] } else { [10, 10, 250] }))
}

/// Returns that picture in each format, and also as a PNG of 16 bits.
pub fn image_files() -> Vec<(ImageFormat, Vec<u8>)> {
    let formats =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP, ImageFormat::Pnm];
    let mut files = formats.map(|format| (format, encoded(red_over_blue(), format))).to_vec();
    files.push((ImageFormat::Png, encoded(DynamicImage::from(red_over_blue()).into_rgba16(), ImageFormat::Png)));
    files
}
