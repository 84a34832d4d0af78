//! Tells the linker what the program needs on Windows and in a browser.

use std::env;

fn main() {
    let setting = |name: &str| env::var(name).unwrap_or_default();
    println!("cargo::rerun-if-changed=assets/icon/windows.res");
    if setting("CARGO_CFG_TARGET_ENV") == "msvc" {
        // The icon and the manifest, which `scripts/make_icon.py` writes.
        println!("cargo::rustc-link-arg-bins={}/assets/icon/windows.res", setting("CARGO_MANIFEST_DIR"));
    }
    if setting("CARGO_CFG_TARGET_ARCH") == "wasm32" {
        // As much as a desktop's main thread has. The shader compiler recurses.
        println!("cargo::rustc-link-arg-bins=-zstack-size=8388608");
    }
}
