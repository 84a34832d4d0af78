use std::{fs, thread::sleep, time::Duration};

use super::*;
use crate::plugin::shader;
use crate::scene::{Item, builtin};
use crate::testing::{Folder, edit, encoded, eventually, lab, on_gpu, plain_png};

fn scene_text(shininess: u32) -> String {
    format!(
        "[material.a]\nshininess = {shininess}\n\n[[object]]\nshape = 'sphere'\nmaterial = 'a'\nradius = 9\nsteered = true\n"
    )
}

struct Window(App);

impl Window {
    fn open(target: &Source) -> Self {
        Self(lab(target))
    }

    fn get<R: Resource>(&self) -> &R {
        self.0.world().resource()
    }

    fn scene(&self) -> &Scene {
        self.get::<CurrentScene>()
    }

    fn is_dirty(&self) -> bool {
        self.get::<Document>().is_dirty(self.get())
    }

    fn shininess(&self) -> f32 {
        self.scene().materials[0].optics.shininess
    }

    fn set_shininess(&mut self, value: f32) {
        edit(self.0.world_mut(), Some(Gesture::Pointer), |scene| scene.materials[0].optics.shininess = value);
    }

    fn ask<E: for<'a> Event<Trigger<'a>: Default>>(&mut self, request: E) {
        self.0.world_mut().trigger(request);
        self.0.update();
    }

    fn save(&mut self, file: &Source) -> bool {
        self.ask(Save(file.clone()));
        *self.get::<SaveStatus>() == SaveStatus::Done
    }

    fn problems(&mut self) -> Vec<&'static str> {
        self.0.world_mut().run_system_cached(problems).unwrap().iter().map(|it| it.cause.key).collect()
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&mut Self) -> bool) {
        eventually(|| {
            self.0.update();
            holds(self) && self.0.world_mut().run_system_cached(|it: Loading| it.time()).unwrap().is_none()
        });
    }

    fn middle_pixel(&self) -> [u8; 3] {
        on_gpu(self.get::<ActiveScene>(), 0.0, UVec2::splat(9))[(4, 4)].0
    }
}

#[test]
fn a_gesture_is_one_step_of_history() {
    let mut window = Window::open(&Folder::new().write("a.toml", scene_text(1)));
    for step in [2.0, 3.0, 4.0, 5.0] {
        window.set_shininess(step);
        if step == 4.0 {
            window.0.world_mut().resource_mut::<History>().end(Gesture::Pointer);
        }
    }
    let values =
        [Edit::Undo, Edit::Undo, Edit::Redo].map(|step| (window.ask(step), window.shininess(), window.is_dirty()));
    assert_eq!(values, [((), 4.0, true), ((), 1.0, false), ((), 4.0, true)]);
}

#[test]
fn an_edit_that_breaks_the_scene_is_refused() {
    let mut window = Window::open(&builtin::source("blank"));
    edit(window.0.world_mut(), None, |scene| scene.objects[0].scale = Vec3::ZERO);
    assert_eq!((window.get::<Refusal>().0.as_ref().unwrap().cause.key, window.is_dirty()), ("zero-scale", false));
}

#[test]
fn an_edit_made_while_another_scene_loads_is_not_lost() {
    let mut window = Window::open(&builtin::source("blank"));
    window.0.add_observer(|it: On<Interrupted>, mut commands: Commands| {
        commands.spawn(Name::new(it.0.as_ref().unwrap().target.file_name()));
    });
    window.0.world_mut().trigger(Open::file(builtin::source("sphere-chart")));
    window.set_shininess(9.0);
    window.until(|it| it.0.world_mut().query::<&Name>().iter(it.0.world()).any(|name| &**name == "sphere-chart.toml"));
    assert_eq!(window.shininess(), 9.0);
}

#[test]
fn a_bad_save_keeps_the_scene_until_it_is_mended() {
    let folder = Folder::new();
    let mut window = Window::open(&folder.write("a.toml", scene_text(1)));
    let missing = scene_text(3).replace("shininess", "texture = 'new.png'\nshininess");
    for (text, cause) in [
        ("", "file-empty"),
        ("[material", "toml-syntax"),
        ("[camera]\nfov = -1", "out-of-range"),
        (&missing, "named-file-missing"),
    ] {
        folder.write("a.toml", text);
        window.until(|it| it.problems() == [cause]);
        assert_eq!(window.shininess(), 1.0);
    }
    folder.write("new.png", plain_png(2, [9; 3]));
    window.until(|it| it.problems().is_empty() && it.shininess() == 3.0);
}

