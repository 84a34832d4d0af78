//! Gathers all that the view shows into a [`Figure`], once the panes have been drawn at the size of the export.

use image::RgbImage;

use crate::app::prelude::*;
use crate::app::ui::UiState;
use crate::app::ui::view::{Dividers, EquationBand, Figure, SplitSides};
use crate::app::viewport::{DepthView, Pane, Panes};
use crate::base::Language;

#[derive(Clone, Copy)]
pub enum FigureContents {
    /// Only the scene's own picture.
    BarePicture,
    /// The split, the labels and the probe too.
    WholeView { equation: Option<EquationBand> },
}

#[derive(SystemParam)]
pub struct Capture<'w, 's> {
    sides: SplitSides<'w, 's>,
    panes: Panes<'w, 's>,
    dividers: Res<'w, Dividers>,
    depths: Res<'w, DepthView>,
    state: Res<'w, UiState>,
}

impl Capture<'_, '_> {
    pub fn is_on(&self) -> bool {
        self.sides.viewport.capture.is_some()
    }

    /// Lets the panes go back to the size of the view.
    pub fn end(&mut self) {
        self.sides.viewport.capture = None;
    }

    /// Returns the function that draws the figure, which is slow enough to be left to a job. It is `None` until every
    /// part is ready.
    pub fn figure(&self, contents: FigureContents, caption: String) -> Option<impl FnOnce() -> RgbImage + use<>> {
        // Each thread has its own current language, and a system may run on any thread.
        let language = self.state.language;
        language.set_current();

        let size = self.sides.viewport.capture?;
        let mut figure =
            Figure { caption, dividers: self.dividers.0.clone(), ..Figure::new(self.sides.own_side().clone(), size) };
        let mut strips = vec![(Pane::Scene, String::new())];
        if let FigureContents::WholeView { equation } = contents {
            if self.depths.is_outdated() {
                return None;
            }
            strips = self.sides.strips();
            figure.has_labels = true;
            figure.depths = self.depths.maps.clone();
            // As in the view, a tab that compares shows no arrows.
            figure.probe =
                self.sides.prober.probe.clone().filter(|probe| !probe.is_hidden && !self.state.tab.compares());
            figure.equation = equation;
            figure.has_lobe = !self.state.hides_lobe;
        }
        for (pane, caption) in strips {
            figure.strips.push((self.panes.captured(pane, size)?, caption));
        }

        Some(move || {
            let previous_language = Language::current();
            language.set_current();
            let picture = figure.picture();
            previous_language.set_current();
            picture
        })
    }
}
