//! Recognises the numbers in a trace that are quantities of the textbook, such as N·L.
//!
//! A set-up is random, so a number that equals such a quantity to five digits is that quantity.

use std::collections::HashMap;
use std::rc::Rc;

use bevy::math::DVec3;

use super::anchors::{Anchor, InputTraits, anchors_of, vector_of};
use super::sample::Sample;
use super::sources::{SourcedTrace, Sources};
use super::textbook::{Highlight, Reading, TOLERANCE, Textbook, is_close};
use crate::glsl::Operation;
use crate::glsl::run::{Cell, Step};
use crate::review::binding::{Aim, Role, Space};

/// A highlight has two differences, L and V, and each has two points.
const MAX_WRONG_POINTS: usize = 4;

/// The index of a light in [`Recognizer::lights`].
pub type LightIndex = usize;

#[derive(Clone, Copy, Debug)]
pub enum Quantity {
    /// N·L.
    Diffuse(LightIndex),
    /// R·V or N·H. OpenGL's own half vector belongs to no light that we could tell.
    Highlight { light: Option<LightIndex>, kind: Highlight, viewer: Option<Reading> },
    /// The distance to a light, or its square.
    Distance(LightIndex),
    /// The cosine between L and a spot's axis, with either sign.
    Spot { light: LightIndex, axis: Reading },
    /// N·V, with either sign.
    Facing,
    /// A number that says nothing of how a light falls on the surface, such as the distance to the viewer for fog.
    Unrelated,
}

pub struct Recognizer<'a> {
    pub sourced: &'a SourcedTrace<'a>,
    sample: &'a Sample,
    pub textbook: Textbook,
    /// It takes the index of an input.
    describe_input: &'a dyn Fn(usize) -> InputTraits,
    /// Whether the shader has no input for a light, so that its light may be at the camera or the origin.
    may_imply_light: bool,
    /// The lights that have been met. The first `diffuse_count` have an N·L.
    pub lights: Vec<Reading>,
    diffuse_count: usize,
    anchors: HashMap<usize, Rc<[Anchor]>>,
}

impl<'a> Recognizer<'a> {
    pub fn new(
        sourced: &'a SourcedTrace<'a>,
        sample: &'a Sample,
        textbook: Textbook,
        describe_input: &'a dyn Fn(usize) -> InputTraits,
    ) -> Self {
        let may_imply_light = !sample.bindings.iter().any(|binding| matches!(binding.role, Role::Light(..)));
        Self {
            sourced,
            sample,
            textbook,
            describe_input,
            may_imply_light,
            lights: Vec::new(),
            diffuse_count: 0,
            anchors: HashMap::new(),
        }
    }

    pub fn anchors(&mut self, step: usize) -> Rc<[Anchor]> {
        let find = || anchors_of(step, self.sourced, self.sample, self.describe_input).into();
        self.anchors.entry(step).or_insert_with(find).clone()
    }

    fn light_candidates(&self, anchors: &[Anchor]) -> Vec<Reading> {
        self.textbook.lights(anchors, self.may_imply_light)
    }

    fn position_of(&self, light: &Reading) -> Option<LightIndex> {
        self.lights
            .iter()
            .position(|known| known.direction.normalize().abs_diff_eq(light.direction.normalize(), TOLERANCE))
    }

    fn index_of(&mut self, light: Reading) -> LightIndex {
        self.position_of(&light).unwrap_or_else(|| {
            self.lights.push(light);
            self.lights.len() - 1
        })
    }

    fn diffuse_light(&mut self, step: usize, value: f64) -> Option<LightIndex> {
        let anchors = self.anchors(step);
        let light = self
            .light_candidates(&anchors)
            .into_iter()
            .find(|light| is_close(value, self.textbook.normal.dot(light.direction)))?;
        Some(self.index_of(light))
    }

    /// Notes that the shader has a diffuse term, if this value is an N·L. Call it for all such values first, because a
    /// highlight must be of the same light.
    pub fn look_for_diffuse(&mut self, step: usize, value: f64) {
        self.diffuse_light(step, value);
        self.diffuse_count = self.lights.len();
    }

