//! Translates a program into WGSL, so that the GPU runs what the interpreter runs.
//!
//! As in the interpreter, every variable is global, and a call copies its arguments in and out. Every expression
//! becomes a `let`, which keeps the order of side effects. The GPU's driver optimises all that away.

mod entry_points;
mod expressions;
mod statements;
mod types;

use std::fmt::Write;

pub use entry_points::{HostUniforms, MeshAttribute, TEXTURE_COUNT};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::program::Program;
use super::shader::{FunctionId, Shader, VariableId};
use super::source::Stage;
use super::types::Type;
use crate::base::{Message, msg};

/// The largest translation, in bytes. It keeps the driver's compiler from freezing the window.
const MAX_BYTES: usize = 1 << 20;

/// Collects the WGSL of one stage.
struct Writer<'a> {
    shader: &'a Shader,
    /// The structs of both stages. Each is named by its index here.
    structs: &'a mut Vec<Type>,
    text: &'a mut String,
    temporary_count: usize,
}

/// The entry points are `vertex` and `fragment`. `attributes` says for each input which of the mesh's attributes it
/// reads, if any. The other inputs are read from the buffer of [`HostUniforms::to_bytes`].
pub fn translate(program: &Program, attributes: &[Option<MeshAttribute>]) -> Result<String, Message> {
    let mut text = entry_points::declarations(program)?;
    let mut structs = Vec::new();
    for stage in Stage::ALL {
        let mut writer =
            Writer { shader: program.shader(stage), structs: &mut structs, text: &mut text, temporary_count: 0 };
        writer.variables_and_functions();
        writer.entry_point(program, attributes);
    }
    text += &types::struct_definitions(&mut structs);
    if text.len() > MAX_BYTES {
        return Err(msg!("glsl-too-large"));
    }

    // wgpu would end the program on a shader that naga refuses.
    let refusal = |detail: String| msg!("glsl-not-on-gpu", detail = detail);
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| refusal(error.to_string()))?;
    Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .map_err(|error| refusal(error.to_string()))?;
    Ok(text)
}

impl Writer<'_> {
    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").ok();
    }

    fn prefix(&self) -> &'static str {
        ["vertex", "fragment"][self.shader.stage as usize]
    }

    /// The student's own names are not used, since WGSL reserves many words that GLSL does not.
    fn variable_name(&self, id: VariableId) -> String {
        format!("{}_variable_{}", self.prefix(), id.0)
    }

    fn function_name(&self, id: FunctionId) -> String {
        format!("{}_function_{}", self.prefix(), id.0)
    }

    fn type_name(&mut self, ty: &Type) -> String {
        types::name(ty, self.structs)
    }

    /// Declares a `let` or a `var` with a new name, and returns that name.
    fn temporary(&mut self, keyword: &str, value: &str) -> String {
        self.temporary_count += 1;
        let name = format!("t{}", self.temporary_count);
        self.line(format_args!("{keyword} {name} = {value};"));
        name
    }

    fn variables_and_functions(&mut self) {
        let shader = self.shader;
        for id in shader.variable_ids() {
            let declaration = format!("var<private> {}: {};", self.variable_name(id), self.type_name(&shader[id].ty));
            self.line(declaration);
        }
        for id in shader.reachable_functions() {
            let function = &shader[id];
            let result = Some(self.type_name(&function.result)).filter(|_| function.result != Type::Void);
            let arrow = result.as_ref().map(|result| format!("-> {result}")).unwrap_or_default();
            self.line(format!("fn {}() {arrow} {{", self.function_name(id)));
            if id == shader.main {
                self.block(&shader.prologue);
            }
            // GLSL lets a function end without its `return`, and WGSL does not.
            self.line("if true {");
            self.block(function.body.as_deref().unwrap_or_default());
            self.line("}");
            self.line(result.map(|result| format!("return {result}();\n}}")).unwrap_or("}".into()));
        }
    }
}
