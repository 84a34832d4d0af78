//! Taking up the work in a recovery copy.
//!
//! The document is put back as it was at the crash, with the file's text of that time. Whatever has been written to the
//! file since then comes in by an ordinary reload.

use serde::{Deserialize, Serialize};

use super::{Document, Editor, FilesChanged, Text, UnappliedText};
use crate::app::prelude::*;
use crate::base::{FileStamp, hold};
use crate::scene::{AssetCache, LoadedScene, builtin, read::SceneFile};

/// What a recovery copy holds beside the edited scene. Copies from older releases lack it.
#[derive(Serialize, Deserialize)]
pub struct RecoveryContext {
    /// The scene's file, spelt in full.
    source: String,
    /// Its text, as last read or saved.
    base: String,
    unapplied: Vec<StoredText>,
    save_needs_confirmation: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredText {
    kind: Text,
    text: String,
    /// The scene's text when the typing began, and the file that its paths start from.
    start: String,
    start_source: String,
    has_file_changed: bool,
}

impl RecoveryContext {
    pub fn of(document: &Document) -> Self {
        let spelt = |source: &Source| source.spelt_from(&SceneFile::nowhere());
        let kept = |kind: Text| {
            let unapplied = document.unapplied(kind)?;
            Some(StoredText {
                kind,
                text: unapplied.text.clone(),
                start: unapplied.start.text.clone(),
                start_source: spelt(&unapplied.start.source),
                has_file_changed: unapplied.has_file_changed,
            })
        };
        Self {
            source: spelt(document.source()),
            base: document.file.text.clone(),
            unapplied: Text::ALL.into_iter().filter_map(kept).collect(),
            save_needs_confirmation: document.save_needs_confirmation,
        }
    }
}

pub struct RecoveredWork {
    /// What was open.
    pub target: Source,
    pub edited: SceneFile,
    pub context: Option<RecoveryContext>,
    /// Whether the scene's file was written after the copy.
    pub is_older_than_file: bool,
}

/// The recovered work is now in this window.
#[derive(Event)]
pub(super) struct EditsRestored;

impl RecoveredWork {
    /// The scene's file as it was at the crash, or as it is now if the copy does not say.
    fn base(&self) -> Option<SceneFile> {
        match &self.context {
            Some(context) => SceneFile::parse(SceneFile::nowhere().resolve(&context.source), context.base.clone()).ok(),
            None => SceneFile::open(&self.target).ok(),
        }
    }

    /// Recovered edits outlive their file, and any file that they name.
    pub(super) fn load_base(&self, known: &AssetCache) -> Result<LoadedScene> {
        let (file, scene) = match self.base() {
            Some(file) => (file.clone(), file.scene),
            None => {
                let is_ours = self.target.extension() == "toml";
                let source = if is_ours { self.target.clone() } else { builtin::source(builtin::BLANK) };
                let file =
                    if is_ours { self.edited.rewritten(&self.edited.scene, source) } else { SceneFile::read(source)? };
                // Nothing of it has been saved.
                (file, Scene::default())
            }
        };
        // A browser forgets dropped files when its page is reloaded.
        if let Source::Memory(path) = &file.source
            && !file.source.exists()
        {
            hold(path.clone(), file.text.clone().into_bytes());
        }
        // With no stamp, the file is read again at once.
        Ok(LoadedScene {
            file,
            scene: scene.into(),
            assets: known.loaded_for(&self.edited.scene)?,
            stamp: FileStamp::default(),
        })
    }
}

pub(super) fn restore_work(
    In(work): In<Arc<RecoveredWork>>,
    mut editor: Editor,
    mut document: ResMut<Document>,
    mut commands: Commands,
) {
    let mut edited = work.edited.clone();
    edited.scene.adopt_identities(&document.file.scene);
    editor.commit(edited.scene.clone(), None);
    let base = document.file.text.clone();
    document.add_comments(&edited, &base, &editor.scene);
    document.save_needs_confirmation =
        work.context.as_ref().map_or(work.is_older_than_file, |context| context.save_needs_confirmation);
    for kept in work.context.iter().flat_map(|context| &context.unapplied) {
        let start = SceneFile::parse(SceneFile::nowhere().resolve(&kept.start_source), kept.start.clone());
        let mut start = start.unwrap_or_else(|_| document.text_of(&editor.scene));
        start.scene.adopt_identities(&editor.scene);
        document.unapplied[kept.kind as usize] = Some(UnappliedText {
            text: kept.text.clone(),
            problem: None,
            is_new: true,
            start: start.into(),
            start_layout: None,
            has_file_changed: kept.has_file_changed,
        });
    }
    commands.trigger(FilesChanged);
    if editor.refusal.0.is_none() {
        commands.trigger(EditsRestored);
    }
}
