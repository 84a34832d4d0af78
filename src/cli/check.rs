//! `phong-lab check` reports what is wrong with a scene, model, image or shader, or else says how large it is.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::arguments::{Overrides, lesson_files};
use super::output::{print_diagnostics, print_result};
use crate::base::{Diagnostic, Message, Result, Source, limits, msg};
use crate::cpu::json::json_numbers;
use crate::scene::import::{Import, image, wgsl};
use crate::scene::{AssetCache, LoadedScene, builtin, schema::FileKind};

#[derive(clap::Args)]
pub struct Options {
    /// A built-in scene's name, or a scene, model, image or shader file
    file: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

/// What is reported about a file that has no errors.
struct CheckReport {
    /// The kind and the size of the file's contents, as a JSON object.
    facts: Value,
    /// The same facts in a sentence.
    summary: Message,
    warnings: Vec<Diagnostic>,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let report = match self.check_file() {
            Ok(report) => report,
            Err(problem) => {
                if self.json {
                    print_result(json!({ "ok": false, "problems": [problem.to_json()] }));
                }
                return Err(problem);
            }
        };

        print_diagnostics(&report.warnings);
        if self.json {
            let mut answer = report.facts;
            answer["ok"] = true.into();
            answer["problems"] = report.warnings.iter().map(Diagnostic::to_json).collect();
            print_result(answer);
        } else {
            print_result(format!("{}: {}", self.file.display(), report.summary));
        }
        Ok(())
    }

    fn check_file(&self) -> Result<CheckReport> {
        let file = builtin::resolve(&self.file)?;
        let kind = FileKind::of(&file);
        // `--set` applies to the scene that puts such a file on show, so it is checked there.
        if kind != FileKind::Scene && !self.overrides.assignments.is_empty() {
            LoadedScene::new(&file, &self.overrides.assignments, &AssetCache::default())?;
        }
        match kind {
            FileKind::Scene => self.check_scene(&file),
            FileKind::Model => check_model(file),
            FileKind::Image => check_image(&file),
            FileKind::Shader => check_shader(&file),
            FileKind::Glsl => Err(Diagnostic::new(&file, msg!("check-is-glsl"))),
        }
    }

    /// In a folder of lessons, every lesson is checked, and the first is described.
    fn check_scene(&self, file: &Source) -> Result<CheckReport> {
        let loaded = LoadedScene::new(file, &self.overrides.assignments, &AssetCache::default())?;
        let mut warnings = loaded.warnings();
        for lesson in lesson_files(&self.file).filter(|lesson| *lesson != loaded.file.source) {
            warnings.extend(LoadedScene::new(&lesson, &[], &loaded.assets)?.warnings());
        }

        let objects = loaded.scene.objects.len();
        let lights = loaded.scene.lights.len();
        let triangles = loaded.resolved().triangle_count();
        Ok(CheckReport {
            facts: json!({ "kind": "scene", "objects": objects, "lights": lights, "triangles": triangles }),
            summary: msg!("checked-scene", objects = objects, lights = lights, triangles = triangles),
            warnings,
        })
    }
}

fn check_model(file: Source) -> Result<CheckReport> {
    let mut import = Import::new(file);
    let model = import.read_model()?;
    let triangles = model.triangle_count();
    let min = model.origin + model.bounds.min;
    let max = model.origin + model.bounds.max;
    Ok(CheckReport {
        facts: json!({
            "kind": "model",
            "triangles": triangles,
            "min": json_numbers(min.as_ref()),
            "max": json_numbers(max.as_ref()),
        }),
        summary: msg!("checked-model", triangles = triangles, min = min, max = max),
        warnings: import.into_warnings(),
    })
}

fn check_image(file: &Source) -> Result<CheckReport> {
    let (width, height) = image::read(file)?.dimensions();
    Ok(CheckReport {
        facts: json!({ "kind": "image", "width": width, "height": height }),
        summary: msg!("checked-image", width = width, height = height),
        warnings: Vec::new(),
    })
}

fn check_shader(file: &Source) -> Result<CheckReport> {
    let summary = if wgsl::read(file)?.has_loops() {
        msg!("checked-shader-with-loops", limit = limits::SHADER_LOOP_ITERATIONS)
    } else {
        msg!("checked-shader")
    };
    Ok(CheckReport { facts: json!({ "kind": "shader" }), summary, warnings: Vec::new() })
}
