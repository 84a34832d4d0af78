//! The numbers that the shaders read. Each struct has a twin in WGSL, with its members in the same order.

use bevy::{math::DMat3, prelude::*, render::render_resource::ShaderType};

use super::PhongMaterial;
use super::frame::{Drawable, RenderView};
use super::shadow_maps::LightMaps;
use crate::base::limits;
use crate::optics::lighting::{Light, saturate};

/// The larger of the two kinds of draw, and so the size of their binding.
#[derive(ShaderType, Default)]
pub struct HostDraw {
    clip_from_local: Mat4,
    world_from_local: Mat4,
    normal_from_local: Mat3,
    image_from_uv: Mat3,
    ambient: Vec3,
    diffuse: Vec3,
    alpha_cutoff: f32,
    specular: Vec3,
    shininess: f32,
    emission: Vec3,
    roughness: f32,
    normal_strength: f32,
}

impl HostDraw {
    pub fn new(item: &Drawable, material: &PhongMaterial, view: &RenderView) -> Self {
        let normal_from_local = DMat3::from_mat4(item.world_from_local).inverse().transpose();
        // Only directions matter, and a tiny or huge scale would overflow when the shader squares them.
        let size = normal_from_local.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        let PhongMaterial { ambient, diffuse, alpha_cutoff, specular, shininess, emission, .. } = *material;
        Self {
            clip_from_local: (view.clip_from_world * item.world_from_local).as_mat4(),
            world_from_local: item.world_from_local.as_mat4(),
            normal_from_local: (normal_from_local / size).as_mat3(),
            image_from_uv: material.uv_transform.into(),
            ambient,
            diffuse,
            alpha_cutoff,
            specular,
            shininess,
            emission,
            roughness: material.roughness,
            normal_strength: material.normal_strength,
        }
    }

    pub fn with_normals_reversed(self) -> Self {
        Self { normal_from_local: -self.normal_from_local, normal_strength: -self.normal_strength, ..self }
    }
}

#[derive(ShaderType)]
pub struct MaskDraw {
    clip_from_local: Mat4,
    image_from_uv: Mat3,
    height_from_local: Vec4,
    channel: Vec4,
    alpha_cutoff: f32,
}

impl MaskDraw {
    /// Channels 0 to 2 are lights, and 3 is for receivers.
    pub fn new(item: &Drawable, clip_from_local: Mat4, height_from_local: Vec4, channel: usize) -> Self {
        let (image_from_uv, alpha_cutoff) =
            item.material.as_ref().map(|it| (it.uv_transform.into(), it.alpha_cutoff)).unwrap_or_default();
        Self { clip_from_local, image_from_uv, height_from_local, channel: Vec4::AXES[channel], alpha_cutoff }
    }
}

#[derive(ShaderType, Default)]
struct HostLight {
    position: Vec3,
    direction: Vec3,
    cos_cutoff: f32,
    attenuation: Vec3,
    spot_exponent: f32,
    ambient: Vec3,
    diffuse: Vec3,
    specular: Vec3,
    least_divisor: f32,
    spot_penumbra: f32,
}

#[derive(ShaderType, Default)]
struct HostMaps {
    origin: Vec3,
    half_width: f32,
    forward: Vec3,
    light_size: f32,
    first_layer: u32,
    face_layers: u32,
}

#[derive(ShaderType)]
pub struct HostView {
    viewer: Vec3,
    ambient: Vec3,
    shadow_color: Vec3,
    shadow_opacity: f32,
    mask_origins: [UVec4; 3],
    lights: [HostLight; limits::GPU_LIGHTS],
    maps: [HostMaps; limits::GPU_LIGHTS],
    sliders: [Vec4; 2],
    map_side: f32,
    map_bias: f32,
    seconds: f32,
}

impl HostView {
    pub fn new(
        view: &RenderView,
        lights: &[Light],
        mask_origins: [UVec2; 3],
        maps: &[Option<LightMaps>],
        map_side: u32,
    ) -> Self {
        let maps = |index: usize| {
            let LightMaps { frustum, first_layer, face_layers } = *maps.get(index)?.as_ref()?;
            let (origin, half_width, forward) = (frustum.origin, frustum.half, frustum.axes.z_axis);
            Some(HostMaps { origin, half_width, forward, light_size: lights[index].size, first_layer, face_layers })
        };
        let inputs = view.settings.inputs;
        let light = |light: &Light| {
            let Light { attenuation, spot_exponent, ambient, diffuse, specular, .. } = *light;
            let (position, direction) = (light.homogeneous().xyz(), light.direction.normalize_or_zero());
            let cos_cutoff = light.spot_cutoff.to_radians().cos();
            let (least_divisor, spot_penumbra) = (light.least_divisor(), light.spot_penumbra.to_radians());
            HostLight {
                position,
                direction,
                cos_cutoff,
                attenuation,
                spot_exponent,
                ambient,
                diffuse,
                specular,
                least_divisor,
                spot_penumbra,
            }
        };
        Self {
            viewer: if view.settings.local_viewer { view.eye } else { view.back },
            ambient: view.settings.ambient,
            shadow_color: saturate(view.settings.shadow_color),
            shadow_opacity: view.settings.shadow_opacity,
            mask_origins: mask_origins.map(|origin| origin.xyxy()),
            lights: std::array::from_fn(|index| lights.get(index).map(light).unwrap_or_default()),
            maps: std::array::from_fn(|index| maps(index).unwrap_or_default()),
            sliders: [0, 4].map(|start| Vec4::from_slice(&inputs.sliders[start..])),
            map_side: map_side as f32,
            map_bias: view.settings.shadow_maps.unwrap_or_default().bias,
            seconds: inputs.seconds,
        }
    }
}
