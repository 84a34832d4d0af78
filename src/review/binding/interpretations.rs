//! Lists the ways in which a shader's inputs may be meant, with the likeliest first.

use std::collections::HashMap;

use super::chain::{Chain, dependence};
use super::matrices::{Assignment, assign_chain, roles_outside_chain};
use super::{Aim, Binding, Certainty, Choice, Role, Space, first_binding};
use crate::glsl::run::{Invocation, Trace};
use crate::glsl::{Input, Program, Stage};

/// The most interpretations that are tried. Few real shaders have more than a dozen.
const MAX_INTERPRETATIONS: usize = 48;
/// An interpretation that costs this much more than the cheapest goes against the names. If only such a one makes the
/// shader right, the user is asked.
const UNUSUAL_COST: u32 = 4;
/// The cost of a guess that the names do not support, and do not contradict.
const GUESS: u32 = 1;

/// One way to read all of a shader's inputs.
#[derive(Clone, Debug)]
pub struct Interpretation {
    bindings: HashMap<String, Binding>,
    pub has_row_vectors: bool,
    /// The names of the matrices that take a vertex to world space, in the order in which they are applied.
    pub model_factors: Vec<String>,
    /// Whether the vertex goes through one of those twice, so that the object is not drawn where it is meant to be.
    pub repeats_model_factor: bool,
    /// The spaces that the vertex's matrices lead from and to. Any matrix outside them is the identity.
    pub chain_span: (Space, Space),
    /// Whether the lights and the camera may be given in the object's own space, although no name says so.
    pub allows_object_space: bool,
    /// Whether it goes against the inputs' names.
    pub is_unusual: bool,
}

impl Interpretation {
    /// An input that a repair has added is bound by its name.
    pub fn binding(&self, input: &Input) -> Binding {
        self.bindings.get(&input.name).copied().unwrap_or_else(|| first_binding(input, &[]))
    }

    /// The same, but the lights and the camera may be given in the object's own space.
    pub fn in_object_space(&self) -> Self {
        Self { allows_object_space: true, is_unusual: true, ..self.clone() }
    }

    pub fn has_role(&self, is_wanted: impl Fn(Role) -> bool) -> bool {
        self.bindings.values().any(|binding| is_wanted(binding.role))
    }
}

pub fn interpretations(program: &Program, choices: &[Choice]) -> Vec<Interpretation> {
    let inputs = &program.interface.inputs;
    let mut first: Vec<Binding> = inputs.iter().map(|input| first_binding(input, choices)).collect();
    let chain = settle_position(program, &mut first);

    let mut assignments = assign_chain(&chain.matrices, inputs, &first);
    let mut combine = |options: Vec<Assignment>| {
        let joined = |(one, other): (&Assignment, &Assignment)| Assignment {
            bindings: [&one.bindings[..], &other.bindings[..]].concat(),
            cost: one.cost + other.cost,
        };
        assignments =
            assignments.iter().flat_map(|one| options.iter().map(move |other| (one, other))).map(joined).collect();
        assignments.sort_by_key(|assignment| assignment.cost);
        assignments.truncate(MAX_INTERPRETATIONS);
    };
    for (index, input) in
        inputs.iter().enumerate().filter(|(index, input)| input.ty.is_matrix() && !chain.matrices.contains(index))
    {
        match roles_outside_chain(input, first[index])[..] {
            [(only, _)] => first[index] = only,
            ref roles => combine(
                roles.iter().map(|(binding, cost)| Assignment::default().with(index, *binding, *cost)).collect(),
            ),
        }
    }
    combine(normal_options(inputs, &first));
    combine(light_options(inputs, &first));
    combine(normal_map_options(program, &first));
    combine(camera_options(&first));

    let cheapest = assignments.first().map_or(0, |assignment| assignment.cost);
    let interpret = |assignment: &Assignment| {
        let mut bindings = first.clone();
        assignment.bindings.iter().for_each(|(index, binding)| bindings[*index] = *binding);
        let spans = chain.matrices.iter().filter_map(|index| match bindings[*index].role {
            Role::Transform(from, to) => Some((from, to)),
            _ => None,
        });
        let chain_span = spans.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let is_of_model = |index: &&usize| {
            matches!(
                bindings[**index].role,
                Role::Transform(Space::Object, Space::World) | Role::Rotation | Role::Translation | Role::Scaling
            )
        };
        let mut model_factors: Vec<String> =
            chain.matrices.iter().filter(is_of_model).map(|index| inputs[*index].name.clone()).collect();
        let factor_count = model_factors.len();
        model_factors.dedup();
        let starts_at_object = |index: &&usize| matches!(bindings[**index].role, Role::Transform(Space::Object, _));
        Interpretation {
            repeats_model_factor: model_factors.len() < factor_count
                || chain.matrices.iter().filter(starts_at_object).count() > 1,
            model_factors,
            bindings: inputs.iter().map(|input| input.name.clone()).zip(bindings).collect(),
            has_row_vectors: chain.has_row_vectors,
            chain_span: chain_span.unwrap_or((Space::World, Space::World)),
            allows_object_space: false,
            is_unusual: assignment.cost >= cheapest + UNUSUAL_COST,
        }
    };
    assignments.iter().map(interpret).collect()
}

