//! The menus above the view, and the status line below it.

use std::time::Duration;

use bevy_egui::egui::{self, Align, Button, Label, Layout, MenuBar, RichText, Ui};

use super::{Action, Lab, dialogs::Purpose, theme, widgets};
use crate::{
    document::Saving,
    files::Source,
    locale::{Language, msg, tr},
    scene::builtin,
    screen::Renderer,
    settings::Settings,
};

const SCENES_WIDTH: f32 = 270.0;
const PLAYBACK_WIDTH: f32 = 330.0;
/// Quicker loads need no sign.
const NOTICEABLE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Readout {
    pub adapter: String,
    /// None while nothing moves.
    pub frame_seconds: Option<f32>,
}

pub fn menus(ui: &mut Ui, lab: &mut Lab) {
    ui.add_space(5.0);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        widgets::menu(ui, "menu-file", |ui| file_menu(ui, lab));
        widgets::menu(ui, "menu-edit", |ui| edit_menu(ui, lab));
        widgets::menu(ui, "menu-view", |ui| view_menu(ui, lab));
        widgets::menu(ui, "menu-lessons", |ui| scenes(ui, lab, &builtin::LESSONS));
        if ui.available_width() < SCENES_WIDTH + PLAYBACK_WIDTH {
            widgets::menu(ui, "menu-scenes", |ui| scenes(ui, lab, &builtin::SCENES));
        } else {
            ui.add(egui::Separator::default().spacing(16.0));
            scenes(ui, lab, &builtin::SCENES);
        }
        // The View menu and the Scene tab have all of these too.
        if ui.available_width() > PLAYBACK_WIDTH {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.reset_style();
                playback(ui, lab);
            });
        }
    });
}

fn item(ui: &mut Ui, lab: &mut Lab, key: &str, action: Action, enabled: bool) {
    let shortcut = action.shortcut().map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
    if widgets::explained(ui.add_enabled(enabled, Button::new(tr(key)).shortcut_text(shortcut)), key).clicked() {
        lab.act(action);
    }
}

fn scenes(ui: &mut Ui, lab: &mut Lab, names: &[&str]) {
    for name in names {
        let source = builtin::source(name);
        let current = lab.document.target == source;
        if ui.selectable_label(current, tr(&format!("scene-{name}"))).clicked() && !current {
            lab.act(Action::Open(source));
        }
    }
}

fn file_menu(ui: &mut Ui, lab: &mut Lab) {
    item(ui, lab, "menu-new", Action::New, true);
    item(ui, lab, "menu-open", Action::Choose(Purpose::Open), true);
    ui.add_enabled_ui(!lab.settings.recent.is_empty(), |ui| {
        widgets::menu(ui, "menu-recent", |ui| {
            for file in lab.settings.recent.clone().into_iter().map(Source::Disk) {
                if ui.button(file.file_name()).on_hover_text(file.path().display().to_string()).clicked() {
                    lab.act(Action::Open(file));
                }
            }
        });
    });
    ui.separator();
    item(ui, lab, "menu-save", Action::Save, true);
    item(ui, lab, "menu-save-as", Action::Choose(Purpose::SaveAs(None)), true);
    item(ui, lab, "menu-revert", Action::Revert, lab.scene != *lab.document.saved());
    ui.separator();
    item(ui, lab, "menu-screenshot", Action::Choose(Purpose::Screenshot), true);
    item(ui, lab, "menu-export", Action::Export, true);
    ui.separator();
    item(ui, lab, "menu-quit", Action::Quit, true);
}

fn edit_menu(ui: &mut Ui, lab: &mut Lab) {
    item(ui, lab, "menu-undo", Action::Undo, lab.document.history.can_undo());
    item(ui, lab, "menu-redo", Action::Redo, lab.document.history.can_redo());
    ui.separator();
    let selected = lab.document.selection.is_some();
    item(ui, lab, "menu-duplicate", Action::Duplicate, selected);
    item(ui, lab, "menu-delete", Action::Delete, selected);
    item(ui, lab, "menu-deselect", Action::Deselect, selected);
}

