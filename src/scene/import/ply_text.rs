//! Rewrites the text of a PLY file into the strict form that the `ply_rs_bw` parser accepts.

use super::text::{keyword_and_rest, parse_number, statements, words};
use crate::base::{Result, msg, report_progress};

/// This stands in for a number that is not finite. The parser accepts no NaN, but this overflows to infinity.
const INFINITY: &[u8] = b"1e999";

/// A PLY header, prepared for the parser.
pub struct CleanHeader {
    /// The header without its comments and blank lines.
    pub text: String,
    /// The paths of the textures that MeshLab's `comment TextureFile` lines name.
    pub texture_paths: Vec<Vec<u8>>,
    /// The offset in the file, in bytes, at which the elements start.
    pub body_start: usize,
}

impl CleanHeader {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut text = String::new();
        let mut texture_paths = Vec::new();
        for (start, line) in statements(bytes) {
            let (keyword, rest) = keyword_and_rest(&line);
            match keyword {
                b"end_header" => {
                    text += "end_header\n";
                    let mut header = Self { text, texture_paths, body_start: start_of_next_line(bytes, start)? };
                    if header.is_ascii() {
                        header.read_positions_as_doubles();
                    }
                    return Ok(header);
                }
                b"comment" => {
                    if let Some(path) = rest.strip_prefix(b"TextureFile ") {
                        texture_paths.push(path.to_vec());
                    }
                }
                b"obj_info" => {}
                _ => {
                    let line_words: Vec<_> = words(&line).map(String::from_utf8_lossy).collect();
                    text += &line_words.join(" ");
                    text.push('\n');
                }
            }
        }
        Err(msg!("file-cut-off").into())
    }

    /// Whether the elements are written as text, and not in binary.
    pub fn is_ascii(&self) -> bool {
        self.text.contains("format ascii")
    }

    /// In a text file, a number has all the digits that are written, even if the header calls it a `float`.
    fn read_positions_as_doubles(&mut self) {
        for axis in ["x", "y", "z"] {
            self.text = self.text.replace(&format!("property float {axis}\n"), &format!("property double {axis}\n"));
        }
    }
}

fn start_of_next_line(bytes: &[u8], line_start: usize) -> Result<usize> {
    let line_length = memchr::memchr2(b'\n', b'\r', &bytes[line_start..]).ok_or(msg!("file-cut-off"))?;
    let line_end = line_start + line_length;
    let line_break_length = if bytes[line_end..].starts_with(b"\r\n") { 2 } else { 1 };
    Ok(line_end + line_break_length)
}

/// Returns the elements of a text file without blank lines, and with each number written as Rust writes it.
pub fn clean_body(body: &[u8]) -> Result<Vec<u8>> {
    let mut cleaned = Vec::with_capacity(body.len());
    for (start, line) in statements(body) {
        report_progress(start, body.len())?;
        for word in words(&line) {
            push_clean_word(&mut cleaned, word);
            cleaned.push(b' ');
        }
        // A line break replaces the last space.
        cleaned.pop();
        cleaned.push(b'\n');
    }
    Ok(cleaned)
}

fn push_clean_word(output: &mut Vec<u8>, word: &[u8]) {
    if is_plain_decimal(word) {
        output.extend(word);
        return;
    }
    match parse_number(word) {
        Some(number) if number.is_finite() => output.extend(number.to_string().bytes()),
        Some(_) => output.extend(INFINITY),
        None => output.extend(word),
    }
}

/// Whether the parser can take a word as it is. It needs a digit on each side of a decimal point.
fn is_plain_decimal(word: &[u8]) -> bool {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    unsigned.split(|byte| *byte == b'.').all(|digits| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}
