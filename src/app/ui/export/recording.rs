//! Draws a series of pictures, by showing each in the view for a moment. The scene and its history are not touched.

use image::RgbImage;

use super::Exporting;
use super::capture::{Capture, FigureContents};
use crate::app::document::{CurrentScene, PreviewAssets, SceneAssets};
use crate::app::prelude::*;
use crate::app::world::Spin;
use crate::scene::AssetCache;
use crate::scene::sequence::FrameSequence;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (advance, put_view_back).chain().in_set(AppSystems::Resolve));
}

pub struct Recording {
    sequence: FrameSequence,
    contents: FigureContents,
    file: Source,
    pictures: Vec<RgbImage>,
    phase: Phase,
}

/// How far the next picture has come.
enum Phase {
    NotStarted,
    /// A swept key may ask for other meshes.
    LoadingAssets(Option<Job<AssetCache>>),
    /// Its scene has become the active one in this frame, so the panes still hold the picture before it.
    JustShown,
    WaitingForPanes,
    DrawingFigure(Option<Job<RgbImage>>),
}

/// The spin that the user had, which comes back when the series has been drawn.
#[derive(Resource)]
struct SpinBeforeRecording(Spin);

impl Recording {
    pub fn new(sequence: FrameSequence, contents: FigureContents, file: Source) -> Self {
        Self { sequence, contents, file, pictures: Vec::new(), phase: Phase::NotStarted }
    }

    pub fn share(&self) -> f32 {
        self.pictures.len() as f32 / self.sequence.frames.len() as f32
    }

    /// Starts to draw the next figure, if the panes show its scene.
    pub fn take_picture(&mut self, capture: &Capture) {
        let Phase::WaitingForPanes = self.phase else { return };
        let caption = self.sequence.frames[self.pictures.len()].caption.clone();
        if let Some(draw) = capture.figure(self.contents, caption) {
            self.phase = Phase::DrawingFigure(Some(Job::start(move |_| Ok(draw()))));
        }
    }

    /// Moves the next picture on by one phase, if that is due.
    fn advance(&mut self, view: &mut RecordedView) -> Result<()> {
        let frame = &self.sequence.frames[self.pictures.len()];
        match &mut self.phase {
            Phase::NotStarted => {
                let (assets, scene) = (AssetCache::clone(&view.assets), frame.scene.clone());
                self.phase = Phase::LoadingAssets(Some(Job::loading(move || assets.loaded_for(&scene))));
            }
            Phase::LoadingAssets(job) => {
                let Some(assets) = Job::finished(job).transpose()? else { return Ok(()) };
                view.show(&frame.scene, assets, Spin::at(frame.seconds, frame.scene.motion.spin_speed));
                self.phase = Phase::JustShown;
            }
            Phase::JustShown | Phase::WaitingForPanes => self.phase = Phase::WaitingForPanes,
            Phase::DrawingFigure(job) => {
                let Some(picture) = Job::finished(job).transpose()? else { return Ok(()) };
                self.pictures.push(picture);
                self.phase = Phase::NotStarted;
            }
        }
        Ok(())
    }

    fn start_writing(self) -> Job<Source> {
        let Self { sequence, pictures, file, .. } = self;
        Job::start(move |_| sequence.write(pictures.into_iter().map(Ok), &file).map(|()| file))
    }
}

/// What decides the picture in the view.
#[derive(SystemParam)]
struct RecordedView<'w, 's> {
    commands: Commands<'w, 's>,
    assets: Res<'w, SceneAssets>,
    active: ResMut<'w, ActiveScene>,
    spin: ResMut<'w, Spin>,
    spin_before: Option<Res<'w, SpinBeforeRecording>>,
}

impl RecordedView<'_, '_> {
    fn show(&mut self, scene: &Arc<Scene>, assets: AssetCache, spin: Spin) {
        if self.spin_before.is_none() {
            self.commands.insert_resource(SpinBeforeRecording(*self.spin));
        }
        self.active.0 = ResolvedScene::new(scene.clone(), &assets, Some(&self.active)).into();
        *self.spin = spin;
        self.commands.insert_resource(PreviewAssets(assets));
    }
}

fn advance(mut exporting: ResMut<Exporting>, mut view: RecordedView, mut notices: ResMut<Notices>) {
    let Some(mut recording) = exporting.recording.take() else { return };
    match recording.advance(&mut view) {
        Err(problem) => notices.post(Activity::Exporting, problem),
        Ok(()) if recording.share() < 1.0 => exporting.recording = Some(recording),
        Ok(()) => exporting.writing = Some(recording.start_writing()),
    }
}

/// Shows the user's own scene again, however the recording has ended.
fn put_view_back(
    mut commands: Commands,
    exporting: Res<Exporting>,
    spin_before: Option<Res<SpinBeforeRecording>>,
    assets: Res<SceneAssets>,
    scene: Res<CurrentScene>,
    mut active: ResMut<ActiveScene>,
    mut spin: ResMut<Spin>,
) {
    let Some(spin_before) = spin_before.filter(|_| exporting.recording.is_none()) else { return };
    *spin = spin_before.0;
    active.0 = ResolvedScene::new(Arc::clone(&scene), &assets, Some(&active)).into();
    commands.remove_resource::<SpinBeforeRecording>();
    commands.remove_resource::<PreviewAssets>();
}
