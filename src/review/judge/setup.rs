//! A random set-up: an object, a camera, one point of a surface, and a value for each of a shader's inputs.
//!
//! Nothing in it is special. The object is turned, moved and scaled, and the camera is away from the origin, so two
//! different formulas give different numbers.

use std::collections::BTreeMap;

use bevy::math::{DMat4, DQuat, DVec3, DVec4};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::glsl::{Input, Scalar, Type};
use crate::review::binding::words::Words;
use crate::review::binding::{Aim, Interpretation, Role, Space};
use crate::review::frames::{Frames, matrix_cells};

/// A shader may want a spot's cutoff as a cosine, in radians or in degrees. Each of these makes a wide cone in one.
const CUTOFFS: [f64; 3] = [0.2, 1.4, 80.0];
/// Each of these makes a slightly wider cone, for a spot with a soft edge.
const OUTER_CUTOFFS: [f64; 3] = [0.1, 1.5, 88.0];
/// An unknown number may be a range or a radius, so in some set-ups it is larger than any distance by this factor.
const LARGE_FACTOR: f64 = 40.0;
/// With two lights in an array, a sum over them differs from any one of them.
const LIGHT_COUNT: f64 = 2.0;
/// A shadow map holds this depth, which is behind everything.
const FAR_DEPTH: f64 = 1e6;

/// Something about a set-up that can hide a fault while it is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Circumstance {
    /// Unit vectors get shorter between the vertices.
    Interpolation,
    ObjectScaled,
    ObjectTurned,
    ObjectMoved,
    CameraTurned,
    CameraMoved,
    /// Only the set-ups that ask for this have it, since normals by the model matrix are a common and fair shortcut.
    UnevenScale,
}

impl Circumstance {
    pub const USUAL: [Self; 6] = [
        Self::Interpolation,
        Self::ObjectScaled,
        Self::ObjectTurned,
        Self::ObjectMoved,
        Self::CameraTurned,
        Self::CameraMoved,
    ];
}

/// The index of a `vec4`'s w.
pub const W: usize = 3;

/// The values that are tried for each input that chooses between branches, by its name and its component.
pub type Switches = BTreeMap<(String, usize), Vec<f64>>;

#[derive(Clone, Debug)]
pub struct Setup {
    pub seed: u64,
    pub frames: Frames,
    /// The point and its unit normal, as the vertex shader gets them.
    pub position: DVec3,
    pub normal: DVec3,
    circumstances: Vec<Circumstance>,
}

impl Setup {
    pub fn new(seed: u64, interpretation: &Interpretation, circumstances: &[Circumstance]) -> Self {
        let mut setup = Self {
            seed,
            frames: Frames {
                model: DMat4::IDENTITY,
                view: DMat4::IDENTITY,
                projection: DMat4::perspective_rh_gl(0.9, 1.3, 0.1, 100.0),
            },
            position: DVec3::ZERO,
            normal: DVec3::ZERO,
            circumstances: circumstances.to_vec(),
        };
        let rng = &mut setup.rng_for("");
        setup.position = direction(rng) * between(rng, 0.5, 1.5);
        setup.normal = direction(rng);
        setup.frames.model =
            [Role::Translation, Role::Rotation, Role::Scaling].map(|part| setup.model_part(part, rng)).iter().product();

        let turn = Some(rotation(rng)).filter(|_| setup.has(Circumstance::CameraTurned)).unwrap_or_default();
        let shift =
            Some(direction(rng) - DVec3::Z * between(rng, 6.0, 9.0)).filter(|_| setup.has(Circumstance::CameraMoved));
        setup.frames.view = DMat4::from_rotation_translation(turn, shift.unwrap_or_default());
        setup.frames = setup.frames.limited_to(interpretation.chain_span);
        setup
    }

    pub fn has(&self, circumstance: Circumstance) -> bool {
        self.circumstances.contains(&circumstance)
    }

    /// Each input has random numbers of its own, so that it keeps its value when a repair adds another input.
    fn rng_for(&self, name: &str) -> Rng {
        let mix = |seed: u64, byte: u8| Rng::with_seed(seed ^ u64::from(byte)).u64(..);
        Rng::with_seed(name.bytes().fold(Rng::with_seed(self.seed).u64(..), mix))
    }

    fn model_part(&self, part: Role, rng: &mut Rng) -> DMat4 {
        let (turn, shift) = (rotation(rng), direction(rng) * between(rng, 1.0, 2.0));
        let scale = between(rng, 1.3, 1.8).powi(if rng.bool() { 1 } else { -1 });
        match part {
            Role::Rotation if self.has(Circumstance::ObjectTurned) => DMat4::from_quat(turn),
            Role::Translation if self.has(Circumstance::ObjectMoved) => DMat4::from_translation(shift),
            Role::Scaling if self.has(Circumstance::UnevenScale) => {
                DMat4::from_scale(DVec3::new(scale, 1.0, scale.recip()))
            }
            Role::Scaling if self.has(Circumstance::ObjectScaled) => DMat4::from_scale(DVec3::splat(scale)),
            _ => DMat4::IDENTITY,
        }
    }

