//! Says where an unexplained picture is off and where it is right, in the terms of the scene.
//!
//! The regions are chosen by greedy set cover: the feature of the scene that best accounts for the off cells is named
//! first, and then the one that best accounts for those that remain.

use std::collections::BTreeSet;

use bevy::math::{IVec2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::cells::{Cell, Cells, Feature};
use super::drawing::Drawing;
use super::grid::pixel_center;
use super::target::Target;
use crate::base::choices;

/// The most findings for one picture. A longer list would not tell the user where to start.
const MAX_FINDINGS: usize = 3;
/// No more findings are made once at most one in this many off cells remains. So few may be noise.
const NEGLIGIBLE_REST_DIVISOR: usize = 12;
/// The most bodies that are considered for a finding, which limits the time in a large scene.
const MAX_BODIES: usize = 64;
/// The power of the recall in a feature's merit. It is high, so that a feature which holds most off cells wins.
const RECALL_POWER: i32 = 2;
/// The power of the precision in that merit. It is low, because a fault may show in only a part of a feature.
const PRECISION_POWER: f32 = 0.5;
/// A feature is named only if its merit, which runs from 0 to 1, is above this. Less may be chance.
const MIN_MERIT: f32 = 0.08;
/// A feature that covers this share of all surfaces or more says nothing about where the fault is.
const MAX_SURFACE_SHARE: f32 = 0.9;
/// The rate of off cells outside a feature must be less than this share of the rate inside it, or the fault is not
/// particular to the feature.
const MAX_OUTSIDE_RATE_SHARE: f32 = 0.6;

/// If the findings leave out more than one in this many off cells, they would mislead, and the picture is said to be
/// off everywhere.
const LARGE_REST_DIVISOR: usize = 5;
/// The same is said if the off cells outnumber this share of all surfaces, and no single finding covers them.
const EVERYWHERE_SHARE: f32 = 0.85;

/// A feature is said to be right only if it has at least this many cells. With fewer, a fault could be overlooked.
const MIN_AGREEING_CELLS: usize = 30;
/// Fewer than one in this many of its cells may then be off. A few are, where it borders on the fault.
const AGREEING_CELLS_PER_OFF_CELL: usize = 30;

/// A region is too dark, or too bright, if fewer than one in this many of its cells are off in the other direction.
const CELLS_PER_EXCEPTION: usize = 10;
/// Its brightness is reported only if that is wrong by more than this share. A smaller error is one of hue.
const MIN_BRIGHTNESS_ERROR: f32 = 0.03;

choices! {
    /// A kind of place in a picture.
    #[derive(Serialize, Deserialize)]
    pub enum Region {
        Outlines = "outlines",
        Background = "background",
        Shadows = "shadows",
        Highlights = "highlights",
        Reflections = "reflections",
        Textures = "textures",
        Object = "object",
        Light = "light",
        Everywhere = "everywhere",
    }
}

/// A region in which the picture is off.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub place: Region,
    /// The name of the object or the light.
    pub name: Option<String>,
    /// A pixel that is worth probing, in the whole picture's coordinates.
    pub pixel: UVec2,
    /// The picture's brightness there divided by the correct brightness, if it is all off in the same direction.
    pub ratio: Option<f32>,
    /// The segments of a line around the region, in the whole picture's coordinates.
    pub outline: Vec<[Vec2; 2]>,
}

/// Where a picture is off, and where it is right.
#[derive(Default)]
pub struct Findings {
    pub findings: Vec<Finding>,
    /// The regions in which it is right. Here, `Light` stands for plain diffuse light.
    pub agreeing: Vec<Region>,
}

/// The one finding for a picture whose outlines are in the wrong place. `correct` is our drawing of the scene.
pub fn for_wrong_outlines(target: &Target, correct: &Drawing) -> Findings {
    let cells = Cells::new(target, correct);
    let finding = describe(target, Region::Outlines, &cells.off(), cells.side);
    Findings { findings: vec![finding], agreeing: Vec::new() }
}

