//! The panels: plain functions that draw a [`Lab`] and edit its copy of the scene.

mod actions;
mod bars;
mod dialogs;
mod drops;
mod fields;
mod file_field;
mod fonts;
mod panels;
mod probing;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod widgets;

use std::sync::Arc;

pub use actions::Action;
use bevy_egui::egui::{self, CentralPanel, Panel, TextureId, Ui, Vec2};
use panels::Tab;
pub use theme::BACKDROP;

use crate::{
    assembly::Assembly,
    document::{Document, Gesture, Recovery},
    job::Waker,
    locale::{Language, tr},
    scene::{Scene, builtin},
    screen::Screen,
    settings::Settings,
    stage::Spin,
};

const PANEL_WIDTH: f32 = 372.0;
/// The side panel gives up width, down to this, where the picture would be left with less than it has.
const NARROW_PANEL_WIDTH: f32 = 324.0;
/// In points. The interface is enlarged no further than leaves this much room.
const LEAST_ROOM: Vec2 = Vec2::new(500.0, 270.0);
const MENU_HEIGHT: f32 = 32.0;
const STATUS_HEIGHT: f32 = 24.0;
/// Leaves 800×600 for the view.
pub const WINDOW_SIZE: Vec2 = Vec2::new(800.0 + PANEL_WIDTH, 600.0 + MENU_HEIGHT + STATUS_HEIGHT);
/// Turns of the wheel closer together than this many seconds are one edit.
const WHEEL_PAUSE: f32 = 0.4;

/// All that the panels see in one frame.
pub struct Lab<'a> {
    /// A copy to edit. Whatever differs at the frame's end becomes an edit of the document.
    pub scene: Scene,
    pub document: &'a mut Document,
    pub assembly: &'a Arc<Assembly>,
    pub screen: &'a mut Screen,
    pub spin: &'a mut Spin,
    pub settings: &'a mut Settings,
    pub desk: &'a mut Desk,
    pub waker: &'a Waker,
    pub recovery: &'a mut Recovery,
    /// As [`Screen::pictures`] lists them.
    pub pictures: [Option<TextureId>; 3],
}

/// What the panels keep from frame to frame.
#[derive(bevy::prelude::Resource, Default)]
pub struct Desk {
    /// Carried out after the frame's edits.
    pub actions: Vec<Action>,
    pub readout: bars::Readout,
    /// A text field or a dialog has the keyboard.
    pub needs_keyboard: bool,
    pub quits: bool,
    pub drops: drops::Drops,
    /// Belongs to the main window. None where there is none.
    pub system_dialog: Option<rfd::AsyncFileDialog>,
    lesson_page: usize,
    tab: Tab,
    hides_panels: bool,
    /// None until the user has said.
    wants_help: Option<bool>,
    folds_lesson: bool,
    /// How far the divider is from the view's middle, in widths of the view.
    split: f32,
    dialog: Option<dialogs::Dialog>,
    prober: probing::Prober,
    previews: file_field::Previews,
    focus: Option<egui::Id>,
    /// The document's count of files opened, as last seen.
    openings: Option<u64>,
    system_language: Option<Language>,
}

impl Lab<'_> {
    pub fn title(&self) -> String {
        format!("{}{} – Phong Lab", if self.document.is_dirty() { "● " } else { "" }, self.scene_name())
    }

    fn scene_name(&self) -> String {
        name_of(&self.document.target)
    }

    /// Unasked, the card shows only where there is something to steer, and no lesson or comparison to hide.
    fn shows_help(&self) -> bool {
        let plain = self.assembly.scene.lesson == Default::default() && self.screen.rival().is_none();
        self.desk.wants_help.unwrap_or(plain && self.assembly.has_steered())
    }

    fn act(&mut self, action: Action) {
        self.desk.actions.push(action);
    }

    /// Leaves behind what belonged to the last scene.
    fn greet_scene(&mut self) {
        (self.desk.prober, self.desk.folds_lesson, self.desk.lesson_page) = Default::default();
        self.desk.wants_help.take_if(|wanted| *wanted);
        *self.spin = Spin::default();
        self.screen.compare_with(None);
        self.remember_file();
    }

    fn remember_file(&mut self) {
        if let crate::files::Source::Disk(path) = self.document.target.clone() {
            self.change_settings(|settings| settings.remember(&path));
        }
    }

    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        change(self.settings);
        if let Err(problem) = self.settings.save() {
            self.document.notify(problem.warning());
        }
    }
}

