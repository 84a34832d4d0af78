//! Today's program against the frozen files of each release.

#[rustfmt::skip]
#[path = "../released/2b4dfcb/program.rs"]
mod first_program;

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy::math::UVec2;
use serde_json::Value;

use crate::{folder, headless, measure::agreement, program};

fn first_release() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/2b4dfcb")
}

/// The release's files, beside the textures that its scenes name.
fn workspace() -> tempfile::TempDir {
    let folder = folder();
    assert!(program(folder.path()).args(["new", "."]).output().unwrap().status.success());
    for part in ["scenes", "shaders", "pictures"] {
        fs::create_dir_all(folder.path().join(part)).unwrap();
        for file in fs::read_dir(first_release().join(part)).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(part).join(file.file_name())).unwrap();
        }
    }
    folder
}

#[test]
fn released_scenes_look_the_same_with_and_without_the_released_shader() {
    let folder = workspace();
    let pictures: Vec<PathBuf> =
        fs::read_dir(folder.path().join("pictures")).unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(pictures.len(), 10);
    for picture in pictures {
        let scene = Path::new("scenes").join(picture.with_extension("toml").file_name().unwrap());
        for shader in ["", "../shaders/lighting.wgsl"] {
            let mut command = program(folder.path());
            command.arg("render").arg(&scene).args("-o a.png --size 200x150 --time 1 --set".split(' '));
            let output = command.arg(format!("lighting.shader={shader}")).output().unwrap();
            assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{scene:?}");
            let [then, now] =
                [&picture, &folder.path().join("a.png")].map(|path| image::open(path).unwrap().into_rgb8());
            assert_eq!(agreement(&then, &now), Ok(()), "{scene:?} {shader}");
        }
    }
}

/// Keys may be added and sentences reworded. All else stays.
fn assert_holds(then: &Value, now: &Value, path: &str) {
    let is_free = ["summary", "advice", "cause", "help", "explains"].iter().any(|key| path.ends_with(key));
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                let path = format!("{path}.{key}");
                assert_holds(value, now.get(key).unwrap_or_else(|| panic!("{path} is gone")), &path);
            }
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_holds(then, now, path));
        }
        (Value::Number(_), Value::Number(_)) | (Value::String(_) | Value::Null, Value::String(_)) if is_free => {}
        (Value::Number(one), Value::Number(other)) if one.is_f64() => {
            assert!((one.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 1e-3, "{path}: {then} is now {now}");
        }
        _ => assert_eq!(then, now, "{path}"),
    }
}

#[test]
fn released_commands_keep_their_flags_statuses_and_json() {
    let folder = workspace();
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(first_release().join("answers.json")).unwrap()).unwrap();
    assert!(cases.len() > 20);
    for case in cases {
        let arguments = case["arguments"].as_str().unwrap();
        let output = program(folder.path()).args(arguments.split(' ')).output().unwrap();
        assert_eq!(case["status"], output.status.code().unwrap(), "{arguments}");
        if let Some(then) = case.get("json") {
            assert_holds(then, &serde_json::from_slice(&output.stdout).unwrap(), arguments);
        }
    }
}

#[test]
fn the_released_library_still_builds_and_draws() {
    let picture = headless::picture(&mut headless::start(first_program::game), UVec2::splat(32));
    assert_eq!([picture[(8, 16)].0, picture[(24, 16)].0], [[204, 102, 255], [0; 3]]);
}

#[test]
#[cfg(target_os = "linux")]
fn released_settings_and_the_windows_flags_still_apply() {
    let folder = folder();
    let settings = folder.path().join("phong-lab/settings.toml");
    fs::create_dir(settings.parent().unwrap()).unwrap();
    fs::copy(first_release().join("settings.toml"), &settings).unwrap();
    let arguments = ["sphere-chart", "--renderer", "cpu", "--set", "render.antialias=false"];
    let (desktop, _) = crate::desktop::Desktop::open(folder.path(), &arguments);
    crate::desktop::eventually(|| desktop.act("getwindowname WINDOW").contains('球'));
    assert_eq!(fs::read(settings).unwrap(), fs::read(first_release().join("settings.toml")).unwrap());
}
