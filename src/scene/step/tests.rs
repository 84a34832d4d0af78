//! Tests of reading, checking and saving steps.

use super::condition::Condition;
use super::*;
use crate::scene::{builtin, read::SceneFile};
use crate::testing::parse;

const BALL: &str = "material.clay.shininess = 8\n[[object]]\nname = 'ball'\nshape = 'sphere'\nposition = [1, 2, 3]\n";

fn read(step: &str) -> crate::base::Result<SceneFile> {
    SceneFile::parse(builtin::source("test"), format!("{BALL}[[step]]\n{step}"))
}

#[test]
fn a_condition_takes_a_value_a_range_or_one_number_of_a_vector() {
    let scene = parse(BALL);
    for (text, expected) in [
        ("material.clay.shininess=8", true),
        ("material.clay.shininess = 7.5..8", true),
        ("material.*.shininess=9..", false),
        ("object.ball.position=..3", true),
        ("object.ball.position=2..", false),
        ("object.ball.position.y=2..2.5", true),
        ("object.ball.scale.z=1..1", true),
        ("object.ball.position.z=3", true),
        ("object.0.name=a..b", false),
        ("object.ball.visible=false", false),
        ("lighting.shading=Per-Pixel", true),
        ("lighting.sliders.x=0..", false),
    ] {
        assert_eq!(Condition::parse(text).unwrap().holds(&scene), Ok(expected), "{text}");
    }
}

#[test]
fn a_faulty_step_is_refused_at_its_line() {
    for (step, cause, line) in [
        ("choices = ['a', 'b']", "missing-key", 6),
        ("choices = ['a', 'b']\nanswer = 3", "out-of-range", 8),
        ("choices = ['a', 'b']\nanswer = 1\nchoices_zh = ['甲']", "step-choice-count", 9),
        ("answer = 2", "step-answer-without-choices", 7),
        ("probed = 'ball'\nanswer_between = [1, 2]", "step-two-goals", 8),
        ("answer_between = [2, 1]", "interval-inverted", 7),
        ("until = 'camera.fov'", "condition-syntax", 7),
        ("compare = 'shadoes'", "unknown-choice", 7),
        ("compare = 'Gamma'", "step-split-spelling", 7),
    ] {
        let problem = read(step).unwrap_err();
        assert_eq!((problem.cause.key, problem.place.unwrap().line), (cause, line), "{step}");
    }
}

#[test]
fn a_step_that_does_not_fit_its_scene_opens_with_a_warning_at_its_line() {
    for (step, cause) in [
        ("set = 'object.bal.radius=2'", "set-no-such-item"),
        ("set = 'material.clay.texture=mine.png'", "step-cannot-set"),
        ("set = 'step.0.text=a'", "step-cannot-set"),
        ("select = 'camera'", "step-select-syntax"),
        ("probed = 'cube'", "set-no-such-item"),
        ("until = 'camera.fow=1..2'", "unknown-key"),
        ("until = 'camera.fov=a..b'", "expected-number"),
        ("until = 'lighting.shading=1..2'", "condition-not-number"),
        ("until = 'material.clay.shininess=..8'", "step-already-met"),
    ] {
        let file = read(step).unwrap();
        let found: Vec<_> =
            file.warnings_for(&file.scene).map(|it| (it.cause.key, it.place.clone().unwrap().line)).collect();
        assert_eq!(found, [(cause, 7)], "{step}");
    }
}

#[test]
fn steps_keep_their_text_when_saved_and_survive_being_written_afresh() {
    let file = read("# Ask first.\nuntil = 'camera.fov=..9' # zoom\n[[step]]\nanswer_between = [-1, 0]\n").unwrap();
    assert!(
        file.rewritten(&file.scene, file.source.clone()).text.ends_with(file.text.split_once("[[object]]").unwrap().1)
    );
    assert_eq!(parse(&SceneFile::standalone(&file.scene).text), file.scene);
    assert_eq!(file.scene.lesson.steps[1].goal(), Goal::Number { min: -1.0, max: 0.0 });
}

#[test]
fn only_the_keys_that_steps_name_are_tasks() {
    let saved = read("set = 'camera.fov=30'\nuntil = 'object.ball.position.x=5..'").unwrap().scene;
    let step = &saved.lesson.steps[0];
    let mut scene = saved.clone();
    scene.set_up(step).unwrap();
    scene.objects[0].position.x = 6.0;
    assert!(step.are_keys_right(&scene) && !scene.differs_beyond_step_keys(step, &saved));

    scene.remove_setup_and_solution(step, &saved);
    assert_eq!((scene.camera.fov, scene.objects[0].position.x), (60.0, 1.0));
    scene.materials[0].optics.shininess = 9.0;
    assert!(scene.differs_beyond_step_keys(step, &saved) && !scene.differs_in_structure(&saved));
    scene.objects.clear();
    assert!(scene.differs_in_structure(&saved));
}
