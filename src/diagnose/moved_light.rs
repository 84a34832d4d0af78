//! Tells light that has moved from light that is missing.
//!
//! When V is wrong, the highlights are gone from their right places, and so "no highlights" reproduces every pixel that
//! it changes. What gives it away is that the picture has too much light somewhere else.

use bevy::math::Vec3;

use super::beam_search::without;
use super::difference::most_clumped_in_match;
use super::drawing::Drawing;
use super::evidence::EvidenceSamples;
use super::grid::{PixelGrid, TOUCHING, highest_of_channels};
use super::target::Target;
use crate::optics::mistakes::{Mistake, Mistakes, Property};

/// A change that affects less than this share of the picture is small, as a highlight or a shadow is.
const MAX_SMALL_SHARE: f32 = 0.2;
/// A mistake that only takes light away may still brighten this share of the area that it darkens, which is next to none.
const MAX_BRIGHTENED_SHARE: f32 = 0.02;
/// Light counts as appearing elsewhere if it does so on this share of the area that has lost it.
const MIN_ELSEWHERE_SHARE: f32 = 0.02;
/// The same share for a part of an assignment that may not be written yet, which is far more often missing than moved.
const UNWRITTEN_ELSEWHERE_SHARE: f32 = 1.0;

/// Whether the samples show that the light which `mistake` takes away has moved, in a program that makes all of
/// `mistakes`. This is quick, but it misses light that has moved to sharp spots, because the samples keep away from edges.
pub fn shows_in_samples(weighing: &EvidenceSamples, mistake: Mistake, mistakes: &Mistakes) -> bool {
    let (before, after) = (weighing.predict(&without(mistakes, mistake)), weighing.predict(mistakes));
    let Some(lost_share) = small_loss(weighing, &before, &after) else { return false };
    let too_bright_share = share_of_brighter_samples(weighing, &weighing.samples.levels, &after);
    let elsewhere_share =
        if mistake.has(Property::Unwritten) { UNWRITTEN_ELSEWHERE_SHARE } else { MIN_ELSEWHERE_SHARE };
    too_bright_share >= elsewhere_share * lost_share
}

/// Those of `mistakes` whose light may have moved to sharp spots. This may draw the whole scene, and so is slow.
///
/// A few spots do not speak against a part of an assignment being unwritten, so such mistakes are never among them.
pub fn find_in_whole_picture(weighing: &EvidenceSamples, target: &Target, mistakes: &Mistakes) -> Mistakes {
    let after = weighing.predict(mistakes);
    let is_doubtful = |mistake: &Mistake| {
        !mistake.has(Property::Unwritten)
            && small_loss(weighing, &weighing.predict(&without(mistakes, *mistake)), &after).is_some()
    };
    let doubtful: Mistakes = mistakes.iter().copied().filter(is_doubtful).collect();
    if doubtful.is_empty() {
        return doubtful;
    }
    let drawing = target.draw(&target.resolved, mistakes);
    if has_bright_spots(target, &drawing, weighing.least_change()) { doubtful } else { Mistakes::new() }
}

/// The share of the picture that a mistake darkens, from the colours that the samples have before it and after it.
/// Returns None unless it only takes light away, and from a small part of the picture.
fn small_loss(weighing: &EvidenceSamples, before: &[Vec3], after: &[Vec3]) -> Option<f32> {
    let darkened = share_of_brighter_samples(weighing, before, after);
    let brightened = share_of_brighter_samples(weighing, after, before);
    (darkened < MAX_SMALL_SHARE && brightened < MAX_BRIGHTENED_SHARE * darkened).then_some(darkened)
}

/// The share of the samples at which `first` is clearly brighter than `second`, in some channel.
fn share_of_brighter_samples(weighing: &EvidenceSamples, first: &[Vec3], second: &[Vec3]) -> f32 {
    let is_brighter = |(first, second): &(&Vec3, &Vec3)| (**first - **second).max_element() > weighing.least_change();
    first.iter().zip(second).filter(is_brighter).count() as f32 / first.len().max(1) as f32
}

/// Whether the picture is brighter than the drawing, by over `least_change` levels, at more pixels than a match may be.
/// Only clumps of off pixels count, so JPEG's noise and a shadow bias are allowed for as in a match.
fn has_bright_spots(target: &Target, drawing: &Drawing, least_change: f32) -> bool {
    // At the edge of something that is too dark, antialiasing mixes in its brighter neighbours. That is no bright spot.
    let excess = highest_of_channels(|channel| {
        let brightest_drawn = PixelGrid::from_image(&drawing.pixels, |color| color[channel]).highest_nearby(TOUCHING);
        PixelGrid::from_image(&target.seen, |color| color[channel]).zip(&brightest_drawn, u8::saturating_sub)
    });
    let spots = excess.map(|levels| f32::from(levels) > least_change).and(&drawing.difference.clumped);
    spots.count() as f32 > most_clumped_in_match(target.area())
}
