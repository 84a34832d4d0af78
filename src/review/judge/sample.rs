//! Runs both shaders on one set-up, and records what they do.

use std::sync::Arc;

use bevy::math::{DMat3, DMat4, DVec3, DVec4};

use super::setup::{Circumstance, Setup, Switches, W};
use super::sources::{SourcedTrace, Sources};
use crate::glsl::run::{Cell, Invocation, Stop, Trace};
use crate::glsl::{Interface, Operation, Program, Stage, Type};
use crate::review::binding::chain::{Chain, dependence};
use crate::review::binding::{Binding, Interpretation, Role, Space};

/// The length that a unit vector has in the middle of a coarse triangle, after it has been interpolated.
const SHORTENED_LENGTH: f64 = 0.85;
/// Two numbers that were worked out in different ways count as equal within this share of their size.
const ROUNDING: f64 = 1e-7;
/// The distance to the neighbouring pixels, for `dFdx` and `dFdy`, in the object's own units.
const PIXEL_SIZE: f64 = 0.01;

/// A set-up with the value of each of a program's inputs.
#[derive(Clone)]
pub struct Sample {
    pub setup: Setup,
    /// The matrix by which the vertex shader really places the object. It has what the shader adds to the model
    /// matrix, such as an offset or a rotation of its own.
    pub world_from_object: DMat4,
    /// The spaces that the matrices on the way to `gl_Position` must lead from and to.
    pub chain_span: (Space, Space),
    interface: Arc<Interface>,
    pub bindings: Arc<[Binding]>,
    values: Vec<[f64; 16]>,
}

/// What a program did with a sample.
pub struct Recording {
    pub trace: Trace,
    pub position: [Cell; 4],
    pub color: [Cell; 4],
    /// The number of expressions that were evaluated.
    pub step_count: usize,
}

pub fn bindings_of(program: &Program, interpretation: &Interpretation) -> Arc<[Binding]> {
    program.interface.inputs.iter().map(|input| interpretation.binding(input)).collect()
}

impl Sample {
    /// `bindings` are those of [`bindings_of`]. The normal is turned to the side that the camera sees.
    pub fn new(
        setup: Setup,
        program: &Program,
        bindings: Arc<[Binding]>,
        interpretation: &Interpretation,
        switches: &Switches,
    ) -> Self {
        let mut sample = Self {
            world_from_object: setup.frames.model,
            chain_span: interpretation.chain_span,
            setup,
            interface: program.interface.clone(),
            bindings,
            values: Vec::new(),
        };
        sample.fill_values(interpretation, switches);
        if let Some((model, view)) = sample.own_matrices(program) {
            (sample.world_from_object, sample.setup.frames.view) = (model, view);
        } else if let Some(drawn) = sample.drawn_transform(program) {
            // These two are mistakes, and no placing of the shader's own.
            let drops_translation =
                drawn.abs_diff_eq(DMat4::from_mat3(DMat3::from_mat4(sample.world_from_object)), ROUNDING);
            if !drops_translation && !interpretation.repeats_model_factor {
                sample.world_from_object = drawn;
            }
        }

        let to_camera =
            sample.setup.frames.camera_position() - sample.world_from_object.transform_point3(sample.setup.position);
        if sample.world_normal().dot(to_camera) < 0.0 {
            sample.setup.normal *= -1.0;
        }
        sample
    }

    /// The same set-up for an edited program. Returns `None` if that has the same inputs, so this sample serves.
    pub fn adapted_to(&self, program: &Program, interpretation: &Interpretation, switches: &Switches) -> Option<Self> {
        if Arc::ptr_eq(&self.interface, &program.interface) {
            return None;
        }
        let (interface, bindings) = (program.interface.clone(), bindings_of(program, interpretation));
        let mut adapted = Self { interface, bindings, setup: self.setup.clone(), values: Vec::new(), ..*self };
        adapted.fill_values(interpretation, switches);
        Some(adapted)
    }

    fn fill_values(&mut self, interpretation: &Interpretation, switches: &Switches) {
        let inputs = self.interface.inputs.iter().zip(&*self.bindings);
        self.values =
            inputs.map(|(input, binding)| self.setup.value(input, binding.role, interpretation, switches)).collect();
    }

    pub fn value(&self, input: usize) -> &[f64; 16] {
        &self.values[input]
    }

