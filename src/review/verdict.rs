//! Reaches the verdict on a program: it tries the interpretations of its inputs, and then repairs.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::binding::{Choice, Interpretation, interpretations};
use super::judge::{Feature, FoundSwitches, Judge, Problem, Report, Switches, find_switches};
use super::repair::{Attempt, Budget, Search};
use crate::glsl::run::Stop;
use crate::glsl::{Program, Stage};

/// The set-ups on which each interpretation is tried first.
const FIRST_LOOK: Range<u64> = 0..8;
/// The set-ups on which a program must be right. A fault that shows in a tenth of all set-ups slips through 64 of
/// them once in a thousand times.
pub const FULL_LOOK: Range<u64> = 0..64;
/// The most interpretations under which repairs are looked for.
const REPAIRED_INTERPRETATIONS: usize = 3;
/// The most modes of a shader that are tried one by one, when it cannot be repaired as a whole.
const MAX_MODES: usize = 16;
/// No repair is looked for in a larger program, since listing its edits takes a time that grows with the square of this.
const MAX_REPAIRED_EXPRESSIONS: usize = 4_000;
/// The most that one search for a repair does, in evaluated expressions. It takes about half a second.
const WORK_OF_SEARCH: usize = 2_000_000;
/// The most that the hearings and the searches do together. The proof and the pictures come on top.
const WORK_OF_REVIEW: usize = 6_000_000;

/// A program as the judge sees it under one interpretation.
pub struct Hearing {
    pub judge: Judge,
    pub report: Report,
    /// The one value that a switch was given, if the shader's other modes were left out.
    pub mode: Option<(String, f64)>,
}

pub enum Outcome {
    Right(Hearing),
    /// It is right only under an interpretation that goes against its names.
    RightIfUnusual(Hearing),
    /// With `unusual`, it would also be right as it is, under an interpretation that goes against its names.
    Repaired {
        hearing: Hearing,
        attempt: Box<Attempt>,
        unusual: Option<Box<Hearing>>,
    },
    Unrepaired(Hearing),
}

struct Trial<'a> {
    program: &'a Program,
    budget: Budget<'a>,
}

pub fn reach_outcome(program: &Program, choices: &[Choice], cancelled: &AtomicBool) -> Result<Outcome, Stop> {
    let mut trial = Trial { program, budget: Budget { work_left: WORK_OF_REVIEW, cancelled } };
    let mut all = interpretations(program, choices);
    let switches = trial.switches(&all[0])?;
    let in_object_space = all
        .iter()
        .filter(|likely| !likely.is_unusual)
        .take(REPAIRED_INTERPRETATIONS)
        .map(Interpretation::in_object_space);
    all.extend(in_object_space.collect::<Vec<_>>());

    let mut hearings: Vec<Hearing> = Vec::new();
    let mut unusual = None;
    for interpretation in &all {
        let hearing = trial.hear(interpretation, &switches)?;
        if !hearing.report.problems.is_empty() {
            hearings.push(hearing);
        } else if interpretation.is_unusual {
            unusual = Some(hearing);
        } else {
            return Ok(Outcome::Right(hearing));
        }
        if unusual.is_some() || trial.budget.is_spent() {
            break;
        }
    }

    match (trial.best_repair(&mut hearings)?, unusual) {
        (Some((_, attempt)), Some(unusual)) if attempt.depends_on_host(program) => Ok(Outcome::RightIfUnusual(unusual)),
        (None, Some(unusual)) => Ok(Outcome::RightIfUnusual(unusual)),
        (Some((index, attempt)), unusual) => Ok(Outcome::Repaired {
            hearing: hearings.swap_remove(index),
            attempt: attempt.into(),
            unusual: unusual.map(Box::new),
        }),
        (None, None) => trial.repair_one_mode(hearings.swap_remove(0)),
    }
}

