//! Gives a shader's colours their values, so that each term gets the light's colour and the material's exactly once.
//!
//! Shaders split a term up in many ways: `ka * lightColor`, `light.ambient * material.ambient`, or one product.

use bevy::math::{Vec3, Vec4};

use crate::optics::lighting::{Light, Material};
use crate::review::binding::{Role, Term};
use crate::review::wiring::WiredInput;

/// Which factors of the terms a shader has inputs for.
pub struct ColorPlan {
    /// For each input, whether it only scales a colour that another input has.
    is_extra: Vec<bool>,
    /// For each term, whether some input has the light's colour.
    has_light_color: [bool; 3],
    /// For each term, whether some input has the material's colour.
    has_material_color: [bool; 3],
    has_scene_ambient: bool,
    /// Whether some input has the ambient light alone.
    has_own_ambient_light: bool,
    /// Whether the object's one colour is also in the ambient term.
    shares_object_color: bool,
}

/// The colours of one surface under one light.
pub struct Colors<'a> {
    pub material: &'a Material,
    pub light: Option<&'a Light>,
    /// The scene's ambient light. It is given with the first light only.
    pub scene_ambient: Vec3,
    pub is_first_light: bool,
}

impl ColorPlan {
    /// `slot_of` gives the light that an input belongs to.
    pub fn new(inputs: &[WiredInput], slot_of: impl Fn(usize) -> usize) -> Self {
        let is_vector = |input: &WiredInput| input.type_name.starts_with("vec");
        let is_in =
            |input: &WiredInput, term: Term| input.terms.contains(&term) || input.binding.role.term() == Some(term);
        let has = |term: Term, is_wanted: fn(Role) -> bool| {
            inputs.iter().any(|input| is_wanted(input.binding.role) && is_in(input, term))
        };
        let is_extra = |(index, input): (usize, &WiredInput)| {
            let role = input.binding.role;
            let is_better = |(other_index, other): (usize, &WiredInput)| {
                let is_same = other.binding.role == role && slot_of(other_index) == slot_of(index);
                // An object's one colour is its diffuse colour.
                let stands_for_it = match (other.binding.role, role) {
                    (Role::MaterialColor(None), Role::MaterialColor(Some(Term::Diffuse))) => !is_vector(input),
                    (
                        Role::MaterialColor(None | Some(Term::Diffuse)) | Role::Product(Term::Diffuse),
                        Role::VertexColor,
                    ) => is_vector(other),
                    (Role::VertexColor, Role::MaterialColor(Some(Term::Diffuse))) => !is_vector(input),
                    _ => false,
                };
                stands_for_it || (is_same && (!is_vector(other), other_index) < (!is_vector(input), index))
            };
            role.is_color() && inputs.iter().enumerate().any(is_better)
        };
        Self {
            is_extra: inputs.iter().enumerate().map(is_extra).collect(),
            has_light_color: Term::ALL
                .map(|term| has(term, |role| matches!(role, Role::LightColor(_) | Role::SceneAmbient))),
            has_material_color: Term::ALL.map(|term| {
                has(term, |role| matches!(role, Role::MaterialColor(_) | Role::Product(_) | Role::VertexColor))
            }),
            has_scene_ambient: inputs.iter().any(|input| input.binding.role == Role::SceneAmbient),
            has_own_ambient_light: has(Term::Ambient, |role| {
                matches!(role, Role::LightColor(Some(Term::Ambient)) | Role::SceneAmbient)
            }),
            shares_object_color: has(Term::Ambient, |role| {
                matches!(role, Role::MaterialColor(None) | Role::VertexColor)
            }),
        }
    }

    /// The colour of the input with this index. It is `None` for an input that is no colour.
    pub fn value(&self, index: usize, input: &WiredInput, colors: &Colors) -> Option<Vec3> {
        let of_light = |term: Term| match (term, colors.light) {
            (Term::Ambient, light) => {
                let gets_scene_ambient = !self.has_scene_ambient && colors.is_first_light;
                light.map_or(Vec3::ZERO, |light| light.ambient)
                    + if gets_scene_ambient { colors.scene_ambient } else { Vec3::ZERO }
            }
            (_, None) => Vec3::ZERO,
            (Term::Diffuse, Some(light)) => light.diffuse,
            (Term::Specular, Some(light)) => light.specular,
        };
        let of_material =
            |term: Term| [colors.material.ambient, colors.material.diffuse, colors.material.specular][term as usize];
        Some(match input.binding.role {
            _ if self.is_extra[index] => Vec3::ONE,
            Role::Emission => colors.material.emission,
            Role::SceneAmbient => colors.scene_ambient,
            Role::LightColor(term) => of_light(term.unwrap_or(Term::Diffuse)),
            // Where a term also gets the object's colour, its own number is only a strength.
            Role::MaterialColor(Some(Term::Ambient)) if self.shares_object_color && !self.has_own_ambient_light => {
                of_light(Term::Ambient)
            }
            Role::MaterialColor(Some(Term::Ambient)) if !self.has_own_ambient_light => {
                of_material(Term::Ambient) * of_light(Term::Ambient)
            }
            Role::MaterialColor(Some(term)) if self.has_light_color[term as usize] => of_material(term),
            Role::MaterialColor(Some(term)) | Role::Product(term) => of_material(term) * of_light(term),
            Role::MaterialColor(None) | Role::VertexColor => colors.material.diffuse,
            _ => return None,
        })
    }

    /// The colours by which the diffuse map and the specular map are multiplied. A shader that takes a term's colour
    /// from a texture alone gets the material's colour in that texture.
    pub fn tints(&self, material: &Material) -> [Vec4; 2] {
        let tint = |term: Term, color: Vec3| {
            if self.has_material_color[term as usize] { Vec4::ONE } else { color.extend(1.0) }
        };
        [tint(Term::Diffuse, material.diffuse), tint(Term::Specular, material.specular)]
    }
}
