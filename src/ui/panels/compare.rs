//! What to set beside the scene, and the diagnosis of someone else's picture.

use bevy_egui::egui::{self, ComboBox, RichText, Ui};

use super::probe;
use crate::{
    diagnose::{Cause, Verdict},
    locale::tr,
    scene::Mistake,
    screen::{Reference, Rival},
    ui::{Action, Lab, dialogs::Purpose, theme, view, widgets},
};

pub fn show(ui: &mut Ui, lab: &mut Lab) {
    let current = lab.screen.rival().cloned();
    let options = [
        ("rival-none", None),
        ("rival-shading", Some(Rival::Shading)),
        ("rival-specular", Some(Rival::Specular)),
        ("rival-shadows", Some(Rival::Shadows)),
        ("rival-renderer", Some(Rival::Renderer)),
    ];
    ui.spacing_mut().item_spacing.y = 3.0;
    for (key, rival) in options {
        if ui.radio(current == rival, tr(key)).clicked() {
            lab.act(Action::Compare(rival));
        }
    }
    mistake_option(ui, lab, if let Some(Rival::Mistake(mistake)) = current { Some(mistake) } else { None });
    if widgets::explained(ui.radio(matches!(current, Some(Rival::File(_))), tr("rival-file")), "rival-file").clicked() {
        lab.act(Action::Choose(Purpose::Reference));
    }
    ui.spacing_mut().item_spacing.y = 5.0;
    ui.separator();
    let Some(rival) = current else { return widgets::note(ui, tr("compare-hint")) };

    let labels = [tr("compare-split"), tr("compare-difference")];
    let clicked = ui
        .horizontal(|ui| widgets::segments(ui, labels, Some(lab.screen.shows_difference.into()), ui.available_width()));
    lab.screen.shows_difference = clicked.inner.map_or(lab.screen.shows_difference, |index| index == 1);
    match (view::captions(lab), probe::both_colors(lab)) {
        (Some(captions), Some(colors)) => probe::readings(ui, &captions, colors),
        _ => widgets::note(ui, tr("compare-probe-hint")),
    }
    if let Rival::Mistake(mistake) = rival {
        ui.separator();
        ui.label(mistake.advice());
    }
    if let Some(reference) = lab.screen.reference() {
        ui.separator();
        diagnosis(ui, reference);
    }
}

fn mistake_option(ui: &mut Ui, lab: &mut Lab, current: Option<Mistake>) {
    ui.horizontal(|ui| {
        let mut chosen =
            ui.radio(current.is_some(), tr("rival-mistake")).clicked().then(|| current.unwrap_or_default());
        if let Some(current) = current {
            ComboBox::from_id_salt("mistake")
                .width(ui.available_width())
                .truncate()
                .selected_text(current.title())
                .show_ui(ui, |ui| {
                    for &mistake in Mistake::ALL {
                        ui.selectable_value(&mut chosen, Some(mistake), mistake.title());
                    }
                });
        }
        lab.desk.actions.extend(chosen.map(|mistake| Action::Compare(Some(Rival::Mistake(mistake)))));
    });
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
