//! Checks that what lies around a part of a picture is a window or a desktop, and not more of the scene.
//!
//! A scene has straight lines of its own, such as the corners of a room. Cropping along them would hide whatever is
//! wrong outside them.

use bevy::math::{URect, UVec2, Vec3};

use super::grid::{FULL_LEVEL, levels_at};
use super::target::USUAL_ASPECT_RATIOS;
use super::{Examination, Picture, spread};
use crate::cpu::Tracer;
use crate::optics::lighting::saturate;

/// The pixels that are skipped just outside the part. Its side may be wrong by this much, and a border that is no
/// wider hides nothing.
const GAP: u32 = 3;
/// The width of the bands that are looked at outside the part, as a share of its height. It is more than a title bar.
const BAND_SHARE: f32 = 0.2;
/// The number of pixels that are sampled in each band. It is enough to measure the shares below.
const SAMPLES_PER_BAND: usize = 600;
/// The levels by which two colours may differ and still be the same: a match's tolerance, and some more for JPEG.
const SAME_COLOR_LEVELS: f32 = 5.0;
/// The scene goes on outside the part if this share of one band's samples show it, in more than one colour. A desktop
/// does not do that by chance.
const MIN_CONTINUING_SHARE: f32 = 0.1;
/// The share that is needed if they have only one colour. A plain border may happen to have the colour of a wall.
const MIN_PLAIN_CONTINUING_SHARE: f32 = 0.5;
/// Something is missing if this share of one band's samples show the background where the scene has an object. A
/// smaller share may be a border's own lines.
const MIN_MISSING_SHARE: f32 = 0.3;
/// Two aspect ratios are the same if they differ by less than this share. A part may have lost or gained a few pixels.
const SAME_ASPECT_SHARE: f32 = 0.03;

/// What the samples in one band show.
struct BandSamples {
    count: usize,
    /// The colours of the samples that show an object of the scene, just as our drawing does.
    continuing: Vec<Vec3>,
    /// The number of samples that show the background where our drawing has an object.
    missing_count: usize,
}

impl BandSamples {
    /// `tracer` draws the scene as it would go on around the part. `background` is the scene's, in levels.
    fn new(band: URect, picture: &Picture, tracer: &Tracer, background: Vec3) -> Self {
        let pixels = spread::over_rect(band, SAMPLES_PER_BAND);
        let mut samples = Self { count: pixels.len(), continuing: Vec::new(), missing_count: 0 };
        for (pixel, drawn) in pixels.iter().zip(tracer.pixels(&pixels)) {
            let drawn = Vec3::from(drawn.map(f32::from));
            if is_same_color(drawn, background) {
                continue;
            }
            let seen = levels_at(&picture.pixels, *pixel);
            if is_same_color(seen, drawn) {
                samples.continuing.push(seen);
            }
            if is_same_color(seen, background) {
                samples.missing_count += 1;
            }
        }
        samples
    }

    fn share(&self, count: usize) -> f32 {
        count as f32 / self.count.max(1) as f32
    }

    fn shows_scene(&self) -> bool {
        let is_plain = self.continuing.iter().all(|color| is_same_color(*color, self.continuing[0]));
        let least_share = if is_plain { MIN_PLAIN_CONTINUING_SHARE } else { MIN_CONTINUING_SHARE };
        self.share(self.continuing.len()) > least_share
    }

    fn may_lack_objects(&self) -> bool {
        self.share(self.missing_count) > MIN_MISSING_SHARE
    }
}

fn is_same_color(first: Vec3, second: Vec3) -> bool {
    first.abs_diff_eq(second, SAME_COLOR_LEVELS)
}

/// The four strips just outside a part. A strip is empty where the part reaches the picture's border.
fn bands_around(part: URect, picture_size: UVec2) -> [URect; 4] {
    let grown_by = |distance: u32| URect {
        min: part.min.saturating_sub(UVec2::splat(distance)),
        max: (part.max + distance).min(picture_size),
    };
    let inner = grown_by(GAP);
    let outer = grown_by((BAND_SHARE * part.height() as f32) as u32 + GAP);

    let left = URect::new(outer.min.x, part.min.y, inner.min.x, part.max.y);
    let right = URect::new(inner.max.x, part.min.y, outer.max.x, part.max.y);
    let above = URect::new(part.min.x, outer.min.y, part.max.x, inner.min.y);
    let below = URect::new(part.min.x, inner.max.y, part.max.x, outer.max.y);
    [left, right, above, below]
}

/// Whether a program would choose this aspect ratio for its picture.
fn has_usual_aspect(examination: &Examination, part: URect) -> bool {
    let scene = &examination.resolved.scene;
    let aspect_of = |size: UVec2| size.x as f32 / size.y as f32;
    let asked_by_scene = [aspect_of(scene.render.size), scene.camera.aspect];
    let mut usual_aspects = USUAL_ASPECT_RATIOS.into_iter().map(aspect_of).chain(asked_by_scene);
    usual_aspects.any(|usual| (aspect_of(part.size()) / usual - 1.0).abs() < SAME_ASPECT_SHARE)
}

/// Whether cropping the picture to `part` would cut off some of the scene.
///
/// `is_window` says that the part has a title bar, or is known in another way to be all that a program drew.
pub fn cuts_off_scene(examination: &Examination, picture: &Picture, part: URect, is_window: bool) -> bool {
    let spin = examination.spin.unwrap_or(0.0);
    let mut tracer = Tracer::new(&examination.resolved, spin, picture.size()).framed(part.as_rect());
    tracer.antialias = false;
    let background = saturate(examination.resolved.scene.render.background) * FULL_LEVEL;
    let bands = bands_around(part, picture.size()).map(|band| BandSamples::new(band, picture, &tracer, background));
    if bands.iter().any(BandSamples::shows_scene) {
        return true;
    }

    // A border in the background's own colour looks just like objects that are missing. Only the shape can tell.
    bands.iter().any(BandSamples::may_lack_objects) && !is_window && !has_usual_aspect(examination, part)
}
