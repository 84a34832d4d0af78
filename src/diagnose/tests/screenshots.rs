//! The scene is found in a screenshot, and nothing that is wrong with it is cropped away.

use image::{Rgba, RgbaImage};

use super::*;

#[test]
fn a_picture_is_found_in_a_window_and_a_shift_hides_no_cause() {
    let yard = examination(YARD, &[]);
    let mut desktop = RgbImage::from_fn(500, 400, |x, y| {
        let is_in_window = (59..381).contains(&x) && (40..311).contains(&y);
        Rgb(if is_in_window { [230; 3] } else { [90, 30, 120] })
    });
    imageops::replace(&mut desktop, &yard.drawn(&[]), 60, 70);
    let diagnosis = yard.diagnose_image(desktop);
    assert_eq!((diagnosis.verdict, diagnosis.part), (Verdict::Matches, Some(URect::new(60, 70, 380, 310))));

    let drawn = yard.drawn(&["render.mistakes=no-specular"]);
    let diagnosis = yard.diagnose_image(RgbImage::from_fn(SIZE.x, SIZE.y, |x, y| drawn[(x, y.saturating_sub(1))]));
    assert_eq!((diagnosis.ids(), diagnosis.shift), (vec!["no-specular"], Vec2::Y));
}

#[test]
fn a_crop_may_not_cut_off_what_is_wrong_with_the_scene() {
    let room = examination(ROOM, &[]);
    let mut painted = room.drawn(&[]);
    imageops::replace(&mut painted, &RgbImage::from_pixel(20, 30, Rgb([255, 0, 0])), 8, 90);
    for picture in [room.drawn(&["object.4.visible=false", "object.5.visible=false"]), painted] {
        let diagnosis = room.diagnose_image(picture);
        assert!(diagnosis.verdict != Verdict::Matches && diagnosis.score < 100 && diagnosis.part.is_none());
    }
}

#[test]
fn a_plain_border_is_cut_off_on_every_side() {
    let room = examination(ROOM, &[]);
    for (width, level) in [(8, 255), (40, 255), (20, 0), (13, 128)] {
        let mut framed = RgbImage::from_pixel(SIZE.x + 2 * width, SIZE.y + 2 * width, Rgb([level; 3]));
        imageops::replace(&mut framed, &room.drawn(&[]), width.into(), width.into());
        let diagnosis = room.diagnose_image(framed);
        let inside = URect::from_corners(UVec2::splat(width), SIZE + width);
        assert_eq!((diagnosis.verdict, diagnosis.part), (Verdict::Matches, Some(inside)), "{width} of {level}");
    }
}

#[test]
fn a_picture_that_is_right_as_a_whole_is_not_cropped() {
    let room = examination(ROOM, &[]);
    let diagnosis = room.diagnose_image(Tracer::new(&room.resolved, 0.0, UVec2::new(200, 150)).picture());
    assert_eq!((diagnosis.verdict, diagnosis.part), (Verdict::Matches, None));
}

#[test]
fn a_window_is_found_in_its_own_shadow() {
    let yard = examination(YARD, &["render.background=0"]);
    let window = URect::new(40, 30, 40 + SIZE.x, 58 + SIZE.y);
    let mut shot = RgbaImage::from_fn(400, 350, |x, y| {
        let pixel = UVec2::new(x, y);
        let distance = pixel.chebyshev_distance(pixel.clamp(window.min, window.max - 1));
        let shadow_alpha = 120u32.saturating_sub(4 * distance) as u8;
        Rgba(if distance == 0 { [235, 235, 235, 255] } else { [0, 0, 0, shadow_alpha] })
    });
    imageops::replace(&mut shot, &image::DynamicImage::from(yard.drawn(&[])).into_rgba8(), 40, 58);
    let diagnosis = yard.diagnose_file(encoded(shot, ImageFormat::Png));
    assert_eq!((diagnosis.verdict, diagnosis.part), (Verdict::Matches, Some(URect::new(40, 58, 360, 298))));
}

#[test]
fn a_scene_in_the_lower_left_quarter_is_found_there() {
    let yard = examination(YARD, &[]);
    let drawn = yard.drawn(&[]);
    let mut window = RgbImage::from_pixel(2 * SIZE.x, 2 * SIZE.y, drawn[(0, 0)]);
    imageops::replace(&mut window, &drawn, 0, SIZE.y.into());
    let diagnosis = yard.diagnose_image(window);
    assert!(diagnosis.verdict == Verdict::Matches && diagnosis.allowances.contains(&Allowance::Quarter));

    let mut canvas = RgbImage::from_pixel(4 * SIZE.x, 4 * SIZE.y, Rgb([255; 3]));
    imageops::replace(&mut canvas, &drawn, 480, 360);
    assert!(!yard.diagnose_image(canvas).allowances.contains(&Allowance::Quarter));
}

#[test]
fn a_narrow_part_is_still_judged() {
    let mut yard = examination(YARD, &[]);
    let wrong = yard.drawn(&["render.mistakes=gamma"]);
    yard.options.part = Some(URect::new(0, 110, 320, 130));
    assert_ne!(yard.diagnose_image(wrong).verdict, Verdict::Matches);
}
