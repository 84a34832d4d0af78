//! Tests that need a graphics driver or a display. `scripts/test --without-gpu` skips every module with this name.

#[cfg(target_os = "linux")]
mod faults;
mod library;
mod released;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod window;
