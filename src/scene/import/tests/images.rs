//! Tests of image files.

use image::{ImageFormat, RgbImage};

use super::samples::{image_files, red_over_blue};
use crate::scene::import::image::{decode, read};
use crate::testing::{Folder, encoded};

fn error_key(bytes: &[u8]) -> &'static str {
    decode(bytes).unwrap_err().cause.key
}

#[test]
fn every_image_format_is_upright_whatever_its_name() {
    for (format, bytes) in image_files() {
        let pixels = read(&Folder::new().write("picture.png", bytes)).unwrap();
        let [top_red, ..] = pixels[(3, 1)].0;
        let [_, _, bottom_blue, _] = pixels[(3, 14)].0;
        assert_eq!(pixels.dimensions(), (24, 16), "{format:?}");
        assert!(top_red > 240 && bottom_blue > 240, "{format:?}");
    }
}

#[test]
fn a_cut_off_image_is_refused() {
    for (format, bytes) in image_files() {
        assert!(decode(&bytes[..bytes.len() * 2 / 5]).is_err(), "{format:?}");
    }
}

#[test]
fn exif_turns_a_photograph_upright() {
    let jpeg = encoded(red_over_blue(), ImageFormat::Jpeg);
    let turn_right = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let pixels = decode(&[&jpeg[..2], turn_right, &jpeg[2..]].concat()).unwrap();
    let [right_red, ..] = pixels[(14, 3)].0;
    assert_eq!(pixels.dimensions(), (16, 24));
    assert!(right_red > 240);
}

#[test]
fn an_image_over_the_limit_is_refused_by_its_header() {
    assert_eq!(error_key(b"P6 16385 16385 255\n\0\0\0"), "image-too-large");
}

#[test]
fn the_error_for_a_damaged_ppm_names_what_damaged_it() {
    let utf16: Vec<u8> = "\u{feff}P3 1 1 255 0 0 0".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(error_key(&utf16), "ppm-utf16");
    assert_eq!(error_key(b"P6\r\n1 1\r\n255\r\n\x01\r\n\x03"), "ppm-text-mode");
    for value in ["256", "-3", "0.5", "-nan(ind)"] {
        let problem = decode(format!("P3\n1 1\n255\n0 {value} 0").as_bytes()).unwrap_err();
        assert_eq!(problem.cause.key, "ppm-value");
        assert_eq!(problem.place.unwrap().line, 4);
    }
}

#[test]
fn a_ppm_that_only_looks_damaged_is_read() {
    for bytes in
        [&b"P6\n1 1\n255\n\r\n\x03"[..], b"P6 1 1 255 \r\n\x03", b"\xef\xbb\xbfP3\r\n# 999\r\n1 1 255\r\n13 10 3\r\n"]
    {
        assert_eq!(decode(bytes).unwrap()[(0, 0)].0, [13, 10, 3, 255]);
    }
}

#[test]
fn a_picture_from_a_students_own_writer_is_read_or_the_error_says_how_to_fix_it() {
    let last_pixel = |bytes: &[u8]| decode(bytes).unwrap()[(2, 1)].0;
    let with_raw_pixels = |header: &[u8]| [header, &[b' ', 200, 10].repeat(6)].concat();
    assert_eq!(last_pixel(&with_raw_pixels(b"P6 3 2 255 ")), [b' ', 200, 10, 255]);
    assert_eq!(last_pixel(format!("P3 3 2 255\n{}Done.\n", "1 2 3\n".repeat(6)).as_bytes()), [1, 2, 3, 255]);
    assert_eq!(error_key(&with_raw_pixels(b"P6\n255\n3 2\n")), "ppm-header-order");
    assert_eq!(error_key(&with_raw_pixels(b"P3\n3 2\n255\n")), "ppm-bytes-under-p3");

    let mut unpadded = encoded(RgbImage::new(3, 2), ImageFormat::Bmp);
    unpadded.truncate(unpadded.len() - 6);
    assert_eq!(error_key(&unpadded), "bmp-unpadded");
}
