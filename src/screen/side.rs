//! One picture, from either renderer, drawn again only when it would differ.

use std::{sync::Arc, time::Instant};

use bevy::{
    asset::RenderAssetUsages,
    ecs::system::SystemParam,
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use image::{RgbImage, RgbaImage, buffer::ConvertBuffer};

use super::Renderer;
use crate::{
    assembly::Assembly,
    diagnose::{resized, within},
    job::{Job, Waker},
    render::{PhongSettings, canvas::Canvas},
    stage::aim,
    trace::Tracer,
};

/// While the scene changes, the CPU draws as many pixels as it can in this long.
const DRAFT_SECONDS: f32 = 0.08;
const FEWEST_DRAFT_PIXELS: f32 = 200.0 * 150.0;

/// What pictures are made with.
#[derive(SystemParam)]
pub struct Easel<'w, 's> {
    commands: Commands<'w, 's>,
    canvases: Query<'w, 's, (&'static mut Canvas, &'static mut PhongSettings)>,
    images: ResMut<'w, Assets<Image>>,
    device: Res<'w, RenderDevice>,
    queue: Res<'w, RenderQueue>,
    pub waker: Res<'w, Waker>,
}

impl Easel<'_, '_> {
    /// As much of a size as the GPU takes.
    pub fn fitting(&self, size: UVec2) -> UVec2 {
        size.min(UVec2::splat(self.device.limits().max_texture_dimension_2d))
    }

    pub fn upload(&mut self, pixels: &RgbImage) -> Handle<Image> {
        let size = self.fitting(pixels.dimensions().into());
        let pixels: RgbaImage = resized(pixels, size).convert();
        let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        let (dimension, format) = (wgpu::TextureDimension::D2, wgpu::TextureFormat::Rgba8UnormSrgb);
        self.images.add(Image::new(size, dimension, pixels.into_raw(), format, RenderAssetUsages::default()))
    }
}

#[derive(Clone)]
pub struct Wish {
    pub assembly: Arc<Assembly>,
    pub spin: f32,
    pub size: UVec2,
    pub renderer: Renderer,
}

impl PartialEq for Wish {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.assembly, &other.assembly)
            && (self.spin, self.size, self.renderer) == (other.spin, other.size, other.renderer)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Quality {
    Draft,
    #[default]
    Final,
}

#[derive(Default)]
pub struct Side {
    image: Option<Handle<Image>>,
    /// Counts the pictures shown.
    version: u64,
    /// What is shown, or is being traced.
    wish: Option<Wish>,
    quality: Quality,
    canvas: Option<Entity>,
    /// The picture, unless it is on the GPU.
    pixels: Option<Arc<RgbImage>>,
    /// Gives a picture, and the seconds that it took.
    tracing: Option<Job<(RgbImage, f32)>>,
    draft_pixels: f32,
    pub problem: Option<crate::diagnostic::Diagnostic>,
}

impl Side {
    pub fn image(&self) -> Option<&Handle<Image>> {
        self.image.as_ref()
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn is_refining(&self) -> bool {
        self.tracing.is_some()
    }

    pub fn finished_pixels(&self, easel: &Easel) -> Option<Arc<RgbImage>> {
        match self.canvas {
            _ if self.is_refining() => None,
            Some(canvas) => easel.canvases.get(canvas).ok()?.0.read(&easel.device, &easel.queue).map(Arc::new),
            None => self.pixels.clone(),
        }
    }

    pub fn clear(&mut self, easel: &mut Easel) {
        self.drop_canvas(easel);
        *self = Self { version: self.version, ..default() };
    }

    /// Shows a picture that exists already.
    pub fn hold(&mut self, pixels: &Arc<RgbImage>, easel: &mut Easel) {
        if self.pixels.as_ref().is_none_or(|old| !Arc::ptr_eq(old, pixels)) {
            self.clear(easel);
            self.publish(pixels.clone(), easel);
        }
    }

    pub fn show(&mut self, wish: Wish, easel: &mut Easel) {
        match wish.renderer {
            Renderer::Gpu if self.wish.as_ref() == Some(&wish) => {}
            Renderer::Gpu => self.draw(wish, easel),
            Renderer::Cpu => self.trace(wish, easel),
        }
    }

    fn draw(&mut self, wish: Wish, easel: &mut Easel) {
        let mut request = |canvas: &mut Canvas, settings: &mut PhongSettings| {
            aim(canvas, settings, &wish.assembly, wish.size, &mut easel.images);
            self.image = Some(canvas.image.clone());
        };
        if let Some(Ok((mut canvas, mut settings))) = self.canvas.map(|canvas| easel.canvases.get_mut(canvas)) {
            request(&mut canvas, &mut settings);
        } else {
            let (mut canvas, mut settings) = default();
            request(&mut canvas, &mut settings);
            self.canvas = Some(easel.commands.spawn((canvas, settings)).id());
        }
        (self.wish, self.pixels, self.tracing, self.quality) = (Some(wish), None, None, Quality::Final);
        self.version += 1;
    }

    /// A quick draft follows each change, and the full picture comes once the scene is at rest.
    fn trace(&mut self, wish: Wish, easel: &mut Easel) {
        self.drop_canvas(easel);
        let finished = Job::finished(&mut self.tracing);
        self.problem = finished.as_ref().and_then(|outcome| outcome.as_ref().err()).cloned();
        if let Some(Ok((pixels, seconds))) = finished {
            if self.quality == Quality::Draft {
                self.draft_pixels = (pixels.width() * pixels.height()) as f32 * DRAFT_SECONDS / seconds.max(1e-3);
            }
            self.publish(pixels.into(), easel);
        }
        self.quality = match (self.wish.as_ref() == Some(&wish), self.quality, self.is_refining()) {
            (true, Quality::Final, _) | (_, Quality::Draft, true) => return,
            (true, Quality::Draft, false) => Quality::Final,
            (false, ..) => Quality::Draft,
        };
        let draft = self.quality == Quality::Draft;
        let size = if draft { within(wish.size, self.draft_pixels.max(FEWEST_DRAFT_PIXELS)) } else { wish.size };
        let Wish { assembly, spin, .. } = self.wish.insert(wish).clone();
        self.tracing = Some(Job::start(&easel.waker, move |cancelled| {
            let start = Instant::now();
            let mut tracer = Tracer::new(&assembly, spin, size);
            tracer.antialias &= !draft;
            (tracer.picture_unless(cancelled), start.elapsed().as_secs_f32())
        }));
    }

    fn publish(&mut self, pixels: Arc<RgbImage>, easel: &mut Easel) {
        (self.image, self.pixels) = (Some(easel.upload(&pixels)), Some(pixels));
        self.version += 1;
    }

    fn drop_canvas(&mut self, easel: &mut Easel) {
        if let Some(canvas) = self.canvas.take() {
            easel.commands.entity(canvas).despawn();
        }
    }
}
