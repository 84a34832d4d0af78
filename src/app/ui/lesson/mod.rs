//! Runs the open lesson: it sets each step up, checks its goal, and turns the pages. `dock.rs` shows it.

mod answers;
pub mod dock;
mod goal_keys;

pub use goal_keys::GoalKeys;

use super::dispatch::ActionSystems;
use super::text_editor::TextEditor;
use super::{Action, Tab, UiState};
use crate::app::document::{CurrentScene, Document, Editor, LessonFolder, Selection, Text};
use crate::app::prelude::*;
use crate::app::progress::Progress;
use crate::app::viewport::{Comparison, Prober, Viewport};
use crate::scene::step::{Goal, Setup, StepTab};
use crate::scene::{Origin, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((per_scene::<LessonRun>, per_scene::<GoalKeys>));
    app.add_observer(turn_page);
    let begin = (choose_step, (set_up_scene, set_up_window).chain().run_if(is_beginning), finish_beginning).chain();
    app.add_systems(Update, begin.after(ActionSystems::EditScene).in_set(AppSystems::Act));
}

/// A request to go to the next or the previous step. Beyond the first or the last, it opens another lesson.
#[derive(Event, Clone, Copy)]
pub enum TurnPage {
    Forward,
    Back,
}

/// Where the learner is in the open lesson.
#[derive(Resource, Default)]
pub struct LessonRun {
    /// The index of the step that is shown. It is `None` until the lesson has begun, and in a lesson without steps.
    index: Option<usize>,
    /// The step that was last set up. It is set up again if the author changes how.
    begun: Option<Beginning>,
    /// The step that is being set up in this frame.
    beginning: Option<Beginning>,
    attempt: Attempt,
    is_folded: bool,
}

/// All that decides how the scene and the window are set up.
#[derive(Clone, PartialEq)]
struct Beginning {
    index: usize,
    setup: Setup,
    /// While the scene's text is being edited, the step sets no keys, or they would be typed into the lesson for good.
    is_editing_text: bool,
}

/// What the learner has done in the step that is shown.
#[derive(Default)]
struct Attempt {
    outcome: Outcome,
    shows_hint: bool,
    /// What has been typed as a number.
    typed: String,
    /// The indices of the wrong choices that have been tried.
    wrong_choices: Vec<usize>,
    /// Whether there is new feedback, which must be scrolled into sight.
    has_news: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Outcome {
    #[default]
    Open,
    /// What was typed is not a number.
    NotANumber,
    /// The last answer was wrong, and the learner may try again.
    Wrong,
    Right,
    /// The learner has asked for the answer. The step does not count as solved.
    Revealed,
}

impl Outcome {
    fn is_final(self) -> bool {
        matches!(self, Self::Right | Self::Revealed)
    }
}

impl LessonRun {
    fn step<'a>(&self, scene: &'a Scene) -> Option<&'a Step> {
        scene.lesson.steps.get(self.index?)
    }

    /// Goes to a step, and starts it afresh even if it is the one that is shown.
    fn go_to(&mut self, index: usize) {
        self.index = Some(index);
        self.begun = None;
    }
}

fn turn_page(
    turn: On<TurnPage>,
    mut run: ResMut<LessonRun>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    lesson_folder: Res<LessonFolder>,
    mut actions: MessageWriter<Action>,
) {
    let [previous_lesson, next_lesson] = lesson_folder.neighbours(document.source());
    let (step, lesson) = match *turn {
        TurnPage::Forward => (run.index.map(|index| index + 1), next_lesson),
        TurnPage::Back => (run.index.and_then(|index| index.checked_sub(1)), previous_lesson),
    };
    match step.filter(|index| *index < scene.lesson.steps.len()) {
        Some(index) => run.go_to(index),
        None => drop(actions.write_batch(lesson.map(Action::open))),
    }
}

/// Decides which step is shown, and whether it must be set up. A lesson opens where it was left, unless it is finished.
fn choose_step(
    mut run: ResMut<LessonRun>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    progress: Res<Progress>,
    text_editor: Res<TextEditor>,
) {
    let Some(last_index) = scene.lesson.steps.len().checked_sub(1) else {
        run.index = None;
        return;
    };
    let left_at =
        || progress.lesson(document.source()).filter(|lesson| !lesson.is_finished()).map_or(0, |lesson| lesson.step);
    let index = run.index.unwrap_or_else(left_at).min(last_index);
    run.index = Some(index);

    let is_editing_text = text_editor.open == Some(Text::Scene);
    let wanted = Beginning { index, setup: scene.lesson.steps[index].setup.clone(), is_editing_text };
    if run.begun.as_ref() != Some(&wanted) {
        run.beginning = Some(wanted);
    }
}

