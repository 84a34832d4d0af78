//! Recognises the parts of a window in a screenshot, by their plain colours and without looking at the scene.

use bevy::math::{URect, UVec2, Vec3};

use super::edges::EdgeMap;
use super::grid::levels_at;
use super::picture::{MIN_SIDE, Picture};
use super::{frames, spread};

/// The levels by which the colours of a plain area may differ. That allows for JPEG's noise.
const PLAIN_LEVELS: f32 = 6.0;

/// The width of a window's rim and of a quarter's own edges, in pixels. They are blurred, so they are not looked at.
const RIM: u32 = 3;
/// A window's lower right corner may be rounded, so its last rows are not looked at. Their number is the quarter's
/// height divided by this.
const ROUNDED_ROWS_DIVISOR: u32 = 4;

/// The number of pixels at which a border is sampled. It is enough to find anything that is more than a speck.
const BORDER_SAMPLES: usize = 2_000;
/// The share of a plain border that has one colour. JPEG's ringing changes the rest.
const MIN_PLAIN_BORDER_SHARE: f32 = 0.9;

/// A window covers more than the screenshot's area divided by this, since it is what the screenshot was taken of.
const SMALLEST_WINDOW_DIVISOR: u32 = 4;
/// The least width of a window's content, as a multiple of its height. Programs open square or wide windows.
const MIN_WINDOW_ASPECT: f32 = 1.0;
/// The width of a window's content is less than this multiple of its height, which is a little more than 16:9.
const MAX_WINDOW_ASPECT: f32 = 2.0;

/// The least height of a title bar, in pixels. A thinner strip is only a border.
const MIN_TITLE_BAR_HEIGHT: u32 = 12;
/// A title bar and its content are each sampled this many pixels from where they meet. That is clear of the line
/// between them, and below the title's text.
const SAMPLED_ROW_OFFSET: u32 = 3;
/// The levels by which the colours along a title bar may differ. It may have a slight gradient.
const TITLE_BAR_LEVELS: f32 = 12.0;
/// The share of the title bar's row that has one colour. Buttons may take the rest.
const MIN_TITLE_COLOR_SHARE: f32 = 0.95;
/// The share of the content's row that may have that colour too. With more, there is no boundary between them.
const MAX_TITLE_COLOR_IN_CONTENT: f32 = 0.1;

/// The number of pixels in a rectangle.
pub fn area(rect: &URect) -> u32 {
    rect.size().element_product()
}

pub fn lower_left_quarter(frame: &URect) -> URect {
    URect::new(frame.min.x, frame.max.y - frame.height() / 2, frame.min.x + frame.width() / 2, frame.max.y)
}

/// Whether `part` is the lower left quarter of a window, the rest of which is one colour. That is what a program draws
/// on a Retina screen if it gives `glViewport` the window's size in points.
pub fn is_quarter(picture: &Picture, part: URect) -> bool {
    let Some(top) = part.min.y.checked_sub(part.height()) else { return false };
    let window = URect::new(part.min.x, top, part.max.x + part.width(), part.max.y);
    if window.max.x > picture.size().x + 1 || part.size().min_element() < MIN_SIDE {
        return false;
    }
    let first_row = top + RIM;
    let clear_color = levels_at(&picture.pixels, window.center().with_y(first_row));
    let is_cleared = |pixel: UVec2| levels_at(&picture.pixels, pixel).abs_diff_eq(clear_color, PLAIN_LEVELS);

    // If that colour goes on to the left or above, this is a picture on a plain background, and not a window.
    let goes_on_left = window.min.x >= RIM && is_cleared(UVec2::new(window.min.x - RIM, first_row));
    let goes_on_above = top >= RIM && is_cleared(window.center().with_y(top - RIM));
    if goes_on_left || goes_on_above {
        return false;
    }

    for y in first_row..window.max.y - part.height() / ROUNDED_ROWS_DIVISOR {
        for x in window.min.x + RIM..window.max.x - RIM {
            let is_outside_quarter = x >= part.max.x + RIM || y + RIM < part.min.y;
            if is_outside_quarter && !is_cleared(UVec2::new(x, y)) {
                return false;
            }
        }
    }
    true
}

/// Whether `inner` lies in `outer`, and the border between them has one colour.
pub fn has_plain_border(picture: &Picture, outer: URect, inner: URect) -> bool {
    let is_inside = |pixel: &UVec2| pixel.cmpge(inner.min).all() && pixel.cmplt(inner.max).all();
    let border = spread::over_rect(outer, BORDER_SAMPLES).into_iter().filter(|pixel| !is_inside(pixel));
    let colors: Vec<Vec3> = border.map(|pixel| levels_at(&picture.pixels, pixel)).collect();
    let plain_count = colors.iter().filter(|color| color.abs_diff_eq(colors[0], PLAIN_LEVELS)).count();
    outer.union(inner) == outer && plain_count as f32 > MIN_PLAIN_BORDER_SHARE * colors.len() as f32
}

/// The smallest frame that looks like a window's content below its title bar, or else the whole picture.
pub fn content_below_title_bar(picture: &Picture) -> URect {
    let is_content = |frame: &URect| {
        let aspect = frame.width() as f32 / frame.height() as f32;
        area(frame) * SMALLEST_WINDOW_DIVISOR > area(&picture.whole())
            && (MIN_WINDOW_ASPECT..MAX_WINDOW_ASPECT).contains(&aspect)
            && has_title_bar(picture, *frame)
    };
    let frames = frames::find(&EdgeMap::new(&picture.pixels));
    frames.into_iter().filter(is_content).min_by_key(area).unwrap_or(picture.whole())
}

/// Whether a row just above `part` has one colour, other than black, which the top of the part itself does not have.
pub fn has_title_bar(picture: &Picture, part: URect) -> bool {
    if part.min.y < MIN_TITLE_BAR_HEIGHT {
        return false;
    }
    let title_row = part.min.y - SAMPLED_ROW_OFFSET;
    let title_color = levels_at(&picture.pixels, part.center().with_y(title_row));
    let share_with_title_color = |y: u32| {
        let colors = (part.min.x..part.max.x).map(|x| levels_at(&picture.pixels, UVec2::new(x, y)));
        colors.filter(|color| color.abs_diff_eq(title_color, TITLE_BAR_LEVELS)).count() as f32 / part.width() as f32
    };

    share_with_title_color(title_row) > MIN_TITLE_COLOR_SHARE
        && share_with_title_color(part.min.y + SAMPLED_ROW_OFFSET) < MAX_TITLE_COLOR_IN_CONTENT
        && title_color != Vec3::ZERO
}
