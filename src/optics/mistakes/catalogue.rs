//! Every classic mistake: its ID and what it does. Rows with one ID are forms of one mistake, and of two that draw
//! the same picture the earlier is taken to be the likelier.
//!
//! A new one is a row here, `mistake-ID` in each locale, and a scene that shows it in `diagnose/tests.rs`.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::{Darkens, Effect, Effect::*, Lit};
use crate::optics::lighting::{self, LightKind, Shading, Specular, Terms, highlight_cosine, power};
use crate::optics::{FovAxis, Lens};

/// The diffuse term for a cosine.
fn diffuse(lit: &Lit, terms: &Terms, cosine: f32) -> Vec3 {
    terms.attenuation * terms.spot * cosine * lit.surface.material.diffuse * lit.light.diffuse
}

/// The highlight for a cosine's power. Microfacets have no such power to get wrong.
fn specular(lit: &Lit, terms: &Terms, powered: f32) -> Vec3 {
    if lit.model.specular.uses_microfacets() {
        return terms.specular;
    }
    let shows = lit.model.backlit_highlights || lit.surface.normal.dot(terms.l) > 0.0;
    terms.attenuation
        * terms.spot
        * f32::from(shows)
        * powered.min(1e9)
        * lit.surface.material.specular
        * lit.light.specular
}

/// The highlight for any L and V, of unit length or not.
fn highlight(lit: &Lit, terms: &Terms, l: Vec3, v: Vec3) -> Vec3 {
    specular(lit, terms, power(highlight_cosine(lit.surface.normal, l, v, &lit.model), lit.surface.material.shininess))
}

/// With a normal that is too long, the cosine passes 1.
fn uncapped_highlight(lit: &Lit, terms: &mut Terms) {
    terms.specular = highlight(lit, terms, terms.l, lit.surface.toward_viewer);
}

fn long_l(lit: &Lit, terms: &Terms) -> Vec3 {
    let is_placed = lit.light.kind.has_position();
    terms.l * if is_placed { lit.light.position - lit.surface.position } else { lit.light.direction }.length()
}

/// As an integer power does it: an even one is positive, and an odd one keeps the sign.
fn unclamped_highlight(lit: &Lit, terms: &mut Terms) {
    let cosine = highlight_cosine(lit.surface.normal, terms.l, lit.surface.toward_viewer, &lit.model);
    terms.specular = specular(
        lit,
        terms,
        Some(cosine.powf(lit.surface.material.shininess)).filter(|it| !it.is_nan()).unwrap_or(0.0),
    );
}

/// Mirrored through the point: L turns round, while the distance and the cone stay as they were.
fn reverse_light(Lit { light, surface, .. }: &mut Lit) {
    (light.position, light.direction) = (2.0 * surface.position - light.position, -light.direction);
}

fn as_direction(light: &mut lighting::Light, _: &Lens) {
    if light.kind.has_position() {
        (light.kind, light.direction) = (LightKind::Directional, -light.position);
    }
}

/// At its true distance, so that it still fades.
fn as_fading_direction(Lit { light, surface, .. }: &mut Lit) {
    light.position = surface.position + light.position.normalize_or_zero() * light.position.distance(surface.position);
}

fn as_point(light: &mut lighting::Light, position: Vec3) {
    if !light.kind.has_position() {
        (light.kind, light.position, light.attenuation) = (LightKind::Point, position, Vec3::X);
    }
}

fn in_eye_space(light: &mut lighting::Light, lens: &Lens) {
    (light.position, light.direction) =
        (lens.camera.position + lens.axes * light.position, lens.axes * light.direction);
}

fn without_cone(light: &mut lighting::Light, _: &Lens) {
    light.spot_cutoff = 180.0;
}

fn half_tangent(degrees: f32) -> f32 {
    (degrees.min(179.0).to_radians() / 2.0).tan()
}

/// Half of all points, much as rounding picks them.
fn is_unlucky(point: Vec3) -> bool {
    point.to_array().into_iter().fold(0u32, |hash, it| (hash.rotate_left(13) ^ it.to_bits()).wrapping_mul(0x9e37_79b1))
        >> 31
        == 0
}

