mod in_the_wild;

use ::image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use base64::Engine;
use bevy::math::Vec3;
use proptest::prelude::*;

use super::*;
use crate::testing::{Folder, encoded, plain_png, seeded};

/// An L of area 3, whose first corner cannot see all the others.
const CORNERS: [[f32; 3]; 6] = [[2., 0., 0.], [2., 1., 0.], [1., 1., 0.], [1., 2., 0.], [0., 2., 0.], [0., 0., 0.]];
const TRIANGLES: [[usize; 3]; 4] = [[0, 1, 2], [0, 2, 5], [2, 3, 4], [2, 4, 5]];

fn floats(points: impl IntoIterator<Item = [f32; 3]>, bytes: fn(f32) -> [u8; 4]) -> Vec<u8> {
    points.into_iter().flatten().flat_map(bytes).collect()
}

fn lines(prefix: &str, points: &[[f32; 3]]) -> String {
    points.iter().map(|[x, y, z]| format!("{prefix}{x} {y} {z}\n")).collect()
}

fn gltf_json(uri: &str, mode: u32, count: usize, node: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"children":[1]{node}}},{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"mode":{mode},"material":0}}]}}],
        "materials":[{{"pbrMetallicRoughness":{{"baseColorFactor":[1,0.2158605,0,1],"roughnessFactor":0.5}}}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":{count},"type":"VEC3","min":[0,0,0],"max":[2,2,0]}}],
        "bufferViews":[{{"buffer":0,"byteLength":{length}}}],"buffers":[{{{uri}"byteLength":{length}}}]}}"#,
        length = count * 12
    )
}

