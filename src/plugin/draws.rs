//! Prepares draw calls: it finds the pipeline, the buffers, the textures and the uniforms for each mesh.

use std::ops::Range;

use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo, allocator::MeshAllocator};
use bevy::render::render_resource::{ShaderType, encase};
use bevy::render::{render_asset::RenderAssets, texture::GpuImage};
use bevy::{ecs::system::SystemParam, mesh::PrimitiveTopology, prelude::*};
use wgpu::{Face, TextureFormat};

use super::frame::{Drawable, ExtractedFrame};
use super::material_textures::{MaterialTextureCache, MaterialTextures};
use super::pipelines::{BindGroupIndex, PipelineKey, Pipelines, Program};
use super::shader::{CheckedShader, LightVariant, Variant};
use super::uniforms::{HostDraw, MaskDraw};
use super::{facets::Faceting, outline, planar_shadows::FlattenedCaster, shadow_maps::MapLayer, view::RenderView};
use crate::optics::{Faces, lighting::Light, shadow_map::needs_cube};

/// The meshes and images that Bevy has uploaded to the GPU.
#[derive(SystemParam)]
pub struct GpuAssets<'w> {
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    allocator: Res<'w, MeshAllocator>,
    images: Res<'w, RenderAssets<GpuImage>>,
}

/// Everything that is needed to draw one mesh once.
pub struct DrawCall {
    pipeline: wgpu::RenderPipeline,
    /// Where its uniforms start in the buffer that all draw calls share, in bytes.
    uniform_offset: u32,
    textures: wgpu::BindGroup,
    stencil_reference: u32,
    buffers: MeshBuffers,
}

/// Where a mesh is in the GPU's buffers.
struct MeshBuffers {
    vertices: wgpu::Buffer,
    /// Where the mesh starts in `vertices`, in bytes. The buffer is bound from there, as WebGL2 has no base vertex.
    vertex_offset: u64,
    indices: Option<(wgpu::Buffer, wgpu::IndexFormat)>,
    /// The indices to draw, or the vertices if the mesh has no indices.
    range: Range<u32>,
}

impl DrawCall {
    /// Adds this call to a render pass. `draw_uniforms` binds the bytes that [`DrawCallBuilder::finish`] returned.
    pub fn record(&self, pass: &mut wgpu::RenderPass, draw_uniforms: &wgpu::BindGroup) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(BindGroupIndex::Draw as u32, draw_uniforms, &[self.uniform_offset]);
        pass.set_bind_group(BindGroupIndex::Material as u32, &self.textures, &[]);
        pass.set_stencil_reference(self.stencil_reference);

        let buffers = &self.buffers;
        pass.set_vertex_buffer(0, buffers.vertices.slice(buffers.vertex_offset..));
        match &buffers.indices {
            Some((indices, format)) => {
                pass.set_index_buffer(indices.slice(..), *format);
                pass.draw_indexed(buffers.range.clone(), 0, 0..1);
            }
            None => pass.draw(buffers.range.clone(), 0..1),
        }
    }
}

/// A mesh and its material's textures, as they are on the GPU.
struct UploadedMesh<'a> {
    mesh: &'a RenderMesh,
    buffers: MeshBuffers,
    textures: MaterialTextures,
    /// Whether the mesh's transform reverses the winding of its triangles.
    is_mirrored: bool,
}

/// The tests that decide which triangles and fragments of a draw call are kept.
#[derive(Clone, Copy)]
struct RasterState {
    /// The side that is not drawn. It is a side of the mesh itself, however the mesh or the view is mirrored.
    cull: Option<Face>,
    depth_test: bool,
}

/// Makes the draw calls for one view, and collects their uniforms in one buffer.
pub struct DrawCallBuilder<'a> {
    frame: &'a ExtractedFrame,
    view: &'a RenderView,
    assets: &'a GpuAssets<'a>,
    pipelines: &'a mut Pipelines,
    /// The part of the shader variant that all surfaces in this view share.
    view_variant: Variant,
    has_user_shader: bool,
    textures: MaterialTextureCache,
    uniforms: encase::DynamicUniformBuffer<Vec<u8>>,
    /// Whether every mesh and image that was needed so far had reached the GPU.
    found_all_assets: bool,
}

impl<'a> DrawCallBuilder<'a> {
    pub fn new(
        frame: &'a ExtractedFrame,
        lights: &[Light],
        view: &'a RenderView,
        assets: &'a GpuAssets<'a>,
        pipelines: &'a mut Pipelines,
    ) -> Self {
        Self {
            frame,
            view,
            assets,
            pipelines,
            view_variant: view_variant(view, lights),
            has_user_shader: frame.shader.0 != *CheckedShader::built_in(),
            textures: default(),
            uniforms: encase::DynamicUniformBuffer::new(Vec::new()),
            found_all_assets: true,
        }
    }

    /// Whether every mesh and image that was needed so far had reached the GPU.
    pub fn found_all_assets(&self) -> bool {
        self.found_all_assets
    }

