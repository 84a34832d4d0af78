//! Writing pictures, in the format that the file's name asks for.

use std::{io::Cursor, time::Duration};

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use image::{Delay, Frame, ImageError, ImageFormat, RgbImage, buffer::ConvertBuffer};

use crate::base::{Diagnostic, Result, Source, msg};

pub const EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "bmp", "tga", "ppm"];

/// A name with no extension, such as `/dev/stdout`, gets a PNG.
pub fn format_for(file: &Source) -> Result<ImageFormat> {
    let extension = Some(file.extension()).filter(|it| !it.is_empty()).unwrap_or("png".into());
    let format = ImageFormat::from_extension(&extension).filter(|_| EXTENSIONS.contains(&&*extension));
    format.ok_or_else(|| {
        Diagnostic::new(file, msg!("unknown-extension", extension = extension, all = EXTENSIONS.join(", ")))
    })
}

fn unwritable(file: &Source) -> impl Fn(ImageError) -> Diagnostic {
    move |error| Diagnostic::new(file, msg!("file-unwritable", detail = error))
}

pub fn write_picture(file: &Source, picture: &RgbImage) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    let outcome = match format_for(file)? {
        ImageFormat::Gif => return write_animation(file, [Ok(picture.clone())], Duration::ZERO),
        ImageFormat::Jpeg => picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 92)),
        ImageFormat::Pnm => picture
            .write_with_encoder(PnmEncoder::new(&mut bytes).with_subtype(PnmSubtype::Pixmap(SampleEncoding::Binary))),
        format => picture.write_to(&mut bytes, format),
    };
    outcome.map_err(unwritable(file))?;
    file.write(bytes.get_ref())
}

/// A GIF that plays for ever, with each frame shown for `period`.
pub fn write_animation(
    file: &Source,
    frames: impl IntoIterator<Item = Result<RgbImage>>,
    period: Duration,
) -> Result<()> {
    // Browsers slow anything quicker down to a tenth of a second.
    let delay = Delay::from_saturating_duration(period.clamp(Duration::from_millis(20), Duration::from_secs(60)));
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    encoder.set_repeat(Repeat::Infinite).map_err(unwritable(file))?;
    for frame in frames {
        encoder.encode_frame(Frame::from_parts(frame?.convert(), 0, 0, delay)).map_err(unwritable(file))?;
    }
    drop(encoder);
    file.write(&bytes)
}
