//! `phong-lab pack` writes a hand-out: one zip file that holds scenes and all the files that they use.

use std::path::PathBuf;

use super::arguments::Overrides;
use super::output::{print_diagnostic, print_diagnostics};
use crate::base::{Diagnostic, Result, Source, msg};
use crate::scene::lessons::{lessons_in, listing};
use crate::scene::pack::{Packed, pack};
use crate::scene::{AssetCache, LoadedScene, builtin};

#[derive(clap::Args)]
pub struct Options {
    /// Anything that opens as a scene. A folder of lessons, or a hand-out of them, is packed whole
    scene: PathBuf,
    /// The hand-out to write
    #[arg(short, long, value_name = "OUT.zip")]
    output: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let target = builtin::resolve(&self.scene)?;
        let first = self.overrides.load(&target)?;
        // A folder or a zip file opens as a scene that lies inside it.
        let is_folder_or_zip = first.file.source != target && !matches!(first.file.source, Source::Builtin(_));
        let other_lessons = if is_folder_or_zip { self.load_other_lessons(&first)? } else { Vec::new() };

        let scenes = std::iter::once(&first).chain(&other_lessons);
        let packed: Vec<Packed> =
            scenes.map(|loaded| Packed { file: &loaded.file, scene: &loaded.scene, assets: &loaded.assets }).collect();
        pack(&packed, &Source::disk(&self.output))
    }

    /// Loads the lessons that lie beside the first scene of a folder or a zip file. A scene there that is not a lesson
    /// gets a warning.
    fn load_other_lessons(&self, first: &LoadedScene) -> Result<Vec<LoadedScene>> {
        let folder = first.file.source.folder();
        let lesson_files: Vec<Source> = lessons_in(&folder).into_iter().map(|(file, _)| file).collect();
        let mut lessons = Vec::new();
        for file in listing(&folder).iter().filter(|file| file.extension() == "toml" && **file != first.file.source) {
            if lesson_files.contains(file) {
                let lesson = self.load_lesson(file, &first.assets)?;
                print_diagnostics(&lesson.warnings());
                lessons.push(lesson);
            } else {
                print_diagnostic(&Diagnostic::new(file, msg!("pack-not-a-lesson")).warning());
            }
        }
        Ok(lessons)
    }

    /// Loads a lesson with the overrides, or else without them. What `--set` names in the first lesson may not exist in
    /// the others.
    fn load_lesson(&self, file: &Source, assets: &AssetCache) -> Result<LoadedScene> {
        let unchanged = LoadedScene::new(file, &[], assets)?;
        match LoadedScene::new(file, &self.overrides.assignments, &unchanged.assets) {
            Ok(changed) => Ok(changed),
            Err(problem) => {
                print_diagnostic(&Diagnostic::new(file, msg!("pack-without-set", cause = problem.cause)).warning());
                Ok(unchanged)
            }
        }
    }
}
