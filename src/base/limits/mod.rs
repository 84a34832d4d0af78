//! The largest inputs that are accepted. `docs/files.md` states them for users.
//!
//! The limits let a damaged or enormous file end in an error message, before it uses up the memory or hangs the GPU.
//! This file has those that the plugin needs too.

#[cfg(feature = "app")]
mod inputs;

#[cfg(feature = "app")]
pub use inputs::*;

/// The most sliders that a shader may declare. Their values reach the GPU in an array of this length.
pub const SHADER_SLIDERS: usize = 8;
/// The most iterations of all of a shader's loops together, for one light at one point. It allows an area light of
/// 64×64 samples. Many more could take a GPU seconds for a frame, and the operating system would then reset it.
pub const SHADER_LOOP_ITERATIONS: u32 = 8_192;
/// The most lights that the GPU draws. Fixed-function OpenGL has the same number.
pub const GPU_LIGHTS: usize = 8;
/// The largest absolute value of any number in a scene. It keeps squared lengths well inside the range of `f32`.
pub const MAGNITUDE: f32 = 1e9;
