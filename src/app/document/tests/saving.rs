//! Tests that saving loses neither the edits nor a file.

use std::{fs, thread::sleep, time::Duration};

use super::{TestWindow, scene_text};
use crate::app::{document::*, prelude::*};
use crate::scene::builtin;
use crate::testing::Folder;

#[test]
fn a_failed_save_is_reported_until_its_cause_goes() {
    let folder = Folder::new();
    let file = folder.write("a.toml", scene_text(1));
    let mut window = TestWindow::open(&file);
    window.set_shininess(2.0);
    let writable = fs::metadata(file.path()).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(file.path(), read_only).unwrap();
    window.update_until(|window| window.get::<Document>().stamp == file.stamp());

    assert!(!window.save(&file));
    assert!(window.is_dirty());
    assert_eq!(window.problems(), ["file-unwritable"]);

    sleep(Duration::from_millis(20));
    fs::set_permissions(file.path(), writable).unwrap();
    window.update_until(|window| window.problems().is_empty());
}

#[test]
fn only_a_missing_or_empty_file_may_be_replaced_unasked() {
    let folder = Folder::new();
    let file = folder.write("a.toml", scene_text(1));
    let window = TestWindow::open(&file);
    let document = window.get::<Document>();
    assert!(!document.save_would_overwrite());

    let commented = |comment: &[u8]| [scene_text(1).as_bytes(), b"# ", comment].concat();
    for (bytes, must_ask) in [
        (commented(b"\xd6\xd0\xce\xc4"), true),
        (commented(b"caf\xe9"), true),
        (commented(&vec![b'x'; 17 << 20]), true),
        (b"half typed [".to_vec(), true),
        (b" \n".to_vec(), false),
        (Vec::new(), false),
    ] {
        folder.write("a.toml", bytes);
        assert_eq!(document.save_would_overwrite(), must_ask);
    }

    fs::remove_file(file.path()).unwrap();
    assert!(!document.save_would_overwrite());
}

#[test]
#[cfg(unix)]
fn saving_through_a_dangling_link_keeps_the_link() {
    let folder = Folder::new();
    let link = folder.file("link.toml");
    let real = folder.file("work/real.toml");
    std::os::unix::fs::symlink("work/real.toml", link.path()).unwrap();
    assert!(TestWindow::open(&builtin::source("blank")).save(&link));
    assert!(link.path().is_symlink());
    assert!(real.path().is_file());
}

#[test]
fn a_model_on_show_is_saved_as_an_ordinary_scene() {
    let folder = Folder::new();
    let mut shown = TestWindow::open(&folder.write("模型/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"));
    let saved = folder.file("show.toml");
    assert!(shown.get::<Document>().own_file().is_none());
    assert!(shown.save(&saved));
    assert_eq!(TestWindow::open(&saved).scene(), shown.scene());
}
