//! Writes the textbook's matrices and vectors in the names that a student's shaders have for them.

use super::edit::Code;
use crate::glsl::{Input, Program, Shader, Stage, Storage, Type};
use crate::review::binding::{Aim, Interpretation, Role, Space};

/// What OpenGL declares for a shader that uses its matrices, and what three.js declares for its shaders.
const OPENGL_NAMES: [(&str, Role); 4] = [
    ("gl_ModelViewMatrix", Role::Transform(Space::Object, Space::Eye)),
    ("gl_NormalMatrix", Role::NormalMatrix(Space::Object, Space::Eye)),
    ("gl_Normal", Role::Normal),
    ("gl_Vertex", Role::Position),
];
const THREE_JS_NAMES: [(&str, Role); 7] = [
    ("modelMatrix", Role::Transform(Space::Object, Space::World)),
    ("modelViewMatrix", Role::Transform(Space::Object, Space::Eye)),
    ("viewMatrix", Role::Transform(Space::World, Space::Eye)),
    ("normalMatrix", Role::NormalMatrix(Space::Object, Space::Eye)),
    ("cameraPosition", Role::Camera(Aim::Position, Space::World)),
    ("normal", Role::Normal),
    ("position", Role::Position),
];

/// The changes of space that a repair may add.
pub const SPANS: [(Space, Space); 4] = [
    (Space::Object, Space::World),
    (Space::Object, Space::Eye),
    (Space::World, Space::Eye),
    (Space::Eye, Space::World),
];

/// Each name multiplies the edits that are tried, and few shaders have more for one role.
const MAX_NAMES_PER_ROLE: usize = 2;
/// The uniforms that a repair declares for a shader that has no model matrix.
const NEW_MODEL: &str = "model";
const NEW_MODEL_VIEW: &str = "modelView";

/// Whether the declarations of an edit have a model matrix that we have made up, and that the program never had.
pub fn invents_model_matrix(declarations: &str, original: &Program) -> bool {
    let is_new = |name: &str| Stage::ALL.iter().all(|stage| original.shader(*stage).global(name).is_none());
    [NEW_MODEL, NEW_MODEL_VIEW].iter().any(|name| declarations.contains(&format!(" {name};")) && is_new(name))
}

/// An input that can be written in one stage.
#[derive(Clone)]
pub struct Name {
    pub code: Code,
    pub role: Role,
    pub ty: Type,
}

pub struct Vocabulary {
    names: Vec<Name>,
    /// The product of the matrices that take a vertex to world space, if the shader has those.
    model_product: Option<Code>,
    has_matrix_functions: bool,
    has_row_vectors: bool,
}

/// A uniform that a shader lacks, with the declaration that gives it one.
fn declared_uniform(shader: &Shader, name: &str, ty: &Type) -> Code {
    // In WebGL, a uniform must have the same precision in both stages.
    let precision = if shader.dialect.is_es || shader.dialect.states_precision { "highp " } else { "" };
    Code { declarations: format!("uniform {precision}{ty} {name}; "), ..Code::whole(name) }
}

/// The student's own inputs, as far as this shader can read them.
fn own_names(declared: &[Input], shader: &Shader, interpretation: &Interpretation) -> Vec<Name> {
    let code_of = |input: &Input| {
        let variable = input.name.split(['.', '[']).next().unwrap_or_default();
        let is_readable_attribute = input.is_attribute && shader.stage == Stage::Vertex;
        match shader.global(variable) {
            Some(global) if global.storage == Storage::Uniform || is_readable_attribute => {
                Some(Code::whole(&input.name))
            }
            None if !input.is_attribute && variable == input.name => {
                Some(declared_uniform(shader, variable, &input.ty))
            }
            _ => None,
        }
    };
    let name_of = |input: &Input| {
        Some(Name { code: code_of(input)?, role: interpretation.binding(input).role, ty: input.ty.clone() })
    };
    declared.iter().filter(|input| !input.is_built_in).filter_map(name_of).collect()
}

