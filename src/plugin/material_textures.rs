//! Binds a material's four textures for the shaders.

use bevy::render::render_resource::BindGroupEntries;
use bevy::render::{render_asset::RenderAssets, texture::GpuImage};
use bevy::{platform::collections::HashMap, prelude::*};

use super::PhongMaterial;
use super::pipelines::{BindGroupIndex, Pipelines};
use super::shader::MapVariant;

/// A material's texture, specular map, emission map and normal map, in that order.
type ImageIds = [Option<AssetId<Image>>; 4];

/// A material's textures, ready for a draw call.
#[derive(Clone)]
pub struct MaterialTextures {
    pub bind_group: wgpu::BindGroup,
    /// What the shader must know about each texture, in the order of [`ImageIds`].
    pub variants: [MapVariant; 4],
    /// Whether the alpha of the first texture cuts holes into the surface.
    pub has_holes: bool,
}

/// Lets materials that have the same images share one bind group.
#[derive(Default)]
pub struct MaterialTextureCache(HashMap<ImageIds, (wgpu::BindGroup, [MapVariant; 4])>);

impl MaterialTextureCache {
    /// Returns `None` while one of the material's images is still loading.
    pub fn get_or_bind(
        &mut self,
        material: Option<&PhongMaterial>,
        images: &RenderAssets<GpuImage>,
        pipelines: &Pipelines,
    ) -> Option<MaterialTextures> {
        let ids = material.map(image_ids).unwrap_or_default();
        if !self.0.contains_key(&ids) {
            self.0.insert(ids, bind_images(ids, images, pipelines)?);
        }
        let (bind_group, variants) = self.0[&ids].clone();

        let [texture, ..] = variants;
        let has_holes = texture.is_present && material.is_some_and(|material| material.alpha_cutoff > 0.0);
        Some(MaterialTextures { bind_group, variants, has_holes })
    }
}

fn image_ids(material: &PhongMaterial) -> ImageIds {
    let handles = [&material.texture, &material.specular_map, &material.emission_map, &material.normal_map];
    handles.map(|handle| handle.as_ref().map(Handle::id))
}

/// Creates the bind group, and says what each binding holds. Returns `None` if an image is not on the GPU yet.
fn bind_images(
    ids: ImageIds,
    images: &RenderAssets<GpuImage>,
    pipelines: &Pipelines,
) -> Option<(wgpu::BindGroup, [MapVariant; 4])> {
    let mut views = [&pipelines.blank_texture; 4];
    let mut variants = [MapVariant::default(); 4];
    for (index, id) in ids.into_iter().enumerate() {
        let Some(id) = id else { continue };
        let image = images.get(id)?;
        if can_be_sampled(image) {
            views[index] = &image.texture_view;
            variants[index] = MapVariant { is_present: true, is_srgb: image.view_format().is_srgb() };
        }
    }

    let sampler = wgpu::BindingResource::Sampler(&pipelines.sampler);
    let entries = BindGroupEntries::sequential((sampler, views[0], views[1], views[2], views[3]));
    Some((pipelines.create_bind_group(BindGroupIndex::Material, &entries), variants))
}

/// Whether an image fits our bindings, which take a single layer that can be filtered. Any other image is ignored.
fn can_be_sampled(image: &GpuImage) -> bool {
    let sample_type = image.view_format().sample_type(None, None);
    sample_type == Some(wgpu::TextureSampleType::Float { filterable: true })
        && image.texture_descriptor.size.depth_or_array_layers == 1
}
