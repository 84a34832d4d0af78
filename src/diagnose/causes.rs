//! From a picture that does not match to causes that reproduce it, or to none.

use rayon::prelude::*;

use super::beam_search::{BeamSearch, Trial};
use super::fitting::{self, FittedKey};
use super::target::{Drawing, Target};
use super::{Allowance, Cause, Fault, difference::is_acne, grid, samples::Samples};
use crate::optics::mistakes::{Mistake, Mistakes, Property};

/// An explanation with more of its samples off than this is not worth drawing.
const MOST_OFF_SHARE: f32 = 0.05;
const MOST_DRAWINGS: usize = 5;

pub struct Explanation {
    pub causes: Vec<Cause>,
    pub alternatives: Vec<Cause>,
    pub drawing: Drawing,
    /// A change that the drawing needed, and that is too small to be a cause.
    pub allowance: Option<Allowance>,
}

impl Explanation {
    /// With its shadows off, a scene stands for an assignment's first stage, whose own reference pictures have no
    /// mirrors either. Returns whether faint ones were missing, and are now no cause.
    pub fn excuse_mirrors(&mut self, target: &Target) -> bool {
        let is_mirrors =
            |cause: &Cause| matches!(cause.fault, Fault::Formula(mistake) if mistake.has(Property::LeavesOutMirrors));
        let are_faint = || {
            let breakdown = target.breakdowns();
            breakdown.iter().filter(|it| it.bounced.max_element() > 8.0 / 255.0).count() * 100 < breakdown.len()
        };
        let is_first_stage = !target.resolved.scene.shadows.mode.is_on();
        let is_excused = is_first_stage && self.causes.iter().any(is_mirrors) && are_faint();
        self.causes.retain(|cause| !(is_excused && is_mirrors(cause)));
        is_excused
    }
}

struct Verifier<'a, 'c> {
    target: &'a mut Target<'c>,
    drawings: usize,
}

impl Verifier<'_, '_> {
    /// The drawing, if it passes as the picture. A picture may also be a little out of place.
    fn prove(&mut self, fit: Option<&FittedKey>, mistakes: &Mistakes, off_share: f32) -> Option<Drawing> {
        if off_share > MOST_OFF_SHARE || self.drawings >= MOST_DRAWINGS {
            return None;
        }
        self.drawings += 1;
        let resolved = fit.map_or(Some(self.target.resolved.clone()), |fit| {
            fit.key.applied(self.target, &fit.found).map(Into::into)
        })?;
        let view_before = self.target.view;
        let drawing = self.target.draw_where_it_fits(&resolved, mistakes);
        if !drawing.difference.passes {
            self.target.view = view_before;
            return None;
        }
        Some(drawing)
    }
}

fn choose_samples(target: &Target, drawing: &Drawing, counts: [usize; 2]) -> [Samples; 2] {
    let (contrast, difference) = (grid::contrast(&target.seen, 1), &drawing.difference);
    let has_clumps = difference.clumped.count() > 8;
    let off = if has_clumps { difference.clumped.clone() } else { difference.excess.map(|excess| excess > 0) };
    let noise =
        if target.tolerance.lossy { 3.0 } else { 1.0 } + f32::from(target.tolerance.levels.saturating_sub(3)) / 2.0;
    // Many lights in many mirrors make each sample dear.
    let breakdown = target.breakdowns();
    let stops = breakdown.iter().map(|it| it.vertex_count).sum::<usize>() as f32 / breakdown.len() as f32;
    let share = (4.0 / (stops * (1 + target.resolved.lights.len()) as f32)).clamp(0.35, 1.0);
    counts.map(|count| Samples::new(&target.seen, &contrast, &off, (count as f32 * share) as usize, noise))
}

/// A formula that reproduces the picture comes before a fitted number.
pub fn explain(target: &mut Target, plain: &Drawing) -> Option<Explanation> {
    let resolved = target.resolved.clone();
    let [thin, full] = choose_samples(target, plain, [700, 5_000]);
    let mut trials = BeamSearch::new(target, &resolved, [&thin, &full]);
    let (mut verifier, mut proved) = (Verifier { target, drawings: 0 }, None);
    let cancelled = verifier.target.cancelled;
    let weighed = trials.search(cancelled, |trial| {
        proved = verifier.prove(None, &trial.mistakes, trial.off_share).map(|drawing| (trial.clone(), drawing));
        proved.is_some()
    });
    if let Some((trial, drawing)) = proved {
        return Some(by_formula(&mut verifier, &mut trials, trial, drawing, &weighed));
    }
    let plain_loss = trials.weigh(Mistakes::new()).loss;
    let nearest = weighed.iter().find(|trial| trial.loss < 0.8 * plain_loss).map(|trial| trial.mistakes.clone());
    let bases: Vec<Mistakes> = std::iter::once(Mistakes::new()).chain(nearest).collect();
    verifier.drawings = 0;
    (bases.iter().find_map(|base| by_acne(verifier.target, base, plain)))
        .or_else(|| by_number(&mut verifier, &bases, plain))
}

