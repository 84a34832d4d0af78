//! Connects the user interface to the window: it runs the panels in bevy_egui's pass, and passes the window's events
//! to them.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::system::NonSendMarker;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{PrimaryWindow, WindowCloseRequested};
use bevy::winit::WINIT_WINDOWS;
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, egui};
use winit::window::{Fullscreen, Icon};

use crate::app::document::{CurrentScene, Document};
use crate::app::prelude::*;
use crate::app::ui::{self, Action, Drops, Readout, SystemDialog, ToggleFullScreen};
use crate::app::world::{Spin, Steering};
use crate::base::{FileDialog, Instant, machine};
use crate::scene::import::image::decode;

/// The weight of the newest frame in the exponential moving average of the frame time.
const NEWEST_FRAME_WEIGHT: f32 = 0.1;

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None });
    app.add_systems(Startup, set_up);
    app.add_systems(PreUpdate, (forward_window_events, measure_frame_time));
    app.add_systems(PostUpdate, toggle_full_screen.run_if(on_message::<ToggleFullScreen>));
    app.add_systems(EguiPrimaryContextPass, show_interface);
}

/// Gives the window its icon, its file dialog, its background colour and the camera that egui draws with.
fn set_up(
    _main_thread: NonSendMarker,
    mut commands: Commands,
    adapter: Res<RenderAdapterInfo>,
    window: Single<Entity, With<PrimaryWindow>>,
) {
    let dialog = WINIT_WINDOWS.with_borrow(|windows| {
        let window = windows.get_window(*window)?;
        window.set_window_icon(icon());
        Some(FileDialog::over(window))
    });
    commands.insert_resource(SystemDialog(dialog));
    commands.insert_resource(Readout { adapter: adapter.name.clone(), frame_seconds: None });

    let [red, green, blue, _] = ui::BACKDROP.to_array();
    commands.insert_resource(ClearColor(Color::srgb_u8(red, green, blue)));
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
}

/// This asks winit and not Bevy, because Bevy is not told when the system or the browser ends the full screen.
fn toggle_full_screen(_main_thread: NonSendMarker, window: Single<Entity, With<PrimaryWindow>>) {
    WINIT_WINDOWS.with_borrow(|windows| {
        if let Some(window) = windows.get_window(*window) {
            window.set_fullscreen(if window.fullscreen().is_some() {
                None
            } else {
                Some(Fullscreen::Borderless(None))
            });
        }
    });
}

/// The window's icon on Windows and X11. macOS takes the bundle's icon, and a web page has its own.
fn icon() -> Option<Icon> {
    let bytes = machine::embedded("icon/icon.png".as_ref())?;
    let pixels = decode(bytes).ok()?;
    Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height()).ok()
}

/// Turns the close button into [`Action::Quit`], and queues the files that are dropped on the window.
fn forward_window_events(
    mut close_requests: MessageReader<WindowCloseRequested>,
    mut drag_events: MessageReader<FileDragAndDrop>,
    mut actions: MessageWriter<Action>,
    mut drops: ResMut<Drops>,
) {
    for _ in close_requests.read() {
        actions.write(Action::Quit);
    }

    let mut files = Vec::new();
    for event in drag_events.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            files.push(Source::disk(path_buf));
        }
    }
    drops.add(files);
}

/// Measures the time between frames while something moves. At other times, that time is mostly sleep.
fn measure_frame_time(
    mut readout: ResMut<Readout>,
    spin: Res<Spin>,
    steering: Res<Steering>,
    active: Res<ActiveScene>,
    mut last_frame: Local<Option<Instant>>,
) {
    let is_moving = spin.is_turning(&active) || steering.is_active();
    let this_frame = is_moving.then(Instant::now);
    if let Some(start) = *last_frame
        && let Some(end) = this_frame
    {
        let seconds = (end - start).as_secs_f32();
        readout.frame_seconds = match readout.frame_seconds {
            Some(average) => Some(average.lerp(seconds, NEWEST_FRAME_WEIGHT)),
            None => Some(seconds),
        };
    } else {
        readout.frame_seconds = None;
    }
    *last_frame = this_frame;
}

fn show_interface(world: &mut World) -> Result<(), BevyError> {
    let context = world.run_system_cached(egui_context)?;
    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    ui::show(world, &mut egui::Ui::new(context, "root".into(), root));
    world.run_system_cached(update_title)?;
    Ok(())
}

fn egui_context(mut context: Single<&mut EguiContext>) -> egui::Context {
    context.get_mut().clone()
}

fn update_title(document: Res<Document>, scene: Res<CurrentScene>, mut window: Single<&mut Window>) {
    let title = ui::title(document, scene);
    // Writing the same title would mark the window as changed in every frame.
    if window.title != title {
        window.title = title;
    }
}
