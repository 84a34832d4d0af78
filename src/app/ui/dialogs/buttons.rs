//! The row of buttons at the foot of a dialog.

use bevy_egui::egui::{Button, Ui};

use crate::app::ui::{Action, theme, widgets};
use crate::base::tr;

/// A button that answers a dialog.
pub struct Answer {
    /// The locale key of the button's text.
    pub key: &'static str,
    pub action: Action,
}

/// Draws a row of buttons from the right: first the answers, and then a button that only closes the dialog.
///
/// `answers` returns whether the user has answered, and so does this function. An answer closes the dialog too.
pub fn row(ui: &mut Ui, close_key: &str, answers: impl FnOnce(&mut Ui) -> bool) -> bool {
    ui.add_space(10.0);
    widgets::row_from_right(ui, |ui| {
        let is_answered = answers(ui);
        let is_dismissed = default_button(ui, Button::new(tr(close_key)));
        if is_answered || is_dismissed {
            ui.close();
        }
        is_answered
    })
}

/// Draws two answers and Cancel, and returns the action that was chosen.
pub fn two_answers(ui: &mut Ui, primary: Answer, secondary: Answer) -> Option<Action> {
    let mut chosen = None;
    row(ui, "cancel", |ui| {
        let is_primary_clicked = default_button(ui, theme::primary(tr(primary.key)));
        let is_secondary_clicked = ui.button(tr(secondary.key)).clicked();
        if is_primary_clicked {
            chosen = Some(primary.action);
        } else if is_secondary_clicked {
            chosen = Some(secondary.action);
        }
        chosen.is_some()
    });
    chosen
}

/// Adds a button and returns whether it was clicked. It takes the keyboard's focus if nothing in the dialog has it, so
/// that Enter presses it and Tab goes on from it.
pub fn default_button(ui: &mut Ui, button: Button) -> bool {
    let response = ui.add(button);
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    let is_focus_in_dialog = focused.is_some_and(|widget| widget.layer_id == ui.layer_id());
    if !is_focus_in_dialog {
        response.request_focus();
    }
    response.clicked()
}