    /// The lights that a highlight from these anchors may be of.
    fn highlight_lights(&self, anchors: &[Anchor]) -> Vec<Reading> {
        let mut candidates = self.light_candidates(anchors);
        if self.diffuse_count > 0 {
            // A constant of nearly unit length may be normalised for one term, and not for the other.
            let is_diffuse = |light: &Reading| self.position_of(light).is_some_and(|index| index < self.diffuse_count);
            candidates.retain(is_diffuse);
            candidates.extend(&self.lights[..self.diffuse_count]);
        }
        candidates
    }

    pub fn highlight(&mut self, step: usize, value: f64) -> Option<Quantity> {
        let anchors = self.anchors(step);
        let viewers = self.textbook.viewers(&anchors);
        for light in self.highlight_lights(&anchors) {
            // The light's own vector is not also the viewer's, unless the light is at the camera.
            for viewer in
                viewers.iter().filter(|viewer| viewer.is_implied || light.is_implied || !is_same_anchor(viewer, &light))
            {
                // A shader may make R from the clamped N·L. Behind the surface, that R is −L.
                let is_from_clamped = light.direction.dot(self.textbook.normal) < 0.0
                    && is_close(value, -light.direction.dot(viewer.direction));
                let is_it = |kind: &Highlight| {
                    is_close(value, self.textbook.highlight_cosine(*kind, &light, viewer)) || is_from_clamped
                };
                if let Some(kind) = [Highlight::Phong, Highlight::Blinn].into_iter().find(is_it) {
                    return Some(Quantity::Highlight {
                        light: Some(self.index_of(light)),
                        kind,
                        viewer: Some(*viewer),
                    });
                }
            }
        }
        let is_half_cosine = |half: &Reading| is_close(value, self.textbook.normal.dot(half.direction));
        self.half_vectors(&anchors).iter().any(is_half_cosine).then_some(Quantity::Highlight {
            light: None,
            kind: Highlight::Blinn,
            viewer: None,
        })
    }

    fn half_vectors(&self, anchors: &[Anchor]) -> Vec<Reading> {
        let halves = anchors.iter().filter(|anchor| anchor.binding.role == Role::HalfVector);
        halves
            .flat_map(|anchor| [Space::Eye, Space::World].map(|space| self.textbook.read(anchor, Aim::Toward, space)))
            .collect()
    }

    /// Each light with a position among these anchors, with each axis that another anchor could give it.
    fn spots(&self, anchors: &[Anchor]) -> Vec<(Reading, Reading)> {
        let mut spots = Vec::new();
        // A torch is at the camera, so every viewer may be one.
        for light in self.textbook.lights(anchors, true).into_iter().filter(|light| light.distance.is_some()) {
            for anchor in anchors.iter().filter(|anchor| anchor.input.is_none() || anchor.input != light.input) {
                let placements =
                    anchor.placements(self.textbook.allows_object_space).filter(|(aim, _)| *aim != Aim::Position);
                spots.extend(placements.map(|(aim, space)| (light, self.textbook.read(anchor, aim, space))));
            }
        }
        spots
    }

