//! OpenGL 2.1's lighting equation, with one function for each of its terms. `assets/shaders/lighting.wgsl` is its
//! twin, with the same function names.

use bevy::math::Vec3;

use super::light::Light;
use super::microfacet::cook_torrance;
use super::surface::{Surface, halfway, mirror_direction};
use super::{LightKind, LightModel, Specular, saturate};

/// The three colours that one light adds to a point, and the factors that went into them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// The unit vector from the point to the light.
    pub l: Vec3,
    pub attenuation: f32,
    pub spot: f32,
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
}

/// max(x, 0)ⁿ, with 0⁰ = 1.
///
/// A negative base counts as 0, because its power would be NaN or would have the wrong sign.
pub fn power(base: f32, exponent: f32) -> f32 {
    if exponent == 0.0 {
        1.0
    } else if base <= 0.0 {
        0.0
    } else {
        base.powf(exponent)
    }
}

/// L, the unit vector from a point to the light.
///
/// For a light that lies exactly on the point, L is zero and not NaN.
#[inline]
pub fn toward_light(light: &Light, position: Vec3) -> Vec3 {
    match light.kind {
        LightKind::Directional => -light.direction.normalize_or_zero(),
        LightKind::Point | LightKind::Spot => (light.position - position).normalize_or_zero(),
    }
}

/// 1 / (k₀ + k₁d + k₂d²), where d is the distance to the light. It is 1 for a light at infinity.
///
/// The divisor can be 0 when k₀ is, so it has a lower limit.
#[inline]
pub fn attenuation(light: &Light, position: Vec3) -> f32 {
    let never_fades = light.attenuation == Vec3::X;
    if !light.kind.has_position() || never_fades {
        return 1.0;
    }
    let d = light.position.distance(position);
    1.0 / light.attenuation.dot(Vec3::new(1.0, d, d * d)).max(light.least_divisor())
}

/// 1 − 3s² + 2s³, where s goes from 0 to 1 across the penumbra. This is a falling smoothstep.
///
/// Finding s divides by the penumbra's width, so a spot with a hard edge is a special case.
pub fn spot_edge(light: &Light, l: Vec3) -> f32 {
    if light.spot_penumbra == 0.0 {
        return 1.0;
    }
    let degrees_from_axis = (-l).angle_between(light.direction).to_degrees();
    let s = ((degrees_from_axis - light.spot_cutoff) / light.spot_penumbra + 1.0).clamp(0.0, 1.0);
    1.0 - s * s * (3.0 - 2.0 * s)
}

/// (−L·D)^e × edge inside a spot's cone, where D is its axis, and 0 outside. It is 1 for a light with no cone.
#[inline]
pub fn spot_factor(light: &Light, l: Vec3) -> f32 {
    if !light.is_limited_to_cone() {
        return 1.0;
    }
    if !light.reaches(l) {
        return 0.0;
    }
    power(light.cosine_from_axis(l), light.spot_exponent) * spot_edge(light, l)
}

/// The cosine that is 1 at the centre of the highlight: R·V in Phong's model, and N·H in the others.
pub fn highlight_cosine(n: Vec3, l: Vec3, v: Vec3, model: &LightModel) -> f32 {
    match model.specular {
        Specular::Blinn | Specular::CookTorrance => n.dot(halfway(l, v)),
        Specular::Phong => mirror_direction(n, l).dot(v),
    }
}

/// max(cosine, 0)ⁿ, where n is the shininess. It is 0 where N·L ≤ 0, unless the model has backlit highlights.
///
/// Rounding can take the cosine a little past 1, and a large n would turn that into a large error.
pub fn specular_factor(surface: &Surface, l: Vec3, model: &LightModel) -> f32 {
    if surface.normal.dot(l) <= 0.0 && !model.backlit_highlights {
        return 0.0;
    }
    let cosine = highlight_cosine(surface.normal, l, surface.toward_viewer, model).min(1.0);
    power(cosine, surface.material.shininess)
}

/// What one light adds to a point:
///
/// - ambient = attenuation × spot × ka × La
/// - diffuse = attenuation × spot × max(N·L, 0) × kd × Ld, which is Lambert's cosine law
/// - specular = attenuation × spot × highlight × ks × Ls
#[inline(always)]
pub fn light_terms(light: &Light, surface: &Surface, model: &LightModel) -> Terms {
    let material = &surface.material;
    let l = toward_light(light, surface.position);
    let attenuation = attenuation(light, surface.position);
    let spot = spot_factor(light, l);
    let strength = attenuation * spot;

    // The highlight is the most expensive step, and most surfaces are matt.
    let highlight = if material.specular == Vec3::ZERO {
        Vec3::ZERO
    } else {
        match model.specular {
            Specular::CookTorrance => strength * cook_torrance(surface, l).highlight,
            Specular::Blinn | Specular::Phong => strength * specular_factor(surface, l, model) * material.specular,
        }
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

/// The colour of a pixel, from the sums over all lights and the texture. `primary` is OpenGL's primary colour: the
/// emission, ambient and diffuse terms.
#[inline]
pub fn combine(primary: Vec3, highlight: Vec3, texel: Vec3, model: &LightModel) -> Vec3 {
    if model.separate_specular {
        saturate(saturate(primary) * texel + saturate(highlight))
    } else {
        saturate(primary + highlight) * texel
    }
}

/// Clamps a vertex's primary colour and highlight, as Gouraud and flat shading do before they interpolate them.
///
/// Without a separate specular colour, OpenGL clamps only the sum. The highlight is then returned as what it adds to
/// that clamped sum, so that a specular map can still scale it at each pixel.
pub fn clamp_at_vertex(primary: Vec3, highlight: Vec3, model: &LightModel) -> (Vec3, Vec3) {
    let clamped_primary = saturate(primary);
    let clamped_highlight =
        if model.separate_specular { saturate(highlight) } else { saturate(primary + highlight) - clamped_primary };
    (clamped_primary, clamped_highlight)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optics::lighting::Material;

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
