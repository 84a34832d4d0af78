//! The program under a kill, a lost GPU and an awkward file system.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    desktop::{Desktop, eventually},
    folder, program,
};

const BALL: &str = "render.lighting = false\nmotion.bounds_max = [5, 9, 9]\n\
    [[object]]\nshape = 'sphere'\nposition = [0, 2, 0]\nsteered = true\n";

/// Compiles one of the C files in `mocks` into a shared library.
fn mock(folder: &Path, name: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/product/mocks/{name}.c"));
    let library = folder.join(name).with_extension("so");
    assert!(Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&library, &source]).status().unwrap().success());
    library
}

/// The environment for a Vulkan driver that reports a lost device once a file named `lose` exists.
fn losing_driver(folder: &Path) -> [(&'static str, PathBuf); 2] {
    let driver = serde_json::json!({ "library_path": mock(folder, "lost_device"), "api_version": "1.3.0" });
    let manifest = serde_json::json!({ "file_format_version": "1.0.0", "ICD": driver });
    fs::write(folder.join("driver.json"), manifest.to_string()).unwrap();
    ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, folder.join("driver.json")))
}

/// The texts of the recovery copies.
fn copies(folder: &Path) -> Vec<String> {
    let windows = fs::read_dir(folder.join("phong-lab/recovery")).into_iter().flatten().flatten();
    windows.filter_map(|window| fs::read_to_string(window.path().join("scene.toml")).ok()).collect()
}

fn is_at_wall(text: &str) -> bool {
    text.contains("position = [4, 2, 0]")
}

#[test]
fn edits_come_back_after_a_kill() {
    let folder = folder();
    fs::write(folder.path().join("a.toml"), BALL).unwrap();
    let (desktop, _) = Desktop::open(folder.path(), &["a.toml"]);
    eventually(|| desktop.pixel(400, 300)[0] > 100);
    desktop.act("keydown d");
    eventually(|| copies(folder.path()).iter().any(|copy| is_at_wall(copy)));
    drop(desktop);

    let (desktop, _) = Desktop::open(folder.path(), &["blank"]);
    eventually(|| desktop.act("key Return sleep 1 getwindowname WINDOW").contains("● a.toml"));
    desktop.act("key ctrl+s");
    eventually(|| is_at_wall(&fs::read_to_string(folder.path().join("a.toml")).unwrap()));
    eventually(|| copies(folder.path()).is_empty());
}

#[test]
fn a_lost_gpu_ends_the_window_plainly_with_the_edits_kept() {
    let folder = folder();
    let path = |name| folder.path().join(name);
    let driver = losing_driver(folder.path());
    fs::write(path("a.toml"), BALL).unwrap();
    let (mut desktop, _) = Desktop::open_with(folder.path(), &["a.toml"], |command| {
        command.envs(driver).stderr(File::create(path("said")).unwrap());
    });
    eventually(|| desktop.pixel(400, 300)[0] > 100);
    desktop.act("keydown d");
    eventually(|| desktop.pixel(400, 300)[0] == 0);
    fs::write(path("lose"), "").unwrap();
    eventually(|| desktop.program.try_wait().unwrap().is_some());
    let said = fs::read_to_string(path("said")).unwrap();
    assert_eq!(desktop.program.wait().unwrap().code(), Some(2), "{said}");
    assert!(said.contains("graphics") && !said.contains("panicked"), "{said}");
    assert!(!copies(folder.path())[0].contains("[0, 2, 0]"));
}

#[test]
fn render_outlives_a_lost_gpu() {
    let folder = folder();
    fs::write(folder.path().join("lose"), "").unwrap();
    for (renderer, status) in [(&[][..], 0), (&["--renderer", "gpu"], 2)] {
        let mut command = program(folder.path());
        command.envs(losing_driver(folder.path())).args(["render", "blank", "-o", "a.png", "--size", "40x30"]);
        let output = command.args(renderer).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && said.contains("GPU") && !said.contains("panicked"), "{said}");
    }
}

#[test]
fn a_refused_sync_still_saves_and_a_failed_one_does_not() {
    let folder = folder();
    for (error, saved) in [(libc::ENOSPC, false), (libc::EIO, false), (libc::EINVAL, true), (libc::ENOTSUP, true)] {
        mock(folder.path(), "failing_sync");
        let mut command = program(folder.path());
        // The loader would split a whole path at its space.
        command.env("LD_PRELOAD", "./failing_sync.so").env("SYNC_ERROR", error.to_string());
        command.args(["render", "blank", "-o", "a.png", "--size", "9x9", "--renderer", "cpu"]);
        assert_eq!([command.output().unwrap().status.success(), folder.path().join("a.png").exists()], [saved; 2]);
    }
}

#[test]
fn a_fatal_error_is_shown_in_a_dialog_only_where_nothing_reads_it() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Stdio;

    let folder = folder();
    let path = |name| folder.path().join(name);
    // This stands in for the program that shows Linux's dialogs.
    fs::write(path("zenity"), "#!/bin/sh\necho \"$@\" > shown\n").unwrap();
    fs::set_permissions(path("zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    let search_path = format!("{}:/usr/bin:/bin", folder.path().display());
    for (errors, is_shown) in [(Stdio::piped(), false), (Stdio::null(), true)] {
        // As under a desktop's launcher, it has no terminal.
        let mut command = Command::new("setsid");
        command.args(["--wait", env!("CARGO_BIN_EXE_phong-lab"), "gone.toml"]).current_dir(folder.path());
        command.env("PATH", &search_path).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").stderr(errors);
        assert_eq!(command.output().unwrap().status.code(), Some(2));
        assert_eq!(fs::read_to_string(path("shown")).is_ok_and(|text| text.contains("gone.toml")), is_shown);
    }
}
