//! The application: a window in which the stage, the document, the screen and the panels meet.

mod keyboard;
mod pacing;
mod panels;
mod staging;

use std::sync::Arc;

use bevy::{
    prelude::*,
    window::{WindowResizeConstraints, WindowResolution},
    winit::{EventLoopProxyWrapper, WinitPlugin, WinitUserEvent},
};

use crate::{
    assembly::Opened,
    diagnostic::{Result, catch_panic},
    document::{Document, Recovery},
    files::Source,
    job::Waker,
    locale::msg,
    screen::{self, Renderer, Screen},
    settings::Settings,
    stage::{self, engine},
    ui,
};

/// Returns when the window has been closed.
pub fn open(opened: Opened, target: Source, renderer: Renderer) -> Result<()> {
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
    let waker = Waker(Some(Arc::new(move || _ = proxy.send_event(WinitUserEvent::WakeUp))));
    let mut document = Document::new(target, opened, waker.clone());
    let settings = Settings::of_user().map_err(|problem| document.notify(problem.warning())).unwrap_or_default();
    let recovery = Recovery::new(Settings::folder().map(|folder| folder.join("recovery")));
    app.insert_resource(document)
        .insert_resource(recovery)
        .insert_resource(settings)
        .insert_resource(waker)
        .insert_resource(Screen::new(renderer));
    app.add_plugins((
        engine::survive_gpu_errors,
        stage::plugin,
        staging::plugin,
        screen::plugin,
        panels::plugin,
        keyboard::plugin,
        pacing::plugin,
    ));
    app.run();
    Ok(())
}
