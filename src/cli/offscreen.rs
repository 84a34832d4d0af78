//! The GPU renderer without a window: the same entities and the same canvas.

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

pub struct Offscreen {
    pub app: App,
    canvas: Entity,
}

#[derive(Resource)]
struct ReadbackImage(RgbImage);

fn failed(detail: impl ToString) -> Diagnostic {
    msg!("gpu-failed", detail = detail).into()
}

/// Does what `App::run` does before its first frame.
fn finish_plugins(app: &mut App) {
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
}

impl Offscreen {
    pub fn new() -> Result<Self> {
        let driver = machine::choose_driver(engine::settings(), None)?;
        catch_panic(|| {
            let mut app = App::new();
            app.add_plugins((Engine(None, driver), engine::survive_gpu_errors, crate::app::plugin));
            finish_plugins(&mut app);
            let keep = |read: On<ReadbackComplete>, canvas: Single<&Canvas>, mut commands: Commands| {
                commands.insert_resource(ReadbackImage(read_back(&read, canvas.size)));
            };
            let canvas = app.world_mut().spawn_empty().observe(keep).id();
            Self { app, canvas }
        })
        .map_err(failed)
    }

    pub fn device(&self) -> &RenderDevice {
        self.app.world().resource()
    }

    /// Has the app's next frame draw the scene.
    pub fn queue_frame(&mut self, resolved: &Arc<ResolvedScene>, spin: Spin, size: UVec2) -> Readback {
        let world = self.app.world_mut();
        if world.get_resource::<ActiveScene>().is_none_or(|active| !Arc::ptr_eq(active, resolved)) {
            world.insert_resource(ActiveScene(resolved.clone()));
        }
        world.insert_resource(Spin { paused: true, ..spin });
        let last = world.get::<Canvas>(self.canvas).cloned();
        let (canvas, settings) = Canvas::bundle(resolved, spin.seconds, size, last.as_ref(), &mut world.resource_mut());
        world.entity_mut(self.canvas).insert((canvas.clone(), settings));
        Readback::texture(canvas.image)
    }

    /// Its bytes and its errors arrive in the frame after it.
    fn finish_frame(&mut self) -> Option<()> {
        self.app.update();
        self.app.world_mut().entity_mut(self.canvas).remove::<Readback>();
        self.device().poll(wgpu::PollType::wait_indefinitely()).ok()?;
        self.app.update();
        self.app.world_mut().flush();
        Some(())
    }

    pub fn picture(&mut self, resolved: &Arc<ResolvedScene>, spin: Spin, size: UVec2) -> Result<RgbImage> {
        let picture = catch_panic(|| {
            let readback = self.queue_frame(resolved, spin, size);
            self.finish_frame()?;
            // Bevy panics if it is asked for bytes from a GPU that is lost.
            let is_drawn = self.app.world().get::<Canvas>(self.canvas)?.is_drawn();
            (is_drawn && !self.app.world().contains_resource::<GpuFault>()).then_some(())?;
            self.app.world_mut().entity_mut(self.canvas).insert(readback);
            self.finish_frame()?;
            Some(self.app.world_mut().remove_resource::<ReadbackImage>()?.0)
        });
        match self.app.world_mut().remove_resource::<GpuFault>() {
            Some(GpuFault(detail)) => Err(failed(detail)),
            None => {
                picture.map_err(failed)?.ok_or_else(|| msg!("gpu-failed", detail = msg!("gpu-drew-nothing")).into())
            }
        }
    }
}