/// The names of OpenGL or of three.js, if the shaders already use one of their matrices.
fn built_in_names(declared: &[Input], shader: &Shader) -> Vec<Name> {
    let uses = |is_opengl: bool| {
        let is_of_host = |input: &Input| input.is_built_in && input.name.starts_with("gl_") == is_opengl;
        declared.iter().any(|input| input.ty.is_matrix() && is_of_host(input))
    };
    let is_vertex = shader.stage == Stage::Vertex;
    let known = OPENGL_NAMES.iter().filter(|_| uses(true)).chain(THREE_JS_NAMES.iter().filter(|_| uses(false)));
    let name_of = |&(name, role): &(&str, Role)| {
        let ty = match role {
            Role::Transform(..) => Type::Matrix { columns: 4, rows: 4 },
            Role::NormalMatrix(..) => Type::Matrix { columns: 3, rows: 3 },
            _ => Type::vec(if name == "gl_Vertex" { 4 } else { 3 }),
        };
        let is_declared = is_vertex
            || name.starts_with("gl_")
            || matches!(name, "viewMatrix" | "cameraPosition")
            || shader.global(name).is_some();
        Name { code: if is_declared { Code::whole(name) } else { declared_uniform(shader, name, &ty) }, role, ty }
    };
    known.filter(|(_, role)| is_vertex || !role.is_of_mesh()).map(name_of).collect()
}

impl Vocabulary {
    pub fn new(program: &Program, interpretation: &Interpretation, stage: Stage) -> Self {
        let (shader, declared) = (program.shader(stage), program.declared_inputs());
        let mut names = [own_names(&declared, shader, interpretation), built_in_names(&declared, shader)].concat();

        // Where the shaders have no name for it, the repair adds a uniform, which the host program must then set.
        let mut add_missing = |name: &str, role: Role, ty: Type, is_missing: &dyn Fn(Role) -> bool| {
            if names.iter().all(|own| is_missing(own.role)) && shader.global(name).is_none() {
                names.push(Name { code: declared_uniform(shader, name, &ty), role, ty });
            }
        };
        let mat4 = Type::Matrix { columns: 4, rows: 4 };
        let is_no_model = |role: Role| !matches!(role, Role::Transform(Space::Object, Space::World | Space::Eye));
        add_missing("viewPos", Role::Camera(Aim::Position, Space::World), Type::vec(3), &|role| {
            !matches!(role, Role::Camera(Aim::Position, _))
        });
        if interpretation.chain_span.0 == Space::Object {
            add_missing(NEW_MODEL_VIEW, Role::Transform(Space::Object, Space::Eye), mat4.clone(), &is_no_model);
            add_missing(NEW_MODEL, Role::Transform(Space::Object, Space::World), mat4, &|role| {
                role != Role::Transform(Space::Object, Space::World)
            });
        }
        let (has_matrix_functions, has_row_vectors) =
            (shader.dialect.has_matrix_functions(), interpretation.has_row_vectors);
        let mut vocabulary = Self { names, model_product: None, has_matrix_functions, has_row_vectors };
        let factors = interpretation
            .model_factors
            .iter()
            .filter_map(|factor| vocabulary.names.iter().find(|name| name.code.text == *factor));
        vocabulary.model_product =
            factors.map(|name| name.code.clone()).reduce(|product, factor| vocabulary.applied(&factor, &product));
        vocabulary
    }

