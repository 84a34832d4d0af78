//! OpenGL 2.1's lighting equation. `assets/shaders/lighting.wgsl` is its twin, with the same function names.

use bevy::math::{Vec3, Vec4};

use super::microfacet::cook_torrance;
use crate::base::choices;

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
        /// N·H, as in OpenGL.
        Blinn = "blinn",
        /// R·V, as in Phong's paper.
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
    pub(crate) fn raises_half_vector_cosine(self) -> bool {
        match self {
            Self::Blinn => true,
            Self::Phong | Self::CookTorrance => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub kind: LightKind,
    pub position: Vec3,
    /// The way it shines; of any length.
    pub direction: Vec3,
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
    /// Constant, linear and quadratic.
    pub attenuation: Vec3,
    /// Degrees from the cone's axis; 180 is no cone.
    pub spot_cutoff: f32,
    pub spot_exponent: f32,
    /// Degrees inside the cutoff over which the light fades.
    pub spot_penumbra: f32,
    /// Whether attenuation may only dim it.
    pub cap_attenuation: bool,
    pub casts_shadows: bool,
    /// Its width, for soft shadows.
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
    /// OpenGL's `GL_POSITION`: w is 0 for a light at infinity.
    pub fn homogeneous(&self) -> Vec4 {
        match self.kind {
            LightKind::Directional => (-self.direction.normalize_or_zero()).extend(0.0),
            LightKind::Point | LightKind::Spot => self.position.extend(1.0),
        }
    }

    pub fn least_divisor(&self) -> f32 {
        if self.cap_attenuation { 1.0 } else { 1e-20 }
    }

    /// Whether it is a spot whose cone leaves some directions dark. A cutoff of 180° lights all of them.
    pub fn is_limited_to_cone(&self) -> bool {
        self.kind.has_cone() && self.spot_cutoff < 180.0
    }

    /// Whether the point from which `l` leads to the light is inside its cone.
    pub fn reaches(&self, l: Vec3) -> bool {
        !self.is_limited_to_cone() || -l.dot(self.direction.normalize_or_zero()) >= self.spot_cutoff.to_radians().cos()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
    pub emission: Vec3,
    pub shininess: f32,
    pub roughness: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            ambient: Vec3::splat(0.2),
            diffuse: Vec3::splat(0.8),
            specular: Vec3::ZERO,
            emission: Vec3::ZERO,
            shininess: 0.0,
            roughness: Self::ROUGHNESS,
        }
    }
}

impl Material {
    pub const ROUGHNESS: f32 = 0.5;

    pub fn blend(corners: &[Self], weights: Vec3) -> Self {
        let color = |of: fn(&Self) -> Vec3| (0..3).map(|corner| of(&corners[corner]) * weights[corner]).sum();
        Self {
            ambient: color(|it| it.ambient),
            diffuse: color(|it| it.diffuse),
            specular: color(|it| it.specular),
            emission: color(|it| it.emission),
            shininess: (0..3).map(|corner| corners[corner].shininess * weights[corner]).sum(),
            roughness: (0..3).map(|corner| corners[corner].roughness * weights[corner]).sum(),
        }
    }
}

/// The settings that OpenGL calls the light model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightModel {
    pub ambient: Vec3,
    pub shading: Shading,
    pub specular: Specular,
    pub local_viewer: bool,
    pub separate_specular: bool,
    pub backlit_highlights: bool,
    /// Whether a normal that faces away from the viewer is turned round.
    pub two_sided: bool,
    /// Whether textures are decoded, and the result encoded.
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

impl LightModel {
    /// The choices that OpenGL starts with.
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

/// A point to be lit.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub position: Vec3,
    pub normal: Vec3,
    pub toward_viewer: Vec3,
    pub material: Material,
}

/// What one light adds, with the factors that it came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    pub l: Vec3,
    pub attenuation: f32,
    pub spot: f32,
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
}

/// xⁿ for x ≥ 0, with 0⁰ = 1.
pub fn power(base: f32, exponent: f32) -> f32 {
    match (base, exponent) {
        (_, 0.0) => 1.0,
        (..=0.0, _) => 0.0,
        _ => base.powf(exponent),
    }
}

#[inline]
pub fn toward_light(light: &Light, position: Vec3) -> Vec3 {
    match light.kind {
        LightKind::Directional => -light.direction.normalize_or_zero(),
        LightKind::Point | LightKind::Spot => (light.position - position).normalize_or_zero(),
    }
}

/// 1 / (k₀ + k₁d + k₂d²), and 1 for a light at infinity.
#[inline]
pub fn attenuation(light: &Light, position: Vec3) -> f32 {
    if !light.kind.has_position() || light.attenuation == Vec3::X {
        return 1.0;
    }
    let d = light.position.distance(position);
    1.0 / light.attenuation.dot(Vec3::new(1.0, d, d * d)).max(light.least_divisor())
}

/// 1 − 3s² + 2s³, where s goes from 0 to 1 across the penumbra.
pub fn spot_edge(light: &Light, l: Vec3) -> f32 {
    if light.spot_penumbra == 0.0 {
        return 1.0;
    }
    let angle = (-l).angle_between(light.direction).to_degrees();
    let s = ((angle - light.spot_cutoff) / light.spot_penumbra + 1.0).clamp(0.0, 1.0);
    1.0 - s * s * (3.0 - 2.0 * s)
}

