//! `phong-lab probe`.

use bevy::math::UVec2;

use super::{SceneAtTime, SizeOption, print_result};
use crate::base::{Result, msg};
use crate::cpu::{Probe, Tracer, explanation::number};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Options {
    #[command(flatten)]
    moment: SceneAtTime,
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
        let (opened, spin) = self.moment.open()?;
        let size = self.size.of(&opened.scene);

        let probe = Tracer::new(&opened.resolved(), spin, size).probe(pixel_within([self.x, self.y], size)?);
        print_result(if self.json { probe.to_json().to_string() } else { lines(&probe).join("\n") });
        Ok(())
    }
}

pub fn pixel_within([x, y]: [i64; 2], size: UVec2) -> Result<UVec2> {
    if !(0..size.x.into()).contains(&x) || !(0..size.y.into()).contains(&y) {
        return Err(msg!("probe-outside", x = x, y = y, width = size.x, height = size.y).into());
    }
    Ok(UVec2::new(x as u32, y as u32))
}

fn lines(probe: &Probe) -> Vec<String> {
    let mut lines = vec![probe.headline().to_string()];
    lines.extend(probe.notes());
    for chapter in probe.chapters() {
        lines.push(format!("\n{}", chapter.title));
        for step in chapter.steps {
            let rows = step.matrix.into_iter().flat_map(|matrix| matrix.transpose().to_cols_array_2d());
            let rows = rows.map(|row| row.map(|entry| format!("{:>9}", number(entry))).concat());
            lines.push(format!("  {:<15} {}", step.label, step.formula));
            lines.extend(step.numbers.into_iter().chain(rows).map(|line| format!("{:18}{line}", "")));
        }
    }
    lines
}
