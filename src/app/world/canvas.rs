//! Draws straight into an image, in display values, and only when asked. The window and `render` both use it.
//!
//! A Bevy camera would average antialiased edges in linear light, unlike OpenGL, and add a pass to copy its picture.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::asset::RenderAssetUsages;
use bevy::render::renderer::{RenderGraph, RenderGraphSystems, RenderQueue};
use bevy::render::{Extract, GpuResourceAppExt, RenderApp, render_asset::RenderAssets, texture::GpuImage};
use image::RgbImage;
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat};

use super::srgb_copy::SrgbCopier;
use crate::plugin::pipelines::{self, DEPTH_FORMAT};
use crate::plugin::{DebugView, PhongSettings, frame::RenderView, painter::Painter};
use crate::{app::prelude::*, base::locked, optics::lighting::saturate, scene};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) fn plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .init_gpu_resource::<SrgbCopier>()
            .init_resource::<PendingCanvases>()
            .add_systems(ExtractSchedule, extract);
        render_app.add_systems(RenderGraph, draw.in_set(RenderGraphSystems::Begin));
    }
}

/// Insert one, and the entities are drawn at the end of that frame.
#[derive(Component, Clone)]
pub struct Canvas {
    /// Holds the picture as sRGB, which is how egui expects it.
    pub image: Handle<Image>,
    pub size: UVec2,
    /// The render layer whose entities it draws.
    pub layer: usize,
    scene: Arc<Scene>,
    drawn: Arc<AtomicBool>,
    /// The picture, its samples and its depths.
    targets: Arc<Mutex<Option<(wgpu::Texture, Option<wgpu::TextureView>, wgpu::TextureView)>>>,
}

impl Canvas {
    /// Sees and lights as `resolved` does. The last canvas only lends its textures.
    pub fn bundle(
        resolved: &ResolvedScene,
        seconds: f32,
        size: UVec2,
        last: Option<&Self>,
        images: &mut Assets<Image>,
    ) -> (Self, PhongSettings) {
        let Scene { render, shadows, .. } = &*resolved.scene;
        let (normals, wireframe) = (render.view == scene::View::Normals, render.view == scene::View::Wireframe);
        let mut settings = PhongSettings::of(&resolved.model);
        (settings.shadow_color, settings.shadow_opacity) = (shadows.color, shadows.opacity);
        if shadows.mode.casts_rays() {
            // Planar shadows stand in for them, and each light has only its share to take away.
            (settings.shadow_color, settings.shadow_opacity) = (Vec3::ZERO, 0.7 / resolved.lights.len().max(1) as f32);
        }
        settings.shadow_maps = (shadows.mode.uses_depth_maps()).then_some(shadows.maps);
        settings.inputs.seconds = seconds;
        for (value, slider) in settings.inputs.sliders.iter_mut().zip(&resolved.sliders) {
            *value = resolved.slider_value(slider);
        }
        settings.debug = DebugView { ignores_depth: !render.depth_test, normals, wireframe };
        let last = last.filter(|last| last.size == size).map(|last| (last.image.clone(), last.targets.clone()));
        let (image, targets) = last.unwrap_or_else(|| {
            let wgpu::TextureDescriptor { size, dimension, .. } = pipelines::target(size, FORMAT, 1);
            let mut image = Image::new_uninit(size, dimension, FORMAT.add_srgb_suffix(), RenderAssetUsages::default());
            image.texture_descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
            (images.add(image), default())
        });
        (Self { image, size, layer: 0, scene: resolved.scene.clone(), drawn: default(), targets }, settings)
    }

    pub fn is_drawn(&self) -> bool {
        self.drawn.load(Ordering::Relaxed)
    }
}

/// The picture in the bytes of a `Readback`, whose rows are padded.
pub fn read_back(bytes: &[u8], size: UVec2) -> RgbImage {
    let rows = bytes.chunks((4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT) as usize);
    let pixels = rows.flat_map(|row| &row.as_chunks::<4>().0[..size.x as usize]);
    RgbImage::from_raw(
        size.x,
        size.y,
        pixels.map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().into_flattened(),
    )
    .unwrap_or_default()
}

#[derive(Resource, Default)]
struct PendingCanvases(Vec<(Canvas, PhongSettings)>);

fn extract(mut waiting: ResMut<PendingCanvases>, canvases: Extract<Query<(&Canvas, &PhongSettings)>>) {
    let stale = canvases.iter().filter(|(canvas, _)| !canvas.is_drawn());
    waiting.0 = stale.map(|(canvas, settings)| (canvas.clone(), *settings)).collect();
}

fn draw(
    waiting: Res<PendingCanvases>,
    mut painter: Painter,
    images: Res<RenderAssets<GpuImage>>,
    (queue, transfer): (Res<RenderQueue>, Res<SrgbCopier>),
) {
    for (canvas, settings) in &waiting.0 {
        let Some(image) = images.get(&canvas.image) else { continue };
        let (Scene { camera, render, .. }, size) = (&*canvas.scene, canvas.size);
        let lens = crate::optics::Lens::new(*camera, size);
        let view = RenderView {
            settings: *settings,
            clip_from_world: lens.clip_from_world(),
            eye: camera.position,
            back: lens.axes.z_axis,
            viewport: URect::from_corners(UVec2::ZERO, size),
            layers: bevy::camera::visibility::RenderLayers::layer(canvas.layer),
            format: FORMAT,
            samples: if render.antialias { 4 } else { 1 },
            mirrored: camera.left_handed,
            shares_depth: false,
        };
        let mut targets = locked(&canvas.targets);
        targets.take_if(|(_, samples, _)| samples.is_some() != render.antialias);
        let device = painter.device.wgpu_device();
        let make =
            |format: TextureFormat, samples: u32| device.create_texture(&pipelines::target(size, format, samples));
        let (picture, samples, depths) = &*targets.get_or_insert_with(|| {
            let samples = render.antialias.then(|| make(FORMAT, view.samples).create_view(&default()));
            (make(FORMAT, 1), samples, make(DEPTH_FORMAT, view.samples).create_view(&default()))
        });
        let (resolved, background) = (picture.create_view(&default()), saturate(render.background).as_dvec3());
        let clear = LoadOp::Clear(wgpu::Color { r: background.x, g: background.y, b: background.z, a: 1.0 });
        let color = wgpu::RenderPassColorAttachment {
            view: samples.as_ref().unwrap_or(&resolved),
            resolve_target: samples.as_ref().map(|_| &resolved),
            depth_slice: None,
            ops: Operations { load: clear, store: if render.antialias { StoreOp::Discard } else { StoreOp::Store } },
        };
        let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: depths, depth_ops, stencil_ops: None };
        let mut encoder = device.create_command_encoder(&default());
        let complete = painter.paint(&mut encoder, &view, color, depth);
        transfer.record(painter.device.wgpu_device(), &mut encoder, picture, &image.texture);
        queue.submit([encoder.finish()]);
        canvas.drawn.store(complete, Ordering::Relaxed);
    }
}
