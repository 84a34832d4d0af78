//! The card that shows a scene's lesson.

use bevy_egui::egui::{Align, Align2, Label, Layout, Rect, RichText, ScrollArea, Slider, Ui};

use super::{Card, content_width};
use crate::app::document::{Document, LessonFolder};
use crate::app::prelude::*;
use crate::app::ui::{Action, theme, widgets};
use crate::scene::Lesson;

const CARD: Card = Card { name: "lesson", corner: Align2::LEFT_BOTTOM, is_see_through: false };
const WIDTH: f32 = 900.0;
const FOLDED_WIDTH: f32 = 300.0;
/// The part of the view's height that the text leaves for the card's title and frame.
const HEIGHT_AROUND_TEXT: f32 = 80.0;
const MIN_TEXT_HEIGHT: f32 = 20.0;
const MAX_TEXT_HEIGHT: f32 = 220.0;
/// A longer lesson is shown page by page.
const PAGE_BYTES: usize = 12_000;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<LessonCard>);
}

#[derive(Resource, Default)]
pub struct LessonCard {
    is_folded: bool,
    page: usize,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    active: Res<ActiveScene>,
    document: Res<Document>,
    lesson_folder: Res<LessonFolder>,
    mut state: ResMut<LessonCard>,
    mut actions: MessageWriter<Action>,
) {
    let lesson = &active.scene.lesson;
    if *lesson == default() {
        return;
    }
    let [previous, next] = lesson_folder.neighbours(document.source());

    CARD.show(ui, |ui, room| {
        ui.set_width(content_width(room, if state.is_folded { FOLDED_WIDTH } else { WIDTH }));
        widgets::row_from_right(ui, |ui| {
            fold_button(ui, &mut state.is_folded);
            if !state.is_folded {
                neighbour_button(ui, tr("lesson-next"), next, &mut actions);
                neighbour_button(ui, tr("lesson-previous"), previous, &mut actions);
            }
            let title = RichText::new(widgets::shortened(lesson.part(|card| &card.title))).heading().strong();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(title).truncate()));
        });
        if !state.is_folded {
            body(ui, lesson, &mut state.page, room);
        }
    });
}

fn fold_button(ui: &mut Ui, is_folded: &mut bool) {
    let button = if *is_folded { widgets::icon(ui, "+", "show") } else { widgets::icon(ui, "−", "hide") };
    if button.clicked() {
        *is_folded = !*is_folded;
    }
}

/// Adds a button that opens the next or the previous lesson, if there is one.
fn neighbour_button(ui: &mut Ui, text: String, file: Option<Source>, actions: &mut MessageWriter<Action>) {
    if let Some(file) = file
        && ui.button(text).clicked()
    {
        actions.write(Action::open(file));
    }
}

/// Shows one page of the lesson's text and of its task.
fn body(ui: &mut Ui, lesson: &Lesson, page: &mut usize, room: Rect) {
    let text = lesson.part(|card| &card.text);
    let task = lesson.part(|card| &card.task);
    let last_page = text.len().max(task.len()).saturating_sub(1) / PAGE_BYTES;
    *page = last_page.min(*page);
    if last_page > 0 {
        ui.add(Slider::new(page, 0..=last_page).show_value(false).text(tr("lesson-page")));
    }

    let height = (room.height() - HEIGHT_AROUND_TEXT).clamp(MIN_TEXT_HEIGHT, MAX_TEXT_HEIGHT);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.label(page_of(text, *page));
        let task = page_of(task, *page);
        if !task.is_empty() {
            ui.colored_label(theme::ACCENT, format!("{} {task}", tr("lesson-try")));
        }
    });
}

fn page_of(text: &str, page: usize) -> &str {
    let start = text.floor_char_boundary(page * PAGE_BYTES);
    let end = text.floor_char_boundary((page + 1) * PAGE_BYTES);
    &text[start..end]
}
