//! The rays that go on from mirrors and through glass. The strongest are cast first, so that when there are too many,
//! those left out count for least.

use std::cmp::Ordering;

use bevy::math::Vec3;

use super::Tracer;
use super::hit_buffer::{Bounce, BounceKind, HitBuffer, PathVertex};
use crate::base::limits;
use crate::optics::Ray;

/// A ray that weighs less than this cannot change a byte.
const FAINTEST: f32 = 1e-3;
/// Pieces of glass within one another that a ray keeps track of. A bubble in ice in water in a tumbler makes four.
const DEEPEST_NESTING: usize = 6;

/// The instances that a ray has entered by refraction, and not yet left.
#[derive(Clone, Copy, Default)]
pub struct Media([Option<u32>; DEEPEST_NESTING]);

impl Media {
    fn contains(&self, instance: usize) -> bool {
        self.0.contains(&Some(instance as u32))
    }

    fn without(self, instance: usize) -> Self {
        Self(self.0.map(|held| held.filter(|held| *held != instance as u32)))
    }

    /// With no room left, the instance takes the place of the innermost.
    fn with(self, instance: usize) -> Self {
        let mut media = self.without(instance);
        let place = media.0.iter().position(Option::is_none).unwrap_or(DEEPEST_NESTING - 1);
        media.0[place] = Some(instance as u32);
        media
    }
}

/// What a ray brings with it to a surface.
#[derive(Clone, Copy)]
pub struct PathState {
    pub bounces_left: u32,
    /// The most that the ray can count for in the pixel.
    pub weight: f32,
    pub media: Media,
}

/// A ray that has yet to be cast from a vertex.
pub struct PendingRay {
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
    /// Adds all the vertices that follow from one that the camera sees.
    pub(super) fn follow_bounces(&self, first: usize, hit_buffer: &mut HitBuffer) {
        let path = PathState { bounces_left: self.resolved.scene.render.bounces, weight: 1.0, media: Media::default() };
        self.queue_rays(first, path, hit_buffer);
        let mut rays_cast = 0;
        while let Some(waiting) = hit_buffer.pending_rays.pop() {
            let Some((ray, path)) = self.leaving_ray(&hit_buffer[waiting.from], &waiting) else { continue };
            if rays_cast == limits::RAYS_PER_SAMPLE {
                hit_buffer[first].has_rays_left_out = true;
                hit_buffer.pending_rays.clear();
                return;
            }
            rays_cast += 1;
            let next = self.closest_hit(ray, 0.0..f32::MAX).map(|hit| {
                let mut vertex = PathVertex::new(hit, ray);
                vertex.is_exit = path.media.contains(hit.instance);
                self.add_vertex(vertex, hit_buffer)
            });
            hit_buffer[waiting.from].bounces[waiting.kind as usize] =
                Some(Bounce { kind: waiting.kind, direction: ray.direction, vertex: next });
            if let Some(next) = next {
                self.queue_rays(next, path, hit_buffer);
            }
        }
    }

    fn queue_rays(&self, from: usize, path: PathState, hit_buffer: &mut HitBuffer) {
        for kind in [BounceKind::Reflected, BounceKind::Refracted] {
            let weight = path.weight * self.bounce_weight(&hit_buffer[from], kind).abs().max_element();
            let is_followed = match kind {
                BounceKind::Reflected => self.rules.reflects,
                BounceKind::Refracted => self.rules.refracts,
            };
            if weight > FAINTEST && is_followed {
                hit_buffer.pending_rays.push(PendingRay { from, kind, path: PathState { weight, ..path } });
            }
        }
    }

    /// What a ray that leaves a vertex counts for there.
    pub(super) fn bounce_weight(&self, vertex: &PathVertex, kind: BounceKind) -> Vec3 {
        let traced = &self.instance(&vertex.hit).part.material.traced;
        match (kind, vertex.is_exit) {
            (BounceKind::Reflected, false) => traced.reflection,
            (BounceKind::Refracted, false) => traced.transmission,
            (BounceKind::Reflected, true) => Vec3::ZERO,
            (BounceKind::Refracted, true) => Vec3::ONE,
        }
    }

    /// None if no bounce is left for it.
    fn leaving_ray(
        &self,
        vertex: &PathVertex,
        &PendingRay { kind, path, .. }: &PendingRay,
    ) -> Option<(Ray, PathState)> {
        let hit = &vertex.hit;
        let arriving = vertex.ray.direction.normalize();
        let normal = self.bumped_normal(vertex);
        let index = self.instance(hit).part.material.traced.refractive_index;
        let enters = normal.dot(arriving) < 0.0;
        let bent = if enters { arriving.refract(normal, 1.0 / index) } else { arriving.refract(-normal, index) };
        // Snell's law may leave no way through, and then all of the light is mirrored.
        let bent = Some(bent).filter(|bent| kind == BounceKind::Refracted && *bent != Vec3::ZERO);
        let goes_inside = enters == bent.is_some();
        let media = match kind {
            BounceKind::Reflected => path.media,
            BounceKind::Refracted if goes_inside => path.media.with(hit.instance),
            BounceKind::Refracted => path.media.without(hit.instance),
        };
        // The way out of glass belongs to the bounce that led in.
        let is_way_out = vertex.is_exit && !goes_inside;
        let bounces_left = path.bounces_left.checked_sub(u32::from(!is_way_out))?;
        let direction = bent.unwrap_or_else(|| arriving.reflect(normal)).try_normalize()?;
        Some((
            Ray { origin: self.offset_from_surface(hit, direction), direction },
            PathState { bounces_left, media, ..path },
        ))
    }
}
