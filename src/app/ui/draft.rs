//! The copy of the scene that the panels edit, and how its changes become steps of the history.

use bevy_egui::egui::{self, Ui};

use crate::app::document::{CurrentScene, Editor, Gesture};
use crate::app::prelude::*;

/// Turns of the mouse wheel that are closer together than this many seconds are one edit.
const WHEEL_PAUSE: f32 = 0.4;

/// A copy of the scene for the panels to edit. Whatever differs at the end of the frame becomes one edit.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Draft(Scene);

/// Starts this frame's draft from the current scene.
pub fn begin(_: InMut<Ui>, scene: Res<CurrentScene>, mut draft: ResMut<Draft>) {
    draft.0 = Scene::clone(&scene);
}

/// Makes the draft the current scene. One drag, one typed value or one run of the wheel is one step of the history.
pub fn commit(
    InMut(ui): InMut<Ui>,
    mut editor: Editor,
    mut draft: ResMut<Draft>,
    mut last_text_field: Local<Option<egui::Id>>,
) {
    let context = ui.ctx();
    if context.input(|input| input.pointer.any_pressed()) {
        editor.history.end(Gesture::Adjusting);
        editor.refusal.0 = None;
    }

    editor.commit(std::mem::take(&mut draft.0), Some(Gesture::Adjusting));

    let is_typing = context.text_edit_focused();
    let text_field = if is_typing { context.memory(|memory| memory.focused()) } else { None };
    let is_still_typing = is_typing && text_field == *last_text_field;
    *last_text_field = text_field;

    let is_dragging = context.input(|input| input.pointer.any_down());
    let has_wheel_stopped = context.input(|input| input.time_since_last_scroll()) > WHEEL_PAUSE;
    if !is_dragging && !is_still_typing && has_wheel_stopped {
        editor.history.end(Gesture::Adjusting);
    }
}
