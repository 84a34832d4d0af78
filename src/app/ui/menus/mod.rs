//! The menu bar above the view: the menus, the buttons of the three modes, and the pause button.

mod mode_buttons;

use bevy_egui::egui::{Align, Button, Layout, MenuBar, Response, Ui, WidgetInfo, WidgetType};

use super::actions::{Action, Purpose};
use super::dialogs::Topic;
use super::{Draft, run, shortcuts, theme, widgets};
use crate::app::document::{CurrentScene, Document, Edit, History, Selection, Text};
use crate::app::prelude::*;
use crate::app::settings::Settings;
use crate::app::viewport::{Renderer, Viewport};
use crate::app::world::Spin;
use crate::base::{CAPABILITIES, Choice, Language};
use crate::scene::{View, builtin};

/// In a bar that is narrower than this, the menus are all inside one.
const MIN_WIDTH_FOR_MENUS: f32 = 600.0;
const PAUSE_BUTTON_WIDTH: f32 = 64.0;

pub fn show(world: &mut World, ui: &mut Ui) {
    ui.add_space(5.0);
    let is_narrow = ui.available_width() < MIN_WIDTH_FOR_MENUS;
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let mut menu_buttons = if is_narrow {
            let button = widgets::menu_with_button(ui, Button::new("☰"), |ui| drop(menus(world, ui)));
            button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, tr("menu-all")));
            vec![button]
        } else {
            let buttons = menus(world, ui);
            ui.add_space(14.0);
            buttons
        };
        menu_buttons.push(mode_buttons::show(world, ui));
        widgets::handle_menu_bar_keys(ui.ctx(), &menu_buttons);

        // The button can be left out, because the View menu has it too.
        if ui.available_width() > PAUSE_BUTTON_WIDTH {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.reset_style();
                run(world, ui, pause_button);
            });
        }
    });
}

/// Adds the five menus, and returns their buttons.
fn menus(world: &mut World, ui: &mut Ui) -> Vec<Response> {
    vec![
        widgets::menu(ui, "menu-file", |ui| run(world, ui, file_menu)),
        widgets::menu(ui, "menu-edit", |ui| run(world, ui, edit_menu)),
        widgets::menu(ui, "menu-view", |ui| run(world, ui, view_menu)),
        widgets::menu(ui, "menu-scenes", |ui| run(world, ui, scenes_menu)),
        widgets::menu(ui, "menu-help", |ui| run(world, ui, help_menu)),
    ]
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
    item(ui, &mut actions, "menu-figure", Action::AskForFigure);
    item(ui, &mut actions, "menu-pack", Action::ChooseFile(Purpose::Pack));
    item(ui, &mut actions, "menu-export", Action::ShowOpenGlCode);
    if CAPABILITIES.has_disk {
        ui.separator();
        item(ui, &mut actions, "menu-grade", Action::GradeClass);
    }
    if CAPABILITIES.owns_window {
        ui.separator();
        item(ui, &mut actions, "menu-quit", Action::Quit);
    }
}

fn recent_files(ui: &mut Ui, settings: &Settings, actions: &mut MessageWriter<Action>) {
    for path in &settings.recent {
        let file = Source::Disk(path.clone());
        if ui.button(file.file_name()).on_hover_text(file.path().display().to_string()).clicked() {
            actions.write(Action::open(file.trusted()));
        }
    }
}

fn edit_menu(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    history: Res<History>,
    selection: Res<Selection>,
    document: Res<Document>,
) {
    optional_item(ui, &mut actions, "menu-undo", Action::Edit(Edit::Undo), history.can_undo());
    optional_item(ui, &mut actions, "menu-redo", Action::Edit(Edit::Redo), history.can_redo());
    ui.separator();

    let has_selection = selection.0.is_some();
    optional_item(ui, &mut actions, "menu-duplicate", Action::Edit(Edit::Duplicate), has_selection);
    optional_item(ui, &mut actions, "menu-delete", Action::Edit(Edit::Delete), has_selection);
    optional_item(ui, &mut actions, "menu-deselect", Action::Deselect, has_selection);
    ui.separator();

    let can_edit_text = !document.is_practice();
    optional_item(ui, &mut actions, "text-scene", Action::EditText(Text::Scene), can_edit_text);
    optional_item(ui, &mut actions, "text-shader", Action::EditText(Text::Shader), can_edit_text);
}

fn view_menu(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    mut settings: ResMut<Settings>,
    mut viewport: ResMut<Viewport>,
    mut draft: ResMut<Draft>,
    spin: Res<Spin>,
) {
    item(ui, &mut actions, play_or_pause_key(&spin), Action::TogglePause);
    item(ui, &mut actions, "menu-step", Action::Step);
    item(ui, &mut actions, "menu-reset", Action::Reset);
    ui.separator();

    widgets::menu(ui, "render-view", |ui| {
        for &view in View::ALL {
            ui.radio_value(&mut draft.render.view, view, view.label());
        }
    });
    widgets::menu(ui, "menu-renderer", |ui| {
        for renderer in [Renderer::Gpu, Renderer::Cpu] {
            ui.radio_value(&mut viewport.renderer, renderer, renderer.label());
        }
    });
    ui.separator();

    item(ui, &mut actions, "menu-full-screen", Action::ToggleFullScreen);
    item(ui, &mut actions, "menu-panels", Action::TogglePanels);
    ui.checkbox(&mut settings.light_theme, tr("menu-light-theme"));
    ui.checkbox(&mut settings.color_numbers, tr("color-numbers"));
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

fn scenes_menu(InMut(ui): InMut<Ui>, document: Res<Document>, mut actions: MessageWriter<Action>) {
    let mut list = |ui: &mut Ui, names: &[&str]| {
        for name in names {
            let source = builtin::source(name);
            let is_open = document.target == source;
            if ui.selectable_label(is_open, tr(&format!("scene-{name}"))).clicked() && !is_open {
                actions.write(Action::open(source));
            }
        }
    };
    list(ui, &builtin::SCENES);
    ui.separator();
    list(ui, &builtin::TUTORIALS);
    for names in builtin::BOOK_SCENES.chunk_by(|one, other| builtin::book_of(one) == builtin::book_of(other)) {
        widgets::menu(ui, &format!("book-{}", builtin::book_of(names[0])), |ui| list(ui, names));
    }
}

fn help_menu(InMut(ui): InMut<Ui>, mut actions: MessageWriter<Action>) {
    // The buttons of these two are in the bar. Here the keyboard can reach them too.
    item(ui, &mut actions, "way-practise", Action::Practise(None));
    item(ui, &mut actions, "way-check", Action::CheckHomework);
    ui.separator();
    item(ui, &mut actions, "menu-keys", Action::ToggleHelp);
    for topic in Topic::ALL {
        item(ui, &mut actions, topic.key(), Action::ShowHelp(topic));
    }
}

fn pause_button(InMut(ui): InMut<Ui>, mut actions: MessageWriter<Action>, active: Res<ActiveScene>, spin: Res<Spin>) {
    let is_animated = active.reads_time || active.bodies.iter().any(|body| body.spins);
    let button = Button::new(tr(play_or_pause_key(&spin)));
    if is_animated && ui.add_sized([PAUSE_BUTTON_WIDTH, theme::ROW_HEIGHT], button).clicked() {
        actions.write(Action::TogglePause);
    }
}
