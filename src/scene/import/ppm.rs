//! The ways in which a student's program spoils the PPM that it writes.

use super::text::{at_byte, number, statements, text_of, words};
use crate::base::{Result, msg};

/// Passes anything that is no PPM or PGM.
pub fn check(bytes: &[u8]) -> Result<()> {
    let (channels, is_text) = match bytes {
        [0xff, 0xfe, b'P', 0, ..] | [0xfe, 0xff, 0, b'P', ..] => return Err(msg!("ppm-utf16").into()),
        [b'P', kind @ (b'2' | b'3' | b'5' | b'6'), ..] => {
            (if matches!(kind, b'2' | b'5') { 1.0 } else { 3.0 }, *kind < b'5')
        }
        _ => return Ok(()),
    };
    let mut header = Vec::new();
    for (start, line) in statements(bytes) {
        for word in words(&line).skip(usize::from(start == 0)) {
            match (&header[..], number(word)) {
                ([_, _, most], value)
                    if value.is_none_or(|it| !(0.0..=*most).contains(&it)) || !word.iter().all(u8::is_ascii_digit) =>
                {
                    let value: String = text_of(word).chars().take(20).collect();
                    return Err(at_byte(msg!("ppm-value", value = value, most = most), bytes, start));
                }
                ([_, _, _], _) => {}
                (_, Some(value)) => header.push(value),
                (_, None) => return Ok(()),
            }
        }
        if let (false, &[width, height, most]) = (is_text, &header[..]) {
            let wanted = width * height * channels * if most > 255.0 { 2.0 } else { 1.0 };
            let rest = bytes.get(start + line.len()..).unwrap_or_default();
            let was_stretched = rest.starts_with(b"\r\n") && (rest.len() - 1) as f64 > wanted;
            return if was_stretched { Err(msg!("ppm-text-mode").into()) } else { Ok(()) };
        }
    }
    Ok(())
}
