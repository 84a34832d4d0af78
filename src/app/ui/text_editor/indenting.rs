//! Indents code as it is typed. Enter keeps a line's indent, a brace changes it, and Tab shifts the selected lines.

use std::ops::Range;

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::text_edit::TextEditState;
use bevy_egui::egui::{Event, Id, Key, Modifiers, Ui};

const INDENT: &str = "    ";

/// Rewrites this frame's key presses, before the text field with this id sees them. Returns whether it has also
/// changed the text itself.
pub fn handle_keys(ui: &Ui, id: Id, text: &mut String) -> bool {
    let Some(mut state) = TextEditState::load(ui.ctx(), id).filter(|_| ui.memory(|memory| memory.has_focus(id))) else {
        return false;
    };
    let Some(cursors) = state.cursor.char_range() else { return false };
    let byte_at = |cursor: CCursor| text.char_indices().nth(cursor.index.into()).map_or(text.len(), |(byte, _)| byte);
    let [start, end] = cursors.sorted_cursors().map(byte_at);

    if start < end {
        let shifts_left = ui.input_mut(|input| input.consume_key(Modifiers::SHIFT, Key::Tab));
        if shifts_left || ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab)) {
            let lines = shift_lines(text, start..end, shifts_left);
            let [first, last] = [lines.start, lines.end].map(|byte| CCursor::new(text[..byte].chars().count()));
            state.cursor.set_char_range(Some(CCursorRange::two(first, last)));
            state.store(ui.ctx(), id);
            return true;
        }
    }
    let line = text[line_start(text, start)..start].to_owned();
    ui.input_mut(|input| input.events = with_indents(std::mem::take(&mut input.events), line));
    false
}

fn line_start(text: &str, byte: usize) -> usize {
    text[..byte].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Indents or unindents every line that a selection touches. Returns the bytes that those lines then take.
fn shift_lines(text: &mut String, selection: Range<usize>, shifts_left: bool) -> Range<usize> {
    let start = line_start(text, selection.start);
    let shift = |line: &str| {
        if shifts_left {
            let spaces = line.bytes().take(INDENT.len()).take_while(|byte| *byte == b' ').count();
            line.strip_prefix('\t').unwrap_or(&line[spaces..]).to_owned()
        } else if line.trim().is_empty() {
            line.to_owned()
        } else {
            format!("{INDENT}{line}")
        }
    };
    let shifted: String = text[start..selection.end].split_inclusive('\n').map(shift).collect();
    text.replace_range(start..selection.end, &shifted);
    start..start + shifted.len()
}

/// Adds the indents to a frame's events. `line` is the text of the cursor's line, up to the cursor.
fn with_indents(events: Vec<Event>, mut line: String) -> Vec<Event> {
    let mut rewritten = Vec::new();
    for event in events {
        match &event {
            Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none() => {
                let opens_block = line.trim_end().ends_with(['{', '[', '(']);
                line.truncate(line.len() - line.trim_start().len());
                line += if opens_block { INDENT } else { "" };
                rewritten.extend([event, Event::Text(line.clone())]);
            }
            Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none() => {
                line += INDENT;
                rewritten.push(Event::Text(INDENT.into()));
            }
            Event::Text(typed) => {
                if matches!(typed.as_str(), "}" | "]" | ")") && line.trim().is_empty() && line.starts_with(INDENT) {
                    // egui itself takes one indent away for Shift+Tab.
                    rewritten.push(Event::Key {
                        key: Key::Tab,
                        physical_key: None,
                        pressed: true,
                        repeat: false,
                        modifiers: Modifiers::SHIFT,
                    });
                    line.drain(..INDENT.len());
                }
                line += typed;
                rewritten.push(event);
            }
            _ => rewritten.push(event),
        }
    }
    rewritten
}
