//! Resolves calls, of the shader's own functions and of GLSL's.

use super::{Parser, Result};
use crate::base::msg;
use crate::glsl::lexer::Token;
use crate::glsl::operation::{CURVES, Operation};
use crate::glsl::shader::{ExpressionId, ExpressionKind, FunctionId, Storage};
use crate::glsl::source::{Fault, Span, Stage};
use crate::glsl::types::{Scalar, Type};

/// The operand of `isnan` is worked out twice, so nesting would double the work at each level. It may be this deep.
const MAX_REPEATED_DEPTH: usize = 12;

/// The side, in texels, that `textureSize` gives. Shaders use it for offsets, and no lighting depends on it.
const TEXTURE_SIDE: f64 = 1024.0;

/// How a built-in function's result follows from its arguments.
#[derive(Clone, Copy, PartialEq)]
enum Signature {
    /// Floats of one shape give that shape. A scalar may stand for any of them.
    Floats,
    /// The same, but integers stay integers.
    Numbers,
    /// Vectors of one length give such a vector.
    Vectors,
    /// Vectors of one length give a float.
    Measure,
    /// Vectors of one length give as many bools.
    Comparison,
    /// The function has a rule of its own.
    Other,
}

/// The operation, the signature and the number of arguments of a built-in function. `count` chooses between overloads.
fn built_in(name: &str, count: usize) -> Option<(Operation, Signature, usize)> {
    use {Operation::*, Signature::*};
    Some(match name {
        "abs" => (Abs, Numbers, 1),
        "sign" => (Sign, Numbers, 1),
        "min" => (Min, Numbers, 2),
        "max" => (Max, Numbers, 2),
        "clamp" => (Min, Numbers, 3),
        "atan" if count == 2 => (Atan2, Floats, 2),
        "pow" => (Pow, Floats, 2),
        "mod" => (Mod, Floats, 2),
        "step" => (Step, Floats, 2),
        "matrixCompMult" => (Multiply, Floats, 2),
        "mix" => (Mix, Floats, 3),
        "smoothstep" => (Smoothstep, Floats, 3),
        "fma" => (Fma, Floats, 3),
        "dFdx" | "dFdxFine" | "dFdxCoarse" => (DerivativeX, Floats, 1),
        "dFdy" | "dFdyFine" | "dFdyCoarse" => (DerivativeY, Floats, 1),
        "fwidth" => (Fwidth, Floats, 1),
        "length" => (Length, Measure, 1),
        "dot" => (Dot, Measure, 2),
        "distance" => (Distance, Measure, 2),
        "normalize" => (Normalize, Vectors, 1),
        "cross" => (Cross, Vectors, 2),
        "reflect" => (Reflect, Vectors, 2),
        "faceforward" => (FaceForward, Vectors, 3),
        "refract" => (Refract, Vectors, 3),
        "lessThan" => (Less, Comparison, 2),
        "lessThanEqual" => (LessOrEqual, Comparison, 2),
        "greaterThan" => (Greater, Comparison, 2),
        "greaterThanEqual" => (GreaterOrEqual, Comparison, 2),
        "equal" => (Equal, Comparison, 2),
        "notEqual" => (NotEqual, Comparison, 2),
        "any" => (Any, Other, 1),
        "all" => (All, Other, 1),
        "not" => (Not, Other, 1),
        "isnan" => (NotEqual, Other, 1),
        "transpose" => (Transpose { rows: 0 }, Other, 1),
        "inverse" => (Inverse, Other, 1),
        "determinant" => (Determinant, Other, 1),
        "outerProduct" => (Product { rows: 0, inner: 1, columns: 0 }, Other, 2),
        _ => (Curve(CURVES.iter().position(|curve| curve.glsl == name)? as u8), Floats, 1),
    })
}

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self, name: Token<'a>, arguments: Vec<ExpressionId>, span: Span) -> Result<ExpressionId> {
        let is_own = |parser: &Self| parser.shader.functions.iter().any(|function| function.name == name.text);
        if name.text == "ftransform" && !is_own(self) {
            self.declare_from_prelude(name)?;
        }
        if let Some(function) = self.best_overload(name.text, &arguments) {
            return self.call_own(function, arguments, span);
        }

        let reads_texture = ["texture", "texel", "shadow"].iter().any(|start| name.text.starts_with(start));
        let result = match built_in(name.text, arguments.len()) {
            Some((.., count)) if count != arguments.len() => None,
            Some((operation, Signature::Other, _)) => self.call_other(operation, &arguments, span)?,
            Some((operation, signature, _)) => self.call_built_in(operation, signature, arguments.clone(), span)?,
            None if is_own(self) => None,
            None if reads_texture && !arguments.is_empty() => self.read_texture(name.text, &arguments, span)?,
            None if name.text == "saturate" => self.saturate(&arguments, span)?,
            None => return Err(self.unknown_name(name)),
        };
        let types = || self.list_types(&arguments);
        result.ok_or_else(|| Fault::new(span, msg!("glsl-wrong-arguments", name = name.text, types = types())))
    }

    /// The shader's own function of this name that needs the fewest conversions of the arguments.
    fn best_overload(&self, name: &str, arguments: &[ExpressionId]) -> Option<FunctionId> {
        let conversion_cost = |given: &Type, wanted: &Type| match (given, wanted) {
            _ if given == wanted => Some(0),
            (Type::Vector(_, given), Type::Vector(_, wanted)) if given == wanted => Some(1),
            // Where GLSL has a function of the same name, that one may fit without cutting a vector short.
            (Type::Vector(_, 4), Type::Vector(_, 3)) if built_in(name, arguments.len()).is_none() => Some(100),
            _ => None,
        };
        let functions = self.shader.functions.iter().zip(0..);
        let namesakes =
            functions.filter(|(function, _)| function.name == name && function.parameters.len() == arguments.len());
        let costs = namesakes.filter_map(|(function, index)| {
            let pairs = arguments.iter().zip(&function.parameters);
            let costs = pairs.map(|(given, wanted)| conversion_cost(&self.shader[*given].ty, &self.shader[*wanted].ty));
            Some((costs.sum::<Option<usize>>()?, index))
        });
        costs.min().map(|(_, index)| FunctionId(index))
    }

    fn call_own(&mut self, function: FunctionId, mut arguments: Vec<ExpressionId>, span: Span) -> Result<ExpressionId> {
        for (argument, parameter) in arguments.iter_mut().zip(self.shader[function].parameters.clone()) {
            *argument = self.convert(*argument, &self.shader[parameter].ty.clone())?;
            if self.shader[parameter].storage != Storage::In {
                self.check_target(*argument)?;
            }
        }
        self.add(ExpressionKind::Call(function), arguments, self.shader[function].result.clone(), span)
    }

    fn call_built_in(
        &mut self,
        operation: Operation,
        signature: Signature,
        mut arguments: Vec<ExpressionId>,
        span: Span,
    ) -> Result<Option<ExpressionId>> {
        let lowest = match signature {
            Signature::Comparison if matches!(operation, Operation::Equal | Operation::NotEqual) => Scalar::Bool,
            Signature::Numbers | Signature::Comparison => Scalar::Int,
            _ => Scalar::Float,
        };
        let Some(shape) = self.unify(&mut arguments, lowest)? else { return Ok(None) };
        let is_impossible = shape.is_matrix() != (operation == Operation::Multiply)
            || (operation == Operation::Cross && shape.size() != 3)
            || (operation.is_derivative() && self.shader.stage == Stage::Vertex);
        if is_impossible {
            return Ok(None);
        }
        if !matches!(signature, Signature::Floats | Signature::Numbers) || operation == Operation::Pow {
            for (index, argument) in arguments.iter_mut().enumerate() {
                let is_ratio = operation == Operation::Refract && index == 2;
                *argument = self.convert(*argument, &if is_ratio { Type::FLOAT } else { shape.clone() })?;
            }
        }
        if let (Operation::Min, &[value, lower, upper]) = (operation, &arguments[..]) {
            return self.clamp([value, lower, upper], shape, span).map(Some);
        }
        let ty = match signature {
            Signature::Measure => Type::FLOAT,
            Signature::Comparison => Type::Vector(Scalar::Bool, shape.size()),
            _ => shape,
        };
        self.add_operation(operation, arguments, ty, span).map(Some)
    }

    /// GLSL defines `clamp` as min(max(value, lower), upper).
    fn clamp(&mut self, [value, lower, upper]: [ExpressionId; 3], ty: Type, span: Span) -> Result<ExpressionId> {
        let raised =
            self.add_implicit(ExpressionKind::Operation(Operation::Max), vec![value, lower], ty.clone(), span)?;
        self.add_operation(Operation::Min, vec![raised, upper], ty, span)
    }

    /// HLSL's `saturate`, which three.js and NVIDIA's drivers also have.
    fn saturate(&mut self, arguments: &[ExpressionId], span: Span) -> Result<Option<ExpressionId>> {
        let &[value] = arguments else { return Ok(None) };
        let ty @ Type::Vector(Scalar::Float, _) = self.type_of(value) else { return Ok(None) };
        self.warn(span, msg!("glsl-lax-function", name = "saturate"));
        let lower = self.add_implicit(ExpressionKind::Literal(0.0), Vec::new(), Type::FLOAT, span)?;
        let upper = self.add_implicit(ExpressionKind::Literal(1.0), Vec::new(), Type::FLOAT, span)?;
        self.clamp([value, lower, upper], ty, span).map(Some)
    }

    fn call_other(
        &mut self,
        mut operation: Operation,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Result<Option<ExpressionId>> {
        let mut operands = arguments.to_vec();
        let dialect = self.shader.dialect;
        if operation == Operation::Inverse && !dialect.has_matrix_functions() {
            self.warn(span, msg!("glsl-lax-function", name = "inverse"));
        }
        let ty = match (&mut operation, self.type_of(arguments[0])) {
            (Operation::Any | Operation::All, Type::Vector(Scalar::Bool, _)) => Type::BOOL,
            (Operation::Not, ty @ Type::Vector(Scalar::Bool, _)) => ty,
            // Only NaN differs from itself.
            (Operation::NotEqual, Type::Vector(Scalar::Float, length))
                if self.shader[arguments[0]].depth < MAX_REPEATED_DEPTH =>
            {
                operands.push(arguments[0]);
                Type::Vector(Scalar::Bool, length)
            }
            (Operation::Transpose { rows: operand_rows }, Type::Matrix { columns, rows }) => {
                *operand_rows = rows as u8;
                Type::Matrix { columns: rows, rows: columns }
            }
            (Operation::Inverse, Type::Matrix { columns, rows }) if columns == rows => Type::Matrix { columns, rows },
            (Operation::Determinant, Type::Matrix { columns, rows }) if columns == rows => Type::FLOAT,
            (Operation::Product { .. }, Type::Vector(Scalar::Float, rows @ 2..)) => {
                let Type::Vector(Scalar::Float, columns @ 2..) = self.type_of(arguments[1]) else { return Ok(None) };
                operation = Operation::Product { rows: rows as u8, inner: 1, columns: columns as u8 };
                Type::Matrix { columns, rows }
            }
            _ => return Ok(None),
        };
        self.add_operation(operation, operands, ty, span).map(Some)
    }

    /// Every function that reads a texture is taken for a plain `texture` at the first two coordinates.
    fn read_texture(&mut self, name: &str, arguments: &[ExpressionId], span: Span) -> Result<Option<ExpressionId>> {
        let Type::Sampler { is_shadow } = self.type_of(arguments[0]) else { return Ok(None) };
        if name == "textureSize" {
            let side = self.add_implicit(ExpressionKind::Literal(TEXTURE_SIDE), Vec::new(), Type::INT, span)?;
            return self.add(ExpressionKind::Construct, vec![side], Type::Vector(Scalar::Int, 2), span).map(Some);
        }
        let Some(&given) = arguments.get(1).filter(|given| matches!(self.shader[**given].ty, Type::Vector(..))) else {
            return Ok(None);
        };
        let floats = self.convert_components(given, Scalar::Float)?;
        let coordinates = self.add_implicit(ExpressionKind::Construct, vec![floats], Type::vec(2), span)?;
        let ty = if is_shadow && !name.starts_with("shadow") { Type::FLOAT } else { Type::vec(4) };
        self.add_operation(Operation::Texture, vec![arguments[0], coordinates], ty, span).map(Some)
    }
}
