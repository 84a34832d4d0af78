//! A picture's edges: the frames that they make, and where among them the camera's whole view lies.

use bevy::math::{Rect, URect, UVec2, Vec2};
use image::RgbImage;

use super::grid::PixelGrid;
use super::picture::LEAST_SIDE;

/// The most pixels that a picture may have lost at one side.
const MOST_CROPPED: f32 = 8.0;

fn step(one: [u8; 3], other: [u8; 3]) -> u8 {
    (0..3).map(|channel| one[channel].abs_diff(other[channel])).max().unwrap_or(0)
}

/// How much each pixel differs from the one before it, along x and along y.
fn steps(image: &RgbImage) -> [PixelGrid; 2] {
    let pixels = PixelGrid::of(image, |pixel| pixel);
    [1, image.width() as usize].map(|stride| {
        let is_first = |index: usize| index < stride || (stride == 1 && index.is_multiple_of(image.width() as usize));
        let values = (0..pixels.values.len())
            .map(|it| if is_first(it) { 0 } else { step(pixels.values[it], pixels.values[it - stride]) });
        PixelGrid { size: pixels.size, values: values.collect() }
    })
}

/// A picture's edges, to lay another's over.
pub struct EdgeMap([PixelGrid; 2]);

/// Some points on a drawing's edges, as shares of its view, each with the axis that its edge crosses.
pub struct Outline(Vec<(Vec2, usize)>);

impl Outline {
    pub fn of(drawn: &RgbImage, view: Rect) -> Self {
        let mut points = Vec::new();
        for (axis, steps) in steps(drawn).iter().enumerate() {
            let stride = if axis == 0 { 1 } else { steps.size.x as usize };
            let beside = |index: usize| steps.values.get(index).map_or(0, |it| u16::from(*it));
            let is_edge =
                |index: &usize| beside(*index) >= 12 + beside(index + stride) + beside(index.wrapping_sub(stride));
            let edges = (0..steps.values.len()).filter(is_edge).map(|index| steps.pixel(index).as_vec2() + 0.5);
            points.extend(edges.map(|pixel| ((pixel - Vec2::AXES[axis] * 0.5 - view.min) / view.size(), axis)));
        }
        let every = points.len() / 1500 + 1;
        Self(points.into_iter().step_by(every).collect())
    }

    pub fn flipped(&self, axis: usize) -> Self {
        Self(
            self.0
                .iter()
                .map(|&(share, crossed)| (share + Vec2::AXES[axis] * (1.0 - 2.0 * share[axis]), crossed))
                .collect(),
        )
    }

    pub fn is_scant(&self) -> bool {
        self.0.len() < 40
    }
}

impl EdgeMap {
    pub fn of(image: &RgbImage) -> Self {
        Self(steps(image).map(|steps| steps.map(|step| (255.0 * f32::from(step) / (f32::from(step) + 24.0)) as u8)))
    }

    /// From 0 to 1: how much of an edge there is under an outline that is laid on `view`, and not beside it.
    pub fn under(&self, outline: &Outline, view: Rect) -> f32 {
        let strength = |&(share, axis): &(Vec2, usize)| {
            let (position, across) = (view.min + share * view.size() + Vec2::AXES[axis] * 0.5, Vec2::AXES[axis]);
            let at = |away: f32| self.0[axis].between(position + across * away);
            Some(at(0.0)? + 0.5 * (at(-1.0)? + at(1.0)?) - at(-4.0)?.min(at(4.0)?) * 2.0)
        };
        outline.0.iter().filter_map(strength).sum::<f32>() / 255.0 / outline.0.len().max(1) as f32
    }

