//! The steps that add colours up into the one that is shown: the lights, the texture, the special views and bounces.

use bevy::math::Vec3;

use super::step::{Step, format_color, format_number, format_product, format_tuple};
use crate::base::tr;
use crate::cpu::probe::ProbedBounce;
use crate::cpu::shade::{WIREFRAME_DIMMING, WIREFRAME_GREY};
use crate::cpu::shading_log::{LitPoint, ShadingLog};
use crate::optics::decoded;
use crate::optics::lighting::{LightModel, Shading, saturate};

/// The most bounces that get a step of their own. The sum still includes them all.
const MAX_BOUNCES_SHOWN: usize = 24;
/// Two colours that differ by less than this share look the same in the three decimals that are shown.
const SHOWN_PRECISION: f32 = 1e-3;

/// The primary colour, the highlight, and how they are combined with the texture.
pub fn sum_steps(log: &ShadingLog, model: &LightModel, clamps: bool) -> Vec<Step> {
    let texel = multiplying_texel(log, model);
    let Some(first_point) = log.points.first() else {
        let numbers = format_product(log.primary, texel);
        return vec![Step::color_calculation(tr("probe-unlit"), "kd × texel", numbers, log.lit_color)];
    };

    let emission_texel = log.texels.emission.map(|texel| as_used(texel, model));
    let emission = times_texel(format_color(first_point.surface.material.emission), emission_texel);
    let mut steps = match model.shading {
        Shading::Gouraud => Vec::from(sums_over_corners(log, &emission)),
        Shading::PerPixel | Shading::Flat => Vec::from(sums_over_lights(log, first_point, emission, model)),
    };
    steps.push(combination_step(log, texel, model, clamps));
    steps
}

/// A colour texel as the equation uses it, which is decoded if the scene is lit in linear light.
pub fn as_used(texel: Vec3, model: &LightModel) -> Vec3 {
    if model.linear { decoded(texel) } else { texel }
}

/// The texel that multiplies the lit colour. It is white if there is no texture, or if that has been blended into kd.
pub fn multiplying_texel(log: &ShadingLog, model: &LightModel) -> Vec3 {
    match log.texels.texture {
        Some(texel) if log.diffuse_texel_share.is_none() => as_used(texel, model),
        Some(_) | None => Vec3::ONE,
    }
}

/// The whole ambient term at a point: the global ambient light, and that of every light.
pub fn ambient_at(point: &LitPoint, model: &LightModel) -> Vec3 {
    point.surface.material.ambient * model.ambient + point.terms.iter().map(|terms| terms.ambient).sum::<Vec3>()
}

/// How [`ambient_at`] is worked out.
pub fn ambient_step(point: &LitPoint, model: &LightModel) -> Step {
    let global = format_product(point.surface.material.ambient, model.ambient);
    let of_lights: Vec<Vec3> =
        point.terms.iter().map(|terms| terms.ambient).filter(|term| *term != Vec3::ZERO).collect();
    let formula = if of_lights.is_empty() { "ka × Ga" } else { "ka × Ga + Σ att × spot × ka × La" };
    let numbers = sum([global].into_iter().chain(of_lights.into_iter().map(format_color)));
    Step::color_calculation(tr("material-ambient"), formula, numbers, ambient_at(point, model))
}

/// The primary colour and the highlight under Gouraud shading, as weighted sums of the corners' colours.
fn sums_over_corners(log: &ShadingLog, emission: &str) -> [Step; 2] {
    let weighted =
        |corner: &LitPoint, value: Vec3| format!("{} × {}", format_number(corner.weight), format_color(value));

    // The corners' colours include the emission, unless it comes from a map.
    let mut primary = sum(log.points.iter().map(|corner| weighted(corner, corner.primary)));
    if log.texels.emission.is_some() {
        primary += &format!(" + {emission}");
    }

    let highlight = sum(log.points.iter().map(|corner| weighted(corner, corner.highlight)));
    let highlight = times_texel(format!("[{highlight}]"), log.texels.specular);
    [
        Step::color_calculation(tr("probe-primary"), "Σ w × primary", primary, log.primary),
        Step::color_calculation(tr("probe-highlight"), "Σ w × highlight", highlight, log.highlight),
    ]
}

/// The ambient term, the primary colour and the highlight of the one point that was lit, as sums over the lights.
fn sums_over_lights(log: &ShadingLog, point: &LitPoint, emission: String, model: &LightModel) -> [Step; 3] {
    let diffuse_terms = point.terms.iter().map(|terms| format_color(terms.diffuse));
    let primary = sum([emission, format_color(ambient_at(point, model))].into_iter().chain(diffuse_terms));

    let highlight = sum(point.terms.iter().map(|terms| format_color(terms.specular)));
    let highlight = times_texel(format!("[{highlight}]"), log.texels.specular);
    [
        ambient_step(point, model),
        Step::color_calculation(tr("probe-primary"), "ke + ambient + Σ diffuse", primary, log.primary),
        Step::color_calculation(tr("probe-highlight"), "Σ specular", highlight, log.highlight),
    ]
}

