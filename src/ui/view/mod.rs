//! The picture, the mouse in it, and all that is drawn over it.

mod cards;
mod chart_labels;
mod handles;
mod split;
mod vectors;

use bevy::math::{UVec2, Vec2, Vec3};
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, emath::GuiRounding,
};
pub use split::captions;
pub use vectors::vector_color;

use super::{Lab, Tab, theme};
use crate::{
    assembly::Origin,
    optics::camera::{Camera, Lens},
    scene::Mistake,
};

/// Radians for a drag across the view's height.
const ORBIT_SPEED: f32 = 2.6;
/// For each point that the wheel scrolls.
const ZOOM_SPEED: f32 = 0.002;

/// Draws over the picture, at places in the scene.
struct Overlay {
    painter: Painter,
    rect: Rect,
    lens: Lens,
    upside_down: bool,
}

impl Overlay {
    /// Pixels of the picture for each point of the window.
    fn density(&self) -> f32 {
        self.lens.size.y as f32 / self.rect.height()
    }

    fn place(&self, point: Vec3) -> Option<Pos2> {
        let at = self.lens.project(point)? / self.density();
        let y = if self.upside_down { self.rect.bottom() - at.y } else { self.rect.top() + at.y };
        (at.abs().max_element() < 1e5).then_some(Pos2::new(self.rect.left() + at.x, y))
    }

    /// The length in the scene that looks `points` long at a point.
    fn length_at(&self, point: Vec3, points: f32) -> f32 {
        self.lens.pixel_size_at(point) * self.density() * points
    }

    /// With a dark rim, to show against any picture.
    fn arrow(&self, from: Pos2, to: Pos2, color: Color32) {
        let along = (to - from).normalized() * (to - from).length().min(9.0);
        let head = vec![to, to - along + along.rot90() * 0.45, to - along - along.rot90() * 0.45];
        let rim = Color32::from_black_alpha(150);
        self.painter.line_segment([from, to - along], Stroke::new(4.0, rim));
        self.painter.add(egui::Shape::convex_polygon(head, color, Stroke::new(1.0, rim)));
        self.painter.line_segment([from, to - along * 0.8], Stroke::new(2.0, color));
    }

    fn tag(&self, at: Pos2, anchor: Align2, text: String, color: Color32) {
        let galley = self.painter.layout_no_wrap(super::widgets::brief(&text), FontId::proportional(13.0), color);
        let rect = anchor.anchor_size(at, galley.size() + egui::vec2(10.0, 2.0));
        self.painter.rect_filled(rect, 4, theme::BACKDROP);
        self.painter.galley(rect.center() - galley.size() / 2.0, galley, color);
    }
}

pub fn show(ui: &mut Ui, lab: &mut Lab) {
    let room = ui.available_rect_before_wrap();
    let heading = if lab.scene.chart.is_some() { chart_labels::heading_height(room) } else { 0.0 };
    let rect = picture_rect(room.with_min_y(room.top() + heading), lab).round_to_pixels(ui.pixels_per_point());
    let size = (rect.size() * ui.pixels_per_point()).round();
    lab.screen.size = UVec2::new(size.x as u32, size.y as u32);
    if lab.screen.size.min_element() == 0 {
        return;
    }
    let response = ui.interact(rect, ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, crate::locale::tr("picture")));
    let shown = &lab.assembly.scene;
    let overlay = Overlay {
        painter: ui.painter_at(rect),
        rect,
        lens: Lens::new(shown.camera, lab.screen.size),
        upside_down: shown.render.mistakes.has(Mistake::UpsideDown),
    };
    split::show(ui, lab, &overlay);
    chart_labels::show(ui, lab, &overlay, heading);
    let probes = matches!(lab.desk.tab, Tab::Probe | Tab::Compare);
    if !lab.desk.hides_panels && !probes {
        handles::show(ui, lab, &overlay);
    }
    vectors::show(lab, &overlay);
    cards::show(ui, lab, room);

    steer_camera(ui, &response, &mut lab.scene.camera);
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let place = (at - rect.min) / rect.size();
        lab.desk.prober.click = Some((Vec2::new(place.x, place.y), probes));
        ui.ctx().request_repaint();
    }
    if let Some(picked) = lab.desk.prober.picked.take() {
        lab.document.selection = if let Some(Origin::Object(id)) = picked { Some(id) } else { None };
        ui.ctx().request_repaint();
    }
    if probes {
        response.on_hover_cursor(egui::CursorIcon::Crosshair);
    }
}

/// All the room, unless the picture must have the shape of another, or the whole of a chart's width.
fn picture_rect(room: Rect, lab: &Lab) -> Rect {
    const CHART_ASPECT: f32 = 4.0 / 3.0;
    let aspect = match lab.screen.reference().and_then(|reference| reference.picture.as_ref()) {
        Some(picture) => picture.size().x as f32 / picture.size().y as f32,
        None if lab.scene.chart.is_some() && room.aspect_ratio() < CHART_ASPECT => CHART_ASPECT,
        None => return room,
    };
    let height = room.height().min(room.width() / aspect);
    Rect::from_center_size(room.center(), egui::vec2(height * aspect, height))
}

fn steer_camera(ui: &Ui, response: &Response, camera: &mut Camera) {
    let drag = response.drag_delta() / response.rect.height();
    let (drag, before) = (Vec2::new(-drag.x, drag.y), *camera);
    if drag != Vec2::ZERO && response.dragged_by(PointerButton::Primary) {
        camera.orbit(drag * ORBIT_SPEED);
    } else if drag != Vec2::ZERO {
        camera.pan(drag);
    }
    let factor = ui.input(|input| (-input.smooth_scroll_delta.y * ZOOM_SPEED).exp() / input.zoom_delta());
    if response.hovered() && factor != 1.0 {
        camera.zoom(factor);
    }
    // A scene file could not hold more.
    let reach =
        camera.position.abs().max(camera.look_at.abs()).max_element().max(camera.height).max(camera.height.recip());
    if reach > crate::limits::MAGNITUDE {
        *camera = before;
    }
}
