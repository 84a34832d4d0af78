//! Saving the scene, without ever losing the edits or a file.

use super::{CurrentScene, Document, Editor, FilesChanged, Viewpoint};
use crate::scene::AssetCache;
use crate::scene::pack::{Packed, pack};
use crate::{app::prelude::*, base::limits};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<SaveStatus>).add_observer(save);
    let has_changed = resource_changed::<CurrentScene>.or_eager(resource_changed::<Document>);
    app.add_systems(Update, expire.run_if(has_changed).in_set(AppSystems::Resolve));
}

/// Replaces whatever is there.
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
    /// Writes a hand-out of the scene as it is now.
    pub fn pack(&self, scene: Arc<Scene>, assets: AssetCache, output: Source) -> Job<Source> {
        let file = self.layout().clone();
        Job::loading(move || {
            let assets = assets.loaded_for(&scene)?;
            pack(&[Packed { file: &file, scene: &scene, assets: &assets }], &output).map(|()| output.clone())
        })
    }

    /// Whether the scene's file holds what was never taken in, such as a version with a typo or in another encoding.
    /// That is someone's work all the same.
    pub fn save_would_overwrite(&self) -> bool {
        match self.file.source.read_text(limits::SCENE_FILE_BYTES) {
            Ok(text) => (self.save_needs_confirmation || text != self.file.text) && !text.trim().is_empty(),
            Err(problem) => !problem.is_missing_or_empty_file(),
        }
    }

    fn write(&mut self, scene: &Arc<Scene>, target: Source) -> Result<()> {
        let file = self.layout().rewritten(scene, target.clone());
        file.write()?;
        let saved = Self::new(target.clone(), file, scene.clone(), target.stamp());
        *self = Self { unapplied: std::mem::take(&mut self.unapplied), keystrokes: self.keystrokes, ..saved };
        Ok(())
    }
}

/// The file gets the camera as it is seen, so that is its home from now on, through Undo too.
fn keep_view(editor: &mut Editor) {
    if let Some(old_home) = editor.scene.home.take() {
        let new_home = Viewpoint::of(&editor.scene.camera);
        let moved = |version: &Scene| (Viewpoint::of(&version.camera) == old_home).then(|| new_home.applied_to(version));
        editor.history.rewrite(|version| moved(version).filter(|moved| moved.validate().is_ok()));
    }
}

fn save(
    request: On<Save>,
    mut commands: Commands,
    mut document: ResMut<Document>,
    mut editor: Editor,
    mut status: ResMut<SaveStatus>,
    mut notices: ResMut<Notices>,
) {
    if let Err(problem) = document.write(&editor.scene, request.0.clone()) {
        *status = SaveStatus::Failed(problem);
        return;
    }
    keep_view(&mut editor);
    *notices = default();
    *status = SaveStatus::Done;
    if let Some(kind) = document.first_unapplied() {
        *status = SaveStatus::None;
        notices.post(
            Activity::Saving,
            Diagnostic::new(&request.0, msg!("saved-without-text", text = kind.title())).warning(),
        );
    }
    commands.trigger(FilesChanged);
}

fn expire(
    mut status: ResMut<SaveStatus>,
    mut notices: ResMut<Notices>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
) {
    if document.first_unapplied().is_none() {
        notices.set(Activity::Saving, None);
    }
    if (*status == SaveStatus::Done) == document.is_dirty(&scene) {
        *status = SaveStatus::None;
    }
}
