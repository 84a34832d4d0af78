//! The lessons and the help.

use super::*;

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
    window.click(&["Lessons", "Week 2"]);
    window.until(|window| window.shows("Week 2") && !window.shows("Previous"));
}

#[test]
fn the_help_menu_explains_the_symbols() {
    let mut window = TestWindow::room();
    window.click(&["Help", "Symbols"]);
    assert!(window.shows("Halfway between L and V"));
}
