//! Reads and saves the settings that the window remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{document::Document, prelude::*};
use crate::base::{Language, limits};

/// The version of the settings file's format. A file of a later version is refused.
const FORMAT: u32 = 1;
/// How many files the list of recent files holds.
const MAX_RECENT_FILES: usize = 8;
/// The smallest factor for the size of the interface that the file may give.
const MIN_UI_SCALE: f32 = 0.5;
/// The largest factor for the size of the interface that the file may give.
const MAX_UI_SCALE: f32 = 4.0;

pub fn plugin(app: &mut App) {
    let has_changed = resource_changed::<Settings>.or_eager(resource_changed::<Document>);
    app.init_resource::<Settings>().add_systems(Last, update_and_save.run_if(has_changed));
}

/// Puts the open file at the top of the recent files, and saves the settings if they have changed.
fn update_and_save(
    mut settings: ResMut<Settings>,
    document: Res<Document>,
    mut notices: ResMut<Notices>,
    mut last_saved: Local<Option<Settings>>,
) {
    let last_saved = last_saved.get_or_insert_with(|| settings.clone());
    // A TOML file can hold only a path that is valid Unicode.
    if let Source::Disk(path) = &document.target
        && path.to_str().is_some()
        && settings.recent.first() != Some(path)
    {
        settings.add_recent_file(path);
    }

    if *last_saved != *settings {
        *last_saved = settings.clone();
        notices.set(Activity::KeepingSettings, settings.save().err().map(Diagnostic::warning));
    }
}

/// The contents of `settings.toml`. The names of the fields are its keys.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: u32,
    /// If it is `None`, the system's language is used.
    pub language: Option<Language>,
    /// The factor by which the interface is enlarged.
    pub ui_scale: f32,
    /// Whether the panels are dark on light, which a projector shows better.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub light_theme: bool,
    /// Whether a colour is edited as three numbers, and not with a slider for its strength.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub color_numbers: bool,
    /// The files that were opened last, newest first.
    pub recent: Vec<PathBuf>,
    /// Where to save the settings. It is `None` if they must not be saved, as when the file could not be read.
    #[serde(skip)]
    file: Option<Source>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            language: None,
            ui_scale: 1.0,
            light_theme: false,
            color_numbers: false,
            recent: Vec::new(),
            file: None,
        }
    }
}

impl Settings {
    /// The values of `ui_scale` that the menu offers.
    pub const UI_SCALES: [f32; 6] = [0.8, 1.0, 1.25, 1.5, 1.75, 2.0];

    /// Reads the settings. If the file is missing or empty, it returns the defaults, which will be saved there.
    pub fn read(file: Source) -> Result<Self> {
        let settings = match file.read_text(limits::SCENE_FILE_BYTES) {
            Ok(text) => Self::parse(&text).map_err(|problem| problem.in_file(&file))?,
            Err(problem) if problem.is_missing_or_empty_file() => Self::default(),
            Err(problem) => return Err(problem),
        };
        Ok(Self { file: Some(file), ..settings })
    }

    fn parse(text: &str) -> Result<Self> {
        let settings: Self = toml_edit::de::from_str(text).map_err(|error| {
            let cause = msg!("toml-syntax", detail = crate::scene::syntax_help::describe_syntax_error(error.message()));
            Diagnostic::from(cause).at(text, error.span())
        })?;
        if settings.format > FORMAT {
            return Err(msg!("format-newer", version = settings.format).into());
        }
        if !(MIN_UI_SCALE..=MAX_UI_SCALE).contains(&settings.ui_scale) {
            let cause = msg!("out-of-range", value = settings.ui_scale, min = MIN_UI_SCALE, max = MAX_UI_SCALE);
            return Err(Diagnostic::from(cause).for_key("ui_scale"));
        }
        Ok(settings)
    }

    fn save(&self) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        file.folder().make_folder();
        let text = toml_edit::ser::to_string_pretty(self).map_err(|error| msg!("file-unwritable", detail = error))?;
        file.write(text.as_bytes())
    }

    fn add_recent_file(&mut self, path: &Path) {
        self.recent.retain(|recent| recent != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MAX_RECENT_FILES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn format_1_opens_whole_and_is_saved_as_it_was() {
        let folder = Folder::new();
        let file = folder.write("settings.toml", include_str!("../../tests/released/2b4dfcb/settings.toml"));
        let settings = Settings::read(file.clone()).unwrap();
        assert_eq!(settings.language, Some(Language::Chinese));
        assert_eq!(settings.ui_scale, 1.5);
        assert_eq!(settings.recent, [PathBuf::from("/课/a.toml")]);
        settings.save().unwrap();
        assert_eq!(Settings::read(file.clone()).unwrap(), settings);
    }

    #[test]
    fn bad_settings_are_refused_with_their_cause() {
        let folder = Folder::new();
        let cases =
            [("format = 2", "format-newer"), ("ui_scale = nan", "out-of-range"), ("language = 3", "toml-syntax")];
        for (text, key) in cases {
            assert_eq!(Settings::read(folder.write("settings.toml", text)).unwrap_err().cause.key, key);
        }
    }
}
