//! Finds the walls and floors that can hide nothing. Drawn first, they need no depth test, which on a software
//! renderer is a sixth of an antialiased frame.

use bevy::{math::DVec4, prelude::*};

use super::frame::{Drawable, RenderView};
use crate::optics::Faces;

/// Each is tested against every item.
const MOST_PLANES: usize = 16;
/// Where more of the picture is covered, shading what is then hidden costs more than the test.
const MOST_COVERED: f32 = 0.2;

/// Splits the items in view into backdrops and the rest, each in their order.
pub fn split<'a>(seen: &[&'a Drawable], view: &RenderView) -> (Vec<&'a Drawable>, Vec<&'a Drawable>) {
    if view.shares_depth || !view.tests_depth() || seen.iter().filter(|item| item.plane.is_some()).count() > MOST_PLANES
    {
        return (Vec::new(), seen.to_vec());
    }
    let (backdrops, rest): (Vec<&Drawable>, Vec<&Drawable>) = seen.iter().partition(|item| is_behind_all(item, seen));
    let area = |rect: URect| rect.size().as_vec2().element_product();
    let covered: f32 = rest
        .iter()
        .map(|item| area(view.pixels_under(&item.corners(view.clip_from_world * item.world_from_local))))
        .sum();
    if covered <= MOST_COVERED * area(view.viewport) { (backdrops, rest) } else { (Vec::new(), seen.to_vec()) }
}

/// It shows only from the front, so what is wholly on that side of it is never behind it.
fn is_behind_all(item: &Drawable, seen: &[&Drawable]) -> bool {
    let Some(plane) = item.plane.filter(|_| item.faces() == Faces::Front).map(Vec4::as_dvec4) else { return false };
    // The lowest and highest of an item's corners, in units of what its padded box may be out by.
    let heights = |other: &Drawable| {
        let corners = other.corners(other.world_from_local);
        let slack =
            2e-5 * corners[0].distance(corners[7]) + 2e-6 * corners[0].abs().max(corners[7].abs()).max_element();
        corners
            .iter()
            .map(|corner: &DVec4| plane.dot(*corner) / slack)
            .fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
    };
    let (low, high) = heights(item);
    let in_front = |(low, high): (f64, f64)| low >= -1.0 && high > 1.0;
    low >= -1.0 && high <= 1.0 && seen.iter().all(|other| std::ptr::eq(*other, item) || in_front(heights(other)))
}
