//! The GPU renderer without a window: the same entities and the same canvas.

use std::sync::Arc;

use bevy::{
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use image::RgbImage;

use super::{
    Spin, Staged, aim,
    engine::{self, Engine, GpuFault},
};
use crate::{
    assembly::Assembly,
    diagnostic::{Diagnostic, Result, catch_panic},
    locale::msg,
    render::{PhongSettings, canvas::Canvas},
};

pub struct Offscreen {
    pub app: App,
    canvas: Entity,
}

fn failed(detail: impl ToString) -> Diagnostic {
    msg!("gpu-failed", detail = detail).into()
}

impl Offscreen {
    pub fn new() -> Result<Self> {
        engine::require_gpu()?;
        catch_panic(|| {
            let mut app = App::new();
            app.add_plugins((Engine(None), engine::survive_gpu_errors, super::plugin));
            engine::start(&mut app);
            let canvas = app.world_mut().spawn(Canvas::default()).id();
            Self { app, canvas }
        })
        .map_err(failed)
    }

    pub fn largest_texture(&self) -> u32 {
        self.app.world().resource::<RenderDevice>().limits().max_texture_dimension_2d
    }

    /// Starts the GPU on a frame. `spin` is in degrees.
    pub fn draw(&mut self, assembly: &Arc<Assembly>, spin: f32, size: UVec2) {
        let world = self.app.world_mut();
        if world.get_resource::<Staged>().is_none_or(|staged| !Arc::ptr_eq(staged, assembly)) {
            world.insert_resource(Staged(assembly.clone()));
        }
        world.insert_resource(Spin { degrees: spin, paused: true });
        world.resource_scope(|world, mut images: Mut<Assets<Image>>| {
            if let Ok((mut canvas, mut settings)) =
                world.query::<(&mut Canvas, &mut PhongSettings)>().get_mut(world, self.canvas)
            {
                aim(&mut canvas, &mut settings, assembly, size, &mut images);
            }
        });
        self.app.update();
    }

    pub fn picture(&mut self, assembly: &Arc<Assembly>, spin: f32, size: UVec2) -> Result<RgbImage> {
        let picture = catch_panic(|| {
            self.draw(assembly, spin, size);
            // Bevy reports a frame's errors in the next.
            self.app.update();
            let world = self.app.world();
            let canvas = world.get::<Canvas>(self.canvas).filter(|canvas| canvas.is_drawn())?;
            canvas.read(world.resource::<RenderDevice>(), world.resource::<RenderQueue>())
        });
        match self.app.world_mut().remove_resource::<GpuFault>() {
            Some(GpuFault(detail)) => Err(failed(detail)),
            None => picture.map_err(failed)?.ok_or_else(|| failed(msg!("gpu-drew-nothing"))),
        }
    }
}
