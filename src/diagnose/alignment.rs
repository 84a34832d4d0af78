//! Lines our drawing up with a picture that is shifted or cropped by a few pixels.
//!
//! It moves and enlarges the camera's view until the drawing's outline lies on the picture's edges. The search tries a
//! coarse grid of changes first, and then climbs from the best of them in ever smaller steps.

use bevy::math::{Rect, Vec2};
use image::RgbImage;

use super::drawing::Drawing;
use super::edges::{EdgeMap, Outline};
use super::grid::color_distance;
use super::target::Target;
use crate::optics::mistakes::Mistakes;
use crate::scene::ResolvedScene;

/// The largest shift of a picture that is not cropped, in pixels. Programs disagree by less about a pixel's centre.
const MAX_UNCROPPED_CHANGE: f32 = 2.0;
/// The largest shift of a cropped picture, in pixels. Losing 8 pixels at one side moves the centre by 4, and one more
/// is allowed for.
const MAX_CROPPED_SHIFT: f32 = 5.0;
/// How much higher than the picture the view may be, in pixels. That is a careless crop of 8 pixels at each side.
const MAX_GROWTH: f32 = 16.0;
/// How much lower than the picture the view may be, in pixels. A crop may keep about a pixel of border at each side.
const MAX_SHRINKAGE: f32 = 2.5;
/// How much further the view may move up or down than its growth accounts for, in pixels. More would leave rows of the
/// picture outside the view.
const MAX_SHIFT_BEYOND_CROP: f32 = 1.6;

/// The spacing of the shifts in the coarse grid, in pixels. An edge is felt from about half this distance.
const COARSE_SHIFT_STEP: f32 = 2.0;
/// The number of those steps in each direction, which covers the shifts that are allowed.
const COARSE_SHIFT_STEPS: i32 = 2;
/// The spacing of the growths in the coarse grid, in pixels. Each side moves by half of it.
const COARSE_GROWTH_STEP: f32 = 4.0;
/// The number of growths in the coarse grid, starting from none. The climb can reach the rest.
const COARSE_GROWTHS: i32 = 4;
/// The first step of the climb, in pixels. It is half the spacing of the coarse grid.
const FIRST_CLIMB_STEP: f32 = 1.0;
/// The number of rounds of the climb, which ends at steps of a quarter of a pixel.
const CLIMB_ROUNDS: i32 = 5;
/// The step is halved after this many rounds, so that the climb can go more than one step of each size.
const ROUNDS_PER_STEP_SIZE: i32 = 2;
/// A simple change wins if it has this share of the best fit. Programs and people make whole sizes and half pixels.
const SIMPLE_CHANGE_FIT_SHARE: f32 = 0.96;

/// A new view must fit this many times as well as the current one, so that noise does not move it.
const MIN_FIT_GAIN: f32 = 1.04;
/// A new view must also have this share of the fit that the outline has on its own drawing. Outlines that are
/// somewhere else entirely always fit a little better in some view.
const MIN_FIT_SHARE: f32 = 0.6;

/// A pixel that is more than this many levels off is on the wrong side of an edge.
const WRONG_SIDE_LEVELS: u8 = 16;
/// The pixels that a move may break, as a share of those that it fixes. Moving a whole picture into place breaks a few
/// by chance, but far fewer than it fixes.
const MAX_BROKEN_SHARE: f32 = 0.25;
/// The pixels that a move may break in any case, for each pixel of the picture's side. So few do not make an outline.
const HARMLESS_BROKEN_PIXELS: f32 = 0.2;

impl Target<'_> {
    /// Sets the spin, forgets any earlier alignment, and draws the correct scene in the view that fits best.
    pub fn draw_correct_scene(&mut self, spin: f32) -> Drawing {
        self.spin = spin;
        self.view = self.exact_view();
        self.draw_aligned(&self.resolved.clone(), &Mistakes::new())
    }

    /// Like [`Self::draw`], but it moves the view if the picture is a little out of place.
    pub fn draw_aligned(&mut self, resolved: &ResolvedScene, mistakes: &Mistakes) -> Drawing {
        let old_view = self.view;
        let unmoved = self.draw(resolved, mistakes);
        self.view = self.better_view(&unmoved.pixels).unwrap_or(old_view);
        if self.view == old_view {
            return unmoved;
        }

        let moved = self.draw(resolved, mistakes);
        // In a JPEG or a part of a screenshot, noise breaks pixels too, and being out of place is usual.
        let is_exact = !self.tolerance.lossy && self.tolerance.margin == 0;
        if is_exact && self.move_breaks_too_much(&unmoved.pixels, &moved.pixels) {
            self.view = old_view;
            return unmoved;
        }
        if unmoved.difference.passes && !moved.difference.passes { unmoved } else { moved }
    }

    /// A view in which the outline of `drawn` lies clearly better on the picture's edges, if there is one.
    fn better_view(&self, drawn: &RgbImage) -> Option<Rect> {
        let outline = Outline::new(drawn, self.view);
        if !outline.has_enough_points() {
            return None;
        }
        let edges = EdgeMap::new(&self.seen);
        let search = ViewSearch {
            edges: &edges,
            outline: &outline,
            exact_view: self.exact_view(),
            may_be_cropped: self.may_be_cropped,
        };
        let best = search.run();

        let fits_well = best.fit > self.fit_on(drawn, &outline) * MIN_FIT_SHARE;
        let fits_better = best.fit > MIN_FIT_GAIN * edges.fit(&outline, self.view);
        (fits_well && fits_better).then(|| search.view_after(best.change))
    }

    /// If only one object is out of place, the view may follow that object and put everything else a pixel out.
    fn move_breaks_too_much(&self, unmoved: &RgbImage, moved: &RgbImage) -> bool {
        let is_right = |error: u8| error <= self.tolerance.levels;
        let is_wrong = |error: u8| error > WRONG_SIDE_LEVELS.max(self.tolerance.levels);

        let mut broken = 0;
        let mut fixed = 0;
        for ((seen, before), after) in self.seen.pixels().zip(unmoved.pixels()).zip(moved.pixels()) {
            let error_before = color_distance(before.0, seen.0);
            let error_after = color_distance(after.0, seen.0);
            if is_right(error_before) && is_wrong(error_after) {
                broken += 1;
            } else if is_wrong(error_before) && is_right(error_after) {
                fixed += 1;
            }
        }
        broken as f32 > MAX_BROKEN_SHARE * fixed as f32 && broken as f32 > HARMLESS_BROKEN_PIXELS * self.area().sqrt()
    }
}

