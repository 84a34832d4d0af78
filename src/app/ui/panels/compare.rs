//! What to set beside the scene.

use bevy_egui::egui::{ComboBox, Ui};

use super::probe;
use crate::app::prelude::*;
use crate::app::ui::{Action, actions::Purpose, theme, view::SplitSides, widgets};
use crate::app::viewport::Comparison;
use crate::scene::Mistake;

pub fn show(InMut(ui): InMut<Ui>, mut sides: SplitSides, mut actions: MessageWriter<Action>) {
    let current = sides.comparison.clone();
    let options = [
        ("comparison-none", Comparison::None),
        ("comparison-shading", Comparison::Shading),
        ("comparison-specular", Comparison::Specular),
        ("comparison-shadows", Comparison::Shadows),
        ("comparison-linear", Comparison::Linear),
        ("comparison-renderer", Comparison::Renderer),
    ];
    ui.spacing_mut().item_spacing.y = 3.0;
    for (key, compared_scene) in options {
        if ui.radio(current == compared_scene, tr(key)).clicked() {
            actions.write(Action::Compare(compared_scene));
        }
    }
    let mistake = if let Comparison::Mistake(mistake) = current { Some(mistake) } else { None };
    actions.write_batch(mistake_option(ui, mistake).map(|mistake| Action::Compare(Comparison::Mistake(mistake))));
    if widgets::with_help(ui.radio(matches!(current, Comparison::File(_)), tr("comparison-file")), "comparison-file")
        .clicked()
    {
        actions.write(Action::ChooseFile(Purpose::StudentPicture));
    }
    ui.spacing_mut().item_spacing.y = 5.0;
    ui.separator();
    if current == Comparison::None {
        return widgets::note(ui, tr("compare-hint"));
    }

    for warning in sides.warnings() {
        ui.colored_label(theme::WARNING, warning);
    }
    let has_proof = sides.has_proof();
    let labels =
        ["compare-split", "compare-difference", "compare-proof"].map(tr).into_iter().take(2 + usize::from(has_proof));
    let shown = if sides.shows_proof() { 2 } else { sides.viewport.shows_difference.into() };
    if let Some(index) = ui.horizontal(|ui| widgets::segments(ui, labels, Some(shown), ui.available_width())).inner {
        sides.viewport.shows_difference = index == 1;
        sides.student_picture.iter_mut().for_each(|student_picture| student_picture.shows_proof = index == 2);
    }
    match (sides.captions(), sides.colors()) {
        (Some(captions), Some(colors)) => probe::readings(ui, &captions, colors),
        _ if let Some(hidden) = sides.prober.probe.as_ref().filter(|probe| probe.is_hidden) => {
            widgets::note(ui, hidden.headline().to_string());
        }
        _ if sides.student_picture.is_some() => widgets::note(ui, tr("compare-file-hint")),
        _ => widgets::note(ui, tr("compare-probe-hint")),
    }
    if let Some(mistake) = mistake {
        ui.separator();
        ui.label(mistake.advice());
    }
}

fn mistake_option(ui: &mut Ui, current: Option<Mistake>) -> Option<Mistake> {
    ui.horizontal(|ui| {
        let mut chosen =
            ui.radio(current.is_some(), tr("comparison-mistake")).clicked().then(|| current.unwrap_or_default());
        if let Some(current) = current {
            ComboBox::from_id_salt("mistake")
                .width(ui.available_width())
                .truncate()
                .selected_text(current.title())
                .show_ui(ui, |ui| {
                    for mistake in Mistake::all() {
                        ui.selectable_value(&mut chosen, Some(mistake), mistake.title());
                    }
                });
        }
        chosen
    })
    .inner
}
