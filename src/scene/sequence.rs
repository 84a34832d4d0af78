//! Plans the pictures of a sweep or a spin, and joins them into a strip or an animation.

use std::{sync::Arc, time::Duration};

use bevy::math::UVec2;
use image::{ImageFormat, RgbImage, imageops};

use super::picture_file::{format_for, write_animation, write_picture};
use super::{Scene, sweep::Sweep};
use crate::base::{Diagnostic, Message, Result, Source, limits, msg};

/// How long an animation of a sweep shows each picture.
const SWEEP_FRAME_DURATION: Duration = Duration::from_millis(250);
/// The usual number of pictures of one turn. An animation needs many more than a strip, to look smooth.
pub const SPIN_FRAMES_IN_STRIP: u32 = 6;
pub const SPIN_FRAMES_IN_ANIMATION: u32 = 60;
const DEGREES_PER_TURN: f64 = 360.0;
/// The angle under a picture of a spin is rounded to this many steps in a degree.
const CAPTION_STEPS_PER_DEGREE: f64 = 1e3;

/// All the pictures that go into one file.
pub struct FrameSequence {
    pub frames: Vec<SequenceFrame>,
    /// How long an animation shows each picture.
    frame_duration: Duration,
}

/// One picture of a strip or an animation.
#[derive(Clone)]
pub struct SequenceFrame {
    pub scene: Arc<Scene>,
    /// How long the scene has been spinning.
    pub seconds: f64,
    pub caption: String,
}

/// Whether several pictures become an animation in this file. In any other, they become a strip.
pub fn holds_animation(file: &Source) -> bool {
    format_for(file) == ImageFormat::Gif
}

impl FrameSequence {
    /// Plans a single picture.
    #[cfg(has_command_line)]
    pub fn still(scene: &Arc<Scene>, seconds: f64) -> Self {
        let frame = SequenceFrame { scene: scene.clone(), seconds, caption: String::new() };
        Self { frames: vec![frame], frame_duration: Duration::ZERO }
    }

    /// Plans a picture for each value of the swept key.
    pub fn sweep(sweep: &Sweep, scene: &Arc<Scene>, scene_file: &Source, start_seconds: f64) -> Result<Self> {
        let mut frames = Vec::new();
        for values in sweep.values() {
            if sweep.key == "time"
                && let [seconds] = values[..]
            {
                frames.push(SequenceFrame { scene: scene.clone(), seconds, caption: sweep.label(&values) });
            } else {
                let (scene, caption) = sweep.applied(&values, scene, scene_file)?;
                frames.push(SequenceFrame { scene: scene.into(), seconds: start_seconds, caption });
            }
        }
        Ok(Self { frames, frame_duration: SWEEP_FRAME_DURATION })
    }

    /// Plans `count` pictures, evenly spaced over one turn of the spin. An animation of them runs at the spin's own
    /// speed.
    pub fn spin(scene: &Arc<Scene>, start_seconds: f64, count: u32, is_animation: bool) -> Result<Self> {
        if !scene.spins() {
            return Err(Diagnostic::new("--spin", msg!("nothing-spins")));
        }
        let degrees_per_second = f64::from(scene.motion.spin_speed).abs();
        let degrees_per_frame = DEGREES_PER_TURN / f64::from(count);
        let mut frames = Vec::new();
        for index in 0..count {
            let degrees = f64::from(index) * degrees_per_frame;
            let rounded = (degrees * CAPTION_STEPS_PER_DEGREE).round() / CAPTION_STEPS_PER_DEGREE;
            frames.push(SequenceFrame {
                scene: scene.clone(),
                seconds: start_seconds + degrees / degrees_per_second,
                caption: if is_animation { String::new() } else { format!("{rounded}°") },
            });
        }
        // A very slow spin gets the longest duration that there is.
        let frame_duration =
            Duration::try_from_secs_f64(degrees_per_frame / degrees_per_second).unwrap_or(Duration::MAX);
        Ok(Self { frames, frame_duration })
    }

    /// Fails if the pictures together would have too many pixels at this size.
    pub fn check_size(&self, size: UVec2, output: &Source) -> Result<()> {
        Self::check_pixels(self.frames.len() as u32, size).map_err(|cause| Diagnostic::new(output, cause))
    }

    /// The same check, for a sequence that has not been made yet.
    pub fn check_pixels(frame_count: u32, size: UVec2) -> Result<(), Message> {
        if u64::from(frame_count) * size.as_u64vec2().element_product() > limits::FRAME_PIXELS {
            return Err(msg!("too-many-pixels", limit = limits::FRAME_PIXELS));
        }
        Ok(())
    }

    /// Writes the drawn pictures, one for each frame and all of one size, as an animation or a strip.
    pub fn write(&self, pictures: impl Iterator<Item = Result<RgbImage>>, output: &Source) -> Result<()> {
        if holds_animation(output) {
            write_animation(output, &pictures.collect::<Result<Vec<_>>>()?, self.frame_duration)
        } else {
            write_picture(output, &join_into_strip(pictures, self.frames.len() as u32)?)
        }
    }
}

impl Scene {
    /// Whether anything that can be seen turns as time passes.
    pub fn spins(&self) -> bool {
        self.motion.spin_speed != 0.0 && self.objects.iter().any(|object| object.spins && object.visible)
    }
}

/// Puts `count` pictures of one size side by side. It uses several rows if one would be too wide for programs to open.
fn join_into_strip(mut pictures: impl Iterator<Item = Result<RgbImage>>, count: u32) -> Result<RgbImage> {
    let first = pictures.next().transpose()?.unwrap_or_default();
    if count <= 1 {
        return Ok(first);
    }

    let size = UVec2::from(first.dimensions());
    let max_columns = ((limits::TEXTURE_SIDE - 1) / size.x).max(1);
    let rows = count.div_ceil(max_columns);
    let columns = count.div_ceil(rows);
    let mut strip = RgbImage::new(columns * size.x, rows * size.y);
    for (picture, index) in std::iter::once(Ok(first)).chain(pictures).zip(0..) {
        let left = index % columns * size.x;
        let top = index / columns * size.y;
        imageops::replace(&mut strip, &picture?, left.into(), top.into());
    }
    Ok(strip)
}
