//! `phong-lab render` draws a scene into a picture, a figure, a strip of pictures or an animation.

use std::{path::PathBuf, sync::Arc};

use bevy::math::UVec2;
use image::RgbImage;

use super::arguments::{SceneAtTime, SizeOption, parse_language};
use super::{output::picture_output, probe::checked_pixel, renderers::Renderers};
use crate::app::viewport::{Comparison, DepthMaps, Renderer};
use crate::app::{
    ui::{EquationBand, Figure},
    world::Spin,
};
use crate::base::{Diagnostic, Language, Message, Result, limits};
use crate::cpu::Tracer;
use crate::scene::sequence::{
    FrameSequence, SPIN_FRAMES_IN_ANIMATION, SPIN_FRAMES_IN_STRIP, SequenceFrame, holds_animation,
};
use crate::scene::{AssetCache, LoadedScene, ResolvedScene, Scene, sweep::Sweep};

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
    /// Add a band below the picture with the lighting equation, and with its terms at the --probe pixel
    #[arg(long, help_heading = "Figures")]
    equation: bool,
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
    Comparison::named(text).ok_or("expected shading, specular, shadows, linear, renderer, or a mistake's ID".into())
}

fn parse_sweep(text: &str) -> Result<Sweep, String> {
    text.parse().map_err(|cause: Message| cause.to_string())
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
        let size = self.size.for_scene(&loaded.scene);
        let sequence = self.plan_frames(&loaded, holds_animation(&output))?;
        sequence.check_size(size, &output)?;

        let mut renderers = Renderers::default();
        let frames = sequence.frames.iter().cloned();
        sequence.write(frames.map(|frame| self.draw_frame(frame, &loaded, size, &mut renderers)), &output)
    }

    fn plan_frames(&self, loaded: &LoadedScene, is_animation: bool) -> Result<FrameSequence> {
        let start_seconds = self.subject.time.unwrap_or(0.0);
        if let Some(sweep) = &self.sweep {
            return FrameSequence::sweep(sweep, &loaded.scene, &loaded.file.source, start_seconds);
        }
        if let Some(count) = self.spin {
            let default_count = if is_animation { SPIN_FRAMES_IN_ANIMATION } else { SPIN_FRAMES_IN_STRIP };
            return FrameSequence::spin(&loaded.scene, start_seconds, count.unwrap_or(default_count), is_animation);
        }
        Ok(FrameSequence::still(&loaded.scene, start_seconds))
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
            equation: self.equation.then_some(EquationBand { has_terms: self.probe.is_some() }),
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
