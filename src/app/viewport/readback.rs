//! Copies the GPU's pictures to main memory, and runs the systems that need them there.
//!
//! The pixels are needed to compare two panes, to look for a shader's loop that was stopped, and for an export.

use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::window::RequestRedraw;
use image::RgbImage;

use super::pane::{NeedsReadback, Pixels};
use super::{ComparedScene, Comparison, Pane, Panes, Viewport, ViewportSystems};
use crate::app::prelude::*;
use crate::app::world::canvas::{Canvas, read_back};
use crate::{base::Message, diagnose};

pub(super) fn plugin(app: &mut App) {
    let systems = (update_difference, explain_identical_sides, report_stopped_loop, request_readbacks).chain();
    app.init_resource::<SplitNote>();
    app.add_systems(Update, systems.in_set(ViewportSystems::Read));
}

/// Why the split does not show what it is meant to, if it does not.
#[derive(Resource, Default)]
pub struct SplitNote(pub Option<Message>);

/// Computes the picture of [`Pane::Difference`], if it is shown and one of the two sides has changed.
fn update_difference(
    mut commands: Commands,
    viewport: Res<Viewport>,
    progress: Panes,
    panes: Query<(Entity, &Pane, Option<Ref<Pixels>>)>,
    mut is_stale: Local<bool>,
) {
    let find = |wanted: Pane| panes.iter().find(|(_, pane, _)| **pane == wanted);
    let Some((_, _, Some(scene_pixels))) = find(Pane::Scene) else { return };
    let Some((_, _, Some(compared_pixels))) = find(Pane::Compared) else { return };
    let Some((difference_pane, _, _)) = find(Pane::Difference) else { return };

    *is_stale |= scene_pixels.is_changed() || compared_pixels.is_changed();
    if *is_stale && viewport.shows_difference && !progress.is_refining() {
        *is_stale = false;
        let resized = diagnose::resized(&compared_pixels, scene_pixels.dimensions().into());
        let difference = diagnose::difference(&scene_pixels, &resized);
        commands.entity(difference_pane).insert(Pixels(difference.into()));
    }
}

/// Updates [`SplitNote`] once every side of the split has been drawn in full.
fn explain_identical_sides(
    mut note: ResMut<SplitNote>,
    comparison: Res<Comparison>,
    compared: Res<ComparedScene>,
    active: Res<ActiveScene>,
    viewport: Res<Viewport>,
    panes: Panes,
) {
    if comparison.is_changed() {
        note.0 = None;
        return;
    }
    let further_sides = (1..compared.len()).map(Pane::Further);
    let sides = [Pane::Scene, Pane::Compared].into_iter().chain(further_sides);
    let pictures: Option<Vec<_>> = sides.map(|pane| panes.captured(pane, viewport.size)).collect();
    if let Some(pictures) = pictures {
        let pictures: Vec<&RgbImage> = pictures.iter().map(AsRef::as_ref).collect();
        note.0 = comparison.why_the_same(compared.own_side(&active), &pictures);
    }
}

/// Posts a warning if the GPU's new picture shows that a loop of the user's shader had to be stopped.
fn report_stopped_loop(
    mut notices: ResMut<Notices>,
    active: Res<ActiveScene>,
    new_pictures: Query<(&Pane, &Pixels, Has<Canvas>), Changed<Pixels>>,
    mut last_warning: Local<Option<Diagnostic>>,
) {
    let mut warning = None;
    if active.has_loops {
        let scene_picture = new_pictures.iter().find(|(pane, _, _)| **pane == Pane::Scene);
        let Some((_, pixels, is_from_gpu)) = scene_picture else { return };
        if is_from_gpu {
            warning = active.stopped_loop_warning(pixels);
        }
    }

    // The same warning is posted only once, so that the user can dismiss it.
    if *last_warning != warning {
        *last_warning = warning.clone();
        notices.set(Activity::RunningLoops, warning);
    }
}

/// Starts to copy the GPU's new pictures to main memory, if anything needs them. A readback that is running is a child
/// of its pane.
fn request_readbacks(
    mut commands: Commands,
    viewport: Res<Viewport>,
    active: Res<ActiveScene>,
    compared: Res<ComparedScene>,
    panes: Query<(Entity, &Canvas, Has<NeedsReadback>, Has<Children>)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let are_pixels_wanted =
        viewport.shows_difference || viewport.capture.is_some() || !compared.is_empty() || active.has_loops;
    for (pane, canvas, needs_readback, is_reading_back) in &panes {
        // A readback makes progress only while frames are drawn, so the window must not sleep.
        if is_reading_back {
            redraw.write(RequestRedraw);
        } else if are_pixels_wanted && needs_readback {
            redraw.write(RequestRedraw);
            if canvas.is_drawn() {
                start_readback(&mut commands, pane, canvas);
            }
        }
    }
}

fn start_readback(commands: &mut Commands, pane: Entity, canvas: &Canvas) {
    let size = canvas.size;
    let store_pixels = move |readback: On<ReadbackComplete>, mut commands: Commands| {
        commands.entity(pane).try_insert(Pixels(read_back(&readback, size).into()));
        commands.entity(readback.entity).try_despawn();
    };
    commands.entity(pane).remove::<NeedsReadback>();
    commands.spawn((Readback::texture(canvas.image.clone()), ChildOf(pane))).observe(store_pixels);
}
