//! Reports a fatal error in a dialog when nobody can read standard error, as after a double click.

use std::io;

use bevy::render::renderer::RenderDevice;

use crate::base::{Diagnostic, Language};

/// The exit status of any error that stops the program.
const ERROR_STATUS: i32 = 2;

/// Makes the program end if the GPU is lost, because every later call to its driver would panic. The program first
/// calls `before_exit`, and shows the error that it returns.
pub fn exit_when_gpu_is_lost(device: &RenderDevice, before_exit: impl Fn() -> Diagnostic + Send + 'static) {
    device.wgpu_device().set_device_lost_callback(move |reason, _| {
        // The other reason is that the program has closed the device itself.
        if reason == wgpu::DeviceLostReason::Unknown {
            let problem = before_exit();
            eprintln!("{problem}");
            show_if_no_console(&problem);
            std::process::exit(ERROR_STATUS);
        }
    });
}

/// Whether a person or a script will see what is written to standard error.
///
/// A desktop's launcher gives a program no terminal, and sends its errors to nothing or to a log. A script that wants
/// them has a pipe or a file for them, and must not be kept waiting by a dialog.
#[cfg(unix)]
fn is_stderr_read() -> bool {
    use std::fs::File;
    use std::os::{fd::AsFd, unix::fs::FileTypeExt};

    let metadata = io::stderr().as_fd().try_clone_to_owned().and_then(|stream| File::from(stream).metadata());
    let is_captured = metadata.is_ok_and(|metadata| metadata.file_type().is_fifo() || metadata.is_file());
    // GNOME, Cinnamon, MATE and Xfce set this, and under X11 their log is an ordinary file.
    let is_from_launcher = std::env::var("GIO_LAUNCHED_DESKTOP_FILE_PID") == Ok(std::process::id().to_string());
    let has_terminal = File::open("/dev/tty").is_ok();
    has_terminal || (is_captured && !is_from_launcher)
}

/// Whether a person or a script will see what is written to standard error.
///
/// After a double click `main` closes the console, or Windows opens none, and the stream's handle is then of no use.
#[cfg(windows)]
fn is_stderr_read() -> bool {
    use std::io::IsTerminal;
    use std::os::windows::io::AsHandle;

    let stream = io::stderr().as_handle().try_clone_to_owned();
    io::stderr().is_terminal() || stream.and_then(|stream| std::fs::File::from(stream).metadata()).is_ok()
}

/// If nobody can read standard error, shows the error in a system dialog, in the system's language. It waits until the
/// dialog is closed.
pub fn show_if_no_console(problem: &Diagnostic) {
    if is_stderr_read() {
        return;
    }

    let previous_language = Language::current();
    Language::of_system().set_current();
    let paragraphs = [Some(problem.headline()), problem.location(), problem.cause.help()];
    let text = paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
    previous_language.set_current();

    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Phong Lab").set_description(text).show();
}
