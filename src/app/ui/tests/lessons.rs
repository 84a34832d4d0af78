//! The lessons and the help.

use super::*;
use crate::app::progress::Progress;
use crate::app::ui::ActiveDialog;
use crate::app::viewport::{GlslReview, Viewport};
use crate::cpu::Tracer;
use crate::scene::step::Goal;
use crate::scene::{Origin, Step};

/// Clicks the first pixel, of a coarse grid, that meets the goal of a probe.
fn click_what_is_asked_for(window: &mut TestWindow, step: &Step) {
    let Goal::Probe { object, part } = step.goal() else { panic!("the goal is no probe") };
    let size = window.get::<Viewport>().size;
    let tracer = Tracer::new(window.get::<ActiveScene>(), 0.0, size);
    let wanted = Origin::Object(window.scene().object_called(object).unwrap());
    let is_right = |pixel: UVec2| {
        let probe = tracer.probe(pixel);
        probe.surface.as_ref().is_some_and(|surface| surface.origin == wanted) && probe.is_on(part)
    };
    // A finger must be able to hit it, so the pixels around it must be right too.
    let mut grid = (1..size.y / 6).flat_map(|row| (1..size.x / 6).map(move |column| UVec2::new(column, row) * 6));
    let pixel = grid.find(|pixel| [*pixel, pixel - 4, pixel + 4].into_iter().all(is_right)).unwrap();
    let corner = window.harness.get_by_label("Picture").rect().min;
    window.click_at(corner + Vec2::new(pixel.x as f32, pixel.y as f32));
}

/// Gives each key of a goal a value that meets its condition. The panel that is open must show the first key.
fn set_what_is_asked_for(window: &mut TestWindow, step: &Step) {
    let Goal::Keys(conditions) = step.goal() else { panic!("the goal is not about keys") };
    let (section, key) = step.goal_keys(window.scene()).remove(0);
    let is_slider = conditions[0].starts_with("lighting.sliders");
    let label = if is_slider { key } else { tr(&format!("{}-{key}", section.key())) };
    assert!(window.shows(&label), "{label} is not shown");

    for condition in conditions {
        let (path, value) = condition.split_once('=').unwrap();
        let value = value.split("..").find(|end| !end.is_empty()).unwrap();
        let assignment = match path.rsplit_once('.').unwrap() {
            (path, "x" | "y") => format!("{path}=[{value}, {value}, 0]"),
            _ => format!("{path}={value}"),
        };
        edit(window.world(), None, |scene| {
            *scene = scene.clone().overridden(&[assignment], &Source::nowhere()).unwrap()
        });
    }
}

/// Types the repair that the review has found. Until it is asked for, the panel must not give the line away.
fn repair_what_the_review_names(window: &mut TestWindow) {
    window.until(|window| {
        window.shows("Show me the line") && window.get::<GlslReview>().current(window.scene()).is_some()
    });
    assert!(!window.shows("Try this change") && !window.shows(", line "));
    let (request, answer) = window.get::<GlslReview>().latest.clone().unwrap();
    let file = answer.review.causes[0].line.file;
    window.act(Action::EditText([Text::Vertex, Text::Fragment][file]));
    window.replace_editor_text(&request.with_changes(&answer.review.changes).files[file].text);
    window.click(&["Close"]);
}

#[test]
fn every_step_of_every_lesson_can_be_solved_and_page_down_leads_through_them_all() {
    let mut window = TestWindow::sized(builtin::LESSONS[0], [1366.0, 700.0]);
    for name in builtin::LESSONS {
        window.until(|window| window.get::<Document>().target == builtin::source(name));
        for step in window.scene().lesson.steps.clone() {
            window.until(|window| window.shows(&step.task.text));
            assert!(!window.shows("Right!"), "{}", step.task.text);
            match step.goal() {
                Goal::Choice { right_index } => {
                    window.press(Modifiers::NONE, [Key::Num1, Key::Num2, Key::Num3][right_index])
                }
                Goal::Number { min, max } => {
                    window.type_into(Role::TextInput, "Your answer", &min.midpoint(max).to_string())
                }
                Goal::Probe { .. } => click_what_is_asked_for(&mut window, &step),
                Goal::RepairedGlsl => repair_what_the_review_names(&mut window),
                Goal::Keys(_) | Goal::None => set_what_is_asked_for(&mut window, &step),
            }
            window.until(|window| window.shows("Right!") && window.shows(&step.explanation.text));
            window.press(Modifiers::NONE, Key::PageDown);
            assert!(window.get::<ActiveDialog>().is_none(), "{}", step.task.text);
        }
        assert!(window.get::<Progress>().lesson(&builtin::source(name)).unwrap().is_finished(), "{name}");
    }
}

