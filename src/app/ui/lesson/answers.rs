//! Shows a step's task, takes the learner's answer, and says whether it is right.

use bevy_egui::egui::{Button, RichText, Ui};

use super::{Attempt, Outcome};
use crate::app::ui::theme;
use crate::app::ui::widgets::{self, Verdict};
use crate::base::{msg, tr};
use crate::scene::Step;
use crate::scene::step::Goal;

pub fn show(ui: &mut Ui, step: &Step, attempt: &mut Attempt) {
    let task = step.task.in_current_language();
    if !task.is_empty() {
        widgets::colored(ui, theme::ACCENT, super::dock::bounded(task));
    }
    let before = (attempt.outcome, attempt.shows_hint);
    match step.goal() {
        Goal::None => return,
        Goal::Choice { right_index } => choices(ui, &step.choices(), right_index, attempt),
        Goal::Number { min, max } if !attempt.outcome.is_final() => number(ui, min..=max, attempt),
        Goal::Number { .. } | Goal::Keys(_) | Goal::Probe { .. } | Goal::RepairedGlsl => {}
    }
    let feedback = ui
        .scope(|ui| if attempt.outcome.is_final() { explanation(ui, step, attempt) } else { help(ui, step, attempt) });
    if attempt.has_new_feedback || before != (attempt.outcome, attempt.shows_hint) {
        // The text may change once more in the next frame, after a click on one of its own buttons.
        attempt.has_new_feedback = before != (attempt.outcome, attempt.shows_hint);
        feedback.response.scroll_to_me(None);
        ui.ctx().request_repaint();
    }
}

fn choices(ui: &mut Ui, texts: &[&str], right_index: usize, attempt: &mut Attempt) {
    ui.horizontal_wrapped(|ui| {
        for (index, text) in texts.iter().enumerate() {
            let verdict = if attempt.wrong_choices.contains(&index) {
                Verdict::Wrong
            } else if !attempt.outcome.is_final() {
                Verdict::Open
            } else if index == right_index {
                Verdict::Right
            } else {
                Verdict::Closed
            };
            if widgets::answer_button(ui, index, text, verdict) {
                attempt.outcome = if index == right_index { Outcome::Right } else { Outcome::Wrong };
                attempt.wrong_choices.extend((index != right_index).then_some(index));
            }
        }
    });
}

fn number(ui: &mut Ui, right: std::ops::RangeInclusive<f32>, attempt: &mut Attempt) {
    ui.horizontal(|ui| {
        let label = ui.label(tr("answer-yours"));
        let is_entered = widgets::answer_field(ui, &mut attempt.typed, label.id);
        if ui.button(tr("answer-check")).clicked() || is_entered {
            attempt.outcome = match widgets::parse_answer(&attempt.typed) {
                Some(number) if right.contains(&number) => Outcome::Right,
                Some(_) => Outcome::Wrong,
                None => Outcome::NotANumber,
            };
        }
    });
}

/// Says that an answer was wrong, and offers first the hint and then the answer.
fn help(ui: &mut Ui, step: &Step, attempt: &mut Attempt) {
    let hint = step.hint.in_current_language();
    ui.horizontal_wrapped(|ui| {
        match attempt.outcome {
            Outcome::Wrong => drop(widgets::colored(ui, theme::ERROR, tr("answer-wrong"))),
            Outcome::NotANumber => widgets::warning(ui, tr("answer-not-number")),
            Outcome::Open | Outcome::Right | Outcome::Revealed => {}
        }
        if attempt.shows_hint {
            ui.label(super::dock::bounded(hint));
        }
        let offers_hint = !attempt.shows_hint && !hint.is_empty();
        let text = RichText::new(if offers_hint { tr("answer-hint") } else { tr("answer-reveal") }).underline().weak();
        if ui.add(Button::new(text).frame(false)).clicked() {
            if offers_hint {
                attempt.shows_hint = true;
            } else {
                attempt.outcome = Outcome::Revealed;
            }
        }
    });
}

fn explanation(ui: &mut Ui, step: &Step, attempt: &Attempt) {
    let text = super::dock::bounded(step.explanation.in_current_language());
    ui.horizontal_wrapped(|ui| {
        if attempt.outcome == Outcome::Right {
            widgets::colored(ui, theme::GOOD, tr("answer-right"));
        } else if let Goal::Number { min, max } = step.goal() {
            widgets::note(ui, msg!("answer-range", min = min, max = max).to_string());
        } else if let Goal::Keys(conditions) = step.goal() {
            ui.label(RichText::new(widgets::shortened(&conditions.join(", "))).monospace().weak());
        }
        ui.label(text);
    });
}
