//! Finds the fixed vectors that a value was worked out from. One of them is the light, and another may be the camera.
//!
//! We call them anchors. An anchor may be a uniform, a constant, or anything that is computed from those alone.

use bevy::math::DVec3;

use super::sample::Sample;
use super::sources::{SourcedTrace, Sources};
use crate::glsl::Operation;
use crate::glsl::run::{Cell, Origin};
use crate::review::binding::{Aim, Binding, Certainty, Role, Space};

/// The most anchors that are looked at for one value. A spot's highlight has three.
const MAX_ANCHORS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    pub value: DVec3,
    /// The index of the input that it is, or that it was made from by `-` or `normalize`.
    pub input: Option<usize>,
    /// That input's binding. Any other anchor has the role [`Role::Control`].
    pub binding: Binding,
    /// Whether it is the opposite of its input.
    pub is_negated: bool,
    /// Whether it has been normalised, which no position survives.
    is_normalized: bool,
    /// The input's w, if that tells a position from a direction.
    deciding_w: Option<f64>,
    is_from_opengl: bool,
}

impl Anchor {
    pub fn constant(value: DVec3) -> Self {
        Self {
            value,
            input: None,
            binding: Binding { role: Role::Control, certainty: Certainty::OnTrial },
            is_negated: false,
            is_normalized: false,
            deciding_w: None,
            is_from_opengl: false,
        }
    }

    /// The same anchor, as if the shader did not test its w.
    pub fn whatever_its_w(self) -> Self {
        Self { deciding_w: None, ..self }
    }

    /// The ways in which the anchor may be meant. Each aim is that of the input, before any negation.
    pub fn placements(&self, allows_object_space: bool) -> impl Iterator<Item = (Aim, Space)> {
        let named = self.binding.role.placement();
        let allows = move |&(aim, space): &(Aim, Space)| match self.binding.certainty {
            _ if aim == Aim::Position && (self.is_normalized || self.is_negated) => false,
            _ if self.deciding_w.is_some_and(|w| (w != 0.0) != (aim == Aim::Position)) => false,
            _ if self.is_from_opengl && aim == Aim::Away => false,
            Certainty::Chosen => named == Some((aim, space)),
            Certainty::OfSpace => named.is_some_and(|(_, named_space)| named_space == space),
            Certainty::OfName | Certainty::OnTrial => space != Space::Object || allows_object_space,
        };
        Space::FOR_LIGHTING.into_iter().flat_map(|space| Aim::ALL.map(|aim| (aim, space))).filter(allows)
    }
}

/// What limits the ways in which an input may be meant.
pub struct InputTraits {
    /// Whether the shader tests its w, to tell a position from a direction.
    pub is_w_tested: bool,
    /// Whether it is the `position` of one of OpenGL's own lights, which never points away from the light.
    pub is_opengl_light_position: bool,
}

/// The anchors of the step with this index. `describe_input` takes the index of an input.
pub fn anchors_of(
    last: usize,
    sourced: &SourcedTrace,
    sample: &Sample,
    describe_input: &dyn Fn(usize) -> InputTraits,
) -> Vec<Anchor> {
    let trace = sourced.trace;
    let mut anchors: Vec<Anchor> = Vec::new();
    let mut add = |mut anchor: Anchor| {
        if let Some(input) = anchor.input {
            let traits = describe_input(input);
            anchor.deciding_w = anchor.deciding_w.or(traits.is_w_tested.then(|| sample.value(input)[3]));
            anchor.is_from_opengl = traits.is_opengl_light_position;
        }
        if anchor.value.is_finite() && !anchors.contains(&anchor) && anchors.len() < MAX_ANCHORS {
            anchors.push(anchor);
        }
    };
    for index in sourced.ancestors(last, |sources| sources.intersects(Sources::GEOMETRY)) {
        let step = &trace.steps[index];
        for operand in (0..3).map(|operand| trace.operand(step, operand)) {
            match operand {
                _ if sourced.of(operand).intersects(Sources::GEOMETRY | Sources::UNSET | Sources::TEXTURE) => {}
                [_, _, _] | [_, _, _, _] => add(anchor_from(operand, sourced)),
                // A shader may work with a light's coordinates one by one.
                [Cell { origin: Origin::Input { index, component: 0..3 }, .. }]
                    if sourced.of(operand).intersects(Sources::LIGHT | Sources::CAMERA) =>
                {
                    let (input, binding) = (*index as usize, sourced.bindings[*index as usize]);
                    add(Anchor {
                        input: Some(input),
                        binding,
                        ..Anchor::constant(DVec3::from_slice(sample.value(input)))
                    });
                }
                _ => {}
            }
        }
    }
    anchors
}

fn anchor_from(operand: &[Cell], sourced: &SourcedTrace) -> Anchor {
    let mut anchor = Anchor::constant(vector_of(operand));
    let mut cell = operand[0];
    while let Some(step) =
        sourced.trace.step_of(cell).filter(|step| matches!(step.operation, Operation::Negate | Operation::Normalize))
    {
        anchor.is_negated ^= step.operation == Operation::Negate;
        anchor.is_normalized |= step.operation == Operation::Normalize;
        cell = sourced.trace.operand(step, 0)[0];
    }
    match cell.origin {
        Origin::Input { index, component: 0 } if operand[1].origin != Origin::Constant => {
            anchor.input = Some(index as usize);
            anchor.binding = sourced.bindings[index as usize];
            // With w = 0, an input that is used whole is no position, whatever the shader does with it.
            let is_own_zero = |w: &&Cell| w.origin == Origin::Input { index, component: 3 } && w.number == 0.0;
            anchor.deciding_w = operand.get(3).filter(is_own_zero).map(|w| w.number);
        }
        _ => anchor.is_negated = false,
    }
    anchor
}

/// The first three of some cells.
pub fn vector_of(cells: &[Cell]) -> DVec3 {
    DVec3::new(cells[0].number, cells[1].number, cells[2].number)
}