/// The findings for a picture whose outlines are in the right place. `correct` is our drawing of the scene.
pub fn for_wrong_colors(target: &Target, correct: &Drawing) -> Findings {
    let cells = Cells::new(target, correct);
    let off_cells = cells.off();
    let everywhere = || vec![describe(target, Region::Everywhere, &off_cells, cells.side)];
    if off_cells.is_empty() {
        return Findings { findings: everywhere(), agreeing: Vec::new() };
    }

    let findings = cover_off_cells(target, &cells).unwrap_or_else(everywhere);
    let agreeing = agreeing_regions(target, correct, &cells, &findings);
    Findings { findings, agreeing }
}

/// A feature that a finding could name.
struct Suspect {
    feature: Feature,
    cell_count: f32,
}

impl Suspect {
    /// How well it accounts for the off cells that remain, from 0 to 1. It should hold most of them, and little else.
    fn merit(&self, remaining: &[&Cell]) -> f32 {
        let covered = remaining.iter().filter(|cell| cell.has(self.feature)).count() as f32;
        let recall = covered / remaining.len() as f32;
        let precision = covered / self.cell_count.max(1.0);
        recall.powi(RECALL_POWER) * precision.powf(PRECISION_POWER)
    }
}

/// The findings that together cover the off cells. Returns None if the picture is better described as off everywhere.
fn cover_off_cells(target: &Target, cells: &Cells) -> Option<Vec<Finding>> {
    let suspects = suspects(target, cells);
    let mut remaining = cells.off();
    let off_count = remaining.len();

    let mut findings = Vec::new();
    while findings.len() < MAX_FINDINGS && remaining.len() * NEGLIGIBLE_REST_DIVISOR > off_count {
        let Some(feature) = best_suspect(&suspects, &remaining) else { break };
        let covered: Vec<&Cell> = remaining.extract_if(.., |cell| cell.has(feature)).collect();
        let finding = describe(target, feature.region(), &covered, cells.side);
        findings.push(Finding { name: name_of(target, feature), ..finding });
    }

    let leaves_out_much = remaining.len() * LARGE_REST_DIVISOR > off_count;
    let is_nearly_all_off = off_count as f32 > EVERYWHERE_SHARE * cells.count_on_surfaces() as f32;
    if leaves_out_much || (is_nearly_all_off && findings.len() > 1) { None } else { Some(findings) }
}

/// The features that would tell the user something, with the preferred ones first.
fn suspects(target: &Target, cells: &Cells) -> Vec<Suspect> {
    let off_cells = cells.off();
    let lights = 0..target.resolved.lights.len();
    let off_bodies: BTreeSet<usize> = off_cells.iter().filter_map(|cell| cell.breakdown.body).collect();

    let mut features = vec![Feature::Background, Feature::Highlights, Feature::Reflections, Feature::Textures];
    features.extend(lights.clone().map(Feature::ShadowsOf));
    features.push(Feature::Shadows);
    features.extend(off_bodies.into_iter().take(MAX_BODIES).map(Feature::Body));
    features.extend(lights.map(Feature::LitBy));

    let surface_count = cells.count_on_surfaces() as f32;
    let mut suspects = Vec::new();
    for feature in features {
        let cell_count = cells.count(feature) as f32;
        let off_inside = cells.count_off(feature) as f32;
        let rate_outside = (off_cells.len() as f32 - off_inside) / (surface_count - cell_count).max(1.0);
        let locates_fault = cell_count < MAX_SURFACE_SHARE * surface_count
            && rate_outside < MAX_OUTSIDE_RATE_SHARE * off_inside / cell_count.max(1.0);
        // Each of these points to one part of a program, however much of the picture it covers.
        let always_tells = matches!(feature, Feature::Background | Feature::Textures | Feature::Reflections);
        if locates_fault || always_tells {
            suspects.push(Suspect { feature, cell_count });
        }
    }
    suspects
}

/// The feature with the highest merit, if that is high enough. In a tie, the earlier one wins.
fn best_suspect(suspects: &[Suspect], remaining: &[&Cell]) -> Option<Feature> {
    let mut best = None;
    let mut merit_to_beat = MIN_MERIT;
    for suspect in suspects {
        let merit = suspect.merit(remaining);
        if merit > merit_to_beat {
            best = Some(suspect.feature);
            merit_to_beat = merit;
        }
    }
    best
}

