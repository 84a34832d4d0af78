//! Our meshes and textures as Bevy's assets: each is sent once, and freed when the scene stops using it.

use std::sync::Arc;

use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::render::renderer::RenderDevice;
use bevy::{asset::RenderAssetUsages, ecs::system::SystemParam, platform::collections::HashMap, prelude::*};

use crate::base::{Diagnostic, msg};
use crate::geometry::TriMesh;
use crate::optics::Texture;
use crate::scene::ResolvedScene;

/// By address. Holding the source keeps its address from being used again.
pub struct UploadCache<T, A: Asset>(HashMap<usize, (Arc<T>, Handle<A>, bool)>);

impl<T, A: Asset> Default for UploadCache<T, A> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T, A: Asset> UploadCache<T, A> {
    fn get(&mut self, source: &Arc<T>, send: impl FnOnce() -> Handle<A>) -> Handle<A> {
        let (_, handle, used) =
            self.0.entry(Arc::as_ptr(source).addr()).or_insert_with(|| (source.clone(), send(), true));
        *used = true;
        handle.clone()
    }

    fn drop_unused(&mut self) {
        self.0.retain(|_, (.., used)| std::mem::take(used));
    }
}

#[derive(SystemParam)]
pub struct Uploader<'w, 's> {
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    device: Option<Res<'w, RenderDevice>>,
    sent_meshes: Local<'s, UploadCache<TriMesh, Mesh>>,
    sent_images: Local<'s, UploadCache<Texture, Image>>,
}

impl Uploader<'_, '_> {
    pub fn mesh(&mut self, mesh: &Arc<TriMesh>) -> Handle<Mesh> {
        self.sent_meshes.get(mesh, || self.meshes.add(bevy_mesh(mesh)))
    }

    pub fn image(&mut self, texture: &Arc<Texture>) -> Handle<Image> {
        let side = self.device.as_ref().map_or(u32::MAX, |device| device.limits().max_texture_dimension_2d);
        self.sent_images.get(texture, || self.images.add(bevy_image(texture, side)))
    }

    /// Frees what has not been asked for since the last call.
    pub fn drop_unused(&mut self) {
        self.sent_meshes.drop_unused();
        self.sent_images.drop_unused();
    }
}

pub fn bevy_mesh(source: &TriMesh) -> Mesh {
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, source.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, source.normals.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, source.uvs.clone())
        .with_inserted_indices(Indices::U32(source.indices.as_flattened().to_vec()));
    if !source.colors.is_empty() {
        mesh.insert_attribute(
            Mesh::ATTRIBUTE_COLOR,
            source.colors.iter().map(|color| color.extend(1.0)).collect::<Vec<_>>(),
        );
    }
    mesh
}

/// Leaves out the levels that are more than `side` pixels either way.
pub fn bevy_image(texture: &Texture, side: u32) -> Image {
    let levels = &texture.levels[texture.first_level_within(side)..];
    let size = wgpu::Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(
        size,
        wgpu::TextureDimension::D2,
        if texture.is_srgb { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm },
        RenderAssetUsages::RENDER_WORLD,
    );
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.data = Some(levels.iter().map(|level| &level.as_raw()[..]).collect::<Vec<_>>().concat());
    image
}

/// A note on the largest texture, if a GPU that takes `side` pixels has to show it smaller.
pub fn scaling_note(resolved: &ResolvedScene, side: u32) -> Option<Diagnostic> {
    let sizes = resolved.parts().flat_map(|part| part.material.maps()).flatten().map(|map| map.size());
    let size = sizes.max_by_key(|size| size.max_element()).filter(|size| size.max_element() > side)?;
    Some(Diagnostic::from(msg!("texture-scaled-down", width = size.x, height = size.y, limit = side)).warning())
}
