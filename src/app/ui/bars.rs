//! The menus above the view, and the status line below it.

use std::time::Duration;

use bevy_egui::egui::{self, Align, Button, Label, Layout, MenuBar, RichText, Ui};

use super::actions::{Action, Purpose};
use super::{Draft, export::Exporting, help::Topic, name_of, run, theme, widgets};
use crate::app::document::{CurrentScene, Deletion, Document, Edit, History, LessonFolder, Loading};
use crate::app::document::{Refusal, SaveStatus, Selection, Text};
use crate::app::viewport::{Panes, Renderer, Viewport};
use crate::app::{prelude::*, settings::Settings, world::Spin};
use crate::{
    base::{CAPABILITIES, Language},
    scene::builtin,
};

const SCENES_WIDTH: f32 = 270.0;
const PLAYBACK_WIDTH: f32 = 330.0;
/// Quicker loads need no sign.
const NOTICEABLE: Duration = Duration::from_millis(200);

#[derive(Resource, Default)]
pub struct Readout {
    pub adapter: String,
    /// None while nothing moves.
    pub frame_seconds: Option<f32>,
}

pub fn menus(world: &mut World, ui: &mut Ui) {
    ui.add_space(5.0);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        widgets::menu(ui, "menu-file", |ui| run(world, ui, file_menu));
        widgets::menu(ui, "menu-edit", |ui| run(world, ui, edit_menu));
        widgets::menu(ui, "menu-view", |ui| run(world, ui, view_menu));
        widgets::menu(ui, "menu-lessons", |ui| {
            run(world, ui, own_lessons);
            scenes(world, ui, &builtin::LESSONS);
            ui.separator();
            scenes(world, ui, &builtin::TUTORIALS);
            ui.separator();
            if widgets::with_help(ui.button(tr("menu-course")), "menu-course").clicked() {
                world.write_message(Action::ChooseFile(Purpose::LessonFolder));
            }
        });
        widgets::menu(ui, "menu-help", |ui| run(world, ui, help_menu));
        if ui.available_width() < SCENES_WIDTH + PLAYBACK_WIDTH {
            widgets::menu(ui, "menu-scenes", |ui| scenes(world, ui, &builtin::SCENES));
        } else {
            ui.add(egui::Separator::default().spacing(16.0));
            scenes(world, ui, &builtin::SCENES);
        }
        // The View menu and the Scene tab have all of these too.
        if ui.available_width() > PLAYBACK_WIDTH {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.reset_style();
                run(world, ui, playback);
            });
        }
    });
}

fn item(ui: &mut Ui, actions: &mut MessageWriter<Action>, key: &str, action: Action, enabled: bool) {
    let shortcut = action.shortcut().map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
    if widgets::with_help(ui.add_enabled(enabled, Button::new(tr(key)).shortcut_text(shortcut)), key).clicked() {
        actions.write(action);
    }
}

fn scenes(world: &mut World, ui: &mut Ui, names: &[&str]) {
    for name in names {
        let source = builtin::source(name);
        let current = world.resource::<Document>().target == source;
        if ui.selectable_label(current, tr(&format!("scene-{name}"))).clicked() && !current {
            world.write_message(Action::open(source));
        }
    }
}

fn own_lessons(
    InMut(ui): InMut<Ui>,
    lesson_folder: Res<LessonFolder>,
    document: Res<Document>,
    mut actions: MessageWriter<Action>,
) {
    for (file, lesson) in &lesson_folder.own {
        let title = Some(widgets::shortened(lesson.part(|card| &card.title))).filter(|title| !title.is_empty());
        let current = document.source() == file;
        if ui.selectable_label(current, title.unwrap_or_else(|| file.file_name())).clicked() && !current {
            actions.write(Action::open(file.clone()));
        }
    }
    if !lesson_folder.own.is_empty() {
        ui.separator();
    }
}

fn help_menu(InMut(ui): InMut<Ui>, mut actions: MessageWriter<Action>) {
    item(ui, &mut actions, "menu-keys", Action::ToggleHelp, true);
    for topic in Topic::ALL {
        item(ui, &mut actions, topic.key(), Action::ShowHelp(topic), true);
    }
}

