//! The formats and the descriptions of the textures that we draw into.

use bevy::math::UVec2;
use wgpu::{TextureDescriptor, TextureFormat, TextureUsages};

pub const DEPTH_FORMAT: TextureFormat = bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
/// A shadow mask has the shadows of three lights in red, green and blue, and the receivers in alpha.
pub const MASK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// The stencil bits hold the number of the receiver that is seen at each sample of a mask.
pub const MASK_DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24PlusStencil8;
/// A shadow map's texel holds the bits of an `f32` depth, or 0 where there is no caster. It is an integer, because
/// WebGL2 may be unable to draw into floats, and cannot read single texels of a depth buffer.
pub const SHADOW_MAP_FORMAT: TextureFormat = TextureFormat::R32Uint;

const CUBE_FACES: u32 = 6;

/// Describes a texture to draw into. If it holds colours and is not multisampled, it can also be read and copied.
pub fn describe_target(size: UVec2, format: TextureFormat, samples: u32) -> TextureDescriptor<'static> {
    let mut usage = TextureUsages::RENDER_ATTACHMENT;
    if samples == 1 && !format.is_depth_stencil_format() {
        usage |= TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    }
    TextureDescriptor {
        label: Some("phong"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// Describes an array texture for at least `count` square shadow maps, each `resolution` texels wide.
pub fn describe_shadow_maps(resolution: u32, count: u32) -> TextureDescriptor<'static> {
    // On OpenGL, wgpu takes a texture with one layer to be a plain texture, and one with a multiple of six layers to
    // be a cube map. A spare layer keeps it an array.
    let needs_spare_layer = count == 1 || count.is_multiple_of(CUBE_FACES);
    let mut descriptor = describe_target(UVec2::splat(resolution), SHADOW_MAP_FORMAT, 1);
    descriptor.size.depth_or_array_layers = if needs_spare_layer { count + 1 } else { count };
    descriptor
}

/// Creates the sampler that repeats a texture, and filters it trilinearly.
pub fn create_sampler(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
