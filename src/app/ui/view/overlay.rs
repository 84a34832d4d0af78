//! Draws over the picture, at points of the scene.
//!
//! In this folder a *point* is in the scene, and a *position* is on the screen.

use bevy::prelude::{Resource, Vec3};
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

use crate::app::ui::{theme, widgets};
use crate::optics::{Lens, Ray};

/// The texture coordinates that cover all of a texture.
pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
/// Nothing is drawn at a position this far from the picture's corner, or further.
const MAX_COORDINATE: f32 = 1e5;
/// How much wider and higher a tag is than its text.
const TAG_PADDING: Vec2 = vec2(10.0, 2.0);
const ARROWHEAD_LENGTH: f32 = 9.0;
/// Half the width of an arrowhead, as a share of its length.
const ARROWHEAD_HALF_WIDTH: f32 = 0.45;

/// The picture's place on the screen, and the camera through which it is seen.
#[derive(Resource)]
pub struct Overlay {
    pub painter: Painter,
    pub rect: Rect,
    /// Where a second, whole picture goes, if a round of practice has a target.
    pub target_rect: Option<Rect>,
    pub lens: Lens,
    /// Whether one of the scene's mistakes turns the picture upside down.
    pub upside_down: bool,
}

impl Overlay {
    /// The number of the picture's pixels in one unit of length on the screen.
    fn pixel_density(&self) -> f32 {
        self.lens.size.y as f32 / self.rect.height()
    }

    /// Where a point of the scene shows on the screen. It is `None` if the point is behind the camera, or very far
    /// outside the picture.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let offset = self.lens.project(point)? / self.pixel_density();
        let y = if self.upside_down { self.rect.bottom() - offset.y } else { self.rect.top() + offset.y };
        let is_near_picture = offset.abs().max_element() < MAX_COORDINATE;
        is_near_picture.then_some(pos2(self.rect.left() + offset.x, y))
    }

    /// The camera's ray through a position on the screen.
    pub fn ray_through(&self, position: Pos2) -> Ray {
        let y = if self.upside_down { self.rect.bottom() - position.y } else { position.y - self.rect.top() };
        self.lens.ray(bevy::math::Vec2::new(position.x - self.rect.left(), y) * self.pixel_density())
    }

    /// The length in the scene that, at `point`, looks `screen_length` long on the screen.
    pub fn scene_length(&self, point: Vec3, screen_length: f32) -> f32 {
        self.lens.pixel_size_at(point) * self.pixel_density() * screen_length
    }

    pub fn arrow(&self, from: Pos2, to: Pos2, color: Color32) {
        draw_arrow(&self.painter, from, to, color);
    }

    /// Draws the dot that marks where a shadow is decided.
    pub fn red_dot(&self, position: Pos2) {
        self.painter.circle(position, 3.5, theme::ERROR, Stroke::new(1.0, Color32::BLACK));
    }

    /// Draws a short text on a dark background. If `position` is in the picture, the whole tag is kept inside it.
    pub fn tag(&self, position: Pos2, anchor: Align2, text: String, color: Color32) {
        let font = FontId::proportional(theme::FONT_SIZE);
        let galley = self.painter.layout_no_wrap(widgets::shortened(&text), font, color);
        let mut rect = anchor.anchor_size(position, galley.size() + TAG_PADDING);
        if self.rect.contains(position) {
            let push_from_top_left = (self.rect.min - rect.min).max(Vec2::ZERO);
            let push_from_bottom_right = (self.rect.max - rect.max).min(Vec2::ZERO);
            rect = rect.translate(push_from_top_left + push_from_bottom_right);
        }
        self.painter.rect_filled(rect, theme::CORNER_RADIUS, theme::BACKDROP);
        self.painter.galley(rect.center() - galley.size() / 2.0, galley, color);
    }
}

/// Draws an arrow with a dark rim, which shows against any picture.
pub fn draw_arrow(painter: &Painter, from: Pos2, to: Pos2, color: Color32) {
    let head = (to - from).normalized() * (to - from).length().min(ARROWHEAD_LENGTH);
    let head_base = to - head;
    let sideways = head.rot90() * ARROWHEAD_HALF_WIDTH;
    let head_corners = vec![to, head_base + sideways, head_base - sideways];

    painter.line_segment([from, head_base], Stroke::new(4.0, theme::LINE_RIM));
    painter.add(Shape::convex_polygon(head_corners, color, Stroke::new(1.0, theme::LINE_RIM)));
    // The shaft reaches a little into the head, to cover the head's rim.
    painter.line_segment([from, to - head * 0.8], Stroke::new(2.0, color));
}
