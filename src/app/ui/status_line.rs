//! The status line below the view.

use std::time::Duration;

use bevy_egui::egui::{Align, Label, Layout, ProgressBar, RichText, TextStyle, Ui};

use super::export::Exporting;
use super::{layout, scene_name, theme, widgets};
use crate::app::document::{CurrentScene, Deletion, Document, Loading, Refusal, SaveStatus};
use crate::app::prelude::*;
use crate::app::viewport::{Panes, Renderer, Viewport};
use crate::app::world::Spin;
use crate::base::CAPABILITIES;

/// A load that is quicker than this needs no progress bar.
const NOTICEABLE_LOAD: Duration = Duration::from_millis(200);
/// A narrower line leaves out the graphics adapter's name, since what has just happened matters more.
const MIN_WIDTH_FOR_ADAPTER: f32 = 900.0;

/// What the window reports about its own drawing.
#[derive(Resource, Default)]
pub struct Readout {
    /// The name of the graphics adapter.
    pub adapter: String,
    /// The smoothed time between frames. It is `None` while nothing moves.
    pub frame_seconds: Option<f32>,
}

/// Shows the figures about the drawing at the right, and the latest message at the left.
pub fn show(InMut(ui): InMut<Ui>, readout: Res<Readout>, status: Status, mut notices: ResMut<Notices>) {
    ui.style_mut().override_text_style = Some(TextStyle::Small);
    widgets::row_from_right(ui, |ui| {
        if !layout::is_upright(ui.ctx()) {
            performance(ui, &readout, &status.active);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let hidden = notices.dismissed.len();
            if hidden > 0 && ui.small_button(msg!("problems-hidden", count = hidden).to_string()).clicked() {
                notices.dismissed.clear();
            }
            status.show(ui);
        });
    });
}

/// Shows the frame time, the number of triangles and the adapter's name.
fn performance(ui: &mut Ui, readout: &Readout, active: &ActiveScene) {
    let frame_time = match readout.frame_seconds {
        Some(seconds) => format!("{:.1} ms", seconds * 1000.0),
        None => tr("status-idle"),
    };
    let triangles = msg!("status-triangles", count = active.triangle_count());
    let mut text = format!("{frame_time}  ·  {triangles}");
    if ui.available_width() > MIN_WIDTH_FOR_ADAPTER {
        text += &format!("  ·  {}", readout.adapter);
    }
    ui.add(Label::new(RichText::new(text).weak()).truncate());
}

/// Everything that the status line may have a message about.
#[derive(SystemParam)]
pub struct Status<'w, 's> {
    refusal: Res<'w, Refusal>,
    loading: Loading<'w>,
    deletion: Res<'w, Deletion>,
    exporting: Res<'w, Exporting>,
    save_status: Res<'w, SaveStatus>,
    document: Res<'w, Document>,
    scene: Res<'w, CurrentScene>,
    active: Res<'w, ActiveScene>,
    spin: Res<'w, Spin>,
    viewport: Res<'w, Viewport>,
    panes: Panes<'w, 's>,
}

impl Status<'_, '_> {
    /// Shows only the most important message. A refused edit comes first, and then a slow load.
    fn show(&self, ui: &mut Ui) {
        if let Some(refusal) = &self.refusal.0 {
            ui.add(Label::new(warning(ui, &refusal.headline())).truncate());
        } else if let Some(time) = self.loading.time()
            && time > NOTICEABLE_LOAD
        {
            self.show_loading(ui, time);
        } else if let Some(message) = self.other_message(ui) {
            ui.add(Label::new(message).truncate());
        }
    }

    fn show_loading(&self, ui: &mut Ui, time: Duration) {
        let progress = f32::from(self.loading.percent().unwrap_or(0)) / 100.0;
        ui.add(ProgressBar::new(progress).desired_width(90.0).desired_height(6.0).fill(theme::ACCENT));
        if ui.small_button(tr("cancel")).clicked() {
            self.loading.cancel();
        }
        ui.add(Label::new(msg!("status-loading", seconds = time.as_secs()).to_string()).truncate());
    }

    /// The first that applies of the remaining messages, which are in order of importance.
    fn other_message(&self, ui: &Ui) -> Option<RichText> {
        let is_turning = self.spin.is_turning(&self.active);
        let is_on_cpu = self.viewport.renderer_for(&self.active) == Renderer::Cpu;

        let message = if let Some(deletion) = self.deletion.message(&self.scene) {
            warning(ui, &deletion.to_string())
        } else if self.exporting.is_busy() {
            RichText::new(tr("status-exporting"))
        } else if let Some(file) = &self.exporting.done {
            saved_message(ui, file.file_name())
        } else if self.panes.shows_gpu_draft() {
            RichText::new(if is_turning { tr("status-gpu-draft-turning") } else { tr("status-gpu-draft") })
        } else if self.panes.is_refining() {
            RichText::new(if is_turning { tr("status-refining-turning") } else { tr("status-refining") })
        } else if *self.save_status == SaveStatus::Done {
            saved_message(ui, scene_name(&self.document.target))
        } else if is_on_cpu && self.active.scene.lighting.has_own_shader() {
            RichText::new(tr("built-in-model"))
        } else if is_on_cpu {
            RichText::new(tr("status-cpu-done"))
        } else if !CAPABILITIES.has_disk {
            RichText::new(tr("status-files-stay-here")).weak()
        } else {
            return None;
        };
        Some(message)
    }
}

fn warning(ui: &Ui, text: &str) -> RichText {
    RichText::new(widgets::shortened(text)).color(theme::ink(ui, theme::WARNING))
}

fn saved_message(ui: &Ui, name: String) -> RichText {
    RichText::new(msg!("status-saved", name = name).to_string()).color(theme::ink(ui, theme::GOOD))
}