    /// The first few names that have a role.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(move |name| name.role == role).take(MAX_NAMES_PER_ROLE)
    }

    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// A matrix applied to a vector or to another matrix, in the order that the shader uses.
    pub fn applied(&self, matrix: &Code, operand: &Code) -> Code {
        if self.has_row_vectors { operand.join("*", matrix) } else { matrix.join("*", operand) }
    }

    /// The ways to write the `mat4` from one space to another.
    pub fn transforms(&self, (from, to): (Space, Space)) -> Vec<Code> {
        let named = |from: Space, to: Space| -> Vec<Code> {
            if let Some(model) = self.model_product.clone().filter(|_| (from, to) == (Space::Object, Space::World)) {
                return vec![model];
            }
            self.with_role(Role::Transform(from, to))
                .filter(|name| name.ty.size() == 16)
                .map(|name| name.code.clone())
                .collect()
        };
        let mut codes = named(from, to);
        if (from, to) == (Space::Object, Space::Eye) && codes.is_empty() {
            let pairs = named(Space::World, Space::Eye).into_iter().zip(named(Space::Object, Space::World));
            codes.extend(pairs.map(|(view, model)| self.applied(&view, &model)));
        }
        if from > to && self.has_matrix_functions {
            codes.extend(named(to, from).iter().map(|matrix| matrix.inside("inverse")));
        }
        codes
    }

    /// The ways to take a point of this size from one space to another.
    pub fn moved_points(&self, point: &Code, size: usize, span: (Space, Space)) -> Vec<Code> {
        let moved = |matrix: &Code| {
            if size == 4 {
                self.applied(matrix, point)
            } else {
                self.applied(matrix, &point.with_w("1.0")).inside("vec3")
            }
        };
        self.transforms(span).iter().map(moved).collect()
    }

    /// The ways to take a direction of this size from one space to another. A normal gets the inverse transpose.
    pub fn moved_directions(&self, direction: &Code, size: usize, span: (Space, Space), is_normal: bool) -> Vec<Code> {
        let xyz = if size == 4 { direction.followed_by(".xyz") } else { direction.clone() };
        let resized = |vec3: Code| if size == 4 { vec3.with_w("0.0") } else { vec3 };
        let by_mat4 = |matrix: &Code| resized(self.applied(matrix, &xyz.with_w("0.0")).inside("vec3"));
        let for_normals = self.with_role(Role::NormalMatrix(span.0, span.1)).filter(|_| is_normal);
        let mut codes: Vec<Code> = for_normals
            .map(|name| if name.ty.size() == 9 { resized(self.applied(&name.code, &xyz)) } else { by_mat4(&name.code) })
            .collect();
        for matrix in self.transforms(span) {
            codes.push(match self.has_matrix_functions {
                true if is_normal && span.0 == Space::Object => {
                    resized(self.applied(&matrix.inside("inverse").inside("transpose").inside("mat3"), &xyz))
                }
                true => resized(self.applied(&matrix.inside("mat3"), &xyz)),
                false => by_mat4(&matrix),
            });
        }
        codes
    }

    /// The ways to write the mesh's position or normal in world space and in eye space, as a vector of this size.
    pub fn of_mesh(&self, role: Role, size: usize) -> Vec<Code> {
        let mut codes = Vec::new();
        for name in self.with_role(role) {
            let attribute = match (name.ty.size(), size) {
                (4, 3) => name.code.followed_by(".xyz"),
                (3, 4) => name.code.with_w(if role == Role::Position { "1.0" } else { "0.0" }),
                _ => name.code.clone(),
            };
            for span in SPANS.iter().filter(|(from, _)| *from == Space::Object) {
                codes.extend(match role {
                    Role::Position => self.moved_points(&attribute, size, *span),
                    _ => self.moved_directions(&attribute, size, *span, true),
                });
            }
            codes.push(attribute);
        }
        codes
    }

    /// The ways to write the camera's position in world space, as a vector of this size.
    pub fn cameras(&self, size: usize) -> Vec<Code> {
        let named =
            self.with_role(Role::Camera(Aim::Position, Space::World)).map(|name| (name.code.clone(), name.ty.size()));
        let from_view =
            self.transforms((Space::Eye, Space::World)).into_iter().map(|inverse| (inverse.followed_by("[3]"), 4));
        let resized = |(code, own_size): (Code, usize)| match (own_size, size) {
            (4, 3) => code.followed_by(".xyz"),
            (3, 4) => code.with_w("1.0"),
            _ => code,
        };
        named.chain(from_view.filter(|_| !self.has_row_vectors)).map(resized).collect()
    }
}
