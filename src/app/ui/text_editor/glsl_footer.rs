//! The lines below the editor while it shows GLSL, which give the verdict as the student types.

use bevy_egui::egui::Ui;

use super::ProblemButton;
use crate::app::prelude::*;
use crate::app::ui::panels::review::verdict::summary;
use crate::app::ui::widgets;
use crate::app::viewport::GlslReview;
use crate::glsl::Stage;
use crate::review::Verdict;

/// Returns the line of this stage's text that does not compile, if one does not, and the button that was clicked.
pub fn show(
    ui: &mut Ui,
    stage: Stage,
    scene: &Scene,
    glsl_review: &GlslReview,
) -> (Option<usize>, Option<ProblemButton>) {
    let Some((_, answer)) = glsl_review.latest.as_ref().filter(|_| scene.glsl.is_in_use()) else {
        widgets::note(ui, tr("text-glsl-hint"));
        return (None, None);
    };
    let review = &answer.review;
    if glsl_review.is_working() {
        ui.disable();
    }
    summary(ui, review, !scene.lesson.steps.is_empty());
    let Some(error) = review.findings.first().filter(|_| review.verdict == Verdict::Invalid) else {
        widgets::note(ui, tr("text-glsl-own-copy"));
        return (None, None);
    };

    ui.label(widgets::shortened(&error.headline()));
    let Some(place) = &error.place else { return (None, None) };
    if error.file != Some(scene.glsl.name_of(stage)) {
        widgets::note(ui, widgets::shortened(&error.location().unwrap_or_default()));
        return (None, None);
    }
    let is_clicked = ui.button(msg!("text-go-to", line = place.line).to_string()).clicked();
    (Some(place.line), is_clicked.then_some(ProblemButton::GoToLine))
}
