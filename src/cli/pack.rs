//! `phong-lab pack`.

use std::path::PathBuf;

use super::{Overrides, print_diagnostic};
use crate::base::{Diagnostic, Result, Source, msg};
use crate::scene::lessons::{lessons_in, listing};
use crate::scene::pack::{Packed, pack};
use crate::scene::{LoadedScene, builtin};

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
        let first = self.overrides.open(&target)?;
        let is_folder_or_zip = first.file.source != target && !matches!(first.file.source, Source::Builtin(_));
        let others = if is_folder_or_zip { self.other_lessons(&first)? } else { Vec::new() };
        let all = std::iter::once(&first).chain(&others);
        let packed = all.map(|loaded| Packed { file: &loaded.file, scene: &loaded.scene, assets: &loaded.assets });
        pack(&packed.collect::<Vec<_>>(), &Source::disk(&self.output))
    }

    /// Those beside the first scene of a folder or a zip file. Any other scene there gets a warning.
    fn other_lessons(&self, first: &LoadedScene) -> Result<Vec<LoadedScene>> {
        let folder = first.file.source.folder();
        let lessons: Vec<Source> = lessons_in(&folder).map(|(file, _)| file).collect();
        let mut others = Vec::new();
        for file in listing(&folder).iter().filter(|file| file.extension() == "toml" && **file != first.file.source) {
            if !lessons.contains(file) {
                print_diagnostic(&Diagnostic::new(file, msg!("pack-not-a-lesson")).warning());
                continue;
            }
            let plain = LoadedScene::new(file, &[], &first.assets)?;
            // What `--set` names in the first lesson need not be in the others.
            let lesson = LoadedScene::new(file, &self.overrides.assignments, &plain.assets).unwrap_or_else(|problem| {
                print_diagnostic(&Diagnostic::new(file, msg!("pack-without-set", cause = problem.cause)).warning());
                plain
            });
            lesson.warnings().iter().for_each(print_diagnostic);
            others.push(lesson);
        }
        Ok(others)
    }
}
