//! Refuses a shader that would overflow the compiler's stack, or that a driver would never finish with.

use std::ops::Range;

use naga::{Block, Module, Statement};

use crate::base::{Message, limits, msg};
use crate::plugin::shader::loops::comment_length;

pub type ShaderError = (Message, Option<Range<usize>>);

/// What is known of the expression or statement that is being read, between one pair of brackets.
#[derive(Default)]
struct BracketScope {
    operators: usize,
    deepest_inside: usize,
    /// Of those that have ended.
    deepest: usize,
}

impl BracketScope {
    fn depth(&self) -> usize {
        self.operators + self.deepest_inside
    }

    fn end_item(&mut self) {
        *self = Self { deepest: self.deepest.max(self.depth()), ..Self::default() };
    }
}

/// Comes before parsing, so it counts punctuation: an upper bound on the depth of the syntax tree.
pub fn check_text(text: &str) -> Result<(), ShaderError> {
    let bytes = text.as_bytes();
    let (mut level, mut outer) = (BracketScope::default(), Vec::new());
    let (mut at, mut declarations, mut after_block) = (0, 0, false);
    while let Some(&byte) = bytes.get(at) {
        if let Some(length) = comment_length(&bytes[at..]).or(byte.is_ascii_whitespace().then_some(1)) {
            at += length;
            continue;
        }
        if std::mem::take(&mut after_block) && !bytes[at..].starts_with(b"else") {
            level.end_item();
        }
        match byte {
            b'(' | b'[' | b'{' => outer.push(std::mem::take(&mut level)),
            b')' | b']' | b'}' => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.deepest_inside = level.deepest_inside.max(inner.deepest.max(inner.depth()) + 1);
                // `a[0][0]…` and `else if` chain without any operator.
                level.operators += usize::from(byte != b')');
                after_block = byte == b'}';
            }
            b',' | b';' => level.end_item(),
            b'.' if bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => {}
            b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~' | b'<' | b'>' | b'.' => {
                level.operators += 1;
            }
            _ => {}
        }
        declarations += usize::from(outer.is_empty() && matches!(byte, b';' | b'}'));
        if outer.len() + level.depth() > limits::SHADER_DEPTH {
            return Err((msg!("shader-too-deep", limit = limits::SHADER_DEPTH), Some(at..at + 1)));
        }
        if declarations > limits::SHADER_DECLARATIONS {
            return Err((msg!("shader-too-many", limit = limits::SHADER_DECLARATIONS), Some(at..at + 1)));
        }
        at += 1;
    }
    Ok(())
}

pub fn check_module(module: &Module) -> Result<(), ShaderError> {
    let too_large = |span: naga::Span| {
        Err((msg!("shader-too-large", limit = limits::SHADER_VARIABLE_BYTES >> 10), span.to_range()))
    };
    let bytes = |ty| module.types[ty].inner.try_size(module.to_ctx()).unwrap_or(u32::MAX);
    let globals = module.global_variables.iter().map(|(handle, it)| (it.ty, module.global_variables.get_span(handle)));
    let mut scopes = vec![globals.collect::<Vec<_>>()];
    for (_, function) in module.functions.iter() {
        let locals = &function.local_variables;
        scopes.push(locals.iter().map(|(handle, it)| (it.ty, locals.get_span(handle))).collect());
    }
    for scope in scopes {
        let mut total: u32 = 0;
        for (ty, span) in scope {
            total = total.saturating_add(bytes(ty));
            if total > limits::SHADER_VARIABLE_BYTES {
                return too_large(span);
            }
        }
    }
    // A function comes after all that it calls.
    let mut sizes: Vec<usize> = Vec::new();
    for (handle, function) in module.functions.iter() {
        for (expression, value) in function.expressions.iter() {
            if let naga::Expression::ZeroValue(ty) | naga::Expression::Compose { ty, .. } = *value
                && bytes(ty) > limits::SHADER_VARIABLE_BYTES
            {
                return too_large(function.expressions.get_span(expression));
            }
        }
        sizes.push(function.expressions.len() + called(&function.body, &sizes));
        if sizes[handle.index()] > limits::SHADER_EXPRESSIONS {
            let cause = msg!("shader-too-long", limit = limits::SHADER_EXPRESSIONS);
            return Err((cause, module.functions.get_span(handle).to_range()));
        }
    }
    let constant = module.constants.iter().find(|(_, it)| bytes(it.ty) > limits::SHADER_VARIABLE_BYTES);
    constant.map_or(Ok(()), |(handle, _)| too_large(module.constants.get_span(handle)))
}

fn called(block: &Block, sizes: &[usize]) -> usize {
    let size = |statement: &Statement| match statement {
        Statement::Call { function, .. } => sizes.get(function.index()).map_or(0, |size| size + 1),
        Statement::Block(block) => called(block, sizes),
        Statement::If { accept: one, reject: other, .. } | Statement::Loop { body: one, continuing: other, .. } => {
            called(one, sizes) + called(other, sizes)
        }
        Statement::Switch { cases, .. } => cases.iter().map(|case| called(&case.body, sizes)).sum(),
        _ => 0,
    };
    block.iter().map(size).sum()
}
