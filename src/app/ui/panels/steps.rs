//! Shows the steps of an explanation, each with its name, its formula, its working and its result.

use bevy::math::Vec3;
use bevy_egui::egui::{Align, CollapsingHeader, Color32, Label, Layout, RichText, Ui, vec2};

use crate::app::ui::view::LightingVector;
use crate::app::ui::{math, theme, widgets};
use crate::cpu::explanation::{Chapter, Step, format_number};

/// The width of the column that names the steps.
const LABEL_WIDTH: f32 = 80.0;
/// The height of one line of a step.
const LINE_HEIGHT: f32 = 17.0;
const FORMULA_SIZE: f32 = 14.0;
const WORKING_SIZE: f32 = 11.5;

/// Shows each chapter under a heading that folds it.
pub fn chapters(ui: &mut Ui, chapters: &[Chapter]) {
    for (index, chapter) in chapters.iter().enumerate() {
        ui.separator();
        let title = RichText::new(widgets::shortened(&chapter.title)).strong();
        let header = CollapsingHeader::new(title).id_salt((index, chapter.minor)).default_open(!chapter.minor);
        header.show_unindented(ui, |ui| list(ui, &chapter.steps));
    }
}

pub fn list(ui: &mut Ui, steps: &[Step]) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        ui.spacing_mut().item_spacing.y = 1.0;
        for step in steps {
            ui.horizontal_top(|ui| {
                step_label(ui, &step.label);
                ui.vertical(|ui| step_lines(ui, step));
            });
            ui.add_space(if step.numbers.is_empty() { 0.0 } else { 4.0 });
        }
    });
}

/// Shows a step's name. The name of a vector has the colour of its arrow.
fn step_label(ui: &mut Ui, label: &str) {
    let color: Color32 = match LightingVector::with_symbol(label) {
        Some(vector) => theme::ink(ui, vector.color()),
        None => ui.visuals().weak_text_color(),
    };
    ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, LINE_HEIGHT), Layout::top_down(Align::Min), |ui| {
        ui.set_width(LABEL_WIDTH);
        ui.label(RichText::new(widgets::shortened(label)).color(color));
    });
}

/// Shows a step's formula, then its working in small dim text, and last its result with the swatch.
fn step_lines(ui: &mut Ui, step: &Step) {
    if step.is_math {
        math::show(ui, &step.formula, FORMULA_SIZE, ui.visuals().strong_text_color());
    } else {
        let text = RichText::new(widgets::shortened(&step.formula));
        with_swatch(ui, step.swatch.filter(|_| step.numbers.is_empty()), |ui| drop(ui.add(Label::new(text).wrap())));
    }
    if let Some((result, working)) = step.numbers.split_last() {
        for line in working {
            math::show(ui, line, WORKING_SIZE, ui.visuals().weak_text_color());
        }
        with_swatch(ui, step.swatch, |ui| math::show(ui, result, theme::FONT_SIZE, ui.visuals().text_color()));
    }

    if let Some(matrix) = step.matrix {
        for row in matrix.transpose().to_cols_array_2d() {
            let text = row.map(|entry| format!("{:>8}", format_number(entry))).concat();
            ui.add(Label::new(RichText::new(text).monospace()).truncate());
        }
    }
}

/// Adds a line, with a swatch at its right end if there is one.
fn with_swatch(ui: &mut Ui, swatch: Option<Vec3>, text: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        text(ui);
        if let Some(color) = swatch {
            widgets::row_from_right(ui, |ui| widgets::swatch(ui, color));
        }
    });
}
