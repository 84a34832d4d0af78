//! Carries out the actions, or hands them to the plugins that they concern.

use super::actions::{Action, Purpose};
use super::dialogs::{ActiveDialog, Dialog};
use super::{Tab, UiState};
use crate::app::document::*;
use crate::app::viewport::{Comparison, Prober, Viewport};
use crate::app::{prelude::*, world::Spin};
use crate::scene::schema::{Datum, FileKind};
use crate::scene::{Id, Section, ShapeKind, builtin, opengl::opengl_calls};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>().add_systems(Update, (leave_scene, use_files, play).chain().in_set(AppSystems::Act));
    app.add_observer(|file: On<Interrupted>, mut actions: MessageWriter<Action>| {
        _ = actions.write(Action::Open(file.0.clone()))
    });
}

/// All that would drop unsaved edits, and the saving that it offers first.
fn leave_scene(
    mut actions: MessageReader<Action>,
    mut commands: Commands,
    (document, scene, recovery): (Res<Document>, Res<CurrentScene>, Res<Recovery>),
    (mut dialog, mut state, mut notices): (ResMut<ActiveDialog>, ResMut<UiState>, ResMut<Notices>),
) {
    for action in actions.read() {
        let (action, asks) = if let Action::Confirmed(inner) = action { (&**inner, false) } else { (action, true) };
        match action.clone() {
            Action::Open(_) | Action::Restore | Action::New | Action::Quit if asks && document.is_dirty(&scene) => {
                dialog.0 = Some(Dialog::Unsaved(action.clone()));
            }
            Action::Open(file) => commands.trigger(Open(file, None)),
            Action::Restore => {
                let open = recovery.offer.as_ref().map(|offer| Ok(Open(offer.target.clone(), Some(offer.scene()?))));
                notices.unless_failed(open).into_iter().for_each(|open| commands.trigger(open));
            }
            Action::New => {
                commands.trigger(Open(builtin::source(builtin::BLANK), None));
                state.tab = Tab::Outline;
            }
            Action::Quit => _ = commands.write_message(AppExit::Success),
            Action::Save(next) => match document.own_file().cloned() {
                Some(file) if document.save_would_overwrite() => dialog.0 = Some(Dialog::Overwrite(file, next)),
                Some(file) => save(&mut commands, file, next),
                None => dialog.0 = Some(Dialog::System(Purpose::SaveAs(next), None)),
            },
            Action::Use(Purpose::SaveAs(next), file) => save(&mut commands, file, next),
            _ => {}
        }
    }
}

/// Goes on to `next` only if that worked.
fn save(commands: &mut Commands, file: Source, next: Option<Box<Action>>) {
    commands.trigger(Save(file));
    commands.queue(|world: &mut World| {
        let next = next.filter(|_| *world.resource::<SaveStatus>() == SaveStatus::Done);
        world.write_message_batch(next.map(|next| *next));
    });
}

fn attach(
    commands: &mut Commands,
    file: Source,
    edit: impl Fn(&mut Scene, Source) -> Option<Id> + Send + Sync + 'static,
) {
    commands.trigger(Attach(file.clone(), Arc::new(move |scene| edit(scene, file.clone()))));
}

fn use_files(
    mut actions: MessageReader<Action>,
    mut commands: Commands,
    (scene, selection, state, viewport): (Res<CurrentScene>, Res<Selection>, Res<UiState>, Res<Viewport>),
    mut dialog: ResMut<ActiveDialog>,
) {
    let selection = selection.0;
    for action in actions.read().cloned() {
        let (purpose, file) = match action {
            Action::Use(purpose, file) => (purpose, file),
            Action::Choose(purpose) => return dialog.0 = Some(Dialog::System(purpose, None)),
            Action::Tell(link, left_out) => return dialog.0 = Some(Dialog::Link(link, left_out, false)),
            Action::Help(topic) => return dialog.0 = Some(Dialog::Help(topic)),
            Action::Figure => {
                return dialog.0 =
                    Some(Dialog::Figure(UVec2::new(1920, 1920 * viewport.size.y / viewport.size.x.max(1))));
            }
            Action::Export => {
                let material = scene.material_of(selection).map(|index| &scene.materials[index]);
                return dialog.0 = Some(Dialog::Code(opengl_calls(&scene, material.map(|it| (&*it.name, it.optics)))));
            }
            _ => continue,
        };
        let paintable = scene.material_of(selection).or(scene.object_of(selection)).is_some();
        let compare = Action::Compare(Comparison::File(file.clone()));
        match (purpose, FileKind::of(&file)) {
            (Purpose::Reference, _) => _ = commands.write_message(compare),
            (Purpose::Open, FileKind::Image) if state.tab == Tab::Compare => _ = commands.write_message(compare),
            (Purpose::Open, FileKind::Image) if paintable => {
                attach(&mut commands, file, move |scene, file| scene.paint(selection, file).then_some(selection?));
            }
            (Purpose::Open, FileKind::Shader) | (Purpose::Key(.., FileKind::Shader), _) => {
                attach(&mut commands, file, |scene, file| {
                    scene.lighting.use_shader(file);
                    None
                })
            }
            (Purpose::Open | Purpose::Course, _) => _ = commands.write_message(Action::Open(file)),
            (Purpose::NewModel, _) => {
                attach(&mut commands, file, |scene, file| Some(scene.add_object(ShapeKind::Mesh, Some(file))))
            }
            (Purpose::Key(owner, key, kind), _) => attach(&mut commands, file, move |scene, file| {
                let table = scene.table(owner.map_or(Some(Section::Lighting), |id| scene.find(id))?);
                if kind == FileKind::Model {
                    table.set("shape", &Datum::Text("mesh".into()), &file).ok()?;
                }
                table.set(key, &Datum::File(Some(file.clone())), &file).ok().and(None)
            }),
            (Purpose::SaveAs(_) | Purpose::Screenshot | Purpose::Figure(_) | Purpose::Pack, _) => {}
        }
    }
}

fn play(
    mut actions: MessageReader<Action>,
    mut commands: Commands,
    mut spin: ResMut<Spin>,
    (mut selection, mut prober, mut state): (ResMut<Selection>, ResMut<Prober>, ResMut<UiState>),
) {
    for action in actions.read().cloned() {
        match action {
            Action::Edit(edit) => commands.trigger(edit),
            Action::Deselect => (*selection, *prober) = default(),
            Action::Pause => spin.paused ^= true,
            Action::Step => spin.step(),
            Action::Reset => {
                commands.trigger(Edit::ResetPlaces);
                *spin = Spin { paused: spin.paused, ..default() };
            }
            Action::TogglePanels => state.hides_panels ^= !state.is_embedded,
            Action::Show(tab) => state.tab = tab,
            Action::Compare(comparison) => {
                match comparison {
                    // Someone else's picture shows the scene at its start, as `render` does.
                    Comparison::File(_) => *spin = Spin { paused: true, ..default() },
                    Comparison::None => {}
                    _ => spin.paused = true,
                }
                commands.insert_resource(comparison);
            }
            _ => {}
        }
    }
}
