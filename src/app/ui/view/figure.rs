//! Makes a figure: a picture with what the view draws over it, at any size and without a window.

use bevy_egui::egui::{self, Align2, Color32, Pos2, Rect, vec2};
use image::{GenericImageView, RgbImage, imageops};

use super::depth_map::{self, UploadedMaps};
use super::overlay::Overlay;
use super::{EquationBand, chart_labels, labels, lobe, raster, split, vectors};
use crate::app::prelude::*;
use crate::app::viewport::DepthMaps;
use crate::cpu::Probe;
use crate::diagnose::resized;
use crate::optics::lighting::saturate;
use crate::optics::{Lens, to_bytes};

/// In a figure that is larger than this many pixels, lines and letters are enlarged with it.
const USUAL_SIZE: Vec2 = Vec2::new(800.0, 600.0);
/// The gap between the caption and the figure's lower edge.
const CAPTION_GAP: f32 = 8.0;

/// All that goes into a figure.
pub struct Figure {
    pub resolved: Arc<ResolvedScene>,
    /// The size in pixels.
    pub size: UVec2,
    /// The pictures from left to right, each with its caption. Each is whole, and only a strip of it shows.
    pub strips: Vec<(Arc<RgbImage>, String)>,
    /// Where one strip ends and the next begins, as in [`split::Dividers`].
    pub dividers: Vec<f32>,
    /// Whether the labels of objects, lights and a chart are drawn.
    pub has_labels: bool,
    pub depths: Option<Arc<DepthMaps>>,
    pub probe: Option<Probe>,
    /// Whether the probe's reflection lobe is drawn.
    pub has_lobe: bool,
    /// The band that is added below the picture, and makes the figure higher than `size`.
    pub equation: Option<EquationBand>,
    /// The text at the picture's foot.
    pub caption: String,
}

/// Where the scene's picture lies in the figure. It fills the figure, unless a chart needs a band for its labels.
struct FigureLayout {
    pixels_per_point: f32,
    /// The height of the band above the picture, in points.
    heading_height: f32,
    /// The picture's top left corner, in pixels.
    picture_corner: UVec2,
    /// The picture's size, in pixels.
    picture_size: UVec2,
}

impl FigureLayout {
    fn new(size: UVec2, has_heading: bool) -> Self {
        let pixels_per_point = (size.as_vec2() / USUAL_SIZE).min_element().max(1.0);
        let whole = Rect::from_min_size(Pos2::ZERO, vec2(size.x as f32, size.y as f32) / pixels_per_point);
        let heading_height = if has_heading { chart_labels::heading_height(whole) } else { 0.0 };

        // The picture shrinks on both axes, so that it keeps its shape.
        let picture_share = 1.0 - heading_height / whole.height();
        let picture_size = (size.as_vec2() * picture_share).round().as_uvec2().max(UVec2::ONE);
        let picture_corner = UVec2::new((size.x - picture_size.x) / 2, size.y - picture_size.y);
        Self { pixels_per_point, heading_height, picture_corner, picture_size }
    }

    /// The picture's rectangle, in points.
    fn picture_rect(&self) -> Rect {
        let to_points = |pixels: UVec2| vec2(pixels.x as f32, pixels.y as f32) / self.pixels_per_point;
        Rect::from_min_size(to_points(self.picture_corner).to_pos2(), to_points(self.picture_size))
    }
}

impl Figure {
    /// A figure with nothing in it yet. It needs at least one strip.
    pub fn new(resolved: Arc<ResolvedScene>, size: UVec2) -> Self {
        Self {
            resolved,
            size,
            strips: Vec::new(),
            dividers: Vec::new(),
            has_labels: false,
            depths: None,
            probe: None,
            has_lobe: false,
            equation: None,
            caption: String::new(),
        }
    }

    /// Draws the figure.
    pub fn picture(mut self) -> RgbImage {
        if self.is_one_bare_picture() {
            let (picture, _) = self.strips.remove(0);
            return Arc::unwrap_or_clone(picture);
        }
        self.probe = self.probe.take().map(|probe| probe.renamed(|name| self.resolved.scene.translated_name(name)));
        self.dividers = split::dividers_for(&self.dividers, self.strips.len());
        let layout = FigureLayout::new(self.size, self.has_labels && self.resolved.scene.chart.is_some());

        let mut picture = self.joined_strips(&layout);
        let context = raster::new_context();
        let depth_maps = self.depths.clone().map(|maps| UploadedMaps::new(&context, maps));
        let draw = |ui: &mut egui::Ui| self.draw_overlays(ui, &layout, depth_maps.as_ref());
        raster::paint_interface(&mut picture, &context, layout.pixels_per_point, draw);
        match self.equation {
            Some(band) => band.added_below(&picture, &self, layout.pixels_per_point),
            None => picture,
        }
    }

    /// Whether there is only one strip, with nothing to draw over it.
    fn is_one_bare_picture(&self) -> bool {
        let [(_, strip_caption)] = &self.strips[..] else { return false };
        strip_caption.is_empty()
            && self.caption.is_empty()
            && !self.has_labels
            && self.probe.is_none()
            && self.equation.is_none()
    }

    /// Lays the strips over the background. Each covers those before it, from its divider to the right edge.
    fn joined_strips(&self, layout: &FigureLayout) -> RgbImage {
        let size = layout.picture_size;
        let corner = layout.picture_corner;
        let background = to_bytes(saturate(self.resolved.scene.render.background));
        let mut picture = RgbImage::from_pixel(self.size.x, self.size.y, background.into());

        for ((strip, _), start) in self.strips.iter().zip(split::strip_starts(&self.dividers)) {
            let strip = resized(strip, size);
            let left = (start * size.x as f32) as u32;
            let visible_part = strip.view(left, 0, size.x - left, size.y);
            imageops::replace(&mut picture, &*visible_part, (corner.x + left).into(), corner.y.into());
        }
        picture
    }

    fn draw_overlays(&self, ui: &egui::Ui, layout: &FigureLayout, depth_maps: Option<&UploadedMaps>) {
        let scene = &self.resolved.scene;
        let rect = layout.picture_rect();
        let overlay = Overlay {
            painter: ui.painter_at(rect),
            rect,
            target_rect: None,
            lens: Lens::new(scene.camera, layout.picture_size),
            upside_down: self.resolved.rules(&scene.render.mistakes).upside_down,
        };

        let captions: Vec<String> = self.strips.iter().map(|(_, caption)| caption.clone()).collect();
        split::draw_dividers_and_captions(&overlay, &self.dividers, &captions);
        if let Some(depth_maps) = depth_maps {
            depth_map::draw(&overlay, &self.resolved, depth_maps, self.probe.as_ref());
        }
        if self.has_labels {
            chart_labels::draw(&overlay, scene, layout.heading_height, scene.render.background);
            labels::draw(&overlay, &self.resolved);
        }
        if let Some(probe) = &self.probe
            && let Some(surface) = &probe.surface
            && let Some(position) = overlay.project(surface.point)
        {
            if self.has_lobe {
                lobe::draw(&overlay, probe);
            }
            vectors::draw(&overlay, position, Some(surface));
        }
        if !self.caption.is_empty() {
            let position = rect.center_bottom() - vec2(0.0, CAPTION_GAP);
            overlay.tag(position, Align2::CENTER_BOTTOM, self.caption.clone(), Color32::WHITE);
        }
    }
}
