//! The CPU renderer: it gives the GPU's picture, and can explain any pixel of it. No ECS.
//!
//! It works in two stages. `hit_buffer` casts the rays, and its findings can be kept; `shade` colours them, and casts none.

mod bounces;
pub mod explanation;
mod hit_buffer;
mod hit_cache;
pub mod json;
mod probe;
mod shade;
mod shadow_maps;
mod surface;
#[cfg(test)]
mod tests;
mod visibility;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::{Rect, UVec2, Vec2, Vec3};
use hit_buffer::{HitBuffer, PathVertex};
pub use hit_cache::{HitCache, PixelBreakdown, RayKey};
use image::RgbImage;
pub use probe::*;
use rayon::prelude::*;
pub use shadow_maps::{FACE_NAMES, MapReading, ShownMap};
pub use visibility::Hit;
use visibility::Instances;

use crate::base::{CAPABILITIES, machine};
use crate::optics::mistakes::{Effect, Mistakes, RenderRules, Scope, camera_with};
use crate::optics::{
    Lens,
    lighting::{Light, LightKind},
    to_bytes, to_bytes_rounding_down,
};
use crate::scene::{CpuReason, ResolvedScene, Rounding, ShadowMode};

/// The sample positions of 4× multisampling in Vulkan, Metal and Direct3D.
const SAMPLES: [Vec2; 4] =
    [Vec2::new(0.375, 0.125), Vec2::new(0.875, 0.375), Vec2::new(0.125, 0.625), Vec2::new(0.625, 0.875)];

pub struct Tracer<'a> {
    resolved: &'a ResolvedScene,
    pub lens: Lens,
    pub antialias: bool,
    /// As other programs start their shadow rays: this far along the normal, and this far along the ray.
    pub shadow_bias: [f32; 2],
    spares_far_side: bool,
    instances: Instances<'a>,
    mistakes: Mistakes,
    effects: Vec<(Scope, Effect)>,
    /// Where in the picture all that the camera sees lies.
    view: Rect,
    rules: RenderRules,
    /// Those that are on, as the mistakes change them for the lighting equation and for shadow rays.
    lights: Vec<Light>,
    shadow_lights: Vec<Light>,
    maps: OnceLock<shadow_maps::ShadowMapCache>,
    /// Whether samples of one pixel may share its shading, as they do on the GPU.
    multisamples: bool,
}

/// What a step of the renderer knows of where it is.
#[derive(Clone, Copy, Default)]
struct EffectSite {
    light: Option<LightKind>,
    shape: &'static str,
    is_mirrored: bool,
}

impl EffectSite {
    fn is_in(self, scope: Scope) -> bool {
        match scope {
            Scope::Everywhere => true,
            Scope::Light(kind) => self.light == Some(kind),
            Scope::Shape(shape) => self.shape == shape,
            Scope::Mirrors => self.is_mirrored,
        }
    }
}

/// The functions that the mistakes have for one step, at one place.
macro_rules! effects {
    ($tracer:expr, $step:ident, $place:expr) => {
        $tracer.effects.iter().filter_map(|(scope, effect)| match effect {
            $crate::cpu::Effect::$step(change) if $place.is_in(*scope) => Some(change),
            _ => None,
        })
    };
}
use effects;

impl<'a> Tracer<'a> {
    /// `spin` is in degrees.
    pub fn new(resolved: &'a ResolvedScene, spin: f32, size: UVec2) -> Self {
        let (scene, mistakes) = (&resolved.scene, Mistakes::new());
        let (lens, antialias, rules) =
            (Lens::new(scene.camera, size), scene.render.antialias, resolved.rules(&mistakes));
        let (instances, effects, lights) = (Instances::new(resolved, spin), Vec::new(), Vec::new());
        let multisamples = resolved.cpu_reasons().iter().all(|reason| *reason == CpuReason::Mistakes);
        let (view, shadow_lights) = (Rect::from_corners(Vec2::ZERO, size.as_vec2()), Vec::new());
        let mut tracer = Self {
            shadow_bias: [0.0; 2],
            spares_far_side: false,
            view,
            shadow_lights,
            maps: OnceLock::new(),
            multisamples,
            resolved,
            lens,
            antialias,
            instances,
            mistakes,
            effects,
            rules,
            lights,
        };
        tracer.make_mistakes(scene.render.mistakes.clone());
        tracer
    }

    pub fn framed(mut self, view: Rect) -> Self {
        self.view = view;
        self.make_mistakes(self.mistakes.clone());
        self
    }

