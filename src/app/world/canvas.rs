//! Draws the entities straight into an image, in display values, and only when asked. The window and the `render`
//! command both use it.
//!
//! A Bevy camera would average antialiased edges in linear light, which OpenGL does not do. It would also add a pass
//! to copy its picture.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::RenderLayers;
use bevy::render::renderer::{RenderAdapterInfo, RenderGraph, RenderGraphSystems, RenderQueue};
use bevy::render::{Extract, GpuResourceAppExt, RenderApp, render_asset::RenderAssets, texture::GpuImage};
use image::RgbImage;

use super::canvas_targets::{CanvasTargets, FORMAT};
use super::glsl_pass::{GlslDrawing, Target};
use super::srgb_copy::SrgbCopier;
use crate::optics::{Lens, from_bytes, lighting::saturate, to_bytes_rounding_down};
use crate::plugin::painter::{Painter, begin_pass};
use crate::plugin::targets::describe_target;
use crate::plugin::{DebugView, PhongSettings, view::RenderView};
use crate::review::drawing::Shot;
use crate::scene::{self, Rounding};
use crate::{app::prelude::*, base::locked};

const BYTES_PER_PIXEL: usize = 4;
/// The samples in each pixel of an antialiased picture. The CPU renderer takes the same number.
const ANTIALIASING_SAMPLES: u32 = 4;
/// The opacity that the planar shadows of all lights add up to, when they stand in for ray-traced shadows.
const DRAFT_SHADOW_OPACITY: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.init_gpu_resource::<SrgbCopier>();
        render_app.init_resource::<PendingCanvases>();
        render_app.add_systems(ExtractSchedule, extract_pending_canvases);
        render_app.add_systems(RenderGraph, draw_canvases.in_set(RenderGraphSystems::Begin));
    }
}

/// A request for one picture. Insert it, and the entities are drawn at the end of that frame.
#[derive(Component, Clone)]
pub struct Canvas {
    /// The image that receives the picture. It has an sRGB format, because egui expects that.
    pub image: Handle<Image>,
    pub size: UVec2,
    /// The render layer whose entities are drawn.
    pub layer: usize,
    /// A student's shaders, and the scene that they draw in place of the entities.
    pub glsl: Option<(Arc<GlslDrawing>, Shot)>,
    /// Whether another picture will soon replace this one, as while a scene plays. Only the part that has moved is then
    /// drawn again, which may round a few pixels differently. A picture that stays is always drawn whole.
    pub is_temporary: bool,
    scene: Arc<Scene>,
    /// This only tells whether two canvases draw the same scene.
    resolved: Weak<ResolvedScene>,
    /// The render world sets this in its copy of the canvas, and the main world reads it.
    drawn: Arc<AtomicBool>,
    /// The render world creates these when it first draws. The next canvas of the same size takes them over.
    targets: Arc<Mutex<Option<CanvasTargets>>>,
}

impl Canvas {
    /// Returns the components that draw with a scene's camera and light model. `seconds` is the time that a user's
    /// shader is given. The `previous` canvas is used only for its textures.
    pub fn bundle(
        resolved: &Arc<ResolvedScene>,
        seconds: f32,
        size: UVec2,
        previous: Option<&Self>,
        images: &mut Assets<Image>,
    ) -> (Self, PhongSettings) {
        let reusable = previous.filter(|previous| previous.size == size);
        let canvas = Self {
            image: reusable.map_or_else(|| images.add(blank_image(size)), |previous| previous.image.clone()),
            size,
            layer: 0,
            glsl: None,
            is_temporary: false,
            scene: resolved.scene.clone(),
            resolved: Arc::downgrade(resolved),
            drawn: default(),
            targets: reusable.map(|previous| previous.targets.clone()).unwrap_or_default(),
        };
        (canvas, phong_settings(resolved, seconds))
    }

    /// Whether the image holds the whole picture. Until it does, the canvas is drawn again in every frame.
    pub fn is_drawn(&self) -> bool {
        self.drawn.load(Ordering::Relaxed)
    }

    fn view(&self, settings: PhongSettings) -> RenderView {
        let camera = self.scene.camera;
        let lens = Lens::new(camera, self.size);
        RenderView {
            settings,
            clip_from_world: lens.clip_from_world(),
            eye: camera.position,
            back: lens.axes.z_axis,
            viewport: URect::from_corners(UVec2::ZERO, self.size),
            target_origin: UVec2::ZERO,
            layers: RenderLayers::layer(self.layer),
            format: FORMAT,
            samples: if self.scene.render.antialias { ANTIALIASING_SAMPLES } else { 1 },
            is_mirrored: camera.left_handed,
            shares_depth: false,
        }
    }

    fn clear_color(&self) -> wgpu::Color {
        let exact = saturate(self.scene.render.background);
        let background = match self.scene.render.rounding {
            Rounding::Nearest => exact,
            Rounding::Down => from_bytes(to_bytes_rounding_down(exact)),
        };
        wgpu::Color { r: background.x.into(), g: background.y.into(), b: background.z.into(), a: 1.0 }
    }
}

