//! The CPU renderer: a ray caster that gives the GPU's picture, and can explain any pixel of it.

pub mod explanation;
pub mod json;
mod mistakes;
pub mod probe;
mod shade;
mod shadows;
#[cfg(test)]
mod tests;
mod visibility;

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::{UVec2, Vec2, Vec3};
use image::RgbImage;
use rayon::prelude::*;
pub use visibility::Hit;
use visibility::Instances;

use crate::{
    assembly::Assembly,
    optics::{camera::Lens, lighting::Model, to_bytes},
    scene::{Mistake, Mistakes},
};

/// The sample positions of 4× multisampling in Vulkan, Metal and Direct3D.
const SAMPLES: [Vec2; 4] =
    [Vec2::new(0.375, 0.125), Vec2::new(0.875, 0.375), Vec2::new(0.125, 0.625), Vec2::new(0.625, 0.875)];

pub struct Tracer<'a> {
    assembly: &'a Assembly,
    pub lens: Lens,
    pub antialias: bool,
    /// The form that `double-shadow` takes in a program that culls no faces: a caster's far side darkens too.
    pub every_face_darkens: bool,
    instances: Instances<'a>,
    mistakes: Mistakes,
    /// The scene's, as the mistakes change it.
    model: Model,
}

impl<'a> Tracer<'a> {
    /// `spin` is in degrees.
    pub fn new(assembly: &'a Assembly, spin: f32, size: UVec2) -> Self {
        let scene = &assembly.scene;
        let mut tracer = Self {
            assembly,
            lens: Lens::new(scene.camera, size),
            antialias: scene.render.antialias,
            every_face_darkens: false,
            instances: Instances::new(assembly, spin),
            mistakes: Mistakes::default(),
            model: assembly.model,
        };
        tracer.make_mistakes(scene.render.mistakes);
        tracer
    }

    pub fn make_mistakes(&mut self, mistakes: Mistakes) {
        self.mistakes = mistakes;
        self.model = mistakes.model(self.assembly.model);
    }

    pub fn picture(&self) -> RgbImage {
        self.picture_unless(&AtomicBool::new(false))
    }

    /// Leaves the rest black once `cancelled` is set.
    pub fn picture_unless(&self, cancelled: &AtomicBool) -> RgbImage {
        let size = self.lens.size;
        let mut picture = RgbImage::new(size.x, size.y);
        picture.par_chunks_mut(3 * size.x as usize).enumerate().for_each(|(y, row)| {
            if !cancelled.load(Ordering::Relaxed) {
                (row.as_chunks_mut().0.iter_mut().zip(0..))
                    .for_each(|(pixel, x)| *pixel = self.pixel(UVec2::new(x, y as u32)));
            }
        });
        picture
    }

    /// Where in the view a position in the picture looks, and the reverse.
    pub fn upright(&self, position: Vec2) -> Vec2 {
        if self.mistakes.has(Mistake::UpsideDown) {
            position.with_y(self.lens.size.y as f32 - position.y)
        } else {
            position
        }
    }

    pub fn pixel(&self, pixel: UVec2) -> [u8; 3] {
        let center = self.upright(pixel.as_vec2() + 0.5);
        let middle = self.hit(center).map(|hit| (hit, self.shade(&hit, center, None)));
        if !self.antialias {
            return to_bytes(self.finished(middle.map(|(hit, color)| self.darken(&hit, color, None))));
        }
        // As in multisampling, a surface is lit once for the whole pixel, while edges and shadows are sampled.
        let samples = SAMPLES.map(|offset| {
            let position = center - 0.5 + offset;
            self.finished(self.hit(position).map(|hit| {
                let shared = middle.filter(|(middle, _)| self.continues(middle, &hit));
                self.darken(&hit, shared.map_or_else(|| self.shade(&hit, position, None), |(_, color)| color), None)
            }))
        });
        to_bytes(samples.into_iter().sum::<Vec3>() / SAMPLES.len() as f32)
    }

    /// What the framebuffer holds for a surface's colour, or for the background.
    fn finished(&self, color: Option<Vec3>) -> Vec3 {
        self.mistakes.stored(color.unwrap_or(self.assembly.scene.render.background))
    }
}
