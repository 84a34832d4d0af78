//! Finds the students in a download, and the files of each one's latest attempt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::assignment::Assignment;
use super::download::{Download, EntryKind, extension_of};
use super::gradescope::{self, METADATA_FILE};
use super::layouts::{Label, Student, System, student_of_receipt};
use crate::base::{Diagnostic, Result, msg};
use crate::scene::schema::FileKind;

/// A file with one of these extensions that lies beside the students is the lecturer's or the system's own.
const NOTE_EXTENSIONS: [&str; 8] = ["txt", "md", "csv", "xls", "xlsx", "html", "log", "mtl"];
/// A folder or a file of one of these names shows that it lies in one student's project.
const PROJECT_NAMES: [&str; 18] = [
    "src",
    "main",
    "build",
    "out",
    "output",
    "images",
    "pictures",
    "results",
    "scenes",
    "shaders",
    "textures",
    "assets",
    "代码",
    "输出",
    "图片",
    "结果",
    "场景",
    "着色器",
];
/// What people put between the words of a file's name.
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];
/// A download of one student with more zip files than this is taken to be a class whose names we have misread.
const MAX_ATTEMPTS_OF_LONE_STUDENT: usize = 2;

/// The work of one student, or of one group.
pub struct Submission {
    /// There is at least one.
    pub students: Vec<Student>,
    pub files: Vec<HandedIn>,
}

/// One file or folder of a submission.
pub struct HandedIn {
    /// An index into the download's entries.
    pub entry: usize,
    /// Its path as the student had it, without what the system has added.
    pub own_path: PathBuf,
    /// A later attempt has a higher number.
    pub attempt: u64,
}

/// A file or a folder at the top of the class, with everything in it.
#[derive(Default)]
struct TopItem {
    is_folder: bool,
    /// Each entry's index, and its path below the item.
    entries: Vec<(usize, PathBuf)>,
}

type TopItems = BTreeMap<String, TopItem>;

