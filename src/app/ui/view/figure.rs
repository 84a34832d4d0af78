//! A picture with what the view draws over it, at any size and with no window.

use bevy_egui::egui::{self, Align2, Color32, Rect, pos2, vec2};
use image::{GenericImageView, RgbImage, imageops};

use super::{chart_labels, depth_map, labels, overlay::Overlay, raster, split, vectors};
use crate::app::ui::{fonts, theme};
use crate::app::{prelude::*, viewport::DepthMaps};
use crate::optics::{Lens, lighting::saturate, to_bytes};
use crate::{cpu::Probe, diagnose::resized};

/// Lines and letters are as large against a bigger figure as they are against a view of this size.
const USUAL_SIZE: Vec2 = Vec2::new(800.0, 600.0);

pub struct Figure {
    pub resolved: Arc<ResolvedScene>,

    pub size: UVec2,
    /// From left to right, each with its caption.
    pub strips: Vec<(Arc<RgbImage>, String)>,
    pub dividers: Vec<f32>,
    pub has_labels: bool,
    pub depths: Option<Arc<DepthMaps>>,
    pub probe: Option<Probe>,
    /// At its foot.
    pub caption: String,
}

impl Figure {
    pub fn new(resolved: Arc<ResolvedScene>, size: UVec2) -> Self {
        let (strips, dividers, caption) = default();
        Self { resolved, size, strips, dividers, has_labels: false, depths: None, probe: None, caption }
    }

    pub fn picture(mut self) -> RgbImage {
        let is_bare = !self.has_labels && self.probe.is_none() && self.caption.is_empty();
        if is_bare && matches!(&self.strips[..], [(_, caption)] if caption.is_empty()) {
            return Arc::unwrap_or_clone(self.strips.remove(0).0);
        }
        let scale = (self.size.as_vec2() / USUAL_SIZE).min_element().max(1.0);
        let whole = Rect::from_min_size(pos2(0.0, 0.0), vec2(self.size.x as f32, self.size.y as f32) / scale);
        let has_headings = self.has_labels && self.resolved.scene.chart.is_some();
        let heading = if has_headings { chart_labels::heading_height(whole) } else { 0.0 };
        let size = (self.size.as_vec2() * (1.0 - heading / whole.height())).round().as_uvec2().max(UVec2::ONE);
        let corner = UVec2::new((self.size.x - size.x) / 2, self.size.y - size.y);
        let dividers = split::spaced(&self.dividers, self.strips.len());

        let background = to_bytes(saturate(self.resolved.scene.render.background));
        let mut picture = RgbImage::from_pixel(self.size.x, self.size.y, background.into());
        for ((strip, _), from) in self.strips.iter().zip([0.0].iter().chain(&dividers)) {
            let (strip, left) = (resized(strip, size), (from * size.x as f32) as u32);
            let part = strip.view(left, 0, size.x - left, size.y);
            imageops::replace(&mut picture, &*part, (corner.x + left).into(), corner.y.into());
        }
        let captions: Vec<String> = self.strips.iter().map(|(_, caption)| caption.clone()).collect();

        let [corner, extent] = [corner, size].map(|it| egui::Vec2::from((it.as_vec2() / scale).to_array()));
        let (rect, context) = (Rect::from_min_size(corner.to_pos2(), extent), egui::Context::default());
        theme::install(&context);
        let scene = &self.resolved.scene;
        let (lens, upside_down) =
            (Lens::new(scene.camera, size), self.resolved.rules(&scene.render.mistakes).upside_down);
        let textures = self.depths.as_ref().map(|maps| depth_map::textures(&context, maps)).unwrap_or_default();
        let draw = |ui: &mut egui::Ui| {
            let overlay = &Overlay { painter: ui.painter_at(rect), rect, lens, upside_down };
            split::draw(overlay, &captions, &dividers);
            if let Some(maps) = &self.depths {
                depth_map::draw(overlay, &self.resolved, maps, &textures, self.probe.as_ref());
            }
            if self.has_labels {
                chart_labels::draw(overlay, scene, heading, false);
                labels::draw(overlay, &self.resolved);
            }
            let surface = self.probe.as_ref().and_then(|probe| probe.surface.as_ref());
            if let Some(at) = surface.and_then(|surface| overlay.project(surface.point)) {
                vectors::draw(overlay, at, surface);
            }
            if !self.caption.is_empty() {
                overlay.tag(
                    rect.center_bottom() - vec2(0.0, 8.0),
                    Align2::CENTER_BOTTOM,
                    self.caption.clone(),
                    Color32::WHITE,
                );
            }
        };
        let mut input = egui::RawInput { screen_rect: Some(whole), max_texture_side: Some(8192), ..default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        // The first pass only finds which letters are needed.
        let mut output = context.run_ui(input.clone(), draw);
        fonts::add_lacking(&context, &output);
        output.append(context.run_ui(input, draw));
        raster::paint(&mut picture, &context, output);
        picture
    }
}
