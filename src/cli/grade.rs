//! `phong-lab grade`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Examining, say};
use crate::base::{Diagnostic, Language, Result, Source, msg};
use crate::diagnose::grading::{self, Grade};

/// Pictures examined at once. Each spreads over the cores, but for the steps that wait on one another.
const AT_ONCE: usize = 2;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    examining: Examining,
    /// The class's pictures, or a folder for each student
    folder: PathBuf,
    /// The folder to write grades.csv and index.html into
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The report's language: en or zh-CN
    #[arg(long, value_parser = super::language, default_value = "en")]
    language: Language,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let examination = self.examining.open()?;
        let [folder, report] = [&self.folder, &self.output]
            .map(|path| Source::Disk(dunce::canonicalize(path).unwrap_or_else(|_| Source::disk(path).path().into())));
        let own_files = if report == folder { report.join("pictures") } else { report.clone() };
        let mut entries = grading::entries(&folder, &own_files);
        entries.retain(|entry| !["grades.csv", "index.html"].map(|name| report.join(name)).contains(&entry.file));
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

        self.language.speak();
        let (table, page) =
            (grading::table(&grades), grading::page(&Source::disk(&self.examining.moment.scene).file_name(), &grades));
        Language::English.speak();
        report.join("grades.csv").write(&table?)?;
        report.join("index.html").write(page.as_bytes())?;
        say(msg!("grade-done", count = grades.len(), page = report.join("index.html")));
        Ok(())
    }
}