#[test]
fn a_reload_keeps_what_the_file_did_not_change_and_can_be_undone() {
    let folder = Folder::new();
    let mut window = Window::open(&folder.write("a.toml", scene_text(1)));
    window.0.insert_resource(Selection(Some(window.scene().objects[0].id())));
    edit(window.0.world_mut(), None, |scene| {
        (scene.camera.position.x, scene.objects[0].position.y, scene.materials[0].optics.shininess) = (3.0, 2.0, 50.0)
    });
    folder.write("a.toml", format!("[[object]]\nshape = 'box'\n\n{}", scene_text(7)));
    window.until(|it| it.shininess() == 7.0);
    assert_eq!((window.scene().camera.position.x, window.scene().objects[1].position.y), (3.0, 2.0));
    assert_eq!(window.get::<Selection>().0, Some(window.scene().objects[1].id()));
    assert_eq!(window.get::<Notices>().iter().next().unwrap().cause.key, "reload-conflict");
    window.ask(Edit::Undo);
    assert_eq!(window.shininess(), 50.0);
}

#[test]
fn our_own_save_reloads_nothing_and_memory_serves_as_a_disk() {
    let file = builtin::source("").resolve("memory:lab/a.toml");
    file.write(format!("material.b.texture = 'T.png'\n{}", scene_text(1)).as_bytes()).unwrap();
    file.resolve("T.png").write(&plain_png(2, [9; 3])).unwrap();
    let mut window = Window::open(&file);
    window.set_shininess(2.0);
    assert!(window.save(&file) && !window.is_dirty());
    let shown = window.get::<ActiveScene>().clone();
    sleep(Duration::from_millis(300));
    window.until(|_| true);
    assert!(Arc::ptr_eq(&shown, window.get::<ActiveScene>()));
    file.write(scene_text(7).as_bytes()).unwrap();
    window.until(|it| it.shininess() == 7.0);
}

#[test]
fn a_failed_save_is_told_of_until_its_cause_goes() {
    let folder = Folder::new();
    let file = folder.write("a.toml", scene_text(1));
    let mut window = Window::open(&file);
    window.set_shininess(2.0);
    let writable = fs::metadata(file.path()).unwrap().permissions();
    let mut locked = writable.clone();
    locked.set_readonly(true);
    fs::set_permissions(file.path(), locked).unwrap();
    window.until(|it| it.get::<Document>().stamp == file.stamp());
    assert!(!window.save(&file) && window.is_dirty());
    assert_eq!(window.problems(), ["file-unwritable"]);
    sleep(Duration::from_millis(20));
    fs::set_permissions(file.path(), writable).unwrap();
    window.until(|it| it.problems().is_empty());
}

