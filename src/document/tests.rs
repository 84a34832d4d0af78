use std::{fs, thread::sleep, time::Duration};

use bevy::math::{UVec2, Vec3};

use super::*;
use crate::{
    assembly::Assembly,
    scene::{Item, builtin},
    shader,
    testing::{Folder, document, encoded, eventually, on_gpu, plain_png},
};

fn scene_text(shininess: u32) -> String {
    format!(
        "[material.a]\nshininess = {shininess}\n\n[[object]]\nshape = 'sphere'\nmaterial = 'a'\nradius = 9\nsteered = true\n"
    )
}

fn shininess(document: &Document) -> f32 {
    document.scene.materials[0].optics.shininess
}

#[track_caller]
fn until(document: &mut Document, holds: impl Fn(&Document) -> bool) {
    eventually(|| {
        document.poll();
        holds(document) && !document.is_loading()
    });
}

fn middle_pixel(document: &Document) -> [u8; 3] {
    on_gpu(&Assembly::new(document.scene.clone(), &document.resources, None).into(), 0.0, UVec2::splat(9))[(4, 4)].0
}

#[test]
fn a_gesture_is_one_step_of_history() {
    let mut document = document(&Folder::new().write("a.toml", scene_text(1)));
    for step in [2.0, 3.0, 4.0, 5.0] {
        document.edit(Some(Gesture::Pointer), |scene| scene.materials[0].optics.shininess = step);
        if step == 4.0 {
            document.history.end(Gesture::Pointer);
        }
    }
    let values = [Document::undo, Document::undo, Document::redo]
        .map(|go| (go(&mut document), shininess(&document), document.is_dirty()));
    assert_eq!(values, [((), 4.0, true), ((), 1.0, false), ((), 4.0, true)]);
}

#[test]
fn an_edit_that_breaks_the_scene_is_refused() {
    let mut document = document(&builtin::source("blank"));
    document.edit(None, |scene| scene.objects[0].scale = Vec3::ZERO);
    assert_eq!((document.refusal.as_ref().unwrap().cause.key, document.is_dirty()), ("zero-scale", false));
}

#[test]
fn an_edit_made_while_another_scene_loads_is_not_lost() {
    let (mut document, next) = (document(&builtin::source("blank")), builtin::source("sphere-chart"));
    document.open(next.clone());
    document.edit(None, |scene| scene.materials[0].optics.shininess = 9.0);
    until(&mut document, |_| true);
    assert_eq!((shininess(&document), document.interrupted), (9.0, Some(next)));
}

#[test]
fn a_bad_save_keeps_the_scene_until_it_is_mended() {
    let folder = Folder::new();
    let mut document = document(&folder.write("a.toml", scene_text(1)));
    let missing = scene_text(3).replace("shininess", "texture = 'new.png'\nshininess");
    for (text, cause) in [
        ("", "file-empty"),
        ("[material", "toml-syntax"),
        ("[camera]\nfov = -1", "out-of-range"),
        (&missing, "named-file-missing"),
    ] {
        folder.write("a.toml", text);
        until(&mut document, |it| it.problems().first().is_some_and(|problem| problem.cause.key == cause));
        assert_eq!(shininess(&document), 1.0);
    }
    folder.write("new.png", plain_png(2, [9; 3]));
    until(&mut document, |it| it.problems().is_empty() && shininess(it) == 3.0);
}

#[test]
fn a_reload_keeps_what_the_file_did_not_change_and_can_be_undone() {
    let folder = Folder::new();
    let mut document = document(&folder.write("a.toml", scene_text(1)));
    document.selection = Some(document.scene.objects[0].id());
    document.edit(None, |scene| {
        (scene.camera.position.x, scene.objects[0].position.y, scene.materials[0].optics.shininess) = (3.0, 2.0, 50.0)
    });
    folder.write("a.toml", format!("[[object]]\nshape = 'box'\n\n{}", scene_text(7)));
    until(&mut document, |it| shininess(it) == 7.0);
    assert_eq!((document.scene.camera.position.x, document.scene.objects[1].position.y), (3.0, 2.0));
    assert_eq!(document.selection, Some(document.scene.objects[1].id()));
    assert_eq!(document.notices[0].cause.key, "reload-conflict");
    document.undo();
    assert_eq!(shininess(&document), 50.0);
}

#[test]
fn our_own_save_reloads_nothing() {
    let file = Folder::new();
    let mut document = document(&file.write("a.toml", scene_text(1)));
    document.edit(None, |scene| scene.materials[0].optics.shininess = 2.0);
    assert!(document.save_as(file.file("a.toml").path()) && !document.is_dirty());
    let revision = document.revision;
    sleep(Duration::from_millis(300));
    until(&mut document, |_| true);
    assert_eq!(document.revision, revision);
}

#[test]
fn a_failed_save_is_told_of_until_its_cause_goes() {
    let folder = Folder::new();
    let file = folder.write("a.toml", scene_text(1));
    let mut document = document(&file);
    document.edit(None, |scene| scene.materials[0].optics.shininess = 2.0);
    let writable = fs::metadata(file.path()).unwrap().permissions();
    let mut locked = writable.clone();
    locked.set_readonly(true);
    fs::set_permissions(file.path(), locked).unwrap();
    until(&mut document, |it| it.file_stamp == file.stamp());
    assert!(!document.save_as(file.path()) && document.is_dirty());
    assert_eq!(document.problems()[0].cause.key, "file-unwritable");
    sleep(Duration::from_millis(20));
    fs::set_permissions(file.path(), writable).unwrap();
    until(&mut document, |it| it.problems().is_empty());
}

