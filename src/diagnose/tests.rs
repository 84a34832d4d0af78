mod allowing;

use std::path::Path;

use bevy::math::UVec2;
use image::{ImageFormat, Rgb, imageops};
use proptest::prelude::*;

use super::*;
use crate::base::Source;
use crate::cpu::Tracer;
use crate::scene::LoadedScene;
use crate::testing::{any_scene, assemble, encoded, seeded};

const SIZE: UVec2 = UVec2::new(320, 240);
const YARD: &str = "homework/yard";
const MIRROR: &str = "material.grey.reflection=[0.4,0.4,0.4]";

fn examination(name: &str, settings: &[&str]) -> Examination {
    let name = if name.contains('/') { name.into() } else { format!("opengl/cases/{name}") };
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/{name}.toml"));
    let settings: Vec<String> = settings.iter().map(ToString::to_string).collect();
    let loaded = LoadedScene::new(&Source::disk(&path), &settings, &AssetCache::default()).unwrap();
    Examination {
        resolved: loaded.resolved().into(),
        assets: loaded.assets,
        spin: Some(0.0),
        options: Options::default(),
    }
}

fn opengls(name: &str) -> RgbImage {
    image::open(format!("{}/tests/opengl/cases/{name}.png", env!("CARGO_MANIFEST_DIR"))).unwrap().into_rgb8()
}

impl Examination {
    fn drawn_with(&self, settings: &[&str], mistakes: &[Mistake]) -> RgbImage {
        let resolved = assemble((*self.resolved.scene).clone(), &[&["render.antialias=true"], settings].concat());
        let mut tracer = Tracer::new(&resolved, 0.0, SIZE);
        tracer.make_mistakes(&resolved.scene.render.mistakes | &mistakes.iter().copied().collect());
        tracer.picture()
    }

    fn drawn(&self, settings: &[&str]) -> RgbImage {
        self.drawn_with(settings, &[])
    }

    fn of(&self, pixels: RgbImage) -> Diagnosis {
        self.diagnose(&Picture::plain(pixels), &Default::default())
    }

    fn of_jpeg(&self, pixels: &RgbImage) -> (Verdict, Vec<&'static str>) {
        let bytes = encoded(resized(pixels, SIZE).into_owned(), ImageFormat::Jpeg);
        let picture = Picture { lossy: true, ..Picture::plain(image::load_from_memory(&bytes).unwrap().into_rgb8()) };
        let diagnosis = self.diagnose(&picture, &Default::default());
        (diagnosis.verdict, diagnosis.ids())
    }
}

impl Diagnosis {
    fn ids(&self) -> Vec<&'static str> {
        let mut ids: Vec<_> = self.causes.iter().map(Cause::id).collect();
        ids.sort();
        ids
    }
}

