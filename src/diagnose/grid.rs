//! Pictures as planes of bytes, for the sums and ranges over neighbourhoods that comparing them takes.

use bevy::math::{UVec2, Vec2, Vec3};
use image::RgbImage;

#[derive(Clone)]
pub struct PixelGrid<T = u8> {
    pub size: UVec2,
    pub values: Vec<T>,
}

impl<T: Copy> PixelGrid<T> {
    pub fn of(image: &RgbImage, value: impl Fn([u8; 3]) -> T) -> Self {
        Self {
            size: image.dimensions().into(),
            values: image.as_chunks().0.iter().map(|pixel| value(*pixel)).collect(),
        }
    }

    pub fn pixel(&self, index: usize) -> UVec2 {
        UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x)
    }

    pub fn at(&self, pixel: UVec2) -> T {
        self.values[(pixel.y * self.size.x + pixel.x) as usize]
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> PixelGrid<U> {
        PixelGrid { size: self.size, values: self.values.iter().map(|value| change(*value)).collect() }
    }

    pub fn zip<U: Copy, V>(&self, other: &PixelGrid<U>, join: impl Fn(T, U) -> V) -> PixelGrid<V> {
        PixelGrid {
            size: self.size,
            values: self.values.iter().zip(&other.values).map(|(one, other)| join(*one, *other)).collect(),
        }
    }

    /// Joins the square around each pixel, as far as that lies in the picture.
    pub fn around(&self, radius: usize, join: impl Fn(T, T) -> T) -> Self {
        let spread = |into: &mut [T], from: &[T], by: usize| {
            let by = by.min(from.len());
            into[by..].iter_mut().zip(from).for_each(|(into, from)| *into = join(*into, *from));
            into.iter_mut().zip(&from[by..]).for_each(|(into, from)| *into = join(*into, *from));
        };
        let (width, mut across) = (self.size.x as usize, self.values.clone());
        for (into, from) in across.chunks_mut(width).zip(self.values.chunks(width)) {
            (1..=radius).for_each(|by| spread(into, from, by));
        }
        let mut values = across.clone();
        (1..=radius).for_each(|by| spread(&mut values, &across, by * width));
        Self { size: self.size, values }
    }
}

impl PixelGrid {
    /// The highest value less the lowest, within `radius` pixels.
    pub fn contrast(&self, radius: usize) -> Self {
        self.around(radius, u8::max).zip(&self.around(radius, u8::min), |high, low| high - low)
    }

    /// Between pixels' centres. None outside the picture.
    pub fn between(&self, position: Vec2) -> Option<f32> {
        let position = position - 0.5;
        let (corner, is_inside) = (position.as_uvec2(), position.min_element() >= 0.0);
        (is_inside && corner.cmplt(self.size - 1).all()).then(|| {
            let share = position - corner.as_vec2();
            let row = |y: u32| [0, 1].map(|x| f32::from(self.at(corner + UVec2::new(x, y))));
            let [top, bottom] = [0, 1].map(row).map(|[left, right]| left + (right - left) * share.x);
            top + (bottom - top) * share.y
        })
    }
}

impl PixelGrid<bool> {
    pub fn count(&self) -> usize {
        self.values.iter().filter(|it| **it).count()
    }
}

/// A pixel's three channels, from 0 to 255.
pub fn levels(image: &RgbImage, pixel: UVec2) -> Vec3 {
    image[pixel.into()].0.map(f32::from).into()
}

/// The most that any channel ranges over, within `radius` pixels.
pub fn contrast(image: &RgbImage, radius: usize) -> PixelGrid {
    let [red, green, blue] = [0, 1, 2].map(|channel| PixelGrid::of(image, |pixel| pixel[channel]).contrast(radius));
    red.zip(&green, u8::max).zip(&blue, u8::max)
}
