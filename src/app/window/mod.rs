//! The window, in which all of the application's plugins meet.

mod gpu;
mod keyboard;
mod pacing;
mod panels;

use bevy::window::{WindowResizeConstraints, WindowResolution};
use bevy::winit::{EventLoopProxyWrapper, WinitPlugin, WinitUserEvent};

use super::viewport::{self, Renderer, Viewport};
use super::{document, engine, prelude::*, settings, ui};
use crate::base::{WAKE, catch_panic};
use crate::scene::LoadedScene;

/// `next` starts to load at once. Returns when the window has been closed.
pub fn open(opened: LoadedScene, target: Source, next: Option<Source>, renderer: Renderer) -> Result<()> {
    let window = Window {
        title: "Phong Lab".into(),
        name: Some("phong-lab".into()),
        visible: false,
        resolution: WindowResolution::new(ui::WINDOW_SIZE.x as u32, ui::WINDOW_SIZE.y as u32),
        resize_constraints: WindowResizeConstraints { min_width: 320.0, min_height: 240.0, ..default() },
        ..default()
    };
    let mut app = App::new();
    catch_panic(|| _ = app.add_plugins((bevy::a11y::AccessibilityPlugin, WinitPlugin::default())))
        .map_err(|_| msg!("no-display"))?;
    engine::require_gpu()?;
    catch_panic(|| _ = app.add_plugins((engine::Engine(Some(window)), bevy::core_pipeline::CorePipelinePlugin)))
        .map_err(|detail| msg!("gpu-failed", detail = detail))?;

    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    _ = WAKE.set(Box::new(move || _ = proxy.send_event(WinitUserEvent::WakeUp)));
    app.add_plugins((engine::survive_gpu_errors, super::plugin, document::plugin, settings::plugin, viewport::plugin));
    app.add_plugins((ui::plugin, gpu::plugin, panels::plugin, keyboard::plugin, pacing::plugin));
    let (world, folder) = (app.world_mut(), Source::configuration());
    document::install(&mut world.commands(), target, opened);
    world.flush();
    let stored =
        folder.as_ref().map(|it| settings::Settings::read(it.join("settings.toml")).map_err(Diagnostic::warning));
    let stored = world.resource_mut::<Notices>().unless_failed(stored);
    world.insert_resource(stored.unwrap_or_default());
    world.insert_resource(document::Recovery::new(folder.map(|folder| folder.join("recovery"))));
    world.insert_resource(Viewport { renderer, ..default() });
    next.into_iter().for_each(|file| world.trigger(document::Open(file, None)));
    app.run();
    Ok(())
}