fn causes(trials: &mut BeamSearch, trial: &Trial) -> Vec<Cause> {
    let plain = trials.weigh(Mistakes::new()).loss;
    // A mistake's share is what it gains when made first, with what it gains when made last.
    let mut gain = |mistake: &Mistake| {
        let (alone, without) =
            (trials.weigh([*mistake].into()).loss, trials.weigh(&trial.mistakes - &[*mistake].into()).loss);
        (plain - alone).max(0.0) + (without - trial.loss).max(1e-6)
    };
    let gains: Vec<f32> = trial.mistakes.iter().map(&mut gain).collect();
    let cause = |(mistake, gain): (&Mistake, &f32)| Cause {
        fault: Fault::Formula(*mistake),
        explains: gain / gains.iter().sum::<f32>(),
    };
    let mut causes: Vec<Cause> = trial.mistakes.iter().zip(&gains).map(cause).collect();
    causes.sort_by(|a, b| b.explains.total_cmp(&a.explains));
    causes
}

fn by_formula(
    verifier: &mut Verifier,
    trials: &mut BeamSearch,
    mut trial: Trial,
    mut drawing: Drawing,
    weighed: &[Trial],
) -> Explanation {
    // One mistake may have been a stepping stone to another that makes it needless.
    for name in trial.mistakes.clone().into_iter().rev().map(Mistake::name) {
        let others: Mistakes = trial.mistakes.iter().copied().filter(|it| it.name() != name).collect();
        if others.is_empty() {
            continue;
        }
        let fewer = trials.reform(others);
        verifier.drawings = 0;
        if fewer.off_share <= trial.off_share + 0.002
            && let Some(proof) = verifier.prove(None, &fewer.mistakes, 0.0)
        {
            (trial, drawing) = (fewer, proof);
        }
    }
    let is_alike = |other: &&Trial| {
        other.mistakes.len() == trial.mistakes.len()
            && other.loss < 1.05 * trial.loss + 0.003
            && other.off_share <= trial.off_share + 0.001
    };
    let mut names: Vec<&str> = trial.mistakes.iter().map(|mistake| mistake.name()).collect();
    let mut alternatives = Vec::new();
    for other in weighed.iter().filter(is_alike) {
        if let [only] = (&other.mistakes - &trial.mistakes).into_iter().collect::<Vec<_>>()[..]
            && !names.contains(&only.name())
        {
            names.push(only.name());
            alternatives.extend(causes(trials, other).into_iter().filter(|cause| cause.fault == Fault::Formula(only)));
        }
    }
    Explanation { causes: causes(trials, &trial), alternatives, drawing, allowance: None }
}

fn by_acne(target: &Target, base: &Mistakes, plain: &Drawing) -> Option<Explanation> {
    let acne = Mistake::all_with(Property::Speckled).next();
    let unlit = Mistake::all_with(Property::LeavesOnlyAmbient).next();
    (target.resolved.scene.shadows.mode.casts_rays()).then_some(())?;
    let speckles =
        grid::contrast(&target.seen, 1).zip(&plain.difference.excess, |contrast, excess| contrast > 12 && excess > 0);
    (speckles.count() * 1_000 > speckles.values.len()).then_some(())?;
    let with = |mistake: Option<Mistake>| target.draw(&target.resolved, &base.iter().copied().chain(mistake).collect());
    let lit = if base.is_empty() { plain.pixels.clone() } else { with(None).pixels };
    is_acne(&lit, &with(unlit).pixels, &target.seen, target.tolerance).then_some(())?;
    let cause = |mistake: Mistake| Cause { fault: Fault::Formula(mistake), explains: 1.0 / (base.len() + 1) as f32 };
    Some(Explanation {
        causes: base.iter().copied().chain(acne).map(cause).collect(),
        alternatives: Vec::new(),
        drawing: with(acne),
        allowance: None,
    })
}

