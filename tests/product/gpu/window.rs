//! The real window, with real key presses and real saves.

use std::{fs, path::Path, thread::sleep, time::Duration};

use image::RgbImage;

use crate::{
    desktop::{Desktop, eventually},
    folder, program,
};

fn rendered(folder: &Path, arguments: &[&str]) -> RgbImage {
    assert!(program(folder).arg("render").args(arguments).args(["-o", "wanted.png"]).status().unwrap().success());
    image::open(folder.join("wanted.png")).unwrap().into_rgb8()
}

/// Presses each of these keys, with a pause in which the window can answer it.
fn press(desktop: &Desktop, keys: &str) {
    for key in keys.split(' ') {
        desktop.act(&format!("key {key} sleep 1"));
    }
}

#[test]
fn keys_play_the_room_and_the_view_is_what_render_draws() {
    let folder = folder();
    let room = |options: &[&str]| {
        rendered(folder.path(), &[&["globe-room", "--set", "motion.spin_speed=4"], options].concat())
    };
    let (mut desktop, _) = Desktop::open(folder.path(), &["--set", "object.globe.rotation=[0,0,0]"]);
    let upright = ["--set", "object.globe.rotation=[0,0,0]"];
    let until_shown = |desktop: &Desktop, options: &[&str]| {
        let wanted = room(&[&upright, options].concat());
        eventually(|| desktop.view() == wanted);
    };
    eventually(|| desktop.pixel(400, 550)[0] > 100);
    // The first H lists all the keys in place of the hints, and the second hides the card.
    desktop.act("key space key r key h key h");
    until_shown(&desktop, &[]);
    desktop.act("key n");
    until_shown(&desktop, &["--time", "1"]);

    // Into the corner, where the bounds put it whatever the timing.
    desktop.act("key r keydown a keydown w keydown q");
    let cornered = room(&[&upright[..], &["--set", "object.globe.position=[-99,-99,-99]"]].concat());
    eventually(|| desktop.view() == cornered);
    desktop.act("keyup a keyup w keyup q sleep 1 key ctrl+z");
    until_shown(&desktop, &[]);

    desktop.act("windowsize WINDOW 40 30 sleep 1 windowsize WINDOW 1300 300 sleep 1 windowunmap WINDOW sleep 1 windowmap WINDOW");
    desktop.act("windowsize WINDOW 1172 656 sleep 1 windowfocus WINDOW");
    until_shown(&desktop, &[]);
    // View, Renderer, CPU.
    press(&desktop, "F10 Right Right Down Down Down Down Right Down Return");
    until_shown(&desktop, &["--renderer", "cpu"]);

    desktop.act("key ctrl+q");
    eventually(|| desktop.program.try_wait().unwrap().is_some());
    assert!(desktop.program.wait().unwrap().success());
}

#[test]
fn every_way_of_saving_reaches_the_picture() {
    let folder = folder();
    let path = |name: &str| folder.path().join(name);
    let write =
        |name: &str, level: u8| fs::write(path(name), format!("render.background = '#{level:02x}0000'")).unwrap();
    let link = |to: &str, name: &str| std::os::unix::fs::symlink(to, path(name)).unwrap();
    let pause = || sleep(Duration::from_millis(400));
    let rename = |from: &str, to: &str| fs::rename(path(from), path(to)).unwrap();
    write("场景.toml", 5);
    let (desktop, _) = Desktop::open(folder.path(), &["场景.toml"]);
    let shown = || desktop.pixel(700, 300);
    let until_shown = |level: u8| eventually(|| shown() == [level, 0, 0]);
    until_shown(5);
    // With the panels hidden, a problem shows over the picture.
    press(&desktop, "p");

    write("场景.toml", 10);
    until_shown(10);
    write("new", 20);
    rename("new", "场景.toml");
    until_shown(20);

    rename("场景.toml", "backup");
    write("new", 30);
    pause();
    assert_eq!(shown(), [20, 0, 0]);
    rename("new", "场景.toml");
    until_shown(30);

    for (bad_text, level) in [(Some(""), 40), (Some("[render"), 50), (None, 60)] {
        match bad_text {
            Some(text) => fs::write(path("场景.toml"), text).unwrap(),
            None => fs::remove_file(path("场景.toml")).unwrap(),
        }
        eventually(|| desktop.pixel(30, 590) != [level - 10, 0, 0]);
        assert_eq!(shown(), [level - 10, 0, 0], "the problem shows over the last good picture");
        write("场景.toml", level);
        until_shown(level);
    }

    write("real", 70);
    link("real", "new");
    rename("new", "场景.toml");
    until_shown(70);
    write("real", 80);
    until_shown(80);
}

