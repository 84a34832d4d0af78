//! `phong-lab render`.

use std::{path::PathBuf, sync::Arc};

use super::{Moment, Size, report};
use crate::app::world::{offscreen::Offscreen, uploads::scaling_note};
use crate::app::{engine, viewport::Renderer};
use crate::base::{Diagnostic, Result, Source, msg};
use crate::cpu::Tracer;
use crate::scene::import::image::write_png;

/// In one mesh. Beyond this, our ray tracer takes less time and memory than a GPU that is only software.
const MOST_SOFTWARE_TRIANGLES: usize = 400_000;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    moment: Moment,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    #[command(flatten)]
    size: Size,
    /// By default the GPU, or the CPU where the scene or the machine needs it
    #[arg(long, ignore_case = true)]
    renderer: Option<Renderer>,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let (opened, spin) = self.moment.open()?;
        let (resolved, size) = (Arc::new(opened.resolved()), self.size.of(&opened.scene));
        let on_gpu = || {
            if let Some(key) = opened.scene.needs_cpu() {
                return Err(Diagnostic::from(msg!("needs-cpu")).for_key(key));
            }
            resolved.needs_cpu().inspect(|key| report(&Diagnostic::from(msg!("needs-cpu")).for_key(*key).warning()));
            let mut gpu = Offscreen::new()?;
            scaling_note(&resolved, gpu.device().limits().max_texture_dimension_2d).iter().for_each(report);
            gpu.picture(&resolved, spin, size)
        };
        let on_cpu = || {
            if let Some(shader) = &opened.scene.lighting.shader {
                report(&Diagnostic::new(shader, msg!("built-in-model")).warning());
            }
            Tracer::new(&resolved, spin, size).picture()
        };
        let is_heavy = resolved.parts().any(|part| part.mesh.indices.len() > MOST_SOFTWARE_TRIANGLES);
        let picture = match self.renderer {
            Some(Renderer::Gpu) => on_gpu()?,
            Some(Renderer::Cpu) => on_cpu(),
            None if resolved.needs_cpu().is_some() => on_cpu(),
            None if is_heavy && opened.scene.lighting.shader.is_none() && engine::has_only_software_drivers() => {
                on_cpu()
            }
            None => on_gpu().unwrap_or_else(|problem| {
                report(&Diagnostic::from(msg!("using-cpu", reason = problem.cause)).warning());
                on_cpu()
            }),
        };
        write_png(&Source::disk(&self.output), &picture)
    }
}
