//! Between the document and the world: the keys' moves become edits, and the edited scene becomes the active one.

use std::time::Duration;

use super::{CurrentScene, Editor, Gesture, Loading, SceneAssets};
use crate::app::prelude::*;
use crate::app::world::{Pose, Steered, Steering};
use crate::scene::{Item, Origin};

pub(super) fn plugin(app: &mut App) {
    let has_changed = resource_changed::<CurrentScene>.or_eager(resource_changed::<SceneAssets>);
    app.add_systems(Update, record_moves.after(AppSystems::Play).before(AppSystems::Act));
    app.add_systems(Update, resolve.run_if(is_ready.and_then(has_changed)).in_set(AppSystems::Resolve));
}

fn record_moves(mut editor: Editor, steering: Res<Steering>, mut bodies: Query<(&Pose, &mut Steered)>) {
    let moved: Vec<Pose> =
        bodies.iter_mut().filter_map(|(pose, mut it)| std::mem::take(&mut it.moved).then_some(*pose)).collect();
    if !moved.is_empty() {
        editor.edit(Some(Gesture::Keys), |scene| {
            for object in &mut scene.objects {
                if let Some(pose) = moved.iter().find(|pose| pose.origin == Origin::Object(object.id())) {
                    object.position = pose.position;
                    object.set_orientation(pose.rotation);
                }
            }
        });
    }
    if !steering.is_active() {
        editor.history.end(Gesture::Keys);
    }
}

/// For a moment, the old picture is better than a new one that lacks what is still loading.
fn is_ready(loading: Loading) -> bool {
    !loading.reloading.is_missing_assets || loading.time().is_none_or(|time| time > Duration::from_millis(300))
}

fn resolve(scene: Res<CurrentScene>, assets: Res<SceneAssets>, mut active: ResMut<ActiveScene>) {
    active.0 = ResolvedScene::new(scene.shown.clone(), &assets, Some(&active)).into();
}
