//! Frames are drawn only while something moves and the window can be seen.

use std::time::Duration;

use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy::window::{Monitor, PrimaryMonitor, PrimaryWindow, RequestRedraw, WindowOccluded};
use bevy::winit::{UpdateMode, WINIT_WINDOWS, WinitSettings};
use bevy::{diagnostic::FrameCount, ecs::system::NonSendMarker};
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

use crate::app::document::{CurrentScene, Loading, Recovery};
use crate::app::viewport::{Panes, Prober, Viewport};
use crate::app::world::{Spin, Steering};
use crate::app::{prelude::*, ui::Action};
use crate::base::{CAPABILITIES, Instant};

/// egui lays new things out in one frame and shows them in the next, and a pipeline is ready the frame after it is asked for.
const SETTLING_FRAMES: u8 = 3;
/// Room for a title bar, borders and a task bar, in logical pixels.
const DESKTOP_MARGIN: Vec2 = Vec2::new(16.0, 96.0);

pub fn plugin(app: &mut App) {
    // With no end to its wait, Bevy takes every wake for the end of one, and never sleeps.
    let asleep = UpdateMode::reactive_low_power(Duration::from_hours(24));
    app.insert_resource(WinitSettings { focused_mode: asleep, unfocused_mode: asleep });
    app.add_systems(First, read_clock.before(TimeSystems));
    // Bevy drops old messages only after a fixed step, and a paused clock takes none.
    app.add_systems(Last, bevy::ecs::message::signal_message_update_system);
    app.add_systems(PreUpdate, notice_hiding).add_systems(Last, (reveal, keep_awake));
    app.add_systems(
        PreUpdate,
        drop_idle_events.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    );
}

/// Bevy takes the instant at which the last frame ended, so the time spent asleep would arrive a frame late.
fn read_clock(mut strategy: ResMut<TimeUpdateStrategy>) {
    *strategy = TimeUpdateStrategy::ManualInstant(Instant::now());
}

/// Until Bevy's own shaders have loaded, it presents whatever its memory holds.
fn reveal(
    mut window: Single<&mut Window>,
    frames: Res<FrameCount>,
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if frames.0 == 1
        && CAPABILITIES.owns_window
        && let Some((monitor, _)) = monitors.iter().max_by_key(|(_, primary)| *primary)
    {
        let room = monitor.physical_size().as_vec2() / window.scale_factor() - DESKTOP_MARGIN;
        if room.cmplt(window.size()).any() && room.min_element() > 0.0 {
            let size = window.size().min(room);
            window.resolution.set(size.x, size.y);
        }
    }
    if frames.0 == u32::from(SETTLING_FRAMES) {
        window.visible = true;
    }
    if frames.0 <= u32::from(SETTLING_FRAMES) + 1 {
        redraw.write(RequestRedraw);
    }
}

/// bevy_egui reports the modifiers as changed in every frame, and egui answers any event with another frame.
fn drop_idle_events(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.events.retain(
        |event| !matches!(event, egui::Event::ModifiersChanged(now) if std::mem::replace(&mut *held, *now) == *now),
    );
}

fn notice_hiding(
    _main_thread: NonSendMarker,
    (window, mut camera): (Single<(Entity, &Window), With<PrimaryWindow>>, Single<&mut Camera>),
    mut viewport: ResMut<Viewport>,
    mut changes: MessageReader<WindowOccluded>,
    mut occluded: Local<bool>,
) {
    let (entity, window) = *window;
    *occluded = changes.read().last().map_or(*occluded, |change| change.occluded);
    // X11 sends no event for it, and asking takes a round trip.
    let minimised = !window.focused
        && WINIT_WINDOWS.with_borrow(|windows| windows.get_window(entity).and_then(|window| window.is_minimized()))
            == Some(true);
    viewport.hidden = *occluded || minimised || window.physical_size().min_element() == 0;
    camera.is_active = !viewport.hidden;
    viewport.hidden |= !window.visible;
}

fn keep_awake(
    (scene, active, viewport, prober): (Res<CurrentScene>, Res<ActiveScene>, Res<Viewport>, Res<Prober>),
    (spin, steering, recovery): (Res<Spin>, Res<Steering>, Res<Recovery>),
    (loading, panes, mut actions): (Loading, Panes, MessageReader<Action>),
    (mut clock, mut images): (ResMut<Time<Virtual>>, MessageReader<AssetEvent<Image>>),
    mut redraw: MessageWriter<RequestRedraw>,
    (mut size, mut calm_frames): (Local<UVec2>, Local<u8>),
) {
    let resized = std::mem::replace(&mut *size, viewport.size) != viewport.size;
    let changed = resized || scene.is_changed() || active.is_changed() || spin.is_changed();
    // The CPU renderer wakes the window when it has a picture, and frames until then would only slow it.
    let moves = (changed || spin.is_turning(&active)) && !panes.is_refining();
    let is_asked =
        actions.read().count() > 0 || prober.click.is_some() || (viewport.capture.is_some() && !panes.is_refining());
    // A new letter replaces egui's font image, and a frame that lacks that image has no text at all.
    let has_new_image =
        images.read().filter(|it| matches!(it, AssetEvent::Added { .. } | AssetEvent::Modified { .. })).count() > 0;
    let busy = has_new_image
        || crate::base::was_woken()
        || moves
        || is_asked
        || steering.is_active()
        || loading.time().is_some();
    *calm_frames = if busy { 0 } else { calm_frames.saturating_add(1) };
    // Keys that were down when the window was hidden are released a frame later.
    let draws = (*calm_frames < SETTLING_FRAMES && !viewport.hidden) || steering.is_active() || recovery.is_behind();
    if draws {
        redraw.write(RequestRedraw);
    }
    // Whatever moves goes by this clock, so none of it is given the time that the window sleeps.
    if steering.is_active() || (spin.is_turning(&active) && !viewport.hidden) {
        clock.unpause();
    } else {
        clock.pause();
    }
}
