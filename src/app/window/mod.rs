//! The window, in which all of the application's plugins meet.

mod gpu;
mod keyboard;
mod pacing;
mod panels;

use bevy::window::{WindowResizeConstraints, WindowResolution};
use bevy::winit::{EventLoopProxyWrapper, WinitPlugin, WinitUserEvent};

use super::{document, engine, prelude::*, settings, ui, viewport};
use crate::base::{CAPABILITIES, WAKE_WINDOW, catch_panic, machine};
use crate::scene::LoadedScene;

/// `finish` adds what is particular to the command line or the page. On a desktop it returns when the window has closed.
pub fn open(opened: LoadedScene, target: Source, finish: impl FnOnce(&mut App)) -> Result<()> {
    let window = Window {
        title: "Phong Lab".into(),
        name: Some("phong-lab".into()),
        visible: false,
        resolution: WindowResolution::new(ui::WINDOW_SIZE.x as u32, ui::WINDOW_SIZE.y as u32),
        resize_constraints: if !CAPABILITIES.owns_window {
            WindowResizeConstraints { min_width: 1.0, min_height: 1.0, ..default() }
        } else {
            WindowResizeConstraints { min_width: 320.0, min_height: 240.0, ..default() }
        },
        canvas: Some("#lab".into()),
        fit_canvas_to_parent: true,
        // The page holds back only the keys that are ours.
        prevent_default_event_handling: false,
        ..default()
    };
    let mut app = App::new();
    catch_panic(|| _ = app.add_plugins((bevy::a11y::AccessibilityPlugin, WinitPlugin::default())))
        .map_err(|_| msg!("no-display"))?;
    let display = app.world().resource::<bevy::winit::DisplayHandleWrapper>().0.clone();
    let driver = machine::choose_driver(engine::settings(), Some(display))?;
    catch_panic(|| {
        _ = app.add_plugins((engine::Engine(Some(window), driver), bevy::core_pipeline::CorePipelinePlugin))
    })
    .map_err(|detail| msg!("gpu-not-started", detail = detail))?;

    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    _ = WAKE_WINDOW.set(Box::new(move || _ = proxy.send_event(WinitUserEvent::WakeUp)));
    app.add_plugins((engine::survive_gpu_errors, super::plugin, document::plugin, settings::plugin, viewport::plugin));
    app.add_plugins((ui::plugin, gpu::plugin, panels::plugin, keyboard::plugin, pacing::plugin));
    let (world, folder) = (app.world_mut(), machine::configuration_folder());
    document::install(&mut world.commands(), target, opened);
    world.flush();
    let stored =
        folder.as_ref().map(|it| settings::Settings::read(it.join("settings.toml")).map_err(Diagnostic::warning));
    let stored = world.resource_mut::<Notices>().unless_failed(Activity::KeepingSettings, stored);
    world.insert_resource(stored.unwrap_or_default());
    world.insert_resource(document::Recovery::new(folder.map(|folder| folder.join("recovery"))));
    finish(&mut app);
    app.run();
    Ok(())
}
