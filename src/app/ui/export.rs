//! Writes a screenshot, a figure or a hand-out in the background.

use super::dispatch::ActionSystems;
use super::view::{Dividers, Figure, SplitSides};
use super::{Tab, UiState};
use crate::app::document::{CurrentScene, Document, SceneAssets};
use crate::app::prelude::*;
use crate::app::viewport::{Comparison, DepthView, Pane, Panes, Viewport, ViewportSystems};
use crate::app::world::Spin;
use crate::base::Language;
use crate::scene::AssetCache;
use crate::scene::picture_file::write_picture;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<Exporting>);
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
    /// The picture with the comparison, the labels and the probe, at this size in pixels.
    Figure(UVec2),
    /// A zip file of the scene and all the files that it uses.
    HandOut,
}

/// The progress of the latest export.
#[derive(Resource, Default)]
pub struct Exporting {
    pending: Option<PendingPicture>,
    writing: Option<Job<Source>>,
    /// The file that has been written. It is forgotten when the scene next changes.
    pub done: Option<Source>,
}

/// A screenshot or figure that waits for the panes to be drawn at its size.
#[derive(Clone)]
struct PendingPicture {
    file: Source,
    is_figure: bool,
}

impl Exporting {
    pub fn is_busy(&self) -> bool {
        self.pending.is_some() || self.writing.is_some()
    }
}

/// The open scene and the files that it is made from.
#[derive(SystemParam)]
struct ExportInputs<'w> {
    document: Res<'w, Document>,
    scene: Res<'w, CurrentScene>,
    assets: Res<'w, SceneAssets>,
    comparison: Res<'w, Comparison>,
}

impl ExportInputs<'_> {
    /// Fails if writing `output` would overwrite the scene, one of its files or the student's picture.
    fn check_not_overwritten(&self, output: &Source) -> Result<()> {
        let assets = self.assets.stamps().map(|(file, _)| file);
        let student_picture = if let Comparison::File(picture) = &*self.comparison { Some(picture) } else { None };
        output.check_not_among(assets.chain(student_picture).chain([self.document.source()]))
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

        match request.kind {
            ExportKind::HandOut => exporting.writing = Some(inputs.pack(file)),
            ExportKind::Screenshot => {
                // The CPU draws its full picture only while the spin is paused.
                spin.paused |= panes.is_refining();
                viewport.capture = Some(viewport.size);
                exporting.pending = Some(PendingPicture { file, is_figure: false });
            }
            ExportKind::Figure(size) => {
                spin.paused = true;
                viewport.capture = Some(size);
                exporting.pending = Some(PendingPicture { file, is_figure: true });
            }
        }
    }
}

/// Starts to write the pending picture, as soon as all of its panes have been captured. If a fault of the GPU has
/// ended the capture, the picture is given up, and that fault is what the user is told.
fn compose_picture(
    mut exporting: ResMut<Exporting>,
    mut sides: SplitSides,
    panes: Panes,
    dividers: Res<Dividers>,
    depths: Res<DepthView>,
    state: Res<UiState>,
) {
    if let Some(PendingPicture { file, is_figure }) = exporting.pending.clone()
        && let Some(size) = sides.viewport.capture
    {
        // Each thread has its own current language, and this system may run on any thread.
        state.language.set_current();

        let mut figure = Figure::new(sides.own_side().clone(), size);
        let strips = if is_figure { sides.strips() } else { vec![(Pane::Scene, String::new())] };
        for (pane, caption) in strips {
            // If a pane is not ready, the next frame tries again.
            let Some(picture) = panes.captured(pane, size) else { return };
            figure.strips.push((picture, caption));
        }
        figure.dividers = dividers.0.clone();
        if is_figure {
            figure.has_labels = true;
            figure.depths = depths.maps.clone();
            // As in the view, the Compare tab shows no arrows.
            figure.probe = sides.prober.probe.clone().filter(|probe| !probe.is_hidden && state.tab != Tab::Compare);
        }
        exporting.writing = Some(start_writing(figure, file, state.language));
    }
    exporting.pending = None;
    sides.viewport.capture = None;
}

fn start_writing(figure: Figure, file: Source, language: Language) -> Job<Source> {
    Job::start(move |_| {
        let previous_language = Language::current();
        language.set_current();
        let picture = figure.picture();
        previous_language.set_current();

        write_picture(&file, &picture)?;
        Ok(file)
    })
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
