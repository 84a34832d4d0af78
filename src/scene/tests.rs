use bevy::math::Vec3;
use proptest::prelude::*;

use super::{read::SceneFile, *};
use crate::base::Diagnostic;
use crate::optics::lighting::{LightKind, Shading};
use crate::testing::{Folder, any_scene, built_in, parse, seeded};

const SMALL: &str = r##"# My scene
[lighting]
shading = "Gouraud" # for week 3

[[object]] # first
name = "球"
shape = "sphere"
material = "红"

[material."红"]
diffuse = "#ff0000" # pure
texture = 'maps\wood.png'

[[light]]
position = [0, 10, 0]
"##;

fn refusal(text: &str) -> Diagnostic {
    SceneFile::parse(builtin::source("test"), text.to_owned()).expect_err(text)
}

#[test]
fn the_room_has_the_exercises_numbers() {
    let scene = built_in("globe-room").scene;
    let camera = scene.camera;
    assert_eq!((camera.position, camera.axes().z_axis), (Vec3::new(0.0, 2.0, 15.0), Vec3::Z));
    assert_eq!([camera.fov, camera.near, camera.far, scene.motion.spin_speed], [60.0, 0.1, 100.0, 60.0]);
    let light = scene.lights[0].optics;
    assert_eq!([light.position, light.ambient, light.diffuse], [Vec3::Y * 10.0, Vec3::ONE, Vec3::splat(2.0)]);
    assert_eq!(scene.lighting.model.ambient, Vec3::ONE);
    let ShapeKeys::Globe(globe) = &scene.objects[0].shape_keys else { panic!("the first object is not a globe") };
    assert_eq!(
        (globe.radius, globe.divisions.slices, globe.divisions.stacks, globe.axis_radius, globe.axis_length),
        (2.0, 100, 100, 0.05, 1.0)
    );
    assert_eq!(
        [scene.motion.bounds.min, scene.motion.bounds.max],
        [Vec3::new(-10.0, -2.0, -10.0), Vec3::new(10.0, 9.1, 10.0)]
    );
    assert_eq!(scene.objects.iter().filter(|object| object.receives_shadow).count(), 4);
}

#[test]
fn built_in_scenes_open_without_remark_and_the_teapots_wear_the_presets() {
    builtin::names().for_each(|name| assert_eq!(built_in(name).warnings(), [], "{name}"));
    let scene = built_in("materials").scene;
    assert_eq!(scene.materials.iter().map(|it| (&*it.name, it.optics)).collect::<Vec<_>>(), presets::PRESETS);
    for name in builtin::LESSONS {
        let Lesson { card, chinese } = built_in(name).scene.lesson.clone();
        assert!(
            [card, chinese]
                .iter()
                .all(|card| [&card.title, &card.text, &card.task].iter().all(|text| !text.is_empty()))
        );
    }
}

#[test]
fn a_file_as_people_type_it_is_the_clean_one() {
    let folder = Folder::new();
    let typed = SceneFile::read(folder.write("a.toml", format!("\u{feff}{}", SMALL.replace('\n', "\r\n")))).unwrap();
    let clean = SMALL.replace("Gouraud", "gouraud").replace("\"#ff0000\"", "[1.0, 0.0, 0.0]").replace('\\', "/");
    assert_eq!(typed.scene, SceneFile::read(folder.write("b.toml", clean)).unwrap().scene);
    assert_eq!(typed.scene.materials[0].texture, Some(folder.file("maps/wood.png")));
}

#[test]
fn a_misspelt_key_gets_its_place_and_the_nearest_right_one() {
    let text = refusal("[material.a]\n  shinyness = 3").to_string();
    assert!(text.contains("test.toml:2:3") && text.contains("did you mean “shininess”?"), "{text}");
    assert!(refusal("[camera]\nzzzzzz = 3").to_string().contains("the keys here are: projection, fov"));
}

#[test]
fn each_fault_names_its_key_line_and_cause() {
    let sphere = "[[object]]\nshape = 'sphere'\n";
    for (text, key, line, cause) in [
        ("format = 2\nnovel = 1".to_owned(), "format", 1, "format-newer"),
        ("[camera]\nfov = nan".into(), "camera.fov", 2, "not-finite"),
        ("[camera]\nposition = [0, inf, 0]".into(), "camera.position", 2, "not-finite"),
        ("[camera]\nposition = [1, 1]".into(), "camera.position", 2, "expected-numbers"),
        ("[camera]\nposition = [1, 1, 1]\nlook_at = [1, 1, 1]".into(), "camera.look_at", 3, "camera-looks-at-itself"),
        ("[camera]\nnear = 5\nfar = 2".into(), "camera.far", 3, "far-before-near"),
        ("[lighting]\nshading = 'smooth'".into(), "lighting.shading", 2, "unknown-choice"),
        ("[light]\nposition = [0, 0, 0]".into(), "light", 1, "expected-table-list"),
        ("[[light]]\nkind = 'directional'\ndirection = [0, 0, 0]".into(), "light.0.direction", 3, "zero-direction"),
        ("[[light]]\nposition = [0, 0, 0]\n".repeat(257), "light.256.kind", 513, "too-many-lights"),
        (format!("{sphere}scale = [1, 0, 1]"), "object.0.scale", 3, "zero-scale"),
        (format!("{sphere}material = 'gold'"), "object.0.material", 3, "unknown-material"),
        (format!("{sphere}slices = 4000\nstacks = 4000"), "object.0.slices", 3, "too-many-triangles"),
        ("[[object]]\nshape = 'box'\n".repeat(50_001), "object.50000.shape", 100_002, "too-many-objects"),
        (
            format!("{sphere}matrix = [[1, 0, 0, 0], [2, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]"),
            "object.0.matrix",
            3,
            "matrix-flattens",
        ),
        (
            "[[object]]\nshape = 'triangles'\nvertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\nfaces = [[0, 1, 3]]".into(),
            "object.0.faces",
            4,
            "index-out-of-range",
        ),
        ("[[object]]\nshape = 'mesh'".into(), "object.0.file", 1, "missing-key"),
    ] {
        let found = refusal(&text);
        assert_eq!(
            (found.key.as_deref(), found.place.map(|place| place.line), found.cause.key),
            (Some(key), Some(line), cause)
        );
    }
}