/// Makes sure that the position is an attribute on which `gl_Position` depends. Returns its chain of matrices.
fn settle_position(program: &Program, bindings: &mut [Binding]) -> Chain {
    let inputs = &program.interface.inputs;
    let mut vertex = Invocation::new(program, Stage::Vertex);
    (0..inputs.len()).for_each(|index| vertex.set_input(index, &[1.0; 16]));
    let mut trace = Trace::default();
    // If the shader never ends, the judge reports that.
    vertex.run(&|_, _, _| [1.0; 4], Some(&mut trace)).ok();
    let [output, ..] = vertex.output();

    let is_candidate = |index: &usize| {
        let is_open = bindings[*index].certainty != Certainty::Chosen || bindings[*index].role == Role::Position;
        is_open && Role::Position.suits(&inputs[*index]) && dependence(&trace, |other| other == *index)(&output)
    };
    let rank = |index: &usize| {
        (bindings[*index].role != Role::Position, bindings[*index].role != Role::Control, inputs[*index].location)
    };
    let Some(position) = (0..inputs.len()).filter(is_candidate).min_by_key(rank) else { return Chain::default() };
    for binding in
        bindings.iter_mut().filter(|binding| binding.role == Role::Position && binding.certainty != Certainty::Chosen)
    {
        binding.role = Role::Control;
    }
    bindings[position].role = Role::Position;
    Chain::of(&trace, output, inputs, dependence(&trace, |index| index == position))
}

/// One option that changes nothing, and one that gives another role to every input for which `other` has one.
fn all_or_none(bindings: &[Binding], cost: u32, other: impl Fn(usize, Binding) -> Option<Binding>) -> Vec<Assignment> {
    let open = bindings.iter().enumerate().filter(|(_, binding)| binding.certainty != Certainty::Chosen);
    let changed: Vec<(usize, Binding)> =
        open.filter_map(|(index, binding)| Some((index, other(index, *binding)?))).collect();
    let change = (!changed.is_empty()).then_some(Assignment { bindings: changed, cost });
    [Assignment::default()].into_iter().chain(change).collect()
}

/// If no attribute is named as the normal, any other that could be is tried.
fn normal_options(inputs: &[Input], bindings: &[Binding]) -> Vec<Assignment> {
    let mut options = Vec::new();
    for (index, binding) in bindings.iter().enumerate() {
        let is_free =
            matches!(binding.role, Role::Control | Role::VertexColor) && binding.certainty != Certainty::Chosen;
        if is_free && Role::Normal.suits(&inputs[index]) && bindings.iter().all(|other| other.role != Role::Normal) {
            let normal = Binding { role: Role::Normal, certainty: Certainty::OnTrial };
            options.push(Assignment::default().with(index, normal, u32::from(binding.role != Role::Control)));
        }
    }
    if options.is_empty() { vec![Assignment::default()] } else { options }
}

/// A light's `vec4` has w = 1 if it is a position and w = 0 if it is a direction, whatever it is called.
fn light_options(inputs: &[Input], bindings: &[Binding]) -> Vec<Assignment> {
    all_or_none(bindings, GUESS, |index, binding| {
        let Role::Light(aim, space) = binding.role else { return None };
        let other_aim = if aim == Aim::Position { Aim::Toward } else { Aim::Position };
        (inputs[index].ty.size() == 4).then_some(Binding { role: Role::Light(other_aim, space), ..binding })
    })
}

/// In a shader that has tangents and no normal map, some texture without a telling name must be one.
fn normal_map_options(program: &Program, bindings: &[Binding]) -> Vec<Assignment> {
    let has = |role: Role| bindings.iter().any(|binding| binding.role == role);
    let mut options = vec![Assignment::default()];
    if has(Role::Tangent) && !has(Role::NormalMap) {
        let is_open = |index: &usize| {
            Role::NormalMap.suits(&program.interface.inputs[*index]) && bindings[*index].certainty != Certainty::Chosen
        };
        let normal_map = Binding { role: Role::NormalMap, certainty: Certainty::OnTrial };
        options.extend(
            (0..bindings.len()).filter(is_open).map(|index| Assignment::default().with(index, normal_map, GUESS)),
        );
    }
    options
}

/// A shader without a view matrix of its own cannot take a camera's position to eye space. Its host program may have.
fn camera_options(bindings: &[Binding]) -> Vec<Assignment> {
    let has_view = bindings.iter().any(|binding| binding.role == Role::Transform(Space::World, Space::Eye));
    all_or_none(bindings, GUESS, |_, binding| {
        let is_open = !has_view && binding == Binding::new(Role::Camera(Aim::Position, Space::World));
        is_open.then_some(Binding { role: Role::Camera(Aim::Position, Space::Eye), certainty: Certainty::OnTrial })
    })
}
