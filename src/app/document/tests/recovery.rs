//! Tests of the recovery copy.

use super::{TestWindow, scene_text};
use crate::app::{document::*, prelude::*};
use crate::scene::builtin;
use crate::testing::{Folder, eventually};

#[test]
fn each_window_keeps_its_own_edits_and_they_come_back_once() {
    let folder = Folder::new();
    let file = folder.write("a.toml", scene_text(1));
    let root = Some(folder.file("recovery"));
    let start = |target: &Source| {
        let mut window = TestWindow::open(target);
        window.app.insert_resource(Recovery::new(root.clone()));
        window
    };

    let mut windows = Vec::new();
    for shininess in [2.0, 3.0] {
        let mut window = start(&file);
        assert!(window.get::<Recovery>().offer.is_none(), "a running window's copy is its own");
        window.set_shininess(shininess);
        window.update_until(|window| window.get::<Recovery>().copy.write() == Ok(true));
        windows.push(window);
    }
    // Windows that are dropped without an `AppExit` leave their copies behind, as in a crash.
    drop(windows);

    let mut restored = Vec::new();
    for _ in 0..2 {
        eventually(|| Recovery::new(root.clone()).offer.is_some());
        let mut window = start(&builtin::source("blank"));
        let offer = window.get::<Recovery>().offer.as_ref().unwrap();
        window.trigger(Restore(offer.work().unwrap().into()));
        window.update_until(|window| window.get::<Document>().target == file && window.is_dirty());
        window.world_mut().write_message(AppExit::Success);
        window.app.update();
        restored.push(window.shininess());
    }
    restored.sort_by(f32::total_cmp);
    assert_eq!(restored, [2.0, 3.0]);
    assert!(Recovery::new(root).offer.is_none());
}

#[test]
fn a_released_recovery_copy_is_restored_whole() {
    let folder = Folder::new();
    folder.write("recovery/a/opened.txt", include_str!("../../../../tests/released/9070157/recovery/opened.txt"));
    folder.write("recovery/a/scene.toml", include_str!("../../../../tests/released/9070157/recovery/scene.toml"));
    let mut window = TestWindow::open(&builtin::source("blank"));
    let recovery = Recovery::new(Some(folder.file("recovery")));
    window.trigger(Restore(recovery.offer.as_ref().unwrap().work().unwrap().into()));
    window.update_until(|window| window.get::<Document>().target.file_name() == "a.toml" && window.is_dirty());
    assert_eq!(window.scene().objects[0].position, Vec3::new(4.0, 2.0, 0.0));
    assert!(window.get::<Document>().text_of(window.scene()).text.starts_with("# My ball."));
}
