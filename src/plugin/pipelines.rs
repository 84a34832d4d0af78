//! Creates and caches the GPU's render pipelines.
//!
//! A pipeline is compiled when it is first needed. That blocks the frame, so that no frame is drawn without an object
//! whose pipeline is not ready.

use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{BindGroupLayoutEntries, binding_types::*};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use wgpu::{CompareFunction, ShaderStages, StencilOperation, TextureFormat, util::DeviceExt};

use super::shader::{self, CheckedShader, Variant};
use super::targets::{self, DEPTH_FORMAT, MASK_DEPTH_FORMAT, MASK_FORMAT, SHADOW_MAP_FORMAT};
use super::{LightingShader, facets::ATTRIBUTE_CENTER, frame_cache::FrameCache, uniforms::HostDraw};

/// The inputs of the vertex stage in `surface.wgsl`, in the order of their locations.
const SURFACE_ATTRIBUTES: &[MeshVertexAttribute] =
    &[Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_COLOR, ATTRIBUTE_CENTER];
/// The inputs of the vertex stage in `mask.wgsl`, in the order of their locations.
const MASK_ATTRIBUTES: &[MeshVertexAttribute] = &[Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_UV_0];

/// The shaders' bind groups. Each value is the number in a `@group` attribute.
#[derive(Clone, Copy)]
pub enum BindGroupIndex {
    /// The uniforms of one draw call.
    Draw = 0,
    /// The sampler and the textures of a material.
    Material = 1,
    /// The uniforms, the shadow masks and the shadow maps of a view.
    View = 2,
}

/// What a pipeline draws. With `cutout`, it leaves holes where the texture's alpha is below the material's cutoff.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    /// Draws a lit surface into a target of this format.
    Surface(Variant, TextureFormat),
    /// Writes a receiver's number into the stencil buffer of a shadow mask.
    Receiver { cutout: bool },
    /// Draws a flattened caster into a shadow mask, where the stencil buffer has its receiver's number.
    PlanarShadow { cutout: bool },
    /// Draws a caster's depths into a shadow map.
    ShadowMap { cutout: bool },
}

/// Everything in which two pipelines can differ.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub program: Program,
    pub vertex_layout: MeshVertexBufferLayoutRef,
    pub topology: PrimitiveTopology,
    pub strip_index_format: Option<wgpu::IndexFormat>,
    pub cull: Option<wgpu::Face>,
    pub depth_test: bool,
    pub samples: u32,
}

/// The pipelines, and the GPU objects that all of them share.
#[derive(Resource)]
pub struct Pipelines {
    device: wgpu::Device,
    /// There is one layout for each [`BindGroupIndex`].
    layouts: [wgpu::BindGroupLayout; 3],
    /// This sampler repeats a texture, and filters it trilinearly.
    pub sampler: wgpu::Sampler,
    /// This is bound in place of a texture that a material does not have, or of an empty shadow mask.
    pub blank_texture: wgpu::TextureView,
    /// This is bound when there are no shadow maps.
    pub blank_shadow_maps: wgpu::TextureView,
    /// Whether the "GPU" is really a renderer that runs on the CPU.
    pub is_software: bool,
    /// The lighting shader that the cached pipelines contain.
    lighting_shader: LightingShader,
    cache: FrameCache<PipelineKey, wgpu::RenderPipeline>,
}

impl FromWorld for Pipelines {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>().wgpu_device().clone();
        let sampler = targets::create_sampler(&device);
        let blank_texture = device.create_texture(&targets::describe_target(UVec2::ONE, MASK_FORMAT, 1));
        let blank_shadow_maps = device.create_texture(&targets::describe_shadow_maps(1, 1));
        Self {
            layouts: create_bind_group_layouts(&device),
            device,
            sampler,
            blank_texture: blank_texture.create_view(&default()),
            blank_shadow_maps: blank_shadow_maps.create_view(&default()),
            is_software: world.resource::<RenderAdapterInfo>().device_type == wgpu::DeviceType::Cpu,
            lighting_shader: default(),
            cache: default(),
        }
    }
}

/// Creates a layout for each [`BindGroupIndex`]. They match `bindings.wgsl`.
fn create_bind_group_layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 3] {
    let create = |entries: &[wgpu::BindGroupLayoutEntry]| {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("phong"), entries })
    };
    let image = texture_2d(wgpu::TextureSampleType::Float { filterable: true });

    let has_dynamic_offset = true;
    let draw_uniforms = uniform_buffer::<HostDraw>(has_dynamic_offset);
    let draw = BindGroupLayoutEntries::single(ShaderStages::VERTEX_FRAGMENT, draw_uniforms);

    let filtering = sampler(wgpu::SamplerBindingType::Filtering);
    let material = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, (filtering, image, image, image, image));

    let view_uniforms = uniform_buffer_sized(false, None);
    let shadow_maps = texture_2d_array(wgpu::TextureSampleType::Uint);
    let view_entries = (view_uniforms, image, image, image, shadow_maps);
    let view = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, view_entries);

    [create(&draw), create(&material), create(&view)]
}

/// Drops old pipelines. Every change to the kinds of the lights makes new ones, so they would pile up.
pub fn end_frame(mut pipelines: ResMut<Pipelines>) {
    pipelines.cache.end_frame();
}

impl Pipelines {
    /// Chooses the lighting shader, and drops the pipelines that were compiled with a different one.
    pub fn set_lighting_shader(&mut self, shader: &LightingShader) {
        if self.lighting_shader != *shader {
            self.lighting_shader.clone_from(shader);
            self.cache.retain(|key| !matches!(key.program, Program::Surface(..)));
        }
    }

