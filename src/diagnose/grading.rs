//! A class's grades: the table and the page that tell of them.

use std::{collections::BTreeMap, fmt::Write};

use bevy::math::UVec2;

use super::submissions::{Submission, is_picture};
use super::{Diagnosis, Examination, Picture, resized, within};
use crate::base::{Diagnostic, Result, Source, catch_own_fault, msg, tr};
use crate::scene::picture_file::write_picture;

/// Of each picture on the page.
const SHOWN_PIXELS: f32 = 480.0 * 360.0;

/// A file with any name is tried as a picture. If it is none, the reason given is that the student has no picture.
fn read(file: &Source) -> Result<Picture> {
    // Looking into a zip file says whether it is damaged.
    if let Err(problem) = file.join("picture").read(0)
        && problem.cause.key.starts_with("zip-")
    {
        return Err(problem);
    }
    if file.extension() == "zip" && file.packed().is_some_and(|(archive, _)| archive != *file) {
        return Err(msg!("grade-zip-in-zip").into());
    }
    Picture::read(file).map_err(|problem| match problem.cause.key {
        "unknown-format" | "file-not-ordinary" | "file-empty" if !is_picture(file) => msg!("grade-no-picture").into(),
        _ => problem,
    })
}

pub struct Grade {
    name: String,
    /// Names its pictures in the report's folder.
    number: usize,
    outcome: Result<Diagnosis>,
}

impl Grade {
    /// Writes its three pictures into `report`, and keeps none.
    pub fn new(examination: &Examination, entry: &Submission, number: usize, report: &Source) -> Result<Self> {
        let examine =
            || read(&entry.file).map(|picture| (examination.diagnose(&picture, &Default::default()), picture));
        let outcome = match catch_own_fault(examine) {
            Ok((mut diagnosis, picture)) => {
                let difference = Picture::plain(diagnosis.difference(picture.size()));
                let difference = difference.part(diagnosis.part.unwrap_or(picture.whole()));
                let size = within(UVec2::from(diagnosis.seen.dimensions()), SHOWN_PIXELS);
                let pictures = [
                    Some(&*diagnosis.seen),
                    Some(&diagnosis.reference),
                    Some(&difference),
                    diagnosis.redrawing.as_deref(),
                ];
                for (kind, pixels) in KINDS.into_iter().zip(pictures).filter_map(|(kind, pixels)| Some((kind, pixels?)))
                {
                    write_picture(&report.join(format!("pictures/{number}-{kind}.png")), &resized(pixels, size))?;
                }
                (diagnosis.seen, diagnosis.reference, diagnosis.redrawing) = Default::default();
                diagnosis.findings.iter_mut().for_each(|finding| finding.outline = Vec::new());
                Ok(diagnosis)
            }
            Err(problem) => Err(problem),
        };
        Ok(Self { name: entry.name.clone(), number, outcome })
    }

    pub fn verdict(&self) -> &'static str {
        match &self.outcome {
            Ok(diagnosis) => diagnosis.verdict_name(),
            Err(_) if self.score().is_none() => "not-graded",
            Err(_) => "unreadable",
        }
    }

    /// None where the fault is our own, which must not cost the student anything.
    fn score(&self) -> Option<u8> {
        match &self.outcome {
            Ok(diagnosis) => Some(diagnosis.score),
            Err(problem) if problem.cause.key == "own-fault" => None,
            Err(_) => Some(0),
        }
    }

    fn score_text(&self) -> String {
        self.score().map(|score| score.to_string()).unwrap_or_default()
    }
}

const KINDS: [&str; 4] = ["picture", "reference", "difference", "redrawing"];

/// A spreadsheet takes a cell that starts with one of these for a formula.
fn as_text(cell: &str) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']) {
        format!("'{cell}")
    } else {
        cell.into()
    }
}

