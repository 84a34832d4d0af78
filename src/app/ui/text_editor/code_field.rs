//! A field for code, with line numbers, dimmed comments and a mark on the line that has an error.

use bevy_egui::egui::text::{LayoutJob, TextFormat};
use bevy_egui::egui::text_edit::TextEditOutput;
use bevy_egui::egui::{self, Align, Align2, Color32, Margin, ScrollArea, TextBuffer, TextEdit, TextStyle, Ui, pos2};

use super::MAX_TEXT_BYTES;
use crate::app::document::Text;
use crate::app::ui::theme;

/// The room for the line numbers, to the left of the text.
const GUTTER_WIDTH: i8 = 34;
/// The gap between a line's number and its text.
const NUMBER_GAP: f32 = 7.0;
const CODE_COLOR: Color32 = Color32::from_gray(228);
const NUMBER_COLOR: Color32 = Color32::from_gray(115);
/// The opacity of the band behind the line that has an error.
const ERROR_BAND_OPACITY: f32 = 0.3;

pub struct CodeField {
    pub kind: Text,
    /// The line to mark, counted from 1.
    pub error_line: Option<usize>,
    pub scrolls_to_error: bool,
}

impl CodeField {
    /// Returns whether the text has changed.
    pub fn show(&self, ui: &mut Ui, text: &mut String) -> bool {
        let id = egui::Id::new("text editor").with(self.kind as usize);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let job = self.highlighted(ui, text.as_str(), width);
            ui.ctx().fonts_mut(|fonts| fonts.layout_job(job))
        };
        let area = ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let output = TextEdit::multiline(text)
                .id(id)
                .code_editor()
                .layouter(&mut layouter)
                .margin(Margin { left: GUTTER_WIDTH, ..Margin::same(4) })
                .char_limit(MAX_TEXT_BYTES)
                .desired_width(f32::INFINITY)
                .min_size(ui.available_size())
                .show(ui);
            self.number_lines(ui, &output);
            output.response.changed()
        });
        area.inner
    }

    /// Gives each line its colours.
    fn highlighted(&self, ui: &Ui, text: &str, wrap_width: f32) -> LayoutJob {
        let font = TextStyle::Monospace.resolve(ui.style());
        let comment_start = match self.kind {
            Text::Scene => "#",
            Text::Shader => "//",
        };
        let mut job = LayoutJob::default();
        job.wrap.max_width = wrap_width;
        // This gives an empty text a font too.
        job.append("", 0.0, TextFormat::simple(font.clone(), Color32::WHITE));

        for (line, number) in text.split_inclusive('\n').zip(1..) {
            let is_comment = line.trim_start().starts_with(comment_start);
            let color = if is_comment { ui.visuals().weak_text_color() } else { CODE_COLOR };
            let mut format = TextFormat::simple(font.clone(), color);
            if self.error_line == Some(number) {
                format.background = theme::ERROR.gamma_multiply(ERROR_BAND_OPACITY);
            }
            job.append(line, 0.0, format);
        }
        job
    }

    /// Writes the numbers of the visible lines in the gutter, and scrolls to the error if that was asked for.
    fn number_lines(&self, ui: &Ui, output: &TextEditOutput) {
        let font = TextStyle::Monospace.resolve(ui.style());
        // A long line is wrapped into several rows, and only the first of them gets a number.
        let lines = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
        for (rows, number) in lines.zip(1..) {
            let rect = rows[0].rect().translate(output.galley_pos.to_vec2());
            let has_error = self.error_line == Some(number);
            if has_error && self.scrolls_to_error {
                ui.scroll_to_rect(rect, Some(Align::Center));
            }
            if ui.clip_rect().y_range().intersects(rect.y_range()) {
                let position = pos2(output.galley_pos.x - NUMBER_GAP, rect.top());
                let color = if has_error { theme::ERROR } else { NUMBER_COLOR };
                ui.painter().text(position, Align2::RIGHT_TOP, number, font.clone(), color);
            }
        }
    }
}
