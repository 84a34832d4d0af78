//! Reading models, beside Assimp and F3D, and glTF files that are small but stand for much.

use std::{fmt::Write, fs, path::Path};

use serde_json::{Value, json};

use crate::{process::costs, report};

/// A torus with texture coordinates and normals, as Blender would export it.
pub fn torus_obj(triangles: u32) -> String {
    let side = f64::from(triangles / 2).sqrt().ceil() as u32;
    let mut text = String::new();
    let grid = || (0..side).flat_map(|i| (0..side).map(move |j| (i, j)));
    for (i, j) in grid() {
        let [u, v] = [i, j].map(|step| f64::from(step) / f64::from(side));
        let [(y, x), (z, out)] = [u, v].map(|turns| (turns * std::f64::consts::TAU).sin_cos());
        let radius = 2.0 + out;
        let nx = x * out;
        let ny = y * out;
        _ = writeln!(text, "v {:.6} {:.6} {z:.6}\nvt {u:.6} {v:.6}\nvn {nx:.4} {ny:.4} {z:.4}", x * radius, y * radius);
    }
    for (i, j) in grid() {
        let [a, b, c, d] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(di, dj)| (i + di) % side * side + (j + dj) % side + 1);
        _ = writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}\nf {a}/{a}/{a} {c}/{c}/{c} {d}/{d}/{d}");
    }
    text
}

/// A GLB of 100,000 triangles, shared out among its primitives, with its mesh in each of `nodes` nodes.
fn write_glb(path: &Path, primitives: usize, nodes: usize) {
    const VERTICES: usize = 300_000;
    let scattered =
        (0..3 * VERTICES as u32).map(|index| (index.wrapping_mul(index).wrapping_mul(0x9e37_79b1) >> 8) as f32 / 16e6);
    let data: Vec<u8> = scattered.map(f32::to_bits).chain(0..VERTICES as u32).flat_map(u32::to_le_bytes).collect();
    let each = VERTICES / primitives / 3 * 3;
    let indices = |n: usize| json!({ "bufferView": 0, "byteOffset": 12 * VERTICES + 4 * each * n, "componentType": 5125, "count": each, "type": "SCALAR" });
    let positions = json!({ "bufferView": 0, "componentType": 5126, "count": VERTICES, "type": "VEC3" });
    let primitive = |n: usize| json!({ "attributes": { "POSITION": primitives }, "indices": n, "material": n });
    let root = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": data.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        "accessors": (0..primitives).map(indices).chain([positions]).collect::<Value>(),
        "materials": vec![json!({}); primitives],
        "meshes": [{ "primitives": (0..primitives).map(primitive).collect::<Value>() }],
        "nodes": vec![json!({ "mesh": 0 }); nodes],
        "scenes": [{ "nodes": (0..nodes).collect::<Value>() }],
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    fs::write(
        path,
        gltf::Glb { header, json: root.to_string().into_bytes().into(), bin: Some(data.into()) }.to_vec().unwrap(),
    )
    .unwrap();
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("a.obj"), torus_obj(1_000_000)).unwrap();
    let [ours, theirs] =
        costs(folder, 5, 0, ["phong-lab check a.obj", "assimp info a.obj -r"]).map(|cost| cost.seconds);
    report(&format!("check against Assimp: {ours:.2} and {theirs:.2} s"), ours / theirs, "times");

    let lines = [
        "xvfb-run -a phong-lab render a.obj -o ours.png",
        "xvfb-run -a f3d a.obj --resolution=800,600 --output=theirs.png",
    ];
    let [ours, theirs] = costs(folder, 5, 0, lines);
    for name in ["ours.png", "theirs.png"] {
        let is_grey = |pixel: &&image::Rgb<u8>| pixel[0] > 110 && pixel[0] == pixel[2];
        assert!(
            image::open(folder.join(name)).unwrap().into_rgb8().pixels().filter(is_grey).count() > 10_000,
            "{name}"
        );
    }
    report(
        &format!("render against F3D: {:.2} and {:.2} s", ours.seconds, theirs.seconds),
        ours.seconds / theirs.seconds,
        "times",
    );
    report(
        &format!("memory: {:.0} and {:.0} MB", ours.megabytes, theirs.megabytes),
        ours.megabytes / theirs.megabytes,
        "times",
    );

    for (name, primitives, nodes) in [("one.glb", 1, 1), ("thirty.glb", 30, 1), ("instanced.glb", 2_000, 20_000)] {
        write_glb(&folder.join(name), primitives, nodes);
    }
    let [one, thirty] = costs(folder, 9, 0, ["phong-lab check one.glb", "phong-lab check thirty.glb"]);
    report("30 primitives on one vertex list, against one", thirty.seconds / one.seconds, "times");
    report("their memory", thirty.megabytes / one.megabytes, "times");
    let [refusal] = costs(folder, 5, 2, ["phong-lab check instanced.glb"]);
    report("refusing 2,000,000,000 instanced triangles", refusal.seconds, "s");
    report("its memory", refusal.megabytes, "MB");
}
