//! Casts the reflected and refracted rays that follow a camera ray.
//!
//! The rays with the largest weights are cast first. So if there are too many, those that are left out matter least.

use std::cmp::Ordering;

use bevy::math::Vec3;

use super::Tracer;
use super::effect_site::{EffectSite, effects};
use super::hit_buffer::{Bounce, BounceKind, HitBuffer, PathVertex};
use super::refraction::Media;
use crate::base::limits;
use crate::optics::{Fresnel, Ray};
use crate::scene::{Glass, LastRay};

/// A ray is cast only if its share of the pixel is above this. It is about a quarter of one level of a byte.
const SMALLEST_WEIGHT: f32 = 1e-3;

/// What a ray carries with it along its path.
#[derive(Clone, Copy)]
struct PathState {
    /// It is None for a ray that has used one bounce more than there were, and so is not cast.
    bounces_left: Option<u32>,
    /// The path's throughput: an upper limit on the ray's share of the pixel, in any channel.
    weight: f32,
    media: Media,
}

/// A ray that is waiting to be cast. Rays are ordered by their weights alone, for the priority queue.
pub struct PendingRay {
    /// The index of the path vertex that it leaves.
    from: usize,
    kind: BounceKind,
    path: PathState,
}

impl Ord for PendingRay {
    fn cmp(&self, other: &Self) -> Ordering {
        self.path.weight.total_cmp(&other.path.weight)
    }
}

impl PartialOrd for PendingRay {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for PendingRay {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for PendingRay {}

impl Tracer<'_> {
    /// Adds all the path vertices that follow from `first`, which is the vertex of a camera ray.
    #[inline(always)]
    pub(super) fn follow_bounces(&self, first: usize, hit_buffer: &mut HitBuffer) {
        if self.has_bounces(&hit_buffer[first]) {
            self.cast_bounces(first, hit_buffer);
        }
    }

    /// Whether a vertex lies on a mirror or on glass.
    #[inline]
    fn has_bounces(&self, vertex: &PathVertex) -> bool {
        let material = &self.instance(&vertex.hit).part.material.traced;
        material.reflection != Vec3::ZERO || material.transmission != Vec3::ZERO
    }

    fn cast_bounces(&self, first: usize, hit_buffer: &mut HitBuffer) {
        let render = &self.resolved.scene.render;
        let path = PathState { bounces_left: Some(render.bounces), weight: 1.0, media: Media::default() };
        self.queue_rays(first, path, hit_buffer);

        let mut rays_cast = 0;
        while let Some(PendingRay { from, kind, path }) = hit_buffer.pending_rays.pop() {
            let Some((ray, path)) = self.leaving_ray(&hit_buffer[from], kind, path) else { continue };
            if path.bounces_left.is_none() {
                if render.last_ray == LastRay::Background {
                    let bounce = Bounce { kind, direction: ray.direction, vertex: None };
                    hit_buffer[from].bounces[kind as usize] = Some(bounce);
                }
                continue;
            }
            if rays_cast == limits::RAYS_PER_SAMPLE {
                hit_buffer[first].has_rays_left_out = true;
                hit_buffer.pending_rays.clear();
                return;
            }
            rays_cast += 1;

            let next_vertex = self.closest_hit(ray, 0.0..f32::MAX).map(|hit| {
                let is_exit = render.glass == Glass::Entry && path.media.contains(hit.instance);
                self.add_vertex(PathVertex { is_exit, ..PathVertex::new(hit, ray) }, hit_buffer)
            });
            let bounce = Bounce { kind, direction: ray.direction, vertex: next_vertex };
            hit_buffer[from].bounces[kind as usize] = Some(bounce);
            if let Some(next_vertex) = next_vertex {
                self.queue_rays(next_vertex, path, hit_buffer);
            }
        }
    }

