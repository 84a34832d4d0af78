//! `phong-lab render` draws a scene into a picture, a figure, a strip of pictures or an animation.

use std::{path::PathBuf, sync::Arc, time::Duration};

use bevy::math::UVec2;
use image::{ImageFormat, RgbImage, imageops};

use super::arguments::{SceneAtTime, SizeOption, parse_language};
use super::{output::picture_output, probe::checked_pixel, renderers::Renderers};
use crate::app::viewport::{Comparison, DepthMaps, Renderer};
use crate::app::{ui::Figure, world::Spin};
use crate::base::{Diagnostic, Language, Message, Result, limits, msg};
use crate::cpu::{Tracer, explanation::format_number};
use crate::scene::picture_file::{format_for, write_animation, write_picture};
use crate::scene::{AssetCache, LoadedScene, Mistake, ResolvedScene, Scene, sweep::Sweep};

/// How long an animation of a sweep shows each picture.
const SWEEP_FRAME_DURATION: Duration = Duration::from_millis(250);
/// The number of pictures that `--spin` draws if it is given no number. An animation needs many more than a strip, to
/// look smooth.
const SPIN_FRAMES_IN_STRIP: u32 = 6;
const SPIN_FRAMES_IN_ANIMATION: u32 = 60;
const DEGREES_PER_TURN: f64 = 360.0;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    subject: SceneAtTime,
    /// The picture to write: .png, .jpg, .gif, .webp, .bmp, .tga or .ppm. Any other name gets a PNG
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    #[command(flatten)]
    size: SizeOption,
    /// The renderer to use. By default it is the GPU, or the CPU where the scene or the machine needs it
    #[arg(long, ignore_case = true)]
    renderer: Option<Renderer>,
    /// Draw the scene's labels, and its depth map if it shows one
    #[arg(long, help_heading = "Figures")]
    labels: bool,
    /// Draw the probe's arrows at a pixel
    #[arg(long, value_name = "X,Y", value_parser = parse_pixel, help_heading = "Figures")]
    probe: Option<[i64; 2]>,
    /// Split the picture: shading, specular, shadows, linear, renderer, or a mistake's ID
    #[arg(long, value_name = "WHAT", value_parser = parse_comparison, help_heading = "Figures")]
    compare: Option<Comparison>,
    /// Draw N pictures while a key, or `time`, goes from A to B: a labelled strip, or an animation in a .gif
    #[arg(long, value_name = "KEY=A..B:N", value_parser = parse_sweep, help_heading = "Figures")]
    sweep: Option<Sweep>,
    /// Draw N pictures of one turn of the spin, as --sweep does [default: 6 pictures, or 60 in a .gif]
    #[arg(long, value_name = "N", conflicts_with = "sweep", help_heading = "Figures")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(limits::FRAMES)))]
    spin: Option<Option<u32>>,
    /// The language of labels and captions: en or zh-CN
    #[arg(long, value_parser = parse_language, default_value = "en", help_heading = "Figures")]
    language: Language,
}

fn parse_pixel(text: &str) -> Result<[i64; 2], String> {
    let numbers: Option<Vec<i64>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y]) => Ok([x, y]),
        _ => Err("expected a pixel such as 400,300".into()),
    }
}