fn data_uri(bytes: &[u8]) -> String {
    format!(
        r#""uri":"data:application/octet-stream;base64,{}","#,
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

/// The L in every format.
fn models() -> Vec<(&'static str, Vec<u8>)> {
    let triangles = TRIANGLES.map(|triangle| triangle.map(|corner| CORNERS[corner]));
    let soup = floats(triangles.into_iter().flatten(), f32::to_le_bytes);
    let obj = format!("\u{feff}# 模型\n{}f -6 -5 -4 \\\n -3 -2 -1\n", lines("v ", &CORNERS)).replace('\n', "\r\n");
    let facets: String = triangles
        .iter()
        .map(|it| format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", lines("vertex ", it)))
        .collect();
    let records = soup.chunks(36).flat_map(|corners| [&[0; 12], corners, &[0; 2]].concat());
    let ply = |format: &str| {
        format!(
            "ply\nformat {format} 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
        )
    };
    let binary_ply =
        |format: &str, bytes| [ply(format).as_bytes(), &floats(CORNERS, bytes), &[6, 0, 1, 2, 3, 4, 5]].concat();
    let json = format!("{:<1000}", gltf_json("", 4, 12, ""));
    let word = |value: usize| (value as u32).to_le_bytes();
    let glb = [
        b"glTF",
        &word(2)[..],
        &word(28 + 1000 + 144),
        &word(1000),
        b"JSON",
        json.as_bytes(),
        &word(144),
        b"BIN\0",
        &soup,
    ]
    .concat();
    vec![
        ("a.OBJ", obj.into()),
        ("text.stl", format!("solid an L\n{facets}endsolid").into()),
        ("binary.STL", format!("{:<80}\x04\0\0\0", "solid, but binary").bytes().chain(records).collect()),
        ("text.ply", format!("{}{}6 0 1 2 3 4 5\n", ply("ascii"), lines("", &CORNERS)).into()),
        ("little.ply", binary_ply("binary_little_endian", f32::to_le_bytes)),
        ("big.ply", binary_ply("binary_big_endian", f32::to_be_bytes)),
        ("a.gltf", gltf_json(&data_uri(&soup), 4, 12, "").into()),
        ("a.glb", glb),
    ]
}

fn images() -> Vec<(ImageFormat, Vec<u8>)> {
    let picture = RgbImage::from_fn(24, 16, |_, y| Rgb(if y < 8 { [250, 10, 10] } else { [10, 10, 250] }));
    let formats =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::WebP, ImageFormat::Pnm];
    let deep = (ImageFormat::Png, encoded(DynamicImage::from(picture.clone()).into_rgba16(), ImageFormat::Png));
    formats.map(|format| (format, encoded(picture.clone(), format))).into_iter().chain([deep]).collect()
}

fn load(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) -> (Result<Model>, Vec<Diagnostic>) {
    let mut import = Import::new(folder.write(name, bytes));
    (import.model(), import.problems())
}

#[test]
fn every_format_gives_the_same_model() {
    for (name, bytes) in models() {
        let (model, warnings) = load(&Folder::new(), name, bytes);
        let model = model.unwrap();
        let mesh = &model.parts[0].0;
        let area: f32 =
            (0..4).map(|index| mesh.corners(index)).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert_eq!(
            (model.triangle_count(), area, model.bounds.max, warnings),
            (4, 3.0, Vec3::new(2.0, 2.0, 0.0), vec![]),
            "{name}"
        );
        assert!(mesh.normals.iter().all(|normal| *normal == Vec3::Z), "{name}");
    }
}

#[test]
fn a_cut_off_file_is_refused() {
    for (name, bytes) in models().into_iter().skip(1) {
        assert!(load(&Folder::new(), name, &bytes[..bytes.len() - 9]).0.is_err(), "{name}");
    }
    for (format, bytes) in images() {
        assert!(image::decode(&bytes[..bytes.len() * 2 / 5]).is_err(), "{format:?}");
    }
}

#[test]
fn gltf_strips_nodes_and_materials_are_read() {
    let strip = floats([[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]], f32::to_le_bytes);
    let folder = Folder::new();
    folder.write("my data.bin", strip);
    let text = gltf_json(r#""uri":"my%20data.bin","#, 5, 4, r#","translation":[5,0,0],"scale":[-2,1,1]"#);
    let model = load(&folder, "a.gltf", text).0.unwrap();
    let (mesh, material) = &model.parts[0];
    assert_eq!(
        (model.bounds.min.x, model.bounds.max.x, mesh.face_normal(0), mesh.face_normal(1)),
        (3.0, 5.0, Vec3::Z, Vec3::Z)
    );
    assert!(
        material.base.diffuse.abs_diff_eq(Vec3::new(1.0, 128.0 / 255.0, 0.0), 1e-3) && material.base.shininess == 30.0
    );
}

#[test]
fn a_gltf_sampler_is_reported_only_where_it_would_show() {
    // The positions serve as texture coordinates too.
    for (reach, sampler, expected) in
        [(2.0, r#""wrapS":33071"#, 1), (1.0, r#""wrapS":33071"#, 0), (2.0, "", 0), (1.0, r#""magFilter":9728"#, 1)]
    {
        let folder = Folder::new();
        folder.write("a.png", plain_png(2, [9, 9, 9]));
        let corners = floats([[reach, 0., 0.], [0., 1., 0.], [0., 0., 0.]], f32::to_le_bytes);
        let textures = format!(
            r#""images":[{{"uri":"a.png"}}],"samplers":[{{{sampler}}}],"textures":[{{"source":0,"sampler":0}}]"#
        );
        let text = gltf_json(&data_uri(&corners), 4, 3, "")
            .replace(r#""POSITION":0"#, r#""POSITION":0,"TEXCOORD_0":1"#)
            .replace(r#""roughnessFactor":0.5"#, r#""baseColorTexture":{"index":0}"#)
            .replace(
                "[2,2,0]}]",
                &format!(r#"[2,2,0]}},{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC2"}}],{textures}"#),
            );
        let (model, warnings) = load(&folder, "a.gltf", text);
        assert_eq!(
            (model.unwrap().parts[0].1.texture.is_some(), warnings.len()),
            (true, expected),
            "{reach} {sampler}"
        );
    }
}

#[test]
fn a_ply_face_keeps_its_own_colour_and_texture_coordinates() {
    let folder = Folder::new();
    folder.write("scan.png", plain_png(2, [9, 9, 9]));
    let text = "ply\nformat ascii 1.0\ncomment TextureFile scan.png\nelement vertex 4\nproperty float x\nproperty float y\n\
        property float z\nelement face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n\
        property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n\
        3 0 1 2 6 0 0 1 0 1 1 255 0 0\n3 0 2 3 6 0.5 0.25 1 1 0 1 0 0 255\n";
    let (model, warnings) = load(&folder, "a.ply", text);
    let (mesh, material) = &model.unwrap().parts[0];
    let shared_corner =
        [0, 1].map(|face| mesh.indices[face][0] as usize).map(|at| (mesh.uvs[at].to_array(), mesh.colors[at]));
    assert_eq!(shared_corner, [([0.0, 0.0], Vec3::X), ([0.5, 0.25], Vec3::Z)]);
    assert_eq!((material.texture.is_some(), warnings), (true, vec![]));
}

#[test]
fn mtl_becomes_our_materials_and_what_is_missing_or_ignored_is_said() {
    let folder = Folder::new();
    folder.write("textures/Wood.PNG", plain_png(4, [1, 2, 3]));
    folder.write("b.png", plain_png(4, [90; 3]));
    folder.write("my lib.mtl", "newmtl a\nKa 1 1 1\nKd 0.5\nKs 0 1 0\nKe 0 0 1\nNs 90\nmap_Kd -s 2 2 C:\\art\\wood.png\nbump b.png\nnewmtl b\nmap_Kd gone.png");
    let obj = "mtllib my lib.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 3 2 1";
    let (model, warnings) = load(&folder, "a.obj", obj);
    let textured = &model.unwrap().parts[0].1;
    let material = textured.base;
    assert_eq!(
        [material.ambient, material.diffuse, material.specular, material.emission],
        [Vec3::ONE, Vec3::splat(0.5), Vec3::Y, Vec3::Z]
    );
    assert_eq!(
        (material.shininess, textured.texture.as_ref().unwrap().size().x, textured.image_from_uv.matrix2.x_axis.x),
        (90.0, 4, 2.0)
    );
    let said: String = warnings.iter().map(ToString::to_string).collect();
    assert!(warnings.len() == 2 && said.contains("gone.png") && said.contains("bump"), "{said}");
}

#[test]
fn clear_texels_are_holes_if_they_are_blank_or_there_is_a_mask() {
    for (green, second_alpha, mask, cutoff) in [
        (0, 255, "", 0.5),
        (0, 0, "", 0.0),
        (99, 255, "", 0.0),
        (99, 255, "map_d leaf.png", 0.5),
        (99, 255, "map_d black.png", 0.5),
    ] {
        let folder = Folder::new();
        let leaf = ::image::RgbaImage::from_raw(2, 1, vec![0, green, 0, 0, 0, 99, 0, second_alpha]).unwrap();
        folder.write("leaf.png", encoded(leaf, ImageFormat::Png));
        folder.write("a.mtl", format!("newmtl a\rmap_Kd leaf.png\r{mask}"));
        folder.write("black.png", plain_png(1, [0; 3]));
        let model =
            load(&folder, "a.obj", "mtllib a.mtl\rv 0 0 0 1\rv 1 0 0 1\rv 0 1 0 1 # w\rusemtl a\rf 1 2 3\n").0.unwrap();
        assert_eq!((model.parts[0].1.alpha_cutoff, model.bounds.max), (cutoff, Vec3::new(1.0, 1.0, 0.0)));
        let solid = model.parts[0].1.texture.as_ref().unwrap().levels[0][(1, 0)].0;
        assert_eq!(solid, [0, 99, 0, if mask.contains("black") { 0 } else { second_alpha }]);
    }
}

#[test]
fn bad_models_get_their_cause() {
    let huge_stl = [&[0; 80][..], &20_000_000u32.to_le_bytes(), &[0; 50]].concat();
    for (name, bytes, cause) in [
        ("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3".into(), "index-out-of-range"),
        ("a.obj", "v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3".into(), "vertex-not-finite"),
        ("a.obj", "v 0 0 0".into(), "model-without-faces"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2".into(), "face-too-short"),
        ("a.stl", huge_stl, "too-many-triangles"),
        ("a.gltf", gltf_json(r#""uri":"https://example.invalid/a.bin","#, 4, 3, "").into(), "not-local"),
        ("a.gltf", gltf_json(r#""uri":".","#, 4, 3, "").into(), "file-not-ordinary"),
    ] {
        assert_eq!(load(&Folder::new(), name, bytes).0.unwrap_err().cause.key, cause);
    }
}

#[test]
fn every_image_format_is_upright_whatever_its_name() {
    for (format, bytes) in images() {
        let pixels = image::read(&Folder::new().write("picture.png", bytes)).unwrap();
        assert!(pixels.dimensions() == (24, 16) && pixels[(3, 1)][0] > 240 && pixels[(3, 14)][2] > 240, "{format:?}");
    }
}

#[test]
fn exif_turns_a_photograph_upright() {
    let jpeg = &images()[1].1;
    let turn_right = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let pixels = image::decode(&[&jpeg[..2], turn_right, &jpeg[2..]].concat()).unwrap();
    assert!(pixels.dimensions() == (16, 24) && pixels[(14, 3)][0] > 240);
}

#[test]
fn an_image_over_the_limit_is_refused_by_its_header() {
    assert_eq!(image::decode(b"P6 16385 16385 255\n\0\0\0").unwrap_err().cause.key, "image-too-large");
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_cut_or_mutated_file_loads_whole_or_is_refused_by_name(
        which in 0..15usize,
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4),
        cut in prop::option::of(any::<prop::sample::Index>()),
    ) {
        let (name, mut bytes) = models().into_iter().chain(images().into_iter().map(|(_, bytes)| ("a.png", bytes))).nth(which).unwrap();
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        let folder = Folder::new();
        let outcome = match name {
            "a.png" => image::read(&folder.write(name, bytes)).map(|pixels| !pixels.is_empty()),
            _ => load(&folder, name, bytes).0.map(|model| model.bounds.size().is_finite() && model.triangle_count() > 0),
        };
        prop_assert!(outcome.unwrap_or_else(|problem| problem.file.is_some()));
    }
}

/// `MUTATIONS=1000000` makes a long run.
fn mutations() -> u32 {
    std::env::var("MUTATIONS").map_or(3000, |count| count.parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(mutations()))]

    /// A browser cannot catch a panic, so the readers are called with nothing around them.
    #[test]
    fn no_reader_panics(
        which in any::<prop::sample::Index>(),
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), 0..16usize), 1..4),
    ) {
        const WORDS: [&str; 10] = ["", "0", "1", "3", "7", "-1", "5121", "4294967295", "1e39", "null"];
        let mut all = models();
        all.extend(in_the_wild::rich_files());
        let (name, mut bytes) = which.get(&all).clone();
        for (place, byte, kind) in changes {
            let at = place.index(bytes.len());
            let number = (at..bytes.len()).find(|it| bytes[*it].is_ascii_digit()).filter(|_| kind < WORDS.len());
            match number {
                Some(start) => {
                    let end = (start..bytes.len()).find(|it| !bytes[*it].is_ascii_digit()).unwrap_or(bytes.len());
                    bytes.splice(start..end, WORDS[kind].bytes());
                }
                None => bytes[at] = byte,
            }
        }
        let file = crate::base::Source::Memory(format!("mutated/{name}").into());
        let outcome = match &*file.extension() {
            "ppm" => ppm::check(&bytes).map(|()| true),
            "mtl" => file.write(&bytes).and_then(|()| {
                obj::read(b"mtllib a.mtl\nusemtl a", &mut Import::new(file.resolve("a.obj"))).map(|pieces| pieces.is_empty())
            }),
            _ => Import::new(file).decode(&bytes).map(|model| model.bounds.size().is_finite() && model.triangle_count() > 0),
        };
        prop_assert!(outcome.unwrap_or_else(|problem| !problem.cause.to_string().is_empty()));
    }
}
