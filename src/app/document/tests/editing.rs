//! Tests of edits, their history, and what counts as unsaved work.

use super::{TestWindow, scene_text};
use crate::app::{document::*, prelude::*};
use crate::scene::builtin;
use crate::testing::{Folder, edit};

#[test]
fn a_gesture_is_one_step_of_history() {
    let mut window = TestWindow::open(&Folder::new().write("a.toml", scene_text(1)));
    for shininess in [2.0, 3.0, 4.0] {
        window.set_shininess(shininess);
    }
    window.world_mut().resource_mut::<History>().end(Gesture::Adjusting);
    window.set_shininess(5.0);

    for (command, shininess, is_dirty) in [(Edit::Undo, 4.0, true), (Edit::Undo, 1.0, false), (Edit::Redo, 4.0, true)] {
        window.trigger(command);
        assert_eq!(window.shininess(), shininess);
        assert_eq!(window.is_dirty(), is_dirty);
    }
}

#[test]
fn an_edit_that_breaks_the_scene_is_refused() {
    let mut window = TestWindow::open(&builtin::source("blank"));
    edit(window.world_mut(), None, |scene| scene.objects[0].scale = Vec3::ZERO);
    assert_eq!(window.get::<Refusal>().0.as_ref().unwrap().cause.key, "zero-scale");
    assert!(!window.is_dirty());
}

#[test]
fn an_edit_made_while_another_scene_loads_is_not_lost() {
    let mut window = TestWindow::open(&builtin::source("blank"));
    // The observer records the interrupted request as a named entity.
    window.app.add_observer(|interrupted: On<Interrupted>, mut commands: Commands| {
        let request = interrupted.0.as_ref().unwrap();
        commands.spawn(Name::new(request.target.file_name()));
    });
    window.world_mut().trigger(Open::file(builtin::source("sphere-chart")));
    window.set_shininess(9.0);
    window.update_until(|window| {
        let world = window.world_mut();
        world.query::<&Name>().iter(world).any(|name| name.as_str() == "sphere-chart.toml")
    });
    assert_eq!(window.shininess(), 9.0);
}

#[test]
fn steering_is_unsaved_work_in_the_users_own_file_wherever_that_is_kept() {
    let dropped = Source::Memory("steering/a.toml".into());
    dropped.write(scene_text(1).as_bytes()).unwrap();
    let folder = Folder::new();
    let on_disk = folder.write("a.toml", scene_text(1));
    let built_in = builtin::source(builtin::DEFAULT);
    for (file, is_work) in [(dropped, true), (on_disk, true), (built_in, false)] {
        let mut window = TestWindow::open(&file);
        edit(window.world_mut(), Some(Gesture::Steering), |scene| scene.objects[0].position.x += 1.0);
        assert_eq!(window.is_dirty(), is_work, "{file}");
    }
}
