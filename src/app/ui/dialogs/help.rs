//! The pages that the Help menu opens.

use bevy_egui::egui::{Grid, Label, ScrollArea, Ui};

use super::{buttons, fit_to_window};
use crate::app::ui::theme;
use crate::base::{msg, tr, tr_help};

/// The room that is kept for the column of headings.
const HEADINGS_WIDTH: f32 = 110.0;

/// One page of help.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Guide,
    Symbols,
    About,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Guide, Self::Symbols, Self::About];

    /// The locale key of the page's name.
    pub fn key(self) -> &'static str {
        match self {
            Self::Guide => "menu-guide",
            Self::Symbols => "menu-symbols",
            Self::About => "menu-about",
        }
    }

    /// The locale keys of the page's rows. A key's text is the row's heading, and its help is the row's body.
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
    let heading = match topic {
        Topic::About => msg!("about-version", version = env!("CARGO_PKG_VERSION")).to_string(),
        Topic::Guide | Topic::Symbols => tr(topic.key()),
    };
    ui.heading(heading);
    ui.add_space(4.0);

    let body_width = ui.available_width() - HEADINGS_WIDTH;
    fit_to_window(ui, ScrollArea::vertical()).show(ui, |ui| {
        Grid::new(topic.key()).max_col_width(body_width).spacing([14.0, 7.0]).show(ui, |ui| {
            for key in topic.rows() {
                ui.colored_label(theme::ink(ui, theme::ACCENT), tr(key));
                ui.add(Label::new(tr_help(key).unwrap_or_default()).wrap());
                ui.end_row();
            }
        });
    });
    buttons::row(ui, "close", |_| false);
}
