//! Draws panes with the CPU's ray tracer, in the background.
//!
//! A quick draft follows each change, and the full picture comes once the scene is at rest. The draft is a small
//! picture without antialiasing, unless the GPU draws it. On a HiDPI screen a coarse picture comes between the two.

use bevy::window::RequestRedraw;
use image::RgbImage;

use super::{REST_TIME, Viewport, drawing::RenderRequest, pane::Pixels};
use crate::app::{prelude::*, world::canvas::Canvas};
use crate::{base::Instant, cpu::Tracer, diagnose::shrunk_to_area};

/// How long a draft should take, in seconds. Its size is chosen from the speed of the last draft.
const DRAFT_SECONDS: f32 = 0.08;
/// A draft has at least this many pixels, however slow the scene is. The first draft uses this number.
const MIN_DRAFT_PIXELS: f32 = 200.0 * 150.0;
/// A draft counts as having taken at least this many seconds, so that its speed is never a division by zero.
const MIN_MEASURED_SECONDS: f32 = 1e-3;

/// Each picture must have at least this many times the pixels of the one before it. Otherwise the coarse picture is not
/// worth its time.
const MIN_REFINEMENT: f32 = 2.0;

/// The pictures that follow a change, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Fineness {
    Draft,
    /// It has as many pixels as an ordinary screen would show, and no antialiasing.
    Coarse,
    #[default]
    Full,
}

/// How far the CPU has come with a pane's picture.
#[derive(Component, Default)]
pub(super) struct CpuProgress {
    job: Option<Job<TracedPicture>>,
    /// The fineness of the newest job, which may have ended.
    fineness: Fineness,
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

    /// A draft is always allowed to finish, and another job then follows it. Any other picture is replaced as soon as
    /// it is out of date.
    fn needs_new_job(&self) -> bool {
        match self.fineness {
            Fineness::Draft => self.job.is_none(),
            Fineness::Coarse => self.job.is_none() || self.is_stale,
            Fineness::Full => self.is_stale,
        }
    }

    /// Sets the size of the next draft from the time that this one took.
    fn measure_draft(&mut self, draft: &TracedPicture) {
        let pixel_count = (draft.pixels.width() * draft.pixels.height()) as f32;
        self.draft_pixels = pixel_count * DRAFT_SECONDS / draft.seconds.max(MIN_MEASURED_SECONDS);
    }

    /// The picture to draw next, and its size. `pixels_per_point` is the screen's scale.
    fn next_picture(&self, full_size: UVec2, pixels_per_point: f32) -> (Fineness, UVec2) {
        let has_gpu_draft = self.last_gpu_draft.is_some();
        let draft_pixels = self.draft_pixels.max(MIN_DRAFT_PIXELS);
        if self.is_stale && !has_gpu_draft {
            return (Fineness::Draft, shrunk_to_area(full_size, draft_pixels));
        }

        let full_pixels = full_size.as_vec2().element_product();
        let coarse_pixels = full_pixels / pixels_per_point.powi(2);
        let is_between = (MIN_REFINEMENT * draft_pixels..=full_pixels / MIN_REFINEMENT).contains(&coarse_pixels);
        if is_between && self.fineness != Fineness::Coarse {
            (Fineness::Coarse, shrunk_to_area(full_size, coarse_pixels))
        } else {
            (Fineness::Full, full_size)
        }
    }

    fn start_job(&mut self, request: &RenderRequest, viewport: &Viewport) {
        // An export needs no coarse picture, so it is treated as an ordinary screen.
        let pixels_per_point = if viewport.capture.is_some() { 1.0 } else { viewport.pixels_per_point };
        let (fineness, size) = self.next_picture(request.size, pixels_per_point);
        let resolved = request.resolved.clone();
        let spin_degrees = request.spin.degrees;

        self.fineness = fineness;
        self.is_stale = false;
        self.job = Some(Job::sliced(async move |cancelled| {
            let started = Instant::now();
            let mut tracer = Tracer::new(&resolved, spin_degrees, size);
            if fineness != Fineness::Full {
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
    viewport: Res<Viewport>,
    mut panes: Query<(Entity, Ref<RenderRequest>, &mut CpuProgress)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    for (entity, request, mut progress) in &mut panes {
        // This drops any running job, whose old picture would otherwise replace the GPU's newer draft.
        if request.is_changed() && request.drafts_on_gpu {
            *progress = CpuProgress { last_gpu_draft: Some(Instant::now()), ..default() };
        }

        if let Some(picture) = notices.unless_failed(Activity::Tracing, Job::finished(&mut progress.job)) {
            if progress.fineness == Fineness::Draft {
                progress.measure_draft(&picture);
            }
            commands.entity(entity).insert(Pixels(picture.pixels.into())).remove::<Canvas>();
        }

        if request.is_changed() {
            progress.is_stale = true;
            progress.last_gpu_draft = progress.last_gpu_draft.filter(|_| request.drafts_on_gpu);
        }
        let is_waiting_for_rest = progress.last_gpu_draft.is_some_and(|time| time.elapsed() < REST_TIME);
        if is_waiting_for_rest {
            redraw.write(RequestRedraw);
        } else if progress.needs_new_job() {
            progress.start_job(&request, &viewport);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The widths of the pictures that follow one change of a picture that is 800 points wide.
    fn widths(mut progress: CpuProgress, pixels_per_point: f32) -> Vec<u32> {
        let mut widths = Vec::new();
        progress.is_stale = true;
        while progress.needs_new_job() {
            let full_size = (Vec2::new(800.0, 600.0) * pixels_per_point).as_uvec2();
            let (fineness, size) = progress.next_picture(full_size, pixels_per_point);
            progress = CpuProgress { fineness, is_stale: false, ..progress };
            widths.push(size.x);
        }
        widths
    }

    #[test]
    fn a_hidpi_screen_gets_a_coarse_picture_unless_the_draft_is_nearly_as_fine() {
        assert_eq!(widths(default(), 1.0), [200, 800]);
        assert_eq!(widths(default(), 1.25), [200, 1000]);
        assert_eq!(widths(default(), 2.0), [200, 800, 1600]);
        assert_eq!(widths(CpuProgress { draft_pixels: 640.0 * 480.0, ..default() }, 2.0), [640, 1600]);
        assert_eq!(widths(CpuProgress { last_gpu_draft: Some(Instant::now()), ..default() }, 3.0), [800, 2400]);
    }
}
