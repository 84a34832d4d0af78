//! Repeating textures with mipmaps, filtered as `GL_LINEAR_MIPMAP_LINEAR` does it. Texels are blended as they are
//! stored, or in linear light as those of a `GL_SRGB8` texture are.

use std::sync::{Arc, LazyLock, OnceLock};

use bevy::color::Srgba;
use bevy::math::{UVec2, Vec2, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use super::color::encoded;

/// An `f32` as large as 2²³ has no fraction. So adding it rounds a small number, and leaves that in the lowest bits.
const TWO_TO_THE_23: f32 = 8_388_608.0;

/// An image with its mipmaps.
pub struct Texture {
    /// The mip levels, from full size down to 1×1. Each has its top row first.
    pub levels: Vec<Arc<RgbaImage>>,
    /// Whether texels are decoded from sRGB before they are blended. Samples are then encoded again.
    pub is_srgb: bool,
    /// The result of [`Self::for_linear_light`], once that has been asked for.
    srgb_version: OnceLock<Arc<Self>>,
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({})", self.size())
    }
}

impl Texture {
    /// A texture whose texels are blended as they are stored.
    pub fn new(image: RgbaImage) -> Self {
        Self::with_mipmaps(image.into(), false)
    }

    /// The same image, filtered in linear light. It is made once, and shares its first level with this texture.
    pub fn for_linear_light(&self) -> Arc<Self> {
        self.srgb_version.get_or_init(|| Self::with_mipmaps(self.levels[0].clone(), true).into()).clone()
    }

    fn with_mipmaps(image: Arc<RgbaImage>, is_srgb: bool) -> Self {
        let mut levels = vec![image];
        while let Some(level) = levels.last()
            && level.dimensions() != (1, 1)
        {
            levels.push(Arc::new(next_mip_level(level, is_srgb)));
        }
        Self { levels, is_srgb, srgb_version: OnceLock::new() }
    }

    pub fn size(&self) -> UVec2 {
        self.levels[0].dimensions().into()
    }

    /// The index of the first level whose width and height are both at most `side` texels.
    pub fn first_level_within(&self, side: u32) -> usize {
        self.levels.iter().take_while(|level| level.width().max(level.height()) > side).count()
    }

    /// The one texel of the full-size image that `uv` lies in, as with `GL_NEAREST`. Its channels go from 0 to 1.
    pub fn nearest(&self, uv: Vec2) -> Vec4 {
        let size = self.size().as_ivec2();
        let texel = (from_top_left(uv) * size.as_vec2()).floor().as_ivec2().rem_euclid(size);
        as_stored(self.levels[0][texel.as_uvec2().into()].0) / 255.0
    }

    /// The filtered colour at `uv`, which starts at the bottom left. Its channels go from 0 to 1.
    ///
    /// `uv_steps` are the changes in `uv` over one pixel to the right and one down, which choose the mip level.
    pub fn sample(&self, uv: Vec2, uv_steps: [Vec2; 2]) -> Vec4 {
        let level = self.level_of_detail(uv_steps);
        let position = from_top_left(uv);
        let texel = if self.is_srgb {
            encode(self.trilinear(position, level, decode))
        } else {
            self.trilinear(position, level, as_stored)
        };
        texel / 255.0
    }

    /// The mip level: log₂ of the longer step's length in texels. It is limited to the levels that exist.
    ///
    /// Halving the logarithm of the squared length saves a square root.
    fn level_of_detail(&self, [across, down]: [Vec2; 2]) -> f32 {
        let size = self.size().as_vec2();
        let longer_squared = (across * size).length_squared().max((down * size).length_squared());
        let last_level = (self.levels.len() - 1) as f32;
        (0.5 * longer_squared.max(1.0).log2()).min(last_level)
    }

    /// Trilinear filtering: blends bilinear samples of the two mip levels on either side of `level`.
    fn trilinear(&self, position: Vec2, level: f32, convert: impl Fn([u8; 4]) -> Vec4 + Copy) -> Vec4 {
        let finer_level = level as usize;
        let finer = bilinear(&self.levels[finer_level], position, convert);
        if level > finer_level as f32 {
            let coarser = bilinear(&self.levels[finer_level + 1], position, convert);
            finer.lerp(coarser, level - finer_level as f32)
        } else {
            finer
        }
    }
}

