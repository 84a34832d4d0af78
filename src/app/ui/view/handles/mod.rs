//! The markers of the lights, and the handles by which a light or the selected object is dragged.

mod grips;
mod light;
mod object;

use bevy_egui::egui::{Align2, Ui};
pub use light::marker_point;

use super::cards;
use super::overlay::Overlay;
use crate::app::document::{Document, Selection};
use crate::app::prelude::*;
use crate::app::ui::{Draft, Tab, UiState, widgets};
use crate::scene::Section;

const TOOL_SWITCH_WIDTH: f32 = 168.0;

/// What the selected object's handles do.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
}

/// What decides which handles are shown.
#[derive(SystemParam)]
pub struct HandleChoice<'w> {
    state: Res<'w, UiState>,
    document: Res<'w, Document>,
    selection: ResMut<'w, Selection>,
    tool: ResMut<'w, Tool>,
}

pub fn show(
    InMut(ui): InMut<Ui>,
    overlay: Res<Overlay>,
    active: Res<ActiveScene>,
    mut scene: ResMut<Draft>,
    mut choice: HandleChoice,
) {
    if choice.state.hides_panels || choice.state.tab.probes() || choice.document.is_practice() {
        return;
    }
    let selected = choice.selection.0.and_then(|id| scene.find(id));
    // In a lesson, the handles would hide the highlight that a step about the material is looking at.
    let hides_object_handles = !scene.lesson.steps.is_empty() && choice.state.tab != Tab::Outline;
    if let Some(Section::Object(index)) = selected.filter(|_| !hides_object_handles) {
        object::show(ui, &overlay, &mut scene, index, &active, *choice.tool);
        tool_switch(ui, &mut choice.tool);
    }

    let shows_all_lights = matches!(choice.state.tab, Tab::Light | Tab::Outline);
    for index in 0..scene.lights.len() {
        if shows_all_lights || selected == Some(Section::Light(index)) {
            light::show(ui, &overlay, &mut scene, index, &mut choice.selection);
        }
    }
}

/// Shows Move, Turn and Scale at the view's bottom right, which is the corner that no card uses.
fn tool_switch(ui: &Ui, tool: &mut Tool) {
    const TOOLS: [(Tool, &str); 3] =
        [(Tool::Move, "tool-move"), (Tool::Turn, "tool-turn"), (Tool::Scale, "tool-scale")];
    cards::area("tools", Align2::RIGHT_BOTTOM, ui.max_rect().shrink(cards::GAP)).show(ui.ctx(), |ui| {
        let current = TOOLS.iter().position(|(other, _)| other == tool);
        let clicked =
            ui.horizontal(|ui| widgets::segments(ui, TOOLS.map(|(_, key)| tr(key)), current, TOOL_SWITCH_WIDTH));
        if let Some(index) = clicked.inner {
            (*tool, _) = TOOLS[index];
        }
    });
}
