//! The handles that turn and scale an object, and aim a spot.

use super::*;
use crate::optics::lighting::LightKind;

/// The room, with one of its objects selected and a tool chosen.
fn with_tool(object: &str, tool: &str) -> TestWindow {
    let mut window = TestWindow::room();
    let id = window.scene().object_called(object).ok();
    window.world().insert_resource(Selection(id));
    window.settle();
    window.click(&[tool]);
    window
}

fn drag_handle(window: &mut TestWindow, name: &str, by: Vec2) {
    window.drag(window.harness.get_by_label(name).rect().center(), by);
}

fn center_of(window: &TestWindow, object: &str) -> Vec3 {
    let body = window.get::<ActiveScene>().body(window.scene().object_called(object).unwrap()).unwrap();
    body.center()
}

#[test]
fn a_ring_turns_the_object_the_way_it_is_dragged_and_that_is_one_edit() {
    let mut window = with_tool("globe", "Turn");
    // The dot of the z ring is at the upper right, so this drag is clockwise, by 28 of the ring's 64 points.
    drag_handle(&mut window, "z", Vec2::splat(20.0));
    let rotation = window.scene().objects[0].rotation;
    assert!(rotation.abs_diff_eq(Vec3::Z * (-23.44 - 25.3), 0.5), "{rotation}");

    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.get::<History>().can_undo());
}

#[test]
fn the_centre_scales_all_axes_and_a_square_scales_one() {
    let mut window = with_tool("far wall", "Scale");
    let center = center_of(&window, "far wall");
    drag_handle(&mut window, "Centre handle", Vec2::new(-29.0, 29.0));
    drag_handle(&mut window, "x", Vec2::new(58.0, 0.0));
    let scale = window.scene().objects[3].scale;
    assert!(scale.abs_diff_eq(Vec3::new(1.0, 0.5, 0.5), 0.01), "{scale}");

    // The wall's origin is far from its centre, and the centre is what stays.
    window.click(&["Turn"]);
    drag_handle(&mut window, "y", Vec2::new(20.0, 0.0));
    assert_ne!(window.scene().objects[3].rotation, Vec3::ZERO);
    assert!(center_of(&window, "far wall").distance(center) < 0.02);
}

#[test]
fn a_spot_is_aimed_at_where_its_ring_is_dropped() {
    let mut window = TestWindow::room();
    let spot = edit(window.world(), None, |scene| scene.add_light(LightKind::Spot));
    window.world().insert_resource(Selection(Some(spot)));
    window.settle();
    let before = window.scene().lights[1].optics;
    let ring = window.harness.get_by_label("Drag to aim the spot").rect().center();

    window.drag(ring, Vec2::new(-90.0, -40.0));
    let moved_ring = window.harness.get_by_label("Drag to aim the spot").rect().center();
    assert!(moved_ring.distance(ring + Vec2::new(-90.0, -40.0)) < 4.0, "{ring} went to {moved_ring}");
    assert_eq!(window.scene().lights[1].optics.position, before.position);
    assert_ne!(window.scene().lights[1].optics.direction, before.direction);
}
