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
    // Left to choose, glibc keeps freed blocks of up to 32 MB, and a software driver's textures are such blocks.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the allocator has no safe interface")]
    // SAFETY: it takes no pointers, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
    }
    phong_lab::run()
}
