//! Whether someone's picture shows a scene rightly, and if not, which classic mistakes explain it.

mod evidence;
mod field;
mod outlines;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, sync::Arc};

use bevy::math::UVec2;
use evidence::{Evidence, Prediction};
use field::Field;
use image::{DynamicImage, RgbImage, imageops};
use serde_json::{Value, json};

use crate::base::{Diagnostic, Message, Result, Source, limits, msg, tr, tr_help};
use crate::cpu::Tracer;
use crate::scene::{Mistake, Mistakes, ResolvedScene, import};

/// Larger pictures are reduced to this many pixels.
const MOST_PIXELS: f32 = 800.0 * 600.0;
/// Mistakes that leave more than this share of the difference are not offered.
const MOST_UNEXPLAINED: f32 = 0.35;

/// A picture from someone else's renderer.
pub struct Picture {
    pub pixels: Arc<RgbImage>,
    pub lossy: bool,
}

impl Picture {
    pub fn read(file: &Source) -> Result<Self> {
        let bytes = file.read(limits::DATA_FILE_BYTES)?;
        let pixels = import::image::decode(&bytes).map_err(|problem| problem.in_file(file))?;
        if pixels.width().min(pixels.height()) < 16 {
            return Err(Diagnostic::new(file, msg!("picture-too-small")));
        }
        Ok(Self { pixels: DynamicImage::from(pixels).into_rgb8().into(), lossy: import::image::is_lossy(&bytes) })
    }

    pub fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }
}

pub fn resized(pixels: &RgbImage, size: UVec2) -> Cow<'_, RgbImage> {
    if pixels.dimensions() == size.into() {
        return Cow::Borrowed(pixels);
    }
    Cow::Owned(imageops::resize(pixels, size.x, size.y, imageops::FilterType::Triangle))
}

/// `size`, made smaller if need be to hold no more than `pixels`.
pub fn within(size: UVec2, pixels: f32) -> UVec2 {
    (size.as_vec2() * (pixels / size.as_vec2().element_product()).sqrt().min(1.0)).round().as_uvec2().max(UVec2::ONE)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Matches,
    Mistakes,
    /// The outlines are elsewhere, so nothing can be said of the lighting.
    Geometry,
    Unexplained,
}

#[derive(Clone, Copy, Debug)]
pub struct Cause {
    pub mistake: Mistake,
    /// Its share of the difference, from 0 to 1.
    pub explains: f32,
}

#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub verdict: Verdict,
    /// Made together, the larger share first.
    pub causes: Vec<Cause>,
    /// Each would explain the picture nearly as well alone.
    pub alternatives: Vec<Cause>,
}

impl Mistake {
    pub fn title(self) -> String {
        tr(&format!("mistake-{}", self.name()))
    }

    /// What it looks like, and how to mend it.
    pub fn advice(self) -> String {
        tr_help(&format!("mistake-{}", self.name())).unwrap_or_default()
    }
}

impl Cause {
    pub fn headline(&self) -> Message {
        let percent =
            if self.explains < 0.01 { "<1".to_owned() } else { (self.explains * 100.0 + 1e-3).floor().to_string() };
        msg!("diagnosis-cause", title = self.mistake.title(), percent = percent)
    }
}

impl Diagnosis {
    pub fn summary(&self) -> Message {
        match self.verdict {
            Verdict::Matches => msg!("verdict-matches"),
            Verdict::Mistakes => msg!("verdict-mistakes"),
            Verdict::Geometry => msg!("verdict-geometry"),
            Verdict::Unexplained => msg!("verdict-unexplained"),
        }
    }

    pub fn to_json(&self) -> Value {
        let cause = |cause: &Cause| {
            let explains = (f64::from(cause.explains) * 1e3).round() / 1e3;
            json!({ "mistake": cause.mistake.name(), "explains": explains, "advice": cause.mistake.advice() })
        };
        json!({
            "matches": self.verdict == Verdict::Matches,
            "verdict": self.summary().key.trim_start_matches("verdict-"),
            "summary": self.summary().to_string(),
            "causes": self.causes.iter().map(cause).collect::<Value>(),
            "alternatives": self.alternatives.iter().map(cause).collect::<Value>(),
        })
    }
}

/// The absolute difference, four times as bright so that small ones show.
pub fn difference(one: &RgbImage, other: &RgbImage) -> RgbImage {
    let mut result = one.clone();
    result.iter_mut().zip(other.iter()).for_each(|(one, other)| *one = one.abs_diff(*other).saturating_mul(4));
    result
}

