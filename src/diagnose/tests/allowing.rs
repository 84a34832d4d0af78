//! What is allowed for in a picture, each time with a note, and what is not.

use image::{ImageEncoder, Rgba, RgbaImage, codecs::png::PngEncoder};

use super::*;
use crate::testing::{Folder, on_gpu};

const ROOM: &str = "../assets/scenes/globe-room";

impl Examination {
    fn of_file(&self, bytes: Vec<u8>) -> Diagnosis {
        let picture = Picture::read(&Folder::new().write("a.png", bytes)).unwrap();
        self.diagnose(&picture, &Default::default())
    }
}

#[test]
fn a_crop_may_not_cut_off_what_is_wrong_with_the_scene() {
    let room = examination(ROOM, &[]);
    let mut painted = room.drawn(&[]);
    imageops::replace(&mut painted, &RgbImage::from_pixel(20, 30, Rgb([255, 0, 0])), 8, 90);
    for picture in [room.drawn(&["object.4.visible=false", "object.5.visible=false"]), painted] {
        let diagnosis = room.of(picture);
        assert!(diagnosis.verdict != Verdict::Matches && diagnosis.score < 100 && diagnosis.part.is_none());
    }
}

#[test]
fn a_plain_border_is_cut_off_on_every_side() {
    let room = examination(ROOM, &[]);
    for (width, level) in [(8, 255), (40, 255), (20, 0), (13, 128)] {
        let mut framed = RgbImage::from_pixel(SIZE.x + 2 * width, SIZE.y + 2 * width, Rgb([level; 3]));
        imageops::replace(&mut framed, &room.drawn(&[]), width.into(), width.into());
        let diagnosis = room.of(framed);
        let inside = URect::from_corners(UVec2::splat(width), SIZE + width);
        assert_eq!((diagnosis.verdict, diagnosis.part), (Verdict::Matches, Some(inside)), "{width} of {level}");
    }
}

#[test]
fn a_missing_object_is_not_said_to_have_moved_or_to_have_its_outlines() {
    let room = examination(ROOM, &[]);
    let blank = RgbImage::new(SIZE.x, SIZE.y);
    for picture in [room.drawn(&["object.0.visible=false"]), room.drawn(&["object.4.visible=false"]), blank] {
        let diagnosis = room.of(picture);
        assert!(
            diagnosis.causes.is_empty() && !diagnosis.agreeing.contains(&Region::Outlines),
            "{}",
            diagnosis.to_json()
        );
    }
}

#[test]
fn a_picture_that_is_right_as_a_whole_is_not_cropped() {
    let room = examination(ROOM, &[]);
    let diagnosis = room.of(Tracer::new(&room.resolved, 0.0, UVec2::new(200, 150)).picture());
    assert_eq!((diagnosis.verdict, diagnosis.part), (Verdict::Matches, None));
}

#[test]
fn our_own_pictures_need_no_note_and_one_with_a_ball_a_little_out_of_place_does() {
    for name in [ROOM, "../assets/scenes/lesson-shadows"] {
        let scene = examination(name, &[]);
        for picture in [on_gpu(&scene.resolved, 0.0, SIZE), scene.drawn(&[]), scene.drawn(&["render.antialias=false"])]
        {
            let diagnosis = scene.of(picture);
            assert_eq!((diagnosis.verdict, diagnosis.notes()), (Verdict::Matches, vec![]), "{name}");
        }
        let [x, y, z] = scene.resolved.scene.objects[0].position.to_array();
        for distance in [0.03, 0.06, 0.12] {
            let diagnosis = scene.of(scene.drawn(&[&format!("object.0.position=[{},{y},{z}]", x + distance)]));
            assert!(diagnosis.verdict != Verdict::Matches || !diagnosis.notes().is_empty(), "{name}, by {distance}");
            assert_eq!(diagnosis.shift, Vec2::ZERO, "the rest of {name} is in its place");
        }
    }
}

#[test]
fn the_spin_is_found_with_or_without_a_mistake_unless_the_time_is_given() {
    let mut room = examination(ROOM, &[]);
    room.spin = None;
    let at = |degrees: f32, mistakes: &str| {
        let resolved = assemble((*room.resolved.scene).clone(), &[&format!("render.mistakes={mistakes}")]);
        Tracer::new(&resolved, degrees, SIZE).picture()
    };
    for (degrees, mistake) in [(7.0, ""), (201.0, ""), (120.0, "no-specular"), (310.0, "gamma"), (77.0, "upside-down")]
    {
        let diagnosis = room.of(at(degrees, mistake));
        assert_eq!(
            (diagnosis.ids().concat(), diagnosis.verdict == Verdict::Matches),
            (mistake.into(), mistake.is_empty())
        );
        assert!((diagnosis.spin - degrees).abs() < 1.0 && diagnosis.notes()[0].contains("spin"), "{}", diagnosis.spin);
    }
    let turned = at(201.0, "");
    room.spin = Some(0.0);
    assert_ne!(room.of(turned).verdict, Verdict::Matches);
}

