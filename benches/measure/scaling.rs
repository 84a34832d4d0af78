//! How the GPU's frame time grows with casters, lights and triangles.

use std::fs;

use phong_lab::bench::{Gpu, Scene};

use crate::{median, milliseconds, report};

/// Spheres of about `triangles` each, in a grid over a floor.
pub fn scene(casters: u32, lights: u32, triangles: u32) -> Scene {
    let mut text = "camera.position = [0, 12, 15]\nrender.antialias = false\n".to_owned();
    text += "[[object]]\nshape = 'quad'\ncorners = [[-12, 0, 9], [12, 0, 9], [12, 0, -12], [-12, 0, -12]]\n";
    let side = f64::from(casters).sqrt().ceil() as u32;
    let cuts = f64::from(triangles / 2).sqrt().round();
    for index in 0..casters {
        let [x, z] = [index % side, index / side].map(|step| (f64::from(step) + 0.5) / f64::from(side) * 14.0 - 7.0);
        let radius = 4.0 / f64::from(side);
        text += &format!(
            "[[object]]\nshape = 'sphere'\nradius = {radius}\nslices = {cuts}\nstacks = {cuts}\nposition = [{x}, 4, {z}]\n"
        );
    }
    for index in 0..lights {
        text +=
            &format!("[[light]]\nposition = [{index}, 20, 4]\ndiffuse = [{0}, {0}, {0}]\n", 1.0 / f64::from(lights));
    }
    let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    fs::write(&file, text).unwrap();
    Scene::open(file.path(), &[])
}

pub fn run() {
    let mut gpu = Gpu::start();
    for (what, small, large) in [
        ("100 to 1,000 casters", scene(100, 1, 200), scene(1000, 1, 200)),
        ("1 to 8 lights", scene(1, 1, 20_000), scene(1, 8, 20_000)),
        ("100,000 to 1,000,000 triangles", scene(1, 1, 100_000), scene(1, 1, 1_000_000)),
    ] {
        let [small, large] = [small, large].map(|scene| {
            assert!(gpu.picture(&scene).pixels().filter(|pixel| pixel[0] > 50).count() > 50_000);
            // A scene that stands still is not drawn again, so two equal scenes take turns.
            let copies = [scene.with_same_files(), scene];
            median(copies.iter().cycle().take(9).map(|copy| milliseconds(|| gpu.frame(copy, 0.0))))
        });
        report(&format!("{what}: {small:.0} to {large:.0} ms"), large / small, "times");
    }
}
