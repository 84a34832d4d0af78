//! glTF's physically based materials as their nearest Phong.

use std::{collections::HashMap, sync::Arc};

use bevy::math::{Affine2, Vec2, Vec3, Vec4};
use gltf::texture::{Info, MagFilter, WrappingMode};
use gltf::{image::Source, material::AlphaMode};

use super::gltf_uri::{Buffers, embedded, path_of};
use super::{Import, gltf_accessor::bytes_of, image::decode};
use crate::base::msg;
use crate::optics::{Texture, TexturedMaterial, encoded, lighting::Material};

/// glTF's factors are linear light. `convert` turns such a colour into the kind that the scene is lit in.
fn nearest_phong(material: &gltf::Material, convert: fn(Vec3) -> Vec3) -> Material {
    let pbr = material.pbr_metallic_roughness();
    let color = convert(base_color(material));
    let (reflected, roughness) = match material.pbr_specular_glossiness() {
        Some(glossy) => (convert(glossy.specular_factor().into()), 1.0 - glossy.glossiness_factor()),
        // Metals tint their highlight.
        None => (Vec3::splat(0.5).lerp(color, pbr.metallic_factor()), pbr.roughness_factor()),
    };
    let roughness = roughness.clamp(0.0, 1.0);
    let emission = Vec3::from(material.emissive_factor()) * material.emissive_strength().unwrap_or(1.0);
    Material {
        ambient: color,
        diffuse: color,
        specular: reflected * (1.0 - roughness),
        emission: convert(emission),
        // The Blinn exponent whose lobe is as wide as a microfacet one with α = roughness².
        shininess: (2.0 / roughness.powi(4) - 2.0).clamp(1.0, 1000.0),
        roughness,
    }
}

pub fn base_color(material: &gltf::Material) -> Vec3 {
    let glossy = material.pbr_specular_glossiness().map(|glossy| glossy.diffuse_factor());
    Vec4::from(glossy.unwrap_or_else(|| material.pbr_metallic_roughness().base_color_factor())).truncate()
}

fn base_texture<'a>(material: &gltf::Material<'a>) -> Option<Info<'a>> {
    let glossy = material.pbr_specular_glossiness().and_then(|glossy| glossy.diffuse_texture());
    glossy.or_else(|| material.pbr_metallic_roughness().base_color_texture())
}

/// Which set of coordinates the base colour's texture uses, and their transform.
pub fn texture_coordinates(material: &gltf::Material) -> (u32, Affine2) {
    let Some(info) = base_texture(material).or_else(|| material.emissive_texture()) else {
        return (material.normal_texture().map_or(0, |it| it.tex_coord()), Affine2::IDENTITY);
    };
    info.texture_transform().map_or((info.tex_coord(), Affine2::IDENTITY), |it| {
        let transform = Affine2::from_scale_angle_translation(it.scale().into(), -it.rotation(), it.offset().into());
        (it.tex_coord().unwrap_or(info.tex_coord()), transform)
    })
}

pub struct MaterialConverter<'a> {
    buffers: &'a Buffers<'a>,
    import: &'a mut Import,
    images: HashMap<usize, Option<Arc<Texture>>>,
}

impl<'a> MaterialConverter<'a> {
    pub fn new(buffers: &'a Buffers<'a>, import: &'a mut Import) -> Self {
        Self { buffers, import, images: HashMap::new() }
    }

    pub fn convert(&mut self, material: &gltf::Material, uvs: &[Vec2]) -> TexturedMaterial {
        if material.index().is_none() {
            // Its vertex colours are linear light all the same.
            return TexturedMaterial { linear_base: Some(Material::default()), ..TexturedMaterial::default() };
        }
        let pbr = material.pbr_metallic_roughness();
        let sampler = base_texture(material).map(|info| info.texture().sampler());
        // Our textures always repeat, which shows only where the coordinates leave the image.
        let wraps_otherwise = sampler.as_ref().is_some_and(|sampler| {
            let leaves = |axis: usize| uvs.iter().any(|uv| !(-0.01..=1.01).contains(&uv[axis]));
            [sampler.wrap_s(), sampler.wrap_t()]
                .into_iter()
                .enumerate()
                .any(|(axis, mode)| mode != WrappingMode::Repeat && leaves(axis))
        });
        let normals = material.normal_texture().filter(|it| {
            it.tex_coord() == texture_coordinates(material).0
                || base_texture(material).is_some_and(|base| base.tex_coord() == it.tex_coord())
        });
        for (feature, present) in [
            ("wrapS, wrapT", wraps_otherwise),
            ("magFilter NEAREST", sampler.and_then(|sampler| sampler.mag_filter()) == Some(MagFilter::Nearest)),
            ("normalTexture.texCoord", material.normal_texture().is_some() && normals.is_none()),
            ("occlusionTexture", material.occlusion_texture().is_some()),
            ("metallicRoughnessTexture", pbr.metallic_roughness_texture().is_some()),
            ("alphaMode BLEND", material.alpha_mode() == AlphaMode::Blend),
        ] {
            if present {
                self.import.warn_ignored(feature);
            }
        }
        TexturedMaterial {
            base: nearest_phong(material, encoded),
            linear_base: Some(nearest_phong(material, std::convert::identity)),
            lit: !material.unlit(),
            texture: base_texture(material).and_then(|info| self.texture(&info.texture())),
            emission_map: material.emissive_texture().and_then(|info| self.texture(&info.texture())),
            normal_map: normals.as_ref().and_then(|it| self.texture(&it.texture())),
            normal_strength: normals.map_or(1.0, |it| it.scale()),
            alpha_cutoff: match material.alpha_mode() {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask | AlphaMode::Blend => material.alpha_cutoff().unwrap_or(0.5),
            },
            ..TexturedMaterial::default()
        }
    }

    fn texture(&mut self, texture: &gltf::Texture) -> Option<Arc<Texture>> {
        let image = texture.source();
        if !self.images.contains_key(&image.index()) {
            let texture = self.load(&image).unwrap_or_else(|problem| {
                self.import.warn(msg!("embedded-image", index = image.index(), detail = problem.cause));
                None
            });
            self.images.insert(image.index(), texture);
        }
        self.images[&image.index()].clone()
    }

    fn load(&mut self, image: &gltf::Image) -> crate::base::Result<Option<Arc<Texture>>> {
        let pixels = match image.source() {
            Source::View { view, .. } => decode(bytes_of(&view, self.buffers)?)?,
            Source::Uri { uri, .. } => match embedded(uri) {
                Some(bytes) => decode(&bytes?)?,
                None => return Ok(self.import.load_texture(&self.import.file.clone(), &path_of(uri)?)),
            },
        };
        Ok(Some(Arc::new(Texture::new(pixels))))
    }
}
