//! Reads the declarations of variables, structs and interface blocks.

use std::sync::Arc;

use super::{Meaning, Parser, Result, too_deep};
use crate::base::{limits, msg};
use crate::glsl::lexer::Token;
use crate::glsl::shader::{ExpressionId, Statement, Storage, VariableId};
use crate::glsl::source::{Fault, Span, Stage};
use crate::glsl::types::{Struct, Type};

/// The length that an array gets if its shader leaves that to the host program, as a storage buffer's does.
const OPEN_ARRAY_LENGTH: usize = 8;
/// The most levels of structs and arrays in one type. WebGL allows four levels of structs.
const MAX_TYPE_DEPTH: usize = 8;
/// Qualifiers that change nothing for us.
const IGNORED_QUALIFIERS: [&str; 14] = [
    "highp",
    "mediump",
    "lowp",
    "smooth",
    "noperspective",
    "centroid",
    "invariant",
    "precise",
    "readonly",
    "writeonly",
    "restrict",
    "coherent",
    "volatile",
    "static",
];

#[derive(Clone, Copy)]
pub(super) struct Qualifiers {
    pub storage: Storage,
    location: Option<u32>,
    is_flat: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn global_declaration(&mut self) -> Result<()> {
        let start = self.peek().span;
        if self.accept(";") {
            return Ok(());
        }
        if self.accept("precision") {
            self.shader.dialect.states_precision = true;
            return self.skip_past(";");
        }
        let qualifiers = self.qualifiers()?;
        // `layout(…) in;` and `invariant gl_Position;` declare nothing.
        if self.peek().text == ";" || (self.peek().text.starts_with("gl_") && self.peek_at(1).text == ";") {
            return self.skip_past(";");
        }
        if qualifiers.storage != Storage::Plain && self.peek().text != "struct" && self.peek_at(1).text == "{" {
            return self.interface_block(qualifiers);
        }

        let ty = self.type_specifier()?;
        if self.peek_at(1).text == "(" {
            return self.function_definition(ty, start);
        }
        let declared = self.declarators(qualifiers, &ty)?;
        self.add_to_prologue(&declared);
        Ok(())
    }

    fn add_to_prologue(&mut self, declared: &[VariableId]) {
        for id in declared {
            if !matches!(self.shader[*id].storage, Storage::Uniform | Storage::In) {
                self.shader.prologue.push(Statement::Declare(*id));
            }
        }
    }

    pub(super) fn skip_past(&mut self, text: &str) -> Result<()> {
        while self.peek().text != text && !self.peek().text.is_empty() {
            self.advance();
        }
        self.expect(text)
    }

    pub(super) fn starts_declaration(&mut self) -> bool {
        let first = self.peek();
        if matches!(first.text, "const" | "struct") || IGNORED_QUALIFIERS.contains(&first.text) {
            return true;
        }
        // Two words in a row can be nothing else, and an unknown type gets a better error that way.
        first.is_word()
            && (self.peek_at(1).is_word() || (self.peek_at(1).text == "[" && self.type_named(first).is_some()))
    }

    pub(super) fn qualifiers(&mut self) -> Result<Qualifiers> {
        let mut qualifiers = Qualifiers { storage: Storage::Plain, location: None, is_flat: false };
        loop {
            let word = self.peek().text;
            match word {
                "const" if qualifiers.storage == Storage::Plain => qualifiers.storage = Storage::Constant,
                "uniform" | "buffer" => qualifiers.storage = Storage::Uniform,
                "attribute" | "in" => qualifiers.storage = Storage::In,
                "out" => qualifiers.storage = Storage::Out,
                "inout" => qualifiers.storage = Storage::InOut,
                "varying" if self.shader.stage == Stage::Vertex => qualifiers.storage = Storage::Out,
                "varying" => qualifiers.storage = Storage::In,
                "flat" => qualifiers.is_flat = true,
                "layout" => {
                    qualifiers.location = self.layout()?.or(qualifiers.location);
                    continue;
                }
                _ if word == "const" || IGNORED_QUALIFIERS.contains(&word) => {}
                _ => return Ok(qualifiers),
            }
            self.advance();

            // Such a shader works only if its host adds a `#version`, as three.js does.
            let is_modern = matches!(word, "in" | "out") && self.function.is_none() && !self.is_in_prelude;
            if is_modern && !self.shader.dialect.is_stated {
                self.shader.dialect.version = 330;
            }
        }
    }

    /// Reads `layout(…)`, and returns its location.
    fn layout(&mut self) -> Result<Option<u32>> {
        let start = self.position;
        self.skip_past(")")?;
        let mut triples = self.tokens[start..self.position].windows(3);
        Ok(triples.find(|triple| triple[0].text == "location").and_then(|triple| triple[2].text.parse().ok()))
    }

    /// Reads a type's name or a struct's definition, with any `[…]` after it.
    pub(super) fn type_specifier(&mut self) -> Result<Type> {
        let name = self.word()?;
        let ty = if name.text == "struct" {
            let name = if self.peek().is_word() { self.advance() } else { Token { text: "", ..name } };
            let fields = self.nested(Self::fields)?;
            let ty = make_struct(name, &fields)?;
            self.declare_name(name, Meaning::Struct(ty.clone()))?;
            ty
        } else {
            self.type_named(name).ok_or_else(|| Fault::new(name.span, msg!("glsl-unknown-type", name = name.text)))?
        };
        self.array_of(ty)
    }

    /// Reads any `[…]`, and returns the type of such an array. One whose length is left open has the length 0.
    pub(super) fn array_of(&mut self, element: Type) -> Result<Type> {
        if !self.accept("[") {
            return Ok(element);
        }
        let span = self.last_span();
        let mut length = 0;
        if self.peek().text != "]" {
            let written = self.expression()?;
            length = self.constant_integer(written)? as usize;
        }
        self.expect("]")?;
        let element = self.nested(|parser| parser.array_of(element))?;
        checked_size(Type::Array(Arc::new(element), length), span)
    }

