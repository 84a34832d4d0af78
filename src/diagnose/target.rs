//! One picture under examination: the part of it that is used, and the drawing of explanations to set against it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::{Rect, URect, UVec2, Vec2};
use image::RgbImage;

use super::difference::{Difference, Tolerance, judge};
use super::framing::{EdgeMap, Outline};
use super::samples::spread;
use super::{Examination, Picture, resized, within};
use crate::cpu::{PixelBreakdown, Tracer};
use crate::optics::mistakes::Mistakes;
use crate::scene::{AssetCache, ResolvedScene, Scene};

/// Larger pictures are reduced to this many pixels.
const MOST_PIXELS: f32 = 1024.0 * 768.0;

pub struct Target<'a> {
    pub resolved: Arc<ResolvedScene>,
    assets: &'a AssetCache,
    /// In degrees.
    pub spin: f32,
    pub tolerance: Tolerance,
    /// Of the picture.
    pub part: URect,
    /// That part, reduced if need be.
    pub seen: RgbImage,
    /// Where in `seen` all that the camera sees lies.
    pub view: Rect,
    /// A picture of a size that programs choose has lost nothing, and what looks like a crop is a wrong field of view.
    may_be_cropped: bool,
    pub cancelled: &'a AtomicBool,
}

/// An explanation, drawn and set against the picture.
pub struct Drawing {
    pub pixels: RgbImage,
    pub difference: Difference,
    /// Whether it passes only with another program's shadow bias.
    pub needs_shadow_bias: bool,
}

/// The shapes that programs give their pictures, as width and height.
pub const USUAL_SHAPES: [[u32; 2]; 6] = [[4, 3], [16, 9], [16, 10], [3, 2], [2, 1], [1, 1]];

impl<'a> Target<'a> {
    pub fn new(examination: &'a Examination, picture: &Picture, part: URect, cancelled: &'a AtomicBool) -> Self {
        let seen = resized(&picture.part(part), within(part.size(), MOST_PIXELS)).into_owned();
        let view = Rect::from_corners(Vec2::ZERO, UVec2::from(seen.dimensions()).as_vec2());
        let Examination { resolved, assets, spin, options } = examination;
        let margin = if part == picture.whole() { 0 } else { 2 + 3 * u32::from(picture.lossy) };
        let margin = margin.min(seen.width().min(seen.height()) / 8);
        let tolerance =
            Tolerance { levels: options.tolerance, lossy: picture.lossy, margin, is_converted: picture.is_converted };
        let shapes = USUAL_SHAPES.map(UVec2::from);
        let may_be_cropped = shapes.iter().all(|shape| part.width() * shape.y != part.height() * shape.x);
        let spin = spin.unwrap_or(0.0);
        Self { may_be_cropped, resolved: resolved.clone(), assets, spin, tolerance, part, seen, view, cancelled }
    }

