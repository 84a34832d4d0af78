//! Turns items into draw calls: each one's pipeline, buffers, maps and numbers.

use std::ops::Range;

use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo, allocator::MeshAllocator};
use bevy::render::render_resource::{BindGroupEntries, ShaderType, encase};
use bevy::render::{render_asset::RenderAssets, texture::GpuImage};
use bevy::{ecs::system::SystemParam, mesh::PrimitiveTopology, platform::collections::HashMap, prelude::*};

use wgpu::Face;

use super::frame::{Drawable, ExtractedFrame, RenderView};
use super::pipelines::{PipelineKey, Pipelines, Program};
use super::uniforms::{HostDraw, MaskDraw};
use super::{facets::Faceting, outline, planar_shadows::FlattenedCaster, shadow_maps::MapLayer};
use crate::optics::lighting::Light;
use crate::optics::{Faces, shadow_map::needs_cube};
use crate::plugin::shader::{self, LightVariant, MapVariant, Variant};

#[derive(SystemParam)]
pub struct GpuAssets<'w> {
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    allocator: Res<'w, MeshAllocator>,
    images: Res<'w, RenderAssets<GpuImage>>,
}

pub struct DrawCall {
    pipeline: wgpu::RenderPipeline,
    /// Of its numbers, in bytes.
    offset: u32,
    maps: wgpu::BindGroup,
    stencil: u32,
    /// With the byte at which the mesh starts: WebGL2 has no base vertex.
    vertices: (wgpu::Buffer, u64),
    indices: Option<(wgpu::Buffer, wgpu::IndexFormat)>,
    range: Range<u32>,
}

impl DrawCall {
    pub fn record(&self, pass: &mut wgpu::RenderPass, slots: &wgpu::BindGroup) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, slots, &[self.offset]);
        pass.set_bind_group(1, &self.maps, &[]);
        pass.set_stencil_reference(self.stencil);
        pass.set_vertex_buffer(0, self.vertices.0.slice(self.vertices.1..));
        match &self.indices {
            Some((buffer, format)) => {
                pass.set_index_buffer(buffer.slice(..), *format);
                pass.draw_indexed(self.range.clone(), 0, 0..1);
            }
            None => pass.draw(self.range.clone(), 0..1),
        }
    }
}

struct RasterState {
    /// Of the mesh itself, however it is mirrored.
    cull: Option<Face>,
    depth_test: bool,
}

type MaterialTextures = (wgpu::BindGroup, [MapVariant; 4]);

pub struct DrawList<'a> {
    frame: &'a ExtractedFrame,
    view: &'a RenderView,
    assets: &'a GpuAssets<'a>,
    pipelines: &'a mut Pipelines,
    /// What all surfaces in this view share.
    variant: Variant,
    own_shader: bool,
    maps: HashMap<[Option<AssetId<Image>>; 4], MaterialTextures>,
    slots: encase::DynamicUniformBuffer<Vec<u8>>,
    complete: bool,
}

impl<'a> DrawList<'a> {
    pub fn new(
        frame: &'a ExtractedFrame,
        lights: &[Light],
        view: &'a RenderView,
        assets: &'a GpuAssets<'a>,
        pipelines: &'a mut Pipelines,
    ) -> Self {
        let settings = &view.settings;
        let light = |index: usize| {
            let light = lights.get(index)?;
            let placed = light.kind.has_position();
            Some(LightVariant {
                placed,
                has_cone: light.is_limited_to_cone(),
                fades: light.attenuation != Vec3::X,
                casts_shadows: light.casts_shadows,
                has_cube: settings.shadow_maps.is_some() && needs_cube(light),
            })
        };
        let variant = Variant {
            lights: std::array::from_fn(light),
            shading: settings.shading,
            specular: settings.specular,
            local_viewer: settings.local_viewer,
            separate_specular: settings.separate_specular,
            backlit_highlights: settings.backlit_highlights,
            debug: settings.debug,
            linear: settings.linear,
            filter: settings.shadow_maps.map(|maps| maps.filter),
            linear_target: !matches!(view.format, wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm),
            ..default()
        };
        let own_shader = frame.shader.as_deref().is_some_and(|text| text != shader::BUILT_IN);
        let slots = encase::DynamicUniformBuffer::new(Vec::new());
        Self { frame, view, assets, pipelines, variant, own_shader, maps: HashMap::new(), slots, complete: true }
    }

