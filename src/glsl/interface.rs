//! Links two shaders: lists what the host program must supply, and matches the varyings.

use std::collections::HashMap;

use super::parser::CONSTANT_BUDGET;
use super::shader::{Shader, Storage, Variable};
use super::source::{Fault, Stage};
use super::types::{Leaf, Scalar, Type};
use crate::base::msg;

/// An attribute, or one leaf of a uniform.
#[derive(Clone, Debug)]
pub struct Input {
    /// The name as the host program writes it, such as `lights[0].position`.
    pub name: String,
    pub ty: Type,
    pub is_attribute: bool,
    pub is_built_in: bool,
    /// Its `layout(location = …)`.
    pub location: Option<u32>,
    /// The value that a uniform has until the host program sets it.
    pub initial_value: Option<Vec<f64>>,
    /// Where its cells start in each stage's memory. It is `None` for a stage that does not declare it.
    pub offsets: [Option<usize>; 2],
}

/// One leaf of what the fragment shader takes from the vertex shader.
#[derive(Clone, Debug)]
pub struct Varying {
    pub ty: Type,
    /// Where its cells start in the vertex shader's memory. It is `None` if that shader does not declare it.
    pub vertex_offset: Option<usize>,
    pub fragment_offset: usize,
    /// Whether it takes the value of the triangle's last vertex, and is not interpolated.
    pub is_flat: bool,
    /// Whether OpenGL clamps it before it is interpolated, as it does `gl_FrontColor`.
    pub is_clamped: bool,
}

#[derive(Debug, Default)]
pub struct Interface {
    /// The inputs of all the variables that a shader uses.
    pub inputs: Vec<Input>,
    pub varyings: Vec<Varying>,
}

/// The inputs of a fragment shader that the rasteriser supplies.
pub fn is_from_rasterizer(name: &str) -> bool {
    matches!(name, "gl_FragCoord" | "gl_FrontFacing" | "gl_PointCoord")
}

impl Interface {
    /// Any fault is in the fragment shader.
    pub fn link(vertex: &Shader, fragment: &Shader) -> Result<Self, Fault> {
        let mut interface =
            Self { inputs: inputs_of([vertex, fragment], |variable| variable.is_used), varyings: Vec::new() };
        let is_varying = |variable: &&Variable| variable.storage == Storage::In && !is_from_rasterizer(&variable.name);
        for variable in fragment.globals().filter(is_varying).filter(|variable| variable.is_used) {
            interface.varyings.extend(link_varying(variable, vertex)?);
        }
        Ok(interface)
    }
}

/// The inputs of the attributes and uniforms that are wanted. A uniform that both shaders declare is listed once.
pub fn inputs_of(shaders: [&Shader; 2], is_wanted: impl Fn(&Variable) -> bool) -> Vec<Input> {
    let mut inputs: Vec<Input> = Vec::new();
    let mut indices: HashMap<(String, bool, usize), usize> = HashMap::new();
    for shader in shaders {
        for variable in shader.globals().filter(|variable| is_wanted(variable)) {
            let is_attribute = variable.storage == Storage::In && shader.stage == Stage::Vertex;
            if !is_attribute && variable.storage != Storage::Uniform {
                continue;
            }
            for leaf in variable.ty.leaves(&variable.name, variable.offset) {
                let index = *indices.entry((leaf.path.clone(), is_attribute, leaf.ty.size())).or_insert(inputs.len());
                if index == inputs.len() {
                    inputs.push(Input::new(&leaf, variable, shader));
                }
                inputs[index].offsets[shader.stage as usize] = Some(leaf.offset);
            }
        }
    }
    inputs
}

impl Input {
    fn new(leaf: &Leaf, variable: &Variable, shader: &Shader) -> Self {
        Self {
            name: leaf.path.clone(),
            ty: leaf.ty.clone(),
            is_attribute: variable.storage == Storage::In,
            is_built_in: variable.is_built_in,
            location: variable.location,
            initial_value: variable.initializer.and_then(|value| shader.constant(value, &mut { CONSTANT_BUDGET })),
            offsets: [None; 2],
        }
    }
}

/// The vertex shader's output that feeds an input of the fragment shader. Locations count before names.
pub fn output_for<'a>(input: &Variable, vertex: &'a Shader) -> Option<&'a Variable> {
    let name = match input.link_name.as_str() {
        "gl_Color" => "gl_FrontColor",
        "gl_SecondaryColor" => "gl_FrontSecondaryColor",
        name => name,
    };
    let outputs = || vertex.globals().filter(|variable| variable.storage == Storage::Out);
    let by_location = outputs().find(|output| input.location.is_some() && output.location == input.location);
    by_location.or_else(|| outputs().find(|output| output.link_name == name))
}

fn link_varying(input: &Variable, vertex: &Shader) -> Result<Vec<Varying>, Fault> {
    let output = output_for(input, vertex);
    let written: Vec<Leaf> = output.map_or_else(Vec::new, |output| output.ty.leaves("", output.offset));
    let mut varyings = Vec::new();
    for (index, leaf) in input.ty.leaves("", input.offset).into_iter().enumerate() {
        let same_place = written.get(index).filter(|other| other.path == leaf.path);
        let source = same_place.or_else(|| written.iter().find(|other| other.path == leaf.path)).or(written.get(index));
        if let Some(source) = source.filter(|source| source.ty != leaf.ty) {
            let cause = msg!("glsl-varying-type", name = input.name, vertex = source.ty, fragment = leaf.ty);
            return Err(Fault::new(input.span, cause));
        }
        varyings.push(Varying {
            vertex_offset: source.map(|source| source.offset),
            fragment_offset: leaf.offset,
            is_flat: input.is_flat || leaf.ty.scalar() != Some(Scalar::Float),
            is_clamped: matches!(input.name.as_str(), "gl_Color" | "gl_SecondaryColor"),
            ty: leaf.ty,
        });
    }
    Ok(varyings)
}