pub fn submissions_in(
    download: &Download,
    assignment: &Assignment,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Submission>> {
    for entry in &download.entries {
        if let EntryKind::Unopened(cause) = &entry.kind {
            warnings.push(Diagnostic::new(entry.name(), cause.clone()).warning());
        }
    }
    let mut items =
        items_in(download, &class_folder(download, Path::new(""), &assignment.scene_names()).unwrap_or_default());
    let mut submissions = take_gradescope_submissions(download, &mut items)?;

    let mut labels: BTreeMap<&str, Label> =
        items.keys().filter_map(|name| Some((&**name, Label::of_system(name)?))).collect();
    forget_false_canvas_labels(&mut labels);
    read_blackboard_receipts(download, &items, &mut labels);
    for (name, item) in &items {
        let first_entry = &download.entries[item.entries[0].0];
        if labels.contains_key(&**name)
            || (item.entries.len() == 1 && matches!(first_entry.kind, EntryKind::Unopened(_)))
        {
            continue;
        }
        match plain_label(name, item, assignment, download) {
            Some(label) => drop(labels.insert(name, label)),
            None => warnings.push(Diagnostic::new(first_entry.name(), msg!("grade-nobodys")).warning()),
        }
    }

    adopt_loose_code(&mut labels);
    warnings.extend(warning_about_loose_pictures(&labels, &assignment.scene_names()));

    let mut by_owner: BTreeMap<(System, &str), Vec<(&Label, &TopItem)>> = BTreeMap::new();
    for (name, label) in &labels {
        by_owner.entry((label.system, &label.owner)).or_default().push((label, &items[*name]));
    }
    submissions.extend(by_owner.into_values().filter_map(|labelled| submission_of(&labelled)));
    Ok(submissions)
}

/// What lies directly in one folder of the download.
fn items_in(download: &Download, folder: &Path) -> TopItems {
    let mut items = TopItems::new();
    for (index, entry) in download.entries.iter().enumerate() {
        let Ok(path) = entry.path.strip_prefix(folder) else { continue };
        let mut parts = path.iter();
        let Some(name) = parts.next() else { continue };
        let item = items.entry(name.to_string_lossy().into_owned()).or_default();
        let below: PathBuf = parts.collect();
        item.is_folder |= below != Path::new("") || !matches!(entry.kind, EntryKind::File { .. });
        item.entries.push((index, below));
    }
    items
}

/// A download often holds one folder, with the students in that. Returns that folder, if `folder` holds nothing else
/// but notes.
fn class_folder(download: &Download, folder: &Path, scene_names: &[String]) -> Option<PathBuf> {
    let mut outer = items_in(download, folder);
    outer.retain(|name, item| item.is_folder || !is_note(name));
    let (name, item) = outer.first_key_value().filter(|_| outer.len() == 1)?;
    if !item.is_folder || Label::of_system(name).is_some() {
        return None;
    }
    let folder = folder.join(name);
    let is_called_like_zip = download.source.extension() == "zip" && *name == download.source.stem();
    let holds_class = is_called_like_zip || look_like_students(&items_in(download, &folder), scene_names);
    class_folder(download, &folder, scene_names).or(holds_class.then_some(folder))
}

/// Whether the contents of a folder are several students' work. They could also be one student's project.
fn look_like_students(items: &TopItems, scene_names: &[String]) -> bool {
    if items.keys().any(|name| name == METADATA_FILE || Label::of_system(name).is_some()) {
        return true;
    }
    let is_part_of_project = |name: &str| {
        let stem = stem_of(name).to_lowercase();
        PROJECT_NAMES.contains(&&*stem) || scene_names.iter().any(|scene| scene.to_lowercase() == stem)
    };
    let has_project_part = items.keys().any(|name| !is_note(name) && is_part_of_project(name));
    let folder_or_zip_count = items.iter().filter(|(name, item)| item.is_folder || extension_of(name) == "zip").count();
    let has_several_pictures_of = |scene: &String| {
        items.keys().filter(|name| !is_note(name) && name_beside(stem_of(name), scene).is_some()).count() > 1
    };
    !has_project_part && (folder_or_zip_count > 1 || scene_names.iter().any(has_several_pictures_of))
}

fn stem_of(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether a file that lies beside the students is a note, a scene or a model, and so no student's work.
fn is_note(name: &str) -> bool {
    let extension = extension_of(name);
    let lists = [&NOTE_EXTENSIONS[..], FileKind::Scene.extensions(), FileKind::Model.extensions()];
    extension != "zip" && lists.iter().any(|list| list.contains(&&*extension))
}

/// Takes the items that Gradescope's metadata lists. A student who is in several of them keeps only the latest.
fn take_gradescope_submissions(download: &Download, items: &mut TopItems) -> Result<Vec<Submission>> {
    let Some(metadata) = items.remove(METADATA_FILE) else { return Ok(Vec::new()) };
    let entry = &download.entries[metadata.entries[0].0];
    let listed = gradescope::read(&download.read_text(entry)?).map_err(|problem| problem.in_file(entry.name()))?;
    let mut latest_first: Vec<(String, gradescope::Submission)> = listed.into_iter().collect();
    latest_first.retain(|(_, listed)| !listed.submitters.is_empty());
    latest_first.sort_by(|(_, a), (_, b)| b.created_at.cmp(&a.created_at));

    let mut seen = BTreeSet::new();
    let mut submissions = Vec::new();
    for (name, gradescope::Submission { submitters: mut students, .. }) in latest_first {
        let item = items.remove(&name).unwrap_or_default();
        students.retain(|student| seen.insert((student.name.clone(), student.id.clone())));
        let own_name = if item.is_folder { "" } else { &name };
        let label = Label { system: System::Gradescope, ..Label::plain(&name, own_name) };
        if !students.is_empty() {
            submissions.push(Submission { students, files: files_of(&label, &item).collect() });
        }
    }
    Ok(submissions)
}

/// Takes each student's full name from their receipt. Blackboard gives a file with an unusual name a random one, which
/// only the receipt connects with its student.
fn read_blackboard_receipts<'a>(download: &Download, items: &'a TopItems, labels: &mut BTreeMap<&'a str, Label>) {
    let is_receipt = |label: &Label| label.system == System::Blackboard && label.own_name.is_empty();
    let receipts: Vec<(&str, Label)> =
        labels.iter().filter(|(_, label)| is_receipt(label)).map(|(name, label)| (*name, label.clone())).collect();
    for (receipt_name, receipt) in receipts {
        // Without its receipt, an attempt still has the student's username.
        let Ok(text) = download.read_text(&download.entries[items[receipt_name].entries[0].0]) else { continue };
        let values = text.lines().filter_map(|line| Some(line.split_once([':', '：'])?.1.trim()));
        for (name, _) in values.filter_map(|value| items.get_key_value(value)) {
            labels.entry(name).or_insert_with(|| Label { own_name: name.clone(), ..receipt.clone() });
        }
        if let Some(student) = student_of_receipt(&text) {
            let of_student = labels.values_mut().filter(|label| label.owner == receipt.owner);
            of_student.for_each(|label| label.student = student.clone());
        }
    }
}

/// A folder, a zip file or any other file is called after its student. Returns None for a file that is nobody's work.
fn plain_label(name: &str, item: &TopItem, assignment: &Assignment, download: &Download) -> Option<Label> {
    if item.is_folder {
        return Some(Label::plain(name, ""));
    }
    let scene_names = assignment.scene_names();
    let stem = stem_of(name);
    let is_texture =
        assignment.files.iter().any(|used| used.file_name() == name) && !scene_names.iter().any(|scene| scene == stem);
    if is_texture || is_note(name) {
        return None;
    }
    let longest_scene =
        scene_names.iter().filter(|scene| name_beside(stem, scene).is_some()).max_by_key(|scene| scene.len());
    let label = match longest_scene.and_then(|scene| name_beside(stem, scene)) {
        // The download is one student's own folder.
        Some("") => Label::plain(&download.source.stem(), name),
        student_name => Label::plain(student_name.unwrap_or(stem), name),
    };
    Some(label)
}

/// The student's name in one such as `ann_room_v2` or `room-ann`: what stands before the scene's name, or else after it.
fn name_beside<'a>(stem: &'a str, scene: &str) -> Option<&'a str> {
    let continues_word = |letter: char| letter.is_ascii_alphanumeric();
    let [lower_case, scene] = [stem, scene].map(str::to_ascii_lowercase);
    let sides = lower_case.rmatch_indices(&scene).map(|(at, _)| (&stem[..at], &stem[at + scene.len()..]));
    let (before, after) = sides
        .into_iter()
        .find(|(before, after)| !before.ends_with(continues_word) && !after.starts_with(continues_word))?;
    let [before, after] = [before, after].map(|side| side.trim_matches(SEPARATORS));
    Some(if before.is_empty() { after } else { before })
}

