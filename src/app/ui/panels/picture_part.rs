//! The controls that choose which part of a student's picture is judged, by dragging or by typing.

use std::ops::RangeInclusive;

use bevy::math::{URect, UVec2, Vec2};
use bevy_egui::egui::{self, Color32, CursorIcon, Image, Pos2, Rect, Sense, Stroke, StrokeKind, TextureId, Ui, vec2};

use crate::app::ui::{theme, widgets};
use crate::base::tr;
use crate::diagnose::{MIN_SIDE, Picture};

/// How many pixels an edge moves for each point that its number is dragged.
const EDGE_STEP: f32 = 0.25;

/// Shows the controls for `part`, which is in the picture's pixels. Returns a new part if the user has chosen a valid
/// one.
pub fn show(ui: &mut Ui, picture: &Picture, texture: Option<TextureId>, part: URect) -> Option<URect> {
    let dragged = texture.and_then(|texture| drag_part(ui, texture, picture.size(), part));
    let typed = type_part(ui, picture.size(), part);
    dragged.or(typed).filter(|new_part| picture.holds(*new_part))
}

/// Converts between positions on the thumbnail and pixels of the picture.
struct Thumbnail {
    top_left: Pos2,
    /// The number of points for each pixel of the picture.
    scale: f32,
    picture_size: Vec2,
}

impl Thumbnail {
    fn pixel_at(&self, position: Pos2) -> UVec2 {
        let offset = position - self.top_left;
        (Vec2::new(offset.x, offset.y) / self.scale).round().min(self.picture_size).as_uvec2()
    }

    fn position_of(&self, pixel: UVec2) -> Pos2 {
        self.top_left + vec2(pixel.x as f32, pixel.y as f32) * self.scale
    }
}

/// Shows a thumbnail of the whole picture, over which a new part can be dragged out. That part is returned only when
/// the drag ends, since a new diagnosis moves the panel under the pointer.
fn drag_part(ui: &mut Ui, texture: TextureId, picture_size: UVec2, part: URect) -> Option<URect> {
    let picture_size = picture_size.as_vec2();
    let scale = ui.available_width() / picture_size.max_element();
    let size = egui::Vec2::from((picture_size * scale).to_array());
    let response = ui.add(Image::new((texture, size)).sense(Sense::DRAG));
    let thumbnail = Thumbnail { top_left: response.rect.min, scale, picture_size };

    // The part is kept in egui's memory, because egui forgets where the drag began as soon as the button is released.
    if let Some(start) = ui.input(|input| input.pointer.press_origin())
        && let Some(end) = response.interact_pointer_pos()
    {
        let dragged = URect::from_corners(thumbnail.pixel_at(start), thumbnail.pixel_at(end));
        ui.data_mut(|data| data.insert_temp(response.id, dragged));
    }
    let has_ended = response.drag_stopped();
    let dragged = if response.dragged() || has_ended { ui.data(|data| data.get_temp(response.id)) } else { None };

    let outlined: URect = dragged.unwrap_or(part);
    let outline = Rect::from_min_max(thumbnail.position_of(outlined.min), thumbnail.position_of(outlined.max));
    for stroke in [Stroke::new(3.0, Color32::BLACK), Stroke::new(1.5, theme::ACCENT)] {
        ui.painter().rect_stroke(outline, 0, stroke, StrokeKind::Middle);
    }
    response.on_hover_cursor(CursorIcon::Crosshair).on_hover_text(tr("diagnosis-drag-part"));
    if has_ended { dragged } else { None }
}

/// Shows a number for each edge of the part. Returns the new part if one of them has changed.
///
/// Each edge stops short of the opposite one. A number takes effect as it is typed, so the 4 of 400 would cross it.
fn type_part(ui: &mut Ui, picture_size: UVec2, part: URect) -> Option<URect> {
    let last_start = part.max.saturating_sub(UVec2::splat(MIN_SIDE));
    let first_end = (part.min + MIN_SIDE).min(picture_size);
    let mut typed = part;
    ui.columns(4, |columns| {
        edge_field(&mut columns[0], tr("part-left"), &mut typed.min.x, 0..=last_start.x);
        edge_field(&mut columns[1], tr("part-top"), &mut typed.min.y, 0..=last_start.y);
        edge_field(&mut columns[2], tr("part-right"), &mut typed.max.x, first_end.x..=picture_size.x);
        edge_field(&mut columns[3], tr("part-bottom"), &mut typed.max.y, first_end.y..=picture_size.y);
    });
    if typed == part { None } else { Some(typed) }
}

fn edge_field(ui: &mut Ui, name: String, edge: &mut u32, range: RangeInclusive<u32>) {
    let label = ui.weak(name);
    widgets::whole_number(ui, edge, range, EDGE_STEP, ui.available_width()).labelled_by(label.id);
}
