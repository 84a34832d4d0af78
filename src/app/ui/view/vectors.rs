//! Draws the probe in the picture: a ring at its point, and an arrow for each of its vectors.

use std::f32::consts::FRAC_PI_4;

use bevy_egui::egui::{self, Align2, Color32, Pos2, Stroke, Ui, vec2};

use super::overlay::Overlay;
use super::{LightingVector, lobe, rays};
use crate::app::prelude::*;
use crate::app::ui::{UiState, theme};
use crate::app::viewport::Prober;
use crate::cpu::ProbedSurface;

/// The length on the screen of a unit vector that is not foreshortened.
pub const UNIT_LENGTH: f32 = 110.0;
/// In a low picture, a unit vector is no longer than this share of its height, so that the arrows' labels stay inside.
const MAX_UNIT_SHARE: f32 = 0.26;
/// An arrow that looks no longer than this points at the viewer, as V does. It gets only its label.
const MAX_HEAD_ON_LENGTH: f32 = 8.0;
/// An arrow starts this far from the probed position, outside the ring.
const ARROW_START: f32 = 6.0;
/// Labels keep away from this many positions along each arrow.
const SAMPLES_PER_ARROW: u32 = 12;
/// They also keep away from the corners of a square around each earlier label, which has this half side.
const LABEL_HALF_SIDE: f32 = 7.0;

/// The directions in which a label is tried, in eighths of a turn from its arrow's own direction.
const LABEL_TURNS: [f32; 8] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
/// A label is tried on this many circles around its arrow's tip.
const LABEL_CIRCLES: u32 = 6;
/// Each of those circles is this much larger than the one before it.
const LABEL_CIRCLE_GAP: f32 = 7.0;
const USUAL_LABEL: LabelSpacing = LabelSpacing { first_radius: 15.0, clearance: 14.0 };
/// The label of an arrow that points at the viewer is wider, since it has a symbol that says so.
const HEAD_ON_LABEL: LabelSpacing = LabelSpacing { first_radius: 25.0, clearance: 23.0 };

struct LabelSpacing {
    /// The least distance from the arrow's tip to the label's centre.
    first_radius: f32,
    /// The least distance from the label's centre to anything that is drawn already.
    clearance: f32,
}

pub fn show(_: InMut<Ui>, overlay: Res<Overlay>, prober: Res<Prober>, state: Res<UiState>, active: Res<ActiveScene>) {
    let Some(probe) = &prober.probe else { return };
    let probe = &probe.clone().renamed(|name| active.scene.translated_name(name));
    let position = match &probe.surface {
        Some(surface) if probe.is_hidden => overlay.project(surface.point),
        _ => Some(overlay.rect.lerp_inside(prober.place.to_array())),
    };
    let Some(position) = position else { return };

    // A comparison is about the pixel's colours, so it shows only the ring.
    let surface = if state.tab.compares() { None } else { probe.surface.as_ref() };
    if surface.is_some() && !state.hides_lobe {
        lobe::draw(&overlay, probe);
    }
    draw(&overlay, position, surface);
}

/// Draws a ring at the probed position, and the rays and vectors of the surface if there is one.
pub fn draw(overlay: &Overlay, position: Pos2, surface: Option<&ProbedSurface>) {
    if let Some(surface) = surface {
        rays::draw_bounces(overlay, surface);
        rays::draw_shadow_rays(overlay, surface, position);
        draw_arrows(overlay, position, arrows_of(overlay, surface));
    }
    draw_ring(overlay, position);
}

/// Draws the ring, and only the vectors that have these symbols.
pub fn draw_only(overlay: &Overlay, position: Pos2, surface: &ProbedSurface, symbols: &[&str]) {
    let mut arrows = arrows_of(overlay, surface);
    arrows.retain(|arrow| symbols.contains(&arrow.label.as_str()));
    draw_arrows(overlay, position, arrows);
    draw_ring(overlay, position);
}

/// The length on the screen of a unit vector in this picture.
pub fn unit_length(overlay: &Overlay) -> f32 {
    UNIT_LENGTH.min(MAX_UNIT_SHARE * overlay.rect.height())
}

