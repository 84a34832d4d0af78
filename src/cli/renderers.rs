//! Which renderer draws a command's pictures. The GPU is started once, and each warning is given once.

use std::sync::Arc;

use bevy::math::UVec2;
use image::RgbImage;

use super::{offscreen::Offscreen, print_diagnostic, shader_warning};
use crate::app::world::{Spin, uploads::scaling_note};
use crate::app::{engine, viewport::Renderer};
use crate::base::{Diagnostic, Result, machine, msg};
use crate::{
    cpu::Tracer,
    scene::{CpuReason, ResolvedScene},
};

/// In one mesh. Beyond this, our ray tracer takes less time and memory than a GPU that is only software.
const MOST_SOFTWARE_TRIANGLES: usize = 400_000;

#[derive(Default)]
pub struct Renderers {
    gpu: Option<Result<Offscreen>>,
    told: Vec<Diagnostic>,
}

impl Renderers {
    pub fn warn(&mut self, warning: Option<Diagnostic>) {
        if let Some(warning) = warning.map(Diagnostic::warning).filter(|it| !self.told.contains(it)) {
            print_diagnostic(self.told.push_mut(warning));
        }
    }

    /// With no renderer chosen, it is the GPU unless the scene or the machine needs the CPU. Also returns which drew.
    pub fn picture(
        &mut self,
        chosen: Option<Renderer>,
        resolved: &Arc<ResolvedScene>,
        spin: Spin,
        size: UVec2,
    ) -> Result<(RgbImage, Renderer)> {
        let is_heavy = resolved.parts().any(|part| part.mesh.indices.len() > MOST_SOFTWARE_TRIANGLES);
        match chosen {
            Some(Renderer::Gpu) => return Ok((self.on_gpu(resolved, spin, size)?, Renderer::Gpu)),
            Some(Renderer::Cpu) => {}
            None if resolved.needs_cpu() => {}
            None if is_heavy
                && !resolved.scene.lighting.has_own_shader()
                && machine::has_only_software_drivers(&engine::settings()) => {}
            None => match self.on_gpu(resolved, spin, size) {
                Ok(picture) => return Ok((picture, Renderer::Gpu)),
                Err(problem) => self.warn(Some(msg!("using-cpu", reason = problem.cause).into())),
            },
        }
        self.warn(shader_warning(&resolved.scene));
        Ok((Tracer::new(resolved, spin.degrees, size).picture(), Renderer::Cpu))
    }

    fn on_gpu(&mut self, resolved: &Arc<ResolvedScene>, spin: Spin, size: UVec2) -> Result<RgbImage> {
        let needs_cpu = |reason: &CpuReason| Diagnostic::from(msg!("needs-cpu")).for_key(reason.key());
        if let Some(reason) = resolved.scene.cpu_reasons().first() {
            return Err(needs_cpu(reason));
        }
        // A model's own mirrors are left out with a warning, since the scene file did not ask for them.
        self.warn(resolved.cpu_reasons().first().map(needs_cpu));
        let gpu = self.gpu.get_or_insert_with(Offscreen::new).as_mut().map_err(|problem| problem.clone())?;
        let note = scaling_note(resolved, gpu.device().limits().max_texture_dimension_2d);
        let picture = gpu.picture(resolved, spin, size)?;
        self.warn(note);
        self.warn(resolved.stopped_loop(&picture));
        Ok(picture)
    }
}

impl clap::ValueEnum for Renderer {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Gpu, Self::Cpu]
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(clap::builder::PossibleValue::new(match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
        }))
    }
}
