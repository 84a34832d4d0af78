//! Writes expressions in WGSL.

use super::{Writer, types};
use crate::glsl::operation::{CURVES, Operation};
use crate::glsl::shader::{Expression, ExpressionId, ExpressionKind, FunctionId, Storage};
use crate::glsl::types::{Scalar, Type};

/// A variable or a part of one, which can be read and written.
struct Place {
    path: String,
    /// The components of that vector which a swizzle has chosen. WGSL can write only one of them at a time.
    components: Option<Vec<usize>>,
}

impl Writer<'_> {
    /// Writes the statements that work an expression out, and returns the name of its value.
    pub(super) fn value(&mut self, id: ExpressionId) -> String {
        let expression = &self.shader[id];
        let operands = &expression.operands[..];
        let text = match expression.kind {
            // As a `var`, it is no constant to naga, which would refuse 1.0 / 0.0 where GLSL does not.
            ExpressionKind::Literal(number) => return self.temporary("var", &literal(number, &expression.ty)),
            ExpressionKind::Variable(_)
            | ExpressionKind::Field { .. }
            | ExpressionKind::Index
            | ExpressionKind::Swizzle(_) => {
                let place = self.place(id);
                self.read(&place, &expression.ty)
            }
            ExpressionKind::Construct => self.construct(expression),
            ExpressionKind::Operation(operation) => self.operate(operation, expression),
            ExpressionKind::Choose => return self.choose(expression),
            ExpressionKind::Assign { gives_old_value } => {
                let place = self.place(operands[0]);
                let old_value =
                    gives_old_value.then(|| self.read(&place, &expression.ty)).map(|old| self.temporary("let", &old));
                let value = self.value(operands[1]);
                self.write(&place, &value);
                return old_value.unwrap_or(value);
            }
            ExpressionKind::Call(function) => return self.call(function, operands),
            ExpressionKind::Sequence => {
                return operands.iter().map(|operand| self.value(*operand)).last().unwrap_or_default();
            }
        };
        self.temporary("let", &text)
    }

    fn place(&mut self, id: ExpressionId) -> Place {
        let expression = &self.shader[id];
        let plain = |path: String| Place { path, components: None };
        match expression.kind {
            ExpressionKind::Variable(variable) => plain(self.variable_name(variable)),
            ExpressionKind::Field { index, .. } => {
                plain(format!("{}.field_{index}", self.place(expression.operands[0]).path))
            }
            ExpressionKind::Index => {
                let (base, base_type) = (self.place(expression.operands[0]), &self.shader[expression.operands[0]].ty);
                let index = self.value(expression.operands[1]);
                let mut index =
                    format!("clamp(i32({index}), 0i, {}i)", base_type.element().map_or(0, |(_, count)| count - 1));
                if let Some(components) = base.components {
                    index = format!(
                        "array({})[{index}]",
                        components.iter().map(|component| format!("{component}i,")).collect::<String>()
                    );
                }
                plain(format!("{}[{}]", base.path, self.temporary("let", &index)))
            }
            ExpressionKind::Swizzle(chosen) => {
                let base = self.place(expression.operands[0]);
                let chosen = chosen[..expression.ty.size()].iter().map(|index| usize::from(*index));
                let components =
                    chosen.map(|index| base.components.as_ref().map_or(index, |outer| outer[index])).collect();
                // A scalar has the one component `x`.
                let is_scalar = self.shader[expression.operands[0]].ty.is_scalar() && base.components.is_none();
                if is_scalar { base } else { Place { path: base.path, components: Some(components) } }
            }
            _ => plain(self.value(id)),
        }
    }

    fn read(&mut self, place: &Place, ty: &Type) -> String {
        let letters =
            place.components.iter().flatten().map(|component| &"xyzw"[*component..=*component]).collect::<String>();
        match ty {
            _ if !letters.is_empty() => format!("{}.{letters}", place.path),
            Type::Vector(_, 2..) => format!("{}({})", self.type_name(ty), place.path),
            _ => place.path.clone(),
        }
    }

    fn write(&mut self, Place { path, components }: &Place, value: &str) {
        match components.as_deref() {
            None => self.line(format_args!("{path} = {value};")),
            Some([only]) => self.line(format_args!("{path}[{only}] = {value};")),
            Some(components) => {
                for (index, component) in components.iter().enumerate() {
                    self.line(format_args!("{path}[{component}] = {value}[{index}];"));
                }
            }
        }
    }

    fn choose(&mut self, expression: &Expression) -> String {
        let zero = format!("{}()", self.type_name(&expression.ty));
        let result = if expression.ty == Type::Void { None } else { Some(self.temporary("var", &zero)) };
        let condition = self.value(expression.operands[0]);
        for (opening, operand) in
            [format!("if {condition} {{"), "} else {".into()].iter().zip(&expression.operands[1..])
        {
            self.line(opening);
            let value = self.value(*operand);
            result.iter().for_each(|result| self.line(format_args!("{result} = {value};")));
        }
        self.line("}");
        result.unwrap_or_default()
    }

    fn call(&mut self, id: FunctionId, arguments: &[ExpressionId]) -> String {
        let shader = self.shader;
        let mut inputs = Vec::new();
        let mut outputs = Vec::new();
        for (argument, parameter) in arguments.iter().zip(&shader[id].parameters) {
            let (name, ty) = (self.variable_name(*parameter), &shader[*parameter].ty);
            let place = self.place(*argument);
            let value = if shader[*parameter].storage == Storage::Out {
                format!("{}()", self.type_name(ty))
            } else {
                self.read(&place, ty)
            };
            inputs.push(format!("{name} = {};", self.temporary("let", &value)));
            outputs.extend((shader[*parameter].storage != Storage::In).then_some((place, name)));
        }
        self.line(inputs.concat());
        let call = format!("{}()", self.function_name(id));
        let mut result = String::new();
        if shader[id].result == Type::Void {
            self.line(format_args!("{call};"));
        } else {
            result = self.temporary("let", &call);
        }
        outputs.iter().for_each(|(place, parameter)| self.write(place, parameter));
        result
    }

    fn construct(&mut self, expression: &Expression) -> String {
        let shader = self.shader;
        let values: Vec<String> = expression.operands.iter().map(|operand| self.value(*operand)).collect();
        let cells = values
            .iter()
            .zip(&expression.operands)
            .flat_map(|(value, operand)| types::cells(value, &shader[*operand].ty));
        let parts: Vec<String> = match (&expression.ty, &shader[expression.operands[0]].ty, &values[..]) {
            (Type::Struct(_) | Type::Array(..), ..) => values.clone(),
            (&Type::Matrix { columns, rows }, given @ (Type::Matrix { .. } | Type::Vector(_, 1)), [value]) => {
                let cell = |column: usize, row: usize| match *given {
                    Type::Matrix { columns, rows } if column < columns && row < rows => {
                        format!("{value}[{column}][{row}]")
                    }
                    Type::Vector(..) if column == row => value.clone(),
                    _ => format!("{}f", u8::from(column == row)),
                };
                (0..columns * rows).map(|index| cell(index / rows, index % rows)).collect()
            }
            _ => cells.take(expression.ty.size()).collect(),
        };
        format!("{}({})", self.type_name(&expression.ty), parts.join(", "))
    }

    fn operate(&mut self, operation: Operation, expression: &Expression) -> String {
        let shader = self.shader;
        let operands: Vec<(String, &Type)> =
            expression.operands.iter().map(|operand| (self.value(*operand), &shader[*operand].ty)).collect();
        let result_type = self.type_name(&expression.ty);
        if let (Operation::Texture, [(sampler, _), (coordinates, _)]) = (operation, &operands[..]) {
            return format!(
                "{}_texture({sampler}, {coordinates}){}",
                self.prefix(),
                if expression.ty.is_scalar() { ".x" } else { "" }
            );
        }
        if !operation.is_by_component() {
            return whole_operation(operation, &operands, &expression.ty, &result_type);
        }
        // Each component is worked out alone, since WGSL mixes scalars, vectors and matrices less freely than GLSL.
        let component = |index: usize| {
            let cells: Vec<String> =
                operands.iter().map(|(value, ty)| types::cell(value, ty, index % ty.size()).0).collect();
            scalar_operation(operation, &cells, expression.ty.scalar().unwrap_or(Scalar::Float))
        };
        format!("{result_type}({})", (0..expression.ty.size()).map(component).collect::<Vec<_>>().join(", "))
    }
}

