//! Between the document and the stage: the keys' moves become edits, and the edited scene is staged.

use std::{sync::Arc, time::Duration};

use bevy::{prelude::*, render::renderer::RenderDevice};

use crate::{
    assembly::{Assembly, Origin},
    diagnostic::Diagnostic,
    document::{Document, Gesture, Recovery},
    job::Waker,
    locale::msg,
    scene::Item,
    stage::{Pose, Staged, Steered, Steering, Step, engine::GpuFault, uploads::scaling_note},
};

/// For this long, the old picture is better than a new one that lacks what is still loading.
const PATIENCE: Duration = Duration::from_millis(300);

/// The document must be there first.
pub fn plugin(app: &mut App) {
    let document = app.world().resource::<Document>();
    let assembly = Assembly::new(document.scene().clone(), document.resources(), None);
    app.insert_resource(Staged(assembly.into()));
    app.add_systems(Startup, leave_when_gpu_is_lost)
        .add_systems(PostUpdate, keep_copy.after(bevy_egui::EguiPostUpdateSet::EndPass));
    app.add_systems(Update, (record_moves, restage, tell_of_gpu).chain().in_set(Step::Edit));
}

fn keep_copy(mut recovery: ResMut<Recovery>, mut document: ResMut<Document>, waker: Res<Waker>) {
    recovery.follow(&mut document, &waker);
}

/// Every later call to the driver would panic, so the program ends from here.
fn leave_when_gpu_is_lost(device: Res<RenderDevice>, recovery: Res<Recovery>) {
    let copy = recovery.copy.clone();
    device.wgpu_device().set_device_lost_callback(move |reason, _| {
        if reason == wgpu::DeviceLostReason::Unknown {
            let kept = copy.write().inspect_err(|problem| eprintln!("{problem}"));
            eprintln!("{}", Diagnostic::from(if kept == Ok(true) { msg!("gpu-lost-kept") } else { msg!("gpu-lost") }));
            std::process::exit(2);
        }
    });
}

fn record_moves(mut document: ResMut<Document>, steering: Res<Steering>, mut bodies: Query<(&Pose, &mut Steered)>) {
    let moved: Vec<Pose> = bodies
        .iter_mut()
        .filter_map(|(pose, mut steered)| std::mem::take(&mut steered.moved).then_some(*pose))
        .collect();
    if !moved.is_empty() {
        document.edit(Some(Gesture::Keys), |scene| {
            for object in &mut scene.objects {
                if let Some(pose) = moved.iter().find(|pose| pose.origin == Origin::Object(object.id())) {
                    object.position = pose.position;
                    object.set_orientation(pose.rotation);
                }
            }
        });
    }
    if !steering.is_active() {
        document.history.end(Gesture::Keys);
    }
}

fn restage(mut document: ResMut<Document>, mut staged: ResMut<Staged>, mut revision: Local<u64>) {
    document.poll();
    let waits = document.lacks_resources() && document.loading_time().is_some_and(|time| time < PATIENCE);
    if *revision != document.revision() && !waits {
        *revision = document.revision();
        staged.0 = Arc::new(Assembly::new(document.scene().clone(), document.resources(), Some(&staged)));
    }
}

fn tell_of_gpu(
    mut commands: Commands,
    mut document: ResMut<Document>,
    (staged, device, fault): (Res<Staged>, Res<RenderDevice>, Option<Res<GpuFault>>),
    mut told: Local<Option<Diagnostic>>,
) {
    if let Some(fault) = fault {
        document.notify(msg!("gpu-failed", detail = fault.0).into());
        commands.remove_resource::<GpuFault>();
    }
    if staged.is_changed() {
        let note = scaling_note(&staged, device.limits().max_texture_dimension_2d);
        if std::mem::replace(&mut *told, note.clone()) != note {
            note.into_iter().for_each(|note| document.notify(note));
        }
    }
}
