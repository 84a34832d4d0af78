//! Lets the player choose the kind of game, share its code with a class, and join another game by its code.

use bevy_egui::egui::{Key, RichText, TextEdit, Ui};

use crate::app::practice::CurrentRound;
use crate::app::prelude::*;
use crate::app::ui::{Action, theme, widgets};
use crate::base::{CAPABILITIES, Choice, Message};
use crate::practice::{GameCode, GameKind};

/// What has been typed as a code to join.
#[derive(Default)]
pub struct JoinField {
    text: String,
    problem: Option<Message>,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    round: Res<CurrentRound>,
    mut actions: MessageWriter<Action>,
    mut join: Local<JoinField>,
) {
    let code = round.game.code;
    let labels = GameKind::ALL.iter().map(|kind| kind.label());
    let width = ui.available_width();
    let clicked = ui.horizontal(|ui| widgets::segments(ui, labels, Some(code.kind.index()), width)).inner;
    let mut wanted = clicked.map(|index| GameCode { kind: GameKind::ALL[index], ..code });

    widgets::note(ui, tr("practice-code-note"));
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(code.to_string()).heading().strong());
        if !CAPABILITIES.shares_links {
            if ui.button(tr("copy")).clicked() {
                ui.ctx().copy_text(code.to_string());
            }
        } else if ui.button(tr("menu-share")).clicked() {
            actions.write(Action::Share);
        }
        if ui.button(tr("practice-new")).clicked() {
            let microseconds = ui.input(|input| input.time.fract()) * 1e6;
            wanted = Some(GameCode::new(code.kind, microseconds as u32));
        }
    });

    wanted = join.show(ui).or(wanted);
    if wanted.is_some_and(|wanted| wanted != code) {
        actions.write(Action::Practise(wanted));
    }
}

impl JoinField {
    /// Returns the code once the player has entered a good one.
    fn show(&mut self, ui: &mut Ui) -> Option<GameCode> {
        let is_entered = widgets::row_from_right(ui, |ui| {
            let button = ui.button(tr("practice-join"));
            let field =
                TextEdit::singleline(&mut self.text).hint_text(tr("practice-join-hint")).desired_width(f32::INFINITY);
            let field = ui.add(field).labelled_by(button.id);
            button.clicked() || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)))
        });
        if is_entered {
            match self.text.parse() {
                Ok(code) => {
                    *self = Self::default();
                    return Some(code);
                }
                Err(problem) => self.problem = Some(problem),
            }
        }
        if let Some(problem) = &self.problem {
            widgets::colored(ui, theme::ERROR, problem.to_string());
        }
        None
    }
}
