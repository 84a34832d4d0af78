//! Which casters must be drawn into which of the lights' depth maps.

use bevy::prelude::*;

use super::frame::Drawable;
use crate::optics::lighting::Light;
use crate::optics::shadow_map::{Frustum, frusta};

/// Stands for a face in which there is no caster, and so no map.
const NO_LAYER: u32 = 7;

/// One map, and so one layer of the texture that holds them all.
pub struct MapLayer<'a> {
    pub frustum: Frustum,
    pub light: Vec4,
    pub casters: Vec<&'a Drawable>,
}

/// Where a light's maps are.
pub struct LightMaps {
    /// That of its first face.
    pub frustum: Frustum,
    pub first_layer: u32,
    /// Three bits for each face: how far its layer is past the first.
    pub face_layers: u32,
}

#[derive(Default)]
pub struct ShadowMapPlan<'a> {
    pub layers: Vec<MapLayer<'a>>,
    /// For each light; None for one that casts no shadows.
    pub lights: Vec<Option<LightMaps>>,
}

impl<'a> ShadowMapPlan<'a> {
    pub fn new(casters: &[&'a Drawable], lights: &[Light]) -> Self {
        let corners = |item: &&Drawable| item.corners(item.world_from_local).map(|corner| corner.xyz().as_vec3());
        let (boxes, mut layers): (Vec<[Vec3; 8]>, Vec<MapLayer>) = (casters.iter().map(corners).collect(), Vec::new());
        let mut plan = |light: &Light| {
            let (frusta, first_layer, mut face_layers) = (frusta(light, &boxes), layers.len() as u32, 0);
            for (face, &frustum) in frusta.iter().enumerate() {
                let seen = casters.iter().zip(&boxes).filter(|(_, corners)| frustum.may_see(corners));
                let casters: Vec<&Drawable> = seen.map(|(caster, _)| *caster).collect();
                face_layers |=
                    if casters.is_empty() { NO_LAYER } else { layers.len() as u32 - first_layer } << (3 * face);
                if !casters.is_empty() {
                    layers.push(MapLayer { frustum, light: light.homogeneous(), casters });
                }
            }
            LightMaps { frustum: frusta[0], first_layer, face_layers }
        };
        let lights = lights.iter().map(|light| light.casts_shadows.then(|| plan(light))).collect();
        Self { layers, lights }
    }
}
