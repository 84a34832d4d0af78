//! `phong-lab render`.

use std::{path::PathBuf, sync::Arc, time::Duration};

use bevy::math::UVec2;
use image::{ImageFormat, RgbImage, imageops};

use super::{SceneAtTime, SizeOption, picture_output, probe::pixel_within, renderers::Renderers};
use crate::app::viewport::{Comparison, DepthMaps, Renderer};
use crate::app::{ui::Figure, world::Spin};
use crate::base::{Diagnostic, Language, Message, Result, limits, msg};
use crate::cpu::{Tracer, explanation::number};
use crate::scene::picture_file::{format_for, write_animation, write_picture};
use crate::scene::{LoadedScene, Mistake, ResolvedScene, Scene, sweep::Sweep};

const SWEEP_PERIOD: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    moment: SceneAtTime,
    /// The picture to write: .png, .jpg, .gif, .webp, .bmp, .tga or .ppm. Any other name gets a PNG
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    #[command(flatten)]
    size: SizeOption,
    /// By default the GPU, or the CPU where the scene or the machine needs it
    #[arg(long, ignore_case = true)]
    renderer: Option<Renderer>,
    /// Draw the scene's labels, and its depth map if it shows one
    #[arg(long, help_heading = "Figures")]
    labels: bool,
    /// Draw the probe's arrows at a pixel
    #[arg(long, value_name = "X,Y", value_parser = pixel, help_heading = "Figures")]
    probe: Option<[i64; 2]>,
    /// Split the picture: shading, specular, shadows, linear, renderer, or a mistake's ID
    #[arg(long, value_name = "WHAT", value_parser = comparison, help_heading = "Figures")]
    compare: Option<Comparison>,
    /// N pictures as a key, or `time`, goes from A to B: a labelled strip, or an animation in a .gif
    #[arg(long, value_name = "KEY=A..B:N", value_parser = sweep, help_heading = "Figures")]
    sweep: Option<Sweep>,
    /// The same for one turn of the spin [default: 6 pictures, or 60 in a .gif]
    #[arg(long, value_name = "N", conflicts_with = "sweep", help_heading = "Figures")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(limits::FRAMES)))]
    spin: Option<Option<u32>>,
    /// Of labels and captions: en or zh-CN
    #[arg(long, value_parser = super::language, default_value = "en", help_heading = "Figures")]
    language: Language,
}

fn pixel(text: &str) -> Result<[i64; 2], String> {
    let numbers: Option<Vec<i64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected a pixel such as 400,300".into())
}

fn comparison(text: &str) -> Result<Comparison, String> {
    Ok(match text {
        "shading" => Comparison::Shading,
        "specular" => Comparison::Specular,
        "shadows" => Comparison::Shadows,
        "linear" => Comparison::Linear,
        "renderer" => Comparison::Renderer,
        _ => Comparison::Mistake(
            Mistake::named(text).ok_or("expected shading, specular, shadows, linear, renderer, or a mistake's ID")?,
        ),
    })
}

fn sweep(text: &str) -> Result<Sweep, String> {
    text.parse().map_err(|cause: Message| cause.to_string())
}