#[rustfmt::skip]
pub static CATALOGUE: &[(&str, &[Effect])] = &[
    // What is left out.
    ("no-shadows", &[ShadowRay(|shadow| shadow.range = 0.0..0.0)]),
    ("no-reflections", &[Rules(|rules| rules.turns[0] = false)]),
    ("no-textures", &[Uv(|_| None)]),
    ("no-ambient", &[Point(|point| point.surface.material.ambient = Vec3::ZERO)]),
    ("no-specular", &[Before(|lit| lit.light.specular = Vec3::ZERO)]),
    ("ambient-only", &[Before(|lit| (lit.light.diffuse, lit.light.specular) = (Vec3::ZERO, Vec3::ZERO))]),
    ("no-diffuse", &[Before(|lit| lit.light.diffuse = Vec3::ZERO)]),
    ("no-attenuation", &[Before(|lit| lit.light.attenuation = Vec3::X)]),
    ("no-refraction", &[Rules(|rules| rules.turns[1] = false)]),

    // The picture.
    ("gamma", &[Stored(|color| color.max(Vec3::ZERO).powf(1.0 / 2.2))]),
    ("gamma", &[Stored(|color| color.max(Vec3::ZERO).map(f32::sqrt))]),
    ("gamma", &[Stored(|color| color.map(bevy::color::Srgba::gamma_function_inverse))]),
    // On bytes, which shows in the dark tones.
    ("gamma", &[Stored(|color| ((color.max(Vec3::ZERO) * 255.0 + 0.001).floor() / 255.0).powf(1.0 / 2.2))]),
    ("gamma", &[Stored(|color| ((color.max(Vec3::ZERO) * 255.0).round() / 255.0).powf(1.0 / 2.2))]),
    ("wraparound", &[
        Rules(|rules| rules.clamps = false),
        Stored(|color| (color.max(Vec3::ZERO) * 255.0).round() % 256.0 / 255.0),
    ]),
    ("swapped-channels", &[Stored(|color| color.zyx())]),
    ("upside-down", &[Rules(|rules| rules.upside_down = true)]),
    ("mirrored", &[Camera(|camera, _| camera.left_handed ^= true)]),
    ("stretched", &[Camera(|camera, _| camera.aspect = 1.0)]),
    ("stretched", &[Camera(|camera, aspect| camera.aspect = 1.0 / aspect)]),
    ("stretched", &[Camera(|camera, aspect| camera.aspect = match camera.fov_axis {
        FovAxis::Vertical => half_tangent(camera.fov * aspect) / half_tangent(camera.fov),
        FovAxis::Horizontal => half_tangent(camera.fov) / half_tangent(camera.fov / aspect),
    })]),

    // Lights.
    ("reversed-light", &[Before(reverse_light)]),
    ("reversed-light", &[Before(reverse_light), ShadowRay(|shadow| shadow.direction *= -1.0)]),
    ("last-light-only", &[Sum(|sum| sum.terms = Terms { ambient: sum.terms.ambient, ..sum.last })]),
    ("last-light-only", &[Sum(|sum| sum.terms = Terms { ambient: sum.terms.ambient, ..sum.last_reaching })]),
    ("last-light-only", &[Sum(|sum| sum.terms = sum.last)]),
    ("light-as-direction", &[Aim(as_direction), Light(as_direction)]),
    ("light-as-direction", &[Light(as_direction)]),
    ("light-as-direction", &[Aim(as_direction), Before(as_fading_direction)]),
    ("light-as-direction", &[Before(as_fading_direction)]),
    ("light-as-point", &[Aim(|light, _| as_point(light, Vec3::ZERO)), Light(|light, _| as_point(light, Vec3::ZERO))]),
    ("light-as-point", &[Light(|light, _| as_point(light, Vec3::ZERO))]),
    ("light-as-point", &[Aim(|it, _| as_point(it, -it.direction)), Light(|it, _| as_point(it, -it.direction))]),
    ("light-as-point", &[Aim(|it, _| as_point(it, it.direction)), Light(|it, _| as_point(it, it.direction))]),
    ("light-in-eye-space", &[Aim(in_eye_space), Light(in_eye_space)]),
    ("light-in-eye-space", &[Light(in_eye_space)]),
    ("spot-as-point", &[Aim(without_cone), Light(without_cone)]),
    ("ambient-untinted", &[Point(|point| point.surface.material.ambient = Vec3::ONE)]),
    ("ambient-per-light", &[Point(|point| point.ambient *= point.lights as f32)]),

    // The two cosines.
    ("other-specular", &[Rules(|rules| rules.model.specular = match rules.model.specular {
        Specular::Blinn => Specular::Phong,
        Specular::Phong | Specular::CookTorrance => Specular::Blinn,
    })]),
    ("other-viewer", &[Rules(|rules| rules.model.local_viewer ^= true)]),
    ("backlit-highlights", &[Rules(|rules| rules.model.backlit_highlights = true)]),
    ("negative-diffuse", &[After(|lit, terms| terms.diffuse = diffuse(lit, terms, lit.surface.normal.dot(terms.l)))]),
    
    ("absolute-diffuse", &[After(|lit, terms| terms.diffuse = diffuse(lit, terms, lit.surface.normal.dot(terms.l).abs()))]),
    ("unnormalized-light", &[After(|lit, terms| {
        terms.diffuse = diffuse(lit, terms, lit.surface.normal.dot(long_l(lit, terms)).max(0.0));
        terms.specular = highlight(lit, terms, long_l(lit, terms), lit.surface.toward_viewer);
    })]),
    ("unnormalized-light", &[After(|lit, terms| if lit.light.kind.has_position() {
        terms.diffuse = diffuse(lit, terms, lit.surface.normal.dot(long_l(lit, terms)).max(0.0));
        terms.specular = highlight(lit, terms, long_l(lit, terms), lit.surface.toward_viewer);
    })]),
    ("unnormalized-light", &[After(|lit, terms| terms.specular = highlight(lit, terms, long_l(lit, terms), lit.surface.toward_viewer))]),
    ("unnormalized-light", &[After(|lit, terms| terms.diffuse = diffuse(lit, terms, lit.surface.normal.dot(long_l(lit, terms)).max(0.0)))]),
    ("unnormalized-view", &[After(|lit, terms| {
        terms.specular = highlight(lit, terms, terms.l, lit.surface.toward_viewer * lit.viewer.distance(lit.surface.position));
    })]),
    ("unnormalized-half", &[After(|lit @ Lit { surface, .. }, terms| if lit.model.specular.raises_half_vector_cosine() {
        terms.specular = specular(lit, terms, power(surface.normal.dot(terms.l + surface.toward_viewer), surface.material.shininess));
    })]),
    ("unnormalized-half", &[After(|lit @ Lit { surface, .. }, terms| if lit.model.specular.raises_half_vector_cosine() {
        terms.specular = specular(lit, terms, power(surface.normal.dot(terms.l + surface.toward_viewer) / 2.0, surface.material.shininess));
    })]),
    ("reversed-view", &[Before(|lit| lit.surface.toward_viewer *= -1.0)]),
    ("reversed-reflection", &[After(|lit, terms| if lit.model.specular.uses_mirror_direction() {
        terms.specular = highlight(lit, terms, -terms.l, lit.surface.toward_viewer);
    })]),
    ("unclamped-specular", &[After(unclamped_highlight)]),
    ("tinted-highlight", &[Point(|point| point.surface.material.specular *= point.surface.material.diffuse)]),

    // Normals and textures.
    ("per-vertex", &[Rules(|rules| rules.model.shading = Shading::Gouraud)]),
    ("unnormalized-normals", &[Rules(|rules| rules.normalizes = false)]),
    ("untransformed-normals", &[Normal(|normal| (*normal.world_from_mesh * normal.own).normalize_or_zero())]),
    ("object-space-normals", &[Normal(|normal| normal.own)]),
    ("scaled-normals", &[Normal(|normal| *normal.normal_from_mesh * normal.own), Rules(|rules| rules.normalizes = false), After(uncapped_highlight)]),
    ("scaled-normals", &[Normal(|normal| *normal.world_from_mesh * normal.own), Rules(|rules| rules.normalizes = false), After(uncapped_highlight)]),
    ("normals-as-colours", &[Paint(|normal| normal * 0.5 + 0.5), Rules(|rules| rules.turns = [false; 2])]),
    ("normals-as-colours", &[Paint(Vec3::abs), Rules(|rules| rules.turns = [false; 2])]),
    ("normals-as-colours", &[Paint(|normal| normal), Rules(|rules| rules.turns = [false; 2])]),
    ("mirrored-texture", &[Uv(|uv| Some(Vec2::new(1.0 - uv.x, uv.y)))]),
    ("mirrored-texture", &[Uv(|uv| Some(Vec2::new(uv.x, 1.0 - uv.y)))]),
    ("mirrored-texture", &[Uv(|uv| Some(1.0 - uv))]),

    // Shadows.
    ("shadow-acne", &[ShadowRay(|shadow| shadow.meets_itself = !shadow.planar && is_unlucky(shadow.point + shadow.direction))]),
    ("shadow-past-light", &[ShadowRay(|shadow| if !shadow.planar { shadow.range.end = f32::MAX })]),
    ("shadow-hides-ambient", &[Sum(|sum| if sum.reaching == 0 && sum.hidden > 0 { sum.terms = Terms::default() })]),
    ("shadow-hides-ambient", &[Sum(|sum| if sum.hidden > 0 { sum.terms = Terms::default() })]),
    ("highlight-in-shadow", &[Before(|lit| lit.visibility[1] = 1.0)]),
    ("double-shadow", &[ShadowRay(|shadow| shadow.darkens = Darkens::PerCaster)]),
    // In a program that culls no faces, a caster's far side darkens too.
    ("double-shadow", &[ShadowRay(|shadow| shadow.darkens = Darkens::PerFace)]),
    ("false-shadow", &[ShadowRay(|shadow| if shadow.planar { (shadow.range.end, shadow.both_ways) = (f32::MAX, true) })]),

    // The rarer ones.
    ("no-point-lights", &[Light(|light, _| if light.kind.has_position() { (light.diffuse, light.specular) = (Vec3::ZERO, Vec3::ZERO) })]),
    ("tinted-ambient", &[Point(|point| point.surface.material.ambient *= point.surface.material.diffuse)]),
    ("inverted-attenuation", &[After(|_, terms| {
        let undone = terms.attenuation.powi(-2);
        (terms.ambient, terms.diffuse, terms.specular) = (terms.ambient * undone, terms.diffuse * undone, terms.specular * undone);
    })]),
    ("camera-view-in-mirrors", &[Point(|point| point.surface.toward_viewer = point.toward_camera)]),
    ("spot-shadow-along-axis", &[ShadowRay(|shadow| if shadow.light.kind.has_cone() {
        shadow.direction = -shadow.light.direction.normalize_or_zero();
    })]),
    ("flipped-green", &[Bump(|normal| normal.with_y(-normal.y))]),
];
