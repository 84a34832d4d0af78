//! Text that the user types in place of using the panels: the scene's, and its shader's.
//!
//! It belongs to the document from the first key, so it counts as unsaved work even while it has an error.

use serde::{Deserialize, Serialize};

use super::{Document, Editor, Gesture};
use crate::app::prelude::*;
use crate::scene::{import::wgsl, read::SceneFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Text {
    Scene,
    Shader,
}

impl Text {
    pub const ALL: [Self; 2] = [Self::Scene, Self::Shader];

    pub fn title(self) -> crate::base::Message {
        match self {
            Self::Scene => msg!("text-scene"),
            Self::Shader => msg!("text-shader"),
        }
    }
}

/// Typed text that is not yet in the scene.
#[derive(Clone)]
pub struct UnappliedText {
    pub text: String,
    /// None until the text has been tried.
    pub problem: Option<Diagnostic>,
    /// Whether it has changed since it was last tried.
    pub is_new: bool,
    /// The scene and its text when the typing began. Only what differs from this was typed, so whatever else changes
    /// in the meantime is kept.
    pub(super) start: Arc<SceneFile>,
    /// The document's layout at that time, if that is known.
    pub(super) start_layout: Option<Arc<SceneFile>>,
    /// Whether another version of the scene's file has been loaded since.
    pub(super) has_file_changed: bool,
}

impl Document {
    pub fn unapplied(&self, kind: Text) -> Option<&UnappliedText> {
        self.unapplied[kind as usize].as_ref()
    }

    /// The first text that is not in the scene, if any is not.
    pub fn first_unapplied(&self) -> Option<Text> {
        Text::ALL.into_iter().find(|kind| self.unapplied(*kind).is_some())
    }

    /// Whether there is typed text that Undo could not bring back.
    pub fn has_typed_text(&self) -> bool {
        self.typed.is_some() || self.first_unapplied().is_some()
    }

    pub fn has_new_text(&self) -> bool {
        self.unapplied.iter().flatten().any(|unapplied| unapplied.is_new)
    }

    /// The scene's text for the editor: just as it was typed, until something else changes the scene.
    pub fn editable_text(&self, scene: &Scene) -> Arc<SceneFile> {
        match &self.typed {
            Some(typed) if typed.scene == *scene => {
                Arc::new(SceneFile { scene: scene.clone(), ..SceneFile::clone(typed) })
            }
            _ => self.text_of(scene).into(),
        }
    }

    /// Takes all that the editor now holds. `scene` is the one that showed when the key was pressed.
    pub fn type_text(&mut self, kind: Text, text: String, scene: &Scene) {
        let unapplied = self.unapplied[kind as usize].take().unwrap_or_else(|| UnappliedText {
            text: String::new(),
            problem: None,
            is_new: true,
            start: self.editable_text(scene),
            start_layout: Some(self.layout().clone()),
            has_file_changed: false,
        });
        self.unapplied[kind as usize] = Some(UnappliedText { text, is_new: true, ..unapplied });
        self.keystrokes += 1;
    }

    pub fn discard_text(&mut self, kind: Text) {
        self.unapplied[kind as usize] = None;
    }

    pub(super) fn forget_typing(&mut self) {
        self.typed = None;
        self.unapplied = default();
    }

    /// Keeps a typed text as the layout. If the file has been reloaded or saved since the typing began, that stays the
    /// layout, and only takes the typed comments.
    fn take_layout(&mut self, typed: SceneFile, unapplied: &UnappliedText, scene: &Scene) {
        if unapplied.start_layout.as_ref().is_some_and(|start| Arc::ptr_eq(start, self.layout())) {
            self.typed = (typed.text != self.file.text).then(|| typed.into());
        } else {
            self.add_comments(&typed, &unapplied.start.text, scene);
        }
    }

    /// Adds to the layout the comments that were written into `base` to make `edited`.
    pub(super) fn add_comments(&mut self, edited: &SceneFile, base: &str, scene: &Scene) {
        let plain = self.text_of(scene);
        let plain_length = plain.text.len();
        let commented = plain.with_comments_added(edited, base);
        if commented.text.len() > plain_length {
            self.typed = Some(commented.into());
        }
    }
}

impl UnappliedText {
    /// The scene that the typing began from, with what was typed; and for the scene's text, that text.
    fn read(&self, kind: Text) -> Result<(Scene, Option<SceneFile>)> {
        match kind {
            Text::Shader => {
                wgsl::check_text(&self.text)?;
                let mut scene = self.start.scene.clone();
                scene.lighting.shader = None;
                scene.lighting.shader_text.clone_from(&self.text);
                Ok((scene, None))
            }
            Text::Scene => {
                let mut typed = SceneFile::parse(self.start.source.clone(), self.text.clone())?;
                typed.scene.adopt_identities(&self.start.scene);
                Ok((typed.scene.clone(), Some(typed)))
            }
        }
    }
}

/// Tries each text that has changed. One that works becomes an edit, and one that does not stays, with its problem.
pub fn apply_text(mut document: ResMut<Document>, mut editor: Editor, mut notices: ResMut<Notices>) {
    for kind in Text::ALL {
        let Some(unapplied) = document.unapplied[kind as usize].take_if(|unapplied| unapplied.is_new) else { continue };
        if kind == Text::Scene && unapplied.text == unapplied.start.text {
            continue;
        }
        let outcome = unapplied.read(kind).and_then(|(typed_scene, typed_text)| {
            let start = &unapplied.start.scene;
            let merged = if ***editor.scene == *start { None } else { Some(editor.scene.merged(start, &typed_scene)) };
            let has_conflict = merged.as_ref().is_some_and(|merged| merged.conflict);
            editor.refusal.0 = None;
            editor.commit(merged.map_or(typed_scene, |merged| merged.scene), Some(Gesture::Pointer));
            editor.refusal.0.take().map_or(Ok((typed_text, has_conflict)), Err)
        });
        match outcome {
            Ok((typed_text, has_conflict)) => {
                if has_conflict {
                    document.save_needs_confirmation |= unapplied.has_file_changed;
                    notices.set(Activity::Merging, Some(Diagnostic::from(msg!("typing-conflict")).warning()));
                }
                if let Some(typed_text) = typed_text {
                    document.take_layout(typed_text, &unapplied, &editor.scene);
                }
            }
            Err(problem) => {
                document.unapplied[kind as usize] =
                    Some(UnappliedText { problem: Some(problem), is_new: false, ..unapplied });
            }
        }
    }
}
