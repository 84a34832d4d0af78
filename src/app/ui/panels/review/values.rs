//! The page that shows a student's source with each line's value at the probed pixel.

use std::collections::BTreeMap;

use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::{Color32, FontId, Label, RichText, Ui};

use crate::app::prelude::*;
use crate::app::ui::{theme, widgets};
use crate::app::viewport::LineValues;
use crate::glsl::{Line, Stage, StageSource};
use crate::review::drawing::{LineValue, Mark};

const FONT_SIZE: f32 = 11.5;
const NUMBER_WIDTH: f32 = 24.0;
/// The source gets this share of a row, and its values the rest.
const SOURCE_SHARE: f32 = 0.54;
/// The most lines that are listed for one stage. Each is laid out in every frame.
const MAX_LINES: usize = 300;

pub fn show(InMut(ui): InMut<Ui>, values: Res<LineValues>) {
    let Some((drawing, outcome)) = &values.latest else { return };
    let inspection = match outcome {
        Ok(inspection) if inspection.color.is_some() => inspection,
        Ok(_) => return widgets::note(ui, tr("review-nothing-there")),
        Err(problem) => return widgets::warning(ui, problem.headline()),
    };
    for (stage, key) in [(Stage::Fragment, "review-values-fragment"), (Stage::Vertex, "review-values-vertex")] {
        widgets::section(ui, key, true, |ui| {
            listing(ui, drawing.rig.program.source.stage(stage), &inspection.values[stage as usize])
        });
    }
}

/// Lists the lines from the first that has a value to the last, without the blank ones.
fn listing(ui: &mut Ui, source: &StageSource, values: &BTreeMap<Line, Vec<LineValue>>) {
    let (Some(first), Some(last)) = (values.keys().next(), values.keys().next_back()) else { return };
    let mut lines: Vec<(Line, &str)> =
        source.lines().filter(|(line, text)| (first..=last).contains(&line) && !text.trim().is_empty()).collect();
    if lines.len() > MAX_LINES {
        lines.retain(|(line, _)| values.contains_key(line));
    }
    let source_width = (ui.available_width() - NUMBER_WIDTH) * SOURCE_SHARE;
    ui.spacing_mut().item_spacing = [4.0, 3.0].into();
    ui.spacing_mut().interact_size.y = 0.0;
    for (line, text) in lines.into_iter().take(MAX_LINES) {
        let line_values = values.get(&line).map_or(&[][..], Vec::as_slice);
        let code = |text: String| RichText::new(text).font(FontId::monospace(FONT_SIZE));
        ui.horizontal_top(|ui| {
            column(ui, NUMBER_WIDTH, |ui| drop(ui.label(code(line.number.to_string()).weak())));
            let text = code(widgets::shortened(text.trim()));
            let width = if line_values.is_empty() { ui.available_width() } else { source_width };
            column(ui, width, |ui| {
                drop(ui.add(Label::new(if line_values.is_empty() { text.weak() } else { text }).wrap()))
            });
            ui.vertical(|ui| {
                line_values.iter().for_each(|value| drop(ui.add(Label::new(describe(ui, value, line_values)).wrap())))
            });
        });
    }
}

fn column(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.vertical(|ui| {
        ui.set_width(width);
        contents(ui);
    });
}

/// A value, and below it what it is in the textbook. It is named only if its line also sets another variable.
fn describe(ui: &Ui, value: &LineValue, of_line: &[LineValue]) -> LayoutJob {
    let numbers: Vec<String> = value.numbers.iter().map(|number| format!("{:.3}", number + 0.0)).collect();
    let mut text = match &numbers[..] {
        [only] => only.clone(),
        [_, _] | [_, _, _] | [_, _, _, _] => format!("({})", numbers.join(", ")),
        _ => tr("review-many-numbers"),
    };
    if of_line.iter().any(|other| other.name != value.name) && !value.name.is_empty() {
        text = format!("{} = {text}", widgets::shortened(&value.name));
    }
    let mut job = LayoutJob::default();
    job.append(&text, 0.0, TextFormat::simple(FontId::monospace(FONT_SIZE), ui.visuals().strong_text_color()));
    if let Some(mark) = &value.mark {
        job.append(
            &format!("\n{}", mark_text(mark)),
            0.0,
            TextFormat::simple(FontId::proportional(FONT_SIZE + 0.5), theme::ink(ui, mark_color(mark))),
        );
    }
    job
}

fn mark_text(mark: &Mark) -> String {
    let symbol = format!("{}{}", if mark.is_negated { "−" } else { "" }, mark.symbol);
    let spaces: Vec<String> = mark.spaces.iter().map(|space| space.label().to_string()).collect();
    let placed = if spaces.is_empty() {
        symbol
    } else {
        msg!("role-in-space", what = symbol, space = spaces.join(" / ")).to_string()
    };
    mark.length.map_or(placed.clone(), |length| {
        msg!("review-mark-length", what = placed, length = format!("{length:.3}")).to_string()
    })
}

/// A value that is reversed, or of the wrong length, is worth a second look.
fn mark_color(mark: &Mark) -> Color32 {
    if mark.is_negated || mark.length.is_some() { theme::WARNING } else { theme::GOOD }
}
