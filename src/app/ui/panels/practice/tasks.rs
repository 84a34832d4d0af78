//! Shows each kind of task, takes the answer to it, and explains the solution afterwards.

use bevy_egui::egui::{Label, ProgressBar, RichText, Slider, Stroke, Ui};

use crate::app::practice::{CurrentRound, HandIn};
use crate::app::prelude::*;
use crate::app::ui::panels::steps;
use crate::app::ui::widgets::{self, Verdict};
use crate::app::ui::{Draft, fields, math, theme};
use crate::cpu::explanation::{format_color, format_number};
use crate::practice::{Answer, Fitting, Knob, MistakeQuestion, PixelQuestion, Task, WINNING_CLOSENESS};

const METER_HEIGHT: f32 = 14.0;
/// The room for a slider's value.
const VALUE_WIDTH: f32 = 36.0;
const FORMULA_SIZE: f32 = 14.0;
const GIVENS_HEADING_WIDTH: f32 = 64.0;

pub fn show(InMut(ui): InMut<Ui>, mut commands: Commands, mut round: ResMut<CurrentRound>, mut draft: ResMut<Draft>) {
    let answer = match &*round.task.clone() {
        Task::Fit(fitting) => {
            // The game itself hands a fit in.
            fit(ui, fitting, &round, &mut draft);
            None
        }
        Task::NameMistake(question) => name_mistake(ui, question, &round),
        Task::WorkOutPixel(question) => work_out_pixel(ui, question, &mut round),
    };
    if let Some(answer) = answer {
        commands.trigger(HandIn(answer));
    }
}

fn fit(ui: &mut Ui, fitting: &Fitting, round: &CurrentRound, scene: &mut Scene) {
    let task =
        if fitting.target_picture().is_some() { tr("practice-match-picture") } else { tr("practice-match-shadow") };
    widgets::colored(ui, theme::ACCENT, task);
    meter(ui, round.closeness);
    for &knob in &fitting.knobs {
        fields::labelled(ui, knob.label(), |ui, label| knob_slider(ui, knob, scene, label.id));
    }

    if round.result.is_some() {
        let value_of = |knob: &Knob| Some(format!("{} {}", knob.label(), format_number(knob.get(&fitting.target)?)));
        let values: Vec<String> = fitting.knobs.iter().filter_map(value_of).collect();
        ui.label(msg!("practice-solution", values = values.join(&tr("agrees-comma"))).to_string());
    } else if round.game.has_hint
        && let Some(hint) = fitting.hint(scene)
    {
        ui.label(hint.to_string());
    }
}

/// Says how close the player is. The number is rounded down, so that it shows the goal only once that is reached.
pub fn closeness_text(closeness: f32) -> String {
    let percent = |share: f32| (share * 100.0).floor();
    msg!("practice-closeness", percent = percent(closeness), goal = percent(WINNING_CLOSENESS)).to_string()
}

/// Shows a bar that fills as the player comes closer, with a mark at the goal.
fn meter(ui: &mut Ui, closeness: f32) {
    let color = if closeness >= WINNING_CLOSENESS { theme::GOOD } else { theme::ACCENT };
    ui.label(RichText::new(closeness_text(closeness)).strong());
    let bar = ui.add(ProgressBar::new(closeness).desired_height(METER_HEIGHT).fill(color)).rect;
    let goal_x = bar.left() + bar.width() * WINNING_CLOSENESS;
    ui.painter().vline(goal_x, bar.y_range().expand(2.0), Stroke::new(2.0, ui.visuals().strong_text_color()));
    ui.add_space(4.0);
}

/// Adds a slider that goes from stop to stop, and its value.
fn knob_slider(ui: &mut Ui, knob: Knob, scene: &mut Scene, label: bevy_egui::egui::Id) {
    let Some(value) = knob.get(scene) else { return };
    let stops = knob.stops();
    let mut index = knob.nearest_stop(value);
    ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH;
    if ui.add(Slider::new(&mut index, 0..=stops.len() - 1).show_value(false)).labelled_by(label).changed() {
        knob.set(scene, stops[index]);
    }
    ui.add(Label::new(format_number(stops[index])).extend());
}

