//! An export is not lost by leaving the scene, and does not destroy an input.

use super::*;
use crate::app::ui::dialogs::{ActiveDialog, Dialog};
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
    for (suggested, expected) in [([1920, 4 * longest], [480, longest]), ([1920, 0], [1920, 1])] {
        let mut window = TestWindow::room();
        window.world().resource_mut::<ActiveDialog>().0 = Some(Dialog::FigureSize(suggested.into()));
        window.settle();
        let Some(Dialog::FigureSize(size)) = window.get::<ActiveDialog>().0 else { panic!("the dialog has closed") };
        assert_eq!(size.to_array(), expected);
    }
}
