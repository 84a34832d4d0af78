//! Reads expressions, by precedence climbing. Other files work out their types.

use super::{Parser, Result};
use crate::base::msg;
use crate::glsl::lexer::{Token, precedence};
use crate::glsl::shader::{ExpressionId, ExpressionKind};
use crate::glsl::source::Fault;
use crate::glsl::types::{Scalar, Type};

/// The three sets of letters that name a vector's components.
const COMPONENT_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Result<ExpressionId> {
        let mut left = self.assignment()?;
        while self.accept(",") {
            let right = self.assignment()?;
            let span = self.span_of(left).to(self.span_of(right));
            left = self.add(ExpressionKind::Sequence, vec![left, right], self.type_of(right), span)?;
        }
        Ok(left)
    }

    /// Reads an expression without a comma.
    pub(super) fn assignment(&mut self) -> Result<ExpressionId> {
        self.nested(|parser| {
            let left = parser.binary(0)?;
            let next = parser.peek();
            if parser.accept("?") {
                let if_true = parser.expression()?;
                parser.expect(":")?;
                let if_false = parser.assignment()?;
                return parser.choose(left, if_true, if_false);
            }
            let Some(operator) = next.text.strip_suffix('=') else { return Ok(left) };
            parser.advance();
            let value = parser.assignment()?;
            let span = parser.span_of(left).to(parser.span_of(value));
            parser.assign(left, Token { text: operator, ..next }, value, span)
        })
    }

    fn binary(&mut self, weakest: u8) -> Result<ExpressionId> {
        let mut left = self.unary()?;
        while let Some(strength) = precedence(self.peek().text).filter(|strength| *strength > weakest) {
            let operator = self.advance();
            let right = self.binary(strength)?;
            left = self.binary_operation(operator, left, right)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ExpressionId> {
        let operator = self.peek();
        if !matches!(operator.text, "-" | "+" | "!" | "~" | "++" | "--") {
            return self.postfix();
        }
        self.advance();
        let operand = self.nested(Self::unary)?;
        let span = operator.span.to(self.span_of(operand));
        match operator.text {
            "++" | "--" => self.increment(operand, operator, span, false),
            _ => self.unary_operation(operator, operand, span),
        }
    }

    fn postfix(&mut self) -> Result<ExpressionId> {
        let mut base = self.primary()?;
        while matches!(self.peek().text, "[" | "." | "++" | "--") {
            let operator = self.advance();
            base = match operator.text {
                "[" => self.index(base)?,
                "." => self.member(base)?,
                _ => self.increment(base, operator, self.span_of(base).to(operator.span), true)?,
            };
        }
        Ok(base)
    }

    fn index(&mut self, base: ExpressionId) -> Result<ExpressionId> {
        let mut index = self.expression()?;
        self.expect("]")?;
        let span = self.span_of(base).to(self.last_span());
        let ty = self.type_of(base);
        let (element, count) = ty.element().ok_or_else(|| Fault::new(span, msg!("glsl-not-indexable", type = ty)))?;
        if self.type_of(index) != Type::Vector(Scalar::Uint, 1) {
            index = self.convert(index, &Type::INT)?;
        }
        if let ExpressionKind::Literal(number) = self.shader[index].kind
            && number >= count as f64
        {
            return Err(Fault::new(span, msg!("glsl-index-outside", index = number, type = ty)));
        }
        self.add(ExpressionKind::Index, vec![base, index], element, span)
    }

    /// Reads what follows a dot: a field, some components, or `length()`.
    fn member(&mut self, base: ExpressionId) -> Result<ExpressionId> {
        let name = self.word()?;
        let span = self.span_of(base).to(name.span);
        let ty = self.type_of(base);
        if let Some((_, count)) = ty.element()
            && name.text == "length"
            && self.accept("(")
        {
            self.expect(")")?;
            if ty.scalar().is_some() {
                self.warn(name.span, msg!("glsl-length-method", count = count));
            }
            return self.add(ExpressionKind::Literal(count as f64), Vec::new(), Type::INT, span.to(self.last_span()));
        }

        let member = match &ty {
            Type::Struct(structure) => structure.fields.iter().position(|(field, _)| field == name.text).map(|index| {
                let offset = structure.fields[..index].iter().map(|(_, ty)| ty.size()).sum();
                (ExpressionKind::Field { index, offset }, structure.fields[index].1.clone())
            }),
            Type::Vector(scalar, length) => swizzle(name.text, *length)
                .map(|components| (ExpressionKind::Swizzle(components), Type::Vector(*scalar, name.text.len()))),
            _ => None,
        };
        let (kind, member_type) =
            member.ok_or_else(|| Fault::new(name.span, msg!("glsl-no-member", type = ty, name = name.text)))?;
        self.add(kind, vec![base], member_type, span)
    }

    fn primary(&mut self) -> Result<ExpressionId> {
        let token = self.peek();
        if token.is_number() {
            self.advance();
            return self.number(token);
        }
        if self.accept("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            self.shader.expressions[inner.0 as usize].span = token.span.to(self.last_span());
            return Ok(inner);
        }

        self.word()?;
        if let Ok(flag) = token.text.parse::<bool>() {
            return self.add(ExpressionKind::Literal(flag.into()), Vec::new(), Type::BOOL, token.span);
        }
        if let Some(ty) = self.type_named(token) {
            let ty = self.array_of(ty)?;
            let arguments = self.arguments()?;
            return self.construct(ty, arguments, token.span.to(self.last_span()));
        }
        if self.peek().text == "(" {
            let arguments = self.arguments()?;
            return self.call(token, arguments, token.span.to(self.last_span()));
        }
        let variable = self.use_variable(token)?;
        self.add(ExpressionKind::Variable(variable), Vec::new(), self.shader[variable].ty.clone(), token.span)
    }

    fn arguments(&mut self) -> Result<Vec<ExpressionId>> {
        self.expect("(")?;
        self.accept("void");
        let mut arguments = Vec::new();
        if self.peek().text != ")" {
            arguments.push(self.assignment()?);
            while self.accept(",") {
                arguments.push(self.assignment()?);
            }
        }
        self.expect(")")?;
        Ok(arguments)
    }

    fn number(&mut self, token: Token<'a>) -> Result<ExpressionId> {
        let (number, scalar) = parse_number(token.text)
            .ok_or_else(|| Fault::new(token.span, msg!("glsl-bad-number", text = token.text)))?;
        let has_suffix = scalar == Scalar::Float && token.text.ends_with(['f', 'F']);
        let dialect = self.shader.dialect;
        if has_suffix && (!token.text.contains(['.', 'e', 'E']) || (dialect.is_stated && dialect.version < 120)) {
            self.warn(token.span, msg!("glsl-lax-suffix", text = token.text, number = format!("{number:?}")));
        }
        self.add(ExpressionKind::Literal(number), Vec::new(), Type::Vector(scalar, 1), token.span)
    }
}

fn parse_number(text: &str) -> Option<(f64, Scalar)> {
    let digits = text.trim_end_matches(['u', 'U']);
    let integer = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&digits[2..], 16),
        [b'0', _, ..] => u32::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    match integer {
        Ok(integer) if digits.len() < text.len() => Some((integer.into(), Scalar::Uint)),
        Ok(integer) => Some((integer.cast_signed().into(), Scalar::Int)),
        Err(_) => {
            let number: f64 = text.trim_end_matches(['f', 'F', 'l', 'L']).parse().ok()?;
            Some((number.min(f32::MAX.into()), Scalar::Float))
        }
    }
}

/// The indices of the components that letters such as `zyx` name, in a vector of this length.
fn swizzle(letters: &str, length: usize) -> Option<[u8; 4]> {
    let names = COMPONENT_NAMES.iter().find(|names| letters.chars().all(|letter| names[..length].contains(letter)))?;
    let mut components = [0; 4];
    for (index, letter) in letters.chars().enumerate() {
        *components.get_mut(index)? = names.find(letter)? as u8;
    }
    Some(components)
}
