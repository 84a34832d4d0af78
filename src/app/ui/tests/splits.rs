//! The Compare tab and the probe say only what is so.

use super::*;
use crate::app::viewport::{ComparedScene, Prober, SharedProbe, Viewport};
use crate::cpu::Tracer;
use crate::testing::{encoded, measure::share_off};

const SMALL: UVec2 = UVec2::new(200, 150);

#[test]
fn looking_around_does_not_change_what_a_picture_is_judged_against() {
    let mut window = Window::open(&builtin::source("lesson-shadows"));
    let right = Tracer::new(window.get::<ActiveScene>(), 0.0, SMALL).picture();
    let folder = Folder::new();
    let picture = folder.write("right.png", encoded(right, image::ImageFormat::Png));
    let camera = window.scene().camera;
    window.drag(pos2(100.0, 300.0), Vec2::new(200.0, 0.0));
    assert!(window.scene().camera != camera);
    window.act(Action::UseFile(Purpose::StudentPicture, picture));
    window.drag(window.middle() - Vec2::X * 200.0, Vec2::new(100.0, 0.0));
    window.until(|window| window.shows("The picture matches the scene."));
    assert!(window.scene().camera == camera);
}

#[test]
fn every_split_of_every_lesson_shows_a_difference_or_says_why_not() {
    for name in builtin::LESSONS {
        let mut window = Window::open(&builtin::source(name));
        for comparison in [Comparison::Shading, Comparison::Specular, Comparison::Linear] {
            window.act(Action::Compare(comparison.clone()));
            let compared = window.get::<ComparedScene>();
            let own = compared.own_side(window.get());
            let [left, right] = [own, &compared[0]].map(|side| Tracer::new(side, 0.0, SMALL).picture());
            assert_eq!(comparison.why_the_same(own, &[&left, &right]).is_some(), left == right, "{name}");
            if name == "lesson-shading" && comparison == Comparison::Shading {
                assert!(share_off(&left, &right, 2) > 0.001);
                assert!(own.scene.objects.iter().all(|object| object.caption.text != "Flat"), "nothing is flat now");
            }
        }
    }
}

#[test]
fn the_compare_tab_says_when_it_leaves_out_the_users_shader() {
    let mut window = Window::open(&builtin::source("lesson-shaders"));
    window.click(&["Compare"]);
    window.act(Action::Compare(Comparison::Renderer));
    assert!(window.shows("The CPU cannot run this scene's shader"));
}

#[test]
fn the_gpus_reading_is_never_the_cpus_number() {
    let mut window = Window::room();
    window.click(&["Compare"]);
    window.act(Action::Compare(Comparison::Renderer));
    window.drag(window.middle() - Vec2::X * 60.0, Vec2::ZERO);
    window.until(|window| window.get::<Prober>().probe.is_some());
    // There is no GPU here, so it has no reading.
    let [gpu, cpu] = window.world().run_system_cached(|sides: view::SplitSides| sides.colors()).unwrap().unwrap();
    assert!(gpu.is_none() && cpu.is_some());
}

#[test]
fn the_next_scene_starts_with_no_split_and_no_difference() {
    let mut window = Window::room();
    window.click(&["Compare"]);
    window.act(Action::Compare(Comparison::Shading));
    window.click(&["Difference"]);
    window.world().insert_resource(view::Dividers(vec![0.1]));
    window.act(Action::New);
    window.until(|window| window.scene().objects.len() == 1);
    assert!(*window.get::<Comparison>() == Comparison::None && window.get::<view::Dividers>().0.is_empty());
    assert!(!window.get::<Viewport>().shows_difference);
}

#[test]
fn a_shared_probe_lands_on_the_same_point_in_a_view_of_any_shape() {
    let mut window = Window::open(&builtin::source("lesson-shadows"));
    for size in [UVec2::new(800, 600), UVec2::new(1500, 500), UVec2::new(400, 900)] {
        let pixel = size / 2 + UVec2::new(60, 110);
        let theirs = Tracer::new(window.get::<ActiveScene>(), 0.0, size).probe(pixel).surface.unwrap().point;
        let place = (pixel.as_vec2() + 0.5) / size.as_vec2();
        let shared = Some(SharedProbe { place, shape: size.x as f32 / size.y as f32 });
        window.world().insert_resource(Prober::default());
        window.world().resource_mut::<Prober>().shared = shared;
        window.until(|window| window.get::<Prober>().probe.is_some());
        let ours = window.get::<Prober>().probe.as_ref().unwrap().surface.as_ref().unwrap().point;
        assert!(ours.distance(theirs) < 0.05, "{size}: {ours} is not {theirs}");
    }
}

#[test]
fn a_probed_point_that_has_become_hidden_is_not_called_a_pixel() {
    let mut window = Window::open(&builtin::source("lesson-shadows"));
    window.click(&["Probe"]);
    window.drag(window.middle(), Vec2::ZERO);
    window.until(|window| window.get::<Prober>().probe.is_some());
    edit(window.world(), None, |scene| {
        scene.add_object(ShapeKind::Box, None);
        scene.objects.last_mut().unwrap().position = scene.camera.position.lerp(scene.camera.look_at, 0.3);
    });
    window.until(|window| window.shows("The point is out of sight now"));
}
