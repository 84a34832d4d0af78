//! The user interface, which is drawn with egui: the menus, the side panel, the view and the dialogs.
//!
//! Each panel is a system that takes the `Ui` as its input, and as parameters only what it needs. Panels edit a
//! [`Draft`] of the scene, and ask for everything else with an [`Action`].

mod actions;
mod dialogs;
mod dispatch;
mod draft;
mod drops;
mod export;
mod fields;
mod file_use;
mod fonts;
mod menus;
mod panels;
mod shortcuts;
mod status_line;
#[cfg(test)]
mod tests;
mod text_editor;
mod theme;
mod unsaved_work;
mod view;
mod widgets;

pub use actions::Action;
#[cfg(has_web_page)]
pub use actions::ShareLink;
use bevy_egui::egui::{self, CentralPanel, Margin, Panel, Ui, Vec2};
#[cfg(has_web_page)]
pub use dialogs::OpenDialog;
pub use dialogs::{ActiveDialog, SystemDialog};
use draft::Draft;
pub use drops::Drops;
pub use panels::Tab;
pub use status_line::Readout;
pub use theme::BACKDROP;
#[cfg(has_command_line)]
pub use view::Figure;

use super::document::{CurrentScene, Document};
use super::prelude::*;
use super::settings::Settings;
use super::world::Steering;
use crate::base::Language;
use crate::scene::builtin;

// Sizes in this folder are in egui's points, unless a comment says otherwise.

const PANEL_WIDTH: f32 = 372.0;
/// In a narrow window the side panel takes half of the width, but never less than this.
const NARROW_PANEL_WIDTH: f32 = 324.0;
/// The text editor takes this share of the window's width, up to [`MAX_TEXT_EDITOR_WIDTH`].
const TEXT_EDITOR_SHARE: f32 = 0.42;
const MAX_TEXT_EDITOR_WIDTH: f32 = 720.0;
const MENU_HEIGHT: f32 = 32.0;
const STATUS_HEIGHT: f32 = 24.0;
/// The window's first size, which leaves 800×600 for the view.
pub const WINDOW_SIZE: Vec2 = Vec2::new(800.0 + PANEL_WIDTH, 600.0 + MENU_HEIGHT + STATUS_HEIGHT);
/// The interface is enlarged only as far as leaves this much room in the window.
const MIN_ROOM: Vec2 = Vec2::new(500.0, 270.0);
/// The largest zoom that fits is rounded down to a step of 5%.
const ZOOM_STEPS_PER_UNIT: f32 = 20.0;
/// The fraction of a step that is added first, so that a rounding error does not cost a whole step.
const ZOOM_STEP_TOLERANCE: f32 = 0.01;

pub fn plugin(app: &mut App) {
    app.init_resource::<Draft>();
    app.init_resource::<UiState>();
    app.init_resource::<Readout>();
    app.init_resource::<fields::Previews>();
    app.add_plugins((
        dialogs::plugin,
        dispatch::plugin,
        drops::plugin,
        export::plugin,
        file_use::plugin,
        text_editor::plugin,
        unsaved_work::plugin,
        view::plugin,
    ));
}

/// The state of the interface that belongs to no single panel.
#[derive(Resource, Default)]
pub struct UiState {
    tab: Tab,
    hides_panels: bool,
    /// The language in use: the user's choice, or else the system's.
    language: Language,
    /// Whether the lab is embedded in another web page, where it shows only the picture.
    is_embedded: bool,
}

impl UiState {
    #[cfg(has_web_page)]
    pub fn embedded() -> Self {
        Self { hides_panels: true, is_embedded: true, ..default() }
    }
}

/// The window's title. It starts with a dot while there is unsaved work.
pub fn title(document: Res<Document>, scene: Res<CurrentScene>) -> String {
    let unsaved_mark = if document.is_dirty(&scene) { "● " } else { "" };
    format!("{unsaved_mark}{} – Phong Lab", scene_name(&document.target))
}

