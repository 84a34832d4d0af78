//! The menu bar above the view.

use bevy_egui::egui::{Align, Button, Layout, MenuBar, Separator, Ui};

use super::actions::{Action, Purpose};
use super::dialogs::Topic;
use super::{Draft, run, shortcuts, theme, widgets};
use crate::app::document::{CurrentScene, Document, Edit, History, LessonFolder, Selection, Text};
use crate::app::prelude::*;
use crate::app::settings::Settings;
use crate::app::viewport::{Renderer, Viewport};
use crate::app::world::Spin;
use crate::base::{CAPABILITIES, Language};
use crate::scene::builtin;

/// The room that the buttons for the built-in scenes need. Without it they become a menu.
const SCENE_BUTTONS_WIDTH: f32 = 270.0;
/// The room that the controls at the right end need. Without it they are left out.
const PLAYBACK_WIDTH: f32 = 330.0;
const RENDERER_SWITCH_WIDTH: f32 = 94.0;
const VIEW_CHOICE_WIDTH: f32 = 140.0;
const PAUSE_BUTTON_WIDTH: f32 = 72.0;

pub fn show(world: &mut World, ui: &mut Ui) {
    ui.add_space(5.0);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        widgets::menu(ui, "menu-file", |ui| run(world, ui, file_menu));
        widgets::menu(ui, "menu-edit", |ui| run(world, ui, edit_menu));
        widgets::menu(ui, "menu-view", |ui| run(world, ui, view_menu));
        widgets::menu(ui, "menu-lessons", |ui| lessons_menu(world, ui));
        widgets::menu(ui, "menu-help", |ui| run(world, ui, help_menu));

        if ui.available_width() < SCENE_BUTTONS_WIDTH + PLAYBACK_WIDTH {
            widgets::menu(ui, "menu-scenes", |ui| built_in_scenes(world, ui, &builtin::SCENES));
        } else {
            ui.add(Separator::default().spacing(16.0));
            built_in_scenes(world, ui, &builtin::SCENES);
        }

        // These can be left out, because the View menu and the Scene tab have all of them too.
        if ui.available_width() > PLAYBACK_WIDTH {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.reset_style();
                run(world, ui, playback_controls);
            });
        }
    });
}

/// Adds a menu item that sends an action. `key` is the locale key of its text and its tooltip.
fn item(ui: &mut Ui, actions: &mut MessageWriter<Action>, key: &str, action: Action) {
    optional_item(ui, actions, key, action, true);
}

/// Adds an [`item`] that is greyed out unless `is_enabled`.
fn optional_item(ui: &mut Ui, actions: &mut MessageWriter<Action>, key: &str, action: Action, is_enabled: bool) {
    let shortcut = shortcuts::keys_for(&action).map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
    let response = ui.add_enabled(is_enabled, Button::new(tr(key)).shortcut_text(shortcut));
    if widgets::with_help(response, key).clicked() {
        actions.write(action);
    }
}

fn file_menu(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    settings: Res<Settings>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
) {
    item(ui, &mut actions, "menu-new", Action::New);
    item(ui, &mut actions, "menu-open", Action::ChooseFile(Purpose::Open));
    ui.add_enabled_ui(!settings.recent.is_empty(), |ui| {
        widgets::menu(ui, "menu-recent", |ui| recent_files(ui, &settings, &mut actions));
    });
    ui.separator();

    item(ui, &mut actions, "menu-save", Action::Save(None));
    if CAPABILITIES.shares_links {
        item(ui, &mut actions, "menu-share", Action::Share);
    } else {
        item(ui, &mut actions, "menu-save-as", Action::ChooseFile(Purpose::SaveAs(None)));
    }
    let can_revert = **scene != document.saved || document.is_dirty(&scene);
    optional_item(ui, &mut actions, "menu-revert", Action::Edit(Edit::Revert), can_revert);
    ui.separator();

    item(ui, &mut actions, "menu-screenshot", Action::ChooseFile(Purpose::Screenshot));
    item(ui, &mut actions, "menu-figure", Action::AskFigureSize);
    item(ui, &mut actions, "menu-pack", Action::ChooseFile(Purpose::Pack));
    item(ui, &mut actions, "menu-export", Action::ShowOpenGlCode);
    if CAPABILITIES.owns_window {
        ui.separator();
        item(ui, &mut actions, "menu-quit", Action::Quit);
    }
}

fn recent_files(ui: &mut Ui, settings: &Settings, actions: &mut MessageWriter<Action>) {
    for path in &settings.recent {
        let file = Source::Disk(path.clone());
        if ui.button(file.file_name()).on_hover_text(file.path().display().to_string()).clicked() {
            actions.write(Action::open(file));
        }
    }
}

