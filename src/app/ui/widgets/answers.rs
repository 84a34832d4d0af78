//! The controls with which a learner answers a question, in a lesson or in practice.

use bevy_egui::egui::{self, Button, Key, Modifiers, RichText, Stroke, TextEdit, TextWrapMode, Ui};
use unicode_normalization::UnicodeNormalization;

use super::entry::parse_number;
use super::shortened;
use crate::app::ui::theme;
use crate::base::limits;

const FIELD_WIDTH: f32 = 64.0;
const BUTTON_HEIGHT: f32 = 26.0;
/// The keys that press the buttons of a question, in their order.
const DIGITS: [Key; limits::CHOICES] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// What is known about one of a question's choices.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// It can still be chosen.
    Open,
    Right,
    Wrong,
    /// It was not chosen, and the question is over.
    Closed,
}

/// Adds the button for the choice at `index`. Returns whether the user has chosen it, with a click or with its digit.
pub fn answer_button(ui: &mut Ui, index: usize, text: &str, verdict: Verdict) -> bool {
    let (mark, color) = match verdict {
        Verdict::Right => ("✓".to_owned(), theme::ink(ui, theme::GOOD)),
        Verdict::Wrong => ("×".to_owned(), theme::ink(ui, theme::ERROR)),
        Verdict::Open | Verdict::Closed => ((index + 1).to_string(), ui.visuals().weak_text_color()),
    };
    let label = shortened(text);
    let is_too_long = super::button_text_width(ui, label.clone()) + BUTTON_HEIGHT > ui.max_rect().width();
    let mut button = Button::new((RichText::new(mark).color(color), label.as_str()))
        .wrap_mode(if is_too_long { TextWrapMode::Wrap } else { TextWrapMode::Extend })
        .min_size([0.0, BUTTON_HEIGHT].into());
    if matches!(verdict, Verdict::Right | Verdict::Wrong) {
        button = button.stroke(Stroke::new(1.5, color));
    }
    let response = ui.add(button);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, verdict == Verdict::Open, &label));

    let is_keyboard_free = !ui.ctx().text_edit_focused() && ui.memory(|memory| memory.top_modal_layer().is_none());
    let is_pressed = is_keyboard_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, DIGITS[index]));
    verdict == Verdict::Open && (response.clicked() || is_pressed)
}

/// Adds a field for a number that answers a question. Returns whether Enter was pressed in it.
pub fn answer_field(ui: &mut Ui, text: &mut String, label: egui::Id) -> bool {
    let field = ui.add(TextEdit::singleline(text).desired_width(FIELD_WIDTH)).labelled_by(label);
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

/// Reads an answer as a learner may write it: as a decimal or a fraction, with or without a degree sign.
pub fn parse_answer(text: &str) -> Option<f32> {
    // A Chinese input method may type full-width digits.
    let text = text.nfkc().collect::<String>();
    let text = text.trim().trim_end_matches(['°', '度']).replace('−', "-");
    let (numerator, denominator) = text.split_once('/').unwrap_or((&text, "1"));
    Some((parse_number(numerator)? / parse_number(denominator)?) as f32).filter(|number| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_may_be_written_in_the_usual_ways() {
        for (text, expected) in [(" 0,5 ", Some(0.5)), ("3／８", Some(0.375)), ("47°", Some(47.0)), ("−.5", Some(-0.5))]
        {
            assert_eq!(parse_answer(text), expected, "{text}");
        }
        assert_eq!(["", "half", "1/0", "nan"].map(parse_answer), [None; 4]);
    }
}
