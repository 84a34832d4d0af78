//! The buttons that lead on from the first screen: Learn, Practise, and Check my homework.

use bevy_egui::egui::{Button, Color32, Response, RichText, Stroke, Ui};

use crate::app::document::{Document, LessonFolder};
use crate::app::prelude::*;
use crate::app::progress::Progress;
use crate::app::ui::actions::{Action, Purpose};
use crate::app::ui::{Tab, UiState, run, theme, widgets};
use crate::scene::builtin;

/// How strongly the button of a mode that is not active is tinted.
const TINT: f32 = 0.12;

/// Adds the three buttons, and returns that of Learn, which opens a menu.
pub fn show(world: &mut World, ui: &mut Ui) -> Response {
    let is_practising = world.resource::<Document>().is_practice();
    let is_checking = !is_practising && world.resource::<UiState>().tab == Tab::Homework;
    let is_learning = !is_checking && world.resource::<ActiveScene>().scene.lesson != default();

    ui.spacing_mut().item_spacing.x = 6.0;
    let learn = mode_button(ui, "way-learn", is_learning);
    let learn = widgets::menu_with_button(ui, learn, |ui| run(world, ui, lessons_menu));
    for (key, is_active, action) in
        [("way-practise", is_practising, Action::Practise(None)), ("way-check", is_checking, Action::CheckHomework)]
    {
        if widgets::with_help(ui.add(mode_button(ui, key, is_active)), key).clicked() {
            world.write_message(action);
        }
    }
    widgets::with_help(learn, "way-learn")
}

fn mode_button(ui: &Ui, key: &str, is_active: bool) -> Button<'static> {
    let ink = theme::ink(ui, theme::ACCENT);
    let (text_color, fill) =
        if is_active { (Color32::BLACK, theme::ACCENT) } else { (ink, theme::ACCENT.gamma_multiply(TINT)) };
    Button::new(RichText::new(tr(key)).color(text_color)).fill(fill).stroke(Stroke::new(1.0, ink))
}

/// Lists the lessons of the folder that the user has opened, and then the built-in ones, each with its progress.
fn lessons_menu(
    InMut(ui): InMut<Ui>,
    lesson_folder: Res<LessonFolder>,
    document: Res<Document>,
    progress: Res<Progress>,
    mut actions: MessageWriter<Action>,
) {
    let mut entry = |ui: &mut Ui, name: String, file: Source| {
        let is_open = *document.source() == file;
        let mark = match progress.lesson(&file) {
            Some(lesson) if lesson.is_finished() => RichText::new("✓").color(theme::ink(ui, theme::GOOD)),
            Some(lesson) => RichText::new(format!("{}/{}", lesson.solved_count(), lesson.step_count)).small(),
            None => RichText::new(""),
        };
        if ui.add(Button::selectable(is_open, name).right_text(mark)).clicked() && !is_open {
            actions.write(Action::open(file));
        }
    };
    for (file, lesson) in &lesson_folder.own {
        let title = lesson.part(|card| &card.title);
        entry(ui, if title.is_empty() { file.file_name() } else { widgets::shortened(title) }, file.clone());
    }
    if !lesson_folder.own.is_empty() {
        ui.separator();
    }
    for name in builtin::LESSONS {
        entry(ui, tr(&format!("scene-{name}")), builtin::source(name));
    }
    ui.separator();
    if widgets::with_help(ui.button(tr("menu-course")), "menu-course").clicked() {
        actions.write(Action::ChooseFile(Purpose::LessonFolder));
    }
}