fn edit_menu(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    history: Res<History>,
    selection: Res<Selection>,
) {
    optional_item(ui, &mut actions, "menu-undo", Action::Edit(Edit::Undo), history.can_undo());
    optional_item(ui, &mut actions, "menu-redo", Action::Edit(Edit::Redo), history.can_redo());
    ui.separator();

    let has_selection = selection.0.is_some();
    optional_item(ui, &mut actions, "menu-duplicate", Action::Edit(Edit::Duplicate), has_selection);
    optional_item(ui, &mut actions, "menu-delete", Action::Edit(Edit::Delete), has_selection);
    optional_item(ui, &mut actions, "menu-deselect", Action::Deselect, has_selection);
    ui.separator();

    item(ui, &mut actions, "text-scene", Action::EditText(Text::Scene));
    item(ui, &mut actions, "text-shader", Action::EditText(Text::Shader));
}

fn view_menu(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    mut settings: ResMut<Settings>,
    mut viewport: ResMut<Viewport>,
    spin: Res<Spin>,
) {
    item(ui, &mut actions, play_or_pause_key(&spin), Action::TogglePause);
    item(ui, &mut actions, "menu-step", Action::Step);
    item(ui, &mut actions, "menu-reset", Action::Reset);
    ui.separator();

    item(ui, &mut actions, "menu-panels", Action::TogglePanels);
    ui.separator();

    widgets::menu(ui, "menu-renderer", |ui| {
        for renderer in [Renderer::Gpu, Renderer::Cpu] {
            ui.radio_value(&mut viewport.renderer, renderer, renderer.label());
        }
    });
    widgets::menu(ui, "menu-language", |ui| {
        if ui.radio(settings.language.is_none(), tr("language-system")).clicked() {
            settings.language = None;
        }
        for language in Language::ALL {
            if ui.radio(settings.language == Some(language), language.own_name()).clicked() {
                settings.language = Some(language);
            }
        }
    });
    widgets::menu(ui, "menu-scale", |ui| {
        for scale in Settings::UI_SCALES {
            if ui.radio(settings.ui_scale == scale, format!("{:.0}%", scale * 100.0)).clicked() {
                settings.ui_scale = scale;
            }
        }
    });
}

fn play_or_pause_key(spin: &Spin) -> &'static str {
    if spin.paused { "play" } else { "pause" }
}

fn lessons_menu(world: &mut World, ui: &mut Ui) {
    run(world, ui, users_lessons);
    built_in_scenes(world, ui, &builtin::LESSONS);
    ui.separator();
    built_in_scenes(world, ui, &builtin::TUTORIALS);
    ui.separator();
    if widgets::with_help(ui.button(tr("menu-course")), "menu-course").clicked() {
        world.write_message(Action::ChooseFile(Purpose::LessonFolder));
    }
}

/// Lists the lessons of the folder that the user has opened.
fn users_lessons(
    InMut(ui): InMut<Ui>,
    lesson_folder: Res<LessonFolder>,
    document: Res<Document>,
    mut actions: MessageWriter<Action>,
) {
    for (file, lesson) in &lesson_folder.own {
        let title = lesson.part(|card| &card.title);
        let name = if title.is_empty() { file.file_name() } else { widgets::shortened(title) };
        let is_open = document.source() == file;
        if ui.selectable_label(is_open, name).clicked() && !is_open {
            actions.write(Action::open(file.clone()));
        }
    }
    if !lesson_folder.own.is_empty() {
        ui.separator();
    }
}

fn built_in_scenes(world: &mut World, ui: &mut Ui, names: &[&str]) {
    for name in names {
        let source = builtin::source(name);
        let is_open = world.resource::<Document>().target == source;
        if ui.selectable_label(is_open, tr(&format!("scene-{name}"))).clicked() && !is_open {
            world.write_message(Action::open(source));
        }
    }
}

fn help_menu(InMut(ui): InMut<Ui>, mut actions: MessageWriter<Action>) {
    item(ui, &mut actions, "menu-keys", Action::ToggleHelp);
    for topic in Topic::ALL {
        item(ui, &mut actions, topic.key(), Action::ShowHelp(topic));
    }
}

/// Shows the renderer, the kind of view and the pause button, from right to left.
fn playback_controls(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    mut draft: ResMut<Draft>,
    mut viewport: ResMut<Viewport>,
    active: Res<ActiveScene>,
    spin: Res<Spin>,
) {
    let renderers = [Renderer::Cpu, Renderer::Gpu];
    let in_use = viewport.renderer_for(&active);
    let current = renderers.iter().position(|renderer| *renderer == in_use);
    let switch = ui.add_enabled_ui(!active.needs_cpu(), |ui| {
        widgets::segments(ui, renderers.map(Renderer::label), current, RENDERER_SWITCH_WIDTH)
    });
    switch.response.on_disabled_hover_text(tr("needs-cpu"));
    if let Some(index) = switch.inner {
        viewport.renderer = renderers[index];
    }

    widgets::choice(ui, &mut draft.render.view, VIEW_CHOICE_WIDTH);

    let is_animated = active.reads_time || active.bodies.iter().any(|body| body.spins);
    if is_animated {
        let button = Button::new(tr(play_or_pause_key(&spin)));
        if ui.add_sized([PAUSE_BUTTON_WIDTH, theme::ROW_HEIGHT], button).clicked() {
            actions.write(Action::TogglePause);
        }
    }
}
