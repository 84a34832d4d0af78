//! The messages to and from a browser's worker lose nothing.

use super::*;
use crate::diagnose::worker_message::{Request, decode, encode};
use crate::optics::{Projection, lighting::LightKind, mistakes::Scope};
use crate::testing::plain_png;

fn round_trip<T: serde::Serialize + serde::de::DeserializeOwned>(message: &T) -> T {
    decode(&encode(message).unwrap()).unwrap()
}

#[test]
fn a_diagnosis_is_the_same_when_a_worker_makes_it() {
    let texture = Source::Memory("worker/a.png".into());
    let texture_bytes = plain_png(2, [250, 200, 200]);
    texture.write(&texture_bytes).unwrap();
    let yard = examination(YARD, &["material.red.texture=memory:worker/a.png"]);
    let no_point_shadows = Mistake::named("no-shadows").unwrap().within(Scope::Light(LightKind::Point)).unwrap();

    for pixels in [
        yard.drawn_with(&[], &[no_point_shadows]),
        yard.drawn(&["material.red.diffuse=[0.1,0.9,0.1]"]),
        yard.drawn(&["object.0.visible=false"]),
    ] {
        let request = round_trip(&Request::new(&yard, &Picture::plain(pixels.clone())).unwrap());
        assert!(request.files.iter().any(|(name, bytes)| name.ends_with("worker/a.png") && **bytes == texture_bytes));
        request.hold_files();
        let returned = round_trip(&request.examination().unwrap().diagnose(&request.picture, &AtomicBool::new(false)));

        let direct = yard.diagnose_image(pixels);
        assert_ne!(direct.verdict, Verdict::Matches);
        assert!(direct.proof() == returned.proof());
        assert!(direct.difference(SIZE) == returned.difference(SIZE));
        assert_eq!(direct.to_json(), returned.to_json());
    }
}

#[test]
fn every_form_of_a_mistake_keeps_its_scope() {
    for mut mistake in Mistake::every_form().flat_map(|form| [form, form.sparing_far_side()]) {
        for scope in [Scope::Everywhere, Scope::Light(LightKind::Spot), Scope::Shape("box"), Scope::Mirrors] {
            mistake.scope = scope;
            assert_eq!(round_trip(&Fault::Formula(mistake)), Fault::Formula(mistake));
        }
    }
}

#[test]
fn a_camera_and_numbers_that_are_not_finite_survive() {
    let yard = examination(YARD, &[]);
    let mut diagnosis = yard.diagnose_image(yard.drawn(&[]));
    diagnosis.camera = Some(Camera { projection: Projection::Orthographic, ..yard.resolved.scene.camera });
    diagnosis.spin = f32::NAN;
    diagnosis.cropped = f32::INFINITY;

    let returned = round_trip(&diagnosis);
    assert_eq!(returned.camera, diagnosis.camera);
    assert!(returned.spin.is_nan());
    assert_eq!(returned.cropped, f32::INFINITY);
}

#[test]
fn a_picture_travels_as_its_raw_bytes_and_one_that_is_cut_short_is_an_error() {
    let pixels = RgbImage::from_fn(SIZE.x, SIZE.y, |x, y| Rgb([x as u8, y as u8, 255]));
    let picture = Picture { lossy: true, window: Some(URect::new(1, 2, 30, 40)), ..Picture::plain(pixels.clone()) };
    let bytes = encode(&picture).unwrap();
    assert!(bytes.windows(pixels.len()).any(|window| window == pixels.as_raw()));

    let returned: Picture = decode(&bytes).unwrap();
    assert!(*returned.pixels == pixels && returned.lossy);
    assert_eq!(returned.window, picture.window);
    assert!(decode::<Picture>(&bytes[..bytes.len() / 2]).is_err());
}
