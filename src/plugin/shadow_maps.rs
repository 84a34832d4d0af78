//! Plans the shadow maps: which casters must be drawn into which map of which light.

use bevy::prelude::*;

use super::frame::Drawable;
use crate::optics::lighting::Light;
use crate::optics::shadow_map::{Frustum, frusta};

/// The bits that each face of a cube has in [`LightMaps::face_layers`]. `shadow_map.wgsl` has the same constant.
const BITS_PER_FACE: usize = 3;
/// The value of those bits for a face that has no caster, and so no map. `shadow_map.wgsl` has the same constant.
const NO_LAYER: u32 = 7;

/// One shadow map. It is a layer of the array texture that holds all the maps.
pub struct MapLayer<'a> {
    pub frustum: Frustum,
    /// The light's position in homogeneous coordinates.
    pub light: Vec4,
    /// The casters that may be inside the frustum.
    pub casters: Vec<&'a Drawable>,
}

/// Where to find the maps of one light. A light has one face, or the six faces of a cube.
pub struct LightMaps {
    /// The frustum of the light's first face.
    pub frustum: Frustum,
    pub first_layer: u32,
    /// For each face, how far its layer is past `first_layer`, or [`NO_LAYER`]. The first face has the lowest bits.
    pub face_layers: u32,
}

#[derive(Default)]
pub struct ShadowMapPlan<'a> {
    pub layers: Vec<MapLayer<'a>>,
    /// There is an entry for each light. It is `None` if the light casts no shadows.
    pub light_maps: Vec<Option<LightMaps>>,
}

impl<'a> ShadowMapPlan<'a> {
    pub fn new(casters: &[&'a Drawable], lights: &[Light]) -> Self {
        let boxes: Vec<[Vec3; 8]> = casters.iter().map(|caster| caster.world_corners()).collect();
        let mut plan = Self::default();
        for light in lights {
            let maps = if light.casts_shadows { Some(plan.add_layers(light, casters, &boxes)) } else { None };
            plan.light_maps.push(maps);
        }
        plan
    }

    /// Adds a layer for each face of a light that may see a caster. `boxes` are the casters' bounding boxes.
    fn add_layers(&mut self, light: &Light, casters: &[&'a Drawable], boxes: &[[Vec3; 8]]) -> LightMaps {
        let frusta = frusta(light, boxes);
        let first_layer = self.layers.len() as u32;
        let mut face_layers = 0;
        for (face, &frustum) in frusta.iter().enumerate() {
            let in_frustum = casters.iter().zip(boxes).filter(|(_, corners)| frustum.may_see(corners));
            let casters: Vec<&Drawable> = in_frustum.map(|(caster, _)| *caster).collect();

            let mut layer_offset = NO_LAYER;
            if !casters.is_empty() {
                layer_offset = self.layers.len() as u32 - first_layer;
                self.layers.push(MapLayer { frustum, light: light.homogeneous(), casters });
            }
            face_layers |= layer_offset << (BITS_PER_FACE * face);
        }
        LightMaps { frustum: frusta[0], first_layer, face_layers }
    }
}
