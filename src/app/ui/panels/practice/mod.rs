//! The panel of the practice game: the score, the round's task, and the buttons that end a round and go on.

mod game_choice;
mod tasks;

use bevy_egui::egui::{Align, Color32, Frame, Label, Layout, Margin, Panel, RichText, Ui};
pub use tasks::closeness_text;

use super::{RIGHT_MARGIN, scrolling};
use crate::app::practice::{CurrentRound, HandIn, RoundResult, TakeHint};
use crate::app::prelude::*;
use crate::app::progress::Progress;
use crate::app::ui::{Action, run, theme, widgets};
use crate::practice::{Answer, Task};

/// The height of the buttons that end a round and go on, which are pressed more often than any others.
const FOOT_BUTTON_HEIGHT: f32 = 28.0;

pub fn show(world: &mut World, ui: &mut Ui) {
    let Some(round) = world.get_resource::<CurrentRound>() else { return };
    // Each round starts scrolled to its top.
    let scroll_name = (round.game.code.to_string(), round.game.wins, round.game.misses);

    let frame = Frame::new().inner_margin(Margin { right: RIGHT_MARGIN, ..Margin::ZERO });
    frame.show(ui, |ui| run(world, ui, header));
    let foot = frame.inner_margin(Margin { right: RIGHT_MARGIN, top: 6, bottom: 8, left: 0 });
    Panel::bottom("round buttons").resizable(false).frame(foot).show(ui, |ui| run(world, ui, buttons));
    scrolling(ui, scroll_name, |ui| {
        ui.scope(|ui| run(world, ui, tasks::show));
        ui.add_space(10.0);
        widgets::section(ui, "practice-game", false, |ui| run(world, ui, game_choice::show));
    });
}

fn header(InMut(ui): InMut<Ui>, round: Res<CurrentRound>, progress: Res<Progress>, mut actions: MessageWriter<Action>) {
    let dealt = round.game;
    widgets::row_from_right(ui, |ui| {
        if widgets::with_help(ui.button(tr("practice-leave")), "practice-leave").clicked() {
            actions.write(Action::StopPractising);
        }
        let number = dealt.wins.saturating_add(1);
        let title = if dealt.misses == 0 {
            msg!("practice-round", number = number)
        } else {
            msg!("practice-round-again", number = number)
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(RichText::new(title.to_string()).heading().strong());
            ui.add(
                Label::new(RichText::new(msg!("practice-level", level = dealt.level()).to_string()).weak()).truncate(),
            );
        });
    });

    let game = progress.game().unwrap_or(&dealt);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 16.0;
        ui.label(RichText::new(msg!("practice-score", count = game.score).to_string()).strong());
        ui.label(msg!("practice-streak", count = game.streak).to_string());
        ui.weak(msg!("practice-best-streak", count = progress.best_streak).to_string());
    });
    ui.separator();
}

/// Offers a hint and a way out while the round is open. Afterwards it says how the round went, and offers the next.
fn buttons(InMut(ui): InMut<Ui>, mut commands: Commands, round: Res<CurrentRound>, mut actions: MessageWriter<Action>) {
    ui.spacing_mut().interact_size.y = FOOT_BUTTON_HEIGHT;
    if let Some(result) = &round.result {
        widgets::row_from_right(ui, |ui| {
            let text = if result.points.is_some() { tr("practice-next") } else { tr("practice-another") };
            actions.write_batch(ui.add(theme::primary(text)).clicked().then_some(Action::Next));
            let (text, color) = verdict(result);
            let text = RichText::new(text).heading().color(theme::ink(ui, color));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
        });
        return;
    }
    // These are at the left, so that a double click on the way to the next round does not give that one up.
    ui.horizontal(|ui| {
        let offers_hint = !round.game.has_hint && !matches!(*round.task, Task::NameMistake(_));
        if ui.button(tr("answer-reveal")).clicked() {
            commands.trigger(HandIn(Answer::GiveUp));
        }
        if offers_hint && ui.button(tr("practice-hint")).clicked() {
            commands.trigger(TakeHint);
        }
    });
}

/// Says how a round went, and gives the colour to say it in.
pub fn verdict(result: &RoundResult) -> (String, Color32) {
    match result.points {
        Some(points) => (msg!("practice-won", points = points).to_string(), theme::GOOD),
        None if result.answer == Answer::GiveUp => (tr("practice-given-up"), theme::WARNING),
        None => (tr("practice-lost"), theme::ERROR),
    }
}
