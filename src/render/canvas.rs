//! Draws straight into an image, in display values, and only when asked. The window and `render` both use it.
//!
//! A Bevy camera would average antialiased edges in linear light, unlike OpenGL, and add a pass to copy its picture.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::{
    asset::RenderAssetUsages,
    math::DMat4,
    prelude::*,
    render::{
        Extract,
        render_asset::RenderAssets,
        renderer::{RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue},
        texture::GpuImage,
    },
};
use image::RgbImage;
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat};

use super::{
    PhongSettings,
    frame::View,
    painter::Painter,
    pipelines::{self, DEPTH_FORMAT},
};
use crate::optics::{camera::Camera, lighting::saturate};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) fn add_to(render_app: &mut SubApp) {
    render_app.init_resource::<Waiting>().add_systems(ExtractSchedule, extract);
    render_app.add_systems(RenderGraph, draw.in_set(RenderGraphSystems::Begin));
}

#[derive(Clone, Copy)]
pub struct Shot {
    pub camera: Camera,
    pub size: UVec2,
    pub background: Vec3,
    pub antialias: bool,
}

#[derive(Component, Clone, Default)]
#[require(PhongSettings)]
pub struct Canvas {
    /// Holds the picture as sRGB, which is how egui expects it.
    pub image: Handle<Image>,
    shot: Option<Shot>,
    requests: u64,
    shared: Arc<Mutex<Drawn>>,
}

#[derive(Default)]
struct Drawn {
    request: u64,
    /// The picture, its samples and its depths.
    targets: Option<(wgpu::Texture, Option<wgpu::TextureView>, wgpu::TextureView)>,
}

impl Canvas {
    /// Has it drawn at the end of this frame.
    pub fn request(&mut self, shot: Shot, images: &mut Assets<Image>) {
        if self.shot.is_none_or(|old| old.size != shot.size) {
            let wgpu::TextureDescriptor { size, dimension, .. } = pipelines::target(shot.size, FORMAT, 1);
            self.image =
                images.add(Image::new_uninit(size, dimension, FORMAT.add_srgb_suffix(), RenderAssetUsages::default()));
        }
        self.shot = Some(shot);
        self.requests += 1;
    }

    fn drawn(&self) -> std::sync::MutexGuard<'_, Drawn> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_drawn(&self) -> bool {
        self.drawn().request == self.requests
    }

    /// Waits for the last picture that was drawn.
    pub fn read(&self, device: &RenderDevice, queue: &RenderQueue) -> Option<RgbImage> {
        let (texture, ..) = self.drawn().targets.clone()?;
        let row = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("phong"),
            size: u64::from(row) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&default());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.slice(..).map_async(wgpu::MapMode::Read, move |outcome| _ = sender.send(outcome));
        device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
        mapped.recv().ok()?.ok()?;
        let bytes = buffer.slice(..).get_mapped_range();
        let pixels = bytes.chunks(row as usize).flat_map(|row| &row.as_chunks::<4>().0[..texture.width() as usize]);
        RgbImage::from_raw(
            texture.width(),
            texture.height(),
            pixels.flat_map(|&[red, green, blue, _]| [red, green, blue]).collect(),
        )
    }
}

#[derive(Resource, Default)]
struct Waiting(Vec<(Canvas, Shot, PhongSettings)>);

fn extract(mut waiting: ResMut<Waiting>, canvases: Extract<Query<(&Canvas, &PhongSettings)>>) {
    let stale = canvases.iter().filter(|(canvas, _)| !canvas.is_drawn());
    waiting.0 = stale.filter_map(|(canvas, settings)| Some((canvas.clone(), canvas.shot?, *settings))).collect();
}

fn draw(waiting: Res<Waiting>, mut painter: Painter, images: Res<RenderAssets<GpuImage>>, queue: Res<RenderQueue>) {
    for (canvas, shot, settings) in &waiting.0 {
        let Some(image) = images.get(&canvas.image) else { continue };
        let (camera, axes) = (&shot.camera, shot.camera.axes());
        let view_from_world =
            DMat4::from_mat3(axes.as_dmat3().transpose()) * DMat4::from_translation(-camera.position.as_dvec3());
        let view = View {
            settings: *settings,
            clip_from_world: camera.clip_from_view(shot.size.x as f32 / shot.size.y as f32).as_dmat4()
                * view_from_world,
            eye: camera.position,
            back: axes.z_axis,
            viewport: URect::from_corners(UVec2::ZERO, shot.size),
            layers: default(),
            format: FORMAT,
            samples: if shot.antialias { 4 } else { 1 },
            mirrored: false,
            shares_depth: false,
        };
        let mut drawn = canvas.drawn();
        drawn.targets.take_if(|(picture, samples, _)| {
            picture.size() != image.texture.size() || samples.is_some() != shot.antialias
        });
        let device = painter.device.wgpu_device();
        let make =
            |format: TextureFormat, samples: u32| device.create_texture(&pipelines::target(shot.size, format, samples));
        let (picture, samples, depths) = &*drawn.targets.get_or_insert_with(|| {
            let samples = shot.antialias.then(|| make(FORMAT, view.samples).create_view(&default()));
            (make(FORMAT, 1), samples, make(DEPTH_FORMAT, view.samples).create_view(&default()))
        });
        let (resolved, background) = (picture.create_view(&default()), saturate(shot.background).as_dvec3());
        let clear = LoadOp::Clear(wgpu::Color { r: background.x, g: background.y, b: background.z, a: 1.0 });
        let color = wgpu::RenderPassColorAttachment {
            view: samples.as_ref().unwrap_or(&resolved),
            resolve_target: samples.as_ref().map(|_| &resolved),
            depth_slice: None,
            ops: Operations { load: clear, store: if shot.antialias { StoreOp::Discard } else { StoreOp::Store } },
        };
        let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: depths, depth_ops, stencil_ops: None };
        let mut encoder = device.create_command_encoder(&default());
        let complete = painter.paint(&mut encoder, &view, color, depth);
        encoder.copy_texture_to_texture(picture.as_image_copy(), image.texture.as_image_copy(), picture.size());
        queue.submit([encoder.finish()]);
        if complete {
            drawn.request = canvas.requests;
        }
    }
}
