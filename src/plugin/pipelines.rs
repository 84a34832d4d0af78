//! The GPU's pipelines, made when first needed. They are made at once, so no frame lacks an object that waits for one.

use std::sync::Arc;

use bevy::mesh::{MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{BindGroupLayoutEntries, binding_types::*};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use wgpu::{CompareFunction, ShaderStages, TextureFormat, util::DeviceExt};

use super::{facets::ATTRIBUTE_CENTER, frame_cache::FrameCache, uniforms::HostDraw};
use crate::plugin::shader::{self, Variant};

pub const DEPTH_FORMAT: TextureFormat = bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
pub const MASK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// The bits of a depth, with 0 for none. WebGL2 need not draw into floats, and cannot read texels of a depth buffer.
pub const MAP_FORMAT: TextureFormat = TextureFormat::R32Uint;
pub const MASK_DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24PlusStencil8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    Surface(Variant, TextureFormat),
    /// Writes a receiver's number into the mask's stencil.
    Receiver {
        cutout: bool,
    },
    /// Draws a flattened caster where the stencil has its receiver's number.
    Shadow {
        cutout: bool,
    },
    /// Draws a caster into a shadow map.
    Depth {
        cutout: bool,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub program: Program,
    pub vertices: MeshVertexBufferLayoutRef,
    pub topology: PrimitiveTopology,
    pub strip_indices: Option<wgpu::IndexFormat>,
    pub cull: Option<wgpu::Face>,
    pub depth_test: bool,
    pub samples: u32,
}

#[derive(Resource)]
pub struct Pipelines {
    device: wgpu::Device,
    /// For a draw's slot, a material's maps, and a view.
    layouts: [wgpu::BindGroupLayout; 3],
    pub sampler: wgpu::Sampler,
    /// Stands for an absent map or an empty mask.
    pub blank: wgpu::TextureView,
    pub blank_maps: wgpu::TextureView,
    pub is_software: bool,
    lighting: Option<Arc<str>>,
    made: FrameCache<PipelineKey, wgpu::RenderPipeline>,
}

impl FromWorld for Pipelines {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>().wgpu_device().clone();
        let layout = |entries: &[wgpu::BindGroupLayoutEntry]| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("phong"), entries })
        };
        let (stages, image) =
            (ShaderStages::VERTEX_FRAGMENT, texture_2d(wgpu::TextureSampleType::Float { filterable: true }));
        let slot = uniform_buffer::<HostDraw>(true);
        let filtering = sampler(wgpu::SamplerBindingType::Filtering);
        let layouts = [
            layout(&BindGroupLayoutEntries::single(stages, slot)),
            layout(&BindGroupLayoutEntries::sequential(
                ShaderStages::FRAGMENT,
                (filtering, image, image, image, image),
            )),
            layout(&BindGroupLayoutEntries::sequential(
                stages,
                (
                    uniform_buffer_sized(false, None),
                    image,
                    image,
                    image,
                    texture_2d_array(wgpu::TextureSampleType::Uint),
                ),
            )),
        ];
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..default()
        });
        let blank = device.create_texture(&target(UVec2::ONE, MASK_FORMAT, 1)).create_view(&default());
        let blank_maps = device.create_texture(&map_layers(1, 1)).create_view(&default());
        Self {
            device,
            layouts,
            sampler,
            blank,
            blank_maps,
            is_software: world.resource::<RenderAdapterInfo>().device_type == wgpu::DeviceType::Cpu,
            lighting: None,
            made: default(),
        }
    }
}

/// Describes a texture to draw into.
pub fn target(size: UVec2, format: TextureFormat, samples: u32) -> wgpu::TextureDescriptor<'static> {
    use wgpu::TextureUsages as Usage;
    let readable = samples == 1 && !format.is_depth_stencil_format();
    wgpu::TextureDescriptor {
        label: Some("phong"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::RENDER_ATTACHMENT
            | if readable { Usage::TEXTURE_BINDING | Usage::COPY_SRC } else { Usage::empty() },
        view_formats: &[],
    }
}

/// Describes at least `count` shadow maps. On OpenGL, wgpu takes one layer for a plain texture, and six for a cube.
pub fn map_layers(side: u32, count: u32) -> wgpu::TextureDescriptor<'static> {
    let mut layers = target(UVec2::splat(side), MAP_FORMAT, 1);
    layers.size.depth_or_array_layers = (count + u32::from(count.is_multiple_of(6))).max(2);
    layers
}

/// Every change of the lights' kinds makes new pipelines, and the old ones would pile up.
pub fn end_frame(mut pipelines: ResMut<Pipelines>) {
    pipelines.made.end_frame();
}