/// The name of the object or the light that a feature belongs to.
fn name_of(target: &Target, feature: Feature) -> Option<String> {
    let resolved = &target.resolved;
    match feature {
        Feature::Body(body) => Some(resolved.bodies[body].label.clone()),
        Feature::ShadowsOf(light) | Feature::LitBy(light) => {
            let (index_in_scene, _) = resolved.lights[light];
            Some(resolved.scene.lights[index_in_scene].label(index_in_scene))
        }
        Feature::Background
        | Feature::Highlights
        | Feature::Reflections
        | Feature::Textures
        | Feature::Shadows
        | Feature::PlainDiffuse => None,
    }
}

/// The regions that the picture has right, and that no finding names.
fn agreeing_regions(target: &Target, correct: &Drawing, cells: &Cells, findings: &[Finding]) -> Vec<Region> {
    let is_named = |region: Region| findings.iter().any(|finding| finding.place == region);
    let mut agreeing = Vec::new();

    // An object that differs all over, or that shows where the background should, may be missing or extra.
    let may_lack_object = is_named(Region::Object) || is_named(Region::Background);
    if !may_lack_object && target.has_every_outline_of(&correct.pixels) {
        agreeing.push(Region::Outlines);
    }

    for feature in
        [Feature::PlainDiffuse, Feature::Highlights, Feature::Shadows, Feature::Reflections, Feature::Textures]
    {
        let cell_count = cells.count(feature);
        let is_right = cells.count_off(feature) * AGREEING_CELLS_PER_OFF_CELL < cell_count;
        if cell_count >= MIN_AGREEING_CELLS && is_right && !is_named(feature.region()) {
            agreeing.push(feature.region());
        }
    }
    agreeing
}

/// The finding for some off cells, without a name. `side` is the side of a cell, in pixels.
fn describe(target: &Target, place: Region, cells: &[&Cell], side: u32) -> Finding {
    let shape = CellShape::new(cells);
    // The pixel to probe should lie well inside the region, and be as wrong as possible.
    let innermost = cells.iter().max_by_key(|cell| (shape.count_around(cell.position), cell.excess));
    let pixel = innermost.map_or(target.size() / 2, |cell| cell.pixel);

    let in_picture = |corner: Vec2| target.position_in_picture(corner * side as f32);
    let borders = cells.iter().flat_map(|cell| shape.borders_of(cell.position));
    Finding {
        place,
        name: None,
        pixel: target.pixel_in_picture(pixel),
        ratio: if place == Region::Outlines { None } else { brightness_ratio(cells) },
        outline: borders.map(|ends| ends.map(in_picture)).collect(),
    }
}

/// The picture's brightness divided by the correct brightness, if nearly all the cells err in the same direction.
fn brightness_ratio(cells: &[&Cell]) -> Option<f32> {
    let darker_count = cells.iter().filter(|cell| cell.seen.element_sum() < cell.drawn.element_sum()).count();
    let exception_count = darker_count.min(cells.len() - darker_count);
    if exception_count * CELLS_PER_EXCEPTION >= cells.len() {
        return None;
    }

    let seen: f32 = cells.iter().map(|cell| cell.seen.element_sum()).sum();
    let drawn: f32 = cells.iter().map(|cell| cell.drawn.element_sum()).sum();
    let ratio = seen / drawn.max(1.0);
    ((ratio - 1.0).abs() > MIN_BRIGHTNESS_ERROR).then_some(ratio)
}

/// The shape that some cells form together.
struct CellShape {
    positions: BTreeSet<[i32; 2]>,
}

impl CellShape {
    fn new(cells: &[&Cell]) -> Self {
        Self { positions: cells.iter().map(|cell| cell.position.to_array()).collect() }
    }

    fn contains(&self, position: IVec2) -> bool {
        self.positions.contains(&position.to_array())
    }

    /// How many of the 3×3 cells around a position are in the shape.
    fn count_around(&self, position: IVec2) -> usize {
        let offsets = (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)));
        offsets.filter(|offset| self.contains(position + *offset)).count()
    }

    /// The sides of a cell that lie on the border of the shape. Each is given by its two ends, measured in cells.
    fn borders_of(&self, position: IVec2) -> Vec<[Vec2; 2]> {
        let center = pixel_center(position.as_uvec2());
        let mut borders = Vec::new();
        for outward in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            if !self.contains(position + outward) {
                let diagonals = [outward + outward.perp(), outward - outward.perp()];
                borders.push(diagonals.map(|diagonal| center + diagonal.as_vec2() / 2.0));
            }
        }
        borders
    }
}
