//! The CPU renderer.

use std::path::Path;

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
}
