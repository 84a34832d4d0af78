//! Shows the picture itself. In a comparison it is split into vertical strips, with dividers that can be dragged.

use bevy_egui::egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, TextureId, Ui, pos2};
use bevy_egui::{EguiTextureHandle, EguiUserTextures};

use super::overlay::{Overlay, WHOLE_TEXTURE};
use super::sides::SplitSides;
use crate::app::prelude::*;
use crate::app::ui::theme;
use crate::app::viewport::{Pane, Panes, StudentPicture};

/// The distance at which dividers start from each other, as a share of the picture's width.
const DEFAULT_DIVIDER_SPACING: f32 = 0.14;
/// No strip can be made narrower than this share of the picture's width.
const MIN_STRIP_WIDTH: f32 = 0.01;
/// A divider can be taken hold of within this distance.
const GRIP_REACH: f32 = 7.0;
/// The dividers' arrows are this share of the picture's height from its top, or lower if the captions need the room.
const ARROWS_DEPTH: f32 = 0.14;
/// The warning that the sides are the same is this far below the dividers' arrows.
const WARNING_OFFSET: f32 = 26.0;
/// The gap between the picture's top and the captions.
const CAPTION_TOP: f32 = 10.0;
/// The gap between a divider and a caption beside it.
const CAPTION_GAP: f32 = 8.0;
const CAPTION_ROW_HEIGHT: f32 = 24.0;

/// The system parameter that makes the panes' pictures available to egui.
#[derive(SystemParam)]
pub struct PaneTextures<'w, 's> {
    panes: Panes<'w, 's>,
    textures: ResMut<'w, EguiUserTextures>,
}

impl PaneTextures<'_, '_> {
    /// Returns `None` if the pane has no picture yet.
    pub fn of(&mut self, pane: Pane) -> Option<TextureId> {
        let image = self.panes.image(pane)?;
        Some(self.textures.add_image(EguiTextureHandle::Weak(image)))
    }
}

/// Where the user has put the dividers, from left to right. Each goes from 0 to 1 across the picture.
#[derive(Resource, Default)]
pub struct Dividers(pub Vec<f32>);

/// Returns the `chosen` dividers if they suit this many strips. Otherwise it puts the dividers near the middle, where
/// the subject of the picture is.
pub fn dividers_for(chosen: &[f32], strip_count: usize) -> Vec<f32> {
    if chosen.len() + 1 == strip_count {
        return chosen.to_vec();
    }
    let middle_index = strip_count as f32 / 2.0;
    (1..strip_count).map(|index| 0.5 + DEFAULT_DIVIDER_SPACING * (index as f32 - middle_index)).collect()
}

/// The left edge of each strip, from 0 to 1 across the picture.
pub fn strip_starts(dividers: &[f32]) -> impl Iterator<Item = f32> {
    std::iter::once(0.0).chain(dividers.iter().copied())
}

/// The x coordinate on the screen of a divider.
fn divider_x(overlay: &Overlay, divider: f32) -> f32 {
    (overlay.rect.left() + divider * overlay.rect.width()).round()
}

pub fn show(
    InMut(ui): InMut<Ui>,
    overlay: Res<Overlay>,
    sides: SplitSides,
    mut textures: PaneTextures,
    mut chosen_dividers: ResMut<Dividers>,
) {
    let (panes, captions): (Vec<Pane>, Vec<String>) = sides.strips().into_iter().unzip();
    if let Some(target_rect) = overlay.target_rect {
        for ((pane, caption), rect) in panes.into_iter().zip(captions).zip([overlay.rect, target_rect]) {
            let side = Overlay { painter: ui.painter_at(rect), rect, ..*overlay };
            draw_strip(&side, textures.of(pane), 0.0);
            draw_dividers_and_captions(&side, &[], &[caption]);
        }
        return;
    }
    let mut dividers = dividers_for(&chosen_dividers.0, panes.len());

    // The scene lies under the strips, and stands in for any picture that is not ready.
    if panes[0] != Pane::Scene {
        draw_strip(&overlay, textures.of(Pane::Scene), 0.0);
    }
    for (pane, start) in panes.iter().zip(strip_starts(&dividers)) {
        draw_strip(&overlay, textures.of(*pane), start);
    }
    if let Some(student_picture) = &sides.student_picture {
        outline_findings(&overlay, student_picture);
    }
    draw_dividers_and_captions(&overlay, &dividers, &captions);

    let captions_height = CAPTION_ROW_HEIGHT * panes.len() as f32;
    let arrows_y = overlay.rect.top() + (overlay.rect.height() * ARROWS_DEPTH).max(captions_height);
    if sides.look_the_same() && panes.len() > 1 {
        let position = pos2(overlay.rect.center().x, arrows_y + WARNING_OFFSET);
        overlay.tag(position, Align2::CENTER_CENTER, tr("same-tag"), theme::WARNING);
    }
    for index in 0..dividers.len() {
        if drag_divider(ui, &overlay, &mut dividers, index, arrows_y) {
            chosen_dividers.0.clone_from(&dividers);
        }
    }
}

