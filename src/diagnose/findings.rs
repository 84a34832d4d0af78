//! Where a picture is off, and where it is right, in the terms of the scene.

use std::collections::BTreeSet;

use bevy::math::{IVec2, UVec2, Vec2, Vec3};
use image::RgbImage;

use super::{Target, difference::Difference, grid::levels};
use crate::base::choices;
use crate::cpu::PixelBreakdown;

/// About this many pixels are looked at.
const SAMPLES: f32 = 20_000.0;
/// A part of the picture must add this much to a pixel to count as being there.
const FAINT: f32 = 4.0 / 255.0;

choices! {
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

#[derive(Clone, Debug)]
pub struct Finding {
    pub place: Region,
    /// Of the object or the light.
    pub name: Option<String>,
    /// One worth probing, in the picture's own pixels.
    pub pixel: UVec2,
    /// How bright the picture is there for what is right, if it is all off the same way.
    pub ratio: Option<f32>,
    /// Pieces of a line around it, in the picture's own pixels.
    pub outline: Vec<[Vec2; 2]>,
}

struct CellSample {
    cell: IVec2,
    pixel: UVec2,
    breakdown: PixelBreakdown,
    drawn: Vec3,
    seen: Vec3,
    excess: u8,
    /// For each light, whether it is missing here though it is there in most places.
    lost: Vec<bool>,
}

impl CellSample {
    /// Whether the picture has what the scene would have without this light, or any less of it.
    fn has_lost(&self, light: usize) -> bool {
        let added = self.breakdown.lights[light].0 * 255.0;
        self.excess > 0
            && added.max_element() > 8.0
            && self.seen.abs_diff_eq((self.drawn - added).max(Vec3::ZERO), 4.0 + 0.08 * added.max_element())
    }

    fn is_in(&self, place: Region, index: usize) -> bool {
        let PixelBreakdown { body, is_textured, highlight, bounced, lights, .. } = &self.breakdown;
        match place {
            Region::Background => body.is_none(),
            Region::Shadows if index == usize::MAX => (0..lights.len()).any(|light| self.is_in(place, light)),
            Region::Shadows => lights.get(index).is_some_and(|light| light.1 || self.lost[index]),
            Region::Highlights => highlight.max_element() > FAINT / 2.0,
            Region::Reflections => bounced.max_element() > FAINT / 2.0,
            Region::Textures => *is_textured,
            Region::Object => *body == Some(index),
            Region::Light => lights.get(index).is_some_and(|light| light.0.max_element() > FAINT / 2.0),
            Region::Outlines | Region::Everywhere => true,
        }
    }
}

/// Also returns the kinds of place at which the picture is right. There, `Light` stands for plain diffuse light.
pub fn find(
    target: &Target,
    drawn: &RgbImage,
    difference: &Difference,
    outlines_agree: bool,
) -> (Vec<Finding>, Vec<Region>) {
    let size = target.size();
    let side = (size.as_vec2().element_product() / SAMPLES).sqrt().ceil() as u32;
    // Each cell is stood for by its worst pixel, so that no small fault falls between the samples.
    let has_clumps = difference.clumped.count() > 20;
    let excess =
        |pixel: UVec2| if difference.clumped.at(pixel) || !has_clumps { difference.excess.at(pixel) } else { 0 };
    let cells: Vec<UVec2> =
        (0..size.y / side).flat_map(|y| (0..size.x / side).map(move |x| UVec2::new(x, y))).collect();
    let worst = |cell: &UVec2| {
        (0..side * side).map(|it| *cell * side + UVec2::new(it % side, it / side)).max_by_key(|it| excess(*it))
    };
    let pixels: Vec<UVec2> = cells.iter().filter_map(worst).collect();
    let tracer = target.tracer(&target.resolved);

    let spot = |((cell, &pixel), breakdown): ((&UVec2, &UVec2), PixelBreakdown)| CellSample {
        cell: cell.as_ivec2(),
        pixel,
        breakdown,
        drawn: levels(drawn, pixel),
        seen: levels(&target.seen, pixel),
        excess: excess(pixel),
        lost: Vec::new(),
    };
    let mut spots: Vec<CellSample> =
        cells.iter().zip(&pixels).zip(tracer.breakdowns(&tracer.cache_hits(&pixels))).map(spot).collect();
    for light in 0..target.resolved.lights.len() {
        let (lit, off) = spots
            .iter()
            .filter(|it| it.is_in(Region::Light, light))
            .fold((0, 0), |(lit, off), it| (lit + 1, off + usize::from(it.excess > 0)));
        for spot in spots.iter_mut().filter(|spot| spot.breakdown.body.is_some()) {
            spot.lost.push(2 * off < lit && spot.has_lost(light));
        }
    }
    let mut off: Vec<&CellSample> = spots.iter().filter(|spot| spot.excess > 0).collect();
    if !outlines_agree || off.is_empty() {
        return (
            vec![describe(
                target,
                if outlines_agree { Region::Everywhere } else { Region::Outlines },
                None,
                &off,
                side,
            )],
            Vec::new(),
        );
    }

    let lights = 0..target.resolved.lights.len();
    let bodies: BTreeSet<usize> = off.iter().filter_map(|spot| spot.breakdown.body).collect();
    let mut regions: Vec<(Region, usize)> =
        [Region::Background, Region::Highlights, Region::Reflections, Region::Textures].map(|it| (it, 0)).into();
    regions.extend(lights.clone().chain([usize::MAX]).map(|light| (Region::Shadows, light)));
    regions.extend(
        bodies
            .into_iter()
            .take(64)
            .map(|body| (Region::Object, body))
            .chain(lights.map(|light| (Region::Light, light))),
    );
    let count = |spots: &mut dyn Iterator<Item = &CellSample>, (place, index): (Region, usize)| {
        spots.filter(|it| it.is_in(place, index)).count() as f32
    };
    let sizes: Vec<f32> = regions.iter().map(|region| count(&mut spots.iter(), *region)).collect();
    let (surfaces, all_off) = (spots.iter().filter(|spot| spot.breakdown.body.is_some()).count() as f32, off.clone());
    let mut findings = Vec::new();
    while findings.len() < 3 && off.len() * 12 > all_off.len() {
        // A region should hold much of what is off and little else. One that is nearly all there is says nothing.
        let merit = |(region, size): (&(Region, usize), &f32)| {
            let held = count(&mut off.iter().copied(), *region);
            let inside = count(&mut all_off.iter().copied(), *region);
            let is_particular =
                (all_off.len() as f32 - inside) / (surfaces - size).max(1.0) < 0.6 * inside / size.max(1.0);
            let is_telling = (*size < 0.9 * surfaces && is_particular)
                || matches!(region.0, Region::Background | Region::Textures | Region::Reflections);
            (*region, f32::from(is_telling) * (held / off.len() as f32).powi(2) * (held / size.max(1.0)).sqrt())
        };
        let best = regions.iter().zip(&sizes).map(merit).rev().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some(((place, index), _)) = best.filter(|(_, merit)| *merit > 0.08) else { break };
        let name = match place {
            Region::Object => Some(target.resolved.bodies[index].label.clone()),
            Region::Shadows | Region::Light => {
                target.resolved.lights.get(index).map(|(index, _)| target.resolved.scene.lights[*index].label(*index))
            }
            _ => None,
        };
        let held: Vec<&CellSample> = off.extract_if(.., |spot| spot.is_in(place, index)).collect();
        findings.push(describe(target, place, name, &held, side));
    }
    if off.len() * 5 > all_off.len() || all_off.len() as f32 > 0.85 * surfaces && findings.len() > 1 {
        findings = vec![describe(target, Region::Everywhere, None, &all_off, side)];
    }

    let is_plain = |spot: &CellSample| {
        !spot.is_in(Region::Highlights, 0)
            && !spot.is_in(Region::Reflections, 0)
            && !spot.is_in(Region::Shadows, usize::MAX)
    };
    let agrees = |place: &Region| {
        let is_there = |spot: &&CellSample| {
            if *place == Region::Light {
                spot.breakdown.body.is_some() && is_plain(spot)
            } else {
                spot.is_in(*place, usize::MAX)
            }
        };
        let (there, off) = (spots.iter().filter(is_there).count(), all_off.iter().copied().filter(is_there).count());
        there >= 30 && off * 30 < there && findings.iter().all(|finding| finding.place != *place)
    };
    let kinds = [Region::Light, Region::Highlights, Region::Shadows, Region::Reflections, Region::Textures];
    // An object that differs all over, or shows the background, may be missing.
    let may_lack_object = findings.iter().any(|finding| matches!(finding.place, Region::Object | Region::Background));
    let outlines = (!may_lack_object && target.has_every_outline_of(drawn)).then_some(Region::Outlines);
    let agreeing = outlines.into_iter().chain(kinds.into_iter().filter(agrees)).collect();
    (findings, agreeing)
}

fn describe(target: &Target, place: Region, name: Option<String>, spots: &[&CellSample], side: u32) -> Finding {
    let cells: BTreeSet<[i32; 2]> = spots.iter().map(|spot| spot.cell.to_array()).collect();
    let has = |cell: IVec2| cells.contains(&cell.to_array());
    let inner = |spot: &CellSample| (0..9).filter(|it| has(spot.cell + IVec2::new(it % 3 - 1, it / 3 - 1))).count();
    let pixel = spots.iter().max_by_key(|spot| (inner(spot), spot.excess)).map_or(target.size() / 2, |spot| spot.pixel);
    let mut outline = Vec::new();
    for (spot, way) in
        spots.iter().flat_map(|spot| [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| (spot, way)))
    {
        let ends = [way + way.perp(), way - way.perp()]
            .map(|corner| (spot.cell.as_vec2() + 0.5 + corner.as_vec2() / 2.0) * side as f32);
        outline.extend((!has(spot.cell + way)).then(|| ends.map(|end| target.in_picture(end))));
    }
    let darker = spots.iter().filter(|spot| spot.seen.element_sum() < spot.drawn.element_sum()).count();
    let [seen, drawn] = [|it: &CellSample| it.seen, |it: &CellSample| it.drawn]
        .map(|of| spots.iter().map(|spot| of(spot).element_sum()).sum::<f32>());
    let is_one_way = place != Region::Outlines && darker.min(spots.len() - darker) * 10 < spots.len();
    let ratio = is_one_way.then(|| seen / drawn.max(1.0)).filter(|ratio| (ratio - 1.0).abs() > 0.03);
    Finding { place, name, pixel: target.in_picture(pixel.as_vec2() + 0.5).as_uvec2(), ratio, outline }
}
