//! What the window remembers between runs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{document::Document, prelude::*};
use crate::base::{Language, limits};

const FORMAT: u32 = 1;
const MOST_RECENT: usize = 8;

pub fn plugin(app: &mut App) {
    let is_due = resource_changed::<Settings>.or_eager(resource_changed::<Document>);
    app.init_resource::<Settings>().add_systems(Last, keep.run_if(is_due));
}

fn keep(
    mut settings: ResMut<Settings>,
    document: Res<Document>,
    mut notices: ResMut<Notices>,
    mut saved: Local<Option<Settings>>,
) {
    let saved = saved.get_or_insert_with(|| settings.clone());
    // TOML cannot hold any other name.
    if let Source::Disk(path) = &document.target
        && path.to_str().is_some()
        && settings.recent.first() != Some(path)
    {
        settings.recent.retain(|old| old != path);
        settings.recent.insert(0, path.clone());
        settings.recent.truncate(MOST_RECENT);
    }
    if std::mem::replace(saved, settings.clone()) != *settings {
        notices.unless_failed(Activity::KeepingSettings, Some(settings.save().map_err(Diagnostic::warning)));
    }
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    file: Option<Source>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { format: FORMAT, language: None, ui_scale: 1.0, recent: Vec::new(), file: None }
    }
}

impl Settings {
    pub const UI_SCALES: [f32; 6] = [0.8, 1.0, 1.25, 1.5, 1.75, 2.0];

    pub fn read(source: Source) -> Result<Self> {
        let mut settings = Self::default();
        let text = source.read_text(limits::SCENE_FILE_BYTES);
        if !text.as_ref().is_err_and(Diagnostic::is_missing_or_empty_file) {
            let text = text?;
            settings = toml_edit::de::from_str(&text).map_err(|error| {
                let cause = msg!("toml-syntax", detail = crate::scene::typed::syntax_fault(error.message()));
                Diagnostic::new(&source, cause).at(&text, error.span())
            })?;
            if settings.format > FORMAT {
                return Err(Diagnostic::new(source, msg!("format-newer", version = settings.format)));
            }
            if !(0.5..=4.0).contains(&settings.ui_scale) {
                let cause = msg!("out-of-range", value = settings.ui_scale, min = 0.5, max = 4);
                return Err(Diagnostic::new(source, cause).for_key("ui_scale"));
            }
        }
        Ok(Self { file: Some(source), ..settings })
    }

    fn save(&self) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        file.folder().make_folder();
        file.write(
            toml_edit::ser::to_string_pretty(self).map_err(|error| msg!("file-unwritable", detail = error))?.as_bytes(),
        )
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
        assert_eq!((settings.language, settings.ui_scale), (Some(Language::Chinese), 1.5));
        assert_eq!(settings.recent, [PathBuf::from("/课/a.toml")]);
        settings.save().unwrap();
        assert_eq!(Settings::read(file.clone()).unwrap(), settings);
    }

    #[test]
    fn bad_settings_are_refused_with_their_cause() {
        let folder = Folder::new();
        for (text, key) in
            [("format = 2", "format-newer"), ("ui_scale = nan", "out-of-range"), ("language = 3", "toml-syntax")]
        {
            assert_eq!(Settings::read(folder.write("settings.toml", text)).unwrap_err().cause.key, key);
        }
    }
}
