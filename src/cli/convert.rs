//! `phong-lab convert` writes anything that opens as a scene, such as a course's file, as a scene file of ours.

use std::path::PathBuf;

use super::arguments::{Overrides, lesson_files};
use crate::base::{Diagnostic, Result, Source, msg};
use crate::scene::builtin;

#[derive(clap::Args)]
pub struct Options {
    /// A course's scene file, or anything else that opens as a scene
    scene: PathBuf,
    /// The scene file to write
    #[arg(short, long, value_name = "OUT.toml")]
    output: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let output = Source::disk(&self.output);
        if output.extension() != "toml" {
            return Err(Diagnostic::new(output, msg!("not-toml")));
        }
        let lessons: Vec<Source> = lesson_files(&self.scene).collect();
        output.check_not_among(&lessons)?;

        let loaded = self.overrides.load(&builtin::resolve(&self.scene)?)?;
        loaded.file.rewritten(&loaded.scene, output).write()
    }
}