/// Creates the image that a canvas's picture is copied into.
fn blank_image(size: UVec2) -> Image {
    let target = describe_target(size, FORMAT.add_srgb_suffix(), 1);
    let mut image = Image::new_uninit(target.size, target.dimension, target.format, RenderAssetUsages::default());
    image.texture_descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
    image
}

/// Translates a scene's light model, shadows, rounding, sliders and view into the plugin's settings.
fn phong_settings(resolved: &ResolvedScene, seconds: f32) -> PhongSettings {
    let Scene { render, shadows, .. } = &*resolved.scene;
    let mut settings = PhongSettings::from_light_model(&resolved.model);

    if shadows.mode.casts_rays() {
        // The GPU draws planar shadows in their place. Each light's shadow takes away only that light's share.
        settings.shadow_color = Vec3::ZERO;
        settings.shadow_opacity = DRAFT_SHADOW_OPACITY / resolved.lights.len().max(1) as f32;
    } else {
        settings.shadow_color = shadows.color;
        settings.shadow_opacity = shadows.opacity;
    }
    if shadows.mode.uses_depth_maps() {
        settings.shadow_maps = Some(shadows.maps);
    }

    settings.rounds_down = match render.rounding {
        Rounding::Nearest => false,
        Rounding::Down => true,
    };
    settings.inputs.seconds = seconds;
    for (value, slider) in settings.inputs.sliders.iter_mut().zip(&resolved.sliders) {
        *value = resolved.slider_value(slider);
    }
    settings.debug = DebugView {
        ignores_depth: !render.depth_test,
        normals: render.view == scene::View::Normals,
        wireframe: render.view == scene::View::Wireframe,
    };
    settings
}

/// Turns the bytes of a `Readback` into a picture, by dropping the alpha and the padding at the end of each row.
pub fn read_back(bytes: &[u8], size: UVec2) -> RgbImage {
    let width = size.x as usize;
    let padded_row_length = (BYTES_PER_PIXEL * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let mut pixels = Vec::with_capacity(width * size.y as usize);
    for row in bytes.chunks(padded_row_length) {
        let (padded_row, _) = row.as_chunks::<BYTES_PER_PIXEL>();
        pixels.extend(padded_row[..width].iter().map(|&[red, green, blue, _alpha]| [red, green, blue]));
    }
    RgbImage::from_raw(size.x, size.y, pixels.into_flattened()).unwrap_or_default()
}

/// The canvases that have not been drawn yet. This resource is in the render world.
#[derive(Resource, Default)]
struct PendingCanvases(Vec<(Canvas, PhongSettings)>);

fn extract_pending_canvases(mut pending: ResMut<PendingCanvases>, canvases: Extract<Query<(&Canvas, &PhongSettings)>>) {
    let not_drawn = canvases.iter().filter(|(canvas, _)| !canvas.is_drawn());
    pending.0 = not_drawn.map(|(canvas, settings)| (canvas.clone(), *settings)).collect();
}

fn draw_canvases(
    pending: Res<PendingCanvases>,
    mut painter: Painter,
    images: Res<RenderAssets<GpuImage>>,
    queue: Res<RenderQueue>,
    copier: Res<SrgbCopier>,
    adapter: Res<RenderAdapterInfo>,
) {
    for (canvas, settings) in &pending.0 {
        let Some(image) = images.get(&canvas.image) else { continue };
        let device = painter.device.wgpu_device().clone();
        let view = canvas.view(*settings);

        let mut targets = locked(&canvas.targets);
        // The targets are made again if antialiasing has been switched on or off.
        targets.take_if(|targets| targets.samples != view.samples);
        let targets = targets.get_or_insert_with(|| CanvasTargets::new(&device, canvas.size, view.samples));

        let mut encoder = device.create_command_encoder(&default());
        let mut is_complete = true;
        if let Some((drawing, shot)) = &canvas.glsl {
            let is_opengl = adapter.backend == wgpu::Backend::Gl;
            let target = Target { device: &device, queue: &queue, is_opengl, format: FORMAT, samples: view.samples };
            let color = targets.whole.color_attachment(canvas.clear_color());
            let depth = targets.whole.depth_attachment();
            drawing.paint(shot, &target, &mut begin_pass(&mut encoder, color, depth, view.viewport.as_rect()));
            targets.forget_picture();
        } else {
            if !canvas.is_temporary {
                targets.forget_picture();
            }
            is_complete = targets.paint(&mut painter, &mut encoder, &canvas.resolved, view, canvas.clear_color());
        }
        copier.copy(&device, &mut encoder, &targets.whole.picture, &image.texture);
        queue.submit([encoder.finish()]);
        canvas.drawn.store(is_complete, Ordering::Relaxed);
    }
}
