//! Tests of saving a scene over the text that it came from.

use proptest::prelude::*;

use super::{SMALL, parse_file};
use crate::optics::lighting::Shading;
use crate::scene::read::SceneFile;
use crate::testing::{Folder, any_scene, seeded};

/// The texts that a random scene is saved over: one without tables, one with headers, and one with inline tables.
const OLD_TEXTS: [&str; 3] =
    ["format = 1", SMALL, "light = [{ position = [1, 2, 3] }]\nmaterial.a = { shininess = 3 }\ncamera.fov = 30"];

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
    let file = parse_file(SMALL);
    let text = file.rewritten(&file.scene, file.source.clone()).text;
    assert!(text.starts_with("# My scene\n") && text.contains("format = 1\n"), "{text}");
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_scene_saved_and_opened_is_the_same(
        mut scene in any_scene(),
        name in "\\PC{1,8}",
        prose in "(\\PC|[\n\"'\\\\]){0,40}",
        old_index in 0..OLD_TEXTS.len(),
    ) {
        scene.rename_material(0, &name);
        scene.objects[0].name = name;
        scene.lesson.card.text = prose;
        let old = parse_file(OLD_TEXTS[old_index]);
        scene.adopt_identities(&old.scene);
        let saved = old.rewritten(&scene, Folder::new().file("scene.toml"));
        prop_assert_eq!(SceneFile::parse(saved.source, saved.text).map(|file| file.scene), Ok(scene));
    }
}
