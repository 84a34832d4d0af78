//! What a dropped file is taken for.

use super::*;
use crate::plugin::shader::BUILT_IN;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
const TRIANGLE_WITH_UV: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1";

#[test]
fn a_dropped_file_goes_where_its_kind_belongs() {
    let folder = Folder::new();
    let mut window = TestWindow::room();
    window.act(Action::UseFile(Purpose::Open, folder.write("broken.png", "no picture")));
    window.until(|window| window.shows("Problems (1)") && window.shows("broken.png"));

    window.act(Action::UseFile(Purpose::Open, folder.write("a.obj", TRIANGLE)));
    window.until(|window| window.scene().objects[0].name == "a.obj");

    let image = folder.write("a.png", plain_png(32, [9; 3]));
    window.act(Action::UseFile(Purpose::Open, image.clone()));
    window.until(|window| window.scene().materials.last().unwrap().texture.as_ref() == Some(&image));

    window.click(&["Compare"]);
    window.act(Action::UseFile(Purpose::Open, image.clone()));
    assert_eq!(*window.get::<Comparison>(), Comparison::File(image));
}

#[test]
fn files_dropped_together_are_all_taken_and_a_models_own_are_not_taken_twice() {
    let folder = Folder::new();
    let mut window = TestWindow::room();
    window.drop_files([
        folder.write("t.png", plain_png(2, [9; 3])),
        folder.write("a.mtl", "newmtl m\nmap_Kd t.png"),
        folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}")),
        folder.write("b.obj", TRIANGLE),
        folder.write("mine.wgsl", BUILT_IN),
    ]);
    window.until(|window| window.scene().lighting.shader.is_some());

    let models: Vec<Source> = window.scene().objects.iter().filter_map(|object| object.model()).collect();
    assert_eq!(models, [folder.file("a.obj"), folder.file("b.obj")]);
    assert!(window.scene().objects[0].material.is_empty());
    assert!(!window.shows("Problems"));
}

#[test]
fn a_picture_dropped_on_a_courses_scene_is_diagnosed() {
    let folder = Folder::new();
    let mut window = TestWindow::open(&folder.write("a.test", "camera 0 0 5 0 0 0 0 1 0 30\nsphere 0 0 0 1"));
    let picture = folder.write("mine.png", plain_png(32, [9; 3]));
    window.drop_files([picture.clone()]);
    window.until(|window| *window.get::<Comparison>() == Comparison::File(picture.clone()));
    assert!(!window.is_dirty());
}

#[test]
fn a_picture_that_is_already_a_texture_can_be_dropped_on_compare() {
    let mut window = TestWindow::room();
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
    let mut window = TestWindow::room();
    window.drop_files([
        folder.write("spare.png", plain_png(2, [200; 3])),
        folder.write("skin.png", plain_png(2, [9; 3])),
        folder.write("a.mtl", "newmtl m\nmap_Kd skin.png"),
        folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{TRIANGLE_WITH_UV}")),
    ]);
    window.until(|window| window.shows("left alone: spare.png"));
    assert!(window.scene().objects[0].material.is_empty());
}

#[test]
fn a_scenes_missing_model_is_supplied_by_dropping_it() {
    let our_format = "camera.fov = 33\nobject = [{ shape = 'mesh', file = 'models/m.obj' }]";
    let course_format = r#"{"globalData": {"ambientCoeff": 1, "diffuseCoeff": 1, "specularCoeff": 1},
        "cameraData": {"position": [0, 0, 5], "look": [0, 0, -1], "up": [0, 1, 0], "heightAngle": 33},
        "groups": [{"primitives": [{"type": "mesh", "meshFile": "models/m.obj"}]}]}"#;
    for (name, text) in [("a.toml", our_format), ("a.json", course_format)] {
        let folder = Folder::new();
        let model = folder.write("downloads/today/m.obj", TRIANGLE_WITH_UV);
        let mut window = TestWindow::room();
        window.drop_files([folder.write(&format!("lab/scenes/{name}"), text)]);
        window.until(|window| window.shows("Problems"));

        window.drop_files([model.clone()]);
        window.until(|window| window.scene().objects[0].model().as_ref() == Some(&model));
        assert_eq!(window.scene().camera.fov, 33.0);
        assert!(!window.shows("Problems"));
    }
}
