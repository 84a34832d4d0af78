//! Draws the frame for one view: first the shadow masks or shadow maps, and then the surfaces, which read them.

use bevy::render::render_resource::{BindGroupEntries, ShaderType, encase};
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::TextureCache;
use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};
use wgpu::{LoadOp, Operations, StoreOp};

use super::backdrops;
use super::draws::{DrawCall, DrawCallBuilder, GpuAssets};
use super::frame::{Drawable, ExtractedFrame};
use super::mask_passes::MaskPasses;
use super::pipelines::{BindGroupIndex, Pipelines};
use super::planar_shadows::PlanarShadowPlan;
use super::shader::MASK_COUNT;
use super::shadow_maps::{LightMaps, ShadowMapPlan};
use super::targets::{self, DEPTH_FORMAT, MASK_DEPTH_FORMAT, MASK_FORMAT};
use super::uniforms::{HostDraw, HostView};
use super::view::RenderView;
use crate::optics::lighting::Light;

/// A mask's width and height are multiples of this many pixels, so that a moving shadow can reuse its textures. A
/// texture that is no longer used stays in Bevy's cache for three frames.
const MASK_SIZE_STEP: u32 = 128;

/// Draws the extracted frame into a render target.
#[derive(SystemParam)]
pub struct Painter<'w> {
    pub frame: Res<'w, ExtractedFrame>,
    assets: GpuAssets<'w>,
    pipelines: ResMut<'w, Pipelines>,
    texture_cache: ResMut<'w, TextureCache>,
    pub device: Res<'w, RenderDevice>,
}

/// All the draw calls of one view, ready to be recorded.
struct PreparedView {
    lights: Vec<Light>,
    /// The calls for each shadow mask. A mask without shadows has `None`.
    masks: Vec<Option<MaskPasses>>,
    /// The calls for each layer of the shadow maps' texture.
    map_layers: Vec<Vec<DrawCall>>,
    /// Which of those layers belong to each light.
    light_maps: Vec<Option<LightMaps>>,
    surfaces: Vec<DrawCall>,
    /// The uniforms of all those calls.
    draw_uniforms: wgpu::BindGroup,
    found_all_assets: bool,
}

