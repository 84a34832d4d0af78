//! Saves the scene, without ever losing the edits or a file.

use super::{CurrentScene, Document, Editor, FilesChanged, Viewpoint};
use crate::scene::AssetCache;
use crate::scene::pack::{Packed, pack};
use crate::{app::prelude::*, base::limits};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<SaveStatus>).add_observer(save);
    let has_changed = resource_changed::<CurrentScene>.or_eager(resource_changed::<Document>);
    app.add_systems(Update, clear_outdated_status.run_if(has_changed).in_set(AppSystems::Resolve));
}

/// A request to save the scene to a file. It replaces that file without asking.
#[derive(Event)]
pub struct Save(pub Source);

/// How the last save went, until that is out of date.
#[derive(Resource, Debug, Default, PartialEq)]
pub enum SaveStatus {
    #[default]
    None,
    /// All of the work is in the file.
    Done,
    Failed(Diagnostic),
}

impl Document {
    /// Starts a job that writes a hand-out: a zip file with the scene and all that it uses. The job returns `output`.
    pub fn pack(&self, scene: Arc<Scene>, assets: AssetCache, output: Source) -> Job<Source> {
        let file = self.layout().clone();
        let scene = self.without_step_setup(&scene);
        Job::loading(move || {
            let assets = assets.loaded_for(&scene)?;
            pack(&[Packed { file: &file, scene: &scene, assets: &assets }], &output)?;
            Ok(output.clone())
        })
    }

    /// Whether saving would destroy something in the scene's file that the window does not have, such as a version with
    /// a typo or in another encoding. That is still someone's work.
    pub fn save_would_overwrite(&self) -> bool {
        match self.file.source.read_text(limits::SCENE_FILE_BYTES) {
            Ok(text) if text.trim().is_empty() => false,
            Ok(text) => self.save_needs_confirmation || text != self.file.text,
            Err(problem) => !problem.is_missing_or_empty_file(),
        }
    }

    /// Writes the scene to `target`, which then becomes the document's file. Unapplied text stays as it is.
    fn write(&mut self, scene: &Arc<Scene>, target: Source) -> Result<()> {
        let scene = &self.without_step_setup(scene);
        let file = self.layout().rewritten(scene, target.clone());
        file.write()?;
        let saved = Self::new(target.clone(), file, scene.clone(), target.stamp());
        let unapplied = std::mem::take(&mut self.unapplied);
        *self = Self { unapplied, keystrokes: self.keystrokes, step: self.step.take(), ..saved };
        Ok(())
    }
}

/// The saved file has the camera where the user sees it, so that viewpoint becomes the camera's home. The versions in
/// the history get the new home too, so that Undo does not move the camera back.
fn make_view_the_home(editor: &mut Editor) {
    let Some(old_home) = editor.scene.home.take() else { return };
    let new_home = Viewpoint::of(&editor.scene.camera);
    editor.history.rewrite(|version| {
        if Viewpoint::of(&version.camera) != old_home {
            return None;
        }
        let moved = new_home.applied_to(version);
        if moved.validate().is_ok() { Some(moved) } else { None }
    });
}

fn save(
    request: On<Save>,
    mut commands: Commands,
    mut document: ResMut<Document>,
    mut editor: Editor,
    mut status: ResMut<SaveStatus>,
    mut notices: ResMut<Notices>,
) {
    let target = &request.0;
    if let Err(problem) = document.write(&editor.scene, target.clone()) {
        *status = SaveStatus::Failed(problem);
        return;
    }

    make_view_the_home(&mut editor);
    *notices = default();
    match document.first_unapplied() {
        None => *status = SaveStatus::Done,
        Some(kind) => {
            *status = SaveStatus::None;
            let warning = Diagnostic::new(target, msg!("saved-without-text", text = kind.title())).warning();
            notices.post(Activity::Saving, warning);
        }
    }
    commands.trigger(FilesChanged);
}

/// Takes back what was said about the last save, once that is no longer true or no longer matters.
fn clear_outdated_status(
    mut status: ResMut<SaveStatus>,
    mut notices: ResMut<Notices>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
) {
    if document.first_unapplied().is_none() {
        notices.set(Activity::Saving, None);
    }

    let has_unsaved_work = document.is_dirty(&scene);
    let is_outdated = match *status {
        SaveStatus::Done => has_unsaved_work,
        SaveStatus::None | SaveStatus::Failed(_) => !has_unsaved_work,
    };
    if is_outdated {
        *status = SaveStatus::None;
    }
}
