//! Draws panes with the CPU's ray tracer, in the background.
//!
//! A quick draft follows each change, and the full picture comes once the scene is at rest. The draft is a small
//! picture without antialiasing, unless the GPU draws it.

use bevy::window::RequestRedraw;
use image::RgbImage;

use super::{REST_TIME, drawing::RenderRequest, pane::Pixels};
use crate::app::{prelude::*, world::canvas::Canvas};
use crate::{base::Instant, cpu::Tracer, diagnose::shrunk_to_area};

/// How long a draft should take, in seconds. Its size is chosen from the speed of the last draft.
const DRAFT_SECONDS: f32 = 0.08;
/// A draft has at least this many pixels, however slow the scene is. The first draft uses this number.
const MIN_DRAFT_PIXELS: f32 = 200.0 * 150.0;
/// A draft counts as having taken at least this many seconds, so that its speed is never a division by zero.
const MIN_MEASURED_SECONDS: f32 = 1e-3;

/// How far the CPU has come with a pane's picture.
#[derive(Component, Default)]
pub(super) struct CpuProgress {
    job: Option<Job<TracedPicture>>,
    /// Whether the newest job, which may have ended, is a draft.
    is_draft: bool,
    /// Whether the request has changed since the newest job started.
    is_stale: bool,
    /// How many pixels the CPU can trace in [`DRAFT_SECONDS`].
    draft_pixels: f32,
    /// When the GPU last drew a draft. The CPU then draws none, and waits until the scene is at rest.
    last_gpu_draft: Option<Instant>,
}

struct TracedPicture {
    pixels: RgbImage,
    /// How long the tracing took.
    seconds: f32,
}

impl CpuProgress {
    pub fn is_unfinished(&self) -> bool {
        self.job.is_some() || self.is_stale
    }

    /// A draft is always allowed to finish, and another job then follows it. A full picture is replaced as soon as it
    /// is out of date.
    fn needs_new_job(&self) -> bool {
        if self.is_draft { self.job.is_none() } else { self.is_stale }
    }

    /// Sets the size of the next draft from the time that this one took.
    fn measure_draft(&mut self, draft: &TracedPicture) {
        let pixel_count = (draft.pixels.width() * draft.pixels.height()) as f32;
        self.draft_pixels = pixel_count * DRAFT_SECONDS / draft.seconds.max(MIN_MEASURED_SECONDS);
    }

    /// Starts a draft if the request has changed and the GPU draws none. Otherwise it starts the full picture.
    fn start_job(&mut self, request: &RenderRequest) {
        let is_draft = self.is_stale && !request.drafts_on_gpu;
        let size =
            if is_draft { shrunk_to_area(request.size, self.draft_pixels.max(MIN_DRAFT_PIXELS)) } else { request.size };
        let resolved = request.resolved.clone();
        let spin_degrees = request.spin.degrees;

        self.is_draft = is_draft;
        self.is_stale = false;
        self.job = Some(Job::sliced(async move |cancelled| {
            let started = Instant::now();
            let mut tracer = Tracer::new(&resolved, spin_degrees, size);
            if is_draft {
                tracer.antialias = false;
            }
            let pixels = tracer.picture_in_slices(cancelled).await;
            Ok(TracedPicture { pixels, seconds: started.elapsed().as_secs_f32() })
        }));
    }
}

/// Shows the pictures that the CPU has finished, and starts the next ones.
pub(super) fn draw_on_cpu(
    mut commands: Commands,
    mut notices: ResMut<Notices>,
    mut panes: Query<(Entity, Ref<RenderRequest>, &mut CpuProgress)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    for (entity, request, mut progress) in &mut panes {
        // This drops any running job, whose old picture would otherwise replace the GPU's newer draft.
        if request.is_changed() && request.drafts_on_gpu {
            *progress = CpuProgress { last_gpu_draft: Some(Instant::now()), ..default() };
        }

        if let Some(picture) = notices.unless_failed(Activity::Tracing, Job::finished(&mut progress.job)) {
            if progress.is_draft {
                progress.measure_draft(&picture);
            }
            commands.entity(entity).insert(Pixels(picture.pixels.into())).remove::<Canvas>();
        }

        progress.is_stale |= request.is_changed();
        let is_waiting_for_rest = progress.last_gpu_draft.is_some_and(|time| time.elapsed() < REST_TIME);
        if is_waiting_for_rest {
            redraw.write(RequestRedraw);
        } else if progress.needs_new_job() {
            progress.start_job(&request);
        }
    }
}
