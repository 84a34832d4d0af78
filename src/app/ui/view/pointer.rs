//! The mouse in the picture: a drag or the wheel moves the camera, and a click selects or probes.

use bevy_egui::egui::{CursorIcon, InputOptions, PointerButton, Rect, Response, Sense, Ui, WidgetInfo, WidgetType};

use super::overlay::Overlay;
use crate::app::document::{CurrentScene, Document, Viewpoint};
use crate::app::prelude::*;
use crate::app::progress::Progress;
use crate::app::ui::{Draft, UiState};
use crate::app::viewport::{Click, Prober, StudentPicture};
use crate::base::limits;
use crate::optics::Camera;

/// The angle, in radians, by which a drag across the picture's height orbits the camera.
const ORBIT_SPEED: f32 = 2.6;
/// The natural logarithm of the zoom factor for each point that the wheel scrolls.
const ZOOM_SPEED: f32 = 0.002;

/// What the user is doing with the scene, as far as it decides what the pointer may do.
#[derive(SystemParam)]
pub struct Visit<'w> {
    document: Res<'w, Document>,
    student_picture: Option<Res<'w, StudentPicture>>,
    progress: ResMut<'w, Progress>,
}

pub fn handle(
    InMut(ui): InMut<Ui>,
    overlay: Res<Overlay>,
    state: Res<UiState>,
    mut draft: ResMut<Draft>,
    mut scene: ResMut<CurrentScene>,
    mut prober: ResMut<Prober>,
    mut visit: Visit,
) {
    let response = ui.interact(overlay.rect, ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, tr("picture")));

    let_fingers_rest(ui, overlay.rect);

    // A round of practice is seen from its own camera, and nothing in it can be selected.
    if visit.document.is_practice() {
        return;
    }

    // Beside a student's picture, the scene must stay as that picture should be. And if a panel has changed the camera
    // in this frame, that change wins.
    if visit.student_picture.is_none() && draft.camera == scene.camera {
        let moved = moved_camera(ui, &response, scene.camera);
        if moved != scene.camera {
            let moved = scene.kept_above_floors(moved);
            // This goes past the draft, because looking around is not an edit.
            scene.look_from(Viewpoint::of(&moved));
            draft.camera = scene.camera;
            if response.dragged() && !visit.progress.has_orbited {
                visit.progress.has_orbited = true;
            }
        }
    }

    if response.clicked()
        && let Some(pointer) = response.interact_pointer_pos()
    {
        let relative_position = (pointer - overlay.rect.min) / overlay.rect.size();
        prober.click = Some(Click {
            relative_position: Vec2::new(relative_position.x, relative_position.y),
            moves_probe: state.tab.probes(),
        });
    }
    if state.tab.probes() {
        response.on_hover_cursor(CursorIcon::Crosshair);
    }
}

/// egui treats a resting finger as a long press, and then starts no drag from it. The picture has no use for a long
/// press. So while a finger is on the picture, this switches off egui's time limit, which applies to the whole window.
fn let_fingers_rest(ui: &Ui, picture: Rect) {
    let pressed_at = ui.input(|input| input.pointer.press_origin().filter(|_| input.any_touches()));
    let is_on_picture = pressed_at.is_some_and(|position| picture.contains(position));
    let seconds = if is_on_picture { f64::INFINITY } else { InputOptions::default().max_click_duration };
    ui.ctx().options_mut(|options| options.input_options.max_click_duration = seconds);
}

/// The camera after this frame's input. The left button orbits it, the other buttons pan it, and the wheel zooms it.
fn moved_camera(ui: &Ui, picture: &Response, camera: Camera) -> Camera {
    let mut moved = camera;

    let drag = picture.drag_delta() / picture.rect.height();
    let drag = Vec2::new(if camera.left_handed { drag.x } else { -drag.x }, drag.y);
    if drag != Vec2::ZERO {
        if picture.dragged_by(PointerButton::Primary) {
            moved.orbit(drag * ORBIT_SPEED);
        } else {
            moved.pan(drag);
        }
    }

    let zoom = ui.input(|input| (-input.smooth_scroll_delta.y * ZOOM_SPEED).exp() / input.zoom_delta());
    if picture.hovered() && zoom != 1.0 {
        moved.zoom(zoom);
    }

    if is_beyond_limits(&moved) { camera } else { moved }
}

/// Whether the camera has a number that is too large or too small for a scene file.
fn is_beyond_limits(camera: &Camera) -> bool {
    let largest_coordinate = camera.position.abs().max(camera.look_at.abs()).max_element();
    largest_coordinate.max(camera.height).max(camera.height.recip()) > limits::MAGNITUDE
}