    /// The cells of an input. A sampler's are those of its one texel.
    pub fn value(&self, input: &Input, role: Role, interpretation: &Interpretation, switches: &Switches) -> [f64; 16] {
        let rng = &mut self.rng_for(&input.name);
        if let Type::Matrix { columns, rows } = input.ty {
            let is_part = matches!(role, Role::Rotation | Role::Translation | Role::Scaling);
            // Nobody can tell which of the parts a normal matrix takes in, so beside one they change nothing.
            let has_normal_matrix = || interpretation.has_role(|role| matches!(role, Role::NormalMatrix(..)));
            let matrix =
                if is_part && !has_normal_matrix() { self.model_part(role, rng) } else { self.frames.matrix(role) };
            return matrix_cells(matrix, columns, rows, interpretation.has_row_vectors);
        }

        let mut cells = [0.0; 16];
        cells[..4].copy_from_slice(&self.vector(input, role, rng).to_array());
        if input.ty.scalar().is_some_and(|scalar| scalar != Scalar::Float) {
            cells = cells.map(f64::ceil);
        }
        for ((_, component), values) in switches.range((input.name.clone(), 0)..(input.name.clone(), 4)) {
            cells[*component] = values[rng.u32(..values.len() as u32) as usize];
        }
        cells
    }

    /// The value of an attribute that comes from the mesh.
    pub fn of_mesh(role: Role, position: DVec3, normal: DVec3) -> Option<DVec4> {
        let (tangent, bitangent) = normal.any_orthonormal_pair();
        match role {
            Role::Position => Some(position.extend(1.0)),
            Role::Normal => Some(normal.extend(0.0)),
            Role::Tangent => Some(tangent.extend(1.0)),
            Role::Bitangent => Some(bitangent.extend(0.0)),
            _ => None,
        }
    }

    fn vector(&self, input: &Input, role: Role, rng: &mut Rng) -> DVec4 {
        let color = DVec3::from_array([(); 3].map(|()| between(rng, 0.2, 0.9)));
        let has_view = self.frames.view != DMat4::IDENTITY;
        match role {
            _ if let Some(value) = Self::of_mesh(role, self.position, self.normal) => value,
            Role::Camera(Aim::Position, space) if has_view && space != Space::Eye => {
                self.frames.transform(Space::Eye, space).w_axis
            }
            Role::Camera(Aim::Position, _) | Role::Light(Aim::Position, _) => {
                (direction(rng) * between(rng, 4.0, 12.0)).extend(1.0)
            }
            Role::Camera(..) | Role::Light(..) | Role::SpotAxis(..) | Role::HalfVector => direction(rng).extend(0.0),
            Role::Shininess | Role::SpotExponent => DVec4::splat(between(rng, 2.5, 9.0)),
            Role::SpotCosine | Role::SpotDegrees | Role::SpotRadians => DVec4::splat(CUTOFFS[(self.seed % 3) as usize]),
            Role::SpotOuterCosine => DVec4::splat(OUTER_CUTOFFS[(self.seed % 3) as usize]),
            Role::LightCount => DVec4::splat(LIGHT_COUNT),
            Role::NormalMap => DVec4::new(0.5, 0.5, 1.0, 1.0),
            Role::ShadowMap if input.ty == (Type::Sampler { is_shadow: true }) => DVec4::ONE,
            Role::ShadowMap => DVec4::splat(FAR_DEPTH),
            Role::Control => self.unknown(input, color, rng),
            _ => color.extend(1.0),
        }
    }

    /// A value for an input of which nothing is known. A vector has length 1, since it may be a direction.
    fn unknown(&self, input: &Input, color: DVec3, rng: &mut Rng) -> DVec4 {
        let name = Words::new(&input.name);
        match input.ty {
            _ if name.has("weight") && input.is_attribute => DVec4::X,
            _ if name.has("quat") => DVec4::from(rotation(rng)),
            _ if name.has("scal") => DVec3::splat(color.x).extend(1.0),
            Type::Vector(Scalar::Float, 1) if self.seed % 4 == 3 => DVec4::splat(color.x * LARGE_FACTOR),
            _ => color.normalize().extend(1.0),
        }
    }
}

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

/// A unit vector. Every direction is as likely as any other.
fn direction(rng: &mut Rng) -> DVec3 {
    let (z, angle) = (between(rng, -1.0, 1.0), between(rng, 0.0, std::f64::consts::TAU));
    let radius = (1.0 - z * z).sqrt();
    DVec3::new(radius * angle.cos(), radius * angle.sin(), z)
}

fn rotation(rng: &mut Rng) -> DQuat {
    DQuat::from_axis_angle(direction(rng), between(rng, 0.5, 3.0))
}
