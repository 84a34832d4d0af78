//! What needs the panes' pixels in main memory: comparing them, looking for a loop that was stopped, and an export.

use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::window::RequestRedraw;

use super::pane::{Pixels, NeedsReadback};
use super::{ComparedScene, Comparison, Pane, Panes, Viewport, ViewportSystems};
use crate::app::prelude::*;
use crate::app::world::canvas::{Canvas, read_back};
use crate::diagnose;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SplitNote>();
    app.add_systems(
        Update,
        (subtract, explain_identical_sides, report_stopped_loop, request_readbacks).chain().in_set(ViewportSystems::Read),
    );
}

/// Why the split does not show what it is meant to, if it does not.
#[derive(Resource, Default)]
pub struct SplitNote(pub Option<crate::base::Message>);

fn explain_identical_sides(
    mut sameness: ResMut<SplitNote>,
    comparison: Res<Comparison>,
    compared: Res<ComparedScene>,
    active: Res<ActiveScene>,
    viewport: Res<Viewport>,
    panes: Panes,
) {
    if comparison.is_changed() {
        sameness.0 = None;
        return;
    }
    let shown = [Pane::Scene, Pane::Compared].into_iter().chain((1..compared.len()).map(Pane::Further));
    let pictures: Option<Vec<_>> = shown.map(|pane| panes.captured(pane, viewport.size)).collect();
    if let Some(pictures) = pictures {
        let pictures: Vec<&image::RgbImage> = pictures.iter().map(AsRef::as_ref).collect();
        sameness.0 = comparison.why_the_same(compared.own_side(&active), &pictures);
    }
}

fn report_stopped_loop(
    mut notices: ResMut<Notices>,
    active: Res<ActiveScene>,
    panes: Query<(&Pane, &Pixels, Has<Canvas>), Changed<Pixels>>,
    mut told: Local<Option<Diagnostic>>,
) {
    let warning = match panes.iter().find(|(pane, ..)| **pane == Pane::Scene) {
        _ if !active.has_loops => None,
        Some((_, pixels, is_from_gpu)) => is_from_gpu.then(|| active.stopped_loop(pixels)).flatten(),
        None => return,
    };
    // It is told once, so that it can be dismissed.
    if std::mem::replace(&mut *told, warning.clone()) != warning {
        notices.set(Activity::RunningLoops, warning);
    }
}

/// A pane's child is the `Readback` that is under way.
fn request_readbacks(
    mut commands: Commands,
    viewport: Res<Viewport>,
    active: Res<ActiveScene>,
    compared: Res<ComparedScene>,
    panes: Query<(Entity, &Canvas, Has<NeedsReadback>, Has<Children>)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let is_wanted = viewport.shows_difference || viewport.capture.is_some() || !compared.is_empty() || active.has_loops;
    for (pane, canvas, _, is_reading) in panes.iter().filter(|(.., unread, reading)| *reading || (is_wanted && *unread))
    {
        redraw.write(RequestRedraw);
        if !is_reading && canvas.is_drawn() {
            let size = canvas.size;
            let keep = move |read: On<ReadbackComplete>, mut commands: Commands| {
                commands.entity(pane).try_insert(Pixels(read_back(&read, size).into()));
                commands.entity(read.entity).try_despawn();
            };
            commands.entity(pane).remove::<NeedsReadback>();
            commands.spawn((Readback::texture(canvas.image.clone()), ChildOf(pane))).observe(keep);
        }
    }
}

fn subtract(
    mut commands: Commands,
    viewport: Res<Viewport>,
    progress: Panes,
    panes: Query<(Entity, &Pane, Option<Ref<Pixels>>)>,
    mut is_stale: Local<bool>,
) {
    let [scene, compared, difference] =
        [Pane::Scene, Pane::Compared, Pane::Difference].map(|wanted| panes.iter().find(|it| *it.1 == wanted));
    if let (Some((.., Some(one))), Some((.., Some(other))), Some((difference, ..))) = (scene, compared, difference) {
        *is_stale |= one.is_changed() || other.is_changed();
        if viewport.shows_difference && !progress.is_refining() && std::mem::take(&mut *is_stale) {
            let pixels = diagnose::difference(&one, &diagnose::resized(&other, one.dimensions().into()));
            commands.entity(difference).insert(Pixels(pixels.into()));
        }
    }
}
