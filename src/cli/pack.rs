//! `phong-lab pack`.

use std::path::PathBuf;

use super::Overrides;
use crate::base::{Result, Source};
use crate::scene::{builtin, pack::pack};

#[derive(clap::Args)]
pub struct Options {
    /// Anything that opens as a scene
    scene: PathBuf,
    /// The hand-out to write
    #[arg(short, long, value_name = "OUT.zip")]
    output: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let loaded = self.overrides.open(&builtin::resolve(&self.scene)?)?;
        pack(&loaded.file, &loaded.scene, &loaded.assets, &Source::disk(&self.output))
    }
}
