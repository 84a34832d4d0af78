//! A diagnosis is the same when a worker makes it.

use super::*;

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
        let (direct, returned) =
            (yard.diagnose_image(pixels), Diagnosis::from_message(answer, &yard.resolved.scene).unwrap());
        assert!(direct.verdict != Verdict::Matches && direct.proof() == returned.proof());
        assert_eq!(direct.to_json(), returned.to_json());
    }
}