fn is_beginning(run: Res<LessonRun>) -> bool {
    run.beginning.is_some()
}

/// Takes back what earlier steps did to the scene, and sets the step's own keys. Unsaved work is kept.
fn set_up_scene(run: Res<LessonRun>, mut editor: Editor, mut document: ResMut<Document>, mut notices: ResMut<Notices>) {
    let (Some(beginning), Some(step)) = (&run.beginning, run.step(&editor.scene).cloned()) else { return };
    editor.scene.return_home();
    let mut fresh =
        if document.is_dirty(&editor.scene) { Scene::clone(&editor.scene) } else { Scene::clone(&document.saved) };
    fresh.undo_tasks(document.before_steps());

    let mut set_up = fresh.clone();
    let outcome = if beginning.is_editing_text { Ok(()) } else { set_up.set_up(&step) };
    let had_history = editor.history.can_undo() || editor.history.can_redo();
    editor.commit(if outcome.is_ok() { set_up } else { fresh }, None);
    if !had_history {
        // The user has done nothing yet, so there is nothing for Undo to take back.
        *editor.history = default();
    }
    // A step that did not fit the scene when it was read has a warning already.
    let is_news = editor.scene.differs_beyond_tasks(&document.saved);
    notices
        .set(Activity::BeginningStep, outcome.err().filter(|_| is_news).map(|cause| Diagnostic::from(cause).warning()));
    document.step = if beginning.is_editing_text { None } else { Some(step) };
}

/// Opens the step's tab, and sets its selection, its probe and its split.
fn set_up_window(
    mut commands: Commands,
    run: Res<LessonRun>,
    scene: Res<CurrentScene>,
    active: Res<ActiveScene>,
    mut state: ResMut<UiState>,
    mut viewport: ResMut<Viewport>,
) {
    let Some(step) = run.step(&scene) else { return };
    let setup = &step.setup;
    let wants_probe = matches!(step.goal(), Goal::Probe { .. }) || !setup.probe.is_empty();
    state.tab = match setup.tab {
        StepTab::None if wants_probe => Tab::Probe,
        StepTab::None if !setup.compare.is_empty() => Tab::Compare,
        StepTab::None | StepTab::Material | StepTab::Plot => Tab::Material,
        StepTab::Light => Tab::Light,
        StepTab::Outline => Tab::Outline,
        StepTab::Scene => Tab::Scene,
        StepTab::Probe => Tab::Probe,
        StepTab::Compare => Tab::Compare,
    };
    // In an upright window, the step's text gets the panel's room until the learner has read it.
    state.is_folded = true;
    viewport.shows_difference = false;

    let probed = scene.object_called(&setup.probe).ok();
    let center = probed
        .and_then(|id| active.body(id))
        .map(|body| body.world_from_mesh(0.0).transform_point3(body.bounds().center()));
    commands
        .insert_resource(center.map_or_else(Prober::default, |center| Prober::at_point(center + setup.probe_offset)));
    commands.insert_resource(Selection(scene.item_at(&setup.select).ok().or(probed)));
    commands.insert_resource(Comparison::named(&setup.compare).unwrap_or_default());
    commands.insert_resource(GoalKeys::new(step.goal_keys(&scene), setup.tab == StepTab::Plot));
}

/// Starts a new attempt, and remembers the place.
fn finish_beginning(
    mut run: ResMut<LessonRun>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    mut progress: ResMut<Progress>,
) {
    let Some(beginning) = run.beginning.take() else { return };
    let lesson = progress.lesson_mut(document.source());
    lesson.step = beginning.index;
    lesson.step_count = scene.lesson.steps.len();
    run.begun = Some(beginning);
    run.attempt = Attempt::default();
}

/// Whether the scene or the probe meets the step's goal. The other goals are met by an answer.
fn is_goal_met(step: &Step, scene: &Scene, prober: &Prober) -> bool {
    match step.goal() {
        Goal::None => true,
        Goal::Keys(_) => step.are_keys_right(scene),
        Goal::Probe { object, part } => prober.probe.as_ref().is_some_and(|probe| {
            let wanted = scene.object_called(object).ok().map(Origin::Object);
            probe.surface.as_ref().is_some_and(|surface| Some(surface.origin) == wanted) && probe.is_on(part)
        }),
        Goal::Choice { .. } | Goal::Number { .. } => false,
    }
}