    pub fn create_bind_group(&self, group: BindGroupIndex, entries: &[wgpu::BindGroupEntry]) -> wgpu::BindGroup {
        let layout = &self.layouts[group as usize];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("phong"), layout, entries })
    }

    pub fn create_buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("phong"), contents, usage })
    }

    pub fn get_or_compile(&mut self, key: &PipelineKey) -> wgpu::RenderPipeline {
        if let Some(pipeline) = self.cache.get(key) {
            return pipeline;
        }
        let pipeline = self.compile(key);
        self.cache.insert(key.clone(), pipeline.clone());
        pipeline
    }

    fn compile(&self, key: &PipelineKey) -> wgpu::RenderPipeline {
        let stages = key.program.stages(&self.lighting_shader);
        let source = wgpu::ShaderSource::Wgsl(stages.source.into());
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("phong"), source });

        let all_layouts = self.layouts.each_ref().map(Some);
        let bind_group_layouts = &all_layouts[..=stages.last_bind_group as usize];
        let layout =
            self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..default() });

        let attributes = locate_attributes(stages.attributes, &key.vertex_layout);
        let array_stride = key.vertex_layout.0.layout().array_stride;

        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("phong"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(stages.vertex_entry),
                compilation_options: default(),
                buffers: &[wgpu::VertexBufferLayout { array_stride, step_mode: default(), attributes: &attributes }],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(stages.fragment_entry),
                compilation_options: default(),
                targets: &[Some(stages.target)],
            }),
            primitive: wgpu::PrimitiveState {
                topology: key.topology,
                strip_index_format: key.strip_index_format,
                cull_mode: key.cull,
                ..default()
            },
            depth_stencil: Some(depth_stencil_state(key)),
            multisample: wgpu::MultisampleState { count: key.samples, ..default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A program's WGSL, with what its two stages read and write.
struct ProgramStages {
    source: String,
    vertex_entry: &'static str,
    fragment_entry: &'static str,
    attributes: &'static [MeshVertexAttribute],
    /// The program uses this bind group and those before it.
    last_bind_group: BindGroupIndex,
    target: wgpu::ColorTargetState,
}

impl Program {
    fn stages(self, lighting_shader: &CheckedShader) -> ProgramStages {
        match self {
            Self::Surface(variant, format) => ProgramStages {
                source: variant.source(lighting_shader),
                vertex_entry: "host_vertex",
                fragment_entry: "host_fragment",
                attributes: SURFACE_ATTRIBUTES,
                last_bind_group: BindGroupIndex::View,
                target: format.into(),
            },
            Self::Receiver { cutout } | Self::PlanarShadow { cutout } => {
                mask_stages(if cutout { "mask_with_holes" } else { "mask" }, mask_target())
            }
            Self::ShadowMap { cutout } => {
                mask_stages(if cutout { "depth_with_holes" } else { "depth" }, SHADOW_MAP_FORMAT.into())
            }
        }
    }
}

/// Returns the stages of a program in `mask.wgsl`.
fn mask_stages(fragment_entry: &'static str, target: wgpu::ColorTargetState) -> ProgramStages {
    ProgramStages {
        source: shader::MASK.to_owned(),
        vertex_entry: "vertex",
        fragment_entry,
        attributes: MASK_ATTRIBUTES,
        last_bind_group: BindGroupIndex::Material,
        target,
    }
}

/// A mask keeps the maximum of what is drawn into it, so that overlapping shadows of one light darken only once.
fn mask_target() -> wgpu::ColorTargetState {
    let max =
        wgpu::BlendComponent { operation: wgpu::BlendOperation::Max, dst_factor: wgpu::BlendFactor::One, ..default() };
    wgpu::ColorTargetState { blend: Some(wgpu::BlendState { color: max, alpha: max }), ..MASK_FORMAT.into() }
}

/// Finds each of a shader's inputs in a mesh's vertices.
///
/// If the mesh does not have an attribute, the shader reads the position (the mesh's first attribute) in its place.
/// One vertex stage therefore fits every mesh.
fn locate_attributes(inputs: &[MeshVertexAttribute], mesh: &MeshVertexBufferLayoutRef) -> Vec<wgpu::VertexAttribute> {
    let mut attributes = Vec::new();
    for (input, shader_location) in inputs.iter().zip(0..) {
        let index = mesh.0.attribute_ids().iter().position(|id| *id == input.id).unwrap_or(0);
        attributes.push(wgpu::VertexAttribute { shader_location, ..mesh.0.layout().attributes[index] });
    }
    attributes
}

/// Returns a pipeline's depth and stencil tests. Bevy uses reversed Z, so a greater depth is nearer.
fn depth_stencil_state(key: &PipelineKey) -> wgpu::DepthStencilState {
    let state = |format, depth_compare, stencil| wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(key.depth_test),
        depth_compare: Some(if key.depth_test { depth_compare } else { CompareFunction::Always }),
        stencil,
        bias: default(),
    };
    match key.program {
        Program::Surface(..) | Program::ShadowMap { .. } => state(DEPTH_FORMAT, CompareFunction::Greater, default()),
        Program::Receiver { .. } => {
            let write_number = stencil_state(CompareFunction::Always, StencilOperation::Replace);
            state(MASK_DEPTH_FORMAT, CompareFunction::GreaterEqual, write_number)
        }
        Program::PlanarShadow { .. } => {
            let require_number = stencil_state(CompareFunction::Equal, StencilOperation::Keep);
            state(MASK_DEPTH_FORMAT, CompareFunction::Always, require_number)
        }
    }
}

fn stencil_state(compare: CompareFunction, pass_op: StencilOperation) -> wgpu::StencilState {
    let face = wgpu::StencilFaceState { compare, pass_op, ..default() };
    wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff }
}
