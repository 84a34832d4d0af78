//! Whether what lies around a part of a picture is a window or a desktop, and not more of the scene.
//!
//! A scene has straight lines of its own, such as the corners of a room. Cropping along them would hide whatever is
//! wrong outside them.

use bevy::math::{URect, UVec2, Vec3};

use super::samples::spread;
use super::target::USUAL_SHAPES;
use super::{Examination, Picture, grid::levels};
use crate::cpu::Tracer;
use crate::optics::lighting::saturate;

/// In pixels. The part's own side may be out by this much, and a border that is no wider hides nothing.
const GAP: u32 = 3;
/// How far outside the part its surroundings are looked at, as a share of its height. That is more than a title bar.
const BAND_SHARE: f32 = 0.2;
const SAMPLES_PER_SIDE: usize = 600;
/// Levels by which two colours may differ and be the same: a match's tolerance, and some for JPEG.
const SAME_LEVELS: f32 = 5.0;
/// The scene goes on outside the part if this share of one side's samples show it, in more colours than one. A desktop
/// does not do that by chance.
const LEAST_CONTINUING_SHARE: f32 = 0.1;
/// With one colour only, it takes this share, since a plain border may happen to have the colour of a wall.
const LEAST_PLAIN_SHARE: f32 = 0.5;
/// Something is missing if this share of one side's samples show the background where the scene has an object.
/// Less may be a border's own lines.
const LEAST_MISSING_SHARE: f32 = 0.3;
/// A screenshot's part may have lost or gained a few pixels, and its shape is still the same to this share.
const SAME_SHAPE: f32 = 0.03;

/// What one side's samples show.
#[derive(Default)]
struct BandSamples {
    samples: usize,
    /// The colours of those that are as the scene would have them, where that is not the background.
    continuing: Vec<Vec3>,
    missing: usize,
}

impl BandSamples {
    fn share(&self, count: usize) -> f32 {
        count as f32 / self.samples.max(1) as f32
    }

    fn shows_scene(&self) -> bool {
        let is_varied = self.continuing.iter().any(|color| !color.abs_diff_eq(self.continuing[0], SAME_LEVELS));
        self.share(self.continuing.len()) > if is_varied { LEAST_CONTINUING_SHARE } else { LEAST_PLAIN_SHARE }
    }
}

/// The four strips just outside a part. One is empty where the part reaches the picture's edge.
fn bands(part: URect, whole: URect) -> [URect; 4] {
    let width = (BAND_SHARE * part.height() as f32) as u32 + GAP;
    let band = |axis: usize, is_before: bool| {
        let mut band = part;
        [band.min[axis], band.max[axis]] = if is_before {
            [width, GAP].map(|away| part.min[axis].saturating_sub(away))
        } else {
            [GAP, width].map(|away| (part.max[axis] + away).min(whole.max[axis]))
        };
        band
    };
    [band(0, true), band(0, false), band(1, true), band(1, false)]
}

/// Whether a program would choose this shape for its picture.
fn has_usual_shape(examination: &Examination, part: URect) -> bool {
    let scene = &examination.resolved.scene;
    let shape = |size: UVec2| size.x as f32 / size.y as f32;
    let usual = USUAL_SHAPES.map(|size| shape(size.into())).into_iter();
    let mut shapes = usual.chain([shape(scene.render.size), scene.camera.aspect]);
    shapes.any(|usual| (shape(part.size()) / usual - 1.0).abs() < SAME_SHAPE)
}

/// `is_window` says that the part has a title bar, or is otherwise known to be a picture's own shape.
pub fn cuts_off_scene(examination: &Examination, picture: &Picture, part: URect, is_window: bool) -> bool {
    // The scene as it would go on around the part.
    let mut tracer =
        Tracer::new(&examination.resolved, examination.spin.unwrap_or(0.0), picture.size()).framed(part.as_rect());
    tracer.antialias = false;
    let background = saturate(examination.resolved.scene.render.background) * 255.0;
    let look_at = |band: URect| {
        let pixel = |index: usize| band.min + UVec2::new(index as u32 % band.width(), index as u32 / band.width());
        let pixels: Vec<UVec2> = spread(band.size().element_product() as usize, SAMPLES_PER_SIDE).map(pixel).collect();
        let mut side = BandSamples { samples: pixels.len(), ..BandSamples::default() };
        for (pixel, drawn) in pixels.iter().zip(tracer.pixels(&pixels)) {
            let drawn = Vec3::from(drawn.map(f32::from));
            let seen = levels(&picture.pixels, *pixel);
            if !drawn.abs_diff_eq(background, SAME_LEVELS) {
                side.continuing.extend(seen.abs_diff_eq(drawn, SAME_LEVELS).then_some(seen));
                side.missing += usize::from(seen.abs_diff_eq(background, SAME_LEVELS));
            }
        }
        side
    };
    let sides = bands(part, picture.whole()).map(look_at);
    // A border in the background's own colour looks just like objects that are missing. Only the shape can tell.
    let may_be_missing = sides.iter().any(|side| side.share(side.missing) > LEAST_MISSING_SHARE);
    sides.iter().any(BandSamples::shows_scene) || (may_be_missing && !is_window && !has_usual_shape(examination, part))
}
