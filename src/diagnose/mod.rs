//! Whether someone's picture shows a scene rightly; if not, what reproduces it; and if nothing does, where to look.

mod background;
mod case;
mod causes;
mod evidence;
mod field;
mod findings;
mod fitting;
mod framing;
mod free_camera;
pub mod grading;
mod judge;
#[cfg(any(test, target_arch = "wasm32"))]
pub mod parcel;
mod picture;
mod screenshot;
mod solver;
#[cfg(test)]
mod tests;
mod trials;
mod words;

use std::sync::{Arc, atomic::AtomicBool};

use bevy::math::{Rect, URect, Vec2};
use case::{Case, Drawing};
pub use findings::{Finding, Where};
use image::RgbImage;
pub use picture::*;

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
    /// In degrees.
    pub spin: f32,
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
    pub agreeing: Vec<Where>,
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
    /// Where a free camera was found.
    pub camera: Option<Camera>,
    /// The part that was used, the scene, and the scene with the causes applied, all of one size.
    pub seen: Arc<RgbImage>,
    pub reference: Arc<RgbImage>,
    pub redrawing: Option<Arc<RgbImage>>,
}

impl Examination {
    pub fn diagnose(&self, picture: &Picture, cancelled: &AtomicBool) -> Diagnosis {
        let part = self.options.part.unwrap_or_else(|| {
            if self.options.free_camera { screenshot::window_in(picture) } else { screenshot::locate(self, picture) }
        });
        let mut case = Case::new(self, picture, part, cancelled);
        let camera = self.options.free_camera.then(|| free_camera::find(&case));
        if let Some(camera) = camera {
            case.resolved = case.resolve(Scene { camera, ..Scene::clone(&case.resolved.scene) }).into();
        }
        let draw = |case: &Case| case.draw(&case.resolved, &Mistakes::new());
        let mut plain = draw(&case);
        if case.align(&plain.pixels) && !plain.judgement.passes {
            plain = draw(&case);
        }
        let tells = !plain.judgement.passes && !case.is_blank(&plain.pixels);
        let mut explanation = tells.then(|| causes::explain(&mut case, &plain)).flatten();
        let lacks_mirrors = explanation.as_mut().is_some_and(|it| it.excuse_mirrors(&case));
        plain = explanation.take_if(|it| it.causes.is_empty()).map_or(plain, |it| it.drawing);
        let verdict = match &explanation {
            _ if plain.judgement.passes => Verdict::Matches,
            Some(_) => Verdict::Mistakes,
            None if case.has_outlines_of(&plain.pixels) => Verdict::Unexplained,
            None => Verdict::Geometry,
        };
        let (findings, agreeing) = match verdict {
            Verdict::Matches | Verdict::Mistakes => Default::default(),
            _ => findings::find(&case, &plain.pixels, &plain.judgement, verdict == Verdict::Unexplained),
        };
        let view = Rect::from_corners(case.in_picture(case.view.min), case.in_picture(case.view.max));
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
            camera,
            seen: case.seen.into(),
            reference: plain.pixels.into(),
            redrawing,
        }
    }
}

/// A match has 100. Otherwise it is 95 times the mean credit of the pixels that show something or are off, where a
/// pixel's credit falls from 1 to 0 over the 32 levels beyond the tolerance.
fn score(Drawing { pixels, judgement }: &Drawing) -> u8 {
    if judgement.passes {
        return 100;
    }
    let counted = field::contrast(pixels, 8)
        .zip(&judgement.excess, |contrast, excess| (contrast > 0 || excess > 0).then_some(excess));
    let credits: Vec<f32> =
        counted.values.into_iter().flatten().map(|excess| (1.0 - f32::from(excess) / 32.0).max(0.0)).collect();
    (95.0 * credits.iter().map(|it| f64::from(*it)).sum::<f64>() / credits.len().max(1) as f64) as u8
}
