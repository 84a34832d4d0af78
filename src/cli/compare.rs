//! `phong-lab compare`.

use std::{path::PathBuf, process::ExitCode};

use super::{Moment, report, say};
use crate::base::{Diagnostic, Result, Source, msg, tr};
use crate::cpu::Tracer;
use crate::diagnose::{self, Picture, Verdict};
use crate::scene::import::image::write_png;

const DIFFERENT: u8 = 1;
/// A larger difference picture would take longer than the diagnosis.
const MOST_DIFF_PIXELS: f32 = 3840.0 * 2160.0;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    moment: Moment,
    /// A picture of that scene, from any renderer
    picture: PathBuf,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    /// Also write the difference, four times as bright
    #[arg(long, value_name = "OUT.png")]
    diff: Option<PathBuf>,
}

impl Options {
    pub fn run(self) -> Result<ExitCode> {
        let (opened, spin) = self.moment.open()?;
        let (resolved, picture) = (opened.resolved(), Picture::read(&Source::disk(&self.picture))?);
        if let Some(shader) = &opened.scene.lighting.shader {
            report(&Diagnostic::new(shader, msg!("built-in-model")).warning());
        }
        if let Some(path) = &self.diff {
            let size = diagnose::within(picture.size(), MOST_DIFF_PIXELS);
            write_png(
                &Source::disk(path),
                &diagnose::difference(
                    &Tracer::new(&resolved, spin, size).picture(),
                    &diagnose::resized(&picture.pixels, size),
                ),
            )?;
        }
        let diagnosis = diagnose::diagnose(&resolved, spin, &picture);
        if self.json {
            say(diagnosis.to_json());
        } else {
            say(diagnosis.summary());
            for (index, cause) in diagnosis.causes.iter().chain(&diagnosis.alternatives).enumerate() {
                if index == diagnosis.causes.len() {
                    say(format!("\n{}", tr("diagnosis-alternatives")));
                }
                say(format!("\n{} [{}]\n  {}", cause.headline(), cause.mistake.name(), cause.mistake.advice()));
            }
        }
        Ok(if diagnosis.verdict == Verdict::Matches { ExitCode::SUCCESS } else { DIFFERENT.into() })
    }
}
