//! Reads the prototypes and definitions of functions.

use super::{Parser, Result};
use crate::base::{limits, msg};
use crate::glsl::lexer::Token;
use crate::glsl::shader::{Function, FunctionId, Storage, VariableId};
use crate::glsl::source::{Fault, Span};
use crate::glsl::types::Type;

impl Parser<'_> {
    /// Reads a function from its name on. `start` is the first token of its declaration.
    pub(super) fn function_definition(&mut self, result: Type, start: Span) -> Result<()> {
        let name = self.word()?;
        if self.shader.functions.len() >= limits::GLSL_NAMES {
            return Err(Fault::new(name.span, msg!("glsl-too-large")));
        }
        if self.shader.functions.is_empty() && !self.is_in_prelude {
            self.shader.end_of_declarations = Span { end: start.start, ..start };
        }
        self.function = Some(FunctionId(self.shader.functions.len() as u32));
        let outcome = self.scoped(|parser| {
            let parameters = parser.parameters()?;
            let body_start = parser.peek().span.after();
            let function =
                Function { name: name.text.to_owned(), span: name.span, parameters, result, body_start, body: None };
            let id = parser.add_function(function)?;
            if !parser.accept(";") {
                if parser.shader[id].body.is_some() {
                    return Err(Fault::new(name.span, msg!("glsl-declared-twice", name = name.text)));
                }
                parser.shader.functions[id.0 as usize].body = Some(parser.block()?);
            }
            Ok(())
        });
        self.function = None;
        outcome
    }

    /// Adds a function, or gives its earlier prototype the parameters that the body will use.
    fn add_function(&mut self, function: Function) -> Result<FunctionId> {
        let shader = &mut self.shader;
        let types =
            |function: &Function| -> Vec<&Type> { function.parameters.iter().map(|id| &shader[*id].ty).collect() };
        let is_same = |earlier: &Function| earlier.name == function.name && types(earlier) == types(&function);
        let Some(index) = shader.functions.iter().position(is_same) else {
            shader.functions.push(function);
            return Ok(FunctionId(shader.functions.len() as u32 - 1));
        };

        let id = FunctionId(index as u32);
        let storages = |function: &Function| -> Vec<Storage> {
            function.parameters.iter().map(|id| shader[*id].storage).collect()
        };
        if shader[id].result != function.result || storages(&shader[id]) != storages(&function) {
            return Err(Fault::new(function.span, msg!("glsl-declared-twice", name = function.name)));
        }
        for parameter in &function.parameters {
            shader.variables[parameter.0 as usize].function = Some(id);
        }
        if shader[id].body.is_none() {
            shader.functions[index] = function;
        }
        self.function = Some(id);
        Ok(id)
    }

    fn parameters(&mut self) -> Result<Vec<VariableId>> {
        self.expect("(")?;
        if self.peek_at(1).text == ")" {
            self.accept("void");
        }
        let mut parameters = Vec::new();
        while !self.accept(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            let storage = match self.qualifiers()?.storage {
                storage @ (Storage::Out | Storage::InOut) => storage,
                _ => Storage::In,
            };
            let ty = self.type_specifier()?;
            let name = if self.peek().is_word() { self.advance() } else { Token { text: "", ..self.peek() } };
            let ty = self.array_of(ty)?;
            parameters.push(self.declare_variable(name, ty, storage)?);
        }
        Ok(parameters)
    }
}
