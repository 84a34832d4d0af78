//! The dialog that plans a figure.

use bevy::render::renderer::RenderDevice;
use bevy_egui::egui::{ComboBox, ScrollArea, Ui};

use super::sweep_keys::SweepKey;
use super::{buttons, fit_to_window, heading_for};
use crate::app::prelude::*;
use crate::app::ui::actions::{Action, Purpose};
use crate::app::ui::export::{FigurePlan, Series};
use crate::app::ui::{fields, theme, widgets};
use crate::base::limits;
use crate::scene::sequence::{FrameSequence, SPIN_FRAMES_IN_ANIMATION, SPIN_FRAMES_IN_STRIP};
use crate::scene::sweep::Sweep;

/// The width, in pixels, that is first offered for a single picture, and for each picture of a series.
const STILL_WIDTH: u32 = 1920;
const SERIES_WIDTH: u32 = 640;
/// The number of pictures that is first offered for a sweep, as an animation and as a strip.
const SWEEP_FRAMES_IN_ANIMATION: u32 = 12;
const SWEEP_FRAMES_IN_STRIP: u32 = 4;
const FIELD_WIDTH: f32 = 64.0;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Still,
    Spin,
    Sweep,
}

/// What the user has chosen so far.
pub struct FigureForm {
    pub size: UVec2,
    has_equation: bool,
    subject: Subject,
    is_animation: bool,
    picture_count: u32,
    can_spin: bool,
    keys: Vec<SweepKey>,
    key_index: usize,
}

impl FigureForm {
    /// Offers a single picture in the shape of the view.
    pub fn new(view_size: UVec2, can_spin: bool, keys: Vec<SweepKey>) -> Self {
        let size = with_width(view_size, STILL_WIDTH);
        Self {
            size,
            has_equation: false,
            subject: Subject::Still,
            is_animation: true,
            picture_count: 1,
            can_spin,
            keys,
            key_index: 0,
        }
    }

    /// Once the user has accepted the plan, this returns the action that asks for the file.
    pub fn show(&mut self, ui: &mut Ui, device: Option<&RenderDevice>) -> Option<Action> {
        let max_side =
            device.map_or(u32::MAX, |device| device.limits().max_texture_dimension_2d).min(limits::RENDER_SIDE);
        // The suggested size has the view's shape, so a very narrow view suggests a height that cannot be drawn.
        self.size = shrunk_to_fit(self.size, max_side);

        ui.heading(heading_for("menu-figure"));
        fit_to_window(ui, ScrollArea::vertical()).show(ui, |ui| {
            ui.label(tr("figure-text"));
            self.subject_choice(ui);
            ui.scope(|ui| self.series_fields(ui));
            for (key, side) in ["figure-width", "figure-height"].into_iter().zip(self.size.as_mut()) {
                whole_number_row(ui, key, side, 1..=max_side);
            }
            widgets::with_help(ui.checkbox(&mut self.has_equation, tr("figure-equation")), "figure-equation");
        });

        let size_check = FrameSequence::check_pixels(self.picture_count, self.size);
        if let Err(problem) = &size_check {
            widgets::warning(ui, problem.to_string());
        }
        let export =
            |ui: &mut Ui| size_check.is_ok() && buttons::default_button(ui, theme::primary(tr("figure-export")));
        buttons::row(ui, "cancel", export).then(|| Action::ChooseFile(Purpose::Figure(Box::new(self.plan()))))
    }