    /// Reads the `{…}` of a struct or an interface block.
    fn fields(&mut self) -> Result<Vec<(Token<'a>, Type, Qualifiers)>> {
        self.expect("{")?;
        let mut fields = Vec::new();
        while !self.accept("}") {
            if self.accept(";") {
                continue;
            }
            let qualifiers = self.qualifiers()?;
            let ty = self.type_specifier()?;
            loop {
                let name = self.word()?;
                fields.push((name, close_array(self.array_of(ty.clone())?), qualifiers));
                if !self.accept(",") {
                    break;
                }
            }
            self.expect(";")?;
        }
        Ok(fields)
    }

    fn interface_block(&mut self, qualifiers: Qualifiers) -> Result<()> {
        let block_name = self.word()?;
        let fields = self.fields()?;
        let mut declared = Vec::new();
        if self.peek().is_word() {
            declared = self.declarators(qualifiers, &make_struct(block_name, &fields)?)?;
            block_name.text.clone_into(&mut self.shader.variables[declared[0].0 as usize].link_name);
        } else {
            self.expect(";")?;
            // `gl_PerVertex` only repeats what OpenGL declares.
            for (name, ty, own) in fields.into_iter().filter(|(name, ..)| !name.text.starts_with("gl_")) {
                let id = self.declare_variable(name, ty, qualifiers.storage)?;
                self.shader.variables[id.0 as usize].is_flat = own.is_flat || qualifiers.is_flat;
                declared.push(id);
            }
        }
        self.add_to_prologue(&declared);
        Ok(())
    }

    /// Reads the names after a type, each with any initializer, up to and with the `;`.
    pub(super) fn declarators(&mut self, qualifiers: Qualifiers, ty: &Type) -> Result<Vec<VariableId>> {
        let mut declared = Vec::new();
        if matches!(ty, Type::Struct(_)) && self.accept(";") {
            return Ok(declared);
        }
        loop {
            if declared.is_empty() && Type::named(self.peek().text).is_some() {
                return Err(Fault::new(self.last_span(), msg!("glsl-expected", what = ";")));
            }
            let name = self.word()?;
            let mut ty = self.array_of(ty.clone())?;
            let initializer = if self.accept("=") { Some(self.initializer(&ty)?) } else { None };
            ty = initializer.map_or(close_array(ty), |value| self.type_of(value));

            let id = self.declare_variable(name, ty, qualifiers.storage)?;
            let variable = &mut self.shader.variables[id.0 as usize];
            variable.initializer = initializer;
            variable.location = qualifiers.location;
            variable.is_flat = qualifiers.is_flat;
            declared.push(id);
            if !self.accept(",") {
                self.expect(";")?;
                return Ok(declared);
            }
        }
    }

    /// Reads an expression, or a list in braces, and converts it to a variable's type.
    fn initializer(&mut self, ty: &Type) -> Result<ExpressionId> {
        let start = self.peek().span;
        if !self.accept("{") {
            let value = self.assignment()?;
            let fills_open_array = matches!((ty, &self.shader[value].ty), (Type::Array(wanted, 0), Type::Array(given, _)) if wanted == given);
            return if fills_open_array { Ok(value) } else { self.convert(value, ty) };
        }
        if self.shader.dialect.version < 420 {
            self.warn(start, msg!("glsl-lax-braces"));
        }
        let mut items = Vec::new();
        while !self.accept("}") {
            let item_type = match ty {
                Type::Struct(structure) => structure.fields.get(items.len()).map(|(_, ty)| ty.clone()),
                // A lax driver also takes a matrix as one flat list of numbers.
                Type::Matrix { .. } if self.peek().text != "{" => None,
                _ => ty.element().map(|(element, _)| element),
            };
            items.push(match item_type {
                Some(item_type) => self.nested(|parser| parser.initializer(&item_type))?,
                None => self.assignment()?,
            });
            if self.peek().text != "}" {
                self.expect(",")?;
            }
        }
        self.construct(ty.clone(), items, start.to(self.last_span()))
    }
}

fn make_struct(name: Token, fields: &[(Token, Type, Qualifiers)]) -> Result<Type> {
    let empty_field = fields.iter().find(|(_, ty, _)| ty.size() == 0).map(|(field, ..)| *field);
    if let Some(empty) = empty_field.or(fields.is_empty().then_some(name)) {
        return Err(Fault::new(empty.span, msg!("glsl-no-size", name = empty.text)));
    }
    let fields: Vec<(String, Type)> = fields.iter().map(|(name, ty, _)| (name.text.to_owned(), ty.clone())).collect();
    let size = fields.iter().map(|(_, ty)| ty.size()).fold(0, usize::saturating_add);
    let depth = fields.iter().map(|(_, ty)| ty.depth() + 1).max().unwrap_or(0);
    checked_size(Type::Struct(Arc::new(Struct { name: name.text.to_owned(), fields, size, depth })), name.span)
}

fn checked_size(ty: Type, span: Span) -> Result<Type> {
    if ty.depth() > MAX_TYPE_DEPTH {
        Err(too_deep(span, MAX_TYPE_DEPTH))
    } else if ty.size() > limits::GLSL_CELLS {
        Err(Fault::new(span, msg!("glsl-too-large")))
    } else {
        Ok(ty)
    }
}

fn close_array(ty: Type) -> Type {
    match ty {
        Type::Array(element, 0) => Type::Array(element, OPEN_ARRAY_LENGTH),
        _ => ty,
    }
}
