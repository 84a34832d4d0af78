use std::path::Path;

use image::ImageFormat;

use super::*;
use crate::scene::{AssetCache, LoadedScene};
use crate::testing::{assemble, encoded, room};

const SIZE: UVec2 = UVec2::new(320, 240);

fn case(name: &str) -> (Arc<ResolvedScene>, RgbImage) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/opengl/cases").join(name);
    let opened = LoadedScene::new(&Source::disk(&path.with_extension("toml")), &[], &AssetCache::default()).unwrap();
    (opened.resolved().into(), image::open(path.with_extension("png")).unwrap().into_rgb8())
}

fn drawn(resolved: &ResolvedScene, settings: &[&str]) -> RgbImage {
    Tracer::new(&assemble((*resolved.scene).clone(), &[&["render.antialias=true"], settings].concat()), 0.0, SIZE)
        .picture()
}

/// The picture goes through JPEG first.
fn findings(resolved: &ResolvedScene, pixels: &RgbImage) -> (Verdict, Vec<&'static str>) {
    let pixels =
        image::load_from_memory(&encoded(resized(pixels, SIZE).into_owned(), ImageFormat::Jpeg)).unwrap().into_rgb8();
    let diagnosis = diagnose(resolved, 0.0, &Picture { pixels: pixels.into(), lossy: true });
    (diagnosis.verdict, diagnosis.causes.iter().map(|cause| cause.mistake.name()).collect())
}

#[test]
fn each_mistake_is_found_in_a_scene_that_shows_it() {
    for mistake in Mistake::all() {
        let (resolved, _) = case(match mistake.name() {
            "unnormalized-normals" | "per-vertex" => "per-pixel-coarse-mesh",
            "backlit-highlights" => "shininess-zero",
            "wraparound" => "gouraud-overbright",
            "untransformed-normals" => "stretched-normals",
            "double-shadow" => "shadow-overlap",
            "false-shadow" => "shadow-above-light",
            _ => "eight-lights",
        });
        let picture = drawn(&resolved, &[&format!("render.mistakes={}", mistake.name())]);
        assert_eq!(findings(&resolved, &picture), (Verdict::Mistakes, vec![mistake.name()]));
    }
}

#[test]
fn a_shadow_blended_for_both_sides_of_a_ball_is_double_and_a_merely_darker_one_is_not() {
    let (resolved, _) = case("shadow-corner");
    // Blending by a half twice is blending by three quarters.
    let twice = drawn(&resolved, &["shadows.opacity=0.75"]);
    assert_eq!(findings(&resolved, &twice), (Verdict::Mistakes, vec!["double-shadow"]));
    assert_eq!(findings(&resolved, &drawn(&resolved, &["shadows.opacity=0.9"])), (Verdict::Unexplained, vec![]));
}

#[test]
fn opengls_pictures_match_when_smaller_and_lossy() {
    for name in ["shadow-corner", "texture-quads", "spot-attenuated", "gouraud-room", "sphere-chart"] {
        let (resolved, picture) = case(name);
        assert_eq!(findings(&resolved, &picture), (Verdict::Matches, vec![]), "{name}");
    }
}

#[test]
fn jpegs_bleeding_colour_is_no_difference() {
    // As most encoders do, keep the hue at half the resolution, and coarsely.
    let (resolved, mut picture) = case("gouraud-overbright");
    let blurred = imageops::blur(&picture, 2.0);
    let luma = |pixel: [u8; 3]| bevy::math::Vec3::from(pixel.map(f32::from)).dot([0.299, 0.587, 0.114].into());
    for (sharp, soft) in picture.pixels_mut().zip(blurred.pixels()) {
        sharp.0 = soft.0.map(|level| (f32::from(level) - luma(soft.0) + luma(sharp.0)) as u8);
    }
    assert_eq!(findings(&resolved, &picture), (Verdict::Matches, vec![]));
}

#[test]
fn mistakes_are_found_in_opengls_pictures_two_at_once_too() {
    let (resolved, mut picture) = case("gouraud-room");
    let per_pixel = assemble((*resolved.scene).clone(), &["lighting.shading=per-pixel"]);
    assert_eq!(findings(&per_pixel, &picture).1, ["per-vertex"]);
    picture.iter_mut().for_each(|level| *level = ((f32::from(*level) / 255.0).powf(1.0 / 2.2) * 255.0).round() as u8);
    let (_, mut causes) = findings(&resolved, &imageops::flip_vertical(&picture));
    causes.sort();
    assert_eq!(causes, ["gamma", "upside-down"]);
}

#[test]
fn what_is_no_classic_mistake_is_not_blamed_on_one() {
    let resolved = room(&[]);
    for (setting, verdict) in [
        ("camera.fov=50", Verdict::Geometry),
        ("object.globe.position=[2,3,0]", Verdict::Geometry),
        ("light.0.diffuse=[1,2,1]", Verdict::Unexplained),
    ] {
        assert_eq!(findings(&resolved, &drawn(&resolved, &[setting])), (verdict, vec![]), "{setting}");
    }
}