/// How a view differs from the one that covers the picture exactly, in pixels.
#[derive(Clone, Copy, Default)]
struct ViewChange {
    shift: Vec2,
    /// How much higher the view is. Its width grows in proportion.
    growth: f32,
}

impl ViewChange {
    fn is_allowed(self, may_be_cropped: bool) -> bool {
        let shift = self.shift.abs();
        let is_possible_crop = shift.max_element() <= MAX_CROPPED_SHIFT
            && (-MAX_SHRINKAGE..=MAX_GROWTH).contains(&self.growth)
            && shift.y <= self.growth.max(0.0) / 2.0 + MAX_SHIFT_BEYOND_CROP;
        let is_small = shift.max_element().max(self.growth.abs()) <= MAX_UNCROPPED_CHANGE;
        is_possible_crop && (may_be_cropped || is_small)
    }
}

/// A change of view, and how well the outline fits after it.
#[derive(Clone, Copy)]
struct ScoredChange {
    change: ViewChange,
    fit: f32,
}

/// The search for the view in which an outline fits a picture's edges best.
struct ViewSearch<'a> {
    edges: &'a EdgeMap,
    outline: &'a Outline,
    exact_view: Rect,
    may_be_cropped: bool,
}

impl ViewSearch<'_> {
    fn run(&self) -> ScoredChange {
        let mut best = self.best_of(self.score(ViewChange::default()), coarse_grid());
        for round in 0..CLIMB_ROUNDS {
            let step = FIRST_CLIMB_STEP / 2f32.powi(round / ROUNDS_PER_STEP_SIZE);
            best = self.best_of(best, neighbours(best.change, step));
        }

        let to_half_pixels = ViewChange { shift: (best.change.shift * 2.0).round() / 2.0, growth: 0.0 };
        let mut simple_changes = self.score_allowed(vec![ViewChange::default(), to_half_pixels]);
        simple_changes.find(|simple| simple.fit > SIMPLE_CHANGE_FIT_SHARE * best.fit).unwrap_or(best)
    }

    fn view_after(&self, change: ViewChange) -> Rect {
        let size = self.exact_view.size() * (1.0 + change.growth / self.exact_view.height());
        Rect::from_center_size(self.exact_view.center() + change.shift, size)
    }

    fn score(&self, change: ViewChange) -> ScoredChange {
        ScoredChange { change, fit: self.edges.fit(self.outline, self.view_after(change)) }
    }

    fn score_allowed(&self, changes: Vec<ViewChange>) -> impl Iterator<Item = ScoredChange> {
        changes.into_iter().filter(|change| change.is_allowed(self.may_be_cropped)).map(|change| self.score(change))
    }

    /// The best of `best` and `changes`. In a tie, the earlier one wins.
    fn best_of(&self, mut best: ScoredChange, changes: Vec<ViewChange>) -> ScoredChange {
        for scored in self.score_allowed(changes) {
            if scored.fit > best.fit {
                best = scored;
            }
        }
        best
    }
}

fn coarse_grid() -> Vec<ViewChange> {
    let mut changes = Vec::new();
    for x in -COARSE_SHIFT_STEPS..=COARSE_SHIFT_STEPS {
        for y in -COARSE_SHIFT_STEPS..=COARSE_SHIFT_STEPS {
            let shift = Vec2::new(x as f32, y as f32) * COARSE_SHIFT_STEP;
            for growth_steps in 0..COARSE_GROWTHS {
                changes.push(ViewChange { shift, growth: growth_steps as f32 * COARSE_GROWTH_STEP });
            }
        }
    }
    changes
}

/// The 3×3×3 changes around `center`. Growth takes double steps, because each side moves by half of it.
fn neighbours(center: ViewChange, step: f32) -> Vec<ViewChange> {
    let offsets = [-step, 0.0, step];
    let mut changes = Vec::new();
    for x in offsets {
        for y in offsets {
            for per_side in offsets {
                let shift = center.shift + Vec2::new(x, y);
                changes.push(ViewChange { shift, growth: center.growth + 2.0 * per_side });
            }
        }
    }
    changes
}