impl Trial<'_> {
    fn switches(&mut self, interpretation: &Interpretation) -> Result<Switches, Stop> {
        let FoundSwitches { all_modes, named_modes } = find_switches(self.program, interpretation);
        if all_modes == named_modes {
            return Ok(all_modes);
        }
        let report = Judge::new(self.program, interpretation, &all_modes).judge(self.program, FULL_LOOK)?;
        self.budget.spend(report.work);
        let leaves_something_unset = report.problems.keys().any(|problem| matches!(problem, Problem::Unset(..)));
        Ok(if leaves_something_unset { named_modes } else { all_modes })
    }

    /// Judges the program. If it seems right at a first look, that is checked in full.
    fn hear(&mut self, interpretation: &Interpretation, switches: &Switches) -> Result<Hearing, Stop> {
        let mut judge = Judge::new(self.program, interpretation, switches);
        let mut report = judge.judge(self.program, FIRST_LOOK)?;
        if report.problems.keys().all(Problem::is_an_absence) {
            report = judge.judge(self.program, FULL_LOOK)?;
        }
        self.budget.spend(report.work);
        Ok(Hearing { judge, report, mode: None })
    }

    /// Keeps the hearings that fit best, in that order. Returns the least presuming repair, with its hearing's index.
    fn best_repair(&mut self, hearings: &mut Vec<Hearing>) -> Result<Option<(usize, Attempt)>, Stop> {
        hearings.sort_by_key(|hearing| {
            (hearing.judge.interpretation.is_unusual, hearing.report.cost_of_unknowns(), hearing.report.cost())
        });
        hearings.truncate(REPAIRED_INTERPRETATIONS);
        let mut best: Option<(usize, Attempt)> = None;
        for (index, hearing) in hearings.iter_mut().enumerate() {
            if best.as_ref().is_some_and(|(_, best)| best.edits.len() == 1 || hearing.judge.interpretation.is_unusual) {
                break;
            }
            let is_better = |found: &Attempt| best.as_ref().is_none_or(|(_, best)| found.penalty() < best.penalty());
            best = self.repair(hearing)?.filter(is_better).map(|found| (index, found)).or(best);
        }
        Ok(best)
    }

    fn repair(&mut self, hearing: &mut Hearing) -> Result<Option<Attempt>, Stop> {
        let size: usize = Stage::ALL.iter().map(|stage| self.program.shader(*stage).expressions.len()).sum();
        let is_too_complex =
            size > MAX_REPAIRED_EXPRESSIONS || hearing.report.problems.contains_key(&Problem::TooComplex);
        if self.budget.is_spent() || is_too_complex {
            return Ok(None);
        }
        hearing.report = hearing.judge.judge(self.program, FULL_LOOK)?;
        let allowed = self.budget.work_left.min(WORK_OF_SEARCH);
        let mut budget = Budget { work_left: allowed, ..self.budget };
        let found = Search::new(&mut hearing.judge, &mut budget).run(self.program, &hearing.report, FULL_LOOK);
        self.budget.spend(allowed - budget.work_left + hearing.report.work);
        Ok(found)
    }

    /// A shader may have a mode with another model of lighting. This looks for a repair of the mode that is closest
    /// to the textbook.
    fn repair_one_mode(&mut self, whole: Hearing) -> Result<Outcome, Stop> {
        let Judge { interpretation, switches, .. } = &whole.judge;
        let mut modes = Vec::new();
        let settings = switches
            .iter()
            .filter(|(_, values)| values.len() > 1)
            .flat_map(|(key, values)| values.iter().map(move |value| (key, *value)));
        for (key, value) in settings.filter(|((name, _), _)| !name.contains('[')).take(MAX_MODES) {
            if self.budget.is_spent() {
                break;
            }
            let mut pinned = switches.clone();
            pinned.insert(key.clone(), vec![value]);
            let hearing = Hearing { mode: Some((key.0.clone(), value)), ..self.hear(interpretation, &pinned)? };
            let has_lighting =
                hearing.report.has(|feature| matches!(feature, Feature::Diffuse(_))) || hearing.report.has_unknown();
            if has_lighting && hearing.report.cost() < whole.report.cost() {
                modes.push(hearing);
            }
        }
        modes.sort_by_key(|hearing| (hearing.report.problems.is_empty(), hearing.report.cost()));
        for mut hearing in modes.into_iter().take(REPAIRED_INTERPRETATIONS) {
            if let Some(attempt) = self.repair(&mut hearing)?.filter(|attempt| !attempt.edits.is_empty()) {
                return Ok(Outcome::Repaired { hearing, attempt: attempt.into(), unusual: None });
            }
        }
        Ok(Outcome::Unrepaired(whole))
    }
}
