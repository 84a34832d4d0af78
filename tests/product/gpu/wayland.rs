//! The real window under a Wayland compositor, with no X server.

use std::fs::{self, File};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command};

use crate::{NO_VULKAN, desktop::eventually, folder, program};

/// The name of Weston's socket, in the test's folder.
const SOCKET: &str = "screen";
/// The name of Weston's log, in the same folder.
const LOG: &str = "weston.log";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A compositor with no monitor, which lets its clients take screenshots.
struct Weston<'a> {
    process: Running,
    folder: &'a Path,
}

impl<'a> Weston<'a> {
    fn start(folder: &'a Path) -> Self {
        // Weston composites with OpenGL, as desktops do. Its other renderer, pixman, crashes now and then: it goes on
        // reading a client's shared memory at the old address after that memory has grown, as a title bar's does.
        let options = "--backend=headless-backend.so --use-gl --debug --no-config --width=1366 --height=768";
        let mut command = Command::new("weston");
        command.args(options.split(' ')).arg(format!("--socket={SOCKET}")).env("XDG_RUNTIME_DIR", folder);
        command.stderr(File::create(folder.join(LOG)).unwrap());
        let mut weston = Self { process: Running(command.spawn().expect("Weston is installed")), folder };

        // The socket's file appears a moment before Weston listens on it.
        eventually(|| {
            weston.assert_running();
            UnixStream::connect(folder.join(SOCKET)).is_ok()
        });
        weston
    }

    fn assert_running(&mut self) {
        if let Some(status) = self.process.0.try_wait().unwrap() {
            panic!("Weston ended with {status}. Its log:\n{}", fs::read_to_string(self.folder.join(LOG)).unwrap());
        }
    }

    /// How many pixels of the screen have the scene's background.
    fn count_background_pixels(&mut self) -> usize {
        let mut command = Command::new("weston-screenshooter");
        command
            .current_dir(self.folder)
            .env("XDG_RUNTIME_DIR", self.folder)
            .env("WAYLAND_DISPLAY", SOCKET)
            .env_remove("XDG_PICTURES_DIR");
        let mut shooter = Running(command.spawn().unwrap());
        // The screenshooter would wait for ever for a Weston that has ended.
        eventually(|| {
            self.assert_running();
            shooter.0.try_wait().unwrap().is_some()
        });
        assert!(shooter.0.wait().unwrap().success());

        let mut files = fs::read_dir(self.folder).unwrap().map(|entry| entry.unwrap().path());
        let file = files.find(|path| path.extension().is_some_and(|extension| extension == "png")).unwrap();
        let picture = image::open(&file).unwrap().into_rgb8();
        fs::remove_file(file).unwrap();
        picture.pixels().filter(|pixel| pixel.0 == [204, 51, 102]).count()
    }
}

#[test]
fn the_window_opens_on_vulkan_and_on_opengl() {
    let folder = folder();
    fs::write(folder.path().join("a.toml"), "render.background = [0.8, 0.2, 0.4]").unwrap();
    let mut weston = Weston::start(folder.path());
    for drivers in [&[][..], &NO_VULKAN] {
        eventually(|| weston.count_background_pixels() == 0);
        let mut command = program(folder.path());
        command.arg("a.toml").env("WAYLAND_DISPLAY", SOCKET).envs(drivers.iter().copied());
        let mut lab = Running(
            command.envs(["XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"].map(|name| (name, folder.path()))).spawn().unwrap(),
        );
        eventually(|| {
            let shown = weston.count_background_pixels();
            assert_eq!(lab.0.try_wait().unwrap(), None);
            shown > 400_000
        });
    }
}
