//! A light source, with the parameters of OpenGL's `glLight`.

use bevy::math::{Vec3, Vec4};

use super::LightKind;

/// The smallest divisor in the attenuation. It keeps the result finite for a light that lies on the surface.
const SMALLEST_DIVISOR: f32 = 1e-20;
/// The spot cutoff, in degrees, at which the cone takes in every direction.
const CUTOFF_WITHOUT_CONE: f32 = 180.0;

/// A light source in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub kind: LightKind,
    pub position: Vec3,
    /// The direction in which it shines. It may have any length.
    pub direction: Vec3,
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
    /// The constant, linear and quadratic coefficients k₀, k₁ and k₂.
    pub attenuation: Vec3,
    /// The angle from the cone's axis to its edge, in degrees. At 180 there is no cone.
    pub spot_cutoff: f32,
    /// A larger exponent gathers more of a spot's light around its axis.
    pub spot_exponent: f32,
    /// The angle inside the cutoff over which the light fades, in degrees.
    pub spot_penumbra: f32,
    /// Whether attenuation may only dim the light, and never brighten it.
    pub cap_attenuation: bool,
    pub casts_shadows: bool,
    /// The width of the light, which decides how soft a soft shadow is.
    pub size: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            position: Vec3::ZERO,
            direction: Vec3::NEG_Y,
            ambient: Vec3::ZERO,
            diffuse: Vec3::ONE,
            specular: Vec3::ONE,
            attenuation: Vec3::X,
            spot_cutoff: 45.0,
            spot_exponent: 0.0,
            spot_penumbra: 0.0,
            cap_attenuation: false,
            casts_shadows: true,
            size: 0.5,
        }
    }
}

impl Light {
    /// The position in homogeneous coordinates, as OpenGL's `GL_POSITION` has it. For a light at infinity, w is 0.
    pub fn homogeneous(&self) -> Vec4 {
        match self.kind {
            LightKind::Directional => (-self.direction.normalize_or_zero()).extend(0.0),
            LightKind::Point | LightKind::Spot => self.position.extend(1.0),
        }
    }

    /// The lower limit on k₀ + k₁d + k₂d², by which attenuation divides the light.
    pub fn least_divisor(&self) -> f32 {
        if self.cap_attenuation { 1.0 } else { SMALLEST_DIVISOR }
    }

    /// Whether it is a spot whose cone leaves some directions dark.
    pub fn is_limited_to_cone(&self) -> bool {
        self.kind.has_cone() && self.spot_cutoff < CUTOFF_WITHOUT_CONE
    }

    /// Whether a point is inside the light's cone. `l` is the unit vector from the point to the light.
    #[cfg(feature = "app")]
    pub fn reaches(&self, l: Vec3) -> bool {
        !self.is_limited_to_cone() || self.cosine_from_axis(l) >= self.spot_cutoff.to_radians().cos()
    }

    /// −L·D: the cosine of the angle between the cone's axis D and the direction from the light to a point.
    #[cfg(feature = "app")]
    pub fn cosine_from_axis(&self, l: Vec3) -> f32 {
        -l.dot(self.direction.normalize_or_zero())
    }
}
