//! Telling of a fatal error where standard error leads nowhere, as after a double click.

use std::io;

use bevy::render::renderer::RenderDevice;

use crate::base::{Diagnostic, Language};

/// The exit status of any error that stops the program.
const ERROR_STATUS: i32 = 2;

/// After the GPU is lost, every call to its driver would panic. So the program calls `last_words`, shows what that
/// returns, and ends.
pub fn exit_when_gpu_is_lost(device: &RenderDevice, last_words: impl Fn() -> Diagnostic + Send + 'static) {
    device.wgpu_device().set_device_lost_callback(move |reason, _| {
        // The other reason is that the program has closed the device itself.
        if reason == wgpu::DeviceLostReason::Unknown {
            let problem = last_words();
            eprintln!("{problem}");
            show_if_no_console(&problem);
            std::process::exit(ERROR_STATUS);
        }
    });
}

/// A desktop's launcher gives a program no terminal, and sends its errors to nothing or to a log. A script that wants
/// them has a pipe or a file for them, and must not be kept waiting by a dialog.
#[cfg(unix)]
fn has_reader() -> bool {
    use std::fs::File;
    use std::os::{fd::AsFd, unix::fs::FileTypeExt};

    let kind = io::stderr().as_fd().try_clone_to_owned().and_then(|stream| File::from(stream).metadata());
    let is_captured = kind.is_ok_and(|stream| stream.file_type().is_fifo() || stream.is_file());
    // GNOME, Cinnamon, MATE and Xfce set this, and under X11 their log is an ordinary file.
    let is_from_launcher = std::env::var("GIO_LAUNCHED_DESKTOP_FILE_PID") == Ok(std::process::id().to_string());
    File::open("/dev/tty").is_ok() || (is_captured && !is_from_launcher)
}

/// After a double click `main` closes the console, or Windows opens none, and the stream's handle is then of no use.
#[cfg(windows)]
fn has_reader() -> bool {
    use std::io::IsTerminal;
    use std::os::windows::io::AsHandle;

    let stream = io::stderr().as_handle().try_clone_to_owned();
    io::stderr().is_terminal() || stream.and_then(|stream| std::fs::File::from(stream).metadata()).is_ok()
}

/// Shows the error in a dialog of the system's, in the system's language, and waits until that is closed.
pub fn show_if_no_console(problem: &Diagnostic) {
    if has_reader() {
        return;
    }
    let before = Language::current();
    Language::of_system().set_current();
    let paragraphs = [Some(problem.headline()), problem.location(), problem.cause.help()];
    let text = paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
    before.set_current();
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Phong Lab").set_description(text).show();
}
