//! Whether someone's picture shows a scene rightly; if not, what reproduces it; and if nothing does, where to look.

mod allowances;
mod beam_search;
mod capture;
mod causes;
mod difference;
mod findings;
mod fitting;
mod framing;
mod free_camera;
pub mod grading;
mod grid;
mod jpeg;
mod picture;
mod samples;
mod screenshot;
mod solver;
mod spin;
pub mod submissions;
mod surroundings;
mod target;
#[cfg(test)]
mod tests;
mod wording;
#[cfg(any(test, has_web_page))]
pub mod worker_message;

use std::sync::{Arc, atomic::AtomicBool};

pub use allowances::Allowance;
use bevy::math::{Rect, URect, Vec2};
use causes::Explanation;
pub use findings::{Finding, Region};
use image::RgbImage;
pub use picture::*;
use target::{Drawing, Target};

use crate::optics::Camera;
use crate::scene::{AssetCache, Mistake, Mistakes, ResolvedScene, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Levels of 255 by which a pixel may differ.
    pub tolerance: u8,
    pub free_camera: bool,
    /// The part of the picture to use, if it is not to be looked for.
    pub part: Option<URect>,
}

impl Default for Options {
    fn default() -> Self {
        Self { tolerance: 3, free_camera: false, part: None }
    }
}

/// What pictures are set against.
pub struct Examination {
    pub resolved: Arc<ResolvedScene>,
    pub assets: AssetCache,
    /// In degrees. None where it is to be found from the picture.
    pub spin: Option<f32>,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Matches,
    Mistakes,
    /// The outlines are elsewhere, so nothing can be said of the lighting.
    Geometry,
    Unexplained,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Formula(Mistake),
    /// `key` is as `--set` takes it.
    Value {
        key: String,
        expected: Vec<f32>,
        found: Vec<f32>,
    },
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub fault: Fault,
    /// Its share of the difference, from 0 to 1.
    pub explains: f32,
}

pub struct Diagnosis {
    pub verdict: Verdict,
    /// Made together, the larger share first.
    pub causes: Vec<Cause>,
    /// Each would draw the same picture in the place of one of the causes.
    pub alternatives: Vec<Cause>,
    pub findings: Vec<Finding>,
    /// The kinds of place at which the picture is right.
    pub agreeing: Vec<Region>,
    /// From 0 to 100.
    pub score: u8,
    /// The part of the picture that was used, if not all.
    pub part: Option<URect>,
    /// Where in the picture all that the camera sees lies.
    pub view: Rect,
    /// By how many pixels the picture is out of place, and how many it has lost.
    pub shift: Vec2,
    pub cropped: f32,
    pub lacks_mirrors: bool,
    pub allowances: Vec<Allowance>,
    /// How far the scene was turned to be set against the picture, in degrees.
    pub spin: f32,
    /// Where a free camera was found.
    pub camera: Option<Camera>,
    /// The part that was used, the scene, and the scene with the causes applied, all of one size.
    pub seen: Arc<RgbImage>,
    pub reference: Arc<RgbImage>,
    pub redrawing: Option<Arc<RgbImage>>,
}

impl Diagnosis {
    /// Of two readings of one picture, the one with the lower rank needs less explaining.
    fn rank(&self) -> usize {
        if self.is_explained() { self.causes.len() } else { usize::MAX }
    }

    fn is_explained(&self) -> bool {
        matches!(self.verdict, Verdict::Matches | Verdict::Mistakes)
    }
}

impl Examination {
    /// A system may convert a window's colours to its display's profile, or merely label them with it. So a picture
    /// that has a profile is read both ways.
    pub fn diagnose(&self, picture: &Picture, cancelled: &AtomicBool) -> Diagnosis {
        let Some(converted) = picture.converted() else { return self.diagnose_as_it_is(picture, cancelled) };
        let by_profile = self.diagnose_as_it_is(&converted, cancelled);
        if by_profile.verdict == Verdict::Matches {
            return by_profile;
        }
        std::cmp::min_by_key(by_profile, self.diagnose_as_it_is(picture, cancelled), Diagnosis::rank)
    }

    /// The scene's own drawing, and what explains the picture if that does not pass. It leaves the target at their spin.
    fn investigate(&self, target: &mut Target) -> (Drawing, Option<Explanation>) {
        let explain = |target: &mut Target, plain: &Drawing| {
            let tells = !plain.difference.passes && !target.is_blank(&plain.pixels);
            tells.then(|| causes::explain(target, plain)).flatten()
        };
        let given_spin = target.spin;
        let plain = target.draw_aligned(given_spin);
        let found_spin = (self.spin.is_none() && !plain.difference.passes).then(|| spin::find(target)).flatten();
        let Some(found_spin) = found_spin else {
            let explanation = explain(target, &plain);
            return (plain, explanation);
        };
        // The angle that was found may be the work of some mistake, so the starting angle is tried too.
        for spin in [found_spin, given_spin] {
            let plain = target.draw_aligned(spin);
            let explanation = explain(target, &plain);
            if plain.difference.passes || explanation.is_some() {
                return (plain, explanation);
            }
        }
        (target.draw_aligned(found_spin), None)
    }

