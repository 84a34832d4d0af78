//! The way in which a student's program damages the BMP that it writes.

use crate::base::{Result, msg};

/// Where the header has each field, in bytes from the start of the file.
const PIXELS_START: usize = 10;
const WIDTH: usize = 18;
const HEIGHT: usize = 22;
const BITS_PER_PIXEL: usize = 28;

/// Refuses a file whose rows are not padded to a multiple of 4 bytes. Passes anything that is no BMP.
pub fn check(bytes: &[u8]) -> Result<()> {
    let Some(header) = bytes.get(..BITS_PER_PIXEL + 2).filter(|header| header.starts_with(b"BM")) else {
        return Ok(());
    };
    let field = |at: usize| u64::from(i32::from_le_bytes(std::array::from_fn(|byte| header[at + byte])).unsigned_abs());
    let row = field(WIDTH) * u64::from(header[BITS_PER_PIXEL] / 8);
    let unpadded = row.saturating_mul(field(HEIGHT)).saturating_add(field(PIXELS_START));
    if !row.is_multiple_of(4) && bytes.len() as u64 == unpadded {
        return Err(msg!("bmp-unpadded", row = row, padding = row.next_multiple_of(4) - row).into());
    }
    Ok(())
}
