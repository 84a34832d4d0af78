//! Splits GLSL into tokens, and drops its comments.

use super::source::Span;

/// The operators of more than one character. Longer ones come first.
const LONG_OPERATORS: [&str; 21] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=",
];

/// A word, a number, an operator or any other character. The token after the last one has no text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
    /// Whether it is the first token on its line. Only the preprocessor cares.
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    pub fn is_number(&self) -> bool {
        starts_number(self.text.as_bytes())
    }
}

pub fn tokens(code: &str, piece: u16) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(code.len() / 4);
    let mut starts_line = true;
    let mut start = 0;
    while start < code.len() {
        let rest = &code[start..];
        start += match rest.as_bytes() {
            [b'\n' | b'\r', ..] => {
                starts_line = true;
                1
            }
            [b' ' | b'\t' | 0 | 0x0b | 0x0c, ..] => 1,
            [b'\\', b'\n', ..] => 2,
            [b'/', b'/', ..] => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |length| length + 4),
            _ => {
                let length = token_length(rest);
                let span = Span { piece, start: start as u32, end: (start + length) as u32 };
                tokens.push(Token { text: &rest[..length], span, starts_line });
                starts_line = false;
                length
            }
        };
    }
    tokens
}

fn starts_number(bytes: &[u8]) -> bool {
    matches!(bytes, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    if starts_number(bytes) {
        let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
        let is_exponent_sign =
            |index: usize| !is_hexadecimal && matches!(bytes[index - 1..=index], [b'e' | b'E', b'+' | b'-']);
        let continues = |index: usize| is_word_byte(bytes[index]) || bytes[index] == b'.' || is_exponent_sign(index);
        return (1..bytes.len()).find(|index| !continues(*index)).unwrap_or(bytes.len());
    }
    if is_word_byte(bytes[0]) {
        return bytes.iter().take_while(|byte| is_word_byte(**byte)).count();
    }
    let may_be_long = matches!(bytes.get(1), Some(b'=' | b'+' | b'-' | b'<' | b'>' | b'&' | b'|' | b'^'));
    match LONG_OPERATORS.iter().find(|operator| may_be_long && text.starts_with(*operator)) {
        Some(operator) => operator.len(),
        None => text.ceil_char_boundary(1),
    }
}

/// How tightly a binary operator binds. It is `None` for any other token.
pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}
