//! Turns our meshes and textures into Bevy's assets. Each is uploaded once, and freed when no scene uses it any more.

use std::sync::Arc;

use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::render::renderer::RenderDevice;
use bevy::{asset::RenderAssetUsages, ecs::system::SystemParam, platform::collections::HashMap, prelude::*};

use crate::base::{Diagnostic, msg};
use crate::geometry::TriMesh;
use crate::optics::Texture;
use crate::scene::ResolvedScene;

/// The assets of type `A` that have been made from our values of type `T`, by the address of each value.
pub struct UploadCache<T, A: Asset>(HashMap<usize, Upload<T, A>>);

struct Upload<T, A: Asset> {
    /// Keeping the source alive stops another value from getting its address.
    _source: Arc<T>,
    handle: Handle<A>,
    /// Whether it has been asked for since the last call to `drop_unused`.
    is_used: bool,
}

impl<T, A: Asset> Default for UploadCache<T, A> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T, A: Asset> UploadCache<T, A> {
    fn get_or_upload(&mut self, source: &Arc<T>, add_asset: impl FnOnce() -> Handle<A>) -> Handle<A> {
        let entry = self.0.entry(Arc::as_ptr(source).addr());
        let upload = entry.or_insert_with(|| Upload { _source: source.clone(), handle: add_asset(), is_used: true });
        upload.is_used = true;
        upload.handle.clone()
    }

    fn drop_unused(&mut self) {
        self.0.retain(|_, upload| upload.is_used);
        for upload in self.0.values_mut() {
            upload.is_used = false;
        }
    }
}

/// Gives a system the handles for our meshes and textures, and uploads those that are new.
#[derive(SystemParam)]
pub struct Uploader<'w, 's> {
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    /// There is no device in an app without a GPU.
    device: Option<Res<'w, RenderDevice>>,
    uploaded_meshes: Local<'s, UploadCache<TriMesh, Mesh>>,
    uploaded_images: Local<'s, UploadCache<Texture, Image>>,
}

impl Uploader<'_, '_> {
    pub fn mesh(&mut self, mesh: &Arc<TriMesh>) -> Handle<Mesh> {
        self.uploaded_meshes.get_or_upload(mesh, || self.meshes.add(bevy_mesh(mesh)))
    }

    pub fn image(&mut self, texture: &Arc<Texture>) -> Handle<Image> {
        let max_side = match &self.device {
            Some(device) => device.limits().max_texture_dimension_2d,
            None => texture.size().max_element(),
        };
        self.uploaded_images.get_or_upload(texture, || self.images.add(bevy_image(texture, max_side)))
    }

    /// Frees the assets that have not been asked for since the last call.
    pub fn drop_unused(&mut self) {
        self.uploaded_meshes.drop_unused();
        self.uploaded_images.drop_unused();
    }
}

/// Copies one of our meshes into a Bevy mesh.
pub fn bevy_mesh(source: &TriMesh) -> Mesh {
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, source.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, source.normals.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, source.uvs.clone())
        .with_inserted_indices(Indices::U32(source.indices.as_flattened().to_vec()));
    if !source.colors.is_empty() {
        let opaque_colors: Vec<Vec4> = source.colors.iter().map(|color| color.extend(1.0)).collect();
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, opaque_colors);
    }
    mesh
}

/// Copies one of our textures into a Bevy image. It leaves out the mipmap levels that are wider or higher than
/// `max_side` pixels.
pub fn bevy_image(texture: &Texture, max_side: u32) -> Image {
    let levels = &texture.levels[texture.first_level_within(max_side)..];
    let size = wgpu::Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 };
    let format = if texture.is_srgb { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm };
    let bytes_of_levels: Vec<&[u8]> = levels.iter().map(|level| level.as_raw().as_slice()).collect();

    let mut image = Image::new_uninit(size, wgpu::TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.data = Some(bytes_of_levels.concat());
    image
}

/// Returns a warning about the scene's largest texture, if it must be scaled down for a GPU whose textures are at
/// most `max_side` pixels wide and high.
pub fn scaling_note(resolved: &ResolvedScene, max_side: u32) -> Option<Diagnostic> {
    let textures = resolved.parts().flat_map(|part| part.material.maps()).flatten();
    let largest = textures.map(|texture| texture.size()).max_by_key(|size| size.max_element())?;
    if largest.max_element() <= max_side {
        return None;
    }
    let message = msg!("texture-scaled-down", width = largest.x, height = largest.y, limit = max_side);
    Some(Diagnostic::from(message).warning())
}
