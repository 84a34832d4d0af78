//! A fault that no catalogue lists does not hide one that it does.

use super::*;

/// A fault that nothing reproduces: the ball has two wrong colours.
const ODD_BALL: [&str; 2] = ["material.red.diffuse=[0.1,0.5,0.5]", "material.red.ambient=[0.9,0.9,0]"];

fn with_odd_ball(scene: &Examination, settings: &[&str]) -> Diagnosis {
    scene.diagnose_image(scene.drawn(&[&ODD_BALL, settings].concat()))
}

fn partly(diagnosis: &Diagnosis) -> Vec<&'static str> {
    diagnosis.partly.iter().map(Cause::id).collect()
}

#[test]
fn a_listed_fault_is_named_beside_an_unknown_one_and_the_rest_is_described() {
    let yard = examination(YARD, &[MIRROR]);
    for (setting, id) in [
        ("render.mistakes=no-shadows", "no-shadows"),
        ("render.mistakes=gamma", "gamma"),
        ("render.mistakes=upside-down", "upside-down"),
        ("render.mistakes=stretched", "stretched"),
        ("render.background=[1,1,1]", "wrong-value"),
        ("render.gain=0.6", "wrong-gain"),
        ("camera.fov=70", "wrong-value"),
    ] {
        let diagnosis = with_odd_ball(&yard, &[setting]);
        let json = diagnosis.to_json();
        assert!(diagnosis.causes.is_empty() && !diagnosis.is_explained(), "{setting}: {json}");
        assert_eq!(partly(&diagnosis), [id], "{setting}: {json}");
        assert_eq!(json["partly"][0]["mistake"], id);
        assert!(diagnosis.findings.iter().any(|finding| finding.name.as_deref() == Some("ball")), "{setting}: {json}");
    }
    assert_eq!(partly(&with_odd_ball(&yard, &[])), [""; 0]);
}

#[test]
fn acne_is_named_beside_another_fault() {
    let yard = examination(YARD, &[]);
    let diagnosis = with_odd_ball(&yard, &["render.mistakes=shadow-acne", "render.antialias=false"]);
    assert_eq!(partly(&diagnosis), ["shadow-acne"], "{}", diagnosis.to_json());
}

#[test]
fn a_highlight_that_has_moved_is_not_said_to_be_missing() {
    let yard = examination(YARD, &["material.*.specular=0.8", "material.*.shininess=30"]);
    let diagnosis = yard.diagnose_image(yard.drawn(&["render.viewer_offset=[-9,4,-3]"]));
    assert!(!diagnosis.is_explained() && diagnosis.partly.is_empty(), "{}", diagnosis.to_json());
}

#[test]
fn a_highlight_that_has_moved_to_a_sharp_spot_is_not_said_to_be_missing() {
    // The scene's highlights are wide. The picture's are elsewhere, and so small that they are all edge.
    let yard = examination(YARD, &["material.*.shininess=10"]);
    for shininess in ["material.*.shininess=200", "material.*.shininess=400"] {
        for viewer in ["render.viewer_offset=[-9,4,-3]", "render.viewer_offset=[-12,9,-9]"] {
            let diagnosis = yard.diagnose_image(yard.drawn(&[shininess, viewer]));
            let json = diagnosis.to_json();
            assert!(!diagnosis.is_explained() && diagnosis.partly.is_empty(), "{shininess}, {viewer}: {json}");
        }
    }
}

#[test]
fn a_missing_highlight_is_named_beside_a_fault_that_adds_no_light_in_spite_of_jpeg_or_a_shadow_bias() {
    let yard = examination(YARD, &[]);
    let faults =
        ["render.mistakes=no-specular", "material.green.diffuse=[0,0.3,0.3]", "material.green.ambient=[0.1,0.1,0]"];
    let faulty_scene = assemble((*yard.resolved.scene).clone(), &faults);
    let mut biased = Tracer::new(&faulty_scene, 0.0, SIZE);
    biased.shadow_bias = [0.01, 0.0];

    for (case, diagnosis) in [
        ("plain", yard.diagnose_image(yard.drawn(&faults))),
        ("JPEG", yard.diagnose_file(encoded(yard.drawn(&faults), ImageFormat::Jpeg))),
        ("bias", yard.diagnose_image(biased.picture())),
    ] {
        assert_eq!(partly(&diagnosis), ["no-specular"], "{case}: {}", diagnosis.to_json());
    }
}

#[test]
fn objects_that_are_out_of_place_are_named_with_the_way_that_they_have_moved() {
    let workshop = examination(WORKSHOP, &[]);
    let diagnosis = workshop
        .diagnose_image(workshop.drawn(&["object.egg.position=[2.4,1.8,1.5]", "object.sail.position=[0.5,0,0]"]));
    let shift_of = |name: &str| {
        let finding = diagnosis.findings.iter().find(|finding| finding.name.as_deref() == Some(name));
        finding
            .and_then(|finding| finding.displacement)
            .unwrap_or_else(|| panic!("{name}: {}", diagnosis.to_json()))
            .shift
    };
    // At about 6 units from the camera, half a unit is about 19 of these pixels.
    assert!(shift_of("egg").abs_diff_eq(Vec2::new(0.0, -19.0), 5.0), "{}", shift_of("egg"));
    assert!(shift_of("sail").abs_diff_eq(Vec2::new(17.0, 0.0), 5.0), "{}", shift_of("sail"));
    assert!(diagnosis.findings.iter().any(|finding| finding.sentence().contains("pixels too high")));
}
