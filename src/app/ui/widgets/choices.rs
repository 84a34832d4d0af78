//! Controls that choose one of a few options.

use bevy_egui::egui::{Button, ComboBox, Ui};

use super::button_text_width;
use crate::app::ui::theme;
use crate::base::{Choice, tr};

/// A choice with more options than this is shown as a drop-down list.
const MAX_SEGMENTS: usize = 3;
/// The gap between two segments.
const SEGMENT_GAP: f32 = 2.0;
/// The room between a segment's text and each of its ends.
const SEGMENT_PADDING: f32 = 2.0;

/// Adds buttons side by side, of which `current` is highlighted. Returns the index of the one that was clicked.
pub fn segments(
    ui: &mut Ui,
    labels: impl IntoIterator<Item = String>,
    current: Option<usize>,
    width: f32,
) -> Option<usize> {
    let labels: Vec<String> = labels.into_iter().collect();
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = SEGMENT_GAP;
        ui.spacing_mut().button_padding.x = SEGMENT_PADDING;
        let widths = segment_widths(ui, &labels, width);
        for (index, label) in labels.iter().enumerate() {
            let button = Button::new(label).selected(current == Some(index));
            let button_width = (widths[index] - SEGMENT_GAP).floor().max(0.0);
            if ui.add_sized([button_width, theme::ROW_HEIGHT], button).clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}

/// Shares a row's width among its segments. Each width includes one gap.
///
/// The segments are equally wide, unless a label would not fit. Then each gets what its label needs, and an equal
/// share of the rest.
fn segment_widths(ui: &Ui, labels: &[String], row_width: f32) -> Vec<f32> {
    let room_around_text = 2.0 * SEGMENT_PADDING + SEGMENT_GAP;
    let needed: Vec<f32> = labels.iter().map(|label| button_text_width(ui, label.clone()) + room_around_text).collect();
    let total = row_width + SEGMENT_GAP;
    let count = labels.len() as f32;

    let equal = total / count;
    if needed.iter().all(|width| *width <= equal) {
        return vec![equal; labels.len()];
    }
    let spare = (total - needed.iter().sum::<f32>()) / count;
    needed.iter().map(|width| width + spare).collect()
}

/// Adds the control for an enum: [`segments`] if it has few options, and otherwise a drop-down list.
pub fn choice(ui: &mut Ui, choice: &mut dyn Choice, width: f32) {
    let labels = choice.names().iter().map(|name| tr(&format!("choice-{name}")));
    let mut clicked = None;
    if choice.names().len() <= MAX_SEGMENTS {
        clicked = segments(ui, labels, Some(choice.index()), width);
    } else {
        ComboBox::from_id_salt(choice.names()).width(width).selected_text(choice.label()).show_ui(ui, |ui| {
            for (index, label) in labels.enumerate() {
                if ui.selectable_label(index == choice.index(), label).clicked() {
                    clicked = Some(index);
                }
            }
        });
    }
    if let Some(index) = clicked {
        choice.select(index);
    }
}
