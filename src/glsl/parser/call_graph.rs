//! Checks the calls between a shader's functions: each has a body, none is recursive, and all fit when inlined.

use super::{Result, too_deep};
use crate::base::{limits, msg};
use crate::glsl::shader::{ExpressionKind, FunctionId, Shader};
use crate::glsl::source::{Fault, Span};

/// The longest chain of calls. Real shaders have three or four.
const MAX_CALL_DEPTH: usize = 16;

struct CallGraph<'a> {
    shader: &'a Shader,
    /// For each function, the calls that it makes.
    calls: Vec<Vec<(FunctionId, Span)>>,
    /// For each function, the number of its own expressions.
    own_sizes: Vec<usize>,
    /// For each function that has been checked, its expressions with all calls inlined, and its longest chain of calls.
    checked: Vec<Option<(usize, usize)>>,
}

pub fn check(shader: &Shader) -> Result<()> {
    let count = shader.functions.len();
    let mut graph =
        CallGraph { shader, calls: vec![Vec::new(); count], own_sizes: vec![0; count], checked: vec![None; count] };
    for expression in &shader.expressions {
        // The initializers of global variables run as a part of `main`.
        let caller = expression.function.unwrap_or(shader.main).0 as usize;
        let Some(size) = graph.own_sizes.get_mut(caller) else { continue };
        *size += 1;
        if let ExpressionKind::Call(callee) = expression.kind {
            graph.calls[caller].push((callee, expression.span));
        }
    }
    graph.visit(shader.main, &mut Vec::new()).map(drop)
}

impl CallGraph<'_> {
    fn visit(&mut self, id: FunctionId, callers: &mut Vec<FunctionId>) -> Result<(usize, usize)> {
        let index = id.0 as usize;
        if let Some(checked) = self.checked[index] {
            return Ok(checked);
        }
        let (mut size, mut depth) = (self.own_sizes[index], 0);
        callers.push(id);
        for (callee, span) in std::mem::take(&mut self.calls[index]) {
            let function = &self.shader[callee];
            if function.body.is_none() {
                return Err(Fault::new(span, msg!("glsl-no-body", name = function.name)));
            } else if callers.contains(&callee) {
                return Err(Fault::new(span, msg!("glsl-recursion", name = function.name)));
            } else if callers.len() > MAX_CALL_DEPTH {
                return Err(too_deep(span, MAX_CALL_DEPTH));
            }
            let (callee_size, callee_depth) = self.visit(callee, callers)?;
            size += callee_size;
            depth = depth.max(callee_depth + 1);
            if size > limits::SHADER_EXPRESSIONS || depth > MAX_CALL_DEPTH {
                return Err(Fault::new(span, msg!("glsl-too-large")));
            }
        }
        callers.pop();
        self.checked[index] = Some((size, depth));
        Ok((size, depth))
    }
}
