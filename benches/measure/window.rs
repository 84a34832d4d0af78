//! The real program under Xvfb, timed by what reaches the screen.

use std::{fs, process::Command, thread::sleep, time::Duration};

use crate::{
    desktop::{Desktop, eventually},
    median, milliseconds, report,
    viewers::torus_obj,
};

/// A number from the process's `/proc` status.
fn status(desktop: &Desktop, name: &str) -> f64 {
    let text = fs::read_to_string(format!("/proc/{}/status", desktop.program.id())).unwrap();
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().nth(1)?.parse().ok()).unwrap()
}

fn megabytes(desktop: &Desktop) -> f64 {
    status(desktop, "VmRSS") / 1024.0
}

/// In hundredths of a second.
fn processor_time(desktop: &Desktop) -> f64 {
    let text = fs::read_to_string(format!("/proc/{}/stat", desktop.program.id())).unwrap();
    text.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum()
}

/// Also returns the seconds until the floor showed.
fn open_room(folder: &tempfile::TempDir, arguments: &[&str]) -> (Desktop, f64) {
    let (desktop, start) = Desktop::open(folder.path(), arguments);
    eventually(|| desktop.pixel(400, 550)[0] > 60);
    (desktop, start.elapsed().as_secs_f64())
}

pub fn idle() {
    let folder = tempfile::tempdir().unwrap();
    report("start to first picture", median((0..5).map(|_| open_room(&folder, &[]).1)), "s");
    let (desktop, _) = open_room(&folder, &[]);
    sleep(Duration::from_secs(5));
    report("memory in the room", megabytes(&desktop), "MB");
    drop(desktop);

    let (desktop, _) = open_room(&folder, &[&editable_room(&folder)]);
    desktop.act("key space sleep 2");
    // The main thread draws the frames, so if it never wakes there are none.
    let time = processor_time(&desktop);
    let wakings = status(&desktop, "voluntary_ctxt_switches");
    let picture = desktop.view();
    sleep(Duration::from_secs(10));
    assert!(desktop.view() == picture);
    report("paused: share of a core", (processor_time(&desktop) - time) / 10.0, "%");
    report("paused: wakings of the main thread in 10 s", status(&desktop, "voluntary_ctxt_switches") - wakings, "");
}

fn editable_room(folder: &tempfile::TempDir) -> String {
    assert!(
        Command::new(env!("CARGO_BIN_EXE_phong-lab")).arg("new").arg(folder.path()).output().unwrap().status.success()
    );
    folder.path().join("scenes/globe-room.toml").to_str().unwrap().to_owned()
}

pub fn reload() {
    let folder = tempfile::tempdir().unwrap();
    let scene = editable_room(&folder);
    let shader = folder.path().join("shaders/lighting.wgsl");
    let [scene_text, shader_text] = [scene.as_ref(), shader.as_path()].map(|path| fs::read_to_string(path).unwrap());
    let (desktop, _) = open_room(&folder, &[&scene]);
    desktop.act("key space sleep 1");
    let until_changed = |save: &dyn Fn()| {
        let before = desktop.pixel(400, 448);
        save();
        milliseconds(|| eventually(|| desktop.pixel(400, 448) != before))
    };
    let at_rest = |time: f64| {
        sleep(Duration::from_millis(700));
        time
    };
    let save_scene = |round: usize| {
        fs::write(&scene, scene_text.replace("opacity = 0.5", ["opacity = 0.2", "opacity = 0.7"][round % 2])).unwrap()
    };
    report("scene saved to picture", median((0..10).map(|round| at_rest(until_changed(&|| save_scene(round))))), "ms");

    // The shader differs in every run, so that the driver cannot take it from its cache.
    let unique = std::process::id() as f32 * 1e-9;
    let dimmed = |round: u8| {
        shader_text.replace("strength * diffuse", &format!("{} * diffuse", 0.9 - 0.1 * f32::from(round) + unique))
    };
    let times = (0..5).map(|round| at_rest(until_changed(&|| fs::write(&shader, dimmed(round)).unwrap())));
    report("shader saved to picture", median(times), "ms");

    let texture = folder.path().join("textures/floor.jpg");
    let pixels = fs::read(&texture).unwrap();
    for round in 0..1000 {
        until_changed(&|| {
            fs::write(&texture, &pixels).unwrap();
            save_scene(round);
        });
        if round == 9 || round == 999 {
            at_rest(0.0);
            report(&format!("memory after {} reloads of scene and texture", round + 1), megabytes(&desktop), "MB");
        }
    }
}

pub fn import() {
    let folder = tempfile::tempdir().unwrap();
    for triangles in [100_000, 1_000_000] {
        fs::write(folder.path().join("model.obj"), torus_obj(triangles)).unwrap();
        let runs = [(); 3].map(|()| {
            let (desktop, seconds) = open_room(&folder, &["model.obj"]);
            let [red, _, blue] = desktop.pixel(400, 170);
            assert_eq!(red, blue, "the grey model is in front of the blue wall");
            (seconds, status(&desktop, "VmHWM") / 1024.0)
        });
        report(&format!("OBJ of {triangles} triangles: start to picture"), median(runs.map(|run| run.0)), "s");
        report(&format!("OBJ of {triangles} triangles: peak memory"), median(runs.map(|run| run.1)), "MB");
    }
}

pub fn soak() {
    let folder = tempfile::tempdir().unwrap();
    let (desktop, _) = open_room(&folder, &[]);
    for minute in 1..=10 {
        for key in ["a", "w", "e", "Left", "d", "s", "q", "Up"].iter().cycle().take(30) {
            desktop.act(&format!("keydown {key} sleep 2 keyup {key}"));
        }
        report(&format!("memory after {minute} minutes of play"), megabytes(&desktop), "MB");
    }
}
