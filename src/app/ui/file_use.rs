//! Puts a chosen or dropped file to use in the open scene: as a model, a texture or a shader.

use super::UiState;
use super::actions::{Action, FileKey, Purpose};
use super::dispatch::ActionSystems;
use crate::app::document::{Attach, CurrentScene, Document, Selection};
use crate::app::prelude::*;
use crate::app::viewport::Comparison;
use crate::scene::import::glsl;
use crate::scene::schema::{FileKind, KeyValue};
use crate::scene::{Id, Section, ShapeKind};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FileToUse>();
    app.add_systems(Update, use_files.in_set(ActionSystems::Serve));
}

/// A request to read a file and use it.
#[derive(Message)]
pub struct FileToUse {
    pub file: Source,
    pub role: FileRole,
}

/// What a file is to become in the scene.
pub enum FileRole {
    /// The file's kind decides. A file that has no use in the open scene is opened in its place.
    ByKind,
    NewModel,
    /// It replaces this missing file.
    InPlaceOf(Source),
    ValueOf(FileKey),
}

/// Everything that decides what an image is for.
#[derive(SystemParam)]
struct ImageContext<'w> {
    scene: Res<'w, CurrentScene>,
    selection: Res<'w, Selection>,
    state: Res<'w, UiState>,
    document: Res<'w, Document>,
    comparison: Res<'w, Comparison>,
}

impl ImageContext<'_> {
    fn is_checking_pictures(&self) -> bool {
        self.state.tab.compares() || self.document.is_homework() || matches!(*self.comparison, Comparison::File(_))
    }

    /// Whether there is a material or an object that could take a texture.
    fn can_take_texture(&self) -> bool {
        self.scene.material_of(self.selection.0).is_some() || self.scene.object_of(self.selection.0).is_some()
    }
}

fn use_files(mut requests: MessageReader<FileToUse>, mut commands: Commands, context: ImageContext) {
    for request in requests.read() {
        let file = request.file.clone();
        match &request.role {
            FileRole::ByKind => use_by_kind(&mut commands, file, &context),
            FileRole::NewModel => attach(&mut commands, file, add_model),
            FileRole::InPlaceOf(missing) => {
                let missing = missing.clone();
                attach(&mut commands, file, move |scene, file| {
                    scene.replace_file(&missing, &file);
                    None
                });
            }
            FileRole::ValueOf(FileKey { kind: FileKind::Shader, .. }) => attach(&mut commands, file, use_shader),
            &FileRole::ValueOf(key) => attach(&mut commands, file, move |scene, file| {
                set_key(scene, key, file);
                None
            }),
        }
    }
}

fn use_by_kind(commands: &mut Commands, file: Source, context: &ImageContext) {
    match FileKind::of(&file) {
        // A round of practice is not the user's to change, so the file is shown as if the lab had been started with it.
        _ if context.document.is_practice() => drop(commands.write_message(Action::open(file))),
        FileKind::Image if context.is_checking_pictures() => {
            commands.write_message(Action::UseFile(Purpose::StudentPicture, file));
        }
        FileKind::Image if context.can_take_texture() => {
            let selection = context.selection.0;
            attach(
                commands,
                file,
                move |scene, file| if scene.set_texture(selection, file) { selection } else { None },
            );
        }
        FileKind::Shader => attach(commands, file, use_shader),
        FileKind::Glsl => match glsl::with_partner(&file) {
            Ok(files) => attach(commands, file, move |scene, _| {
                files.iter().for_each(|(file, stages)| scene.glsl.use_file(file, stages));
                None
            }),
            Err(problem) => commands
                .queue(move |world: &mut World| world.resource_mut::<Notices>().post(Activity::Opening, problem)),
        },
        FileKind::Scene | FileKind::Model | FileKind::Image => {
            commands.write_message(Action::open(file));
        }
    }
}

/// Loads `file` in the background, and makes the edit only if that works. The edit returns what to select, or `None`
/// to leave the selection alone.
fn attach(
    commands: &mut Commands,
    file: Source,
    edit: impl Fn(&mut Scene, Source) -> Option<Id> + Send + Sync + 'static,
) {
    commands.trigger(Attach(file.clone(), Arc::new(move |scene| edit(scene, file.clone()))));
}

fn add_model(scene: &mut Scene, file: Source) -> Option<Id> {
    Some(scene.add_object(ShapeKind::Mesh, Some(file)))
}

fn use_shader(scene: &mut Scene, file: Source) -> Option<Id> {
    scene.lighting.use_shader(file);
    None
}

/// Gives a key its file. The key's owner may have been deleted or changed while the file loaded, and then this does
/// nothing.
fn set_key(scene: &mut Scene, key: FileKey, file: Source) {
    let section = match key.owner {
        Some(id) => scene.find(id),
        None => Some(Section::Lighting),
    };
    let Some(section) = section else { return };
    if key.name == "texture" {
        scene.set_texture(key.owner, file);
        return;
    }
    let table = scene.table(section);

    // An object has a key for its model only once its shape is a mesh.
    if key.kind == FileKind::Model && table.set("shape", &KeyValue::Text("mesh".into()), &file).is_err() {
        return;
    }
    table.set(key.name, &KeyValue::File(Some(file.clone())), &file).ok();
}
