//! Keeps each key press with the modifiers that were down for it.
//!
//! bevy_egui and `ButtonInput` know the modifiers only as they are at a frame's end, so in a slow frame a quick
//! Ctrl+S would arrive as a plain S. Whatever follows such a change of modifiers is held over for the next frame.

use std::collections::VecDeque;

use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::{ecs::message::MessageCursor, prelude::*, window::RequestRedraw};

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, hold_over.before(InputSystems));
}

fn hold_over(
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut redraw: MessageWriter<RequestRedraw>,
    (mut cursor, mut waiting): (Local<MessageCursor<KeyboardInput>>, Local<VecDeque<KeyboardInput>>),
) {
    waiting.extend(cursor.read(&keys).cloned());
    let is_modifier =
        |key: &KeyboardInput| matches!(key.logical_key, Key::Shift | Key::Control | Key::Alt | Key::Super | Key::Meta);
    let first_press = waiting.iter().position(|key| key.state.is_pressed() && !is_modifier(key));
    let change = first_press.and_then(|first| (first..waiting.len()).find(|index| is_modifier(&waiting[*index])));
    // A press that came after the focus had gone would never be released.
    let focused = focus_lost.read().count() == 0;
    let count = change.filter(|_| focused).unwrap_or(waiting.len());

    keys.clear();
    keys.write_batch(waiting.drain(..count));
    cursor.clear(&keys);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}
