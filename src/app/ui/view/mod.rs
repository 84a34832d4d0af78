//! The view: the picture of the scene, and all that is drawn over it.

pub mod cards;
mod chart_labels;
mod depth_map;
mod equation_band;
mod figure;
mod framing;
mod handles;
mod labels;
mod lighting_vector;
mod lobe;
mod overlay;
mod pointer;
mod practice;
mod raster;
mod rays;
mod sides;
mod split;
pub mod term_columns;
mod vectors;

use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{Rect, Ui, vec2};
pub use cards::{ResetHelpCard, ToggleHelpCard};
pub use equation_band::EquationBand;
pub use figure::Figure;
use framing::LessonFraming;
pub use lighting_vector::LightingVector;
use overlay::Overlay;
pub use overlay::draw_arrow;
pub use sides::SplitSides;
pub use split::{Dividers, PaneTextures};

use super::{run, widgets};
use crate::app::prelude::*;
use crate::app::viewport::{Comparison, StudentPicture, Viewport};
use crate::optics::Lens;

/// The aspect ratio of a sphere chart. A narrower picture would cut off its outer columns.
const CHART_ASPECT: f32 = 4.0 / 3.0;
/// Half of the gap between two pictures that are shown side by side.
const HALF_GAP: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((cards::plugin, framing::plugin, per_scene::<Dividers>, per_scene::<handles::Tool>));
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
    run(world, ui, practice::show);
}

/// Places the picture in the view. This sets the viewport's size, and this frame's [`Overlay`].
fn lay_out(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    active: Res<ActiveScene>,
    student_picture: Option<Res<StudentPicture>>,
    comparison: Res<Comparison>,
    framing: Res<LessonFraming>,
    mut viewport: ResMut<Viewport>,
) {
    let scene = &active.scene;
    let mut room = ui.max_rect();
    if scene.chart.is_some() {
        room.min.y += chart_labels::heading_height(room);
    }
    let mut shift_to_target = None;
    if matches!(*comparison, Comparison::Target(_)) {
        (room, shift_to_target) = first_half(room);
    }
    let mut aspect = required_aspect(room, scene, student_picture.as_deref());
    if aspect.is_none()
        && let Some(framed) = framing.aspect_for(room.aspect_ratio())
    {
        // With the scene's own background around it, the picture seems to fill the view.
        ui.painter().rect_filled(room, 0, widgets::color32(scene.render.background));
        aspect = Some(framed);
    }
    let rect = picture_rect(room, aspect).round_to_pixels(ui.pixels_per_point());

    let size = (rect.size() * ui.pixels_per_point()).round();
    viewport.size = UVec2::new(size.x as u32, size.y as u32);
    viewport.pixels_per_point = ui.pixels_per_point();
    commands.insert_resource(Overlay {
        painter: ui.painter_at(rect),
        rect,
        target_rect: shift_to_target.map(|shift| rect.translate(shift).round_to_pixels(ui.pixels_per_point())),
        lens: Lens::new(scene.camera, viewport.size),
        upside_down: active.rules(&scene.render.mistakes).upside_down,
    });
}

/// Halves the view across its longer side. Returns the first half, and the way from that to the second.
fn first_half(room: Rect) -> (Rect, Option<bevy_egui::egui::Vec2>) {
    let shift = if room.width() >= room.height() { vec2(room.width(), 0.0) } else { vec2(0.0, room.height()) } / 2.0;
    (Rect::from_min_max(room.min, room.max - shift).shrink(HALF_GAP), Some(shift))
}

/// The largest rectangle in the middle of `room` that has this aspect ratio.
fn picture_rect(room: Rect, aspect: Option<f32>) -> Rect {
    let Some(aspect) = aspect else { return room };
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
