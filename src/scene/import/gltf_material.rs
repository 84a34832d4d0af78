//! Converts glTF's physically based materials to the Phong materials that look most like them.

use std::{collections::HashMap, ops::RangeInclusive, sync::Arc};

use bevy::math::{Affine2, Vec2, Vec3, Vec4};
use gltf::image::Source;
use gltf::material::{AlphaMode, NormalTexture};
use gltf::texture::{Info, MagFilter, Sampler, WrappingMode};

use super::gltf_uri::{Buffers, decode_data_uri, local_path};
use super::{Import, context::decode_texture, gltf_accessor::view_bytes};
use crate::base::{Result, msg};
use crate::optics::{Texture, TexturedMaterial, encoded, lighting::Material};

/// The highlight of a perfectly smooth material that is not a metal is this grey.
const NON_METAL_SPECULAR: Vec3 = Vec3::splat(0.5);
/// The shininess is clamped to this range, because its formula gives 0 for a roughness of 1, and infinity for 0.
const MIN_SHININESS: f32 = 1.0;
const MAX_SHININESS: f32 = 1000.0;
/// The specification's value for a material that gives no `alphaCutoff`.
const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;
/// A texture coordinate in this range counts as inside the image. The margin allows for rounding.
const INSIDE_IMAGE: RangeInclusive<f32> = -0.01..=1.01;

/// Returns the Phong material that is nearest to a glTF one. glTF's colours are in linear light, and `convert_color`
/// turns such a colour into the kind that the scene is lit in.
fn nearest_phong(material: &gltf::Material, convert_color: fn(Vec3) -> Vec3) -> Material {
    let pbr = material.pbr_metallic_roughness();
    let color = convert_color(base_color(material));
    let (highlight_color, roughness) = match material.pbr_specular_glossiness() {
        Some(glossy) => (convert_color(glossy.specular_factor().into()), 1.0 - glossy.glossiness_factor()),
        // A metal tints its highlight.
        None => (NON_METAL_SPECULAR.lerp(color, pbr.metallic_factor()), pbr.roughness_factor()),
    };
    let roughness = roughness.clamp(0.0, 1.0);
    let emission = Vec3::from(material.emissive_factor()) * material.emissive_strength().unwrap_or(1.0);
    Material {
        ambient: color,
        diffuse: color,
        specular: highlight_color * (1.0 - roughness),
        emission: convert_color(emission),
        // The Blinn exponent 2 / α² − 2 gives a lobe as wide as that of microfacets with α = roughness².
        shininess: (2.0 / roughness.powi(4) - 2.0).clamp(MIN_SHININESS, MAX_SHININESS),
        roughness,
    }
}

/// The material's diffuse colour, in linear light.
pub fn base_color(material: &gltf::Material) -> Vec3 {
    let color_and_alpha = match material.pbr_specular_glossiness() {
        Some(glossy) => glossy.diffuse_factor(),
        None => material.pbr_metallic_roughness().base_color_factor(),
    };
    Vec4::from(color_and_alpha).truncate()
}

fn base_texture<'a>(material: &gltf::Material<'a>) -> Option<Info<'a>> {
    let diffuse_texture = material.pbr_specular_glossiness().and_then(|glossy| glossy.diffuse_texture());
    diffuse_texture.or_else(|| material.pbr_metallic_roughness().base_color_texture())
}

/// Returns the number of the set of texture coordinates that all the material's maps use, and their transform. The base
/// colour's texture decides them, or else the emissive texture, or else the normal map.
pub fn texture_coordinates(material: &gltf::Material) -> (u32, Affine2) {
    let Some(texture) = base_texture(material).or_else(|| material.emissive_texture()) else {
        let uv_set = material.normal_texture().map_or(0, |normal_map| normal_map.tex_coord());
        return (uv_set, Affine2::IDENTITY);
    };
    let Some(transform) = texture.texture_transform() else { return (texture.tex_coord(), Affine2::IDENTITY) };

    let uv_set = transform.tex_coord().unwrap_or(texture.tex_coord());
    let scale = Vec2::from(transform.scale());
    let offset = Vec2::from(transform.offset());
    (uv_set, Affine2::from_scale_angle_translation(scale, -transform.rotation(), offset))
}

/// Returns the material's normal map, unless that needs other texture coordinates than the other maps.
fn usable_normal_map<'a>(material: &gltf::Material<'a>) -> Option<NormalTexture<'a>> {
    let normal_map = material.normal_texture()?;
    let (uv_set, _) = texture_coordinates(material);
    let shares_coordinates = normal_map.tex_coord() == uv_set
        || base_texture(material).is_some_and(|base| base.tex_coord() == normal_map.tex_coord());
    shares_coordinates.then_some(normal_map)
}

