//! Works out the types of operators and assignments.

use super::{Parser, Result};
use crate::base::msg;
use crate::glsl::lexer::Token;
use crate::glsl::operation::Operation;
use crate::glsl::shader::{ExpressionId, ExpressionKind, Storage};
use crate::glsl::source::{Fault, Span};
use crate::glsl::types::{Scalar, Type};

/// The operators that are written between their operands, and work on each component.
const INFIX_OPERATIONS: [Operation; 16] = {
    use Operation::*;
    [
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        BitAnd,
        BitOr,
        BitXor,
        ShiftLeft,
        ShiftRight,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        NotEqual,
    ]
};

impl Parser<'_> {
    pub(super) fn add_operation(
        &mut self,
        operation: Operation,
        operands: Vec<ExpressionId>,
        ty: Type,
        span: Span,
    ) -> Result<ExpressionId> {
        self.add(ExpressionKind::Operation(operation), operands, ty, span)
    }

    fn wrong_operands(&self, operator: Token, operands: &[ExpressionId]) -> Fault {
        Fault::new(
            operator.span,
            msg!("glsl-wrong-operands", operator = operator.text, types = self.list_types(operands)),
        )
    }

    pub(super) fn unary_operation(
        &mut self,
        operator: Token,
        operand: ExpressionId,
        span: Span,
    ) -> Result<ExpressionId> {
        let ty = self.type_of(operand);
        match (operator.text, ty.scalar()) {
            ("!", _) => {
                let operand = self.convert(operand, &Type::BOOL)?;
                self.add_operation(Operation::Not, vec![operand], Type::BOOL, span)
            }
            ("~", Some(Scalar::Int | Scalar::Uint)) => self.add_operation(Operation::BitNot, vec![operand], ty, span),
            ("-", Some(scalar)) if scalar != Scalar::Bool => {
                self.add_operation(Operation::Negate, vec![operand], ty, span)
            }
            ("+", Some(_)) => {
                self.shader.expressions[operand.0 as usize].span = span;
                Ok(operand)
            }
            _ => Err(self.wrong_operands(operator, &[operand])),
        }
    }

    pub(super) fn binary_operation(
        &mut self,
        operator: Token,
        left: ExpressionId,
        right: ExpressionId,
    ) -> Result<ExpressionId> {
        let span = self.span_of(left).to(self.span_of(right));
        if matches!(operator.text, "&&" | "||" | "^^") {
            return self.logical_operation(operator, [left, right], span);
        }
        let result = match INFIX_OPERATIONS.into_iter().find(|operation| operation.symbol() == Some(operator.text)) {
            Some(Operation::Multiply) if self.is_matrix_product(left, right) => {
                self.matrix_product(left, right, span)?
            }
            Some(operation) if operation.is_comparison() => self.comparison(operation, [left, right], span)?,
            Some(operation) => self.arithmetic(operation, [left, right], span)?,
            None => None,
        };
        result.ok_or_else(|| self.wrong_operands(operator, &[left, right]))
    }

    fn logical_operation(
        &mut self,
        operator: Token,
        [left, right]: [ExpressionId; 2],
        span: Span,
    ) -> Result<ExpressionId> {
        let (left, right) = (self.convert(left, &Type::BOOL)?, self.convert(right, &Type::BOOL)?);
        if operator.text == "^^" {
            return self.add_operation(Operation::NotEqual, vec![left, right], Type::BOOL, span);
        }
        let is_or = operator.text == "||";
        let shortcut = self.add_implicit(ExpressionKind::Literal(is_or.into()), Vec::new(), Type::BOOL, span)?;
        let operands = if is_or { vec![left, shortcut, right] } else { vec![left, right, shortcut] };
        self.add(ExpressionKind::Choose, operands, Type::BOOL, span)
    }

    fn arithmetic(
        &mut self,
        operation: Operation,
        mut operands: [ExpressionId; 2],
        span: Span,
    ) -> Result<Option<ExpressionId>> {
        let Some(ty) = self.unify(&mut operands, Scalar::Int)? else { return Ok(None) };
        let takes_floats =
            matches!(operation, Operation::Add | Operation::Subtract | Operation::Multiply | Operation::Divide);
        if ty.scalar() == Some(Scalar::Float) && !takes_floats {
            return Ok(None);
        }
        self.add_operation(operation, operands.into(), ty, span).map(Some)
    }

    fn comparison(
        &mut self,
        operation: Operation,
        mut operands: [ExpressionId; 2],
        span: Span,
    ) -> Result<Option<ExpressionId>> {
        let is_equality = matches!(operation, Operation::Equal | Operation::NotEqual);
        let lowest = if is_equality { Scalar::Bool } else { Scalar::Int };
        match self.unify(&mut operands, lowest)? {
            Some(Type::Vector(_, 1)) => self.add_operation(operation, operands.into(), Type::BOOL, span).map(Some),
            Some(Type::Vector(_, length)) if is_equality => {
                let kind = ExpressionKind::Operation(operation);
                let each = self.add_implicit(kind, operands.into(), Type::Vector(Scalar::Bool, length), span)?;
                let summary = if operation == Operation::Equal { Operation::All } else { Operation::Any };
                self.add_operation(summary, vec![each], Type::BOOL, span).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn is_matrix_product(&self, left: ExpressionId, right: ExpressionId) -> bool {
        let (left, right) = (&self.shader[left].ty, &self.shader[right].ty);
        (left.is_matrix() || right.is_matrix()) && !left.is_scalar() && !right.is_scalar()
    }

    fn matrix_product(&mut self, left: ExpressionId, right: ExpressionId, span: Span) -> Result<Option<ExpressionId>> {
        use Type::{Matrix, Vector};
        let (rows, inner, columns, ty) = match (self.type_of(left), self.type_of(right)) {
            (Matrix { columns: inner, rows }, Vector(_, length)) if inner == length => {
                (rows, inner, 1, Type::vec(rows))
            }
            (Vector(_, length), Matrix { columns, rows }) if rows == length => (1, rows, columns, Type::vec(columns)),
            (Matrix { columns: inner, rows }, Matrix { columns, rows: other }) if inner == other => {
                (rows, inner, columns, Matrix { columns, rows })
            }
            _ => return Ok(None),
        };
        let operands =
            vec![self.convert_components(left, Scalar::Float)?, self.convert_components(right, Scalar::Float)?];
        let product = Operation::Product { rows: rows as u8, inner: inner as u8, columns: columns as u8 };
        self.add_operation(product, operands, ty, span).map(Some)
    }

    pub(super) fn choose(
        &mut self,
        condition: ExpressionId,
        if_true: ExpressionId,
        if_false: ExpressionId,
    ) -> Result<ExpressionId> {
        let span = self.span_of(condition).to(self.span_of(if_false));
        let mut values = [if_true, if_false];
        let ty = self.unify(&mut values, Scalar::Bool)?.unwrap_or_else(|| self.type_of(if_true));
        let operands =
            vec![self.convert(condition, &Type::BOOL)?, self.convert(values[0], &ty)?, self.convert(values[1], &ty)?];
        self.add(ExpressionKind::Choose, operands, ty, span)
    }

    /// `operator` is what stands before the `=`, and has no text in a plain assignment.
    pub(super) fn assign(
        &mut self,
        target: ExpressionId,
        operator: Token,
        mut value: ExpressionId,
        span: Span,
    ) -> Result<ExpressionId> {
        self.check_target(target)?;
        if !operator.text.is_empty() {
            if self.has_effects(target) {
                return Err(Fault::new(span, msg!("glsl-unsupported", what = "a[i++] += …")));
            }
            value = self.binary_operation(operator, target, value)?;
            self.shader.expressions[value.0 as usize].is_implicit = true;
        }
        let ty = self.type_of(target);
        let value = self.convert(value, &ty)?;
        self.add(ExpressionKind::Assign { gives_old_value: false }, vec![target, value], ty, span)
    }

    pub(super) fn increment(
        &mut self,
        target: ExpressionId,
        operator: Token,
        span: Span,
        gives_old_value: bool,
    ) -> Result<ExpressionId> {
        let scalar = self.type_of(target).scalar().unwrap_or(Scalar::Int);
        let one =
            self.add_implicit(ExpressionKind::Literal(1.0), Vec::new(), Type::Vector(scalar, 1), operator.span)?;
        let id = self.assign(target, Token { text: &operator.text[..1], ..operator }, one, span)?;
        self.shader.expressions[id.0 as usize].kind = ExpressionKind::Assign { gives_old_value };
        Ok(id)
    }

    fn has_effects(&self, id: ExpressionId) -> bool {
        let expression = &self.shader[id];
        matches!(expression.kind, ExpressionKind::Assign { .. })
            || expression.operands.iter().any(|operand| self.has_effects(*operand))
    }

    /// Fails unless the expression is a variable that can be written, or a part of one.
    pub(super) fn check_target(&mut self, target: ExpressionId) -> Result<()> {
        let span = self.span_of(target);
        let Some(id) = self.shader.root_variable(target) else {
            return Err(Fault::new(span, msg!("glsl-not-assignable")));
        };
        let variable = &self.shader[id];
        match variable.storage {
            Storage::Constant | Storage::Uniform => {
                return Err(Fault::new(span, msg!("glsl-read-only", name = variable.name)));
            }
            Storage::In if variable.function.is_none() => self.warn(span, msg!("glsl-lax-input", name = variable.name)),
            _ => {}
        }
        Ok(())
    }
}
