//! Copies a picture's bytes, unchanged, into a texture that has an sRGB format.
//!
//! OpenGL and WebGL2 refuse to copy between the two formats, so on them a shader draws the picture into the texture.

use bevy::prelude::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};

const SHADER: &str = "
@group(0) @binding(0) var picture: texture_2d<f32>;

// The three vertices make one triangle that covers the whole target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index / 2u) * 4.0 - 1.0, f32(index % 2u) * 4.0 - 1.0, 0.0, 1.0);
}

// Each pixel is decoded with the sRGB curve, because the target will encode it again.
@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2i(pixel.xy), 0).rgb;
    let curved = pow((color + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curved, color / 12.92, color <= vec3f(0.04045)), 1.0);
}";

#[derive(Resource)]
pub struct SrgbCopier {
    /// This is `None` if the backend can copy the bytes itself.
    pipeline: Option<wgpu::RenderPipeline>,
}

impl FromWorld for SrgbCopier {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>().wgpu_device();
        let is_opengl = world.resource::<RenderAdapterInfo>().backend == wgpu::Backend::Gl;
        Self { pipeline: is_opengl.then(|| create_pipeline(device)) }
    }
}

fn create_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("srgb copy"), source });
    let targets = &[Some(wgpu::TextureFormat::Rgba8UnormSrgb.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("srgb copy"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: default(), targets }),
        primitive: default(),
        depth_stencil: None,
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}

impl SrgbCopier {
    /// Records the commands that copy a picture. The two textures must have the same size.
    pub fn copy(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Texture,
        destination: &wgpu::Texture,
    ) {
        let Some(pipeline) = &self.pipeline else {
            encoder.copy_texture_to_texture(source.as_image_copy(), destination.as_image_copy(), source.size());
            return;
        };

        let source_view = source.create_view(&default());
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&source_view) }],
        });
        let color = wgpu::RenderPassColorAttachment {
            view: &destination.create_view(&default()),
            resolve_target: None,
            depth_slice: None,
            ops: default(),
        };

        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..default() });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