pub fn table(grades: &[Grade]) -> Result<Vec<u8>> {
    // Without the byte order mark, Excel reads UTF-8 in the system's own encoding.
    let mut table = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let failed = |detail: &dyn ToString| Diagnostic::from(msg!("file-unwritable", detail = detail));
    table.write_record(["file", "verdict", "score", "causes", "details", "notes"]).map_err(|error| failed(&error))?;
    for grade in grades {
        let [causes, details, notes] = match &grade.outcome {
            Ok(it) => {
                let details =
                    it.causes.iter().map(super::Cause::title).chain(it.findings.iter().map(super::Finding::sentence));
                [
                    it.causes.iter().map(super::Cause::id).collect::<Vec<_>>().join(" "),
                    details.collect::<Vec<_>>().join("; "),
                    it.notes().join(" "),
                ]
            }
            Err(problem) => [String::new(), problem.cause.to_string(), String::new()],
        };
        let row = [&grade.name, grade.verdict(), &grade.score_text(), &causes, &details, &notes];
        table.write_record(row.map(as_text)).map_err(|error| failed(&error))?;
    }
    table.into_inner().map_err(|error| failed(&error))
}

fn escaped(text: impl ToString) -> String {
    text.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn page(scene: &str, grades: &[Grade], left_out: &[Diagnostic]) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let diagnoses = || grades.iter().filter_map(|grade| grade.outcome.as_ref().ok());
    diagnoses().flat_map(|it| &it.causes).for_each(|cause| *counts.entry(cause.id()).or_default() += 1);
    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let (title, matching) =
        (escaped(msg!("grade-title", scene = scene)), diagnoses().filter(|it| it.score == 100).count());
    let mut page = format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n"
    );
    _ = writeln!(page, "<style>\n{}</style>\n<h1>{title}</h1>", include_str!("report.css"));
    _ = writeln!(page, "<p>{}</p>", escaped(msg!("grade-count", count = grades.len(), matching = matching)));
    if !left_out.is_empty() {
        let item = |warning: &Diagnostic| {
            format!("<li>{}: {}\n", escaped(warning.location().unwrap_or_default()), escaped(&warning.cause))
        };
        let items: String = left_out.iter().map(item).collect();
        _ = writeln!(page, "<h2>{}</h2>\n<ul>\n{items}</ul>", tr("grade-left-out"));
    }
    if !counts.is_empty() {
        let row = |(id, count): &(&str, usize)| {
            format!("<tr><td>{count}<td>{}<td><code>{id}</code>\n", escaped(tr(&format!("mistake-{id}"))))
        };
        _ = writeln!(
            page,
            "<h2>{}</h2>\n<table>\n{}</table>",
            tr("grade-commonest"),
            counts.iter().take(10).map(row).collect::<String>()
        );
    }
    let mut worst_first: Vec<&Grade> = grades.iter().collect();
    worst_first.sort_by_key(|grade| grade.score());
    page + &worst_first.into_iter().map(section).collect::<String>()
}

fn section(grade: &Grade) -> String {
    let mut html = format!(
        "<section class=\"{}\">\n<h2><span>{}</span>{}</h2>\n",
        grade.verdict(),
        grade.score_text(),
        escaped(&grade.name)
    );
    let paragraph = |text: String| format!("<p>{}</p>\n", escaped(text));
    match &grade.outcome {
        Err(problem) => html += &paragraph(problem.cause.to_string()),
        Ok(diagnosis) => {
            let figure = |kind: &&str| {
                let caption = tr(&format!("grade-{kind}"));
                format!(
                    "<figure><img loading=\"lazy\" src=\"pictures/{}-{kind}.png\" alt=\"{caption}\"><figcaption>{caption}</figcaption></figure>\n",
                    grade.number
                )
            };
            _ = writeln!(
                html,
                "<div>\n{}</div>",
                KINDS[..3 + usize::from(!diagnosis.causes.is_empty())].iter().map(figure).collect::<String>()
            );
            html += &paragraph(diagnosis.summary().to_string());
            for cause in &diagnosis.causes {
                _ = writeln!(html, "<p><strong>{}</strong><br>{}</p>", escaped(cause.title()), escaped(cause.advice()));
            }
            let findings = diagnosis.findings.iter().map(super::Finding::sentence);
            html.extend(findings.chain(diagnosis.agreement()).chain(diagnosis.notes()).map(paragraph));
        }
    }
    html + "</section>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_of_our_own_gives_no_score_in_place_of_a_zero() {
        let grade = Grade { name: "ann.png".into(), number: 1, outcome: catch_own_fault(|| panic!("oh no")) };
        let table = String::from_utf8(table(&[grade]).unwrap()).unwrap();
        assert!(table.contains("\nann.png,not-graded,,"), "{table}");
    }
}
