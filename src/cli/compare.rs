//! `phong-lab compare`.

use std::{path::PathBuf, process::ExitCode};

use super::{ExaminationOptions, picture_output, print_result};
use crate::base::{Diagnostic, Result, Source, msg, tr};
use crate::diagnose::{Diagnosis, Picture, Verdict};
use crate::scene::picture_file::write_picture;

const DIFFERENT: u8 = 1;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    examining: ExaminationOptions,
    /// A picture or screenshot of that scene, from any renderer
    picture: PathBuf,
    /// The part of the picture to use [default: it is looked for]
    #[arg(long, value_name = "X,Y,WxH", value_parser = part)]
    part: Option<bevy::math::URect>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    /// Also write the difference, four times as bright, with the findings outlined
    #[arg(long, value_name = "OUT.png")]
    diff: Option<PathBuf>,
    /// Also write the picture beside its redrawing
    #[arg(long, value_name = "OUT.png")]
    proof: Option<PathBuf>,
}

fn part(text: &str) -> Result<bevy::math::URect, String> {
    let numbers: Option<Vec<u16>> = text.split([',', 'x', 'X', '×']).map(|number| number.trim().parse().ok()).collect();
    let numbers =
        numbers.and_then(|numbers| <[u16; 4]>::try_from(numbers).ok()).ok_or("expected a part such as 0,28,800x600")?;
    let [x, y, width, height] = numbers.map(u32::from);
    Ok(bevy::math::URect::new(x, y, x + width, y + height))
}

impl Options {
    pub fn run(self) -> Result<ExitCode> {
        let (mut examination, mut inputs) = self.examining.open()?;
        let file = Source::disk(&self.picture);
        inputs.push(file.clone());
        let diff = self.diff.as_ref().map(|path| picture_output(path, &inputs)).transpose()?;
        let proof = self.proof.as_ref().map(|path| picture_output(path, &inputs)).transpose()?;
        if let Some(both) = diff.as_ref().filter(|diff| Some(*diff) == proof.as_ref()) {
            return Err(Diagnostic::new(both, msg!("output-twice")));
        }
        let picture = Picture::read(&file)?;
        if self.part.is_some_and(|part| !picture.holds(part)) {
            return Err(Diagnostic::new(
                file,
                msg!("part-outside", width = picture.size().x, height = picture.size().y),
            ));
        }
        examination.options.part = self.part;
        let diagnosis = examination.diagnose(&picture, &Default::default());
        diff.iter().try_for_each(|file| write_picture(file, &diagnosis.difference(picture.size())))?;
        proof.iter().try_for_each(|file| write_picture(file, &diagnosis.proof()))?;
        print_result(if self.json { diagnosis.to_json().to_string() } else { paragraphs(&diagnosis).join("\n\n") });
        Ok(if diagnosis.verdict == Verdict::Matches { ExitCode::SUCCESS } else { DIFFERENT.into() })
    }
}

fn paragraphs(diagnosis: &Diagnosis) -> Vec<String> {
    let cause = |cause: &crate::diagnose::Cause| format!("{} [{}]\n  {}", cause.title(), cause.id(), cause.advice());
    let mut paragraphs = vec![diagnosis.summary().to_string()];
    paragraphs.extend(diagnosis.causes.iter().map(cause));
    paragraphs.extend((!diagnosis.alternatives.is_empty()).then(|| tr("diagnosis-alternatives")));
    paragraphs.extend(diagnosis.alternatives.iter().map(cause));
    paragraphs.extend(
        diagnosis
            .findings
            .iter()
            .map(|it| format!("{}\n  {}", it.sentence(), msg!("finding-pixel", x = it.pixel.x, y = it.pixel.y))),
    );
    paragraphs.extend(diagnosis.agreement().into_iter().chain(diagnosis.notes()));
    paragraphs
}
