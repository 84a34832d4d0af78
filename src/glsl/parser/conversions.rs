//! Converts a value to the type that its place needs.

use super::{Parser, Result};
use crate::base::msg;
use crate::glsl::operation::Operation;
use crate::glsl::shader::{ExpressionId, ExpressionKind};
use crate::glsl::source::Fault;
use crate::glsl::types::{Scalar, Type};

impl Parser<'_> {
    /// Converts a value implicitly. Beyond what the standard allows, it does what NVIDIA's drivers have done: a vector
    /// is cut short, a scalar fills a vector, and any type of component becomes any other.
    pub(super) fn convert(&mut self, value: ExpressionId, wanted: &Type) -> Result<ExpressionId> {
        let given = self.type_of(value);
        if given == *wanted {
            return Ok(value);
        }
        let span = self.span_of(value);
        let mismatch = || Fault::new(span, msg!("glsl-wrong-type", wanted = wanted, given = given));
        let (Type::Vector(from, given_length), Type::Vector(to, length)) = (&given, wanted) else {
            return Err(mismatch());
        };
        if (2..*length).contains(given_length) || (*length == 1 && *given_length > 1) {
            return Err(mismatch());
        }

        let is_widening = *from != Scalar::Bool && from <= to && given_length == length;
        if !is_widening {
            self.warn(span, msg!("glsl-lax-type", wanted = wanted, given = given));
        } else if !self.shader.dialect.converts_integers() {
            self.warn(span, msg!("glsl-lax-integer"));
        }
        let value = self.convert_components(value, *to)?;
        if given_length == length {
            return Ok(value);
        }
        self.add_implicit(ExpressionKind::Construct, vec![value], wanted.clone(), span)
    }

    /// Changes the type of a vector's components, as a constructor may. Any other value stays as it is.
    pub(super) fn convert_components(&mut self, value: ExpressionId, scalar: Scalar) -> Result<ExpressionId> {
        match self.type_of(value) {
            Type::Vector(given, length) if given != scalar => {
                let kind = ExpressionKind::Operation(Operation::Convert);
                self.add_implicit(kind, vec![value], Type::Vector(scalar, length), self.span_of(value))
            }
            _ => Ok(value),
        }
    }

    /// Converts the operands of an operation that works on each component to one type of component, which is at least
    /// `lowest`. Returns the type of the result, or `None` if the operands do not go together. Beside a `vec3`, a
    /// `vec4` is cut short.
    pub(super) fn unify(&mut self, operands: &mut [ExpressionId], lowest: Scalar) -> Result<Option<Type>> {
        let types: Vec<Type> = operands.iter().map(|operand| self.type_of(*operand)).collect();
        let scalar = types.iter().try_fold(lowest, |scalar, ty| Some(scalar.max(ty.scalar()?)));
        let (Some(scalar), Some(first)) = (scalar, types.first()) else { return Ok(None) };
        let shape = types.iter().filter(|ty| !ty.is_scalar()).min_by_key(|ty| ty.size()).unwrap_or(first);
        let with_scalar = |ty: &Type| match ty {
            Type::Vector(_, 4) if shape.size() == 3 => Type::Vector(scalar, 3),
            Type::Vector(_, length) => Type::Vector(scalar, *length),
            _ => ty.clone(),
        };
        if types.iter().any(|ty| !ty.is_scalar() && with_scalar(ty) != with_scalar(shape)) {
            return Ok(None);
        }
        for (operand, ty) in operands.iter_mut().zip(&types) {
            *operand = self.convert(*operand, &with_scalar(ty))?;
        }
        Ok(Some(with_scalar(shape)))
    }

    /// The types of some values, with commas between them.
    pub(super) fn list_types(&self, values: &[ExpressionId]) -> String {
        values.iter().map(|value| self.shader[*value].ty.to_string()).collect::<Vec<_>>().join(", ")
    }
}