pub fn spot_factor(light: &Light, l: Vec3) -> f32 {
    match (light.is_limited_to_cone(), light.reaches(l)) {
        (false, _) => 1.0,
        (true, false) => 0.0,
        (true, true) => power(-l.dot(light.direction.normalize_or_zero()), light.spot_exponent) * spot_edge(light, l),
    }
}

pub fn mirror_direction(n: Vec3, l: Vec3) -> Vec3 {
    2.0 * n.dot(l) * n - l
}

pub fn halfway(l: Vec3, v: Vec3) -> Vec3 {
    (l + v).normalize_or_zero()
}

/// N·H or R·V.
pub fn highlight_cosine(n: Vec3, l: Vec3, v: Vec3, model: &LightModel) -> f32 {
    match model.specular {
        Specular::Blinn | Specular::CookTorrance => n.dot(halfway(l, v)),
        Specular::Phong => mirror_direction(n, l).dot(v),
    }
}

pub fn specular_factor(surface: &Surface, l: Vec3, model: &LightModel) -> f32 {
    if surface.normal.dot(l) <= 0.0 && !model.backlit_highlights {
        return 0.0;
    }
    power(highlight_cosine(surface.normal, l, surface.toward_viewer, model).min(1.0), surface.material.shininess)
}

#[inline(always)]
pub fn light_terms(light: &Light, surface: &Surface, model: &LightModel) -> Terms {
    let l = toward_light(light, surface.position);
    let (attenuation, spot) = (attenuation(light, surface.position), spot_factor(light, l));
    let (strength, material) = (attenuation * spot, &surface.material);
    // The power is the dearest step, and most surfaces are matt.
    let highlight = match model.specular {
        _ if material.specular == Vec3::ZERO => Vec3::ZERO,
        Specular::CookTorrance => strength * cook_torrance(surface, l).highlight,
        Specular::Blinn | Specular::Phong => strength * specular_factor(surface, l, model) * material.specular,
    };
    Terms {
        l,
        attenuation,
        spot,
        ambient: strength * material.ambient * light.ambient,
        diffuse: strength * surface.normal.dot(l).max(0.0) * material.diffuse * light.diffuse,
        specular: highlight * light.specular,
    }
}

pub fn saturate(color: Vec3) -> Vec3 {
    color.clamp(Vec3::ZERO, Vec3::ONE)
}

pub fn combine(primary: Vec3, highlight: Vec3, texel: Vec3, model: &LightModel) -> Vec3 {
    if model.separate_specular {
        saturate(saturate(primary) * texel + saturate(highlight))
    } else {
        saturate(primary + highlight) * texel
    }
}

/// Clamps a vertex's two colours. With a single colour, the highlight is what it adds to the clamped sum, so that
/// a specular map can still scale it at each pixel.
pub fn clamp_at_vertex(primary: Vec3, highlight: Vec3, model: &LightModel) -> (Vec3, Vec3) {
    let clamped = saturate(primary);
    (clamped, if model.separate_specular { saturate(highlight) } else { saturate(primary + highlight) - clamped })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shiny(shininess: f32) -> Surface {
        let material = Material { specular: Vec3::ONE, shininess, ..Material::default() };
        Surface { position: Vec3::ZERO, normal: Vec3::Y, toward_viewer: Vec3::Y, material }
    }

    #[test]
    fn a_light_sixty_degrees_off_gives_the_textbook_terms() {
        let light = Light {
            position: Vec3::new(3f32.sqrt(), 1.0, 0.0),
            attenuation: Vec3::new(0.0, 0.0, 0.5),
            ..Light::default()
        };
        let blinn = light_terms(&light, &shiny(2.0), &LightModel::default());
        assert!((blinn.diffuse.x - 0.5 * 0.5 * 0.8).abs() < 1e-6);
        assert!((blinn.specular.x - 0.5 * 0.75).abs() < 1e-6);
        let phong =
            light_terms(&light, &shiny(2.0), &LightModel { specular: Specular::Phong, ..LightModel::default() });
        assert!((phong.specular.x - 0.5 * 0.25).abs() < 1e-6);
    }

    #[test]
    fn the_far_side_has_a_highlight_only_on_request() {
        let light = Light { position: Vec3::new(1.0, -0.1, 0.0), ..Light::default() };
        assert_eq!(light_terms(&light, &shiny(0.0), &LightModel::default()).specular, Vec3::ZERO);
        let backlit = LightModel { backlit_highlights: true, ..LightModel::default() };
        assert_eq!(light_terms(&light, &shiny(0.0), &backlit).specular, Vec3::ONE);
    }

    #[test]
    fn a_light_on_the_surface_gives_finite_terms() {
        let light = Light { attenuation: Vec3::Z, ..Light::default() };
        let terms = light_terms(&light, &shiny(8.0), &LightModel::default());
        assert_eq!(terms.ambient + terms.diffuse + terms.specular, Vec3::ZERO);
    }
}
