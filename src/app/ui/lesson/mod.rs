//! Runs the open lesson: it sets each step up, checks its goal, and turns the pages. `dock.rs` shows it.

mod answers;
mod dock;
mod goal_keys;

use bevy_egui::egui::Ui;
pub use goal_keys::GoalKeys;

use super::dispatch::ActionSystems;
use super::text_editor::TextEditor;
use super::{Action, Tab, UiState};
use crate::app::document::{CurrentScene, Document, Edit, Editor, History, LessonFolder, Selection, Text};
use crate::app::prelude::*;
use crate::app::progress::Progress;
use crate::app::viewport::{Comparison, GlslReview, Prober, Viewport};
use crate::review::Verdict;
use crate::scene::step::{Goal, Setup, StepTab};
use crate::scene::{Origin, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((per_scene::<LessonRun>, per_scene::<GoalKeys>));
    app.init_resource::<NextEntry>().add_observer(turn_page).add_observer(restart_after_revert);
    let begin = (choose_step, (set_up_scene, set_up_window).chain().run_if(has_pending_setup), finish_setup).chain();
    app.add_systems(Update, begin.after(ActionSystems::EditScene).in_set(AppSystems::Act));
}

/// Shows the open lesson, if there is one.
pub fn show(world: &mut World, ui: &mut Ui) {
    super::run(world, ui, check_goal);
    super::run(world, ui, dock::show);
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
    applied_setup: Option<StepSetup>,
    /// The step that is being set up in this frame.
    pending_setup: Option<StepSetup>,
    attempt: Attempt,
    is_dock_folded: bool,
}

/// The lesson that Next or Previous is opening, and the step at which to enter it.
#[derive(Resource, Default)]
struct NextEntry(Option<(Source, usize)>);

/// All that decides how the scene and the window are set up.
#[derive(Clone, PartialEq)]
struct StepSetup {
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
    has_new_feedback: bool,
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
        self.applied_setup = None;
        self.attempt = Attempt::default();
    }
}

/// Reverting drops the step's own keys too, so the step must be set up again.
fn restart_after_revert(edit: On<Edit>, mut run: ResMut<LessonRun>) {
    if *edit == Edit::Revert {
        run.applied_setup = None;
    }
}

fn turn_page(
    turn: On<TurnPage>,
    mut run: ResMut<LessonRun>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    lesson_folder: Res<LessonFolder>,
    mut next_entry: ResMut<NextEntry>,
    mut actions: MessageWriter<Action>,
) {
    let [previous_lesson, next_lesson] = lesson_folder.neighbours(document.source());
    let (step, lesson, entry_step) = match *turn {
        TurnPage::Forward => (run.index.map(|index| index + 1), next_lesson, 0),
        TurnPage::Back => (run.index.and_then(|index| index.checked_sub(1)), previous_lesson, usize::MAX),
    };
    match step.filter(|index| *index < scene.lesson.steps.len()) {
        Some(index) => run.go_to(index),
        None => {
            next_entry.0 = lesson.clone().map(|lesson| (lesson, entry_step));
            actions.write_batch(lesson.map(Action::open));
        }
    }
}

/// Decides which step is shown, and whether it must be set up. A lesson that is not reached by turning a page opens
/// where it was left, unless it is finished.
fn choose_step(
    mut run: ResMut<LessonRun>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    progress: Res<Progress>,
    text_editor: Res<TextEditor>,
    mut next_entry: ResMut<NextEntry>,
) {
    let Some(last_index) = scene.lesson.steps.len().checked_sub(1) else {
        run.index = None;
        return;
    };
    let left_at =
        || progress.lesson(document.source()).filter(|lesson| !lesson.is_finished()).map_or(0, |lesson| lesson.step);
    let entered_at = || next_entry.0.take().filter(|(lesson, _)| lesson == document.source()).map(|(_, step)| step);
    let index = run.index.or_else(entered_at).unwrap_or_else(left_at).min(last_index);
    run.index = Some(index);

    let is_editing_text = text_editor.open == Some(Text::Scene);
    let wanted = StepSetup { index, setup: scene.lesson.steps[index].setup.clone(), is_editing_text };
    if run.applied_setup.as_ref() != Some(&wanted) {
        run.pending_setup = Some(wanted);
    }
}

fn has_pending_setup(run: Res<LessonRun>) -> bool {
    run.pending_setup.is_some()
}

