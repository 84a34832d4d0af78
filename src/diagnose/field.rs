//! Pictures as numbers, and whether two agree but for the ways in which renderers and formats differ.

use bevy::math::{IVec2, UVec2, Vec3};
use image::RgbImage;
use rayon::prelude::*;

/// Channels are 0 to 255.
pub struct Field {
    pub size: UVec2,
    pub values: Vec<Vec3>,
}

impl From<&RgbImage> for Field {
    fn from(image: &RgbImage) -> Self {
        Self {
            size: image.dimensions().into(),
            values: image.pixels().map(|pixel| pixel.0.map(f32::from).into()).collect(),
        }
    }
}

impl Field {
    pub fn pixel(&self, index: usize) -> UVec2 {
        UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x)
    }

    /// The edge is repeated outside.
    pub fn at(&self, pixel: IVec2) -> Vec3 {
        let pixel = pixel.clamp(IVec2::ZERO, self.size.as_ivec2() - 1).as_uvec2();
        self.values[(pixel.y * self.size.x + pixel.x) as usize]
    }

    /// Joins the square around each pixel, one axis after the other.
    fn fold_around(&self, radius: i32, join: impl Fn(Vec3, Vec3) -> Vec3 + Sync) -> Self {
        let along = |field: &Self, axis: IVec2| {
            let joined = |index: usize| {
                let pixel = field.pixel(index).as_ivec2();
                (1 - radius..=radius)
                    .fold(field.at(pixel - axis * radius), |all, step| join(all, field.at(pixel + axis * step)))
            };
            Self { size: field.size, values: (0..field.values.len()).into_par_iter().map(joined).collect() }
        };
        along(&along(self, IVec2::X), IVec2::Y)
    }

    /// The highest value less the lowest, within `radius` pixels.
    pub fn contrast(&self, radius: i32) -> Self {
        let (mut high, low) = (self.fold_around(radius, Vec3::max), self.fold_around(radius, Vec3::min));
        high.values.iter_mut().zip(low.values).for_each(|(high, low)| *high -= low);
        high
    }

    fn blurred(&self) -> Self {
        let mut sum = self.fold_around(1, |a, b| a + b);
        sum.values.iter_mut().for_each(|value| *value /= 9.0);
        sum
    }
}

pub fn agree(expected: &Field, seen: &Field, lossy: bool) -> bool {
    const MOST_OFF_SHARE: f32 = 0.0005;
    /// An edge may lie a pixel away, which moves a third of its contrast in a 3×3 blur.
    const AT_EDGES: f32 = 0.4;
    /// JPEG rings across a block of 8 pixels, and bleeds colour much more strongly, across 16.
    const RINGING: f32 = 0.08;
    const BLEEDING: f32 = 0.18;
    const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);
    let (any_brightness, any_hue) = if lossy { (4.0, 8.0) } else { (2.5, 2.5) };
    let contrasts = [2, 8, 16].map(|radius| expected.contrast(radius));
    let (expected, seen) = (expected.blurred(), seen.blurred());
    let off = (0..seen.values.len()).filter(|&index| {
        let [edge, block, wide] = contrasts.each_ref().map(|contrast| contrast.values[index].max_element());
        let difference = expected.values[index] - seen.values[index];
        let brightness = difference.dot(LUMA);
        brightness.abs() > any_brightness + AT_EDGES * edge + RINGING * block
            || (difference - brightness).abs().max_element() > any_hue + AT_EDGES * edge + BLEEDING * wide
    });
    off.count() as f32 <= MOST_OFF_SHARE * seen.values.len() as f32
}