fn draw_ring(overlay: &Overlay, position: Pos2) {
    overlay.painter.circle_stroke(position, 5.0, Stroke::new(3.5, theme::MARKER_RIM));
    overlay.painter.circle_stroke(position, 5.5, Stroke::new(1.5, Color32::WHITE));
}

/// One vector, as it shows on the screen.
struct Arrow {
    tip: Pos2,
    label: String,
    color: Color32,
}

impl Arrow {
    fn is_head_on(&self, origin: Pos2) -> bool {
        self.tip.distance(origin) <= MAX_HEAD_ON_LENGTH
    }
}

/// Projects the surface's vectors. Each kind has its own length, so that none hides another that points the same way.
fn arrows_of(overlay: &Overlay, surface: &ProbedSurface) -> Vec<Arrow> {
    let unit_length = overlay.scene_length(surface.point, unit_length(overlay));
    let mut arrows = Vec::new();
    let mut add = |kind: LightingVector, suffix: &str, vector: Vec3| {
        if let Some(tip) = overlay.project(surface.point + vector * unit_length) {
            arrows.push(Arrow { tip, label: format!("{}{suffix}", kind.symbol()), color: kind.color() });
        }
    };

    for (index, light) in surface.lights.iter().enumerate() {
        let number = if surface.lights.len() > 1 { (index + 1).to_string() } else { String::new() };
        add(LightingVector::ToLight, &number, 1.25 * light.l);
    }
    add(LightingVector::Normal, "", surface.n);
    add(LightingVector::ToViewer, "", 0.9 * surface.v);
    // R and H are drawn only for one light, or there would be too many arrows to read.
    if let Some(light) = surface.light() {
        add(LightingVector::Reflection, "", 0.8 * light.r);
        add(LightingVector::Halfway, "", 0.6 * light.h);
    }
    if let Some(bump) = &surface.log.bump {
        add(LightingVector::Tangent, "", 0.5 * bump.tangent);
        add(LightingVector::Bitangent, "", 0.5 * bump.bitangent);
        add(LightingVector::UnmappedNormal, "", 0.45 * bump.surface_normal);
    }
    arrows
}

/// Draws the arrows with the shorter ones on top, and then puts each label where nothing else is.
fn draw_arrows(overlay: &Overlay, origin: Pos2, mut arrows: Vec<Arrow>) {
    arrows.sort_by(|first, second| second.tip.distance(origin).total_cmp(&first.tip.distance(origin)));

    let mut occupied = vec![origin];
    for arrow in arrows.iter().filter(|arrow| !arrow.is_head_on(origin)) {
        overlay.arrow(origin + (arrow.tip - origin).normalized() * ARROW_START, arrow.tip, arrow.color);
        for sample in 1..=SAMPLES_PER_ARROW {
            occupied.push(origin.lerp(arrow.tip, sample as f32 / SAMPLES_PER_ARROW as f32));
        }
    }

    for arrow in arrows {
        let position = label_position(&arrow, origin, &occupied);
        for corner in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)] {
            occupied.push(position + corner * LABEL_HALF_SIDE);
        }
        let text = if arrow.is_head_on(origin) { arrow.label + " ⊙" } else { arrow.label };
        overlay.tag(position, Align2::CENTER_CENTER, text, arrow.color);
    }
}

/// Searches outward from an arrow's tip for a free position. If there is none, the label lies on the tip.
fn label_position(arrow: &Arrow, origin: Pos2, occupied: &[Pos2]) -> Pos2 {
    let is_head_on = arrow.is_head_on(origin);
    let spacing = if is_head_on { HEAD_ON_LABEL } else { USUAL_LABEL };
    let outward_angle = if is_head_on { FRAC_PI_4 } else { (arrow.tip - origin).angle() };

    for circle in 0..LABEL_CIRCLES {
        let radius = spacing.first_radius + LABEL_CIRCLE_GAP * circle as f32;
        for turn in LABEL_TURNS {
            let candidate = arrow.tip + egui::Vec2::angled(outward_angle + turn * FRAC_PI_4) * radius;
            if occupied.iter().all(|other| other.distance(candidate) > spacing.clearance) {
                return candidate;
            }
        }
    }
    arrow.tip
}
