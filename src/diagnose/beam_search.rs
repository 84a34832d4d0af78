//! Searches the catalogue for the mistakes that together come nearest to a picture.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::Vec3;

use super::{Target, samples::Samples};
use crate::cpu::Tracer;
use crate::optics::mistakes::{Mistake, Mistakes, Property, Scope};
use crate::scene::ResolvedScene;

/// Not counting what is merely unwritten.
const MOST_TOGETHER: usize = 3;
/// How many explanations are taken further at each step, and how many mistakes are also tried in part of the scene.
const BEAM: usize = 3;
const SCOPED: usize = 10;
/// A further mistake must take this share off the loss.
const LEAST_GAIN: f32 = 0.02;

#[derive(Clone)]
pub struct Trial {
    pub mistakes: Mistakes,
    pub loss: f32,
    pub off_share: f32,
}

impl Trial {
    /// Of two that fit alike, the one with fewer, likelier and less particular mistakes comes first.
    fn rank(&self) -> f32 {
        let cost = |mistake: &Mistake| {
            0.02 + 0.02 * f32::from(mistake.scope != Scope::Everywhere) + 0.005 * f32::from(mistake.spares_far_side)
        };
        (self.loss + 0.002) * (1.0 + self.mistakes.iter().map(cost).sum::<f32>())
    }
}

pub struct BeamSearch<'a> {
    tracer: Tracer<'a>,
    /// Those that the scene itself has switched on.
    own: &'a Mistakes,
    /// A thin sample, and a fuller one.
    samples: [&'a Samples; 2],
    scopes: BTreeSet<Scope>,
    has_rays: bool,
    tried: BTreeSet<Mistakes>,
}

