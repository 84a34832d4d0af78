//! The side panel: a row of tabs, and the contents of the chosen one.

mod angles;
mod chart;
mod compare;
mod diagnosis;
mod light;
mod material;
mod outline;
mod picture_part;
mod plot;
mod presets;
mod probe;
mod scene;
mod shader;

use bevy_egui::egui::{Button, Frame, Margin, ScrollArea, Ui};

use super::{UiState, run, widgets};
use crate::app::prelude::*;

/// The room that is kept at the right for the scroll bar.
const RIGHT_MARGIN: i8 = 10;
const TAB_HEIGHT: f32 = 26.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tab {
    #[default]
    Material,
    Light,
    Outline,
    Scene,
    Probe,
    Compare,
}

impl Tab {
    /// All the tabs, from left to right.
    pub const ALL: [Self; 6] = [Self::Material, Self::Light, Self::Outline, Self::Scene, Self::Probe, Self::Compare];

    /// The tab's name in the user's language.
    pub fn label(self) -> String {
        match self {
            Self::Material => tr("tab-material"),
            Self::Light => tr("tab-light"),
            Self::Outline => tr("tab-outline"),
            Self::Scene => tr("tab-scene"),
            Self::Probe => tr("tab-probe"),
            Self::Compare => tr("tab-compare"),
        }
    }

    /// Whether a click on the picture probes it while this tab is open.
    pub fn probes(self) -> bool {
        match self {
            Self::Probe | Self::Compare => true,
            Self::Material | Self::Light | Self::Outline | Self::Scene => false,
        }
    }

    fn show_contents(self, world: &mut World, ui: &mut Ui) {
        match self {
            Self::Material => run(world, ui, material::show),
            Self::Light => run(world, ui, light::show),
            Self::Outline => run(world, ui, outline::show),
            Self::Scene => run(world, ui, scene::show),
            Self::Probe => run(world, ui, probe::show),
            Self::Compare => {
                run(world, ui, compare::show);
                run(world, ui, diagnosis::show);
            }
        }
    }
}

pub fn show(world: &mut World, ui: &mut Ui) {
    let mut state = world.resource_mut::<UiState>();
    ui.horizontal(|ui| tab_buttons(ui, &mut state.tab));
    ui.add_space(4.0);

    let tab = state.tab;
    if tab == Tab::Probe {
        // These are outside the scroll area, so that they stay in sight.
        run(world, ui, probe::material_sliders);
    }
    let frame = Frame::new().inner_margin(Margin { right: RIGHT_MARGIN, bottom: 10, ..Margin::ZERO });
    ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| {
        frame.show(ui, |ui| tab.show_contents(world, ui));
    });
}

/// Fills a row with the tabs. Each gets the width of its name, and an equal share of the rest.
fn tab_buttons(ui: &mut Ui, current: &mut Tab) {
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = 2.0;
    let text_widths = Tab::ALL.map(|tab| widgets::button_text_width(ui, tab.label()));
    let spare = ui.available_width() - f32::from(RIGHT_MARGIN) - text_widths.iter().sum::<f32>();

    for (tab, text_width) in Tab::ALL.into_iter().zip(text_widths) {
        let width = text_width + spare / Tab::ALL.len() as f32;
        if ui.add_sized([width, TAB_HEIGHT], Button::selectable(*current == tab, tab.label())).clicked() {
            *current = tab;
        }
    }
}
