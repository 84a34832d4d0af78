//! The picture itself: alone, split against a rival's, or their difference.

use bevy_egui::egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, TextureId, Ui, pos2, vec2};
use bevy_egui::{EguiTextureHandle, EguiUserTextures};

use super::overlay::Overlay;
use crate::app::viewport::{ComparedScene, Comparison, Pane, Panes, Prober, Reference, Viewport};
use crate::app::{prelude::*, ui::theme};

/// The two sides of a comparison.
#[derive(SystemParam)]
pub struct Sides<'w> {
    pub comparison: Res<'w, Comparison>,
    pub reference: Option<ResMut<'w, Reference>>,
    pub prober: ResMut<'w, Prober>,
    pub viewport: ResMut<'w, Viewport>,
    active: Res<'w, ActiveScene>,
    compared: Res<'w, ComparedScene>,
}

impl Sides<'_> {
    /// What they are called, while there are two.
    pub fn captions(&self) -> Option<[String; 2]> {
        let (own, other) = (&self.active.scene, &self.compared.as_deref().unwrap_or(&self.active).scene);
        (*self.comparison != Comparison::None)
            .then(|| self.comparison.captions(self.viewport.renderer_for(&self.active), own, other))
    }

    /// The probed pixel in each.
    pub fn colors(&self) -> Option<[[u8; 3]; 2]> {
        let in_file = || {
            let picture = self.reference.as_ref()?.picture.as_ref()?;
            let pixel = self.prober.probe.as_ref()?.pixel;
            picture.pixels.get_pixel_checked(pixel.x, pixel.y).map(|pixel| pixel.0)
        };
        Some([self.prober.probe.as_ref()?.color, self.prober.compared.as_ref().map(|it| it.color).or_else(in_file)?])
    }
}

#[derive(SystemParam)]
pub struct PaneTextures<'w, 's> {
    panes: Panes<'w, 's>,
    textures: ResMut<'w, EguiUserTextures>,
}

impl PaneTextures<'_, '_> {
    pub fn of(&mut self, pane: Pane) -> Option<TextureId> {
        Some(self.textures.add_image(EguiTextureHandle::Weak(self.panes.image(pane)?)))
    }
}

fn outline_findings(overlay: &Overlay, reference: &Reference) {
    let place = |position: Vec2| overlay.rect.lerp_inside(reference.place_of(position).to_array());
    let findings = || reference.diagnosis.iter().flat_map(|diagnosis| &diagnosis.findings);
    for stroke in [Stroke::new(3.0, Color32::from_black_alpha(150)), Stroke::new(1.5, theme::WARNING)] {
        for ends in findings().flat_map(|finding| &finding.outline) {
            overlay.painter.line_segment(ends.map(place), stroke);
        }
    }
}

/// `split` is how far the divider is from the middle, in widths of the picture.
pub fn show(
    InMut(ui): InMut<Ui>,
    overlay: Res<Overlay>,
    sides: Sides,
    mut textures: PaneTextures,
    mut split: Local<f32>,
) {
    let rect = overlay.rect;
    let paint = |picture: Option<TextureId>, from: f32| {
        let painter = overlay.painter.with_clip_rect(rect.with_min_x(from));
        picture.map(|picture| {
            painter.image(picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE)
        });
    };
    let reference = sides.reference.as_deref();
    let shows_proof =
        reference.is_some_and(|it| it.shows_proof && it.diagnosis.as_ref().is_some_and(|it| it.redrawing.is_some()));
    let [own, rival, difference] =
        [if shows_proof { Pane::Redrawing } else { Pane::Scene }, Pane::Compared, Pane::Difference]
            .map(|pane| textures.of(pane));
    paint(own, rect.left());
    let Some([own_caption, rival_caption]) = sides.captions() else { return };
    let (top, own_caption) = (rect.top() + 10.0, if shows_proof { tr("grade-redrawing") } else { own_caption });
    if sides.viewport.shows_difference {
        paint(difference, rect.left());
        reference.inspect(|reference| outline_findings(&overlay, reference));
        let text = format!("{}: {own_caption} / {rival_caption}", tr("compare-difference"));
        return overlay.tag(pos2(rect.center().x, top), Align2::CENTER_TOP, text, Color32::WHITE);
    }

    let x = (rect.center().x + *split * rect.width()).round();
    paint(rival, x);
    reference.inspect(|reference| outline_findings(&overlay, reference));
    let grip =
        ui.interact(Rect::from_x_y_ranges(x - 7.0..=x + 7.0, rect.y_range()), ui.id().with("divider"), Sense::DRAG);
    if let Some(at) = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
        *split = ((at.x - rect.center().x) / rect.width()).clamp(-0.49, 0.49);
    }
    overlay.painter.vline(x, rect.y_range(), Stroke::new(3.0, Color32::from_black_alpha(110)));
    overlay.painter.vline(x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    overlay.tag(pos2(x, rect.top() + rect.height() * 0.14), Align2::CENTER_CENTER, "◀ ▶".into(), Color32::WHITE);
    overlay.tag(pos2(x, top) - vec2(8.0, 0.0), Align2::RIGHT_TOP, own_caption, Color32::WHITE);
    overlay.tag(pos2(x, top) + vec2(8.0, 0.0), Align2::LEFT_TOP, rival_caption, Color32::WHITE);
}
