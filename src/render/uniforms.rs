//! The numbers that the shaders read, laid out as their structs are.

use bevy::{
    math::{DMat3, DMat4, DVec4},
    prelude::*,
};

use super::{
    PhongMaterial,
    frame::{Item, View},
};
use crate::{
    limits,
    optics::lighting::{Light, saturate},
};

/// One draw's numbers. 256 bytes is also the alignment that every GPU accepts.
pub type Slot = [[f32; 4]; 16];

fn slot(clip_from_local: DMat4, rest: impl IntoIterator<Item = Vec4>) -> Slot {
    let mut rows = clip_from_local.as_mat4().to_cols_array_2d().into_iter().chain(rest.into_iter().map(Into::into));
    std::array::from_fn(|_| rows.next().unwrap_or_default())
}

fn uv_rows(material: Option<&PhongMaterial>) -> [Vec4; 2] {
    let matrix = material.map_or(Mat3::IDENTITY, |material| material.uv_transform.into());
    [0, 1].map(|row| matrix.row(row).extend(0.0))
}

/// `HostDraw`.
pub fn surface(item: &Item, material: &PhongMaterial, view: &View) -> Slot {
    let normal_from_local = DMat3::from_mat4(item.world_from_local).inverse().transpose();
    // Only directions matter, and a tiny or huge scale would overflow when the shader squares them.
    let size = normal_from_local.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
    let world = [0, 1, 2].map(|row| item.world_from_local.row(row).as_vec4());
    let normal = [0, 1, 2].map(|row| (normal_from_local.row(row) / size).as_vec3().extend(0.0));
    let colors = [
        material.ambient.extend(0.0),
        material.diffuse.extend(material.alpha_cutoff),
        material.specular.extend(material.shininess),
        material.emission.extend(0.0),
    ];
    slot(
        view.clip_from_world * item.world_from_local,
        [&world[..], &normal, &uv_rows(Some(material)), &colors].concat(),
    )
}

/// The mask's `Draw`. Channels 0 to 2 are lights, and 3 is for receivers.
pub fn mask(item: &Item, clip_from_local: DMat4, height_from_local: DVec4, channel: usize) -> Slot {
    let [u, v] = uv_rows(item.material.as_ref());
    let cutoff = item.material.as_ref().map_or(0.0, |material| material.alpha_cutoff);
    slot(clip_from_local, [u, v, height_from_local.as_vec4(), Vec4::AXES[channel], Vec4::splat(cutoff)])
}

/// `HostView`.
pub fn view(view: &View, lights: &[Light], mask_origins: [UVec2; 3]) -> Vec<[f32; 4]> {
    let settings = &view.settings;
    let mut rows = vec![
        if settings.local_viewer { view.eye } else { view.back }.extend(0.0),
        settings.ambient.extend(0.0),
        saturate(settings.shadow_color).extend(settings.shadow_opacity),
    ];
    rows.extend(mask_origins.map(|origin| Vec4::new(f32::from_bits(origin.x), f32::from_bits(origin.y), 0.0, 0.0)));
    for light in lights.iter().chain(std::iter::repeat(&Light::default())).take(limits::LIGHTS) {
        rows.extend([
            light.homogeneous(),
            light.direction.normalize_or_zero().extend(light.spot_cutoff.to_radians().cos()),
            light.attenuation.extend(light.spot_exponent),
            light.ambient.extend(0.0),
            light.diffuse.extend(0.0),
            light.specular.extend(0.0),
        ]);
    }
    rows.into_iter().map(Into::into).collect()
}
