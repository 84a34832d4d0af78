//! Recognises a common mistake in a BMP file that a student's program has written.

use crate::base::{Result, msg};

/// Where the header has each field, in bytes from the start of the file.
const PIXELS_START_FIELD: usize = 10;
const WIDTH_FIELD: usize = 18;
const HEIGHT_FIELD: usize = 22;
const BITS_PER_PIXEL_FIELD: usize = 28;
/// The length of the part of the header that holds those fields.
const HEADER_BYTES: usize = BITS_PER_PIXEL_FIELD + 2;
/// Each row of pixels must be padded to a multiple of this many bytes.
const ROW_ALIGNMENT: u64 = 4;

/// Refuses a BMP file whose rows are not padded. A file in any other format passes.
pub fn check(bytes: &[u8]) -> Result<()> {
    if bytes.len() < HEADER_BYTES || !bytes.starts_with(b"BM") {
        return Ok(());
    }
    let bytes_per_pixel = u64::from(bytes[BITS_PER_PIXEL_FIELD] / 8);
    let row_bytes = read_field(bytes, WIDTH_FIELD) * bytes_per_pixel;
    let pixel_bytes = row_bytes.saturating_mul(read_field(bytes, HEIGHT_FIELD));
    let unpadded_length = pixel_bytes.saturating_add(read_field(bytes, PIXELS_START_FIELD));

    let padding = row_bytes.next_multiple_of(ROW_ALIGNMENT) - row_bytes;
    if padding > 0 && bytes.len() as u64 == unpadded_length {
        return Err(msg!("bmp-unpadded", row = row_bytes, padding = padding).into());
    }
    Ok(())
}

/// Reads a 32-bit field without its sign. A negative height only means that the top row comes first.
fn read_field(header: &[u8], offset: usize) -> u64 {
    let field_bytes = std::array::from_fn(|index| header[offset + index]);
    i32::from_le_bytes(field_bytes).unsigned_abs().into()
}