/// One picture of a strip or an animation.
struct SequenceFrame {
    scene: Arc<Scene>,
    seconds: f64,
    caption: String,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let (opened, _) = self.moment.open()?;
        let output = picture_output(&self.output, &super::inputs_of(&self.moment.scene, &opened))?;
        let is_gif = format_for(&output) == ImageFormat::Gif;
        let (size, (frames, period)) = (self.size.of(&opened.scene), self.frames(&opened, is_gif)?);
        let count = frames.len() as u32;
        if u64::from(count) * size.as_u64vec2().element_product() > limits::FRAME_PIXELS {
            return Err(Diagnostic::new(output, msg!("too-many-pixels", limit = limits::FRAME_PIXELS)));
        }
        let mut renderers = Renderers::default();
        let pictures = frames.into_iter().map(|frame| self.draw(frame, &opened, size, &mut renderers));
        if is_gif {
            write_animation(&output, &pictures.collect::<Result<Vec<_>>>()?, period)
        } else {
            write_picture(&output, &strip(pictures, count, size)?)
        }
    }

    /// With how long each shows in an animation.
    fn frames(&self, opened: &LoadedScene, is_gif: bool) -> Result<(Vec<SequenceFrame>, Duration)> {
        let (start, speed) = (self.moment.time.unwrap_or(0.0), f64::from(opened.scene.motion.spin_speed));
        let at = |seconds: f64, caption: String| SequenceFrame { scene: opened.scene.clone(), seconds, caption };
        if let Some(sweep) = &self.sweep {
            let frame = |values: Vec<f64>| match values[..] {
                [seconds] if sweep.key == "time" => Ok(at(seconds, sweep.label(&values))),
                _ => {
                    let (scene, caption) = sweep.applied(&values, &opened.scene, &opened.file.source)?;
                    Ok(SequenceFrame { scene: scene.into(), seconds: start, caption })
                }
            };
            return Ok((sweep.values().map(frame).collect::<Result<_>>()?, SWEEP_PERIOD));
        }
        let Some(count) = self.spin else { return Ok((vec![at(start, String::new())], Duration::ZERO)) };
        if speed == 0.0 || !opened.scene.objects.iter().any(|object| object.spins && object.visible) {
            return Err(Diagnostic::new("--spin", msg!("nothing-spins")));
        }
        let count = count.unwrap_or(if is_gif { 60 } else { 6 });
        let step = 360.0 / f64::from(count);
        let frame = |degrees: f64| {
            at(
                start + degrees / speed.abs(),
                if is_gif { String::new() } else { format!("{}°", number(degrees as f32)) },
            )
        };
        let period = Duration::try_from_secs_f64(step / speed.abs()).unwrap_or(Duration::MAX);
        Ok(((0..count).map(|index| frame(f64::from(index) * step)).collect(), period))
    }

    fn draw(
        &self,
        frame: SequenceFrame,
        opened: &LoadedScene,
        size: UVec2,
        renderers: &mut Renderers,
    ) -> Result<RgbImage> {
        let loaded = (frame.scene != opened.scene).then(|| opened.assets.loaded_for(&frame.scene)).transpose()?;
        let resolve =
            |scene: Arc<Scene>| Arc::new(ResolvedScene::new(scene, loaded.as_ref().unwrap_or(&opened.assets), None));
        let spin = Spin::at(frame.seconds, frame.scene.motion.spin_speed);
        let pixel = self.probe.map(|pixel| pixel_within(pixel, size)).transpose()?;
        let comparison = self.compare.clone().unwrap_or_default();
        let own = resolve(comparison.own_side(&frame.scene).map_or(frame.scene, Arc::new));
        let compared_scenes = comparison.scenes(&own.scene).into_iter().rev().map(|scene| resolve(scene.into()));
        let (first, other) = match comparison {
            Comparison::Renderer => (Some(Renderer::Gpu), Some(Renderer::Cpu)),
            _ if comparison.needs_built_in_model(&own.scene) => (Some(Renderer::Cpu), Some(Renderer::Cpu)),
            _ => (self.renderer, self.renderer.filter(|it| *it == Renderer::Cpu)),
        };
        let mut sides = vec![(own.clone(), renderers.picture(first, &own, spin, size)?)];
        for compared_scene in compared_scenes {
            let drawn = renderers.picture(other, &compared_scene, spin, size)?;
            sides.push((compared_scene, drawn));
        }
        let pictures: Vec<&RgbImage> = sides.iter().map(|(_, (picture, _))| picture).collect();
        // Unlike the window, this draws one side of that split on the GPU or else fails.
        let sameness = comparison.why_the_same(&own, &pictures).filter(|_| comparison != Comparison::Renderer);
        renderers.warn(sameness.map(|cause| Diagnostic::new("--compare", cause)));

        self.language.set_current();
        let strip = |(resolved, (picture, renderer)): (Arc<ResolvedScene>, (RgbImage, Renderer))| {
            (Arc::new(picture), comparison.caption(&resolved.scene, renderer))
        };
        let figure = Figure {
            strips: sides.into_iter().map(strip).collect(),
            has_labels: self.labels,
            depths: self.labels.then(|| DepthMaps::of(&own, spin.degrees, None)).flatten().map(Arc::new),
            probe: pixel.map(|pixel| Tracer::new(&own, spin.degrees, size).probe(pixel)),
            caption: frame.caption,
            ..Figure::new(own.clone(), size)
        };
        let picture = figure.picture();
        Language::English.set_current();
        Ok(picture)
    }
}

/// Side by side, and on further rows where one would be wider than programs open.
fn strip(mut pictures: impl Iterator<Item = Result<RgbImage>>, count: u32, size: UVec2) -> Result<RgbImage> {
    if count == 1
        && let Some(only) = pictures.next()
    {
        return only;
    }
    let rows = count.div_ceil(((limits::TEXTURE_SIDE - 1) / size.x).max(1));
    let across = count.div_ceil(rows);
    let mut strip = RgbImage::new(across * size.x, rows * size.y);
    for (picture, index) in pictures.zip(0..) {
        imageops::replace(&mut strip, &picture?, (index % across * size.x).into(), (index / across * size.y).into());
    }
    Ok(strip)
}
