//! OpenGL 2.1's lighting: the settings of the light model, and the parts that the equation is made of.
//!
//! `light` and `material` describe what is in a scene. `equation` lights a point, with the help of `surface` and
//! `microfacet`. The GPU has its own copy of the equation in `assets/shaders/lighting.wgsl`, with the same function
//! names.

#[cfg(feature = "app")]
mod equation;
mod light;
mod material;
#[cfg(feature = "app")]
pub mod microfacet;
#[cfg(feature = "app")]
mod surface;

use bevy::math::Vec3;
#[cfg(feature = "app")]
pub use equation::*;
pub use light::Light;
pub use material::Material;
#[cfg(feature = "app")]
pub use surface::{Surface, halfway, mirror_direction};

use crate::base::choices;

// The three enums below are public. Bevy's reflection names a type by its module, so they must stay in this one.

choices! {
    /// How a light is placed and aimed.
    #[non_exhaustive]
    pub enum LightKind {
        /// Shines all around from its position.
        Point = "point",
        /// Shines along its direction from infinitely far away.
        Directional = "directional",
        /// Shines from its position, in a cone about its direction.
        Spot = "spot",
    }
}

impl LightKind {
    /// Whether the light is at a point in the scene, so that L and the distance vary from surface to surface.
    pub(crate) fn has_position(self) -> bool {
        match self {
            Self::Point | Self::Spot => true,
            Self::Directional => false,
        }
    }

    /// Whether the light's `direction` matters.
    #[cfg(feature = "app")]
    pub(crate) fn has_direction(self) -> bool {
        match self {
            Self::Directional | Self::Spot => true,
            Self::Point => false,
        }
    }

    /// Whether the light's spot cutoff, exponent and penumbra matter.
    pub(crate) fn has_cone(self) -> bool {
        match self {
            Self::Spot => true,
            Self::Point | Self::Directional => false,
        }
    }
}

choices! {
    /// Where the lighting equation is worked out.
    #[non_exhaustive]
    pub enum Shading {
        /// At every pixel, with the interpolated normal.
        PerPixel = "per-pixel",
        /// At the vertices, whose clamped colours are interpolated.
        Gouraud = "gouraud",
        /// Once for each triangle, at its centre, with its face normal.
        Flat = "flat",
    }
}

choices! {
    /// What makes the highlight.
    #[non_exhaustive]
    pub enum Specular {
        /// Blinn-Phong: a power of N·H, as in OpenGL.
        Blinn = "blinn",
        /// A power of R·V, as in Phong's paper.
        Phong = "phong",
        /// Microfacets, by GGX and Schlick's Fresnel. They have a roughness in place of a shininess.
        CookTorrance = "cook-torrance",
    }
}

impl Specular {
    /// Whether the highlight depends on a material's roughness, in place of its shininess.
    pub(crate) fn uses_microfacets(self) -> bool {
        match self {
            Self::CookTorrance => true,
            Self::Blinn | Self::Phong => false,
        }
    }

    /// Whether the highlight is (R·V)ⁿ, where R is L mirrored about the normal.
    pub(crate) fn uses_mirror_direction(self) -> bool {
        match self {
            Self::Phong => true,
            Self::Blinn | Self::CookTorrance => false,
        }
    }

    /// Whether the highlight is (N·H)ⁿ, where H is halfway between L and V.
    #[cfg(feature = "app")]
    pub(crate) fn raises_half_vector_cosine(self) -> bool {
        match self {
            Self::Blinn => true,
            Self::Phong | Self::CookTorrance => false,
        }
    }
}

/// The settings that OpenGL calls the light model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightModel {
    /// The global ambient light, which comes from no light in particular.
    pub ambient: Vec3,
    pub shading: Shading,
    pub specular: Specular,
    /// Whether V points at the camera's position. Otherwise it is parallel to the camera's axis everywhere.
    pub local_viewer: bool,
    /// Whether the highlight is added after the texture is applied, so that the texture does not darken it.
    pub separate_specular: bool,
    /// Whether a surface that faces away from a light can still have a highlight from it.
    pub backlit_highlights: bool,
    /// Whether the normal is reversed where the viewer sees the back of a surface.
    pub two_sided: bool,
    /// Whether lighting is done in linear light: textures are decoded from sRGB, and the result is encoded again.
    pub linear: bool,
}

impl Default for LightModel {
    fn default() -> Self {
        Self {
            ambient: Vec3::splat(0.2),
            shading: Shading::PerPixel,
            specular: Specular::Blinn,
            local_viewer: true,
            separate_specular: true,
            backlit_highlights: false,
            two_sided: false,
            linear: false,
        }
    }
}

#[cfg(feature = "app")]
impl LightModel {
    /// The settings that OpenGL starts with. Only the global ambient light is kept.
    pub fn with_opengl_defaults(self) -> Self {
        Self {
            ambient: self.ambient,
            shading: Shading::Gouraud,
            local_viewer: false,
            separate_specular: false,
            ..Self::default()
        }
    }
}

/// Clamps each channel to the range from 0 to 1.
pub fn saturate(color: Vec3) -> Vec3 {
    color.clamp(Vec3::ZERO, Vec3::ONE)
}
