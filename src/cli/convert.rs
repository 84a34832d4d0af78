//! `phong-lab convert`.

use std::path::PathBuf;

use super::Overrides;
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
        output.check_not_among(&Vec::from_iter(super::lessons_at(&self.scene)))?;
        let loaded = self.overrides.open(&builtin::resolve(&self.scene)?)?;
        loaded.file.rewritten(&loaded.scene, output).write()
    }
}
