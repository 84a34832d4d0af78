//! The side panel: a file for each tab.

mod angles;
mod chart;
mod compare;
mod diagnosis;
mod light;
mod material;
mod outline;
mod plot;
mod probe;
mod scene;
mod shader;

use bevy_egui::egui::{Button, Color32, Frame, Margin, ScrollArea, TextStyle, Ui};

use super::{UiState, run};
use crate::app::prelude::*;

const RIGHT_MARGIN: i8 = 10;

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
    /// Whether a click on the picture probes it.
    pub fn probes(self) -> bool {
        matches!(self, Self::Probe | Self::Compare)
    }
}

const TABS: [(Tab, &str, fn(&mut World, &mut Ui)); 6] = [
    (Tab::Material, "tab-material", |world, ui| run(world, ui, material::show)),
    (Tab::Light, "tab-light", |world, ui| run(world, ui, light::show)),
    (Tab::Outline, "tab-outline", |world, ui| run(world, ui, outline::show)),
    (Tab::Scene, "tab-scene", |world, ui| run(world, ui, scene::show)),
    (Tab::Probe, "tab-probe", |world, ui| run(world, ui, probe::show)),
    (Tab::Compare, "tab-compare", |world, ui| {
        run(world, ui, compare::show);
        run(world, ui, diagnosis::show);
    }),
];

pub fn show(world: &mut World, ui: &mut Ui) {
    let mut state = world.resource_mut::<UiState>();
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 2.0);
        let font = TextStyle::Button.resolve(ui.style());
        let text_width =
            |ui: &Ui, key: &str| ui.painter().layout_no_wrap(tr(key), font.clone(), Color32::WHITE).size().x;
        let spare = ui.available_width()
            - f32::from(RIGHT_MARGIN)
            - TABS.iter().map(|(_, key, _)| text_width(ui, key)).sum::<f32>();
        for (tab, key, _) in TABS {
            let width = text_width(ui, key) + spare / TABS.len() as f32;
            let button = Button::selectable(state.tab == tab, tr(key));
            if ui.add_sized([width, 26.0], button).clicked() {
                state.tab = tab;
            }
        }
    });
    ui.add_space(4.0);
    let (tab, _, contents) = TABS[state.tab as usize];
    if tab == Tab::Probe {
        run(world, ui, probe::sliders);
    }
    ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| {
        Frame::new()
            .inner_margin(Margin { right: RIGHT_MARGIN, bottom: 10, ..Margin::ZERO })
            .show(ui, |ui| contents(world, ui));
    });
}
