//! The Probe tab, which explains one pixel step by step.

use bevy_egui::egui::{
    CollapsingHeader, ComboBox, Frame, Label, Margin, Panel, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2,
};

use super::material::color_controls;
use super::{RIGHT_MARGIN, angles, plot, scrolling, steps};
use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::view::{SplitSides, term_columns};
use crate::app::ui::{Tab, UiState, theme, widgets};
use crate::app::viewport::{Comparison, Prober};
use crate::cpu::explanation::{Term, TermSum, format_color, format_number};
use crate::cpu::{Probe, ProbedSurface};
use crate::optics::from_bytes;
use crate::scene::{Origin, View};

/// The material's sliders start folded unless the panel is higher than this.
const MIN_HEIGHT_FOR_SLIDERS: f32 = 640.0;
/// In a panel that is lower than this, the sum scrolls with the rest, and the material's sliders are left out.
const MIN_HEIGHT_FOR_PINNING: f32 = 260.0;

/// Shows the pixel's sum at the top, where it stays, and the rest of its explanation below that.
pub fn show(
    InMut(ui): InMut<Ui>,
    mut sides: SplitSides,
    mut state: ResMut<UiState>,
    mut open_term: Local<Option<Term>>,
) {
    let explained = match explained_side(ui, &sides) {
        Some(probe) => probe.clone().renamed(|name| sides.own_side().scene.translated_name(name)),
        None => return scrolling(ui, Tab::Probe, |ui| widgets::note(ui, tr("probe-hint"))),
    };
    let probe = &explained;

    let is_pinned = ui.available_height() >= MIN_HEIGHT_FOR_PINNING;
    if is_pinned {
        let frame = Frame::new().inner_margin(Margin { right: RIGHT_MARGIN, ..Margin::ZERO });
        frame.show(ui, |ui| summary(ui, probe, &mut open_term));
    }
    scrolling(ui, Tab::Probe, |ui| {
        if !is_pinned {
            summary(ui, probe, &mut open_term);
        }
        ui.scope(|ui| term_details(ui, probe, *open_term));
        if let Some(captions) = sides.captions()
            && let Some(colors) = sides.probed_colors()
        {
            color_readings(ui, &captions, colors);
        }
        if let Some(surface) = &probe.surface {
            light_choice(ui, surface, &mut sides.prober);
            angles::show(ui, probe);
            let mut shows_lobe = !state.hides_lobe;
            widgets::with_help(ui.checkbox(&mut shows_lobe, tr("probe-lobe")), "probe-lobe");
            state.hides_lobe = !shows_lobe;
        }
        steps::chapters(ui, &probe.chapters());
        highlight_plot(ui, probe);
    });
}

/// The probe to explain. If a comparison has two that differ, a switch lets the user choose between them.
fn explained_side<'a>(ui: &mut Ui, sides: &'a SplitSides) -> Option<&'a Probe> {
    let own_probe = sides.prober.probe.as_ref()?;
    // Both renderers follow one equation, and only the CPU can show its steps, so they need no switch.
    if let Some(captions) = sides.captions()
        && let Some(compared_probe) = &sides.prober.compared
        && !matches!(*sides.comparison, Comparison::Renderer | Comparison::Glsl(_))
    {
        return Some([own_probe, compared_probe][side_switch(ui, &captions)]);
    }
    Some(own_probe)
}

/// Lets the user choose which side of a comparison is explained. Returns the index of that side's caption.
fn side_switch(ui: &mut Ui, captions: &[String; 2]) -> usize {
    let id = ui.id().with(("side", captions));
    let current: usize = ui.data(|data| data.get_temp(id)).unwrap_or(0);
    let width = ui.available_width() - f32::from(RIGHT_MARGIN);
    let row = ui.horizontal(|ui| widgets::segments(ui, captions.clone(), Some(current), width));

    let side = row.inner.unwrap_or(current);
    ui.data_mut(|data| data.insert_temp(id, side));
    side
}

/// Shows the main keys of the probed material at the foot of the panel.
pub fn material_sliders(InMut(ui): InMut<Ui>, mut editor: TableEditor, prober: Res<Prober>) {
    let Some(index) = probed_material(&prober, &editor.scene) else { return };
    if ui.available_height() < MIN_HEIGHT_FOR_PINNING {
        return;
    }
    let name = widgets::shortened(&editor.scene.translated_name(&editor.scene.materials[index].name));
    let header = CollapsingHeader::new(RichText::new(msg!("probe-material", name = name).to_string()).strong())
        .id_salt("sliders")
        .default_open(ui.available_height() > MIN_HEIGHT_FOR_SLIDERS);

    let frame = Frame::new().inner_margin(Margin { right: RIGHT_MARGIN, top: 3, bottom: 6, left: 0 });
    Panel::bottom("probed material").resizable(false).frame(frame).show(ui, |ui| {
        header.show_unindented(ui, |ui| color_controls(ui, &mut editor, index));
    });
}

