//! Handles the text that the user types into the window's editor: the scene's text, its shader's, and a student's
//! GLSL.
//!
//! The text belongs to the document from the first key press, so it counts as unsaved work even while it has an error.
//! As soon as it has none, it is *applied*: its changes become an edit of the scene. Applied scene text also becomes
//! the document's *layout*, which is the text whose comments and order of keys Save will keep.

use serde::{Deserialize, Serialize};

use super::{Document, Editor, Gesture};
use crate::app::prelude::*;
use crate::base::Message;
use crate::glsl::Stage;
use crate::scene::{import::wgsl, read::SceneFile};

/// Which of the texts is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Text {
    Scene,
    Shader,
    /// The file or the text with a student's vertex shader. It may be a program that also holds the fragment shader.
    Vertex,
    Fragment,
}

impl Text {
    pub const ALL: [Self; 4] = [Self::Scene, Self::Shader, Self::Vertex, Self::Fragment];

    pub fn of_stage(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::Vertex,
            Stage::Fragment => Self::Fragment,
        }
    }

    /// The stage of a text that is GLSL.
    pub fn stage(self) -> Option<Stage> {
        Stage::ALL.into_iter().find(|stage| Self::of_stage(*stage) == self)
    }

    pub fn title(self) -> Message {
        match self {
            Self::Scene => msg!("text-scene"),
            Self::Shader => msg!("text-shader"),
            Self::Vertex => msg!("text-vertex"),
            Self::Fragment => msg!("text-fragment"),
        }
    }
}

/// Typed text that is not yet in the scene.
#[derive(Clone)]
pub struct UnappliedText {
    pub text: String,
    /// Why the text could not be applied. It is `None` until the text has been tried.
    pub problem: Option<Diagnostic>,
    /// Whether the text has changed since it was last tried.
    pub is_new: bool,
    /// The scene and its text when the typing began. Only what differs from this was typed, so whatever else changes
    /// in the meantime is kept.
    pub(super) start: Arc<SceneFile>,
    /// The document's layout at that time. It is `None` for text that was restored from a recovery copy.
    pub(super) start_layout: Option<Arc<SceneFile>>,
    /// Whether another version of the scene's file has been loaded since.
    pub(super) has_file_changed: bool,
}

impl Document {
    pub fn unapplied(&self, kind: Text) -> Option<&UnappliedText> {
        self.unapplied[kind as usize].as_ref()
    }

    pub(super) fn unapplied_slot(&mut self, kind: Text) -> &mut Option<UnappliedText> {
        &mut self.unapplied[kind as usize]
    }

    /// The first kind of text that has been typed and is not in the scene yet.
    pub fn first_unapplied(&self) -> Option<Text> {
        Text::ALL.into_iter().find(|kind| self.unapplied(*kind).is_some())
    }

    /// Whether there is typed text that Undo could not bring back.
    pub fn has_typed_text(&self) -> bool {
        self.typed.is_some() || self.first_unapplied().is_some()
    }

    /// Whether there is typed text that [`apply_text`] has not tried yet.
    pub fn has_new_text(&self) -> bool {
        self.unapplied.iter().flatten().any(|unapplied| unapplied.is_new)
    }

    /// The scene's text for the editor. It stays exactly as it was typed, until something else changes the scene.
    pub fn editable_text(&self, scene: &Scene) -> Arc<SceneFile> {
        match &self.typed {
            Some(typed) if typed.scene == *scene => {
                Arc::new(SceneFile { scene: scene.clone(), ..SceneFile::clone(typed) })
            }
            _ => self.text_of(scene).into(),
        }
    }

    /// Stores the editor's whole text after a key press. `scene` is the one that was shown when the key was pressed.
    pub fn type_text(&mut self, kind: Text, text: String, scene: &Scene) {
        let unapplied = match self.unapplied_slot(kind).take() {
            Some(earlier) => UnappliedText { text, is_new: true, ..earlier },
            None => UnappliedText {
                text,
                problem: None,
                is_new: true,
                start: self.editable_text(scene),
                start_layout: Some(self.layout().clone()),
                has_file_changed: false,
            },
        };
        *self.unapplied_slot(kind) = Some(unapplied);
        self.keystrokes += 1;
    }

    /// Drops the text of one kind that is not in the scene yet.
    pub fn discard_text(&mut self, kind: Text) {
        *self.unapplied_slot(kind) = None;
    }

    /// Drops all unapplied text, and the comments and the layout of the text that has been applied.
    pub(super) fn forget_typing(&mut self) {
        self.typed = None;
        self.unapplied = default();
    }

