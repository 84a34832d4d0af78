//! Writes a screenshot, a figure or a hand-out in the background.

mod capture;
mod recording;

use capture::{Capture, FigureContents};
use recording::Recording;

use super::UiState;
use super::dispatch::ActionSystems;
use super::view::EquationBand;
use crate::app::document::{CurrentScene, Document, SceneAssets};
use crate::app::prelude::*;
use crate::app::viewport::{Comparison, Panes, Prober, Viewport, ViewportSystems};
use crate::app::world::Spin;
use crate::scene::AssetCache;
use crate::scene::picture_file::write_picture;
use crate::scene::sequence::{FrameSequence, holds_animation};
use crate::scene::sweep::Sweep;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((per_scene::<Exporting>, recording::plugin));
    app.add_message::<ExportFile>();
    app.add_systems(Update, start_exports.in_set(ActionSystems::Serve));
    app.add_systems(Update, compose_picture.after(ViewportSystems::Read).before(ViewportSystems::Draw));
    app.add_systems(Update, finish_export.in_set(AppSystems::Act));
}

/// A request to write a file for use outside the lab.
#[derive(Message)]
pub struct ExportFile {
    pub file: Source,
    pub kind: ExportKind,
}

pub enum ExportKind {
    /// The scene's picture alone, at the size of the view.
    Screenshot,
    /// The picture with the comparison, the labels and the probe.
    Figure(FigurePlan),
    /// A zip file of the scene and all the files that it uses.
    HandOut,
}

/// What a figure is to be.
#[derive(Clone, Debug, PartialEq)]
pub struct FigurePlan {
    /// The size of each picture, in pixels.
    pub size: UVec2,
    pub has_equation: bool,
    /// The pictures that it has, if there is more than one.
    pub series: Option<Series>,
    /// Whether a series is meant to become a GIF, and not a strip.
    pub is_animation: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Series {
    /// This many pictures of one turn.
    Spin(u32),
    Sweep(Sweep),
}

/// The progress of the latest export.
#[derive(Resource, Default)]
pub struct Exporting {
    pending: Option<PendingPicture>,
    recording: Option<Recording>,
    writing: Option<Job<Source>>,
    /// The file that has been written. It is forgotten when the scene next changes.
    pub done: Option<Source>,
}

/// A screenshot or figure that waits for the panes to be drawn at its size.
#[derive(Clone)]
struct PendingPicture {
    file: Source,
    contents: FigureContents,
}

impl Exporting {
    pub fn is_busy(&self) -> bool {
        self.pending.is_some() || self.recording.is_some() || self.writing.is_some()
    }

    /// How much of a series has been drawn, from 0 to 1. It is `None` unless one is being drawn.
    pub fn recorded_share(&self) -> Option<f32> {
        self.recording.as_ref().map(Recording::share)
    }
}

/// The open scene and the files that it is made from.
#[derive(SystemParam)]
struct ExportInputs<'w> {
    document: Res<'w, Document>,
    scene: Res<'w, CurrentScene>,
    assets: Res<'w, SceneAssets>,
    comparison: Res<'w, Comparison>,
    prober: Res<'w, Prober>,
    state: Res<'w, UiState>,
}

