//! Stops the loops of a user's shader, which may never end and would then hang the GPU.
//!
//! Each loop gets a counter. Where that runs out, the host draws stripes whose colour says which loop it was.

use std::fmt::Write;

use crate::base::limits::SHADER_LOOP_ITERATIONS;

/// The red and green bytes of the stripes. No lighting is likely to give exactly these.
const STRIPE_RED_AND_GREEN: [u8; 2] = [254, 3];
/// The stripes' blue byte is 255 less the loop's number from 1. Any later loop counts as the last of these.
const LOOPS_TOLD_APART: usize = 100;

/// The length of the comment that `text` starts with, if it does. Block comments nest.
pub fn comment_length(text: &[u8]) -> Option<usize> {
    if text.starts_with(b"//") {
        return Some(text.iter().position(|byte| (b'\n'..=b'\r').contains(byte)).unwrap_or(text.len()));
    }
    let (mut open, mut at) = (usize::from(text.starts_with(b"/*")), 2);
    while open > 0 && at < text.len() {
        (open, at) = match text[at..] {
            [b'/', b'*', ..] => (open + 1, at + 2),
            [b'*', b'/', ..] => (open - 1, at + 2),
            _ => (open, at + 1),
        };
    }
    text.starts_with(b"/*").then_some(at)
}

/// For each loop, the byte just after the brace that opens its body.
pub fn loop_bodies(lighting: &str) -> Vec<usize> {
    let bytes = lighting.as_bytes();
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
    let mut bodies = Vec::new();
    let mut is_in_header = false;
    let mut at = 0;
    while at < bytes.len() {
        let word = &bytes[at..at + bytes[at..].iter().take_while(is_in_word).count()];
        is_in_header |= matches!(word, b"loop" | b"for" | b"while");
        // No expression of WGSL holds a brace.
        if is_in_header && bytes[at] == b'{' {
            bodies.push(at + 1);
            is_in_header = false;
        }
        at += comment_length(&bytes[at..]).unwrap_or(word.len().max(1));
    }
    bodies
}

/// The shader with a counter in each loop. Every line keeps its number.
pub fn bounded(lighting: &str) -> String {
    let mut text = String::new();
    let mut copied = 0;
    for (index, body) in loop_bodies(lighting).into_iter().enumerate() {
        let number = LOOPS_TOLD_APART.min(index + 1);
        _ = write!(text, "{} if host_is_out_of_iterations({number}.0) {{ break; }} ", &lighting[copied..body]);
        copied = body;
    }
    text + &lighting[copied..]
}

/// The constants that `surface.wgsl` needs for this.
pub fn constants(lighting: &str) -> String {
    let [red, green] = STRIPE_RED_AND_GREEN;
    format!(
        "const HOST_HAS_LOOPS = {};\nconst HOST_LOOP_ITERATIONS = {SHADER_LOOP_ITERATIONS}u;\n\
         const HOST_STRIPE = vec3f({red}.0, {green}.0, 255.0);\n",
        !loop_bodies(lighting).is_empty()
    )
}

/// The line of a loop that was stopped somewhere in a picture that the shader has drawn.
pub fn stopped_line(lighting: &str, pixels: &[[u8; 3]]) -> Option<usize> {
    let bodies = loop_bodies(lighting);
    let body_of = |&[red, green, blue]: &[u8; 3]| {
        let index = usize::from(254u8.checked_sub(blue)?);
        bodies.get(index).filter(|_| [red, green] == STRIPE_RED_AND_GREEN)
    };
    let body = if bodies.is_empty() { None } else { pixels.iter().find_map(body_of) }?;
    Some(lighting[..*body].lines().count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_loop_is_found_and_nothing_else() {
        let text =
            "// loop {\nfn for_all() { /* while /* { */ */\nlet looped = 1;\nloop {}\nwhile (a)\n{ for (;;) {} }\n}";
        let lines = loop_bodies(text).into_iter().map(|body| text[..body].lines().count());
        assert_eq!(lines.collect::<Vec<_>>(), [4, 6, 6]);
        assert_eq!(bounded(text).lines().count(), text.lines().count());
    }
}
