//! What needs the panes' pixels in main memory: their difference, and an export.

use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::window::RequestRedraw;

use super::pane::{Pixels, Unread};
use super::{Pane, Panes, Viewport, ViewportSystems};
use crate::app::prelude::*;
use crate::app::world::canvas::{Canvas, read_back};
use crate::diagnose;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (subtract, ask_back).chain().in_set(ViewportSystems::Read));
}

/// A pane's child is the `Readback` that is under way.
fn ask_back(
    mut commands: Commands,
    viewport: Res<Viewport>,
    panes: Query<(Entity, &Canvas, Has<Unread>, Has<Children>)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let is_wanted = viewport.shows_difference || viewport.capture.is_some();
    for (pane, canvas, _, is_reading) in panes.iter().filter(|(.., unread, reading)| *reading || (is_wanted && *unread))
    {
        redraw.write(RequestRedraw);
        if !is_reading && canvas.is_drawn() {
            let size = canvas.size;
            let keep = move |read: On<ReadbackComplete>, mut commands: Commands| {
                commands.entity(pane).try_insert(Pixels(read_back(&read, size).into()));
                commands.entity(read.entity).try_despawn();
            };
            commands.entity(pane).remove::<Unread>();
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
