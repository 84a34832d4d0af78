//! Chooses the program's front end, and tells the linker what the program needs on Windows and in a browser.

use std::env;

/// In bytes: as much as a desktop's main thread has. The shader compiler recurses.
const BROWSER_STACK_SIZE: usize = 8 << 20;

fn main() {
    let setting = |name: &str| env::var(name).unwrap_or_default();
    let is_browser = setting("CARGO_CFG_TARGET_ARCH") == "wasm32";

    // The application has one of two front ends, `src/cli` or `src/web`. An item that only one of them uses is
    // declared under its `cfg`.
    println!("cargo::rustc-check-cfg=cfg(has_command_line, has_web_page)");
    if env::var_os("CARGO_FEATURE_APP").is_some() {
        println!("cargo::rustc-cfg={}", if is_browser { "has_web_page" } else { "has_command_line" });
    }

    println!("cargo::rerun-if-changed=assets/icon/windows.res");
    if setting("CARGO_CFG_TARGET_ENV") == "msvc" {
        // The icon and the manifest, which `scripts/make_icon.py` writes.
        println!("cargo::rustc-link-arg-bins={}/assets/icon/windows.res", setting("CARGO_MANIFEST_DIR"));
    }
    if is_browser {
        println!("cargo::rustc-link-arg-bins=-zstack-size={BROWSER_STACK_SIZE}");
    }
}