/// The index of the probed object's material, if that is one of the scene's named materials.
fn probed_material(prober: &Prober, scene: &Scene) -> Option<usize> {
    let surface = prober.probe.as_ref()?.surface.as_ref()?;
    let Origin::Object(id) = surface.origin else { return None };
    // The object may have been deleted since it was probed.
    let is_in_scene = scene.find(id).is_some();
    if is_in_scene { scene.material_of(Some(id)) } else { None }
}

/// Shows the probed pixel's colour on each side of a comparison. A colour that is not yet known shows as dashes.
pub fn color_readings(ui: &mut Ui, captions: &[String; 2], colors: [Option<[u8; 3]>; 2]) {
    for (caption, color) in captions.iter().zip(colors) {
        let levels = match color {
            Some([red, green, blue]) => format!("({red:>3}, {green:>3}, {blue:>3})"),
            None => "(  -,   -,   -)".to_owned(),
        };
        ui.horizontal(|ui| {
            widgets::swatch(ui, from_bytes(color.unwrap_or_default()));
            ui.label(RichText::new(levels).monospace());
            ui.add(Label::new(caption).truncate());
        });
    }
}

/// Shows the pixel's colour, and the terms that add up to it.
fn summary(ui: &mut Ui, probe: &Probe, open_term: &mut Option<Term>) {
    ui.horizontal(|ui| {
        widgets::swatch(ui, from_bytes(probe.color));
        ui.add(Label::new(RichText::new(probe.headline().to_string()).strong()).wrap());
    });
    if let Some(sum) = probe.term_sum() {
        term_buttons(ui, &sum, open_term);
        if let Some(text) = term_columns::later_stages(&sum) {
            widgets::note(ui, text);
        }
    }
}

/// Shows the sum. Each term is a button that opens and closes its formula.
pub fn term_buttons(ui: &mut Ui, sum: &TermSum, open_term: &mut Option<Term>) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), term_columns::HEIGHT));
    for (&(term, color), column) in sum.terms.iter().zip(term_columns::columns(rect, sum)) {
        let button = ui.interact(column, id.with(term as u8), Sense::click());
        button.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Button, true, format!("{} {}", term.label(), format_color(color)))
        });
        let is_open = *open_term == Some(term);
        let fill = ui.style().interact(&button).bg_fill;
        ui.painter().rect_filled(column, theme::CORNER_RADIUS, fill);
        if is_open {
            theme::outline(ui, column);
        }
        if button.clicked() {
            *open_term = if is_open { None } else { Some(term) };
        }
    }
    term_columns::paint(ui.painter(), rect, sum, ui.visuals().strong_text_color());
}

/// Shows the formula of the term that is open, and then any warnings.
fn term_details(ui: &mut Ui, probe: &Probe, open_term: Option<Term>) {
    if probe.term_sum().is_some() {
        match open_term {
            Some(term) => steps::list(ui, &probe.term_steps(term)),
            None => widgets::note(ui, tr("probe-term-hint")),
        }
    }
    for note in probe.notes() {
        widgets::warning(ui, note);
    }
}

/// Lets the user choose whose vectors and formulas are shown, if there are several lights.
fn light_choice(ui: &mut Ui, surface: &ProbedSurface, prober: &mut Prober) {
    let Some(shown) = surface.light().filter(|_| surface.lights.len() > 1) else { return };
    let mut chosen = prober.chosen_light();
    let shown_name = widgets::shortened(&shown.name);
    let text = if chosen.is_some() { shown_name } else { msg!("probe-strongest-is", name = shown_name).to_string() };
    fields::labelled(ui, tr("tab-light"), |ui, label| {
        let list = ComboBox::from_id_salt("shown light").width(ui.available_width()).truncate().selected_text(text);
        let list = list.show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, tr("probe-strongest"));
            for (index, light) in surface.lights.iter().enumerate() {
                ui.selectable_value(
                    &mut chosen,
                    Some(index),
                    format!("L{}: {}", index + 1, widgets::shortened(&light.name)),
                );
            }
        });
        list.response.labelled_by(label.id);
    });
    if chosen != prober.chosen_light() {
        prober.choose_light(chosen);
        ui.ctx().request_repaint();
    }
}

fn highlight_plot(ui: &mut Ui, probe: &Probe) {
    let Some(material) = probe.material().filter(|_| probe.view != View::Normals) else { return };
    widgets::section(ui, "section-highlight", true, |ui| {
        if !probe.model.specular.uses_microfacets() {
            widgets::note(ui, msg!("plot-shininess", shininess = format_number(material.shininess)).to_string());
        }
        plot::show(ui, &material, probe.model.specular, Some(probe));
    });
}
