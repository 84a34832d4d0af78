//! The CPU renderer, a Whitted-style ray tracer. It draws the same picture as the GPU, and can explain any pixel of it.
//! It uses no ECS.
//!
//! It works in two stages, so that the hits of the first can be kept and shaded again with other numbers.
//!
//! | Stage | Modules |
//! | --- | --- |
//! | Casting rays, to fill a `HitBuffer` | `trace`, with `closest_hit`, `shadow_rays`, `shadow_maps` and `bounces` |
//! | Shading the hits, which casts no rays | `shade`, with `lighting`, `surface` and `texturing` |
//!
//! The steps that every pixel takes are marked `#[inline(always)]`. Passing rays and hits through memory from one small
//! function to the next costs a sixth of the time.
//!
//! `picture` runs both stages for each pixel. `probing` runs them for one pixel, and records every step.

mod anchor;
mod bounces;
mod closest_hit;
mod effect_site;
pub mod explanation;
mod hit_buffer;
mod hit_cache;
mod instances;
#[cfg(has_command_line)]
pub mod json;
mod lighting;
mod picture;
mod probe;
mod probing;
mod refraction;
mod shade;
mod shading_log;
mod shadow_maps;
mod shadow_rays;
mod surface;
#[cfg(test)]
mod tests;
mod texturing;
mod trace;

use std::sync::{Arc, OnceLock};

pub use anchor::SurfaceAnchor;
use bevy::math::{Rect, UVec2, Vec2};
use effect_site::{EffectSite, effects};
pub use hit_cache::{HitCache, PixelBreakdown, RayKey};
use instances::Instances;
pub use probe::*;
use shadow_maps::ShadowMapCache;
pub use shadow_maps::{FACE_NAMES, MapReading, ShownMap};

use crate::optics::Lens;
use crate::optics::lighting::Light;
use crate::optics::mistakes::{Effect, Mistakes, RenderRules, Scope, camera_with};
use crate::scene::{CpuReason, ResolvedScene};

/// A scene that is ready to have rays cast into it, at one moment and for one size of picture.
///
/// Throughout the tracer, a light's index counts only the lights that are on.
pub struct Tracer<'a> {
    resolved: &'a ResolvedScene,
    pub lens: Lens,
    pub antialias: bool,
    /// The offsets with which other ray tracers start their shadow rays, in scene units. The first is along the normal,
    /// and the second is along the ray.
    pub shadow_bias: [f32; 2],
    /// Whether no shadow ray is cast from a surface that faces away from the light. Some mistakes ask for this.
    spares_far_side: bool,
    /// How many pixels of a larger picture there are for each of ours, along each axis. If it is not 1, each of our
    /// pixels is drawn exactly as one of those would be.
    pub pixel_stride: Vec2,
    /// The angle of the spinning bodies, in degrees.
    spin: f32,
    /// The instances that rays meet. They differ from `correct_instances` only under a mistake in the rotations.
    instances: Arc<Instances<'a>>,
    correct_instances: Arc<Instances<'a>>,
    mistakes: Mistakes,
    /// The changes that the mistakes make to the renderer, each with the scope in which it applies.
    effects: Vec<(Scope, Effect)>,
    /// The rectangle of the picture, in pixels, that the camera's whole view fills.
    view: Rect,
    rules: RenderRules,
    /// The lights as the lighting equation uses them, after the mistakes have changed them.
    lights: Vec<Light>,
    /// The same lights as shadow rays and shadow maps use them. A mistake may change one copy and not the other.
    shadow_lights: Vec<Light>,
    /// This is made when the first shadow map is read.
    shadow_map_cache: OnceLock<ShadowMapCache>,
    /// Whether the samples of one pixel may share its shading, as they do in the GPU's multisampling.
    multisamples: bool,
}

impl<'a> Tracer<'a> {
    /// A tracer that makes the mistakes that the scene asks for. `spin` is the angle of the spinning bodies, in
    /// degrees.
    pub fn new(resolved: &'a ResolvedScene, spin: f32, size: UVec2) -> Self {
        let multisamples = resolved.cpu_reasons().iter().all(|reason| *reason == CpuReason::Mistakes);
        Self { multisamples, ..Self::with_instances(resolved, Instances::new(resolved, spin, None).into(), spin, size) }
    }

