//! Opens the window, and puts all of the application's plugins together in it.

mod gpu;
mod keyboard;
mod pacing;
mod panels;

use bevy::window::{WindowResizeConstraints, WindowResolution};
use bevy::winit::{DisplayHandleWrapper, EventLoopProxyWrapper, WinitPlugin, WinitUserEvent};

use super::{document, engine, practice, prelude::*, progress, settings, ui, viewport};
use crate::base::{CAPABILITIES, WAKE_WINDOW, catch_panic, machine};
use crate::scene::LoadedScene;

/// The smallest size to which the user can shrink the window, in logical pixels.
const MIN_WINDOW_SIZE: Vec2 = Vec2::new(320.0, 240.0);

/// Runs the application with a scene that has been loaded from `target`. On a desktop, it returns when the window has
/// closed.
///
/// `customize` adds what only the command line or only the web page needs.
pub fn open(loaded: LoadedScene, target: Source, customize: impl FnOnce(&mut App)) -> Result<()> {
    let mut app = App::new();
    start_engine(&mut app)?;
    set_up_waking(&app);
    app.add_plugins((engine::survive_gpu_errors, super::plugin, document::plugin, settings::plugin, viewport::plugin));
    app.add_plugins((progress::plugin, practice::plugin));
    app.add_plugins((ui::plugin, gpu::plugin, panels::plugin, keyboard::plugin, pacing::plugin));

    let world = app.world_mut();
    document::install(&mut world.commands(), target, loaded);
    world.flush();
    load_settings_and_recovery(world);

    customize(&mut app);
    app.run();
    Ok(())
}

/// Connects to the display and starts the GPU. Bevy panics where either is missing, so those panics become errors.
fn start_engine(app: &mut App) -> Result<()> {
    let connected = catch_panic(|| {
        app.add_plugins((bevy::a11y::AccessibilityPlugin, WinitPlugin::default()));
    });
    connected.map_err(|_| msg!("no-display"))?;

    let display = app.world().resource::<DisplayHandleWrapper>().0.clone();
    let driver = machine::choose_driver(engine::settings(), Some(display))?;
    let started = catch_panic(|| {
        app.add_plugins((engine::Engine(Some(main_window()), driver), bevy::core_pipeline::CorePipelinePlugin));
    });
    started.map_err(|detail| msg!("gpu-not-started", detail = detail).into())
}

fn main_window() -> Window {
    // On a web page, the page decides the size.
    let min_size = if CAPABILITIES.owns_window { MIN_WINDOW_SIZE } else { Vec2::ONE };
    Window {
        title: "Phong Lab".into(),
        name: Some("phong-lab".into()),
        visible: false,
        resolution: WindowResolution::new(ui::WINDOW_SIZE.x as u32, ui::WINDOW_SIZE.y as u32),
        resize_constraints: WindowResizeConstraints { min_width: min_size.x, min_height: min_size.y, ..default() },
        canvas: Some("#lab".into()),
        fit_canvas_to_parent: true,
        // The page's own script keeps our shortcuts from the browser, and leaves it all the other keys.
        prevent_default_event_handling: false,
        ..default()
    }
}

/// Makes [`crate::base::wake`] send an event to the window's event loop.
fn set_up_waking(app: &App) {
    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    WAKE_WINDOW.get_or_init(|| {
        Box::new(move || {
            // This fails only if the event loop has ended.
            let _ = proxy.send_event(WinitUserEvent::WakeUp);
        })
    });
}

/// Reads the settings and the progress, and looks for a recovery copy that an earlier window has left.
fn load_settings_and_recovery(world: &mut World) {
    let folder = machine::configuration_folder();

    let settings_file = folder.as_ref().map(|folder| folder.join("settings.toml"));
    let outcome = settings_file.map(|file| settings::Settings::read(file).map_err(Diagnostic::warning));
    let settings = world.resource_mut::<Notices>().unless_failed(Activity::KeepingSettings, outcome);
    world.insert_resource(settings.unwrap_or_default());

    let progress_file = folder.as_ref().map(|folder| folder.join("progress.json"));
    let outcome = progress_file.map(|file| progress::Progress::read(file).map_err(Diagnostic::warning));
    let progress = world.resource_mut::<Notices>().unless_failed(Activity::KeepingProgress, outcome);
    world.insert_resource(progress.unwrap_or_default());

    let recovery_folder = folder.map(|folder| folder.join("recovery"));
    world.insert_resource(document::Recovery::new(recovery_folder));
}
