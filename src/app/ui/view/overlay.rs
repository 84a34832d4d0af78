//! Drawing over the picture, at places in the scene.

use bevy::prelude::{Resource, Vec3};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke};

use crate::app::ui::{theme, widgets};
use crate::optics::Lens;

#[derive(Resource)]
pub struct Overlay {
    pub painter: Painter,
    pub rect: Rect,
    pub lens: Lens,
    pub upside_down: bool,
}

impl Overlay {
    /// Pixels of the picture for each point of the window.
    pub fn density(&self) -> f32 {
        self.lens.size.y as f32 / self.rect.height()
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let at = self.lens.project(point)? / self.density();
        let y = if self.upside_down { self.rect.bottom() - at.y } else { self.rect.top() + at.y };
        (at.abs().max_element() < 1e5).then_some(Pos2::new(self.rect.left() + at.x, y))
    }

    /// The length in the scene that looks `points` long at a point.
    pub fn length_at(&self, point: Vec3, points: f32) -> f32 {
        self.lens.pixel_size_at(point) * self.density() * points
    }

    pub fn arrow(&self, from: Pos2, to: Pos2, color: Color32) {
        arrow(&self.painter, from, to, color);
    }

    pub fn tag(&self, at: Pos2, anchor: Align2, text: String, color: Color32) {
        let galley = self.painter.layout_no_wrap(widgets::shortened(&text), FontId::proportional(13.0), color);
        let rect = anchor.anchor_size(at, galley.size() + egui::vec2(10.0, 2.0));
        let inward =
            (self.rect.min - rect.min).max(egui::Vec2::ZERO) + (self.rect.max - rect.max).min(egui::Vec2::ZERO);
        let rect = if self.rect.contains(at) { rect.translate(inward) } else { rect };
        self.painter.rect_filled(rect, 4, theme::BACKDROP);
        self.painter.galley(rect.center() - galley.size() / 2.0, galley, color);
    }
}

/// With a dark rim, to show against any picture.
pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, color: Color32) {
    let along = (to - from).normalized() * (to - from).length().min(9.0);
    let head = vec![to, to - along + along.rot90() * 0.45, to - along - along.rot90() * 0.45];
    let rim = Color32::from_black_alpha(150);
    painter.line_segment([from, to - along], Stroke::new(4.0, rim));
    painter.add(egui::Shape::convex_polygon(head, color, Stroke::new(1.0, rim)));
    painter.line_segment([from, to - along * 0.8], Stroke::new(2.0, color));
}
