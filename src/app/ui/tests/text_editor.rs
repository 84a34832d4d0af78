//! The editor for the scene's text and the shader's text.

use super::*;
use crate::plugin::shader::BUILT_IN;
use crate::testing::parse;

#[test]
fn scene_text_applies_as_it_is_typed_follows_other_edits_and_is_saved_with_its_comments() {
    let folder = Folder::new();
    let file = folder.write("a.toml", "format = 1\n");
    let mut window = TestWindow::open(&file);
    window.click(&["Edit", "Scene text"]);
    window.replace_editor_text("format = 1\n[camera]\nfov = 30 # narrow\n");
    assert_eq!(window.scene().camera.fov, 30.0);

    window.replace_editor_text("format = 1\n[camera]\nfov = 3o\n");
    assert_eq!(window.scene().camera.fov, 30.0);
    assert!(window.shows("Go to line 3"));
    assert!(window.editor_text().contains("3o"));

    window.click(&["Discard"]);
    edit(window.world(), None, |scene| scene.camera.fov = 45.0);
    window.settle();
    assert_eq!(window.editor_text(), "format = 1\n[camera]\nfov = 45 # narrow\n");

    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(file.read_text(999).unwrap(), window.editor_text());
}

#[test]
fn shader_text_is_kept_in_the_scene_and_a_bad_one_changes_nothing() {
    let mut window = TestWindow::room();
    window.click(&["Edit", "Shader text"]);
    let good_shader = window.editor_text() + "var<private> mine: f32 = 1.0; // slider 0..2\n";
    window.replace_editor_text(&good_shader);
    window.replace_editor_text(&format!("\nfn (\n{good_shader}"));
    assert_eq!(window.scene().lighting.shader_text, good_shader);
    assert!(window.shows("Go to line 2"));
    assert_eq!(window.get::<ActiveScene>().sliders[0].name, "mine");

    let saved = window.get::<Document>().text_of(window.scene()).text;
    assert_eq!(&parse(&saved), window.scene());
}

#[test]
fn a_key_that_is_taken_back_leaves_the_shader_in_its_file() {
    let folder = Folder::new();
    let shader = folder.write("a.wgsl", BUILT_IN);
    let mut window = TestWindow::open(&folder.write("a.toml", "lighting.shader = 'a.wgsl'"));
    window.act(Action::EditText(Text::Shader));
    let text = window.editor_text();
    window.replace_editor_text(&format!("{text}x"));
    window.replace_editor_text(&text);
    assert_eq!(window.scene().lighting.shader, Some(shader));
    assert!(!window.is_dirty());
}

fn shader_editor_with(text: &str) -> TestWindow {
    let mut window = TestWindow::room();
    window.act(Action::EditText(Text::Shader));
    window.replace_editor_text(text);
    window
}

#[test]
fn enter_keeps_the_indent_braces_change_it_and_tab_shifts_a_selection() {
    let mut window = shader_editor_with("fn a() {");
    for line in ["if b {", "c();", "}", "}"] {
        window.press(Modifiers::NONE, Key::Enter);
        window.type_text(line);
    }
    let typed = "fn a() {\n    if b {\n        c();\n    }\n}";
    assert_eq!(window.editor_text(), typed);

    window.press(Modifiers::COMMAND, Key::A);
    window.press(Modifiers::NONE, Key::Tab);
    assert_eq!(window.editor_text(), format!("    {}", typed.replace('\n', "\n    ")));
    window.press(Modifiers::SHIFT, Key::Tab);
    assert_eq!(window.editor_text(), typed);
}

#[test]
fn find_goes_from_match_to_match_and_leaves_the_last_one_selected() {
    let mut window = shader_editor_with("// 光 Light, light, LIGHT");
    window.press(Modifiers::COMMAND, Key::F);
    window.type_text("light");
    assert!(window.shows("1/3"));
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("2/3"));

    window.press(Modifiers::NONE, Key::Escape);
    window.type_text("lamp");
    assert_eq!(window.editor_text(), "// 光 Light, lamp, LIGHT");
}

#[test]
fn a_new_slider_shows_below_the_text_and_typing_goes_on() {
    let mut window = shader_editor_with(&format!("{BUILT_IN}var<private> mine: f32 = 1.0; // slider 0..2\n"));
    window.type_text("// more");
    assert!(window.editor_text().ends_with("// more"));
    window.type_into(Role::SpinButton, "mine", "0.5");
    assert_eq!(window.scene().lighting.sliders["mine"], 0.5);
}
