//! What the window remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    diagnostic::{Diagnostic, Result},
    files::{Source, write_atomically},
    limits,
    locale::{Language, msg},
};

const FORMAT: u32 = 1;
const MOST_RECENT: usize = 8;

#[derive(bevy::prelude::Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: u32,
    /// None follows the system.
    pub language: Option<Language>,
    pub ui_scale: f32,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// None where they are not to be saved, as over a file that could not be read.
    #[serde(skip)]
    file: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { format: FORMAT, language: None, ui_scale: 1.0, recent: Vec::new(), file: None }
    }
}

impl Settings {
    pub const UI_SCALES: [f32; 6] = [0.8, 1.0, 1.25, 1.5, 1.75, 2.0];

    pub fn folder() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("phong-lab"))
    }

    pub fn of_user() -> Result<Self> {
        Self::folder().map_or_else(|| Ok(Self::default()), |folder| Self::read(&folder.join("settings.toml")))
    }

    fn read(path: &Path) -> Result<Self> {
        let mut settings = Self::default();
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            let source = Source::disk(path);
            let text = source.read_text(limits::SCENE_FILE_BYTES)?;
            settings = toml_edit::de::from_str(&text).map_err(|error| {
                Diagnostic::new(&source, msg!("toml-syntax", detail = error.message())).at(&text, error.span())
            })?;
            if settings.format > FORMAT {
                return Err(Diagnostic::new(source, msg!("format-newer", version = settings.format)));
            }
            if !(0.5..=4.0).contains(&settings.ui_scale) {
                let cause = msg!("out-of-range", value = settings.ui_scale, min = 0.5, max = 4);
                return Err(Diagnostic::new(source, cause).for_key("ui_scale"));
            }
        }
        Ok(Self { file: Some(path.to_owned()), ..settings })
    }

    pub fn save(&self) -> Result<()> {
        let Some(path) = &self.file else { return Ok(()) };
        let unwritable = |detail: String| Diagnostic::new(path.display(), msg!("file-unwritable", detail = detail));
        let text = toml_edit::ser::to_string_pretty(self).map_err(|error| unwritable(error.to_string()))?;
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| unwritable(error.to_string()))?;
        write_atomically(path, text.as_bytes())
    }

    pub fn remember(&mut self, path: &Path) {
        // TOML cannot hold any other name.
        if path.to_str().is_some() {
            self.recent.retain(|old| old != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn format_1_opens_whole_and_is_saved_as_it_was() {
        let folder = Folder::new();
        let file = folder
            .write("settings.toml", "format = 1\nlanguage = \"zh-CN\"\nui_scale = 1.5\nrecent = [\"/课/a.toml\"]\n");
        let settings = Settings::read(file.path()).unwrap();
        assert_eq!((settings.language, settings.ui_scale), (Some(Language::Chinese), 1.5));
        assert_eq!(settings.recent, [Path::new("/课/a.toml")]);
        settings.save().unwrap();
        assert_eq!(Settings::read(file.path()).unwrap(), settings);
    }

    #[test]
    fn bad_settings_are_refused_with_their_cause() {
        let folder = Folder::new();
        for (text, key) in
            [("format = 2", "format-newer"), ("ui_scale = nan", "out-of-range"), ("language = 3", "toml-syntax")]
        {
            assert_eq!(Settings::read(folder.write("settings.toml", text).path()).unwrap_err().cause.key, key);
        }
    }
}
