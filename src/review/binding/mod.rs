//! Decides what each of a shader's attributes and uniforms stands for.
//!
//! Names and types give a first guess. Where they leave a choice, `interpretations.rs` lists the ways to read the
//! shader, and the review tries them in turn.

pub mod chain;
mod guess;
mod interpretations;
mod matrices;
mod matrix_names;
mod role;
pub mod words;

pub use guess::role_of_attribute;
pub use interpretations::{Interpretation, interpretations};
pub use role::{Aim, Role, Space, Term};
use serde::{Deserialize, Serialize};

use crate::base::{Message, msg};
use crate::glsl::{Input, Scalar, Type};

/// How much of a role is settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Certainty {
    /// The name says nothing, and this role is only being tried.
    OnTrial,
    /// The name suggests the role. The way in which a light's vector is used decides its space and its aim.
    OfName,
    /// The name also states the space.
    OfSpace,
    /// The user has chosen the role.
    Chosen,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub role: Role,
    pub certainty: Certainty,
}

impl Binding {
    fn new(role: Role) -> Self {
        Self { role, certainty: Certainty::OfName }
    }
}

impl Role {
    /// The same kind of vector with another aim and space. Any other role becomes a light's.
    pub fn placed(self, aim: Aim, space: Space) -> Self {
        match self {
            Self::Camera(..) => Self::Camera(aim, space),
            Self::SpotAxis(..) => Self::SpotAxis(aim, space),
            _ => Self::Light(aim, space),
        }
    }

    /// Whether an input of this type and kind can have the role.
    pub fn suits(self, input: &Input) -> bool {
        match (self, &input.ty) {
            (Self::Control, ty) => !ty.is_matrix(),
            (_, Type::Matrix { .. }) => self.is_matrix(),
            (_, Type::Sampler { .. }) => self.is_map(),
            _ if self.is_matrix() || self.is_map() || self.is_of_mesh() != input.is_attribute => false,
            (Self::Position | Self::Uv, ty) => ty.size() >= 2,
            (Self::LightCount | Self::LightEnabled, _) => true,
            (_, Type::Vector(Scalar::Bool, _)) => false,
            _ if self.is_of_mesh() || self.placement().is_some() => input.ty.size() >= 3,
            (Self::HalfVector | Self::Attenuation(None), ty) => ty.size() >= 3,
            _ if self.is_color() || self == Self::Emission => true,
            (_, ty) => ty.is_scalar(),
        }
    }
}

/// A role that the user has chosen, written `NAME=ROLE`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// An input's name. Without its `[…]`, it stands for every element of an array.
    pub name: String,
    pub role: Role,
}

impl Choice {
    pub fn parse(text: &str) -> Result<Self, Message> {
        let (name, role_name) = text.split_once('=').ok_or_else(|| msg!("binding-syntax", text = text))?;
        let role_name = role_name.trim();
        let roles = Role::all();
        let Some(role) = roles.iter().find(|role| role.name() == role_name) else {
            let names = roles.iter().map(|role| role.name());
            let nearest = names.min_by_key(|name| (!name.starts_with(role_name), strsim::levenshtein(name, role_name)));
            return Err(msg!("binding-unknown-role", name = role_name, nearest = nearest.unwrap_or_default()));
        };
        Ok(Self { name: name.trim().to_owned(), role: *role })
    }

    pub fn names(&self, input: &Input) -> bool {
        self.name == input.name || self.name == without_indices(&input.name)
    }
}

/// Turns `lights[0].position` into `lights.position`.
pub fn without_indices(name: &str) -> String {
    name.split(['[', ']']).step_by(2).collect()
}

/// Whether a name is of no array, or of the first element of each of its arrays.
pub fn is_first_element(name: &str) -> bool {
    name.split('[').skip(1).all(|index| index.starts_with("0]"))
}

/// An input's binding by the user's choice, or else by its name.
pub fn first_binding(input: &Input, choices: &[Choice]) -> Binding {
    match choices.iter().rfind(|choice| choice.names(input) && choice.role.suits(input)) {
        Some(choice) => Binding { role: choice.role, certainty: Certainty::Chosen },
        None => guess::guess(input),
    }
}