    /// Makes a typed text the document's layout. If the file has been reloaded or saved since the typing began, the
    /// layout stays as it is, and only gains the typed comments.
    fn adopt_layout(&mut self, typed: SceneFile, unapplied: &UnappliedText, scene: &Scene) {
        let is_layout_unchanged =
            unapplied.start_layout.as_ref().is_some_and(|start| Arc::ptr_eq(start, self.layout()));
        if is_layout_unchanged {
            self.typed = if typed.text == self.file.text { None } else { Some(typed.into()) };
        } else {
            self.add_comments(&typed, &unapplied.start.text, scene);
        }
    }

    /// Adds to the layout the comments that `edited` has and `base_text` lacks.
    pub(super) fn add_comments(&mut self, edited: &SceneFile, base_text: &str, scene: &Scene) {
        let current = self.text_of(scene);
        let length_before = current.text.len();
        let commented = current.with_comments_added(edited, base_text);
        if commented.text.len() > length_before {
            self.typed = Some(commented.into());
        }
    }
}

/// Typed text that has been parsed without an error.
struct ParsedText {
    /// The scene that the typing began from, with the typed changes.
    scene: Scene,
    /// The typed text, if it is the scene's and not the shader's.
    layout: Option<SceneFile>,
}

impl UnappliedText {
    /// Reads the text. A typed shader is stored in the scene itself, which then no longer names a shader file.
    fn parse(&self, kind: Text) -> Result<ParsedText> {
        match kind {
            Text::Shader => {
                wgsl::check_text(&self.text)?;
                let mut scene = self.start.scene.clone();
                scene.lighting.shader = None;
                scene.lighting.shader_text.clone_from(&self.text);
                Ok(ParsedText { scene, layout: None })
            }
            // GLSL is taken even with an error, since its review reports that.
            Text::Vertex | Text::Fragment => {
                let mut scene = self.start.scene.clone();
                let index = kind.stage().unwrap_or(Stage::Vertex) as usize;
                // An empty text would stand for the file's.
                let is_emptied_file = self.text.is_empty() && scene.glsl.files[index].is_some();
                scene.glsl.texts[index] = if is_emptied_file { "\n".into() } else { self.text.clone() };
                Ok(ParsedText { scene, layout: None })
            }
            Text::Scene => {
                let mut typed = SceneFile::parse(self.start.source.clone(), self.text.clone())?;
                typed.scene.adopt_identities(&self.start.scene);
                Ok(ParsedText { scene: typed.scene.clone(), layout: Some(typed) })
            }
        }
    }
}

/// Tries each text that has changed. A text that works becomes an edit. One that does not stays, with its problem.
pub fn apply_text(mut document: ResMut<Document>, mut editor: Editor, mut notices: ResMut<Notices>) {
    for kind in Text::ALL {
        let Some(unapplied) = document.unapplied_slot(kind).take_if(|unapplied| unapplied.is_new) else { continue };
        // `start.text` is the scene's text, so only that kind can be compared with it.
        let is_back_at_start = kind == Text::Scene && unapplied.text == unapplied.start.text;
        if is_back_at_start {
            continue;
        }

        match try_text(kind, &unapplied, &mut document, &mut editor) {
            Ok(Merge::Clean) => {}
            Ok(Merge::Conflict) => {
                document.save_needs_confirmation |= unapplied.has_file_changed;
                notices.set(Activity::Merging, Some(Diagnostic::from(msg!("typing-conflict")).warning()));
            }
            Err(problem) => {
                *document.unapplied_slot(kind) =
                    Some(UnappliedText { problem: Some(problem), is_new: false, ..unapplied });
            }
        }
    }
}

/// How typed changes fitted with the other changes that were made to the scene during the typing.
enum Merge {
    Clean,
    /// Both have changed the same key, and the typed value has won.
    Conflict,
}

/// Makes an edit of a typed text. It fails if the text has an error, or if the edit is refused.
fn try_text(kind: Text, unapplied: &UnappliedText, document: &mut Document, editor: &mut Editor) -> Result<Merge> {
    let ParsedText { mut scene, layout } = unapplied.parse(kind)?;

    // If the scene has changed since the typing began, a three-way merge keeps both sets of changes.
    let mut merge = Merge::Clean;
    let start = &unapplied.start.scene;
    let current: &Scene = &editor.scene;
    if current != start {
        let merged = current.merged(start, &scene);
        if merged.conflict {
            merge = Merge::Conflict;
        }
        scene = merged.scene;
    }

    editor.refusal.0 = None;
    editor.commit(scene, Some(Gesture::Adjusting));
    if let Some(problem) = editor.refusal.0.take() {
        return Err(problem);
    }

    if let Some(layout) = layout {
        document.adopt_layout(layout, unapplied, &editor.scene);
    }
    Ok(merge)
}
