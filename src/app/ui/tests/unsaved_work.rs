//! Typed text, outside edits and exports against every way of losing them.

use super::*;
use crate::app::document::{Edit, Recovery, Text};

const BALL: &str = "format = 1\n\n[[object]]\nname = 'ball'\nshape = 'sphere'\n";
const OUTSIDE_EDIT: &str = "\n[[object]]\nname = 'outside'\nshape = 'box'\n";

fn text_of(file: &Source) -> String {
    file.read_text(u64::MAX).unwrap()
}

#[test]
fn text_with_an_error_is_never_called_saved_and_is_asked_about_before_it_goes() {
    for (kind, text) in [(Text::Scene, "format = 1\nx"), (Text::Shader, "fn (")] {
        let folder = Folder::new();
        let file = folder.write("a.toml", BALL);
        let mut window = Window::open(&file);
        window.act(Action::EditText(kind));
        window.retype(text);
        window.press(Modifiers::COMMAND, Key::S);
        assert!(window.is_dirty() && window.shows("is not saved") && !window.shows("Saved"));
        for leaving in [Action::Quit, Action::New, Action::open(file.clone()), Action::Edit(Edit::Revert)] {
            window.act(leaving);
            window.click(&["Cancel"]);
            assert_eq!(window.typed(), text);
        }
    }
}

#[test]
fn an_outside_edit_made_while_the_text_has_an_error_is_kept() {
    let folder = Folder::new();
    let file = folder.write("a.toml", BALL);
    let mut window = Window::open(&file);
    window.act(Action::EditText(Text::Scene));
    window.retype(&format!("# mine\n{BALL}x"));
    folder.write("a.toml", format!("{BALL}{OUTSIDE_EDIT}"));
    window.until(|window| window.scene().objects.len() == 2);
    window.retype(&format!("# mine\n{BALL}"));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(["# mine", "'ball'", "'outside'"].iter().all(|kept| text_of(&file).contains(kept)), "{}", text_of(&file));
}

#[test]
fn a_key_that_is_taken_back_leaves_the_shader_in_its_file() {
    let folder = Folder::new();
    let shader = folder.write("a.wgsl", crate::plugin::shader::BUILT_IN);
    let mut window = Window::open(&folder.write("a.toml", "lighting.shader = 'a.wgsl'"));
    window.act(Action::EditText(Text::Shader));
    let text = window.typed();
    window.retype(&format!("{text}x"));
    window.retype(&text);
    assert!(window.scene().lighting.shader == Some(shader) && !window.is_dirty());
}

#[test]
fn restore_brings_back_comments_and_broken_text_and_keeps_what_the_file_has_gained() {
    let folder = Folder::new();
    let file = folder.write("a.toml", BALL);
    let start = |target: &Source| {
        let mut window = Window::open(target);
        window.world().insert_resource(Recovery::new(Some(folder.file("recovery"))));
        window
    };
    let mut window = start(&file);
    window.act(Action::EditText(Text::Scene));
    window.retype(&format!("{BALL}radius = 3 # mine\n"));
    window.act(Action::EditText(Text::Shader));
    window.retype("fn half_typed(");
    drop(window);

    folder.write("a.toml", format!("{BALL}{OUTSIDE_EDIT}"));
    eventually(|| Recovery::new(Some(folder.file("recovery"))).offer.is_some());
    let mut window = start(&builtin::source(builtin::BLANK));
    window.settle();
    window.press(Modifiers::NONE, Key::Enter);
    window.until(|window| window.scene().objects.iter().any(|object| object.name == "outside"));
    assert_eq!(window.typed(), "fn half_typed(");
    window.press(Modifiers::COMMAND, Key::S);
    let saved = text_of(&file);
    assert!(saved.contains("radius = 3 # mine") && saved.contains("'outside'"), "{saved}");
}

#[test]
fn leaving_waits_for_an_export() {
    let mut window = Window::room();
    // With no GPU here, the screenshot never comes.
    window.act(Action::UseFile(Purpose::Screenshot, Folder::new().file("a.png")));
    window.act(Action::New);
    assert!(window.shows("An export is still being written") && window.scene().objects.len() > 1);
    window.click(&["Cancel the export"]);
    window.until(|window| window.scene().objects.len() == 1);
}

#[test]
fn an_export_does_not_overwrite_a_texture() {
    let folder = Folder::new();
    let texture = folder.write("t.png", plain_png(2, [9; 3]));
    let mut window = Window::open(&folder.write("a.toml", "material.a.texture = 't.png'"));
    window.act(Action::UseFile(Purpose::Screenshot, texture));
    assert!(window.shows("this file is one of the inputs"));
}
