//! Tests of reading a scene's text, and of the errors and warnings that it gives.

use bevy::math::Vec3;
use proptest::{collection::vec, prelude::*, sample::Index};

use super::{SMALL, parse_error, parse_file, try_parse};
use crate::scene::read::SceneFile;
use crate::testing::{Folder, assemble, built_in, parse, seeded};

const SPHERE: &str = "[[object]]\nshape = 'sphere'\n";

/// Checks that a text is refused, with an error about this key, on this line, and with this message.
#[track_caller]
fn assert_refused(text: &str, key: &str, line: usize, message_key: &str) {
    let error = parse_error(text);
    assert_eq!(error.key.as_deref(), Some(key));
    assert_eq!(error.place.map(|place| place.line), Some(line));
    assert_eq!(error.cause.key, message_key);
}

#[test]
fn a_file_as_people_type_it_gives_the_same_scene_as_a_clean_one() {
    let folder = Folder::new();
    let from_windows = format!("\u{feff}{}", SMALL.replace('\n', "\r\n"));
    let typed = SceneFile::read(folder.write("a.toml", from_windows)).unwrap();
    let clean = SMALL.replace("Gouraud", "gouraud").replace("\"#ff0000\"", "[1.0, 0.0, 0.0]").replace('\\', "/");
    assert_eq!(typed.scene, SceneFile::read(folder.write("b.toml", clean)).unwrap().scene);
    assert_eq!(typed.scene.materials[0].texture, Some(folder.file("maps/wood.png")));
}

#[test]
fn opengls_four_numbers_are_accepted_where_they_have_one_meaning() {
    let light = parse("[[light]]\nposition = [2, 4, 6, 2]\ndiffuse = [1, 0, 0, 1]\nspecular = 0.5").lights[0].optics;
    assert_eq!(light.position, Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(light.diffuse, Vec3::X);
    assert_eq!(light.specular, Vec3::splat(0.5));

    let help = parse_error("[[light]]\nposition = [3, 0, -4, 0]").cause.help().unwrap_or_default();
    assert!(help.contains("direction = [-3.0, 0.0, 4.0]"));
}

#[test]
fn an_error_in_the_settings_names_its_key_line_and_cause() {
    assert_refused("format = 2\nnovel = 1", "format", 1, "format-newer");
    assert_refused("[camera]\nfov = nan", "camera.fov", 2, "not-finite");
    assert_refused("[camera]\nposition = [0, inf, 0]", "camera.position", 2, "not-finite");
    assert_refused("[camera]\nposition = [1, 1]", "camera.position", 2, "expected-numbers");
    let looks_at_itself = "[camera]\nposition = [1, 1, 1]\nlook_at = [1, 1, 1]";
    assert_refused(looks_at_itself, "camera.look_at", 3, "camera-looks-at-itself");
    assert_refused("[camera]\nnear = 5\nfar = 2", "camera.far", 3, "far-before-near");
    assert_refused("[lighting]\nshading = 'smooth'", "lighting.shading", 2, "unknown-choice");
}

#[test]
fn an_error_in_a_light_names_its_key_line_and_cause() {
    assert_refused("[light]\nposition = [0, 0, 0]", "light", 1, "expected-table-list");
    assert_refused("[[light]]\nkind = 'directional'\ndirection = [0, 0, 0]", "light.0.direction", 3, "zero-direction");
    assert_refused(&"[[light]]\nposition = [0, 0, 0]\n".repeat(257), "light.256.kind", 513, "too-many-lights");
}

#[test]
fn an_error_in_an_object_names_its_key_line_and_cause() {
    assert_refused(&format!("{SPHERE}scale = [1, 0, 1]"), "object.0.scale", 3, "zero-scale");
    assert_refused(&format!("{SPHERE}material = 'gold'"), "object.0.material", 3, "unknown-material");
    assert_refused(&format!("{SPHERE}slices = 4000\nstacks = 4000"), "object.0.slices", 3, "too-many-triangles");
    assert_refused(&"[[object]]\nshape = 'box'\n".repeat(50_001), "object.50000.shape", 100_002, "too-many-objects");
    let flattened = format!("{SPHERE}matrix = [[1, 0, 0, 0], [2, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]");
    assert_refused(&flattened, "object.0.matrix", 3, "matrix-flattens");
    let bad_index =
        "[[object]]\nshape = 'triangles'\nvertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\nfaces = [[0, 1, 3]]";
    assert_refused(bad_index, "object.0.faces", 4, "index-out-of-range");
    assert_refused("[[object]]\nshape = 'mesh'", "object.0.file", 1, "missing-key");
}

#[test]
fn a_scene_whose_objects_are_all_clipped_gets_a_warning() {
    let warnings_with_box_at = |z: i32| -> Vec<&'static str> {
        let scene = parse(&format!("object = [{{ shape = 'box', position = [0, 0, {z}] }}]"));
        assemble(scene, &[]).advice().iter().map(|warning| warning.cause.key).collect()
    };
    assert!(warnings_with_box_at(0).is_empty());
    assert!(warnings_with_box_at(-85).is_empty());
    assert_eq!(warnings_with_box_at(-87), ["all-beyond-far"]);
    assert_eq!(warnings_with_box_at(17), ["all-behind"]);
}

#[test]
fn a_highlight_without_a_shininess_gets_a_warning() {
    let warning_count = |text: &str| {
        let file = parse_file(text);
        file.warnings_for(&file.scene).count()
    };
    assert_eq!(warning_count("material.a = { specular = 1 }"), 1);
    assert_eq!(warning_count("material.a = { specular = 1, shininess = 0 }"), 0);
    assert_eq!(warning_count("material.a = { specular = 1 }\nlighting.specular = 'cook-torrance'"), 0);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_damaged_file_gives_a_valid_scene_or_an_error_with_its_name(
        cuts in vec((any::<Index>(), 0..9usize, "[-0-9e.\\[\\]\"=\n中]{0,4}"), 1..3),
    ) {
        let mut text = built_in("globe-room").file.text;
        for (place, root_of_length, filler) in cuts {
            let start = text.floor_char_boundary(place.index(text.len()));
            let end = text.floor_char_boundary(start + root_of_length * root_of_length);
            text.replace_range(start..end, &filler);
        }
        match try_parse(&text) {
            Ok(file) => prop_assert!(file.scene.validate().is_ok()),
            Err(problem) => prop_assert!(problem.to_string().contains("test.toml")),
        }
    }
}