pub fn diagnose(resolved: &ResolvedScene, spin: f32, picture: &Picture) -> Diagnosis {
    let size = within(picture.size(), MOST_PIXELS);
    let seen = Field::from(&*resized(&picture.pixels, size));
    let mut tracer = Tracer::new(resolved, spin, size);
    tracer.antialias = false;
    let evidence = Evidence::new(&seen, resolved.lights.len(), &tracer);
    let mut search = Search { tracer, own: resolved.scene.render.mistakes.clone(), evidence };
    let plain = search.predict(Mistakes::default());
    let mut singles: Vec<(Mistake, Prediction)> =
        Mistake::all().map(|mistake| (mistake, search.predict([mistake].into_iter().collect()))).collect();
    singles.sort_by(|a, b| a.1.loss.total_cmp(&b.1.loss));
    let single = |wanted: Mistake| singles.iter().find(|(mistake, _)| *mistake == wanted).map_or(&plain, |(_, it)| it);

    let supported = |(_, prediction): &&(Mistake, Prediction)| search.evidence.prefers(prediction, &plain);
    let mut best =
        singles.iter().find(supported).map_or((vec![], plain.loss), |(mistake, it)| (vec![*mistake], it.loss));
    for [first, second] in search.likely_pairs(&singles, &plain) {
        let both = search.predict([first, second].into_iter().collect());
        let needs_both =
            [&plain, single(first), single(second)].iter().all(|fewer| search.evidence.prefers(&both, fewer));
        // Two mistakes have more ways to fit by chance than one, so they must also beat the best so far clearly.
        let rival = if let [only] = best.0[..] { single(only) } else { &plain };
        if needs_both && both.loss < best.1 && search.evidence.prefers(&both, rival) {
            best = (vec![first, second], both.loss);
        }
    }

    let (found, loss) = best;
    let is_usual_form = search.assume(found.iter().copied().collect());
    let expected = Field::from(&search.tracer.picture());
    let agrees = field::agree(&expected, &seen, picture.lossy);
    // What remains of a picture that agrees is noise, which no mistake needs to explain.
    let total = plain.loss - if agrees { loss } else { 0.0 };
    let verdict = match (agrees, found.is_empty()) {
        (true, true) => Verdict::Matches,
        (true, false) => Verdict::Mistakes,
        _ if outlines::differ(&search.tracer, &expected, &seen) => Verdict::Geometry,
        // Any darker shadow looks somewhat like every face darkening, so that must fit exactly.
        (false, false) if loss <= MOST_UNEXPLAINED * total && is_usual_form => Verdict::Mistakes,
        _ => Verdict::Unexplained,
    };
    if verdict != Verdict::Mistakes {
        return Diagnosis { verdict, causes: Vec::new(), alternatives: Vec::new() };
    }
    let explained = (plain.loss - loss) / total;
    // A mistake's share is what it gains when made first, averaged with what it gains when made last.
    let gain = |mistake: Mistake| {
        let without = found.iter().find(|other| **other != mistake).map_or(plain.loss, |other| single(*other).loss);
        (plain.loss - single(mistake).loss).max(0.0) + (without - loss).max(0.0)
    };
    let gains: f32 = found.iter().copied().map(gain).sum();
    let mut causes: Vec<Cause> =
        found.iter().map(|&mistake| Cause { mistake, explains: explained * gain(mistake) / gains }).collect();
    causes.sort_by(|a, b| b.explains.total_cmp(&a.explains));
    let alternatives = (singles.iter().filter(|(mistake, _)| found.len() == 1 && !found.contains(mistake)))
        .map(|(mistake, prediction)| Cause {
            mistake: *mistake,
            explains: ((plain.loss - prediction.loss) / total).min(1.0),
        })
        .filter(|cause| cause.explains >= 0.9 * explained)
        .collect();
    Diagnosis { verdict, causes, alternatives }
}

struct Search<'a> {
    tracer: Tracer<'a>,
    /// Those that the scene itself has switched on.
    own: Mistakes,
    evidence: Evidence,
}

impl Search<'_> {
    /// Takes the form of each mistake that fits best. Returns whether those are the first forms.
    fn assume(&mut self, mistakes: Mistakes) -> bool {
        let mut made = &self.own | &mistakes;
        for mistake in mistakes.iter().filter(|mistake| mistake.forms().count() > 1) {
            made.remove(mistake);
            let losses = mistake.forms().map(|form| {
                self.tracer.make_mistakes(&made | &[form].into());
                (self.evidence.rough_loss(&self.tracer), form)
            });
            made.extend(losses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, form)| form));
        }
        self.tracer.make_mistakes(made.clone());
        made.is_superset(&mistakes)
    }

    fn predict(&mut self, mistakes: Mistakes) -> Prediction {
        self.assume(mistakes);
        self.evidence.predict(&self.tracer)
    }

    /// The few pairs that fit a thin sample of the picture best. `singles` are sorted, best first.
    fn likely_pairs(&mut self, singles: &[(Mistake, Prediction)], plain: &Prediction) -> Vec<[Mistake; 2]> {
        const KEPT: usize = 4;
        let mut pairs: Vec<(f32, [Mistake; 2])> = Vec::new();
        for (rank, (first, one)) in singles.iter().enumerate() {
            for (second, other) in &singles[rank + 1..] {
                if one.colors != plain.colors || other.colors != plain.colors {
                    self.assume([*first, *second].into_iter().collect());
                    pairs.push((self.evidence.rough_loss(&self.tracer), [*first, *second]));
                }
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A faint second mistake is lost in a thin sample, so the best single one is tried with every other.
        let with_best = singles[1..].iter().map(|(other, _)| [singles[0].0, *other]);
        let others = pairs.into_iter().map(|(_, pair)| pair).filter(|pair| pair[0] != singles[0].0).take(KEPT);
        with_best.chain(others).collect()
    }
}
