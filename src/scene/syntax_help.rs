//! Explains a TOML syntax error. People often write a line as they would in C, GLSL or JSON, or with Chinese
//! punctuation, so this also works out the line that they meant.

use toml_edit::{DocumentMut, Key};

use crate::base::{Message, msg};

/// Only this many characters of a line are corrected, which bounds the work for a very long line.
const MAX_LINE_CHARACTERS: usize = 400;
/// The code of a full-width character is this much greater than the code of its ASCII form.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;
/// The marks that start a comment in C and in TOML. A `#` without a space may start a colour.
const COMMENT_MARKS: [&str; 3] = ["//", "/*", "# "];
/// A function whose name contains one of these makes a vector, as `glm::vec3(1, 0, 0)` does.
const VECTOR_TYPE_NAMES: [&str; 5] = ["vec", "color", "point", "float", "rgb"];

/// Replaces the TOML parser's English message with a plain sentence of our own, which has a translation.
pub fn describe_syntax_error(parser_message: &str) -> Message {
    let description = parser_message.split(", expected").next().unwrap_or_default();
    let mentions = |words: &[&str]| words.iter().any(|word| description.contains(word));
    if mentions(&["duplicate key", "cannot extend"]) {
        msg!("toml-repeated")
    } else if mentions(&["unclosed"]) {
        msg!("toml-unclosed")
    } else if mentions(&["comma"]) {
        msg!("toml-comma")
    } else if mentions(&["unquoted key"]) {
        msg!("toml-name")
    } else if mentions(&["quote", "string"]) {
        msg!("toml-quotes")
    } else if mentions(&["no value", "missing value", "assignment", "`=`"]) {
        msg!("toml-assignment")
    } else if mentions(&["number", "integer", "float", "zero", "sign", "digit"]) {
        msg!("toml-number")
    } else {
        msg!("toml-unexpected")
    }
}

/// Rewrites a line as valid TOML. Returns `None` if it is not clear what the line means, or if nothing would change.
pub(super) fn corrected_line(line: &str) -> Option<String> {
    let plain: String = line.trim().chars().take(MAX_LINE_CHARACTERS).map(with_ascii_punctuation).collect();
    let (code, comment) = plain.split_at(comment_start(&plain).unwrap_or(plain.len()));
    let code = corrected_code(code.trim().trim_end_matches([';', ',']))?;
    let comment = comment.trim_matches(['/', '*', '#', ' ']);
    let corrected = if comment.is_empty() { code } else { format!("{code} # {comment}").trim().to_owned() };
    let is_useful = !corrected.is_empty() && corrected != line.trim() && corrected.parse::<DocumentMut>().is_ok();
    is_useful.then_some(corrected)
}

/// Replaces a character from a Chinese keyboard or a word processor with the ASCII one that looks like it.
fn with_ascii_punctuation(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(character as u32 - FULL_WIDTH_OFFSET).unwrap_or(character),
        '“' | '”' | '‘' | '’' | '「' | '」' => '"',
        '【' => '[',
        '】' => ']',
        '、' => ',',
        '。' => '.',
        '−' | '–' => '-',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// Finds the byte at which a line's comment starts.
fn comment_start(line: &str) -> Option<usize> {
    let is_outside_quotes = |offset: usize| line[..offset].matches('"').count().is_multiple_of(2);
    let marks = COMMENT_MARKS.into_iter().flat_map(|mark| line.match_indices(mark));
    marks.map(|(offset, _)| offset).find(|&offset| is_outside_quotes(offset))
}

/// Corrects a line without its comment. It is an assignment, a table's header, or the start of a block in braces.
fn corrected_code(code: &str) -> Option<String> {
    if let Some((key, value)) = code.split_once(['=', ':']) {
        Some(format!("{} = {}", quoted_key(key), corrected_value(value.trim())?))
    } else if code.starts_with('[') && code.ends_with(']') {
        let key = code.trim_matches(['[', ']']);
        Some(code.replacen(key, &quoted_key(key), 1))
    } else if code.ends_with('{') {
        Some(format!("[{}]", code.trim_end_matches('{').trim()))
    } else {
        Some(code.to_owned())
    }
}

/// Puts quotes around each part of a dotted key that needs them. The first part is one of our own keys, and needs none.
fn quoted_key(key: &str) -> String {
    match key.trim().split_once('.') {
        Some((first, rest)) if !rest.contains(['"', '\'']) => {
            let names: Vec<String> = rest.split('.').map(|name| Key::new(name.trim()).to_string()).collect();
            format!("{first}.{}", names.join("."))
        }
        _ => key.trim().to_owned(),
    }
}

/// Corrects the right side of an assignment.
fn corrected_value(written: &str) -> Option<String> {
    let (function, arguments) = written.split_once(['(', '[', '{']).unwrap_or(("", written));
    let may_be_numbers =
        function.is_empty() || VECTOR_TYPE_NAMES.iter().any(|name| function.to_lowercase().contains(name));
    let numbers = if may_be_numbers { parse_numbers(arguments) } else { None };
    let Some(numbers) = numbers else { return Some(corrected_non_numbers(written)) };

    let has_brackets = arguments != written;
    match &numbers[..] {
        [] => None,
        // GLSL fills a vector with its one argument.
        [number] if !function.is_empty() => Some(format!("[{number}, {number}, {number}]")),
        [number] if !has_brackets => Some(number.clone()),
        // Many languages write 0.5 as 0,5.
        [whole, fraction] if !has_brackets && !written.contains([' ', '.']) => Some(format!("{whole}.{fraction}")),
        _ => Some(format!("[{}]", numbers.join(", "))),
    }
}

/// Reads a list of numbers, and spells each as TOML does. Returns `None` if any word is not a number.
fn parse_numbers(list: &str) -> Option<Vec<String>> {
    let parse_number = |word: &str| {
        let number: f64 = word.trim_end_matches(['f', 'F', '°']).parse().ok()?;
        number.is_finite().then(|| number.to_string())
    };
    let words = list.trim_end_matches([')', ']', '}']).split([',', ' ', ';']).filter(|word| !word.is_empty());
    words.map(parse_number).collect()
}

/// Corrects a flag with capitals, a list with the wrong brackets, or a text without quotes.
fn corrected_non_numbers(written: &str) -> String {
    let lower_case = written.to_lowercase();
    if lower_case == "true" || lower_case == "false" {
        lower_case
    } else if written.contains(['"', '\'', '[', '{', '(']) || written.starts_with(|first: char| first.is_ascii_digit())
    {
        written.replace(['{', '('], "[").replace(['}', ')'], "]")
    } else {
        format!("\"{}\"", written.replace('\\', "/"))
    }
}
