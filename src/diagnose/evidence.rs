//! Weighs one change to our drawing by the pixels that it affects, whatever else is wrong with the picture.
//!
//! A change is proved if the picture has the changed colour at most of those pixels. It is refuted if the picture has
//! the unchanged colour at most of them. A pixel that has neither is spoilt by some other fault.

use bevy::math::Vec3;
use serde::{Deserialize, Serialize};

use super::samples::Samples;
use super::target::Target;
use crate::cpu::Tracer;
use crate::optics::mistakes::{Mistake, Mistakes};

/// The number of pixels that are looked at. A change that affects one in 300 of them can then be weighed.
const SAMPLES: usize = 9_000;
/// A change must affect at least this many of them. Fewer could agree by chance.
const MIN_AFFECTED: usize = 30;
/// A pixel is affected if the change moves it by more than this many times the noise.
const AFFECTED_NOISE_MULTIPLE: f32 = 6.0;
/// A pixel has a colour if it is within this many times the noise of it,
const AGREEING_NOISE_MULTIPLE: f32 = 2.0;
/// plus this share of the change itself, which leaves room for a much smaller fault beside it.
const AGREEING_SHARE_OF_CHANGE: f32 = 0.1;

/// The share of the affected pixels that must agree with one side, for a proof or a refutation.
const DECISIVE_SHARE: f32 = 0.75;
/// The share that is enough for a change that another picture of the same program has proved.
const SUSPECTED_SHARE: f32 = 0.5;
/// A proved change may have at most this share of its pixels unchanged. Those are where two colours happen to cross.
const MAX_CONTRARY_SHARE: f32 = 0.05;

/// How many samples a change affects, and how many of those the picture has changed and unchanged.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    affected: usize,
    changed: usize,
    unchanged: usize,
}

impl Evidence {
    pub fn changed_share(self) -> f32 {
        self.changed as f32 / self.affected.max(1) as f32
    }

    pub fn proves(self) -> bool {
        self.reaches(DECISIVE_SHARE)
    }

    /// Whether it is enough for a change that another picture of the same program has proved.
    pub fn supports_suspicion(self) -> bool {
        self.reaches(SUSPECTED_SHARE)
    }

    fn reaches(self, needed_share: f32) -> bool {
        self.affected >= MIN_AFFECTED
            && self.changed_share() >= needed_share
            && self.unchanged as f32 <= MAX_CONTRARY_SHARE * self.affected as f32
    }

    pub fn refutes(self) -> bool {
        self.affected >= MIN_AFFECTED && self.unchanged as f32 >= DECISIVE_SHARE * self.affected as f32
    }
}

/// The samples on which changes are weighed.
pub struct EvidenceSamples<'a> {
    pub samples: Samples,
    pub tracer: Tracer<'a>,
}

impl<'a> EvidenceSamples<'a> {
    pub fn new(target: &'a Target) -> Self {
        Self { samples: Samples::spread_evenly(target, SAMPLES), tracer: target.tracer(&target.resolved) }
    }

    /// The colours at the samples, in levels, if the scene is drawn with these mistakes.
    pub fn predict(&self, mistakes: &Mistakes) -> Vec<Vec3> {
        self.samples.predict(&self.tracer.also_making(mistakes))
    }

    /// A pixel counts as affected by a change of more than this many levels.
    pub fn least_change(&self) -> f32 {
        AFFECTED_NOISE_MULTIPLE * self.samples.noise
    }

    /// The evidence for one mistake, in a program that makes the others of the set as well.
    pub fn weigh_mistake(&self, mistake: Mistake, mistakes: &Mistakes) -> Evidence {
        let mut set: Mistakes = mistakes.iter().copied().filter(|other| other.name() != mistake.name()).collect();
        let before = self.predict(&set);
        set.insert(mistake);
        self.weigh(&before, &self.predict(&set))
    }

    /// The evidence for a change, from the colours that the samples have before it and after it.
    pub fn weigh(&self, before: &[Vec3], after: &[Vec3]) -> Evidence {
        let noise = self.samples.noise;
        let mut evidence = Evidence::default();
        for ((seen, before), after) in self.samples.levels.iter().zip(before).zip(after) {
            let change = (*after - *before).abs().max_element();
            if change > self.least_change() {
                let allowed = AGREEING_NOISE_MULTIPLE * noise + AGREEING_SHARE_OF_CHANGE * change;
                evidence.affected += 1;
                evidence.changed += usize::from(seen.abs_diff_eq(*after, allowed));
                evidence.unchanged += usize::from(seen.abs_diff_eq(*before, allowed));
            }
        }
        evidence
    }
}