fn literal(number: f64, ty: &Type) -> String {
    match ty.scalar() {
        Some(Scalar::Bool) => (number != 0.0).to_string(),
        Some(Scalar::Int) => format!("i32({number})"),
        Some(Scalar::Uint) => format!("{number}u"),
        _ => format!("{:?}f", number as f32),
    }
}

fn scalar_operation(operation: Operation, cells: &[String], result: Scalar) -> String {
    use Operation::*;
    let (a, b) = (&cells[0], &cells[cells.len().min(2) - 1]);
    let function = match operation {
        ShiftLeft | ShiftRight => return format!("({a} {} u32({b}))", operation.symbol().unwrap_or_default()),
        _ if let Some(symbol) = operation.symbol() => return format!("({a} {symbol} {b})"),
        Negate if result == Scalar::Uint => return format!("(0u - {a})"),
        Sign if result == Scalar::Uint => return format!("min({a}, 1u)"),
        Negate => "-",
        Not => "!",
        BitNot => "~",
        Convert => types::scalar_name(result),
        Curve(index) => CURVES[usize::from(index)].wgsl,
        Pow => "glsl_pow",
        Mod => "glsl_mod",
        Smoothstep => "glsl_smoothstep",
        DerivativeX => "dpdx",
        // OpenGL's y goes up the picture, and WGSL's down.
        DerivativeY => "-dpdy",
        _ => &format!("{operation:?}").to_lowercase(),
    };
    format!("{function}({})", cells.join(", "))
}

fn whole_operation(operation: Operation, operands: &[(String, &Type)], result: &Type, result_name: &str) -> String {
    use Operation::*;
    let values: Vec<&str> = operands.iter().map(|(value, _)| value.as_str()).collect();
    let (a, b) = (values[0], values[values.len().min(2) - 1]);
    match operation {
        Product { inner: 1, columns, .. } => {
            format!("{result_name}({})", (0..columns).map(|column| format!("{a} * {b}[{column}],")).collect::<String>())
        }
        Product { .. } => format!("{a} * {b}"),
        Transpose { .. } => format!("transpose({a})"),
        Inverse => format!("glsl_inverse_{}({a})", result.size().isqrt()),
        // WGSL has these only for vectors.
        Dot | Normalize | Reflect | Refract | FaceForward if operands[0].1.is_scalar() => {
            let is_ratio = |index: usize| operation == Refract && index == 2;
            let padded = values
                .iter()
                .enumerate()
                .map(|(index, value)| if is_ratio(index) { value.to_string() } else { format!("vec2f({value}, 0f)") });
            format!(
                "{}({}){}",
                function_name(operation),
                padded.collect::<Vec<_>>().join(", "),
                if operation == Dot { "" } else { ".x" }
            )
        }
        _ => format!("{}({})", function_name(operation), values.join(", ")),
    }
}

fn function_name(operation: Operation) -> String {
    if operation == Operation::FaceForward { "faceForward".into() } else { format!("{operation:?}").to_lowercase() }
}
