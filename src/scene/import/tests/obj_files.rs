//! Tests of OBJ files and their MTL libraries.

use bevy::math::Vec3;
use image::{ImageFormat, RgbaImage};

use super::samples::OBJ_SQUARE;
use super::{load, load_valid, warning_keys};
use crate::geometry::Sides;
use crate::optics::TexturedMaterial;
use crate::testing::{Folder, encoded, plain_png};

/// Loads a material whose MTL statements are separated by semicolons. Also returns the keys of the warnings.
fn material_and_warnings(statements: &str) -> (TexturedMaterial, Vec<&'static str>) {
    let folder = Folder::new();
    folder.write("a.png", plain_png(1, [9; 3]));
    folder.write("a.mtl", format!("newmtl a\n{}", statements.replace("; ", "\n")));
    let (model, warnings) = load(&folder, "a.obj", format!("mtllib a.mtl\n{OBJ_SQUARE}usemtl a\nf 1 2 3"));
    let (_, material) = model.unwrap().parts.remove(0);
    (material, warning_keys(&warnings))
}

fn material(statements: &str) -> TexturedMaterial {
    let (material, _) = material_and_warnings(statements);
    material
}

#[test]
fn mtl_becomes_our_materials_and_what_is_missing_or_ignored_is_reported() {
    let folder = Folder::new();
    folder.write("textures/Wood.PNG", plain_png(4, [1, 2, 3]));
    folder.write("b.png", plain_png(4, [90; 3]));
    let mtl = "newmtl a\nKa 1 1 1\nKd 0.5\nKs 0 1 0\nKe 0 0 1\nNs 90\nmap_Kd -s 2 2 C:\\art\\wood.png\nbump b.png\n\
        newmtl b\nmap_Kd gone.png";
    folder.write("my lib.mtl", mtl);
    let obj = "mtllib my lib.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 3 2 1";
    let (model, warnings) = load(&folder, "a.obj", obj);

    let (_, material) = &model.unwrap().parts[0];
    assert_eq!(material.base.ambient, Vec3::ONE);
    assert_eq!(material.base.diffuse, Vec3::splat(0.5));
    assert_eq!(material.base.specular, Vec3::Y);
    assert_eq!(material.base.emission, Vec3::Z);
    assert_eq!(material.base.shininess, 90.0);
    assert_eq!(material.texture.as_ref().unwrap().size().x, 4);
    assert_eq!(material.image_from_uv.matrix2.x_axis.x, 2.0);

    let text: String = warnings.iter().map(ToString::to_string).collect();
    assert!(warnings.len() == 2 && text.contains("gone.png") && text.contains("bump"), "{text}");
}

#[test]
fn an_mtl_means_what_its_exporter_meant() {
    assert_eq!(material("Kd 0 0 0; map_Kd a.png").base.diffuse, Vec3::ONE);
    assert_eq!(material("Kd 0,5 0,5 0,5").base.diffuse, Vec3::splat(0.5));
    assert_eq!(material("Ks 1 1 1; Ns 2; illum 1").base.specular, Vec3::ZERO);
    assert!(!material("illum 0").lit);
    let (_, warnings) = material_and_warnings("Ks 1 1 1; Ns 0");
    assert_eq!(warnings, ["ns-zero"]);

    for (statements, expected) in [
        ("Ks 0.5; Ns 9; illum 4; Tf 1 1 1; Ni 1.5", [0.0, 0.0, 1.0]),
        ("Ks 0.5; Ns 9; illum 5", [0.5, 0.0, 1.0]),
        ("Ks 0.25; Ns 9; illum 7; Ni 1.5", [0.25, 0.75, 1.5]),
        ("Tf 0.125; illum 6", [0.0, 0.875, 1.0]),
        ("d 0.25; Ni 1.5", [0.0, 0.75, 1.0]),
    ] {
        let traced = material(statements).traced;
        assert_eq!([traced.reflection.x, traced.transmission.x, traced.refractive_index], expected, "{statements}");
    }
}