#[test]
fn set_reaches_items_by_name_and_number_and_checks_the_result() {
    let set = |assignment: &str| parse(SMALL).overridden(&[assignment.to_owned()], &builtin::source("test"));
    assert_eq!(set("lighting.shading=flat").unwrap().lighting.model.shading, Shading::Flat);
    assert_eq!(set("material.红.diffuse=#0000ff").unwrap().materials[0].optics.diffuse, Vec3::Z);
    assert_eq!(set("light[0].position=[1,2,3]").unwrap().lights[0].optics.position, Vec3::new(1.0, 2.0, 3.0));
    let larger = ShapeKeys::Sphere(SphereKeys { radius: 3.0, ..SphereKeys::default() });
    assert_eq!(set("object.球.radius=3").unwrap().objects[0].shape_keys, larger);
    assert_eq!(set("render.mistakes=gamma,no-ambient").unwrap().render.mistakes.len(), 2);
    assert_eq!(set("object.0.scale=0").unwrap_err().cause.key, "zero-scale");
    assert_eq!(set("light.1.diffuse=#fff").unwrap_err().cause.key, "set-no-such-item");
}

#[test]
fn a_new_shape_starts_from_its_own_defaults_and_refuses_the_keys_of_other_shapes() {
    let scene = parse("[[object]]\nshape = 'sphere'\nradius = 3\ncasts_shadow = false\nposition = [1, 2, 3]");
    let set = |assignment: &str| scene.clone().overridden(&[assignment.to_owned()], &builtin::source("test"));
    let cone = Object { position: Vec3::new(1.0, 2.0, 3.0), ..Object::new(ShapeKind::Cone) };
    assert_eq!(set("object.0.shape=cone").unwrap().objects, [cone]);
    assert_eq!(set("object.0.shape=sphere").unwrap(), scene);
    assert_eq!(set("object.0.height=3").unwrap_err().cause.key, "unknown-key");
}

#[test]
fn saving_changes_only_what_was_edited() {
    let folder = Folder::new();
    let file = SceneFile::read(folder.write("a.toml", format!("format = 1\n{SMALL}"))).unwrap();
    assert_eq!(file.rewritten(&file.scene, file.source.clone()).text, file.text);
    let mut scene = file.scene.clone();
    scene.lighting.model.shading = Shading::Flat;
    assert_eq!(file.rewritten(&scene, file.source.clone()).text, file.text.replace("Gouraud", "flat"));
    assert!(file.rewritten(&scene, folder.file("week 4/b.toml")).text.contains("\"../maps/wood.png\""));
}

#[test]
fn a_comment_at_the_top_stays_at_the_top() {
    let file = SceneFile::parse(builtin::source("test"), SMALL.to_owned()).unwrap();
    let text = file.rewritten(&file.scene, file.source.clone()).text;
    assert!(text.starts_with("# My scene\n") && text.contains("format = 1\n"), "{text}");
}

#[test]
fn references_follow_renames_and_deletions() {
    let mut scene = parse(SMALL);
    scene.rename_material(0, "red");
    assert_eq!(scene.objects[0].material, "red");
    scene.add_light(LightKind::Spot);
    scene.add_object(ShapeKind::Lamp, None);
    scene.delete(scene.lights[0].id());
    scene.delete(scene.materials[0].id());
    assert_eq!((&*scene.objects[0].material, scene.objects[1].lamp_light()), ("", Some(0)));
    assert!(scene.validate().is_ok());
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_scene_saved_and_opened_is_the_same(mut scene in any_scene(), name in "\\PC{1,8}", prose in "(\\PC|[\n\"'\\\\]){0,40}", over in 0..3usize) {
        scene.rename_material(0, &name);
        (scene.objects[0].name, scene.lesson.card.text) = (name, prose);
        let inline = "light = [{ position = [1, 2, 3] }]\nmaterial.a = { shininess = 3 }\ncamera.fov = 30";
        let old = SceneFile::parse(builtin::source("test"), ["format = 1", SMALL, inline][over].into()).unwrap();
        scene.adopt_identities(&old.scene);
        let saved = old.rewritten(&scene, Folder::new().file("scene.toml"));
        prop_assert_eq!(SceneFile::parse(saved.source, saved.text).map(|file| file.scene), Ok(scene));
    }

    #[test]
    fn a_cut_or_mutated_file_opens_valid_or_names_itself(cuts in prop::collection::vec((any::<prop::sample::Index>(), 0..9usize, "[-0-9e.\\[\\]\"=\n中]{0,4}"), 1..3)) {
        let mut text = built_in("globe-room").file.text;
        for (place, length, filler) in cuts {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length * length), &filler);
        }
        match SceneFile::parse(builtin::source("test"), text) {
            Ok(file) => prop_assert!(file.scene.validate().is_ok()),
            Err(problem) => prop_assert!(problem.to_string().contains("test.toml")),
        }
    }
}