fn name_mistake(ui: &mut Ui, question: &MistakeQuestion, round: &CurrentRound) -> Option<Answer> {
    widgets::colored(ui, theme::ACCENT, tr("practice-name-mistake"));
    let given = round.result.as_ref().map(|result| &result.answer);
    let mut answer = None;
    for (index, mistake) in question.choices.iter().enumerate() {
        let verdict = match given {
            None => Verdict::Open,
            Some(_) if index == question.right_index => Verdict::Right,
            Some(given) if *given == Answer::Choice(index) => Verdict::Wrong,
            Some(_) => Verdict::Closed,
        };
        if widgets::answer_button(ui, index, &mistake.title(), verdict) {
            answer = Some(Answer::Choice(index));
        }
        match verdict {
            Verdict::Right => drop(ui.label(mistake.advice())),
            Verdict::Wrong => widgets::note(ui, msg!("practice-would-be", advice = mistake.advice()).to_string()),
            Verdict::Open | Verdict::Closed => {}
        }
    }
    answer
}

fn work_out_pixel(ui: &mut Ui, question: &PixelQuestion, round: &mut CurrentRound) -> Option<Answer> {
    widgets::colored(ui, theme::ACCENT, question.wording());
    for (heading, equations) in question.givens() {
        ui.horizontal_top(|ui| {
            ui.horizontal(|ui| {
                ui.set_width(GIVENS_HEADING_WIDTH);
                ui.weak(heading);
            });
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = [14.0, 0.0].into();
                equations.iter().for_each(|equation| math::show_unbroken(ui, equation, FORMULA_SIZE));
            });
        });
    }
    widgets::note(ui, question.legend());

    if let Some(result) = &round.result {
        let right = format_color(question.color);
        let summary = match &result.answer {
            Answer::Channels(_) => {
                msg!("practice-pixel-result", right = right, yours = round.typed[..question.channel_count()].join(", "))
            }
            _ => msg!("practice-pixel-is", right = right),
        };
        ui.label(RichText::new(widgets::shortened(&summary.to_string())).strong());
        ui.separator();
        steps::list(ui, &question.steps());
        return None;
    }
    let answer = pixel_fields(ui, &mut round.typed[..question.channel_count()]);
    if round.game.has_hint {
        for formula in question.formulas() {
            math::show(ui, &formula, FORMULA_SIZE, ui.visuals().strong_text_color());
        }
    }
    answer
}

/// Adds a field for each channel, and Check. What is not a number from 0 to 1 cannot be handed in, so it costs nothing.
fn pixel_fields(ui: &mut Ui, typed: &mut [String]) -> Option<Answer> {
    let parse = |text: &String| widgets::parse_answer(text).filter(|number| (0.0..=1.0).contains(number));
    let row = ui.horizontal(|ui| {
        let names =
            if typed.len() == 1 { vec![tr("answer-yours")] } else { Vec::from(["R", "G", "B"].map(String::from)) };
        let mut is_entered = false;
        for (text, name) in typed.iter_mut().zip(names) {
            let label = ui.label(name);
            is_entered |= widgets::answer_field(ui, text, label.id);
        }
        let channels: Option<Vec<f32>> = typed.iter().map(parse).collect();
        let is_clicked = ui.add_enabled(channels.is_some(), theme::primary(tr("answer-check"))).clicked();
        channels.filter(|_| is_clicked || is_entered).map(Answer::Channels)
    });
    let has_bad_text = typed.iter().any(|text| !text.trim().is_empty() && parse(text).is_none());
    ui.scope(|ui| {
        if has_bad_text {
            widgets::warning(ui, tr("practice-not-channel"));
        }
    });
    row.inner
}
