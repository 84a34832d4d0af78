//! `phong-lab probe` explains how one pixel got its colour, term by term.

use bevy::math::UVec2;

use super::arguments::{SceneAtTime, SizeOption};
use super::output::print_result;
use crate::base::{Result, msg};
use crate::cpu::{Probe, Tracer, explanation::format_number};

/// The widths of the printed columns, in characters.
const LABEL_WIDTH: usize = 15;
const MATRIX_ENTRY_WIDTH: usize = 9;
/// A step's numbers are indented by this many characters, so that they line up under its formula.
const NUMBERS_INDENT: usize = "  ".len() + LABEL_WIDTH + " ".len();

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Options {
    #[command(flatten)]
    subject: SceneAtTime,
    /// Pixels from the left, counted from 0
    x: i64,
    /// Pixels from the top, counted from 0
    y: i64,
    #[command(flatten)]
    size: SizeOption,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let (loaded, spin_degrees) = self.subject.load()?;
        let size = self.size.for_scene(&loaded.scene);
        let pixel = checked_pixel([self.x, self.y], size)?;

        let probe = Tracer::new(&loaded.resolved(), spin_degrees, size).probe(pixel);
        print_result(if self.json { probe.to_json().to_string() } else { describe_probe(&probe) });
        Ok(())
    }
}

/// Returns the pixel with these coordinates. Fails if it lies outside a picture of the given size.
pub fn checked_pixel([x, y]: [i64; 2], size: UVec2) -> Result<UVec2> {
    if !(0..size.x.into()).contains(&x) || !(0..size.y.into()).contains(&y) {
        return Err(msg!("probe-outside", x = x, y = y, width = size.x, height = size.y).into());
    }
    Ok(UVec2::new(x as u32, y as u32))
}

fn describe_probe(probe: &Probe) -> String {
    let indent = " ".repeat(NUMBERS_INDENT);
    let mut lines = vec![probe.headline().to_string()];
    lines.extend(probe.notes());
    for chapter in probe.chapters() {
        lines.push(format!("\n{}", chapter.title));
        for step in chapter.steps {
            lines.push(format!("  {:<LABEL_WIDTH$} {}", step.label, step.formula));
            for numbers in step.numbers {
                lines.push(format!("{indent}{numbers}"));
            }
            let Some(matrix) = step.matrix else { continue };
            for row in matrix.transpose().to_cols_array_2d() {
                let entries = row.map(|entry| format!("{:>MATRIX_ENTRY_WIDTH$}", format_number(entry)));
                lines.push(format!("{indent}{}", entries.concat()));
            }
        }
    }
    lines.join("\n")
}
