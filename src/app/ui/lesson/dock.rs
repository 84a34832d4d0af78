//! Shows the lesson below the picture: its title and steps, the step's text, and its task.

use bevy_egui::egui::style::ScrollStyle;
use bevy_egui::egui::{
    Align, Button, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Slider, TextStyle, Ui, WidgetInfo,
    WidgetType,
};

use super::{LessonRun, answers};
use crate::app::document::{CurrentScene, Document, LessonFolder};
use crate::app::prelude::*;
use crate::app::progress::Progress;
use crate::app::ui::{Action, Tab, UiState, layout, math, theme, widgets};
use crate::scene::Step;
use crate::scene::step::{Goal, StepTab};

/// The dock's height does not depend on its text, so that the picture keeps its size from step to step. It takes this
/// share of the height that it shares with the picture, within [`HEIGHT_RANGE`]. Longer text scrolls.
const HEIGHT_SHARE: f32 = 0.4;
const HEIGHT_RANGE: std::ops::RangeInclusive<f32> = 110.0..=200.0;
/// The same for a dock that has only one column.
const NARROW_HEIGHT_SHARE: f32 = 0.58;
const NARROW_HEIGHT_RANGE: std::ops::RangeInclusive<f32> = 110.0..=300.0;
/// The same for a dock above an open panel in an upright window. It then leaves the step's text out.
const COMPACT_HEIGHT_SHARE: f32 = 0.46;
const FOLDED_HEIGHT: f32 = 36.0;
/// In a dock that is at least this wide, the text and the task are side by side.
const MIN_WIDTH_FOR_COLUMNS: f32 = 520.0;
/// A lesson with more steps than this, or a narrower dock, shows "3/12" in place of a button for each step.
const MAX_STEP_BUTTONS: usize = 8;
const MARGIN: Margin = Margin { left: 12, right: 10, top: 6, bottom: 4 };
const TEXT_SIZE: f32 = 13.5;
const FORMULA_SIZE: f32 = 14.5;
/// A longer text is shown page by page, and a longer task, hint or explanation is cut.
/// Laying text out takes some 250 bytes a character, and a scene may hold megabytes of it.
const MAX_TEXT_BYTES: usize = 12_000;

/// The lesson, and all that decides how far the learner has come in it.
#[derive(SystemParam)]
pub struct Learner<'w> {
    run: ResMut<'w, LessonRun>,
    progress: Res<'w, Progress>,
    document: Res<'w, Document>,
    lesson_folder: Res<'w, LessonFolder>,
    state: ResMut<'w, UiState>,
    actions: MessageWriter<'w, Action>,
}

pub fn show(InMut(ui): InMut<Ui>, mut learner: Learner, scene: Res<CurrentScene>) {
    if scene.lesson == default() {
        return;
    }
    let is_wide = ui.available_width() >= MIN_WIDTH_FOR_COLUMNS;
    let is_compact = learner.run.index.is_some()
        && layout::is_upright(ui.ctx())
        && !is_wide
        && !learner.state.is_panel_folded
        && !learner.state.hides_panels;
    let height =
        if learner.run.is_dock_folded { FOLDED_HEIGHT } else { height_for(ui.available_height(), is_wide, is_compact) };
    let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(MARGIN);
    Panel::bottom("lesson").resizable(false).exact_size(height).frame(frame).show(ui, |ui| {
        widgets::row_from_right(ui, |ui| learner.header(ui, &scene, is_wide));
        if !learner.run.is_dock_folded {
            ui.style_mut().text_styles.entry(TextStyle::Body).and_modify(|font| font.size = TEXT_SIZE);
            learner.body(ui, &scene, is_wide, is_compact);
        }
    });
}

fn height_for(room: f32, is_wide: bool, is_compact: bool) -> f32 {
    let (share, range) = if is_wide {
        (HEIGHT_SHARE, HEIGHT_RANGE)
    } else if is_compact {
        (COMPACT_HEIGHT_SHARE, HEIGHT_RANGE)
    } else {
        (NARROW_HEIGHT_SHARE, NARROW_HEIGHT_RANGE)
    };
    (room * share).clamp(*range.start(), *range.end()).round()
}

/// A text of the lesson, cut to [`MAX_TEXT_BYTES`].
pub fn bounded(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}

