//! `phong-lab grade`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{ExaminationOptions, print_result};
use crate::base::{Diagnostic, Language, Result, Source, msg};
use crate::diagnose::grading::{self, Grade};
use crate::diagnose::submissions::Submissions;

/// Pictures examined at once. Each spreads over the cores, but for the steps that wait on one another.
const AT_ONCE: usize = 2;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    examining: ExaminationOptions,
    /// The class's pictures, or a folder or zip file for each student
    folder: PathBuf,
    /// The folder to write grades.csv and index.html into
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The report's language: en or zh-CN
    #[arg(long, value_parser = super::language, default_value = "en")]
    language: Language,
}

/// The report may lie inside the class's folder only if it is new, or is an earlier report. Any other folder there is
/// a student's.
fn check_apart(class: &Source, report: &Source) -> Result<()> {
    let is_report = report.children().is_empty() || report.join("grades.csv").exists() || has_only_pictures(report);
    let is_students = report.path().starts_with(class.path()) && (report == class || !is_report);
    if is_students || class.path().starts_with(report.join("pictures").path()) {
        return Err(Diagnostic::new(report, msg!("grade-into-input")));
    }
    Ok(())
}

/// An interrupted run leaves only its folder of pictures.
fn has_only_pictures(report: &Source) -> bool {
    report.children() == [report.join("pictures")] && report.join("pictures/1-reference.png").exists()
}

impl Options {
    pub fn run(self) -> Result<()> {
        let (examination, mut skipped) = self.examining.open()?;
        let [folder, report] = [&self.folder, &self.output]
            .map(|path| Source::Disk(dunce::canonicalize(path).unwrap_or_else(|_| Source::disk(path).path().into())));
        check_apart(&folder, &report)?;
        skipped.push(report.clone());
        let Submissions { entries, warnings } = Submissions::find(&folder, &skipped);
        warnings.iter().for_each(super::print_diagnostic);
        if entries.is_empty() {
            return Err(Diagnostic::new(folder, msg!("grade-nothing")));
        }
        report.join("pictures").make_folder();
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let numbers =
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|it| *it < entries.len());
            let grade = |number: usize| {
                let grade = Grade::new(&examination, &entries[number], number + 1, &report)?;
                let (done, name) =
                    (done.fetch_add(1, Ordering::Relaxed) + 1, entries[number].name.replace(char::is_control, "?"));
                _ = writeln!(io::stderr(), "[{done}/{}] {name}: {}", entries.len(), grade.verdict());
                Ok((number, grade))
            };
            numbers.map(grade).collect::<Result<Vec<_>>>()
        };
        let batches = std::thread::scope(|scope| [(); AT_ONCE].map(|()| scope.spawn(work)).map(|worker| worker.join()));
        let batches = batches.into_iter().map(|batch| batch.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        let mut grades: Vec<(usize, Grade)> = batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        grades.sort_by_key(|(number, _)| *number);
        let grades: Vec<Grade> = grades.into_iter().map(|(_, grade)| grade).collect();

        self.language.set_current();
        let (table, page) = (
            grading::table(&grades),
            grading::page(&Source::disk(&self.examining.moment.scene).file_name(), &grades, &warnings),
        );
        Language::English.set_current();
        report.join("grades.csv").write(&table?)?;
        report.join("index.html").write(page.as_bytes())?;
        print_result(msg!("grade-done", count = grades.len(), page = report.join("index.html")));
        Ok(())
    }
}
