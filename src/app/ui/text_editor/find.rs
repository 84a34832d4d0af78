//! The text editor's find bar.

use std::ops::Range;

use bevy_egui::egui::{Id, Key, Modifiers, TextEdit, Ui};

use crate::app::ui::widgets;
use crate::base::tr;

/// At most this many matches are counted and marked, since marking each takes a pass over the text's rows.
const MAX_MATCHES: usize = 999;

#[derive(Default)]
pub struct FindBar {
    is_open: bool,
    wants_focus: bool,
    query: String,
    /// Which of the matches is the current one.
    index: usize,
}

/// The places at which the query was found. Each is counted in characters, as egui's cursors are.
#[derive(Default)]
pub struct Matches {
    pub all: Vec<Range<usize>>,
    pub current_index: usize,
    /// Whether the current match has changed, and must be brought into sight.
    pub has_moved: bool,
    /// Whether the bar has just closed, so that the text gets the keyboard, with the current match selected.
    pub is_finished: bool,
}

impl FindBar {
    pub fn open(&mut self) {
        self.is_open = true;
        self.wants_focus = true;
    }

    /// Shows the bar if it is open. Ctrl+F opens it.
    pub fn show(&mut self, ui: &mut Ui, text: &str) -> Matches {
        let has_dialog = ui.memory(|memory| memory.top_modal_layer().is_some());
        if !has_dialog && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            self.open();
        }
        if !self.is_open {
            return Matches::default();
        }
        let all = find_all(text, &self.query);
        let count = all.len().max(1);
        let was_just_opened = self.wants_focus;
        let before = (self.index, self.query.clone());
        widgets::row_from_right(ui, |ui| self.controls(ui, all.len()));

        let has_new_query = before.1 != self.query;
        self.index = if has_new_query { 0 } else { self.index % count };
        Matches {
            all: if has_new_query { find_all(text, &self.query) } else { all },
            current_index: self.index,
            has_moved: has_new_query || before.0 != self.index || self.wants_focus || was_just_opened,
            is_finished: !self.is_open,
        }
    }

    /// Shows, from right to left: Close, Next, Previous, the count, and the field.
    fn controls(&mut self, ui: &mut Ui, count: usize) {
        let id = Id::new("find");
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let is_closed = widgets::icon(ui, "×", "find-close").clicked();
        let mut goes_forward = widgets::icon(ui, "▼", "find-next").clicked();
        let mut goes_back = widgets::icon(ui, "▲", "find-previous").clicked();
        let number = (self.index + 1).min(count);
        let label = ui.weak(format!("{number}/{count}{}", if count == MAX_MATCHES { "+" } else { "" }));
        let field = TextEdit::singleline(&mut self.query).id(id).hint_text(tr("find")).desired_width(f32::INFINITY);
        let field = ui.add(field).labelled_by(label.id);

        if field.lost_focus() {
            goes_back |= ui.input_mut(|input| input.consume_key(Modifiers::SHIFT, Key::Enter));
            goes_forward |= ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        }
        if goes_forward || goes_back {
            self.index += if goes_forward { 1 } else { count.saturating_sub(1) };
            self.wants_focus = true;
            ui.ctx().request_repaint();
        }
        self.is_open = !(is_closed || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape))));
    }
}

/// Finds a query in a text. Capital and small Latin letters count as the same.
fn find_all(text: &str, query: &str) -> Vec<Range<usize>> {
    if query.is_empty() {
        return Vec::new();
    }
    let mut matches = Vec::new();
    let mut counted_bytes = 0;
    let mut counted_chars = 0;
    for (byte, _) in text.to_ascii_lowercase().match_indices(&query.to_ascii_lowercase()).take(MAX_MATCHES) {
        counted_chars += text[counted_bytes..byte].chars().count();
        counted_bytes = byte;
        matches.push(counted_chars..counted_chars + query.chars().count());
    }
    matches
}
