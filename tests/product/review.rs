//! `phong-lab review`, on shaders whose verdicts are known.

use std::{fs, path::Path, process::Output};

use serde_json::Value;

use crate::shader_cases::{self, Case};
use crate::{folder, program};

fn first_item(output: &Output) -> Value {
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["items"][0].take()
}

/// Checks that a cause or an error is on a line that the case has changed, or on the one that it blames.
fn is_on_faulty_line(case: &Case, place: &Value) -> bool {
    let (_, before, after) = case.files().into_iter().find(|(name, ..)| place["file"] == **name).unwrap();
    let line = |text: &str| text.lines().nth(place["line"].as_u64().unwrap() as usize - 1).unwrap().to_owned();
    line(&before) != line(&after) || case.text("blamed").is_some_and(|blamed| line(&after).contains(blamed))
}

/// Makes the changes that the causes name, as a student would.
fn repair(folder: &Path, causes: &[Value]) {
    for cause in causes {
        let path = folder.join(cause["file"].as_str().unwrap());
        let mut lines: Vec<String> = fs::read_to_string(&path).unwrap().lines().map(String::from).collect();
        lines[cause["line"].as_u64().unwrap() as usize - 1] = cause["repair"].as_str().unwrap().into();
        let main = lines.iter().position(|line| line.contains("void main")).unwrap();
        lines[main].insert_str(0, cause["declarations"].as_str().unwrap());
        fs::write(path, lines.join("\n")).unwrap();
    }
}

#[test]
fn every_case_gets_its_verdict_and_each_named_repair_makes_it_match() {
    let cases = shader_cases::all();
    assert!(cases.len() > 60);
    for case in cases {
        let (folder, verdict) = (folder(), case.text("verdict").unwrap());
        case.write(folder.path());
        let output = case.review(folder.path());
        let item = first_item(&output);
        let context = format!("{}: {item:#}", case.text("name").unwrap());
        let status =
            [("matches", 0), ("invalid", 2)].into_iter().find(|known| known.0 == verdict).map_or(1, |known| known.1);
        assert_eq!((item["verdict"].as_str(), output.status.code()), (Some(verdict), Some(status)), "{context}");
        assert!(context.contains(case.text("says").unwrap_or_default()), "{context}");
        assert!(verdict != "invalid" || is_on_faulty_line(&case, &item["findings"][0]), "{context}");

        let causes = item["causes"].as_array().unwrap();
        assert_eq!(
            causes.iter().map(|cause| &cause["mistake"]).collect::<Vec<_>>(),
            case.list("mistakes"),
            "{context}"
        );
        assert!(causes.iter().all(|cause| is_on_faulty_line(&case, cause)), "{context}");
        if !causes.is_empty() {
            repair(folder.path(), causes);
            assert_eq!(first_item(&case.review(folder.path()))["verdict"], "matches", "{context}");
        }
    }
}

fn case_called(name: &str) -> Case {
    shader_cases::all().into_iter().find(|case| case.text("name") == Some(name)).unwrap()
}

#[test]
fn a_file_as_people_save_it_gets_the_same_answer() {
    let (folder, case) = (folder(), case_called("three mistakes"));
    case.write(folder.path());
    let clean = first_item(&case.review(folder.path()));
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        // A comment in GBK, as Visual Studio saves it on a Chinese Windows.
        |text| [text.as_bytes(), b"// \xb9\xe2\xd5\xd5"].concat(),
    ];
    for save in savers {
        case.files().iter().for_each(|(name, _, text)| fs::write(folder.path().join(name), save(text)).unwrap());
        assert_eq!(first_item(&case.review(folder.path())), clean);
    }
}

#[test]
fn one_shader_finds_its_partner_and_the_text_names_the_line_and_leaves_the_files_alone() {
    let (folder, case) = (folder(), case_called("reversed-reflection"));
    case.write(folder.path());
    let output = program(folder.path()).args(["review", "world.frag"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("world.frag:17: R is reversed") && text.contains("+ vec3 R = reflect(-L, N);"), "{text}");
    assert!(case.files().iter().all(|(name, _, text)| fs::read_to_string(folder.path().join(name)).unwrap() == *text));
}

#[test]
fn a_missing_file_or_an_unknown_role_is_an_error_that_names_it() {
    let folder = folder();
    for (arguments, expected) in [
        (&["review", "lost.frag"][..], "lost.frag"),
        (&["review", "a.frag", "--bind", "lightPos=light-positon-in-eye"], "light-position-in-eye"),
    ] {
        let output = program(folder.path()).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    }
}