    fn subject_choice(&mut self, ui: &mut Ui) {
        let mut subjects = vec![(Subject::Still, "figure-still")];
        subjects.extend(self.can_spin.then_some((Subject::Spin, "figure-spin")));
        subjects.extend((!self.keys.is_empty()).then_some((Subject::Sweep, "figure-sweep")));
        let current = subjects.iter().position(|(subject, _)| *subject == self.subject);
        let width = ui.available_width();
        let clicked =
            ui.horizontal(|ui| widgets::segments(ui, subjects.iter().map(|(_, key)| tr(key)), current, width));
        let Some(index) = clicked.inner.filter(|index| Some(*index) != current) else { return };

        let usual_width = |subject: Subject| if subject == Subject::Still { STILL_WIDTH } else { SERIES_WIDTH };
        let (subject, _) = subjects[index];
        if self.size.x == usual_width(self.subject) {
            self.size = with_width(self.size, usual_width(subject));
        }
        self.subject = subject;
        self.picture_count = self.usual_count();
    }

    fn usual_count(&self) -> u32 {
        match (self.subject, self.is_animation) {
            (Subject::Still, _) => 1,
            (Subject::Spin, true) => SPIN_FRAMES_IN_ANIMATION,
            (Subject::Spin, false) => SPIN_FRAMES_IN_STRIP,
            (Subject::Sweep, true) => SWEEP_FRAMES_IN_ANIMATION,
            (Subject::Sweep, false) => SWEEP_FRAMES_IN_STRIP,
        }
    }

    fn series_fields(&mut self, ui: &mut Ui) {
        match self.subject {
            Subject::Still => return,
            Subject::Spin => {}
            Subject::Sweep => self.sweep_fields(ui),
        }
        fields::labelled(ui, tr("figure-form"), |ui, _| {
            let labels = [tr("figure-animation"), tr("figure-strip")];
            if let Some(index) =
                widgets::segments(ui, labels, Some(usize::from(!self.is_animation)), ui.available_width())
            {
                self.is_animation = index == 0;
                self.picture_count = self.usual_count();
            }
        });
        whole_number_row(ui, "figure-count", &mut self.picture_count, 2..=limits::FRAMES);
    }

    fn sweep_fields(&mut self, ui: &mut Ui) {
        fields::labelled(ui, tr("figure-key"), |ui, label| {
            let list = ComboBox::from_id_salt("swept key").width(ui.available_width()).truncate();
            let list = list.selected_text(self.keys[self.key_index].label()).show_ui(ui, |ui| {
                for (index, key) in self.keys.iter().enumerate() {
                    ui.selectable_value(&mut self.key_index, index, key.label());
                }
            });
            list.response.labelled_by(label.id);
        });
        let key = &mut self.keys[self.key_index];
        for (name, values) in [("figure-from", &mut key.first), ("figure-to", &mut key.last)] {
            fields::labelled(ui, tr(name), |ui, label| {
                widgets::numbers(ui, values, key.allowed.clone(), key.step, label.id)
            });
        }
    }

    fn plan(&self) -> FigurePlan {
        let series = match self.subject {
            Subject::Still => None,
            Subject::Spin => Some(Series::Spin(self.picture_count)),
            Subject::Sweep => {
                let key = &self.keys[self.key_index];
                Some(Series::Sweep(Sweep::new(key.path.clone(), &key.first, &key.last, self.picture_count)))
            }
        };
        FigurePlan {
            size: self.size,
            has_equation: self.has_equation,
            is_animation: self.is_animation && series.is_some(),
            series,
        }
    }
}

/// A size of the same shape that has this width.
fn with_width(size: UVec2, width: u32) -> UVec2 {
    UVec2::new(width, width * size.y / size.x.max(1))
}

/// Reduces a size, and keeps its shape, until neither side is longer than `max_side`.
fn shrunk_to_fit(size: UVec2, max_side: u32) -> UVec2 {
    let scale = (max_side as f32 / size.max_element() as f32).min(1.0);
    (size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE)
}

fn whole_number_row(ui: &mut Ui, key: &str, value: &mut u32, range: std::ops::RangeInclusive<u32>) {
    fields::labelled(ui, tr(key), |ui, label| {
        drop(widgets::whole_number(ui, value, range, 1.0, FIELD_WIDTH).labelled_by(label.id))
    });
}
