//! The picture, the mouse in it, and all that is drawn over it.

mod cards;
mod chart_labels;
mod depth_map;
mod figure;
mod handles;
mod labels;
mod overlay;
mod raster;
mod split;
mod vectors;

use bevy_egui::egui::{self, PointerButton, Rect, Response, Sense, Ui, emath::GuiRounding};
use overlay::Overlay;
pub use {
    figure::Figure,
    overlay::arrow,
    split::{Dividers, PaneTextures, SplitSides},
    vectors::vector_color,
};

use super::{Draft, UiState, run};
use crate::app::document::{CurrentScene, Viewpoint};
use crate::app::prelude::*;
use crate::app::viewport::{Prober, StudentPicture, Viewport};
use crate::optics::{Camera, Lens, mistakes::RenderRules};

/// Radians for a drag across the view's height.
const ORBIT_SPEED: f32 = 2.6;
/// For each point that the wheel scrolls.
const ZOOM_SPEED: f32 = 0.002;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((per_scene::<cards::LessonCard>, per_scene::<Dividers>));
}

pub fn show(world: &mut World, ui: &mut Ui) {
    run(world, ui, lay_out);
    if world.resource::<Viewport>().size.min_element() > 0 {
        run(world, ui, follow_pointer);
        run(world, ui, split::show);
        run(world, ui, chart_labels::show);
        run(world, ui, depth_map::show);
        run(world, ui, labels::show);
        run(world, ui, handles::show);
        run(world, ui, vectors::show);
        cards::show(world, ui);
    }
}

fn lay_out(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    (active, student_picture, mut viewport): (Res<ActiveScene>, Option<Res<StudentPicture>>, ResMut<Viewport>),
) {
    let (room, scene) = (ui.max_rect(), &active.scene);
    let heading = if scene.chart.is_some() { chart_labels::heading_height(room) } else { 0.0 };
    let rect = picture_rect(room.with_min_y(room.top() + heading), scene, student_picture.as_deref());
    let rect = rect.round_to_pixels(ui.pixels_per_point());
    let size = (rect.size() * ui.pixels_per_point()).round();
    viewport.size = UVec2::new(size.x as u32, size.y as u32);
    let (lens, RenderRules { upside_down, .. }) =
        (Lens::new(scene.camera, viewport.size), active.rules(&scene.render.mistakes));
    commands.insert_resource(Overlay { painter: ui.painter_at(rect), rect, lens, upside_down });
}

fn follow_pointer(
    InMut(ui): InMut<Ui>,
    (overlay, state): (Res<Overlay>, Res<UiState>),
    mut draft: ResMut<Draft>,
    mut scene: ResMut<CurrentScene>,
    mut prober: ResMut<Prober>,
    student_picture: Option<Res<StudentPicture>>,
) {
    let response = ui.interact(overlay.rect, ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, tr("picture")));
    // Beside someone else's picture, the scene must stay as that picture should be.
    let mut camera = scene.camera;
    if student_picture.is_none() && draft.camera == camera {
        steer_camera(ui, &response, &mut camera);
    }
    if camera != scene.camera {
        scene.look_from(Viewpoint::of(&camera));
        draft.camera = scene.camera;
    }
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let place = (at - overlay.rect.min) / overlay.rect.size();
        prober.click = Some((Vec2::new(place.x, place.y), state.tab.probes()));
    }
    if state.tab.probes() {
        response.on_hover_cursor(egui::CursorIcon::Crosshair);
    }
}

/// All the room, unless the picture must have the shape of another, or the whole of a chart's width.
fn picture_rect(room: Rect, scene: &Scene, student_picture: Option<&StudentPicture>) -> Rect {
    const CHART_ASPECT: f32 = 4.0 / 3.0;
    let aspect = match student_picture.filter(|student_picture| student_picture.picture.is_some()) {
        Some(student_picture) => student_picture.part.width() as f32 / student_picture.part.height() as f32,
        None if scene.chart.is_some() && room.aspect_ratio() < CHART_ASPECT => CHART_ASPECT,
        None if scene.render.size != UVec2::ZERO => scene.render.size.x as f32 / scene.render.size.y as f32,
        None if scene.camera.aspect > 0.0 => scene.camera.aspect,
        None => return room,
    };
    let height = room.height().min(room.width() / aspect);
    Rect::from_center_size(room.center(), egui::vec2(height * aspect, height))
}

fn steer_camera(ui: &Ui, response: &Response, camera: &mut Camera) {
    let drag = response.drag_delta() / response.rect.height();
    let (drag, before) = (Vec2::new(if camera.left_handed { drag.x } else { -drag.x }, drag.y), *camera);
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
    if reach > crate::base::limits::MAGNITUDE {
        *camera = before;
    }
}