fn view_menu(ui: &mut Ui, lab: &mut Lab) {
    item(ui, lab, if lab.spin.paused { "play" } else { "pause" }, Action::Pause, true);
    item(ui, lab, "menu-step", Action::Step, true);
    item(ui, lab, "menu-reset", Action::Reset, true);
    ui.separator();
    item(ui, lab, "menu-help", Action::ToggleHelp, true);
    item(ui, lab, "menu-panels", Action::TogglePanels, true);
    ui.separator();
    widgets::menu(ui, "menu-renderer", |ui| {
        for renderer in [Renderer::Gpu, Renderer::Cpu] {
            ui.radio_value(&mut lab.screen.renderer, renderer, renderer.label());
        }
    });
    widgets::menu(ui, "menu-language", |ui| {
        for language in std::iter::once(None).chain(Language::ALL.map(Some)) {
            let name = language.map_or_else(|| tr("language-system"), |language| language.own_name().to_owned());
            if ui.radio(lab.settings.language == language, name).clicked() {
                lab.change_settings(|settings| settings.language = language);
            }
        }
    });
    widgets::menu(ui, "menu-scale", |ui| {
        for scale in Settings::UI_SCALES {
            if ui.radio(lab.settings.ui_scale == scale, format!("{:.0}%", scale * 100.0)).clicked() {
                lab.change_settings(|settings| settings.ui_scale = scale);
            }
        }
    });
}

/// From right to left.
fn playback(ui: &mut Ui, lab: &mut Lab) {
    let (renderers, current) = ([Renderer::Cpu, Renderer::Gpu], lab.screen.renderer_for(lab.assembly));
    let switch = ui.add_enabled_ui(lab.scene.needs_cpu().is_none(), |ui| {
        widgets::segments(ui, renderers.map(Renderer::label), renderers.iter().position(|it| *it == current), 94.0)
    });
    switch.response.on_disabled_hover_text(tr("needs-cpu"));
    if let Some(index) = switch.inner {
        lab.screen.renderer = renderers[index];
    }
    widgets::choice(ui, &mut lab.scene.render.view, 140.0);
    let spins = lab.assembly.bodies.iter().any(|body| body.spins);
    if spins && ui.add_sized([72.0, 22.0], Button::new(tr(if lab.spin.paused { "play" } else { "pause" }))).clicked() {
        lab.act(Action::Pause);
    }
}

pub fn status(ui: &mut Ui, lab: &mut Lab) {
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    widgets::from_right(ui, |ui| {
        let readout = &lab.desk.readout;
        let pace =
            readout.frame_seconds.map_or_else(|| tr("status-idle"), |seconds| format!("{:.1} ms", seconds * 1e3));
        let triangles = msg!("status-triangles", count = lab.assembly.triangle_count());
        // What has just happened matters more than the adapter's name.
        let adapter = if ui.available_width() > 900.0 { format!("  ·  {}", readout.adapter) } else { String::new() };
        ui.add(Label::new(RichText::new(format!("{pace}  ·  {triangles}{adapter}")).weak()).truncate());

        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let on_cpu = lab.screen.renderer_for(lab.assembly) == Renderer::Cpu;
            let text = match (&lab.document.refusal, lab.document.loading_time()) {
                (Some(refusal), _) => RichText::new(widgets::brief(&refusal.headline())).color(theme::WARNING),
                (_, Some(time)) if time > NOTICEABLE => {
                    ui.add(egui::Spinner::new().size(12.0));
                    msg!("status-loading", seconds = time.as_secs()).to_string().into()
                }
                _ if lab.screen.is_refining() => {
                    tr(if lab.spin.is_turning(lab.assembly) { "status-draft" } else { "status-refining" }).into()
                }
                _ if lab.document.saving == Some(Saving::Done) => {
                    RichText::new(msg!("status-saved", name = lab.scene_name()).to_string()).color(theme::GOOD)
                }
                _ if on_cpu && lab.scene.lighting.shader.is_some() => tr("built-in-model").into(),
                _ => return,
            };
            ui.add(Label::new(text).truncate());
        });
    });
}
