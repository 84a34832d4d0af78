//! The `phong-lab` binary. It adjusts the process while that still has only one thread, and then runs the program.

use std::{env, process::ExitCode};

/// glibc gives a block of at least this many bytes back to the system as soon as it is freed. If it is left to choose,
/// it keeps freed blocks of up to 32 MB, and the textures of a software driver are such blocks.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const MMAP_THRESHOLD_BYTES: i32 = 2 << 20;

// The steps stay in `main` because most of them are safe only before any other thread starts.
fn main() -> ExitCode {
    // Turn off Mesa's layer for choosing a GPU if there is no desktop session, as over ssh. That layer asks Wayland,
    // which then prints errors.
    if cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        #[expect(unsafe_code, reason = "the layer has no other switch")]
        // SAFETY: no other thread exists yet.
        unsafe {
            env::set_var("NODEVICE_SELECT", "1");
        }
    }

    // Use X11, through XWayland, if both it and Wayland are there. Under Wayland, winit is not told of dropped files.
    if cfg!(target_os = "linux") && env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        #[expect(unsafe_code, reason = "Bevy does not pass winit's switch on")]
        // SAFETY: no other thread exists yet.
        unsafe {
            env::remove_var("WAYLAND_DISPLAY");
        }
    }

    // Close the console if no shell shares it, because then a double click has opened it. On newer versions of Windows,
    // the manifest prevents that console from opening at all. The program is not built as a windowed one, because a
    // shell could then neither wait for it nor get its exit status.
    #[cfg(windows)]
    #[expect(unsafe_code, reason = "the console has no safe interface")]
    // SAFETY: the list has room for as many process IDs as the call is told.
    unsafe {
        use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
        if GetConsoleProcessList([0; 2].as_mut_ptr(), 2) == 1 {
            FreeConsole();
        }
    }

    // Make glibc give large freed blocks back to the system.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the allocator has no safe interface")]
    // SAFETY: the call takes no pointers, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
    }

    phong_lab::run()
}