impl Painter<'_> {
    /// Whether any mesh has a `PhongMaterial`.
    pub fn has_work(&self) -> bool {
        self.frame.drawables.iter().any(|drawable| drawable.material.is_some())
    }

    /// Records the render passes that draw a view. Returns false if some mesh or image has not reached the GPU yet.
    pub fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &RenderView,
        color: wgpu::RenderPassColorAttachment,
        depth: wgpu::RenderPassDepthStencilAttachment,
    ) -> bool {
        let prepared = self.prepare(view);
        let view_bind_group = self.paint_shadows(encoder, view, &prepared);

        let mut pass = begin_pass(encoder, color, depth, view.viewport_from(view.target_origin));
        pass.set_bind_group(BindGroupIndex::View as u32, &view_bind_group, &[]);
        for call in &prepared.surfaces {
            call.record(&mut pass, &prepared.draw_uniforms);
        }
        prepared.found_all_assets
    }

    /// Decides what a view shows, and makes the draw calls for it.
    fn prepare(&mut self, view: &RenderView) -> PreparedView {
        let frame = &*self.frame;
        self.pipelines.set_lighting_shader(&frame.shader);
        let lights = frame.lights_in(view);
        let casters = frame.casters_in(view);
        let visible = frame.visible_in(view);

        let mut planar_plan = PlanarShadowPlan::default();
        let mut map_plan = ShadowMapPlan::default();
        if view.settings.shadow_maps.is_some() {
            map_plan = ShadowMapPlan::new(&casters, &lights);
        } else {
            planar_plan = PlanarShadowPlan::new(&casters, &visible, &lights, view);
        }
        let mut shadowed = planar_plan.receivers.clone();
        if !map_plan.layers.is_empty() {
            shadowed.extend(visible.iter().filter(|drawable| !drawable.is_unshadowed));
        }

        let mut builder = DrawCallBuilder::new(frame, &lights, view, &self.assets, &mut self.pipelines);
        let mut masks = Vec::new();
        for mask in &planar_plan.masks {
            masks.push(MaskPasses::new(mask, &planar_plan.receivers, view, &mut builder));
        }
        let mut map_layers = Vec::new();
        for layer in &map_plan.layers {
            let calls = layer.casters.iter().filter_map(|caster| builder.shadow_map_caster(caster, layer));
            map_layers.push(calls.collect());
        }
        let surfaces = surface_calls(&visible, &shadowed, view, &mut builder);

        let found_all_assets = builder.found_all_assets();
        let uniform_bytes = builder.finish();
        let draw_uniforms = self.bind_draw_uniforms(&uniform_bytes);
        let light_maps = map_plan.light_maps;
        PreparedView { lights, masks, map_layers, light_maps, surfaces, draw_uniforms, found_all_assets }
    }

    /// Uploads the uniforms of all draw calls. Each call chooses its own part of them with a dynamic offset.
    fn bind_draw_uniforms(&self, bytes: &[u8]) -> wgpu::BindGroup {
        let buffer = self.pipelines.create_buffer(bytes, wgpu::BufferUsages::UNIFORM);
        let binding = wgpu::BufferBinding { buffer: &buffer, offset: 0, size: Some(HostDraw::min_size()) };
        self.pipelines.create_bind_group(BindGroupIndex::Draw, &BindGroupEntries::single(binding))
    }

    /// Draws the shadow masks and the shadow maps. Returns the view's bind group, through which surfaces read them.
    fn paint_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &RenderView,
        prepared: &PreparedView,
    ) -> wgpu::BindGroup {
        let mut mask_origins = [UVec2::ZERO; MASK_COUNT];
        let mut masks: [wgpu::TextureView; MASK_COUNT] = std::array::from_fn(|_| self.pipelines.blank_texture.clone());
        for (index, mask) in prepared.masks.iter().enumerate() {
            let Some(mask) = mask else { continue };
            mask_origins[index] = mask.area.min;
            masks[index] = self.paint_mask(encoder, view, mask, &prepared.draw_uniforms);
        }

        let wanted_resolution = view.settings.shadow_maps.unwrap_or_default().resolution;
        let resolution = wanted_resolution.clamp(1, self.device.limits().max_texture_dimension_2d);
        let shadow_maps = self.paint_shadow_maps(encoder, resolution, &prepared.map_layers, &prepared.draw_uniforms);

        let mut uniforms = encase::UniformBuffer::new(Vec::new());
        uniforms.write(&HostView::new(view, &prepared.lights, mask_origins, &prepared.light_maps, resolution)).ok();
        let uniforms = self.pipelines.create_buffer(&uniforms.into_inner(), wgpu::BufferUsages::UNIFORM);
        let entries = (uniforms.as_entire_binding(), &masks[0], &masks[1], &masks[2], &shadow_maps);
        self.pipelines.create_bind_group(BindGroupIndex::View, &BindGroupEntries::sequential(entries))
    }

    /// Draws one shadow mask, and returns its texture.
    fn paint_mask(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &RenderView,
        mask: &MaskPasses,
        draw_uniforms: &wgpu::BindGroup,
    ) -> wgpu::TextureView {
        let size = mask.area.size().map(|side| side.next_multiple_of(MASK_SIZE_STEP)).min(view.viewport.size());
        let texture = self.temporary_target(size, MASK_FORMAT, 1);
        let multisampled = (view.samples > 1).then(|| self.temporary_target(size, MASK_FORMAT, view.samples));
        let depth_stencil = self.temporary_target(size, MASK_DEPTH_FORMAT, view.samples);
        // This is the view's own viewport, shifted by whole pixels, so the mask has the same samples as the picture.
        let viewport = view.viewport_from(mask.area.min);

        for (index, calls) in mask.passes.iter().enumerate() {
            let is_first_pass = index == 0;
            let color = wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(&texture),
                resolve_target: if multisampled.is_some() { Some(&texture) } else { None },
                depth_slice: None,
                ops: clear_if(is_first_pass),
            };
            let depth = wgpu::RenderPassDepthStencilAttachment {
                view: &depth_stencil,
                depth_ops: Some(clear_if(is_first_pass)),
                // Each pass numbers its own receivers.
                stencil_ops: Some(clear_if(true)),
            };
            let mut pass = begin_pass(encoder, color, depth, viewport);
            for call in calls {
                call.record(&mut pass, draw_uniforms);
            }
        }
        texture
    }

    /// Draws each shadow map into one layer of an array texture, and returns that texture.
    fn paint_shadow_maps(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        resolution: u32,
        layers: &[Vec<DrawCall>],
        draw_uniforms: &wgpu::BindGroup,
    ) -> wgpu::TextureView {
        if layers.is_empty() {
            return self.pipelines.blank_shadow_maps.clone();
        }
        let maps = self.texture_cache.get(&self.device, targets::describe_shadow_maps(resolution, layers.len() as u32));
        let depth_buffer = self.temporary_target(UVec2::splat(resolution), DEPTH_FORMAT, 1);
        let viewport = Rect::new(0.0, 0.0, resolution as f32, resolution as f32);

        for (calls, base_array_layer) in layers.iter().zip(0..) {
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
            let depth = wgpu::RenderPassDepthStencilAttachment { view: &depth_buffer, depth_ops, stencil_ops: None };
            let mut pass = begin_pass(encoder, color, depth, viewport);
            for call in calls {
                call.record(&mut pass, draw_uniforms);
            }
        }
        wgpu::TextureView::clone(&maps.default_view)
    }

    /// Returns a texture to draw into. It is valid only during this frame.
    fn temporary_target(&mut self, size: UVec2, format: wgpu::TextureFormat, samples: u32) -> wgpu::TextureView {
        let texture = self.texture_cache.get(&self.device, targets::describe_target(size, format, samples));
        wgpu::TextureView::clone(&texture.default_view)
    }
}

/// Returns the calls that draw the visible meshes, with the backdrops first. Shadows may fall on those in `shadowed`.
fn surface_calls(
    visible: &[&Drawable],
    shadowed: &[&Drawable],
    view: &RenderView,
    builder: &mut DrawCallBuilder,
) -> Vec<DrawCall> {
    let shadowed: HashSet<*const Drawable> = shadowed.iter().map(|drawable| std::ptr::from_ref(*drawable)).collect();
    let (backdrops, foreground) = backdrops::split(visible, view);

    let mut calls = Vec::new();
    for (drawables, depth_test) in [(backdrops, false), (foreground, view.tests_depth())] {
        for drawable in drawables {
            let is_shadowed = shadowed.contains(&std::ptr::from_ref(drawable));
            calls.extend(builder.surface(drawable, is_shadowed, depth_test).into_iter().flatten());
        }
    }
    calls
}

/// Returns operations that start with an attachment either cleared to zero or as it is, and store the result.
fn clear_if<T: Default>(should_clear: bool) -> Operations<T> {
    let load = if should_clear { LoadOp::Clear(T::default()) } else { LoadOp::Load };
    Operations { load, store: StoreOp::Store }
}

pub fn begin_pass<'a>(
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
