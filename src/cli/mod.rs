//! The command line. Results go to standard output and all else to standard error.

mod check;
mod compare;
mod convert;
mod grade;
mod new;
pub mod offscreen;
mod pack;
mod probe;
mod render;
mod renderers;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{panic, process::ExitCode};

use bevy::math::UVec2;
use clap::{Args, Parser, Subcommand};

use crate::app::{document::Open, viewport::Viewport, window, world::Spin};
use crate::base::{Diagnostic, Language, Result, Source, limits, machine, msg, panic_text};
use crate::scene::lessons::lessons_in;
use crate::scene::{AssetCache, LoadedScene, builtin, picture_file};

use crate::diagnose;

const BAD_INPUT: u8 = 2;

/// Learn, teach and check classical lighting. With no command, opens the window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = format!("Built-in scenes: {}", builtin::names().collect::<Vec<_>>().join(", ")))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// A built-in scene's name, a scene file, or a model or image to put on show
    #[arg(default_value = builtin::DEFAULT)]
    scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// The renderer that the window starts with
    #[arg(long)]
    renderer: Option<crate::app::viewport::Renderer>,
}

#[derive(Subcommand)]
enum Command {
    /// Draw a scene into a picture, a figure, a strip or a GIF; needs no display
    Render(render::Options),
    /// Report what is wrong with a scene, model, image or shader, or else its size
    Check(check::Options),
    /// Explain one pixel, term by term
    Probe(probe::Options),
    /// Say whether a picture matches a scene, and if not, which mistakes explain it
    Compare(compare::Options),
    /// Diagnose a whole class's pictures, and write a table and a page of grades
    Grade(grade::Options),
    /// Write a scene, such as a course's, as a scene file of ours
    Convert(convert::Options),
    /// Write a hand-out: one zip file with a scene, or a folder of lessons, and all that they use
    Pack(pack::Options),
    /// Write the built-in scenes, textures and shader into a folder, to edit
    New(new::Options),
}

#[derive(Args)]
struct Overrides {
    /// Override a key of the scene, such as lighting.shading=gouraud; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    assignments: Vec<String>,
}

/// A scene at a moment.
#[derive(Args)]
struct SceneAtTime {
    /// A built-in scene's name, a scene file, or a model or image to put on show
    scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// How long the scene has been spinning [default: 0; compare and grade find the spin from the picture]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = seconds)]
    time: Option<f64>,
}

/// What pictures are set against.
#[derive(Args)]
struct ExaminationOptions {
    #[command(flatten)]
    moment: SceneAtTime,
    /// How many levels of 255 a pixel may be off
    #[arg(long, value_name = "LEVELS", default_value_t = diagnose::Options::default().tolerance)]
    tolerance: u8,
    /// First find the camera's place from the picture's outlines
    #[arg(long)]
    free_camera: bool,
}

impl ExaminationOptions {
    /// Also returns the files that the scene is made from.
    fn open(&self) -> Result<(diagnose::Examination, Vec<Source>)> {
        let (loaded, spin) = self.moment.open()?;
        shader_warning(&loaded.scene).iter().for_each(print_diagnostic);
        let options = diagnose::Options { tolerance: self.tolerance, free_camera: self.free_camera, part: None };
        let inputs = inputs_of(&self.moment.scene, &loaded);
        let spin = self.moment.time.map(|_| spin);
        Ok((diagnose::Examination { resolved: loaded.resolved().into(), assets: loaded.assets, spin, options }, inputs))
    }
}

#[derive(Args)]
struct SizeOption {
    /// The picture's width and height [default: the scene's, or 800x600]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<UVec2>,
}

impl SizeOption {
    fn of(&self, scene: &crate::scene::Scene) -> UVec2 {
        self.size.or(Some(scene.render.size).filter(|size| *size != UVec2::ZERO)).unwrap_or(UVec2::new(800, 600))
    }
}

fn seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|time: &f64| time.abs() <= limits::MAGNITUDE.into())
        .ok_or("expected a finite number of seconds".into())
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::RENDER_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("expected a size such as 800x600, with sides from 1 to {}", limits::RENDER_SIDE))
}

