//! One picture under examination: the part of it that is used, and the drawing of explanations to set against it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::{Rect, URect, UVec2, Vec2};
use image::RgbImage;

use super::framing::{Edges, Outline};
use super::judge::{Judgement, Tolerance, judge};
use super::{Examination, Picture, resized, within};
use crate::cpu::Tracer;
use crate::optics::mistakes::Mistakes;
use crate::scene::{AssetCache, ResolvedScene, Scene};

/// Larger pictures are reduced to this many pixels.
const MOST_PIXELS: f32 = 1024.0 * 768.0;

pub struct Case<'a> {
    pub resolved: Arc<ResolvedScene>,
    assets: &'a AssetCache,
    spin: f32,
    pub tolerance: Tolerance,
    /// Of the picture.
    pub part: URect,
    /// That part, reduced if need be.
    pub seen: RgbImage,
    /// Where in `seen` all that the camera sees lies.
    pub view: Rect,
    pub cancelled: &'a AtomicBool,
}

/// An explanation, drawn and set against the picture.
pub struct Drawing {
    pub pixels: RgbImage,
    pub judgement: Judgement,
}

impl<'a> Case<'a> {
    pub fn new(examination: &'a Examination, picture: &Picture, part: URect, cancelled: &'a AtomicBool) -> Self {
        let seen = resized(&picture.part(part), within(part.size(), MOST_PIXELS)).into_owned();
        let view = Rect::from_corners(Vec2::ZERO, UVec2::from(seen.dimensions()).as_vec2());
        let Examination { resolved, assets, spin, options } = examination;
        let tolerance = Tolerance { levels: options.tolerance, lossy: picture.lossy };
        Self { resolved: resolved.clone(), assets, spin: *spin, tolerance, part, seen, view, cancelled }
    }

    pub fn size(&self) -> UVec2 {
        self.seen.dimensions().into()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn in_picture(&self, position: Vec2) -> Vec2 {
        self.part.min.as_vec2() + position * self.part.size().as_vec2() / self.size().as_vec2()
    }

    pub fn resolve(&self, scene: Scene) -> ResolvedScene {
        ResolvedScene::new(scene.into(), self.assets, Some(&self.resolved))
    }

    pub fn tracer<'r>(&self, resolved: &'r ResolvedScene) -> Tracer<'r> {
        let mut tracer = Tracer::new(resolved, self.spin, self.size()).framed(self.view);
        tracer.antialias = false;
        tracer
    }

    pub fn draw(&self, resolved: &ResolvedScene, mistakes: &Mistakes) -> Drawing {
        let mut tracer = self.tracer(resolved);
        tracer.make_mistakes(&resolved.scene.render.mistakes | mistakes);
        let pixels = tracer.picture_unless(self.cancelled);
        Drawing { judgement: judge(&pixels, &self.seen, self.tolerance), pixels }
    }

    /// Moves the view to where a drawing's edges lie on the picture's. Returns whether it moved.
    pub fn align(&mut self, drawn: &RgbImage) -> bool {
        let (edges, outline) = (Edges::of(&self.seen), Outline::of(drawn, self.view));
        let (view, fit) = edges.align(&outline, Rect::from_corners(Vec2::ZERO, self.size().as_vec2()));
        let is_better = !outline.is_scant() && fit > 0.15 && fit > 1.04 * edges.under(&outline, self.view);
        self.view = if is_better { view } else { self.view };
        is_better
    }

    /// Whether the picture has edges where a drawing does, however it is lit.
    pub fn has_outlines_of(&self, drawn: &RgbImage) -> bool {
        let outline = Outline::of(drawn, self.view);
        outline.is_scant()
            || Edges::of(&self.seen).under(&outline, self.view) > 0.3 * Edges::of(drawn).under(&outline, self.view)
    }
}

/// The part of a screenshot that shows the scene.
pub fn locate(examination: &Examination, picture: &Picture) -> URect {
    let edges = Edges::of(&picture.pixels);
    let frames = edges.frames();
    if frames.len() == 1 {
        return picture.whole();
    }
    // A frame's shape decides only how much is seen at its sides, so one wide drawing serves them all.
    let (camera, size) = (examination.resolved.scene.camera, UVec2::new(720, 400));
    let mut tracer = Tracer::new(&examination.resolved, examination.spin, size);
    tracer.antialias = false;
    let outline = Outline::of(&tracer.picture(), Rect::from_corners(Vec2::ZERO, size.as_vec2()));
    let view_of = |part: URect| {
        let (size, wide) = (part.size().as_vec2(), size.x as f32 / size.y as f32);
        let size = match camera.fov_axis {
            _ if camera.aspect > 0.0 => size,
            crate::optics::FovAxis::Vertical => Vec2::new(size.y * wide, size.y),
            crate::optics::FovAxis::Horizontal => Vec2::new(size.x, size.x / wide),
        };
        Rect::from_center_size(part.as_rect().center(), size)
    };
    let fits: Vec<(URect, f32)> =
        frames.iter().take(3_000).map(|part| (*part, edges.under(&outline, view_of(*part)))).collect();
    let best = fits.iter().map(|fit| fit.1).fold(0.0, f32::max);
    // Of frames that fit alike the innermost is taken, since the others still have some of the border in them.
    let fitting = fits.iter().filter(|_| best > 0.12);
    let area = |part: &URect| part.size().element_product();
    let Some((anchor, _)) = fitting.clone().max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return window_in(picture);
    };
    let is_close = |part: &URect| {
        part.min
            .as_ivec2()
            .chebyshev_distance(anchor.min.as_ivec2())
            .max(part.max.as_ivec2().chebyshev_distance(anchor.max.as_ivec2()))
            <= 4
    };
    frames.into_iter().filter(is_close).min_by_key(area).unwrap_or(*anchor)
}

/// For where the outlines are no guide, as in a picture that is upside down. A title bar still is.
pub fn window_in(picture: &Picture) -> URect {
    let area = |part: &URect| part.size().element_product();
    let is_window = |part: &URect| {
        area(part) * 4 > area(&picture.whole())
            && (1.0..2.0).contains(&(part.width() as f32 / part.height() as f32))
            && has_title_bar(picture, *part)
    };
    Edges::of(&picture.pixels).frames().into_iter().filter(is_window).min_by_key(area).unwrap_or(picture.whole())
}

/// Whether the rows just above a part are all one colour, which the part's own first row is not.
fn has_title_bar(picture: &Picture, part: URect) -> bool {
    let row =
        |y: u32| (part.min.x..part.max.x).map(move |x| bevy::math::Vec3::from(picture.pixels[(x, y)].0.map(f32::from)));
    let share_like = |y: u32, color: bevy::math::Vec3| {
        row(y).filter(|it| it.abs_diff_eq(color, 12.0)).count() as f32 / part.width() as f32
    };
    let Some(above) = part.min.y.checked_sub(3).filter(|above| *above >= 9) else { return false };
    let color = row(above).nth(part.width() as usize / 2).unwrap_or_default();
    share_like(above, color) > 0.95 && share_like(part.min.y + 2, color) < 0.1 && color != bevy::math::Vec3::ZERO
}
