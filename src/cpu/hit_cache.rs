//! What is seen at some pixels, kept to be shaded again with another formula or other numbers.

use bevy::math::{UVec2, Vec3};
use rayon::prelude::*;

use super::{Effect, ShadingLog, Tracer, hit_buffer::HitBuffer};
use crate::optics::mistakes::Mistake;

pub struct HitCache {
    rays: RayKey,
    batches: Vec<(HitBuffer, Vec<Option<usize>>)>,
}

/// What of the mistakes decides where rays go.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RayKey {
    switches: [bool; 4],
    mistakes: Vec<Mistake>,
    /// Hits name their instances by number, so they are no use once one has come or gone.
    instance_count: usize,
}

/// What a pixel is made of.
#[derive(Default)]
pub struct PixelBreakdown {
    /// An index into the scene's bodies. None for the background.
    pub body: Option<usize>,
    pub is_textured: bool,
    pub highlight: Vec3,
    /// What mirrors and glass add.
    pub bounced: Vec3,
    /// The surfaces that its rays meet.
    pub vertex_count: usize,
    /// For each light that is on: what it adds, and whether a shadow hides it.
    pub lights: Vec<(Vec3, bool)>,
}

impl Tracer<'_> {
    pub fn ray_key(&self) -> RayKey {
        let bounces = || {
            self.instances
                .all
                .iter()
                .map(|it| it.part.material.traced)
                .any(|it| it.reflection + it.transmission != Vec3::ZERO)
        };
        let moves_rays = |effect: &Effect| match effect {
            Effect::Camera(_) | Effect::ShadowLight(_) | Effect::ShadowRay(_) => true,
            Effect::Normal(_) | Effect::NormalMap(_) => bounces(),
            _ => false,
        };
        let moving = self.mistakes.iter().filter(|mistake| mistake.effects().iter().any(moves_rays));
        RayKey {
            switches: [self.rules.upside_down, self.rules.reflects, self.rules.refracts, self.spares_far_side],
            mistakes: moving.copied().collect(),
            instance_count: self.instances.all.len(),
        }
    }

    pub fn cache_hits(&self, pixels: &[UVec2]) -> HitCache {
        let batch = |pixels: &[UVec2]| {
            let mut hit_buffer = HitBuffer::default();
            let seen =
                pixels.iter().map(|pixel| self.trace(self.upright(pixel.as_vec2() + 0.5), &mut hit_buffer)).collect();
            (hit_buffer, seen)
        };
        HitCache { rays: self.ray_key(), batches: pixels.par_chunks(256).map(batch).collect() }
    }

    /// In levels, before their rounding. None if the hit_cache's rays are not those that this tracer would cast.
    pub fn levels(&self, hit_cache: &HitCache) -> Option<Vec<Vec3>> {
        let bias = if self.resolved.scene.render.rounding == crate::scene::Rounding::Down { 0.5 } else { 0.0 };
        let level = |hit_buffer: &HitBuffer, seen: Option<usize>| {
            (self.framebuffer_color(hit_buffer, seen) * 255.0 - bias).max(Vec3::ZERO)
        };
        let levels = hit_cache
            .batches
            .par_iter()
            .flat_map_iter(|(hit_buffer, seen)| seen.iter().map(|seen| level(hit_buffer, *seen)));
        (hit_cache.rays == self.ray_key()).then(|| levels.collect())
    }

    pub fn breakdowns(&self, hit_cache: &HitCache) -> Vec<PixelBreakdown> {
        let of = |hit_buffer: &HitBuffer, vertex: usize| {
            let mut log = ShadingLog::default();
            let own = self.local_color(hit_buffer, vertex, Some(&mut log));
            let light = |slot: usize| {
                let added = log.points.iter().map(|it| (it.terms[slot].diffuse + it.terms[slot].specular) * it.weight);
                (added.sum(), hit_buffer.shadows(vertex).iter().any(|shadow| shadow.light == slot))
            };
            let body = self.instance(&hit_buffer[vertex].hit).body;
            PixelBreakdown {
                body: self.resolved.bodies.element_offset(body),
                is_textured: log.maps[0].is_some(),
                highlight: log.highlight,
                bounced: self.path_color(hit_buffer, Some(vertex), None) - own,
                vertex_count: hit_buffer.vertex_count_from(vertex),
                lights: (0..self.lights.len()).map(light).collect(),
            }
        };
        let batches = hit_cache.batches.par_iter();
        batches
            .flat_map_iter(|(hit_buffer, seen)| {
                seen.iter().map(|seen| seen.map(|vertex| of(hit_buffer, vertex)).unwrap_or_default())
            })
            .collect()
    }
}
