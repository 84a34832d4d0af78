//! Splits the formats that are plain text into statements, words and numbers.

use std::borrow::Cow;

use crate::base::{Diagnostic, msg};

/// The ways in which C libraries start to print a value that is not finite, in lower case. Microsoft's writes
/// `1.#QNAN` and `1.#INF`.
const NOT_FINITE_PREFIXES: [&str; 4] = ["nan", "1.#", "qnan", "snan"];

/// Decodes UTF-8, or UTF-16 that has a byte order mark. If any line ends with a bare carriage return, as on old Macs,
/// all line endings become `\n`.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let has_bare_return = text.split('\r').skip(1).any(|rest| !rest.starts_with('\n'));
    if has_bare_return { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Removes a byte order mark (BOM), and converts UTF-16 to UTF-8. Other bytes are not decoded, because the names in a
/// model may be in any encoding, and are compared as bytes.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, bom_length)) if encoding == encoding_rs::UTF_8 => bytes[bom_length..].into(),
        Some(_) => decode_text(bytes).into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// Returns each line that is not blank, trimmed, with the offset of the byte at which it starts.
fn non_blank_lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]);
    let mut next_start = 0;
    let lines = line_ends.map(move |end| {
        let start = next_start;
        next_start = end + 1;
        (start, bytes[start..end].trim_ascii())
    });
    lines.filter(|(_, line)| !line.is_empty())
}

/// Returns each statement with the offset of the byte at which it starts. A statement is a line that is neither blank
/// nor a `#` comment. If it ends with a backslash, it continues on the next line.
pub fn statements(bytes: &[u8]) -> impl Iterator<Item = (usize, Cow<'_, [u8]>)> {
    let mut lines = non_blank_lines(bytes);
    std::iter::from_fn(move || {
        let (start, first_line) = lines.find(|(_, line)| line[0] != b'#')?;
        let mut statement = Cow::Borrowed(first_line);
        while is_continued(&statement) {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(b' ');
            if let Some((_, next_line)) = lines.next() {
                joined.extend(next_line);
            }
        }
        Some((start, statement))
    })
}

/// Whether a line ends with a backslash. The byte before it must be ASCII, because in GBK and Shift JIS the second byte
/// of a character may have the value of a backslash.
#[inline]
fn is_continued(line: &[u8]) -> bool {
    matches!(line, [.., before, b'\\'] if before.is_ascii())
}

/// Makes an error point at the line that holds the byte at `offset`.
pub fn error_at_byte(problem: impl Into<Diagnostic>, bytes: &[u8], offset: usize) -> Diagnostic {
    let line_end = memchr::memchr2(b'\n', b'\r', &bytes[offset..]).map_or(bytes.len(), |length| offset + length);
    let text = decode_text(&bytes[..line_end]);
    problem.into().at_line(&text, text.lines().count())
}

/// The error for a statement that has too few numbers.
pub fn expected_number() -> Diagnostic {
    msg!("line-unreadable", detail = msg!("expected-number")).into()
}

/// Splits a statement into its first word and the rest.
pub fn keyword_and_rest(statement: &[u8]) -> (&[u8], &[u8]) {
    let keyword_length = statement.iter().position(u8::is_ascii_whitespace).unwrap_or(statement.len());
    let (keyword, rest) = statement.split_at(keyword_length);
    (keyword, rest.trim_ascii())
}

/// Returns the words that come before any `#` comment.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take_while(|word| word[0] != b'#')
}

/// Parses a number as any C library prints it, in any locale.
#[inline]
pub fn parse_number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok().or_else(|| parse_unusual_number(word))
}

/// Parses what the fast parser refuses: other forms of NaN, a decimal comma, and a comma or comment right after the
/// digits.
fn parse_unusual_number(word: &[u8]) -> Option<f64> {
    let word = str::from_utf8(word).ok()?.to_lowercase();
    let unsigned = word.trim_start_matches(['-', '+']);
    if NOT_FINITE_PREFIXES.iter().any(|prefix| unsigned.starts_with(prefix)) {
        return Some(f64::NAN);
    }
    let before_comment = word.split('#').next()?;
    before_comment.trim_end_matches(',').replace(',', ".").parse().ok()
}

/// Parses a number, and accepts it only if it is finite as an `f32`.
pub fn parse_finite(word: &[u8]) -> Option<f32> {
    let number = parse_number(word)? as f32;
    number.is_finite().then_some(number)
}
