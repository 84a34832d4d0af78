//! Refuses a shader that would overflow the compiler's stack, or that a driver would never finish compiling.

use std::ops::Range;

use naga::{Block, Expression, Function, Handle, Module, Span, Statement, Type};

use super::wgsl_comments::comment_length;
use crate::base::{Message, limits, msg};

/// The message gives the limit for variables in kibibytes.
const BYTES_PER_KIB: u32 = 1 << 10;

/// What is wrong with a shader, and which bytes of its text are at fault, if that is known.
pub type ShaderError = (Message, Option<Range<usize>>);

/// The depths that have been counted between one pair of brackets. The text there is a list of items: expressions or
/// statements, which commas, semicolons and the ends of blocks separate.
#[derive(Default)]
struct BracketScope {
    /// The number of operators in the current item. Each may add a level to the syntax tree.
    operators: usize,
    /// The depth of the deepest pair of brackets inside the current item.
    deepest_brackets: usize,
    /// The depth of the deepest item that has ended.
    deepest_item: usize,
}

impl BracketScope {
    fn current_item_depth(&self) -> usize {
        self.operators + self.deepest_brackets
    }

    fn max_depth(&self) -> usize {
        self.deepest_item.max(self.current_item_depth())
    }

    fn end_item(&mut self) {
        *self = Self { deepest_item: self.max_depth(), ..Self::default() };
    }
}

/// Finds an upper bound on the depth of a shader's syntax tree, from its punctuation alone.
#[derive(Default)]
struct DepthCounter {
    scope: BracketScope,
    /// The scopes around `scope`, the outermost first.
    outer_scopes: Vec<BracketScope>,
    is_after_block: bool,
}

impl DepthCounter {
    /// Counts the first byte of `text`, which is not part of a comment or white space.
    fn count_byte(&mut self, text: &[u8]) {
        // A block ends its statement, unless an `else` continues that.
        if self.is_after_block && !text.starts_with(b"else") {
            self.scope.end_item();
        }
        let byte = text[0];
        self.is_after_block = byte == b'}';

        match byte {
            b'(' | b'[' | b'{' => self.outer_scopes.push(std::mem::take(&mut self.scope)),
            b')' => self.close_scope(),
            b']' | b'}' => {
                self.close_scope();
                // `a[0][0]…` and `else if` make chains without any operator.
                self.scope.operators += 1;
            }
            b',' | b';' => self.scope.end_item(),
            // A decimal point is not an operator.
            b'.' if text.get(1).is_some_and(u8::is_ascii_digit) => {}
            b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~' | b'<' | b'>' | b'.' => {
                self.scope.operators += 1;
            }
            _ => {}
        }
    }

    fn close_scope(&mut self) {
        let inner_depth = self.scope.max_depth();
        self.scope = self.outer_scopes.pop().unwrap_or_default();
        self.scope.deepest_brackets = self.scope.deepest_brackets.max(inner_depth + 1);
    }

    fn depth(&self) -> usize {
        self.outer_scopes.len() + self.scope.current_item_depth()
    }

    fn is_at_top_level(&self) -> bool {
        self.outer_scopes.is_empty()
    }
}

/// Refuses text that is nested too deeply or has too many declarations. This must come before parsing, because it is
/// the parser whose stack would overflow.
pub fn check_source(text: &str) -> Result<(), ShaderError> {
    let bytes = text.as_bytes();
    let mut counter = DepthCounter::default();
    let mut declaration_count = 0;
    let mut offset = 0;
    while let Some(&byte) = bytes.get(offset) {
        if let Some(length) = comment_length(&bytes[offset..]) {
            offset += length;
            continue;
        }
        if byte.is_ascii_whitespace() {
            offset += 1;
            continue;
        }

        counter.count_byte(&bytes[offset..]);
        if counter.is_at_top_level() && matches!(byte, b';' | b'}') {
            declaration_count += 1;
        }
        if counter.depth() > limits::SHADER_DEPTH {
            return Err((msg!("shader-too-deep", limit = limits::SHADER_DEPTH), Some(offset..offset + 1)));
        }
        if declaration_count > limits::SHADER_DECLARATIONS {
            return Err((msg!("shader-too-many", limit = limits::SHADER_DECLARATIONS), Some(offset..offset + 1)));
        }
        offset += 1;
    }
    Ok(())
}

