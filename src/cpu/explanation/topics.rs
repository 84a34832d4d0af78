//! The steps of what OpenGL's equation lacks: shadow maps, normal maps, microfacets and the two special views.

use bevy::math::{Vec2, Vec3};

use super::{Step, color, derived, fact, number, sample, tuple, vector};
use crate::base::{Choice, msg, tr};
use crate::cpu::shade::{WIREFRAME_DIMMING, WIREFRAME_GREY};
use crate::cpu::{shading_log::ShadingLog, shadow_maps::MapReading};
use crate::optics::lighting::{Surface, halfway};
use crate::optics::{microfacet::cook_torrance, normal_map::Bump, shadow_map::ShadowMaps};

fn worked(label: impl ToString, formula: impl Into<String>, numbers: String) -> Step {
    Step { numbers: vec![format!("= {numbers}")], ..fact(label, formula) }
}

/// A bias is often less than a thousandth.
fn fine(value: f32) -> String {
    format!("{value:.5}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn map_steps(reading: &MapReading, style: &ShadowMaps) -> Vec<Step> {
    let (lookup, stored) = (&reading.lookup, reading.map_depth);
    let (texel, side) = (lookup.texel(Vec2::ZERO), style.resolution);
    let face = reading.face_name().map(|face| format!(", {face}")).unwrap_or_default();
    let slope = number(lookup.slope.abs().element_sum());
    let bias = format!("{} × {} × (1 + {slope}) = {}", number(style.bias), fine(lookup.texel_width), fine(lookup.bias));
    let held = if stored.is_finite() { fine(stored) } else { "∞".to_owned() };
    let (sign, verdict) =
        if stored < lookup.depth - lookup.bias { (">", "probe-blocked") } else { ("≤", "probe-lit") };
    let share = msg!("probe-filtered", share = number(reading.visibility), filter = style.filter.label());
    vec![
        fact(tr("probe-texel"), format!("({}, {}) / {side}×{side}{face}", texel.x, texel.y)),
        fact(tr("probe-map-depth"), &held),
        fact(tr("probe-own-depth"), fine(lookup.depth)),
        worked(tr("shadows-bias"), "bias × texel × (1 + slope)", bias),
        fact(
            tr("probe-test"),
            format!("{} − {} {sign} {held}: {}", fine(lookup.depth), fine(lookup.bias), tr(verdict)),
        ),
        Step { swatch: Some(Vec3::splat(reading.visibility)), ..fact(tr("probe-arriving"), share.to_string()) },
    ]
}

/// The surface's own normal, even where lighting would turn it round.
pub fn normals_view_step(log: &ShadingLog) -> Step {
    let normal = 2.0 * log.color - 1.0;
    derived(tr("probe-shown"), "0.5 × N + 0.5", format!("0.5 × {} + 0.5", tuple(normal.as_ref())), log.color)
}

pub fn wireframe_view_steps(log: &ShadingLog) -> Vec<Step> {
    let line = number(log.edge_coverage);
    let formula = format!("(1 − w) × {WIREFRAME_DIMMING} × colour + w × {WIREFRAME_GREY}");
    let numbers = format!("(1 − {line}) × {WIREFRAME_DIMMING} × {} + {line} × {WIREFRAME_GREY}", color(log.lit_color));
    vec![fact(tr("probe-line"), format!("w = {line}")), derived(tr("probe-shown"), formula, numbers, log.color)]
}

pub fn bump_steps(bump: &Bump, texel: Vec3) -> Vec<Step> {
    vec![
        vector("N0", bump.plain),
        vector("T", bump.tangent),
        vector("B", bump.bitangent),
        sample(tr("probe-texel"), texel),
        worked("(x, y, z)", tr("probe-unpacked"), tuple(bump.local.as_ref())),
        worked("N", "normalize(x T + y B + z N0)", tuple(bump.normal().as_ref())),
    ]
}

/// With the numbers of the highlight, up to the light's own colour.
pub fn microfacet_steps(surface: &Surface, l: Vec3) -> (Vec<Step>, String) {
    let (n, v, facets) = (surface.normal, surface.toward_viewer, cook_torrance(surface, l));
    let (h, head_on) = (halfway(l, v), color(surface.material.specular));
    let (distribution, masking, to_viewer) = (number(facets.distribution), number(facets.masking), number(n.dot(v)));
    let steps = vec![
        worked("α", "roughness²", fine(facets.alpha)),
        worked("D", "α² / (π ((N·H)² (α² − 1) + 1)²)", format!("{distribution}, N·H = {}", fine(n.dot(h)))),
        worked("G", "G1(N·L) × G1(N·V)", format!("G1({}) × G1({to_viewer}) = {masking}", number(n.dot(l)))),
        derived(
            "F".into(),
            "ks + (1 − ks) (1 − V·H)^5",
            format!("{head_on} + (1 − {head_on}) × (1 − {})^5", number(v.dot(h))),
            facets.fresnel,
        ),
    ];
    (steps, format!("π × {distribution} × {masking} × {} / (4 × {to_viewer})", color(facets.fresnel)))
}
