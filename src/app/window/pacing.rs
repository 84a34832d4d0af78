//! Decides when a frame is drawn: only while something changes, and only while the window can be seen.

use std::time::Duration;

use bevy::diagnostic::FrameCount;
use bevy::ecs::message::signal_message_update_system;
use bevy::ecs::system::NonSendMarker;
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy::window::{Monitor, PrimaryMonitor, PrimaryWindow, RequestRedraw, WindowOccluded};
use bevy::winit::{UpdateMode, WINIT_WINDOWS, WinitSettings};
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

use crate::app::document::{CurrentScene, Loading, Recovery};
use crate::app::prelude::*;
use crate::app::ui::Action;
use crate::app::viewport::{Panes, Prober, Viewport};
use crate::app::world::{Spin, Steering};
use crate::base::{CAPABILITIES, Instant, was_woken};

/// The number of frames that are drawn for one change. egui lays new things out in one frame and shows them in the
/// next, and a pipeline is ready in the frame after it is asked for.
const SETTLING_FRAMES: u8 = 3;
/// The room that is left for a title bar, borders and a task bar, in logical pixels.
const DESKTOP_MARGIN: Vec2 = Vec2::new(16.0, 96.0);
/// The longest that the window sleeps. With no limit, Bevy takes every wake for the end of a wait, and never sleeps.
const LONGEST_SLEEP: Duration = Duration::from_hours(24);

pub fn plugin(app: &mut App) {
    // Windows never redraws a hidden window on request, so the frames run without a pause until it is revealed.
    app.insert_resource(WinitSettings::continuous());

    app.add_systems(First, read_clock.before(TimeSystems));
    app.add_systems(PreUpdate, detect_hidden_window);
    app.add_systems(
        PreUpdate,
        drop_unchanged_modifiers.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    );

    // Bevy passes a window's changes to the system in `Last`, so this must come before. Otherwise Bevy would wait for a
    // redraw of a window that it takes for visible, which Windows never sends while the window is still hidden.
    app.add_systems(PostUpdate, reveal_window);

    // Bevy drops old messages only after a fixed step, and a paused clock takes no such steps.
    app.add_systems(Last, signal_message_update_system);
    let is_busy = is_scene_moving.or_eager(has_waiting_work).or_eager(on_message::<Action>);
    app.add_systems(Last, (is_busy.pipe(request_next_frame), pause_clock_when_still));
}

/// Gives Bevy the present time. By itself, Bevy takes the instant at which the last frame ended, so the time spent
/// asleep would arrive a frame late.
fn read_clock(mut strategy: ResMut<TimeUpdateStrategy>) {
    *strategy = TimeUpdateStrategy::ManualInstant(Instant::now());
}

/// Shows the window after its first few frames. Until Bevy's own shaders have loaded, the window would show whatever
/// its memory holds. From then on, it sleeps between changes.
fn reveal_window(
    mut window: Single<&mut Window>,
    mut settings: ResMut<WinitSettings>,
    frames: Res<FrameCount>,
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if frames.0 == 1
        && CAPABILITIES.owns_window
        && let Some((monitor, _)) = monitors.iter().max_by_key(|(_, is_primary)| *is_primary)
        && let Some(size) = size_that_fits(&window, monitor)
    {
        window.resolution.set(size.x, size.y);
    }
    if frames.0 == u32::from(SETTLING_FRAMES) {
        window.visible = true;
        let asleep = UpdateMode::reactive_low_power(LONGEST_SLEEP);
        *settings = WinitSettings { focused_mode: asleep, unfocused_mode: asleep };
    }
    if frames.0 <= u32::from(SETTLING_FRAMES) + 1 {
        redraw.write(RequestRedraw);
    }
}

/// A smaller size for a window that is too large for the monitor, in logical pixels.
fn size_that_fits(window: &Window, monitor: &Monitor) -> Option<Vec2> {
    let room = monitor.physical_size().as_vec2() / window.scale_factor() - DESKTOP_MARGIN;
    let is_too_large = room.cmplt(window.size()).any();
    if is_too_large && room.min_element() > 0.0 { Some(window.size().min(room)) } else { None }
}

