//! Lines and words of the formats that are plain text.

use std::borrow::Cow;

use crate::base::Diagnostic;

/// Old Macs ended their lines with a bare carriage return.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.split('\r').skip(1).all(|rest| rest.starts_with('\n')) {
        text
    } else {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    }
}

/// For a format whose names are compared as bytes, since they may be in any encoding.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == encoding_rs::UTF_8 => bytes[length..].into(),
        Some(_) => text_of(bytes).into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// Statements, each with the byte at which it starts: continued lines joined, and comment lines left out.
pub fn statements(bytes: &[u8]) -> impl Iterator<Item = (usize, Cow<'_, [u8]>)> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]);
    let lines = ends.scan(0, |next, end| Some((*next, bytes[std::mem::replace(next, end + 1)..end].trim_ascii())));
    let mut lines = lines.filter(|(_, line)| !line.is_empty());
    std::iter::from_fn(move || {
        let (start, first) = lines.find(|(_, line)| line[0] != b'#')?;
        let mut statement = Cow::Borrowed(first);
        // In GBK and Shift JIS, the second byte of a character may be a backslash.
        while let [.., 0..0x80, b'\\'] = *statement {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(b' ');
            joined.extend(lines.next().map_or(&[][..], |(_, line)| line));
        }
        Some((start, statement))
    })
}

/// Points at the line in which a byte lies.
pub fn error_at_byte(problem: impl Into<Diagnostic>, bytes: &[u8], byte: usize) -> Diagnostic {
    let end = memchr::memchr2(b'\n', b'\r', &bytes[byte..]).map_or(bytes.len(), |length| byte + length);
    let text = text_of(&bytes[..end]);
    problem.into().at_line(&text, text.lines().count())
}

pub fn keyword_and_rest(statement: &[u8]) -> (&[u8], &[u8]) {
    let (keyword, rest) =
        statement.split_at(statement.iter().position(u8::is_ascii_whitespace).unwrap_or(statement.len()));
    (keyword, rest.trim_ascii())
}

/// As far as a comment.
pub fn words(rest: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    rest.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take_while(|word| word[0] != b'#')
}

/// As any C library prints one, in any locale.
#[inline]
pub fn number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok().or_else(|| {
        let word = str::from_utf8(word).ok()?.to_lowercase();
        let is_no_number =
            ["nan", "1.#", "qnan", "snan"].iter().any(|start| word.trim_start_matches(['-', '+']).starts_with(start));
        if is_no_number {
            Some(f64::NAN)
        } else {
            word.split('#').next()?.trim_end_matches(',').replace(',', ".").parse().ok()
        }
    })
}