/// Refuses a parsed shader whose values take too much memory, or whose functions are too long once they are inlined.
pub fn check_module(module: &Module) -> Result<(), ShaderError> {
    let globals = &module.global_variables;
    check_total_size(module, globals.iter().map(|(handle, variable)| (variable.ty, globals.get_span(handle))))?;
    for (_, function) in module.functions.iter() {
        let locals = &function.local_variables;
        check_total_size(module, locals.iter().map(|(handle, variable)| (variable.ty, locals.get_span(handle))))?;
    }

    // naga lists a function after all those that it calls, so their lengths are known by then.
    let mut inlined_lengths: Vec<usize> = Vec::new();
    for (handle, function) in module.functions.iter() {
        check_constructed_values(module, function)?;
        let inlined_length = function.expressions.len() + length_of_calls(&function.body, &inlined_lengths);
        if inlined_length > limits::SHADER_EXPRESSIONS {
            let cause = msg!("shader-too-long", limit = limits::SHADER_EXPRESSIONS);
            return Err((cause, module.functions.get_span(handle).to_range()));
        }
        inlined_lengths.push(inlined_length);
    }

    for (handle, constant) in module.constants.iter() {
        check_total_size(module, [(constant.ty, module.constants.get_span(handle))])?;
    }
    Ok(())
}

/// Checks the size of each value that a function builds without a variable, as in `array<f32, 1000>()`.
fn check_constructed_values(module: &Module, function: &Function) -> Result<(), ShaderError> {
    for (handle, expression) in function.expressions.iter() {
        if let Expression::ZeroValue(ty) | Expression::Compose { ty, .. } = *expression {
            check_total_size(module, [(ty, function.expressions.get_span(handle))])?;
        }
    }
    Ok(())
}

/// Fails if values of these types take too much memory together. The error points at the one that passes the limit.
fn check_total_size(
    module: &Module,
    values: impl IntoIterator<Item = (Handle<Type>, Span)>,
) -> Result<(), ShaderError> {
    let mut total_bytes: u32 = 0;
    for (ty, span) in values {
        // naga gives no size for a type that is beyond its own limit.
        let size = module.types[ty].inner.try_size(module.to_ctx());
        match size.and_then(|size| total_bytes.checked_add(size)) {
            Some(sum) if sum <= limits::SHADER_VARIABLE_BYTES => total_bytes = sum,
            _ => {
                let cause = msg!("shader-too-large", limit = limits::SHADER_VARIABLE_BYTES / BYTES_PER_KIB);
                return Err((cause, span.to_range()));
            }
        }
    }
    Ok(())
}

/// Counts the expressions that a block gains when its calls are inlined. `inlined_lengths` has the number of
/// expressions in each function, with that function's own calls inlined.
fn length_of_calls(block: &Block, inlined_lengths: &[usize]) -> usize {
    let in_block = |inner: &Block| length_of_calls(inner, inlined_lengths);
    let mut length = 0;
    for statement in block.iter() {
        length += match statement {
            Statement::Call { function, .. } => inlined_lengths.get(function.index()).map_or(0, |callee| callee + 1),
            Statement::Block(inner) => in_block(inner),
            Statement::If { accept, reject, .. } => in_block(accept) + in_block(reject),
            Statement::Loop { body, continuing, .. } => in_block(body) + in_block(continuing),
            Statement::Switch { cases, .. } => cases.iter().map(|case| in_block(&case.body)).sum(),
            _ => 0,
        };
    }
    length
}
