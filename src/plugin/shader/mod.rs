//! The GPU's programs, and the versions of the interface that a lighting shader is written against.
//!
//! A surface's program is joined from two parts. The *lighting shader* is `lighting.wgsl`, or a user's replacement for
//! it. The *host* is our own code around it: `bindings.wgsl`, `surface.wgsl`, `shadow_map.wgsl`, and the code that
//! [`Variant::source`] writes.

mod checked;
pub mod loops;
mod variant;

pub use checked::{CheckedShader, Slider};
pub use variant::{LightVariant, MapVariant, Variant};

use crate::base::limits::GPU_LIGHTS;

/// The lighting shader that is used unless a scene has its own.
pub const BUILT_IN: &str = include_str!("../../../assets/shaders/lighting.wgsl");
/// The program that draws shadow masks and shadow maps.
pub const MASK: &str = include_str!("mask.wgsl");

/// The newest version of what a lighting shader is given. Each version only adds members to the ends of its structs.
pub const INTERFACE: u32 = 2;
/// The version of the interface that added sliders.
#[cfg(feature = "app")]
pub const INTERFACE_WITH_SLIDERS: u32 = 2;

/// A shadow mask has a colour channel for each of this many lights.
pub const LIGHTS_PER_MASK: usize = 3;
/// The most shadow masks that a view can need.
pub const MASK_COUNT: usize = GPU_LIGHTS.div_ceil(LIGHTS_PER_MASK);
/// Sliders are packed into vectors, because each element of a uniform array must take 16 bytes.
pub const SLIDERS_PER_VECTOR: usize = 4;

/// Returns our WGSL as it is for one version of the interface. A line that ends in `// since N` is left out if N is a
/// later version.
pub fn source_for_interface(interface: u32, text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines.filter(|line| version_that_added(line).is_none_or(|version| version <= interface)).collect()
}

fn version_that_added(line: &str) -> Option<u32> {
    let (_, version) = line.split_once("// since ")?;
    version.trim().parse().ok()
}
