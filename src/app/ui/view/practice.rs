//! Draws a round of practice over the picture: the outline for the shadow, the vectors at the pixel, and the result.

use bevy_egui::egui::{Align2, Pos2, Shape, Stroke, Ui, vec2};

use super::overlay::Overlay;
use super::vectors;
use crate::app::practice::CurrentRound;
use crate::app::prelude::*;
use crate::app::ui::{UiState, panels, theme};
use crate::practice::Task;

const DASH_LENGTH: f32 = 9.0;
const DASH_GAP: f32 = 5.0;
/// The gap between the result and the picture's lower edge.
const RESULT_GAP: f32 = 10.0;

pub fn show(_: InMut<Ui>, overlay: Res<Overlay>, round: Option<Res<CurrentRound>>, state: Res<UiState>) {
    let Some(round) = round else { return };
    let is_won = round.result.as_ref().is_some_and(|result| result.points.is_some());
    match &*round.task {
        Task::Fit(fitting) => {
            let outline: Vec<Pos2> = fitting.outline().iter().filter_map(|point| overlay.project(*point)).collect();
            let color = if is_won { theme::GOOD } else { theme::ACCENT };
            overlay.painter.add(Shape::line(outline.clone(), Stroke::new(4.5, theme::LINE_RIM)));
            overlay.painter.extend(Shape::dashed_line(&outline, Stroke::new(2.5, color), DASH_LENGTH, DASH_GAP));
        }
        Task::WorkOutPixel(question) => {
            if let Some(surface) = &question.probe.surface {
                vectors::draw_only(&overlay, overlay.rect.center(), surface, question.vector_symbols());
            }
        }
        Task::NameMistake(_) => {}
    }

    // The panel says how the round went. Only a win is worth repeating here, unless the panel is hidden.
    let position = overlay.rect.center_bottom() - vec2(0.0, RESULT_GAP);
    if let Some(result) = round.result.as_ref().filter(|_| is_won || state.hides_panels) {
        let (text, color) = panels::practice::verdict(result);
        overlay.tag(position, Align2::CENTER_BOTTOM, text, color);
    } else if state.hides_panels && matches!(*round.task, Task::Fit(_)) {
        overlay.tag(position, Align2::CENTER_BOTTOM, panels::practice::closeness_text(round.closeness), theme::ACCENT);
    }
}
