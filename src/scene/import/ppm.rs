//! The ways in which a student's program damages the PPM that it writes.

use super::text::{error_at_byte, number, statements, text_of, words};
use crate::base::{Result, msg};

/// The numbers after `P3` or `P6`, and the byte just after the last of them.
struct PpmHeader {
    width: u64,
    height: u64,
    /// The value that stands for full brightness.
    most: u64,
    end: usize,
}

impl PpmHeader {
    /// None if it is no header. The decoder then says what is wrong.
    fn read(bytes: &[u8]) -> Option<Self> {
        let mut at = "P6".len();
        let mut next_number = || {
            loop {
                match bytes.get(at)? {
                    b'#' => at += memchr::memchr2(b'\n', b'\r', &bytes[at..])?,
                    byte if byte.is_ascii_whitespace() => at += 1,
                    _ => break,
                }
            }
            let start = at;
            at += bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            str::from_utf8(&bytes[start..at]).ok()?.parse::<u32>().ok().map(u64::from)
        };
        let [width, height, most] = [next_number()?, next_number()?, next_number()?];
        Some(Self { width, height, most, end: at })
    }

    /// As it was meant, if the program wrote 255 first.
    fn reordered(&self) -> Option<Self> {
        let is_likely = self.width == 255 && self.most != 255;
        is_likely.then_some(Self { width: self.height, height: self.most, most: self.width, end: self.end })
    }

    fn sample_count(&self, channels: u64) -> u64 {
        (self.width * self.height).saturating_mul(channels)
    }

    fn binary_length(&self, channels: u64) -> u64 {
        self.sample_count(channels).saturating_mul(if self.most > 255 { 2 } else { 1 })
    }
}

/// Passes anything that is no PPM or PGM.
pub fn check(bytes: &[u8]) -> Result<()> {
    let (channels, is_text) = match bytes {
        [0xff, 0xfe, b'P', 0, ..] | [0xfe, 0xff, 0, b'P', ..] => return Err(msg!("ppm-utf16").into()),
        [b'P', b'2', ..] => (1, true),
        [b'P', b'3', ..] => (3, true),
        [b'P', b'5', ..] => (1, false),
        [b'P', b'6', ..] => (3, false),
        _ => return Ok(()),
    };
    let Some(header) = PpmHeader::read(bytes) else { return Ok(()) };
    let body = &bytes[header.end..];
    // One space or line break comes before binary pixels, and Windows makes two bytes of a line break.
    let binary_length = body.len().saturating_sub(if body.starts_with(b"\r\n") { 2 } else { 1 }) as u64;
    let word_count = || statements(body).map(|(_, line)| words(&line).count() as u64).sum::<u64>();
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let fits = |header: &PpmHeader| {
        if is_text {
            word_count() == header.sample_count(channels)
        } else {
            binary_length == header.binary_length(channels)
        }
    };
    if let Some(meant) = header.reordered().filter(|meant| fits(meant) && !fits(&header)) {
        return Err(msg!("ppm-header-order", width = meant.width, height = meant.height).into());
    }
    /// Raw pixels nearly always have a control character within this many bytes.
    const SAMPLED_BYTES: usize = 256;
    if is_text && (binary_length == header.binary_length(channels) || body.iter().take(SAMPLED_BYTES).any(is_control)) {
        return Err(msg!("ppm-bytes-under-p3").into());
    }
    if is_text {
        return check_values(bytes, &header, channels);
    }
    let is_longer = binary_length > header.binary_length(channels);
    if is_longer && body.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace()) {
        return Err(msg!("ppm-text-under-p6").into());
    }
    if body.starts_with(b"\r\n") && binary_length >= header.binary_length(channels) {
        return Err(msg!("ppm-text-mode").into());
    }
    Ok(())
}

/// What follows the last pixel, such as a program's "Done.", does no harm.
fn check_values(bytes: &[u8], header: &PpmHeader, channels: u64) -> Result<()> {
    let mut left = header.sample_count(channels);
    for (start, line) in statements(&bytes[header.end..]) {
        for word in words(&line) {
            if left == 0 {
                return Ok(());
            }
            left -= 1;
            let is_whole = word.iter().all(u8::is_ascii_digit);
            if !is_whole || number(word).is_none_or(|value| value > header.most as f64) {
                let value: String = text_of(word).chars().take(20).collect();
                return Err(error_at_byte(
                    msg!("ppm-value", value = value, most = header.most),
                    bytes,
                    header.end + start,
                ));
            }
        }
    }
    Ok(())
}
