//! Makes the pictures that show a diagnosis to the user: the difference, and the proof.

use bevy::math::{URect, UVec2, Vec2};
use image::{Rgb, RgbImage, imageops};

use super::{Diagnosis, difference, resized};

/// The colour of the line around a finding. Amber stands out on the mostly black picture of a difference.
const OUTLINE_COLOR: Rgb<u8> = Rgb([255, 196, 84]);

impl Diagnosis {
    /// How the picture differs from the correct drawing, with a line around each finding. The result has the size of
    /// the whole picture, and is black outside the part that was used.
    pub fn difference(&self, picture_size: UVec2) -> RgbImage {
        let part = self.part.unwrap_or(URect::from_corners(UVec2::ZERO, picture_size));
        let in_part = difference(&self.reference, &self.seen);

        let mut whole = RgbImage::new(picture_size.x, picture_size.y);
        imageops::replace(&mut whole, &*resized(&in_part, part.size()), part.min.x.into(), part.min.y.into());
        for &[start, end] in self.findings.iter().flat_map(|finding| &finding.outline) {
            draw_line(&mut whole, start, end);
        }
        whole
    }

    /// The picture beside our drawing with the causes applied. If there are no causes, the correct drawing is shown.
    pub fn proof(&self) -> RgbImage {
        let ours: &RgbImage = self.redrawing.as_ref().unwrap_or(&self.reference);
        let mut both = RgbImage::new(2 * self.seen.width(), self.seen.height());
        imageops::replace(&mut both, &*self.seen, 0, 0);
        imageops::replace(&mut both, ours, self.seen.width().into(), 0);
        both
    }
}

/// Draws a line in steps of at most one pixel. Points beyond the image are moved onto its border.
fn draw_line(image: &mut RgbImage, start: Vec2, end: Vec2) {
    let last_pixel = UVec2::from(image.dimensions()) - 1;
    let step_count = start.distance(end).ceil().max(1.0);
    for step in 0..=step_count as u32 {
        let pixel = start.lerp(end, step as f32 / step_count).as_uvec2().min(last_pixel);
        image[(pixel.x, pixel.y)] = OUTLINE_COLOR;
    }
}