    pub fn world_normal(&self) -> DVec3 {
        (DMat3::from_mat4(self.world_from_object).inverse().transpose() * self.setup.normal).normalize()
    }

    /// Finds from `gl_Position` how the object is placed in the world. Returns `None` unless the answer keeps angles
    /// as they are, as a rotation with a shift and an even scale does.
    fn drawn_transform(&self, program: &Program) -> Option<DMat4> {
        let world_from_clip = self.setup.frames.transform(Space::Clip, Space::World);
        let mut vertex = self.invocation(program, Stage::Vertex);
        let mut drawn_at = |offset: DVec3| {
            self.run_vertex(&mut vertex, self.setup.position + offset, self.setup.normal, None).ok()?;
            Some(world_from_clip * DVec4::from_array(vertex.output().map(|cell| cell.number)))
        };
        let point = drawn_at(DVec3::ZERO)?;
        let [x, y, z] =
            [drawn_at(DVec3::X)?, drawn_at(DVec3::Y)?, drawn_at(DVec3::Z)?].map(|moved| (moved - point).truncate());
        let axes = DMat3::from_cols(x, y, z);

        let drawn = DMat4::from_mat3_translation(axes, point.truncate() - axes * self.setup.position);
        (keeps_angles(&drawn) && (point.w - 1.0).abs() < ROUNDING).then_some(drawn)
    }

    /// The model and the view matrix of a shader that builds some of its matrices itself, and has no uniform for the
    /// view. The last matrix before the projection is taken for the view.
    fn own_matrices(&self, program: &Program) -> Option<(DMat4, DMat4)> {
        if self.setup.frames.view != DMat4::IDENTITY {
            return None;
        }
        let mut vertex = self.invocation(program, Stage::Vertex);
        let mut trace = Trace::default();
        self.run_vertex(&mut vertex, self.setup.position, self.setup.normal, Some(&mut trace)).ok()?;
        let is_from_vertex = dependence(&trace, |index| self.bindings[index].role == Role::Position);
        let chain = Chain::of(&trace, vertex.output()[0], &self.interface.inputs, is_from_vertex);
        let before_projection = chain.values.iter().take_while(|matrix| keeps_angles(matrix)).count();
        if chain.values.len() == chain.matrices.len() || before_projection == chain.values.len() {
            return None;
        }
        let (view, model_factors) = chain.values[..before_projection].split_last()?;
        Some((model_factors.iter().rev().product(), *view))
    }

    /// The vertex's `gl_Position`. It is `None` if the shader does not end.
    pub fn clip_position(&self, program: &Program) -> Option<DVec4> {
        let mut vertex = self.invocation(program, Stage::Vertex);
        self.run_vertex(&mut vertex, self.setup.position, self.setup.normal, None).ok()?;
        Some(DVec4::from_array(vertex.output().map(|cell| cell.number)))
    }

