//! An export is not lost by leaving the scene, and does not destroy an input.

use super::*;
use crate::app::ui::dialogs::{ActiveDialog, Dialog};
use crate::app::viewport::Viewport;
use crate::base::limits;

#[test]
fn leaving_waits_for_an_export() {
    let mut window = TestWindow::room();
    // There is no GPU here, so the screenshot never comes.
    window.act(Action::UseFile(Purpose::Screenshot, Folder::new().file("a.png")));
    window.act(Action::New);
    assert!(window.shows("An export is still being written"));
    assert!(window.scene().objects.len() > 1);

    window.click(&["Cancel the export"]);
    window.until(|window| window.scene().objects.len() == 1);
}

#[test]
fn an_export_does_not_overwrite_a_texture() {
    let folder = Folder::new();
    let texture = folder.write("t.png", plain_png(2, [9; 3]));
    let mut window = TestWindow::open(&folder.write("a.toml", "material.a.texture = 't.png'"));
    window.act(Action::UseFile(Purpose::Screenshot, texture));
    assert!(window.shows("this file is one of the inputs"));
}

#[test]
fn the_suggested_size_of_a_figure_can_be_drawn() {
    let longest = limits::RENDER_SIDE;
    for (view, expected) in [([1920, 4 * longest], [480, longest]), ([4000, 1], [1920, 1])] {
        let mut window = TestWindow::room();
        window.world().resource_mut::<Viewport>().size = view.into();
        window.act(Action::AskForFigure);
        let Some(Dialog::Figure(form)) = &window.get::<ActiveDialog>().0 else { panic!("the dialog has closed") };
        assert_eq!(form.size.to_array(), expected);
    }
}

#[test]
fn a_sweep_is_planned_in_the_dialog_and_cancelling_it_brings_the_scene_back() {
    let folder = Folder::new();
    let mut window = TestWindow::room();
    let shininess = |window: &TestWindow| window.get::<ActiveScene>().scene.materials[0].optics.shininess;
    let before = shininess(&window);
    window.click(&["File", "Export figure or GIF…", "Sweep a value"]);
    window.type_into(Role::SpinButton, "From", "7");
    window.click(&["Export…"]);
    window.type_into(Role::TextInput, &tr("dialog-type-path"), &folder.file("sweep").path().to_string_lossy());

    // There is no GPU here, so the first picture never comes.
    window.until(|window| shininess(window) == 7.0);
    assert!(!window.is_dirty());
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(shininess(&window), before);
    assert!(window.get::<ActiveDialog>().is_none() && window.get::<Viewport>().capture.is_none());
}
