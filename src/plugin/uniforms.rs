//! The uniforms that the shaders read.
//!
//! Each struct has a counterpart of the same name in `bindings.wgsl` or `mask.wgsl`, with the same members in the same
//! order. The comments there explain the members.

use bevy::math::{DMat3, DMat4, DVec4};
use bevy::{prelude::*, render::render_resource::ShaderType};

use super::shader::{MASK_COUNT, SLIDERS_PER_VECTOR};
use super::{
    PhongMaterial, frame::Drawable, planar_shadows::FlattenedCaster, shadow_maps::LightMaps, view::RenderView,
};
use crate::base::limits;
use crate::optics::lighting::{Light, saturate};
use crate::optics::shadow_map::Frustum;

/// The uniforms of a call that draws a surface. They are larger than [`MaskDraw`], so they set the binding's size.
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
    pub fn new(drawable: &Drawable, material: &PhongMaterial, view: &RenderView) -> Self {
        let normal_from_local = DMat3::from_mat4(drawable.world_from_local).inverse().transpose();
        // Only the directions of normals matter, so the matrix is divided by its largest element. A tiny or huge
        // scale would otherwise overflow when the shader squares a normal.
        let largest_element = normal_from_local.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        Self {
            clip_from_local: drawable.clip_from_local(view).as_mat4(),
            world_from_local: drawable.world_from_local.as_mat4(),
            normal_from_local: (normal_from_local / largest_element).as_mat3(),
            image_from_uv: material.uv_transform.into(),
            ambient: material.ambient,
            diffuse: material.diffuse,
            alpha_cutoff: material.alpha_cutoff,
            specular: material.specular,
            shininess: material.shininess,
            emission: material.emission,
            roughness: material.roughness,
            normal_strength: material.normal_strength,
        }
    }

    /// Returns the uniforms for the back of the surface. The slopes of a normal map are reversed too.
    pub fn with_normals_reversed(self) -> Self {
        Self { normal_from_local: -self.normal_from_local, normal_strength: -self.normal_strength, ..self }
    }
}

/// The uniforms of a call that draws into a shadow mask or a shadow map.
#[derive(ShaderType)]
pub struct MaskDraw {
    clip_from_local: Mat4,
    image_from_uv: Mat3,
    height_from_local: Vec4,
    channel: Vec4,
    alpha_cutoff: f32,
}

impl MaskDraw {
    /// A receiver is drawn into the mask's alpha channel. All of its points get the height 1, so none is cut away.
    pub fn for_receiver(receiver: &Drawable, view: &RenderView) -> Self {
        Self::new(receiver, receiver.clip_from_local(view), DVec4::W, Vec4::W)
    }

    pub fn for_planar_shadow(shadow: &FlattenedCaster) -> Self {
        Self::new(shadow.caster, shadow.clip_from_local, shadow.height_from_local, Vec4::AXES[shadow.channel])
    }

    /// A shadow map stores each point's depth, which takes the place of the height. It has only one channel.
    pub fn for_shadow_map(caster: &Drawable, frustum: &Frustum) -> Self {
        let clip_from_local = frustum.clip_from_world() * caster.world_from_local;
        let depth_from_local = caster.world_from_local.transpose() * frustum.depth_from_world();
        Self::new(caster, clip_from_local, depth_from_local, Vec4::X)
    }

    fn new(drawable: &Drawable, clip_from_local: DMat4, height_from_local: DVec4, channel: Vec4) -> Self {
        let material = drawable.material.as_ref();
        Self {
            clip_from_local: clip_from_local.as_mat4(),
            image_from_uv: material.map_or(Mat3::IDENTITY, |material| material.uv_transform.into()),
            height_from_local: height_from_local.as_vec4(),
            channel,
            alpha_cutoff: material.map_or(0.0, |material| material.alpha_cutoff),
        }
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

impl HostLight {
    fn new(light: &Light) -> Self {
        Self {
            position: light.homogeneous().xyz(),
            direction: light.direction.normalize_or_zero(),
            cos_cutoff: light.spot_cutoff.to_radians().cos(),
            attenuation: light.attenuation,
            spot_exponent: light.spot_exponent,
            ambient: light.ambient,
            diffuse: light.diffuse,
            specular: light.specular,
            least_divisor: light.least_divisor(),
            spot_penumbra: light.spot_penumbra.to_radians(),
        }
    }
}

/// The shadow maps of one light.
#[derive(ShaderType, Default)]
struct HostMaps {
    origin: Vec3,
    half_width: f32,
    forward: Vec3,
    light_size: f32,
    first_layer: u32,
    face_layers: u32,
}

impl HostMaps {
    fn new(maps: &LightMaps, light: &Light) -> Self {
        Self {
            origin: maps.frustum.origin,
            half_width: maps.frustum.half_width,
            forward: maps.frustum.axes.z_axis,
            light_size: light.size,
            first_layer: maps.first_layer,
            face_layers: maps.face_layers,
        }
    }
}

/// The uniforms that all surfaces in a view share.
#[derive(ShaderType)]
pub struct HostView {
    viewer: Vec3,
    ambient: Vec3,
    shadow_color: Vec3,
    shadow_opacity: f32,
    mask_origins: [IVec4; MASK_COUNT],
    lights: [HostLight; limits::GPU_LIGHTS],
    maps: [HostMaps; limits::GPU_LIGHTS],
    sliders: [Vec4; limits::SHADER_SLIDERS / SLIDERS_PER_VECTOR],
    map_resolution: f32,
    map_bias: f32,
    seconds: f32,
}

impl HostView {
    /// `light_maps` has an entry for each light, or is empty if the view has no shadow maps.
    pub fn new(
        view: &RenderView,
        lights: &[Light],
        mask_origins: [UVec2; MASK_COUNT],
        light_maps: &[Option<LightMaps>],
        map_resolution: u32,
    ) -> Self {
        let settings = &view.settings;
        let maps_of_light = |index: usize| match light_maps.get(index) {
            Some(Some(maps)) => HostMaps::new(maps, &lights[index]),
            Some(None) | None => HostMaps::default(),
        };
        let slider_vector = |index: usize| Vec4::from_slice(&settings.inputs.sliders[index * SLIDERS_PER_VECTOR..]);
        Self {
            viewer: if settings.local_viewer { view.eye } else { view.back },
            ambient: settings.ambient,
            shadow_color: saturate(settings.shadow_color),
            shadow_opacity: settings.shadow_opacity,
            mask_origins: mask_origins.map(|origin| (origin.as_ivec2() - view.target_origin.as_ivec2()).xyxy()),
            lights: std::array::from_fn(|index| lights.get(index).map(HostLight::new).unwrap_or_default()),
            maps: std::array::from_fn(maps_of_light),
            sliders: std::array::from_fn(slider_vector),
            map_resolution: map_resolution as f32,
            map_bias: settings.shadow_maps.unwrap_or_default().bias,
            seconds: settings.inputs.seconds,
        }
    }
}
