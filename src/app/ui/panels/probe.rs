//! One pixel, explained.

use bevy_egui::egui::{self, CollapsingHeader, Label, RichText, Ui, vec2};

use super::{RIGHT_MARGIN, angles, material::width_key, plot};
use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::view::{self, SplitSides};
use crate::app::ui::{theme, widgets};
use crate::app::viewport::{Comparison, Prober};
use crate::cpu::Probe;
use crate::cpu::explanation::{Step, number};
use crate::optics::from_bytes;
use crate::scene::{Origin, Section, View};

const LABEL_WIDTH: f32 = 86.0;

pub fn show(InMut(ui): InMut<Ui>, sides: SplitSides) {
    let Some(own) = &sides.prober.probe else { return widgets::note(ui, tr("probe-hint")) };
    let mut probe = own;
    if let (Some(captions), Some(colors)) = (sides.captions(), sides.colors()) {
        let id = ui.id().with(("side", &captions));
        let mut side: usize = ui.data(|data| data.get_temp(id)).unwrap_or(0);
        // Both renderers follow one equation, and only the CPU can show its steps.
        if let Some(compared_scene) =
            sides.prober.compared.as_ref().filter(|_| *sides.comparison != Comparison::Renderer)
        {
            side = ui
                .horizontal(|ui| widgets::segments(ui, captions.clone(), Some(side), ui.available_width()))
                .inner
                .unwrap_or(side);
            ui.data_mut(|data| data.insert_temp(id, side));
            probe = [own, compared_scene][side];
        }
        readings(ui, &captions, colors);
        ui.separator();
    }
    explanation(ui, probe);
}

/// They stay at the foot of the panel while the numbers scroll.
pub fn sliders(InMut(ui): InMut<Ui>, mut editor: TableEditor, prober: Res<Prober>) {
    const LEAST_HEIGHT: f32 = 400.0;
    let Some(Origin::Object(id)) = prober.probe.as_ref().and_then(|probe| Some(probe.surface.as_ref()?.origin)) else {
        return;
    };
    let Some(index) = editor.scene.find(id).and_then(|_| editor.scene.material_of(Some(id))) else { return };
    let (name, is_open) =
        (widgets::shortened(&editor.scene.materials[index].name), ui.available_height() > LEAST_HEIGHT);
    let frame = egui::Frame::new().inner_margin(egui::Margin { right: RIGHT_MARGIN, top: 3, bottom: 6, left: 0 });
    egui::Panel::bottom("probed material").resizable(false).frame(frame).show(ui, |ui| {
        let header = CollapsingHeader::new(RichText::new(msg!("probe-material", name = name).to_string()).strong());
        header.id_salt("sliders").default_open(is_open).show_unindented(ui, |ui| {
            let keys = ["ambient", "diffuse", "specular", width_key(&editor.scene)];
            fields::only_keys(ui, &mut editor, Section::Material(index), &keys);
        });
    });
}

pub fn readings(ui: &mut Ui, captions: &[String; 2], colors: [Option<[u8; 3]>; 2]) {
    for (caption, color) in captions.iter().zip(colors) {
        ui.horizontal(|ui| {
            widgets::swatch(ui, from_bytes(color.unwrap_or_default()));
            let [red, green, blue] =
                color.map_or(["-"; 3].map(String::from), |color| color.map(|level| level.to_string()));
            ui.label(RichText::new(format!("({red:>3}, {green:>3}, {blue:>3})")).monospace());
            ui.add(Label::new(caption).truncate());
        });
    }
}

fn explanation(ui: &mut Ui, probe: &Probe) {
    ui.horizontal(|ui| {
        widgets::swatch(ui, from_bytes(probe.color));
        ui.label(RichText::new(probe.headline().to_string()).strong());
    });
    for note in probe.notes() {
        ui.colored_label(theme::WARNING, note);
    }
    angles::show(ui, probe);
    for (index, chapter) in probe.chapters().into_iter().enumerate() {
        ui.separator();
        let header = CollapsingHeader::new(RichText::new(widgets::shortened(&chapter.title)).strong())
            .id_salt((index, chapter.minor));
        header.default_open(!chapter.minor).show_unindented(ui, |ui| {
            ui.spacing_mut().interact_size.y = 17.0;
            ui.spacing_mut().item_spacing.y = 1.0;
            chapter.steps.iter().for_each(|line| step(ui, line));
        });
    }
    if let Some(material) = probe.material().filter(|_| probe.view != View::Normals) {
        widgets::section(ui, "section-highlight", true, |ui| {
            if !probe.model.specular.uses_microfacets() {
                widgets::note(ui, msg!("plot-shininess", shininess = number(material.shininess)).to_string());
            }
            plot::show(ui, &material, probe.model.specular, Some(probe));
        });
    }
}

fn step(ui: &mut Ui, step: &Step) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 17.0), egui::Layout::top_down(egui::Align::Min), |ui| {
            ui.set_width(LABEL_WIDTH);
            let color = view::vector_color(&step.label).unwrap_or_else(|| ui.visuals().weak_text_color());
            ui.label(RichText::new(&step.label).color(color));
        });
        ui.vertical(|ui| {
            let last = step.numbers.len();
            for (index, line) in std::iter::once(&step.formula).chain(&step.numbers).enumerate() {
                let text =
                    if index == 0 || index == last { RichText::new(line) } else { RichText::new(line).small().weak() };
                text_line(ui, text, step.swatch.filter(|_| index == last));
            }
            if let Some(entries) = step.matrix {
                matrix(ui, entries);
            }
        });
    });
    ui.add_space(if step.numbers.is_empty() { 0.0 } else { 4.0 });
}

fn text_line(ui: &mut Ui, text: RichText, swatch: Option<Vec3>) {
    ui.horizontal(|ui| {
        ui.add(Label::new(text).wrap());
        swatch.into_iter().for_each(|color| widgets::row_from_right(ui, |ui| widgets::swatch(ui, color)));
    });
}

fn matrix(ui: &mut Ui, matrix: Mat4) {
    for row in matrix.transpose().to_cols_array_2d() {
        ui.add(
            Label::new(RichText::new(row.map(|entry| format!("{:>8}", number(entry))).concat()).monospace()).truncate(),
        );
    }
}