impl Pipelines {
    pub fn use_lighting(&mut self, lighting: &Option<Arc<str>>) {
        if self.lighting != *lighting {
            self.lighting.clone_from(lighting);
            self.made.retain(|key| !matches!(key.program, Program::Surface(..)));
        }
    }

    pub fn bind_group(&self, group: usize, entries: &[wgpu::BindGroupEntry]) -> wgpu::BindGroup {
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("phong"),
            layout: &self.layouts[group],
            entries,
        })
    }

    pub fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("phong"), contents, usage })
    }

    pub fn get(&mut self, key: &PipelineKey) -> wgpu::RenderPipeline {
        self.made.get(key).unwrap_or_else(|| self.made.insert(key.clone(), self.make(key)))
    }

    fn make(&self, key: &PipelineKey) -> wgpu::RenderPipeline {
        let (source, entries, groups, target) = match key.program {
            Program::Surface(variant, format) => {
                let source = variant.source(self.lighting.as_deref().unwrap_or(shader::BUILT_IN));
                (source, ["host_vertex", "host_fragment"], 3, format.into())
            }
            Program::Depth { cutout } => (
                shader::MASK.to_owned(),
                ["vertex", if cutout { "cut_out_depth" } else { "depth" }],
                2,
                MAP_FORMAT.into(),
            ),
            Program::Receiver { cutout } | Program::Shadow { cutout } => {
                let max = wgpu::BlendComponent {
                    operation: wgpu::BlendOperation::Max,
                    dst_factor: wgpu::BlendFactor::One,
                    ..default()
                };
                let target = wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState { color: max, alpha: max }),
                    ..MASK_FORMAT.into()
                };
                (shader::MASK.to_owned(), ["vertex", if cutout { "cut_out" } else { "solid" }], 2, target)
            }
        };
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("phong"), source });
        let groups = &self.layouts.each_ref().map(Some)[..groups];
        let layout = self
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..default() });
        let attributes = attributes(key);
        let array_stride = key.vertices.0.layout().array_stride;
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("phong"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(entries[0]),
                compilation_options: default(),
                buffers: &[wgpu::VertexBufferLayout { array_stride, step_mode: default(), attributes: &attributes }],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entries[1]),
                compilation_options: default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState {
                topology: key.topology,
                strip_index_format: key.strip_indices,
                cull_mode: key.cull,
                ..default()
            },
            depth_stencil: Some(depth_stencil(key)),
            multisample: wgpu::MultisampleState { count: key.samples, ..default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// An attribute that the mesh lacks reads its position instead, which keeps the shaders to one signature.
fn attributes(key: &PipelineKey) -> Vec<wgpu::VertexAttribute> {
    let all = [
        Mesh::ATTRIBUTE_POSITION,
        Mesh::ATTRIBUTE_UV_0,
        Mesh::ATTRIBUTE_NORMAL,
        Mesh::ATTRIBUTE_COLOR,
        ATTRIBUTE_CENTER,
    ];
    let used = if matches!(key.program, Program::Surface(..)) { &all[..] } else { &all[..2] };
    let (ids, stored) = (key.vertices.0.attribute_ids(), &key.vertices.0.layout().attributes);
    let index = |wanted| ids.iter().position(|id| *id == wanted).unwrap_or(0);
    (used.iter().zip(0..))
        .map(|(wanted, shader_location)| wgpu::VertexAttribute { shader_location, ..stored[index(wanted.id)] })
        .collect()
}

fn depth_stencil(key: &PipelineKey) -> wgpu::DepthStencilState {
    let stencil = |compare: CompareFunction, pass_op: wgpu::StencilOperation| {
        let face = wgpu::StencilFaceState { compare, pass_op, ..default() };
        wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff }
    };
    let (format, nearer, stencil) = match key.program {
        Program::Surface(..) | Program::Depth { .. } => (DEPTH_FORMAT, CompareFunction::Greater, default()),
        Program::Receiver { .. } => (
            MASK_DEPTH_FORMAT,
            CompareFunction::GreaterEqual,
            stencil(CompareFunction::Always, wgpu::StencilOperation::Replace),
        ),
        Program::Shadow { .. } => {
            (MASK_DEPTH_FORMAT, CompareFunction::Always, stencil(CompareFunction::Equal, wgpu::StencilOperation::Keep))
        }
    };
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(key.depth_test),
        depth_compare: Some(if key.depth_test { nearer } else { CompareFunction::Always }),
        stencil,
        bias: default(),
    }
}