impl<'a> BeamSearch<'a> {
    pub fn new(target: &Target, resolved: &'a ResolvedScene, samples: [&'a Samples; 2]) -> Self {
        let several = |scopes: BTreeSet<Scope>| if scopes.len() > 1 { scopes } else { BTreeSet::new() };
        let mut scopes = several(resolved.lights.iter().map(|(_, light)| Scope::Light(light.kind)).collect());
        scopes.extend(several(resolved.bodies.iter().map(|body| Scope::Shape(body.shape)).collect()));
        scopes.extend(
            resolved.parts().any(|part| part.material.traced.reflection != Vec3::ZERO).then_some(Scope::Mirrors),
        );
        Self {
            tracer: target.tracer(resolved),
            own: &resolved.scene.render.mistakes,
            samples,
            scopes,
            has_rays: resolved.scene.shadows.mode.casts_rays(),
            tried: BTreeSet::new(),
        }
    }

    fn predict(&mut self, mistakes: &Mistakes, sample: usize) -> Vec<Vec3> {
        self.tracer.make_mistakes(self.own | mistakes);
        self.samples[sample].predict(&self.tracer)
    }

    pub fn weigh(&mut self, mistakes: Mistakes) -> Trial {
        let predicted = self.predict(&mistakes, 1);
        Trial { mistakes, loss: self.samples[1].loss(&predicted), off_share: self.samples[1].off_share(&predicted) }
    }

    /// The same mistakes, with any one of them made in the way that fits best.
    pub fn reform(&mut self, mistakes: Mistakes) -> Trial {
        let swapped = |old: &Mistake| {
            old.variants().map(|new| &(&mistakes - &[*old].into()) | &[new].into()).collect::<Vec<Mistakes>>()
        };
        let sets: BTreeSet<Mistakes> = mistakes.iter().flat_map(swapped).chain([mistakes.clone()]).collect();
        let mut trials: Vec<Trial> = sets.into_iter().map(|set| self.weigh(set)).collect();
        sort(&mut trials);
        trials.remove(0)
    }

    /// The best ways to add one mistake to `base`, best first.
    pub fn extend(&mut self, base: &Mistakes) -> Vec<Trial> {
        let before = self.predict(base, 0);
        let before: Vec<f32> = self.samples[0].losses(&before).collect();
        let is_full = base.iter().filter(|mistake| !mistake.has(Property::Unwritten)).count() >= MOST_TOGETHER;
        let is_new =
            |mistake: &Mistake| base.iter().all(|old| old.name() != mistake.name()) && !mistake.has(Property::Speckled);
        // Each with its loss, and with what it gains where it helps.
        let rough = |trials: &mut Self, mistake: Mistake| {
            let predicted = trials.predict(&(base | &[mistake].into()), 0);
            let changes = trials.samples[0].losses(&predicted).zip(&before).map(|(after, before)| after - before);
            changes.fold((mistake, 0.0, 0.0), |(_, net, gain): (_, f32, f32), change| {
                (mistake, net + change, gain + change.min(0.0))
            })
        };
        let forms = Mistake::every_form().filter(|it| is_new(it) && (!is_full || it.has(Property::Unwritten)));
        let mut roughs: Vec<_> = forms.map(|mistake| rough(self, mistake)).filter(|it| it.2 < 0.0).collect();
        roughs.sort_by(|a, b| a.2.total_cmp(&b.2));
        let harmful = roughs.iter().filter(|(_, net, gain)| net - gain > -0.03 * gain).map(|it| it.0);
        let scoped = harmful.map(|it| self.scopes.iter().filter_map(|scope| it.within(*scope)).collect::<Vec<_>>());
        let scoped: Vec<Mistake> = scoped.filter(|all| !all.is_empty()).take(SCOPED).flatten().collect();
        let has_rays = self.has_rays && base.iter().all(|mistake| !mistake.spares_far_side);
        let sparing = roughs.iter().take(if has_rays { 8 } else { 0 }).map(|it| it.0.sparing_far_side());
        let far_lit = Mistake::all_with(Property::LightsFarSide);
        let far_lit = far_lit.filter(|it| has_rays && is_new(it) && !is_full).map(Mistake::sparing_far_side);
        let more: BTreeSet<Mistake> = scoped.into_iter().chain(sparing).chain(far_lit).collect();
        roughs.extend(more.into_iter().map(|mistake| rough(self, mistake)));
        roughs.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        // The forms of one mistake must leave room for others.
        let is_early_form = |(place, it): &(usize, &(Mistake, f32, f32))| {
            roughs[..*place].iter().filter(|earlier| earlier.0.name() == it.0.name()).count() < 3
        };
        let best = roughs.iter().enumerate().take_while(|(_, it)| it.1 < 0.0).filter(is_early_form).take(9);
        let sets: Vec<Mistakes> = best.map(|(_, it)| base | &[it.0].into()).collect();
        let mut trials: Vec<Trial> = sets.into_iter().map(|mistakes| self.weigh(mistakes)).collect();
        sort(&mut trials);
        trials
    }

    /// Offers `passes` each explanation that could, the simplest first. Returns all that were weighed, best first.
    pub fn search(&mut self, cancelled: &AtomicBool, mut passes: impl FnMut(&Trial) -> bool) -> Vec<Trial> {
        let mut beam = vec![self.weigh(Mistakes::new())];
        let (mut all, mut may_step_back) = (beam.clone(), true);
        while !beam.is_empty() && !cancelled.load(Ordering::Relaxed) {
            let mut next = Vec::new();
            for (place, base) in beam.iter().enumerate() {
                let better =
                    self.extend(&base.mistakes).into_iter().filter(|it| it.loss < base.loss * (1.0 - LEAST_GAIN));
                let mut better: Vec<Trial> = better.filter(|it| self.tried.insert(it.mistakes.clone())).collect();
                // An earlier mistake's form was chosen while this one still hid it.
                if let Some(best) = better.first_mut().filter(|_| place == 0 && !base.mistakes.is_empty()) {
                    *best = self.reform(best.mistakes.clone());
                }
                let is_solved = better
                    .first()
                    .is_some_and(|best| (place == 0 || all.iter().all(|it| best.loss < it.loss)) && passes(best));
                next.extend(better.clone());
                all.extend(better);
                if is_solved {
                    sort(&mut all);
                    return all;
                }
            }
            sort(&mut next);
            // Forms of one mistake that draw alike would fill the beam with one idea.
            next.dedup_by(|later, earlier| later.loss < earlier.loss * 1.002);
            let mut ideas = BTreeSet::new();
            next.retain(|it| ideas.insert(it.mistakes.iter().map(|one| (one.name(), one.scope)).collect::<Vec<_>>()));
            let best_before = beam[0].loss;
            beam = next
                .into_iter()
                .take(if beam[0].mistakes.len() < 2 { BEAM } else { 1 })
                .filter(|it| it.loss < best_before)
                .collect();
            if beam.is_empty() && std::mem::take(&mut may_step_back) {
                // An early mistake may have been a wrong turn, which now takes up a place.
                sort(&mut all);
                let best = &all[0].mistakes;
                beam = best.iter().filter(|_| best.len() > 2).map(|it| self.weigh(best - &[*it].into())).collect();
                sort(&mut beam);
                beam.truncate(1);
            }
        }
        sort(&mut all);
        all
    }
}

fn sort(trials: &mut [Trial]) {
    // Losses within a hundredth are a tie, which the catalogue's order breaks.
    trials.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
    let tied = trials.iter().take_while(|it| it.rank() <= trials[0].rank() * 1.01).count();
    trials[..tied].sort_by(|a, b| a.mistakes.cmp(&b.mistakes));
}
