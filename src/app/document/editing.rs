//! The selection, and the one way in which an edit is made.

use super::{CurrentScene, Document, Gesture, History, SceneAssets};
use crate::app::prelude::*;
use crate::base::Message;
use crate::scene::{Id, Section};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((per_scene::<History>, per_scene::<Selection>, per_scene::<Refusal>, per_scene::<Deletion>));
    app.add_observer(apply);
    app.add_systems(Update, deselect_deleted_item.run_if(resource_changed::<CurrentScene>).in_set(AppSystems::Resolve));
}

#[derive(Resource, Default)]
pub struct Selection(pub Option<Id>);

/// Why the last edit was not taken.
#[derive(Resource, Default)]
pub struct Refusal(pub Option<Diagnostic>);

/// What was last deleted, and the scene that this left.
#[derive(Resource, Default)]
pub struct Deletion(Option<(Message, Arc<Scene>)>);

impl Deletion {
    /// None once the scene has changed again.
    pub fn message(&self, scene: &CurrentScene) -> Option<&Message> {
        self.0.as_ref().filter(|(_, left)| Arc::ptr_eq(left, scene)).map(|(message, _)| message)
    }
}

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
        if edited == *self.scene.shown {
            return;
        }
        let checked = edited.validate().map_err(|fault| fault.describe(&edited));
        self.refusal.0 = checked.and_then(|()| self.assets.check_size(&edited)).err();
        if self.refusal.0.is_none() {
            let before = self.scene.authored();
            self.scene.set_shown(edited);
            self.history.record(before, &self.scene.authored(), gesture);
        }
    }

    fn step_history(&mut self, step: fn(&mut History, &mut Arc<Scene>)) {
        let mut scene = self.scene.authored();
        step(&mut self.history, &mut scene);
        self.scene.set_authored(scene);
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
    /// Goes back to the file's scene, in a step that can be undone, and drops any typed text, which cannot.
    Revert,
    /// Puts the camera and the steered objects back where the file has them.
    ResetPlaces,
    Duplicate,
    Delete,
}

fn apply(
    edit: On<Edit>,
    mut editor: Editor,
    mut document: ResMut<Document>,
    mut selection: ResMut<Selection>,
    mut deletion: ResMut<Deletion>,
    mut notices: ResMut<Notices>,
) {
    match *edit {
        Edit::Undo => {
            editor.step_history(History::undo);
            notices.set(Activity::Merging, None);
        }
        Edit::Redo => editor.step_history(History::redo),
        Edit::Revert => {
            editor.scene.return_home();
            editor.commit(Scene::clone(&document.saved), None);
            document.forget_typing();
        }
        Edit::ResetPlaces => {
            editor.scene.return_home();
            editor.edit(None, |scene| scene.copy_places_from(&document.saved));
        }
        Edit::Delete => {
            let Some(id) = selection.0 else { return };
            let message = deletion_message(&editor.scene, id);
            editor.edit(None, |scene| scene.delete(id));
            deletion.0 = message.map(|message| (message, editor.scene.shown.clone()));
        }
        Edit::Duplicate => {
            let copy = editor.edit(None, |scene| scene.duplicate(selection.0?));
            selection.0 = copy.filter(|copy| editor.scene.find(*copy).is_some()).or(selection.0);
        }
    }
}

fn deletion_message(scene: &Scene, id: Id) -> Option<Message> {
    Some(match scene.find(id)? {
        Section::Material(index) => msg!("deleted-material", name = scene.materials[index].name),
        Section::Light(index) => msg!("deleted", name = scene.lights[index].label(index)),
        Section::Object(index) => msg!("deleted", name = scene.objects[index].label()),
        _ => return None,
    })
}

fn deselect_deleted_item(scene: Res<CurrentScene>, mut selection: ResMut<Selection>) {
    selection.0.take_if(|id| scene.find(*id).is_none());
}