fn parse_comparison(text: &str) -> Result<Comparison, String> {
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

fn parse_sweep(text: &str) -> Result<Sweep, String> {
    text.parse().map_err(|cause: Message| cause.to_string())
}

/// All the pictures that the command draws.
struct FrameSequence {
    frames: Vec<SequenceFrame>,
    /// How long an animation shows each picture.
    frame_duration: Duration,
}

/// One picture of a strip or an animation.
struct SequenceFrame {
    scene: Arc<Scene>,
    /// How long the scene has been spinning.
    seconds: f64,
    caption: String,
}

/// One side of a picture that `--compare` splits, once it is drawn. A picture that is not split has a single side.
struct DrawnSide {
    resolved: Arc<ResolvedScene>,
    picture: RgbImage,
    renderer: Renderer,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let (loaded, _) = self.subject.load()?;
        let output = picture_output(&self.output, &self.subject.input_files(&loaded))?;
        let is_animation = format_for(&output) == ImageFormat::Gif;
        let size = self.size.for_scene(&loaded.scene);

        let FrameSequence { frames, frame_duration } = self.plan_frames(&loaded, is_animation)?;
        let count = frames.len() as u32;
        if u64::from(count) * size.as_u64vec2().element_product() > limits::FRAME_PIXELS {
            return Err(Diagnostic::new(output, msg!("too-many-pixels", limit = limits::FRAME_PIXELS)));
        }

        let mut renderers = Renderers::default();
        let pictures = frames.into_iter().map(|frame| self.draw_frame(frame, &loaded, size, &mut renderers));
        if is_animation {
            write_animation(&output, &pictures.collect::<Result<Vec<_>>>()?, frame_duration)
        } else {
            write_picture(&output, &join_into_strip(pictures, count, size)?)
        }
    }

    fn plan_frames(&self, loaded: &LoadedScene, is_animation: bool) -> Result<FrameSequence> {
        let start_seconds = self.subject.time.unwrap_or(0.0);
        if let Some(sweep) = &self.sweep {
            return plan_sweep(sweep, loaded, start_seconds);
        }
        if let Some(count) = self.spin {
            let default_count = if is_animation { SPIN_FRAMES_IN_ANIMATION } else { SPIN_FRAMES_IN_STRIP };
            return plan_spin(&loaded.scene, start_seconds, count.unwrap_or(default_count), is_animation);
        }
        let frame = SequenceFrame { scene: loaded.scene.clone(), seconds: start_seconds, caption: String::new() };
        Ok(FrameSequence { frames: vec![frame], frame_duration: Duration::ZERO })
    }

    /// Draws one picture, with its split, labels, arrows and captions.
    fn draw_frame(
        &self,
        frame: SequenceFrame,
        loaded: &LoadedScene,
        size: UVec2,
        renderers: &mut Renderers,
    ) -> Result<RgbImage> {
        // A sweep changes the scene, which may then need other assets.
        let assets =
            if frame.scene == loaded.scene { &loaded.assets } else { &loaded.assets.loaded_for(&frame.scene)? };
        let spin = Spin::at(frame.seconds, frame.scene.motion.spin_speed);
        let probed_pixel = self.probe.map(|pixel| checked_pixel(pixel, size)).transpose()?;
        let sides = self.draw_sides(frame.scene, assets, spin, size, renderers)?;
        let main_scene = sides[0].resolved.clone();

        // Only the figure is in the chosen language. The command's own messages stay in English.
        self.language.set_current();
        let comparison = self.comparison();
        let with_caption = |side: DrawnSide| {
            let caption = comparison.caption(&side.resolved.scene, side.renderer);
            (Arc::new(side.picture), caption)
        };
        let figure = Figure {
            strips: sides.into_iter().map(with_caption).collect(),
            has_labels: self.labels,
            depths: if self.labels { DepthMaps::of(&main_scene, spin.degrees, None).map(Arc::new) } else { None },
            probe: probed_pixel.map(|pixel| Tracer::new(&main_scene, spin.degrees, size).probe(pixel)),
            caption: frame.caption,
            ..Figure::new(main_scene.clone(), size)
        };
        let picture = figure.picture();
        Language::English.set_current();
        Ok(picture)
    }

    /// Draws the scene itself, and then each scene that `--compare` puts beside it.
    fn draw_sides(
        &self,
        scene: Arc<Scene>,
        assets: &AssetCache,
        spin: Spin,
        size: UVec2,
        renderers: &mut Renderers,
    ) -> Result<Vec<DrawnSide>> {
        let comparison = self.comparison();
        let main_scene = comparison.own_side(&scene).map_or(scene, Arc::new);
        let (main_renderer, compared_renderer) = self.choose_renderers(&main_scene);
        let mut draw_side = |scene: Arc<Scene>, chosen: Option<Renderer>| -> Result<DrawnSide> {
            let resolved = Arc::new(ResolvedScene::new(scene, assets, None));
            let (picture, renderer) = renderers.draw(chosen, &resolved, spin, size)?;
            Ok(DrawnSide { resolved, picture, renderer })
        };

        let mut sides = vec![draw_side(main_scene, main_renderer)?];
        for compared_scene in comparison.scenes(&sides[0].resolved.scene).into_iter().rev() {
            sides.push(draw_side(Arc::new(compared_scene), compared_renderer)?);
        }

        // Unlike the window, this command draws one side of the split between renderers on the GPU, or else fails. So
        // that split needs no warning that its sides are the same.
        let pictures: Vec<&RgbImage> = sides.iter().map(|side| &side.picture).collect();
        if comparison != Comparison::Renderer
            && let Some(cause) = comparison.why_the_same(&sides[0].resolved, &pictures)
        {
            renderers.warn(Diagnostic::new("--compare", cause));
        }
        Ok(sides)
    }

    fn comparison(&self) -> Comparison {
        self.compare.clone().unwrap_or_default()
    }

    /// Returns the renderer for the scene itself, and the renderer for the scenes that it is compared with. `None`
    /// leaves the choice to `Renderers`.
    fn choose_renderers(&self, scene: &Scene) -> (Option<Renderer>, Option<Renderer>) {
        let comparison = self.comparison();
        if comparison == Comparison::Renderer {
            (Some(Renderer::Gpu), Some(Renderer::Cpu))
        } else if comparison.needs_built_in_model(scene) || self.renderer == Some(Renderer::Cpu) {
            (Some(Renderer::Cpu), Some(Renderer::Cpu))
        } else {
            // A compared scene may need the CPU even if the user has chosen the GPU.
            (self.renderer, None)
        }
    }
}

