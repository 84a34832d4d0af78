//! Writing pictures, in the format that the file's name asks for.

use std::{io::Cursor, time::Duration};

use image::codecs::jpeg::JpegEncoder;
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use image::{ImageFormat, RgbImage};

use crate::base::{Diagnostic, Result, Source, msg};

pub const EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "bmp", "tga", "ppm"];

/// Formats that people ask for, and that we cannot write.
const OTHER_FORMATS: [&str; 12] =
    ["tif", "tiff", "exr", "hdr", "avif", "heic", "jxl", "svg", "pdf", "eps", "pgm", "mp4"];

/// Any other name, such as `frame.001` or `/dev/stdout`, gets a PNG.
pub fn format_for(file: &Source) -> ImageFormat {
    let extension = file.extension();
    ImageFormat::from_extension(&extension).filter(|_| EXTENSIONS.contains(&&*extension)).unwrap_or(ImageFormat::Png)
}

/// A warning, if the file's name promises a format that it will not hold.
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
        ImageFormat::Jpeg => picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 92)),
        ImageFormat::Pnm => picture
            .write_with_encoder(PnmEncoder::new(&mut bytes).with_subtype(PnmSubtype::Pixmap(SampleEncoding::Binary))),
        format => picture.write_to(&mut bytes, format),
    };
    outcome.map_err(|error| unwritable(file, error))?;
    file.write(bytes.get_ref())
}

/// A GIF that plays for ever, with each frame shown for `period`.
pub fn write_animation(file: &Source, frames: &[RgbImage], period: Duration) -> Result<()> {
    file.write(&super::animation::gif(frames, period).map_err(|error| unwritable(file, error))?)
}
