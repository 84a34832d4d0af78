//! No command overwrites its input, or leaves out a lesson or a student without a word.

use std::io::Write;
use std::{fs, path::Path};

use crate::{folder, program};

/// Its exit status, and what it said of problems.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let output = program(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8_lossy(&output.stderr).into_owned())
}

fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), contents).unwrap();
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn picture_of_blank(folder: &Path) -> Vec<u8> {
    assert_eq!(run(folder, "render blank --size 80x60 --renderer cpu -o p.png").0, 0);
    fs::read(folder.join("p.png")).unwrap()
}

#[test]
fn an_output_that_is_an_input_is_refused_however_it_is_spelt() {
    let folder = folder();
    let folder = folder.path();
    let picture = picture_of_blank(folder);
    write(folder, "class/ann/p.png", &picture);
    write(folder, "s.toml", "material.a.texture = 'p.png'");
    assert_eq!(run(folder, "pack s.toml -o a.zip").0, 0);
    let inputs = || ["p.png", "s.toml", "a.zip"].map(|name| fs::read(folder.join(name)).unwrap());
    let before = inputs();
    for arguments in [
        "pack a.zip -o a.zip",
        "pack a.zip -o class/../a.zip",
        "compare blank p.png --diff p.png",
        "compare blank p.png --proof ./p.png",
        "compare s.toml class/ann/p.png --diff p.png",
        "compare blank p.png --diff d.png --proof d.png",
        "render s.toml --renderer cpu -o p.png",
        "render s.toml --renderer cpu -o s.toml",
        "render p.png --renderer cpu -o p.png",
        "render a.zip --renderer cpu -o a.zip",
        "grade blank class -o class",
        "grade blank class -o class/ann",
    ] {
        let (status, said) = run(folder, arguments);
        assert!(status == 2 && said.starts_with("error") && inputs() == before, "{arguments}: {said}");
    }
    assert!(!folder.join("class/grades.csv").exists() && !folder.join("class/ann/grades.csv").exists());
}

#[test]
fn a_folder_of_lessons_is_packed_whole() {
    let folder = folder();
    for week in 1..=3 {
        write(folder.path(), &format!("course/{week}.toml"), format!("lesson.title = 'Week {week}'"));
    }
    write(folder.path(), "course/scratch.toml", "camera.fov = 30");
    let (status, said) = run(folder.path(), "pack course -o all.zip");
    assert!(status == 0 && said.contains("scratch.toml"), "{said}");
    for overwriting in ["convert course -o course/2.toml", "render course --renderer cpu -o course/3.toml"] {
        assert_eq!(run(folder.path(), overwriting).0, 2, "{overwriting}");
    }
    write(folder.path(), "course/3.toml", "[lesson]\ntitle = [");
    assert_eq!(run(folder.path(), "check course").0, 2);
    assert_eq!(run(folder.path(), "pack all.zip -o again.zip"), (0, String::new()));
    let packed = zip::ZipArchive::new(fs::File::open(folder.path().join("again.zip")).unwrap()).unwrap();
    assert_eq!(packed.file_names().flatten().collect::<Vec<_>>(), ["1.toml", "2.toml", "3.toml"]);
}

#[test]
fn a_hand_out_opens_however_its_names_were_stored() {
    let folder = folder();
    let picture = picture_of_blank(folder.path());
    let mut from_chinese_windows =
        zipped(&[("s.toml", "material.a.texture = '贴.png'".as_bytes()), ("@@.png", &picture)]);
    while let Some(at) = from_chinese_windows.windows(6).position(|name| name == b"@@.png") {
        from_chinese_windows[at..at + 2].copy_from_slice(b"\xcc\xf9");
    }
    for bytes in [
        from_chinese_windows,
        zipped(&[("s.toml", "material.a.texture = 'grün.png'".as_bytes()), ("gru\u{308}n.png", &picture)]),
        zipped(&[("s.toml", b"material.a.texture = 'maps/wood.png'"), ("Maps/Wood.PNG", &picture)]),
        zipped(&[("lab/scenes/s.toml", b"material.a.texture = '../maps/a.png'"), ("lab/maps/a.png", &picture)]),
    ] {
        let folder = crate::folder();
        write(folder.path(), "a.zip", bytes);
        assert_eq!(run(folder.path(), "check a.zip"), (0, String::new()));
    }
}

#[test]
fn every_student_of_a_download_gets_a_row() {
    let folder = folder();
    let folder = folder.path();
    let picture = picture_of_blank(folder);
    write(folder, "class/export/ann_1_2_out.png", &picture);
    write(folder, "class/export/ann_LATE_1_9_notes.txt", "");
    write(folder, "class/export/bo_3_4_work.zip", zipped(&[("hw/out.png", &picture), ("hw/main.cpp", b"")]));
    write(folder, "class/export/cy_5_6_report.pdf", "%PDF");
    write(folder, "class/export/di_7_8_all.zip", zipped(&[("in.zip", &zipped(&[("out.png", &picture)]))]));
    write(folder, "class/export/submission_7/src/main.cpp", "");
    write(folder, "class/export/submission_8/a/b/c/d/e/out.png", &picture);
    write(folder, "class/export/submission_metadata.yml", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.join("class/export/submission_8/a/again")).unwrap();
    let (status, said) = run(folder, "grade blank class -o report");
    assert!(status == 0 && said.contains("not followed") == cfg!(unix), "{said}");

    let table = fs::read_to_string(folder.join("report/grades.csv")).unwrap();
    let verdict = |student: &str| table.lines().find(|row| row.contains(student)).unwrap().split(',').nth(1).unwrap();
    assert_eq!(
        ["ann_", "bo_", "cy_", "submission_7", "submission_8"].map(verdict),
        ["matches", "matches", "unreadable", "unreadable", "matches"]
    );
    assert!(table.lines().count() == 7 && table.contains("unpack the outer one"), "{table}");
}
