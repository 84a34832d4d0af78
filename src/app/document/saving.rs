//! Saving the scene, without ever losing the edits or a file.

use super::{CurrentScene, Document, FilesChanged};
use crate::scene::{AssetCache, pack::pack};
use crate::{app::prelude::*, base::limits};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<SaveStatus>).add_observer(save);
    app.add_systems(Update, expire.run_if(resource_changed::<CurrentScene>).in_set(AppSystems::Resolve));
}

/// Replaces whatever is there.
#[derive(Event)]
pub struct Save(pub Source);

/// How the last save went, until that is out of date.
#[derive(Resource, Debug, Default, PartialEq)]
pub enum SaveStatus {
    #[default]
    None,
    Done,
    Failed(Diagnostic),
}

impl Document {
    /// Writes a hand-out of the scene as it is now.
    pub fn pack(&self, scene: Arc<Scene>, assets: AssetCache, output: Source) -> Job<Source> {
        let file = self.layout().clone();
        Job::loading(move || pack(&file, &scene, &assets.loaded_for(&scene)?, &output).map(|()| output.clone()))
    }

    /// Whether the scene's file holds what was never taken in, such as a version with a typo or in another encoding.
    /// That is someone's work all the same.
    pub fn save_would_overwrite(&self) -> bool {
        match self.file.source.read_text(limits::SCENE_FILE_BYTES) {
            Ok(text) => text != self.file.text && !text.trim().is_empty(),
            Err(problem) => !problem.is_absence(),
        }
    }

    fn write(&mut self, scene: &Arc<Scene>, target: Source) -> Result<()> {
        let file = self.layout().rewritten(scene, target.clone());
        file.write()?;
        *self =
            Self { stamp: target.stamp(), target, saved: scene.clone(), file: file.into(), typed: None, problem: None };
        Ok(())
    }
}

fn save(request: On<Save>, mut commands: Commands, mut document: ResMut<Document>, scene: Res<CurrentScene>) {
    let outcome = document.write(&scene, request.0.clone());
    if outcome.is_ok() {
        commands.insert_resource(Notices::default());
        commands.trigger(FilesChanged);
    }
    commands.insert_resource(outcome.map_or_else(SaveStatus::Failed, |()| SaveStatus::Done));
}

fn expire(mut status: ResMut<SaveStatus>, document: Res<Document>, scene: Res<CurrentScene>) {
    if (*status == SaveStatus::Done) == document.is_dirty(&scene) {
        *status = SaveStatus::None;
    }
}
