//! Carries out a shader's `#` directives, and expands its macros.

use std::collections::HashMap;
use std::rc::Rc;

use super::condition;
use super::lexer::{self, Token};
use super::prelude;
use super::source::{Fault, Span, StageSource};
use crate::base::{limits, msg};

/// The most levels of `#include`, and of macros inside macros. Real shaders have two or three.
const MAX_DEPTH: usize = 32;

/// The version of GLSL that a shader is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    pub version: u32,
    /// Whether it is OpenGL ES's or WebGL's GLSL.
    pub is_es: bool,
    /// Whether the shader has a `#version` line. Without one it is GLSL 110 or ES 100, unless its host adds one.
    pub is_stated: bool,
    /// Whether it has a `precision` statement, which suggests WebGL even without a `#version`.
    pub states_precision: bool,
}

impl Dialect {
    /// Whether the standard turns an `int` into a `float` where one is needed.
    pub fn converts_integers(self) -> bool {
        !self.is_es && self.version >= 120
    }

    /// Whether the standard has `inverse` and `transpose`, and a `mat3` that is made from a `mat4`.
    pub fn has_matrix_functions(self) -> bool {
        self.version >= 140
    }
}

pub struct Preprocessed<'a> {
    pub tokens: Vec<Token<'a>>,
    pub dialect: Dialect,
    pub warnings: Vec<Fault>,
}

struct Macro<'a> {
    /// It is `None` for a macro that is used without parentheses.
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

/// An `#if` that has not reached its `#endif`.
struct OpenConditional {
    span: Span,
    is_active: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
}

struct Preprocessor<'a> {
    source: &'a StageSource,
    macros: HashMap<&'a str, Rc<Macro<'a>>>,
    conditionals: Vec<OpenConditional>,
    /// The pieces that have been included. Each is included only once, as if it had a guard.
    included: Vec<usize>,
    /// How many tokens the macros have produced, at every level.
    expanded_count: usize,
    output: Preprocessed<'a>,
}

pub fn preprocess(source: &StageSource) -> Result<Preprocessed<'_>, Fault> {
    let dialect = Dialect { version: 110, is_es: false, is_stated: false, states_precision: false };
    let mut preprocessor = Preprocessor {
        source,
        macros: HashMap::new(),
        conditionals: Vec::new(),
        included: Vec::new(),
        expanded_count: 0,
        output: Preprocessed { tokens: Vec::new(), dialect, warnings: Vec::new() },
    };
    for (index, _) in source.pieces.iter().enumerate().filter(|(_, piece)| piece.include_name.is_none()) {
        preprocessor.read_piece(index, 0)?;
    }
    match preprocessor.conditionals.last() {
        Some(open) => Err(Fault::new(open.span, msg!("glsl-unclosed-if"))),
        None => Ok(preprocessor.output),
    }
}

