//! The first stage: follows a camera ray through mirrors and glass, and stores what it hits in a `HitBuffer`.

use bevy::math::{Vec2, Vec3};

use super::Tracer;
use super::hit_buffer::{HitBuffer, PathVertex};
use super::instances::Hit;

/// A ray starts this many of the surface's rounding margins away from it, so that it does not hit that surface again.
pub const RAY_OFFSET_MARGINS: f32 = 4.0;

impl Tracer<'_> {
    /// Traces the camera ray through a position in the view. Returns the index of its first path vertex, or None if it
    /// shows the background.
    #[inline(always)]
    pub(super) fn trace(&self, view_position: Vec2, hit_buffer: &mut HitBuffer) -> Option<usize> {
        let hit = self.hit(view_position)?;
        Some(self.trace_from_hit(hit, view_position, hit_buffer))
    }

    /// Does the same as [`Self::trace`], for a camera ray whose hit is already known.
    #[inline(always)]
    pub(super) fn trace_from_hit(&self, hit: Hit, view_position: Vec2, hit_buffer: &mut HitBuffer) -> usize {
        let first = self.add_vertex(PathVertex::from_camera(hit, view_position, &self.lens), hit_buffer);
        self.follow_bounces(first, hit_buffer);
        first
    }

    /// Adds a path vertex with its shadows, and returns its index.
    #[inline(always)]
    pub(super) fn add_vertex(&self, mut vertex: PathVertex, hit_buffer: &mut HitBuffer) -> usize {
        let first_shadow = hit_buffer.all_shadows.len();
        if self.instance(&vertex.hit).body.receives_shadow && !vertex.is_exit {
            self.find_shadows(&vertex, hit_buffer.skips_hidden_shadows, &mut hit_buffer.all_shadows);
        }
        vertex.shadows = first_shadow..hit_buffer.all_shadows.len();
        hit_buffer.push(vertex)
    }

    /// The origin of a ray that leaves a hit in `direction`: just off the surface, on the side that it leaves by.
    #[inline]
    pub(super) fn offset_from_surface(&self, hit: &Hit, direction: Vec3) -> Vec3 {
        let distance = RAY_OFFSET_MARGINS * self.instance(hit).margin_at(hit.point);
        hit.point + hit.face_normal * distance.copysign(hit.face_normal.dot(direction))
    }
}