    /// The draws' numbers, and whether every mesh and image was there.
    pub fn finish(mut self) -> (Vec<u8>, bool) {
        // A whole binding must fit after the last draw's start, and a buffer cannot be empty.
        _ = self.slots.write(&HostDraw::default());
        (self.slots.into_inner(), self.complete)
    }

    /// A vertex shader cannot tell which side is seen, so a back with its own light is a second draw.
    pub fn surface(&mut self, item: &Drawable, shadowed: bool, depth_test: bool) -> [Option<DrawCall>; 2] {
        let lights_back = item.two_sided && !self.variant.debug.normals;
        let cull = (lights_back || self.culls_back(item)).then_some(Face::Back);
        let back = lights_back.then(|| self.side(item, shadowed, RasterState { cull: Some(Face::Front), depth_test }));
        [self.side(item, shadowed, RasterState { cull, depth_test }), back.flatten()]
    }

    fn side(&mut self, item: &Drawable, shadowed: bool, tests: RasterState) -> Option<DrawCall> {
        let material = item.material.as_ref()?;
        let copy = Faceting::needed_by(&self.view.settings, material)
            .and_then(|kind| self.frame.facets.get(&(item.mesh, kind)));
        let slot = HostDraw::new(item, material, self.view);
        let slot = if tests.cull == Some(Face::Front) { slot.with_normals_reversed() } else { slot };
        let variant = Variant {
            lit: material.lit && !self.variant.debug.normals,
            shiny: material.specular != Vec3::ZERO || self.own_shader,
            glows: material.emission != Vec3::ZERO,
            shading: material.shading.unwrap_or(self.variant.shading),
            shadowed,
            ..self.variant
        };
        let format = self.view.format;
        let program = move |mesh: &RenderMesh, maps: [MapVariant; 4], cutout: bool| {
            // Rust 1.95 crashes on `..variant` inside this closure.
            let mut variant = variant;
            (variant.colors, variant.maps, variant.cutout) =
                (mesh.layout.0.contains(Mesh::ATTRIBUTE_COLOR), maps, cutout);
            Program::Surface(variant, format)
        };
        self.draw(item, *copy.unwrap_or(&item.mesh), slot, tests, program)
    }

    pub fn receiver(&mut self, item: &Drawable, stencil: u32) -> Option<DrawCall> {
        let slot = MaskDraw::new(item, (self.view.clip_from_world * item.world_from_local).as_mat4(), Vec4::W, 3);
        let tests =
            RasterState { cull: self.culls_back(item).then_some(Face::Back), depth_test: self.view.tests_depth() };
        let draw = self.draw(item, item.mesh, slot, tests, |_, _, cutout| Program::Receiver { cutout })?;
        Some(DrawCall { stencil, ..draw })
    }

    pub fn shadow(&mut self, shadow: &FlattenedCaster, stencil: u32) -> Option<DrawCall> {
        let FlattenedCaster { caster, channel, clip_from_local, height_from_local, lit_side_only, .. } = *shadow;
        let fan = self.pipelines.is_software.then(|| outline::fan(shadow)).flatten();
        let slot = MaskDraw::new(caster, clip_from_local.as_mat4(), height_from_local.as_vec4(), channel);
        let tests = RasterState { cull: (lit_side_only && fan.is_none()).then_some(Face::Back), depth_test: false };
        let draw = self.draw(caster, caster.mesh, slot, tests, |_, _, cutout| Program::Shadow { cutout })?;
        let Some(fan) = fan else { return Some(DrawCall { stencil, ..draw }) };
        let bytes: Vec<u8> = fan.iter().flat_map(|index| index.to_ne_bytes()).collect();
        let indices = Some((self.pipelines.buffer(&bytes, wgpu::BufferUsages::INDEX), wgpu::IndexFormat::Uint32));
        Some(DrawCall { stencil, indices, range: 0..fan.len() as u32, ..draw })
    }

    pub fn depth(&mut self, caster: &Drawable, layer: &MapLayer) -> Option<DrawCall> {
        let clip_from_local = layer.frustum.clip_from_world() * caster.world_from_local;
        let depth_from_local = caster.world_from_local.transpose() * layer.frustum.depth_from_world();
        let slot = MaskDraw::new(caster, clip_from_local.as_mat4(), depth_from_local.as_vec4(), 0);
        let lit_side_only = caster.faces() == Faces::Closed && !caster.holds(layer.light.as_dvec4());
        let tests = RasterState { cull: lit_side_only.then_some(Face::Back), depth_test: true };
        self.draw(caster, caster.mesh, slot, tests, |_, _, cutout| Program::Depth { cutout })
    }

