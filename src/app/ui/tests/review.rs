//! The review of a student's GLSL.

use super::*;
use crate::app::viewport::GlslReview;

const VERTEX: &str = include_str!("../../../../tests/shaders/world.vert");
const FRAGMENT: &str = include_str!("../../../../tests/shaders/world.frag");
const RIGHT: &str = "compute the textbook's lighting";
const WRONG: &str = "This change to line 17 makes it match";

fn faulty() -> String {
    FRAGMENT.replace("reflect(-L", "reflect(L")
}

/// Drops a pair of shaders on the room, and waits for this verdict.
fn window_with(folder: &Folder, fragment: &str, verdict: &str) -> TestWindow {
    let mut window = TestWindow::open(
        &folder.write("scene.toml", "[[light]]\nposition = [3, 4, 5]\n[[object]]\nshape = 'sphere'\nradius = 3"),
    );
    window.drop_files([folder.write("a.frag", fragment), folder.write("a.vert", VERTEX)]);
    window.until(|window| window.shows(verdict) && matches!(window.get::<Comparison>(), Comparison::Glsl(_)));
    window.until(|window| !window.get::<GlslReview>().is_working());
    window.settle();
    window
}

#[test]
fn a_change_is_tried_in_the_editor_and_never_written_to_the_students_file() {
    let folder = Folder::new();
    let mut window = window_with(&folder, &faulty(), WRONG);
    assert!(window.shows("+ vec3 R = reflect(-L, N);"));
    window.click(&["Try this change"]);
    window.until(|window| window.shows(RIGHT));
    assert_eq!(window.editor_text(), FRAGMENT);
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(folder.file("a.frag").read_text(u64::MAX).unwrap(), faulty());
    window.click(&["Close"]);
    window.press(Modifiers::COMMAND, Key::Z);
    window.until(|window| window.shows(WRONG));
}

#[test]
fn a_saved_file_is_reviewed_again_and_the_last_good_shaders_stay_while_it_does_not_compile() {
    let folder = Folder::new();
    let mut window = window_with(&folder, &faulty(), WRONG);
    folder.write("a.frag", FRAGMENT.replace("(-L, N);", "(-L, N)"));
    window.until(|window| window.shows("a.frag, line 17") && window.shows("cannot be run"));
    assert!(window.get::<GlslReview>().drawing.is_some());
    folder.write("a.frag", FRAGMENT);
    window.until(|window| window.shows(RIGHT));
    window.click(&["Stop"]);
    window.until(|window| *window.get::<Comparison>() == Comparison::None && window.shows("Choose shaders"));
}

#[test]
fn a_chosen_role_changes_the_verdict_and_is_saved_with_the_scene() {
    let folder = Folder::new();
    let mut window = window_with(
        &folder,
        &FRAGMENT.replace("0.1 *", "0.1 * dim *").replace("out vec4", "uniform float dim; out vec4"),
        RIGHT,
    );
    window.click(&["Inputs"]);
    window.type_into(Role::SpinButton, "dim", "0.25");
    window.harness.get_by_role_and_label(Role::ComboBox, "lightPos").click();
    window.settle();
    window.click(&["the light's position in eye space"]);
    window.until(|window| window.shows("makes it match"));
    window.press(Modifiers::COMMAND, Key::S);

    let window = TestWindow::open(&folder.file("scene.toml"));
    let glsl = &window.scene().glsl;
    assert_eq!((&glsl.bindings[..], glsl.values["dim"]), (&["lightPos=light-position-in-eye".to_owned()][..], 0.25));
    assert_eq!(glsl.files, ["a.vert", "a.frag"].map(|name| Some(folder.file(name))));
}

#[test]
fn a_click_shows_the_values_of_the_lines_with_their_marks() {
    let folder = Folder::new();
    let mut window = window_with(&folder, &faulty(), WRONG);
    window.click_at(window.picture_center() + Vec2::new(20.0, 0.0));
    window.until(|window| window.shows("vec3 R = reflect(L, N);") && window.shows("−R in world"));
}

#[test]
fn pasted_shaders_are_reviewed_and_the_missing_one_is_asked_for() {
    let mut window = TestWindow::room();
    window.click(&["Check my homework", "Paste them"]);
    window.replace_editor_text(VERTEX);
    window.until(|window| window.shows("its fragment shader is missing"));
    window.click(&["Fragment GLSL"]);
    window.replace_editor_text(FRAGMENT);
    window.until(|window| window.shows(RIGHT));
}
