//! What a dropped file is taken for.

use super::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1";

impl Window {
    fn drop_files(&mut self, files: impl IntoIterator<Item = Source>) {
        self.world().resource_mut::<Drops>().add(files);
        self.settle();
    }
}

#[test]
fn a_picture_dropped_on_a_courses_scene_is_diagnosed() {
    let folder = Folder::new();
    let mut window = Window::open(&folder.write("a.test", "camera 0 0 5 0 0 0 0 1 0 30\nsphere 0 0 0 1"));
    let picture = folder.write("mine.png", plain_png(32, [9; 3]));
    window.drop_files([picture.clone()]);
    window.until(|window| *window.get::<Comparison>() == Comparison::File(picture.clone()));
    assert!(!window.is_dirty());
}

#[test]
fn a_picture_that_is_already_a_texture_can_be_dropped_on_compare() {
    let mut window = Window::room();
    let picture = Source::Memory("dropping/twice.png".into());
    picture.write(&plain_png(32, [9; 3])).unwrap();
    window.drop_files([picture.clone()]);
    window.until(|window| window.scene().materials[0].texture.as_ref() == Some(&picture));
    window.click(&["Compare"]);
    window.drop_files([picture.clone()]);
    window.until(|window| *window.get::<Comparison>() == Comparison::File(picture.clone()));
}

#[test]
fn a_spare_image_is_not_painted_over_a_model_with_textures_of_its_own() {
    let folder = Folder::new();
    let mut window = Window::room();
    window.drop_files([
        folder.write("spare.png", plain_png(2, [200; 3])),
        folder.write("skin.png", plain_png(2, [9; 3])),
        folder.write("a.mtl", "newmtl m\nmap_Kd skin.png"),
        folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}")),
    ]);
    window.until(|window| window.shows("left alone: spare.png"));
    assert!(window.scene().objects[0].material.is_empty());
}

#[test]
fn a_scenes_missing_model_is_supplied_by_dropping_it() {
    let ours = "camera.fov = 33\nobject = [{ shape = 'mesh', file = 'models/m.obj' }]";
    let a_courses = r#"{"globalData": {"ambientCoeff": 1, "diffuseCoeff": 1, "specularCoeff": 1},
        "cameraData": {"position": [0, 0, 5], "look": [0, 0, -1], "up": [0, 1, 0], "heightAngle": 33},
        "groups": [{"primitives": [{"type": "mesh", "meshFile": "models/m.obj"}]}]}"#;
    for (name, text) in [("a.toml", ours), ("a.json", a_courses)] {
        let folder = Folder::new();
        let model = folder.write("downloads/today/m.obj", TRIANGLE);
        let mut window = Window::room();
        window.drop_files([folder.write(&format!("lab/scenes/{name}"), text)]);
        window.until(|window| window.shows("Problems"));
        window.drop_files([model.clone()]);
        window.until(|window| window.scene().objects[0].model().as_ref() == Some(&model));
        assert!(window.scene().camera.fov == 33.0 && !window.shows("Problems"));
    }
}
