//! The real window under a Wayland compositor, with no X server.

use std::process::{Child, Command, Stdio};
use std::{fs, path::Path};

use crate::{NO_VULKAN, desktop::eventually, folder, program};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// How many pixels of the screen have the scene's background.
fn shown(folder: &Path) -> usize {
    let mut shooter = Command::new("weston-screenshooter");
    shooter
        .current_dir(folder)
        .env("XDG_RUNTIME_DIR", folder)
        .env("WAYLAND_DISPLAY", "screen")
        .env_remove("XDG_PICTURES_DIR");
    assert!(shooter.status().unwrap().success());
    let mut files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let file = files.find(|path| path.extension().is_some_and(|extension| extension == "png")).unwrap();
    let picture = image::open(&file).unwrap().into_rgb8();
    fs::remove_file(file).unwrap();
    picture.pixels().filter(|pixel| pixel.0 == [204, 51, 102]).count()
}

#[test]
fn the_window_opens_on_vulkan_and_on_opengl() {
    let folder = folder();
    fs::write(folder.path().join("a.toml"), "render.background = [0.8, 0.2, 0.4]").unwrap();
    let options =
        "--backend=headless-backend.so --use-pixman --debug --no-config --socket=screen --width=1366 --height=768";
    let mut weston = Command::new("weston");
    weston.args(options.split(' ')).env("XDG_RUNTIME_DIR", folder.path()).stderr(Stdio::null());
    let _weston = Running(weston.spawn().expect("Weston is installed"));
    eventually(|| folder.path().join("screen").exists());
    for drivers in [&[][..], &NO_VULKAN] {
        eventually(|| shown(folder.path()) == 0);
        let mut command = program(folder.path());
        command.arg("a.toml").env("WAYLAND_DISPLAY", "screen").envs(drivers.iter().copied());
        let mut lab = Running(
            command.envs(["XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"].map(|name| (name, folder.path()))).spawn().unwrap(),
        );
        eventually(|| {
            assert_eq!(lab.0.try_wait().unwrap(), None);
            shown(folder.path()) > 400_000
        });
    }
}
