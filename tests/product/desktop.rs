//! The real window on a display of its own, worked with xdotool.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use image::RgbImage;

const SCREEN_WIDTH: usize = 1366;
const SCREEN_HEIGHT: usize = 768;
/// The view starts below the menus.
const VIEW_TOP: usize = 32;

pub struct Desktop {
    server: Child,
    display: String,
    /// Xvfb keeps its pixels at the end of this file.
    screen: PathBuf,
    pub program: Child,
    pub window: String,
}

/// Waits until the condition holds. The time limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        sleep(Duration::from_millis(5));
    }
}

impl Desktop {
    /// Also returns when the program was started.
    pub fn open(folder: &Path, arguments: &[&str]) -> (Self, Instant) {
        Self::open_with(folder, arguments, |_| ())
    }

    pub fn open_with(folder: &Path, arguments: &[&str], adjust: impl FnOnce(&mut Command)) -> (Self, Instant) {
        let options =
            format!("-displayfd 1 -screen 0 {SCREEN_WIDTH}x{SCREEN_HEIGHT}x24 -nolisten tcp -noreset -fbdir .");
        let mut server = Command::new("Xvfb")
            .args(options.split(' '))
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let display = format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_phong-lab"));
        command
            .args(arguments)
            .current_dir(folder)
            .env("DISPLAY", &display)
            .env("XDG_CONFIG_HOME", folder)
            .env("LANGUAGE", "en");
        // Without a session bus or a PATH there is no system file dialog, so the program asks for a typed path.
        command
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("PATH", "")
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env_remove("CARGO_MANIFEST_DIR");
        adjust(&mut command);
        let start = Instant::now();
        let mut desktop = Self {
            server,
            display,
            screen: folder.join("Xvfb_screen0"),
            program: command.spawn().unwrap(),
            window: String::new(),
        };
        eventually(|| {
            assert_eq!(desktop.program.try_wait().unwrap(), None);
            desktop.window = desktop.act("search --onlyvisible --name Phong").trim().to_owned();
            !desktop.window.is_empty()
        });
        desktop.act("windowmove WINDOW 0 0 windowfocus WINDOW mousemove 1300 700");
        (desktop, start)
    }

    /// Runs xdotool's commands, in which `WINDOW` stands for the program's window. Returns what they print.
    pub fn act(&self, commands: &str) -> String {
        let commands = commands.replace("WINDOW", &self.window);
        let output = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("xdotool is installed").stdout).into_owned()
    }

    /// Reads rows of the view from Xvfb's framebuffer, whose pixels are four bytes in the order blue, green, red.
    fn rows(&self, first: u32, count: u32) -> RgbImage {
        let file = File::open(&self.screen).unwrap();
        let mut bytes = vec![0; 4 * SCREEN_WIDTH * count as usize];
        let from_end = 4 * SCREEN_WIDTH * (SCREEN_HEIGHT - VIEW_TOP - first as usize);
        file.read_exact_at(&mut bytes, file.metadata().unwrap().len() - from_end as u64).unwrap();
        RgbImage::from_fn(800, count, |x, y| {
            image::Rgb([2, 1, 0].map(|channel| bytes[4 * (y as usize * SCREEN_WIDTH + x as usize) + channel]))
        })
    }

    /// What the screen shows in the view.
    pub fn view(&self) -> RgbImage {
        self.rows(0, 600)
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.rows(y, 1)[(x, 0)].0
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        _ = self.program.kill();
        _ = self.program.wait();
        // Xvfb removes its socket only if it is asked to end, and not if it is killed.
        _ = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        _ = self.server.wait();
    }
}