    pub fn make_mistakes(&mut self, mistakes: Mistakes) {
        let camera = camera_with(&mistakes, self.resolved.scene.camera, self.view.width() / self.view.height());
        self.lens = Lens::framed(camera, self.lens.size, self.view);
        self.effects = mistakes.iter().flat_map(|it| it.effects().iter().map(|effect| (it.scope, *effect))).collect();
        self.maps.take();
        self.spares_far_side = mistakes.iter().any(|mistake| mistake.spares_far_side);
        (self.rules, self.mistakes) = (self.resolved.rules(&mistakes), mistakes);
        (self.lights, self.shadow_lights) = self
            .resolved
            .lights
            .iter()
            .map(|&(_, light)| {
                let (place, mut lit, mut shadow_lights) =
                    (EffectSite { light: Some(light.kind), ..EffectSite::default() }, light, light);
                effects!(self, Light, place).for_each(|change| change(&mut lit, &self.lens));
                effects!(self, ShadowLight, place).for_each(|change| change(&mut shadow_lights, &self.lens));
                (lit, shadow_lights)
            })
            .unzip();
    }

    fn effect_site(&self, vertex: &PathVertex, light: Option<usize>) -> EffectSite {
        let light = light.map(|slot| self.resolved.lights[slot].1.kind);
        EffectSite { light, shape: self.instance(&vertex.hit).body.shape, is_mirrored: vertex.view_position.is_none() }
    }

    pub fn picture(&self) -> RgbImage {
        self.picture_unless(&AtomicBool::new(false))
    }

    /// Leaves the rest black once `cancelled` is set.
    pub fn picture_unless(&self, cancelled: &AtomicBool) -> RgbImage {
        let mut picture = RgbImage::new(self.lens.size.x, self.lens.size.y);
        let rows = picture.par_chunks_mut(3 * self.lens.size.x as usize).enumerate();
        rows.for_each_init(HitBuffer::for_one_use, |hit_buffer, (y, row)| {
            self.render_row(row, y, hit_buffer, cancelled)
        });
        picture
    }

    /// The same, where there is one thread, and the window needs it too.
    pub async fn picture_in_slices(&self, cancelled: &AtomicBool) -> RgbImage {
        if CAPABILITIES.has_threads {
            return self.picture_unless(cancelled);
        }
        let (mut picture, mut hit_buffer) =
            (RgbImage::new(self.lens.size.x, self.lens.size.y), HitBuffer::for_one_use());
        for (y, row) in picture.chunks_mut(3 * self.lens.size.x as usize).enumerate() {
            self.render_row(row, y, &mut hit_buffer, cancelled);
            machine::give_way().await;
        }
        picture
    }

    fn render_row(&self, row: &mut [u8], y: usize, hit_buffer: &mut HitBuffer, cancelled: &AtomicBool) {
        let pixels = row.as_chunks_mut().0.iter_mut().zip(0..).filter(|_| !cancelled.load(Ordering::Relaxed));
        pixels.for_each(|(pixel, x)| *pixel = self.render_pixel(UVec2::new(x, y as u32), hit_buffer));
    }

    pub fn pixels(&self, pixels: &[UVec2]) -> Vec<[u8; 3]> {
        pixels
            .par_iter()
            .map_init(HitBuffer::for_one_use, |hit_buffer, pixel| self.render_pixel(*pixel, hit_buffer))
            .collect()
    }

    /// Where in the view a position in the picture looks, and the reverse.
    pub fn upright(&self, position: Vec2) -> Vec2 {
        if self.rules.upside_down { position.with_y(2.0 * self.lens.center.y - position.y) } else { position }
    }

    fn rounded_bytes(&self, color: Vec3) -> [u8; 3] {
        match self.resolved.scene.render.rounding {
            Rounding::Nearest => to_bytes(color),
            Rounding::Down => to_bytes_rounding_down(color),
        }
    }

    fn render_pixel(&self, pixel: UVec2, hit_buffer: &mut HitBuffer) -> [u8; 3] {
        let center = self.upright(pixel.as_vec2() + 0.5);
        hit_buffer.clear();
        if !self.antialias {
            let seen = self.trace(center, hit_buffer);
            return self.rounded_bytes(self.framebuffer_color(hit_buffer, seen, None));
        }
        // As in multisampling, a surface is lit once for the whole pixel, while edges and shadows are sampled.
        let (middle, mut shared) = (self.multisamples.then(|| self.hit(center)).flatten(), None);
        let samples = SAMPLES.map(|offset| {
            let seen = self.trace(center - 0.5 + offset, hit_buffer);
            let Some((middle, vertex)) = middle
                .zip(seen)
                .filter(|(middle, vertex)| self.are_on_same_smooth_surface(middle, &hit_buffer[*vertex].hit))
            else {
                return self.framebuffer_color(hit_buffer, seen, None);
            };
            let lit = *shared.get_or_insert_with(|| match self.resolved.scene.shadows.mode {
                // A map is asked once for the pixel too.
                ShadowMode::Map => {
                    let vertex = self.trace_from_hit(middle, center, hit_buffer);
                    self.local_color(hit_buffer, vertex, None)
                }
                _ => self.shade(&PathVertex::from_camera(middle, center, &self.lens), &[], None),
            });
            self.to_framebuffer(self.blend_planar_shadows(lit, hit_buffer.shadows(vertex)))
        });
        self.rounded_bytes(samples.into_iter().sum::<Vec3>() / SAMPLES.len() as f32)
    }
}
