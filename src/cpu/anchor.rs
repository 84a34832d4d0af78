//! Lets the probe follow a point of a surface while its body moves.

use std::sync::{Arc, Weak};

use bevy::math::{UVec2, Vec2, Vec3};

use super::Tracer;
use super::instances::Hit;
use super::probe::Probe;
use crate::geometry::TriMesh;
use crate::scene::Origin;

/// Two hits that are closer than this, in widths of a pixel, count as one point.
const SAME_POINT_PIXELS: f32 = 1.0;

/// A point of a body's surface, which goes wherever the body goes. `triangle` and `weights` are those of a [`Hit`].
#[derive(Clone, Debug)]
pub struct SurfaceAnchor {
    origin: Origin,
    mesh: Weak<TriMesh>,
    triangle: usize,
    weights: Vec3,
}

impl Tracer<'_> {
    /// An anchor at the point that a pixel shows. Returns None for the background.
    pub fn anchor(&self, pixel: UVec2) -> Option<SurfaceAnchor> {
        let hit = self.hit(self.pixel_center(pixel))?;
        let mesh = Arc::downgrade(&self.instance(&hit).part.mesh);
        Some(SurfaceAnchor { origin: self.origin(&hit), mesh, triangle: hit.triangle, weights: hit.weights })
    }

    /// Probes the pixel that shows the anchor now. If no pixel does, it probes the point itself, and marks it as
    /// hidden. Returns None if the anchor's mesh is no longer in the scene.
    pub fn follow(&self, anchor: &SurfaceAnchor) -> Option<Probe> {
        let instance = self.instances.all.iter().position(|instance| {
            instance.body.origin == anchor.origin && Arc::as_ptr(&instance.part.mesh) == anchor.mesh.as_ptr()
        })?;
        let hit = self.instances.hit(instance, anchor.triangle, anchor.weights);

        // A point behind the camera gets a position just outside the picture.
        let view_position = self.lens.project(hit.point).unwrap_or(Vec2::NEG_ONE);
        let pixel = self.flip_if_upside_down(view_position);
        let is_in_picture = pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(self.lens.size.as_vec2()).all();
        if is_in_picture && self.is_visible_at(&hit, view_position) {
            return Some(self.probe(pixel.as_uvec2()));
        }
        Some(Probe { is_hidden: true, ..self.probe_hit(Some(hit), view_position) })
    }

    /// Whether the camera ray through a position finds this hit, and not something in front of it.
    fn is_visible_at(&self, hit: &Hit, view_position: Vec2) -> bool {
        let Some(closest) = self.hit(view_position) else { return false };
        let pixels_apart = closest.point.distance(hit.point) / self.lens.pixel_size_at(hit.point);
        closest.instance == hit.instance
            && (closest.triangle == hit.triangle || pixels_apart < SAME_POINT_PIXELS)
            && closest.face_normal.dot(hit.face_normal) > 0.0
    }
}
