//! Finds the frames in a screenshot: the rectangles whose sides are straight lines or the screenshot's own borders.
//!
//! As in `edges`, an `axis` is the direction that crosses a line, so a vertical line has axis 0 and lies at some x.

use std::ops::Range;

use bevy::math::{URect, UVec2};

use super::edges::EdgeMap;
use super::picture::MIN_SIDE;

/// A pixel is on a line if its edge is stronger than this, out of 255. That is a step of about 6 levels, since a
/// window's border may be faint.
const LINE_STRENGTH: u8 = 45;
/// The spacing of the pixels that are looked at along a line. Skipping some saves time, and a line is long.
const LINE_SAMPLE_SPACING: usize = 2;
/// A line must cross this share of the screenshot. A window may be much smaller than the desktop.
const MIN_LINE_COVERAGE: f32 = 0.15;
/// The most lines that are kept along each axis. The number of frames grows with the fourth power of this.
const MAX_LINES: usize = 24;
/// A line must cover this share of a frame's side. Where the scene has the border's colour, no line shows.
const MIN_SIDE_COVERAGE: f32 = 0.45;

/// A frame's side is at least the screenshot's side divided by this. Smaller rectangles are buttons and icons.
const SMALLEST_FRAME_DIVISOR: u32 = 6;
/// A frame's width is less than this many times its height. Wider rectangles are title bars and toolbars.
const MAX_WIDTH_PER_HEIGHT: f32 = 3.0;
/// A frame's height is less than this many times its width plus a pixel. Taller rectangles are side panels.
const MAX_HEIGHT_PER_WIDTH: f32 = 1.5;

/// A straight line across a screenshot.
struct StraightLine {
    /// Its x if it is vertical, and its y if it is horizontal.
    position: u32,
    /// The share of the screenshot that it crosses.
    coverage: f32,
}

/// Every frame that could hold a picture of a scene. The whole screenshot comes first.
pub fn find(edges: &EdgeMap) -> Vec<URect> {
    let whole = URect::from_corners(UVec2::ZERO, edges.size());
    let column_spans = spans_between_lines(edges, 0, whole);
    let row_spans = spans_between_lines(edges, 1, whole);

    let mut frames = vec![whole];
    for columns in &column_spans {
        for rows in &row_spans {
            let frame = URect::new(columns.start, rows.start, columns.end, rows.end);
            if frame != whole && has_plausible_shape(frame) && has_four_sides(edges, frame) {
                frames.push(frame);
            }
        }
    }
    frames
}

/// The ranges along `axis` that start and end at a line or a border, and are long enough for a frame.
fn spans_between_lines(edges: &EdgeMap, axis: usize, whole: URect) -> Vec<Range<u32>> {
    let length = whole.max[axis];
    let mut positions = vec![0];
    positions.extend(longest_lines(edges, axis, whole));
    positions.push(length);

    let least_length = (length / SMALLEST_FRAME_DIVISOR).max(MIN_SIDE);
    let mut spans = Vec::new();
    for &start in &positions {
        for &end in &positions {
            if end >= start + least_length {
                spans.push(start..end);
            }
        }
    }
    spans
}

/// The positions of the longest lines along `axis`, in rising order.
fn longest_lines(edges: &EdgeMap, axis: usize, whole: URect) -> Vec<u32> {
    let mut lines: Vec<StraightLine> = (1..whole.max[axis])
        .map(|position| StraightLine { position, coverage: line_coverage(edges, axis, position, whole) })
        .filter(|line| line.coverage >= MIN_LINE_COVERAGE)
        .collect();
    lines.sort_by(|a, b| b.coverage.total_cmp(&a.coverage));

    let mut positions: Vec<u32> = lines.iter().take(MAX_LINES).map(|line| line.position).collect();
    positions.sort_unstable();
    positions
}

/// The share of the way across `rect` for which there is an edge at `position`.
fn line_coverage(edges: &EdgeMap, axis: usize, position: u32, rect: URect) -> f32 {
    let along_axis = 1 - axis;
    let pixel_at = |along: u32| if axis == 0 { UVec2::new(position, along) } else { UVec2::new(along, position) };
    let pixels = (rect.min[along_axis]..rect.max[along_axis]).step_by(LINE_SAMPLE_SPACING).map(pixel_at);
    let on_line = pixels.filter(|pixel| edges.strength(*pixel, axis) > LINE_STRENGTH).count();
    LINE_SAMPLE_SPACING as f32 * on_line as f32 / rect.size()[along_axis] as f32
}

fn has_plausible_shape(frame: URect) -> bool {
    let size = frame.size().as_vec2();
    size.x < MAX_WIDTH_PER_HEIGHT * size.y && size.y < MAX_HEIGHT_PER_WIDTH * (size.x + 1.0)
}

/// Whether each side of `frame` is a line or a border of the screenshot.
fn has_four_sides(edges: &EdgeMap, frame: URect) -> bool {
    let is_side = |axis: usize, position: u32| {
        let is_border = position == 0 || position == edges.size()[axis];
        is_border || line_coverage(edges, axis, position, frame) >= MIN_SIDE_COVERAGE
    };
    (0..2).all(|axis| is_side(axis, frame.min[axis]) && is_side(axis, frame.max[axis]))
}
