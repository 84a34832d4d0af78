//! Runs the GPU renderer without a window. It uses the same entities and the same canvas as the window does.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::renderer::RenderDevice;
use image::RgbImage;

use crate::app::engine::{self, Engine, GpuFault};
use crate::app::world::canvas::{Canvas, read_back};
use crate::app::world::{ActiveScene, Spin};
use crate::base::{Diagnostic, Result, catch_panic, machine, msg};
use crate::scene::ResolvedScene;

/// A Bevy app that has no window, and that runs a frame only when it is told to.
pub struct Offscreen {
    pub app: App,
    /// The entity whose `Canvas` the scene is drawn on.
    canvas: Entity,
    /// Whether to draw each picture as the window draws a scene that is playing. The commands never do.
    pub is_playing: bool,
}

/// The picture that was last copied from the GPU.
#[derive(Resource)]
struct ReadbackImage(RgbImage);

impl Offscreen {
    pub fn new() -> Result<Self> {
        let driver = machine::choose_driver(engine::settings(), None)?;
        let started = catch_panic(|| {
            let mut app = App::new();
            app.add_plugins((Engine(None, driver), engine::survive_gpu_errors, crate::app::plugin));
            finish_plugins(&mut app);
            let canvas = app.world_mut().spawn_empty().observe(store_readback).id();
            Self { app, canvas, is_playing: false }
        });
        started.map_err(gpu_failure)
    }

    pub fn device(&self) -> &RenderDevice {
        self.app.world().resource()
    }

    /// Makes the app's next frame draw the scene. Returns the component that would copy that picture from the GPU.
    pub fn queue_frame(&mut self, resolved: &Arc<ResolvedScene>, spin: Spin, size: UVec2) -> Readback {
        let world = self.app.world_mut();
        if world.get_resource::<ActiveScene>().is_none_or(|active| !Arc::ptr_eq(active, resolved)) {
            world.insert_resource(ActiveScene(resolved.clone()));
        }
        world.insert_resource(Spin { paused: true, ..spin });

        let previous = world.get::<Canvas>(self.canvas).cloned();
        let (mut canvas, settings) =
            Canvas::bundle(resolved, spin.seconds, size, previous.as_ref(), &mut world.resource_mut());
        canvas.is_temporary = self.is_playing;
        world.entity_mut(self.canvas).insert((canvas.clone(), settings));
        Readback::texture(canvas.image)
    }

    /// Draws the scene, and waits for the picture.
    pub fn draw(&mut self, resolved: &Arc<ResolvedScene>, spin: Spin, size: UVec2) -> Result<RgbImage> {
        let outcome = catch_panic(|| self.draw_and_read_back(resolved, spin, size));
        if let Some(GpuFault(detail)) = self.app.world_mut().remove_resource::<GpuFault>() {
            return Err(gpu_failure(detail));
        }
        match outcome {
            Ok(Some(picture)) => Ok(picture),
            Ok(None) => Err(msg!("gpu-failed", detail = msg!("gpu-drew-nothing")).into()),
            Err(panic_text) => Err(gpu_failure(panic_text)),
        }
    }

    fn draw_and_read_back(&mut self, resolved: &Arc<ResolvedScene>, spin: Spin, size: UVec2) -> Option<RgbImage> {
        let readback = self.queue_frame(resolved, spin, size);
        self.run_frame().ok()?;

        // Bevy panics if it is asked for bytes from a GPU that is lost.
        let is_drawn = self.app.world().get::<Canvas>(self.canvas)?.is_drawn();
        if !is_drawn || self.app.world().contains_resource::<GpuFault>() {
            return None;
        }

        self.app.world_mut().entity_mut(self.canvas).insert(readback);
        self.run_frame().ok()?;
        let ReadbackImage(picture) = self.app.world_mut().remove_resource()?;
        Some(picture)
    }

    /// Runs a frame, and waits for the GPU. Then it runs another, because the bytes and the errors of a frame arrive in
    /// the frame after it.
    fn run_frame(&mut self) -> Result<(), wgpu::PollError> {
        self.app.update();
        self.app.world_mut().entity_mut(self.canvas).remove::<Readback>();
        self.device().poll(wgpu::PollType::wait_indefinitely())?;
        self.app.update();
        self.app.world_mut().flush();
        Ok(())
    }
}

fn store_readback(readback: On<ReadbackComplete>, canvas: Single<&Canvas>, mut commands: Commands) {
    commands.insert_resource(ReadbackImage(read_back(&readback, canvas.size)));
}

/// Does what `App::run` does before its first frame.
fn finish_plugins(app: &mut App) {
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
}

fn gpu_failure(detail: impl ToString) -> Diagnostic {
    msg!("gpu-failed", detail = detail).into()
}
