//! Connects the document with the world: moves made with the keys become edits, and the edited scene becomes the
//! [`ActiveScene`] that is drawn.

use std::time::Duration;

use super::{CurrentScene, Editor, Gesture, Loading, PreviewAssets, SceneAssets};
use crate::app::prelude::*;
use crate::app::world::{Pose, Steered, Steering};
use crate::scene::{Item, Origin};

/// How long the old picture stays while assets are loading. For a moment, it is better than a new picture that lacks
/// them.
const MAX_WAIT_FOR_ASSETS: Duration = Duration::from_millis(300);

pub(super) fn plugin(app: &mut App) {
    let has_changed = resource_changed::<CurrentScene>.or_eager(resource_changed::<SceneAssets>);
    app.add_systems(Update, record_moves.after(AppSystems::Play).before(AppSystems::Act));
    app.add_systems(Update, resolve.run_if(is_ready_to_resolve.and_then(has_changed)).in_set(AppSystems::Resolve));
}

/// Writes the poses of the bodies that the keys have moved into the scene, as an edit.
fn record_moves(mut editor: Editor, steering: Res<Steering>, mut bodies: Query<(&Pose, &mut Steered)>) {
    let mut moved_poses = Vec::new();
    for (pose, mut steered) in &mut bodies {
        if std::mem::take(&mut steered.moved) {
            moved_poses.push(*pose);
        }
    }

    if !moved_poses.is_empty() {
        editor.edit(Some(Gesture::Steering), |scene| move_objects(scene, &moved_poses));
    }
    if !steering.is_active() {
        editor.history.end(Gesture::Steering);
    }
}

fn move_objects(scene: &mut Scene, poses: &[Pose]) {
    for object in &mut scene.objects {
        if let Some(pose) = poses.iter().find(|pose| pose.origin == Origin::Object(object.id())) {
            object.position = pose.position;
            object.set_orientation(pose.rotation);
        }
    }
}

fn is_ready_to_resolve(loading: Loading, preview: Option<Res<PreviewAssets>>) -> bool {
    let has_waited = !loading.is_missing_assets() || loading.time().is_none_or(|time| time > MAX_WAIT_FOR_ASSETS);
    has_waited && preview.is_none()
}

/// Joins the shown scene with its loaded files.
fn resolve(scene: Res<CurrentScene>, assets: Res<SceneAssets>, mut active: ResMut<ActiveScene>) {
    active.0 = ResolvedScene::new(scene.shown.clone(), &assets, Some(&active)).into();
}
