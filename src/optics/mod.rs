//! The mathematics of the picture: lighting, textures, shadows, the camera and bounds. No ECS and no files.

mod bounds;
mod camera;
pub mod lighting;
pub mod mistakes;
pub mod normal_map;
pub mod shadow;
pub mod shadow_map;
#[cfg(feature = "app")]
mod texture;
#[cfg(feature = "app")]
mod textured;

use bevy::{color::Srgba, math::Vec3};
pub use bounds::*;
pub use camera::*;
pub use lighting::microfacet;
#[cfg(feature = "app")]
pub use {texture::Texture, textured::*};

/// Which sides of a mesh's triangles are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bevy::reflect::Reflect)]
#[non_exhaustive]
pub enum Faces {
    /// Both. As in OpenGL, the back is lit with the front's normal.
    #[default]
    Both,
    /// The front only: the mesh is invisible from behind.
    Front,
    /// Both, with a promise that the mesh is closed. Hidden faces of it and of its shadow are then skipped.
    Closed,
}

/// A display value as the byte that a framebuffer stores.
pub fn to_bytes(color: Vec3) -> [u8; 3] {
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// sRGB's curve, from a display value to linear light.
pub fn decoded(color: Vec3) -> Vec3 {
    color.map(Srgba::gamma_function)
}

pub fn encoded(linear: Vec3) -> Vec3 {
    linear.map(Srgba::gamma_function_inverse)
}

pub fn from_bytes(bytes: [u8; 3]) -> Vec3 {
    Vec3::from(bytes.map(f32::from)) / 255.0
}