/// Texture coordinates start at the bottom of an image, but its rows are stored from the top.
fn from_top_left(uv: Vec2) -> Vec2 {
    Vec2::new(uv.x, 1.0 - uv.y)
}

/// The image at half its width and height.
fn next_mip_level(level: &RgbaImage, is_srgb: bool) -> RgbaImage {
    let size = (UVec2::from(level.dimensions()) / 2).max(UVec2::ONE);
    let mut next = RgbaImage::new(size.x, size.y);
    let rows = next.par_chunks_mut(4 * size.x as usize).enumerate();
    rows.for_each(|(y, row)| {
        let (texels, _) = row.as_chunks_mut::<4>();
        for (x, texel) in texels.iter_mut().enumerate() {
            let center = (Vec2::new(x as f32, y as f32) + 0.5) / size.as_vec2();
            let mean =
                if is_srgb { encode(bilinear(level, center, decode)) } else { bilinear(level, center, as_stored) };
            *texel = round_half_to_even(mean);
        }
    });
    next
}

/// Rounds channels from 0 to 255. If halves were rounded up, each mip level would be a little brighter than the last.
fn round_half_to_even(texel: Vec4) -> [u8; 4] {
    (texel + TWO_TO_THE_23).to_array().map(|channel| channel.to_bits() as u8)
}

/// A texel as it is stored, with channels from 0 to 255.
fn as_stored(texel: [u8; 4]) -> Vec4 {
    Vec4::from(texel.map(f32::from))
}

/// A texel with its colour as linear light, from 0 to 1. Alpha stays as it is stored.
fn decode([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| Srgba::gamma_function(byte as f32 / 255.0)));
    let linear = |byte: u8| LINEAR[usize::from(byte)];
    Vec4::new(linear(red), linear(green), linear(blue), alpha.into())
}

/// The inverse of [`decode`], with channels from 0 to 255.
fn encode(linear: Vec4) -> Vec4 {
    (encoded(linear.truncate()) * 255.0).extend(linear.w)
}

/// The two columns, or the two rows, whose centres lie on either side of a coordinate.
struct Neighbors {
    before: usize,
    after: usize,
    /// The weight of `after` in the blend.
    weight: f32,
}

impl Neighbors {
    /// `coordinate` goes from 0 to 1 across an image that is `size` texels wide, and repeats beyond that.
    #[inline]
    fn around(coordinate: f32, size: u32) -> Self {
        // This avoids `floor`, which is a library call on baseline x86-64. It is the CPU renderer's hottest line.
        let fraction = coordinate - coordinate as i32 as f32;
        let wrapped = if fraction < 0.0 { fraction + 1.0 } else { fraction };

        let position = wrapped * size as f32 + 0.5;
        let after = (position as u32).min(size);
        let before = if after == 0 { size - 1 } else { after - 1 };
        Self {
            before: before as usize,
            after: if after == size { 0 } else { after as usize },
            weight: (position - after as f32).min(1.0),
        }
    }
}

/// Bilinear filtering: blends the four texels nearest to `position`, which goes from 0 to 1 from the top left.
/// `convert` turns a stored texel into the value that is blended.
fn bilinear(image: &RgbaImage, position: Vec2, convert: impl Fn([u8; 4]) -> Vec4) -> Vec4 {
    let columns = Neighbors::around(position.x, image.width());
    let rows = Neighbors::around(position.y, image.height());

    let (texels, _) = image.as_raw().as_chunks::<4>();
    let texel = |x: usize, y: usize| convert(texels[y * image.width() as usize + x]);
    let blend_row = |y: usize| texel(columns.before, y).lerp(texel(columns.after, y), columns.weight);
    blend_row(rows.before).lerp(blend_row(rows.after), rows.weight)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_texture_repeats_starts_at_the_bottom_and_averages_from_afar() {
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
