//! Encodes animations as GIF files. All frames share one palette, so that nothing flickers.

use std::collections::BTreeMap;
use std::time::Duration;

use image::RgbImage;
use quantette::color_map::NearestNeighborColorMap;
use quantette::color_space::{oklab_to_srgb8, srgb8_to_oklab};
use quantette::deps::palette::{Oklab, Srgb};
use quantette::dither::FloydSteinberg;
use quantette::{ImageRef, PaletteBuf, PaletteSize, Pipeline, QuantizeMethod};

/// The last of the palette's 256 entries is transparent. It marks a pixel that is the same as in the frame before.
const UNCHANGED: u8 = 255;
/// The palette is chosen from about this many pixels, taken from all the frames.
const PALETTE_SAMPLES: usize = 2_000_000;
/// The shortest time for a frame, in hundredths of a second. Browsers slow anything quicker to a tenth of a second.
const SHORTEST_DELAY: u128 = 2;
/// The longest time for a frame, in hundredths of a second. It is one minute.
const LONGEST_DELAY: u128 = 6_000;

/// Chooses the palette by k-means clustering. A colour's weight is the square root of how often it is seen. Otherwise
/// the walls would take every entry, and a small highlight would be drawn in bands.
fn choose_palette(frames: &[RgbImage]) -> Option<PaletteBuf<Oklab>> {
    let pixel_count: usize = frames.iter().map(|frame| frame.pixels().len()).sum();
    // An odd step does not fall on the same columns in every row.
    let step = pixel_count.div_ceil(PALETTE_SAMPLES) | 1;
    let mut counts: BTreeMap<[u8; 3], usize> = BTreeMap::new();
    for pixel in frames.iter().flat_map(|frame| frame.as_chunks::<3>().0).step_by(step) {
        *counts.entry(*pixel).or_default() += 1;
    }
    let repeated = counts.into_iter().flat_map(|(color, count)| std::iter::repeat_n(Srgb::from(color), count.isqrt()));
    let colors: Vec<Srgb<u8>> = repeated.collect();
    let size = PaletteSize::try_from(u16::from(UNCHANGED)).ok()?;
    let pipeline = Pipeline::new().palette_size(size).quantize_method(QuantizeMethod::kmeans());
    Some(pipeline.input_slice(&colors).ok()?.output_oklab_palette())
}

/// Finds each pixel's index in the palette, by Floyd–Steinberg dithering.
fn dithered(frame: &RgbImage, palette: &PaletteBuf<Oklab>) -> Option<Vec<u8>> {
    let colors: Vec<Srgb<u8>> = frame.pixels().map(|pixel| Srgb::from(pixel.0)).collect();
    let colors = srgb8_to_oklab(&colors);
    let image = ImageRef::new(frame.width(), frame.height(), &colors[..]).ok()?;
    let indexed = FloydSteinberg::new().dither_image_to_indexed(image, NearestNeighborColorMap::new(palette.clone()));
    let (_, indices) = indexed.into_parts();
    Some(indices)
}

/// Makes the pixels that have not changed transparent. Otherwise the dithering would shimmer where nothing moves.
fn mark_unchanged(indices: &mut [u8], frame: &RgbImage, previous: &RgbImage) {
    for ((index, pixel), previous_pixel) in indices.iter_mut().zip(frame.pixels()).zip(previous.pixels()) {
        if pixel == previous_pixel {
            *index = UNCHANGED;
        }
    }
}

/// Rounds a time to hundredths of a second, which is the unit of a GIF's delays.
fn gif_delay(period: Duration) -> u16 {
    ((period.as_millis() + 5) / 10).clamp(SHORTEST_DELAY, LONGEST_DELAY) as u16
}

/// Encodes a GIF that repeats for ever, with each frame shown for `period`. The frames must all have the same size.
pub fn encode_gif(frames: &[RgbImage], period: Duration) -> Result<Vec<u8>, gif::EncodingError> {
    let unusable = || std::io::Error::from(std::io::ErrorKind::InvalidInput);
    let palette = choose_palette(frames).ok_or_else(unusable)?;
    let mut entries: Vec<u8> = oklab_to_srgb8(&palette).into_iter().flat_map(<[u8; 3]>::from).collect();
    entries.resize(3 * (usize::from(UNCHANGED) + 1), 0);
    let width = u16::try_from(frames[0].width()).map_err(|_| unusable())?;
    let height = u16::try_from(frames[0].height()).map_err(|_| unusable())?;
    let delay = gif_delay(period);

    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &entries)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut previous: Option<&RgbImage> = None;
    for frame in frames {
        let mut indices = dithered(frame, &palette).ok_or_else(unusable)?;
        if let Some(previous) = previous {
            mark_unchanged(&mut indices, frame, previous);
        }
        let transparent = previous.map(|_| UNCHANGED);
        let indexed = gif::Frame::from_indexed_pixels(width, height, indices, transparent);
        encoder.write_frame(&gif::Frame { delay, dispose: gif::DisposalMethod::Keep, ..indexed })?;
        previous = Some(frame);
    }
    encoder.into_inner()
}

#[cfg(test)]
mod tests {
    use bevy::math::UVec2;
    use image::{AnimationDecoder, DynamicImage, codecs::gif::GifDecoder, imageops};

    use super::*;
    use crate::cpu::Tracer;

    #[test]
    fn one_palette_serves_all_frames_keeps_the_highlight_smooth_and_leaves_still_pixels_alone() {
        let room = crate::testing::room(&[]);
        let frames = [0.0, 90.0, 200.0].map(|spin| Tracer::new(&room, spin, UVec2::new(400, 300)).picture());
        let bytes = encode_gif(&frames, Duration::from_millis(100)).unwrap();
        let mut reader = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
        while let Some(frame) = reader.read_next_frame().unwrap() {
            assert_eq!(frame.palette, None);
            assert_eq!(frame.delay, 10);
        }

        let decoded = GifDecoder::new(std::io::Cursor::new(&bytes)).unwrap().into_frames();
        let decoded: Vec<RgbImage> =
            decoded.map(|frame| DynamicImage::from(frame.unwrap().into_buffer()).into_rgb8()).collect();
        for (frame, shown) in frames.iter().zip(&decoded) {
            // The eye blends dithering, and does not blend bands.
            let drawn = imageops::blur(frame, 1.5);
            let blended = imageops::blur(shown, 1.5);
            let worst = drawn.iter().zip(blended.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= 12, "{worst}");
            // Nothing moves in the bottom row.
            assert!((0..400).all(|x| shown[(x, 299)] == decoded[0][(x, 299)]));
        }
    }
}
