//! Carries out the actions, or hands them to the plugins that they concern.

use super::actions::{Action, Purpose};
use super::dialogs::{ActiveDialog, Dialog};
use super::{Tab, UiState, export::Exporting};
use crate::app::document::*;
use crate::app::viewport::{Comparison, Prober, Viewport};
use crate::app::{prelude::*, world::Spin};
use crate::scene::schema::{FileKind, KeyValue};
use crate::scene::{Id, Section, ShapeKind, builtin, opengl::opengl_calls};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>().add_systems(Update, (leave_scene, use_files, play).chain().in_set(AppSystems::Act));
    app.add_observer(|interrupted: On<Interrupted>, mut actions: MessageWriter<Action>| {
        actions.write(interrupted.0.clone().map_or(Action::Restore, Action::Open));
    });
}

/// What an action might lose.
#[derive(SystemParam)]
struct Work<'w> {
    document: Res<'w, Document>,
    scene: Res<'w, CurrentScene>,
    exporting: Res<'w, Exporting>,
}

impl Work<'_> {
    /// The question to ask first, if an action would lose work.
    fn question_before(&self, action: &Action) -> Option<Dialog> {
        match action {
            _ if action.leaves_scene() && self.exporting.is_busy() => Some(Dialog::Exporting(action.clone())),
            _ if action.leaves_scene() && self.document.is_dirty(&self.scene) => Some(Dialog::Unsaved(action.clone())),
            Action::Edit(Edit::Revert) if self.document.has_typed_text() => Some(Dialog::Revert),
            _ => None,
        }
    }
}

