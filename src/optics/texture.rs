//! Mip-mapped, repeating textures, filtered as `GL_LINEAR_MIPMAP_LINEAR` does it: as stored, or in linear light as
//! for a `GL_SRGB8` texture.

use std::sync::{Arc, LazyLock, OnceLock};

use bevy::color::Srgba;
use bevy::math::{UVec2, Vec2, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

pub struct Texture {
    /// From full size down to 1×1; top row first.
    pub levels: Vec<Arc<RgbaImage>>,
    /// Whether texels are decoded from sRGB before they are blended. Samples are encoded again.
    pub is_srgb: bool,
    srgb_twin: OnceLock<Arc<Self>>,
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({})", self.size())
    }
}

impl Texture {
    pub fn new(image: RgbaImage) -> Self {
        Self::with_levels(image.into(), false)
    }

    /// The same image, filtered in linear light. It is made once, and shares its first level with this one.
    pub fn for_linear_light(&self) -> Arc<Self> {
        self.srgb_twin.get_or_init(|| Self::with_levels(self.levels[0].clone(), true).into()).clone()
    }

    fn with_levels(image: Arc<RgbaImage>, is_srgb: bool) -> Self {
        let halve = |level: &Arc<RgbaImage>| {
            let size = (UVec2::from(level.dimensions()) / 2).max(UVec2::ONE);
            (level.dimensions() != (1, 1)).then(|| {
                let mut half = RgbaImage::new(size.x, size.y);
                half.par_chunks_mut(4 * size.x as usize).enumerate().for_each(|(y, row)| {
                    for (x, texel) in row.as_chunks_mut().0.iter_mut().enumerate() {
                        let at = (Vec2::new(x as f32, y as f32) + 0.5) / size.as_vec2();
                        let mean =
                            if is_srgb { encode(bilinear(level, at, decode)) } else { bilinear(level, at, widen) };
                        // Adding 2²³ rounds halves to even, or each level would be a little brighter than the last.
                        *texel = (mean + 8_388_608.0).to_array().map(|channel| channel.to_bits() as u8);
                    }
                });
                Arc::new(half)
            })
        };
        Self { levels: std::iter::successors(Some(image), halve).collect(), is_srgb, srgb_twin: OnceLock::new() }
    }

    pub fn size(&self) -> UVec2 {
        self.levels[0].dimensions().into()
    }

    /// The first level that is no more than `side` pixels either way.
    pub fn first_level_within(&self, side: u32) -> usize {
        self.levels.iter().take_while(|level| level.width().max(level.height()) > side).count()
    }

    pub fn nearest(&self, uv: Vec2) -> Vec4 {
        let size = self.size().as_ivec2();
        let texel = (Vec2::new(uv.x, 1.0 - uv.y) * size.as_vec2()).floor().as_ivec2().rem_euclid(size);
        Vec4::from(self.levels[0][texel.as_uvec2().into()].0.map(f32::from)) / 255.0
    }

    /// `uv` starts at the bottom left. `steps` are its changes over one pixel to the right and one down.
    pub fn sample(&self, uv: Vec2, steps: [Vec2; 2]) -> Vec4 {
        let [across, down] = steps.map(|step| (step * self.size().as_vec2()).length_squared());
        let level = (0.5 * across.max(down).max(1.0).log2()).min((self.levels.len() - 1) as f32);
        let at = Vec2::new(uv.x, 1.0 - uv.y);
        let texel =
            if self.is_srgb { encode(self.trilinear(at, level, decode)) } else { self.trilinear(at, level, widen) };
        texel / 255.0
    }

    fn trilinear(&self, at: Vec2, level: f32, value: impl Fn([u8; 4]) -> Vec4 + Copy) -> Vec4 {
        let finer = level as usize;
        let texel = bilinear(&self.levels[finer], at, value);
        if level > finer as f32 {
            texel.lerp(bilinear(&self.levels[finer + 1], at, value), level - finer as f32)
        } else {
            texel
        }
    }
}

/// A texel as it is stored, with channels from 0 to 255.
fn widen(texel: [u8; 4]) -> Vec4 {
    Vec4::from(texel.map(f32::from))
}

/// A texel with its colour as linear light, from 0 to 1. Alpha stays as it is stored.
fn decode([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| Srgba::gamma_function(byte as f32 / 255.0)));
    let [red, green, blue] = [red, green, blue].map(|byte| LINEAR[usize::from(byte)]);
    Vec4::new(red, green, blue, alpha.into())
}

/// The inverse of [`decode`], with channels from 0 to 255.
fn encode(linear: Vec4) -> Vec4 {
    (super::encoded(linear.truncate()) * 255.0).extend(linear.w)
}

/// Blends the `value`s of the four nearest texels.
fn bilinear(image: &RgbaImage, from_top_left: Vec2, value: impl Fn([u8; 4]) -> Vec4) -> Vec4 {
    let neighbours = |coordinate: f32, size: u32| {
        // `floor` is a library call on baseline x86-64, and this is the CPU renderer's hottest line.
        let fraction = coordinate - coordinate as i32 as f32;
        let place = (if fraction < 0.0 { fraction + 1.0 } else { fraction }) * size as f32 + 0.5;
        let next = (place as u32).min(size);
        let first = if next == 0 { size - 1 } else { next - 1 };
        (first as usize, if next == size { 0 } else { next as usize }, (place - next as f32).min(1.0))
    };
    let (left, right, across) = neighbours(from_top_left.x, image.width());
    let (top, bottom, down) = neighbours(from_top_left.y, image.height());
    let (texels, _) = image.as_raw().as_chunks::<4>();
    let texel = |x: usize, y: usize| value(texels[y * image.width() as usize + x]);
    let row = |y: usize| texel(left, y).lerp(texel(right, y), across);
    row(top).lerp(row(bottom), down)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_repeats_starts_at_the_bottom_and_averages_from_afar() {
        let texture = Texture::new(RgbaImage::from_fn(2, 2, |_, y| image::Rgba([204 * y as u8; 4])));
        let near = |v| texture.sample(Vec2::new(0.25, v), [Vec2::ZERO; 2]).x;
        assert_eq!([near(0.25), near(0.75), near(-1.75), near(1.0)], [0.8, 0.0, 0.8, 0.4]);
        assert_eq!(texture.sample(Vec2::splat(0.25), [Vec2::ONE; 2]).x, 0.4);
    }

    #[test]
    fn in_linear_light_black_and_white_blend_to_half_the_light() {
        let stripes = Texture::new(RgbaImage::from_fn(2, 2, |x, _| image::Rgba([255 * x as u8; 4]))).for_linear_light();
        for steps in [Vec2::ZERO, Vec2::ONE] {
            let texel = stripes.sample(Vec2::splat(0.5), [steps; 2]) * 255.0;
            assert!(texel.abs_diff_eq(Vec4::new(187.5, 187.5, 187.5, 127.5), 0.51), "{texel}");
        }
    }
}