    /// Returns the uniforms of all the draw calls, as the bytes of one buffer.
    pub fn finish(mut self) -> Vec<u8> {
        // This is padding. A whole binding must fit after the last call's offset, and a buffer cannot be empty.
        self.uniforms.write(&HostDraw::default()).ok();
        self.uniforms.into_inner()
    }

    /// Returns the calls that draw a mesh into the picture.
    ///
    /// A vertex shader cannot tell which side of a triangle is seen, so a two-sided mesh needs a call for each side.
    pub fn surface(&mut self, drawable: &Drawable, is_shadowed: bool, depth_test: bool) -> [Option<DrawCall>; 2] {
        let shows_back = !self.can_cull_back(drawable);
        let lights_back = shows_back && drawable.is_two_sided && !self.view.settings.debug.normals;
        let cull = if shows_back && !lights_back { None } else { Some(Face::Back) };
        let front = self.surface_side(drawable, is_shadowed, RasterState { cull, depth_test });
        if !lights_back {
            return [front, None];
        }
        let back = self.surface_side(drawable, is_shadowed, RasterState { cull: Some(Face::Front), depth_test });
        [front, back]
    }

    /// Returns a call that draws the sides that are not culled. If that is only the back, its normals are reversed.
    fn surface_side(&mut self, drawable: &Drawable, is_shadowed: bool, raster: RasterState) -> Option<DrawCall> {
        let material = drawable.material.as_ref()?;
        let settings = &self.view.settings;
        let faceting = Faceting::needed_by(settings, material);
        let faceted_copy = faceting.and_then(|faceting| self.frame.faceted_meshes.get(&(drawable.mesh, faceting)));
        let uploaded = self.find_uploaded(drawable, faceted_copy.copied().unwrap_or(drawable.mesh))?;

        let variant = Variant {
            maps: uploaded.textures.variants,
            uses_nearest_texels: drawable.uses_nearest_texels,
            lit: material.lit && !settings.debug.normals,
            // A user's shader may make a highlight from something other than the specular colour.
            has_highlight: material.specular != Vec3::ZERO || self.has_user_shader,
            has_emission: material.emission != Vec3::ZERO,
            has_vertex_colors: uploaded.mesh.layout.0.contains(Mesh::ATTRIBUTE_COLOR),
            has_holes: uploaded.textures.has_holes,
            shading: material.shading.unwrap_or(settings.shading),
            shadowed: is_shadowed,
            ..self.view_variant
        };
        let mut uniforms = HostDraw::new(drawable, material, self.view);
        if raster.cull == Some(Face::Front) {
            uniforms = uniforms.with_normals_reversed();
        }
        self.build(uploaded, Program::Surface(variant, self.view.format), uniforms, raster)
    }

    /// Returns the call that draws a receiver into a shadow mask, and writes its number into the stencil buffer.
    pub fn receiver(&mut self, receiver: &Drawable, receiver_number: u32) -> Option<DrawCall> {
        let uploaded = self.find_uploaded(receiver, receiver.mesh)?;
        let program = Program::Receiver { cutout: uploaded.textures.has_holes };
        let cull = if self.can_cull_back(receiver) { Some(Face::Back) } else { None };
        let raster = RasterState { cull, depth_test: self.view.tests_depth() };

        let call = self.build(uploaded, program, MaskDraw::for_receiver(receiver, self.view), raster)?;
        Some(DrawCall { stencil_reference: receiver_number, ..call })
    }

    /// Returns the call that draws a flattened caster into a shadow mask, where the numbered receiver is seen.
    pub fn planar_shadow(&mut self, shadow: &FlattenedCaster, receiver_number: u32) -> Option<DrawCall> {
        let mut uploaded = self.find_uploaded(shadow.caster, shadow.caster.mesh)?;
        let program = Program::PlanarShadow { cutout: uploaded.textures.has_holes };
        let cull = if shadow.can_cull_unlit_faces { Some(Face::Back) } else { None };
        let mut raster = RasterState { cull, depth_test: false };

        if self.pipelines.is_software
            && let Some(fan) = outline::triangle_fan(shadow)
        {
            let bytes: Vec<u8> = fan.iter().flat_map(|index| index.to_ne_bytes()).collect();
            let indices = self.pipelines.create_buffer(&bytes, wgpu::BufferUsages::INDEX);
            uploaded.buffers.indices = Some((indices, wgpu::IndexFormat::Uint32));
            uploaded.buffers.range = 0..fan.len() as u32;
            raster.cull = None;
        }

        let call = self.build(uploaded, program, MaskDraw::for_planar_shadow(shadow), raster)?;
        Some(DrawCall { stencil_reference: receiver_number, ..call })
    }

    /// Returns the call that draws a caster's depths into one shadow map.
    pub fn shadow_map_caster(&mut self, caster: &Drawable, layer: &MapLayer) -> Option<DrawCall> {
        let uploaded = self.find_uploaded(caster, caster.mesh)?;
        let program = Program::ShadowMap { cutout: uploaded.textures.has_holes };
        // A light that is outside a closed mesh sees only its front faces.
        let can_cull_back = caster.faces() == Faces::Closed && !caster.contains_light(layer.light.as_dvec4());
        let cull = if can_cull_back { Some(Face::Back) } else { None };

        let uniforms = MaskDraw::for_shadow_map(caster, &layer.frustum);
        self.build(uploaded, program, uniforms, RasterState { cull, depth_test: true })
    }

