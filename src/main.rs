//! The `phong-lab` command.

use std::{env, process::ExitCode};

fn main() -> ExitCode {
    // Mesa's layer for choosing a GPU asks Wayland, which prints errors where there is no session, as over ssh.
    if cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        #[expect(unsafe_code, reason = "the layer has no other switch")]
        // SAFETY: no other thread exists yet.
        unsafe {
            env::set_var("NODEVICE_SELECT", "1");
        }
    }
    // Under Wayland, winit is told of no dropped files. So where there is XWayland too, it is the better of the two.
    if cfg!(target_os = "linux") && env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        #[expect(unsafe_code, reason = "Bevy does not pass winit's switch on")]
        // SAFETY: no other thread exists yet.
        unsafe {
            env::remove_var("WAYLAND_DISPLAY");
        }
    }
    // A console that no shell shares was opened by a double click. The manifest has newer Windows open none at all.
    // As a windowed program it could not be waited for in a shell, nor give its exit status.
    #[cfg(windows)]
    #[expect(unsafe_code, reason = "the console has no safe interface")]
    // SAFETY: the list has room for as many as it is said to.
    unsafe {
        use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
        if GetConsoleProcessList([0; 2].as_mut_ptr(), 2) == 1 {
            FreeConsole();
        }
    }
    // Left to choose, glibc keeps freed blocks of up to 32 MB, and a software driver's textures are such blocks.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the allocator has no safe interface")]
    // SAFETY: it takes no pointers, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
    }
    phong_lab::run()
}
