//! The Compare tab, which chooses what is shown beside the scene.

use bevy_egui::egui::{ComboBox, Ui};

use super::probe;
use crate::app::prelude::*;
use crate::app::ui::actions::Action;
use crate::app::ui::view::SplitSides;
use crate::app::ui::{theme, widgets};
use crate::app::viewport::Comparison;
use crate::scene::Mistake;

/// The vertical gap between two radio buttons.
const OPTION_GAP: f32 = 3.0;

/// How the two sides of a comparison are shown.
#[derive(Clone, Copy, PartialEq)]
enum SplitMode {
    SideBySide,
    Difference,
    /// The diagnosis's redrawing stands beside the student's picture.
    Proof,
}

impl SplitMode {
    fn label(self) -> String {
        match self {
            Self::SideBySide => tr("compare-split"),
            Self::Difference => tr("compare-difference"),
            Self::Proof => tr("compare-proof"),
        }
    }
}

pub fn show(InMut(ui): InMut<Ui>, mut sides: SplitSides, mut actions: MessageWriter<Action>) {
    let current = sides.comparison.clone();
    ui.spacing_mut().item_spacing.y = OPTION_GAP;
    comparison_options(ui, &current, &mut actions);
    ui.spacing_mut().item_spacing.y = theme::ROW_GAP;
    ui.separator();
    if current == Comparison::None {
        widgets::note(ui, tr("compare-hint"));
        return;
    }

    split_controls(ui, &mut sides);
    if let Comparison::Mistake(mistake) = current {
        ui.separator();
        ui.label(mistake.advice());
    }
}

/// Shows what is to be said about the split, the switch between its modes, and the probed pixel's two colours.
pub fn split_controls(ui: &mut Ui, sides: &mut SplitSides) {
    for warning in sides.warnings() {
        widgets::warning(ui, warning);
    }
    mode_switch(ui, sides);
    probed_colors_or_hint(ui, sides);
}

/// Shows a radio button for each kind of comparison.
fn comparison_options(ui: &mut Ui, current: &Comparison, actions: &mut MessageWriter<Action>) {
    let simple_options = [
        (tr("comparison-none"), Comparison::None),
        (tr("comparison-shading"), Comparison::Shading),
        (tr("comparison-specular"), Comparison::Specular),
        (tr("comparison-shadows"), Comparison::Shadows),
        (tr("comparison-linear"), Comparison::Linear),
        (tr("comparison-renderer"), Comparison::Renderer),
    ];
    for (text, comparison) in simple_options {
        if ui.radio(*current == comparison, text).clicked() {
            actions.write(Action::Compare(comparison));
        }
    }

    let current_mistake = if let Comparison::Mistake(mistake) = current { Some(*mistake) } else { None };
    if let Some(mistake) = ui.horizontal(|ui| mistake_option(ui, current_mistake)).inner {
        actions.write(Action::Compare(Comparison::Mistake(mistake)));
    }
}

/// Shows the radio button for a mistake and, while that is on, the list of mistakes. Returns the one that was chosen.
fn mistake_option(ui: &mut Ui, current: Option<Mistake>) -> Option<Mistake> {
    let mut chosen = None;
    if ui.radio(current.is_some(), tr("comparison-mistake")).clicked() {
        chosen = Some(current.unwrap_or_default());
    }
    if let Some(current) = current {
        let combo_box =
            ComboBox::from_id_salt("mistake").width(ui.available_width()).truncate().selected_text(current.title());
        combo_box.show_ui(ui, |ui| {
            for mistake in Mistake::all() {
                ui.selectable_value(&mut chosen, Some(mistake), mistake.title());
            }
        });
    }
    chosen
}

/// Shows a button for each [`SplitMode`] that the comparison has.
fn mode_switch(ui: &mut Ui, sides: &mut SplitSides) {
    let mut modes = vec![SplitMode::SideBySide, SplitMode::Difference];
    if sides.has_proof() {
        modes.push(SplitMode::Proof);
    }
    let current = if sides.shows_proof() {
        SplitMode::Proof
    } else if sides.viewport.shows_difference {
        SplitMode::Difference
    } else {
        SplitMode::SideBySide
    };

    let labels = modes.iter().map(|mode| mode.label());
    let current_index = modes.iter().position(|mode| *mode == current);
    let row = ui.horizontal(|ui| widgets::segments(ui, labels, current_index, ui.available_width()));
    let Some(clicked_index) = row.inner else { return };

    let mode = modes[clicked_index];
    sides.viewport.shows_difference = mode == SplitMode::Difference;
    if let Some(student_picture) = &mut sides.student_picture {
        student_picture.shows_proof = mode == SplitMode::Proof;
    }
}

/// Shows the probed pixel's colour on each side, or else says why there is none.
fn probed_colors_or_hint(ui: &mut Ui, sides: &SplitSides) {
    if let Some(captions) = sides.captions()
        && let Some(colors) = sides.probed_colors()
    {
        probe::color_readings(ui, &captions, colors);
    } else if let Some(probe) = &sides.prober.probe
        && probe.is_hidden
    {
        widgets::note(ui, probe.headline().to_string());
    } else if sides.student_picture.is_some() {
        widgets::note(ui, tr("compare-file-hint"));
    } else {
        widgets::note(ui, tr("compare-probe-hint"));
    }
}