    fn culls_back(&self, item: &Drawable) -> bool {
        match item.faces() {
            Faces::Both => false,
            Faces::Front => true,
            // The inside shows where the near plane cuts the mesh open.
            Faces::Closed => {
                let corners = item.corners(self.view.clip_from_world * item.world_from_local);
                !self.view.tests_depth() || corners.iter().all(|corner| corner.z < corner.w)
            }
        }
    }

    fn draw(
        &mut self,
        item: &Drawable,
        id: AssetId<Mesh>,
        slot: impl ShaderType + encase::internal::WriteInto,
        RasterState { cull, depth_test }: RasterState,
        program: impl FnOnce(&RenderMesh, [MapVariant; 4], bool) -> Program,
    ) -> Option<DrawCall> {
        let (assets, maps) = (self.assets, self.maps(item));
        let (Some(mesh), Some(vertices), Some((maps, kinds))) =
            (assets.meshes.get(id), assets.allocator.mesh_vertex_slice(&id), maps)
        else {
            self.complete = false;
            return None;
        };
        if mesh.primitive_topology() == PrimitiveTopology::PointList
            || !mesh.layout.0.contains(Mesh::ATTRIBUTE_POSITION)
        {
            return None;
        }
        let (indices, range) = match mesh.buffer_info {
            RenderMeshBufferInfo::NonIndexed => (None, 0..mesh.vertex_count),
            RenderMeshBufferInfo::Indexed { count, index_format } => {
                let slice = assets.allocator.mesh_index_slice(&id)?;
                (Some((wgpu::Buffer::clone(slice.buffer), index_format)), slice.range.start..slice.range.start + count)
            }
        };
        let cutout = kinds[0].present && item.material.as_ref().is_some_and(|material| material.alpha_cutoff > 0.0);
        let program = program(mesh, kinds, cutout);
        let is_in_view = !matches!(program, Program::Depth { .. });
        let is_turned = item.is_mirrored() != (is_in_view && self.view.mirrored);
        let pipeline = self.pipelines.get(&PipelineKey {
            program,
            vertices: mesh.layout.clone(),
            topology: mesh.primitive_topology(),
            strip_indices: indices.as_ref().map(|(_, format)| *format).filter(|_| mesh.primitive_topology().is_strip()),
            cull: cull.map(|face| if (face == Face::Back) == is_turned { Face::Front } else { Face::Back }),
            depth_test,
            samples: if is_in_view { self.view.samples } else { 1 },
        });
        let offset = self.slots.write(&slot).ok()? as u32;
        let start = u64::from(vertices.range.start) * mesh.layout.0.layout().array_stride;
        let vertices = (wgpu::Buffer::clone(vertices.buffer), start);
        Some(DrawCall { pipeline, offset, maps, stencil: 0, vertices, indices, range })
    }

    /// None while one of them is still loading.
    fn maps(&mut self, item: &Drawable) -> Option<MaterialTextures> {
        let ids = item.material.as_ref().map_or([None; 4], |material| {
            [&material.texture, &material.specular_map, &material.emission_map, &material.normal_map]
                .map(|map| map.as_ref().map(Handle::id))
        });
        if !self.maps.contains_key(&ids) {
            let (mut views, mut kinds) = ([&self.pipelines.blank; 4], [MapVariant::default(); 4]);
            for (index, id) in ids.iter().enumerate().filter_map(|(index, id)| Some((index, (*id)?))) {
                let image = self.assets.images.get(id)?;
                let filterable = image.view_format().sample_type(None, None)
                    == Some(wgpu::TextureSampleType::Float { filterable: true });
                if filterable && image.texture_descriptor.size.depth_or_array_layers == 1 {
                    (views[index], kinds[index]) =
                        (&image.texture_view, MapVariant { present: true, srgb: image.view_format().is_srgb() });
                }
            }
            let entries = BindGroupEntries::sequential((
                wgpu::BindingResource::Sampler(&self.pipelines.sampler),
                views[0],
                views[1],
                views[2],
                views[3],
            ));
            self.maps.insert(ids, (self.pipelines.bind_group(1, &entries), kinds));
        }
        self.maps.get(&ids).cloned()
    }
}
