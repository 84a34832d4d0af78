//! Evaluates the integer expression of an `#if`, by precedence climbing.

use super::lexer::precedence;

/// A condition with more tokens is refused, which also limits how deep the evaluation recurses.
const MAX_TOKENS: usize = 200;

/// Returns `None` unless the words are one whole expression of numbers and operators.
pub fn evaluate(mut words: &[&str]) -> Option<i64> {
    if words.len() > MAX_TOKENS {
        return None;
    }
    let value = binary(&mut words, 0)?;
    words.is_empty().then_some(value)
}

fn binary(words: &mut &[&str], weakest: u8) -> Option<i64> {
    let mut left = unary(words)?;
    while let Some(strength) = words.first().and_then(|word| precedence(word)).filter(|strength| *strength > weakest) {
        let operator = *words.split_off_first()?;
        let right = binary(words, strength)?;
        left = match operator {
            "||" => i64::from(left != 0 || right != 0),
            "&&" => i64::from(left != 0 && right != 0),
            "==" => i64::from(left == right),
            "!=" => i64::from(left != right),
            "<" => i64::from(left < right),
            ">" => i64::from(left > right),
            "<=" => i64::from(left <= right),
            ">=" => i64::from(left >= right),
            "|" => left | right,
            "^" => left ^ right,
            "&" => left & right,
            "<<" => left.checked_shl(right.try_into().ok()?)?,
            ">>" => left.checked_shr(right.try_into().ok()?)?,
            "+" => left.checked_add(right)?,
            "-" => left.checked_sub(right)?,
            "*" => left.checked_mul(right)?,
            "/" => left.checked_div(right)?,
            "%" => left.checked_rem(right)?,
            _ => return None,
        };
    }
    Some(left)
}

fn unary(words: &mut &[&str]) -> Option<i64> {
    match *words.split_off_first()? {
        "!" => Some(i64::from(unary(words)? == 0)),
        "-" => unary(words)?.checked_neg(),
        "+" => unary(words),
        "~" => Some(!unary(words)?),
        "(" => binary(words, 0).filter(|_| words.split_off_first() == Some(&")")),
        number => number.parse().ok(),
    }
}
