//! The Cook-Torrance highlight, which models a surface as many tiny mirrors, the microfacets. It uses the GGX
//! distribution, Smith's masking and Schlick's Fresnel. `assets/shaders/lighting.wgsl` has its twin.

use std::f32::consts::PI;

use bevy::math::Vec3;

use super::surface::{Surface, halfway};

/// The lowest roughness that is used. At 0 the highlight would be a point of infinite brightness.
const LOWEST_ROUGHNESS: f32 = 0.03;
/// The smallest divisor in D. The divisor would be 0 where H is the zero vector.
const SMALLEST_DIVISOR: f32 = 1e-20;

/// The highlight for one light, and the factors that it is made of.
pub struct Microfacets {
    /// α, the square of the roughness.
    pub alpha: f32,
    /// D, the density of the microfacets that face along H, and so mirror the light toward the viewer.
    pub distribution: f32,
    /// G, the share of those that other microfacets hide neither from the light nor from the viewer.
    pub masking: f32,
    /// F, the share of the light that each of them reflects.
    pub fresnel: Vec3,
    /// π D G F / (4 N·V). The usual divisor also has N·L, which cancels the N·L of the incoming light. The factor π is
    /// there because OpenGL's diffuse term has no 1/π either.
    pub highlight: Vec3,
}

/// D = α² / (π ((N·H)² (α² − 1) + 1)²), the GGX or Trowbridge-Reitz distribution.
///
/// Near the peak, 1 − (N·H)² loses most of its digits. |N×H|² is the same number, and keeps them.
fn ggx(n: Vec3, h: Vec3, alpha: f32) -> f32 {
    let spread = n.cross(h).length_squared() + (n.dot(h) * alpha).powi(2);
    alpha * alpha / (PI * spread * spread).max(SMALLEST_DIVISOR)
}

/// G1 / c, where G1 = 2 c / (c + √(α² + (1 − α²) c²)) is Smith's masking for a direction whose cosine to N is c.
///
/// The division is done in the formula, so that the highlight is not 0 / 0 where the viewer sees the surface edge on.
fn smith_over_cosine(cosine: f32, alpha: f32) -> f32 {
    2.0 / (cosine + (alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine).sqrt())
}

/// F = F0 + (1 − F0) (1 − V·H)⁵, Schlick's approximation. `head_on` is F0, the share that is reflected at 0°.
fn schlick(head_on: Vec3, cosine: f32) -> Vec3 {
    head_on + (1.0 - head_on) * (1.0 - cosine.clamp(0.0, 1.0)).powi(5)
}

/// The highlight of a light in the direction `l`, with the material's specular colour ks as F0.
///
/// A black ks leaves the surface matt, as it does in the other models, although Schlick's formula would not.
pub fn cook_torrance(surface: &Surface, l: Vec3) -> Microfacets {
    let material = &surface.material;
    let n = surface.normal;
    let v = surface.toward_viewer;
    let h = halfway(l, v);
    let n_dot_l = n.dot(l).max(0.0);
    let n_dot_v = n.dot(v).max(0.0);
    let alpha = material.roughness.clamp(LOWEST_ROUGHNESS, 1.0).powi(2);

    let distribution = if n.dot(h) > 0.0 { ggx(n, h, alpha) } else { 0.0 };
    let masking_over_n_dot_v = n_dot_l * smith_over_cosine(n_dot_l, alpha) * smith_over_cosine(n_dot_v, alpha);
    let fresnel = if material.specular == Vec3::ZERO { Vec3::ZERO } else { schlick(material.specular, v.dot(h)) };

    let highlight = PI * distribution * masking_over_n_dot_v * fresnel / 4.0;
    Microfacets { alpha, distribution, masking: masking_over_n_dot_v * n_dot_v, fresnel, highlight }
}

/// The roughness whose highlight is about as wide as Blinn's with this shininess n. It follows from α² = 2 / (n + 2).
pub fn roughness_like(shininess: f32) -> f32 {
    (2.0 / (shininess + 2.0)).powf(0.25)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::optics::lighting::Material;

    /// The unit vector in the xz plane at an angle from the z axis.
    fn direction(degrees: f32) -> Vec3 {
        Vec3::new(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos())
    }

    fn microfacets_at(light_degrees: f32, viewer_degrees: f32, roughness: f32, head_on: f32) -> Microfacets {
        let material = Material { specular: Vec3::splat(head_on), roughness, ..Material::default() };
        let toward_viewer = direction(viewer_degrees);
        let surface = Surface { position: Vec3::ZERO, normal: Vec3::Z, toward_viewer, material };
        cook_torrance(&surface, direction(light_degrees))
    }

    /// The highlight without the cosine of the incoming light.
    fn reflectance(light_degrees: f32, viewer_degrees: f32, roughness: f32) -> f32 {
        microfacets_at(light_degrees, viewer_degrees, roughness, 0.3).highlight.x / light_degrees.to_radians().cos()
    }

    #[test]
    fn the_factors_are_those_worked_from_the_formula() {
        // The inputs are L and V in degrees from N, the roughness and F0. The results are D, G, F and the highlight.
        for (inputs, expected) in [
            ([0.0, 0.0, 0.5, 0.04], [5.093, 1.0, 0.04, 0.16]),
            ([-60.0, 60.0, 0.5, 0.04], [5.093, 0.916, 0.07, 0.5129]),
            ([-30.0, 50.0, 0.3, 0.9], [1.785, 0.9965, 0.9001, 1.956]),
            ([-80.0, 70.0, 0.8, 0.04], [0.7604, 0.2777, 0.2547, 0.1235]),
            ([20.0, 45.0, 1.0, 0.5], [1.0 / PI, 0.8027, 0.5, 0.1419]),
        ] {
            let [light, viewer, roughness, head_on]: [f32; 4] = inputs;
            let facets = microfacets_at(light, viewer, roughness, head_on);
            let factors = [facets.distribution, facets.masking, facets.fresnel.x, facets.highlight.x];
            for (factor, expected) in factors.iter().zip(expected) {
                assert!((factor / expected - 1.0f32).abs() < 1e-3, "{inputs:?}: {factor} is not {expected}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        /// This is Helmholtz reciprocity.
        #[test]
        fn light_and_eye_may_change_places(light in -85.0..85.0f32, eye in -85.0..85.0f32, roughness in 0.0..1.0f32) {
            let ratio = reflectance(light, eye, roughness) / reflectance(eye, light, roughness);
            prop_assert!((ratio - 1.0).abs() < 1e-3);
        }
    }
}
