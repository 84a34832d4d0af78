//! Tells of what the GPU cannot do, and leaves in good order when it is gone.

use bevy::render::renderer::RenderDevice;

use crate::app::{engine::GpuFault, prelude::*, viewport::Viewport, world::uploads::scaling_note};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, leave_when_gpu_is_lost);
    app.add_systems(Update, report_gpu_problems.in_set(AppSystems::Spawn));
}

/// Keeps unsaved work in a recovery copy before the program ends.
fn leave_when_gpu_is_lost(device: Res<RenderDevice>, recovery: Res<crate::app::document::Recovery>) {
    let copy = recovery.copy.clone();
    crate::base::machine::exit_when_gpu_is_lost(&device, move || {
        let kept = copy.write().inspect_err(|problem| eprintln!("{problem}"));
        Diagnostic::from(if kept == Ok(true) { msg!("gpu-lost-kept") } else { msg!("gpu-lost") })
    });
}

fn report_gpu_problems(
    mut commands: Commands,
    (mut notices, mut viewport): (ResMut<Notices>, ResMut<Viewport>),
    (active, device, fault): (Res<ActiveScene>, Res<RenderDevice>, Option<Res<GpuFault>>),
    mut told: Local<Option<Diagnostic>>,
) {
    // If the new scene fails too, that is told in a frame or two.
    if active.is_changed() {
        notices.set(Activity::DrawingOnGpu, None);
    }
    if let Some(fault) = fault {
        // The first fault is the cause, and the rest follow from it.
        if !notices.has(Activity::DrawingOnGpu) {
            notices.post(Activity::DrawingOnGpu, msg!("gpu-failed-in-window", detail = fault.0).into());
        }
        commands.remove_resource::<GpuFault>();
        // Most likely it was too large.
        viewport.capture = None;
    }
    if active.is_changed() {
        let note = scaling_note(&active, device.limits().max_texture_dimension_2d);
        if std::mem::replace(&mut *told, note.clone()) != note {
            notices.set(Activity::ScalingTextures, note);
        }
    }
}
