//! Tests of reloading that look at the picture, and so need a GPU.

use super::{TestWindow, scene_text};
use crate::app::prelude::*;
use crate::plugin::shader;
use crate::testing::{Folder, encoded, on_gpu, plain_png};

impl TestWindow {
    /// Draws the scene on the GPU, and returns the colour at the centre of the picture.
    fn middle_pixel(&self) -> [u8; 3] {
        on_gpu(self.get::<ActiveScene>(), 0.0, UVec2::splat(9))[(4, 4)].0
    }
}

#[test]
fn textures_models_and_their_libraries_reload() {
    let folder = Folder::new();
    let obj = |side: u32| format!("mtllib m.mtl\nusemtl m\nv -{side} -9 0\nv {side} -9 0\nv 0 30 0\nf 1 2 3\n");
    folder.write("m.obj", obj(30));
    folder.write("m.mtl", "newmtl m\nKd 1 1 1\nmap_Kd t.png");
    folder.write("t.png", plain_png(2, [255, 0, 0]));
    let mut window = TestWindow::open(
        &folder.write("a.toml", "render.lighting = false\nobject = [{ shape = 'mesh', file = 'm.obj' }]"),
    );
    assert_eq!(window.middle_pixel(), [255, 0, 0]);

    let cyan = image::RgbImage::from_pixel(33, 7, image::Rgb([0, 255, 255]));
    folder.write("t.png", encoded(cyan, image::ImageFormat::Bmp));
    window.update_until(|window| window.middle_pixel() == [0, 255, 255]);

    folder.write("t.png", "not a picture");
    window.update_until(|window| !window.problems().is_empty());
    assert_eq!(window.middle_pixel(), [0, 255, 255]);

    folder.write("m.mtl", "newmtl m\nKd 0 1 0");
    window.update_until(|window| window.middle_pixel() == [0, 255, 0] && window.problems().is_empty());

    folder.write("m.obj", obj(0));
    window.update_until(|window| window.middle_pixel() == [0, 0, 0]);
}

#[test]
fn a_shader_reloads_and_a_broken_one_keeps_the_picture() {
    let folder = Folder::new();
    folder.write("l.wgsl", shader::BUILT_IN);
    let mut window =
        TestWindow::open(&folder.write("a.toml", format!("lighting.shader = 'l.wgsl'\n{}", scene_text(1))));
    let pink =
        shader::BUILT_IN.replace("saturate(saturate(primary) * texel + saturate(highlight))", "vec3f(1.0, 0.0, 1.0)");
    folder.write("l.wgsl", &pink);
    window.update_until(|window| window.middle_pixel() == [255, 0, 255]);

    folder.write("l.wgsl", pink.replace("vec3f(1.0, 0.0, 1.0)", "1.0"));
    window.update_until(|window| window.problems() == ["wgsl-wrong-type"]);
    assert_eq!(window.middle_pixel(), [255, 0, 255]);
}
