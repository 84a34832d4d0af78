//! `phong-lab grade` diagnoses the pictures of a whole class, and writes a report: a table and a web page.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::arguments::{ExaminationOptions, parse_language};
use super::output::{print_diagnostics, print_result, print_status};
use crate::base::{Diagnostic, Language, Result, Source, msg};
use crate::diagnose::Examination;
use crate::diagnose::grading::{self, Grade};
use crate::diagnose::submissions::Submissions;

/// This many pictures are examined at once. One examination uses all the cores, except in the steps that must wait for
/// one another, and a second fills those gaps.
const WORKER_COUNT: usize = 2;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    examination: ExaminationOptions,
    /// The class's pictures, or a folder or zip file for each student
    folder: PathBuf,
    /// The folder to write grades.csv and index.html into
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The report's language: en or zh-CN
    #[arg(long, value_parser = parse_language, default_value = "en")]
    language: Language,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let (examination, scene_files) = self.examination.load()?;
        let class_folder = canonical_folder(&self.folder);
        let report_folder = canonical_folder(&self.output);
        check_report_folder(&class_folder, &report_folder)?;

        // The scene's own textures and the report's pictures are not submissions.
        let mut skipped = scene_files;
        skipped.push(report_folder.clone());
        let submissions = Submissions::find(&class_folder, &skipped);
        print_diagnostics(&submissions.warnings);
        if submissions.entries.is_empty() {
            return Err(Diagnostic::new(class_folder, msg!("grade-nothing")));
        }

        report_folder.join("pictures").make_folder();
        let queue = GradingQueue {
            examination: &examination,
            submissions: &submissions,
            report_folder: &report_folder,
            next_index: AtomicUsize::new(0),
            done_count: AtomicUsize::new(0),
        };
        let grades = queue.grade_all()?;
        self.write_report(&grades, &submissions.warnings, &report_folder)?;
        print_result(msg!("grade-done", count = grades.len(), page = report_folder.join("index.html")));
        Ok(())
    }

    fn write_report(&self, grades: &[Grade], warnings: &[Diagnostic], report_folder: &Source) -> Result<()> {
        // Only the report is in the chosen language. The command's own messages stay in English.
        self.language.set_current();
        let table = grading::table(grades);
        let page = grading::page(&Source::disk(&self.examination.reference.scene).file_name(), grades, warnings);
        Language::English.set_current();

        report_folder.join("grades.csv").write(&table?)?;
        report_folder.join("index.html").write(page.as_bytes())
    }
}

/// The submissions that wait to be graded. Several threads take them from here.
struct GradingQueue<'a> {
    examination: &'a Examination,
    submissions: &'a Submissions,
    report_folder: &'a Source,
    /// The index of the first submission that no thread has taken yet.
    next_index: AtomicUsize,
    done_count: AtomicUsize,
}

impl GradingQueue<'_> {
    /// Returns the grades in the order of the submissions.
    fn grade_all(&self) -> Result<Vec<Grade>> {
        let worker_outcomes = std::thread::scope(|scope| {
            let workers: [_; WORKER_COUNT] = std::array::from_fn(|_| scope.spawn(|| self.grade_until_empty()));
            workers.map(|worker| worker.join())
        });

        let mut indexed_grades = Vec::new();
        for outcome in worker_outcomes {
            match outcome {
                Ok(grades) => indexed_grades.extend(grades?),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        indexed_grades.sort_by_key(|(index, _)| *index);
        Ok(indexed_grades.into_iter().map(|(_, grade)| grade).collect())
    }

    /// Does the work of one thread. Returns each of its grades with the index of the submission.
    fn grade_until_empty(&self) -> Result<Vec<(usize, Grade)>> {
        let entries = &self.submissions.entries;
        let mut grades = Vec::new();
        loop {
            let index = self.next_index.fetch_add(1, Ordering::Relaxed);
            let Some(entry) = entries.get(index) else { return Ok(grades) };
            let grade = Grade::new(self.examination, entry, index + 1, self.report_folder)?;

            let done_count = self.done_count.fetch_add(1, Ordering::Relaxed) + 1;
            let printable_name = entry.name.replace(char::is_control, "?");
            print_status(format!("[{done_count}/{}] {printable_name}: {}", entries.len(), grade.verdict()));
            grades.push((index, grade));
        }
    }
}

/// Resolves the links in a folder's path, if the folder exists, so that paths can be compared.
fn canonical_folder(path: &Path) -> Source {
    Source::Disk(dunce::canonicalize(path).unwrap_or_else(|_| Source::disk(path).path().into()))
}

/// Refuses a report that could overwrite students' work. It may lie inside the class's folder only if it is new, or is
/// an earlier report. Any other folder there belongs to a student.
fn check_report_folder(class: &Source, report: &Source) -> Result<()> {
    let is_new_or_report =
        report.children().is_empty() || report.join("grades.csv").exists() || is_interrupted_report(report);
    let holds_students_work = report.path().starts_with(class.path()) && (report == class || !is_new_or_report);
    let is_class_among_pictures = class.path().starts_with(report.join("pictures").path());
    if holds_students_work || is_class_among_pictures {
        return Err(Diagnostic::new(report, msg!("grade-into-input")));
    }
    Ok(())
}

/// A run that was interrupted leaves only its folder of pictures.
fn is_interrupted_report(report: &Source) -> bool {
    report.children() == [report.join("pictures")] && report.join("pictures/1-reference.png").exists()
}
