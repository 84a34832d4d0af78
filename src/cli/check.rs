//! `phong-lab check`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Overrides, print_diagnostic, print_result};
use crate::base::{Diagnostic, Message, Result, limits, msg};
use crate::cpu::json::json_numbers;
use crate::plugin::shader::loops::loop_bodies;
use crate::scene::import::wgsl;
use crate::scene::import::{Import, image};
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

struct CheckReport {
    facts: Value,
    summary: Message,
    warnings: Vec<Diagnostic>,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let CheckReport { mut facts, summary, warnings } = self.inspect().inspect_err(|problem| {
            if self.json {
                print_result(json!({ "ok": false, "problems": [problem.to_json()] }));
            }
        })?;
        warnings.iter().for_each(print_diagnostic);
        if self.json {
            facts["ok"] = true.into();
            facts["problems"] = warnings.iter().map(Diagnostic::to_json).collect();
            print_result(facts);
        } else {
            print_result(format!("{}: {summary}", self.file.display()));
        }
        Ok(())
    }

    fn inspect(&self) -> Result<CheckReport> {
        let file = builtin::resolve(&self.file)?;
        let (kind, assignments) = (FileKind::of(&file), &self.overrides.assignments);
        if kind != FileKind::Scene && !assignments.is_empty() {
            LoadedScene::new(&file, assignments, &AssetCache::default())?;
        }
        Ok(match kind {
            FileKind::Scene => {
                let opened = LoadedScene::new(&file, assignments, &AssetCache::default())?;
                let mut warnings = opened.warnings();
                for lesson in super::lessons_at(&self.file).filter(|lesson| *lesson != opened.file.source) {
                    warnings.extend(LoadedScene::new(&lesson, &[], &opened.assets)?.warnings());
                }
                let (objects, lights, triangles) =
                    (opened.scene.objects.len(), opened.scene.lights.len(), opened.resolved().triangle_count());
                CheckReport {
                    facts: json!({ "kind": "scene", "objects": objects, "lights": lights, "triangles": triangles }),
                    summary: msg!("checked-scene", objects = objects, lights = lights, triangles = triangles),
                    warnings,
                }
            }
            FileKind::Model => {
                let mut import = Import::new(file);
                let model = import.model()?;
                let (triangles, min, max) =
                    (model.triangle_count(), model.origin + model.bounds.min, model.origin + model.bounds.max);
                CheckReport {
                    facts: json!({ "kind": "model", "triangles": triangles, "min": json_numbers(min.as_ref()), "max": json_numbers(max.as_ref()) }),
                    summary: msg!("checked-model", triangles = triangles, min = min, max = max),
                    warnings: import.problems(),
                }
            }
            FileKind::Image => {
                let (width, height) = image::read(&file)?.dimensions();
                let facts = json!({ "kind": "image", "width": width, "height": height });
                CheckReport {
                    facts,
                    summary: msg!("checked-image", width = width, height = height),
                    warnings: Vec::new(),
                }
            }
            FileKind::Shader => {
                let summary = if loop_bodies(&wgsl::read(&file)?).is_empty() {
                    msg!("checked-shader")
                } else {
                    msg!("checked-shader-with-loops", limit = limits::SHADER_LOOP_ITERATIONS)
                };
                CheckReport { facts: json!({ "kind": "shader" }), summary, warnings: Vec::new() }
            }
        })
    }
}
