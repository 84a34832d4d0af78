//! Someone else's picture, and changes of a picture's size.

use std::{borrow::Cow, sync::Arc};

use bevy::math::{URect, UVec2};
use image::{DynamicImage, RgbImage, imageops};

use super::{capture, jpeg};
use crate::base::{Diagnostic, Result, Source, limits, msg};
use crate::scene::import;

pub const LEAST_SIDE: u32 = 16;

#[derive(Clone)]
pub struct Picture {
    pub pixels: Arc<RgbImage>,
    /// Whether it is a JPEG or the like, or has been one.
    pub lossy: bool,
    /// The pixels converted to sRGB, if the file has another colour profile.
    pub in_srgb: Option<Arc<RgbImage>>,
    /// Whether `pixels` are the result of such a conversion.
    pub is_converted: bool,
    /// Where the window is, in a screenshot that has its shadow on a clear ground.
    pub window: Option<URect>,
}

impl Picture {
    /// One of which nothing is known but its pixels.
    pub fn plain(pixels: RgbImage) -> Self {
        Self { pixels: pixels.into(), lossy: false, in_srgb: None, is_converted: false, window: None }
    }

    /// The same picture as its colour profile says that it looks. None if that is how it is stored.
    pub fn converted(&self) -> Option<Self> {
        Some(Self { pixels: self.in_srgb.clone()?, in_srgb: None, is_converted: true, ..self.clone() })
    }

    pub fn read(file: &Source) -> Result<Self> {
        let bytes = file.read(limits::DATA_FILE_BYTES)?;
        let (mut pixels, profile) =
            import::image::decode_with_profile(&bytes).map_err(|problem| problem.in_file(file))?;
        if pixels.width().min(pixels.height()) < LEAST_SIDE {
            return Err(Diagnostic::new(file, msg!("picture-too-small")));
        }
        let window = capture::window_with_shadow(&pixels);
        if window.is_some() {
            capture::lay_on_white(&mut pixels);
        }
        let pixels = DynamicImage::from(pixels).into_rgb8();
        let lossy = import::image::is_lossy(&bytes) || jpeg::has_blocks(&pixels);
        let in_srgb = profile.and_then(|profile| capture::to_srgb(&pixels, &profile)).map(Arc::new);
        Ok(Self { lossy, in_srgb, window, ..Self::plain(pixels) })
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
