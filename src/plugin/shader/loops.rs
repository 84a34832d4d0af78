//! Limits the loops of a user's shader, because a loop that never ends would hang the GPU.
//!
//! Each loop gets a counter. Where the counter runs out, the host draws stripes whose colour says which loop it was.

use crate::base::limits::SHADER_LOOP_ITERATIONS;

/// The red and green bytes of the stripes. Lighting is unlikely to give exactly these values.
const STRIPE_RED_AND_GREEN: [u8; 2] = [254, 3];
/// The blue byte of the stripes is 255 minus the loop's number, counted from 1. All loops after this many share the
/// last number.
const MAX_LOOP_NUMBER: usize = 100;

/// Returns the length in bytes of the comment at the start of `text`, or `None` if no comment starts there.
pub fn comment_length(text: &[u8]) -> Option<usize> {
    if text.starts_with(b"//") {
        // A line feed, a vertical tab, a form feed and a carriage return all end a line of WGSL.
        let line_end = text.iter().position(|byte| (b'\n'..=b'\r').contains(byte));
        Some(line_end.unwrap_or(text.len()))
    } else if text.starts_with(b"/*") {
        Some(block_comment_length(text))
    } else {
        None
    }
}

/// Measures the block comment at the start of `text`. In WGSL, block comments nest.
fn block_comment_length(text: &[u8]) -> usize {
    let mut depth = 1;
    let mut length = "/*".len();
    while depth > 0 && length < text.len() {
        let rest = &text[length..];
        if rest.starts_with(b"/*") {
            depth += 1;
            length += 2;
        } else if rest.starts_with(b"*/") {
            depth -= 1;
            length += 2;
        } else {
            length += 1;
        }
    }
    length
}

/// Returns, for each loop, the offset of the byte just after the brace that opens its body.
pub fn loop_bodies(lighting: &str) -> Vec<usize> {
    let mut bodies = Vec::new();
    let mut is_in_loop_header = false;
    let mut offset = 0;
    while offset < lighting.len() {
        let rest = &lighting.as_bytes()[offset..];
        let word = leading_word(rest);
        if matches!(word, b"loop" | b"for" | b"while") {
            is_in_loop_header = true;
        }
        // No WGSL expression contains a brace, so the first brace after the keyword opens the body.
        if is_in_loop_header && rest[0] == b'{' {
            bodies.push(offset + 1);
            is_in_loop_header = false;
        }
        offset += comment_length(rest).unwrap_or(word.len().max(1));
    }
    bodies
}

/// Returns the name, keyword or number at the start of `text`. It is empty if something else is there.
fn leading_word(text: &[u8]) -> &[u8] {
    let is_word_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let length = text.iter().take_while(|byte| is_word_byte(**byte)).count();
    &text[..length]
}

/// Returns the shader with a check of the counter at the start of each loop's body. Every line keeps its number.
pub fn bounded(lighting: &str) -> String {
    let mut text = String::new();
    let mut copied_up_to = 0;
    for (index, body) in loop_bodies(lighting).into_iter().enumerate() {
        let loop_number = MAX_LOOP_NUMBER.min(index + 1);
        text += &lighting[copied_up_to..body];
        text += &format!(" if host_is_out_of_iterations({loop_number}.0) {{ break; }} ");
        copied_up_to = body;
    }
    text + &lighting[copied_up_to..]
}

/// Returns the WGSL constants that `surface.wgsl` needs to count iterations and to draw the stripes.
pub fn constants(lighting: &str) -> String {
    let has_loops = !loop_bodies(lighting).is_empty();
    let [red, green] = STRIPE_RED_AND_GREEN;
    format!(
        "const HOST_HAS_LOOPS = {has_loops};\n\
         const HOST_LOOP_ITERATIONS = {SHADER_LOOP_ITERATIONS}u;\n\
         const HOST_STRIPE = vec3f({red}.0, {green}.0, 255.0);\n"
    )
}

/// Looks for stripes in a picture that the shader has drawn. Returns the line number of the loop that was stopped.
pub fn stopped_line(lighting: &str, pixels: &[[u8; 3]]) -> Option<usize> {
    let bodies = loop_bodies(lighting);
    if bodies.is_empty() {
        return None;
    }
    let body = pixels.iter().find_map(|pixel| bodies.get(stopped_loop_index(*pixel)?))?;
    Some(lighting[..*body].lines().count())
}

/// If a pixel has the colour of a stripe, returns the index of the loop that it stands for, counted from 0.
fn stopped_loop_index([red, green, blue]: [u8; 3]) -> Option<usize> {
    if [red, green] != STRIPE_RED_AND_GREEN {
        return None;
    }
    let loop_number = usize::from(255 - blue);
    loop_number.checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_loop_is_found_and_nothing_else() {
        let text =
            "// loop {\nfn for_all() { /* while /* { */ */\nlet looped = 1;\nloop {}\nwhile (a)\n{ for (;;) {} }\n}";
        let lines: Vec<usize> = loop_bodies(text).into_iter().map(|body| text[..body].lines().count()).collect();
        assert_eq!(lines, [4, 6, 6]);
        assert_eq!(bounded(text).lines().count(), text.lines().count());
    }
}
