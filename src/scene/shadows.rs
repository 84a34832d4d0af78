//! The table `[shadows]`: which algorithm draws the shadows, and its settings.

use bevy::math::Vec3;

use crate::base::choices;
use crate::optics::shadow_map::ShadowMaps;

choices! {
    /// The algorithm that draws the shadows.
    pub enum ShadowMode { Planar = "planar", Off = "off", RayTraced = "ray-traced", Map = "map" }
}

impl ShadowMode {
    pub fn is_on(self) -> bool {
        match self {
            Self::Planar | Self::RayTraced | Self::Map => true,
            Self::Off => false,
        }
    }

    /// Whether a caster is flattened onto a plane, and darkens the colour that is already there.
    pub fn is_projected(self) -> bool {
        match self {
            Self::Planar => true,
            Self::Off | Self::RayTraced | Self::Map => false,
        }
    }

    /// Whether a shadow ray goes from each lit point to each light.
    pub fn casts_rays(self) -> bool {
        match self {
            Self::RayTraced => true,
            Self::Off | Self::Planar | Self::Map => false,
        }
    }

    /// Whether each lit point is tested against a depth map that was drawn from the light.
    pub fn uses_depth_maps(self) -> bool {
        match self {
            Self::Map => true,
            Self::Off | Self::Planar | Self::RayTraced => false,
        }
    }

    /// Whether curved surfaces receive shadows, as well as flat ones.
    pub fn falls_on_everything(self) -> bool {
        match self {
            Self::RayTraced | Self::Map => true,
            Self::Off | Self::Planar => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shadows {
    pub mode: ShadowMode,
    /// The colour that is blended over a shadow. The mode that uses depth maps ignores it, and the opacity too.
    pub color: Vec3,
    pub opacity: f32,
    /// The settings of the mode that uses depth maps.
    pub maps: ShadowMaps,
    /// Whether the view shows a light's depth map and frustum.
    pub show_map: bool,
}

impl Default for Shadows {
    fn default() -> Self {
        Self { mode: ShadowMode::Planar, color: Vec3::ZERO, opacity: 0.5, maps: ShadowMaps::default(), show_map: false }
    }
}