/// Gives a loose shader such as `ann_phong.frag` to the student whose name it starts with.
fn adopt_loose_code(labels: &mut BTreeMap<&str, Label>) {
    let is_code = |label: &Label| {
        label.system == System::Plain && FileKind::Glsl.extensions().contains(&&*extension_of(&label.own_name))
    };
    let students: Vec<Label> =
        labels.values().filter(|label| label.system == System::Plain && !is_code(label)).cloned().collect();
    for label in labels.values_mut().filter(|label| is_code(label)) {
        let starts_name = |student: &&Label| {
            label.owner.strip_prefix(&student.owner).is_some_and(|rest| rest.starts_with(SEPARATORS))
        };
        if let Some(student) = students.iter().filter(starts_name).max_by_key(|student| student.owner.len()) {
            *label = Label { own_name: label.own_name.clone(), ..student.clone() };
        }
    }
}

/// With several scenes, `ann_1.png` and `ann_2.png` may be one student's or two students'. They are taken for two.
fn warning_about_loose_pictures(labels: &BTreeMap<&str, Label>, scene_names: &[String]) -> Option<Diagnostic> {
    let is_picture = |label: &&Label| FileKind::Image.extensions().contains(&&*extension_of(&label.own_name));
    let names_no_scene =
        |label: &&Label| label.system == System::Plain && label.student.name == stem_of(&label.own_name);
    let label = labels.values().filter(is_picture).find(names_no_scene).filter(|_| scene_names.len() > 1)?;
    Some(Diagnostic::new(&label.own_name, msg!("grade-loose-picture", scene = scene_names[0])).warning())
}

/// Names such as `hw_1_2021003_ann.zip` read as Canvas's, but then as the many attempts of a class of one.
fn forget_false_canvas_labels(labels: &mut BTreeMap<&str, Label>) {
    let owners: BTreeSet<&str> = labels.values().map(|label| &*label.owner).collect();
    let zip_count =
        labels.iter().filter(|(name, label)| label.system == System::Canvas && extension_of(name) == "zip").count();
    if owners.len() == 1 && zip_count > MAX_ATTEMPTS_OF_LONE_STUDENT {
        labels.clear();
    }
}

/// The submission that one student's items make.
///
/// Each of Blackboard's attempts is complete, so only the last is kept. Canvas numbers files and not attempts, so all
/// are kept, and a later picture of a scene counts before an earlier one.
fn submission_of(labelled: &[(&Label, &TopItem)]) -> Option<Submission> {
    let (latest, _) = labelled.iter().max_by_key(|(label, _)| label.attempt)?;
    let kept =
        labelled.iter().filter(|(label, _)| label.system != System::Blackboard || label.attempt == latest.attempt);
    let files = kept.flat_map(|(label, item)| files_of(label, item)).collect();
    let has_dropped_attempt =
        latest.system == System::Blackboard && labelled.iter().any(|(label, _)| label.attempt < latest.attempt);
    Some(Submission { students: vec![Student { has_dropped_attempt, ..latest.student.clone() }], files })
}

fn files_of(label: &Label, item: &TopItem) -> impl Iterator<Item = HandedIn> {
    item.entries.iter().map(|(entry, below)| HandedIn {
        entry: *entry,
        own_path: Path::new(&label.own_name).iter().chain(below).collect(),
        attempt: label.attempt,
    })
}
