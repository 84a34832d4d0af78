//! Interprets the texture maps of an MTL material: their options, and what their texels stand for.

use std::sync::Arc;

use bevy::math::{Affine2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::Import;
use super::text::{keyword_and_rest, parse_finite};
use crate::base::msg;
use crate::optics::{Texture, TexturedMaterial};

/// In a material with holes, texels whose alpha is below this are not drawn.
const ALPHA_CUTOFF: f32 = 0.5;
/// A texel counts as black or white if every channel is within this many levels, of 255, of that colour.
const BLANK_TOLERANCE: u8 = 2;
/// In a normal map, the average blue exceeds red and green by at least this many levels of 255. A height map is grey.
const MIN_BLUE_EXCESS: u8 = 32;

/// The indices of two of a texel's channels.
const GREEN: usize = 1;
const ALPHA: usize = 3;

/// What follows a keyword such as `map_Kd`. An example is `-s 2 2 -bm 0.5 my texture.png`.
pub struct MapStatement<'a> {
    pub path: &'a [u8],
    /// The scale and offset that the options `-s` and `-o` give.
    pub image_from_uv: Affine2,
}

impl<'a> MapStatement<'a> {
    pub fn parse(arguments: &'a [u8]) -> Self {
        let mut scale = Vec2::ONE;
        let mut offset = Vec2::ZERO;
        let mut rest = arguments;
        loop {
            let (option, after_option) = keyword_and_rest(rest);
            rest = match option {
                b"-s" => read_option_numbers(after_option, scale.as_mut()),
                b"-o" => read_option_numbers(after_option, offset.as_mut()),
                b"-t" | b"-mm" => read_option_numbers(after_option, &mut [0.0; 2]),
                // Each of these takes one word, which is skipped.
                b"-bm" | b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-clamp" | b"-imfchan" | b"-texres"
                | b"-type" => {
                    let (_, after_value) = keyword_and_rest(after_option);
                    after_value
                }
                _ => break,
            };
        }
        Self { path: rest, image_from_uv: Affine2::from_scale_angle_translation(scale, 0.0, offset) }
    }
}

/// Reads the numbers at the start of `text`, stores up to two of them in `values`, and returns the text after them all.
fn read_option_numbers<'a>(mut text: &'a [u8], values: &mut [f32; 2]) -> &'a [u8] {
    let mut slots = values.iter_mut();
    loop {
        let (word, after_word) = keyword_and_rest(text);
        let Some(number) = parse_finite(word) else { return text };
        if let Some(slot) = slots.next() {
            *slot = number;
        }
        text = after_word;
    }
}

/// Whether a map is mostly blue, as a normal map in tangent space is.
pub fn looks_like_normal_map(map: &Texture) -> bool {
    // The last mipmap level is one texel, which holds the average colour.
    let Rgba([red, green, blue, _]) = map.levels[map.levels.len() - 1][(0, 0)];
    blue.saturating_sub(red.max(green)) >= MIN_BLUE_EXCESS
}

/// Decides whether a material has holes. `mask` is its `map_d`, which always makes them.
pub fn cut_holes(material: &mut TexturedMaterial, mask: Option<Arc<Texture>>, name: &str, import: &mut Import) {
    let Some(mask) = mask else {
        cut_holes_without_mask(material, name, import);
        return;
    };
    let is_own_mask = material.texture.as_ref().is_some_and(|texture| Arc::ptr_eq(texture, &mask));
    if !is_own_mask {
        material.texture = Some(Arc::new(apply_mask(material.texture.as_deref(), &mask)));
    }
    material.alpha_cutoff = ALPHA_CUTOFF;
}

/// A texture's alpha often holds something other than opacity, so it does not usually make holes. But if most of the
/// clear texels are blank, as they are around a leaf, they can be meant for nothing else.
fn cut_holes_without_mask(material: &mut TexturedMaterial, name: &str, import: &mut Import) {
    let Some(texture) = &material.texture else { return };
    let image = &texture.levels[0];
    let clear_texels = || image.pixels().filter(|texel| texel[ALPHA] == 0);
    let clear_count = clear_texels().count();
    if clear_count == 0 || clear_count == image.pixels().len() {
        return;
    }

    let blank_count = clear_texels().filter(|texel| is_black_or_white(texel)).count();
    if 2 * blank_count > clear_count {
        material.alpha_cutoff = ALPHA_CUTOFF;
    } else {
        import.warn(msg!("alpha-unused", name = name));
    }
}

fn is_black_or_white(&Rgba([red, green, blue, _]): &Rgba<u8>) -> bool {
    red.max(green).max(blue) <= BLANK_TOLERANCE || red.min(green).min(blue) >= 255 - BLANK_TOLERANCE
}

/// Returns the texture, or white if there is none, with its alpha taken from a mask. That is the mask's own alpha if it
/// has any, or else its brightness.
fn apply_mask(texture: Option<&Texture>, mask: &Texture) -> Texture {
    let has_alpha = mask.levels[0].pixels().any(|texel| texel[ALPHA] < 255);
    let mask_channel = if has_alpha { ALPHA } else { GREEN };
    let size = texture.map_or(mask.size(), |texture| texture.size().max(mask.size()));

    Texture::new(RgbaImage::from_fn(size.x, size.y, |x, y| {
        // The rows count from the top, but texture coordinates count from the bottom.
        let uv = Vec2::new(x as f32 + 0.5, (size.y - y) as f32 - 0.5) / size.as_vec2();
        let color = texture.map_or(Vec3::ONE, |texture| texture.nearest(uv).truncate());
        let texel = color.extend(mask.nearest(uv)[mask_channel]);
        Rgba(texel.to_array().map(|channel| (channel * 255.0).round() as u8))
    }))
}
