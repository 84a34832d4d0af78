//! Casts the reflected and refracted rays that follow a camera ray.
//!
//! The rays with the largest weights are cast first. So if there are too many, those that are left out matter least.

use std::cmp::Ordering;

use bevy::math::Vec3;

use super::Tracer;
use super::hit_buffer::{Bounce, BounceKind, HitBuffer, PathVertex};
use crate::base::limits;
use crate::optics::Ray;

/// A ray is cast only if its share of the pixel is above this. It is about a quarter of one level of a byte.
const SMALLEST_WEIGHT: f32 = 1e-3;
/// How many pieces of glass within one another a ray keeps track of. A bubble in ice in water in a glass makes four.
const DEEPEST_NESTING: usize = 6;

/// The instances that a ray has entered by refraction, and has not yet left.
#[derive(Clone, Copy, Default)]
struct Media([Option<u32>; DEEPEST_NESTING]);

impl Media {
    fn contains(&self, instance: usize) -> bool {
        self.0.contains(&Some(instance as u32))
    }

    fn without(self, instance: usize) -> Self {
        Self(self.0.map(|entry| if entry == Some(instance as u32) { None } else { entry }))
    }

    /// Adds an instance. If the list is full, it replaces the last entry.
    fn with(self, instance: usize) -> Self {
        let Self(mut entries) = self.without(instance);
        let free_entry = entries.iter().position(Option::is_none).unwrap_or(DEEPEST_NESTING - 1);
        entries[free_entry] = Some(instance as u32);
        Self(entries)
    }
}

/// What a ray carries with it along its path.
#[derive(Clone, Copy)]
struct PathState {
    bounces_left: u32,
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
    pub(super) fn follow_bounces(&self, first: usize, hit_buffer: &mut HitBuffer) {
        let path = PathState { bounces_left: self.resolved.scene.render.bounces, weight: 1.0, media: Media::default() };
        self.queue_rays(first, path, hit_buffer);

        let mut rays_cast = 0;
        while let Some(PendingRay { from, kind, path }) = hit_buffer.pending_rays.pop() {
            let Some((ray, path)) = self.leaving_ray(&hit_buffer[from], kind, path) else { continue };
            if rays_cast == limits::RAYS_PER_SAMPLE {
                hit_buffer[first].has_rays_left_out = true;
                hit_buffer.pending_rays.clear();
                return;
            }
            rays_cast += 1;

            let next_vertex = self.closest_hit(ray, 0.0..f32::MAX).map(|hit| {
                let is_exit = path.media.contains(hit.instance);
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
    /// Glass applies its transmission once, where the ray enters. At the exit, the ray goes on at full strength.
    pub(super) fn bounce_weight(&self, vertex: &PathVertex, kind: BounceKind) -> Vec3 {
        let material = &self.instance(&vertex.hit).part.material.traced;
        match kind {
            BounceKind::Reflected if vertex.is_exit => Vec3::ZERO,
            BounceKind::Reflected => material.reflection,
            BounceKind::Refracted if vertex.is_exit => Vec3::ONE,
            BounceKind::Refracted => material.transmission,
        }
    }

    /// The reflected or refracted ray that leaves a vertex, and the state of its path. Returns None if the path has no
    /// bounces left.
    fn leaving_ray(&self, vertex: &PathVertex, kind: BounceKind, path: PathState) -> Option<(Ray, PathState)> {
        let hit = &vertex.hit;
        let incident = vertex.ray.direction.normalize();
        let normal = self.bumped_normal(vertex);
        let refractive_index = self.instance(hit).part.material.traced.refractive_index;
        let refracted = match kind {
            BounceKind::Reflected => None,
            BounceKind::Refracted => refract(incident, normal, refractive_index),
        };

        let arrives_from_outside = normal.dot(incident) < 0.0;
        // A refracted ray crosses the surface. A reflected ray stays on the side that it came from, and so does a ray
        // that could not be refracted (total internal reflection).
        let leaves_inward = if refracted.is_some() { arrives_from_outside } else { !arrives_from_outside };
        let media = match kind {
            BounceKind::Reflected => path.media,
            BounceKind::Refracted if leaves_inward => path.media.with(hit.instance),
            BounceKind::Refracted => path.media.without(hit.instance),
        };

        // Going into glass and out again counts as one bounce.
        let leaves_glass = vertex.is_exit && !leaves_inward;
        let bounces_left = if leaves_glass { path.bounces_left } else { path.bounces_left.checked_sub(1)? };

        let direction = refracted.unwrap_or_else(|| incident.reflect(normal)).try_normalize()?;
        let ray = Ray { origin: self.offset_from_surface(hit, direction), direction };
        Some((ray, PathState { bounces_left, media, ..path }))
    }
}

/// Snell's law, between air and a material whose outward normal is `normal`. The ray may arrive from either side.
/// Returns None for total internal reflection.
fn refract(incident: Vec3, normal: Vec3, refractive_index: f32) -> Option<Vec3> {
    let refracted = if normal.dot(incident) < 0.0 {
        incident.refract(normal, 1.0 / refractive_index)
    } else {
        incident.refract(-normal, refractive_index)
    };
    if refracted == Vec3::ZERO { None } else { Some(refracted) }
}
