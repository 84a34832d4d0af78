//! Finds system fonts for the characters that the built-in font does not have.
//!
//! The system's fonts are searched only when such a character is shown.

use std::collections::BTreeSet;

use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{self, FontData, FontFamily, FontId, FullOutput, Shape};

use crate::base::machine::fonts_with;
use crate::base::{FontFile, Job};

/// An egui plugin that watches the text on the screen, and looks for missing glyphs in the background.
#[derive(Default)]
pub struct SystemFonts {
    /// All the characters outside ASCII that have been shown.
    seen: BTreeSet<char>,
    /// Those of them that have not yet been looked up in egui's fonts.
    unchecked: Vec<char>,
    search: Option<Job<Vec<FontFile>>>,
}

impl SystemFonts {
    fn note_output(&mut self, output: &FullOutput) {
        for clipped in &output.shapes {
            self.note_shape(&clipped.shape);
        }
    }

    fn note_shape(&mut self, shape: &Shape) {
        if let Shape::Vec(parts) = shape {
            for part in parts {
                self.note_shape(part);
            }
        } else if let Shape::Text(text) = shape {
            self.note_text(text.galley.text());
        }
    }

    fn note_text(&mut self, text: &str) {
        if text.is_ascii() {
            return;
        }
        for character in text.chars() {
            if !character.is_ascii() && self.seen.insert(character) {
                self.unchecked.push(character);
            }
        }
    }

    /// Checks the unchecked characters, and returns those for which egui has no glyph.
    fn take_missing(&mut self, context: &egui::Context) -> Vec<char> {
        let mut characters = std::mem::take(&mut self.unchecked);
        context.fonts_mut(|fonts| characters.retain(|character| !fonts.has_glyph(&FontId::default(), *character)));
        characters
    }
}

impl egui::Plugin for SystemFonts {
    fn debug_name(&self) -> &'static str {
        "system fonts"
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut FullOutput) {
        self.note_output(output);
        if self.search.is_none() && !self.unchecked.is_empty() {
            context.request_repaint();
        }
    }

    fn on_begin_pass(&mut self, ui: &mut egui::Ui) {
        if let Some(found) = Job::finished(&mut self.search) {
            add_fallbacks(ui.ctx(), found.unwrap_or_default());
            ui.ctx().request_repaint();
        } else if self.search.is_none() {
            let missing = self.take_missing(ui.ctx());
            if !missing.is_empty() {
                self.search = Some(Job::loading(move || Ok(fonts_with(missing.clone()))));
            }
        }
    }
}

/// Adds fonts that egui uses only for the characters that its other fonts do not have.
fn add_fallbacks(context: &egui::Context, fonts: Vec<FontFile>) {
    let families = vec![
        InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest },
        InsertFontFamily { family: FontFamily::Monospace, priority: FontPriority::Lowest },
    ];
    for FontFile { name, bytes, index } in fonts {
        let data = FontData { index, ..FontData::from_owned(bytes) };
        context.add_font(FontInsert::new(&name, data, families.clone()));
    }
}

/// Adds the fonts that the text of one egui pass needs. Unlike [`SystemFonts`], it waits for the search.
pub fn add_missing(context: &egui::Context, output: &FullOutput) {
    let mut shown = SystemFonts::default();
    shown.note_output(output);
    let missing = shown.take_missing(context);
    if !missing.is_empty() {
        add_fallbacks(context, fonts_with(missing));
    }
}
