//! [`Editor`], through which every edit is made, and the commands of the Edit menu.

use super::{CurrentScene, Document, Gesture, History, SceneAssets};
use crate::app::prelude::*;
use crate::base::Message;
use crate::scene::{Id, Section};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((per_scene::<History>, per_scene::<Selection>, per_scene::<Refusal>, per_scene::<Deletion>));
    app.add_observer(apply_edit);
    app.add_systems(Update, deselect_deleted_item.run_if(resource_changed::<CurrentScene>).in_set(AppSystems::Resolve));
}

/// The light, material or object that the user has selected.
#[derive(Resource, Default)]
pub struct Selection(pub Option<Id>);

/// Why the last edit was refused, if it was.
#[derive(Resource, Default)]
pub struct Refusal(pub Option<Diagnostic>);

/// Remembers the last deletion, so that the window can say what was deleted.
#[derive(Resource, Default)]
pub struct Deletion(Option<DeletedItem>);

struct DeletedItem {
    message: Message,
    /// The scene just after the deletion.
    scene_after: Arc<Scene>,
}

impl Deletion {
    /// Says what was deleted. Returns `None` once the scene has changed again.
    pub fn message(&self, scene: &CurrentScene) -> Option<&Message> {
        let deleted = self.0.as_ref()?;
        if Arc::ptr_eq(&deleted.scene_after, scene) { Some(&deleted.message) } else { None }
    }
}

/// The system parameter for editing the scene. It validates each edit, and records it in the history.
#[derive(SystemParam)]
pub struct Editor<'w> {
    pub scene: ResMut<'w, CurrentScene>,
    pub history: ResMut<'w, History>,
    pub refusal: ResMut<'w, Refusal>,
    pub(super) assets: ResMut<'w, SceneAssets>,
}

impl Editor<'_> {
    /// Replaces the shown scene with an edited copy. If the copy is not valid, it sets [`Refusal`] and changes nothing
    /// else.
    pub fn commit(&mut self, edited: Scene, gesture: Option<Gesture>) {
        if edited == *self.scene.shown {
            return;
        }
        self.refusal.0 = self.check(&edited).err();
        if self.refusal.0.is_some() {
            return;
        }

        let before = self.scene.authored();
        self.scene.set_shown(edited);
        self.history.record(before, &self.scene.authored(), gesture);
    }

    /// Runs `change` on a copy of the scene, commits the copy, and returns what `change` returned.
    pub fn edit<T>(&mut self, gesture: Option<Gesture>, change: impl FnOnce(&mut Scene) -> T) -> T {
        let mut edited = Scene::clone(&self.scene);
        let result = change(&mut edited);
        self.commit(edited, gesture);
        result
    }

    /// Fails if the scene is not valid, or is too large with the models that it uses.
    fn check(&self, scene: &Scene) -> Result<()> {
        scene.validate().map_err(|fault| fault.describe(scene))?;
        self.assets.check_size(scene)
    }

    fn undo(&mut self) {
        let mut scene = self.scene.authored();
        self.history.undo(&mut scene);
        self.scene.set_authored(scene);
    }

    fn redo(&mut self) {
        let mut scene = self.scene.authored();
        self.history.redo(&mut scene);
        self.scene.set_authored(scene);
    }
}

/// A request for one of the editing commands.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Undo,
    Redo,
    /// Goes back to the file's scene, which can be undone. It also drops any typed text, which cannot be undone.
    Revert,
    /// Puts the camera and the steered objects back where the file has them.
    ResetPlaces,
    /// Copies the selected item, and selects the copy.
    Duplicate,
    /// Deletes the selected item.
    Delete,
}

fn apply_edit(
    edit: On<Edit>,
    mut editor: Editor,
    mut document: ResMut<Document>,
    mut selection: ResMut<Selection>,
    mut deletion: ResMut<Deletion>,
    mut notices: ResMut<Notices>,
) {
    match *edit {
        Edit::Undo => {
            editor.undo();
            notices.set(Activity::Merging, None);
        }
        Edit::Redo => editor.redo(),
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
            deletion.0 = message.map(|message| DeletedItem { message, scene_after: editor.scene.shown.clone() });
        }
        Edit::Duplicate => {
            let copy = editor.edit(None, |scene| scene.duplicate(selection.0?));
            // The copy is not in the scene if the edit was refused.
            let accepted_copy = copy.filter(|id| editor.scene.find(*id).is_some());
            selection.0 = accepted_copy.or(selection.0);
        }
    }
}

fn deletion_message(scene: &Scene, id: Id) -> Option<Message> {
    match scene.find(id)? {
        Section::Material(index) => {
            Some(msg!("deleted-material", name = scene.translated_name(&scene.materials[index].name)))
        }
        Section::Light(index) => Some(msg!("deleted", name = scene.translated_name(&scene.lights[index].label(index)))),
        Section::Object(index) => Some(msg!("deleted", name = scene.translated_name(&scene.objects[index].label()))),
        _ => None,
    }
}

fn deselect_deleted_item(scene: Res<CurrentScene>, mut selection: ResMut<Selection>) {
    selection.0.take_if(|id| scene.find(*id).is_none());
}
