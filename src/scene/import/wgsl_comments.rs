//! Finds the comments in WGSL text. naga drops them, but a shader states its version and its sliders in comments.

/// The characters that end a line of WGSL, and so a `//` comment.
const LINE_ENDS: [&str; 7] = ["\n", "\x0b", "\x0c", "\r", "\u{85}", "\u{2028}", "\u{2029}"];

/// A comment that starts with `//`.
pub struct LineComment<'a> {
    /// The offset of its first slash in the shader, in bytes.
    pub start: usize,
    /// The text after the two slashes.
    pub text: &'a str,
}

/// Returns the version of the interface that a lighting shader states. Shaders of version 1 state none.
pub fn stated_interface(shader: &str) -> u32 {
    let stated_version = |line: &str| line.strip_prefix("// Phong Lab interface ")?.trim().parse().ok();
    shader.lines().find_map(stated_version).unwrap_or(1)
}

/// Returns the `//` comments of a shader, except for those that are inside another comment.
pub fn line_comments(shader: &str) -> Vec<LineComment<'_>> {
    let mut comments = Vec::new();
    let mut offset = 0;
    while offset < shader.len() {
        let Some(length) = comment_length(&shader.as_bytes()[offset..]) else {
            offset += 1;
            continue;
        };
        if let Some(text) = shader[offset..offset + length].strip_prefix("//") {
            comments.push(LineComment { start: offset, text });
        }
        offset += length;
    }
    comments
}

/// Returns the offset of the first `wanted` byte, from `start` on, that is not part of a comment.
pub fn find_outside_comments(shader: &str, start: usize, wanted: u8) -> Option<usize> {
    let bytes = shader.as_bytes();
    let mut offset = start;
    while *bytes.get(offset)? != wanted {
        offset += comment_length(&bytes[offset..]).unwrap_or(1);
    }
    Some(offset)
}

/// Returns the length in bytes of the comment at the start of `text`, or `None` if no comment starts there.
pub fn comment_length(text: &[u8]) -> Option<usize> {
    if text.starts_with(b"//") {
        let is_line_end = |offset: &usize| LINE_ENDS.iter().any(|end| text[*offset..].starts_with(end.as_bytes()));
        Some((0..text.len()).find(is_line_end).unwrap_or(text.len()))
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