/// bevy_egui reports the modifier keys as changed in every frame, and egui answers any event with another frame. This
/// system keeps only the reports of real changes.
fn drop_unchanged_modifiers(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.events.retain(|event| {
        let egui::Event::ModifiersChanged(modifiers) = event else { return true };
        let has_changed = *held != *modifiers;
        *held = *modifiers;
        has_changed
    });
}

/// Stops the drawing while the window is covered, minimised or without any area.
fn detect_hidden_window(
    _main_thread: NonSendMarker,
    window: Single<(Entity, &Window), With<PrimaryWindow>>,
    mut camera: Single<&mut Camera>,
    mut viewport: ResMut<Viewport>,
    mut occlusions: MessageReader<WindowOccluded>,
    mut is_occluded: Local<bool>,
) {
    let (entity, window) = *window;
    if let Some(latest) = occlusions.read().last() {
        *is_occluded = latest.occluded;
    }
    // X11 sends no event for minimising. Asking takes a round trip, so a window that has the focus is not asked.
    let is_minimized = !window.focused && is_minimized(entity);
    let is_out_of_sight = *is_occluded || is_minimized || window.physical_size().min_element() == 0;

    camera.is_active = !is_out_of_sight;
    viewport.hidden = is_out_of_sight || !window.visible;
}

fn is_minimized(window: Entity) -> bool {
    let answer = WINIT_WINDOWS.with_borrow(|windows| windows.get_window(window)?.is_minimized());
    answer == Some(true)
}

/// Whether the scene or the view is changing in a way that needs more frames.
fn is_scene_moving(
    scene: Res<CurrentScene>,
    active: Res<ActiveScene>,
    viewport: Res<Viewport>,
    spin: Res<Spin>,
    steering: Res<Steering>,
    panes: Panes,
    mut last_size: Local<UVec2>,
) -> bool {
    let was_resized = *last_size != viewport.size;
    *last_size = viewport.size;
    let has_changed = was_resized || scene.is_changed() || active.is_changed() || spin.is_changed();

    // The CPU renderer wakes the window when it has a picture, and frames until then would only slow it.
    let needs_new_picture = (has_changed || spin.is_turning(&active)) && !panes.is_refining();
    needs_new_picture || steering.is_active()
}

/// Whether a new image, a background job, a click, an export or a load needs more frames.
fn has_waiting_work(
    prober: Res<Prober>,
    viewport: Res<Viewport>,
    loading: Loading,
    panes: Panes,
    mut image_events: MessageReader<AssetEvent<Image>>,
) -> bool {
    // A new letter replaces egui's font image, and a frame that lacks that image has no text at all.
    let mut has_new_image = false;
    for event in image_events.read() {
        has_new_image |= matches!(event, AssetEvent::Added { .. } | AssetEvent::Modified { .. });
    }
    let is_capturing = viewport.capture.is_some() && !panes.is_refining();
    has_new_image || was_woken() || prober.click.is_some() || is_capturing || loading.time().is_some()
}

/// Asks for another frame while anything is busy, and until [`SETTLING_FRAMES`] have passed since then.
fn request_next_frame(
    In(is_busy): In<bool>,
    viewport: Res<Viewport>,
    steering: Res<Steering>,
    recovery: Res<Recovery>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut idle_frames: Local<u8>,
) {
    *idle_frames = if is_busy { 0 } else { idle_frames.saturating_add(1) };
    let is_settling = *idle_frames < SETTLING_FRAMES && !viewport.hidden;
    // Steering counts in a hidden window too, since keys that were down when it was hidden are released a frame later.
    if is_settling || steering.is_active() || recovery.is_behind() {
        redraw.write(RequestRedraw);
    }
}

/// All motion goes by the virtual clock. Pausing that clock keeps the time that the window sleeps out of the motion.
fn pause_clock_when_still(
    mut clock: ResMut<Time<Virtual>>,
    active: Res<ActiveScene>,
    viewport: Res<Viewport>,
    spin: Res<Spin>,
    steering: Res<Steering>,
) {
    if steering.is_active() || (spin.is_turning(&active) && !viewport.hidden) {
        clock.unpause();
    } else {
        clock.pause();
    }
}
