//! Marks the rows of a panel that a step's goal is about, so that the learner need not search for them.

use bevy::prelude::Resource;
use bevy_egui::egui::{Rect, Ui};

use crate::app::ui::theme;
use crate::scene::Section;

/// A panel scrolls to a marked row in this many frames, since its layout takes a few to settle.
const SCROLLING_FRAMES: u8 = 6;
/// This much of the panel shows above and below the row, if there is room.
const SURROUNDINGS: f32 = 30.0;

/// The keys that the current step's goal is about, each with its table.
#[derive(Resource, Default)]
pub struct GoalKeys {
    keys: Vec<(Section, String)>,
    frames_scrolled: u8,
    /// In how many more frames the panel scrolls to the plot of the highlight.
    frames_for_plot: u8,
}

impl GoalKeys {
    pub fn new(keys: Vec<(Section, String)>, needs_plot: bool) -> Self {
        // The panel scrolls to the rows for one frame longer than to the plot, so the rows win if both do not fit.
        Self { keys, frames_scrolled: 0, frames_for_plot: if needs_plot { SCROLLING_FRAMES - 1 } else { 0 } }
    }

    /// Scrolls the plot into sight when it is first shown, if the step is about it.
    pub fn reveal_plot(&mut self, ui: &Ui, plot: Rect) {
        if self.frames_for_plot > 0 {
            self.frames_for_plot -= 1;
            ui.scroll_to_rect(plot, None);
            ui.ctx().request_repaint();
        }
    }

    /// Outlines the row of a key, if it is one of these. When it is first shown, it is also scrolled into sight.
    pub fn mark(&mut self, ui: &Ui, section: Section, key: &str, row: Rect) {
        if !self.keys.iter().any(|(goal_section, goal_key)| *goal_section == section && goal_key == key) {
            return;
        }
        theme::outline(ui, row.with_max_x(ui.max_rect().right()).expand2([3.0, 2.0].into()));
        if self.frames_scrolled < SCROLLING_FRAMES {
            self.frames_scrolled += 1;
            ui.scroll_to_rect(row.expand2([0.0, SURROUNDINGS].into()), None);
            ui.ctx().request_repaint();
        }
    }
}