/// Plans a picture for each value of the swept key.
fn plan_sweep(sweep: &Sweep, loaded: &LoadedScene, start_seconds: f64) -> Result<FrameSequence> {
    let mut frames = Vec::new();
    for values in sweep.values() {
        if sweep.key == "time"
            && let [seconds] = values[..]
        {
            frames.push(SequenceFrame { scene: loaded.scene.clone(), seconds, caption: sweep.label(&values) });
        } else {
            let (scene, caption) = sweep.applied(&values, &loaded.scene, &loaded.file.source)?;
            frames.push(SequenceFrame { scene: scene.into(), seconds: start_seconds, caption });
        }
    }
    Ok(FrameSequence { frames, frame_duration: SWEEP_FRAME_DURATION })
}

/// Plans `count` pictures, evenly spaced over one turn of the spin. An animation of them runs at the spin's own speed.
fn plan_spin(scene: &Arc<Scene>, start_seconds: f64, count: u32, is_animation: bool) -> Result<FrameSequence> {
    let degrees_per_second = f64::from(scene.motion.spin_speed).abs();
    if degrees_per_second == 0.0 || !scene.objects.iter().any(|object| object.spins && object.visible) {
        return Err(Diagnostic::new("--spin", msg!("nothing-spins")));
    }

    let degrees_per_frame = DEGREES_PER_TURN / f64::from(count);
    let mut frames = Vec::new();
    for index in 0..count {
        let degrees = f64::from(index) * degrees_per_frame;
        frames.push(SequenceFrame {
            scene: scene.clone(),
            seconds: start_seconds + degrees / degrees_per_second,
            caption: if is_animation { String::new() } else { format!("{}°", format_number(degrees as f32)) },
        });
    }
    // A very slow spin gets the longest duration that there is.
    let frame_duration = Duration::try_from_secs_f64(degrees_per_frame / degrees_per_second).unwrap_or(Duration::MAX);
    Ok(FrameSequence { frames, frame_duration })
}

/// Puts `count` pictures of one size side by side. It uses several rows if one would be too wide for programs to open.
fn join_into_strip(mut pictures: impl Iterator<Item = Result<RgbImage>>, count: u32, size: UVec2) -> Result<RgbImage> {
    if count == 1
        && let Some(only_picture) = pictures.next()
    {
        return only_picture;
    }

    let max_columns = ((limits::TEXTURE_SIDE - 1) / size.x).max(1);
    let rows = count.div_ceil(max_columns);
    let columns = count.div_ceil(rows);
    let mut strip = RgbImage::new(columns * size.x, rows * size.y);
    for (picture, index) in pictures.zip(0..) {
        let left = index % columns * size.x;
        let top = index / columns * size.y;
        imageops::replace(&mut strip, &picture?, left.into(), top.into());
    }
    Ok(strip)
}