    /// Queues the reflected and the refracted ray of the vertex `from`, each only if it could show in the pixel.
    fn queue_rays(&self, from: usize, path: PathState, hit_buffer: &mut HitBuffer) {
        if !self.has_bounces(&hit_buffer[from]) {
            return;
        }
        let material = &self.instance(&hit_buffer[from].hit).part.material.traced;
        if material.fresnel != Fresnel::Off && material.transmission != Vec3::ZERO {
            let crossing = self.crossing(&hit_buffer[from], path.media);
            hit_buffer[from].reflectance =
                material.fresnel.reflectance(crossing.cosine(), crossing.from_index, crossing.into_index);
        }

        for kind in [BounceKind::Reflected, BounceKind::Refracted] {
            let weight = path.weight * self.bounce_weight(&hit_buffer[from], kind).abs().max_element();
            let is_allowed = match kind {
                BounceKind::Reflected => self.rules.reflects,
                BounceKind::Refracted => self.rules.refracts,
            };
            if weight > SMALLEST_WEIGHT && is_allowed {
                hit_buffer.pending_rays.push(PendingRay { from, kind, path: PathState { weight, ..path } });
            }
        }
    }

    /// The factor by which a bounce's colour is multiplied before it is added to the vertex's own colour.
    ///
    /// At an exit from glass, the ray goes on at full strength, because its entry has applied the transmission.
    pub(super) fn bounce_weight(&self, vertex: &PathVertex, kind: BounceKind) -> Vec3 {
        let material = &self.instance(&vertex.hit).part.material.traced;
        let mut weight = match kind {
            BounceKind::Reflected if vertex.is_exit => return Vec3::ZERO,
            BounceKind::Refracted if vertex.is_exit => return Vec3::ONE,
            BounceKind::Reflected => material.reflection * vertex.reflectance.unwrap_or(1.0),
            BounceKind::Refracted => material.transmission * (1.0 - vertex.reflectance.unwrap_or(0.0)),
        };
        if weight != Vec3::ZERO {
            for change in effects!(self, BounceWeight, EffectSite::default()) {
                weight = change(weight, self.lights.len());
            }
        }
        weight
    }

    /// The reflected or refracted ray that leaves a vertex, and the state of its path. Returns None if there is none.
    fn leaving_ray(&self, vertex: &PathVertex, kind: BounceKind, path: PathState) -> Option<(Ray, PathState)> {
        let hit = &vertex.hit;
        let crossing = self.crossing(vertex, path.media);
        let refracted = match (kind, self.resolved.scene.render.glass) {
            (BounceKind::Reflected, _) => None,
            (BounceKind::Refracted, Glass::Entry) => crossing.refracted(),
            // Here the reflected ray is cast anyway, so it does not stand in for one that cannot get through.
            (BounceKind::Refracted, Glass::EveryCrossing) => Some(crossing.refracted()?),
        };

        // A refracted ray crosses the surface. A reflected ray stays on the side that it came from, and so does a ray
        // that could not be refracted (total internal reflection).
        let leaves_inward = if refracted.is_some() { crossing.is_entering } else { !crossing.is_entering };
        let media = match kind {
            BounceKind::Reflected => path.media,
            BounceKind::Refracted if leaves_inward => path.media.with(hit.instance),
            BounceKind::Refracted => path.media.without(hit.instance),
        };

        // Going into glass and out again counts as one bounce.
        let leaves_glass = vertex.is_exit && !leaves_inward;
        let bounces_left = if leaves_glass { path.bounces_left } else { path.bounces_left?.checked_sub(1) };

        let direction = refracted.unwrap_or_else(|| crossing.reflected()).try_normalize()?;
        let mut ray = Ray { origin: self.offset_from_surface(hit, direction), direction };
        if kind == BounceKind::Reflected {
            for change in effects!(self, MirrorRay, EffectSite::default()) {
                change(&mut ray, &self.instance(hit).mesh_from_world);
            }
        }
        Some((ray, PathState { bounces_left, media, ..path }))
    }
}
