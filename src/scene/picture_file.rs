//! Writes pictures, in the format that the file's name asks for.

use std::{io::Cursor, time::Duration};

use image::codecs::jpeg::JpegEncoder;
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use image::{ImageFormat, RgbImage};

use crate::base::{Diagnostic, Result, Source, msg};

/// The extensions of the formats that we can write.
pub const EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "bmp", "tga", "ppm"];

/// The extensions of formats that people ask for, and that we cannot write.
#[cfg(has_command_line)]
const OTHER_FORMATS: [&str; 12] =
    ["tif", "tiff", "exr", "hdr", "avif", "heic", "jxl", "svg", "pdf", "eps", "pgm", "mp4"];

/// The quality of the JPEG files that we write, from 1 to 100.
const JPEG_QUALITY: u8 = 92;

/// The format that a file's extension asks for. Any other name, such as `frame.001` or `/dev/stdout`, gets a PNG.
pub fn format_for(file: &Source) -> ImageFormat {
    let extension = file.extension();
    match ImageFormat::from_extension(&extension) {
        Some(format) if EXTENSIONS.contains(&&*extension) => format,
        _ => ImageFormat::Png,
    }
}

/// Warns if a file's extension belongs to a format that we cannot write.
#[cfg(has_command_line)]
pub fn misleading_name(file: &Source) -> Option<Diagnostic> {
    let extension = file.extension();
    let cause = msg!("unknown-extension", extension = extension, all = EXTENSIONS.join(", "));
    OTHER_FORMATS.contains(&&*extension).then(|| Diagnostic::new(file, cause).warning())
}

fn unwritable(file: &Source, error: impl ToString) -> Diagnostic {
    Diagnostic::new(file, msg!("file-unwritable", detail = error))
}

pub fn write_picture(file: &Source, picture: &RgbImage) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    let outcome = match format_for(file) {
        ImageFormat::Gif => return write_animation(file, std::slice::from_ref(picture), Duration::ZERO),
        ImageFormat::Jpeg => picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)),
        ImageFormat::Pnm => {
            let binary_ppm = PnmSubtype::Pixmap(SampleEncoding::Binary);
            picture.write_with_encoder(PnmEncoder::new(&mut bytes).with_subtype(binary_ppm))
        }
        format => picture.write_to(&mut bytes, format),
    };
    outcome.map_err(|error| unwritable(file, error))?;
    file.write(bytes.get_ref())
}

/// Writes a GIF that repeats for ever, with each frame shown for `period`.
pub fn write_animation(file: &Source, frames: &[RgbImage], period: Duration) -> Result<()> {
    let bytes = super::animation::encode_gif(frames, period).map_err(|error| unwritable(file, error))?;
    file.write(&bytes)
}