#[test]
fn only_a_missing_or_empty_file_may_be_replaced_unasked() {
    let folder = Folder::new();
    let file = folder.write("a.toml", scene_text(1));
    let window = Window::open(&file);
    let document = window.get::<Document>();
    assert!(!document.save_would_overwrite());
    let commented = |comment: &[u8]| [scene_text(1).as_bytes(), b"# ", comment].concat();
    for (bytes, asks) in [
        (commented(b"\xd6\xd0\xce\xc4"), true),
        (commented(b"caf\xe9"), true),
        (commented(&vec![b'x'; 17 << 20]), true),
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
    assert!(Window::open(&builtin::source("blank")).save(&link));
    assert!(link.path().is_symlink() && real.path().is_file());
}

#[test]
fn each_window_keeps_its_own_edits_and_they_come_back_once() {
    let folder = Folder::new();
    let (file, root) = (folder.write("a.toml", scene_text(1)), Some(folder.file("recovery")));
    let start = |target: &Source| {
        let mut window = Window::open(target);
        window.0.insert_resource(Recovery::new(root.clone()));
        window
    };
    let windows = [2.0, 3.0].map(|value| {
        let mut window = start(&file);
        assert!(window.get::<Recovery>().offer.is_none(), "a running window's copy is its own");
        window.set_shininess(value);
        window.until(|it| it.get::<Recovery>().copy.write() == Ok(true));
        window
    });
    drop(windows);
    let mut found = [(); 2].map(|()| {
        eventually(|| Recovery::new(root.clone()).offer.is_some());
        let mut window = start(&builtin::source("blank"));
        let offer = window.get::<Recovery>().offer.as_ref().unwrap();
        window.ask(Restore(offer.work().unwrap().into()));
        window.until(|it| it.get::<Document>().target == file && it.is_dirty());
        window.0.world_mut().write_message(AppExit::Success);
        window.0.update();
        window.shininess()
    });
    found.sort_by(f32::total_cmp);
    assert_eq!(found, [2.0, 3.0]);
    assert!(Recovery::new(root).offer.is_none());
}

#[test]
fn a_released_recovery_copy_is_restored_whole() {
    let folder = Folder::new();
    folder.write("recovery/a/opened.txt", include_str!("../../../tests/released/9070157/recovery/opened.txt"));
    folder.write("recovery/a/scene.toml", include_str!("../../../tests/released/9070157/recovery/scene.toml"));
    let mut window = Window::open(&builtin::source("blank"));
    let recovery = Recovery::new(Some(folder.file("recovery")));
    window.ask(Restore(recovery.offer.as_ref().unwrap().work().unwrap().into()));
    window.until(|it| it.get::<Document>().target.file_name() == "a.toml" && it.is_dirty());
    assert_eq!(window.scene().objects[0].position, Vec3::new(4.0, 2.0, 0.0));
    assert!(window.get::<Document>().text_of(window.scene()).text.starts_with("# My ball."));
}

#[test]
fn steering_is_unsaved_work_in_the_users_own_file_wherever_that_is_kept() {
    let dropped = Source::Memory("steering/a.toml".into());
    dropped.write(scene_text(1).as_bytes()).unwrap();
    let folder = Folder::new();
    for (file, is_work) in
        [(dropped, true), (folder.write("a.toml", scene_text(1)), true), (builtin::source(builtin::DEFAULT), false)]
    {
        let mut window = Window::open(&file);
        edit(window.0.world_mut(), Some(Gesture::Keys), |scene| scene.objects[0].position.x += 1.0);
        assert_eq!(window.is_dirty(), is_work, "{file}");
    }
}

#[test]
fn a_model_on_show_is_saved_as_an_ordinary_scene() {
    let folder = Folder::new();
    let mut shown = Window::open(&folder.write("模型/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"));
    let saved = folder.file("show.toml");
    assert!(shown.get::<Document>().own_file().is_none() && shown.save(&saved));
    assert_eq!(Window::open(&saved).scene(), shown.scene());
}

#[test]
fn textures_models_and_their_libraries_reload() {
    let folder = Folder::new();
    let obj = |side: u32| format!("mtllib m.mtl\nusemtl m\nv -{side} -9 0\nv {side} -9 0\nv 0 30 0\nf 1 2 3\n");
    folder.write("m.obj", obj(30));
    folder.write("m.mtl", "newmtl m\nKd 1 1 1\nmap_Kd t.png");
    folder.write("t.png", plain_png(2, [255, 0, 0]));
    let mut window =
        Window::open(&folder.write("a.toml", "render.lighting = false\nobject = [{ shape = 'mesh', file = 'm.obj' }]"));
    assert_eq!(window.middle_pixel(), [255, 0, 0]);

    folder.write(
        "t.png",
        encoded(image::RgbImage::from_pixel(33, 7, image::Rgb([0, 255, 255])), image::ImageFormat::Bmp),
    );
    window.until(|it| it.middle_pixel() == [0, 255, 255]);
    folder.write("t.png", "not a picture");
    window.until(|it| !it.problems().is_empty());
    assert_eq!(window.middle_pixel(), [0, 255, 255]);
    folder.write("m.mtl", "newmtl m\nKd 0 1 0");
    window.until(|it| it.middle_pixel() == [0, 255, 0] && it.problems().is_empty());
    folder.write("m.obj", obj(0));
    window.until(|it| it.middle_pixel() == [0, 0, 0]);
}

#[test]
fn a_shader_reloads_and_a_broken_one_keeps_the_picture() {
    let folder = Folder::new();
    folder.write("l.wgsl", shader::BUILT_IN);
    let mut window = Window::open(&folder.write("a.toml", format!("lighting.shader = 'l.wgsl'\n{}", scene_text(1))));
    let pink =
        shader::BUILT_IN.replace("saturate(saturate(primary) * texel + saturate(highlight))", "vec3f(1.0, 0.0, 1.0)");
    folder.write("l.wgsl", &pink);
    window.until(|it| it.middle_pixel() == [255, 0, 255]);
    folder.write("l.wgsl", pink.replace("vec3f(1.0, 0.0, 1.0)", "1.0"));
    window.until(|it| it.problems() == ["shader-invalid"]);
    assert_eq!(window.middle_pixel(), [255, 0, 255]);
}

#[test]
fn a_courses_file_reloads_and_is_never_the_one_to_save_to() {
    let (folder, text) =
        (Folder::new(), |shininess| format!("camera 0 0 5 0 0 0 0 1 0 30\nshininess {shininess}\nsphere 0 0 0 1"));
    let mut window = Window::open(&folder.write("a.test", text(1)));
    folder.write("a.test", text(7));
    window.until(|it| it.shininess() == 7.0);
    assert!(window.get::<Document>().own_file().is_none() && window.save(&folder.file("a.toml")));
    assert_eq!(Window::open(&folder.file("a.toml")).scene(), window.scene());
}
