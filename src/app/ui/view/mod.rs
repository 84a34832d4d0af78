//! The view: the picture of the scene, and all that is drawn over it.

mod cards;
mod chart_labels;
mod depth_map;
mod figure;
mod handles;
mod labels;
mod lighting_vector;
mod overlay;
mod pointer;
mod raster;
mod rays;
mod sides;
mod split;
mod vectors;

use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{Rect, Ui, vec2};
pub use cards::{ResetHelpCard, ToggleHelpCard};
pub use figure::Figure;
pub use lighting_vector::LightingVector;
use overlay::Overlay;
pub use overlay::draw_arrow;
pub use sides::SplitSides;
pub use split::{Dividers, PaneTextures};

use super::run;
use crate::app::prelude::*;
use crate::app::viewport::{StudentPicture, Viewport};
use crate::optics::Lens;

/// The aspect ratio of a sphere chart. A narrower picture would cut off its outer columns.
const CHART_ASPECT: f32 = 4.0 / 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((cards::plugin, per_scene::<Dividers>));
}

/// Draws the picture and the layers over it, from the bottom up.
pub fn show(world: &mut World, ui: &mut Ui) {
    run(world, ui, lay_out);
    if world.resource::<Viewport>().size.min_element() == 0 {
        return;
    }
    run(world, ui, pointer::handle);
    run(world, ui, split::show);
    run(world, ui, chart_labels::show);
    run(world, ui, depth_map::show);
    run(world, ui, labels::show);
    run(world, ui, handles::show);
    run(world, ui, vectors::show);
    cards::show(world, ui);
}

/// Places the picture in the view. This sets the viewport's size, and this frame's [`Overlay`].
fn lay_out(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    active: Res<ActiveScene>,
    student_picture: Option<Res<StudentPicture>>,
    mut viewport: ResMut<Viewport>,
) {
    let scene = &active.scene;
    let mut room = ui.max_rect();
    if scene.chart.is_some() {
        room.min.y += chart_labels::heading_height(room);
    }
    let rect = picture_rect(room, scene, student_picture.as_deref()).round_to_pixels(ui.pixels_per_point());

    let size = (rect.size() * ui.pixels_per_point()).round();
    viewport.size = UVec2::new(size.x as u32, size.y as u32);
    commands.insert_resource(Overlay {
        painter: ui.painter_at(rect),
        rect,
        lens: Lens::new(scene.camera, viewport.size),
        upside_down: active.rules(&scene.render.mistakes).upside_down,
    });
}

/// The largest rectangle in the middle of `room` that has the shape which the picture must have.
fn picture_rect(room: Rect, scene: &Scene, student_picture: Option<&StudentPicture>) -> Rect {
    let Some(aspect) = required_aspect(room, scene, student_picture) else { return room };
    let height = room.height().min(room.width() / aspect);
    Rect::from_center_size(room.center(), vec2(height * aspect, height))
}

/// The picture's width over its height. It is `None` if the picture may have any shape.
fn required_aspect(room: Rect, scene: &Scene, student_picture: Option<&StudentPicture>) -> Option<f32> {
    if let Some(student_picture) = student_picture
        && student_picture.picture.is_some()
    {
        Some(student_picture.part.width() as f32 / student_picture.part.height() as f32)
    } else if scene.chart.is_some() && room.aspect_ratio() < CHART_ASPECT {
        Some(CHART_ASPECT)
    } else if scene.render.size != UVec2::ZERO {
        Some(scene.render.size.x as f32 / scene.render.size.y as f32)
    } else if scene.camera.aspect > 0.0 {
        Some(scene.camera.aspect)
    } else {
        None
    }
}
