//! Finds a class's pictures, so that every student gets a row and nothing is left out without a word.

use std::collections::HashSet;

use crate::base::{Diagnostic, Message, Source, msg};
use crate::scene::{lessons::listing, schema::FileKind};

/// Folders within one another below a student's own. Projects have a handful.
const DEEPEST_FOLDER: usize = 12;
/// What systems and Gradescope put beside the students' work.
const NOT_WORK: [&str; 3] = ["Thumbs.db", "desktop.ini", "submission_metadata.yml"];

pub struct Submission {
    /// Within the class's folder.
    pub name: String,
    /// A picture. For a student who has none, it is some other file of theirs, or else their folder.
    pub file: Source,
}

#[derive(Default)]
pub struct Submissions {
    pub entries: Vec<Submission>,
    /// Of what has no row, and might have been someone's work.
    pub warnings: Vec<Diagnostic>,
}

pub fn is_picture(file: &Source) -> bool {
    FileKind::Image.extensions().contains(&&*file.extension()) && !file.stamp().is_folder
}

/// A folder, or a zip file that is not inside another.
fn holds_files(file: &Source) -> bool {
    file.stamp().is_folder || file.packed().is_some_and(|(archive, _)| archive == *file)
}

/// Canvas names a file `student_userid_fileid_name`, with `LATE_` before the IDs if it was. This is the user's ID.
fn canvas_student(file_name: &str) -> Option<&str> {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = file_name.split('_').skip(1).skip_while(|part| *part == "LATE");
    parts.next().filter(|user| is_number(user) && parts.next().is_some_and(is_number))
}

struct SubmissionSearch<'a> {
    class: &'a Source,
    /// The report's folder, and the files of the scene itself.
    skipped: &'a [Source],
    found: Submissions,
}

impl Submissions {
    /// Every picture in a folder, and in the folders and zip files below it.
    pub fn find(class: &Source, skipped: &[Source]) -> Self {
        let mut search = SubmissionSearch { class, skipped, found: Self::default() };
        // A download often holds one folder, with the students in that.
        let mut students = search.contents(class);
        while let [only] = &students[..]
            && holds_files(only)
            && !only.is_link()
            && search.contents(only).iter().any(holds_files)
        {
            students = search.contents(only);
        }
        students.iter().for_each(|student| search.add_student(student));
        search.found.drop_spare_canvas_files();
        search.found
    }

    /// Canvas gives a student no folder, so their notes and code lie beside their picture.
    fn drop_spare_canvas_files(&mut self) {
        let student = |entry: &Submission| entry.name.split('/').find_map(canvas_student).map(str::to_owned);
        let with_picture: HashSet<String> =
            self.entries.iter().filter(|entry| is_picture(&entry.file)).filter_map(student).collect();
        self.entries
            .retain(|entry| is_picture(&entry.file) || student(entry).is_none_or(|it| !with_picture.contains(&it)));
    }
}

impl SubmissionSearch<'_> {
    fn contents(&self, folder: &Source) -> Vec<Source> {
        let mut files = listing(folder);
        files.retain(|file| !NOT_WORK.contains(&&*file.file_name()) && !self.skipped.contains(file));
        files.sort();
        files
    }

    fn warn(&mut self, file: &Source, cause: Message) {
        let name = self.name_of(file);
        self.found.warnings.push(Diagnostic::new(name, cause).warning());
    }

    fn name_of(&self, file: &Source) -> String {
        file.spelt_from(&self.class.join("class"))
    }

    fn add_student(&mut self, student: &Source) {
        let leads_back =
            student.is_link() && student.real_path().is_some_and(|path| self.class.path().starts_with(path));
        if leads_back {
            return self.warn(student, msg!("grade-link"));
        }
        let mut files = self.files_below(student, 0);
        if files.iter().any(is_picture) {
            files.retain(is_picture);
        } else {
            files = vec![files.first().unwrap_or(student).clone()];
        }
        for file in files {
            let name = self.name_of(&file);
            self.found.entries.push(Submission { name, file });
        }
    }

    /// A student's own folder may be a link, but no link below it is followed to a folder: it could lead in a circle,
    /// or to someone else's work.
    fn files_below(&mut self, file: &Source, depth: usize) -> Vec<Source> {
        if !holds_files(file) {
            return vec![file.clone()];
        }
        if depth > 0 && file.is_link() && file.stamp().is_folder {
            self.warn(file, msg!("grade-link"));
            return Vec::new();
        }
        if depth > DEEPEST_FOLDER {
            self.warn(file, msg!("grade-too-deep", limit = DEEPEST_FOLDER));
            return Vec::new();
        }
        let mut files = Vec::new();
        let mut without_pictures = Vec::new();
        let mut has_folder_with_pictures = false;
        for child in self.contents(file) {
            let below = self.files_below(&child, depth + 1);
            let has_pictures = below.iter().any(is_picture);
            if holds_files(&child) && !child.is_link() {
                has_folder_with_pictures |= has_pictures;
                without_pictures.extend((!has_pictures).then_some(child));
            }
            files.extend(below);
        }
        // If this folder is a section of the class, these are students. If it is one student's, they are its code.
        if depth == 0 && has_folder_with_pictures {
            without_pictures.iter().for_each(|folder| self.warn(folder, msg!("grade-no-row")));
        }
        files
    }
}
