//! The first stage: what is seen at a position, and what hides each light from it.

use std::ops::{Index, Range};

use bevy::math::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::{Effect, Hit, Tracer, effects};
use crate::geometry::bvh::{CONTINUE, STOP};
use crate::optics::lighting::{LightKind, Shading, toward_light};
use crate::optics::mistakes::{Darkens, Mistake, ShadowRay};
use crate::optics::{Ray, shadow::faces_light, to_bytes};
use crate::scene::ShadowMode;

/// A caster between a point and a light. This is also the rule that the planar shadow matrix stands for.
#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    /// An index into the lights that are on.
    pub light: usize,
    pub caster: usize,
    pub point: Vec3,
}

/// Where a ray has met a surface.
pub struct Stop {
    pub hit: Hit,
    /// In the view.
    pub position: Vec2,
    shadows: Range<usize>,
}

/// The stops of any number of rays.
#[derive(Default)]
pub struct Sight {
    stops: Vec<Stop>,
    shadows: Vec<Shadow>,
}

impl Sight {
    pub fn clear(&mut self) {
        self.stops.clear();
        self.shadows.clear();
    }

    pub fn shadows(&self, stop: usize) -> &[Shadow] {
        &self.shadows[self[stop].shadows.clone()]
    }
}

impl Index<usize> for Sight {
    type Output = Stop;

    fn index(&self, stop: usize) -> &Stop {
        &self.stops[stop]
    }
}

/// What is seen at some pixels, kept to be shaded again with another formula or other numbers.
pub struct Survey {
    rays: (bool, Vec<Mistake>),
    batches: Vec<(Sight, Vec<Option<usize>>)>,
}

impl Tracer<'_> {
    /// What of the mistakes decides where rays go.
    fn rays(&self) -> (bool, Vec<Mistake>) {
        let moves_rays = |mistake: &&Mistake| mistake.effects().iter().any(|it| matches!(it, Effect::ShadowRay(_)));
        (self.rules.upside_down, self.mistakes.iter().filter(moves_rays).copied().collect())
    }

    pub fn survey(&self, pixels: &[UVec2]) -> Survey {
        let batch = |pixels: &[UVec2]| {
            let mut sight = Sight::default();
            let seen = pixels.iter().map(|pixel| self.see(self.upright(pixel.as_vec2() + 0.5), &mut sight)).collect();
            (sight, seen)
        };
        Survey { rays: self.rays(), batches: pixels.par_chunks(256).map(batch).collect() }
    }

    /// None if the survey's rays are not those that this tracer would cast.
    pub fn colors(&self, survey: &Survey) -> Option<Vec<[u8; 3]>> {
        let batches = survey.batches.par_iter();
        let colors =
            batches.flat_map_iter(|(sight, seen)| seen.iter().map(|seen| to_bytes(self.color(sight, *seen, None))));
        (survey.rays == self.rays()).then(|| colors.collect())
    }

    /// Returns the stop, or None for the background.
    pub(super) fn see(&self, position: Vec2, sight: &mut Sight) -> Option<usize> {
        Some(self.stop_at(self.hit(position)?, position, sight))
    }

    pub(super) fn stop_at(&self, hit: Hit, position: Vec2, sight: &mut Sight) -> usize {
        let first = sight.shadows.len();
        if self.instance(&hit).body.receives_shadow {
            (0..self.lights.len()).for_each(|light| self.find_shadows(&hit, light, &mut sight.shadows));
        }
        sight.stops.push(Stop { hit, position, shadows: first..sight.shadows.len() });
        sight.stops.len() - 1
    }

    fn find_shadows(&self, hit: &Hit, slot: usize, found: &mut Vec<Shadow>) {
        let (light, receiver, first) = (&self.lights[slot], self.instance(hit), found.len());
        let l = toward_light(light, hit.point);
        let (planar, origin, start) = match self.resolved.scene.shadows.mode {
            _ if !light.casts_shadows || !light.reaches(l) => return,
            ShadowMode::Planar if faces_light(receiver.plane, light.homogeneous()) => {
                (true, hit.point, receiver.margin / receiver.plane.truncate().dot(l))
            }
            ShadowMode::Off | ShadowMode::Planar => return,
            ShadowMode::RayTraced => (false, self.lifted(hit, l), 0.0),
        };
        let end = if light.kind == LightKind::Directional { f32::MAX } else { light.position.distance(origin) };
        let ray = Ray { origin, direction: toward_light(light, origin) };
        let mut shadow = ShadowRay { ray, range: start..end, darkens: Darkens::Once, planar, both_ways: false };
        effects!(self, ShadowRay).for_each(|change| change(&mut shadow));
        let darkens = if planar { shadow.darkens } else { Darkens::Once };
        let is_done = |found: &[Shadow]| darkens == Darkens::Once && found.len() > first;
        for sign in &[1.0, -1.0][..1 + usize::from(shadow.both_ways)] {
            let ray = Ray { direction: shadow.ray.direction * sign, ..shadow.ray };
            self.instances.caster_tree.walk(ray, shadow.range.end, |index, _| {
                let caster = self.instances.casters[index];
                if !(planar && caster == hit.instance) {
                    self.instances.all[caster].crossings(ray, shadow.range.clone(), |crossing| {
                        let is_new = darkens == Darkens::PerFace || found[first..].iter().all(|it| it.caster != caster);
                        if is_new && !is_done(found) {
                            found.push(Shadow { light: slot, caster, point: ray.at(crossing.t) });
                        }
                        if darkens == Darkens::PerFace { CONTINUE } else { STOP }
                    });
                }
                if is_done(found) { STOP } else { CONTINUE }
            });
        }
    }

    /// The point, raised onto the curved surface that its triangle stands for (Hanika's method). From the flat
    /// triangle itself, a mesh would shadow itself in steps along the edge of its lit side.
    fn lifted(&self, hit: &Hit, toward_light: Vec3) -> Vec3 {
        let instance = self.instance(hit);
        let rise = |corner: usize| {
            let normal = self.vertex_normal(hit, corner);
            let height = (instance.point(hit.triangle, Vec3::AXES[corner]) - hit.point).dot(normal).max(0.0);
            normal * height * hit.weights[corner]
        };
        let curve: Vec3 = if self.rules.model.shading == Shading::Flat { Vec3::ZERO } else { (0..3).map(rise).sum() };
        let face = self.face_normal(hit);
        let outward = if face.dot(self.normal(hit)) < 0.0 { -face } else { face };
        hit.point + curve + (outward + toward_light) * 4.0 * instance.margin
    }
}
