//! Sets a formula as mathematics: with subscripts, powers and slanted letters, and each vector in its arrow's colour.
//!
//! A formula is written as plain text. `x^2` and `x^{1/2}` are powers, and `x_1` has a subscript. The lighting
//! equation's own symbols, such as `kd` and `Ls`, get their subscripts without a mark.

use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::{Align, Color32, FontId, Label, Ui, WidgetInfo, WidgetType};

use super::view::LightingVector;
use super::{theme, widgets};

/// The symbols whose second character is a subscript.
const SUBSCRIPTED: [&str; 13] = ["ka", "kd", "ks", "ke", "k0", "k1", "k2", "La", "Ld", "Ls", "Ga", "G1", "N0"];
/// The size of a subscript or a power, as a share of the formula's size.
const SMALL_SHARE: f32 = 0.72;
/// The height of a line, as a share of the formula's size. It leaves room for a power above and a subscript below.
const LINE_SHARE: f32 = 1.5;
/// The height of the box that holds a subscript, and sits on the line's bottom. The lower it is, the lower the text.
const SUBSCRIPT_BOX_SHARE: f32 = 0.92;
/// The room that is added before a dot or a closing bracket, as a share of the formula's size.
const SLANT_ROOM: f32 = 0.14;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Script {
    Line,
    Subscript,
    Power,
}

/// A run of characters that are all set in one way.
#[derive(Debug, PartialEq)]
struct Piece<'a> {
    text: &'a str,
    script: Script,
    /// The whole symbol that the piece is a part of, such as `kd` for its `k`.
    symbol: &'a str,
}

/// The length, in bytes, of the word or the number at the start of a text. Any other character stands alone.
fn word_length(text: &str) -> usize {
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    let belongs =
        |next: char| if is_number { next.is_ascii_digit() || next == '.' } else { next.is_ascii_alphanumeric() };
    match text.find(|next| !belongs(next)) {
        Some(0) => text.ceil_char_boundary(1),
        // A full stop after a number is not a part of it.
        end => text[..end.unwrap_or(text.len())].trim_end_matches('.').len(),
    }
}

/// Splits off what a `^` or a `_` applies to: a group in braces or round brackets, or one word with its sign.
fn split_script(text: &str) -> (&str, &str) {
    let group = |open: char, close: char| text.strip_prefix(open)?.split_once(close);
    group('{', '}').or_else(|| group('(', ')')).unwrap_or_else(|| {
        let unsigned = text.strip_prefix(['-', '−']).unwrap_or(text);
        text.split_at(text.len() - unsigned.len() + word_length(unsigned))
    })
}

fn pieces(formula: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut rest = formula;
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest));
        rest = after;
        if matches!(word, "^" | "_") && !rest.is_empty() {
            let (text, after) = split_script(rest);
            rest = after;
            pieces.push(Piece {
                text,
                script: if word == "^" { Script::Power } else { Script::Subscript },
                symbol: "",
            });
        } else if SUBSCRIPTED.contains(&word) {
            pieces.push(Piece { text: &word[..1], script: Script::Line, symbol: word });
            pieces.push(Piece { text: &word[1..], script: Script::Subscript, symbol: word });
        } else {
            pieces.push(Piece { text: word, script: Script::Line, symbol: word });
        }
    }
    pieces
}

/// Lays a formula out at a font size. `ink` turns an arrow's colour into one that can be read where the formula goes.
pub fn layout(formula: &str, size: f32, color: Color32, ink: impl Fn(Color32) -> Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    for Piece { text, script, symbol } in pieces(&widgets::shortened(formula)) {
        let (font_share, box_share, valign) = match script {
            Script::Line => (1.0, LINE_SHARE, Align::Center),
            Script::Subscript => (SMALL_SHARE, SUBSCRIPT_BOX_SHARE, Align::BOTTOM),
            Script::Power => (SMALL_SHARE, LINE_SHARE, Align::TOP),
        };
        let format = TextFormat {
            font_id: FontId::proportional(size * font_share),
            line_height: Some(size * box_share),
            color: LightingVector::with_symbol(symbol).map_or(color, |vector| ink(vector.color())),
            italics: text.len() == 1 && text.starts_with(|letter: char| letter.is_ascii_alphabetic()),
            valign,
            ..TextFormat::default()
        };
        // A slanted letter leans into the sign that follows it.
        let follows_slant = job.sections.last().is_some_and(|section| section.format.italics);
        let leading_space = if follows_slant && matches!(text, "·" | ")" | "|") { size * SLANT_ROOM } else { 0.0 };
        job.append(text, leading_space, format);
    }
    job
}

/// Adds a formula to a panel. Screen readers get it as it was written.
pub fn show(ui: &mut Ui, formula: &str, size: f32, color: Color32) {
    let job = layout(formula, size, color, |color| theme::ink(ui, color));
    let response = ui.add(Label::new(job).wrap());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, widgets::shortened(formula)));
}

/// Adds a short formula to a row that wraps, where it moves to the next line as a whole.
pub fn show_unbroken(ui: &mut Ui, formula: &str, size: f32) {
    let job = layout(formula, size, ui.visuals().strong_text_color(), |color| theme::ink(ui, color));
    let response = ui.add(Label::new(job).extend());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, formula));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn symbols_get_their_subscripts_and_powers_are_raised() {
        let mark = |piece: &Piece| match piece.script {
            Script::Line => piece.text.to_owned(),
            Script::Subscript => format!("<{}>", piece.text),
            Script::Power => format!("[{}]", piece.text),
        };
        let set: String =
            pieces("max(N·H, 0)^12.5 ks Ls + mask w_1 x^{1/2} x^(1/2) d^-2. 光^").iter().map(mark).collect();
        assert_eq!(set, "max(N·H, 0)[12.5] k<s> L<s> + mask w<1> x[1/2] x[1/2] d[-2]. 光^");
    }

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn no_letter_of_any_text_is_lost(text in "[a-dk0-2L^_{}·光. ]{0,12}") {
            let letters = |text: &str| text.replace(['^', '_', '{', '}'], "");
            let set: String = pieces(&text).iter().map(|piece| piece.text).collect();
            prop_assert_eq!(letters(&set), letters(&text));
        }
    }
}
