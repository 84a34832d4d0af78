//! The system's fonts, for characters that the built-in one lacks. They are looked at only when one is shown.

use std::collections::BTreeSet;

use bevy_egui::egui::{
    self, FontData, FontFamily, FontId, FullOutput, Shape,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};
use skrifa::{FontRef, MetadataProvider};

use crate::base::Job;

#[derive(Default)]
pub struct SystemFonts {
    seen: BTreeSet<char>,
    unchecked: Vec<char>,
    search: Option<Job<Vec<(String, FontData)>>>,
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
                self.search = Some(Job::start(move |_| Ok(fonts_with(missing))));
            }
        }
    }
}

fn lacking(context: &egui::Context, mut letters: Vec<char>) -> Vec<char> {
    context.fonts_mut(|fonts| letters.retain(|c| !fonts.has_glyph(&FontId::default(), *c)));
    letters
}

fn add(context: &egui::Context, fonts: Vec<(String, FontData)>) {
    let families = [FontFamily::Proportional, FontFamily::Monospace]
        .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    for (name, data) in fonts {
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

/// The plainest faces that have the characters, as far as any does.
fn fonts_with(mut missing: Vec<char>) -> Vec<(String, FontData)> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<&fontdb::FaceInfo> = system.faces().collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        let is_sans = ["Sans", "Hei", "Gothic", "PingFang", "Segoe"].iter().any(|word| name.contains(word));
        (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !is_sans, face.monospaced)
    });
    let mut found = Vec::new();
    for face in faces {
        let take = |bytes: &[u8], index: u32| {
            let (font, before) = (FontRef::from_index(bytes, index).ok()?, missing.len());
            // Apple's LastResort has a box for every character, and egui cannot draw bitmap fonts.
            font.outline_glyphs().format().filter(|_| !face.post_script_name.contains("LastResort"))?;
            let characters = font.charmap();
            missing.retain(|c| characters.map(*c).is_none());
            (missing.len() < before).then(|| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
        };
        found.extend(system.with_face_data(face.id, take).flatten().map(|data| (face.post_script_name.clone(), data)));
        if missing.is_empty() {
            break;
        }
    }
    found
}