impl Overrides {
    fn open(&self, target: &Source) -> Result<LoadedScene> {
        let opened = LoadedScene::new(target, &self.assignments, &AssetCache::default())?;
        opened.warnings().iter().for_each(print_diagnostic);
        Ok(opened)
    }
}

impl SceneAtTime {
    /// The scene, and its spin in degrees.
    fn open(&self) -> Result<(LoadedScene, f32)> {
        let opened = self.overrides.open(&builtin::resolve(&self.scene)?)?;
        let spin = Spin::at(self.time.unwrap_or(0.0), opened.scene.motion.spin_speed);
        Ok((opened, spin.degrees))
    }
}

impl Cli {
    /// Whoever has started the window with a double click has no console, and is told of a failure in a dialog.
    fn run_window(&self) -> Result<()> {
        let outcome = panic::catch_unwind(|| self.open_window());
        let outcome = outcome.unwrap_or_else(|panic| Err(msg!("own-fault", detail = panic_text(panic)).into()));
        outcome.inspect_err(machine::show_if_no_console)
    }

    fn open_window(&self) -> Result<()> {
        /// A larger file loads in the window, which shows its progress.
        const QUICK_BYTES: u64 = 100 << 20;
        let target = builtin::resolve(&self.scene)?;
        let is_slow = target.stamp().length > QUICK_BYTES && self.overrides.assignments.is_empty();
        let (first, next) = if is_slow { (builtin::source(builtin::BLANK), Some(target)) } else { (target, None) };
        window::open(self.overrides.open(&first)?, first, |app| {
            app.world_mut().resource_mut::<Viewport>().renderer = self.renderer.unwrap_or_default();
            next.into_iter().for_each(|file| app.world_mut().trigger(Open::file(file)));
        })
    }
}

/// The lessons of a folder that is given as a scene. Nothing for any other file.
fn lessons_at(scene: &Path) -> impl Iterator<Item = Source> {
    lessons_in(&Source::disk(scene)).map(|(file, _)| file)
}

/// All that a command's scene is made of. A folder opens at its first lesson, but the others are part of it too.
fn inputs_of(scene: &Path, loaded: &LoadedScene) -> Vec<Source> {
    loaded.inputs().cloned().chain(lessons_at(scene)).collect()
}

/// The file for a picture that a command will write, unless that is one of its inputs.
fn picture_output<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Source>) -> Result<Source> {
    let output = Source::disk(path);
    output.check_not_among(inputs)?;
    picture_file::misleading_name(&output).iter().for_each(print_diagnostic);
    Ok(output)
}

fn shader_warning(scene: &crate::scene::Scene) -> Option<Diagnostic> {
    let file = scene.lighting.shader.as_ref().map(ToString::to_string);
    scene.lighting.has_own_shader().then(|| Diagnostic { file, ..Diagnostic::from(msg!("built-in-model")).warning() })
}

fn language(tag: &str) -> Result<Language, String> {
    ["en", "zh-CN"]
        .iter()
        .position(|known| *known == tag)
        .map(|index| Language::ALL[index])
        .ok_or("expected en or zh-CN".into())
}

fn print_diagnostic(diagnostic: &Diagnostic) {
    _ = writeln!(io::stderr(), "{diagnostic}");
}

/// Unlike `println!`, it does not panic when the reader has gone, as `head` does.
fn print_result(result: impl std::fmt::Display) {
    _ = writeln!(io::stdout(), "{result}");
}

/// Runs the `phong-lab` program. It is public only for the sake of the binary.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let done = |()| ExitCode::SUCCESS;
    let outcome = match cli.command {
        Some(Command::Render(options)) => options.run().map(done),
        Some(Command::Check(options)) => options.run().map(done),
        Some(Command::Probe(options)) => options.run().map(done),
        Some(Command::Compare(options)) => options.run(),
        Some(Command::Convert(options)) => options.run().map(done),
        Some(Command::Grade(options)) => options.run().map(done),
        Some(Command::Pack(options)) => options.run().map(done),
        Some(Command::New(options)) => options.run().map(done),
        None => cli.run_window().map(done),
    };
    outcome.unwrap_or_else(|problem| {
        print_diagnostic(&problem);
        BAD_INPUT.into()
    })
}