    /// Those that follow from how the picture was read.
    fn allowances(&self, picture: &Picture, target: &Target) -> Vec<Allowance> {
        let is_quarter = self.options.part.is_none() && screenshot::is_quarter(picture, target.part);
        [
            is_quarter.then_some(Allowance::Quarter),
            (target.size() != target.part.size()).then(|| Allowance::Reduced { size: target.size().into() }),
            picture.is_converted.then_some(Allowance::ColorProfile),
            picture.lossy.then_some(Allowance::Lossy),
            (self.spin.is_none() && target.spin != 0.0).then_some(Allowance::Spin { degrees: target.spin }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// A mistake can lead the search for a camera astray, so where that explains nothing, the scene's own is tried.
    fn diagnose_as_it_is(&self, picture: &Picture, cancelled: &AtomicBool) -> Diagnosis {
        let diagnosis = self.diagnose_with_camera(picture, self.options.free_camera, cancelled);
        if !self.options.free_camera || diagnosis.verdict == Verdict::Matches {
            return diagnosis;
        }
        std::cmp::min_by_key(diagnosis, self.diagnose_with_camera(picture, false, cancelled), Diagnosis::rank)
    }

    /// A part that was found is used only if the whole picture does not do as well.
    fn diagnose_with_camera(&self, picture: &Picture, is_free: bool, cancelled: &AtomicBool) -> Diagnosis {
        let part = self.options.part.unwrap_or_else(|| screenshot::locate(self, picture));
        let of_part = self.diagnose_part(picture, part, is_free, cancelled);
        if self.options.part.is_some() || part == picture.whole() {
            return of_part;
        }
        let mut target = Target::new(self, picture, picture.whole(), cancelled);
        target.spin = of_part.spin;
        let drawing = target.draw(&target.resolved, &Mistakes::new());
        let is_worth_trying =
            drawing.difference.passes || (!of_part.is_explained() && target.has_outlines_of(&drawing.pixels));
        if !is_worth_trying {
            return of_part;
        }
        let of_whole = self.diagnose_part(picture, picture.whole(), is_free, cancelled);
        if of_whole.is_explained() || of_part.verdict == Verdict::Geometry { of_whole } else { of_part }
    }

    fn diagnose_part(&self, picture: &Picture, part: URect, is_free: bool, cancelled: &AtomicBool) -> Diagnosis {
        let mut target = Target::new(self, picture, part, cancelled);
        let camera = is_free.then(|| free_camera::find(&target));
        if let Some(camera) = camera {
            target.resolved = target.resolve(Scene { camera, ..Scene::clone(&target.resolved.scene) }).into();
        }
        let (mut plain, mut explanation) = self.investigate(&mut target);
        let mut allowances = self.allowances(picture, &target);
        if plain.difference.passes {
            allowances.extend(allowances::small_differences(&target, &plain));
        }
        if let Some(explanation) = &mut explanation {
            allowances.extend(explanation.allowance.take());
            allowances.extend(explanation.drawing.needs_shadow_bias.then_some(Allowance::ShadowBias));
        }
        let lacks_mirrors = explanation.as_mut().is_some_and(|it| it.excuse_mirrors(&target));
        plain = explanation.take_if(|it| it.causes.is_empty()).map_or(plain, |it| it.drawing);
        let verdict = match &explanation {
            _ if plain.difference.passes => Verdict::Matches,
            Some(_) => Verdict::Mistakes,
            None if target.has_outlines_of(&plain.pixels) => Verdict::Unexplained,
            None => Verdict::Geometry,
        };
        let (findings, agreeing) = match verdict {
            Verdict::Matches | Verdict::Mistakes => Default::default(),
            _ => findings::find(&target, &plain.pixels, &plain.difference, verdict == Verdict::Unexplained),
        };
        let view = Rect::from_corners(target.in_picture(target.view.min), target.in_picture(target.view.max));
        let (causes, alternatives, redrawing) =
            explanation.map(|it| (it.causes, it.alternatives, Some(it.drawing.pixels.into()))).unwrap_or_default();
        Diagnosis {
            verdict,
            causes,
            alternatives,
            findings,
            agreeing,
            score: score(&plain),
            part: Some(part).filter(|part| *part != picture.whole()),
            view,
            shift: view.center() - part.as_rect().center(),
            cropped: view.height() - part.height() as f32,
            lacks_mirrors,
            allowances,
            spin: target.spin,
            camera,
            seen: target.seen.into(),
            reference: plain.pixels.into(),
            redrawing,
        }
    }
}

/// A match has 100. Otherwise it is 95 times the mean credit of the pixels that show something or are off, where a
/// pixel's credit falls from 1 to 0 over the 32 levels beyond the tolerance.
fn score(Drawing { pixels, difference, .. }: &Drawing) -> u8 {
    if difference.passes {
        return 100;
    }
    let counted = grid::contrast(pixels, 8)
        .zip(&difference.excess, |contrast, excess| (contrast > 0 || excess > 0).then_some(excess));
    let credits: Vec<f32> =
        counted.values.into_iter().flatten().map(|excess| (1.0 - f32::from(excess) / 32.0).max(0.0)).collect();
    (95.0 * credits.iter().map(|it| f64::from(*it)).sum::<f64>() / credits.len().max(1) as f64) as u8
}
