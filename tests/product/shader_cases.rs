//! The shaders of `tests/shaders/cases.toml`, whose verdicts are known.

use std::path::Path;
use std::process::{Command, Output};
use std::{fs, str::FromStr};

use toml_edit::{Array, DocumentMut, Table, Value};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders");

/// One `[[case]]`. The file's first lines say what its keys mean.
pub struct Case(pub Table);

pub fn all() -> Vec<Case> {
    let document = DocumentMut::from_str(&fs::read_to_string(Path::new(FOLDER).join("cases.toml")).unwrap()).unwrap();
    document["case"].as_array_of_tables().unwrap().iter().cloned().map(Case).collect()
}

impl Case {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &Value> {
        self.0.get(key).and_then(|item| item.as_array()).into_iter().flat_map(Array::iter)
    }

    pub fn list(&self, key: &str) -> Vec<&str> {
        self.values(key).map(|value| value.as_str().unwrap()).collect()
    }

    /// The name of each file, with its text before the edits and after them.
    pub fn files(&self) -> Vec<(String, String, String)> {
        let stem = self.text("shaders").unwrap();
        let names =
            if stem.contains('.') { vec![stem.into()] } else { vec![format!("{stem}.vert"), format!("{stem}.frag")] };
        let read = |name: String| {
            let text = fs::read_to_string(Path::new(FOLDER).join(&name)).unwrap();
            (name, text.clone(), text)
        };
        let mut files: Vec<_> = names.into_iter().map(read).collect();
        for edit in self.values("edits").map(|edit| edit.as_array().unwrap()) {
            let [old, new] = [0, 1].map(|index| edit.get(index).unwrap().as_str().unwrap());
            let (.., text) =
                files.iter_mut().find(|(.., text)| text.contains(old)).unwrap_or_else(|| panic!("no {old}"));
            *text = text.replacen(old, new, 1);
        }
        files
    }

    /// Writes the edited files into a folder.
    pub fn write(&self, folder: &Path) {
        self.files().into_iter().for_each(|(name, _, text)| fs::write(folder.join(name), text).unwrap());
    }

    /// Runs `review --json` on the files in a folder.
    pub fn review(&self, folder: &Path) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_phong-lab"));
        command.current_dir(folder).env("LC_ALL", "C").args(["review", "--json"]);
        command.args(self.files().into_iter().map(|(name, ..)| name));
        command.args(self.list("bind").into_iter().flat_map(|choice| ["--bind", choice])).output().unwrap()
    }
}