#[test]
fn only_a_missing_or_empty_file_may_be_replaced_unasked() {
    let folder = Folder::new();
    let file = folder.write("a.toml", scene_text(1));
    let document = document(&file);
    assert!(!document.save_would_overwrite());
    let commented = |comment: &[u8]| [scene_text(1).as_bytes(), b"# ", comment].concat();
    for (bytes, asks) in [
        (commented(b"\xd6\xd0\xce\xc4"), true),
        (commented(b"caf\xe9"), true),
        (commented(&vec![b'x'; 5 << 20]), true),
        (b"half typed [".to_vec(), true),
        (b" \n".to_vec(), false),
        (Vec::new(), false),
    ] {
        folder.write("a.toml", bytes);
        assert_eq!(document.save_would_overwrite(), asks);
    }
    fs::remove_file(file.path()).unwrap();
    assert!(!document.save_would_overwrite());
}

#[test]
#[cfg(unix)]
fn saving_through_a_dangling_link_keeps_the_link() {
    let folder = Folder::new();
    let (link, real) = (folder.file("link.toml"), folder.file("work/real.toml"));
    std::os::unix::fs::symlink("work/real.toml", link.path()).unwrap();
    assert!(document(&builtin::source("blank")).save_as(link.path()));
    assert!(link.path().is_symlink() && real.path().is_file());
}

#[test]
fn each_window_keeps_its_own_edits_and_they_come_back_once() {
    let folder = Folder::new();
    let (file, root) = (folder.write("a.toml", scene_text(1)), Some(folder.file("recovery").path().to_owned()));
    let windows = [2.0, 3.0].map(|value| {
        let (mut document, mut recovery) = (document(&file), Recovery::new(root.clone()));
        assert!(recovery.offer.is_none(), "a running window's copy is its own");
        document.edit(None, |scene| scene.materials[0].optics.shininess = value);
        recovery.follow(&mut document, &Waker::default());
        assert_eq!(recovery.copy.write(), Ok(true));
        recovery
    });
    drop(windows);
    let mut found = [(); 2].map(|()| {
        let (mut document, mut recovery) = (document(&builtin::source("blank")), Recovery::new(None));
        eventually(|| {
            recovery = Recovery::new(root.clone());
            recovery.offer.is_some()
        });
        let count = || fs::read_dir(root.as_ref().unwrap()).unwrap().count();
        let before = count();
        recovery.restore(&mut document);
        until(&mut document, |it| it.target == file);
        recovery.follow(&mut document, &Waker::default());
        assert_eq!(recovery.copy.write(), Ok(true));
        eventually(|| {
            recovery.follow(&mut document, &Waker::default());
            count() == before
        });
        assert!(document.is_dirty());
        recovery.forget();
        shininess(&document)
    });
    found.sort_by(f32::total_cmp);
    assert_eq!(found, [2.0, 3.0]);
    assert!(Recovery::new(root).offer.is_none());
}

#[test]
fn a_model_on_show_is_saved_as_an_ordinary_scene() {
    let folder = Folder::new();
    let mut shown = document(&folder.write("模型/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"));
    let saved = folder.file("show.toml");
    assert!(shown.path().is_none() && shown.save_as(saved.path()));
    assert_eq!(document(&saved).scene, shown.scene);
}

#[test]
fn textures_models_and_their_libraries_reload() {
    let folder = Folder::new();
    let obj = |side: u32| format!("mtllib m.mtl\nusemtl m\nv -{side} -9 0\nv {side} -9 0\nv 0 30 0\nf 1 2 3\n");
    folder.write("m.obj", obj(30));
    folder.write("m.mtl", "newmtl m\nKd 1 1 1\nmap_Kd t.png");
    folder.write("t.png", plain_png(2, [255, 0, 0]));
    let mut document =
        document(&folder.write("a.toml", "render.lighting = false\nobject = [{ shape = 'mesh', file = 'm.obj' }]"));
    assert_eq!(middle_pixel(&document), [255, 0, 0]);

    folder.write(
        "t.png",
        encoded(image::RgbImage::from_pixel(33, 7, image::Rgb([0, 255, 255])), image::ImageFormat::Bmp),
    );
    until(&mut document, |it| middle_pixel(it) == [0, 255, 255]);
    folder.write("t.png", "not a picture");
    until(&mut document, |it| !it.problems().is_empty());
    assert_eq!(middle_pixel(&document), [0, 255, 255]);
    folder.write("m.mtl", "newmtl m\nKd 0 1 0");
    until(&mut document, |it| middle_pixel(it) == [0, 255, 0] && it.problems().is_empty());
    folder.write("m.obj", obj(0));
    until(&mut document, |it| middle_pixel(it) == [0, 0, 0]);
}

#[test]
fn a_shader_reloads_and_a_broken_one_keeps_the_picture() {
    let folder = Folder::new();
    folder.write("l.wgsl", shader::BUILT_IN);
    let mut document = document(&folder.write("a.toml", format!("lighting.shader = 'l.wgsl'\n{}", scene_text(1))));
    let pink =
        shader::BUILT_IN.replace("saturate(saturate(primary) * texel + saturate(highlight))", "vec3f(1.0, 0.0, 1.0)");
    folder.write("l.wgsl", &pink);
    until(&mut document, |it| middle_pixel(it) == [255, 0, 255]);
    folder.write("l.wgsl", pink.replace("vec3f(1.0, 0.0, 1.0)", "1.0"));
    until(&mut document, |it| it.problems().first().is_some_and(|problem| problem.place.is_some()));
    assert_eq!(middle_pixel(&document), [255, 0, 255]);
}
