//! The arguments that several commands share, and the loading of the scene that they name.
//!
//! The structs here have ordinary comments, because `clap` would take a doc comment for a command's description.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use bevy::math::UVec2;
use clap::Args;

use super::output::{print_diagnostic, print_diagnostics, quoted};
use crate::app::world::Spin;
use crate::base::{Language, Result, Source, limits};
use crate::diagnose::{self, Examination};
use crate::grading::SceneSettings;
use crate::scene::lessons::lessons_in;
use crate::scene::{AssetCache, LoadedScene, Scene, built_in_model_warning, builtin};

/// The size of a picture, in pixels, if neither the command nor the scene gives one.
const DEFAULT_SIZE: UVec2 = UVec2::new(800, 600);

// The changes that `--set` makes to a scene.
#[derive(Args)]
pub struct Overrides {
    /// Override a key of the scene, such as lighting.shading=gouraud; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_assignment)]
    pub assignments: Vec<String>,
}

impl Overrides {
    /// Loads a scene with these changes, and prints its warnings.
    pub fn load(&self, file: &Source) -> Result<LoadedScene> {
        let loaded = LoadedScene::new(file, &self.assignments, &AssetCache::default())?;
        print_diagnostics(&loaded.warnings());
        Ok(loaded)
    }
}

/// Keeps the text as it is. The user has typed it, so a network share that its value names may be opened.
fn parse_assignment(text: &str) -> Result<String, Infallible> {
    if let Some((_, value)) = text.split_once('=') {
        Source::nowhere().resolve(value.trim().trim_matches(['"', '\''])).trusted();
    }
    Ok(text.to_owned())
}

// A scene, and the moment of its spin at which to draw it.
#[derive(Args)]
pub struct SceneAtTime {
    /// A built-in scene's name, a scene file, or a model or image to put on show
    pub scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// How long the scene has been spinning [default: 0; compare and grade find the spin from the picture]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = parse_seconds)]
    pub time: Option<f64>,
}

impl SceneAtTime {
    /// Returns the scene, and the angle of its spin in degrees.
    pub fn load(&self) -> Result<(LoadedScene, f32)> {
        let loaded = self.overrides.load(&builtin::resolve(&self.scene)?)?;
        let spin = Spin::at(self.time.unwrap_or(0.0), loaded.scene.motion.spin_speed);
        Ok((loaded, spin.degrees))
    }

    /// These arguments as they are typed.
    pub fn arguments(&self) -> String {
        let mut words = vec![quoted(&self.scene.to_string_lossy())];
        words.extend(self.overrides.assignments.iter().map(|assignment| format!("--set {}", quoted(assignment))));
        words.extend(self.time.map(|seconds| format!("--time {seconds}")));
        words.join(" ")
    }

    /// Returns all the files that the scene is made from. A folder opens at its first lesson, but its other lessons
    /// count as well.
    pub fn input_files(&self, loaded: &LoadedScene) -> Vec<Source> {
        loaded.inputs().cloned().chain(lesson_files(&self.scene)).collect()
    }
}

// The scene that students' pictures are compared with, and how they are compared.
#[derive(Args)]
pub struct ExaminationOptions {
    #[command(flatten)]
    pub reference: SceneAtTime,
    /// How many levels of 255 a pixel may be off
    #[arg(long, value_name = "LEVELS", default_value_t = diagnose::Options::default().tolerance)]
    tolerance: u8,
    /// First find the camera's place from the picture's outlines
    #[arg(long)]
    free_camera: bool,
}

impl ExaminationOptions {
    /// Returns the examination, and the files that its scene is made from.
    pub fn load(&self) -> Result<(Examination, Vec<Source>)> {
        let (loaded, spin_degrees) = self.reference.load()?;
        if let Some(warning) = built_in_model_warning(&loaded.scene) {
            print_diagnostic(&warning);
        }
        let inputs = self.reference.input_files(&loaded);
        let examination = Examination {
            // Without `--time`, the spin is found from each picture.
            spin: self.reference.time.is_some().then_some(spin_degrees),
            options: self.options(),
            ..Examination::new(loaded.resolved().into(), loaded.assets)
        };
        Ok((examination, inputs))
    }

    pub fn scene_settings(&self) -> SceneSettings {
        SceneSettings {
            overrides: self.reference.overrides.assignments.clone(),
            seconds: self.reference.time,
            options: self.options(),
        }
    }

    fn options(&self) -> diagnose::Options {
        diagnose::Options { tolerance: self.tolerance, free_camera: self.free_camera, part: None }
    }
}

#[derive(Args)]
pub struct SizeOption {
    /// The picture's width and height [default: the scene's, or 800x600]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
}

impl SizeOption {
    /// The size at which to draw a scene, in pixels.
    pub fn for_scene(&self, scene: &Scene) -> UVec2 {
        let scene_size = if scene.render.size == UVec2::ZERO { DEFAULT_SIZE } else { scene.render.size };
        self.size.unwrap_or(scene_size)
    }
}

/// Returns the lessons of a folder that is given as a scene. Any other file has none.
pub fn lesson_files(scene: &Path) -> impl Iterator<Item = Source> {
    lessons_in(&Source::disk(scene)).into_iter().map(|(file, _)| file)
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds.abs() <= f64::from(limits::MAGNITUDE) => Ok(seconds),
        _ => Err("expected a finite number of seconds".into()),
    }
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let parse_side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::RENDER_SIDE).contains(side));
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let Some(width) = parse_side(width)
        && let Some(height) = parse_side(height)
    {
        return Ok(UVec2::new(width, height));
    }
    Err(format!("expected a size such as 800x600, with sides from 1 to {}", limits::RENDER_SIDE))
}

pub fn parse_language(tag: &str) -> Result<Language, String> {
    match tag {
        "en" => Ok(Language::English),
        "zh-CN" => Ok(Language::Chinese),
        _ => Err("expected en or zh-CN".into()),
    }
}