/// All that would drop unsaved work, and the saving that it offers first.
fn leave_scene(
    mut actions: MessageReader<Action>,
    mut commands: Commands,
    work: Work,
    recovery: Res<Recovery>,
    mut dialog: ResMut<ActiveDialog>,
    mut state: ResMut<UiState>,
    mut notices: ResMut<Notices>,
) {
    let document = &work.document;
    for action in actions.read() {
        if let Some(question) = work.question_before(action) {
            dialog.0 = Some(question);
            continue;
        }
        let action = if let Action::Confirmed(inner) = action { &**inner } else { action };
        match action.clone() {
            Action::Open(request) => commands.trigger(request),
            Action::Restore => {
                let found = notices.unless_failed(Activity::Opening, recovery.offer.as_ref().map(AbandonedEdits::work));
                found.into_iter().for_each(|work| commands.trigger(Restore(work.into())));
            }
            Action::Edit(Edit::Revert) => commands.trigger(Edit::Revert),
            Action::ChooseFile(purpose) if purpose.writes().is_empty() => notices.set(Activity::Opening, None),
            Action::New => {
                commands.trigger(Open::file(builtin::source(builtin::BLANK)));
                state.tab = Tab::Outline;
            }
            Action::Quit => _ = commands.write_message(AppExit::Success),
            Action::Save(next) => match document.own_file().cloned() {
                Some(file) if document.save_would_overwrite() => dialog.0 = Some(Dialog::Overwrite(file, next)),
                Some(file) => save(&mut commands, file, next),
                None => dialog.0 = Some(Dialog::System(Purpose::SaveAs(next), None)),
            },
            Action::UseFile(Purpose::SaveAs(next), file) => save(&mut commands, file, next),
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
    document: Res<Document>,
    comparison: Res<Comparison>,
    mut dialog: ResMut<ActiveDialog>,
) {
    let selection = selection.0;
    let checks_pictures =
        state.tab == Tab::Compare || document.is_homework() || matches!(*comparison, Comparison::File(_));
    for action in actions.read().cloned() {
        let (purpose, file) = match action {
            Action::UseFile(purpose, file) => (purpose, file),
            Action::ChooseFile(purpose) => return dialog.0 = Some(Dialog::System(purpose, None)),
            Action::ShowLink(link, left_out) => return dialog.0 = Some(Dialog::Link(link, left_out, false)),
            Action::ShowHelp(topic) => return dialog.0 = Some(Dialog::Help(topic)),
            Action::AskFigureSize => {
                return dialog.0 =
                    Some(Dialog::Figure(UVec2::new(1920, 1920 * viewport.size.y / viewport.size.x.max(1))));
            }
            Action::ShowOpenGlCode => {
                let material = scene.material_of(selection).map(|index| &scene.materials[index]);
                return dialog.0 = Some(Dialog::Code(opengl_calls(&scene, material.map(|it| (&*it.name, it.optics)))));
            }
            _ => continue,
        };
        let paintable = scene.material_of(selection).or(scene.object_of(selection)).is_some();
        let compare = [Action::ShowTab(Tab::Compare), Action::Compare(Comparison::File(file.clone()))];
        match (purpose, FileKind::of(&file)) {
            (Purpose::StudentPicture, _) => commands.queue(|world: &mut World| _ = world.write_message_batch(compare)),
            (Purpose::Open, FileKind::Image) if checks_pictures => {
                commands.write_message(Action::UseFile(Purpose::StudentPicture, file));
            }
            (Purpose::Supply(missing), _) => attach(&mut commands, file, move |scene, file| {
                scene.replace_file(&missing, &file);
                None
            }),
            (Purpose::Open, FileKind::Image) if paintable => {
                attach(&mut commands, file, move |scene, file| scene.paint(selection, file).then_some(selection?));
            }
            (Purpose::Open, FileKind::Shader) | (Purpose::Key(.., FileKind::Shader), _) => {
                attach(&mut commands, file, |scene, file| {
                    scene.lighting.use_shader(file);
                    None
                })
            }
            (Purpose::Open | Purpose::LessonFolder, _) => _ = commands.write_message(Action::open(file)),
            (Purpose::NewModel, _) => {
                attach(&mut commands, file, |scene, file| Some(scene.add_object(ShapeKind::Mesh, Some(file))))
            }
            (Purpose::Key(owner, key, kind), _) => attach(&mut commands, file, move |scene, file| {
                let table = scene.table(owner.map_or(Some(Section::Lighting), |id| scene.find(id))?);
                if kind == FileKind::Model {
                    table.set("shape", &KeyValue::Text("mesh".into()), &file).ok()?;
                }
                table.set(key, &KeyValue::File(Some(file.clone())), &file).ok().and(None)
            }),
            (Purpose::SaveAs(_) | Purpose::Screenshot | Purpose::Figure(_) | Purpose::Pack, _) => {}
        }
    }
}

fn play(
    mut actions: MessageReader<Action>,
    mut commands: Commands,
    mut spin: ResMut<Spin>,
    mut scene: ResMut<CurrentScene>,
    (mut selection, mut prober, mut state): (ResMut<Selection>, ResMut<Prober>, ResMut<UiState>),
) {
    for action in actions.read().cloned() {
        match action {
            // It may need a question first, so `leave_scene` has it.
            Action::Edit(Edit::Revert) => {}
            Action::Edit(edit) => commands.trigger(edit),
            Action::Deselect => (*selection, *prober) = default(),
            Action::TogglePause => spin.paused ^= true,
            Action::Step => spin.step(),
            Action::Reset => {
                commands.trigger(Edit::ResetPlaces);
                *spin = Spin { paused: spin.paused, ..default() };
            }
            Action::TogglePanels => state.hides_panels ^= !state.is_embedded,
            Action::ShowTab(tab) => state.tab = tab,
            Action::Compare(comparison) => {
                match comparison {
                    // Someone else's picture is judged from the scene's own camera, and finds its own spin.
                    Comparison::File(_) => {
                        scene.return_home();
                        *spin = Spin { paused: true, ..default() };
                    }
                    Comparison::None => {}
                    _ => spin.paused = true,
                }
                commands.insert_resource(comparison);
            }
            _ => {}
        }
    }
}