/// Draws the part of a picture from `start` to the right edge. The next strip covers what is not wanted of it.
fn draw_strip(overlay: &Overlay, texture: Option<TextureId>, start: f32) {
    let Some(texture) = texture else { return };
    let painter = overlay.painter.with_clip_rect(overlay.rect.with_min_x(divider_x(overlay, start)));
    painter.image(texture, overlay.rect, WHOLE_TEXTURE, Color32::WHITE);
}

/// Outlines the regions of the student's picture in which the diagnosis has found something.
fn outline_findings(overlay: &Overlay, student_picture: &StudentPicture) {
    let Some(diagnosis) = &student_picture.diagnosis else { return };
    let on_screen =
        |in_picture: Vec2| overlay.rect.lerp_inside(student_picture.relative_position_of(in_picture).to_array());

    // All the rims are drawn first, so that none of them covers a line.
    for stroke in [Stroke::new(3.0, theme::LINE_RIM), Stroke::new(1.5, theme::WARNING)] {
        for segment in diagnosis.findings.iter().flat_map(|finding| &finding.outline) {
            overlay.painter.line_segment(segment.map(on_screen), stroke);
        }
    }
}

/// Shows a divider's arrows, and lets the user drag it between its neighbours. Returns whether it is being held.
fn drag_divider(ui: &Ui, overlay: &Overlay, dividers: &mut [f32], index: usize, arrows_y: f32) -> bool {
    let x = divider_x(overlay, dividers[index]);
    overlay.tag(pos2(x, arrows_y), Align2::CENTER_CENTER, "◀ ▶".into(), Color32::WHITE);

    let grip_rect = Rect::from_x_y_ranges(x - GRIP_REACH..=x + GRIP_REACH, overlay.rect.y_range());
    let grip = ui.interact(grip_rect, ui.id().with(("divider", index)), Sense::DRAG);
    let grip = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    let Some(pointer) = grip.interact_pointer_pos() else { return false };

    let left_neighbour = if index == 0 { 0.0 } else { dividers[index - 1] };
    let right_neighbour = dividers.get(index + 1).copied().unwrap_or(1.0);
    let wanted = (pointer.x - overlay.rect.left()) / overlay.rect.width();
    dividers[index] = wanted.max(left_neighbour + MIN_STRIP_WIDTH).min(right_neighbour - MIN_STRIP_WIDTH);
    true
}

/// Draws the dividers' lines, and each strip's caption beside them.
pub fn draw_dividers_and_captions(overlay: &Overlay, dividers: &[f32], captions: &[String]) {
    let rect = overlay.rect;
    let lines: Vec<f32> = dividers.iter().map(|divider| divider_x(overlay, *divider)).collect();
    for &x in &lines {
        overlay.painter.vline(x, rect.y_range(), Stroke::new(3.0, Color32::from_black_alpha(110)));
        overlay.painter.vline(x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    }

    for (index, caption) in captions.iter().enumerate() {
        if caption.is_empty() {
            continue;
        }
        let left_line = if index == 0 { None } else { Some(lines[index - 1]) };
        let right_line = lines.get(index).copied();
        let (x, anchor) = match (left_line, right_line) {
            (None, None) => (rect.center().x, Align2::CENTER_TOP),
            (None, Some(right)) => (right - CAPTION_GAP, Align2::RIGHT_TOP),
            (Some(left), None) => (left + CAPTION_GAP, Align2::LEFT_TOP),
            (Some(left), Some(right)) => (left.midpoint(right), Align2::CENTER_TOP),
        };
        // An inner strip may be too narrow for its caption, so that caption gets a row of its own.
        let is_last = index + 1 == captions.len();
        let row = if is_last { 0 } else { index };
        let y = rect.top() + CAPTION_TOP + CAPTION_ROW_HEIGHT * row as f32;
        overlay.tag(pos2(x, y), anchor, caption.clone(), Color32::WHITE);
    }
}
