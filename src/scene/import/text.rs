//! Lines and words of the formats that are plain text.

use std::borrow::Cow;

/// Old Macs ended their lines with a bare carriage return.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.split('\r').skip(1).all(|rest| rest.starts_with('\n')) {
        text
    } else {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    }
}

/// Statements with their line numbers: continued lines joined, and comment lines left out.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = (1..).zip(text.split('\n').map(str::trim_ascii));
    std::iter::from_fn(move || {
        let (number, first) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
        let mut statement = Cow::Borrowed(first);
        while statement.ends_with('\\') {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, line)| line));
        }
        Some((number, statement))
    })
}

pub fn keyword_and_rest(statement: &str) -> (&str, &str) {
    let (keyword, rest) =
        statement.split_at(statement.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(statement.len()));
    (keyword, rest.trim_ascii())
}

pub fn before_comment(rest: &str) -> &str {
    &rest[..rest.bytes().position(|byte| byte == b'#').unwrap_or(rest.len())]
}

pub fn words(rest: &str) -> impl Iterator<Item = &str> + Clone {
    before_comment(rest).split_ascii_whitespace()
}
