//! Any supported image to upright 8-bit RGBA.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage, metadata::Orientation};

use crate::base::{Message, Result, Source, catch_panic, limits, msg};

pub fn read(file: &Source) -> Result<RgbaImage> {
    decode(&file.read(limits::DATA_FILE_BYTES)?).map_err(|problem| problem.in_file(file))
}

pub fn decode(bytes: &[u8]) -> Result<RgbaImage> {
    Ok(decode_with_profile(bytes)?.0)
}

/// The pixels as they are stored, and the file's ICC colour profile if it has one.
pub fn decode_with_profile(bytes: &[u8]) -> Result<(RgbaImage, Option<Vec<u8>>)> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    super::ppm::check(bytes)?;
    super::bmp::check(bytes)?;
    let outcome = catch_panic(|| decode_as(bytes, format_of(bytes)?));
    Ok(outcome.unwrap_or_else(|detail| Err(msg!("image-damaged", detail = detail)))?)
}

pub fn is_lossy(bytes: &[u8]) -> bool {
    matches!(format_of(bytes), Ok(ImageFormat::Jpeg | ImageFormat::WebP))
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, Message> {
    match (image::guess_format(bytes), bytes) {
        (Ok(format), _) if format.reading_enabled() => Ok(format),
        // TGA has no signature, but its colour map and image type take few values.
        (_, [_, 0 | 1, 1..=3 | 9..=11, ..]) => Ok(ImageFormat::Tga),
        _ => Err(msg!("unknown-format")),
    }
}

fn decode_as(bytes: &[u8], format: ImageFormat) -> Result<(RgbaImage, Option<Vec<u8>>), Message> {
    let damaged = |error: ImageError| match error {
        ImageError::IoError(_) => msg!("file-cut-off"),
        ImageError::Limits(_) => msg!("image-too-large", limit = limits::TEXTURE_SIDE),
        error => msg!("image-damaged", detail = error),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    (allowed.max_image_width, allowed.max_image_height) = (Some(limits::TEXTURE_SIDE), Some(limits::TEXTURE_SIDE));
    allowed.max_alloc = Some(8 * u64::from(limits::TEXTURE_SIDE).pow(2));
    reader.limits(allowed);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width.min(height) == 0 {
        return Err(msg!("file-empty"));
    }
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(msg!("file-cut-off"));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let profile = decoder.icc_profile().unwrap_or_default();
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok((image.into_rgba8(), profile))
}

/// The JPEG decoder fills a missing end with grey, so look for the end marker after the first scan starts.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = &bytes[2..];
    // Segments are skipped by length, since a thumbnail in one has an end marker of its own.
    while let [0xff, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}
