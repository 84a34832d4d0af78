//! The probe in the scene: its point, its vectors, and the ray to a light that is hidden.

use std::f32::consts::FRAC_PI_4;

use bevy_egui::egui::{Align2, Color32, Pos2, Shape, Stroke, Ui, Vec2, vec2};

use super::overlay::Overlay;
use crate::app::ui::{Tab, UiState, theme};
use crate::app::{prelude::*, viewport::Prober};
use crate::cpu::ProbedSurface;

/// In points, for one that is not foreshortened.
const LENGTH: f32 = 110.0;

pub fn vector_color(name: &str) -> Option<Color32> {
    let pink = Color32::from_rgb(240, 140, 235);
    let colors = [
        ("N", theme::AXES[1]),
        ("L", theme::ACCENT),
        ("V", theme::AXES[2]),
        ("R", theme::AXES[0]),
        ("H", pink),
        ("N0", Color32::from_gray(215)),
        ("T", Color32::from_rgb(255, 160, 110)),
        ("B", Color32::from_rgb(110, 230, 235)),
    ];
    colors.into_iter().find(|(known, _)| *known == name).map(|(_, color)| color)
}

pub fn show(_: InMut<Ui>, overlay: Res<Overlay>, prober: Res<Prober>, state: Res<UiState>) {
    if let Some(probe) = &prober.probe {
        let at = match probe.surface.as_ref().filter(|_| probe.is_hidden) {
            Some(surface) => overlay.project(surface.point),
            None => Some(overlay.rect.lerp_inside(prober.place.to_array())),
        };
        let Some(at) = at else { return };
        draw(&overlay, at, probe.surface.as_ref().filter(|_| state.tab != Tab::Compare));
    }
}

pub fn draw(overlay: &Overlay, at: Pos2, surface: Option<&ProbedSurface>) {
    if let Some(surface) = surface {
        bounces(surface, overlay);
        shadow_rays(surface, at, overlay);
        arrows(surface, at, overlay);
    }
    overlay.painter.circle_stroke(at, 5.0, Stroke::new(3.5, Color32::from_black_alpha(170)));
    overlay.painter.circle_stroke(at, 5.5, Stroke::new(1.5, Color32::WHITE));
}

/// Each has a length of its own, and the shorter lie on top, so none hides another that points the same way. R and H
/// are drawn for the first light only, or several lights would make a thicket.
fn arrows(surface: &ProbedSurface, at: Pos2, overlay: &Overlay) {
    let numbered = |number: usize| if surface.lights.len() > 1 { number.to_string() } else { String::new() };
    let lights = surface.lights.iter().zip(1..).map(|(light, number)| ("L", numbered(number), 1.25 * light.l));
    let mut others = vec![("N", surface.n), ("V", 0.9 * surface.v)];
    others.extend(surface.lights.first().into_iter().flat_map(|light| [("R", 0.8 * light.r), ("H", 0.6 * light.h)]));
    let frame =
        surface.log.bump.map(|it| [("T", 0.5 * it.tangent), ("B", 0.5 * it.bitangent), ("N0", 0.45 * it.plain)]);
    others.extend(frame.into_iter().flatten());

    let length = overlay.length_at(surface.point, LENGTH);
    let vectors = lights.chain(others.into_iter().map(|(name, vector)| (name, String::new(), vector)));
    let mut tips: Vec<(Pos2, String, Color32)> = vectors
        .filter_map(|(name, number, vector)| {
            Some((overlay.project(surface.point + vector * length)?, format!("{name}{number}"), vector_color(name)?))
        })
        .collect();
    tips.sort_by(|one, other| other.0.distance(at).total_cmp(&one.0.distance(at)));
    // V points at the eye, and so has no length in the picture.
    let is_seen = |tip: Pos2| tip.distance(at) > 8.0;
    let mut taken = vec![at];
    for (tip, _, color) in tips.iter().filter(|(tip, ..)| is_seen(*tip)) {
        overlay.arrow(at + (*tip - at).normalized() * 6.0, *tip, *color);
        taken.extend((1..=12).map(|step| at.lerp(*tip, step as f32 / 12.0)));
    }
    for (tip, name, color) in tips {
        let outward = if is_seen(tip) { (tip - at).angle() } else { FRAC_PI_4 };
        let turns = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0].map(|turn| Vec2::angled(outward + turn * FRAC_PI_4));
        let (room, nearest) = if is_seen(tip) { (14.0, 15.0) } else { (23.0, 25.0) };
        let mut spots = (0..6).flat_map(|step| turns.map(|way| tip + way * (nearest + 7.0 * step as f32)));
        let spot = spots.find(|spot| taken.iter().all(|other| other.distance(*spot) > room)).unwrap_or(tip);
        taken.extend([[-7.0, -7.0], [7.0, -7.0], [-7.0, 7.0], [7.0, 7.0]].map(|corner| spot + corner.into()));
        overlay.tag(spot, Align2::CENTER_CENTER, if is_seen(tip) { name } else { name + " ⊙" }, color);
    }
}

fn shadow_rays(surface: &ProbedSurface, at: Pos2, overlay: &Overlay) {
    for shadow in &surface.shadows {
        let Some(blocked) = overlay.project(shadow.point) else { continue };
        let light = &surface.lights[shadow.light];
        let beyond = shadow.point + light.l * overlay.length_at(shadow.point, 2.0 * LENGTH);
        let source = overlay.project(if !light.light.kind.has_position() { beyond } else { light.light.position });
        overlay.painter.extend(Shape::dashed_line(&[at, blocked], Stroke::new(1.5, Color32::WHITE), 5.0, 4.0));
        source.map(|source| overlay.painter.line_segment([blocked, source], Stroke::new(1.5, theme::ACCENT)));
        overlay.painter.circle(blocked, 3.5, theme::ERROR, Stroke::new(1.0, Color32::BLACK));
        // On the side away from the vectors, which lean from L toward R.
        let (away, anchor) =
            if blocked.x <= at.x { (-24.0, Align2::RIGHT_CENTER) } else { (24.0, Align2::LEFT_CENTER) };
        overlay.tag(blocked + vec2(away, 0.0), anchor, shadow.caster.clone(), Color32::WHITE);
    }
}

/// Each leg, with its number and weight where it ends.
fn bounces(surface: &ProbedSurface, overlay: &Overlay) {
    const MOST_TAGGED: usize = 6;
    let mut tags = Vec::new();
    for bounce in &surface.bounces {
        let beyond = bounce.from + bounce.direction * overlay.length_at(bounce.from, 1.5 * LENGTH).abs();
        let end = bounce.met.as_ref().map_or(beyond, |(_, point)| *point);
        // An end that is behind the camera has no place, so the leg is cut short.
        let seen_end = (0..12).find_map(|halved| overlay.project(bounce.from.lerp(end, 0.5f32.powi(halved))));
        let Some((from, to)) = overlay.project(bounce.from).zip(seen_end) else { continue };
        let color =
            if bounce.is_mirrored { Color32::from_rgb(110, 230, 235) } else { Color32::from_rgb(255, 245, 170) };
        overlay.arrow(from, to, color);
        let at = to + (to - from).normalized() * 30.0;
        if tags.len() < MOST_TAGGED && tags.iter().all(|(other, ..): &(Pos2, _, _)| other.distance(at) > 40.0) {
            tags.push((
                at,
                format!("{}: ×{}", bounce.depth, crate::cpu::explanation::number(bounce.weight.max_element())),
                color,
            ));
        }
    }
    tags.into_iter().for_each(|(at, text, color)| overlay.tag(at, Align2::CENTER_CENTER, text, color));
}