/// How the primary colour, the highlight and the texel become one colour.
fn combination_step(log: &ShadingLog, texel: Vec3, model: &LightModel, clamps: bool) -> Step {
    let primary = format_color(log.primary);
    let highlight = format_color(log.highlight);
    let texel = format_color(texel);
    let label = tr(if clamps { "probe-clamped" } else { "probe-sum" });
    let step = |formula: &str, numbers: String| Step::color_calculation(label, formula, numbers, log.lit_color);

    if clamps && model.separate_specular {
        let primary = format_color(saturate(log.primary));
        let highlight = format_color(saturate(log.highlight));
        step("clamp(clamp(primary) × texel + clamp(highlight))", format!("clamp({primary} × {texel} + {highlight})"))
    } else if clamps {
        step("clamp(primary + highlight) × texel", format!("clamp({primary} + {highlight}) × {texel}"))
    } else if model.separate_specular {
        step("primary × texel + highlight", format!("{primary} × {texel} + {highlight}"))
    } else {
        step("(primary + highlight) × texel", format!("({primary} + {highlight}) × {texel}"))
    }
}

/// Writes terms with plus signs between them. A sum of no terms is written as 0.
pub fn sum(terms: impl Iterator<Item = String>) -> String {
    let terms: Vec<String> = terms.collect();
    if terms.is_empty() { "0".to_owned() } else { terms.join(" + ") }
}

/// Writes a map's texel as one more factor of a term, if there is a map.
fn times_texel(term: String, texel: Option<Vec3>) -> String {
    match texel {
        Some(texel) => format!("{term} × {}", format_color(texel)),
        None => term,
    }
}

/// How the Normals view turns a normal into a colour.
///
/// The normal is found again from the colour, because the one in the probe may have been reversed for two-sided
/// lighting.
pub fn normals_view_steps(log: &ShadingLog) -> Vec<Step> {
    let normal = 2.0 * log.color - 1.0;
    let numbers = format!("0.5 × {} + 0.5", format_tuple(normal.as_ref()));
    vec![Step::color_calculation(tr("probe-shown"), "0.5 × N + 0.5", numbers, log.color)]
}

/// How the Wireframe view blends its line over the dimmed surface.
pub fn wireframe_view_steps(log: &ShadingLog) -> Vec<Step> {
    let w = format_number(log.edge_coverage);
    let formula = format!("(1 − w) × {WIREFRAME_DIMMING} × colour + w × {WIREFRAME_GREY}");
    let numbers = format!("(1 − {w}) × {WIREFRAME_DIMMING} × {} + {w} × {WIREFRAME_GREY}", format_color(log.lit_color));
    vec![
        Step::fact(tr("probe-line"), format!("w = {w}")),
        Step::color_calculation(tr("probe-shown"), formula, numbers, log.color),
    ]
}

/// What each reflected or refracted ray adds to the surface's own colour, and the sum.
///
/// `path_color` is the sum as the renderer made it. If clamping at some surface made that differ, it is shown too.
pub fn bounce_steps(bounces: &[ProbedBounce], local_color: Vec3, path_color: Vec3) -> Vec<Step> {
    let mut steps: Vec<Step> = bounces.iter().take(MAX_BOUNCES_SHOWN).map(bounce_step).collect();

    let added: Vec3 = bounces.iter().map(|bounce| bounce.weight * bounce.color).sum();
    let total = local_color + added;
    let numbers = format!("{} + {}", format_color(local_color), format_color(added));
    steps.push(Step::color_calculation(tr("probe-sum"), "colour + Σ weight × seen", numbers, total));

    if !path_color.abs_diff_eq(total, SHOWN_PRECISION * path_color.max_element().max(1.0)) {
        steps.push(Step::color(tr("probe-clamped"), path_color));
    }
    steps
}

fn bounce_step(bounce: &ProbedBounce) -> Step {
    let kind = tr(if bounce.is_mirrored { "probe-mirrored" } else { "probe-refracted" });
    // Where other steps show a formula, this one shows what the ray has hit.
    let object = match &bounce.hit {
        Some(hit) => hit.object.clone(),
        None => tr("render-background"),
    };
    let numbers = format_product(bounce.weight, bounce.color);
    let step =
        Step::color_calculation(format!("{} {kind}", bounce.depth), object, numbers, bounce.weight * bounce.color);
    Step { is_math: false, ..step }
}
