//! The vectors that the probe shows. Each has one symbol and one colour, in the picture and in the Probe tab.

use bevy_egui::egui::Color32;

use crate::app::ui::theme;

#[derive(Clone, Copy)]
pub enum LightingVector {
    Normal,
    ToLight,
    ToViewer,
    /// The direction to the light, mirrored about the normal.
    Reflection,
    /// The direction halfway between those to the light and to the viewer.
    Halfway,
    /// The surface's own normal, before a normal map has changed it.
    UnmappedNormal,
    Tangent,
    Bitangent,
}

impl LightingVector {
    const ALL: [Self; 8] = [
        Self::Normal,
        Self::ToLight,
        Self::ToViewer,
        Self::Reflection,
        Self::Halfway,
        Self::UnmappedNormal,
        Self::Tangent,
        Self::Bitangent,
    ];

    pub fn with_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|vector| vector.symbol() == symbol)
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Normal => "N",
            Self::ToLight => "L",
            Self::ToViewer => "V",
            Self::Reflection => "R",
            Self::Halfway => "H",
            Self::UnmappedNormal => "N0",
            Self::Tangent => "T",
            Self::Bitangent => "B",
        }
    }

    pub fn color(self) -> Color32 {
        match self {
            Self::Normal => theme::GREEN,
            Self::ToLight => theme::ACCENT,
            Self::ToViewer => theme::BLUE,
            Self::Reflection => theme::RED,
            Self::Halfway => Color32::from_rgb(240, 140, 235),
            Self::UnmappedNormal => Color32::from_gray(215),
            Self::Tangent => Color32::from_rgb(255, 160, 110),
            Self::Bitangent => Color32::from_rgb(110, 230, 235),
        }
    }
}