/// Takes back what the last step did to the scene, and sets this step's own keys. Other unsaved work is kept.
fn set_up_scene(run: Res<LessonRun>, mut editor: Editor, mut document: ResMut<Document>, mut notices: ResMut<Notices>) {
    let (Some(pending), Some(step)) = (&run.pending_setup, run.step(&editor.scene).cloned()) else { return };
    editor.scene.return_home();
    let has_work = document.is_dirty(&editor.scene);
    let mut fresh = if has_work { Scene::clone(&editor.scene) } else { Scene::clone(&document.saved) };
    if let Some(last_step) = &document.step {
        fresh.reset_step_keys(last_step, document.before_steps());
    }

    let mut set_up = fresh.clone();
    let outcome = if pending.is_editing_text { Ok(()) } else { set_up.set_up(&step) };
    editor.commit(if outcome.is_ok() { set_up } else { fresh }, None);
    if !has_work {
        // Undo must not take the setup back, which could even solve the step.
        *editor.history = default();
    }
    // A step that did not fit the scene when it was read has a warning already.
    let problem = outcome.err().filter(|_| has_work).map(|cause| Diagnostic::from(cause).warning());
    notices.set(Activity::BeginningStep, problem);
    document.step = if pending.is_editing_text { None } else { Some(step) };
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
        StepTab::None if scene.glsl.is_in_use() => Tab::Homework,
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
    state.is_panel_folded = true;
    state.scroll_generation += 1;
    viewport.shows_difference = false;

    let probed = scene.object_called(&setup.probe).ok();
    let center = probed.and_then(|id| active.body(id)).map(|body| body.center());
    commands
        .insert_resource(center.map_or_else(Prober::default, |center| Prober::at_point(center + setup.probe_offset)));
    commands.insert_resource(Selection(scene.item_at(&setup.select).ok().or(probed)));
    commands.insert_resource(Comparison::named(&setup.compare).unwrap_or_default());
    commands.insert_resource(GoalKeys::new(step.goal_keys(&scene), setup.tab == StepTab::Plot));
}

/// Starts a new attempt, and remembers the place.
fn finish_setup(
    mut run: ResMut<LessonRun>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    mut progress: ResMut<Progress>,
) {
    let Some(pending) = run.pending_setup.take() else { return };
    let lesson = progress.lesson_mut(document.source());
    lesson.step = pending.index;
    lesson.step_count = scene.lesson.steps.len();
    run.applied_setup = Some(pending);
    run.attempt = Attempt::default();
}

/// Checks the goals that need no answer, and remembers each step that has been solved.
fn check_goal(
    InMut(ui): InMut<Ui>,
    mut run: ResMut<LessonRun>,
    scene: Res<CurrentScene>,
    document: Res<Document>,
    prober: Res<Prober>,
    (history, review): (Res<History>, Res<GlslReview>),
    mut progress: ResMut<Progress>,
) {
    let (Some(step), Some(StepSetup { index, is_editing_text, .. })) = (run.step(&scene), run.applied_setup.clone())
    else {
        return;
    };
    // A value that is only passed on the way, by a drag or by typing, does not count. Nor does a scene that is being
    // edited as text, since that lacks the step's own keys.
    let is_dragging_probe = ui.input(|input| input.pointer.any_down());
    let is_adjusting = (history.is_in_gesture() && step.goal() != Goal::RepairedGlsl) || is_dragging_probe;
    if !is_adjusting
        && !is_editing_text
        && !run.attempt.outcome.is_final()
        && is_goal_met(step, &scene, &prober, &review)
    {
        run.attempt.outcome = Outcome::Right;
        run.attempt.has_new_feedback = true;
    }

    let is_recorded = progress.lesson(document.source()).is_some_and(|lesson| lesson.solved.contains(&index));
    if run.attempt.outcome == Outcome::Right && !is_recorded {
        progress.lesson_mut(document.source()).solved.insert(index);
    }
}

/// Whether the scene, the probe or the review meets the step's goal. The other goals are met by an answer.
fn is_goal_met(step: &Step, scene: &Scene, prober: &Prober, review: &GlslReview) -> bool {
    match step.goal() {
        Goal::None => true,
        Goal::Keys(_) => step.are_keys_right(scene),
        Goal::Probe { object, part } => prober.probe.as_ref().is_some_and(|probe| {
            let wanted = scene.object_called(object).ok().map(Origin::Object);
            probe.surface.as_ref().is_some_and(|surface| Some(surface.origin) == wanted) && probe.is_on(part)
        }),
        Goal::RepairedGlsl => review.current(scene).is_some_and(|answer| answer.review.verdict == Verdict::Matches),
        Goal::Choice { .. } | Goal::Number { .. } => false,
    }
}
