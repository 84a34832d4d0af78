//! The keyboard in fields and dialogs, and the life of a problem's card.

use super::*;

#[test]
fn esc_and_text_that_is_no_number_leave_a_value_as_it_was() {
    let mut window = Window::room();
    let before = window.scene().clone();
    for (keys, last) in [("75", Key::Escape), ("3o", Key::Enter), ("3o", Key::Tab)] {
        window.0.get_all_by_role_and_label(Role::SpinButton, "Shininess").next().unwrap().focus();
        window.settle();
        window.press(Modifiers::COMMAND, Key::A);
        for key in keys.chars() {
            window.0.event(egui::Event::Text(key.into()));
            window.settle();
        }
        window.press(Modifiers::NONE, last);
        assert!(*window.scene() == before && !window.get::<History>().can_undo(), "{keys} and {last:?}");
    }
}

#[test]
fn a_dialog_is_answered_with_enter_and_tab() {
    let folder = Folder::new();
    let file = folder.write("a.toml", "[material.a]");
    for (keys, is_saved) in [(&[Key::Enter][..], true), (&[Key::Tab, Key::Enter], false)] {
        folder.write("a.toml", "[material.a]");
        let mut window = Window::open(&file);
        window.click(&["Flat"]);
        window.act(Action::New);
        keys.iter().for_each(|key| window.press(Modifiers::NONE, *key));
        window.until(|window| window.get::<Document>().target != file);
        assert_eq!(file.read_text(999).unwrap().contains("flat"), is_saved);
    }
}

#[test]
fn a_key_deletes_a_material_only_in_the_outline_and_the_status_line_says_so() {
    let mut window = Window::room();
    let material = window.scene().id_of(Section::Material(0));
    window.world().insert_resource(Selection(material));
    window.press(Modifiers::NONE, Key::Backspace);
    assert!(!window.is_dirty());
    window.click(&["Outline"]);
    window.press(Modifiers::NONE, Key::Backspace);
    assert!(window.shows("Deleted the material “earth”"));
}

#[test]
fn a_card_goes_with_its_cause_and_any_card_can_be_dismissed() {
    let folder = Folder::new();
    let mut window = Window::open(&folder.write("a.toml", "lighting.ambient = [200, 0, 0]"));
    assert!(window.shows("far above 1"));
    window.click(&["Dismiss"]);
    assert!(!window.shows("far above 1"));

    window.act(Action::open(folder.write("b.toml", "[camera")));
    window.until(|window| window.shows("b.toml"));
    folder.write("b.toml", "[camera]");
    window.until(|window| !window.shows("b.toml"));
}

#[test]
fn a_card_names_a_dropped_file_plainly_and_is_wholly_in_the_users_language() {
    let file = Source::Memory("cards/错.toml".into());
    file.write(b"[lighting]\nshader_text = '''fn'''\nshader_text = ''").unwrap();
    let mut window = Window::room();
    window.act(Action::open(file));
    window.until(|window| window.shows("given twice"));
    assert!(!window.shows("memory:"));
    window.click(&["View", "Language / 语言", "简体中文"]);
    assert!(window.shows("错.toml") && !window.shows("twice") && !window.shows("duplicate"));
}