    pub fn size(&self) -> UVec2 {
        self.seen.dimensions().into()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn in_picture(&self, position: Vec2) -> Vec2 {
        self.part.min.as_vec2() + position * self.part.size().as_vec2() / self.size().as_vec2()
    }

    pub fn resolve(&self, scene: Scene) -> ResolvedScene {
        ResolvedScene::new(scene.into(), self.assets, Some(&self.resolved))
    }

    pub fn tracer<'r>(&self, resolved: &'r ResolvedScene) -> Tracer<'r> {
        self.tracer_at(resolved, self.spin)
    }

    pub fn tracer_at<'r>(&self, resolved: &'r ResolvedScene, spin: f32) -> Tracer<'r> {
        let mut tracer = Tracer::new(resolved, spin, self.size()).framed(self.view);
        tracer.antialias = false;
        tracer
    }

    /// Draws the scene as it is, at this spin, with the view where that fits the picture best.
    pub fn draw_aligned(&mut self, spin: f32) -> Drawing {
        self.spin = spin;
        self.view = Rect::from_corners(Vec2::ZERO, self.size().as_vec2());
        self.draw_where_it_fits(&self.resolved.clone(), &Mistakes::new())
    }

    /// Draws an explanation, and moves the view if the picture is a little out of place.
    pub fn draw_where_it_fits(&mut self, resolved: &ResolvedScene, mistakes: &Mistakes) -> Drawing {
        let view_before = self.view;
        let in_place = self.draw(resolved, mistakes);
        if !self.align(&in_place.pixels) || self.view == view_before {
            return in_place;
        }
        let moved = self.draw(resolved, mistakes);
        // In a JPEG or a part of a screenshot, noise spoils pixels too, and being out of place is usual.
        let is_exact = !self.tolerance.lossy && self.tolerance.margin == 0;
        if is_exact && self.spoils_what_was_right(&in_place, &moved) {
            self.view = view_before;
            return in_place;
        }
        if in_place.difference.passes && !moved.difference.passes { in_place } else { moved }
    }

    /// If only one object is out of place, the view may follow that, and put all the rest a pixel out.
    fn spoils_what_was_right(&self, in_place: &Drawing, moved: &Drawing) -> bool {
        /// In levels. A pixel that is this far off is on the wrong side of an edge.
        const FAR_OFF: u8 = 16;
        /// Moving a whole picture into place spoils a few pixels by chance, but far fewer than it fixes.
        const MOST_SPOILT_SHARE: f32 = 0.25;
        /// For each pixel of the picture's side. Fewer than this make no outline.
        const FEWEST_SPOILT: f32 = 0.2;
        let differences = |drawing: &Drawing| -> Vec<u8> {
            let largest =
                |drawn: [u8; 3], seen: [u8; 3]| (0..3).map(|at| drawn[at].abs_diff(seen[at])).fold(0, u8::max);
            drawing.pixels.pixels().zip(self.seen.pixels()).map(|(drawn, seen)| largest(drawn.0, seen.0)).collect()
        };
        let count_spoilt = |before: &[u8], after: &[u8]| {
            let pairs = before.iter().zip(after);
            pairs
                .filter(|(before, after)| {
                    **before <= self.tolerance.levels && **after > FAR_OFF.max(self.tolerance.levels)
                })
                .count() as f32
        };
        let [before, after] = [in_place, moved].map(differences);
        let spoilt = count_spoilt(&before, &after);
        let fixed = count_spoilt(&after, &before);
        spoilt > MOST_SPOILT_SHARE * fixed && spoilt > FEWEST_SPOILT * (before.len() as f32).sqrt()
    }

    pub fn draw(&self, resolved: &ResolvedScene, mistakes: &Mistakes) -> Drawing {
        let mut tracer = self.tracer(resolved);
        tracer.make_mistakes(&resolved.scene.render.mistakes | mistakes);
        let pixels = tracer.picture_unless(self.cancelled);
        let difference = judge(&pixels, &self.seen, self.tolerance);
        let leniently = (!difference.passes).then(|| self.judge_leniently(tracer, &pixels, &difference)).flatten();
        let (difference, needs_shadow_bias) = leniently.unwrap_or((difference, false));
        Drawing { difference, pixels, needs_shadow_bias }
    }

    /// Right programs differ in how far off a surface they start a shadow ray, and in their samples within a pixel.
    /// Where few pixels are off, each may be what any of those would make it. Also returns whether a bias made it pass.
    fn judge_leniently(
        &self,
        mut tracer: Tracer,
        drawn: &RgbImage,
        difference: &Difference,
    ) -> Option<(Difference, bool)> {
        let near = difference.excess.around(1, u8::max);
        let pixels: Vec<UVec2> =
            (0..near.values.len()).filter(|it| near.values[*it] > 0).map(|it| near.pixel(it)).collect();
        let are_few = pixels.len() * 25 < near.values.len();
        if !are_few && !self.is_our_antialiasing(&mut tracer, difference) {
            return None;
        }
        let reach = tracer.lens.camera.position.distance(tracer.lens.camera.look_at).min(2.0);
        let mut nearest = drawn.clone();
        let judge_again = |nearest: &RgbImage| {
            let excess = judge(nearest, &self.seen, self.tolerance).excess.zip(&difference.excess, u8::min);
            Difference::of(excess, drawn, self.tolerance)
        };
        for (antialias, bias) in
            [(true, [0.0, 0.0]), (false, [0.006, 0.0]), (false, [0.0, 0.006]), (false, [0.0, 0.05])]
        {
            (tracer.antialias, tracer.shadow_bias) = (antialias, bias.map(|share| share * reach));
            for (at, other) in pixels.iter().map(|pixel| (pixel.x, pixel.y)).zip(tracer.pixels(&pixels)) {
                let away = |color: [u8; 3]| (0..3).map(|it| color[it].abs_diff(self.seen[at][it])).max();
                nearest[at].0 = std::cmp::min_by_key(nearest[at].0, other, |color| away(*color));
            }
            if let Some(passing) = antialias.then(|| judge_again(&nearest)).filter(|difference| difference.passes) {
                return Some((passing, false));
            }
        }
        let with_bias = judge_again(&nearest);
        let passes = with_bias.passes;
        Some((with_bias, passes))
    }

    /// Whether a sample of the off pixels are all as our own antialiasing draws them. In a scene with detail finer than
    /// a pixel, that changes many.
    fn is_our_antialiasing(&self, tracer: &mut Tracer, difference: &Difference) -> bool {
        /// Enough that no wrong picture agrees at all of them, and few enough to cost nothing.
        const SAMPLES: usize = 40;
        let excess = &difference.excess;
        let off: Vec<usize> = (0..excess.values.len()).filter(|index| excess.values[*index] > 0).collect();
        let pixels: Vec<UVec2> = spread(off.len(), SAMPLES).map(|index| excess.pixel(off[index])).collect();
        tracer.antialias = true;
        pixels.iter().zip(tracer.pixels(&pixels)).all(|(pixel, drawn)| {
            self.seen[(pixel.x, pixel.y)]
                .0
                .iter()
                .zip(drawn)
                .all(|(seen, drawn)| seen.abs_diff(drawn) <= self.tolerance.levels)
        })
    }

    /// Moves the view to where a drawing's edges lie on the picture's. Returns whether it moved.
    fn align(&mut self, drawn: &RgbImage) -> bool {
        let (edges, outline) = (EdgeMap::of(&self.seen), Outline::of(drawn, self.view));
        let (view, fit) =
            edges.align(&outline, Rect::from_corners(Vec2::ZERO, self.size().as_vec2()), self.may_be_cropped);
        // Outlines that are elsewhere always fit a little better somewhere.
        let least = EdgeMap::of(drawn).under(&outline, self.view) * if self.may_be_cropped { 0.4 } else { 0.6 };
        let is_better = !outline.is_scant() && fit > least && fit > 1.04 * edges.under(&outline, self.view);
        self.view = if is_better { view } else { self.view };
        is_better
    }

    /// Whether the picture has edges where a drawing does, however it is lit.
    pub fn has_outlines_of(&self, drawn: &RgbImage) -> bool {
        let lies_on = |one: &RgbImage, other: &RgbImage| {
            let outline = Outline::of(one, self.view);
            (!outline.is_scant()).then(|| {
                EdgeMap::of(other).under(&outline, self.view) > 0.4 * EdgeMap::of(one).under(&outline, self.view)
            })
        };
        // A picture that is too dark has few edges, but those are in their places.
        lies_on(drawn, &self.seen) != Some(false) || lies_on(&self.seen, drawn) != Some(false)
    }

    /// Whether it can be said that the outlines agree, which takes more than that they are not elsewhere.
    pub fn has_every_outline_of(&self, drawn: &RgbImage) -> bool {
        /// Blur and other lighting weaken the rest.
        const LEAST_SHARE: f32 = 0.85;
        let outline = Outline::of(drawn, self.view);
        EdgeMap::of(&self.seen).under(&outline, self.view) > LEAST_SHARE * EdgeMap::of(drawn).under(&outline, self.view)
    }

    /// What some pixels all over the picture are made of.
    pub fn breakdowns(&self) -> Vec<PixelBreakdown> {
        let tracer = self.tracer(&self.resolved);
        tracer.breakdowns(&tracer.cache_hits(&self.spread_pixels(2_000)))
    }

    pub fn spread_pixels(&self, count: usize) -> Vec<UVec2> {
        let size = self.size();
        spread(size.element_product() as usize, count)
            .map(|it| UVec2::new(it as u32 % size.x, it as u32 / size.x))
            .collect()
    }

    /// One colour all over comes from many mistakes, and tells of none.
    pub fn is_blank(&self, drawn: &RgbImage) -> bool {
        let is_flat =
            |image: &RgbImage| image.pixels().all(|pixel| (0..3).all(|it| pixel[it].abs_diff(image[(0, 0)][it]) < 3));
        is_flat(&self.seen) && !is_flat(drawn)
    }
}
