//! Tests of what happens when the scene's files change on disk.

use std::{thread::sleep, time::Duration};

use super::{TestWindow, scene_text};
use crate::app::{document::*, prelude::*};
use crate::scene::{Item, builtin};
use crate::testing::{Folder, edit, plain_png};

#[test]
fn a_bad_save_keeps_the_scene_until_it_is_fixed() {
    let folder = Folder::new();
    let mut window = TestWindow::open(&folder.write("a.toml", scene_text(1)));
    let with_missing_texture = scene_text(3).replace("shininess", "texture = 'new.png'\nshininess");
    for (text, cause) in [
        ("", "file-empty"),
        ("[material", "toml-syntax"),
        ("[camera]\nfov = -1", "out-of-range"),
        (&with_missing_texture, "named-file-missing"),
    ] {
        folder.write("a.toml", text);
        window.update_until(|window| window.problems() == [cause]);
        assert_eq!(window.shininess(), 1.0);
    }
    folder.write("new.png", plain_png(2, [9; 3]));
    window.update_until(|window| window.problems().is_empty() && window.shininess() == 3.0);
}

#[test]
fn a_reload_keeps_what_the_file_did_not_change_and_can_be_undone() {
    let folder = Folder::new();
    let mut window = TestWindow::open(&folder.write("a.toml", scene_text(1)));
    window.app.insert_resource(Selection(Some(window.scene().objects[0].id())));
    edit(window.world_mut(), None, |scene| {
        scene.camera.position.x = 3.0;
        scene.objects[0].position.y = 2.0;
        scene.materials[0].optics.shininess = 50.0;
    });

    folder.write("a.toml", format!("[[object]]\nshape = 'box'\n\n{}", scene_text(7)));
    window.update_until(|window| window.shininess() == 7.0);
    assert_eq!(window.scene().camera.position.x, 3.0);
    assert_eq!(window.scene().objects[1].position.y, 2.0);
    assert_eq!(window.get::<Selection>().0, Some(window.scene().objects[1].id()));
    assert_eq!(window.get::<Notices>().iter().next().unwrap().cause.key, "reload-conflict");

    window.trigger(Edit::Undo);
    assert_eq!(window.shininess(), 50.0);
}

#[test]
fn our_own_save_reloads_nothing_and_memory_serves_as_a_disk() {
    let file = builtin::source("").resolve("memory:lab/a.toml");
    file.write(format!("material.b.texture = 'T.png'\n{}", scene_text(1)).as_bytes()).unwrap();
    file.resolve("T.png").write(&plain_png(2, [9; 3])).unwrap();
    let mut window = TestWindow::open(&file);
    window.set_shininess(2.0);
    assert!(window.save(&file));
    assert!(!window.is_dirty());

    let shown = window.get::<ActiveScene>().clone();
    sleep(Duration::from_millis(300));
    window.update_until(|_| true);
    assert!(Arc::ptr_eq(&shown, window.get::<ActiveScene>()));

    file.write(scene_text(7).as_bytes()).unwrap();
    window.update_until(|window| window.shininess() == 7.0);
}

#[test]
fn a_courses_file_reloads_and_is_never_the_one_to_save_to() {
    let folder = Folder::new();
    let text = |shininess| format!("camera 0 0 5 0 0 0 0 1 0 30\nshininess {shininess}\nsphere 0 0 0 1");
    let mut window = TestWindow::open(&folder.write("a.test", text(1)));
    folder.write("a.test", text(7));
    window.update_until(|window| window.shininess() == 7.0);

    assert!(window.get::<Document>().own_file().is_none());
    assert!(window.save(&folder.file("a.toml")));
    assert_eq!(TestWindow::open(&folder.file("a.toml")).scene(), window.scene());
}
