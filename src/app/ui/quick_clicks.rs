//! Lets a slider see a click that begins and ends within one frame.
//!
//! egui's sliders sense only drags, and egui starts no drag unless the button is still down at the end of a frame. A
//! tap on a touchpad, or any click on a slow machine, would be lost.

use bevy_egui::egui::{self, Sense, Ui};

pub struct QuickClicks;

impl egui::Plugin for QuickClicks {
    fn debug_name(&self) -> &'static str {
        "quick clicks"
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        let context = ui.ctx();
        if !context.input(|input| input.pointer.primary_pressed() && input.pointer.primary_clicked()) {
            return;
        }
        // A widget that takes the click itself is the only one that counts as hovered.
        let hovered = context.interaction_snapshot(|snapshot| snapshot.hovered.clone());
        let senses_only_drags = |widget: &egui::Response| widget.enabled() && widget.sense == Sense::drag();
        if let Some(widget) = hovered.into_iter().filter_map(|id| context.read_response(id)).find(senses_only_drags) {
            // To the widget, this is a drag that has just ended where the pointer is.
            context.set_dragged_id(widget.id);
            context.stop_dragging();
        }
    }
}
