//! Tests of PLY and STL files.

use bevy::math::{Vec2, Vec3};

use super::samples::{TRIANGLE_CORNERS, ply_text, point_bytes};
use super::{load, load_valid};
use crate::testing::{Folder, plain_png};

#[test]
fn a_ply_face_keeps_its_own_colour_and_texture_coordinates() {
    let folder = Folder::new();
    folder.write("scan.png", plain_png(2, [9, 9, 9]));
    let text = "ply\nformat ascii 1.0\ncomment TextureFile scan.png\n\
        element vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n\
        property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n\
        3 0 1 2 6 0 0 1 0 1 1 255 0 0\n3 0 2 3 6 0.5 0.25 1 1 0 1 0 0 255\n";
    let (model, warnings) = load(&folder, "a.ply", text);
    let (mesh, material) = &model.unwrap().parts[0];

    // In the file, both faces start at the same vertex.
    for (face, uv, color) in [(0, Vec2::ZERO, Vec3::X), (1, Vec2::new(0.5, 0.25), Vec3::Z)] {
        let vertex = mesh.indices[face][0] as usize;
        assert_eq!(mesh.uvs[vertex], uv);
        assert_eq!(mesh.colors[vertex], color);
    }
    assert!(material.texture.is_some());
    assert_eq!(warnings, []);
}

#[test]
fn ply_strips_blank_lines_and_any_comments_are_read() {
    let body = "0 0 0\n\n1 0 0\n0 1 0\n1 1 0\n\n9 0 1 2 3 -1 0 0 1 1\n\n";
    let text = ply_text("\n", "tristrips", body).replace('\n', "\r\n");
    let with_gbk_comment = [b"ply\r\ncomment \xb4\xf3", &text.as_bytes()["ply".len()..]].concat();
    let (mesh, _) = &load_valid("a.ply", with_gbk_comment).parts[0];
    assert_eq!(mesh.indices.len(), 2);
    assert_eq!(mesh.face_normal(0), Vec3::Z);
    assert_eq!(mesh.face_normal(1), Vec3::Z);
}

#[test]
fn a_ply_may_write_numbers_with_a_bare_point() {
    let model = load_valid("a.ply", ply_text("", "face", "0. 0. 0.\n1. 0 0\n1 1 0\n-.5 .5 0\n4 0 1 2 3\n"));
    let (mesh, _) = &model.parts[0];
    assert_eq!(mesh.bounds.min.x, -0.5);
}

/// Returns a binary STL file that has one facet.
fn binary_stl(header: &[u8], attribute_bits: u16) -> Vec<u8> {
    let facet_count: u32 = 1;
    let normal = [0; 12];
    let mut bytes = header.to_vec();
    bytes.resize(80, 0);
    bytes.extend(facet_count.to_le_bytes());
    bytes.extend(normal);
    bytes.extend(point_bytes(&TRIANGLE_CORNERS));
    bytes.extend(attribute_bits.to_le_bytes());
    bytes
}

#[test]
fn both_kinds_of_stl_colour_are_read() {
    for (header, attribute_bits, colors) in [
        (&b"COLOR=\0\xff\0\xff"[..], 31, vec![Vec3::X; 3]),
        (b"COLOR=\0\xff\0\xff", 0x8000, vec![Vec3::Y; 3]),
        (b"", 0x801f, vec![Vec3::Z; 3]),
        (b"", 0x2020, vec![]),
    ] {
        let (mesh, _) = &load_valid("a.stl", binary_stl(header, attribute_bits)).parts[0];
        assert_eq!(mesh.colors, colors);
    }
}