#[test]
fn a_jpeg_that_was_saved_again_as_a_png_is_known_for_one_and_no_clean_picture_is() {
    for name in [ROOM, YARD] {
        let scene = examination(name, &[]);
        let jpeg = image::load_from_memory(&encoded(scene.drawn(&[]), ImageFormat::Jpeg)).unwrap();
        let diagnosis = scene.of_file(encoded(jpeg, ImageFormat::Png));
        assert_eq!((diagnosis.verdict, diagnosis.allowances), (Verdict::Matches, vec![Allowance::Lossy]));
    }
    let cases = Source::disk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/opengl/cases")).children();
    for file in cases.iter().filter(|file| file.extension() == "png") {
        assert!(!Picture::read(file).unwrap().lossy, "{file}");
    }
}

#[test]
fn a_picture_in_display_p3_matches_whether_it_was_converted_or_only_labelled() {
    use moxcms::{ColorProfile, Layout};
    let yard = examination(YARD, &[]);
    let drawn = yard.drawn(&[]);
    let p3 = ColorProfile::new_display_p3();
    let mut converted = drawn.clone();
    let transform = ColorProfile::new_srgb().create_transform_8bit(Layout::Rgb, &p3, Layout::Rgb, Default::default());
    transform.unwrap().transform(&drawn, &mut converted).unwrap();
    for (pixels, is_converted) in [(converted, true), (drawn, false)] {
        let mut bytes = Vec::new();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(p3.encode().unwrap()).unwrap();
        encoder.write_image(&pixels, SIZE.x, SIZE.y, image::ExtendedColorType::Rgb8).unwrap();
        let diagnosis = yard.of_file(bytes);
        assert_eq!(diagnosis.verdict, Verdict::Matches);
        assert_eq!(diagnosis.allowances.contains(&Allowance::ColorProfile), is_converted);
    }
}

#[test]
fn a_window_is_found_in_its_own_shadow() {
    let yard = examination(YARD, &["render.background=0"]);
    let window = URect::new(40, 30, 40 + SIZE.x, 58 + SIZE.y);
    let mut shot = RgbaImage::from_fn(400, 350, |x, y| {
        let away = UVec2::new(x, y).chebyshev_distance(UVec2::new(x, y).clamp(window.min, window.max - 1));
        Rgba(if away == 0 { [235, 235, 235, 255] } else { [0, 0, 0, 120u32.saturating_sub(4 * away) as u8] })
    });
    imageops::replace(&mut shot, &image::DynamicImage::from(yard.drawn(&[])).into_rgba8(), 40, 58);
    let diagnosis = yard.of_file(encoded(shot, ImageFormat::Png));
    assert_eq!((diagnosis.verdict, diagnosis.part), (Verdict::Matches, Some(URect::new(40, 58, 360, 298))));
}

#[test]
fn a_scene_in_the_lower_left_quarter_is_found_there() {
    let yard = examination(YARD, &[]);
    let drawn = yard.drawn(&[]);
    let mut window = RgbImage::from_pixel(2 * SIZE.x, 2 * SIZE.y, drawn[(0, 0)]);
    imageops::replace(&mut window, &drawn, 0, SIZE.y.into());
    let diagnosis = yard.of(window);
    assert!(diagnosis.verdict == Verdict::Matches && diagnosis.allowances.contains(&Allowance::Quarter));

    let mut canvas = RgbImage::from_pixel(4 * SIZE.x, 4 * SIZE.y, Rgb([255; 3]));
    imageops::replace(&mut canvas, &drawn, 480, 360);
    assert!(!yard.of(canvas).allowances.contains(&Allowance::Quarter));
}

#[test]
fn a_narrow_part_is_still_judged() {
    let mut yard = examination(YARD, &[]);
    let wrong = yard.drawn(&["render.mistakes=gamma"]);
    yard.options.part = Some(URect::new(0, 110, 320, 130));
    assert_ne!(yard.of(wrong).verdict, Verdict::Matches);
}

#[test]
fn a_mistake_does_not_send_a_free_camera_away_from_where_it_is() {
    let mut lesson = examination("../assets/scenes/lesson-shadows", &[]);
    lesson.options.free_camera = true;
    assert_eq!(lesson.of(lesson.drawn(&["render.mistakes=gamma"])).ids(), ["gamma"]);
}

#[test]
fn a_wrong_number_is_fitted_in_a_scene_with_a_material_at_each_vertex() {
    let corner = |x: i32, y: i32, color: &str| format!("pos: {x} {y} -5 nor: 0 0 1 dif: {color} spe: 0 0 0 shi: 1\n");
    let text = format!(
        "3\namb: 0.1 0.1 0.1\nlight pos: 1 3 0 col: 1 1 1\nsphere pos: 1 0 -5 rad: 1 dif: 0.7 0.7 0.2 spe: 0 0 0 shi: 1\n\
         triangle\n{}{}{}",
        corner(-3, -1, "0.9 0 0"),
        corner(-1, -1, "0 0.9 0"),
        corner(-2, 1, "0 0 0.9")
    );
    let loaded = LoadedScene::new(&Folder::new().write("a.scene", text), &[], &AssetCache::default()).unwrap();
    let resolved = loaded.resolved().into();
    let course = Examination { resolved, assets: loaded.assets, spin: None, options: Options::default() };
    assert_eq!(course.of(course.drawn(&["light.0.diffuse=0.6"])).ids(), ["wrong-value"]);
}
