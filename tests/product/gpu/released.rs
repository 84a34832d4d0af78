//! Today's program against the frozen files of each release.

#[rustfmt::skip]
#[path = "../../released/2b4dfcb/program.rs"]
mod first_program;
#[rustfmt::skip]
#[path = "../../released/9070157/program.rs"]
mod second_program;

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy::math::UVec2;
use image::RgbImage;
use serde_json::Value;

use crate::{folder, headless, measure::agreement, program};

const FIRST: &str = "2b4dfcb";
const SECOND: &str = "9070157";

fn released(release: &str, file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(release).join(file)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The release's files, beside the textures that its scenes name.
fn workspace(release: &str) -> tempfile::TempDir {
    let folder = folder();
    assert!(program(folder.path()).args(["new", "."]).output().unwrap().status.success());
    for part in ["scenes", "shaders", "pictures", "class"] {
        fs::create_dir_all(folder.path().join(part)).unwrap();
    }
    for part in ["scenes", "shaders", "pictures"] {
        for file in files_in(&released(release, part)) {
            fs::copy(&file, folder.path().join(part).join(file.file_name().unwrap())).unwrap();
        }
    }
    folder
}

/// The second release filtered textures before it decoded them, which under linear light is too dark. That result is
/// corrected, and `optics/texture.rs` tests the right one. So its textured pixels are held only to their mean error.
fn take_corrected_texels(then: &mut RgbImage, now: &RgbImage, folder: &Path) {
    assert!(
        then.iter().zip(now.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() <= 0.6 * then.len() as f64
    );
    let arguments = "render scenes/lesson-linear.toml -o b.png --size 200x150 --time 1 --set render.textures=false";
    assert!(program(folder).args(arguments.split(' ')).output().unwrap().status.success());
    let untextured = image::open(folder.join("b.png")).unwrap().into_rgb8();
    for ((then, now), untextured) in then.pixels_mut().zip(now.pixels()).zip(untextured.pixels()) {
        if now != untextured {
            *then = *now;
        }
    }
}

/// Draws each scene that the release has a picture of, once for each list of further arguments.
fn assert_scenes_look_the_same(release: &str, count: usize, variants: &[&[&str]]) {
    let folder = workspace(release);
    let pictures = files_in(&released(release, "pictures"));
    let scenes = files_in(&released(release, "scenes"));
    assert_eq!(pictures.len(), count);
    for picture in pictures {
        let scene = scenes.iter().find(|scene| scene.file_stem() == picture.file_stem()).unwrap();
        let scene = Path::new("scenes").join(scene.file_name().unwrap());
        for variant in variants {
            let mut command = program(folder.path());
            command.arg("render").arg(&scene).args("-o a.png --size 200x150 --time 1".split(' '));
            let output = command.args(*variant).output().unwrap();
            assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{scene:?}");
            let [mut then, now] =
                [&picture, &folder.path().join("a.png")].map(|path| image::open(path).unwrap().into_rgb8());
            if scene.ends_with("lesson-linear.toml") {
                take_corrected_texels(&mut then, &now, folder.path());
            }
            assert_eq!(agreement(&then, &now), Ok(()), "{scene:?} {variant:?}");
        }
    }
}

#[test]
fn the_first_releases_scenes_look_the_same_with_and_without_its_shader() {
    assert_scenes_look_the_same(FIRST, 10, &[&[], &["--set", "lighting.shader=../shaders/lighting.wgsl"]]);
}

#[test]
fn the_second_releases_scenes_shaders_and_hand_out_look_the_same() {
    assert_scenes_look_the_same(SECOND, 19, &[&[]]);
}

#[test]
fn the_second_releases_own_shader_draws_what_the_built_in_one_does() {
    let folder = workspace(SECOND);
    for scene in ["globe-room", "lesson-cook-torrance", "lesson-normal-maps", "lesson-shadow-maps"] {
        let arguments = format!(
            "render scenes/{scene}.toml -o a.png --size 200x150 --time 1 --set lighting.shader=../shaders/lighting.wgsl"
        );
        assert!(program(folder.path()).args(arguments.split(' ')).output().unwrap().status.success());
        let [then, now] = [&format!("pictures/{scene}.png"), "a.png"]
            .map(|name| image::open(folder.path().join(name)).unwrap().into_rgb8());
        assert_eq!(agreement(&then, &now), Ok(()), "{scene}");
    }
}

/// Keys may be added, sentences reworded, and notes added where there were some. All else stays.
fn assert_holds(then: &Value, now: &Value, path: &str) {
    let is_free = ["summary", "advice", "cause", "help", "explains", "notes"].iter().any(|key| path.ends_with(key));
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                let path = format!("{path}.{key}");
                assert_holds(value, now.get(key).unwrap_or_else(|| panic!("{path} is gone")), &path);
            }
        }
        (Value::Array(then), Value::Array(now)) if is_free && !then.is_empty() => assert!(now.len() >= then.len()),
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            for (then, now) in then.iter().zip(now) {
                assert_holds(then, now, path);
            }
        }
        (Value::Number(_), Value::Number(_)) | (Value::String(_) | Value::Null, Value::String(_)) if is_free => {}
        (Value::Number(one), Value::Number(other)) if one.is_f64() => {
            assert!((one.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 1e-3, "{path}: {then} is now {now}");
        }
        _ => assert_eq!(then, now, "{path}"),
    }
}

