//! Each command's answers, files and exit status.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::{folder, program};

/// The status, standard output and standard error.
fn run(mut command: Command, arguments: &str) -> (i32, String, String) {
    let output = command.args(arguments.split_whitespace()).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn answer(command: Command, arguments: &str) -> Value {
    serde_json::from_str(&run(command, &format!("{arguments} --json")).1).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_or_a_display_it_says_what_to_do() {
    let folder = folder();
    let bare = || {
        let mut command = program(folder.path());
        command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json").env("WGPU_BACKEND", "vulkan");
        command
    };
    for (arguments, status, words) in [
        ("render blank -o a.png --size 40x30", 0, "using the CPU renderer"),
        ("render blank -o a.png --renderer gpu", 2, "mesa-vulkan-drivers"),
        ("", 2, "phong-lab render"),
    ] {
        let (found, _, said) = run(bare(), arguments);
        assert!(found == status && said.contains(words) && !said.contains("panicked"), "{arguments}: {said}");
    }
}

#[test]
fn bad_input_is_status_2_with_its_place_and_cause() {
    let folder = folder();
    fs::write(folder.path().join("a.toml"), "[material.a]\ntexture = 'gone.png'").unwrap();
    fs::write(folder.path().join("big.toml"), vec![b'#'; (16 << 20) + 1]).unwrap();
    for (arguments, words) in [
        ("check a.toml", "a.toml:2:11"),
        ("check big.toml", "limit of 16 MB"),
        ("check globe-rom", "did you mean “globe-room”"),
        ("check globe-rom", "there is no such file or built-in scene\n"),
        ("check xyzzy", "the built-in ones are: globe-room, sphere-chart"),
        ("check blank --set lighting.shadng=flat", "did you mean “shading”"),
        ("render blank -o a.png --size 8193x10", "8192"),
        ("render blank -o a.png --renderer gpu --set shadows.mode=ray-traced", "only the CPU"),
        ("render blank -o gone/a.png --renderer cpu --size 9x9", "cannot be written"),
        ("probe blank 800 0", "outside the 800×600 picture"),
        ("compare blank gone.png", "no such file"),
    ] {
        let (status, output, said) = run(program(folder.path()), arguments);
        assert!(status == 2 && output.is_empty() && said.contains(words), "{arguments}: {said}");
    }
    assert_eq!(answer(program(folder.path()), "check a.toml")["problems"][0]["key"], "material.a.texture");
}

#[test]
fn check_measures_models_and_images() {
    let folder = folder();
    fs::write(folder.path().join("a.obj"), "mtllib gone.mtl\nv 0 0 0\nv 0.1 0 0\nv 0.1 2 0\nv 0 2 0\nf 1 2 3 4")
        .unwrap();
    fs::write(folder.path().join("a.ppm"), "P3 2 1 255 0 0 0 9 9 9").unwrap();
    let model = answer(program(folder.path()), "check a.obj");
    let image = answer(program(folder.path()), "check a.ppm");
    assert_eq!(
        [&model["triangles"], &model["max"], &model["problems"][0]["severity"]],
        [&json!(2), &json!([0.1, 2.0, 0.0]), &json!("warning")]
    );
    assert_eq!([&image["width"], &image["height"]], [2, 1]);
}

#[test]
fn probe_gives_the_terms_of_the_formula() {
    let folder = folder();
    // Facing the viewer: 55 + 100 × 0.7071 for the first sphere.
    let probe = answer(program(folder.path()), "probe sphere-chart 100 60");
    assert_eq!(probe["color"], json!([126, 126, 126]));
    assert!((probe["lights"][0]["diffuse"][0].as_f64().unwrap() * 255.0 - 70.71).abs() < 0.05);
    assert_eq!(answer(program(folder.path()), "probe sphere-chart 0 0")["background"], true);
    assert!(run(program(folder.path()), "probe globe-room 400 448").1.contains("M = (N·L) I"));
}

#[test]
fn compare_answers_by_status_and_names_the_mistake() {
    let folder = folder();
    let lab = || program(folder.path());
    run(lab(), "render lesson-shadows -o right.png --size 240x180");
    run(lab(), "render lesson-shadows -o wrong.png --size 240x180 --set render.mistakes=no-ambient");
    assert_eq!(run(lab(), "compare lesson-shadows right.png").0, 0);
    assert_eq!(run(lab(), "compare lesson-shadows wrong.png --diff d.png").0, 1);
    assert_eq!(image::image_dimensions(folder.path().join("d.png")).unwrap(), (240, 180));
    let found = answer(lab(), "compare lesson-shadows wrong.png");
    assert_eq!([&found["matches"], &found["causes"][0]["mistake"]], [&json!(false), &json!("no-ambient")]);
}

#[test]
fn new_writes_scenes_that_open_and_overwrites_nothing() {
    let folder = folder();
    assert_eq!(run(program(folder.path()), "new lab").0, 0);
    for scene in fs::read_dir(folder.path().join("lab/scenes")).unwrap() {
        assert!(program(folder.path()).arg("check").arg(scene.unwrap().path()).output().unwrap().status.success());
    }
    let shader = folder.path().join("lab/shaders/lighting.wgsl");
    fs::write(&shader, "fn mine(").unwrap();
    assert_eq!((run(program(folder.path()), "new lab").0, &*fs::read_to_string(shader).unwrap()), (0, "fn mine("));
    assert!(run(program(folder.path()), "check lab/scenes/globe-room.toml").2.contains("lighting.wgsl:1:"));
}

mod gpu {
    use super::*;

    #[test]
    fn render_is_quiet_repeatable_and_goes_by_the_clock() {
        let folder = folder();
        let render = |options: &str| {
            let said = run(program(folder.path()), &format!("render globe-room -o a.png --size 200x150 {options}"));
            assert_eq!(said, (0, String::new(), String::new()));
            fs::read(folder.path().join("a.png")).unwrap()
        };
        let first = render("--time 1");
        assert!(
            first == render("--time 7")
                && first == render("--time 0.5 --set motion.spin_speed=120")
                && first != render("")
        );
    }

    #[test]
    fn the_engines_log_is_there_on_request() {
        let folder = folder();
        let mut command = program(folder.path());
        command.env("RUST_LOG", "info");
        let (status, output, said) = run(command, "render blank -o a.png --size 9x9 --renderer gpu");
        assert!(status == 0 && output.is_empty() && said.contains("AdapterInfo"), "{said}");
    }
}
