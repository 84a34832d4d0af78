//! The Probe tab, and the point that the probe follows.

use super::*;
use crate::app::viewport::SharedProbe;
use crate::cpu::Tracer;

#[test]
fn the_probe_explains_a_click_and_follows_edits() {
    let mut window = TestWindow::room();
    window.click(&["Probe"]);
    let in_globes_shadow = window.picture_center() + Vec2::new(20.0, 330.0);
    window.click_at(in_globes_shadow);
    assert!(window.shows("Shadow of globe, from bulb"));
    assert!(window.shows("max(N·L, 0) × kd × Ld"));

    edit(window.world(), None, |scene| scene.objects[0].visible = false);
    window.settle();
    assert!(!window.shows("Shadow of"));
    assert!(window.shows("floor"));
}

#[test]
fn the_probed_materials_sliders_stay_beside_its_numbers() {
    let mut window = TestWindow::room();
    window.click(&["Probe", "Picture"]);
    window.until(|window| window.shows("Side view"));
    window.type_into(Role::SpinButton, "Shininess", "77");
    assert_eq!(window.scene().materials[0].optics.shininess, 77.0);
    assert!(window.shows("^77"));
}

#[test]
fn a_shared_probe_lands_on_the_same_point_in_a_view_of_any_shape() {
    let mut window = TestWindow::open(&builtin::source("lesson-shadows"));
    for size in [UVec2::new(800, 600), UVec2::new(1500, 500), UVec2::new(400, 900)] {
        let pixel = size / 2 + UVec2::new(60, 110);
        let theirs = Tracer::new(window.get::<ActiveScene>(), 0.0, size).probe(pixel).surface.unwrap().point;

        let place = (pixel.as_vec2() + 0.5) / size.as_vec2();
        let shared = SharedProbe { place, aspect_ratio: size.x as f32 / size.y as f32 };
        window.world().insert_resource(Prober::default());
        window.world().resource_mut::<Prober>().shared = Some(shared);
        window.until(|window| window.get::<Prober>().probe.is_some());

        let ours = window.get::<Prober>().probe.as_ref().unwrap().surface.as_ref().unwrap().point;
        assert!(ours.distance(theirs) < 0.05, "{size}: {ours} is not {theirs}");
    }
}

#[test]
fn a_probed_point_that_has_become_hidden_is_not_called_a_pixel() {
    let mut window = TestWindow::open(&builtin::source("lesson-shadows"));
    window.click(&["Probe"]);
    window.click_at(window.picture_center());
    window.until(|window| window.get::<Prober>().probe.is_some());

    edit(window.world(), None, |scene| {
        scene.add_object(ShapeKind::Box, None);
        scene.objects.last_mut().unwrap().position = scene.camera.position.lerp(scene.camera.look_at, 0.3);
    });
    window.until(|window| window.shows("The point is out of sight now"));

    let headline = window.harness.get_by_label_contains("The point is out of sight now").rect();
    let picture = window.harness.get_by_label("Picture").rect();
    let right_of_picture = window.harness.ctx.content_rect().with_min_x(picture.right());
    assert!(right_of_picture.contains_rect(headline), "the long headline {headline} does not fit in the panel");
}

#[test]
fn the_sum_is_at_the_top_and_each_term_opens_to_its_formula() {
    let mut window = TestWindow::sized(builtin::DEFAULT, [1366.0, 700.0]);
    window.click(&["Probe", "Picture"]);
    window.until(|window| window.shows("Click a term"));
    let formulas = |window: &TestWindow| window.harness.query_all_by_label_contains("× ks × Ls").count();
    let before = formulas(&window);

    let term = window
        .harness
        .get_all_by(|node| {
            node.role() == Role::Button && node.label().is_some_and(|label| label.starts_with("Specular "))
        })
        .next()
        .unwrap();
    assert!(term.rect().bottom() < 200.0);
    term.click();
    window.settle();
    assert_eq!(formulas(&window), before + 1);
}