/// Whether a sampler's wrapping would look different from ours. Our textures always repeat, and that shows only where
/// the texture coordinates leave the image.
fn wraps_differently(sampler: &Sampler, uvs: &[Vec2]) -> bool {
    let leaves_image = |axis: usize| uvs.iter().any(|uv| !INSIDE_IMAGE.contains(&uv[axis]));
    (sampler.wrap_s() != WrappingMode::Repeat && leaves_image(0))
        || (sampler.wrap_t() != WrappingMode::Repeat && leaves_image(1))
}

/// Converts the materials of one file, and decodes each of its images only once.
pub struct MaterialConverter<'a> {
    buffers: &'a Buffers<'a>,
    import: &'a mut Import,
    /// The images that have been read, by their index. `None` marks one that could not be used.
    images: HashMap<usize, Option<Arc<Texture>>>,
}

impl<'a> MaterialConverter<'a> {
    pub fn new(buffers: &'a Buffers<'a>, import: &'a mut Import) -> Self {
        Self { buffers, import, images: HashMap::new() }
    }

    /// `uvs` are the texture coordinates of the mesh that has the material.
    pub fn convert(&mut self, material: &gltf::Material, uvs: &[Vec2]) -> TexturedMaterial {
        if material.index().is_none() {
            // The mesh has no material, but its vertex colours are still in linear light.
            return TexturedMaterial { linear_base: Some(Material::default()), ..TexturedMaterial::default() };
        }
        self.warn_of_ignored_features(material, uvs);

        let normal_map = usable_normal_map(material);
        TexturedMaterial {
            base: nearest_phong(material, encoded),
            linear_base: Some(nearest_phong(material, std::convert::identity)),
            lit: !material.unlit(),
            texture: base_texture(material).and_then(|info| self.load_texture(&info.texture())),
            emission_map: material.emissive_texture().and_then(|info| self.load_texture(&info.texture())),
            normal_map: normal_map.as_ref().and_then(|info| self.load_texture(&info.texture())),
            normal_strength: normal_map.map_or(1.0, |info| info.scale()),
            alpha_cutoff: match material.alpha_mode() {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask | AlphaMode::Blend => material.alpha_cutoff().unwrap_or(DEFAULT_ALPHA_CUTOFF),
            },
            ..TexturedMaterial::default()
        }
    }

    fn warn_of_ignored_features(&mut self, material: &gltf::Material, uvs: &[Vec2]) {
        let sampler = base_texture(material).map(|info| info.texture().sampler());
        let features = [
            ("wrapS, wrapT", sampler.as_ref().is_some_and(|sampler| wraps_differently(sampler, uvs))),
            ("magFilter NEAREST", sampler.and_then(|sampler| sampler.mag_filter()) == Some(MagFilter::Nearest)),
            ("normalTexture.texCoord", material.normal_texture().is_some() && usable_normal_map(material).is_none()),
            ("occlusionTexture", material.occlusion_texture().is_some()),
            ("metallicRoughnessTexture", material.pbr_metallic_roughness().metallic_roughness_texture().is_some()),
            ("alphaMode BLEND", material.alpha_mode() == AlphaMode::Blend),
        ];
        for (feature, is_present) in features {
            if is_present {
                self.import.warn_ignored(feature);
            }
        }
    }

    /// Reads a texture's image, or returns the copy that was read before. A failure becomes a warning.
    fn load_texture(&mut self, texture: &gltf::Texture) -> Option<Arc<Texture>> {
        let image = texture.source();
        if !self.images.contains_key(&image.index()) {
            let loaded = self.read_image(&image).unwrap_or_else(|problem| {
                self.import.warn(msg!("embedded-image", index = image.index(), detail = problem.cause));
                None
            });
            self.images.insert(image.index(), loaded);
        }
        self.images[&image.index()].clone()
    }

    /// Returns `None` if the image is a separate file that cannot be used. `Import` has then given its own warning.
    fn read_image(&mut self, image: &gltf::Image) -> Result<Option<Arc<Texture>>> {
        Ok(match image.source() {
            Source::View { view, .. } => Some(decode_texture(view_bytes(&view, self.buffers)?)?),
            Source::Uri { uri, .. } => match decode_data_uri(uri) {
                Some(bytes) => Some(decode_texture(&bytes?)?),
                None => self.import.load_texture(&self.import.file.clone(), &local_path(uri)?),
            },
        })
    }
}
