//! Finds the surface that a ray hits first, by the same rules as OpenGL's depth test and face culling.

use std::ops::Range;

use bevy::math::{Vec2, Vec4};

use super::Tracer;
use super::effect_site::{EffectSite, effects};
use super::instances::{Hit, Instance, InstanceSet};
use crate::geometry::bvh::CONTINUE;
use crate::geometry::intersection::Intersection;
use crate::optics::mistakes::{HitInputs, HitsBehind};
use crate::optics::shadow::rounding_margin;
use crate::optics::{Faces, Ray};
use crate::scene::Origin;

/// Two depths that differ by less than this share are a tie. The surface that is drawn first wins, as with `GL_LESS`.
const DEPTH_TIE: f32 = 1e-6;

/// An intersection that may be the closest one.
#[derive(Clone, Copy)]
struct Candidate {
    instance: usize,
    intersection: Intersection,
}

impl Candidate {
    /// Whether OpenGL would show this surface in place of the best so far. With no depth test, the last one drawn wins.
    ///
    /// This candidate is never deeper than a tie with `best`, because the ray has been shortened to that.
    fn replaces(self, best: Self, has_depth_test: bool) -> bool {
        let is_drawn_earlier =
            (self.instance, self.intersection.triangle) < (best.instance, best.intersection.triangle);
        if has_depth_test {
            is_drawn_earlier || self.intersection.t < best.intersection.t * (1.0 - DEPTH_TIE)
        } else {
            !is_drawn_earlier
        }
    }
}

impl<'a> Tracer<'a> {
    /// The instance that a hit lies on.
    pub(super) fn instance(&self, hit: &Hit) -> &Instance<'a> {
        &self.instances.all[hit.instance]
    }

    /// The index of the body that a hit lies on.
    pub fn body_index(&self, hit: &Hit) -> Option<usize> {
        self.resolved.bodies.element_offset(self.instance(hit).body)
    }

    /// The object of the scene, or the ball of the chart, that a hit lies on.
    pub fn origin(&self, hit: &Hit) -> Origin {
        self.instance(hit).body.origin
    }

    /// Casts the camera ray through a position in the view. Returns None if it shows the background.
    #[inline]
    pub fn hit(&self, view_position: Vec2) -> Option<Hit> {
        let mut ray = self.lens.ray(view_position);
        let depths = self.lens.camera.depths();

        // The near plane of an orthographic camera may be behind it. The ray then starts back there.
        let start_depth = depths.start.min(0.0);
        ray.origin = ray.at(start_depth);

        // A surface in which the camera lies is not in front of it.
        let margin = rounding_margin(Vec4::ZERO, ray.origin).max(f32::MIN_POSITIVE);
        let t_min = (depths.start - start_depth).max(margin);
        let t_max = depths.end - start_depth;
        let ahead = || self.closest_hit(ray, t_min..t_max);
        let behind = || self.closest_hit(Ray { direction: -ray.direction, ..ray }, t_min..t_max);
        match self.rules.hits_behind {
            HitsBehind::Ignored => ahead(),
            HitsBehind::FillBackground => ahead().or_else(behind),
            HitsBehind::Win => behind().or_else(ahead),
        }
    }

    /// The closest hit whose t is in `range`. If the scene has no depth test, it is the hit that is drawn last.
    pub(super) fn closest_hit(&self, ray: Ray, range: Range<f32>) -> Option<Hit> {
        let has_depth_test = self.resolved.scene.render.depth_test;
        let mut best: Option<Candidate> = None;
        self.instances.traverse(
            InstanceSet::All,
            ray,
            range.end,
            #[inline(always)]
            |index, t_max| {
                let instance = &self.instances.all[index];
                if instance.is_edge_on_from(ray.origin) {
                    return t_max;
                }
                let culls_back_faces = match instance.part.faces {
                    Faces::Both => false,
                    Faces::Front => true,
                    Faces::Closed => !has_depth_test,
                };
                instance.intersect(
                    ray,
                    range.start..t_max,
                    #[inline(always)]
                    |intersection| {
                        let candidate = Candidate { instance: index, intersection };
                        let is_best = best.is_none_or(|best| candidate.replaces(best, has_depth_test));
                        if !is_best
                            || (culls_back_faces && !intersection.is_front)
                            || self.overlooks(instance, &intersection)
                        {
                            return CONTINUE;
                        }
                        best = Some(candidate);
                        if has_depth_test { intersection.t * (1.0 + DEPTH_TIE) } else { CONTINUE }
                    },
                )
            },
        );

        let Candidate { instance, intersection } = best?;
        let mut hit = self.instances.hit(instance, intersection.triangle, intersection.weights);
        if !self.effects.is_empty() {
            self.apply_mistakes_to(&mut hit);
        }
        Some(hit)
    }

    /// Whether a mistake makes the program miss an intersection.
    pub(super) fn overlooks(&self, instance: &Instance, intersection: &Intersection) -> bool {
        !self.rules.tries_far_root && instance.is_far_root(intersection)
    }

    fn apply_mistakes_to(&self, hit: &mut Hit) {
        let instance = self.instance(hit);
        for change in effects!(self, Hit, EffectSite { shape: instance.body.shape, ..EffectSite::default() }) {
            let weights = instance.solid().is_none().then_some(hit.weights);
            let mut inputs = HitInputs { point: hit.point, weights, object_from_world: &instance.mesh_from_world };
            change(&mut inputs);
            hit.point = inputs.point;
            hit.weights = inputs.weights.unwrap_or(hit.weights);
        }
    }
}