    /// Recognises the scalar result of a step.
    pub fn quantity(&mut self, step: usize, value: f64) -> Option<Quantity> {
        let anchors = self.anchors(step);
        let viewers = self.textbook.viewers(&anchors);
        if self.sourced.of_steps[step].contains(Sources::NORMAL) {
            let found = self.diffuse_light(step, value).map(Quantity::Diffuse).or_else(|| self.highlight(step, value));
            let is_facing = |viewer: &Reading| is_close(value.abs(), self.textbook.normal.dot(viewer.direction).abs());
            let may_be_viewer = |viewer: &&Reading| viewer.is_implied || viewer.input.is_some();
            if let Some(found) =
                found.or(viewers.iter().filter(may_be_viewer).any(is_facing).then_some(Quantity::Facing))
            {
                return Some(found);
            }
        }

        let is_distance = |reading: &Reading| {
            reading.distance.is_some_and(|distance| is_close(value, distance) || is_close(value, distance * distance))
        };
        if let Some(light) =
            self.light_candidates(&anchors).into_iter().find(|light| !light.is_implied && is_distance(light))
        {
            return Some(Quantity::Distance(self.index_of(light)));
        }
        if viewers.iter().any(is_distance) {
            return Some(Quantity::Unrelated);
        }
        // L·V is no spot, although a torch at the camera that points along L would give the same number.
        let lit_by = &self.lights[..self.diffuse_count];
        let is_light =
            |axis: &Reading| lit_by.iter().any(|light| is_close(1.0, light.direction.dot(axis.direction).abs()));
        let is_spot = |(light, axis): &(Reading, Reading)| {
            is_close(value, light.direction.dot(axis.direction)) && !(light.is_implied && is_light(axis))
        };
        if let Some((light, axis)) = self.spots(&anchors).into_iter().find(is_spot) {
            return Some(Quantity::Spot { light: self.index_of(light), axis });
        }
        // No host program makes a spot of a light that has w = 0.
        let as_points: Vec<Anchor> = anchors.iter().map(|anchor| anchor.whatever_its_w()).collect();
        (as_points[..] != anchors[..] && self.spots(&as_points).iter().any(is_spot)).then_some(Quantity::Unrelated)
    }

    /// Whether a dot product is right only because both of its vectors point the wrong way.
    pub fn is_doubly_reversed(&self, index: usize, quantity: Quantity) -> bool {
        let expected = match quantity {
            Quantity::Diffuse(_) | Quantity::Highlight { kind: Highlight::Blinn, .. } => self.textbook.normal,
            Quantity::Highlight { viewer: Some(viewer), .. } => viewer.direction,
            _ => return false,
        };
        let step = &self.sourced.trace.steps[index];
        let operands = (0..2).map(|operand| self.sourced.trace.operand(step, operand)).filter(|cells| cells.len() >= 3);
        let in_world =
            |cells| [Space::World, Space::Eye].map(|space| self.textbook.direction_to_world(vector_of(cells), space));
        operands.flat_map(in_world).any(|found| found.abs_diff_eq(-expected, TOLERANCE))
    }

    /// How far a dot product is from any that the textbook has: 0 and more. Repairing one of several faults lowers this.
    /// Also returns the index of the vector that is further off, if one is.
    pub fn wrongness(&mut self, index: usize) -> (u32, Option<usize>) {
        let trace = self.sourced.trace;
        let step = &trace.steps[index];
        let operands = [0, 1].map(|operand| trace.operand(step, operand));
        if step.operation != Operation::Dot || operands[0].len() < 3 {
            return (0, None);
        }
        let pairs = self.expected_pairs(index);
        let misfit = |found: DVec3, expected: DVec3| match found.normalize_or_zero().dot(expected) {
            cosine if cosine > 1.0 - TOLERANCE => 0,
            cosine if cosine < TOLERANCE - 1.0 => 1,
            _ => 2,
        };
        let mut misfits = [2, 2];
        for space in
            Space::FOR_LIGHTING.into_iter().filter(|space| *space != Space::Object || self.textbook.allows_object_space)
        {
            let [a, b] = operands.map(|cells| self.textbook.direction_to_world(vector_of(cells), space));
            for (x, y) in pairs.iter().flat_map(|[x, y]| [(*x, *y), (*y, *x)]) {
                misfits = std::cmp::min_by_key(misfits, [misfit(a, x), misfit(b, y)], |[first, second]| first + second);
            }
        }
        let [first, second] =
            [0, 1].map(|operand| misfits[operand] + u32::from(!is_close(1.0, vector_of(operands[operand]).length())));
        let has_w = operands.iter().all(|cells| cells.get(3).is_some_and(|w| w.number != 0.0));
        let wrongness =
            first + second + u32::from(has_w) + self.wrong_point_count(index) + self.non_unit_addend_count(index);
        (wrongness, (first != second).then_some(usize::from(second > first)))
    }

