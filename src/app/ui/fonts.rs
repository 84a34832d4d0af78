//! The built-in fonts, and the search for system fonts with the characters that those lack.
//!
//! The system's fonts are searched only when such a character is shown.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy_egui::egui::{self, FontData, FontDefinitions, FontFamily, FontId, FontTweak, FullOutput, Shape};

use crate::base::machine::{self, fonts_with};
use crate::base::{FontFile, Job};

/// The small copies of egui's fonts in the order in which egui tries them, each with the scale that egui gives it. Only
/// monospace text uses the first.
const SMALL_COPIES: [(&str, f32); 4] = [
    ("Hack-Regular.ttf", 1.0),
    ("Ubuntu-Light.ttf", 1.0),
    ("NotoEmoji-Regular.ttf", 0.81),
    ("emoji-icon-font.ttf", 0.9),
];

/// egui's fonts and ours. A browser's build lacks egui's, which would be a tenth of its download.
pub fn built_in() -> FontDefinitions {
    let egui_fonts = FontDefinitions::default();
    // `Cargo.toml` switches egui's feature `default_fonts` on only for the desktop.
    let are_left_out = egui_fonts.font_data.is_empty();
    with_our_font(if are_left_out { small_copies() } else { egui_fonts }, machine::FONT)
}

fn embedded_font(path: &str) -> FontData {
    FontData::from_static(machine::embedded(path.as_ref()).expect("the font is embedded"))
}

/// egui's fonts, with only the characters that the lab itself shows.
fn small_copies() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    for (name, scale) in SMALL_COPIES {
        let font = embedded_font(&format!("fonts/small/{name}")).tweak(FontTweak { scale, ..Default::default() });
        fonts.font_data.insert(name.to_owned(), Arc::new(font));
    }
    let names = SMALL_COPIES.map(|(name, _)| name.to_owned());
    fonts.families.insert(FontFamily::Proportional, names[1..].to_vec());
    fonts.families.insert(FontFamily::Monospace, names.to_vec());
    fonts
}

/// Our font comes first for ordinary text, and second for monospace text.
fn with_our_font(mut fonts: FontDefinitions, path: &str) -> FontDefinitions {
    const NAME: &str = "sans";
    fonts.font_data.insert(NAME.into(), Arc::new(embedded_font(path)));
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, NAME.into());
    fonts.families.entry(FontFamily::Monospace).or_default().insert(1, NAME.into());
    fonts
}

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

/// Adds fonts that egui uses only for the characters that its other fonts do not have. The whole of a font takes the
/// place of its small copy.
fn add_fallbacks(context: &egui::Context, fonts: Vec<FontFile>) {
    let mut definitions = context.fonts(|fonts| fonts.definitions().clone());
    for FontFile { name, bytes, index } in fonts {
        let mut data = FontData { index, ..FontData::from_owned(bytes) };
        if let Some(replaced) = definitions.font_data.get(&name) {
            data.tweak = replaced.tweak.clone();
        } else {
            for family in [FontFamily::Proportional, FontFamily::Monospace] {
                definitions.families.entry(family).or_default().push(name.clone());
            }
        }
        definitions.font_data.insert(name, Arc::new(data));
    }
    context.set_fonts(definitions);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Language;

    #[test]
    fn a_browser_shows_english_without_fetching_a_font() {
        let context = egui::Context::default();
        context.set_fonts(with_our_font(small_copies(), "fonts/PhongLabSans-Latin.otf"));
        let _ = context.run_ui(Default::default(), |_| {});

        let mut missing: Vec<char> =
            Language::English.catalogue().chars().filter(|letter| !letter.is_ascii()).collect();
        // These are the symbols on the buttons for play, the menu and reset.
        missing.extend(['\u{23f5}', '\u{2630}', '\u{21ba}']);
        context.fonts_mut(|fonts| missing.retain(|letter| !fonts.has_glyph(&FontId::default(), *letter)));
        assert_eq!(missing, []);
    }
}
