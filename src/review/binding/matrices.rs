//! Lists the roles that a shader's matrices may have, each with a cost for how far it is from the name.
//!
//! The matrices in the chain to `gl_Position` must lead from one space to the next without a gap. That settles most
//! of them, whatever they are called.

use super::matrix_names::{self, MatrixName};
use super::{Binding, Certainty, Role, Space};
use crate::glsl::Input;

/// The cost of a role for a matrix whose name says nothing.
const UNNAMED: u32 = 1;
/// The cost for each end at which a matrix leads further, or less far, than its name says. A `projection` often has
/// the view in it, and a `model` the view too.
const OTHER_END: u32 = 2;
/// The cost of taking a matrix for one of several that together are the model matrix.
const EXTRA_MODEL: u32 = 3;
/// The cost for each of the model, the view and the projection that a chain lacks.
const SHORT_CHAIN: u32 = 1;

/// Roles for some inputs, by their indices, and the cost of them all.
#[derive(Clone, Default)]
pub struct Assignment {
    pub bindings: Vec<(usize, Binding)>,
    pub cost: u32,
}

impl Assignment {
    pub fn with(&self, index: usize, binding: Binding, cost: u32) -> Self {
        let mut bindings = self.bindings.clone();
        bindings.push((index, binding));
        Self { bindings, cost: self.cost + cost }
    }
}

/// The ways to give roles to the matrices of a chain. If their names rule every way out, they get the roles that
/// the names say, and the judge will find that the chain is wrong.
pub fn assign_chain(chain: &[usize], inputs: &[Input], first_bindings: &[Binding]) -> Vec<Assignment> {
    // Two names that both have the model and the view in them cannot be explained away.
    let has_model_and_view = |index: &&usize| {
        first_bindings[**index].certainty != Certainty::Chosen
            && matches!(first_bindings[**index].role, Role::Transform(Space::Object, Space::Eye | Space::Clip))
    };
    if chain.iter().filter(has_model_and_view).count() > 1 {
        return vec![Assignment::default()];
    }
    // Each partial assignment comes with the space that it has reached.
    let start_in = |space: Space| (Assignment { cost: SHORT_CHAIN * space as u32, bindings: Vec::new() }, space);
    // The matrices outside the chain's span become the identity, which would hide faults. So no name may speak of one.
    let (first_named, last_named) = named_span(inputs);
    let has_part_of_model =
        chain.iter().any(|index| matches!(matrix_names::read(&inputs[*index].name), MatrixName::Special(_)));
    let latest_start = first_named.min(if has_part_of_model { Space::World } else { Space::Eye });
    let mut partial: Vec<(Assignment, Space)> =
        Space::ALL.into_iter().filter(|space| *space <= latest_start).map(start_in).collect();
    let model_count = chain.iter().filter(|index| may_be_model(matrix_names::read(&inputs[**index].name))).count();
    for (place, &index) in chain.iter().enumerate() {
        if chain[..place].contains(&index) {
            continue;
        }
        let mut extended = Vec::new();
        for (assignment, space) in &partial {
            for (binding, cost) in roles_in_chain(&inputs[index], first_bindings[index], *space, model_count > 1) {
                let reached = if let Role::Transform(_, to) = binding.role { to } else { *space };
                extended.push((assignment.with(index, binding, cost), reached));
            }
        }
        partial = extended;
    }
    partial.retain(|(_, reached)| *reached >= last_named.max(Space::World));
    let finish = |(assignment, reached): (Assignment, Space)| Assignment {
        cost: assignment.cost + if reached == Space::Clip { 0 } else { SHORT_CHAIN },
        ..assignment
    };
    if partial.is_empty() { vec![Assignment::default()] } else { partial.into_iter().map(finish).collect() }
}

/// The first and the last space that the names of some matrices speak of.
fn named_span(inputs: &[Input]) -> (Space, Space) {
    let names = inputs.iter().filter(|input| input.ty.is_matrix()).map(|input| matrix_names::read(&input.name));
    names.fold((Space::Clip, Space::Object), |(first, last), name| match name {
        MatrixName::Transform(from, to) => (first.min(from).min(to), last.max(from).max(to)),
        _ => (first, last),
    })
}

