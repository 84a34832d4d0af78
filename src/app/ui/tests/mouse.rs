//! The mouse in the picture.

use super::*;

#[test]
fn a_click_selects_its_handle_moves_and_a_drag_elsewhere_orbits() {
    let mut window = TestWindow::room();
    let center = window.picture_center();
    let away_from_handles = pos2(100.0, 900.0);
    let camera = window.scene().camera;
    window.click_at(center);
    assert_eq!(window.get::<Selection>().0, window.scene().id_of(Section::Object(0)));

    window.drag(center, Vec2::new(155.0, 0.0));
    assert!(window.scene().objects[0].position.abs_diff_eq(Vec3::new(2.0, 2.0, 0.0), 0.05));
    assert!(window.scene().camera == camera);

    window.drag(away_from_handles, Vec2::new(200.0, 0.0));
    assert!(window.scene().camera.position.x < -3.0);

    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.scene().camera.position.x < -3.0, "Undo passes over looking around");
    assert_eq!(window.scene().objects[0].position.x, 0.0);

    window.drag(away_from_handles, Vec2::new(50.0, 0.0));
    assert!(window.get::<History>().can_redo());
    assert!(!window.is_dirty());
}

#[test]
fn each_hint_goes_once_it_has_been_used() {
    let mut window = TestWindow::room();
    assert!(window.shows("The keys move the globe") && window.shows("Drag to look around"));
    window.drag(pos2(100.0, 900.0), Vec2::new(50.0, 0.0));
    assert!(window.shows("The keys move the globe") && !window.shows("Drag to look around"));

    window.world().resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::KeyD);
    window.settle();
    assert!(!window.shows("The keys move the globe"));
}
