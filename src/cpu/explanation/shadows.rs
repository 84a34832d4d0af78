//! The steps of a test against a shadow map, and those of a planar shadow.

use bevy::math::{Vec2, Vec3};

use super::step::{Step, format_color, format_number, format_precise_number, format_tuple};
use crate::base::{Choice, msg, tr};
use crate::cpu::probe::PlanarShadow;
use crate::cpu::shadow_maps::MapReading;
use crate::optics::lighting::Light;
use crate::optics::shadow_map::ShadowMaps;
use crate::scene::Shadows;

/// The texel that was read, the two depths, the bias, the comparison, and the result after filtering.
pub fn shadow_map_steps(reading: &MapReading, settings: &ShadowMaps) -> Vec<Step> {
    let lookup = &reading.lookup;
    let texel = lookup.texel(Vec2::ZERO);
    let side = settings.resolution;
    let face = reading.face_name().map(|face| format!(", {face}")).unwrap_or_default();

    let map_depth =
        if reading.map_depth.is_finite() { format_precise_number(reading.map_depth) } else { "∞".to_owned() };
    let depth = format_precise_number(lookup.depth);
    let bias = format_precise_number(lookup.bias);
    let slope = format_number(lookup.slope.abs().element_sum());
    let texel_width = format_precise_number(lookup.texel_width);
    let bias_numbers = format!("{} × {texel_width} × (1 + {slope}) = {bias}", format_number(settings.bias));

    let comparison = if lookup.is_behind(reading.map_depth) {
        format!("{depth} − {bias} > {map_depth}: {}", tr("probe-blocked"))
    } else {
        format!("{depth} − {bias} ≤ {map_depth}: {}", tr("probe-lit"))
    };
    let filtered = msg!("probe-filtered", share = format_number(reading.visibility), filter = settings.filter.label());

    vec![
        Step::fact(tr("probe-texel"), format!("({}, {}) / {side}×{side}{face}", texel.x, texel.y)),
        Step::fact(tr("probe-map-depth"), map_depth),
        Step::fact(tr("probe-own-depth"), depth),
        Step::calculation(tr("shadows-bias"), "bias × texel × (1 + slope)", bias_numbers),
        Step::fact(tr("probe-test"), comparison),
        Step::fact(tr("probe-arriving"), filtered.to_string()).with_swatch(Vec3::splat(reading.visibility)),
    ]
}

/// The plane, the light, their shadow matrix, and the blend of the shadow's colour over `color_before`.
pub fn planar_shadow_steps(shadow: &PlanarShadow, light: &Light, settings: &Shadows, color_before: Vec3) -> Vec<Step> {
    let opacity = format_number(settings.opacity);
    let blend =
        format!("(1 − {opacity}) × {} + {opacity} × {}", format_color(color_before), format_color(settings.color));
    vec![
        Step::fact(tr("probe-plane"), format!("N = {}", format_tuple(shadow.plane.as_ref()))),
        Step::fact(tr("tab-light"), format!("L = {}", format_tuple(light.homogeneous().as_ref()))),
        Step { matrix: Some(shadow.matrix), is_math: true, ..Step::fact(tr("probe-matrix"), "M = (N·L) I − L N^T") },
        Step::color_calculation(tr("probe-blend"), "(1 − a) × colour + a × shadow", blend, shadow.blended_color),
    ]
}
