//! Proves an explanation. What fits at a few samples is named only if its full drawing passes as the picture.

use std::sync::Arc;

use super::drawing::Drawing;
use super::fitting::FittedKey;
use super::target::Target;
use crate::optics::mistakes::Mistakes;
use crate::scene::ResolvedScene;

/// An explanation with more than this share of its samples off cannot pass, so it is not worth drawing.
const MAX_OFF_SHARE: f32 = 0.05;
/// The most full drawings that one search may make, since they are the slowest step.
const MAX_DRAWINGS: usize = 5;

/// Draws explanations in full, and keeps count so that a hopeless search ends.
pub struct Verifier<'a, 'target> {
    pub target: &'a mut Target<'target>,
    drawing_count: usize,
}

impl<'a, 'target> Verifier<'a, 'target> {
    pub fn new(target: &'a mut Target<'target>) -> Self {
        Self { target, drawing_count: 0 }
    }

    /// Starts the count of drawings again, for a new search.
    pub fn reset_count(&mut self) {
        self.drawing_count = 0;
    }

    /// The scene drawn with `mistakes`, if that passes. `off_share` is the share of the samples that they leave off.
    pub fn prove_mistakes(&mut self, mistakes: &Mistakes, off_share: f32) -> Option<Drawing> {
        if !self.count_drawing(off_share) {
            return None;
        }
        self.passing_drawing(&Arc::clone(&self.target.resolved), mistakes)
    }

    /// The scene drawn with a fitted value and the mistakes beside it, if that passes.
    pub fn prove_fit(&mut self, fit: &FittedKey) -> Option<Drawing> {
        if !self.count_drawing(fit.off_share) {
            return None;
        }
        let resolved = fit.key.scene_with(self.target, &fit.found)?;
        self.passing_drawing(&resolved, &fit.mistakes)
    }

    /// Counts one more drawing. Returns false, and counts nothing, if it is not worth making or if too many were made.
    fn count_drawing(&mut self, off_share: f32) -> bool {
        if off_share > MAX_OFF_SHARE || self.drawing_count >= MAX_DRAWINGS {
            return false;
        }
        self.drawing_count += 1;
        true
    }

    /// The picture may also be a little out of place. The target keeps the new view only if the drawing passes in it.
    fn passing_drawing(&mut self, resolved: &ResolvedScene, mistakes: &Mistakes) -> Option<Drawing> {
        let old_view = self.target.view;
        let drawing = self.target.draw_aligned(resolved, mistakes);
        if !drawing.difference.passes {
            self.target.view = old_view;
            return None;
        }
        Some(drawing)
    }
}