#[test]
fn a_tap_after_a_rest_is_given_none_of_the_rest() {
    let folder = folder();
    let file = folder.path().join("a.toml");
    fs::write(&file, "render.lighting = false\n[[object]]\nshape = 'sphere'\nposition = [0, 2, 0]\nsteered = true")
        .unwrap();
    let (desktop, _) = Desktop::open(folder.path(), &["a.toml"]);
    eventually(|| desktop.pixel(400, 300)[0] > 100);
    let saved_x = || {
        let scene: toml_edit::DocumentMut = fs::read_to_string(&file).unwrap().parse().unwrap();
        scene["object"][0]["position"][0].to_string().trim().parse::<f32>().unwrap()
    };
    for _ in 0..2 {
        sleep(Duration::from_secs(3));
        let before = saved_x();
        let start = std::time::Instant::now();
        desktop.act("keydown d sleep 0.1 keyup d sleep 0.2 key ctrl+s");
        eventually(|| saved_x() > before);
        // However slow the machine, no more time can have been played than has passed since the key went down.
        assert!(saved_x() - before <= 6.0 * start.elapsed().as_secs_f32(), "{before} to {}", saved_x());
    }
}

#[test]
fn the_first_window_fits_a_scaled_screen() {
    let folder = folder();
    let (desktop, _) = Desktop::open_with(folder.path(), &[], |command| {
        command.env("WINIT_X11_SCALE_FACTOR", "1.5");
    });
    let geometry = desktop.act("getwindowgeometry --shell WINDOW");
    let side = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse::<u32>().ok()).unwrap();
    assert!(side("WIDTH=") <= 1366 && side("HEIGHT=") <= 700, "{geometry}");
}

#[test]
fn on_opengl_the_window_shows_mapped_shadows_and_exports_the_figure_that_render_draws() {
    let folder = folder();
    let scene = ["lesson-shadow-maps", "--set", "shadows.show_map=false"];
    let (desktop, _) = Desktop::open_with(folder.path(), &scene, |command| {
        command.envs(crate::NO_VULKAN);
    });
    eventually(|| desktop.pixel(400, 250)[0] > 50);
    desktop.act(EXPORT_FIGURE);
    let figure = image::open(export_as(&desktop, folder.path(), "figure.png")).unwrap().into_rgb8();
    let wanted = rendered(folder.path(), &[&scene[..], &["--labels", "--size", "1920x960"]].concat());
    assert_eq!(crate::measure::agreement(&wanted, &figure), Ok(()));
}

/// Clicks File, and then its item that exports a figure.
const EXPORT_FIGURE: &str = "mousemove 26 16 sleep 1 click 1 sleep 1 mousemove 60 242 sleep 1 click 1 sleep 1";

/// Accepts the dialog that plans a figure, types a path over the suggested one, and waits for the file.
fn export_as(desktop: &Desktop, folder: &Path, name: &str) -> std::path::PathBuf {
    desktop.act(&format!("key Return sleep 3 key ctrl+a type {name}"));
    desktop.act("sleep 1 key Return");
    eventually(|| folder.join(name).exists());
    folder.join(name)
}

#[test]
fn the_window_exports_the_sweep_that_render_draws_and_then_shows_its_own_scene_again() {
    use image::AnimationDecoder;

    let folder = folder();
    let scene = "material.a = { specular = 1, shininess = 9 }\nlight = [{ position = [3, 5, 9] }]\n\
        object = [{ shape = 'sphere', material = 'a', radius = 5 }]";
    fs::write(folder.path().join("a.toml"), scene).unwrap();
    let (desktop, _) = Desktop::open(folder.path(), &["a.toml"]);
    let own_picture = rendered(folder.path(), &["a.toml"]);
    eventually(|| desktop.view() == own_picture);

    desktop.act(EXPORT_FIGURE);
    // Add the equation, and Sweep a value.
    desktop.act("mousemove 480 380 sleep 1 click 1 sleep 1 mousemove 720 293 sleep 1 click 1 sleep 1");
    let exported = export_as(&desktop, folder.path(), "window.gif");
    let arguments =
        "render a.toml -o render.gif --size 640x480 --labels --equation --sweep material.a.shininess=2..128:12";
    assert!(program(folder.path()).args(arguments.split(' ')).status().unwrap().success());

    let frames = |file: &Path| {
        let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(fs::read(file).unwrap())).unwrap();
        Vec::from_iter(decoder.into_frames().map(|frame| frame.unwrap().into_buffer()))
    };
    let frames_of_window = frames(&exported);
    assert!(frames_of_window.len() == 12 && frames_of_window[0].height() > 480);
    assert!(frames_of_window == frames(&folder.path().join("render.gif")));
    // The screen shows the pointer too, so that must be out of the view.
    desktop.act("mousemove 1300 700");
    eventually(|| desktop.view() == own_picture);
}

#[test]
fn a_game_shows_both_its_pictures_and_its_place_outlives_the_window() {
    let folder = folder();
    let (desktop, _) = Desktop::open(folder.path(), &["--practice", "mistakes-7"]);
    // The floor is near the foot of both pictures.
    eventually(|| [200, 600].into_iter().all(|x| desktop.pixel(x, 470)[0] > 80));
    press(&desktop, "3");
    let progress = folder.path().join("phong-lab/progress.json");
    eventually(|| fs::read_to_string(&progress).is_ok_and(|text| text.contains("\"wins\": 1")));
}