fn by_number(verifier: &mut Verifier, bases: &[Mistakes], plain: &Drawing) -> Option<Explanation> {
    let resolved = verifier.target.resolved.clone();
    let [thin, full] = choose_samples(verifier.target, plain, [800, 6_000]);
    let tracer = verifier.target.tracer(&resolved);
    let off = tracer.breakdowns(&tracer.cache_hits(&thin.pixels[thin.pixels.len() / 2..]));
    let keys = fitting::keys(&resolved, off.iter().filter_map(|breakdown| breakdown.body));
    let mut best: Option<FittedKey> = None;
    for (base, moves_rays) in bases.iter().flat_map(|base| [(base, false), (base, true)]) {
        let target = &*verifier.target;
        let keys = keys.par_iter().filter(|key| key.moves_rays() == moves_rays && !target.is_cancelled());
        let mut fits: Vec<FittedKey> =
            keys.filter_map(|key| fitting::fit(target, &thin, key, base, &key.expected, 1.0)).collect();
        fits.sort_by(|a, b| a.loss.total_cmp(&b.loss));
        best = best.into_iter().chain(fits.first().cloned()).min_by(|a, b| a.loss.total_cmp(&b.loss));
        let least = fits.first().map_or(0.0, |fit| fit.loss);
        let close = fits.iter().take(3).filter(|fit| fit.off_share < 0.15 && fit.loss < 1.5 * least + 0.02);
        let refined = close.filter_map(|fit| fitting::fit(target, &full, &fit.key, base, &fit.found, 0.15)).collect();
        if let Some(explanation) = settle(verifier, refined, &full) {
            return Some(explanation);
        }
    }
    // With the number nearly right, a mistake beside it may show.
    let fit = best.filter(|fit| fit.mistakes.is_empty())?;
    let fitted = fit.key.applied(verifier.target, &fit.found)?;
    let [rough, fuller] = choose_samples(verifier.target, plain, [700, 3_000]);
    let trial = BeamSearch::new(verifier.target, &fitted, [&rough, &fuller])
        .extend(&Mistakes::new())
        .into_iter()
        .next()
        .filter(|it| it.loss < 0.8 * fit.loss)?;
    let fit = fitting::fit(verifier.target, &full, &fit.key, &trial.mistakes, &fit.found, 0.4)?;
    settle(verifier, vec![fit], &full)
}

fn settle(verifier: &mut Verifier, mut fits: Vec<FittedKey>, samples: &Samples) -> Option<Explanation> {
    fits.retain(|fit| !fit.hides_object(verifier.target));
    fits.sort_by(|a, b| a.loss.total_cmp(&b.loss));
    let least = fits.first()?.loss;
    fits.retain(|fit| fit.loss < 1.04 * least + 0.002);
    fits.sort_by_key(|fit| fit.key.likelihood);
    let mut fit = fits.remove(0);
    let mut drawing = verifier.prove(Some(&fit), &fit.mistakes, fit.off_share)?;
    // The mistakes that it was fitted beside may only have stood in for it.
    for mistake in fit.mistakes.clone() {
        let fewer =
            fitting::fit(verifier.target, samples, &fit.key, &(&fit.mistakes - &[mistake].into()), &fit.found, 0.1)?;
        verifier.drawings = 0;
        if let Some(proof) = verifier.prove(Some(&fewer), &fewer.mistakes, fewer.off_share) {
            (fit, drawing) = (fewer, proof);
        }
    }
    let numbers = usize::from(!fit.is_negligible());
    let explains = 1.0 / (fit.mistakes.len() + numbers) as f32;
    fits.retain(|other| numbers > 0 && !other.is_negligible());
    let number = |FittedKey { key, found, .. }: &FittedKey| Fault::Value {
        key: key.path.clone(),
        expected: key.expected.clone(),
        found: found.clone(),
    };
    let faults = std::iter::repeat_n(number(&fit), numbers).chain(fit.mistakes.iter().copied().map(Fault::Formula));
    let cause = |fault: Fault| Cause { fault, explains };
    Some(Explanation {
        causes: faults.map(cause).collect(),
        alternatives: fits.iter().map(number).map(cause).collect(),
        drawing,
        allowance: fit.is_negligible().then(|| Allowance::Moved {
            key: fit.key.path.clone(),
            expected: fit.key.expected.clone(),
            found: fit.found.clone(),
        }),
    })
}