fn name_of(target: &crate::files::Source) -> String {
    let built_in = builtin::names().find(|name| builtin::source(name) == *target);
    built_in.map_or_else(|| target.file_name(), |name| tr(&format!("scene-{name}")))
}

pub fn show(ui: &mut Ui, lab: &mut Lab) {
    let system_language = *lab.desk.system_language.get_or_insert_with(|| {
        theme::install(ui.ctx());
        ui.ctx().add_plugin(fonts::SystemFonts::new(lab.waker.clone()));
        Language::of_system()
    });
    lab.settings.language.unwrap_or(system_language).speak();
    let fitting = (ui.ctx().content_rect().size() * ui.ctx().zoom_factor() / LEAST_ROOM).min_elem();
    ui.ctx().set_zoom_factor(lab.settings.ui_scale.min(((fitting * 20.0 + 0.01).floor() / 20.0).max(1.0)));
    drops::take_next(lab);
    lab.desk.prober.problem.take().into_iter().for_each(|problem| lab.document.notify(problem));
    if lab.desk.openings.replace(lab.document.openings) != Some(lab.document.openings) {
        lab.greet_scene();
    }
    actions::read_shortcuts(ui.ctx(), lab);
    lab.desk.prober.update(lab.assembly, lab.spin.degrees, lab.screen, lab.waker);

    if !lab.desk.hides_panels {
        Panel::top("menus").exact_size(MENU_HEIGHT).frame(theme::bar()).show(ui, |ui| bars::menus(ui, lab));
        Panel::bottom("status").exact_size(STATUS_HEIGHT).frame(theme::bar()).show(ui, |ui| bars::status(ui, lab));
        let width = (ui.available_width() / 2.0).clamp(NARROW_PANEL_WIDTH, PANEL_WIDTH).round();
        let side = Panel::right("side").resizable(false).exact_size(width).frame(theme::side());
        side.show(ui, |ui| panels::show(ui, lab));
    }
    CentralPanel::no_frame().show(ui, |ui| view::show(ui, lab));
    dialogs::show(ui.ctx(), lab);

    commit(ui.ctx(), lab);
    actions::perform_all(ui.ctx(), lab);
    lab.desk.previews.drop_unused();
    if !lab.desk.drops.is_empty() && lab.desk.dialog.is_none() {
        ui.ctx().request_repaint();
    }
    lab.desk.needs_keyboard = ui.ctx().text_edit_focused() || lab.desk.dialog.is_some();
}

/// One drag, one typed value or one spell of the wheel is one step of history.
fn commit(context: &egui::Context, lab: &mut Lab) {
    let (pressed, down, since_wheel) =
        context.input(|input| (input.pointer.any_pressed(), input.pointer.any_down(), input.time_since_last_scroll()));
    let typing = context.text_edit_focused();
    let focus = context.memory(|memory| memory.focused()).filter(|_| typing);
    if pressed {
        lab.document.history.end(Gesture::Pointer);
        lab.document.refusal = None;
    }
    lab.document.commit(std::mem::take(&mut lab.scene), Some(Gesture::Pointer));
    let refocused = std::mem::replace(&mut lab.desk.focus, focus) != focus;
    if !down && (refocused || !typing) && since_wheel > WHEEL_PAUSE {
        lab.document.history.end(Gesture::Pointer);
    }
    // Arrow keys and Space belong to the scene, so a button that was tabbed to gives them up at once.
    if !typing && lab.desk.dialog.is_none() && context.input(actions::has_scene_key) {
        context.memory_mut(|memory| memory.stop_text_input());
    }
}
