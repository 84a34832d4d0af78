//! Puts the work in a recovery copy back into the document.
//!
//! The document is put back as it was at the crash, with the file's text of that time. Whatever has been written to the
//! file since then comes in by an ordinary reload.

use serde::{Deserialize, Serialize};

use super::{Document, Editor, FilesChanged, Text, UnappliedText};
use crate::app::prelude::*;
use crate::base::{FileStamp, hold};
use crate::scene::{AssetCache, LoadedScene, builtin, read::SceneFile};

/// What a recovery copy holds beside the edited scene. Copies from older releases lack it.
///
/// The names of its fields, and of those of [`StoredText`], are the keys of a JSON file, so they must not change.
#[derive(Serialize, Deserialize)]
pub struct RecoveryContext {
    /// The full path of the scene's file.
    source: String,
    /// The text of that file, as it was last read or saved.
    base: String,
    unapplied: Vec<StoredText>,
    save_needs_confirmation: bool,
}

impl RecoveryContext {
    pub fn of(document: &Document) -> Self {
        let stored_text = |kind: Text| document.unapplied(kind).map(|unapplied| StoredText::new(kind, unapplied));
        Self {
            source: full_path(document.source()),
            base: document.file.text.clone(),
            unapplied: Text::ALL.into_iter().filter_map(stored_text).collect(),
            save_needs_confirmation: document.save_needs_confirmation,
        }
    }
}

/// An [`UnappliedText`] in the form that a recovery copy stores.
#[derive(Serialize, Deserialize)]
struct StoredText {
    kind: Text,
    text: String,
    /// The scene's text when the typing began.
    start: String,
    /// The full path of the file that the paths in `start` are relative to.
    start_source: String,
    has_file_changed: bool,
}

impl StoredText {
    fn new(kind: Text, unapplied: &UnappliedText) -> Self {
        Self {
            kind,
            text: unapplied.text.clone(),
            start: unapplied.start.text.clone(),
            start_source: full_path(&unapplied.start.source),
            has_file_changed: unapplied.has_file_changed,
        }
    }

    /// Turns it back into typed text that has not been tried yet. `scene` is the restored scene.
    fn restored(&self, document: &Document, scene: &Scene) -> UnappliedText {
        let mut start = parse_stored_scene(&self.start_source, &self.start).unwrap_or_else(|_| document.text_of(scene));
        start.scene.adopt_identities(scene);
        UnappliedText {
            text: self.text.clone(),
            problem: None,
            is_new: true,
            start: start.into(),
            start_layout: None,
            has_file_changed: self.has_file_changed,
        }
    }
}

/// A file's path in a form that means the same wherever it is read.
fn full_path(file: &Source) -> String {
    file.spelt_from(&SceneFile::nowhere())
}

/// Parses a scene's text as if it had been read from the file with that [`full_path`].
fn parse_stored_scene(path: &str, text: &str) -> Result<SceneFile> {
    SceneFile::parse(SceneFile::nowhere().resolve(path), text.to_owned())
}

/// The contents of a recovery copy.
pub struct RecoveredWork {
    /// The file that was open.
    pub target: Source,
    /// The scene with its unsaved edits.
    pub edited: SceneFile,
    pub context: Option<RecoveryContext>,
    /// Whether the scene's file was written after the copy.
    pub is_older_than_file: bool,
}

/// Says that the recovered work is in this window's document.
#[derive(Event)]
pub(super) struct EditsRestored;

impl RecoveredWork {
    /// Loads the scene that the edits were made to. The edits can be restored even if that scene's file, or any file
    /// that they name, is gone.
    pub(super) fn load_base(&self, old_assets: &AssetCache) -> Result<LoadedScene> {
        let (file, saved_scene) = match self.base_file() {
            Some(file) => (file.clone(), file.scene),
            // With no file, none of the scene counts as saved.
            None => (self.substitute_file()?, Scene::default()),
        };

        // A browser forgets dropped files when its page is reloaded.
        if let Source::Memory(path) = &file.source
            && !file.source.exists()
        {
            hold(path.clone(), file.text.clone().into_bytes());
        }

        let assets = old_assets.loaded_for(&self.edited.scene)?;
        // The default stamp differs from the file's real one, so the file is reloaded at once.
        Ok(LoadedScene { file, scene: saved_scene.into(), assets, stamp: FileStamp::default() })
    }

    /// The scene's file as it was at the crash, or as it is now if the copy has no context.
    fn base_file(&self) -> Option<SceneFile> {
        match &self.context {
            Some(context) => parse_stored_scene(&context.source, &context.base).ok(),
            None => SceneFile::open(&self.target).ok(),
        }
    }

    /// Stands in for a base file that cannot be read. Only a scene in our own format keeps its path for saving.
    fn substitute_file(&self) -> Result<SceneFile> {
        if self.target.extension() == "toml" {
            Ok(self.edited.rewritten(&self.edited.scene, self.target.clone()))
        } else {
            SceneFile::read(builtin::source(builtin::BLANK))
        }
    }
}

/// Applies the recovered edits, comments and typed text. It runs after their base scene has been installed.
pub(super) fn restore_work(
    In(work): In<Arc<RecoveredWork>>,
    mut editor: Editor,
    mut document: ResMut<Document>,
    mut commands: Commands,
) {
    let mut edited = work.edited.clone();
    edited.scene.adopt_identities(&document.file.scene);
    editor.commit(edited.scene.clone(), None);

    let base_text = document.file.text.clone();
    document.add_comments(&edited, &base_text, &editor.scene);

    match &work.context {
        Some(context) => {
            document.save_needs_confirmation = context.save_needs_confirmation;
            for stored in &context.unapplied {
                let unapplied = stored.restored(&document, &editor.scene);
                *document.unapplied_slot(stored.kind) = Some(unapplied);
            }
        }
        // Without a context, the file's later changes cannot be merged, and a save would overwrite them.
        None => document.save_needs_confirmation = work.is_older_than_file,
    }

    commands.trigger(FilesChanged);
    if editor.refusal.0.is_none() {
        commands.trigger(EditsRestored);
    }
}
