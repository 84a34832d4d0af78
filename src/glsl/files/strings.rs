//! Finds the text of string literals in C, C++, C#, Java, JavaScript, Python and Rust, without parsing any of them.

use std::ops::Range;

use crate::glsl::lexer::is_word_byte;

/// The most bytes between two literals that are still looked at, to see whether they are joined.
const MAX_GAP: usize = 2_000;
/// The most bytes before a text in which its variable's name is looked for.
const NAME_REACH: usize = 120;

/// Literals that the program joins into one text.
#[derive(Clone, Debug)]
pub struct Text {
    /// The contents of each literal, as bytes of the file.
    pub parts: Vec<Part>,
    /// The words just before it, among which is the name that the program gives it.
    pub words_before: Vec<String>,
    /// The names of the values that are spliced into it, or put in front of it.
    pub spliced_names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub range: Range<usize>,
    pub kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartKind {
    /// Its backslashes are plain characters.
    Raw,
    Escaped,
    /// It is an expression of the host language, such as `${count}`.
    Spliced,
}

/// Finds the texts in a range of a file. `has_hash_comments` is for Python.
pub fn texts(file: &str, range: Range<usize>, has_hash_comments: bool) -> Vec<Text> {
    let bytes = &file.as_bytes()[..range.end];
    let mut texts: Vec<Text> = Vec::new();
    // The code since the last literal, without its comments, and where its first word is.
    let mut gap = Vec::new();
    let mut gap_word = None;
    let mut position = range.start;
    while position < range.end {
        let rest = &bytes[position..];
        let skip_past = |end: &[u8]| find(bytes, position + 1, end).map_or(range.end, |found| found + end.len());
        if (has_hash_comments && rest[0] == b'#') || (!has_hash_comments && rest.starts_with(b"//")) {
            position = skip_past(b"\n");
        } else if !has_hash_comments && rest.starts_with(b"/*") {
            position = skip_past(b"*/");
        } else if let Some((parts, end)) = literal(bytes, position) {
            add_literal(&mut texts, parts, &String::from_utf8_lossy(&gap), gap_word.take());
            gap.clear();
            position = end;
        } else {
            if is_word_byte(rest[0]) {
                gap_word.get_or_insert(position..position).end = position + 1;
            }
            gap.push(rest[0]);
            position += 1;
        }
    }
    texts
}

fn find(bytes: &[u8], start: usize, wanted: &[u8]) -> Option<usize> {
    memchr::memmem::find(bytes.get(start..)?, wanted).map(|index| start + index)
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// Adds a literal to the last text, if the code in the `gap` joins them. Otherwise it starts a new text.
fn add_literal(texts: &mut Vec<Text>, parts: Vec<Part>, gap: &str, gap_words: Option<Range<usize>>) {
    let marks: String = gap.split_whitespace().collect();
    let is_plain_join = marks.chars().all(|mark| "+,\\<".contains(mark));
    let appends =
        marks.matches(';').count() <= 1 && ["+=", ".append(", ".push(", "<<"].iter().any(|end| marks.ends_with(end));
    let splices = marks.starts_with('+') && marks.ends_with('+') && !marks.contains([';', '=']);
    let is_joined = gap.len() <= MAX_GAP && (is_plain_join || appends || splices);
    if !is_joined || texts.is_empty() {
        let near = &gap[gap.floor_char_boundary(gap.len().saturating_sub(NAME_REACH))..];
        let words_before: Vec<String> = words(near).rev().take(3).map(String::from).collect();
        let spliced_names = words_before.first().filter(|_| marks.ends_with('+')).cloned().into_iter().collect();
        texts.push(Text { parts: Vec::new(), words_before, spliced_names });
    }
    let Some(text) = texts.last_mut() else { return };
    if is_joined && splices {
        text.parts.extend(gap_words.map(|range| Part { range, kind: PartKind::Spliced }));
    }
    text.parts.extend(parts);
}

/// If a string literal starts here, returns its contents and the position after it.
fn literal(bytes: &[u8], start: usize) -> Option<(Vec<Part>, usize)> {
    let rest = &bytes[start..];
    let raw = |opening: usize, closing: &[u8]| {
        let end = find(bytes, start + opening, closing).unwrap_or(bytes.len());
        Some((vec![Part { range: start + opening..end, kind: PartKind::Raw }], end + closing.len()))
    };
    match rest {
        [b'R', b'"', after @ ..] => {
            // C++ allows a delimiter of up to 16 characters.
            let length = after.iter().take(17).position(|byte| *byte == b'(')?;
            raw(length + 3, &[b")", &after[..length], b"\""].concat())
        }
        [b'r', b'#', b'"', ..] => raw(3, b"\"#"),
        [b'@', b'"', ..] => raw(2, b"\""),
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => Some(escaped(bytes, start, &rest[..3])),
        [b'"' | b'\'' | b'`', ..] => Some(escaped(bytes, start, &rest[..1])),
        [b'A'..=b'Z', ..] if start == 0 || !is_word_byte(bytes[start - 1]) => stringified(bytes, start),
        _ => None,
    }
}

/// Reads a literal with backslash escapes. One in plain quotes ends with its line, so a stray quote does little harm.
fn escaped(bytes: &[u8], start: usize, quote: &[u8]) -> (Vec<Part>, usize) {
    let is_template = quote == b"`";
    let ends_with_line = quote.len() == 1 && !is_template;
    let mut parts = Vec::new();
    let mut part_start = start + quote.len();
    let mut position = part_start;
    while let Some(rest) = bytes.get(position..).filter(|rest| !rest.is_empty() && !rest.starts_with(quote)) {
        if ends_with_line && rest[0] == b'\n' {
            break;
        } else if is_template && rest.starts_with(b"${") {
            let end = find(bytes, position, b"}").map_or(bytes.len(), |brace| brace + 1);
            parts.push(Part { range: part_start..position, kind: PartKind::Escaped });
            parts.push(Part { range: position..end, kind: PartKind::Spliced });
            (part_start, position) = (end, end);
        } else {
            position += if rest[0] == b'\\' { 2 } else { 1 };
        }
    }
    parts.push(Part { range: part_start..position.min(bytes.len()), kind: PartKind::Escaped });
    (parts, position + quote.len())
}

/// Reads a macro that turns its argument into a string, such as `GLSL(330, …)` or `STRINGIFY(…)`.
fn stringified(bytes: &[u8], start: usize) -> Option<(Vec<Part>, usize)> {
    let name_length = bytes[start..].iter().take_while(|byte| is_word_byte(**byte)).count();
    let name = std::str::from_utf8(&bytes[start..start + name_length]).ok()?;
    let is_such_a_macro = ["GLSL", "STRING", "SHADER", "QUOTE"].iter().any(|word| name.contains(word));
    let opening = bytes.len() - bytes[start + name_length..].trim_ascii_start().len();
    if !is_such_a_macro || bytes.get(opening) != Some(&b'(') {
        return None;
    }
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
        depth == 0 || *byte == b'"'
    };
    let closing = bytes[opening..].iter().position(closes).map_or(bytes.len(), |length| opening + length);
    let argument = &bytes[opening + 1..closing];
    // Such a macro only wraps a string. The search goes on at that string, so no byte is scanned over and over.
    if bytes.get(closing) == Some(&b'"') {
        let prefix_length = argument.iter().rev().take_while(|byte| is_word_byte(**byte)).count();
        return Some((Vec::new(), closing - prefix_length));
    }
    let has_version = argument.trim_ascii_start().first().is_some_and(u8::is_ascii_digit);
    let skipped = argument.iter().position(|byte| *byte == b',').filter(|_| has_version).map_or(0, |comma| comma + 1);
    Some((vec![Part { range: opening + 1 + skipped..closing, kind: PartKind::Escaped }], closing + 1))
}