/// The translated name of a built-in scene, or the file name of any other.
fn scene_name(target: &Source) -> String {
    match builtin::names().find(|name| builtin::source(name) == *target) {
        Some(name) => tr(&format!("scene-{name}")),
        None => target.file_name(),
    }
}

/// Runs a system that draws into `ui`.
fn run<M>(world: &mut World, ui: &mut Ui, panel: impl IntoSystem<InMut<'static, Ui>, (), M> + 'static) {
    world.run_system_cached_with(panel, ui).expect("the plugins have what the panels take");
}

/// Draws the whole interface for one frame.
pub fn show(world: &mut World, ui: &mut Ui) {
    run(world, ui, apply_settings);
    run(world, ui, draft::begin);
    run(world, ui, shortcuts::read);

    if !world.resource::<UiState>().hides_panels {
        show_bars(world, ui);
        show_side_panel(world, ui);
    }
    CentralPanel::no_frame().show(ui, |ui| view::show(world, ui));
    dialogs::show(world, ui);

    run(world, ui, draft::commit);
    run(world, ui, shortcuts::release_focus_for_steering);
    world.resource_mut::<fields::Previews>().drop_unused();
    let has_keyboard = ui.ctx().text_edit_focused() || world.resource::<ActiveDialog>().is_some();
    world.resource_mut::<Steering>().blocked = has_keyboard;
}

fn show_bars(world: &mut World, ui: &mut Ui) {
    let menu_bar = Panel::top("menus").exact_size(MENU_HEIGHT).frame(theme::bar());
    menu_bar.show(ui, |ui| menus::show(world, ui));

    let status_bar = Panel::bottom("status").exact_size(STATUS_HEIGHT).frame(theme::bar());
    status_bar.show(ui, |ui| run(world, ui, status_line::show));
}

/// Shows the tabs at the right, or the text editor in their place.
fn show_side_panel(world: &mut World, ui: &mut Ui) {
    let tabs_width = (ui.available_width() / 2.0).clamp(NARROW_PANEL_WIDTH, PANEL_WIDTH).round();
    if world.resource::<text_editor::TextEditor>().open.is_some() {
        let width = (ui.available_width() * TEXT_EDITOR_SHARE).clamp(tabs_width, MAX_TEXT_EDITOR_WIDTH).round();
        let frame = theme::side().inner_margin(Margin { bottom: 0, ..Margin::same(8) });
        let panel = Panel::right("text").resizable(false).exact_size(width).frame(frame);
        panel.show(ui, |ui| run(world, ui, text_editor::show));
    } else {
        let panel = Panel::right("side").resizable(false).exact_size(tabs_width).frame(theme::side());
        panel.show(ui, |ui| panels::show(world, ui));
    }
}

/// Sets the language and the zoom for this frame. In the first frame it also installs the theme and the fonts.
fn apply_settings(
    InMut(ui): InMut<Ui>,
    settings: Res<Settings>,
    mut state: ResMut<UiState>,
    mut system_language: Local<Option<Language>>,
) {
    let context = ui.ctx();
    let is_first_frame = system_language.is_none();
    if is_first_frame {
        theme::install(context);
        context.add_plugin(fonts::SystemFonts::default());
    }
    let system_language = *system_language.get_or_insert_with(Language::of_system);

    state.language = settings.language.unwrap_or(system_language);
    state.language.set_current();
    context.set_zoom_factor(settings.ui_scale.min(max_zoom(context)));
}

/// The largest zoom that leaves [`MIN_ROOM`] in the window. It is never below 1.
fn max_zoom(context: &egui::Context) -> f32 {
    let unzoomed_size = context.content_rect().size() * context.zoom_factor();
    let fitting_zoom = (unzoomed_size / MIN_ROOM).min_elem();
    let steps = (fitting_zoom * ZOOM_STEPS_PER_UNIT + ZOOM_STEP_TOLERANCE).floor();
    (steps / ZOOM_STEPS_PER_UNIT).max(1.0)
}
