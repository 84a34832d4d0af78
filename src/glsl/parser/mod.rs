//! Parses a shader and checks its types, in one pass, since GLSL declares every name before its use.
//!
//! It is as lax as the drivers that students use. What a strict driver would refuse gets a warning.

mod call_graph;
mod calls;
mod constructors;
mod conversions;
mod declarations;
mod expressions;
mod functions;
mod names;
mod operators;
mod statements;

use std::collections::HashMap;

use super::lexer::Token;
use super::preprocessor::{Preprocessed, preprocess};
use super::shader::{Expression, ExpressionId, ExpressionKind, FunctionId, Shader, VariableId};
use super::source::{Fault, Span, StageSource};
use super::types::Type;
use crate::base::{Message, limits, msg};

/// The most expressions that are looked at to work out one constant, such as the length of an array.
pub const CONSTANT_BUDGET: usize = 200;
/// More warnings than this would hide the verdict.
const MAX_WARNINGS: usize = 20;

type Result<T> = std::result::Result<T, Fault>;

/// What a name in the shader stands for.
#[derive(Clone)]
enum Meaning {
    Variable(VariableId),
    Struct(Type),
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    /// The index of the next token.
    position: usize,
    shader: Shader,
    globals: HashMap<&'a str, Meaning>,
    /// The local names that are in scope, with the innermost last.
    locals: Vec<(&'a str, Meaning)>,
    /// The index in `locals` at which the innermost scope starts.
    scope_start: usize,
    /// The function whose parameters or body are being read.
    function: Option<FunctionId>,
    /// How many levels of brackets and statements are open.
    depth: usize,
    /// Whether a declaration from the prelude is being read.
    is_in_prelude: bool,
}

pub fn parse(source: &StageSource) -> Result<Shader> {
    let Preprocessed { tokens, dialect, warnings } = preprocess(source)?;
    if let Some(token) = tokens.get(limits::GLSL_TOKENS) {
        return Err(Fault::new(token.span, msg!("glsl-too-large")));
    }
    let shader = Shader {
        stage: source.stage,
        dialect,
        expressions: Vec::with_capacity(tokens.len() / 2),
        variables: Vec::new(),
        functions: Vec::new(),
        prologue: Vec::new(),
        main: FunctionId(0),
        memory_size: 0,
        end_of_declarations: Span::default(),
        warnings,
    };
    let mut parser = Parser {
        tokens,
        position: 0,
        shader,
        globals: HashMap::new(),
        locals: Vec::new(),
        scope_start: 0,
        function: None,
        depth: 0,
        is_in_prelude: false,
    };
    while !parser.peek().text.is_empty() {
        parser.global_declaration()?;
    }

    let end = parser.peek().span;
    let mut shader = parser.shader;
    let main = shader.functions.iter().position(|function| function.name == "main" && function.body.is_some());
    shader.main = FunctionId(main.ok_or_else(|| Fault::new(end, msg!("glsl-no-main")))? as u32);
    call_graph::check(&shader)?;
    shader.warnings.truncate(MAX_WARNINGS);
    Ok(shader)
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    /// The token that is `ahead` places after the next one.
    fn peek_at(&self, ahead: usize) -> Token<'a> {
        let end =
            || Token { span: self.tokens.last().map_or_else(Span::default, |last| last.span), ..Token::default() };
        self.tokens.get(self.position + ahead).copied().unwrap_or_else(end)
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position = self.tokens.len().min(self.position + 1);
        token
    }

    /// The span of the token that was read last.
    fn last_span(&self) -> Span {
        self.tokens.get(self.position.wrapping_sub(1)).map_or_else(Span::default, |token| token.span)
    }

    /// Reads the next token if it has this text.
    fn accept(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.position += usize::from(is_next);
        is_next
    }

    /// Reads a token that must have this text. The error points at the token before, where the text is missing.
    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) {
            Ok(())
        } else if self.peek().text.is_ascii() {
            Err(Fault::new(self.last_span(), msg!("glsl-expected", what = text)))
        } else {
            Err(self.unexpected())
        }
    }

    fn word(&mut self) -> Result<Token<'a>> {
        if self.peek().is_word() { Ok(self.advance()) } else { Err(self.unexpected()) }
    }

    /// The error for a next token that cannot stand here.
    fn unexpected(&self) -> Fault {
        let token = self.peek();
        let cause = match token.text {
            "" => msg!("glsl-unexpected-end"),
            text if text.is_ascii() => msg!("glsl-unexpected", text = text),
            text => msg!("glsl-foreign-character", text = text),
        };
        Fault::new(token.span, cause)
    }

    fn warn(&mut self, span: Span, cause: Message) {
        let is_repeated = self.shader.warnings.last().is_some_and(|last| last.cause == cause);
        if !is_repeated {
            self.shader.warnings.push(Fault::new(span, cause));
        }
    }

    /// Reads something one level deeper. The limit keeps the recursion from overflowing the stack.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::GLSL_DEPTH {
            return Err(too_deep(self.peek().span, limits::GLSL_DEPTH));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn type_of(&self, id: ExpressionId) -> Type {
        self.shader[id].ty.clone()
    }

    fn span_of(&self, id: ExpressionId) -> Span {
        self.shader[id].span
    }

    fn add(&mut self, kind: ExpressionKind, operands: Vec<ExpressionId>, ty: Type, span: Span) -> Result<ExpressionId> {
        let depth = operands.iter().map(|operand| self.shader[*operand].depth + 1).max().unwrap_or(0);
        if depth > limits::GLSL_DEPTH {
            return Err(too_deep(span, limits::GLSL_DEPTH));
        }
        let (function, is_implicit) = (self.function, self.is_in_prelude);
        self.shader.expressions.push(Expression { kind, operands, ty, span, is_implicit, function, depth });
        Ok(ExpressionId(self.shader.expressions.len() as u32 - 1))
    }

    /// Adds an expression that has no text of its own.
    fn add_implicit(
        &mut self,
        kind: ExpressionKind,
        operands: Vec<ExpressionId>,
        ty: Type,
        span: Span,
    ) -> Result<ExpressionId> {
        let id = self.add(kind, operands, ty, span)?;
        self.shader.expressions[id.0 as usize].is_implicit = true;
        Ok(id)
    }

    /// The value of an expression that must be a constant whole number.
    fn constant_integer(&self, id: ExpressionId) -> Result<f64> {
        match self.shader.constant(id, &mut { CONSTANT_BUDGET }).as_deref() {
            Some(&[number]) if number.fract() == 0.0 => Ok(number),
            _ => Err(Fault::new(self.span_of(id), msg!("glsl-not-constant"))),
        }
    }
}

fn too_deep(span: Span, limit: usize) -> Fault {
    Fault::new(span, msg!("glsl-too-deep", limit = limit))
}
