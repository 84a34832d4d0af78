//! Undoes what a system adds when it captures a window: the window's shadow, and the display's colour profile.

use bevy::math::{URect, UVec2};
use image::{Pixel, RgbImage, Rgba, RgbaImage};
use moxcms::{ColorProfile, Layout, TransformOptions};

use super::picture::MIN_SIDE;

/// The share of a window's rectangle that must be opaque. Only its rounded corners are not.
const MIN_OPAQUE_SHARE: f32 = 0.97;
/// The partly transparent rows below a window that make a shadow. Antialiasing leaves one, and a shadow leaves many.
const MIN_SHADOW_ROWS: u32 = 4;
/// A profile that changes no colour by more than this many levels is sRGB. Profiles for sRGB differ by this much.
const SAME_PROFILE_LEVELS: u8 = 1;

fn is_opaque(color: &Rgba<u8>) -> bool {
    color.alpha() == u8::MAX
}

fn opaque_pixels(pixels: &RgbaImage) -> impl Iterator<Item = UVec2> {
    pixels.enumerate_pixels().filter(|(.., color)| is_opaque(color)).map(|(x, y, _)| UVec2::new(x, y))
}

/// The opaque part of a picture, if that is a rectangle with a shadow below it. That is how macOS captures a window.
pub fn window_with_shadow(pixels: &RgbaImage) -> Option<URect> {
    if is_opaque(&pixels[(0, 0)]) {
        return None;
    }
    let top_left = opaque_pixels(pixels).reduce(UVec2::min)?;
    let bottom_right = opaque_pixels(pixels).reduce(UVec2::max)?;
    let window = URect::from_corners(top_left, bottom_right + 1);

    let area = window.size().as_vec2().element_product();
    let is_filled = opaque_pixels(pixels).count() as f32 >= MIN_OPAQUE_SHARE * area;
    let is_shadow = |y: u32| pixels.get_pixel_checked(window.center().x, y).is_some_and(|color| color.alpha() > 0);
    let has_shadow = (window.max.y..window.max.y + MIN_SHADOW_ROWS).all(is_shadow);
    (is_filled && has_shadow && window.size().min_element() >= MIN_SIDE).then_some(window)
}

/// Blends transparent pixels over white, as a picture viewer does.
pub fn blend_over_white(pixels: &mut RgbaImage) {
    for color in pixels.pixels_mut().filter(|color| !is_opaque(color)) {
        let mut blended = Rgba([u8::MAX; 4]);
        blended.blend(color);
        *color = blended;
    }
}

/// Converts from an ICC profile to sRGB. Returns None if the profile cannot be read, or if it changes nothing.
pub fn to_srgb(pixels: &RgbImage, profile: &[u8]) -> Option<RgbImage> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let options = TransformOptions { prefer_fixed_point: false, ..TransformOptions::default() };
    let transform = profile.create_transform_8bit(Layout::Rgb, &ColorProfile::new_srgb(), Layout::Rgb, options).ok()?;

    let mut converted = pixels.clone();
    transform.transform(pixels, &mut converted).ok()?;
    let differs = converted.iter().zip(pixels.iter()).any(|(new, old)| new.abs_diff(*old) > SAME_PROFILE_LEVELS);
    differs.then_some(converted)
}
