//! What a system adds when it captures a window: the window's shadow, and the display's colour profile.

use bevy::math::{URect, UVec2};
use image::{Pixel, RgbImage, Rgba, RgbaImage};
use moxcms::{ColorProfile, Layout, TransformOptions};

use super::picture::LEAST_SIDE;

/// A window is opaque but for its rounded corners.
const LEAST_OPAQUE_SHARE: f32 = 0.97;
/// In pixels. Antialiasing leaves one row that is partly clear, and a shadow leaves many.
const LEAST_SHADOW_DEPTH: u32 = 4;
/// Profiles for sRGB differ from one another by this many levels.
const SAME_PROFILE_LEVELS: u8 = 1;

/// The opaque part of a picture, if that is a rectangle with a shadow below it, as macOS captures a window.
pub fn window_with_shadow(pixels: &RgbaImage) -> Option<URect> {
    let opaque =
        || pixels.enumerate_pixels().filter(|(.., pixel)| pixel[3] == u8::MAX).map(|(x, y, _)| UVec2::new(x, y));
    if pixels[(0, 0)][3] == u8::MAX {
        return None;
    }
    let window = URect::from_corners(opaque().reduce(UVec2::min)?, opaque().reduce(UVec2::max)? + 1);
    let is_filled = opaque().count() as f32 >= LEAST_OPAQUE_SHARE * window.size().as_vec2().element_product();
    let is_shadow = |y: u32| pixels.get_pixel_checked(window.center().x, y).is_some_and(|pixel| pixel[3] > 0);
    let has_shadow = (window.max.y..window.max.y + LEAST_SHADOW_DEPTH).all(is_shadow);
    (is_filled && has_shadow && window.size().min_element() >= LEAST_SIDE).then_some(window)
}

/// As a picture viewer shows it.
pub fn lay_on_white(pixels: &mut RgbaImage) {
    for pixel in pixels.pixels_mut().filter(|pixel| pixel[3] < u8::MAX) {
        let mut ground = Rgba([u8::MAX; 4]);
        ground.blend(pixel);
        *pixel = ground;
    }
}

/// None if the ICC profile cannot be read, or changes nothing.
pub fn to_srgb(pixels: &RgbImage, profile: &[u8]) -> Option<RgbImage> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let options = TransformOptions { prefer_fixed_point: false, ..TransformOptions::default() };
    let transform = profile.create_transform_8bit(Layout::Rgb, &ColorProfile::new_srgb(), Layout::Rgb, options).ok()?;
    let mut converted = pixels.clone();
    transform.transform(pixels, &mut converted).ok()?;
    let differs = converted.iter().zip(pixels.iter()).any(|(new, old)| new.abs_diff(*old) > SAME_PROFILE_LEVELS);
    differs.then_some(converted)
}
