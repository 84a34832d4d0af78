//! The Probe tab, which explains one pixel step by step.

use bevy_egui::egui::{Align, CollapsingHeader, Frame, Label, Layout, Margin, Panel, RichText, Ui, vec2};

use super::material::highlight_width_key;
use super::{RIGHT_MARGIN, angles, plot};
use crate::app::prelude::*;
use crate::app::ui::fields::{self, TableEditor};
use crate::app::ui::view::{LightingVector, SplitSides};
use crate::app::ui::{theme, widgets};
use crate::app::viewport::{Comparison, Prober};
use crate::cpu::Probe;
use crate::cpu::explanation::{Chapter, Step, format_number};
use crate::optics::from_bytes;
use crate::scene::{Origin, Section, View};

/// The width of the column that names the steps.
const LABEL_WIDTH: f32 = 86.0;
/// The height of one line of a step.
const LINE_HEIGHT: f32 = 17.0;
/// The material's sliders start folded unless the panel is higher than this.
const MIN_HEIGHT_FOR_SLIDERS: f32 = 400.0;

pub fn show(InMut(ui): InMut<Ui>, sides: SplitSides) {
    let Some(own_probe) = &sides.prober.probe else {
        widgets::note(ui, tr("probe-hint"));
        return;
    };

    let mut probe = own_probe;
    if let Some(captions) = sides.captions()
        && let Some(colors) = sides.probed_colors()
    {
        // Both renderers follow one equation, and only the CPU can show its steps, so they need no switch.
        if let Some(compared_probe) = &sides.prober.compared
            && *sides.comparison != Comparison::Renderer
        {
            probe = [own_probe, compared_probe][side_switch(ui, &captions)];
        }
        color_readings(ui, &captions, colors);
        ui.separator();
    }
    explanation(ui, probe);
}

/// Lets the user choose which side of a comparison is explained. Returns the index of that side's caption.
fn side_switch(ui: &mut Ui, captions: &[String; 2]) -> usize {
    let id = ui.id().with(("side", captions));
    let current: usize = ui.data(|data| data.get_temp(id)).unwrap_or(0);
    let row = ui.horizontal(|ui| widgets::segments(ui, captions.clone(), Some(current), ui.available_width()));

    let side = row.inner.unwrap_or(current);
    ui.data_mut(|data| data.insert_temp(id, side));
    side
}

/// Shows the main keys of the probed material at the foot of the panel.
pub fn material_sliders(InMut(ui): InMut<Ui>, mut editor: TableEditor, prober: Res<Prober>) {
    let Some(index) = probed_material(&prober, &editor.scene) else { return };
    let name = widgets::shortened(&editor.scene.materials[index].name);
    let header = CollapsingHeader::new(RichText::new(msg!("probe-material", name = name).to_string()).strong())
        .id_salt("sliders")
        .default_open(ui.available_height() > MIN_HEIGHT_FOR_SLIDERS);

    let frame = Frame::new().inner_margin(Margin { right: RIGHT_MARGIN, top: 3, bottom: 6, left: 0 });
    Panel::bottom("probed material").resizable(false).frame(frame).show(ui, |ui| {
        header.show_unindented(ui, |ui| {
            let keys = ["ambient", "diffuse", "specular", highlight_width_key(&editor.scene)];
            fields::only_keys(ui, &mut editor, Section::Material(index), &keys);
        });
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

/// Shows the pixel's colour, the diagram of its angles, every step of its shading, and the plot of its highlight.
fn explanation(ui: &mut Ui, probe: &Probe) {
    ui.horizontal(|ui| {
        widgets::swatch(ui, from_bytes(probe.color));
        ui.add(Label::new(RichText::new(probe.headline().to_string()).strong()).wrap());
    });
    for note in probe.notes() {
        ui.colored_label(theme::WARNING, note);
    }
    angles::show(ui, probe);

    for (index, chapter) in probe.chapters().iter().enumerate() {
        ui.separator();
        show_chapter(ui, chapter, index);
    }

    if let Some(material) = probe.material()
        && probe.view != View::Normals
    {
        widgets::section(ui, "section-highlight", true, |ui| {
            if !probe.model.specular.uses_microfacets() {
                widgets::note(ui, msg!("plot-shininess", shininess = format_number(material.shininess)).to_string());
            }
            plot::show(ui, &material, probe.model.specular, Some(probe));
        });
    }
}

fn show_chapter(ui: &mut Ui, chapter: &Chapter, index: usize) {
    let title = RichText::new(widgets::shortened(&chapter.title)).strong();
    let header = CollapsingHeader::new(title).id_salt((index, chapter.minor)).default_open(!chapter.minor);
    header.show_unindented(ui, |ui| {
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        ui.spacing_mut().item_spacing.y = 1.0;
        for step in &chapter.steps {
            ui.horizontal_top(|ui| {
                step_label(ui, &step.label);
                ui.vertical(|ui| step_lines(ui, step));
            });
            ui.add_space(if step.numbers.is_empty() { 0.0 } else { 4.0 });
        }
    });
}

/// Shows a step's name. The name of a vector has the colour of its arrow.
fn step_label(ui: &mut Ui, label: &str) {
    let color = match LightingVector::with_symbol(label) {
        Some(vector) => vector.color(),
        None => ui.visuals().weak_text_color(),
    };
    ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, LINE_HEIGHT), Layout::top_down(Align::Min), |ui| {
        ui.set_width(LABEL_WIDTH);
        ui.label(RichText::new(label).color(color));
    });
}

/// Shows a step's formula, then its working in small dim text, and last its result with the swatch.
fn step_lines(ui: &mut Ui, step: &Step) {
    if let Some((result, working)) = step.numbers.split_last() {
        text_line(ui, RichText::new(&step.formula), None);
        for line in working {
            text_line(ui, RichText::new(line).small().weak(), None);
        }
        text_line(ui, RichText::new(result), step.swatch);
    } else {
        text_line(ui, RichText::new(&step.formula), step.swatch);
    }

    if let Some(matrix) = step.matrix {
        for row in matrix.transpose().to_cols_array_2d() {
            let text = row.map(|entry| format!("{:>8}", format_number(entry))).concat();
            ui.add(Label::new(RichText::new(text).monospace()).truncate());
        }
    }
}

fn text_line(ui: &mut Ui, text: RichText, swatch: Option<Vec3>) {
    ui.horizontal(|ui| {
        ui.add(Label::new(text).wrap());
        if let Some(color) = swatch {
            widgets::row_from_right(ui, |ui| widgets::swatch(ui, color));
        }
    });
}
