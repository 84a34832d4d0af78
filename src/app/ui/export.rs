//! Taking things away: a screenshot, a figure and a hand-out.

use super::actions::{Action, Purpose};
use super::view::{Dividers, Figure, SplitSides};
use super::{Tab, UiState};
use crate::app::document::{CurrentScene, Document, SceneAssets};
use crate::app::viewport::{Comparison, DepthView, Pane, Panes, Viewport, ViewportSystems};
use crate::app::{prelude::*, world::Spin};
use crate::base::Language;
use crate::scene::{AssetCache, picture_file::write_picture};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(per_scene::<Exporting>).add_systems(Update, (start, finish).in_set(AppSystems::Act));
    app.add_systems(Update, compose.after(ViewportSystems::Read).before(ViewportSystems::Draw));
}

#[derive(Resource, Default)]
pub struct Exporting {
    /// Waits for the panes' pictures: the file, and whether it is a figure.
    wanted: Option<(Source, bool)>,
    writing: Option<Job<Source>>,
    /// What has been written, until the scene next changes.
    pub done: Option<Source>,
}

impl Exporting {
    pub fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.writing.is_some()
    }

    fn forget_last(&mut self, notices: &mut Notices) {
        self.done = None;
        notices.set(Activity::Exporting, None);
    }
}

fn start(
    mut actions: MessageReader<Action>,
    (mut exporting, mut viewport, mut spin): (ResMut<Exporting>, ResMut<Viewport>, ResMut<Spin>),
    (document, scene, assets, panes): (Res<Document>, Res<CurrentScene>, Res<SceneAssets>, Panes),
    comparison: Res<Comparison>,
    mut notices: ResMut<Notices>,
) {
    for action in actions.read().cloned() {
        if let Action::UseFile(Purpose::Pack | Purpose::Screenshot | Purpose::Figure(_), file) = &action {
            exporting.forget_last(&mut notices);
            let compared = if let Comparison::File(picture) = &*comparison { Some(picture) } else { None };
            let inputs = assets.stamps().map(|(input, _)| input).chain(compared).chain([document.source()]);
            let refusal = if exporting.is_busy() { Err(Diagnostic::new(file, msg!("export-busy"))) } else { Ok(()) };
            if let Err(problem) = refusal.and_then(|()| file.check_not_among(inputs)) {
                notices.post(Activity::Exporting, problem);
                continue;
            }
        }
        match action {
            Action::UseFile(Purpose::Pack, file) => {
                exporting.writing = Some(document.pack(Arc::clone(&scene), AssetCache::clone(&assets), file));
            }
            Action::UseFile(Purpose::Screenshot, file) => {
                spin.paused |= panes.is_refining();
                (exporting.wanted, viewport.capture) = (Some((file, false)), Some(viewport.size));
            }
            // The figure is of this moment, and not of the one at which a file has been chosen.
            Action::AskFigureSize => spin.paused = true,
            Action::UseFile(Purpose::Figure(size), file) => {
                (exporting.wanted, viewport.capture, spin.paused) = (Some((file, true)), Some(size), true);
            }
            _ => {}
        }
    }
}

fn compose(
    mut exporting: ResMut<Exporting>,
    (mut sides, panes, dividers): (SplitSides, Panes, Res<Dividers>),
    depths: Res<DepthView>,
    state: Res<UiState>,
) {
    let (Some((file, is_figure)), Some(size)) = (exporting.wanted.clone(), sides.viewport.capture) else {
        return (exporting.wanted, sides.viewport.capture) = (None, None);
    };
    // This system may run on any thread.
    state.language.set_current();
    let strips = if is_figure { sides.strips() } else { vec![(Pane::Scene, String::new())] };
    let strips = strips.into_iter().map(|(pane, caption)| Some((panes.captured(pane, size)?, caption)));
    let Some(strips) = strips.collect::<Option<Vec<_>>>() else { return };
    let figure = Figure {
        strips,
        dividers: dividers.0.clone(),
        has_labels: is_figure,
        depths: depths.maps.clone().filter(|_| is_figure),
        probe: sides.prober.probe.clone().filter(|probe| !probe.is_hidden && is_figure && state.tab != Tab::Compare),
        ..Figure::new(sides.own_side().clone(), size)
    };
    let language = Language::current();
    exporting.writing = Some(Job::start(move |_| {
        let before = Language::current();
        language.set_current();
        let picture = figure.picture();
        before.set_current();
        write_picture(&file, &picture).map(|()| file)
    }));
    (exporting.wanted, sides.viewport.capture) = (None, None);
}

fn finish(mut exporting: ResMut<Exporting>, mut notices: ResMut<Notices>, scene: Res<CurrentScene>) {
    let outcome = Job::finished(&mut exporting.writing);
    let done = outcome.and_then(|outcome| outcome.map_err(|problem| notices.post(Activity::Exporting, problem)).ok());
    if done.is_some() || scene.is_changed() {
        exporting.done = done;
    }
}