impl Learner<'_> {
    fn is_solved(&self, index: usize) -> bool {
        self.progress.lesson(self.document.source()).is_some_and(|lesson| lesson.solved.contains(&index))
    }

    /// Shows, from right to left: the fold button, Next, Previous, the steps and the title.
    fn header(&mut self, ui: &mut Ui, scene: &Scene, is_wide: bool) {
        let (symbol, key) = if self.run.is_dock_folded { ("+", "show") } else { ("−", "hide") };
        self.run.is_dock_folded ^= widgets::icon(ui, symbol, key).clicked();

        let count = scene.lesson.steps.len();
        let index = self.run.index.unwrap_or(0);
        let [previous_lesson, next_lesson] = self.lesson_folder.neighbours(self.document.source());
        let is_last = index + 1 >= count;
        let (next_key, next_action) = match next_lesson {
            _ if !is_last || count == 0 => ("lesson-next", Action::Next),
            Some(_) => ("lesson-next-lesson", Action::Next),
            None => ("way-practise", Action::Practise(None)),
        };
        let next =
            if self.run.attempt.outcome.is_final() { theme::primary(tr(next_key)) } else { Button::new(tr(next_key)) };
        if (count > 0 || next_lesson.is_some()) && ui.add(next).clicked() {
            self.actions.write(next_action);
        }
        let previous = if is_wide { Button::new(tr("lesson-previous")) } else { Button::new("◀") };
        if index > 0 || previous_lesson.is_some() {
            let button = ui.add(previous);
            button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, tr("lesson-previous")));
            self.actions.write_batch(button.clicked().then_some(Action::Previous));
        }

        if is_wide && count <= MAX_STEP_BUTTONS {
            ui.add_space(6.0);
            (0..count).rev().for_each(|other| self.step_button(ui, other, other == index));
        } else if count > 0 {
            ui.weak(format!("{}/{count}", index + 1));
        }
        let title = RichText::new(widgets::shortened(scene.lesson.part(|card| &card.title))).strong();
        let title = if is_wide { title.heading() } else { title };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(title).truncate()));
    }

    /// Adds the button that goes to a step. It shows the step's number, or a tick once it is solved.
    fn step_button(&mut self, ui: &mut Ui, index: usize, is_shown: bool) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let text = if self.is_solved(index) {
            RichText::new("✓").color(theme::ink(ui, theme::GOOD))
        } else {
            RichText::new((index + 1).to_string())
        };
        let button = ui.add(Button::selectable(is_shown, text).min_size([theme::ROW_HEIGHT; 2].into()));
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, msg!("lesson-step", number = index + 1)));
        if button.clicked() {
            self.run.go_to(index);
            ui.ctx().request_repaint();
        }
    }

    fn body(&mut self, ui: &mut Ui, scene: &Scene, is_wide: bool, is_compact: bool) {
        let index = self.run.index;
        let scrolling =
            |name: &str| ScrollArea::vertical().id_salt((name, index)).auto_shrink(false).min_scrolled_height(0.0);
        ui.spacing_mut().scroll = ScrollStyle::solid();
        match self.run.step(scene) {
            Some(step) if is_wide => {
                ui.spacing_mut().item_spacing.x = 20.0;
                ui.columns_const(|[left, right]| {
                    scrolling("text").show(left, |ui| ui.vertical(|ui| text(ui, scene, index)));
                    right.spacing_mut().item_spacing.x = 6.0;
                    scrolling("task").show(right, |ui| ui.vertical(|ui| self.task(ui, step)));
                });
            }
            step => {
                scrolling(if is_compact { "task" } else { "all" }).show(ui, |ui| {
                    if !is_compact {
                        text(ui, scene, index);
                    }
                    if let Some(step) = step {
                        self.task(ui, step);
                    }
                });
            }
        }
    }

    fn task(&mut self, ui: &mut Ui, step: &Step) {
        answers::show(ui, step, &mut self.run.attempt);

        // Where the panel that the step needs is out of sight, a button brings it.
        let needs_panel = step.setup.tab != StepTab::None || matches!(step.goal(), Goal::Keys(_) | Goal::RepairedGlsl);
        let is_out_of_sight = self.state.hides_panels || (self.state.is_panel_folded && layout::is_upright(ui.ctx()));
        let tab: Tab = self.state.tab;
        if needs_panel && is_out_of_sight && ui.button(msg!("lesson-open-tab", tab = tab.label()).to_string()).clicked()
        {
            self.state.hides_panels = false;
            self.state.is_panel_folded = false;
        }
    }
}

/// Shows the step's text and formula. The lesson's own text and task come before those of its first step.
fn text(ui: &mut Ui, scene: &Scene, index: Option<usize>) {
    let lesson = &scene.lesson;
    let step = index.and_then(|index| lesson.steps.get(index));
    if index.unwrap_or(0) == 0 {
        let (text, task) = (lesson.part(|card| &card.text), lesson.part(|card| &card.task));
        if !text.is_empty() {
            paged(ui, text, |ui, page| drop(ui.label(page)));
        }
        if !task.is_empty() {
            paged(ui, task, |ui, page| {
                drop(widgets::colored(ui, theme::ACCENT, format!("{} {page}", tr("lesson-try"))))
            });
        }
    }
    let Some(step) = step else { return };
    if !step.text.in_current_language().is_empty() {
        paged(ui, step.text.in_current_language(), |ui, page| drop(ui.label(page)));
    }
    if !step.formula.is_empty() {
        math::show(ui, &step.formula, FORMULA_SIZE, ui.visuals().strong_text_color());
    }
}

/// Shows one page of a text. A text of more than [`MAX_TEXT_BYTES`] gets a slider that chooses the page.
fn paged(ui: &mut Ui, text: &str, show_page: impl FnOnce(&mut Ui, &str)) {
    let last_page = text.len().saturating_sub(1) / MAX_TEXT_BYTES;
    let id = ui.next_auto_id().with("page");
    let mut page = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(last_page);
    if last_page > 0 {
        ui.add(Slider::new(&mut page, 0..=last_page).show_value(false).text(tr("lesson-page")));
        ui.data_mut(|data| data.insert_temp(id, page));
    }
    let start_of = |page: usize| text.floor_char_boundary(page * MAX_TEXT_BYTES);
    show_page(ui, &text[start_of(page)..start_of(page + 1)]);
}
