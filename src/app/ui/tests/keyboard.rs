//! The keyboard in fields and dialogs, and the shortcuts.

use super::*;
use crate::app::ui::Tab;
use crate::app::viewport::{Renderer, StudentPicture, Viewport};

#[test]
fn esc_and_text_that_is_no_number_leave_a_value_as_it_was() {
    let mut window = TestWindow::room();
    let before = window.scene().clone();
    for (text, last_key) in [("75", Key::Escape), ("3o", Key::Enter), ("3o", Key::Tab)] {
        window.select_field(Role::SpinButton, "Shininess");
        for character in text.chars() {
            window.type_text(&character.to_string());
        }
        window.press(Modifiers::NONE, last_key);
        assert!(*window.scene() == before, "{text} and {last_key:?}");
        assert!(!window.get::<History>().can_undo(), "{text} and {last_key:?}");
    }
}

#[test]
fn a_number_keeps_the_keyboard_after_its_first_digit() {
    let mut window = TestWindow::room();
    window.click(&["View", "Colours as numbers"]);
    let mut fields_tried = 0;
    for tab in Tab::ALL {
        window.click(&[&tab.label()]);
        for index in 0..window.harness.query_all_by_role(Role::SpinButton).count() {
            window.harness.get_all_by_role(Role::SpinButton).nth(index).unwrap().focus();
            window.settle();
            window.press(Modifiers::COMMAND, Key::A);
            window.type_text("1");
            let has_keyboard = window.harness.get_all_by_role(Role::SpinButton).nth(index).unwrap().is_focused();
            assert!(has_keyboard, "field {index} of the {tab:?} tab");
            window.press(Modifiers::NONE, Key::Escape);
            fields_tried += 1;
        }
    }
    assert!(fields_tried > 20, "{fields_tried}");
}

#[test]
fn the_options_of_a_diagnosis_can_be_typed_digit_by_digit() {
    let folder = Folder::new();
    let mut window = TestWindow::open(&folder.write("empty.toml", "format = 1"));
    window.act(Action::UseFile(Purpose::StudentPicture, folder.write("mine.png", plain_png(64, [0; 3]))));
    let is_diagnosed = |window: &TestWindow| window.get::<StudentPicture>().diagnosis.is_some();
    window.until(is_diagnosed);
    window.click(&["How the picture is read"]);

    for (label, digits) in [("Left", "24"), ("Right", "56"), ("Tolerance", "12")] {
        window.until(is_diagnosed);
        window.select_field(Role::SpinButton, label);
        for digit in digits.chars() {
            window.type_text(&digit.to_string());
        }
        window.press(Modifiers::NONE, Key::Enter);
    }
    let options = window.get::<StudentPicture>().options;
    assert_eq!((options.part, options.tolerance), (Some(URect::new(24, 0, 56, 64)), 12));
}

#[test]
fn a_dialog_is_answered_with_enter_and_tab() {
    let folder = Folder::new();
    for (keys, is_saved) in [(vec![Key::Enter], true), (vec![Key::Tab, Key::Enter], false)] {
        let file = folder.write("a.toml", "[material.a]");
        let mut window = TestWindow::open(&file);
        window.click(&["Flat"]);
        window.act(Action::New);
        for key in keys {
            window.press(Modifiers::NONE, key);
        }
        window.until(|window| window.get::<Document>().target != file);
        assert_eq!(file.read_text(999).unwrap().contains("flat"), is_saved);
    }
}

#[test]
fn backspace_deletes_the_selection() {
    let mut window = TestWindow::room();
    window.click_at(window.picture_center());
    window.press(Modifiers::NONE, Key::Backspace);
    assert!(window.scene().objects.iter().all(|object| object.name != "globe"));
}

#[test]
fn a_key_deletes_a_material_only_in_the_outline_and_the_status_line_says_so() {
    let mut window = TestWindow::room();
    let material = window.scene().id_of(Section::Material(0));
    window.world().insert_resource(Selection(material));
    window.press(Modifiers::NONE, Key::Backspace);
    assert!(!window.is_dirty());

    window.click(&["Outline"]);
    window.press(Modifiers::NONE, Key::Backspace);
    assert!(window.shows("Deleted the material “earth”"));
}

#[test]
fn h_toggles_the_card_of_keys_and_a_card_that_was_asked_for_goes_with_its_scene() {
    let mut window = TestWindow::room();
    let row_of_card = crate::base::tr_help("help-orbit").unwrap();
    for is_shown in [true, false, true] {
        window.press(Modifiers::NONE, Key::H);
        assert_eq!(window.shows(&row_of_card), is_shown);
    }

    window.act(Action::New);
    window.until(|window| window.scene().objects.len() == 1);
    window.settle();
    assert!(!window.shows(&row_of_card));
}

#[test]
fn undo_and_redo_work_while_the_colour_picker_is_open() {
    let mut window = TestWindow::room();
    let original = window.scene().materials[0].optics.ambient;
    edit(window.world(), None, |scene| scene.materials[0].optics.ambient.x = 1.0);
    window.settle();
    window.harness.get_all_by_role(Role::ColorWell).next().unwrap().click();
    window.settle();
    assert!(egui::Popup::is_any_open(&window.harness.ctx));

    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.scene().materials[0].optics.ambient, original);
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(window.scene().materials[0].optics.ambient.x, 1.0);
}

#[test]
fn the_menus_work_without_a_pointer() {
    let mut window = TestWindow::room();
    // Scenes is the fourth menu, and the chart is its second item. Up from the first item goes round to the last.
    let [up, down, right] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowRight];
    for key in [Key::F10, right, right, right, up, down, down, Key::Enter] {
        window.press(Modifiers::NONE, key);
    }
    window.until(|window| window.scene().chart.is_some());
    assert!(!egui::Popup::is_any_open(&window.harness.ctx));
}

#[test]
fn the_arrows_go_into_a_submenu_and_out_again() {
    let mut window = TestWindow::room();
    let [down, left, right] = [Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
    // In the View menu, Show is the fourth item and Renderer is the fifth.
    for key in [Key::F10, right, right, down, down, down, right, left, down, right, down, Key::Enter] {
        window.press(Modifiers::NONE, key);
    }
    assert_eq!(window.get::<Viewport>().renderer, Renderer::Cpu);
    assert!(!window.is_dirty() && !egui::Popup::is_any_open(&window.harness.ctx));
}