/// Returns the folder that the commands ran in.
fn assert_commands_answer_the_same(release: &str) -> tempfile::TempDir {
    let folder = workspace(release);
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(released(release, "answers.json")).unwrap()).unwrap();
    assert!(cases.len() > 20);
    for case in cases {
        let arguments = case["arguments"].as_str().unwrap();
        let output = program(folder.path()).args(arguments.split(' ')).output().unwrap();
        assert_eq!(case["status"], output.status.code().unwrap(), "{arguments}");
        if let Some(then) = case.get("json") {
            assert_holds(then, &serde_json::from_slice(&output.stdout).unwrap(), arguments);
        }
    }
    folder
}

#[test]
fn the_first_releases_commands_keep_their_flags_statuses_and_json() {
    assert_commands_answer_the_same(FIRST);
}

#[test]
fn the_second_releases_commands_keep_their_flags_statuses_json_and_grades() {
    let folder = assert_commands_answer_the_same(SECOND);
    let grades = fs::read_to_string(folder.path().join("grades/grades.csv")).unwrap();
    assert_eq!(grades, fs::read_to_string(released(SECOND, "grades.csv")).unwrap());
}

#[test]
fn every_name_in_the_first_releases_scenes_can_still_be_set_in_the_built_in_ones() {
    let folder = folder();
    for picture in files_in(&released(FIRST, "pictures")) {
        let name = picture.file_stem().unwrap().to_str().unwrap();
        let text = fs::read_to_string(released(FIRST, &format!("scenes/{name}.toml"))).unwrap();
        let scene: Value = toml_edit::de::from_str(&text).unwrap();
        let named = |table: &str, key: &str| -> Vec<String> {
            let names = scene[table].as_array().into_iter().flatten().filter_map(|item| item["name"].as_str());
            // `--set` has never taken a name with an equals sign.
            names.filter(|name| !name.contains('=')).map(|name| format!("--set={table}.{name}.{key}=true")).collect()
        };
        let materials = scene["material"].as_object().into_iter().flat_map(|materials| materials.keys());
        let mut command = program(folder.path());
        command.args(["check", name]).args(named("object", "visible")).args(named("light", "enabled"));
        let output = command.args(materials.map(|name| format!("--set=material.{name}.lit=true"))).output().unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn a_picture_with_any_other_name_is_a_png_as_in_the_first_release() {
    let folder = folder();
    for arguments in ["render blank --size 80x60 -o frame.001", "compare blank frame.001 --diff out.diff"] {
        assert!(program(folder.path()).args(arguments.split(' ')).output().unwrap().status.success(), "{arguments}");
    }
    for name in ["frame.001", "out.diff"] {
        let format = image::guess_format(&fs::read(folder.path().join(name)).unwrap());
        assert_eq!(format.unwrap(), image::ImageFormat::Png);
    }
}

#[test]
fn the_second_releases_library_still_builds_and_draws() {
    let picture = headless::picture(&mut headless::start(second_program::game), UVec2::splat(32));
    assert_eq!([picture[(8, 16)].0, picture[(24, 16)].0], [[0, 255, 0], [0; 3]]);
}

#[test]
fn the_first_releases_library_still_builds_and_draws() {
    let picture = headless::picture(&mut headless::start(first_program::game), UVec2::splat(32));
    assert_eq!([picture[(8, 16)].0, picture[(24, 16)].0], [[204, 102, 255], [0; 3]]);
}

#[test]
#[cfg(target_os = "linux")]
fn released_settings_and_the_windows_flags_still_apply() {
    let folder = folder();
    let settings = folder.path().join("phong-lab/settings.toml");
    fs::create_dir(settings.parent().unwrap()).unwrap();
    fs::copy(released(FIRST, "settings.toml"), &settings).unwrap();
    let arguments = ["sphere-chart", "--renderer", "cpu", "--set", "render.antialias=false"];
    let (desktop, _) = crate::desktop::Desktop::open(folder.path(), &arguments);
    crate::desktop::eventually(|| desktop.act("getwindowname WINDOW").contains('球'));
    assert_eq!(fs::read(settings).unwrap(), fs::read(released(FIRST, "settings.toml")).unwrap());
}