#[test]
fn each_mistake_is_found_in_a_scene_that_shows_it() {
    let is_missed = |mistake: &Mistake| {
        let (scene, settings): (_, &[&str]) = match mistake.name() {
            "unnormalized-normals" | "per-vertex" => ("per-pixel-coarse-mesh", &[]),
            "backlit-highlights" => ("shininess-zero", &[]),
            "wraparound" => ("gouraud-overbright", &[]),
            "untransformed-normals" => ("stretched-normals", &[]),
            "double-shadow" => ("shadow-overlap", &[]),
            "false-shadow" => ("shadow-above-light", &[]),
            "other-viewer" | "negative-diffuse" | "absolute-diffuse" => ("eight-lights", &[]),
            "no-textures" | "mirrored-texture" => ("texture-quads", &[]),
            "spot-as-point" => ("spot-attenuated", &[]),
            "unnormalized-half" | "shadow-past-light" => ("homework/room", &[]),
            "no-reflections" => (YARD, &[MIRROR]),
            "flipped-green" => (YARD, &["material.grey.normal_map=builtin:textures/tiles_normal.png"]),
            "camera-view-in-mirrors" => (
                YARD,
                &["material.grey.reflection=[0.8,0.8,0.8]", "material.grey.diffuse=[0,0,0]", "material.*.shininess=4"],
            ),
            "no-refraction" => (YARD, &["material.red.transmission=[0.5,0.5,0.5]"]),
            "unclamped-specular" | "highlight-in-shadow" => {
                (YARD, &["material.*.shininess=2", "material.grey.specular=[0.4,0.4,0.4]"])
            }
            "spot-shadow-along-axis" => {
                (YARD, &["light.0.kind=spot", "light.0.direction=[-1,-1,0]", "light.0.spot_cutoff=80"])
            }
            _ => (YARD, &[]),
        };
        let examination = examination(scene, settings);
        let diagnosis = examination.of(examination.drawn_with(&[], &[*mistake]));
        diagnosis.causes.len() != 1
            || diagnosis.causes.iter().chain(&diagnosis.alternatives).all(|it| it.id() != mistake.name())
    };
    assert_eq!(Mistake::all().filter(is_missed).map(Mistake::name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_shadow_blended_for_both_sides_of_a_ball_is_double_and_a_merely_darker_one_is_not() {
    let corner = examination("shadow-corner", &[]);
    // Blending by a half twice is blending by three quarters.
    assert_eq!(corner.of_jpeg(&corner.drawn(&["shadows.opacity=0.75"])), (Verdict::Mistakes, vec!["double-shadow"]));
    assert_eq!(corner.of_jpeg(&corner.drawn(&["shadows.opacity=0.9"])), (Verdict::Unexplained, vec![]));
}

#[test]
fn opengls_pictures_match_when_smaller_and_lossy() {
    for name in ["shadow-corner", "texture-quads", "spot-attenuated", "gouraud-room", "sphere-chart"] {
        assert_eq!(examination(name, &[]).of_jpeg(&opengls(name)), (Verdict::Matches, vec![]), "{name}");
    }
}

#[test]
fn jpegs_bleeding_colour_is_no_difference() {
    // As most encoders do, keep the hue at half the resolution, and coarsely.
    let mut picture = opengls("gouraud-overbright");
    let blurred = imageops::blur(&picture, 2.0);
    let luma = |pixel: [u8; 3]| bevy::math::Vec3::from(pixel.map(f32::from)).dot([0.299, 0.587, 0.114].into());
    for (sharp, soft) in picture.pixels_mut().zip(blurred.pixels()) {
        sharp.0 = soft.0.map(|level| (f32::from(level) - luma(soft.0) + luma(sharp.0)) as u8);
    }
    assert_eq!(examination("gouraud-overbright", &[]).of_jpeg(&picture), (Verdict::Matches, vec![]));
}

#[test]
fn mistakes_are_found_in_opengls_pictures_two_at_once_too() {
    let mut picture = opengls("gouraud-room");
    assert_eq!(examination("gouraud-room", &["lighting.shading=per-pixel"]).of_jpeg(&picture).1, ["per-vertex"]);
    picture.iter_mut().for_each(|level| *level = ((f32::from(*level) / 255.0).powf(1.0 / 2.2) * 255.0).round() as u8);
    assert_eq!(
        examination("gouraud-room", &[]).of_jpeg(&imageops::flip_vertical(&picture)).1,
        ["gamma", "upside-down"]
    );
}

#[test]
fn three_mistakes_are_found_beside_what_is_not_written_yet_and_the_proof_shows_them() {
    let yard = examination(YARD, &[MIRROR]);
    let diagnosis = yard.of(yard.drawn(&["render.mistakes=gamma,no-ambient,other-specular,no-shadows,no-reflections"]));
    assert_eq!(diagnosis.ids(), ["gamma", "no-ambient", "no-reflections", "no-shadows", "other-specular"]);
    assert_eq!(diagnosis.redrawing.unwrap()[(160, 225)], diagnosis.seen[(160, 225)]);
}

#[test]
fn a_mistake_of_one_kind_of_light_says_so() {
    let yard = examination(YARD, &[]);
    let told = yard.of(yard.drawn(&["light.1.casts_shadows=false"])).to_json();
    assert_eq!([&told["causes"][0]["mistake"], &told["causes"][0]["only"]], ["no-shadows", "directional"]);
}

#[test]
fn a_wrong_number_is_found_alone_or_beside_a_mistake() {
    let yard = examination(YARD, &[]);
    for (key, value, mistakes) in
        [("material.*.shininess", 5.0, ""), ("camera.fov", 41.0, ""), ("material.red.shininess", 4.0, "no-ambient")]
    {
        let told = yard.of(yard.drawn(&[&format!("{key}={value}"), &format!("render.mistakes={mistakes}")])).to_json();
        let found = told["causes"][0]["found"].as_f64().unwrap_or_default();
        assert!(told["causes"][0]["key"] == key && (found / value - 1.0).abs() < 0.03, "{told}");
        assert_eq!(told["causes"][1]["mistake"].as_str().unwrap_or_default(), mistakes);
    }
}

#[test]
fn what_nothing_reproduces_is_blamed_on_nothing_and_placed() {
    let yard = examination(YARD, &[]);
    let diagnosis = yard.of(yard.drawn(&["material.red.diffuse=[0.1,0.5,0.5]", "material.red.ambient=[0.9,0.9,0]"]));
    let finding = &diagnosis.findings[0];
    assert_eq!(
        (diagnosis.verdict, finding.place, finding.name.as_deref()),
        (Verdict::Unexplained, Region::Object, Some("ball"))
    );
    assert_eq!(Tracer::new(&yard.resolved, 0.0, SIZE).probe(finding.pixel).surface.unwrap().object, "ball");
    assert!(diagnosis.causes.is_empty() && diagnosis.difference(SIZE).pixels().any(|it| it.0 == [255, 196, 84]));

    let mut striped = yard.drawn(&[]);
    let on_things = |pixel: &Rgb<u8>| *pixel != diagnosis.seen[(0, 0)];
    let stripes = striped.enumerate_pixels_mut().filter(|(x, y, pixel)| (x + y) % 40 < 20 && on_things(pixel));
    stripes.for_each(|(.., pixel)| pixel.0 = pixel.0.map(|level| level / 2));
    assert_eq!(yard.of(striped).findings.iter().map(|it| it.place).collect::<Vec<_>>(), [Region::Everywhere]);

    let elsewhere = yard.of(yard.drawn(&["camera.position=[-5,5,3]", "camera.up=[0.5,1,0]"]));
    assert_eq!((elsewhere.verdict, elsewhere.findings[0].place), (Verdict::Geometry, Region::Outlines));
}

#[test]
fn a_shadow_bias_is_no_fault_and_a_blank_picture_is_blamed_on_nothing() {
    let yard = examination(YARD, &["camera.fov=12", "camera.look_at=[-1,0,0.5]"]);
    let mut tracer = Tracer::new(&yard.resolved, 0.0, SIZE);
    tracer.shadow_bias = [0.01, 0.0];
    assert_eq!(yard.of(tracer.picture()).verdict, Verdict::Matches);
    assert_eq!(yard.of(RgbImage::new(SIZE.x, SIZE.y)).verdict, Verdict::Unexplained);
}

#[test]
fn a_first_stage_may_lack_faint_mirrors() {
    for (mirror, verdict) in [("material.green.reflection=0.08", Verdict::Matches), (MIRROR, Verdict::Mistakes)] {
        let yard = examination(YARD, &["shadows.mode=off", "camera.fov=90", mirror]);
        let diagnosis = yard.of(yard.drawn(&["render.mistakes=no-reflections"]));
        assert_eq!((diagnosis.verdict, diagnosis.lacks_mirrors), (verdict, verdict == Verdict::Matches));
    }
}

#[test]
fn a_small_fault_in_a_dark_picture_is_no_match() {
    let dark = [
        "material.*.diffuse=[0,0,0]",
        "lighting.ambient=[0,0,0]",
        "render.background=[0,0,0]",
        "material.*.shininess=90",
    ];
    let yard = examination(YARD, &dark);
    assert_ne!(yard.of(RgbImage::new(SIZE.x, SIZE.y)).verdict, Verdict::Matches);
}

#[test]
fn a_picture_is_found_in_a_window_and_a_shift_hides_no_cause() {
    let yard = examination(YARD, &[]);
    let mut desktop = RgbImage::from_fn(500, 400, |x, y| {
        Rgb(if (59..381).contains(&x) && (40..311).contains(&y) { [230; 3] } else { [90, 30, 120] })
    });
    imageops::replace(&mut desktop, &yard.drawn(&[]), 60, 70);
    let diagnosis = yard.of(desktop);
    assert_eq!((diagnosis.verdict, diagnosis.part), (Verdict::Matches, Some(URect::new(60, 70, 380, 310))));

    let drawn = yard.drawn(&["render.mistakes=no-specular"]);
    let diagnosis = yard.of(RgbImage::from_fn(SIZE.x, SIZE.y, |x, y| drawn[(x, y.saturating_sub(1))]));
    assert_eq!((diagnosis.ids(), diagnosis.shift), (vec!["no-specular"], Vec2::Y));
}

#[test]
fn a_camera_that_has_flown_is_found() {
    let mut cubes = examination("../assets/scenes/learnopengl-basic-lighting", &[]);
    cubes.options.free_camera = true;
    let flown = ["camera.position=[2,1.5,4.5]", "camera.look_at=[0.4,0.3,0.3]"];
    assert_eq!(cubes.of(cubes.drawn(&flown)).verdict, Verdict::Matches);
    assert_eq!(
        cubes.of(cubes.drawn(&[flown[0], flown[1], "render.mistakes=swapped-channels"])).ids(),
        ["swapped-channels"]
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_right_picture_matches_with_antialiasing_or_without(scene in any_scene()) {
        let assets = AssetCache::default().loaded_for(&scene).unwrap();
        let examination = Examination { resolved: assemble(scene, &[]), assets, spin: Some(0.0), options: Options::default() };
        for antialias in ["render.antialias=true", "render.antialias=false"] {
            let diagnosis = examination.of(examination.drawn(&[antialias]));
            prop_assert_eq!((diagnosis.verdict, diagnosis.score), (Verdict::Matches, 100));
        }
    }
}

#[test]
fn a_diagnosis_is_the_same_by_way_of_a_workers_parcels() {
    let texture = Source::Memory("parcel/a.png".into());
    texture.write(&crate::testing::plain_png(2, [250, 200, 200])).unwrap();
    let yard = examination(YARD, &["material.red.texture=memory:parcel/a.png"]);
    let sunless = Mistake::named("no-shadows")
        .unwrap()
        .within(crate::optics::mistakes::Scope::Light(crate::optics::lighting::LightKind::Point));
    for pixels in [
        yard.drawn_with(&[], &[sunless.unwrap()]),
        yard.drawn(&["material.red.diffuse=[0.1,0.9,0.1]"]),
        yard.drawn(&["object.0.visible=false"]),
    ] {
        let sent = yard.to_message(&Picture::plain(pixels.clone())).unwrap();
        assert!(sent.iter().any(|(name, _)| name.ends_with("parcel/a.png")));
        Examination::hold_files(&sent);
        let (there, picture) = Examination::from_message(&sent).unwrap();
        let answer = there.diagnose(&picture, &Default::default()).to_message();
        let (direct, returned) = (yard.of(pixels), Diagnosis::from_message(answer, &yard.resolved.scene).unwrap());
        assert!(direct.verdict != Verdict::Matches && direct.proof() == returned.proof());
        assert_eq!(direct.to_json(), returned.to_json());
    }
}
