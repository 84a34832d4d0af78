//! Divides the picture into square cells, and says for each one whether it is off and what the scene has there.

use bevy::math::{IVec2, UVec2, Vec3};

use super::drawing::Drawing;
use super::findings::Region;
use super::grid::{FULL_LEVEL, all_pixels, levels_at};
use super::target::Target;
use crate::cpu::PixelBreakdown;

/// The picture is divided into at most about this many cells. That is fine enough to outline a region, and quick.
const MAX_CELLS: f32 = 20_000.0;
/// A highlight, a reflection or a light is present in a cell if it adds more than this many levels. Less is not seen.
const FAINT_LEVELS: f32 = 2.0;

/// A light can be seen to be missing only where it adds more than this many levels, which is well above the noise.
const MIN_MISSING_LEVELS: f32 = 8.0;
/// The levels by which such a cell may differ from our drawing without the light. That allows for noise.
const MISSING_LIGHT_NOISE: f32 = 4.0;
/// This share of the light's own levels is allowed as well, since a larger change is predicted less exactly.
const MISSING_LIGHT_ERROR_SHARE: f32 = 0.08;
/// A missing light is a false shadow only if fewer than one in this many of its cells are off. Otherwise the fault is
/// in the light itself.
const LIT_CELLS_PER_FALSE_SHADOW: usize = 2;

/// Something in the scene that covers some of the cells. Lights are numbered among those that are on.
#[derive(Clone, Copy)]
pub enum Feature {
    Background,
    Highlights,
    Reflections,
    Textures,
    /// The shadows of one light: both those that the scene has, and those that only the picture has.
    ShadowsOf(usize),
    /// The shadows of all lights.
    Shadows,
    /// The body with this index.
    Body(usize),
    /// The surfaces that one light reaches.
    LitBy(usize),
    /// The surfaces that have no highlight, reflection or shadow.
    PlainDiffuse,
}

impl Feature {
    /// The kind of region, as the user is told it.
    pub fn region(self) -> Region {
        match self {
            Self::Background => Region::Background,
            Self::Highlights => Region::Highlights,
            Self::Reflections => Region::Reflections,
            Self::Textures => Region::Textures,
            Self::ShadowsOf(_) | Self::Shadows => Region::Shadows,
            Self::Body(_) => Region::Object,
            Self::LitBy(_) | Self::PlainDiffuse => Region::Light,
        }
    }
}

/// One cell. Its worst pixel stands for it, so that no small fault falls between the samples.
pub struct Cell {
    /// Its column and row.
    pub position: IVec2,
    pub pixel: UVec2,
    /// What the correct colour of that pixel is made of.
    pub breakdown: PixelBreakdown,
    /// The correct colour, in levels.
    pub drawn: Vec3,
    /// The picture's colour, in levels.
    pub seen: Vec3,
    /// By how many levels the pixel is beyond what is allowed.
    pub excess: u8,
    /// The lights of which the picture has a shadow here although the scene has none.
    false_shadows: Vec<usize>,
}

impl Cell {
    pub fn is_off(&self) -> bool {
        self.excess > 0
    }

    pub fn is_on_surface(&self) -> bool {
        self.breakdown.body.is_some()
    }

    pub fn has(&self, feature: Feature) -> bool {
        let breakdown = &self.breakdown;
        let is_visible = |color: Vec3| color.max_element() > FAINT_LEVELS / FULL_LEVEL;
        match feature {
            Feature::Background => !self.is_on_surface(),
            Feature::Highlights => is_visible(breakdown.highlight),
            Feature::Reflections => is_visible(breakdown.bounced),
            Feature::Textures => breakdown.is_textured,
            Feature::ShadowsOf(light) => self.is_shadowed(light) || self.false_shadows.contains(&light),
            Feature::Shadows => (0..breakdown.lights.len()).any(|light| self.has(Feature::ShadowsOf(light))),
            Feature::Body(body) => breakdown.body == Some(body),
            Feature::LitBy(light) => is_visible(self.added_by(light)),
            Feature::PlainDiffuse => {
                let others = [Feature::Background, Feature::Highlights, Feature::Reflections, Feature::Shadows];
                !others.into_iter().any(|other| self.has(other))
            }
        }
    }

