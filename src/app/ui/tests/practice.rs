//! The practice game, played through its panel.

use super::*;
use crate::app::document::Gesture;
use crate::app::practice::{CurrentRound, PracticePhase};
use crate::app::progress::Progress;
use crate::app::ui::ActiveDialog;
use crate::practice::Task;

fn phase(window: &TestWindow) -> PracticePhase {
    **window.get::<State<PracticePhase>>()
}

fn wait_for_round(window: &mut TestWindow) {
    window.until(|window| phase(window) == PracticePhase::Playing);
}

fn playing(code: &str) -> TestWindow {
    let mut window = TestWindow::open(&builtin::source("materials"));
    window.act(Action::Practise(code.parse().ok()));
    wait_for_round(&mut window);
    window
}

/// Answers the round rightly, as far as possible through the panel.
fn win(window: &mut TestWindow) {
    match &*window.get::<CurrentRound>().task.clone() {
        Task::Fit(fitting) => edit(window.world(), None, |scene| {
            for knob in &fitting.knobs {
                knob.set(scene, knob.get(&fitting.target).unwrap());
            }
        }),
        Task::NameMistake(question) => window.click(&[&question.choices[question.right_index].title()]),
        Task::WorkOutPixel(question) => {
            window.type_into(Role::TextInput, "Your answer", &format!("{:.2}", question.color.x));
        }
    }
    window.until(|window| window.shows("Right!"));
}

#[test]
fn a_mixed_game_has_every_kind_of_round_and_keeps_the_score() {
    let mut window = playing("mixed-7");
    for task in ["looks like the target", "One mistake", "shadow fills the outline", "Work out the grey"] {
        assert!(window.shows(task), "{task}");
        window.press(Modifiers::NONE, Key::PageDown);
        assert!(window.shows(task), "a round cannot be skipped");
        win(&mut window);
        window.press(Modifiers::NONE, Key::PageDown);
        wait_for_round(&mut window);
    }
    assert!(["Round 5", "Level 2", "Score 52", "Best streak 4"].iter().all(|text| window.shows(text)));

    window.click(&["Show the answer"]);
    assert!(window.shows("The target has") && window.shows("Streak 0") && window.shows("Best streak 4"));
}

#[test]
fn a_wrong_answer_is_explained_and_cannot_be_taken_back_by_leaving() {
    let mut window = playing("pixels-7");
    window.type_into(Role::TextInput, "Your answer", "128");
    assert!(window.shows("Type a number from 0 to 1") && phase(&window) == PracticePhase::Playing);
    window.type_into(Role::TextInput, "Your answer", "0.99");
    assert!(window.shows("Not this time") && window.shows("max(N·L, 0) × kd × Ld"));

    window.click(&["Try another"]);
    wait_for_round(&mut window);
    window.click(&["Hint", "Leave"]);
    window.until(|window| window.get::<Document>().target == builtin::source("materials"));
    assert_eq!((phase(&window), window.get::<Comparison>()), (PracticePhase::Off, &Comparison::None));
    window.click(&["Practise"]);
    wait_for_round(&mut window);
    assert!(window.shows("Round 1, again") && window.get::<CurrentRound>().game.has_hint);
}

#[test]
fn passing_through_the_target_does_not_win_until_the_player_lets_go() {
    let mut window = playing("match-7");
    let task = window.get::<CurrentRound>().task.clone();
    let Task::Fit(fitting) = &*task else { panic!("this is no match") };
    let center = window.picture_center();
    window.harness.drag_at(center);
    window.settle();
    edit(window.world(), Some(Gesture::Adjusting), |scene| {
        scene.materials.clone_from(&fitting.target.materials);
        scene.lights.clone_from(&fitting.target.lights);
    });
    window.settle();
    assert!(window.shows("100% close") && phase(&window) == PracticePhase::Playing);

    window.harness.drop_at(center);
    window.until(|window| window.shows("Right!"));
}

#[test]
fn another_game_is_joined_by_its_code_and_the_first_one_is_kept() {
    let mut window = playing("mistakes-7");
    win(&mut window);
    window.click(&["Kind of game, and class code"]);
    window.type_into(Role::TextInput, "Join", "pixel 12");
    assert!(window.shows("A class code looks like"));
    window.type_into(Role::TextInput, "Join", "pixels 12");
    window.until(|window| window.shows("Work out the grey") && window.shows("Score 0"));

    window.act(Action::Practise("mistakes-7".parse().ok()));
    window.until(|window| window.shows("Round 2") && window.shows("Score 10"));
}

#[test]
fn practice_asks_about_unsaved_work_and_leaves_none_of_its_own() {
    let mut window = TestWindow::open(&builtin::source("lesson-terms"));
    window.click(&["Outline", "Add…", "Torus", "Practise"]);
    window.click(&[&tr("unsaved-discard")]);
    wait_for_round(&mut window);
    win(&mut window);

    window.click(&["Check my homework"]);
    window.until(|window| window.shows("Your program's picture") && phase(window) == PracticePhase::Off);
    assert!(window.get::<ActiveDialog>().is_none());
    assert_eq!(window.get::<Progress>().best_streak, 1);
}

#[test]
fn saving_a_round_or_dropping_a_file_ends_the_game() {
    let folder = Folder::new();
    let mut window = playing("match-7");
    window.act(Action::UseFile(Purpose::SaveAs(None), folder.file("round.toml")));
    window.until(|window| phase(window) == PracticePhase::Off && window.shows("Outline"));
    assert_eq!(*window.get::<Comparison>(), Comparison::None);

    let mut window = playing("match-7");
    window.drop_files([folder.write("mine.png", plain_png(2, [9; 3]))]);
    window.until(|window| phase(window) == PracticePhase::Off);
}
