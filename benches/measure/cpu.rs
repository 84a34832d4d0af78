//! The CPU renderer, and the diagnosis that is built on it.

use std::{path::Path, process::Command};

use phong_lab::bench::Scene;

use crate::{median, milliseconds, report, scaling};

pub fn run() {
    for antialias in [false, true] {
        let room = Scene::open(Path::new("globe-room"), &[&format!("render.antialias={antialias}")]);
        report(
            &format!("the room, antialias = {antialias}"),
            median((0..9).map(|_| milliseconds(|| room.trace()))),
            "ms",
        );
    }
    // A fresh scene each time, so that building its BVH counts.
    let first_picture = |scene: Scene| milliseconds(|| scene.trace());
    let [small, large] =
        [100_000, 1_000_000].map(|triangles| median((0..3).map(|_| first_picture(scaling::scene(1, 1, triangles)))));
    report(&format!("100,000 to 1,000,000 triangles: {small:.0} to {large:.0} ms"), large / small, "times");

    let picture = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    for scene in ["globe-room", "sphere-chart", "tests/opengl/cases/eight-lights.toml"] {
        Scene::open(Path::new(scene), &["render.mistakes=gamma,no-ambient"]).trace().save(&picture).unwrap();
        let mut compare = Command::new(env!("CARGO_BIN_EXE_phong-lab"));
        compare.args(["compare", scene]).arg(picture.path());
        let time =
            milliseconds(|| assert!(String::from_utf8_lossy(&compare.output().unwrap().stdout).contains("[gamma]")));
        report(&format!("compare {scene}"), time / 1e3, "s");
    }
}
