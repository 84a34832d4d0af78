//! Reports what the GPU cannot do, and ends the program safely if the GPU is lost.

use bevy::render::renderer::RenderDevice;

use crate::app::{document::Recovery, engine::GpuFault, prelude::*, viewport::Viewport, world::uploads::scaling_note};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, prepare_for_gpu_loss);
    app.add_systems(Update, report_gpu_problems.in_set(AppSystems::Spawn));
}

/// Arranges that unsaved work is written to the recovery copy before a lost GPU ends the program.
fn prepare_for_gpu_loss(device: Res<RenderDevice>, recovery: Res<Recovery>) {
    let copy = recovery.copy.clone();
    crate::base::machine::exit_when_gpu_is_lost(&device, move || {
        let has_copy = copy.write().unwrap_or_else(|problem| {
            eprintln!("{problem}");
            false
        });
        Diagnostic::from(if has_copy { msg!("gpu-lost-kept") } else { msg!("gpu-lost") })
    });
}

/// Posts notices about errors of the GPU, and about textures that are too large for it.
fn report_gpu_problems(
    mut commands: Commands,
    mut notices: ResMut<Notices>,
    mut viewport: ResMut<Viewport>,
    active: Res<ActiveScene>,
    device: Res<RenderDevice>,
    fault: Option<Res<GpuFault>>,
    mut last_scaling_note: Local<Option<Diagnostic>>,
) {
    // If the changed scene fails too, the notice comes back in a frame or two.
    if active.is_changed() {
        notices.set(Activity::DrawingOnGpu, None);
    }

    if let Some(fault) = fault {
        // Only the first fault is shown. It is the cause, and the rest follow from it.
        if !notices.has(Activity::DrawingOnGpu) {
            notices.post(Activity::DrawingOnGpu, msg!("gpu-failed-in-window", detail = fault.0).into());
        }
        commands.remove_resource::<GpuFault>();
        // A picture that was being exported is given up, since it was most likely too large.
        viewport.capture = None;
    }

    if active.is_changed() {
        let note = scaling_note(&active, device.limits().max_texture_dimension_2d);
        if *last_scaling_note != note {
            *last_scaling_note = note.clone();
            notices.set(Activity::ScalingTextures, note);
        }
    }
}
