//! Puts a picture's bytes into an sRGB texture. OpenGL and WebGL2 refuse to copy them, so there they are drawn across.

use bevy::prelude::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};

/// Decodes each pixel, for the texture to encode it again.
const PROGRAM: &str = "
@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index / 2u) * 4.0 - 1.0, f32(index % 2u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let c = textureLoad(picture, vec2i(pixel.xy), 0).rgb;
    return vec4f(select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045)), 1.0);
}";

#[derive(Resource)]
pub struct SrgbCopier(Option<wgpu::RenderPipeline>);

impl FromWorld for SrgbCopier {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>().wgpu_device();
        Self((world.resource::<RenderAdapterInfo>().backend == wgpu::Backend::Gl).then(|| {
            let source = wgpu::ShaderSource::Wgsl(PROGRAM.into());
            let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("transfer"), source });
            let targets = &[Some(wgpu::TextureFormat::Rgba8UnormSrgb.into())];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("transfer"),
                layout: None,
                vertex: wgpu::VertexState { module, entry_point: None, compilation_options: default(), buffers: &[] },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: default(),
                    targets,
                }),
                primitive: default(),
                depth_stencil: None,
                multisample: default(),
                multiview_mask: None,
                cache: None,
            })
        }))
    }
}

impl SrgbCopier {
    pub fn record(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        from: &wgpu::Texture,
        to: &wgpu::Texture,
    ) {
        let Some(pipeline) = &self.0 else {
            return encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        };
        let [from, to] = [from, to].map(|texture| texture.create_view(&default()));
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&from) }];
        let layout = &pipeline.get_bind_group_layout(0);
        let color =
            wgpu::RenderPassColorAttachment { view: &to, resolve_target: None, depth_slice: None, ops: default() };
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..default() });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
        pass.draw(0..3, 0..1);
    }
}