    /// The colour that a light adds here, out of 1. The background gets none.
    fn added_by(&self, light: usize) -> Vec3 {
        self.breakdown.lights.get(light).map_or(Vec3::ZERO, |contribution| contribution.added)
    }

    /// Whether the scene has a shadow of this light here.
    fn is_shadowed(&self, light: usize) -> bool {
        self.breakdown.lights.get(light).is_some_and(|contribution| contribution.is_shadowed)
    }

    /// Whether the picture has the colour that the scene would have here without this light.
    fn lacks_light(&self, light: usize) -> bool {
        let added = self.added_by(light) * FULL_LEVEL;
        let without_light = (self.drawn - added).max(Vec3::ZERO);
        let allowed_error = MISSING_LIGHT_NOISE + MISSING_LIGHT_ERROR_SHARE * added.max_element();
        self.is_off() && added.max_element() > MIN_MISSING_LEVELS && self.seen.abs_diff_eq(without_light, allowed_error)
    }
}

/// All the cells of a picture.
pub struct Cells {
    /// The side of a cell, in pixels.
    pub side: u32,
    pub all: Vec<Cell>,
}

impl Cells {
    /// `correct` is our drawing of the correct scene.
    pub fn new(target: &Target, correct: &Drawing) -> Self {
        let side = (target.area() / MAX_CELLS).sqrt().ceil() as u32;
        let difference = &correct.difference;
        let has_clumps = difference.has_clumps();
        let excess_at = |pixel: UVec2| {
            let is_ignored = has_clumps && !difference.clumped.at(pixel);
            if is_ignored { 0 } else { difference.excess.at(pixel) }
        };
        let worst_pixel = |position: UVec2| {
            let pixels = all_pixels(UVec2::splat(side)).map(|offset| position * side + offset);
            pixels.max_by_key(|pixel| excess_at(*pixel))
        };
        let pixels: Vec<UVec2> = all_pixels(target.size() / side).filter_map(worst_pixel).collect();

        let mut all = Vec::new();
        for (&pixel, breakdown) in pixels.iter().zip(target.breakdowns_at(&pixels)) {
            all.push(Cell {
                position: (pixel / side).as_ivec2(),
                pixel,
                breakdown,
                drawn: levels_at(&correct.pixels, pixel),
                seen: levels_at(&target.seen, pixel),
                excess: excess_at(pixel),
                false_shadows: Vec::new(),
            });
        }

        let mut cells = Self { side, all };
        for light in 0..target.resolved.lights.len() {
            cells.mark_false_shadows(light);
        }
        cells
    }

    pub fn off(&self) -> Vec<&Cell> {
        self.all.iter().filter(|cell| cell.is_off()).collect()
    }

    /// The number of cells that have a feature.
    pub fn count(&self, feature: Feature) -> usize {
        self.all.iter().filter(|cell| cell.has(feature)).count()
    }

    /// The number of cells that have a feature and are off.
    pub fn count_off(&self, feature: Feature) -> usize {
        self.all.iter().filter(|cell| cell.is_off() && cell.has(feature)).count()
    }

    /// The number of cells that do not show the background.
    pub fn count_on_surfaces(&self) -> usize {
        self.all.iter().filter(|cell| cell.is_on_surface()).count()
    }

    /// Marks the cells in which the picture lacks a light that it has in most other places.
    fn mark_false_shadows(&mut self, light: usize) {
        let lit = Feature::LitBy(light);
        if LIT_CELLS_PER_FALSE_SHADOW * self.count_off(lit) >= self.count(lit) {
            return;
        }
        for cell in self.all.iter_mut().filter(|cell| cell.lacks_light(light)) {
            cell.false_shadows.push(light);
        }
    }
}
