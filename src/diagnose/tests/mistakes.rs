//! The classic mistakes are found, alone and together.

use super::*;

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
        let diagnosis = examination.diagnose_image(examination.drawn_with(&[], &[*mistake]));
        diagnosis.causes.len() != 1
            || diagnosis.causes.iter().chain(&diagnosis.alternatives).all(|cause| cause.id() != mistake.name())
    };
    assert_eq!(Mistake::all().filter(is_missed).map(Mistake::name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_shadow_blended_for_both_sides_of_a_ball_is_double_and_a_merely_darker_one_is_not() {
    let corner = examination("shadow-corner", &[]);
    // Blending by a half twice is blending by three quarters.
    assert_eq!(
        corner.diagnose_as_jpeg(&corner.drawn(&["shadows.opacity=0.75"])),
        (Verdict::Mistakes, vec!["double-shadow"])
    );
    assert_eq!(corner.diagnose_as_jpeg(&corner.drawn(&["shadows.opacity=0.9"])), (Verdict::Unexplained, vec![]));
}

#[test]
fn mistakes_are_found_in_opengls_pictures_two_at_once_too() {
    let mut picture = opengl_picture("gouraud-room");
    let (_, causes) = examination("gouraud-room", &["lighting.shading=per-pixel"]).diagnose_as_jpeg(&picture);
    assert_eq!(causes, ["per-vertex"]);

    for level in picture.iter_mut() {
        *level = ((f32::from(*level) / 255.0).powf(1.0 / 2.2) * 255.0).round() as u8;
    }
    let (_, causes) = examination("gouraud-room", &[]).diagnose_as_jpeg(&imageops::flip_vertical(&picture));
    assert_eq!(causes, ["gamma", "upside-down"]);
}

#[test]
fn three_mistakes_are_found_beside_what_is_not_written_yet_and_the_proof_shows_them() {
    let yard = examination(YARD, &[MIRROR]);
    let diagnosis =
        yard.diagnose_image(yard.drawn(&["render.mistakes=gamma,no-ambient,other-specular,no-shadows,no-reflections"]));
    assert_eq!(diagnosis.ids(), ["gamma", "no-ambient", "no-reflections", "no-shadows", "other-specular"]);
    assert_eq!(diagnosis.redrawing.unwrap()[(160, 225)], diagnosis.seen[(160, 225)]);
}

#[test]
fn a_mistake_of_one_kind_of_light_says_so() {
    let yard = examination(YARD, &[]);
    let json = yard.diagnose_image(yard.drawn(&["light.1.casts_shadows=false"])).to_json();
    assert_eq!(json["causes"][0]["mistake"], "no-shadows");
    assert_eq!(json["causes"][0]["only"], "directional");
}
