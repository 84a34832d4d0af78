//! The textures that a canvas draws into, and the choice of which part of its picture to draw again.
//!
//! While a scene only spins, most of its picture stays the same. The part that changes is then drawn into a smaller
//! texture, the *patch*, and copied over the last picture.

use std::sync::Weak;

use wgpu::{LoadOp, Operations, StoreOp, TextureFormat};

use crate::app::prelude::*;
use crate::plugin::targets::{DEPTH_FORMAT, describe_target};
use crate::plugin::{footprints::Footprints, painter::Painter, view::RenderView};

/// The format that we draw in. It is not an sRGB format, so the GPU stores and averages display values as they are.
pub const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// A patch's width and height are multiples of this many pixels, so that its textures serve for many frames.
const PATCH_SIZE_STEP: u32 = 32;
/// A GPU shades blocks of 2×2 pixels, and chooses mipmaps from them. A patch must have the same blocks.
const BLOCK_SIDE: u32 = 2;
/// A patch that covers more of the picture than this would save too little to be worth its memory.
const MAX_PATCH_FRACTION: f32 = 0.5;

/// What one canvas leaves to the next one of the same size.
pub struct CanvasTargets {
    pub whole: Framebuffer,
    pub samples: u32,
    patch: Option<Framebuffer>,
    /// What `whole` shows, if that is a complete picture.
    shown: Option<ShownPicture>,
}

struct ShownPicture {
    resolved: Weak<ResolvedScene>,
    /// They are worked out only from a scene's second picture on, since most changes replace the whole scene.
    footprints: Option<Footprints>,
}

impl CanvasTargets {
    pub fn new(device: &wgpu::Device, size: UVec2, samples: u32) -> Self {
        Self { whole: Framebuffer::new(device, size, samples), samples, patch: None, shown: None }
    }

    /// Makes the next call of [`Self::paint`] draw the whole picture.
    pub fn forget_picture(&mut self) {
        self.shown = None;
    }

    /// Brings the picture in `whole` up to date. Returns false if some mesh or image has not reached the GPU yet.
    pub fn paint(
        &mut self,
        painter: &mut Painter,
        encoder: &mut wgpu::CommandEncoder,
        resolved: &Weak<ResolvedScene>,
        view: RenderView,
        clear_color: wgpu::Color,
    ) -> bool {
        // A scene's first picture is drawn whole. So is its second, whose footprints are noted. From the third on, two
        // sets of footprints tell what has changed.
        let shown = self.shown.take().filter(|shown| shown.resolved.ptr_eq(resolved));
        let footprints = shown.as_ref().and_then(|_| Footprints::new(&painter.frame, &view));
        let earlier_footprints = shown.and_then(|shown| shown.footprints);
        let changed = footprints.as_ref().zip(earlier_footprints).map(|(now, then)| now.changed_since(&then));
        let max_pixels = MAX_PATCH_FRACTION * view.viewport.size().as_vec2().element_product();

        let is_complete = match changed {
            Some(area) if area.is_empty() => true,
            Some(area) if area.size().as_vec2().element_product() <= max_pixels => {
                self.paint_patch(painter, encoder, view, area, clear_color)
            }
            Some(_) | None => {
                self.patch = None;
                painter.paint(encoder, &view, self.whole.color_attachment(clear_color), self.whole.depth_attachment())
            }
        };
        if is_complete {
            self.shown = Some(ShownPicture { resolved: resolved.clone(), footprints });
        }
        is_complete
    }

    /// Draws at least the pixels of `area`, and copies them into the whole picture.
    fn paint_patch(
        &mut self,
        painter: &mut Painter,
        encoder: &mut wgpu::CommandEncoder,
        view: RenderView,
        area: URect,
        clear_color: wgpu::Color,
    ) -> bool {
        let origin = area.min - area.min % BLOCK_SIDE;
        let needed_size = area.max - origin;
        let outgrown_patch = self.patch.take_if(|patch| patch.size().cmplt(needed_size).any());
        let patch = self.patch.get_or_insert_with(|| {
            let size = needed_size.map(|side| side.next_multiple_of(PATCH_SIZE_STEP)).min(view.viewport.size());
            let size = size.max(outgrown_patch.map_or(UVec2::ZERO, |patch| patch.size()));
            Framebuffer::new(painter.device.wgpu_device(), size, self.samples)
        });

        let view = RenderView { target_origin: origin, ..view };
        let is_complete = painter.paint(encoder, &view, patch.color_attachment(clear_color), patch.depth_attachment());
        let destination = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: origin.x, y: origin.y, z: 0 },
            ..self.whole.picture.as_image_copy()
        };
        let extent = wgpu::Extent3d { width: needed_size.x, height: needed_size.y, depth_or_array_layers: 1 };
        encoder.copy_texture_to_texture(patch.picture.as_image_copy(), destination, extent);
        is_complete
    }
}

/// The textures that a picture is drawn into.
pub struct Framebuffer {
    pub picture: wgpu::Texture,
    picture_view: wgpu::TextureView,
    /// An antialiased picture is drawn into this, and then resolved into `picture`.
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Framebuffer {
    fn new(device: &wgpu::Device, size: UVec2, samples: u32) -> Self {
        let create = |format, samples| device.create_texture(&describe_target(size, format, samples));
        let mut descriptor = describe_target(size, FORMAT, 1);
        descriptor.usage |= wgpu::TextureUsages::COPY_DST;
        let picture = device.create_texture(&descriptor);
        Self {
            picture_view: picture.create_view(&default()),
            picture,
            multisampled: (samples > 1).then(|| create(FORMAT, samples).create_view(&default())),
            depth: create(DEPTH_FORMAT, samples).create_view(&default()),
        }
    }

    fn size(&self) -> UVec2 {
        UVec2::new(self.picture.width(), self.picture.height())
    }

    pub fn color_attachment(&self, clear_color: wgpu::Color) -> wgpu::RenderPassColorAttachment<'_> {
        let load = LoadOp::Clear(clear_color);
        match &self.multisampled {
            Some(multisampled) => wgpu::RenderPassColorAttachment {
                view: multisampled,
                resolve_target: Some(&self.picture_view),
                depth_slice: None,
                ops: Operations { load, store: StoreOp::Discard },
            },
            None => wgpu::RenderPassColorAttachment {
                view: &self.picture_view,
                resolve_target: None,
                depth_slice: None,
                ops: Operations { load, store: StoreOp::Store },
            },
        }
    }

    pub fn depth_attachment(&self) -> wgpu::RenderPassDepthStencilAttachment<'_> {
        // Bevy uses reversed Z, so 0 is the farthest depth.
        let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard });
        wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None }
    }
}
