//! The Help menu's pages.

use bevy_egui::egui::{Grid, Label, ScrollArea, Ui};

use super::theme;
use crate::base::{msg, tr, tr_help};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Guide,
    Symbols,
    About,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Guide, Self::Symbols, Self::About];

    pub fn key(self) -> &'static str {
        ["menu-guide", "menu-symbols", "menu-about"][self as usize]
    }

    /// Each has a heading, and its help for a text.
    fn rows(self) -> &'static [&'static str] {
        match self {
            Self::Guide => &["guide-learn", "guide-change", "guide-probe", "guide-check", "guide-files", "guide-teach"],
            Self::Symbols => &[
                "symbol-n",
                "symbol-l",
                "symbol-v",
                "symbol-r",
                "symbol-h",
                "symbol-dot",
                "symbol-k",
                "symbol-light",
                "symbol-power",
                "symbol-frame",
            ],
            Self::About => &["about-model", "about-privacy", "about-licence", "about-credits"],
        }
    }
}

pub fn show(ui: &mut Ui, topic: Topic) {
    const HEADINGS_WIDTH: f32 = 110.0;
    let version = msg!("about-version", version = env!("CARGO_PKG_VERSION")).to_string();
    ui.heading(if topic == Topic::About { version } else { tr(topic.key()) });
    ui.add_space(4.0);
    let (width, height) = (ui.available_width() - HEADINGS_WIDTH, (ui.ctx().content_rect().height() - 150.0).max(40.0));
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        Grid::new(topic.key()).max_col_width(width).spacing([14.0, 7.0]).show(ui, |ui| {
            for key in topic.rows() {
                ui.colored_label(theme::ACCENT, tr(key));
                ui.add(Label::new(tr_help(key).unwrap_or_default()).wrap());
                ui.end_row();
            }
        });
    });
}
