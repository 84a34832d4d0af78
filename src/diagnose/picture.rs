//! Someone else's picture, and changes of a picture's size.

use std::{borrow::Cow, sync::Arc};

use bevy::math::{URect, UVec2};
use image::{DynamicImage, RgbImage, imageops};

use crate::base::{Diagnostic, Result, Source, limits, msg};
use crate::scene::import;

pub const LEAST_SIDE: u32 = 16;

pub struct Picture {
    pub pixels: Arc<RgbImage>,
    pub lossy: bool,
}

impl Picture {
    pub fn read(file: &Source) -> Result<Self> {
        let bytes = file.read(limits::DATA_FILE_BYTES)?;
        let pixels = import::image::decode(&bytes).map_err(|problem| problem.in_file(file))?;
        if pixels.width().min(pixels.height()) < LEAST_SIDE {
            return Err(Diagnostic::new(file, msg!("picture-too-small")));
        }
        Ok(Self { pixels: DynamicImage::from(pixels).into_rgb8().into(), lossy: import::image::is_lossy(&bytes) })
    }

    pub fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }

    pub fn whole(&self) -> URect {
        URect::from_corners(UVec2::ZERO, self.size())
    }

    pub fn holds(&self, part: URect) -> bool {
        part.max.cmple(self.size()).all() && part.size().min_element() >= LEAST_SIDE
    }

    pub fn part(&self, part: URect) -> RgbImage {
        imageops::crop_imm(&*self.pixels, part.min.x, part.min.y, part.width(), part.height()).to_image()
    }
}

pub fn resized(pixels: &RgbImage, size: UVec2) -> Cow<'_, RgbImage> {
    if pixels.dimensions() == size.into() {
        return Cow::Borrowed(pixels);
    }
    Cow::Owned(imageops::resize(pixels, size.x, size.y, imageops::FilterType::Triangle))
}

/// `size`, made smaller if need be to hold no more than `pixels`.
pub fn within(size: UVec2, pixels: f32) -> UVec2 {
    (size.as_vec2() * (pixels / size.as_vec2().element_product()).sqrt().min(1.0)).round().as_uvec2().max(UVec2::ONE)
}

/// The absolute difference, four times as bright so that small ones show.
pub fn difference(one: &RgbImage, other: &RgbImage) -> RgbImage {
    let mut result = one.clone();
    result.iter_mut().zip(other.iter()).for_each(|(one, other)| *one = one.abs_diff(*other).saturating_mul(4));
    result
}