    /// The view near `part` that fits the outline best, and how well. Its sides may lie a little outside the part,
    /// and a pixel inside.
    pub fn align(&self, outline: &Outline, part: Rect, may_be_cropped: bool) -> (Rect, f32) {
        let view_for = |[x, y, growth]: [f32; 3]| {
            let size = part.size() * (1.0 + growth / part.height());
            Rect::from_center_size(part.center() + Vec2::new(x, y), size)
        };
        let fit = |change: [f32; 3]| {
            let is_near = change[0].abs().max(change[1].abs()) <= MOST_CROPPED / 2.0 + 1.0
                && (-2.5..=2.0 * MOST_CROPPED).contains(&change[2]);
            let is_crop = change[1].abs() <= change[2].max(0.0) / 2.0 + 1.6;
            let is_shift = change.iter().all(|it| it.abs() <= 2.0);
            if is_near && is_crop && (may_be_cropped || is_shift) {
                self.under(outline, view_for(change))
            } else {
                f32::MIN
            }
        };
        let grid = |count: i32, by: f32| (-count..=count).map(move |step| step as f32 * by);
        let starts = grid(2, 2.0)
            .flat_map(|x| grid(2, 2.0).flat_map(move |y| [0.0, 4.0, 8.0, 12.0].map(|growth| [x, y, growth])));
        let better = |best: ([f32; 3], f32), change: [f32; 3]| {
            Some((change, fit(change))).filter(|it| it.1 > best.1).unwrap_or(best)
        };
        let mut best = starts.fold(([0.0; 3], fit([0.0; 3])), better);
        for by in [1.0, 1.0, 0.5, 0.5, 0.25] {
            let [x, y, growth] = best.0;
            let moves = grid(1, by).flat_map(|dx| {
                grid(1, by).flat_map(move |dy| grid(1, 2.0 * by).map(move |more| [x + dx, y + dy, growth + more]))
            });
            best = moves.fold(best, better);
        }
        // Whole sizes and half pixels are what programs and people make, so they win a near tie.
        let [x, y, _] = best.0.map(|it| (it * 2.0).round() / 2.0);
        let simple = [[0.0; 3], [x, y, 0.0]].into_iter().find(|change| fit(*change) > 0.96 * best.1).unwrap_or(best.0);
        (view_for(simple), fit(simple))
    }

    /// The places along an axis at which a straight line runs most of the way across `part`, in order.
    fn lines(&self, axis: usize, part: URect, least_share: f32) -> Vec<u32> {
        let other = 1 - axis;
        let share = |place: u32| {
            let pixel = |along: u32| if axis == 0 { UVec2::new(place, along) } else { UVec2::new(along, place) };
            let marked =
                (part.min[other]..part.max[other]).step_by(2).filter(|along| self.0[axis].at(pixel(*along)) > 45);
            2.0 * marked.count() as f32 / part.size()[other] as f32
        };
        let mut lines: Vec<(f32, u32)> = (part.min[axis] + 1..part.max[axis])
            .map(|place| (share(place), place))
            .filter(|it| it.0 >= least_share)
            .collect();
        lines.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut places: Vec<u32> = lines.into_iter().take(24).map(|(_, place)| place).collect();
        places.sort_unstable();
        places
    }

    /// How much of a side of `part` is a line, or the picture's own edge.
    fn is_framed(&self, part: URect) -> bool {
        (0..2).all(|axis| {
            [part.min[axis], part.max[axis]].into_iter().all(|place| {
                let mut strip = part;
                (strip.min[axis], strip.max[axis]) = (place.saturating_sub(1), place + 1);
                place == 0 || place == self.0[0].size[axis] || !self.lines(axis, strip, 0.45).is_empty()
            })
        })
    }

    /// Every rectangle that straight lines and the picture's own edges make, with the whole picture first.
    pub fn frames(&self) -> Vec<URect> {
        let (size, whole) = (self.0[0].size, URect::from_corners(UVec2::ZERO, self.0[0].size));
        let [across, down] = [0, 1].map(|axis| {
            let places = [&[0][..], &self.lines(axis, whole, 0.15), &[size[axis]]].concat();
            let spans = places.iter().flat_map(|&start| places.iter().map(move |&end| (start, end)));
            spans.filter(|(start, end)| *end >= start + (size[axis] / 6).max(LEAST_SIDE)).collect::<Vec<_>>()
        });
        let parts = across
            .iter()
            .flat_map(|&(left, right)| down.iter().map(move |&(top, bottom)| URect::new(left, top, right, bottom)));
        let plausible = |part: &URect| {
            *part != whole && part.width() < 3 * part.height() && 2 * part.height() < 3 * part.width() + 3
        };
        std::iter::once(whole).chain(parts.filter(plausible).filter(|part| self.is_framed(*part))).collect()
    }
}
