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
#[cfg(has_command_line)]
pub mod grading;
mod layout;
mod lesson;
mod math;
mod menus;
mod panels;
mod quick_clicks;
mod shortcuts;
mod status_line;
#[cfg(test)]
mod tests;
mod text_editor;
mod theme;
mod unsaved_work;
mod view;
mod widgets;

#[cfg(has_web_page)]
pub use actions::ShareLink;
pub use actions::{Action, ToggleFullScreen};
use bevy_egui::egui::{self, Theme, Ui};
#[cfg(has_web_page)]
pub use dialogs::OpenDialog;
pub use dialogs::{ActiveDialog, SystemDialog};
use draft::Draft;
pub use drops::Drops;
pub use layout::WINDOW_SIZE;
pub use panels::Tab;
pub use status_line::Readout;
pub use theme::BACKDROP;
#[cfg(has_command_line)]
pub use view::{EquationBand, Figure};

use super::document::{CurrentScene, Document};
use super::homework_folder;
use super::prelude::*;
use super::settings::Settings;
use super::world::Steering;
use crate::base::Language;
use crate::scene::builtin;

// Sizes in this folder are in egui's points, unless a comment says otherwise.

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
        lesson::plugin,
        homework_folder::plugin,
        panels::folder::plugin,
        panels::review::plugin,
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
    /// Whether the panel below the picture, in an upright window, shows only its row of tabs.
    is_panel_folded: bool,
    /// Counts the steps of lessons that have begun. The tabs start from their tops in each.
    scroll_generation: u64,
    hides_lobe: bool,
    /// Whether the homework tab lists the results of a folder, if there is one, and not those of one picture or shader.
    shows_folder: bool,
    /// Whether a text field had the keyboard in the last frame. The Esc that leaves it must not count as a shortcut.
    was_typing: bool,
    /// The language in use: the user's choice, or else the system's.
    language: Language,
    /// Whether the lab is embedded in another web page, where it shows only the picture.
    is_embedded: bool,
}

impl UiState {
    fn open_tab(&mut self, tab: Tab) {
        self.tab = tab;
        self.is_panel_folded = false;
    }

    #[cfg(has_web_page)]
    pub fn embedded() -> Self {
        Self { hides_panels: true, is_embedded: true, ..default() }
    }
}

/// Draws a window that only one of the front ends has, above the panels and below any dialog.
#[derive(Resource)]
struct FrontEndWindow(fn(&mut World, &mut Ui));

/// The window's title. It starts with a dot while there is unsaved work.
pub fn title(document: Res<Document>, scene: Res<CurrentScene>) -> String {
    let unsaved_mark = if document.is_dirty(&scene) { "● " } else { "" };
    format!("{unsaved_mark}{} – Phong Lab", scene_name(&document.target))
}

/// The translated name of a built-in scene, or the file name of any other.
fn scene_name(target: &Source) -> String {
    match builtin::name_of(target) {
        Some(name) => tr(&format!("scene-{name}")),
        None if *target == builtin::practice_round() => tr("way-practise"),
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

    layout::show(world, ui);
    if let Some(&FrontEndWindow(show)) = world.get_resource() {
        show(world, ui);
    }
    dialogs::show(world, ui);

    run(world, ui, draft::commit);
    run(world, ui, shortcuts::release_focus_for_steering);
    world.resource_mut::<fields::Previews>().drop_unused();
    let is_typing = ui.ctx().text_edit_focused();
    world.resource_mut::<UiState>().was_typing = is_typing;
    let has_keyboard = is_typing || world.resource::<ActiveDialog>().is_some() || egui::Popup::is_any_open(ui.ctx());
    world.resource_mut::<Steering>().blocked = has_keyboard;
}

/// Sets the language, the theme and the zoom for this frame. In the first frame it also installs the theme and the fonts.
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
        context.add_plugin(quick_clicks::QuickClicks);
    }
    let system_language = *system_language.get_or_insert_with(Language::of_system);

    state.language = settings.language.unwrap_or(system_language);
    state.language.set_current();
    context.set_theme(if settings.light_theme { Theme::Light } else { Theme::Dark });
    context.set_zoom_factor(layout::zoom_for(context, settings.ui_scale));
}