impl ExportInputs<'_> {
    /// Fails if writing `output` would overwrite the scene, one of its files or the student's picture.
    fn check_not_overwritten(&self, output: &Source) -> Result<()> {
        let assets = self.assets.stamps().map(|(file, _)| file);
        let student_picture = if let Comparison::File(picture) = &*self.comparison { Some(picture) } else { None };
        output.check_not_among(assets.chain(student_picture).chain([self.document.source()]))
    }

    /// Plans the pictures of a series, which starts from the scene as it is shown.
    fn plan_frames(&self, series: &Series, size: UVec2, spin: &Spin, output: &Source) -> Result<FrameSequence> {
        let scene = Arc::clone(&self.scene);
        let start_seconds = spin.seconds_for_angle(scene.motion.spin_speed);
        let planned = match series {
            Series::Spin(count) => FrameSequence::spin(&scene, start_seconds, *count, holds_animation(output)),
            Series::Sweep(sweep) => FrameSequence::sweep(sweep, &scene, self.document.source(), start_seconds),
        };
        // These errors name a flag of the command line.
        let sequence = planned.map_err(|problem| Diagnostic::new(output, problem.cause))?;
        sequence.check_size(size, output)?;
        Ok(sequence)
    }

    fn equation_band(&self) -> EquationBand {
        let has_sum = self.prober.probe.as_ref().is_some_and(|probe| !probe.own_shader && probe.term_sum().is_some());
        EquationBand { has_terms: has_sum && !self.state.tab.compares() }
    }

    fn pack(&self, output: Source) -> Job<Source> {
        self.document.pack(Arc::clone(&self.scene), AssetCache::clone(&self.assets), output)
    }
}

/// Starts each export, unless another is running or it would overwrite one of its own inputs.
fn start_exports(
    mut requests: MessageReader<ExportFile>,
    mut exporting: ResMut<Exporting>,
    inputs: ExportInputs,
    mut viewport: ResMut<Viewport>,
    mut spin: ResMut<Spin>,
    panes: Panes,
    mut notices: ResMut<Notices>,
) {
    for request in requests.read() {
        exporting.done = None;
        notices.set(Activity::Exporting, None);

        let file = request.file.clone();
        if exporting.is_busy() {
            notices.post(Activity::Exporting, Diagnostic::new(&file, msg!("export-busy")));
            continue;
        }
        if let Err(problem) = inputs.check_not_overwritten(&file) {
            notices.post(Activity::Exporting, problem);
            continue;
        }

        match &request.kind {
            ExportKind::HandOut => exporting.writing = Some(inputs.pack(file)),
            ExportKind::Screenshot => {
                // The CPU draws its full picture only while the spin is paused.
                spin.paused |= panes.is_refining();
                viewport.capture = Some(viewport.size);
                exporting.pending = Some(PendingPicture { file, contents: FigureContents::BarePicture });
            }
            ExportKind::Figure(plan) => {
                spin.paused = true;
                let contents =
                    FigureContents::WholeView { equation: plan.has_equation.then(|| inputs.equation_band()) };
                match plan.series.as_ref().map(|series| inputs.plan_frames(series, plan.size, &spin, &file)) {
                    None => exporting.pending = Some(PendingPicture { file, contents }),
                    Some(Ok(sequence)) => exporting.recording = Some(Recording::new(sequence, contents, file)),
                    Some(Err(problem)) => notices.post(Activity::Exporting, problem),
                }
                viewport.capture = Some(plan.size);
            }
        }
    }
}

/// Takes the pending picture, or the next one of a series, as soon as all of its panes have been captured. If a fault
/// of the GPU has ended the capture, the export is given up, and that fault is what the user is told.
fn compose_picture(mut exporting: ResMut<Exporting>, mut capture: Capture) {
    if !capture.is_on() {
        exporting.pending = None;
        exporting.recording = None;
    } else if let Some(recording) = &mut exporting.recording {
        recording.take_picture(&capture);
    } else if let Some(PendingPicture { file, contents }) = exporting.pending.clone() {
        // If a pane is not ready, the next frame tries again.
        let Some(draw) = capture.figure(contents, String::new()) else { return };
        exporting.writing = Some(Job::start(move |_| write_picture(&file, &draw()).map(|()| file)));
        exporting.pending = None;
        capture.end();
    } else {
        capture.end();
    }
}

/// Reports how the export went, once it has ended.
fn finish_export(mut exporting: ResMut<Exporting>, mut notices: ResMut<Notices>, scene: Res<CurrentScene>) {
    if scene.is_changed() {
        exporting.done = None;
    }
    match Job::finished(&mut exporting.writing) {
        Some(Ok(file)) => exporting.done = Some(file),
        Some(Err(problem)) => notices.post(Activity::Exporting, problem),
        None => {}
    }
}
