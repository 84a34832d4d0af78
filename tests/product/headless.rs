//! A game's own Bevy app, with a camera that draws into an image.

use std::sync::{Arc, Mutex};

use bevy::{
    app::PluginsState,
    camera::RenderTarget,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
};
use image::RgbImage;

pub fn start<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let engine = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins(engine).add_plugins(plugins);
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    app.update();
    app
}

/// Gives the 3D camera a new target, as a resize does, and returns what it draws there.
pub fn picture(app: &mut App, size: UVec2) -> RgbImage {
    let world = app.world_mut();
    let target = world.resource_mut::<Assets<Image>>().add(Image::new_target_texture(
        size.x,
        size.y,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world).unwrap();
    world.entity_mut(camera).insert(RenderTarget::from(target.clone()));
    // Bevy needs several frames to upload the assets and to prepare its pipelines.
    for _ in 0..8 {
        app.update();
    }

    let taken = Arc::new(Mutex::new(None));
    let slot = taken.clone();
    app.world_mut()
        .spawn(Screenshot::image(target))
        .observe(move |shot: On<ScreenshotCaptured>| *slot.lock().unwrap() = Some(shot.image.clone()));
    let arrived = (0..1000).find_map(|_| {
        app.update();
        taken.lock().unwrap().take()
    });
    arrived.unwrap().try_into_dynamic().unwrap().into_rgb8()
}