    /// Whether a mesh's back faces are to be left out of this view.
    fn can_cull_back(&self, drawable: &Drawable) -> bool {
        match drawable.faces() {
            Faces::Both => false,
            Faces::Front => true,
            // The inside shows where the near plane cuts the mesh open. That plane is at z = w.
            Faces::Closed => {
                !self.view.tests_depth() || drawable.clip_corners(self.view).iter().all(|corner| corner.z < corner.w)
            }
        }
    }

    /// Looks up a mesh, and a drawable's textures. Returns `None` if they are not ready, or cannot be drawn.
    fn find_uploaded(&mut self, drawable: &Drawable, mesh_id: AssetId<Mesh>) -> Option<UploadedMesh<'a>> {
        let assets = self.assets;
        let mesh = assets.meshes.get(mesh_id);
        let vertices = assets.allocator.mesh_vertex_slice(&mesh_id);
        let textures = self.textures.get_or_bind(drawable.material.as_ref(), &assets.images, self.pipelines);
        let (Some(mesh), Some(vertices), Some(textures)) = (mesh, vertices, textures) else {
            self.found_all_assets = false;
            return None;
        };
        let has_positions = mesh.layout.0.contains(Mesh::ATTRIBUTE_POSITION);
        if mesh.primitive_topology() == PrimitiveTopology::PointList || !has_positions {
            return None;
        }

        let mut buffers = MeshBuffers {
            vertices: wgpu::Buffer::clone(vertices.buffer),
            vertex_offset: u64::from(vertices.range.start) * mesh.layout.0.layout().array_stride,
            indices: None,
            range: 0..mesh.vertex_count,
        };
        if let RenderMeshBufferInfo::Indexed { count, index_format } = mesh.buffer_info {
            let indices = assets.allocator.mesh_index_slice(&mesh_id)?;
            buffers.indices = Some((wgpu::Buffer::clone(indices.buffer), index_format));
            buffers.range = indices.range.start..indices.range.start + count;
        }
        Some(UploadedMesh { mesh, buffers, textures, is_mirrored: drawable.is_mirrored() })
    }

    /// Finds the pipeline for a draw call, and adds its uniforms to the buffer.
    fn build(
        &mut self,
        uploaded: UploadedMesh,
        program: Program,
        uniforms: impl ShaderType + encase::internal::WriteInto,
        raster: RasterState,
    ) -> Option<DrawCall> {
        // A shadow map is drawn from the light, so the view's mirroring and multisampling do not apply to it.
        let is_seen_by_camera = !matches!(program, Program::ShadowMap { .. });
        let is_winding_reversed = uploaded.is_mirrored != (is_seen_by_camera && self.view.is_mirrored);
        let topology = uploaded.mesh.primitive_topology();
        let index_format = uploaded.buffers.indices.as_ref().map(|(_, format)| *format);

        let pipeline = self.pipelines.get_or_compile(&PipelineKey {
            program,
            vertex_layout: uploaded.mesh.layout.clone(),
            topology,
            strip_index_format: if topology.is_strip() { index_format } else { None },
            cull: if is_winding_reversed { raster.cull.map(opposite_face) } else { raster.cull },
            depth_test: raster.depth_test,
            samples: if is_seen_by_camera { self.view.samples } else { 1 },
        });
        Some(DrawCall {
            pipeline,
            uniform_offset: self.uniforms.write(&uniforms).ok()? as u32,
            textures: uploaded.textures.bind_group,
            stencil_reference: 0,
            buffers: uploaded.buffers,
        })
    }
}

fn opposite_face(face: Face) -> Face {
    match face {
        Face::Front => Face::Back,
        Face::Back => Face::Front,
    }
}

/// Returns the part of the shader variant that does not depend on the mesh or its material.
fn view_variant(view: &RenderView, lights: &[Light]) -> Variant {
    let settings = &view.settings;
    let light_variant = |light: &Light| LightVariant {
        placed: light.kind.has_position(),
        has_cone: light.is_limited_to_cone(),
        fades: light.attenuation != Vec3::X,
        casts_shadows: light.casts_shadows,
        has_cube: settings.shadow_maps.is_some() && needs_cube(light),
    };
    Variant {
        lights: std::array::from_fn(|index| lights.get(index).map(light_variant)),
        specular: settings.specular,
        local_viewer: settings.local_viewer,
        separate_specular: settings.separate_specular,
        backlit_highlights: settings.backlit_highlights,
        debug: settings.debug,
        linear: settings.linear,
        rounds_down: settings.rounds_down,
        shadow_map_filter: settings.shadow_maps.map(|maps| maps.filter),
        has_linear_target: !matches!(view.format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm),
        ..default()
    }
}
