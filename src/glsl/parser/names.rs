//! Declares names and looks them up, in the shader's own scopes and then in the prelude.

use super::{Meaning, Parser, Result};
use crate::base::{limits, msg};
use crate::glsl::lexer::{self, Token};
use crate::glsl::prelude;
use crate::glsl::shader::{Storage, Variable, VariableId};
use crate::glsl::source::{Fault, Span, Stage};
use crate::glsl::types::Type;

/// A name that is at least this similar to an unknown one, from 0 to 1, is suggested in its place.
const SUGGESTION_SIMILARITY: f64 = 0.6;
/// A longer name is refused, as WebGL refuses it.
const MAX_NAME_LENGTH: usize = 256;

impl<'a> Parser<'a> {
    pub(super) fn meaning_of(&self, name: &str) -> Option<Meaning> {
        let local = self.locals.iter().rev().find(|(local, _)| *local == name).map(|(_, meaning)| meaning);
        local.or_else(|| self.globals.get(name)).cloned()
    }

    /// The built-in type or the struct with this name.
    pub(super) fn type_named(&mut self, token: Token<'a>) -> Option<Type> {
        if let Some(variable) = prelude::variable_of_type(token.text).filter(|name| self.meaning_of(name).is_none()) {
            self.declare_from_prelude(Token { text: variable, ..token }).ok()?;
        }
        Type::named(token.text).or_else(|| match self.meaning_of(token.text)? {
            Meaning::Struct(ty) => Some(ty),
            Meaning::Variable(_) => None,
        })
    }

    /// Reads something in a scope of its own.
    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer_start = std::mem::replace(&mut self.scope_start, self.locals.len());
        let result = self.nested(read);
        self.locals.truncate(self.scope_start);
        self.scope_start = outer_start;
        result
    }

    pub(super) fn declare_name(&mut self, name: Token<'a>, meaning: Meaning) -> Result<()> {
        if name.text.len() > MAX_NAME_LENGTH {
            return Err(Fault::new(name.span, msg!("glsl-too-large")));
        }
        let is_taken = if self.function.is_some() {
            let is_taken = self.locals[self.scope_start..].iter().any(|(local, _)| *local == name.text);
            self.locals.push((name.text, meaning));
            is_taken
        } else {
            self.globals.insert(name.text, meaning).is_some()
        };
        if is_taken && !name.text.is_empty() && !self.is_in_prelude {
            return Err(Fault::new(name.span, msg!("glsl-declared-twice", name = name.text)));
        }
        Ok(())
    }

    pub(super) fn declare_variable(&mut self, name: Token<'a>, ty: Type, storage: Storage) -> Result<VariableId> {
        let offset = self.shader.memory_size;
        self.shader.memory_size = offset.saturating_add(ty.size());
        if self.shader.memory_size > limits::GLSL_CELLS || self.shader.variables.len() >= limits::GLSL_NAMES {
            return Err(Fault::new(name.span, msg!("glsl-too-large")));
        }
        if ty.size() == 0 {
            return Err(Fault::new(name.span, msg!("glsl-no-size", name = name.text)));
        }
        let id = VariableId(self.shader.variables.len() as u32);
        let is_varying = self.function.is_none() && matches!(storage, Storage::In | Storage::Out);
        self.shader.variables.push(Variable {
            name: name.text.to_owned(),
            ty,
            storage,
            offset,
            span: name.span,
            function: self.function,
            initializer: None,
            link_name: if is_varying { name.text.to_owned() } else { String::new() },
            location: None,
            is_flat: false,
            is_built_in: self.is_in_prelude,
            is_used: false,
        });
        self.declare_name(name, Meaning::Variable(id))?;
        Ok(id)
    }

    /// The variable that a name in an expression stands for.
    pub(super) fn use_variable(&mut self, name: Token<'a>) -> Result<VariableId> {
        if self.meaning_of(name.text).is_none() {
            self.declare_from_prelude(name)?;
        }
        let Some(Meaning::Variable(id)) = self.meaning_of(name.text) else { return Err(self.unknown_name(name)) };
        self.shader.variables[id.0 as usize].is_used = true;
        Ok(id)
    }

    pub(super) fn unknown_name(&self, name: Token) -> Fault {
        let variables =
            self.locals.iter().map(|(local, _)| *local).chain(self.shader.globals().map(|global| &*global.name));
        let known = variables.chain(self.shader.functions.iter().map(|function| &*function.name));
        let wanted = name.text[..name.text.len().min(MAX_NAME_LENGTH)].to_lowercase();
        let similarity = |known: &str| strsim::normalized_damerau_levenshtein(&known.to_lowercase(), &wanted);
        let nearest = known.map(|known| (known, similarity(known))).max_by(|one, other| one.1.total_cmp(&other.1));
        let cause = match nearest {
            Some((nearest, similarity)) if similarity >= SUGGESTION_SIMILARITY && nearest != name.text => {
                msg!("glsl-misspelt-name", name = name.text, nearest = nearest)
            }
            _ => msg!("glsl-unknown-name", name = name.text),
        };
        Fault::new(name.span, cause)
    }

    /// Declares a name at the global scope, if OpenGL, three.js or the host program would have.
    pub(super) fn declare_from_prelude(&mut self, name: Token<'a>) -> Result<()> {
        let stage = self.shader.stage;
        // three.js moves a `#version 300 es` in front of its own declarations, which include all the attributes.
        let is_own_attribute =
            |global: &Variable| stage == Stage::Vertex && global.storage == Storage::In && !global.is_built_in;
        let dialect = self.shader.dialect;
        let may_be_three_js = !dialect.is_stated || (dialect.is_es && !self.shader.globals().any(is_own_attribute));
        let mut declaration = prelude::of_opengl(name.text, stage)
            .or_else(|| prelude::of_three_js(name.text, stage).filter(|_| may_be_three_js));
        if prelude::is_count_from_host(name.text) {
            self.warn(name.span, msg!("glsl-count-from-host", name = name.text));
            declaration = Some(("const int", " = 1;"));
        }
        let Some((before, after)) = declaration else { return Ok(()) };

        let at_use = |span: Span| move |token: Token<'static>| Token { span, ..token };
        let mut tokens: Vec<Token<'a>> = lexer::tokens(before, 0).into_iter().map(at_use(name.span)).collect();
        tokens.push(name);
        tokens.extend(lexer::tokens(after, 0).into_iter().map(at_use(name.span)));

        let outer_tokens = std::mem::replace(&mut self.tokens, tokens);
        let outer_position = std::mem::take(&mut self.position);
        let outer_function = self.function.take();
        let was_in_prelude = std::mem::replace(&mut self.is_in_prelude, true);
        let result = self.global_declaration();
        (self.tokens, self.position) = (outer_tokens, outer_position);
        (self.function, self.is_in_prelude) = (outer_function, was_in_prelude);
        result
    }
}