fn may_be_model(name: MatrixName) -> bool {
    matches!(name, MatrixName::Unknown | MatrixName::Transform(Space::Object, _))
}

/// The roles of a matrix that is applied to a vertex which is in `space`.
fn roles_in_chain(input: &Input, first: Binding, space: Space, has_several_models: bool) -> Vec<(Binding, u32)> {
    let is_fixed = first.certainty == Certainty::Chosen || input.is_built_in;
    let name = matrix_names::read(&input.name);
    let onward = Space::ALL.into_iter().filter(|to| *to > space);
    let mut roles: Vec<(Role, u32)> = match (first.role, name) {
        (Role::Transform(from, _), _) if is_fixed => {
            Some((first.role, 0)).filter(|_| from == space).into_iter().collect()
        }
        _ if is_fixed => vec![(first.role, 0)],
        // After the view, such a matrix would be a part of the camera's transform.
        (_, MatrixName::Special(role)) if role != Role::LightMatrix => {
            vec![(if space < Space::Eye { role } else { Role::Identity }, 0)]
        }
        (_, MatrixName::Transform(from, to)) if from < to => {
            let overlaps = |end: &Space| space.max(from) < to.min(*end);
            let cost =
                |end: Space| OTHER_END * ((space as u32).abs_diff(from as u32) + (end as u32).abs_diff(to as u32));
            onward.filter(overlaps).map(|end| (Role::Transform(space, end), cost(end))).collect()
        }
        _ => onward.map(|end| (Role::Transform(space, end), UNNAMED)).collect(),
    };
    let is_whole_model = matches!(name, MatrixName::Unknown | MatrixName::Transform(Space::Object, Space::World));
    if !is_fixed && is_whole_model && has_several_models && space == Space::Object {
        roles.push((Role::Rotation, EXTRA_MODEL));
    }
    roles.into_iter().map(|(role, cost)| (Binding { role, ..first }, cost)).collect()
}

/// The roles of a matrix that `gl_Position` does not go through.
pub fn roles_outside_chain(input: &Input, first: Binding) -> Vec<(Binding, u32)> {
    use {Role::*, Space::*};
    let mut certainty = first.certainty;
    let for_normals = [(NormalMatrix(Object, Eye), 0), (NormalMatrix(Object, World), 0)];
    let roles = match matrix_names::read(&input.name) {
        _ if certainty == Certainty::Chosen || input.is_built_in => vec![(first.role, 0)],
        MatrixName::ForNormals(Some((World, Eye))) => {
            vec![(NormalMatrix(World, Eye), 0), (NormalMatrix(Object, Eye), 0)]
        }
        MatrixName::ForNormals(Some((Object, Eye))) => {
            vec![(first.role, 0), (NormalMatrix(Object, World), 2 * OTHER_END)]
        }
        MatrixName::ForNormals(Some((Object, World))) => vec![(first.role, 0), (NormalMatrix(Object, Eye), UNNAMED)],
        MatrixName::ForNormals(_) | MatrixName::Special(Rotation) => for_normals.into(),
        MatrixName::Transform(Object, World) => vec![(first.role, 0), (Transform(Object, Eye), 2 * OTHER_END)],
        MatrixName::Transform(World, Eye) => vec![(first.role, 0), (Transform(Object, Eye), OTHER_END)],
        MatrixName::Transform(Object, Eye) => vec![(first.role, 0), (Transform(Object, World), 2 * OTHER_END)],
        // A host program often transposes an inverse as it uploads it.
        MatrixName::Transform(to @ (World | Eye), Object) => {
            vec![(first.role, 0), (NormalMatrix(Object, to), OTHER_END)]
        }
        MatrixName::Transform(..) | MatrixName::Special(_) => vec![(first.role, 0)],
        MatrixName::Unknown => {
            certainty = Certainty::OnTrial;
            let others = [Transform(Object, World), Transform(Object, Eye), Transform(World, Eye), Identity];
            others.into_iter().chain(for_normals.map(|(role, _)| role)).map(|role| (role, UNNAMED)).collect()
        }
    };
    roles.into_iter().map(|(role, cost)| (Binding { role, certainty }, cost)).collect()
}
