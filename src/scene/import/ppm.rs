//! Recognises common mistakes in a PPM file that a student's program has written, so that the error can say how to fix
//! them. PGM, the format for grey pictures, gets the same checks.

use super::text::{decode_text, error_at_byte, parse_number, statements, words};
use crate::base::{Result, msg};

/// Raw pixels nearly always have a control character within this many bytes.
const SAMPLED_BYTES: usize = 256;
/// An error quotes at most this many characters of a bad value.
const MAX_QUOTED_CHARACTERS: usize = 20;

/// The numbers that follow the signature, such as `P3` or `P6`.
struct PpmHeader {
    width: u64,
    height: u64,
    /// The value that stands for full brightness.
    max_value: u64,
    /// The number of samples in a pixel, which the signature decides.
    channels: u64,
    /// The offset of the byte just after the header's last number.
    end: usize,
}

impl PpmHeader {
    /// Returns `None` if the header is not well formed. The decoder then says what is wrong.
    fn read(bytes: &[u8], channels: u64) -> Option<Self> {
        let mut offset = "P6".len();
        let width = read_header_number(bytes, &mut offset)?;
        let height = read_header_number(bytes, &mut offset)?;
        let max_value = read_header_number(bytes, &mut offset)?;
        Some(Self { width, height, max_value, channels, end: offset })
    }

    /// Returns the header that was meant, if the program seems to have written 255 first instead of last.
    fn reordered(&self) -> Option<Self> {
        if self.width != 255 || self.max_value == 255 {
            return None;
        }
        Some(Self { width: self.height, height: self.max_value, max_value: self.width, ..*self })
    }

    fn sample_count(&self) -> u64 {
        (self.width * self.height).saturating_mul(self.channels)
    }

    /// The number of bytes that the pixels take in a binary file.
    fn binary_length(&self) -> u64 {
        let bytes_per_sample = if self.max_value > 255 { 2 } else { 1 };
        self.sample_count().saturating_mul(bytes_per_sample)
    }
}

/// Skips white space and comments, reads a whole number, and moves `offset` past it.
fn read_header_number(bytes: &[u8], offset: &mut usize) -> Option<u64> {
    loop {
        let byte = *bytes.get(*offset)?;
        if byte == b'#' {
            *offset += memchr::memchr2(b'\n', b'\r', &bytes[*offset..])?;
        } else if byte.is_ascii_whitespace() {
            *offset += 1;
        } else {
            break;
        }
    }
    let start = *offset;
    *offset += bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number: u32 = str::from_utf8(&bytes[start..*offset]).ok()?.parse().ok()?;
    Some(number.into())
}

/// Refuses a PPM or PGM file that has one of the common mistakes. A file in any other format passes.
pub fn check(bytes: &[u8]) -> Result<()> {
    let (channels, is_text) = match bytes {
        // These are the byte order marks of UTF-16.
        [0xff, 0xfe, b'P', 0, ..] | [0xfe, 0xff, 0, b'P', ..] => return Err(msg!("ppm-utf16").into()),
        [b'P', b'2', ..] => (1, true),
        [b'P', b'3', ..] => (3, true),
        [b'P', b'5', ..] => (1, false),
        [b'P', b'6', ..] => (3, false),
        _ => return Ok(()),
    };
    let Some(header) = PpmHeader::read(bytes, channels) else { return Ok(()) };
    let body = &bytes[header.end..];

    if let Some(meant) = header.reordered()
        && has_right_length(body, &meant, is_text)
        && !has_right_length(body, &header, is_text)
    {
        return Err(msg!("ppm-header-order", width = meant.width, height = meant.height).into());
    }
    if is_text {
        check_not_binary(body, &header)?;
        check_text_values(bytes, &header)
    } else {
        check_binary_body(body, &header)
    }
}

/// Whether the body has exactly as many samples as the header says.
fn has_right_length(body: &[u8], header: &PpmHeader, is_text: bool) -> bool {
    if is_text {
        let word_count: u64 = statements(body).map(|(_, line)| words(&line).count() as u64).sum();
        word_count == header.sample_count()
    } else {
        pixel_byte_count(body) == header.binary_length()
    }
}

/// The length of the body without the one space or line break that comes before binary pixels.
fn pixel_byte_count(body: &[u8]) -> u64 {
    // Windows makes two bytes of a line break.
    let separator_length = if body.starts_with(b"\r\n") { 2 } else { 1 };
    body.len().saturating_sub(separator_length) as u64
}

/// Refuses raw bytes in a file whose signature promises text.
fn check_not_binary(body: &[u8], header: &PpmHeader) -> Result<()> {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    if pixel_byte_count(body) == header.binary_length() || body.iter().take(SAMPLED_BYTES).any(is_control) {
        return Err(msg!("ppm-bytes-under-p3").into());
    }
    Ok(())
}

/// Refuses text in a file whose signature promises raw bytes, and raw bytes that were written in Windows' text mode.
fn check_binary_body(body: &[u8], header: &PpmHeader) -> Result<()> {
    let length = pixel_byte_count(body);
    if length > header.binary_length() && body.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace()) {
        return Err(msg!("ppm-text-under-p6").into());
    }
    if body.starts_with(b"\r\n") && length >= header.binary_length() {
        return Err(msg!("ppm-text-mode").into());
    }
    Ok(())
}

/// Refuses a sample that is not a whole number from 0 to the maximum. Text after the last pixel, such as a program's
/// "Done.", does no harm.
fn check_text_values(bytes: &[u8], header: &PpmHeader) -> Result<()> {
    let mut samples_left = header.sample_count();
    for (start, line) in statements(&bytes[header.end..]) {
        for word in words(&line) {
            if samples_left == 0 {
                return Ok(());
            }
            samples_left -= 1;

            let is_whole_number = word.iter().all(u8::is_ascii_digit);
            if !is_whole_number || parse_number(word).is_none_or(|value| value > header.max_value as f64) {
                let quoted: String = decode_text(word).chars().take(MAX_QUOTED_CHARACTERS).collect();
                let cause = msg!("ppm-value", value = quoted, most = header.max_value);
                return Err(error_at_byte(cause, bytes, header.end + start));
            }
        }
    }
    Ok(())
}