    /// A tracer like this one for a scene that was made by [`ResolvedScene::with_settings_of`] from this one's. The
    /// two share their instances, unless a mistake turns those. It starts with no shadow bias.
    pub fn for_other_settings<'b>(&'b self, resolved: &'b ResolvedScene) -> Tracer<'b> {
        let mut tracer = Tracer::with_instances(resolved, self.correct_instances.clone(), self.spin, self.lens.size);
        tracer.multisamples = self.multisamples;
        (tracer.antialias, tracer.pixel_stride, tracer.view) = (self.antialias, self.pixel_stride, self.view);
        tracer.make_mistakes(self.mistakes.clone());
        tracer
    }

    /// A tracer like this one that makes some more mistakes.
    pub fn also_making(&self, mistakes: &Mistakes) -> Tracer<'_> {
        let mut tracer = self.for_other_settings(self.resolved);
        tracer.make_mistakes(&self.mistakes | mistakes);
        tracer
    }

    fn with_instances(resolved: &'a ResolvedScene, instances: Arc<Instances<'a>>, spin: f32, size: UVec2) -> Self {
        let scene = &resolved.scene;
        let mut tracer = Self {
            resolved,
            lens: Lens::new(scene.camera, size),
            antialias: scene.render.antialias,
            shadow_bias: [0.0; 2],
            spares_far_side: false,
            pixel_stride: Vec2::ONE,
            spin,
            instances: instances.clone(),
            correct_instances: instances,
            mistakes: Mistakes::new(),
            effects: Vec::new(),
            view: Rect::from_corners(Vec2::ZERO, size.as_vec2()),
            rules: resolved.rules(&Mistakes::new()),
            lights: Vec::new(),
            shadow_lights: Vec::new(),
            shadow_map_cache: OnceLock::new(),
            multisamples: false,
        };
        tracer.make_mistakes(scene.render.mistakes.clone());
        tracer
    }

    /// The same tracer, with the camera's whole view placed in the rectangle `view`, as in [`Lens::framed`].
    pub fn framed(mut self, view: Rect) -> Self {
        self.view = view;
        self.make_mistakes(self.mistakes.clone());
        self
    }

    /// Replaces the tracer's mistakes, and updates everything that depends on them.
    pub fn make_mistakes(&mut self, mistakes: Mistakes) {
        let camera = camera_with(&mistakes, self.resolved.scene.camera, self.view.width() / self.view.height());
        self.lens = Lens::framed(camera, self.lens.size, self.view);

        self.effects.clear();
        for mistake in &mistakes {
            self.effects.extend(mistake.effects().iter().map(|effect| (mistake.scope, *effect)));
        }
        let mut lens = self.lens;
        effects!(self, Lens, EffectSite::default()).for_each(|change| change(&mut lens));
        self.lens = lens;
        let wrong_angle = effects!(self, Rotation, EffectSite::default()).next().copied();
        self.instances = match wrong_angle {
            Some(_) => Instances::new(self.resolved, self.spin, wrong_angle).into(),
            None => self.correct_instances.clone(),
        };
        self.spares_far_side = mistakes.iter().any(|mistake| mistake.spares_far_side);
        self.rules = self.resolved.rules(&mistakes);
        self.mistakes = mistakes;

        self.update_lights();
        self.shadow_map_cache = OnceLock::new();
    }

    /// Makes both copies of each light, and lets the mistakes change them.
    fn update_lights(&mut self) {
        self.lights.clear();
        self.shadow_lights.clear();
        for &(_, correct_light) in &self.resolved.lights {
            let site = EffectSite { light: Some(correct_light.kind), ..EffectSite::default() };

            let mut light = correct_light;
            for change in effects!(self, Light, site) {
                change(&mut light, &self.lens);
            }
            self.lights.push(light);

            let mut shadow_light = correct_light;
            for change in effects!(self, ShadowLight, site) {
                change(&mut shadow_light, &self.lens);
            }
            self.shadow_lights.push(shadow_light);
        }
    }
}
