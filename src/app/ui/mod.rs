//! The panels. Each is a system that takes the `Ui` as its input, and as parameters only what it needs. They edit a
//! [`Draft`] of the scene, and ask for all else with an [`Action`].

mod actions;
mod bars;
mod dialogs;
mod dispatch;
mod drops;
mod export;
mod fields;
mod file_field;
mod fonts;
mod help;
mod panels;
#[cfg(test)]
mod tests;
mod text_editor;
mod theme;
mod view;
mod widgets;

use bevy_egui::egui::{self, CentralPanel, Panel, Ui, Vec2};
pub use dialogs::ActiveDialog;
pub use panels::Tab;
#[cfg(has_command_line)]
pub use view::Figure;
pub use {actions::Action, bars::Readout, dialogs::SystemDialog, drops::Drops, theme::BACKDROP};

use super::document::{CurrentScene, Document, Editor, Gesture};
use super::{prelude::*, settings::Settings, world::Steering};
use crate::{base::Language, scene::builtin};

const PANEL_WIDTH: f32 = 372.0;
/// The side panel gives up width, down to this, where the picture would be left with less than it has.
const NARROW_PANEL_WIDTH: f32 = 324.0;
const TEXT_WIDTH: f32 = 720.0;
/// In points. The interface is enlarged no further than leaves this much room.
const LEAST_ROOM: Vec2 = Vec2::new(500.0, 270.0);
const MENU_HEIGHT: f32 = 32.0;
const STATUS_HEIGHT: f32 = 24.0;
/// Leaves 800×600 for the view.
pub const WINDOW_SIZE: Vec2 = Vec2::new(800.0 + PANEL_WIDTH, 600.0 + MENU_HEIGHT + STATUS_HEIGHT);
/// Turns of the wheel closer together than this many seconds are one edit.
const WHEEL_PAUSE: f32 = 0.4;

pub fn plugin(app: &mut App) {
    app.init_resource::<Draft>().init_resource::<UiState>().init_resource::<Readout>();
    app.init_resource::<ActiveDialog>().init_resource::<SystemDialog>().init_resource::<file_field::Previews>();
    app.add_plugins((dispatch::plugin, drops::plugin, export::plugin, text_editor::plugin, view::plugin));
}

/// A copy of the scene to edit. Whatever differs at the frame's end becomes one edit.
#[derive(Resource, Default, Deref, DerefMut)]
struct Draft(Scene);

#[derive(Resource, Default)]
pub struct UiState {
    tab: Tab,
    hides_panels: bool,
    language: Language,
    /// In someone's page, where it shows the picture alone.
    is_embedded: bool,
}

impl UiState {
    #[cfg(has_web_page)]
    pub fn embedded() -> Self {
        Self { hides_panels: true, is_embedded: true, ..default() }
    }
}

pub fn title(document: Res<Document>, scene: Res<CurrentScene>) -> String {
    format!("{}{} – Phong Lab", if document.is_dirty(&scene) { "● " } else { "" }, name_of(&document.target))
}

fn name_of(target: &Source) -> String {
    let built_in = builtin::names().find(|name| builtin::source(name) == *target);
    built_in.map_or_else(|| target.file_name(), |name| tr(&format!("scene-{name}")))
}

fn run<M>(world: &mut World, ui: &mut Ui, panel: impl IntoSystem<InMut<'static, Ui>, (), M> + 'static) {
    world.run_system_cached_with(panel, ui).expect("the plugins have what the panels take");
}

pub fn show(world: &mut World, ui: &mut Ui) {
    run(world, ui, prepare);
    run(world, ui, actions::read_shortcuts);
    if !world.resource::<UiState>().hides_panels {
        Panel::top("menus").exact_size(MENU_HEIGHT).frame(theme::bar()).show(ui, |ui| bars::menus(world, ui));
        let status = Panel::bottom("status").exact_size(STATUS_HEIGHT).frame(theme::bar());
        status.show(ui, |ui| run(world, ui, bars::status));
        let width = (ui.available_width() / 2.0).clamp(NARROW_PANEL_WIDTH, PANEL_WIDTH).round();
        if world.resource::<text_editor::TextEditor>().open.is_some() {
            let width = (ui.available_width() * 0.42).clamp(width, TEXT_WIDTH).round();
            let frame = theme::side().inner_margin(egui::Margin { bottom: 0, ..egui::Margin::same(8) });
            Panel::right("text")
                .resizable(false)
                .exact_size(width)
                .frame(frame)
                .show(ui, |ui| run(world, ui, text_editor::show));
        } else {
            let side = Panel::right("side").resizable(false).exact_size(width).frame(theme::side());
            side.show(ui, |ui| panels::show(world, ui));
        }
    }
    CentralPanel::no_frame().show(ui, |ui| view::show(world, ui));
    run(world, ui, dialogs::show);
    run(world, ui, commit);
    world.resource_mut::<file_field::Previews>().drop_unused();
    world.resource_mut::<Steering>().blocked =
        ui.ctx().text_edit_focused() || world.resource::<ActiveDialog>().is_some();
}

fn prepare(
    InMut(ui): InMut<Ui>,
    settings: Res<Settings>,
    scene: Res<CurrentScene>,
    (mut draft, mut state): (ResMut<Draft>, ResMut<UiState>),
    mut system_language: Local<Option<Language>>,
) {
    let system_language = *system_language.get_or_insert_with(|| {
        theme::install(ui.ctx());
        ui.ctx().add_plugin(fonts::SystemFonts::default());
        Language::of_system()
    });
    state.language = settings.language.unwrap_or(system_language);
    state.language.set_current();
    let fitting = (ui.ctx().content_rect().size() * ui.ctx().zoom_factor() / LEAST_ROOM).min_elem();
    ui.ctx().set_zoom_factor(settings.ui_scale.min(((fitting * 20.0 + 0.01).floor() / 20.0).max(1.0)));
    draft.0 = Scene::clone(&scene);
}

/// One drag, one typed value or one spell of the wheel is one step of history.
fn commit(
    InMut(ui): InMut<Ui>,
    mut editor: Editor,
    mut draft: ResMut<Draft>,
    dialog: Res<ActiveDialog>,
    mut last_focus: Local<Option<egui::Id>>,
) {
    let context = ui.ctx();
    let (pressed, down, since_wheel) =
        context.input(|input| (input.pointer.any_pressed(), input.pointer.any_down(), input.time_since_last_scroll()));
    let typing = context.text_edit_focused();
    let focus = context.memory(|memory| memory.focused()).filter(|_| typing);
    if pressed {
        editor.history.end(Gesture::Pointer);
        editor.refusal.0 = None;
    }
    editor.commit(std::mem::take(&mut draft.0), Some(Gesture::Pointer));
    let refocused = std::mem::replace(&mut *last_focus, focus) != focus;
    if !down && (refocused || !typing) && since_wheel > WHEEL_PAUSE {
        editor.history.end(Gesture::Pointer);
    }
    // Arrow keys and Space belong to the scene, so a button that was tabbed to gives them up at once.
    if !typing && dialog.is_none() && context.input(actions::has_scene_key) {
        context.memory_mut(|memory| memory.stop_text_input());
    }
}
