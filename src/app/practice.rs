//! Plays the practice game: deals each round, measures how close the player is, judges the answer and keeps the score.
//!
//! A round is opened like any other scene, so the keys, the history and the renderers all work in it as usual.

use bevy::state::app::StatesPlugin;

use super::document::{CurrentScene, Document, History, Open, OpenGenerated};
use super::prelude::*;
use super::progress::Progress;
use super::viewport::Comparison;
use crate::base::wake;
use crate::practice::{Answer, Game, GameCode, GameKind, Round, Task};
use crate::scene::builtin;

pub fn plugin(app: &mut App) {
    app.add_plugins(StatesPlugin).init_state::<PracticePhase>().init_resource::<SceneBeforePractice>();
    app.add_observer(start)
        .add_observer(go_on)
        .add_observer(stop)
        .add_observer(begin_round)
        .add_observer(take_hint)
        .add_observer(judge);
    app.add_systems(OnEnter(PracticePhase::Dealing), deal);
    app.add_systems(OnEnter(PracticePhase::Off), forget_dealt_round);

    let in_round = (show_second_picture, measure_closeness, hand_in_close_fit.run_if(in_state(PracticePhase::Playing)));
    let systems = (end_if_replaced, in_round.chain().run_if(resource_exists::<CurrentRound>)).chain();
    app.add_systems(Update, systems.in_set(AppSystems::Resolve));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PracticePhase {
    #[default]
    Off,
    /// The next round's scene is loading.
    Dealing,
    Playing,
    /// The round is over, and its solution is shown.
    Answered,
}

/// A request to play the game with this code. With none, the last game goes on, or a new one starts.
#[derive(Event)]
pub struct StartPractice(pub Option<GameCode>);

/// A request for the next round. It is ignored until the current one is over.
#[derive(Event)]
pub struct NextRound;

/// A request to go back to the scene that was open before the game.
#[derive(Event)]
pub struct StopPractice {
    /// Whether that may be a lesson, which would open its own tab. If not, the default scene takes its place.
    pub allows_lesson: bool,
}

/// The player's answer to the current round.
#[derive(Event)]
pub struct HandIn(pub Answer);

/// A request for the current round's hint.
#[derive(Event)]
pub struct TakeHint;

/// The round that is on the screen. The resource exists only while there is one.
#[derive(Resource)]
pub struct CurrentRound {
    pub task: Arc<Task>,
    /// The game as it stands while this round is open.
    pub game: Game,
    /// How close the scene is to the target, from 0 to 1, in a round that has one.
    pub closeness: f32,
    /// What has been typed for each channel of a pixel.
    pub typed: [String; 3],
    pub result: Option<RoundResult>,
}

pub struct RoundResult {
    pub answer: Answer,
    /// The points that were won. It is `None` if the round was lost.
    pub points: Option<u32>,
}

/// The round whose scene is loading.
#[derive(Resource)]
struct DealtRound {
    task: Arc<Task>,
    game: Game,
}

#[derive(Resource, Default)]
struct SceneBeforePractice {
    target: Option<Source>,
    is_lesson: bool,
}

/// Asks for a change of phase, and for the frame in which it takes effect.
fn enter(next_phase: &mut NextState<PracticePhase>, phase: PracticePhase) {
    next_phase.set(phase);
    wake();
}

fn start(
    request: On<StartPractice>,
    document: Res<Document>,
    time: Res<Time<Real>>,
    mut progress: ResMut<Progress>,
    mut scene_before: ResMut<SceneBeforePractice>,
    mut next_phase: ResMut<NextState<PracticePhase>>,
) {
    if !document.is_practice() {
        *scene_before = SceneBeforePractice {
            target: Some(document.target.clone()),
            is_lesson: document.saved.lesson != default(),
        };
    } else if request.0.is_none() {
        return;
    }
    let last_code = progress.game().map(|game| game.code);
    let code =
        request.0.or(last_code).unwrap_or_else(|| GameCode::new(GameKind::Mixed, time.elapsed().subsec_micros()));
    progress.turn_to_game(code);
    enter(&mut next_phase, PracticePhase::Dealing);
}

fn go_on(_: On<NextRound>, round: Option<Res<CurrentRound>>, mut next_phase: ResMut<NextState<PracticePhase>>) {
    if round.is_some_and(|round| round.result.is_some()) {
        enter(&mut next_phase, PracticePhase::Dealing);
    }
}

fn stop(
    request: On<StopPractice>,
    mut commands: Commands,
    document: Res<Document>,
    notices: Res<Notices>,
    scene_before: Res<SceneBeforePractice>,
) {
    if document.is_practice() {
        // If the earlier scene has just failed to open, a second try must still lead out of the game.
        let earlier_scene = scene_before
            .target
            .clone()
            .filter(|_| !notices.has(Activity::Opening) && (request.allows_lesson || !scene_before.is_lesson));
        commands.trigger(Open::file(earlier_scene.unwrap_or_else(|| builtin::source(builtin::DEFAULT))));
    }
}

/// Makes the game's next round, and starts to open its scene.
fn deal(mut commands: Commands, progress: Res<Progress>, mut notices: ResMut<Notices>) {
    let Some(&game) = progress.game() else { return };
    let Some(Round { file, task }) = notices.unless_failed(Activity::Opening, Some(Round::deal(&game))) else { return };
    commands.insert_resource(DealtRound { task: task.into(), game });
    commands.trigger(OpenGenerated { target: builtin::practice_round(), file });
}

/// Starts the dealt round once its scene has opened. Any other scene ends the game.
fn begin_round(
    _: On<SceneOpened>,
    mut commands: Commands,
    document: Res<Document>,
    dealt: Option<Res<DealtRound>>,
    mut next_phase: ResMut<NextState<PracticePhase>>,
) {
    let Some(dealt) = dealt.filter(|_| document.is_practice()) else {
        return enter(&mut next_phase, PracticePhase::Off);
    };
    let (task, game) = (dealt.task.clone(), dealt.game);
    commands.insert_resource(CurrentRound { task, game, closeness: 0.0, typed: default(), result: None });
    enter(&mut next_phase, PracticePhase::Playing);
}

/// Takes the round away as soon as its scene is no longer the open one. Saving the scene as a file does that too.
fn end_if_replaced(
    mut commands: Commands,
    document: Res<Document>,
    round: Option<Res<CurrentRound>>,
    mut comparison: ResMut<Comparison>,
    mut next_phase: ResMut<NextState<PracticePhase>>,
) {
    if round.is_some() && !document.is_practice() {
        commands.remove_resource::<CurrentRound>();
        if matches!(*comparison, Comparison::Target(_)) {
            *comparison = Comparison::None;
        }
        enter(&mut next_phase, PracticePhase::Off);
    }
}

fn forget_dealt_round(mut commands: Commands) {
    commands.remove_resource::<DealtRound>();
}

fn show_second_picture(round: Res<CurrentRound>, mut comparison: ResMut<Comparison>) {
    comparison.set_if_neq(round.task.second_picture().cloned().map_or(Comparison::None, Comparison::Target));
}

fn measure_closeness(mut round: ResMut<CurrentRound>, scene: Res<CurrentScene>) {
    if scene.is_changed()
        && let Task::Fit(fitting) = &*round.task
    {
        round.closeness = fitting.closeness(&scene);
    }
}

/// Hands the scene in when it is close enough, and the player has let go. Sweeping through the target does not count.
fn hand_in_close_fit(mut commands: Commands, round: Res<CurrentRound>, history: Res<History>) {
    let answer = Answer::Closeness(round.closeness);
    if !round.task.accepts(&answer) {
        return;
    }
    if history.is_in_gesture() {
        // The gesture ends after this system has run, so there must be another frame.
        wake();
    } else {
        commands.trigger(HandIn(answer));
    }
}

/// The game remembers the hint, so that leaving and coming back does not make it free.
fn take_hint(_: On<TakeHint>, mut round: ResMut<CurrentRound>, mut progress: ResMut<Progress>) {
    round.game.has_hint = true;
    progress.record_game(round.game);
}

/// Scores the round. The game moves on at once, so that leaving and coming back gives no second try.
fn judge(
    hand_in: On<HandIn>,
    round: Option<ResMut<CurrentRound>>,
    phase: Res<State<PracticePhase>>,
    mut progress: ResMut<Progress>,
    mut next_phase: ResMut<NextState<PracticePhase>>,
) {
    let Some(mut round) = round.filter(|round| round.result.is_none() && *phase == PracticePhase::Playing) else {
        return;
    };
    let mut game = round.game;
    let mut points = None;
    if round.task.accepts(&hand_in.0) {
        points = Some(game.win());
    } else {
        game.miss();
    }
    progress.record_game(game);
    round.result = Some(RoundResult { answer: hand_in.0.clone(), points });
    enter(&mut next_phase, PracticePhase::Answered);
}
