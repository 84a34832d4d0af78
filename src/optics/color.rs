//! Conversions between the three forms of a colour: bytes, display values from 0 to 1, and linear light.

use bevy::color::Srgba;
use bevy::math::Vec3;

/// Rounds a display value to the bytes that a framebuffer stores.
pub fn to_bytes(color: Vec3) -> [u8; 3] {
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// Rounds a display value down to bytes, as a cast in C does. A level that is whole, except for a rounding error of up
/// to a thousandth, stays that level.
pub fn to_bytes_rounding_down(color: Vec3) -> [u8; 3] {
    to_bytes(color - 0.499 / 255.0)
}

/// The display value that a framebuffer's bytes stand for.
pub fn from_bytes(bytes: [u8; 3]) -> Vec3 {
    Vec3::from(bytes.map(f32::from)) / 255.0
}

/// Converts a display value to linear light, with sRGB's curve.
pub fn decoded(color: Vec3) -> Vec3 {
    color.map(Srgba::gamma_function)
}

/// Converts linear light to a display value. This is the inverse of [`decoded`].
pub fn encoded(linear: Vec3) -> Vec3 {
    linear.map(Srgba::gamma_function_inverse)
}
