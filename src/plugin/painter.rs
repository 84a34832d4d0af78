//! Draws the frame for one view: the shadow masks or maps, and then the surfaces, which read them.

use bevy::render::render_resource::{BindGroupEntries, ShaderType, encase};
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::{CachedTexture, TextureCache};
use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};
use wgpu::{LoadOp, Operations, StoreOp};

use super::backdrops;
use super::draws::{DrawCall, DrawList, GpuAssets};
use super::frame::{Drawable, ExtractedFrame, RenderView};
use super::pipelines::{self, DEPTH_FORMAT, MASK_DEPTH_FORMAT, MASK_FORMAT, Pipelines};
use super::planar_shadows::{MaskPlan, PlanarShadowPlan};
use super::shadow_maps::{MapLayer, ShadowMapPlan};
use super::uniforms::{HostDraw, HostView};

/// The stencil has 8 bits, and 0 means no receiver.
const RECEIVERS_PER_PASS: usize = 255;
/// A mask's size is a multiple of this, so that a moving shadow reuses its textures: old ones linger for three frames.
const MASK_STEP: u32 = 128;

#[derive(SystemParam)]
pub struct Painter<'w> {
    frame: Res<'w, ExtractedFrame>,
    assets: GpuAssets<'w>,
    pipelines: ResMut<'w, Pipelines>,
    textures: ResMut<'w, TextureCache>,
    pub device: Res<'w, RenderDevice>,
}

struct MaskPasses {
    area: URect,
    passes: Vec<Vec<DrawCall>>,
}

impl Painter<'_> {
    pub fn has_work(&self) -> bool {
        self.frame.items.iter().any(|item| item.material.is_some())
    }

    /// A texture to draw into, for this frame only.
    pub fn scratch(&mut self, size: UVec2, format: wgpu::TextureFormat, samples: u32) -> CachedTexture {
        self.textures.get(&self.device, pipelines::target(size, format, samples))
    }

    /// Returns false if some mesh or image has not reached the GPU yet.
    pub fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &RenderView,
        color: wgpu::RenderPassColorAttachment,
        depth: wgpu::RenderPassDepthStencilAttachment,
    ) -> bool {
        let frame = &*self.frame;
        self.pipelines.use_lighting(&frame.shader);
        let lights = frame.lights_in(view);
        let items = || frame.items.iter().filter(|item| item.layers.intersects(&view.layers));
        let in_view =
            |item: &&Drawable| !RenderView::misses(&item.corners(view.clip_from_world * item.world_from_local));
        let seen: Vec<&Drawable> = items().filter(|item| item.material.is_some()).filter(in_view).collect();
        let casters: Vec<&Drawable> = items().filter(|item| item.casts).collect();
        let (plan, maps) = match view.settings.shadow_maps {
            Some(_) => (PlanarShadowPlan::default(), ShadowMapPlan::new(&casters, &lights)),
            None => (PlanarShadowPlan::new(&casters, &seen, &lights, view), ShadowMapPlan::default()),
        };

        let mut list = DrawList::new(frame, &lights, view, &self.assets, &mut self.pipelines);
        let masks: Vec<Option<MaskPasses>> =
            plan.masks.iter().map(|mask| mask_passes(mask, &plan.receivers, view, &mut list)).collect();
        let depths = |layer: &MapLayer| layer.casters.iter().filter_map(|caster| list.depth(caster, layer)).collect();
        let layers: Vec<Vec<DrawCall>> = maps.layers.iter().map(depths).collect();
        let light_maps = maps.lights;
        let mapped = seen.iter().filter(|item| !layers.is_empty() && !item.is_unshadowed);
        let shadowed: HashSet<*const Drawable> = plan.receivers.iter().chain(mapped).map(|item| *item as _).collect();
        let (backdrops, rest) = backdrops::split(&seen, view);
        let ordered =
            backdrops.iter().map(|item| (*item, false)).chain(rest.iter().map(|item| (*item, view.tests_depth())));
        let surface = |(item, depth_test): (&Drawable, bool)| {
            list.surface(item, shadowed.contains(&std::ptr::from_ref(item)), depth_test)
        };
        let surfaces: Vec<DrawCall> = ordered.flat_map(surface).flatten().collect();
        let (slots, complete) = list.finish();

        let slots = self.pipelines.buffer(&slots, wgpu::BufferUsages::UNIFORM);
        let slot = wgpu::BufferBinding { buffer: &slots, offset: 0, size: Some(HostDraw::min_size()) };
        let slots = self.pipelines.bind_group(0, &BindGroupEntries::single(slot));
        let mut origins = [UVec2::ZERO; 3];
        let mut textures = [(); 3].map(|()| self.pipelines.blank.clone());
        for (index, mask) in masks.iter().enumerate().filter_map(|(index, mask)| Some((index, mask.as_ref()?))) {
            (origins[index], textures[index]) = (mask.area.min, self.paint_mask(encoder, view, mask, &slots));
        }
        let side = view.settings.shadow_maps.unwrap_or_default().resolution;
        let side = side.clamp(1, self.device.limits().max_texture_dimension_2d);
        let painted_maps = self.paint_maps(encoder, side, &layers, &slots);
        let mut numbers = encase::UniformBuffer::new(Vec::new());
        _ = numbers.write(&HostView::new(view, &lights, origins, &light_maps, side));
        let numbers = self.pipelines.buffer(&numbers.into_inner(), wgpu::BufferUsages::UNIFORM);
        let entries = (numbers.as_entire_binding(), &textures[0], &textures[1], &textures[2], &painted_maps);
        let view_group = self.pipelines.bind_group(2, &BindGroupEntries::sequential(entries));
        let mut pass = begin(encoder, color, depth, view.viewport.as_rect());
        pass.set_bind_group(2, &view_group, &[]);
        surfaces.iter().for_each(|draw| draw.record(&mut pass, &slots));
        complete
    }

    fn paint_mask(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &RenderView,
        mask: &MaskPasses,
        slots: &wgpu::BindGroup,
    ) -> wgpu::TextureView {
        let size = mask.area.size().map(|side| side.next_multiple_of(MASK_STEP)).min(view.viewport.size());
        let resolved = self.scratch(size, MASK_FORMAT, 1).default_view;
        let sampled = (view.samples > 1).then(|| self.scratch(size, MASK_FORMAT, view.samples).default_view);
        let depth = self.scratch(size, MASK_DEPTH_FORMAT, view.samples).default_view;
        // The view's own viewport, shifted by whole pixels, covers the same samples as it does in the picture.
        let viewport = Rect::from_center_size(
            view.viewport.as_rect().center() - mask.area.min.as_vec2(),
            view.viewport.size().as_vec2(),
        );
        for (index, draws) in mask.passes.iter().enumerate() {
            fn first<T: Default>(index: usize) -> Operations<T> {
                Operations {
                    load: if index == 0 { LoadOp::Clear(T::default()) } else { LoadOp::Load },
                    store: StoreOp::Store,
                }
            }
            let color = wgpu::RenderPassColorAttachment {
                view: sampled.as_deref().unwrap_or(&resolved),
                resolve_target: sampled.as_ref().map(|_| &*resolved),
                depth_slice: None,
                ops: first(index),
            };
            let depth = wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(first(index)),
                stencil_ops: Some(first(0)),
            };
            let mut pass = begin(encoder, color, depth, viewport);
            draws.iter().for_each(|draw| draw.record(&mut pass, slots));
        }
        wgpu::TextureView::clone(&resolved)
    }

    fn paint_maps(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        side: u32,
        layers: &[Vec<DrawCall>],
        slots: &wgpu::BindGroup,
    ) -> wgpu::TextureView {
        if layers.is_empty() {
            return self.pipelines.blank_maps.clone();
        }
        let maps = self.textures.get(&self.device, pipelines::map_layers(side, layers.len() as u32));
        let depth = self.scratch(UVec2::splat(side), DEPTH_FORMAT, 1).default_view;
        for (draws, base_array_layer) in layers.iter().zip(0..) {
            let layer = maps.texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..default()
            });
            let color = wgpu::RenderPassColorAttachment {
                view: &layer,
                resolve_target: None,
                depth_slice: None,
                ops: default(),
            };
            let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard });
            let depth = wgpu::RenderPassDepthStencilAttachment { view: &depth, depth_ops, stencil_ops: None };
            let mut pass = begin(encoder, color, depth, Rect::new(0.0, 0.0, side as f32, side as f32));
            draws.iter().for_each(|draw| draw.record(&mut pass, slots));
        }
        wgpu::TextureView::clone(&maps.default_view)
    }
}