    /// How many of the vectors that were added on the way to a step, as L and V are for H, are not of length 1.
    fn non_unit_addend_count(&self, last: usize) -> u32 {
        let sourced = self.sourced;
        let steps = sourced
            .ancestors(last, |sources| sources.contains(Sources::POSITION))
            .into_iter()
            .map(|index| &sourced.trace.steps[index]);
        let is_half_vector = |step: &&Step| {
            let is_direction = |cells: &[Cell]| cells.len() >= 3 && !sourced.of(cells).contains(Sources::NORMAL);
            step.operation == Operation::Add && (0..2).all(|operand| is_direction(sourced.trace.operand(step, operand)))
        };
        let addends = steps
            .filter(is_half_vector)
            .take(1)
            .flat_map(|step| [0, 1].map(|operand| sourced.trace.operand(step, operand)));
        addends.filter(|cells| !is_close(1.0, vector_of(cells).length())).count() as u32
    }

    /// How many of the points that were subtracted on the way to a step are neither the surface's nor an anchor's.
    fn wrong_point_count(&mut self, last: usize) -> u32 {
        let (anchors, sourced) = (self.anchors(last), self.sourced);
        let textbook = &self.textbook;
        let is_at = |found: DVec3, place: DVec3| {
            [Space::World, Space::Eye]
                .iter()
                .any(|space| textbook.point_to_world(found, *space).abs_diff_eq(place, TOLERANCE))
        };
        let is_wrong = |cells: &&[Cell]| {
            let (found, sources) = (vector_of(cells), sourced.of(cells));
            match sources & (Sources::VERTEX | Sources::LIGHT | Sources::CAMERA) {
                Sources::POSITION => !is_at(found, textbook.point) && !is_close(1.0, found.length()),
                Sources::LIGHT if sources.contains(Sources::MATRIX) => {
                    !anchors.iter().any(|anchor| is_at(found, anchor.value))
                }
                Sources::LIGHT => {
                    sourced.trace.step_of(cells[0]).is_some_and(|step| step.operation == Operation::Normalize)
                }
                _ => false,
            }
        };
        let steps = sourced
            .ancestors(last, |sources| sources.contains(Sources::POSITION))
            .into_iter()
            .map(|index| &sourced.trace.steps[index]);
        let differences = steps.filter(|step| matches!(step.operation, Operation::Subtract | Operation::Negate));
        let points = differences.flat_map(|step| [0, 1].map(|operand| sourced.trace.operand(step, operand)));
        points.filter(|cells| cells.len() >= 3).filter(is_wrong).count().min(MAX_WRONG_POINTS) as u32
    }

    /// The pairs of vectors whose dot product a step may be meant to be.
    fn expected_pairs(&mut self, step: usize) -> Vec<[DVec3; 2]> {
        let anchors = self.anchors(step);
        let textbook = &self.textbook;
        let normal = textbook.normal;
        let mut pairs: Vec<[DVec3; 2]> =
            self.spots(&anchors).iter().map(|(light, axis)| [light.direction, axis.direction]).collect();
        if !self.sourced.of_steps[step].contains(Sources::NORMAL) {
            return pairs;
        }
        pairs = self
            .light_candidates(&anchors)
            .iter()
            .chain(&self.half_vectors(&anchors))
            .map(|light| [normal, light.direction])
            .collect();
        pairs.push([normal, DVec3::ZERO]);
        let lights = self.highlight_lights(&anchors);
        for viewer in textbook.viewers(&anchors).iter().map(|viewer| viewer.direction) {
            pairs.push([viewer, DVec3::ZERO]);
            for light in lights.iter().map(|light| light.direction) {
                pairs.extend([
                    [textbook.mirrored(light), viewer],
                    [textbook.mirrored(viewer), light],
                    [normal, (light + viewer).normalize()],
                ]);
            }
        }
        pairs
    }
}

/// Whether two readings are of one input, or of one constant in the same way.
fn is_same_anchor(one: &Reading, other: &Reading) -> bool {
    (one.input.is_some() && one.input == other.input) || one.direction.abs_diff_eq(other.direction, TOLERANCE)
}