    fn invocation<'a>(&self, program: &'a Program, stage: Stage) -> Invocation<'a> {
        let mut invocation = Invocation::new(program, stage);
        for (index, (input, value)) in self.interface.inputs.iter().zip(&self.values).enumerate() {
            let sampler_number = [index as f64];
            invocation.set_input(index, if matches!(input.ty, Type::Sampler { .. }) { &sampler_number } else { value });
        }
        invocation
    }

    /// Each texture has one colour all over. A sampler's number is the index of its input.
    fn texel(&self, sampler: f64) -> [f64; 4] {
        self.values.get(sampler as usize).map_or([0.0; 4], |value| [value[0], value[1], value[2], value[3]])
    }

    fn run_vertex(
        &self,
        vertex: &mut Invocation,
        position: DVec3,
        normal: DVec3,
        trace: Option<&mut Trace>,
    ) -> Result<(), Stop> {
        for (index, binding) in self.bindings.iter().enumerate().filter(|(_, binding)| binding.role.is_of_mesh()) {
            let value = Setup::of_mesh(binding.role, position, normal).map(|value| value.to_array());
            vertex.set_input(index, value.as_ref().map_or(&self.values[index][..], |value| value));
        }
        vertex.run(&|sampler, _, _| self.texel(sampler), trace)
    }

    /// Runs the shaders for a pixel in the middle of a small triangle.
    pub fn run(&self, program: &Program, mut trace: Trace) -> Result<Recording, Stop> {
        let Setup { position, normal, .. } = self.setup;
        let textures = |sampler, _, _| self.texel(sampler);
        let mut vertex = self.invocation(program, Stage::Vertex);
        let mut fragment = self.invocation(program, Stage::Fragment);
        self.run_vertex(&mut vertex, position, normal, Some(&mut trace))?;
        let (clip_position, mut varyings) = (vertex.output(), vertex.varyings());
        let [_, _, z, w] = clip_position.map(|cell| cell.number);
        fragment.set_pixel([400.5, 300.5, 0.5 * z / w + 0.5, w.recip()], true);

        let (tangent, bitangent) = normal.any_orthonormal_pair();
        if program.shader(Stage::Fragment).uses(Operation::is_derivative) {
            for (axis, direction) in [tangent, bitangent].into_iter().enumerate() {
                self.run_vertex(&mut vertex, position + direction * PIXEL_SIZE, normal, None)?;
                fragment.set_varyings(&vertex.varyings());
                fragment.run_as_neighbour(axis, &textures);
            }
        } else if self.setup.has(Circumstance::Interpolation) {
            self.run_vertex(&mut vertex, position + 0.3 * bitangent, (normal + 0.5 * tangent).normalize(), None)?;
            self.shorten_directions(&mut varyings, &vertex.varyings(), &trace);
        }
        fragment.set_varyings(&varyings);
        fragment.run(&textures, Some(&mut trace))?;
        Ok(Recording {
            trace,
            position: clip_position,
            color: fragment.output(),
            step_count: vertex.step_count + fragment.step_count,
        })
    }

    /// A unit vector that has different directions at two vertices is shorter between them. This does that to the
    /// varyings, and leaves out the slight change of direction, which is no fault of the shader's.
    fn shorten_directions(&self, varyings: &mut [Cell], at_other_vertex: &[Cell], trace: &Trace) {
        let length = |cells: &[Cell]| cells.iter().map(|cell| cell.number * cell.number).sum::<f64>().sqrt();
        let is_same = |one: f64, other: f64| (one - other).abs() < ROUNDING;
        let scale = self.world_from_object.x_axis.length();
        let sourced = SourcedTrace::new(trace, &self.bindings);
        let mut start = 0;
        for varying in self.interface.varyings.iter().filter(|varying| varying.vertex_offset.is_some()) {
            let (here, there) = (&mut varyings[start..][..varying.ty.size()], &at_other_vertex[start..]);
            start += here.len();
            // A fixed direction in tangent space turns only because the tangents do, and those are used as they come.
            let is_fixed_direction = sourced.of(here) & (Sources::LIGHT | Sources::POSITION) == Sources::LIGHT;
            if varying.is_flat || !varying.ty.is_vec3_or_vec4() || is_fixed_direction {
                continue;
            }
            let is_direction = |size: &usize| {
                let (here, there) = (&here[..*size], &there[..*size]);
                let has_turned = here.iter().zip(there).any(|(one, other)| !is_same(one.number, other.number));
                // A normal that is not normalised has the object's scale, or its inverse.
                has_turned
                    && [1.0, scale, scale.recip()]
                        .into_iter()
                        .any(|unit| is_same(length(here), unit) && is_same(length(there), unit))
            };
            if let Some(size) = (3..=here.len()).find(is_direction) {
                here[..size].iter_mut().for_each(|cell| cell.number *= SHORTENED_LENGTH);
            }
        }
    }
}

/// Whether a matrix is a rotation with a shift and an even scale.
fn keeps_angles(matrix: &DMat4) -> bool {
    let axes = DMat3::from_mat4(*matrix);
    let square = axes.transpose() * axes * axes.x_axis.length_squared().recip();
    square.abs_diff_eq(DMat3::IDENTITY, ROUNDING)
        && axes.determinant() > 0.0
        && matrix.row(3).abs_diff_eq(DVec4::W, ROUNDING)
}

impl Role {
    /// Whether a shader may test the value to choose between its modes.
    pub(super) fn may_be_switch(self, component: usize) -> bool {
        match self {
            Self::Control | Self::LightEnabled => true,
            Self::Light(..) => component == W,
            _ => false,
        }
    }
}
