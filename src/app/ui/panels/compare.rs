//! What to set beside the scene, and the diagnosis of someone else's picture.

use bevy_egui::egui::{self, ComboBox, RichText, Ui};

use super::probe;
use crate::app::prelude::*;
use crate::app::ui::{Action, actions::Purpose, theme, view::Sides, widgets};
use crate::app::viewport::{Comparison, Reference};
use crate::diagnose::{Cause, Verdict};
use crate::scene::Mistake;

pub fn show(InMut(ui): InMut<Ui>, mut sides: Sides, mut actions: MessageWriter<Action>) {
    let current = sides.comparison.clone();
    let options = [
        ("rival-none", Comparison::None),
        ("rival-shading", Comparison::Shading),
        ("rival-specular", Comparison::Specular),
        ("rival-shadows", Comparison::Shadows),
        ("rival-renderer", Comparison::Renderer),
    ];
    ui.spacing_mut().item_spacing.y = 3.0;
    for (key, rival) in options {
        if ui.radio(current == rival, tr(key)).clicked() {
            actions.write(Action::Compare(rival));
        }
    }
    let mistake = if let Comparison::Mistake(mistake) = current { Some(mistake) } else { None };
    actions.write_batch(mistake_option(ui, mistake).map(|mistake| Action::Compare(Comparison::Mistake(mistake))));
    if widgets::explained(ui.radio(matches!(current, Comparison::File(_)), tr("rival-file")), "rival-file").clicked() {
        actions.write(Action::Choose(Purpose::Reference));
    }
    ui.spacing_mut().item_spacing.y = 5.0;
    ui.separator();
    if current == Comparison::None {
        return widgets::note(ui, tr("compare-hint"));
    }

    let labels = [tr("compare-split"), tr("compare-difference")];
    let clicked = ui.horizontal(|ui| {
        widgets::segments(ui, labels, Some(sides.viewport.shows_difference.into()), ui.available_width())
    });
    sides.viewport.shows_difference = clicked.inner.map_or(sides.viewport.shows_difference, |index| index == 1);
    match (sides.captions(), sides.colors()) {
        (Some(captions), Some(colors)) => probe::readings(ui, &captions, colors),
        _ => widgets::note(ui, tr("compare-probe-hint")),
    }
    if let Some(mistake) = mistake {
        ui.separator();
        ui.label(mistake.advice());
    }
    if let Some(reference) = &sides.reference {
        ui.separator();
        diagnosis(ui, reference);
    }
}

fn mistake_option(ui: &mut Ui, current: Option<Mistake>) -> Option<Mistake> {
    ui.horizontal(|ui| {
        let mut chosen =
            ui.radio(current.is_some(), tr("rival-mistake")).clicked().then(|| current.unwrap_or_default());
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

fn diagnosis(ui: &mut Ui, reference: &Reference) {
    let Some(diagnosis) = &reference.diagnosis else {
        return if reference.problem.is_none() {
            widgets::note(ui, tr("diagnosis-working"))
        };
    };
    let color = if diagnosis.verdict == Verdict::Matches { theme::GOOD } else { theme::WARNING };
    ui.label(RichText::new(diagnosis.summary().to_string()).color(color));
    diagnosis.causes.iter().for_each(|one| cause(ui, one));
    if !diagnosis.alternatives.is_empty() {
        widgets::section(ui, "diagnosis-alternatives", false, |ui| {
            diagnosis.alternatives.iter().for_each(|one| cause(ui, one))
        });
    }
}

fn cause(ui: &mut Ui, cause: &Cause) {
    ui.add_space(4.0);
    ui.label(RichText::new(cause.headline().to_string()).strong());
    ui.add(egui::ProgressBar::new(cause.explains).desired_height(5.0).fill(theme::ACCENT));
    ui.label(cause.mistake.advice());
}