const OWN_LESSON: &str = "format = 1
[lesson]
title = 'Mine'
[material.a]
shininess = 4
[[step]]
task = 'One or two?'
choices = ['One', 'Two']
answer = 2
hint = 'It is even.'
explanation = 'Two it is.'
[[step]]
task = 'Raise it.'
set = 'camera.fov=30'
until = 'material.a.shininess=50..'
";

#[test]
fn a_wrong_answer_leads_to_the_hint_and_a_shown_answer_earns_no_tick() {
    let file = Folder::new();
    let file = file.write("a.toml", OWN_LESSON);
    let mut window = TestWindow::open(&file);
    window.click(&["One", "Hint"]);
    assert!(window.shows("Not quite") && window.shows("It is even.") && !window.shows("Two it is."));
    window.click(&["Show the answer"]);
    assert!(window.shows("Two it is.") && !window.shows("Right!"));
    assert_eq!(window.get::<Progress>().lesson(&file).unwrap().solved_count(), 0);
}

#[test]
fn a_task_is_not_unsaved_work_a_steps_own_values_are_not_saved_and_the_place_is_kept() {
    let folder = Folder::new();
    let file = folder.write("a.toml", OWN_LESSON);
    let mut window = TestWindow::open(&file);
    window.click(&["Next"]);
    assert_eq!(window.scene().camera.fov, 30.0);
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(file.read_text(999).unwrap(), OWN_LESSON);

    window.type_into(Role::SpinButton, "Shininess", "60");
    assert!(window.shows("Right!") && !window.is_dirty());
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(file.read_text(999).unwrap(), OWN_LESSON, "the solution is not saved either");
    window.act(Action::New);
    window.until(|window| window.scene().lesson == default());
    window.act(Action::open(file));
    window.until(|window| window.shows("Raise it."));

    window.click(&["Flat"]);
    assert!(window.is_dirty(), "the author's other edits are work");
}

#[test]
fn a_folder_of_lessons_is_a_course_in_the_order_of_their_numbers() {
    let folder = Folder::new();
    for number in [2, 10, 9] {
        folder.write(&format!("{number}.toml"), format!("lesson.title = 'Week {number}'"));
    }
    let scene_without_lesson = folder.write("3.toml", "camera.fov = 30");

    let mut window = TestWindow::open(&scene_without_lesson.folder());
    for (button, title) in [("Next", "Week 9"), ("Next", "Week 10"), ("Previous", "Week 9")] {
        window.until(|window| window.shows(button));
        // Looking around is not an edit, so no question is asked about it.
        window.drag(window.picture_center(), Vec2::splat(40.0));
        window.click(&[button]);
        window.until(|window| window.scene().lesson.card.title == title);
    }
    window.click(&["Learn", "Week 2"]);
    window.until(|window| window.shows("Week 2") && !window.shows("Previous"));
}

#[test]
fn the_help_menu_explains_the_symbols() {
    let mut window = TestWindow::room();
    window.click(&["Help", "Symbols"]);
    assert!(window.shows("Halfway between L and V"));
}

#[test]
fn neither_undo_nor_revert_nor_the_text_editor_solves_a_step_whose_goal_is_the_files_own_value() {
    let mut window = TestWindow::open(&builtin::source("lesson-linear"));
    window.click(&["Step 4"]);
    for action in [Action::Edit(Edit::Undo), Action::Edit(Edit::Revert), Action::EditText(Text::Scene)] {
        window.act(action.clone());
        assert!(!window.shows("Right!"), "{action:?}");
    }
}

#[test]
fn an_authors_edit_of_a_key_that_only_a_later_step_checks_is_work() {
    let folder = Folder::new();
    let mut window = TestWindow::open(&folder.write("a.toml", OWN_LESSON));
    window.type_into(Role::SpinButton, "Shininess", "9");
    window.click(&["Next"]);
    assert_eq!(window.scene().materials[0].optics.shininess, 9.0);
}

#[test]
fn turning_pages_goes_through_every_step_even_of_a_lesson_that_was_left_midway() {
    let mut window = TestWindow::open(&builtin::source(builtin::LESSONS[1]));
    let first_task = window.scene().lesson.steps[0].task.text.clone();
    window.click(&["Step 3"]);
    window.act(Action::open(builtin::source(builtin::LESSONS[0])));
    window.until(|window| window.shows("Step 5"));
    window.click(&["Step 5", "Next lesson"]);
    window.until(|window| window.shows(&first_task));
    window.press(Modifiers::NONE, Key::PageUp);
    window.until(|window| window.shows("like chalk"));
}