fn file_menu(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    settings: Res<Settings>,
    document: Res<Document>,
    scene: Res<CurrentScene>,
) {
    item(ui, &mut actions, "menu-new", Action::New, true);
    item(ui, &mut actions, "menu-open", Action::ChooseFile(Purpose::Open), true);
    ui.add_enabled_ui(!settings.recent.is_empty(), |ui| {
        widgets::menu(ui, "menu-recent", |ui| {
            for file in settings.recent.clone().into_iter().map(Source::Disk) {
                if ui.button(file.file_name()).on_hover_text(file.path().display().to_string()).clicked() {
                    actions.write(Action::open(file));
                }
            }
        });
    });
    ui.separator();
    item(ui, &mut actions, "menu-save", Action::Save(None), true);
    if CAPABILITIES.shares_links {
        item(ui, &mut actions, "menu-share", Action::Share, true);
    } else {
        item(ui, &mut actions, "menu-save-as", Action::ChooseFile(Purpose::SaveAs(None)), true);
    }
    item(
        ui,
        &mut actions,
        "menu-revert",
        Action::Edit(Edit::Revert),
        **scene != document.saved || document.is_dirty(&scene),
    );
    ui.separator();
    item(ui, &mut actions, "menu-screenshot", Action::ChooseFile(Purpose::Screenshot), true);
    item(ui, &mut actions, "menu-figure", Action::AskFigureSize, true);
    item(ui, &mut actions, "menu-pack", Action::ChooseFile(Purpose::Pack), true);
    item(ui, &mut actions, "menu-export", Action::ShowOpenGlCode, true);
    if CAPABILITIES.owns_window {
        ui.separator();
        item(ui, &mut actions, "menu-quit", Action::Quit, true);
    }
}

fn edit_menu(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    history: Res<History>,
    selection: Res<Selection>,
) {
    item(ui, &mut actions, "menu-undo", Action::Edit(Edit::Undo), history.can_undo());
    item(ui, &mut actions, "menu-redo", Action::Edit(Edit::Redo), history.can_redo());
    ui.separator();
    let selected = selection.0.is_some();
    item(ui, &mut actions, "menu-duplicate", Action::Edit(Edit::Duplicate), selected);
    item(ui, &mut actions, "menu-delete", Action::Edit(Edit::Delete), selected);
    item(ui, &mut actions, "menu-deselect", Action::Deselect, selected);
    ui.separator();
    item(ui, &mut actions, "text-scene", Action::EditText(Text::Scene), true);
    item(ui, &mut actions, "text-shader", Action::EditText(Text::Shader), true);
}

