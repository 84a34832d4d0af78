//! Further fonts, for characters that the built-in one lacks. They are looked at only when one is shown.

use std::collections::BTreeSet;

use bevy_egui::egui::{
    self, FontData, FontFamily, FontId, FullOutput, Shape,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

use crate::base::{FontFile, Job, machine::fonts_with};

#[derive(Default)]
pub struct SystemFonts {
    seen: BTreeSet<char>,
    unchecked: Vec<char>,
    search: Option<Job<Vec<FontFile>>>,
}

impl SystemFonts {
    fn note(&mut self, shape: &Shape) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.note(shape)),
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                self.unchecked.extend(text.galley.text().chars().filter(|c| !c.is_ascii() && self.seen.insert(*c)));
            }
            _ => {}
        }
    }
}

impl egui::Plugin for SystemFonts {
    fn debug_name(&self) -> &'static str {
        "system fonts"
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut FullOutput) {
        output.shapes.iter().for_each(|clipped| self.note(&clipped.shape));
        if self.search.is_none() && !self.unchecked.is_empty() {
            context.request_repaint();
        }
    }

    fn on_begin_pass(&mut self, ui: &mut egui::Ui) {
        if let Some(found) = Job::finished(&mut self.search) {
            add(ui.ctx(), found.unwrap_or_default());
            ui.ctx().request_repaint();
        } else if self.search.is_none() {
            let missing = lacking(ui.ctx(), std::mem::take(&mut self.unchecked));
            if !missing.is_empty() {
                self.search = Some(Job::loading(move || Ok(fonts_with(missing.clone()))));
            }
        }
    }
}

fn lacking(context: &egui::Context, mut letters: Vec<char>) -> Vec<char> {
    context.fonts_mut(|fonts| letters.retain(|c| !fonts.has_glyph(&FontId::default(), *c)));
    letters
}

fn add(context: &egui::Context, fonts: Vec<FontFile>) {
    let families = [FontFamily::Proportional, FontFamily::Monospace]
        .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    for FontFile { name, bytes, index } in fonts {
        let data = FontData { index, ..FontData::from_owned(bytes) };
        context.add_font(FontInsert::new(&name, data, families.to_vec()));
    }
}

/// At once, for the text of one pass.
pub fn add_lacking(context: &egui::Context, output: &FullOutput) {
    let mut shown = SystemFonts::default();
    output.shapes.iter().for_each(|clipped| shown.note(&clipped.shape));
    add(
        context,
        Some(lacking(context, shown.unchecked)).filter(|it| !it.is_empty()).map(fonts_with).unwrap_or_default(),
    );
}
