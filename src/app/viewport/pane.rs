//! A pane is an entity with one picture. This file has its components, and [`Panes`], through which others read them.

use bevy::ecs::query::QueryData;
use image::RgbImage;

use super::{cpu_drawing::CpuProgress, drawing::RenderRequest};
use crate::app::{prelude::*, world::canvas::Canvas};

/// Which picture a pane holds.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum Pane {
    /// The open scene.
    Scene,
    /// The first of the compared scenes, or the part of the student's picture that is used.
    Compared,
    /// Another of the compared scenes, by its index, which starts at 1.
    Further(usize),
    /// The difference between [`Self::Scene`] and [`Self::Compared`].
    Difference,
    /// The student's whole picture, with all that is around the part that is used.
    WholePicture,
    /// The scene, drawn with the mistakes that the diagnosis has found.
    Redrawing,
}

/// A pane's picture on the GPU, which is what the window shows.
#[derive(Component)]
pub(super) struct PaneImage(pub Handle<Image>);

/// A pane's picture, once it is in main memory.
#[derive(Component, Deref)]
pub(super) struct Pixels(pub Arc<RgbImage>);

/// Marks a pane whose newest picture is on the GPU, and has not started to be copied to main memory.
#[derive(Component)]
pub(super) struct NeedsReadback;

/// A pane that has a picture in main memory.
#[derive(QueryData)]
struct PaneWithPixels {
    pane: &'static Pane,
    pixels: &'static Pixels,
    is_rendered: Has<RenderRequest>,
    needs_readback: Has<NeedsReadback>,
    /// A pane's only child is a readback that is running.
    is_reading_back: Has<Children>,
}

impl PaneWithPixelsItem<'_, '_> {
    /// Whether the GPU has a newer picture than the one in main memory.
    fn is_outdated(&self) -> bool {
        self.needs_readback || self.is_reading_back
    }

    fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }
}

/// The system parameter for reading the panes' pictures.
#[derive(SystemParam)]
pub struct Panes<'w, 's> {
    images: Query<'w, 's, (&'static Pane, &'static PaneImage)>,
    in_memory: Query<'w, 's, PaneWithPixels>,
    drawn_by_cpu: Query<'w, 's, (&'static CpuProgress, Has<Canvas>)>,
}

impl Panes<'_, '_> {
    /// The image that shows a pane, if it has one yet.
    pub fn image(&self, wanted: Pane) -> Option<AssetId<Image>> {
        let (_, image) = self.images.iter().find(|(pane, _)| **pane == wanted)?;
        Some(image.0.id())
    }

    /// A pane's picture, once it has been drawn in full at this size and is in main memory. A student's picture has a
    /// size of its own, so `size` is ignored for that.
    pub fn captured(&self, wanted: Pane, size: UVec2) -> Option<Arc<RgbImage>> {
        let found = self.in_memory.iter().find(|item| *item.pane == wanted)?;
        let must_match_size = found.is_rendered || wanted == Pane::Difference;
        let has_wrong_size = must_match_size && found.size() != size;
        if has_wrong_size || found.is_outdated() || self.is_refining() {
            return None;
        }
        Some(found.pixels.0.clone())
    }

    /// The colour that a renderer has drawn for a pane at one pixel, once an up-to-date picture of this size is in
    /// main memory.
    pub fn color(&self, wanted: Pane, size: UVec2, pixel: UVec2) -> Option<[u8; 3]> {
        let found = self.in_memory.iter().find(|item| *item.pane == wanted)?;
        if found.is_outdated() || found.size() != size {
            return None;
        }
        found.pixels.get_pixel_checked(pixel.x, pixel.y).map(|color| color.0)
    }

    /// Whether any of the CPU's pictures is still coarse or out of date.
    pub fn is_refining(&self) -> bool {
        self.drawn_by_cpu.iter().any(|(progress, _)| progress.is_unfinished())
    }

    /// Whether a pane shows the GPU's draft of a picture that the CPU has not finished.
    pub fn shows_gpu_draft(&self) -> bool {
        self.drawn_by_cpu.iter().any(|(_, has_canvas)| has_canvas)
    }
}
