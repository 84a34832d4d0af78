//! Grids that hold one value for each pixel, and the neighbourhood filters that comparing pictures needs.
//!
//! A "level" is one step of an 8-bit channel, so a colour in levels runs from 0 to 255.

use bevy::math::{UVec2, Vec2, Vec3};
use image::RgbImage;

/// The highest level of a channel. This is a fact of 8-bit pictures.
pub const FULL_LEVEL: f32 = 255.0;
/// The radius, in pixels, that takes in a pixel and the eight that touch it. This is a fact of the grid.
pub const TOUCHING: usize = 1;

/// One value for each pixel of a picture, row by row from the top.
#[derive(Clone)]
pub struct PixelGrid<T = u8> {
    pub size: UVec2,
    pub values: Vec<T>,
}

impl<T: Copy> PixelGrid<T> {
    pub fn from_image(image: &RgbImage, value_of: impl Fn([u8; 3]) -> T) -> Self {
        let (colors, _) = image.as_chunks();
        Self { size: image.dimensions().into(), values: colors.iter().map(|color| value_of(*color)).collect() }
    }

    /// The pixel whose value is `values[index]`.
    pub fn pixel(&self, index: usize) -> UVec2 {
        pixel_at_index(index, self.size.x)
    }

    pub fn at(&self, pixel: UVec2) -> T {
        self.values[(pixel.y * self.size.x + pixel.x) as usize]
    }

    /// The pixels whose values pass a test, row by row.
    pub fn pixels_where(&self, is_wanted: impl Fn(T) -> bool) -> Vec<UVec2> {
        let indices = (0..self.values.len()).filter(|index| is_wanted(self.values[*index]));
        indices.map(|index| self.pixel(index)).collect()
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> PixelGrid<U> {
        PixelGrid { size: self.size, values: self.values.iter().map(|value| change(*value)).collect() }
    }

    /// Combines two grids of the same size, pixel by pixel.
    pub fn zip<U: Copy, V>(&self, other: &PixelGrid<U>, combine: impl Fn(T, U) -> V) -> PixelGrid<V> {
        let pairs = self.values.iter().zip(&other.values);
        PixelGrid { size: self.size, values: pairs.map(|(first, second)| combine(*first, *second)).collect() }
    }

    /// Combines the values in the square around each pixel, as far as the square lies in the picture.
    ///
    /// With `max` this is a dilation, with `min` an erosion, and with a sum a box filter. It is separable, so it runs
    /// along the rows first and along the columns second.
    pub fn combine_nearby(&self, radius: usize, combine: impl Fn(T, T) -> T) -> Self {
        let width = self.size.x as usize;

        let mut along_rows = self.values.clone();
        for (output, row) in along_rows.chunks_mut(width).zip(self.values.chunks(width)) {
            for distance in 1..=radius {
                combine_shifted(output, row, distance, &combine);
            }
        }

        let mut values = along_rows.clone();
        for distance in 1..=radius {
            combine_shifted(&mut values, &along_rows, distance * width, &combine);
        }
        Self { size: self.size, values }
    }
}

/// Combines each value of `output` with the values of `input` that lie `shift` places before it and after it.
fn combine_shifted<T: Copy>(output: &mut [T], input: &[T], shift: usize, combine: &impl Fn(T, T) -> T) {
    let shift = shift.min(input.len());
    for (value, before) in output[shift..].iter_mut().zip(input) {
        *value = combine(*value, *before);
    }
    for (value, after) in output.iter_mut().zip(&input[shift..]) {
        *value = combine(*value, *after);
    }
}

impl PixelGrid {
    /// The highest value within `radius` pixels of each pixel.
    pub fn highest_nearby(&self, radius: usize) -> Self {
        self.combine_nearby(radius, u8::max)
    }

    /// The lowest value within `radius` pixels of each pixel.
    pub fn lowest_nearby(&self, radius: usize) -> Self {
        self.combine_nearby(radius, u8::min)
    }

    /// The highest value minus the lowest, within `radius` pixels of each pixel.
    pub fn contrast(&self, radius: usize) -> Self {
        self.highest_nearby(radius).zip(&self.lowest_nearby(radius), |highest, lowest| highest - lowest)
    }

    /// Bilinear interpolation between the centres of the pixels. Returns None outside those centres.
    pub fn interpolate(&self, position: Vec2) -> Option<f32> {
        let position = position - 0.5;
        let top_left = position.as_uvec2();
        let is_inside = position.min_element() >= 0.0 && top_left.cmplt(self.size - 1).all();
        if !is_inside {
            return None;
        }

        let fraction = position - top_left.as_vec2();
        let along_row = |left_pixel: UVec2| {
            let left = f32::from(self.at(left_pixel));
            let right = f32::from(self.at(left_pixel + UVec2::X));
            left + (right - left) * fraction.x
        };
        let top = along_row(top_left);
        let bottom = along_row(top_left + UVec2::Y);
        Some(top + (bottom - top) * fraction.y)
    }
}

impl PixelGrid<bool> {
    /// The number of pixels that are true.
    pub fn count(&self) -> usize {
        self.values.iter().filter(|is_set| **is_set).count()
    }

    /// The pixels that are true in both grids.
    pub fn and(&self, other: &Self) -> Self {
        self.zip(other, |first, second| first && second)
    }
}

/// The pixel with this index, where the pixels are counted row by row.
pub fn pixel_at_index(index: usize, width: u32) -> UVec2 {
    UVec2::new(index as u32 % width, index as u32 / width)
}

/// The position of the middle of a pixel.
pub fn pixel_center(pixel: UVec2) -> Vec2 {
    pixel.as_vec2() + 0.5
}

/// Every pixel of a picture of this size, row by row.
pub fn all_pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// A pixel's three channels, as bytes.
pub fn color_at(image: &RgbImage, pixel: UVec2) -> [u8; 3] {
    image[(pixel.x, pixel.y)].0
}

/// A pixel's three channels, as numbers from 0 to 255.
pub fn levels_at(image: &RgbImage, pixel: UVec2) -> Vec3 {
    color_at(image, pixel).map(f32::from).into()
}

/// How far apart two colours are in the channel in which they differ most, in levels.
pub fn color_distance(first: [u8; 3], second: [u8; 3]) -> u8 {
    (0..3).map(|channel| first[channel].abs_diff(second[channel])).fold(0, u8::max)
}

/// The contrast within `radius` pixels of each pixel, in the channel that has the most.
pub fn contrast(image: &RgbImage, radius: usize) -> PixelGrid {
    highest_of_channels(|channel| PixelGrid::from_image(image, |color| color[channel]).contrast(radius))
}

/// Makes a grid for each of the three channels, and keeps the highest value at each pixel.
pub fn highest_of_channels(of_channel: impl Fn(usize) -> PixelGrid) -> PixelGrid {
    of_channel(0).zip(&of_channel(1), u8::max).zip(&of_channel(2), u8::max)
}
