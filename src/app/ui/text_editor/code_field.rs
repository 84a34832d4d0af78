//! A field for code, with line numbers, and with marks on the line that has an error and on what was found.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::text_edit::TextEditOutput;
use bevy_egui::egui::{self, Align, Align2, Margin, ScrollArea, TextBuffer, TextEdit, TextStyle, Ui, pos2};

use super::find::Matches;
use super::{MAX_TEXT_BYTES, coloring, indenting};
use crate::app::document::Text;
use crate::app::ui::theme;

/// The room for the line numbers, to the left of the text.
const GUTTER_WIDTH: i8 = 34;
/// The gap between a line's number and its text.
const NUMBER_GAP: f32 = 7.0;
/// The opacity of the band over the line that has an error, and over a match.
const MARK_OPACITY: f32 = 0.25;

pub struct CodeField {
    pub kind: Text,
    pub marked_line: Option<MarkedLine>,
    pub matches: Matches,
}

/// A line that has an error, or that has just been repaired.
#[derive(Clone, Copy)]
pub struct MarkedLine {
    /// Counted from 1.
    pub line: usize,
    pub color: egui::Color32,
    /// Whether the field scrolls to it in this frame.
    pub is_scrolled_to: bool,
}

impl CodeField {
    /// Returns whether the text has changed.
    pub fn show(&self, ui: &mut Ui, text: &mut String) -> bool {
        let id = egui::Id::new("text editor").with(self.kind as usize);
        let was_indented = indenting::handle_keys(ui, id, text);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let job = coloring::layout(ui, self.kind, text.as_str(), width);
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
            let has_changed = output.response.changed();
            self.mark_matches(ui, output);
            has_changed
        });
        area.inner || was_indented
    }

    /// Marks each match, and outlines the current one. When the find bar closes, that one becomes the selection.
    fn mark_matches(&self, ui: &Ui, mut output: TextEditOutput) {
        for (index, found) in self.matches.all.iter().enumerate() {
            let ends = [found.start, found.end].map(CCursor::new);
            let [start, end] =
                ends.map(|cursor| output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2()));
            let rect = start.union(end).expand(1.0);
            ui.painter().rect_filled(rect, 2, theme::ACCENT.gamma_multiply(MARK_OPACITY));
            if index == self.matches.current_index {
                theme::outline(ui, rect.expand(1.0));
                if self.matches.has_moved {
                    ui.scroll_to_rect(rect, Some(Align::Center));
                }
                if self.matches.is_finished {
                    output.state.cursor.set_char_range(Some(CCursorRange::two(ends[0], ends[1])));
                }
            }
        }
        if self.matches.is_finished {
            output.response.request_focus();
            output.state.store(ui.ctx(), output.response.id);
        }
    }

    /// Writes the numbers of the visible lines in the gutter, and marks the line that has an error.
    fn number_lines(&self, ui: &Ui, output: &TextEditOutput) {
        let font = TextStyle::Monospace.resolve(ui.style());
        // A long line is wrapped into several rows, and only the first of them gets a number.
        let lines = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
        for (rows, number) in lines.zip(1..) {
            let rect = rows[0].rect().translate(output.galley_pos.to_vec2());
            let mark = self.marked_line.filter(|mark| mark.line == number);
            if let Some(mark) = mark {
                let bottom = rect.top() + rect.height() * rows.len() as f32;
                let band = rect.with_max_x(output.response.rect.right()).with_max_y(bottom);
                ui.painter().rect_filled(band, 0, mark.color.gamma_multiply(MARK_OPACITY));
                if mark.is_scrolled_to {
                    ui.scroll_to_rect(rect, Some(Align::Center));
                }
            }
            if ui.clip_rect().y_range().intersects(rect.y_range()) {
                let position = pos2(output.galley_pos.x - NUMBER_GAP, rect.top());
                let color = mark.map_or(ui.visuals().weak_text_color(), |mark| theme::ink(ui, mark.color));
                ui.painter().text(position, Align2::RIGHT_TOP, number, font.clone(), color);
            }
        }
    }
}
