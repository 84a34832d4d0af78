//! Shadow mapping. A light's map holds the depth of the nearest caster in each direction, and a point that is deeper
//! than that is in shadow.
//!
//! This file has the settings. `frustum` decides what each map covers, and `lookup` tests a point against a map.

mod frustum;
#[cfg(feature = "app")]
mod lookup;

use bevy::reflect::Reflect;
pub use frustum::{Frustum, frusta, needs_cube};
#[cfg(feature = "app")]
pub use lookup::{Lookup, across_seam, face_of};

use crate::base::choices;

// The two types below are public. Bevy's reflection names a type by its module, so they must stay in this one.

choices! {
    /// How the edge of a mapped shadow is smoothed.
    #[non_exhaustive]
    pub enum ShadowFilter {
        /// Percentage-closer filtering (PCF): 3×3 texels are tested, and the answers are blended.
        Pcf = "pcf",
        /// One texel is tested.
        None = "none",
        /// Percentage-closer soft shadows (PCSS): the edge widens with the light's size, and with the distance from
        /// the caster.
        Soft = "soft",
    }
}

/// The settings of shadows from depth maps, which fall on every surface.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub struct ShadowMaps {
    /// The number of texels along each side of a map. The default is 1024. A point light has up to six maps.
    pub resolution: u32,
    /// How far a point must be behind the map to be in shadow, in widths of a texel. It is multiplied by one more than
    /// the surface's slope. The default is 1.5.
    pub bias: f32,
    /// How the edges are smoothed. The default is PCF.
    pub filter: ShadowFilter,
}

impl Default for ShadowMaps {
    fn default() -> Self {
        Self { resolution: 1024, bias: 1.5, filter: ShadowFilter::Pcf }
    }
}
