//! Every classic mistake: its ID and what it does. Rows with one ID are forms of one mistake.
//!
//! A new one is a row here, `mistake-ID` in each locale, and a scene that shows it in `diagnose/tests.rs`.

use bevy::math::{Vec3, Vec3Swizzles};

use super::{Darkens, Effect, Effect::*, Lit};
use crate::optics::lighting::{Shading, Specular, Terms};

/// The diffuse term for a cosine.
fn diffuse(lit: &Lit, terms: &Terms, cosine: f32) -> Vec3 {
    terms.attenuation * terms.spot * cosine * lit.surface.material.diffuse * lit.light.diffuse
}

#[rustfmt::skip]
pub static CATALOGUE: &[(&str, &[Effect])] = &[
    // Mirrored through the point: L turns round, while the distance and the cone stay as they were.
    ("reversed-light", &[Before(|Lit { light, surface, .. }| {
        (light.position, light.direction) = (2.0 * surface.position - light.position, -light.direction);
    })]),
    ("unnormalized-normals", &[Rules(|rules| rules.normalizes = false)]),
    ("other-specular", &[Rules(|rules| rules.model.specular = match rules.model.specular {
        Specular::Blinn => Specular::Phong,
        Specular::Phong => Specular::Blinn,
    })]),
    ("other-viewer", &[Rules(|rules| rules.model.local_viewer ^= true)]),
    ("per-vertex", &[Rules(|rules| rules.model.shading = Shading::Gouraud)]),
    ("gamma", &[Stored(|color| color.max(Vec3::ZERO).powf(1.0 / 2.2))]),
    ("no-ambient", &[Rules(|rules| rules.model.ambient = Vec3::ZERO), Light(|light| light.ambient = Vec3::ZERO)]),
    ("backlit-highlights", &[Rules(|rules| rules.model.backlit_highlights = true)]),
    ("negative-diffuse", &[After(|lit, terms| terms.diffuse = diffuse(lit, terms, lit.surface.normal.dot(terms.l)))]),
    ("wraparound", &[
        Rules(|rules| rules.clamps = false),
        Stored(|color| (color.max(Vec3::ZERO) * 255.0).round() % 256.0 / 255.0),
    ]),
    ("untransformed-normals", &[Normal(|normal| (*normal.world_from_mesh * normal.own).normalize_or_zero())]),
    ("swapped-channels", &[Stored(|color| color.zyx())]),
    ("upside-down", &[Rules(|rules| rules.upside_down = true)]),
    ("double-shadow", &[ShadowRay(|shadow| shadow.darkens = Darkens::PerCaster)]),
    // In a program that culls no faces, a caster's far side darkens too.
    ("double-shadow", &[ShadowRay(|shadow| shadow.darkens = Darkens::PerFace)]),
    ("false-shadow", &[ShadowRay(|shadow| if shadow.planar { (shadow.range.end, shadow.both_ways) = (f32::MAX, true) })]),
];
