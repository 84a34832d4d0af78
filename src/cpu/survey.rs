//! What is seen at some pixels, kept to be shaded again with another formula or other numbers.

use bevy::math::{UVec2, Vec3};
use rayon::prelude::*;

use super::{Effect, Tracer, Working, sight::Sight};
use crate::optics::mistakes::Mistake;

pub struct Survey {
    rays: Rays,
    batches: Vec<(Sight, Vec<Option<usize>>)>,
}

/// What of the mistakes decides where rays go.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rays {
    switches: [bool; 4],
    mistakes: Vec<Mistake>,
    /// Hits name their instances by number, so they are no use once one has come or gone.
    instance_count: usize,
}

/// What a pixel is made of.
#[derive(Default)]
pub struct Makeup {
    /// An index into the scene's bodies. None for the background.
    pub body: Option<usize>,
    pub is_textured: bool,
    pub highlight: Vec3,
    /// What mirrors and glass add.
    pub onward: Vec3,
    /// The surfaces that its rays meet.
    pub stops: usize,
    /// For each light that is on: what it adds, and whether a shadow hides it.
    pub lights: Vec<(Vec3, bool)>,
}

impl Tracer<'_> {
    pub fn rays(&self) -> Rays {
        let bounces = || {
            self.instances
                .all
                .iter()
                .map(|it| it.part.material.traced)
                .any(|it| it.reflection + it.transmission != Vec3::ZERO)
        };
        let moves_rays = |effect: &Effect| match effect {
            Effect::Camera(_) | Effect::Aim(_) | Effect::ShadowRay(_) => true,
            Effect::Normal(_) | Effect::Bump(_) => bounces(),
            _ => false,
        };
        let moving = self.mistakes.iter().filter(|mistake| mistake.effects().iter().any(moves_rays));
        Rays {
            switches: [self.rules.upside_down, self.rules.turns[0], self.rules.turns[1], self.spares_far_side],
            mistakes: moving.copied().collect(),
            instance_count: self.instances.all.len(),
        }
    }

    pub fn survey(&self, pixels: &[UVec2]) -> Survey {
        let batch = |pixels: &[UVec2]| {
            let mut sight = Sight::default();
            let seen = pixels.iter().map(|pixel| self.see(self.upright(pixel.as_vec2() + 0.5), &mut sight)).collect();
            (sight, seen)
        };
        Survey { rays: self.rays(), batches: pixels.par_chunks(256).map(batch).collect() }
    }

    /// In levels, before their rounding. None if the survey's rays are not those that this tracer would cast.
    pub fn levels(&self, survey: &Survey) -> Option<Vec<Vec3>> {
        let bias = if self.resolved.scene.render.rounding == super::Rounding::Down { 0.5 } else { 0.0 };
        let level = |sight: &Sight, seen: Option<usize>| (self.color(sight, seen, None) * 255.0 - bias).max(Vec3::ZERO);
        let levels =
            survey.batches.par_iter().flat_map_iter(|(sight, seen)| seen.iter().map(|seen| level(sight, *seen)));
        (survey.rays == self.rays()).then(|| levels.collect())
    }

    pub fn makeup(&self, survey: &Survey) -> Vec<Makeup> {
        let of = |sight: &Sight, stop: usize| {
            let mut working = Working::default();
            let own = self.own_color(sight, stop, Some(&mut working));
            let light = |slot: usize| {
                let added =
                    working.points.iter().map(|it| (it.terms[slot].diffuse + it.terms[slot].specular) * it.weight);
                (added.sum(), sight.shadows(stop).iter().any(|shadow| shadow.light == slot))
            };
            let body = self.instance(&sight[stop].hit).body;
            Makeup {
                body: self.resolved.bodies.element_offset(body),
                is_textured: working.maps[0].is_some(),
                highlight: working.highlight,
                onward: self.gathered(sight, Some(stop), None) - own,
                stops: sight.stops_from(stop),
                lights: (0..self.lights.len()).map(light).collect(),
            }
        };
        let batches = survey.batches.par_iter();
        batches
            .flat_map_iter(|(sight, seen)| seen.iter().map(|seen| seen.map(|stop| of(sight, stop)).unwrap_or_default()))
            .collect()
    }
}