/// Each pass numbers some receivers in the stencil, nearest first as in the picture, and draws the shadows on them.
fn mask_passes(mask: &MaskPlan, receivers: &[&Drawable], view: &RenderView, list: &mut DrawList) -> Option<MaskPasses> {
    if mask.shadows.iter().all(Vec::is_empty) {
        return None;
    }
    let pass = |(batch, shadows): (usize, &[Vec<_>])| {
        // The others only hide them. With a depth test, the first pass has seen to that for all.
        let drawn = if batch > 0 && view.tests_depth() { shadows.len() } else { usize::MAX };
        let mut draws = Vec::new();
        for (receiver, number) in receivers[batch * RECEIVERS_PER_PASS..].iter().take(drawn).zip(1..) {
            draws.extend(list.receiver(receiver, if number as usize <= shadows.len() { number } else { 0 }));
        }
        for (shadows, number) in shadows.iter().zip(1..) {
            draws.extend(shadows.iter().filter_map(|shadow| list.shadow(shadow, number)));
        }
        draws
    };
    Some(MaskPasses {
        area: mask.area,
        passes: mask.shadows.chunks(RECEIVERS_PER_PASS).enumerate().map(pass).collect(),
    })
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: wgpu::RenderPassColorAttachment,
    depth: wgpu::RenderPassDepthStencilAttachment,
    viewport: Rect,
) -> wgpu::RenderPass<'a> {
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("phong"),
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth),
        ..default()
    });
    pass.set_viewport(viewport.min.x, viewport.min.y, viewport.width(), viewport.height(), 0.0, 1.0);
    pass
}
