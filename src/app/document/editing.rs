//! The scene as edited, the selection, and the one way in which an edit is made.

use super::{Document, Gesture, History, SceneAssets};
use crate::{app::prelude::*, scene::Id};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((per_scene::<History>, per_scene::<Selection>, per_scene::<Refusal>)).add_observer(apply);
    app.add_systems(Update, drop_deleted.run_if(resource_changed::<CurrentScene>).in_set(AppSystems::Resolve));
}

#[derive(Resource, Deref)]
pub struct CurrentScene(pub(super) Arc<Scene>);

#[derive(Resource, Default)]
pub struct Selection(pub Option<Id>);

/// Why the last edit was not taken.
#[derive(Resource, Default)]
pub struct Refusal(pub Option<Diagnostic>);

#[derive(SystemParam)]
pub struct Editor<'w> {
    pub scene: ResMut<'w, CurrentScene>,
    pub history: ResMut<'w, History>,
    pub refusal: ResMut<'w, Refusal>,
    pub(super) assets: ResMut<'w, SceneAssets>,
}

impl Editor<'_> {
    /// Takes an edited copy of the scene, unless that is no longer valid.
    pub fn commit(&mut self, edited: Scene, gesture: Option<Gesture>) {
        if edited != *self.scene.0 {
            let checked = edited.validate().map_err(|fault| fault.describe(&edited));
            self.refusal.0 = checked.and_then(|()| self.assets.check_size(&edited)).err();
            if self.refusal.0.is_none() {
                self.history.record(std::mem::replace(&mut self.scene.0, edited.into()), gesture);
            }
        }
    }

    pub fn edit<T>(&mut self, gesture: Option<Gesture>, change: impl FnOnce(&mut Scene) -> T) -> T {
        let mut edited = Scene::clone(&self.scene);
        let result = change(&mut edited);
        self.commit(edited, gesture);
        result
    }
}

#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Undo,
    Redo,
    /// Goes back to the file's scene, in a step that can be undone.
    Revert,
    /// Puts the camera and the steered objects back where the file has them.
    ResetPlaces,
    Duplicate,
    Delete,
}

fn apply(edit: On<Edit>, mut editor: Editor, mut document: ResMut<Document>, mut selection: ResMut<Selection>) {
    match *edit {
        Edit::Undo => editor.history.undo(&mut editor.scene.0),
        Edit::Redo => editor.history.redo(&mut editor.scene.0),
        Edit::Revert => {
            editor.commit(Scene::clone(&document.saved), None);
            document.typed = None;
        }
        Edit::ResetPlaces => editor.edit(None, |scene| scene.copy_places_from(&document.saved)),
        Edit::Delete => editor.edit(None, |scene| selection.0.into_iter().for_each(|id| scene.delete(id))),
        Edit::Duplicate => {
            let copy = editor.edit(None, |scene| scene.duplicate(selection.0?));
            selection.0 = copy.filter(|copy| editor.scene.find(*copy).is_some()).or(selection.0);
        }
    }
}

fn drop_deleted(scene: Res<CurrentScene>, mut selection: ResMut<Selection>) {
    selection.0.take_if(|id| scene.find(*id).is_none());
}
