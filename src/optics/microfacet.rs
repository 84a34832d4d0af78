//! Cook and Torrance's highlight, with GGX, Smith's masking and Schlick's Fresnel. `assets/shaders/lighting.wgsl`
//! has its twin.

use std::f32::consts::PI;

use bevy::math::Vec3;

use super::lighting::{Surface, halfway};

/// At 0 the highlight would be a point of infinite brightness.
const SMOOTHEST: f32 = 0.03;

/// The factors of the highlight.
pub struct Microfacets {
    pub alpha: f32,
    pub distribution: f32,
    pub masking: f32,
    pub fresnel: Vec3,
    /// π D G F / (4 N·V). The N·L of the incoming light cancels, and π is there because kd has no 1/π either.
    pub highlight: Vec3,
}

/// D = α² / (π ((N·H)² (α² − 1) + 1)²), by way of |N×H|², which keeps its digits near the peak.
fn ggx(n: Vec3, h: Vec3, alpha: f32) -> f32 {
    let spread = n.cross(h).length_squared() + (n.dot(h) * alpha).powi(2);
    alpha * alpha / (PI * spread * spread).max(1e-20)
}

/// G1 / cosine, where G1 = 2 c / (c + √(α² + (1 − α²) c²)).
fn smith_over_cosine(cosine: f32, alpha: f32) -> f32 {
    2.0 / (cosine + (alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine).sqrt())
}

/// F = F0 + (1 − F0) (1 − V·H)⁵
fn schlick(head_on: Vec3, cosine: f32) -> Vec3 {
    head_on + (1.0 - head_on) * (1.0 - cosine.clamp(0.0, 1.0)).powi(5)
}

/// ks is F0. A black one leaves the surface matt, as in the other models.
pub fn cook_torrance(surface: &Surface, l: Vec3) -> Microfacets {
    let (n, v, material) = (surface.normal, surface.toward_viewer, &surface.material);
    let (h, alpha) = (halfway(l, v), material.roughness.clamp(SMOOTHEST, 1.0).powi(2));
    let [to_light, to_viewer] = [l, v].map(|way| n.dot(way).max(0.0));
    let distribution = if n.dot(h) > 0.0 { ggx(n, h, alpha) } else { 0.0 };
    let masking_over_view = to_light * smith_over_cosine(to_light, alpha) * smith_over_cosine(to_viewer, alpha);
    let fresnel = if material.specular == Vec3::ZERO { Vec3::ZERO } else { schlick(material.specular, v.dot(h)) };
    let highlight = PI * distribution * masking_over_view * fresnel / 4.0;
    Microfacets { alpha, distribution, masking: masking_over_view * to_viewer, fresnel, highlight }
}

/// The roughness whose lobe is about as wide as Blinn's for a shininess.
pub fn roughness_like(shininess: f32) -> f32 {
    (2.0 / (shininess + 2.0)).powf(0.25)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::optics::lighting::Material;

    fn at(light: f32, viewer: f32, roughness: f32, head_on: f32) -> Microfacets {
        let way = |degrees: f32| Vec3::new(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos());
        let material = Material { specular: Vec3::splat(head_on), roughness, ..Material::default() };
        cook_torrance(
            &Surface { position: Vec3::ZERO, normal: Vec3::Z, toward_viewer: way(viewer), material },
            way(light),
        )
    }

    #[test]
    fn the_factors_are_those_worked_from_the_formula() {
        // L and V in degrees from N, the roughness and F0; then D, G, F and the highlight.
        for (given, worked) in [
            ([0.0, 0.0, 0.5, 0.04], [5.093, 1.0, 0.04, 0.16]),
            ([-60.0, 60.0, 0.5, 0.04], [5.093, 0.916, 0.07, 0.5129]),
            ([-30.0, 50.0, 0.3, 0.9], [1.785, 0.9965, 0.9001, 1.956]),
            ([-80.0, 70.0, 0.8, 0.04], [0.7604, 0.2777, 0.2547, 0.1235]),
            ([20.0, 45.0, 1.0, 0.5], [1.0 / PI, 0.8027, 0.5, 0.1419]),
        ] {
            let [light, viewer, roughness, head_on]: [f32; 4] = given;
            let found = at(light, viewer, roughness, head_on);
            for (found, worked) in
                [found.distribution, found.masking, found.fresnel.x, found.highlight.x].iter().zip(worked)
            {
                assert!((found / worked - 1.0f32).abs() < 1e-3, "{given:?}: {found} is not {worked}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn light_and_eye_may_change_places(one in -85.0..85.0f32, other in -85.0..85.0f32, roughness in 0.0..1.0f32) {
            let reflectance = |light: f32, viewer| at(light, viewer, roughness, 0.3).highlight.x / light.to_radians().cos();
            prop_assert!((reflectance(one, other) / reflectance(other, one) - 1.0).abs() < 1e-3);
        }
    }
}