#[test]
fn clear_texels_are_holes_if_they_are_blank_or_there_is_a_mask() {
    for (first_green, second_alpha, mask, cutoff) in [
        (0, 255, "", 0.5),
        (0, 0, "", 0.0),
        (99, 255, "", 0.0),
        (99, 255, "map_d leaf.png", 0.5),
        (99, 255, "map_d black.png", 0.5),
    ] {
        let folder = Folder::new();
        let leaf = RgbaImage::from_raw(2, 1, vec![0, first_green, 0, 0, 0, 99, 0, second_alpha]).unwrap();
        folder.write("leaf.png", encoded(leaf, ImageFormat::Png));
        folder.write("a.mtl", format!("newmtl a\rmap_Kd leaf.png\r{mask}"));
        folder.write("black.png", plain_png(1, [0; 3]));
        let (model, _) =
            load(&folder, "a.obj", "mtllib a.mtl\rv 0 0 0 1\rv 1 0 0 1\rv 0 1 0 1 # w\rusemtl a\rf 1 2 3\n");

        let model = model.unwrap();
        let (_, material) = &model.parts[0];
        assert_eq!(material.alpha_cutoff, cutoff);
        assert_eq!(model.bounds.max, Vec3::new(1.0, 1.0, 0.0));
        let second_texel = material.texture.as_ref().unwrap().levels[0][(1, 0)].0;
        assert_eq!(second_texel, [0, 99, 0, if mask.contains("black") { 0 } else { second_alpha }]);
    }
}

#[test]
fn normal_maps_come_from_mtl_and_a_height_map_is_not_taken_for_one() {
    let folder = Folder::new();
    folder.write("n.png", plain_png(2, [150, 128, 250]));
    folder.write("h.png", plain_png(2, [150; 3]));
    for (statement, strength, warning_count) in
        [("norm n.png", Some(1.0), 0), ("map_Bump -bm 0.5 n.png", Some(0.5), 0), ("bump h.png", None, 1)]
    {
        folder.write("a.mtl", format!("newmtl a\n{statement}"));
        let (model, warnings) = load(&folder, "a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
        let (_, material) = &model.unwrap().parts[0];
        assert_eq!(material.normal_map.is_some().then_some(material.normal_strength), strength, "{statement}");
        assert_eq!(warnings.len(), warning_count, "{statement}");
    }
}

#[test]
fn names_in_another_encoding_stay_apart_and_a_missing_file_says_why() {
    let folder = Folder::new();
    folder.write("a.mtl", b"newmtl \xb4\xf3\nKd 1 0 0\nnewmtl \xd0\x5c\nKd 0 1 0\nmap_Kd \xb4\xf3.png");
    let faces = b"usemtl \xb4\xf3\nf 1 2 3\nusemtl \xd0\x5c\nf 1 3 4";
    let obj = [b"mtllib untitled.mtl\n", OBJ_SQUARE.as_bytes(), faces].concat();
    let (model, warnings) = load(&folder, "a.obj", obj);

    let colors: Vec<Vec3> = model.unwrap().parts.iter().map(|(_, material)| material.base.diffuse).collect();
    assert_eq!(colors, [Vec3::X, Vec3::Y]);
    assert_eq!(warning_keys(&warnings), ["name-not-utf8", "library-by-name"]);
}

/// Whether the edge between two faces is smooth. `height` bends the second face, and each face follows a statement.
fn is_edge_smooth(height: f32, first_statement: &str, second_statement: &str) -> bool {
    let vertices = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 {height}");
    let model = load_valid("a.obj", format!("{vertices}\n{first_statement}\nf 1 2 3\n{second_statement}\nf 1 3 4"));
    let (mesh, _) = &model.parts[0];
    mesh.normals[mesh.indices[0][0] as usize] != Vec3::Z
}

#[test]
fn smoothing_groups_decide_the_normals() {
    for (first, second, is_slight_bend_smooth, is_sharp_bend_smooth) in
        [("", "", true, false), ("s off", "", false, false), ("s 1", "", true, true), ("s 1", "s 2", false, false)]
    {
        assert_eq!(is_edge_smooth(0.2, first, second), is_slight_bend_smooth, "{first}; {second}");
        assert_eq!(is_edge_smooth(5.0, first, second), is_sharp_bend_smooth, "{first}; {second}");
    }
}

#[test]
fn faces_that_are_not_back_to_back_show_both_sides() {
    let model = load_valid("a.obj", format!("{OBJ_SQUARE}v 0 0 0.3\nf 1 2 3\nf 3 2 5"));
    let (mesh, _) = &model.parts[0];
    assert_eq!(mesh.sides, Sides::Both);
}
