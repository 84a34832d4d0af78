//! The Compare tab says only what is true of its two sides.

use image::ImageFormat;

use super::*;
use crate::app::ui::view::{Dividers, SplitSides};
use crate::app::viewport::{ComparedScene, Viewport};
use crate::cpu::Tracer;
use crate::testing::encoded;
use crate::testing::measure::share_off;

/// A size, in pixels, at which a picture is quick to trace.
const SMALL: UVec2 = UVec2::new(200, 150);

#[test]
fn looking_around_does_not_change_what_a_picture_is_judged_against() {
    let mut window = TestWindow::open(&builtin::source("lesson-shadows"));
    let right_picture = Tracer::new(window.get::<ActiveScene>(), 0.0, SMALL).picture();
    let folder = Folder::new();
    let file = folder.write("right.png", encoded(right_picture, ImageFormat::Png));

    let camera = window.scene().camera;
    window.drag(pos2(100.0, 300.0), Vec2::new(200.0, 0.0));
    assert!(window.scene().camera != camera);

    window.act(Action::UseFile(Purpose::StudentPicture, file));
    window.drag(window.picture_center() - Vec2::X * 200.0, Vec2::new(100.0, 0.0));
    window.until(|window| window.shows("The picture matches the scene."));
    assert!(window.scene().camera == camera);
}

#[test]
fn every_split_of_every_lesson_shows_a_difference_or_says_why_not() {
    for name in builtin::LESSONS {
        let mut window = TestWindow::open(&builtin::source(name));
        for comparison in [Comparison::Shading, Comparison::Specular, Comparison::Linear] {
            window.act(Action::Compare(comparison.clone()));
            let compared = window.get::<ComparedScene>();
            let own_side = compared.own_side(window.get());
            let left = Tracer::new(own_side, 0.0, SMALL).picture();
            let right = Tracer::new(&compared[0], 0.0, SMALL).picture();
            assert_eq!(comparison.why_the_same(own_side, &[&left, &right]).is_some(), left == right, "{name}");

            if name == "lesson-shading" && comparison == Comparison::Shading {
                assert!(share_off(&left, &right, 2) > 0.001);
                let objects = &own_side.scene.objects;
                assert!(objects.iter().all(|object| object.caption.text != "Flat"), "nothing is flat now");
            }
        }
    }
}

#[test]
fn the_compare_tab_says_when_it_leaves_out_the_users_shader() {
    let mut window = TestWindow::open(&builtin::source("lesson-shaders"));
    window.click(&["Compare"]);
    window.act(Action::Compare(Comparison::Renderer));
    assert!(window.shows("The CPU cannot run this scene's shader"));
}

#[test]
fn the_gpus_reading_is_never_the_cpus_number() {
    let mut window = TestWindow::room();
    window.click(&["Compare"]);
    window.act(Action::Compare(Comparison::Renderer));
    window.click_at(window.picture_center() - Vec2::X * 60.0);
    window.until(|window| window.get::<Prober>().probe.is_some());

    let colors = window.world().run_system_cached(|sides: SplitSides| sides.probed_colors()).unwrap();
    let [gpu_color, cpu_color] = colors.unwrap();
    // There is no GPU here, so it has no reading.
    assert!(gpu_color.is_none());
    assert!(cpu_color.is_some());
}

#[test]
fn the_next_scene_starts_with_no_split_and_no_difference() {
    let mut window = TestWindow::room();
    window.click(&["Compare"]);
    window.act(Action::Compare(Comparison::Shading));
    window.click(&["Difference"]);
    window.world().insert_resource(Dividers(vec![0.1]));

    window.act(Action::New);
    window.until(|window| window.scene().objects.len() == 1);
    assert_eq!(*window.get::<Comparison>(), Comparison::None);
    assert!(window.get::<Dividers>().0.is_empty());
    assert!(!window.get::<Viewport>().shows_difference);
}

#[test]
fn a_split_that_starts_while_the_view_is_hidden_gets_its_panes() {
    let mut app = lab(&builtin::source(builtin::DEFAULT));
    app.world_mut().resource_mut::<Viewport>().hidden = true;
    app.insert_resource(Comparison::File(Folder::new().file("mine.png")));
    app.update();
    app.world_mut().resource_mut::<Viewport>().hidden = false;
    app.update();
    assert!(app.world().contains_resource::<crate::app::viewport::StudentPicture>());
}
