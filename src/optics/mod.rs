//! The mathematics of the picture: lighting, textures, shadows, the camera and bounds. No ECS and no files.

pub mod bounds;
pub mod camera;
pub mod finish;
pub mod lighting;
pub mod shadow;
pub mod texture;

use bevy::math::Vec3;

/// A display value as the byte that a framebuffer stores.
pub fn to_bytes(color: Vec3) -> [u8; 3] {
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

pub fn from_bytes(bytes: [u8; 3]) -> Vec3 {
    Vec3::from(bytes.map(f32::from)) / 255.0
}