impl<'a> Preprocessor<'a> {
    fn read_piece(&mut self, index: usize, depth: usize) -> Result<(), Fault> {
        let code = &self.source.pieces[index].code;
        if code.len() as u64 > limits::GLSL_FILE_BYTES || depth > MAX_DEPTH {
            return Err(Fault::new(Span { piece: index as u16, ..Span::default() }, msg!("glsl-too-large")));
        }
        let tokens = lexer::tokens(code, index as u16);
        let starts_directive = |token: &Token| token.starts_line && token.text == "#";
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            let is_directive = starts_directive(first);
            let ends_run = |token: &Token| if is_directive { token.starts_line } else { starts_directive(token) };
            let (run, after) = rest.split_at(rest[1..].iter().position(ends_run).map_or(rest.len(), |count| count + 1));
            rest = after;
            if is_directive {
                self.directive(&run[1..], depth)?;
            } else if self.is_active() {
                let expanded = self.expand(run, &mut Vec::new())?;
                self.output.tokens.extend(expanded);
            }
        }
        Ok(())
    }

    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|open| open.is_active)
    }

    /// `line` is what follows the `#`.
    fn directive(&mut self, line: &[Token<'a>], depth: usize) -> Result<(), Fault> {
        let Some((name, rest)) = line.split_first() else { return Ok(()) };
        match name.text {
            "if" | "ifdef" | "ifndef" => {
                let is_active = self.is_active() && self.holds(name, rest)?;
                let is_settled = is_active || !self.is_active();
                self.conditionals.push(OpenConditional { span: name.span, is_active, is_settled });
            }
            "elif" | "else" | "endif" => {
                let open = self.conditionals.pop().ok_or_else(|| Fault::new(name.span, msg!("glsl-stray-endif")))?;
                if name.text != "endif" {
                    let is_active = !open.is_settled && (name.text == "else" || self.holds(name, rest)?);
                    self.conditionals.push(OpenConditional {
                        is_active,
                        is_settled: open.is_settled || is_active,
                        ..open
                    });
                }
            }
            _ if !self.is_active() => {}
            "define" => self.define(rest),
            "undef" => drop(rest.first().map(|name| self.macros.remove(name.text))),
            "version" => self.set_version(rest),
            "include" => self.include(name, rest, depth)?,
            "error" => return Err(Fault::new(name.span, msg!("glsl-error-directive"))),
            // Many engines mark the two halves of one file with `#shader` or `#type`.
            "extension" | "pragma" | "line" | "shader" | "type" => {}
            _ => self.output.warnings.push(Fault::new(name.span, msg!("glsl-unknown-directive", name = name.text))),
        }
        Ok(())
    }

    fn define(&mut self, line: &[Token<'a>]) {
        let Some((name, mut body)) = line.split_first() else { return };
        let mut parameters = None;
        if body.first().is_some_and(|next| next.text == "(" && next.span.start == name.span.end) {
            let length = body.iter().position(|token| token.text == ")").map_or(body.len(), |index| index + 1);
            parameters = Some(body[..length].iter().filter(|token| token.is_word()).map(|token| token.text).collect());
            body = &body[length..];
        }
        self.macros.insert(name.text, Rc::new(Macro { parameters, body: body.to_vec() }));
    }

    fn set_version(&mut self, line: &[Token<'a>]) {
        let Some(number) = line.first() else { return };
        // A host program may fill the number in, and then it is a recent one.
        let version = number.text.parse().ok().filter(|version| *version >= 100).unwrap_or(330);
        let is_es = version == 100 || line.get(1).is_some_and(|profile| profile.text == "es");
        self.output.dialect = Dialect { version, is_es, is_stated: true, ..self.output.dialect };
        self.macros.insert("__VERSION__", Rc::new(Macro { parameters: None, body: vec![*number] }));

        // A string without its `\n` leaves code on the directive's line.
        let is_profile = |token: &&Token| matches!(token.text, "es" | "core" | "compatibility");
        self.output.tokens.extend(line[1..].iter().skip_while(is_profile));
    }

    fn include(&mut self, directive: &Token, line: &[Token], depth: usize) -> Result<(), Fault> {
        let written: String = line.iter().map(|token| token.text).collect();
        let name = written.trim_matches(['"', '<', '>', ';']);
        match self.source.pieces.iter().position(|piece| piece.include_name.as_deref() == Some(name)) {
            Some(index) if self.included.contains(&index) => {}
            Some(index) => {
                self.included.push(index);
                self.read_piece(index, depth + 1)?;
            }
            None => self.output.warnings.push(Fault::new(directive.span, msg!("glsl-include-missing", name = name))),
        }
        Ok(())
    }

    fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name)
            || (name == "GL_ES" && self.output.dialect.is_es)
            || (self.source.holds_both_stages && self.source.stage.is_named_by(name))
    }

    /// Whether the condition of an `#if`, `#elif`, `#ifdef` or `#ifndef` holds.
    fn holds(&mut self, directive: &Token, line: &[Token<'a>]) -> Result<bool, Fault> {
        let malformed = || Fault::new(directive.span, msg!("glsl-bad-condition"));
        if matches!(directive.text, "ifdef" | "ifndef") {
            return Ok(self.is_defined(line.first().ok_or_else(malformed)?.text) == (directive.text == "ifdef"));
        }
        let digit = |is_one: bool| if is_one { "1" } else { "0" };
        let mut tokens = Vec::new();
        let mut is_after_defined = false;
        for token in line {
            if token.text == "defined" {
                is_after_defined = true;
            } else if token.is_word() && std::mem::take(&mut is_after_defined) {
                tokens.push(Token { text: digit(self.is_defined(token.text)), ..*token });
            } else {
                tokens.push(*token);
            }
        }
        let tokens = self.expand(&tokens, &mut Vec::new())?;
        let value_of_word = |word: &str| digit(prelude::is_count_from_host(word) || self.is_defined(word));
        let words: Vec<&str> =
            tokens.iter().map(|token| if token.is_word() { value_of_word(token.text) } else { token.text }).collect();
        Ok(condition::evaluate(&words).ok_or_else(malformed)? != 0)
    }

    /// Replaces each macro by its body, whose tokens take the place of the macro's use. `open` names the macros that
    /// are being expanded, which are not expanded again.
    fn expand(&mut self, tokens: &[Token<'a>], open: &mut Vec<&'a str>) -> Result<Vec<Token<'a>>, Fault> {
        let mut output = Vec::with_capacity(tokens.len());
        let mut rest = tokens;
        while let Some((token, after)) = rest.split_first() {
            rest = after;
            let definition = token.is_word().then(|| self.macros.get(token.text).cloned()).flatten();
            let is_called = after.first().is_some_and(|next| next.text == "(");
            let Some(definition) =
                definition.filter(|found| !open.contains(&token.text) && (found.parameters.is_none() || is_called))
            else {
                output.push(*token);
                continue;
            };

            let mut span = token.span;
            let mut arguments = Vec::new();
            if definition.parameters.is_some() {
                let (written, length) =
                    split_arguments(rest).ok_or_else(|| Fault::new(span, msg!("glsl-expected", what = ")")))?;
                span = span.to(rest[length - 1].span);
                rest = &rest[length..];
                for argument in written {
                    arguments.push(self.expand_inside("", argument, span, open)?);
                }
            }
            let body = definition.body_with(&arguments).take(limits::GLSL_TOKENS + 1);
            let body: Vec<Token> = body.map(|token| Token { span, ..token }).collect();
            output.extend(self.expand_inside(token.text, &body, span, open)?);
        }
        Ok(output)
    }

    /// Expands the body of the macro `name`, or with an empty name an argument, within the limits.
    fn expand_inside(
        &mut self,
        name: &'a str,
        tokens: &[Token<'a>],
        span: Span,
        open: &mut Vec<&'a str>,
    ) -> Result<Vec<Token<'a>>, Fault> {
        self.expanded_count += tokens.len() + 1;
        if open.len() > MAX_DEPTH || self.expanded_count > limits::GLSL_TOKENS {
            return Err(Fault::new(span, msg!("glsl-too-large")));
        }
        open.push(name);
        let expanded = self.expand(tokens, open);
        open.pop();
        expanded
    }
}

impl<'a> Macro<'a> {
    fn body_with<'b>(&'b self, arguments: &'b [Vec<Token<'a>>]) -> impl Iterator<Item = Token<'a>> + 'b {
        self.body.iter().flat_map(move |token| {
            let index = self.parameters.iter().flatten().position(|parameter| *parameter == token.text);
            index
                .and_then(|index| arguments.get(index))
                .map_or(std::slice::from_ref(token), Vec::as_slice)
                .iter()
                .copied()
        })
    }
}

/// Splits `(a, b)` at its outer commas. Returns the arguments, and the number of tokens up to and with the `)`.
fn split_arguments<'a, 'b>(tokens: &'b [Token<'a>]) -> Option<(Vec<&'b [Token<'a>]>, usize)> {
    let mut arguments = Vec::new();
    let mut start = 1;
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        if depth == 1 && matches!(token.text, "," | ")") {
            arguments.push(&tokens[start..index]);
            start = index + 1;
        }
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if depth == 0 {
            return Some((arguments, index + 1));
        }
    }
    None
}
