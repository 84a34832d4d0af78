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
    phong_lab::run()
}
