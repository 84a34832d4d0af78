//! The card that lists problems.

use super::*;

#[test]
fn a_card_goes_with_its_cause_and_any_card_can_be_dismissed() {
    let folder = Folder::new();
    let mut window = TestWindow::open(&folder.write("a.toml", "lighting.ambient = [200, 0, 0]"));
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
    let mut window = TestWindow::room();
    window.act(Action::open(file));
    window.until(|window| window.shows("given twice"));
    assert!(!window.shows("memory:"));

    window.click(&["View", "Language / 语言", "简体中文"]);
    assert!(window.shows("错.toml"));
    assert!(!window.shows("twice"));
    assert!(!window.shows("duplicate"));
}
