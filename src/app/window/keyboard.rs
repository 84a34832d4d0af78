//! Keeps each key press with the modifiers that were down for it.
//!
//! bevy_egui and `ButtonInput` know the modifiers only as they are at a frame's end, so in a slow frame a quick
//! Ctrl+S would arrive as a plain S. Whatever follows such a change of modifiers is delayed until the next frame.

use std::collections::VecDeque;

use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::{ecs::message::MessageCursor, prelude::*, window::RequestRedraw};

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, delay_keys_after_modifier_change.before(InputSystems));
}

/// Takes the new key events out of Bevy's queue, and puts back only those that this frame can handle correctly.
fn delay_keys_after_modifier_change(
    mut events: ResMut<Messages<KeyboardInput>>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut waiting: Local<VecDeque<KeyboardInput>>,
) {
    waiting.extend(cursor.read(&events).cloned());
    // Nothing is delayed when the focus goes, because a press that came after that would never be released.
    let has_lost_focus = focus_lost.read().count() > 0;
    let count = if has_lost_focus { waiting.len() } else { count_for_this_frame(&waiting) };

    events.clear();
    events.write_batch(waiting.drain(..count));
    // The cursor skips the events that were just put back, so that they are not taken again.
    cursor.clear(&events);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}

/// Counts the events up to the first change of a modifier that follows the press of an ordinary key.
fn count_for_this_frame(events: &VecDeque<KeyboardInput>) -> usize {
    let mut has_seen_press = false;
    for (index, event) in events.iter().enumerate() {
        if !is_modifier(&event.logical_key) {
            has_seen_press |= event.state.is_pressed();
        } else if has_seen_press {
            return index;
        }
    }
    events.len()
}

fn is_modifier(key: &Key) -> bool {
    matches!(key, Key::Shift | Key::Control | Key::Alt | Key::Super | Key::Meta)
}