fn view_menu(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    (mut settings, mut viewport, spin): (ResMut<Settings>, ResMut<Viewport>, Res<Spin>),
) {
    item(ui, &mut actions, if spin.paused { "play" } else { "pause" }, Action::TogglePause, true);
    item(ui, &mut actions, "menu-step", Action::Step, true);
    item(ui, &mut actions, "menu-reset", Action::Reset, true);
    ui.separator();

    item(ui, &mut actions, "menu-panels", Action::TogglePanels, true);
    ui.separator();
    widgets::menu(ui, "menu-renderer", |ui| {
        for renderer in [Renderer::Gpu, Renderer::Cpu] {
            ui.radio_value(&mut viewport.renderer, renderer, renderer.label());
        }
    });
    widgets::menu(ui, "menu-language", |ui| {
        for language in std::iter::once(None).chain(Language::ALL.map(Some)) {
            let name = language.map_or_else(|| tr("language-system"), |language| language.own_name().to_owned());
            if ui.radio(settings.language == language, name).clicked() {
                settings.language = language;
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

/// From right to left.
fn playback(
    InMut(ui): InMut<Ui>,
    mut actions: MessageWriter<Action>,
    (mut draft, mut viewport, active, spin): (ResMut<Draft>, ResMut<Viewport>, Res<ActiveScene>, Res<Spin>),
) {
    let (renderers, current) = ([Renderer::Cpu, Renderer::Gpu], viewport.renderer_for(&active));
    let switch = ui.add_enabled_ui(!active.needs_cpu(), |ui| {
        widgets::segments(ui, renderers.map(Renderer::label), renderers.iter().position(|it| *it == current), 94.0)
    });
    switch.response.on_disabled_hover_text(tr("needs-cpu"));
    if let Some(index) = switch.inner {
        viewport.renderer = renderers[index];
    }
    widgets::choice(ui, &mut draft.render.view, 140.0);
    let spins = active.reads_time || active.bodies.iter().any(|body| body.spins);
    if spins && ui.add_sized([72.0, 22.0], Button::new(tr(if spin.paused { "play" } else { "pause" }))).clicked() {
        actions.write(Action::TogglePause);
    }
}

pub fn status(
    InMut(ui): InMut<Ui>,
    (readout, active, spin, viewport, panes): (Res<Readout>, Res<ActiveScene>, Res<Spin>, Res<Viewport>, Panes),
    (document, refusal, saving, loading): (Res<Document>, Res<Refusal>, Res<SaveStatus>, Loading),
    exporting: Res<Exporting>,
    deletion: Res<Deletion>,
    scene: Res<CurrentScene>,
    mut notices: ResMut<Notices>,
) {
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    widgets::row_from_right(ui, |ui| {
        let pace =
            readout.frame_seconds.map_or_else(|| tr("status-idle"), |seconds| format!("{:.1} ms", seconds * 1e3));
        let triangles = msg!("status-triangles", count = active.triangle_count());
        // What has just happened matters more than the adapter's name.
        let adapter = if ui.available_width() > 900.0 { format!("  ·  {}", readout.adapter) } else { String::new() };
        ui.add(Label::new(RichText::new(format!("{pace}  ·  {triangles}{adapter}")).weak()).truncate());

        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let hidden = notices.dismissed.len();
            if hidden > 0 && ui.small_button(msg!("problems-hidden", count = hidden).to_string()).clicked() {
                notices.dismissed.clear();
            }
            let on_cpu = viewport.renderer_for(&active) == Renderer::Cpu;
            let text = match (&refusal.0, loading.time()) {
                (Some(refusal), _) => RichText::new(widgets::shortened(&refusal.headline())).color(theme::WARNING),
                (_, Some(time)) if time > NOTICEABLE => {
                    let share = f32::from(loading.percent().unwrap_or(0)) / 100.0;
                    ui.add(egui::ProgressBar::new(share).desired_width(90.0).desired_height(6.0).fill(theme::ACCENT));
                    if ui.small_button(tr("cancel")).clicked() {
                        loading.cancel();
                    }
                    msg!("status-loading", seconds = time.as_secs()).to_string().into()
                }
                _ if let Some(message) = deletion.message(&scene) => {
                    RichText::new(widgets::shortened(&message.to_string())).color(theme::WARNING)
                }
                _ if exporting.is_busy() => tr("status-exporting").into(),
                _ if let Some(file) = &exporting.done => {
                    RichText::new(msg!("status-saved", name = file.file_name()).to_string()).color(theme::GOOD)
                }
                _ if panes.shows_gpu_draft() => {
                    tr(if spin.is_turning(&active) { "status-gpu-draft-turning" } else { "status-gpu-draft" }).into()
                }
                _ if panes.is_refining() => {
                    tr(if spin.is_turning(&active) { "status-draft" } else { "status-refining" }).into()
                }
                _ if *saving == SaveStatus::Done => {
                    RichText::new(msg!("status-saved", name = name_of(&document.target)).to_string()).color(theme::GOOD)
                }
                _ if on_cpu && active.scene.lighting.has_own_shader() => tr("built-in-model").into(),
                _ if on_cpu => tr("status-cpu-done").into(),
                _ if !CAPABILITIES.has_disk => RichText::new(tr("status-private")).weak(),
                _ => return,
            };
            ui.add(Label::new(text).truncate());
        });
    });
}
