//! Checks constructors, such as `vec4(position, 1.0)`.

use super::{Parser, Result};
use crate::base::msg;
use crate::glsl::shader::{ExpressionId, ExpressionKind};
use crate::glsl::source::{Fault, Span};
use crate::glsl::types::Type;

impl Parser<'_> {
    pub(super) fn construct(
        &mut self,
        mut ty: Type,
        mut arguments: Vec<ExpressionId>,
        span: Span,
    ) -> Result<ExpressionId> {
        if let Type::Array(_, length @ 0) = &mut ty {
            *length = arguments.len();
        }
        let given_types = arguments.iter().map(|argument| &self.shader[*argument].ty);
        let given_size: usize = given_types.clone().map(Type::size).sum();
        let are_numbers = given_types.clone().all(|given| given.scalar().is_some());
        let is_resized_matrix = ty.is_matrix() && arguments.len() == 1 && given_types.clone().all(Type::is_matrix);

        let part_types: Option<Vec<Type>> = match &ty {
            Type::Struct(structure) => Some(structure.fields.iter().map(|(_, field)| field.clone()).collect()),
            Type::Array(element, length) => Some(vec![Type::clone(element); *length]),
            _ => None,
        };
        match (part_types, ty.scalar()) {
            (Some(part_types), _) if part_types.len() == arguments.len() && !arguments.is_empty() => {
                for (argument, part_type) in arguments.iter_mut().zip(&part_types) {
                    *argument = self.convert(*argument, part_type)?;
                }
            }
            (_, Some(scalar)) if are_numbers && (given_size == 1 || given_size >= ty.size() || is_resized_matrix) => {
                let last_size = arguments.last().map_or(0, |last| self.shader[*last].ty.size());
                if given_size - last_size >= ty.size() {
                    self.warn(span, msg!("glsl-lax-arguments", type = ty));
                }
                for argument in &mut arguments {
                    *argument = self.convert_components(*argument, scalar)?;
                }
            }
            _ => {
                return Err(Fault::new(span, msg!("glsl-wrong-parts", type = ty, types = self.list_types(&arguments))));
            }
        }
        self.add(ExpressionKind::Construct, arguments, ty, span)
    }
}
